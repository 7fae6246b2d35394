//! Rays in the `f32` frame of a tree or a shape.

use crate::Vec3;

/// The points `origin + direction * distance`, for distances from zero to `max_distance`.
///
/// Distances count in lengths of `direction`, so they are metres when it is a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where the ray starts.
    pub origin: Vec3,
    /// Where it points.
    pub direction: Vec3,
    /// Where it ends. It may be infinite.
    pub max_distance: f32,
}

impl Ray {
    /// A ray with no end.
    #[inline]
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self {
            origin: origin.into(),
            direction: direction.into(),
            max_distance: f32::INFINITY,
        }
    }

    /// This ray, ending at `max_distance`.
    #[inline]
    #[must_use]
    pub fn with_max_distance(self, max_distance: f32) -> Self {
        Self {
            max_distance,
            ..self
        }
    }

    /// The point at `distance`.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}
