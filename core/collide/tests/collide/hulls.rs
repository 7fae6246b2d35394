use sinew_collide::{ConvexHull, MAX_HULL_VERTICES, Shape, ShapeError};
use sinew_math::{Aabb, Pose, Random, Vec3, max};

/// It holds its points, is made of them, and has flat, convex faces that cover it.
fn check_hull(points: &[Vec3], hull: &ConvexHull) {
    let bounds = Aabb::from_points(points.iter().copied());
    let tolerance =
        4e-5 * bounds.size().max_element() + 2e-6 * bounds.max.max(-bounds.min).max_element();
    assert!(hull.vertices().all(|vertex| points.contains(&vertex)));
    let mut total = 0.0;
    for face in hull.faces() {
        let corners: Vec<_> = face.corners().collect();
        let height = |point: &Vec3| face.normal().dot(point - corners[0]);
        assert!(
            corners
                .iter()
                .all(|corner| height(corner).abs() <= tolerance)
        );
        let highest = points.iter().map(height).fold(0.0, max);
        assert!(
            highest <= tolerance,
            "a point is {highest} outside, of {tolerance}"
        );
        for pair in corners[1..].windows(2) {
            let area = (pair[0] - corners[0]).cross(pair[1] - corners[0]);
            assert!(area.dot(face.normal()) > -tolerance * tolerance);
            total += area.length();
        }
    }
    let surface: f32 = hull
        .triangles()
        .map(|[a, b, c]| (b - a).cross(c - a).length())
        .sum();
    assert!(
        (0.995..1.3).contains(&(total / surface)),
        "{total} of {surface}"
    );
    let shape = Shape::from(hull.clone());
    for point in points.iter().step_by(1 + points.len() / 50) {
        let near = shape
            .view()
            .nearest_point(&Pose::IDENTITY, point.as_dvec3(), f32::INFINITY)
            .unwrap();
        assert!(
            near.distance <= tolerance + 2e-6,
            "{} of {tolerance}",
            near.distance
        );
    }
}

#[test]
fn hulls_hold_clouds_that_are_tiny_thin_repeated_or_on_a_grid() {
    let mut random = Random::new(1);
    for round in 0..1_200 {
        let size = [1.0, 1e-6, 1e-3, 1e4][round % 4];
        let squash = Vec3::new(
            1.0,
            [1.0, 1e-3, 0.05][round % 3],
            [1.0, 1.0, 0.01, 1.0, 1.0][round % 5],
        );
        let (turn, middle) = (
            crate::reference::any_rotation(&mut random),
            random.in_cube(2.0),
        );
        let mut points: Vec<_> = (0..20 + random.below(200))
            .map(|_| match round / 60 % 4 {
                0 => random.in_cube(1.0),
                1 => random.direction(),
                2 => (random.in_cube(1.0) * 2.0).round(),
                _ => {
                    (random.direction() * Vec3::new(1.0, 0.0, 1.0)).normalize()
                        + Vec3::Y * random.below(2) as f32
                }
            })
            .map(|point| (turn * (point * squash) + middle) * size)
            .collect();
        points.extend_from_within(..10);
        match ConvexHull::new(&points) {
            Ok(hull) => check_hull(&points, &hull),
            Err(error) => assert!(
                error == ShapeError::Flat && size * squash.y < 2e-9,
                "round {round}: {error}"
            ),
        }
    }
}

#[test]
fn a_turned_cube_of_many_points_has_six_faces_whatever_their_order() {
    let mut random = Random::new(2);
    for _ in 0..40 {
        let turn = random.rotation();
        let grid = (0..343_u16)
            .map(|index| Vec3::from([index % 7, index / 7 % 7, index / 49].map(f32::from)));
        let mut points: Vec<_> = grid.map(|point| turn * point * 0.1).collect();
        let hull = ConvexHull::new(&points).unwrap();
        assert_eq!((hull.vertices().len(), hull.faces().len()), (8, 6));
        points.reverse();
        assert_eq!(ConvexHull::new(&points).unwrap().hash(), hull.hash());
    }
}

#[test]
fn long_slivers_do_not_tilt_the_small_face_that_they_join() {
    // A pyramid whose base is flat but for a corner, from which slivers run along two whole edges.
    let points = [
        [0.0, 0.0, 0.0],
        [3.000_151_2, 0.0, 0.0],
        [0.000_132, 2.0, 0.0],
        [7.44e-5, 3.000_12, 2.16e-5],
        [2.000_072, 3.000_004_8, 2.4e-5],
        [3.000_024, 2.000_098_5, 1.92e-5],
        [3.000_033_6, 3.000_124_7, 3.84e-5],
        [3.000_129_7, 3.000_036, 6.48e-5],
        [1.000_024, 0.0, 1.000_012],
    ]
    .map(Vec3::from);
    check_hull(&points, &ConvexHull::new(&points).unwrap());
}

#[test]
fn points_that_hold_no_volume_or_are_not_numbers_are_refused() {
    let mut random = Random::new(3);
    for count in 0..200 {
        let (turn, middle) = (random.rotation(), random.in_cube(100.0));
        let flatten = [Vec3::new(1.0, 0.0, 1.0), Vec3::X, Vec3::ZERO][count % 3];
        let points: Vec<_> = (0..count)
            .map(|_| turn * (random.in_cube(1.0) * flatten) + middle * (count % 2) as f32)
            .collect();
        assert_eq!(ConvexHull::new(&points).unwrap_err(), ShapeError::Flat);
    }
    for bad in [f32::NAN, f32::INFINITY, 2e5] {
        let points = [Vec3::X, Vec3::Y, Vec3::splat(bad), Vec3::Z, Vec3::ZERO];
        assert_eq!(ConvexHull::new(&points).unwrap_err(), ShapeError::Point(2));
    }
}

#[test]
fn a_simplified_hull_keeps_to_its_budget_and_most_of_the_volume() {
    let mut random = Random::new(4);
    let ball: Vec<_> = (0..3 * MAX_HULL_VERTICES)
        .map(|_| random.direction())
        .collect();
    assert_eq!(
        ConvexHull::new(&ball).unwrap_err(),
        ShapeError::HullVertices
    );
    for (budget, vertices, share) in [
        (0, 4, 0.079),
        (32, 32, 0.7),
        (256, 256, 0.95),
        (usize::MAX, MAX_HULL_VERTICES, 0.99),
    ] {
        let hull = ConvexHull::simplified(&ball, budget).unwrap();
        assert_eq!(hull.vertices().len(), vertices);
        let volume =
            Shape::from(hull).view().mass(1.0).unwrap().mass / (4.0 / 3.0 * core::f32::consts::PI);
        assert!((share..1.0).contains(&volume), "{budget}: {volume}");
    }
}

#[test]
#[ignore = "reads SINEW_DATA"]
fn hulls_hold_every_cloud_of_a_shipped_game() {
    let bytes = std::fs::read(crate::reference::data("shapes/convex_hulls.bin")).unwrap();
    let mut words = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word));
    let (mut built, mut flat) = (0, 0);
    while let Some(count) = words.next() {
        let points: Vec<_> = (0..count)
            .map(|_| Vec3::from([(); 3].map(|()| f32::from_bits(words.next().unwrap()))))
            .collect();
        match ConvexHull::new(&points) {
            Ok(hull) => {
                check_hull(&points, &hull);
                built += 1;
            }
            Err(error) => {
                assert_eq!(error, ShapeError::Flat);
                let across = |a: Vec3| points.iter().map(move |b| b - a);
                let normal = across(points[0])
                    .flat_map(|u| across(points[0]).map(move |v| u.cross(v)))
                    .max_by(|a, b| a.length().total_cmp(&b.length()))
                    .unwrap();
                let thickness = across(points[0])
                    .map(|offset| offset.dot(normal.normalize_or_zero()).abs())
                    .fold(0.0, max);
                assert!(thickness <= 2.0 * f32::EPSILON * max(points[0].length(), 4.0));
                flat += 1;
            }
        }
    }
    println!("{built} hulls, {flat} flat");
    assert_eq!(built + flat, 6_755);
}
