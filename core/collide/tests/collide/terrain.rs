use sinew_collide::{Contacts, Heightfield, Shape, ShapeError};
use sinew_math::{DVec3, Pose, Random, Vec3, min};

use crate::meshes::patchwork;
use crate::reference::{any_convex, any_rotation, hills, mesh};
use crate::solids::Solid;

fn flat_field() -> Heightfield {
    Heightfield::new([-8.0, 0.0, -8.0], [33, 33], [0.5, 0.5], &[0.0; 33 * 33]).unwrap()
}

/// A shape whose lowest point is `gap` above zero. Every fourth is right over a seam or a vertex.
fn above(random: &mut Random, gap: f32) -> (Shape, Pose) {
    let shape = any_convex(random);
    let mut pose = Pose::new(random.in_cube(1.0), any_rotation(random));
    if random.below(4) == 0 {
        pose.position = (pose.position * 2.0).round() * DVec3::new(0.0, 0.0, 0.5);
    }
    pose.position.y += f64::from(gap) - Solid::new(shape.view(), &pose).furthest(DVec3::NEG_Y).y;
    (shape, pose)
}

#[test]
fn flat_ground_pushes_every_convex_shape_straight_up() {
    let (mut random, mut contacts) = (Random::new(1), Contacts::new());
    for floor in [patchwork(), flat_field().into()] {
        for round in 0..4_000 {
            let gap = random.range(-0.03, 0.015);
            let (shape, pose) = above(&mut random, gap);
            contacts.find(floor.view(), &Pose::IDENTITY, shape.view(), &pose, 0.02);
            let [manifold] = contacts.manifolds() else {
                panic!(
                    "round {round}, {gap}, {shape:?}: {:?}",
                    contacts.manifolds()
                )
            };
            let least = manifold
                .points()
                .iter()
                .map(|point| point.separation)
                .fold(f32::MAX, min);
            assert!(
                manifold.normal().distance(Vec3::Y) < 1e-6 && (least - gap).abs() < 0.001,
                "round {round}, {gap}, {shape:?}: {manifold:?}"
            );
            assert!(matches!(manifold.triangles(), [Some(_), None]));
        }
    }
}

#[test]
fn casts_and_separations_never_meet_an_edge_inside_flat_ground() {
    let mut random = Random::new(2);
    for floor in [patchwork(), flat_field().into()] {
        for round in 0..1_500 {
            let gap = [0.0, 5e-5, -1e-3, random.range(-0.01, 0.01), 0.3][round % 5];
            let (shape, pose) = above(&mut random, gap);
            let case = format!("round {round}, {gap}, {shape:?}");
            let cast = |travel| {
                floor
                    .view()
                    .cast_shape(&Pose::IDENTITY, shape.view(), &pose, travel)
            };
            let along = random.direction() * Vec3::new(1.0, 0.0, 1.0);
            assert_eq!(
                (cast(along), cast(along + Vec3::Y * 0.01)),
                (None, None),
                "{case}"
            );
            let drop = gap.abs() + random.range(0.01, 1.0);
            let hit = cast(along - Vec3::Y * drop).unwrap();
            assert!(
                hit.normal.distance(Vec3::Y) < 1e-6 && hit.position.y.abs() < 1e-4,
                "{case}: {hit:?}"
            );
            assert!(
                (hit.share * drop - sinew_math::max(gap, 0.0)).abs() < 1.1e-4,
                "{case}: {hit:?}"
            );

            let mut least = f32::MAX;
            floor.view().for_each_separation(
                &Pose::IDENTITY,
                shape.view(),
                &pose,
                gap + 0.1,
                |found| {
                    assert!(found.normal.distance(Vec3::Y) < 1e-6, "{case}: {found:?}");
                    least = min(found.distance, least);
                },
            );
            let nearest = shape
                .view()
                .separation(&pose, floor.view(), &Pose::IDENTITY, f32::INFINITY)
                .unwrap();
            assert!(
                (least - gap).abs() < 1e-4 && (nearest.distance - gap).abs() < 1e-4,
                "{case}: {least}, {nearest:?}"
            );
        }
    }
}

#[test]
fn a_shape_that_slides_on_the_floor_is_still_stopped_by_a_wall_and_a_step() {
    let mut random = Random::new(3);
    let ground = [
        Vec3::new(-9.0, 0.0, 0.0),
        Vec3::new(9.0, 0.0, 20.0),
        Vec3::new(9.0, 0.0, -20.0),
    ];
    for round in 0..300 {
        let top = [30.0, 0.005][round % 2];
        let level = mesh(&[
            ground,
            [
                Vec3::new(4.0, top, -30.0),
                Vec3::new(4.0, top, 30.0),
                Vec3::new(4.0, -30.0, 0.0),
            ],
        ]);
        let (shape, pose) = above(&mut random, -1e-3 * (round % 3) as f32);
        let hit = level
            .view()
            .cast_shape(&Pose::IDENTITY, shape.view(), &pose, Vec3::X * 7.0)
            .unwrap();
        assert_eq!(hit.triangle, Some(1));
        assert!(
            (hit.position.x - 4.0).abs() < 1e-4
                && (top < 1.0 || hit.normal.distance(Vec3::NEG_X) < 1e-5)
        );
    }
}

#[test]
fn a_heightfield_answers_as_the_mesh_of_its_triangles_does_at_any_scale() {
    let ((field, twin), mut random, mut contacts) = (hills(), Random::new(4), Contacts::new());
    let field = Shape::from(field);
    let mut hits = 0;
    for round in 0..1_200 {
        let scale = [
            Vec3::ONE,
            Vec3::new(-2.0, 0.5, 1.0),
            Vec3::new(1.0, -2.0, -0.5),
        ][round % 3];
        let shapes = [field.scaled(scale).unwrap(), twin.scaled(scale).unwrap()];
        let pose = Pose::new(random.in_cube(1e5), any_rotation(&mut random));
        let (shape, direction) = (any_convex(&mut random), random.direction());
        let start = Pose::new(
            pose.to_world(random.in_cube(1.0) * Vec3::new(9.0, 2.5, 9.0)),
            random.rotation(),
        );
        let [ours, theirs] = shapes.map(|ground| {
            let ground = ground.view();
            let ray = ground.cast_ray(&pose, start.position, direction, 20.0);
            contacts.find(ground, &pose, shape.view(), &start, 0.02);
            let apart = ground
                .separation(&pose, shape.view(), &start, f32::INFINITY)
                .unwrap()
                .distance;
            let cast = ground.cast_shape(&pose, shape.view(), &start, direction * 5.0);
            assert!(
                apart > 0.0 || !contacts.manifolds().is_empty(),
                "round {round}"
            );
            [
                ray.map(|hit| hit.distance),
                ray.map(|hit| hit.triangle.unwrap() as f32 + hit.normal.x),
                (apart > 0.0).then_some(apart),
                cast.filter(|_| apart > 0.0).map(|hit| hit.share),
                ground
                    .nearest_point(&pose, start.position, 2.0)
                    .map(|near| near.distance),
            ]
        });
        hits += u32::from(ours[3].is_some());
        for (a, b) in ours.into_iter().zip(theirs) {
            assert!(
                (a.unwrap_or(-9.0) - b.unwrap_or(-9.0)).abs() < 1e-3,
                "round {round}: {ours:?}, {theirs:?}"
            );
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn queries_on_a_mesh_find_the_best_of_its_triangles() {
    let ((_, ground), mut random) = (hills(), Random::new(5));
    let Shape::Mesh(whole) = &ground else {
        unreachable!()
    };
    let parts: Vec<_> = (0..)
        .map_while(|index| whole.triangle(index))
        .map(|corners| mesh(&[corners]))
        .collect();
    for round in 0..40 {
        let (shape, travel) = (any_convex(&mut random), random.in_cube(9.0) - Vec3::Y * 4.0);
        let start = Pose::new(
            random.in_cube(1.0) * Vec3::new(9.0, 1.0, 9.0) + Vec3::Y * 3.5,
            random.rotation(),
        );
        let answers = |ground: &Shape| {
            let (ground, pose) = (ground.view(), &Pose::IDENTITY);
            [
                ground
                    .cast_shape(pose, shape.view(), &start, travel)
                    .map(|hit| hit.share),
                ground.sweep(pose, shape.view(), &start, travel),
                ground
                    .separation(pose, shape.view(), &start, 9.0)
                    .map(|found| found.distance),
                ground
                    .nearest_point(pose, start.position, 9.0)
                    .map(|near| near.distance),
            ]
            .map(|answer| answer.unwrap_or(99.0))
        };
        let best = parts.iter().map(answers).fold([99.0; 4], |a, b| {
            core::array::from_fn(|index| min(a[index], b[index]))
        });
        let found = answers(&ground);
        assert!(
            (0..4).all(|index| (found[index] - best[index]).abs() < 1e-4),
            "round {round}: {found:?}, {best:?}"
        );
    }
}

#[test]
fn rays_that_fall_exactly_on_grid_lines_all_hit() {
    let mut random = Random::new(6);
    let heights: Vec<_> = (0..41 * 23).map(|_| random.range(-0.1, 0.1)).collect();
    for (origin, [dx, dz]) in [
        (DVec3::ZERO, [1.0, 1.0]),
        (DVec3::new(1e5 + 0.1, -7.0, 3e6), [0.3, 0.7]),
    ] {
        let field = Shape::from(Heightfield::new(origin, [41, 23], [dx, dz], &heights).unwrap());
        // Every vertex, and the middle of every edge and diagonal, the outer ones included.
        for (column, row) in
            (0..81_u32).flat_map(|column| (0..45_u32).map(move |row| (column, row)))
        {
            let at = |column: u32, row: u32| f64::from(heights[(row * 41 + column) as usize]);
            let height = f64::midpoint(
                at(column.div_ceil(2), row / 2),
                at(column / 2, row.div_ceil(2)),
            );
            let target = origin
                + DVec3::new(
                    f64::from(dx) * f64::from(column) / 2.0,
                    height,
                    f64::from(dz) * f64::from(row) / 2.0,
                );
            for direction in [
                Vec3::NEG_Y,
                Vec3::Y,
                Vec3::new(0.6, -0.8, 0.0),
                Vec3::new(0.0, -0.8, -0.6),
                Vec3::new(0.2, -0.9, 0.2).normalize(),
            ] {
                let hit = field.view().cast_ray(
                    &Pose::IDENTITY,
                    target - direction.as_dvec3() * 50.0,
                    direction,
                    60.0,
                );
                assert!(
                    hit.is_some_and(|hit| (hit.distance - 50.0).abs() < 1e-4),
                    "{column}, {row}, {direction}: {hit:?}"
                );
            }
        }
    }
}

#[test]
fn a_hole_lets_things_through_and_two_materials_get_a_manifold_each() {
    let holes: Vec<_> = (0..32 * 32).map(|cell| cell == 3 * 32 + 2).collect();
    let materials: Vec<_> = (0..32 * 32)
        .map(|cell| if cell % 32 < 16 { 7 } else { 9 })
        .collect();
    let field = Shape::from(
        flat_field()
            .with_holes(&holes)
            .unwrap()
            .with_materials(&materials)
            .unwrap(),
    );
    let (ball, down) = (Shape::sphere(0.2), Vec3::NEG_Y * 2.0);
    for (x, is_hole) in [(-6.75, true), (-6.25, false)] {
        let start = Pose::at([x, 1.0, -6.25]);
        assert_eq!(
            field
                .view()
                .cast_ray(&Pose::IDENTITY, start.position, Vec3::NEG_Y, 2.0)
                .is_none(),
            is_hole
        );
        assert_eq!(
            field
                .view()
                .cast_shape(&Pose::IDENTITY, ball.view(), &start, down)
                .is_none(),
            is_hole
        );
    }

    let mut contacts = Contacts::new();
    contacts.find(
        Shape::cuboid([0.9; 3]).view(),
        &Pose::at([0.0, 0.9, 0.0]),
        field.view(),
        &Pose::IDENTITY,
        0.02,
    );
    assert_eq!(contacts.manifolds().len(), 2);
    for manifold in contacts.manifolds() {
        let [None, Some(triangle)] = manifold.triangles() else {
            panic!("{manifold:?}")
        };
        let middle: f32 = manifold.points().iter().map(|point| point.position.x).sum();
        assert_eq!(
            field.view().material(triangle),
            Some(if middle < 0.0 { 7 } else { 9 })
        );
        assert_eq!(
            (manifold.normal(), manifold.points().len()),
            (Vec3::NEG_Y, 4)
        );
    }
}

#[test]
fn a_bad_heightfield_is_refused_with_the_cause_named() {
    let refusal = |size, spacing, heights: &[f32]| {
        Heightfield::new(DVec3::ZERO, size, [1.0, spacing], heights).unwrap_err()
    };
    assert_eq!(refusal([1, 4], 1.0, &[0.0; 4]), ShapeError::Grid([1, 4]));
    assert_eq!(
        refusal([u32::MAX; 2], 1.0, &[0.0]),
        ShapeError::Grid([u32::MAX; 2])
    );
    assert_eq!(
        refusal([2, 2], 1.0, &[0.0; 5]).to_string(),
        "5 heights were given, and 4 are needed"
    );
    assert_eq!(
        refusal([2, 2], 1.0, &[0.0, 0.0, f32::NAN, 0.0]),
        ShapeError::Point(2)
    );
    assert!(
        refusal([2, 2], 0.0, &[0.0; 4])
            .to_string()
            .contains("spacing")
    );
    assert_eq!(refusal([2, 3], 1e5, &[0.0; 6]), ShapeError::Reach(2e5));
    assert!(
        flat_field().with_holes(&[true]).is_err() && flat_field().with_materials(&[1]).is_err()
    );
}
