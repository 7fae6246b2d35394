//! What a body can be told to be: a bullet, locked, weightless, lopsided, a gyroscope.

use sinew_math::{Rotation, Vec3};
use sinew_physics::{BodyDef, ColliderDef, Error, Locks, MassOverride, Shape, World};

use super::{ball, block, cube, fixed, loose, on_ground, part, row};
use crate::Sample;

pub(crate) const BULLETS: Sample = Sample::new(
    "bullets",
    "At 300 m/s, balls stop at a static pane; bullets also stop at a moving one, and at one another",
    bullets,
)
.shown(20, [8.5, 2.6, 3.0]);

pub(crate) const LOCKS: Sample = Sample::new(
    "locks",
    "Locked axes, gravity scale, and a centre of mass that is moved",
    locks,
)
.shown(200, [15.0, 4.0, 3.0]);

pub(crate) const TUMBLING: Sample = Sample::new(
    "tumbling",
    "Gyroscopic torque: a spun handle flips, beside one without it; a spinning top stays up, beside a still one",
    tumbling,
)
.shown(170, [8.0, 3.2, 3.5]);

fn bullets() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let pane = || block([1.0, 1.2, 0.02]);
    let shot = |position: [f64; 3], way: Vec3| {
        loose(ball(0.14).with_density(20.0), position)
            .with_velocity(way * 300.0)
            .with_gravity_scale(0.0)
    };
    world.add_body(&fixed(pane(), [-3.0, 1.2, 0.0]))?;
    world.add_body(&loose(pane().with_density(2e4), [0.0, 1.2, 0.0]))?;
    for (x, y) in row(3, 0.6).zip([0.5, 1.2, 1.9]) {
        world.add_body(&shot([x - 3.0, y, 22.0], Vec3::NEG_Z))?;
        world.add_body(&shot([x, y, 22.0], Vec3::NEG_Z).with_bullet(true))?;
        world.add_body(&shot([-19.0, y, x - 1.2], Vec3::X).with_bullet(true))?;
        world.add_body(&shot([25.0, y, x - 1.2], Vec3::NEG_X).with_bullet(true))?;
    }
    Ok(world)
}

fn locks() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let tilt = Rotation::from_axis_angle(Vec3::Z, 0.5);

    // Of two leaning posts, the one that cannot turn stays as it is.
    for (x, locks) in [(-6.8, Locks::ROTATION), (-4.0, Locks::NONE)] {
        let post = loose(block([0.15, 0.9, 0.15]), [x, 1.2, 1.0]);
        world.add_body(&post.with_rotation(tilt).with_locks(locks))?;
    }

    // Balls that cannot leave their plane heap up as discs would, and turn a pinned wheel.
    for x in [-2.6, 0.2] {
        world.add_body(&fixed(block([0.1, 2.0, 0.1]), [x, 2.0, 0.0]))?;
    }
    for index in 0..12_u8 {
        let [x, y] = [index % 2, index].map(f64::from);
        let disc = loose(ball(0.26), [-1.9 + 0.3 * x + 0.01 * y, 3.8 + 0.53 * y, 0.0]);
        world.add_body(&disc.with_locks(Locks::PLANE_XY))?;
    }
    let wheel = loose(block([0.7, 0.05, 0.25]), [-1.2, 2.8, 0.0]);
    let wheel = wheel.with_collider(block([0.05, 0.7, 0.25]).with_density(100.0));
    world.add_body(&wheel.with_locks(Locks::TRANSLATION))?;

    // A low centre of mass rights a toy that would otherwise lie down.
    for (z, center) in [(-1.0, -0.55), (1.2, 0.0)] {
        let toy = loose(Shape::capsule(0.45, 0.25), [2.0, 0.9, z]).with_rotation(tilt);
        let mass = MassOverride::default().with_mass(5.0);
        let toy = toy.with_mass(mass.with_center(Vec3::Y * center));
        world.add_body(&toy.with_angular_damping(3.0))?;
    }

    for (x, scale) in row(4, 1.0).zip([1.0, 0.02, 0.0, -0.02]) {
        world.add_body(&loose(cube(0.3), [x + 5.3, 2.4, 0.0]).with_gravity_scale(scale))?;
    }
    Ok(world)
}

fn tumbling() -> Result<World, Error> {
    let (mut world, _) = on_ground()?;
    let lean = Rotation::from_axis_angle(Vec3::X, 0.2);
    for (side, gyroscopic, spin) in [(-1.0, true, 30.0), (1.0, false, 0.0)] {
        // It spins about its middle axis of inertia, which is unstable.
        let handle = BodyDef::dynamic()
            .with_collider(block([0.08, 0.6, 0.08]))
            .with_collider(part(Shape::cuboid([0.35, 0.08, 0.08]), [0.43, 0.0, 0.0]))
            .with_position([2.0 * side, 2.4, -0.8])
            .with_angular_velocity([9.0, 0.05, 0.0])
            .with_gravity_scale(0.0);
        world.add_body(&handle.with_gyroscopic(gyroscopic))?;

        let top = BodyDef::dynamic()
            .with_collider(Shape::cylinder(0.6, 0.05))
            .with_collider(ColliderDef::new(Shape::capsule(0.04, 0.36)).with_friction(0.05))
            .with_position([2.0 * side, 0.42, 0.8])
            .with_rotation(lean)
            .with_angular_velocity(lean * Vec3::Y * spin);
        world.add_body(&top)?;
    }
    Ok(world)
}
