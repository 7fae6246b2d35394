//! The description of a body, from which any number can be made.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_solver::Locks;

use super::{BodyKind, MassOverride};
use crate::limits::{check_damping, check_gravity_scale, check_velocities, checked_pose};
use crate::{ColliderDef, Error};

/// A body to add. It is checked when it is added.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BodyDef {
    /// What moves it.
    pub kind: BodyKind,
    /// Where its origin is. The rotation need not be of unit length.
    pub pose: Pose,
    /// That of its centre of mass.
    pub velocity: Vec3,
    /// Radians a second, about the world's axes.
    pub angular_velocity: Vec3,
    /// The rate at which a dynamic body's velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which its angular velocity decays, per second.
    pub angular_damping: f32,
    /// How much of the world's gravity it feels: 1 by default.
    pub gravity_scale: f32,
    /// The world's axes along and about which a dynamic body cannot move.
    pub locks: Locks,
    /// Whether it tumbles as a free body that is not round does. By default it does.
    pub gyroscopic: bool,
    /// Whether it is swept against dynamic bodies, and not only against the others.
    pub bullet: bool,
    /// Whether it may fall asleep. By default it may.
    pub can_sleep: bool,
    /// What to use in place of the mass that its colliders give it.
    pub mass: MassOverride,
    /// Its shapes, which give it its mass. With none but sensors, it has 1 kg and 1 kg m².
    pub colliders: Vec<ColliderDef>,
    /// The host's own.
    pub user_data: u64,
}

impl Default for BodyDef {
    fn default() -> Self {
        Self::dynamic()
    }
}

impl BodyDef {
    /// A body of this kind, at the origin, with no collider.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locks: Locks::default(),
            gyroscopic: true,
            bullet: false,
            can_sleep: true,
            mass: MassOverride::default(),
            colliders: Vec::new(),
            user_data: 0,
        }
    }

    /// A [`BodyKind::Dynamic`] body.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A [`BodyKind::Kinematic`] body.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A [`BodyKind::Static`] body.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// Sets [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Sets the position of [`pose`](Self::pose).
    #[must_use]
    pub fn with_position(mut self, position: impl Into<DVec3>) -> Self {
        self.pose.position = position.into();
        self
    }

    /// Sets the rotation of [`pose`](Self::pose).
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Rotation>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self {
            velocity: velocity.into(),
            ..self
        }
    }

    /// Sets [`angular_velocity`](Self::angular_velocity).
    #[must_use]
    pub fn with_angular_velocity(self, angular_velocity: impl Into<Vec3>) -> Self {
        Self {
            angular_velocity: angular_velocity.into(),
            ..self
        }
    }

    /// Sets [`linear_damping`](Self::linear_damping).
    #[must_use]
    pub fn with_linear_damping(self, linear_damping: f32) -> Self {
        Self {
            linear_damping,
            ..self
        }
    }

    /// Sets [`angular_damping`](Self::angular_damping).
    #[must_use]
    pub fn with_angular_damping(self, angular_damping: f32) -> Self {
        Self {
            angular_damping,
            ..self
        }
    }

    /// Sets [`gravity_scale`](Self::gravity_scale).
    #[must_use]
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self {
            gravity_scale,
            ..self
        }
    }

    /// Sets [`locks`](Self::locks).
    #[must_use]
    pub fn with_locks(self, locks: Locks) -> Self {
        Self { locks, ..self }
    }

    /// Sets [`gyroscopic`](Self::gyroscopic).
    #[must_use]
    pub fn with_gyroscopic(self, gyroscopic: bool) -> Self {
        Self { gyroscopic, ..self }
    }

    /// Sets [`bullet`](Self::bullet).
    #[must_use]
    pub fn with_bullet(self, bullet: bool) -> Self {
        Self { bullet, ..self }
    }

    /// Sets [`can_sleep`](Self::can_sleep).
    #[must_use]
    pub fn with_can_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }

    /// Sets [`mass`](Self::mass), from a [`MassOverride`] or from kilograms.
    #[must_use]
    pub fn with_mass(self, mass: impl Into<MassOverride>) -> Self {
        Self {
            mass: mass.into(),
            ..self
        }
    }

    /// Adds a collider, or a bare [`Shape`](crate::Shape) with the default material.
    #[must_use]
    pub fn with_collider(mut self, collider: impl Into<ColliderDef>) -> Self {
        self.colliders.push(collider.into());
        self
    }

    /// Sets [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        checked_pose(&self.pose)?;
        check_velocities(self.velocity, self.angular_velocity)?;
        if self.kind == BodyKind::Static
            && (self.velocity, self.angular_velocity) != (Vec3::ZERO, Vec3::ZERO)
        {
            return Err(Error::StaticVelocity);
        }
        check_damping(self.linear_damping, self.angular_damping)?;
        check_gravity_scale(self.gravity_scale)?;
        self.mass.validate()?;
        self.colliders
            .iter()
            .try_for_each(|collider| collider.validate(self.kind))
    }
}
