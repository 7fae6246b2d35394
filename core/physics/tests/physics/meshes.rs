//! Bodies on triangle meshes, and fast ones against thin things.

use sinew_physics::math::Random;
use sinew_physics::{BodyDef, ColliderDef, DVec3, Rotation, Shape, Vec3};

use crate::scenes::{
    any_collider, assert_near, body, cube, run, sleepless, terrain, world_of, world_with,
};

/// Sends a body across a flat floor of small triangles, and checks every step of the way.
fn crosses_smoothly(def: &BodyDef) {
    let floor = BodyDef::fixed().with_collider(terrain(120, 0.7, |_, _| 0.0));
    let (mut world, ids) = world_with(sleepless(), &[floor, def.clone()]);
    for _ in 0..120 {
        run(&mut world, 1);
        let body = world.body(ids[1]).unwrap();
        assert_near(body.position().y, def.pose.position.y, 0.0005);
        assert!(
            (body.velocity() - def.velocity).length() < 0.02,
            "{}",
            body.velocity()
        );
        assert!(
            (body.angular_velocity() - def.angular_velocity).length() < 0.04,
            "{}",
            body.angular_velocity()
        );
    }
}

#[test]
fn a_box_slides_over_inner_edges_with_no_bump_and_no_lost_speed() {
    let slick = ColliderDef::new(Shape::cuboid([0.5; 3])).with_friction(0.0);
    for (velocity, angle) in [
        ([10.0, 0.0, 0.0], 0.0),
        ([0.3, 0.0, 0.2], 0.0),
        ([7.0, 0.0, -7.0], 0.4),
        ([-19.0, 0.0, 3.0], 0.8),
    ] {
        let turned = Rotation::from_axis_angle(Vec3::Y, angle);
        crosses_smoothly(
            &body([0.0, 0.5, 0.0], slick.clone())
                .with_rotation(turned)
                .with_velocity(velocity),
        );
    }
}

#[test]
fn a_ball_and_a_capsule_roll_over_inner_edges_with_no_bump_and_no_lost_speed() {
    for velocity in [
        Vec3::new(10.0, 0.0, 0.0),
        Vec3::new(0.5, 0.0, 0.5),
        Vec3::new(-13.0, 0.0, 14.0),
    ] {
        let spin = Vec3::Y.cross(velocity) / 0.5;
        let lying = Rotation::from_axis_angle(velocity.normalize(), core::f32::consts::FRAC_PI_2);
        for shape in [Shape::sphere(0.5), Shape::capsule(0.5, 0.6)] {
            let def = body([0.0, 0.5, 0.0], shape).with_rotation(lying);
            crosses_smoothly(&def.with_velocity(velocity).with_angular_velocity(spin));
        }
    }
}

#[test]
fn bodies_dropped_from_high_on_rough_ground_stay_on_top_and_fall_asleep() {
    let height =
        |x: f32, z: f32| 0.02 * (x * x + z * z) + 0.4 * libm::sinf(1.3 * x) * libm::cosf(0.9 * z);
    let mut bodies = vec![BodyDef::fixed().with_collider(terrain(80, 0.8, height))];
    let mut random = Random::new(12);
    bodies.extend((0..150).map(|index| {
        let place = [
            f64::from(index % 12) * 1.5 - 9.0,
            20.0 + f64::from(index),
            f64::from(index / 12) * 1.5 - 9.0,
        ];
        body(place, any_collider(&mut random))
            .with_rotation(random.rotation())
            .with_angular_damping(1.0)
    }));
    let (mut world, mut ids) = world_of(&bodies);
    let level = ids.remove(0);
    // Damping alone takes half a minute to stop a ball that lands at 50 m/s.
    for _ in 0..3_600 {
        run(&mut world, 1);
        ids.retain(|&id| {
            let position = world.body(id).unwrap().position();
            // A few bounce over the rim.
            if position.x.abs() > 31.0 || position.z.abs() > 31.0 {
                return world.remove_body(id).is_err();
            }
            let below = world
                .query()
                .with_filter(|collider| collider.body_id() == level)
                .cast_ray(position, Vec3::NEG_Y, 500.0);
            assert!(
                below.unwrap().is_some(),
                "{id:?} is under the ground at {position}"
            );
            true
        });
    }
    assert!(ids.len() > 130, "{}", ids.len());
    assert_eq!(world.counts().awake_bodies, 0);
}

#[test]
fn a_fast_body_stays_on_its_own_side_of_a_thin_static_wall() {
    let mut random = Random::new(13);
    for wall in [
        terrain(2, 500.0, |_, _| 0.0),
        Shape::cuboid([500.0, 0.005, 500.0]),
    ] {
        for round in 0..60 {
            let shape = [
                Shape::sphere(0.025),
                Shape::capsule(0.05, 0.3),
                Shape::cuboid([0.3, 0.05, 0.1]),
            ][round % 3]
                .clone();
            let velocity = Vec3::new(random.range(-20.0, 20.0), -random.range(5.0, 500.0), 0.0);
            let shot = body([0.0, random.range(1.0, 9.0).into(), 0.0], shape)
                .with_rotation(random.rotation());
            let (mut world, ids) = world_of(&[
                BodyDef::fixed().with_collider(wall.clone()),
                shot.with_velocity(velocity),
            ]);
            for _ in 0..90 {
                run(&mut world, 1);
                assert!(
                    world.body(ids[1]).unwrap().position().y > 0.0,
                    "round {round} at {velocity}"
                );
            }
        }
    }
}

#[test]
fn a_kinematic_mesh_lifts_what_stands_on_it() {
    let lift = BodyDef::kinematic()
        .with_collider(terrain(4, 1.0, |_, _| 0.0))
        .with_velocity([0.0, 2.0, 0.0]);
    let (mut world, ids) = world_of(&[lift, cube([0.0, 0.5, 0.0])]);
    run(&mut world, 180);
    assert!(
        world
            .body(ids[1])
            .unwrap()
            .position()
            .distance(DVec3::Y * 6.5)
            < 0.005
    );
}
