//! A unit quaternion in plain scalar arithmetic.

use core::ops::Mul;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::{DVec3, Mat3, Vec3, sqrt};

/// A rotation, as a unit quaternion.
///
/// glam's `Quat` gives different bits on different targets, and with different features of glam.
/// This type does not. It converts to and from `Quat`, and `[x, y, z, w]`, without changing a bit.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "[f32; 4]", into = "[f32; 4]")]
#[repr(C)]
pub struct Rotation {
    vector: Vec3,
    scalar: f32,
}

impl Rotation {
    /// No rotation.
    pub const IDENTITY: Self = Self {
        vector: Vec3::ZERO,
        scalar: 1.0,
    };

    /// A turn of `angle` radians about the unit vector `axis`, by the right-hand rule.
    pub fn from_axis_angle(axis: impl Into<Vec3>, angle: f32) -> Self {
        let (sine, cosine) = libm::sincosf(0.5 * angle);
        Self {
            vector: axis.into() * sine,
            scalar: cosine,
        }
    }

    /// A turn about `turn`, of as many radians as it is long.
    #[inline]
    pub fn from_scaled_axis(turn: Vec3) -> Self {
        let square = turn.length_squared();
        if square > 0.25 {
            let angle = sqrt(square);
            return Self::from_axis_angle(turn / angle, angle);
        }
        // Below half a radian the Taylor series are exact to `f32`, and far cheaper than `libm`.
        let sine_over_angle = 0.5 - square * (1.0 / 48.0 - square * (1.0 / 3840.0));
        let cosine = 1.0 - square * (0.125 - square * (1.0 / 384.0 - square * (1.0 / 46080.0)));
        Self {
            vector: turn * sine_over_angle,
            scalar: cosine,
        }
    }

    /// The shortest turn that takes the unit vector `from` to the unit vector `to`.
    pub fn from_arc(from: Vec3, to: Vec3) -> Self {
        // Twice the turn to the halfway direction, which stays exact for nearly opposite vectors.
        let half = (from + to)
            .try_normalize()
            .filter(|_| from.distance_squared(-to) > 1e-10);
        match half {
            Some(half) => Self {
                vector: from.cross(half),
                scalar: from.dot(half),
            }
            .normalize(),
            None => Self {
                vector: from.any_orthonormal_vector(),
                scalar: 0.0,
            },
        }
    }

    /// The rotation whose matrix this is. The columns must be of unit length and right-handed.
    pub fn from_matrix(matrix: &Mat3) -> Self {
        // Each row is the quaternion times four of its components. The largest is the most exact.
        let Mat3 {
            x_axis: x,
            y_axis: y,
            z_axis: z,
        } = *matrix;
        let rows = [
            [1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y],
            [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
            [z.x + x.z, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
            [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
        ];
        let best = (0..3).fold(3, |best, row| {
            if rows[row][row] > rows[best][best] {
                row
            } else {
                best
            }
        });
        Self::from(rows[best]).normalize()
    }

    /// The axis, as long as the angle, which is at most half a turn.
    pub fn to_scaled_axis(self) -> Vec3 {
        let sine = sqrt(self.vector.length_squared());
        let scale = if sine > 1e-6 {
            2.0 * libm::atan2f(sine, self.scalar.abs()) / sine
        } else {
            2.0
        };
        self.vector * if self.scalar < 0.0 { -scale } else { scale }
    }

    /// The components `[x, y, z, w]`.
    #[inline]
    pub fn to_array(self) -> [f32; 4] {
        [self.vector.x, self.vector.y, self.vector.z, self.scalar]
    }

    /// The same rotation at unit length, or `None` if this one is zero or not finite.
    ///
    /// One that is of unit length to rounding comes back unchanged, so that a rotation can be read
    /// from a simulation and written back without disturbing it.
    pub fn try_normalize(self) -> Option<Self> {
        let square = self.length_squared();
        if (square - 1.0).abs() <= 8.0 * f32::EPSILON {
            return Some(self);
        }
        (1e-12..=1e12).contains(&square).then(|| self.normalize())
    }

    /// The same rotation at unit length, to undo the drift of many products.
    #[inline]
    #[must_use]
    pub fn normalize(self) -> Self {
        let scale = 1.0 / sqrt(self.length_squared());
        Self {
            vector: self.vector * scale,
            scalar: self.scalar * scale,
        }
    }

    /// The rotation that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self {
            vector: -self.vector,
            scalar: self.scalar,
        }
    }

    /// The matrix whose columns are the rotated X, Y and Z axes.
    #[inline]
    pub fn to_matrix(self) -> Mat3 {
        let Vec3 { x, y, z } = self.vector;
        let double = self.vector + self.vector;
        let (xx, yy, zz) = (x * double.x, y * double.y, z * double.z);
        let (xy, yz, zx) = (x * double.y, y * double.z, z * double.x);
        let w = double * self.scalar;
        Mat3::from_cols(
            Vec3::new(1.0 - (yy + zz), xy + w.z, zx - w.y),
            Vec3::new(xy - w.z, 1.0 - (xx + zz), yz + w.x),
            Vec3::new(zx + w.y, yz - w.x, 1.0 - (xx + yy)),
        )
    }

    /// Rotates a vector that is too long for `f32`.
    #[inline]
    pub fn rotate_f64(self, vector: DVec3) -> DVec3 {
        let (axis, scalar) = (self.vector.as_dvec3(), f64::from(self.scalar));
        // Dividing by the length keeps its `f32` rounding from stretching a long vector.
        let twice = axis.cross(vector) * (2.0 / (axis.length_squared() + scalar * scalar));
        vector + twice * scalar + axis.cross(twice)
    }

    #[inline]
    fn length_squared(self) -> f32 {
        self.vector.length_squared() + self.scalar * self.scalar
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` turns by `b`, then by `a`.
impl Mul for Rotation {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self {
            vector: other.vector * self.scalar
                + self.vector * other.scalar
                + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }
}

impl Mul<Vec3> for Rotation {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        let twice = self.vector.cross(vector) * 2.0;
        vector + twice * self.scalar + self.vector.cross(twice)
    }
}

impl From<[f32; 4]> for Rotation {
    #[inline]
    fn from([x, y, z, w]: [f32; 4]) -> Self {
        Self {
            vector: Vec3::new(x, y, z),
            scalar: w,
        }
    }
}

impl From<Rotation> for [f32; 4] {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        rotation.to_array()
    }
}

#[expect(clippy::disallowed_types, reason = "a copy, with no arithmetic")]
impl From<glam::Quat> for Rotation {
    #[inline]
    fn from(quaternion: glam::Quat) -> Self {
        quaternion.to_array().into()
    }
}

#[expect(clippy::disallowed_types, reason = "a copy, with no arithmetic")]
impl From<Rotation> for glam::Quat {
    #[inline]
    fn from(rotation: Rotation) -> Self {
        Self::from_array(rotation.to_array())
    }
}

#[cfg(feature = "mint")]
impl From<mint::Quaternion<f32>> for Rotation {
    fn from(quaternion: mint::Quaternion<f32>) -> Self {
        <[f32; 4]>::from(quaternion).into()
    }
}

#[cfg(feature = "mint")]
impl From<Rotation> for mint::Quaternion<f32> {
    fn from(rotation: Rotation) -> Self {
        rotation.to_array().into()
    }
}
