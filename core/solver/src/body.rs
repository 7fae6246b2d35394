//! Bodies as the solver takes them and gives them back.

use serde::{Deserialize, Serialize};
use sinew_math::{Rotation, Vec3};

use crate::Inertia;

/// The world's axes along which a dynamic body cannot move, and about which it cannot turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Locks {
    /// Whether its centre of mass keeps its X, its Y and its Z.
    pub linear: [bool; 3],
    /// Whether its angular velocity has no X, no Y and no Z.
    pub angular: [bool; 3],
}

impl Locks {
    /// It moves freely.
    pub const NONE: Self = Self {
        linear: [false; 3],
        angular: [false; 3],
    };
    /// It moves, and never turns.
    pub const ROTATION: Self = Self {
        angular: [true; 3],
        ..Self::NONE
    };
    /// It turns, and never moves.
    pub const TRANSLATION: Self = Self {
        linear: [true; 3],
        ..Self::NONE
    };
    /// It moves, and turns about Y alone.
    pub const UPRIGHT: Self = Self {
        angular: [true, false, true],
        ..Self::NONE
    };
    /// It stays in a plane of X and Y, as in a game of two dimensions.
    pub const PLANE_XY: Self = Self {
        linear: [false, false, true],
        angular: [true, true, false],
    };
}

/// A body at the start of a step. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// That of the centre of mass.
    pub velocity: Vec3,
    /// Radians a second.
    pub angular_velocity: Vec3,
    /// Gravity, and other forces over the mass.
    pub acceleration: Vec3,
    /// Newton metres, throughout the step.
    pub torque: Vec3,
    /// Zero for a static or kinematic body, which contacts and joints do not move.
    pub inverse_mass: f32,
    /// How the body is turned.
    pub rotation: Rotation,
    /// Its inertia. For a static or kinematic body any will do.
    pub inertia: Inertia,
    /// The rate at which velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which angular velocity decays, per second.
    pub angular_damping: f32,
    /// Whether it keeps its angular momentum, and so wobbles and tumbles as real bodies do. If not,
    /// or if it has an angular lock, it keeps its angular velocity.
    pub gyroscopic: bool,
    /// Its locked axes. Any velocity that it has along them is dropped.
    pub locks: Locks,
}

sinew_state::setters!(Body {
    with_velocity => velocity: Vec3,
    with_angular_velocity => angular_velocity: Vec3,
    with_acceleration => acceleration: Vec3,
    with_torque => torque: Vec3,
    with_inverse_mass => inverse_mass: f32,
    with_rotation => rotation: Rotation,
    with_inertia => inertia: Inertia,
    with_linear_damping => linear_damping: f32,
    with_angular_damping => angular_damping: f32,
    with_gyroscopic => gyroscopic: bool,
    with_locks => locks: Locks,
});

impl Body {
    /// A static body. One can stand for all of them.
    pub const STILL: Self = Self {
        velocity: Vec3::ZERO,
        angular_velocity: Vec3::ZERO,
        acceleration: Vec3::ZERO,
        torque: Vec3::ZERO,
        inverse_mass: 0.0,
        rotation: Rotation::IDENTITY,
        inertia: Inertia::UNIT,
        linear_damping: 0.0,
        angular_damping: 0.0,
        gyroscopic: false,
        locks: Locks::NONE,
    };
}

/// What a step did to a body. Vectors are along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The velocity at the end.
    pub velocity: Vec3,
    /// The angular velocity at the end.
    pub angular_velocity: Vec3,
    /// How far the centre of mass moved.
    pub translation: Vec3,
    /// The axis about which it turned, as long as the angle.
    pub turn: Vec3,
}
