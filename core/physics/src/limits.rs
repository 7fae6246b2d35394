//! The ranges of what a world accepts. Within them, no step makes a NaN or an infinity.
//!
//! Shapes have their own: [`MIN_SIZE`] and [`MAX_SIZE`].

use sinew_math::{DVec3, Pose, Rotation, Vec3, sqrt_f64};
use sinew_state::RangeError;

pub use sinew_collide::{MAX_SIZE, MIN_SIZE};

use crate::Error;

/// The most bodies in a world, and the most colliders and joints. A chosen id's index is below it.
pub const MAX_BODIES: u32 = sinew_state::MAX_HANDLES;
/// Metres from the origin, on each axis. A body that gets there goes no further.
pub const MAX_COORDINATE: f64 = 1e7;
/// Metres a second. A body that would go faster is slowed to it.
pub const MAX_SPEED: f32 = 2_000.0;
/// Radians a second. A body that would spin faster is slowed to it.
pub const MAX_ANGULAR_SPEED: f32 = 1_000.0;
/// The strongest gravity, in metres a second squared.
pub const MAX_GRAVITY: f32 = 100_000.0;
/// The least mass of a dynamic body, in kilograms.
pub const MIN_MASS: f32 = 1e-6;
/// The greatest mass of a dynamic body, in kilograms, and the greatest density, in kg/m³.
pub const MAX_MASS: f32 = 1e12;
/// The greatest coefficient of friction.
pub const MAX_FRICTION: f32 = 100.0;
/// The greatest damping, per second.
pub const MAX_DAMPING: f32 = 1e6;
/// The greatest gravity scale, of either sign.
pub const MAX_GRAVITY_SCALE: f32 = 1_000.0;
/// The greatest force, torque or impulse, in SI units.
pub const MAX_FORCE: f32 = 1e15;
/// The most that forces speed a body up, in metres or radians a second squared.
pub const MAX_ACCELERATION: f32 = 1e7;
/// The most materials for the triangles of one collider.
pub const MAX_TRIANGLE_MATERIALS: u16 = u16::MAX;
/// The most spheres in a character.
pub const MAX_CHARACTER_SPHERES: usize = 8;
/// A character's greatest height and radius, in metres.
pub const MAX_CHARACTER_SIZE: f32 = 1_000.0;
/// The most wheels on a vehicle.
pub const MAX_WHEELS: u32 = 256;
/// The most forward gears.
pub const MAX_GEARS: u8 = 64;
/// The most bones in a ragdoll's skeleton.
pub const MAX_BONES: u32 = 4_096;
/// The most of those that get a body.
pub const MAX_RAGDOLL_BODIES: u32 = 256;
/// The shortest step but zero, in seconds.
pub const MIN_STEP: f32 = 1e-6;
/// The longest step, in seconds.
pub const MAX_STEP: f32 = 1.0;

pub(crate) fn check_range(
    name: &'static str,
    value: impl Into<f64>,
    least: impl Into<f64>,
    most: impl Into<f64>,
) -> Result<(), Error> {
    let (value, least, most) = (value.into(), least.into(), most.into());
    Ok(RangeError::check(name, value, least, most)?)
}

pub(crate) fn check_length(name: &'static str, vector: Vec3, most: f32) -> Result<(), Error> {
    // A speed that a step has cut to the limit may be over it by rounding, and must be accepted.
    let length = vector.as_dvec3().length();
    if length <= f64::from(most) * (1.0 + 1e-6) {
        Ok(())
    } else {
        check_range(name, length, 0.0, most)
    }
}

pub(crate) fn check_position(name: &'static str, position: DVec3) -> Result<(), Error> {
    position
        .to_array()
        .into_iter()
        .try_for_each(|value| check_range(name, value, -MAX_COORDINATE, MAX_COORDINATE))
}

pub(crate) fn check_velocities(velocity: Vec3, angular_velocity: Vec3) -> Result<(), Error> {
    check_length("the speed", velocity, MAX_SPEED)?;
    check_length("the angular speed", angular_velocity, MAX_ANGULAR_SPEED)
}

pub(crate) fn check_damping(linear: f32, angular: f32) -> Result<(), Error> {
    check_range("linear damping", linear, 0.0, MAX_DAMPING)?;
    check_range("angular damping", angular, 0.0, MAX_DAMPING)
}

pub(crate) fn check_gravity_scale(scale: f32) -> Result<(), Error> {
    check_range(
        "the gravity scale",
        scale,
        -MAX_GRAVITY_SCALE,
        MAX_GRAVITY_SCALE,
    )
}

/// The pose with its rotation at unit length.
pub(crate) fn checked_pose(pose: &Pose) -> Result<Pose, Error> {
    check_position("each coordinate of a position", pose.position)?;
    Ok(Pose::new(pose.position, unit_rotation(pose.rotation)?))
}

/// A finite vector, cut to a length of `most`.
pub(crate) fn held_to(vector: DVec3, most: f32) -> Vec3 {
    let (length, most) = (sqrt_f64(vector.length_squared()), f64::from(most));
    if length > most {
        vector * (most / length)
    } else {
        vector
    }
    .as_vec3()
}

pub(crate) fn unit_rotation(rotation: Rotation) -> Result<Rotation, Error> {
    rotation.try_normalize().ok_or(Error::Rotation)
}
