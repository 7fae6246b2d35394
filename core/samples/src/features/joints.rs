//! Every kind of joint, and joints that break.

use sinew_math::{DVec3, Rotation, Transform, Vec3};
use sinew_physics::{Axis, BodyId, ColliderDef, Drive, Error, JointDef, Shape, World};

use super::{ball, block, cube, fixed, loose, on_ground, row};
use crate::Sample;

pub(crate) const JOINTS: Sample = Sample::new(
    "joints",
    "Fixed, ball, hinge, slider, rod, rope, spring and six-axis joints, with limits, motors and a drive",
    joints,
)
.shown(150, [17.0, 5.2, 5.0]);

pub(crate) const BREAKING: Sample = Sample::new(
    "breaking",
    "Two bridges of hinged planks: one bears its load, and one has a break force that does not",
    breaking,
)
.shown(200, [11.0, 3.5, 7.0]);

/// The height of the gantry's underside.
const TOP: f32 = 4.8;

fn joints() -> Result<World, Error> {
    let (mut world, ground) = on_ground()?;
    world.add_body(&fixed(block([8.2, 0.15, 0.2]), [0.0, 4.95, 0.0]))?;
    for x in [-8.0, 8.0] {
        world.add_body(&fixed(block([0.2, 2.4, 0.2]), [x, 2.4, 0.0]))?;
    }
    let hook = |x: f32| Vec3::new(x, TOP, 0.0);
    let mut hang = |body, def: JointDef| {
        let body = world.add_body(&body)?;
        world.add_joint([ground, body], &def).map(drop)
    };

    let arm = loose(block([0.7, 0.1, 0.2]), [-7.1, 3.0, 0.0]);
    hang(arm, JointDef::fixed([[-7.8, 3.0, 0.0], [-0.7, 0.0, 0.0]]))?;
    let sign = loose(block([0.5, 0.6, 0.05]), [-5.2, 4.1, 0.0]).with_velocity([0.0, 0.0, 3.0]);
    let hinge = JointDef::hinge([hook(-5.2), Vec3::Y * 0.7], [Vec3::X; 2]);
    hang(sign, hinge.with_limits(-0.9, -0.5).with_friction(2.0))?;
    let bob = loose(ball(0.35), [-0.6, 2.8, 0.0]).with_velocity([1.8, 0.0, 0.0]);
    hang(bob, JointDef::distance([hook(-0.6), Vec3::ZERO], 2.0))?;
    let bucket = loose(Shape::cylinder(0.35, 0.3), [1.6, 4.0, 0.5]);
    hang(bucket, JointDef::rope([hook(1.6), Vec3::Y * 0.3], 2.6))?;
    let weight = loose(cube(0.35), [3.3, 3.6, 0.0]);
    let spring = JointDef::spring([hook(3.3), Vec3::Y * 0.35], 1.5, 0.8, 0.02);
    hang(weight, spring)?;
    let sail = loose(block([1.1, 0.15, 0.04]), [5.9, 3.3, 0.5]);
    let sail = sail.with_collider(block([0.15, 1.1, 0.04]));
    let axle = JointDef::hinge([[5.9, 3.3, 0.5], [0.0; 3]], [Vec3::Z; 2]);
    hang(sail, axle.with_motor(2.0, 500.0))?;
    let lift = loose(block([0.5, 0.1, 0.5]), [-6.0, 0.3, 2.0]);
    let rail = JointDef::slider([[-6.0, 0.0, 2.0], [0.0; 3]], [Vec3::Y; 2]);
    hang(lift, rail.with_limits(0.3, 1.4).with_motor(0.8, 2e4))?;
    let mast = loose(Shape::capsule(0.15, 0.6), [5.5, 1.1, 2.2]);
    let lean = Drive::new(Rotation::from_axis_angle(Vec3::Z, 0.7), 4.0, 1.0, 5e3);
    let foot = JointDef::ball([[5.5, 0.3, 2.2], [0.0, -0.8, 0.0]]);
    hang(mast, foot.with_drive(lean))?;
    world.add_body(&fixed(block([0.1, 0.8, 0.1]), [5.9, 4.0, 0.25]))?;
    world.add_body(&loose(cube(0.3), [-6.0, 0.7, 2.0]))?;

    let (mut above, mut anchor) = (ground, hook(-3.0));
    for link in 0..5_u8 {
        let position = [-3.0, f64::from(TOP - 0.3 - 0.6 * f32::from(link)), 0.0];
        let body = loose(Shape::capsule(0.12, 0.16), position);
        let body = world.add_body(&body.with_velocity(Vec3::X * 0.7 * f32::from(link)))?;
        let joint = JointDef::ball([anchor, Vec3::Y * 0.3]).with_axes([Vec3::NEG_Y; 2]);
        let joint = joint.with_swing_cone(0.6, 0.6).with_twist_limits(-0.3, 0.3);
        world.add_joint([above, body], &joint)?;
        (above, anchor) = (body, Vec3::Y * -0.3);
    }
    cart(&mut world, DVec3::new(-2.5, 0.7, 2.4))?;
    Ok(world)
}

/// Each wheel is one joint: an axle with a motor, on a sprung suspension.
fn cart(world: &mut World, position: DVec3) -> Result<(), Error> {
    let chassis = world.add_body(&loose(block([0.9, 0.12, 0.4]), position))?;
    let upright = Rotation::from_arc(Vec3::Y, Vec3::Z);
    for [x, z] in [[-0.7, -0.55], [-0.7, 0.55], [0.7, -0.55], [0.7, 0.55]] {
        let hub = Vec3::new(x, -0.35, z);
        let tyre = ColliderDef::new(Shape::cylinder(0.3, 0.08))
            .with_offset(Transform::new(Vec3::ZERO, upright));
        let wheel = world.add_body(&loose(tyre, position + hub.as_dvec3()))?;
        let travel = Axis::limited(-0.15, 0.15).with_spring(0.0, 5.0, 0.7);
        let axle = JointDef::hinge([hub, Vec3::ZERO], [Vec3::Z; 2])
            .with_motor(-4.0, 200.0)
            .with_linear([Axis::LOCKED, travel, Axis::LOCKED]);
        world.add_joint([chassis, wheel], &axle)?;
    }
    Ok(())
}

fn breaking() -> Result<World, Error> {
    let (mut world, ground) = on_ground()?;
    for (z, strength) in [(-2.0, 1e6), (2.0, 3e4)] {
        bridge(&mut world, ground, z, strength)?;
        world.add_body(&loose(cube(0.45), [0.0, 4.5, z]))?;
    }
    Ok(world)
}

/// Ten planks between two piers, which are a little nearer than the planks reach, so that they sag.
fn bridge(world: &mut World, ground: BodyId, z: f64, strength: f32) -> Result<(), Error> {
    for x in [-4.6, 4.6] {
        world.add_body(&fixed(block([0.6, 1.5, 0.9]), [x, 1.5, z]))?;
    }
    let point = |x: f64| DVec3::new(x, 3.0 - 0.05 * (3.9 * 3.9 - x * x), z);
    let (mut last, mut anchor) = (ground, point(-3.9).as_vec3());
    let mut hinge = |world: &mut World, body, near: Vec3, far: Vec3| {
        let def = JointDef::hinge([anchor, near], [Vec3::Z; 2]).with_friction(20.0);
        let joint = world.add_joint([last, body], &def.with_break_force(strength));
        (last, anchor) = (body, far);
        joint.map(drop)
    };
    for x in row(10, 0.78) {
        let (from, to) = (point(x - 0.39), point(x + 0.39));
        let (along, length) = (to - from).as_vec3().normalize_and_length();
        let plank = loose(block([0.34, 0.05, 0.7]), from.midpoint(to));
        let plank = world.add_body(&plank.with_rotation(Rotation::from_arc(Vec3::X, along)))?;
        hinge(
            world,
            plank,
            Vec3::X * -0.5 * length,
            Vec3::X * 0.5 * length,
        )?;
    }
    hinge(world, ground, point(3.9).as_vec3(), Vec3::ZERO)
}
