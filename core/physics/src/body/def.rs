//! Descriptions of bodies and colliders, from which any number can be made.

use alloc::vec::Vec;

use sinew_collide::Shape;
use sinew_math::{DVec3, Pose, Rotation, Transform, Vec3};

use super::BodyKind;
use crate::Error;
use crate::limits::{
    MAX_DAMPING, MAX_FRICTION, MAX_MASS, MAX_SIZE, check_length, check_position, check_range,
    check_velocities, unit_rotation,
};

/// A body to add. It is checked when it is added.
#[derive(Clone, Debug, Default)]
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
    /// Its shapes, which give it its mass. With none, it has 1 kg and 1 kg m².
    pub colliders: Vec<ColliderDef>,
    /// The host's own.
    pub user_data: u64,
}

impl BodyDef {
    /// A body of this kind, at the origin, with no collider.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            ..Self::default()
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

    /// Adds a collider, or a bare [`Shape`] with the default material.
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

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_position("each coordinate of a position", self.pose.position)?;
        check_velocities(self.velocity, self.angular_velocity)?;
        if self.kind == BodyKind::Static
            && (self.velocity, self.angular_velocity) != (Vec3::ZERO, Vec3::ZERO)
        {
            return Err(Error::StaticVelocity);
        }
        check_range("linear damping", self.linear_damping, 0.0, MAX_DAMPING)?;
        check_range("angular damping", self.angular_damping, 0.0, MAX_DAMPING)?;
        self.colliders
            .iter()
            .try_for_each(|collider| collider.validate(self.kind))
    }
}

/// A shape and its material, on a body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ColliderDef {
    /// Its shape.
    pub shape: Shape,
    /// Where it is on the body.
    pub offset: Transform,
    /// In kg/m³: 1,000 by default. It may be zero, if another collider gives the body mass.
    pub density: f32,
    /// 0.6 by default. Two colliders have the geometric mean of theirs.
    pub friction: f32,
    /// From 0, the default, to 1. Two colliders have the greater of theirs.
    pub restitution: f32,
    /// The host's own.
    pub user_data: u64,
}

impl ColliderDef {
    /// A collider at the body's origin, with the default material.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self {
            shape: shape.into(),
            offset: Transform::IDENTITY,
            density: 1_000.0,
            friction: 0.6,
            restitution: 0.0,
            user_data: 0,
        }
    }

    /// Sets [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }

    /// Sets [`density`](Self::density).
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets [`friction`](Self::friction).
    #[must_use]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets [`restitution`](Self::restitution).
    #[must_use]
    pub fn with_restitution(self, restitution: f32) -> Self {
        Self {
            restitution,
            ..self
        }
    }

    /// Sets [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The offset, with its rotation at unit length.
    pub(super) fn unit_offset(&self) -> Transform {
        Transform::new(
            self.offset.translation,
            self.offset.rotation.try_normalize().unwrap_or_default(),
        )
    }

    fn validate(&self, kind: BodyKind) -> Result<(), Error> {
        self.shape.validate()?;
        if let Shape::Mesh(mesh) = &self.shape {
            if kind == BodyKind::Dynamic {
                return Err(Error::DynamicMesh);
            }
            check_position("each coordinate of a mesh's origin", mesh.origin())?;
        }
        check_length("a collider's offset", self.offset.translation, MAX_SIZE)?;
        unit_rotation(self.offset.rotation)?;
        check_range("density", self.density, 0.0, MAX_MASS)?;
        check_range("friction", self.friction, 0.0, MAX_FRICTION)?;
        check_range("restitution", self.restitution, 0.0, 1.0)
    }
}

impl<T: Into<Shape>> From<T> for ColliderDef {
    fn from(shape: T) -> Self {
        Self::new(shape)
    }
}
