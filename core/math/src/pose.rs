//! Where a thing is and how it is turned: in the world, or relative to another thing.

use core::ops::Mul;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::{DVec3, Rotation, Vec3};

/// A position and rotation in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[repr(C)]
pub struct Pose {
    /// Where the local origin is.
    pub position: DVec3,
    /// How the local axes are turned.
    pub rotation: Rotation,
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self {
        position: DVec3::ZERO,
        rotation: Rotation::IDENTITY,
    };

    /// A pose from its parts.
    #[inline]
    pub fn new(position: impl Into<DVec3>, rotation: impl Into<Rotation>) -> Self {
        Self {
            position: position.into(),
            rotation: rotation.into(),
        }
    }

    /// At `position`, not turned.
    #[inline]
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self::new(position, Rotation::IDENTITY)
    }

    /// The world position of a local point.
    #[inline]
    pub fn to_world(&self, local: Vec3) -> DVec3 {
        self.position + (self.rotation * local).as_dvec3()
    }

    /// The local point at a world position.
    #[inline]
    pub fn to_local(&self, world: DVec3) -> Vec3 {
        self.rotation.inverse() * (world - self.position).as_vec3()
    }

    /// This pose as seen from `origin`, along the world's axes.
    #[inline]
    pub fn relative_to(&self, origin: DVec3) -> Transform {
        Transform::new((self.position - origin).as_vec3(), self.rotation)
    }

    /// `other`, in the frame of this pose.
    #[inline]
    pub fn inverse_mul(&self, other: &Self) -> Transform {
        Transform::new(
            self.to_local(other.position),
            self.rotation.inverse() * other.rotation,
        )
    }
}

/// The world pose of something that is placed relative to this one.
impl Mul<Transform> for Pose {
    type Output = Self;

    #[inline]
    fn mul(self, local: Transform) -> Self {
        Self::new(
            self.to_world(local.translation),
            self.rotation * local.rotation,
        )
    }
}

/// A rotation, then a translation, over a distance that `f32` can hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[repr(C)]
pub struct Transform {
    /// Where the local origin goes.
    pub translation: Vec3,
    /// How the local axes are turned.
    pub rotation: Rotation,
}

impl Transform {
    /// No change.
    pub const IDENTITY: Self = Self {
        translation: Vec3::ZERO,
        rotation: Rotation::IDENTITY,
    };

    /// A transform from its parts.
    #[inline]
    pub fn new(translation: impl Into<Vec3>, rotation: impl Into<Rotation>) -> Self {
        Self {
            translation: translation.into(),
            rotation: rotation.into(),
        }
    }

    /// A translation alone.
    #[inline]
    pub fn at(translation: impl Into<Vec3>) -> Self {
        Self::new(translation, Rotation::IDENTITY)
    }

    /// The transform that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        Self::new(rotation * -self.translation, rotation)
    }

    /// `other`, in the frame of this transform.
    #[inline]
    #[must_use]
    pub fn inverse_mul(&self, other: &Self) -> Self {
        let rotation = self.rotation.inverse();
        Self::new(
            rotation * (other.translation - self.translation),
            rotation * other.rotation,
        )
    }
}

/// `a * b` applies `b`, then `a`.
impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self * other.translation, self.rotation * other.rotation)
    }
}

/// Transforms a point.
impl Mul<Vec3> for Transform {
    type Output = Vec3;

    #[inline]
    fn mul(self, point: Vec3) -> Vec3 {
        self.rotation * point + self.translation
    }
}
