//! What a joint does along one axis. Units are metres and newtons, or radians and newton metres.

use serde::{Deserialize, Serialize};
use sinew_math::Rotation;

/// How far a joint may move along an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Freedom {
    /// Any distance or angle.
    #[default]
    Free,
    /// It stays at zero. A spring or motor on the axis does nothing.
    Locked,
    /// It stays in a range, which may be a single value.
    Limited {
        /// The least coordinate.
        min: f32,
        /// The greatest.
        max: f32,
    },
}

/// Pulls a coordinate toward a target. It is tuned by frequency, so it suits any mass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Spring {
    /// The coordinate at which it is at rest.
    pub target: f32,
    /// How often the two bodies would swing in a second, undamped: 0 to 10,000.
    pub hertz: f32,
    /// 0 swings on, and 1 comes to rest soonest without overshooting: 0 to 1,000.
    pub damping_ratio: f32,
}

impl Spring {
    /// A spring from its parts.
    pub const fn new(target: f32, hertz: f32, damping_ratio: f32) -> Self {
        Self {
            target,
            hertz,
            damping_ratio,
        }
    }
}

impl Default for Spring {
    fn default() -> Self {
        Self::new(0.0, 1.0, 1.0)
    }
}

/// Holds a coordinate's speed, as far as its force allows. At a speed of zero it is friction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Motor {
    /// Metres or radians a second: at most 10,000 either way.
    pub speed: f32,
    /// Newtons or newton metres. `f32::MAX`, the default, is no limit.
    pub max_force: f32,
}

impl Motor {
    /// A motor from its parts.
    pub const fn new(speed: f32, max_force: f32) -> Self {
        Self { speed, max_force }
    }
}

impl Default for Motor {
    fn default() -> Self {
        Self::new(0.0, f32::MAX)
    }
}

/// Turns a joint toward a rotation, the shortest way, about the axes that are not locked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Drive {
    /// The second frame's rotation as the first should see it.
    pub target: Rotation,
    /// As [`Spring::hertz`].
    pub hertz: f32,
    /// As [`Spring::damping_ratio`].
    pub damping_ratio: f32,
    /// Newton metres. `f32::MAX`, the default, is no limit.
    pub max_torque: f32,
}

impl Drive {
    /// A drive from its parts.
    pub fn new(
        target: impl Into<Rotation>,
        hertz: f32,
        damping_ratio: f32,
        max_torque: f32,
    ) -> Self {
        Self {
            target: target.into(),
            hertz,
            damping_ratio,
            max_torque,
        }
    }
}

impl Default for Drive {
    fn default() -> Self {
        Self::new(Rotation::IDENTITY, 10.0, 1.0, f32::MAX)
    }
}

/// One axis of a [`JointDef`](crate::JointDef).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Axis {
    /// Free, locked or limited.
    pub freedom: Freedom,
    /// Its spring.
    pub spring: Option<Spring>,
    /// Its motor, or its friction.
    pub motor: Option<Motor>,
}

impl Axis {
    /// Nothing holds it.
    pub const FREE: Self = Self {
        freedom: Freedom::Free,
        spring: None,
        motor: None,
    };
    /// It stays at zero.
    pub const LOCKED: Self = Self {
        freedom: Freedom::Locked,
        ..Self::FREE
    };

    /// It stays from `min` to `max`.
    pub const fn limited(min: f32, max: f32) -> Self {
        Self {
            freedom: Freedom::Limited { min, max },
            ..Self::FREE
        }
    }

    /// Sets [`spring`](Self::spring).
    #[must_use]
    pub const fn with_spring(self, target: f32, hertz: f32, damping_ratio: f32) -> Self {
        Self {
            spring: Some(Spring::new(target, hertz, damping_ratio)),
            ..self
        }
    }

    /// Sets [`motor`](Self::motor).
    #[must_use]
    pub const fn with_motor(self, speed: f32, max_force: f32) -> Self {
        Self {
            motor: Some(Motor::new(speed, max_force)),
            ..self
        }
    }

    /// Whether it stays at zero.
    pub const fn is_locked(&self) -> bool {
        matches!(self.freedom, Freedom::Locked)
    }
}
