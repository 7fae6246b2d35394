//! Floors that are made of many flush colliders.

use sinew_physics::{BodyDef, BodyKind, ColliderDef, ConvexHull, Rotation, Shape, Transform, Vec3};

use crate::scenes::{assert_near, body, run, sleepless, terrain, world_with};

/// Tiles of a metre whose tops are at height zero: each a body, or all on one.
fn floors() -> Vec<(&'static str, Vec<BodyDef>)> {
    let cube = sinew_physics::math::Aabb::from_center([0.0, -0.5, 0.0], [0.5; 3]);
    let boxed =
        ColliderDef::new(Shape::cuboid([0.5; 3])).with_offset(Transform::at([0.0, -0.5, 0.0]));
    let kinds = [
        boxed,
        ConvexHull::new(&cube.corners()).unwrap().into(),
        terrain(1, 1.0, |_, _| 0.0).into(),
    ];
    let places = || (-2..24_i16).flat_map(|x| (-2..8_i16).map(move |z| (x, z)));
    let at = |(x, z): (i16, i16)| Vec3::new(x.into(), 0.0, z.into());
    let separate = |pick: &dyn Fn(usize) -> (BodyKind, usize)| {
        let tile = |(index, place)| {
            BodyDef::new(pick(index).0)
                .with_position(at(place).as_dvec3())
                .with_collider(kinds[pick(index).1].clone())
        };
        places().enumerate().map(tile).collect()
    };
    let joined = |def: BodyDef| {
        let tile = |place| {
            kinds[0]
                .clone()
                .with_offset(Transform::at(at(place) - Vec3::Y * 0.5))
        };
        vec![places().map(tile).fold(def, BodyDef::with_collider)]
    };
    vec![
        ("boxes", separate(&|_| (BodyKind::Static, 0))),
        ("hulls", separate(&|_| (BodyKind::Static, 1))),
        ("meshes", separate(&|_| (BodyKind::Static, 2))),
        (
            "a mixture",
            separate(&|index| {
                (
                    [BodyKind::Static, BodyKind::Kinematic][index / 7 % 2],
                    index % 3,
                )
            }),
        ),
        ("a static compound", joined(BodyDef::fixed())),
        (
            "a dynamic compound",
            joined(BodyDef::dynamic().with_gravity_scale(0.0).with_mass(1e9)),
        ),
    ]
}

#[test]
fn a_frictionless_body_keeps_its_speed_and_stays_down_on_a_floor_of_flush_tiles() {
    let lying = Rotation::from_arc(Vec3::Y, Vec3::Z);
    let riders = [
        (Shape::cuboid([0.4; 3]), Rotation::IDENTITY),
        (Shape::sphere(0.4), lying),
        (Shape::capsule(0.4, 0.5), lying),
        (Shape::cylinder(0.5, 0.4), Rotation::IDENTITY),
    ];
    for (name, floor) in floors() {
        for (shape, rotation) in &riders {
            for velocity in [Vec3::X * 10.0, Vec3::new(3.0, 0.0, 1.1), Vec3::X * 0.3] {
                let (mut world, _) = world_with(sleepless(), &floor);
                let rider = body(
                    [0.013, 0.4, 0.0],
                    ColliderDef::new(shape.clone()).with_friction(0.0),
                );
                let id = world
                    .add_body(&rider.with_rotation(*rotation).with_velocity(velocity))
                    .unwrap();
                for tick in 0..120 {
                    run(&mut world, 1);
                    let body = world.body(id).unwrap();
                    let (lost, height) = (body.velocity().distance(velocity), body.position().y);
                    assert!(
                        lost < 0.03 && (height - 0.4).abs() < 0.002,
                        "{shape:?} on {name} at {velocity}, tick {tick}: {lost} m/s, {height} m"
                    );
                }
            }
        }
    }
}

#[test]
fn a_kerb_a_wall_and_a_ramp_beside_a_seam_are_still_met() {
    let (_, floor) = floors().swap_remove(0);
    let slide = |obstacle: BodyDef, shape: Shape| {
        let (mut world, _) = world_with(sleepless(), &floor);
        world.add_body(&obstacle).unwrap();
        let rider = body([0.0, 0.2, 0.0], ColliderDef::new(shape).with_friction(0.0));
        let id = world.add_body(&rider.with_velocity(Vec3::X)).unwrap();
        run(&mut world, 150);
        *world.body(id).unwrap()
    };
    let block = |top: f64| {
        BodyDef::fixed()
            .with_position([2.0, top - 1.0, 0.0])
            .with_collider(Shape::cuboid([0.5, 1.0, 2.0]))
    };
    for top in [0.005, 2.0] {
        assert!(
            slide(block(top), Shape::cuboid([0.5, 0.2, 0.5]))
                .position()
                .x
                < 1.02,
            "{top}"
        );
    }
    // A slope of one in ten turns 1 m/s into 5 cm of height.
    let wedge = [
        [1.5, 0.0, -2.0],
        [1.5, 0.0, 2.0],
        [6.5, 0.0, -2.0],
        [6.5, 0.0, 2.0],
        [6.5, 0.5, -2.0],
        [6.5, 0.5, 2.0],
    ];
    let ball = slide(
        BodyDef::fixed().with_collider(ConvexHull::new(&wedge).unwrap()),
        Shape::sphere(0.2),
    );
    assert_near(ball.position().y, 0.25, 0.005);
}
