//! The solid under a plane.

use sinew_math::{Aabb, DVec3, Pose, Rotation, Vec3};

use crate::convex::{Convex, Proximity};

/// Metres from its position to the sides of a plane's bounds.
pub const PLANE_REACH: f32 = 1e7;

/// A plane, as seen from a point near it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level {
    pub up: Vec3,
    /// Of zero, above the plane.
    pub height: f32,
}

impl Level {
    #[inline]
    pub fn new(pose: &Pose, zero: DVec3) -> Self {
        let up = pose.rotation.rotate_f64(DVec3::Y);
        Self {
            up: up.as_vec3(),
            height: up.dot(zero - pose.position) as f32,
        }
    }

    /// The same plane along the axes of something that is turned by `rotation`.
    pub fn along(self, rotation: Rotation) -> Self {
        Self {
            up: rotation.inverse() * self.up,
            ..self
        }
    }

    #[inline]
    pub fn height_of(&self, point: Vec3) -> f32 {
        self.up.dot(point) + self.height
    }

    #[inline]
    pub fn proximity(&self, shape: &Convex<'_>) -> Proximity {
        let lowest = shape.support(-self.up) - self.up * shape.radius;
        let distance = self.height_of(lowest);
        Proximity {
            distance,
            normal: self.up,
            on_first: lowest - self.up * distance,
        }
    }
}

pub(super) fn bounds(pose: &Pose) -> Aabb {
    let up = pose.rotation.rotate_f64(DVec3::Y);
    let mut bounds = Aabb::new(Vec3::splat(-PLANE_REACH), Vec3::splat(PLANE_REACH));
    for axis in 0..3 {
        // How far the plane strays along this axis, over the whole reach along the other two.
        let slope = (up[(axis + 1) % 3].abs() + up[(axis + 2) % 3].abs()) / up[axis].abs();
        if slope < 1.0 {
            let stray = slope as f32 * PLANE_REACH;
            if up[axis] > 0.0 {
                bounds.max[axis] = stray;
            } else {
                bounds.min[axis] = -stray;
            }
        }
    }
    bounds.placed_at(pose.position)
}
