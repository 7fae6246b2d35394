use core::f32::consts::TAU;

use sinew_collide::{ConvexHull, DecomposeSettings, Shape, ShapeError, decompose};
use sinew_math::{Aabb, Pose, Random, Vec3, max, min};

use crate::reference::{boxes, data, mesh};

fn hulls_of(shape: &Shape, options: &DecomposeSettings) -> Vec<Shape> {
    let Shape::Mesh(mesh) = shape else {
        unreachable!()
    };
    let start = std::time::Instant::now();
    let hulls = decompose(mesh.vertices(), mesh.triangles(), options).unwrap();
    println!("{} hulls in {:?}", hulls.len(), start.elapsed());
    hulls.into_iter().map(Shape::from).collect()
}

fn volume(shapes: &[Shape]) -> f32 {
    shapes
        .iter()
        .map(|shape| shape.view().mass(1.0).unwrap().mass)
        .sum()
}

fn distance(shapes: &[Shape], point: Vec3) -> f32 {
    let nearest = |shape: &Shape| {
        shape
            .view()
            .nearest_point(&Pose::IDENTITY, point.as_dvec3(), f32::INFINITY)
            .unwrap()
    };
    shapes
        .iter()
        .map(|shape| nearest(shape).distance)
        .fold(f32::MAX, min)
}

/// How far the mesh's surface sticks out of the hulls at most.
fn uncovered(shape: &Shape, hulls: &[Shape]) -> f32 {
    let Shape::Mesh(mesh) = shape else {
        unreachable!()
    };
    let middles = (0..)
        .map_while(|index| mesh.triangle(index))
        .map(|[a, b, c]| (a + b + c) / 3.0);
    middles
        .chain(mesh.vertices().iter().copied())
        .step_by(1 + mesh.triangle_count() / 500)
        .map(|point| distance(hulls, point))
        .fold(0.0, max)
}

/// Turns a line of radii and heights about the Y axis.
fn lathe(profile: &[[f32; 2]]) -> Vec<[Vec3; 3]> {
    let at = |[radius, y]: [f32; 2], step: u8| {
        let (sine, cosine) = libm::sincosf(TAU * f32::from(step % 32) / 32.0);
        Vec3::new(radius * cosine, y, radius * sine)
    };
    let band = |ends: &[[f32; 2]], step| {
        [
            [at(ends[0], step), at(ends[1], step), at(ends[1], step + 1)],
            [
                at(ends[0], step),
                at(ends[1], step + 1),
                at(ends[0], step + 1),
            ],
        ]
    };
    profile
        .windows(2)
        .flat_map(|ends| (0..32).flat_map(move |step| band(ends, step)))
        .collect()
}

#[test]
fn a_box_stays_one_hull_and_an_l_becomes_two_boxes() {
    let options = DecomposeSettings::default();
    let one = hulls_of(
        &boxes(&[Aabb::new([1.0, 2.0, 3.0], [1.3, 2.7, 4.1])]),
        &options,
    );
    assert!(
        one.len() == 1 && (volume(&one) - 0.231).abs() < 1e-4,
        "{one:?}"
    );

    let shape = boxes(&[
        Aabb::new([0.0; 3], [1.0, 0.23, 0.4]),
        Aabb::new([0.0, 0.1, 0.0], [0.31, 1.3, 0.4]),
    ]);
    let two = hulls_of(&shape, &options);
    assert!(
        two.len() == 2 && (volume(&two) / (0.4 * (0.23 + 0.31 * 1.07)) - 1.0).abs() < 0.005,
        "{two:?}, {}",
        volume(&two)
    );
    assert!(uncovered(&shape, &two) < 1e-4);
}

#[test]
fn a_mug_keeps_its_hollow_and_the_hole_of_its_handle_whether_it_is_closed_or_not() {
    let ring: Vec<_> = (0..=12_u8)
        .map(|step| libm::sincosf(TAU * f32::from(step) / 12.0))
        .map(|(sine, cosine)| [0.03 + 0.005 * cosine, 0.005 * sine])
        .collect();
    let handle = lathe(&ring)
        .into_iter()
        .map(|corners| corners.map(|at| Vec3::new(at.x + 0.045, at.z + 0.05, -at.y)));
    let handle: Vec<_> = handle
        .filter(|corners| corners.iter().all(|corner| corner.x > 0.037))
        .collect();
    let profile = [
        [0.0, 0.0],
        [0.04, 0.0],
        [0.04, 0.1],
        [0.035, 0.1],
        [0.035, 0.006],
        [0.0, 0.006],
    ];
    for profile in [&profile[..], &profile[..3]] {
        let mug = mesh(&[lathe(profile), handle.clone()].concat());
        let hulls = hulls_of(&mug, &DecomposeSettings::default());
        let clear = [[0.0, 0.04, 0.0], [0.0, 0.09, 0.0], [0.055, 0.05, 0.0]]
            .map(|point| distance(&hulls, point.into()));
        assert!(
            hulls.len() <= 24 && clear[0] > 0.025 && clear[1] > 0.025 && clear[2] > 0.008,
            "{clear:?}"
        );
        assert!(
            uncovered(&mug, &hulls) < 0.002,
            "{}",
            uncovered(&mug, &hulls)
        );
    }
}

#[test]
fn any_soup_of_triangles_is_covered_within_the_budgets_and_the_same_each_time() {
    let mut random = Random::new(1);
    for round in 0..24 {
        let (size, middle) = ([1.0, 1e-3, 1e3][round % 3], random.in_cube(3.0));
        let squash = Vec3::new(1.0, [1.0, 0.0, 0.02, 1.0][round % 4], 1.0) * size;
        let triangles: Vec<_> = (0..=random.below(60))
            .map(|_| {
                let corner = random.in_cube(1.0) + middle;
                [(); 3].map(|()| (corner + random.in_cube(0.3)) * squash)
            })
            .collect();
        let (soup, most) = (mesh(&triangles), 1 + round % 9);
        let options = DecomposeSettings::default()
            .with_max_hulls(most)
            .with_resolution(16)
            .with_max_vertices(200);
        let hulls = hulls_of(&soup, &options);
        assert!(
            hulls.len() <= most && uncovered(&soup, &hulls) < 1e-3 * size,
            "round {round}"
        );
        let hashes = |hulls: &[Shape]| {
            hulls
                .iter()
                .map(|hull| hull.view().hash())
                .collect::<Vec<_>>()
        };
        assert_eq!(hashes(&hulls), hashes(&hulls_of(&soup, &options)));
    }
    let refusal = |vertices: &[Vec3], triangles| {
        decompose(vertices, triangles, &DecomposeSettings::default())
            .map(|hulls: Vec<ConvexHull>| hulls.len())
    };
    assert_eq!(refusal(&[], &[]), Err(ShapeError::Flat));
    assert_eq!(
        refusal(&[Vec3::X, Vec3::ZERO], &[[0, 1, 1]]),
        Err(ShapeError::Flat)
    );
    assert!(matches!(
        refusal(&[Vec3::NAN], &[[0, 0, 0]]),
        Err(ShapeError::Triangles(_))
    ));
}

#[test]
#[ignore = "reads SINEW_DATA"]
fn the_hulls_of_a_cow_cover_it_and_hold_little_else() {
    let text = std::fs::read_to_string(data("shapes/spot.obj")).unwrap();
    let rows = |kind: &'static str| {
        text.lines()
            .filter_map(move |line| line.strip_prefix(kind))
            .map(|row| {
                let mut words = row.split_whitespace();
                [(); 3].map(|()| {
                    words
                        .next()
                        .unwrap()
                        .split('/')
                        .next()
                        .unwrap()
                        .parse::<f32>()
                        .unwrap()
                })
            })
    };
    let vertices: Vec<_> = rows("v ").map(Vec3::from).collect();
    let cow = mesh(
        &rows("f ")
            .map(|corners| corners.map(|index| vertices[index as usize - 1]))
            .collect::<Vec<_>>(),
    );
    let hulls = hulls_of(&cow, &DecomposeSettings::default());
    let (share, out) = (
        volume(&hulls) / volume(core::slice::from_ref(&cow)),
        uncovered(&cow, &hulls),
    );
    println!("{share} {out}");
    assert!(
        (0.85..1.15).contains(&share) && out < 0.04,
        "{share}, {out}"
    );
}
