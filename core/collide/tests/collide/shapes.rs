use sinew_collide::{
    Contacts, ConvexHull, Primitive, SHELL_THICKNESS, Shape, ShapeError, ShapeView, TriangleMesh,
};
use sinew_math::{Aabb, DVec3, Draw, Line, Mat3, Pose, Random, Vec3};

use crate::reference::{any_convex, boxes, hills, mesh};

/// One of each kind, and then random convex ones.
fn every_kind(random: &mut Random, count: usize) -> Vec<Shape> {
    let (field, _) = hills();
    let field = field.with_materials(&[3; 32 * 24]).unwrap();
    let Shape::Mesh(step) = boxes(&[
        Aabb::new([-0.5; 3], [0.5, 0.0, 0.5]),
        Aabb::new([0.0; 3], [0.5; 3]),
    ]) else {
        unreachable!()
    };
    let far = TriangleMesh::new(
        [0.1, 0.2, 0.3],
        step.vertices(),
        step.triangles(),
        &sinew_jobs::Serial,
    )
    .unwrap();
    let far = Shape::from(far.with_materials(&[5; 24]).unwrap());
    let mut shapes = vec![
        Shape::plane(),
        Shape::from(field).scaled([0.7, -1.1, 1.3]).unwrap(),
        far.scaled([-0.9, 1.7, 0.3]).unwrap(),
        step.into(),
        mesh(&[]),
    ];
    shapes.extend((0..count).map(|_| any_convex(random)));
    shapes
}

/// Every question that two shapes can be asked.
fn ask(
    contacts: &mut Contacts,
    a: ShapeView<'_>,
    pose: &Pose,
    b: ShapeView<'_>,
    other: &Pose,
    travel: Vec3,
    reach: f32,
) -> impl PartialEq + core::fmt::Debug + use<> {
    contacts.find(a, pose, b, other, 0.02);
    let mut count = 0;
    a.for_each_separation(pose, b, other, sinew_math::min(reach, 0.1), |_| count += 1);
    (
        (
            contacts.manifolds().first().copied(),
            contacts.manifolds().len(),
            count,
        ),
        (
            a.cast_shape(pose, b, other, travel),
            a.sweep_inside(pose, b, other, travel, 0.01),
            a.cast_ray(pose, other.position, travel.normalize(), reach),
        ),
        (
            a.separation(pose, b, other, reach),
            a.overlaps(pose, b, other),
            a.nearest_point(pose, other.position, reach),
        ),
        (a.bounds(pose), a.mass(1.0), a.material(1), a.hash()),
    )
}

#[test]
fn a_saved_shape_comes_back_the_same_to_the_bit() {
    let (mut random, mut contacts) = (Random::new(1), Contacts::new());
    for shape in every_kind(&mut random, 60) {
        let binary: Shape = postcard::from_bytes(&postcard::to_allocvec(&shape).unwrap()).unwrap();
        let text: Shape = serde_json::from_str(&serde_json::to_string(&shape).unwrap()).unwrap();
        for _ in 0..10 {
            let (other, pose) = (
                any_convex(&mut random),
                Pose::new(random.in_cube(1.0), random.rotation()),
            );
            let answers = [&shape, &binary, &text].map(|shape| {
                ask(
                    &mut contacts,
                    shape.view(),
                    &Pose::IDENTITY,
                    other.view(),
                    &pose,
                    Vec3::NEG_ONE,
                    3.0,
                )
            });
            assert_eq!((&answers[0], &answers[0]), (&answers[1], &answers[2]));
        }
    }
}

#[test]
fn a_damaged_saved_shape_gives_an_error_or_a_sound_shape() {
    let refusal = |text| serde_json::from_str::<Shape>(text).unwrap_err().to_string();
    assert!(refusal(r#"{"cone": {"radius": 0, "half_height": 1}}"#).contains("a cone's radius"));
    assert!(refusal(r#"{"hull": {"points": []}}"#).contains("one plane"));
    assert!(
        refusal(r#"{"mesh": {"vertices": [], "triangles": [[0, 1, 2]]}}"#).contains("names vertex")
    );

    let (mut random, mut contacts, mut refused) = (Random::new(2), Contacts::new(), 0);
    for shape in every_kind(&mut random, 12) {
        let bytes = postcard::to_allocvec(&shape).unwrap();
        for _ in 0..150 {
            let mut bytes = bytes.clone();
            let reach = [bytes.len(), bytes.len().min(48)][random.below(2) as usize];
            bytes[random.below(reach as u32) as usize] = random.below(256) as u8;
            match postcard::from_bytes::<Shape>(&bytes) {
                Ok(shape) => {
                    _ = ask(
                        &mut contacts,
                        shape.view(),
                        &Pose::IDENTITY,
                        Shape::cone(0.5, 0.5).view(),
                        &Pose::IDENTITY,
                        Vec3::X,
                        1.0,
                    );
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn no_pair_of_shapes_allocates_once_warm_or_panics_on_a_nan() {
    let (mut random, mut contacts) = (Random::new(3), Contacts::new());
    let shapes = every_kind(&mut random, 14);
    let pairs = || {
        shapes
            .iter()
            .flat_map(|a| shapes.iter().map(move |b| (a.view(), b.view())))
    };
    let mut run = || {
        let mut random = Random::new(4);
        for (a, b) in pairs() {
            ask(
                &mut contacts,
                a,
                &Pose::IDENTITY,
                b,
                &Pose::new(random.in_cube(0.6), random.rotation()),
                Vec3::NEG_ONE,
                1.0,
            );
        }
    };
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);

    let poses = [
        Pose::at([f64::NAN, 0.0, 0.0]),
        Pose::new(DVec3::ZERO, [f32::NAN; 4]),
        Pose::at([f64::INFINITY; 3]),
        Pose::at([1e30, 0.0, 0.0]),
        Pose::new(DVec3::ZERO, [0.0; 4]),
    ];
    for ((a, b), pose) in pairs().zip(poses.iter().cycle()) {
        ask(
            &mut contacts,
            a,
            pose,
            b,
            &Pose::IDENTITY,
            Vec3::X,
            f32::INFINITY,
        );
        ask(
            &mut contacts,
            a,
            &Pose::IDENTITY,
            b,
            pose,
            Vec3::NAN,
            f32::NAN,
        );
        ask(
            &mut contacts,
            a,
            &Pose::IDENTITY,
            b,
            &Pose::IDENTITY,
            Vec3::splat(3e38),
            -1.0,
        );
    }
}

#[test]
fn mass_centre_and_inertia_are_those_of_random_points_inside() {
    let mut random = Random::new(5);
    for _ in 0..16 {
        let shape = any_convex(&mut random);
        let (view, bounds) = (shape.view(), shape.view().bounds(&Pose::IDENTITY));
        let all = (0..60_000).map(|_| bounds.center() + random.in_cube(0.5) * bounds.size());
        // A ray does not hit a solid that it starts in.
        let is_inside = |point: &Vec3| {
            view.cast_ray(
                &Pose::IDENTITY,
                point.as_dvec3(),
                (view.centroid() - point).normalize(),
                9.0,
            )
            .is_none()
        };
        let inside: Vec<_> = all.filter(is_inside).collect();
        let each = 500.0 * bounds.size().element_product() / 60_000.0;
        let center = inside.iter().sum::<Vec3>() / inside.len() as f32;
        let arms = inside.iter().map(|point| point - center);
        let tensor: Mat3 = arms
            .map(|arm| {
                (Mat3::IDENTITY * arm.length_squared()
                    - Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z))
                    * each
            })
            .sum();

        let mass = view.mass(500.0).unwrap();
        assert!(
            (mass.mass / (each * inside.len() as f32) - 1.0).abs() < 0.03,
            "{shape:?}"
        );
        assert!(
            mass.center.distance(center) < 0.01 && mass.center.distance(view.centroid()) < 1e-5,
            "{shape:?}"
        );
        assert!(
            mass.tensor
                .abs_diff_eq(tensor, 0.03 * tensor.diagonal().max_element()),
            "{shape:?}"
        );
    }
}

#[test]
fn a_closed_mesh_weighs_as_a_solid_and_an_open_one_as_a_shell() {
    let (half, middle) = (Vec3::new(0.5, 1.0, 2.0), Vec3::new(3.0, 4.0, 5.0));
    let expected = Shape::cuboid(half).view().mass(10.0).unwrap();
    let closed = boxes(&[Aabb::from_center(middle, half)]);
    for (shape, side) in [
        (closed.clone(), 1.0),
        (closed.scaled([-1.0; 3]).unwrap(), -1.0),
    ] {
        let mass = shape.view().mass(10.0).unwrap();
        assert!((mass.mass - 80.0).abs() < 1e-3 && mass.center.distance(middle * side) < 1e-5);
        assert!(mass.tensor.abs_diff_eq(expected.tensor, 1e-3));
    }
    // A plate of 2 by 3 m.
    let corners = [
        Vec3::ZERO,
        Vec3::X * 2.0,
        Vec3::new(2.0, 0.0, 3.0),
        Vec3::Z * 3.0,
    ];
    let plate = mesh(&[
        [corners[0], corners[1], corners[2]],
        [corners[0], corners[2], corners[3]],
    ])
    .view()
    .mass(1.0 / SHELL_THICKNESS)
    .unwrap();
    assert!((plate.mass - 6.0).abs() < 1e-5 && plate.center.distance(corners[2] / 2.0) < 1e-6);
    assert!(
        plate
            .tensor
            .abs_diff_eq(Mat3::from_diagonal(Vec3::new(4.5, 6.5, 2.0)), 1e-5)
    );
    assert_eq!(
        (mesh(&[]).view().mass(1.0), Shape::plane().view().mass(1.0)),
        (None, None)
    );
}

#[test]
fn a_scaled_shape_is_the_original_with_every_point_scaled() {
    let mut random = Random::new(6);
    for (round, shape) in every_kind(&mut random, 80).into_iter().enumerate().skip(1) {
        let scale = [
            Vec3::new(-2.0, 0.5, 1.5),
            Vec3::new(2.0, -0.7, -2.0),
            Vec3::splat(3.0),
        ][round % 3];
        let scaled = shape.scaled(scale).unwrap();
        let mut lines = Vec::<Line>::new();
        shape.draw(&mut lines);
        for line in lines.iter().step_by(1 + lines.len() / 40) {
            let near = scaled
                .view()
                .nearest_point(&Pose::IDENTITY, line.to * scale.as_dvec3(), 1.0)
                .unwrap();
            let faceted = matches!((&shape, &scaled), (Shape::Primitive(_), Shape::Hull(_)));
            assert!(
                near.distance.abs() < if faceted { 0.04 } else { 1e-4 },
                "{shape:?}: {near:?}"
            );
        }
    }
    assert!(matches!(
        Shape::cylinder(1.0, 1.0).scaled([-2.0, 5.0, 2.0]),
        Ok(Shape::Primitive(Primitive::Cylinder {
            radius: 2.0,
            half_height: 5.0
        }))
    ));
    let hull = Shape::from(ConvexHull::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap());
    for bad in [0.0, f32::NAN, 1e9] {
        assert!(matches!(
            hull.scaled([1.0, bad, 1.0]),
            Err(ShapeError::Scale(_))
        ));
    }
    assert_eq!(
        Shape::plane().scaled([1.0, -1.0, 1.0]).unwrap_err(),
        ShapeError::MirroredPlane
    );
    assert!(Shape::sphere(1.0).scaled([1e-4; 3]).is_err());
}

#[test]
fn scaled_meshes_share_their_triangles_and_differ_in_hash() {
    let (_, ground) = hills();
    let (Shape::Mesh(a), Shape::Mesh(b)) = (&ground, ground.scaled([2.0; 3]).unwrap()) else {
        unreachable!()
    };
    assert!(core::ptr::eq(a.tree(), b.tree()) && core::ptr::eq(a.vertices(), b.vertices()));
    let painted = (**a)
        .clone()
        .with_materials(&vec![1; a.triangle_count()])
        .unwrap();
    assert!(a.hash() != b.hash() && a.hash() != painted.hash());
}
