//! A small scene with one of everything: kinematic bodies, compounds, bounce, and a far stack.

use core::f32::consts::FRAC_PI_2;

use sinew_math::{DVec3, Random, Rotation, Transform, Vec3};
use sinew_physics::{BodyDef, ColliderDef, Error, Shape, World};

use crate::features::part;

pub(crate) fn world() -> Result<World, Error> {
    let mut world = World::new();
    let mut random = Random::new(1);
    world.add_body(&tray())?;

    // A paddle sweeps loose bodies round, and a turntable carries a stack.
    let paddle = BodyDef::kinematic().with_collider(Shape::cuboid([3.2, 0.4, 0.15]));
    world.add_body(
        &paddle
            .with_position([-3.8, 0.45, 0.0])
            .with_angular_velocity(Vec3::Y * 0.9),
    )?;
    let table = BodyDef::kinematic().with_collider(Shape::cuboid([1.6, 0.15, 1.6]));
    world.add_body(
        &table
            .with_position([4.5, 0.2, -2.0])
            .with_angular_velocity(Vec3::Y * -0.6),
    )?;
    stack(&mut world, DVec3::new(4.5, 0.35, -2.0), 4)?;

    for index in 0..24_u8 {
        let body = match index % 4 {
            0 => dumbbell(),
            1 => stool(),
            2 => jack(),
            _ => BodyDef::dynamic().with_collider(Shape::capsule(0.25, 0.4)),
        };
        let cell = Vec3::new(
            f32::from(index % 3),
            f32::from(index / 9),
            f32::from(index / 3 % 3),
        );
        let position = Vec3::new(-6.0, 2.5, -2.2) + cell * 2.2;
        let body = body
            .with_position(position)
            .with_rotation(random.rotation());
        world.add_body(&body.with_angular_damping(0.2))?;
    }

    for (x, restitution) in [(2.0, 0.2), (3.2, 0.4), (4.4, 0.6), (5.6, 0.8), (6.8, 0.95)] {
        let ball = ColliderDef::new(Shape::sphere(0.4)).with_restitution(restitution);
        world.add_body(
            &BodyDef::dynamic()
                .with_position([x, 5.0, 3.0])
                .with_collider(ball),
        )?;
    }

    let far = DVec3::new(100_000.0, 0.0, 0.0);
    let plinth = BodyDef::fixed().with_collider(Shape::cuboid([2.0, 0.5, 2.0]));
    world.add_body(&plinth.with_position(far - DVec3::Y * 0.5))?;
    stack(&mut world, far, 5)?;
    Ok(world)
}

/// A floor at a height of zero, with a rim.
fn tray() -> BodyDef {
    let floor =
        BodyDef::fixed().with_collider(part(Shape::cuboid([8.5, 0.5, 5.5]), [0.0, -0.5, 0.0]));
    [-1.0, 1.0].into_iter().fold(floor, |tray, side| {
        tray.with_collider(part(
            Shape::cuboid([0.25, 0.4, 5.5]),
            [8.25 * side, 0.4, 0.0],
        ))
        .with_collider(part(
            Shape::cuboid([8.0, 0.4, 0.25]),
            [0.0, 0.4, 5.25 * side],
        ))
    })
}

/// Cubes of a metre, from `foot` up.
fn stack(world: &mut World, foot: DVec3, height: u8) -> Result<(), Error> {
    for level in 0..height {
        let cube = BodyDef::dynamic().with_collider(Shape::cuboid([0.5; 3]));
        world.add_body(&cube.with_position(foot + DVec3::Y * (0.5 + f64::from(level))))?;
    }
    Ok(())
}

/// One end is heavier, so the centre of mass is off the origin.
fn dumbbell() -> BodyDef {
    BodyDef::dynamic()
        .with_collider(Shape::capsule(0.1, 0.5))
        .with_collider(part(Shape::sphere(0.3), [0.0, 0.6, 0.0]).with_density(3000.0))
        .with_collider(part(Shape::sphere(0.3), [0.0, -0.6, 0.0]))
}

fn stool() -> BodyDef {
    let seat =
        BodyDef::dynamic().with_collider(part(Shape::cuboid([0.5, 0.08, 0.5]), [0.0, 0.38, 0.0]));
    let legs = [[-0.4, -0.4], [-0.4, 0.4], [0.4, -0.4], [0.4, 0.4]];
    legs.into_iter().fold(seat, |stool, [x, z]| {
        stool.with_collider(part(Shape::cuboid([0.08, 0.35, 0.08]), [x, -0.05, z]))
    })
}

/// Three crossed rods.
fn jack() -> BodyDef {
    Vec3::AXES
        .into_iter()
        .fold(BodyDef::dynamic(), |jack, axis| {
            let offset = Transform::new(Vec3::ZERO, Rotation::from_axis_angle(axis, FRAC_PI_2));
            jack.with_collider(ColliderDef::new(Shape::capsule(0.12, 0.5)).with_offset(offset))
        })
}
