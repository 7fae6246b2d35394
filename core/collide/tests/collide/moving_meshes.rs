use core::f32::consts::FRAC_PI_2;

use sinew_collide::{Contacts, Heightfield, Manifold, Shape};
use sinew_math::{Aabb, DVec3, Pose, Random, Rotation, Vec3, min};

use crate::meshes::patchwork;
use crate::reference::{any_rotation, boxes, mesh, triangles};
use crate::solids::Solid;

/// The same surface in sixteen times as many triangles, each vertex moved by `warp`.
fn finer(shape: &Shape, warp: fn(Vec3) -> Vec3) -> Shape {
    let split = |[a, b, c]: [Vec3; 3]| {
        let (ab, bc, ca) = (a.midpoint(b), b.midpoint(c), c.midpoint(a));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    mesh(
        &triangles(shape)
            .into_iter()
            .flat_map(split)
            .flat_map(split)
            .map(|corners| corners.map(warp))
            .collect::<Vec<_>>(),
    )
}

fn cube() -> Shape {
    boxes(&[Aabb::from_center(Vec3::ZERO, Vec3::splat(0.5))])
}

/// Closed and open, coarse and fine, thick and thin.
fn props() -> Vec<Shape> {
    let legs = [[-0.4, -0.3], [0.4, -0.3], [0.4, 0.3], [-0.4, 0.3]]
        .map(|[x, z]| Aabb::from_center([x, 0.0, z], [0.03, 0.3, 0.03]));
    let table = boxes(
        &[
            &legs[..],
            &[Aabb::from_center([0.0, 0.31, 0.0], [0.5, 0.01, 0.4])],
        ]
        .concat(),
    );
    let open: Vec<_> = triangles(&cube())
        .into_iter()
        .filter(|corners| corners.iter().any(|corner| corner.y < 0.0))
        .collect();
    vec![
        cube(),
        finer(&cube(), |vertex| vertex),
        finer(&cube(), |vertex| vertex.normalize() * 0.5),
        table,
        mesh(&open),
        cube().scaled([-1.0, 0.4, 0.7]).unwrap(),
    ]
}

fn least(manifold: &Manifold) -> f32 {
    manifold
        .points()
        .iter()
        .map(|point| point.separation)
        .fold(f32::MAX, min)
}

#[test]
fn flat_ground_pushes_a_mesh_straight_up_by_as_much_as_it_has_sunk() {
    let (mut random, mut contacts, mut failures) = (Random::new(1), Contacts::new(), Vec::new());
    let floors = [
        Shape::plane(),
        patchwork(),
        Heightfield::new([-4.0, 0.0, -4.0], [41, 41], [0.2, 0.2], &[0.0; 41 * 41])
            .unwrap()
            .into(),
        boxes(&[Aabb::new([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0])]),
    ];
    for (kind, (floor, prop)) in floors
        .iter()
        .flat_map(|floor| props().into_iter().map(move |prop| (floor, prop)))
        .enumerate()
    {
        for round in 0..150 {
            let gap = [0.0, -3e-4, random.range(-0.03, 0.015)][round % 3];
            let mut pose = Pose::new(random.in_cube(1.0), any_rotation(&mut random));
            let Shape::Mesh(mesh) = &prop else {
                unreachable!()
            };
            pose.position.y += f64::from(gap)
                - Solid::new(crate::reference::mesh(&triangles(&prop)).view(), &pose)
                    .furthest(DVec3::NEG_Y)
                    .y;
            contacts.find(prop.view(), &pose, floor.view(), &Pose::IDENTITY, 0.02);
            let expected = if mesh.is_closed() || kind < 6 {
                gap
            } else {
                gap - 0.001
            };
            match contacts.manifolds() {
                [manifold]
                    if manifold.normal().distance(Vec3::NEG_Y) < 0.005
                        && (least(manifold) - expected).abs() < 2e-4 => {}
                found => failures.push(format!(
                    "kind {kind}, round {round}, {gap}: {:?}",
                    found
                        .iter()
                        .map(|manifold| (manifold.normal(), least(manifold)))
                        .collect::<Vec<_>>()
                )),
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures
            .iter()
            .step_by(1 + failures.len() / 25)
            .cloned()
            .collect::<Vec<_>>()
            .join("\n")
    );
}

#[test]
fn a_cube_on_a_cube_is_held_up_at_four_points_and_not_held_sideways() {
    let (mut random, mut contacts, props) = (Random::new(2), Contacts::new(), props());
    for round in 0..600 {
        let (a, b) = (&props[round % 2], &props[round / 2 % 2]);
        let gap = [0.0, -3e-4, -0.004, 0.01, -1e-5][round % 5];
        let aside = random.in_cube([0.0, 1e-3, 0.9][round % 3]);
        let turn = Rotation::from_axis_angle(
            Vec3::Y,
            [0.0, FRAC_PI_2, random.unit()][random.below(3) as usize],
        );
        let base = Pose::new(random.in_cube(1e4), any_rotation(&mut random));
        let pose = base * sinew_math::Transform::new(aside.with_y(1.0 + gap), turn);
        if aside.with_y(0.0).length() > 0.9 {
            continue;
        }
        contacts.find(a.view(), &base, b.view(), &pose, 0.02);
        let [manifold] = contacts.manifolds() else {
            panic!("round {round}, {gap}, {aside}: {:?}", contacts.manifolds())
        };
        assert!(
            manifold.normal().distance(base.rotation * Vec3::Y) < 1e-4
                && (least(manifold) - gap).abs() < 1e-4,
            "round {round}: {manifold:?}"
        );
        assert!(
            manifold.points().len() >= if aside.length() < 0.1 { 4 } else { 3 },
            "round {round}: {manifold:?}"
        );
    }
}

#[test]
fn convex_meshes_touch_about_as_their_hulls_do() {
    let (mut random, mut contacts, props, mut failures) =
        (Random::new(3), Contacts::new(), props(), Vec::new());
    let hulls = [0, 1, 2].map(|index| {
        Shape::from(
            sinew_collide::ConvexHull::new(triangles(&props[index]).as_flattened()).unwrap(),
        )
    });
    let props = hulls.clone().map(|hull| {
        let Shape::Hull(hull) = hull else {
            unreachable!()
        };
        mesh(&hull.triangles().collect::<Vec<_>>())
    });
    let props = [
        props[0].clone(),
        finer(&props[1], |vertex| vertex),
        props[2].clone(),
    ];
    for round in 0..900 {
        let (a, b, gap) = (round % 3, round / 3 % 3, random.range(-0.005, -0.0002));
        let pose =
            crate::reference::pose_near(&mut random, &hulls[a], &Pose::IDENTITY, &hulls[b], gap);
        let expected = hulls[a]
            .view()
            .separation(&Pose::IDENTITY, hulls[b].view(), &pose, 1.0)
            .unwrap();
        contacts.find(
            props[a].view(),
            &Pose::IDENTITY,
            props[b].view(),
            &pose,
            0.02,
        );
        let found = contacts.manifolds();
        let deepest = found.iter().map(least).fold(1.0, min);
        let pushes_back = found.iter().any(|manifold| {
            least(manifold) < 0.002 && manifold.normal().dot(expected.normal) < -0.75
        });
        if pushes_back
            || deepest > 0.5 * expected.distance + 1e-4
            || deepest < 2.0 * expected.distance - 1e-4
        {
            failures.push(format!(
                "round {round} {a} {b}, {} {}: {:?}",
                expected.distance,
                expected.normal,
                found
                    .iter()
                    .map(|manifold| (manifold.normal().dot(expected.normal), least(manifold)))
                    .collect::<Vec<_>>()
            ));
        }
    }
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(20)].join("\n")
    );
}

#[test]
fn a_hook_hangs_on_a_bar_although_its_centroid_is_below() {
    let hook = boxes(&[
        Aabb::new([-0.2, 0.0, -0.05], [0.2, 0.04, 0.05]),
        Aabb::new([0.2, -1.0, -0.05], [0.3, 0.04, 0.05]),
    ]);
    let bar = boxes(&[Aabb::new([-0.1, -0.1, -3.0], [0.1, 0.0, 3.0])]);
    let mut contacts = Contacts::new();
    for gap in [0.01, 0.0, -3e-4, -0.005] {
        contacts.find(
            bar.view(),
            &Pose::IDENTITY,
            hook.view(),
            &Pose::at([0.0, gap, 0.0]),
            0.02,
        );
        let [manifold] = contacts.manifolds() else {
            panic!("{gap}: {:?}", contacts.manifolds())
        };
        assert!(
            manifold.normal().distance(Vec3::Y) < 1e-5
                && (f64::from(least(manifold)) - gap).abs() < 1e-5,
            "{manifold:?}"
        );
    }
}

#[test]
fn a_table_across_a_step_stands_on_both_levels() {
    let steps = boxes(&[
        Aabb::new([-3.0, -1.0, -3.0], [0.0, 0.0, 3.0]),
        Aabb::new([0.0, -1.0, -3.0], [3.0, 0.2, 3.0]),
    ]);
    let lame = boxes(&[
        Aabb::new([-0.5, 0.0, -0.3], [-0.4, 0.5, 0.3]),
        Aabb::new([0.4, 0.2, -0.3], [0.5, 0.5, 0.3]),
        Aabb::new([-0.5, 0.5, -0.3], [0.5, 0.55, 0.3]),
    ]);
    let mut contacts = Contacts::new();
    contacts.find(
        steps.view(),
        &Pose::IDENTITY,
        lame.view(),
        &Pose::at([0.0, -3e-4, 0.0]),
        0.02,
    );
    let [manifold] = contacts.manifolds() else {
        panic!("{:?}", contacts.manifolds())
    };
    let places = manifold.points().iter().map(|point| point.position.x);
    assert_eq!(
        (
            places.clone().filter(|&x| x < -0.3).count(),
            places.filter(|&x| x > 0.3).count()
        ),
        (2, 2)
    );
}

#[test]
fn a_moving_mesh_is_swept_to_the_floor_and_slides_along_it() {
    let (floor, cube) = (patchwork(), cube());
    let sweep = |height: f64, travel| {
        floor.view().sweep_inside(
            &Pose::IDENTITY,
            cube.view(),
            &Pose::at([0.0, height, 0.0]),
            travel,
            0.0,
        )
    };
    assert!((sweep(2.5, Vec3::NEG_Y * 10.0).unwrap() - 0.2005).abs() < 1e-5);
    assert_eq!(
        (
            sweep(0.5001, Vec3::new(2.0, -0.001, 0.0)),
            sweep(0.49, Vec3::Y)
        ),
        (None, None)
    );
    let apart = floor
        .view()
        .separation(
            &Pose::IDENTITY,
            cube.view(),
            &Pose::at([0.0, 2.5, 0.0]),
            9.0,
        )
        .unwrap();
    assert!((apart.distance - 2.0).abs() < 1e-5 && apart.normal.distance(Vec3::Y) < 1e-5);
    assert!(
        cube.view()
            .overlaps(&Pose::at([0.0, 0.4, 0.0]), floor.view(), &Pose::IDENTITY)
    );
}

#[test]
fn tangled_strips_have_no_point_beyond_the_margin() {
    let strip = |corners: &[[i16; 3]]| {
        let place = |corner: [i16; 3]| Vec3::from(corner.map(f32::from)) / 32_768.0;
        let triangles = corners
            .windows(3)
            .map(|it| [it[0], it[1], it[2]].map(place));
        mesh(&triangles.collect::<Vec<_>>())
    };
    let still = strip(&[
        [-8192, 0, 0],
        [0, -32768, -10049],
        [-221, -18437, 17733],
        [0, 16384, 8192],
    ]);
    let moving = strip(&[
        [0, 0, 0],
        [0, 17735, 17733],
        [69, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
    ]);
    let (pose, mut contacts) = (Pose::IDENTITY, Contacts::new());
    contacts.find(still.view(), &pose, moving.view(), &pose, 0.02);
    let mut points = contacts.manifolds().iter().flat_map(Manifold::points);
    assert!(points.clone().any(|point| point.separation < 0.0));
    assert!(points.all(|point| point.separation <= 0.02));
}
