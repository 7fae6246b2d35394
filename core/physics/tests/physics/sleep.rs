//! Islands that sleep and wake.

use sinew_physics::{BodyDef, BodyId, ColliderDef, JointDef, Pose, Shape, Vec3, World};

use crate::scenes::{assert_near, body, cube, ground, run, sleepless, terrain, world_of};

/// The ground, `support` with its top at 3 m, two cubes on that, and a cube apart: all asleep.
fn asleep_on(support: BodyDef) -> (World, Vec<BodyId>) {
    let (mut world, ids) = world_of(&[
        ground(0.6),
        support,
        cube([0.0, 3.5, 0.0]),
        cube([0.0, 4.5, 0.0]),
        cube([20.0, 0.5, 0.0]),
    ]);
    run(&mut world, 90);
    assert_eq!(world.counts().awake_bodies, 0);
    (world, ids)
}

fn supports() -> [BodyDef; 4] {
    let pillar = |def: BodyDef| {
        def.with_position([0.0, 1.5, 0.0])
            .with_collider(Shape::cuboid([1.0, 1.5, 1.0]))
    };
    let shelf = BodyDef::fixed()
        .with_position([0.0, 3.0, 0.0])
        .with_collider(terrain(2, 1.0, |_, _| 0.0));
    [
        pillar(BodyDef::fixed()),
        pillar(BodyDef::kinematic()),
        pillar(BodyDef::dynamic()),
        shelf,
    ]
}

fn assert_fell(mut world: World, ids: &[BodyId]) {
    world.validate().unwrap();
    assert!(!world.body(ids[2]).unwrap().is_asleep() && !world.body(ids[3]).unwrap().is_asleep());
    run(&mut world, 10);
    assert!(world.body(ids[4]).unwrap().is_asleep());
    run(&mut world, 110);
    assert_near(world.body(ids[2]).unwrap().position().y, 0.5, 0.01);
    assert_near(world.body(ids[3]).unwrap().position().y, 1.5, 0.01);
}

#[test]
fn a_sleeping_body_falls_when_its_support_is_removed() {
    for support in supports() {
        let (mut world, ids) = asleep_on(support);
        world.remove_body(ids[1]).unwrap();
        assert_fell(world, &ids);
    }
}

#[test]
fn a_sleeping_body_falls_when_its_support_is_moved() {
    for support in supports() {
        let (mut world, ids) = asleep_on(support);
        world.set_pose(ids[1], Pose::at([-10.0, 1.5, 0.0])).unwrap();
        assert_fell(world, &ids);
    }
}

#[test]
fn a_sleeping_body_follows_a_kinematic_support_that_starts_to_creep() {
    let (mut world, ids) = asleep_on(supports()[1].clone());
    world.set_velocity(ids[1], [0.0, -0.01, 0.0]).unwrap();
    run(&mut world, 600);
    assert_near(world.body(ids[3]).unwrap().position().y, 4.4, 0.003);
    world.set_velocity(ids[1], [0.0; 3]).unwrap();
    run(&mut world, 60);
    assert_eq!(world.counts().awake_bodies, 0);
}

#[test]
fn a_blow_wakes_the_whole_island_and_no_other() {
    let (mut world, ids) = asleep_on(supports()[0].clone());
    let ball = world
        .add_body(&body([0.0, 5.6, 0.0], Shape::sphere(0.3)))
        .unwrap();
    run(&mut world, 1);
    assert_eq!(world.events().moved(), [ball]);
    run(&mut world, 20);
    assert_eq!(world.events().moved(), [ids[2], ids[3], ball]);
}

#[test]
fn a_static_body_that_is_put_into_a_sleeper_wakes_it() {
    let (mut world, ids) = asleep_on(supports()[0].clone());
    let post = BodyDef::fixed()
        .with_position([20.0, -0.3, 0.0])
        .with_collider(Shape::cuboid([1.0, 0.5, 1.0]));
    world.add_body(&post).unwrap();
    run(&mut world, 90);
    assert_near(world.body(ids[4]).unwrap().position().y, 0.7, 0.01);
}

#[test]
fn sleeping_bodies_keep_every_bit_until_the_settings_wake_them() {
    let (mut world, _) = asleep_on(supports()[2].clone());
    let poses = |world: &World| {
        world
            .bodies()
            .map(sinew_physics::Body::pose)
            .collect::<Vec<_>>()
    };
    let before = poses(&world);
    run(&mut world, 30);
    assert_eq!((poses(&world), world.events().moved()), (before, &[][..]));

    let asleep = world.snapshot();
    world.set_gravity([0.0, 9.81, 0.0]).unwrap();
    assert_eq!(world.counts().awake_bodies, 4);
    world.restore(&asleep);
    world.set_settings(sleepless()).unwrap();
    run(&mut world, 90);
    assert_eq!(world.counts().awake_bodies, 4);
}

#[test]
fn a_slow_motor_or_belt_keeps_its_body_awake_until_it_stalls() {
    let belt =
        ColliderDef::new(Shape::cuboid([9.0, 0.5, 1.0])).with_surface_velocity([0.04, 0.0, 0.0]);
    let (mut world, ids) = world_of(&[
        BodyDef::fixed()
            .with_position([0.0, -0.5, 0.0])
            .with_collider(belt),
        cube([0.0, 0.5, 0.0]),
        BodyDef::dynamic()
            .with_position([0.0, 4.5, 0.0])
            .with_collider(Shape::cuboid([0.1; 3])),
    ]);
    let hinge = JointDef::hinge([Vec3::Y * 5.0, Vec3::ZERO], [Vec3::Y; 2]).with_motor(0.25, 100.0);
    let hinge = world
        .add_joint([ids[0], ids[2]], &hinge.with_limits(0.0, 2.0))
        .unwrap();
    run(&mut world, 600);
    assert!((world.body(ids[1]).unwrap().position().x - 0.4).abs() < 0.01);
    assert!((world.joint(hinge).unwrap().coordinates().twist - 2.0).abs() < 0.01);
    assert!(world.body(ids[2]).unwrap().is_asleep());
}
