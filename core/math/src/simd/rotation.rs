//! Eight rotations at once, and the angles in them.

use core::f32::consts::{FRAC_PI_2, PI};
use core::ops::Mul;

use fearless_simd::{f32x8, prelude::*};

use super::{Wide3, max, min};

/// Eight unit quaternions in registers. Each lane gets the bits that
/// [`Rotation`](crate::Rotation) would give.
#[derive(Clone, Copy, Debug)]
pub struct WideRotation<S: Simd> {
    /// The X, Y and Z of each.
    pub vector: Wide3<S>,
    /// The W of each.
    pub scalar: f32x8<S>,
}

impl<S: Simd> WideRotation<S> {
    /// Eight rotations from their X, Y, Z and W.
    #[inline(always)]
    pub fn new([x, y, z, scalar]: [f32x8<S>; 4]) -> Self {
        Self {
            vector: Wide3::new(x, y, z),
            scalar,
        }
    }

    /// Their X, Y, Z and W.
    #[inline(always)]
    pub fn to_array(self) -> [f32x8<S>; 4] {
        [self.vector.x, self.vector.y, self.vector.z, self.scalar]
    }

    /// The rotations that undo these.
    #[inline(always)]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self {
            vector: -self.vector,
            scalar: self.scalar,
        }
    }

    /// The rotated X, Y and Z axes.
    #[inline(always)]
    pub fn axes(self) -> [Wide3<S>; 3] {
        let Wide3 { x, y, z } = self.vector;
        let (one, double) = (f32x8::splat(x.simd, 1.0), self.vector + self.vector);
        let (xx, yy, zz) = (x * double.x, y * double.y, z * double.z);
        let (xy, yz, zx) = (x * double.y, y * double.z, z * double.x);
        let w = double * self.scalar;
        [
            Wide3::new(one - (yy + zz), xy + w.z, zx - w.y),
            Wide3::new(xy - w.z, one - (xx + zz), yz + w.x),
            Wide3::new(zx + w.y, yz - w.x, one - (xx + yy)),
        ]
    }
}

/// `a * b` turns by `b`, then by `a`.
impl<S: Simd> Mul for WideRotation<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            vector: other.vector * self.scalar
                + self.vector * other.scalar
                + self.vector.cross(other.vector),
            scalar: self.scalar * other.scalar - self.vector.dot(other.vector),
        }
    }
}

impl<S: Simd> Mul<Wide3<S>> for WideRotation<S> {
    type Output = Wide3<S>;

    #[inline(always)]
    fn mul(self, vector: Wide3<S>) -> Wide3<S> {
        let half = self.vector.cross(vector);
        let twice = half + half;
        vector + twice * self.scalar + self.vector.cross(twice)
    }
}

/// The angle of each point `(x, y)`, from -π to π, to within 5e-7. At the origin it is zero.
#[inline(always)]
pub fn atan2<S: Simd>(y: f32x8<S>, x: f32x8<S>) -> f32x8<S> {
    // Abramowitz and Stegun, 4.4.49.
    const SERIES: [f32; 8] = [
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_47,
        1.0,
    ];
    let (simd, across, up) = (x.simd, x.abs(), y.abs());
    let ratio = min(across, up) / max(max(across, up), f32x8::splat(simd, f32::MIN_POSITIVE));
    let (square, mut sum) = (ratio * ratio, f32x8::splat(simd, 0.002_866_225_7));
    for term in SERIES {
        sum = sum * square + term;
    }
    let angle = sum * ratio;
    let angle = up
        .simd_gt(across)
        .select(f32x8::splat(simd, FRAC_PI_2) - angle, angle);
    x.simd_lt(0.0)
        .select(f32x8::splat(simd, PI) - angle, angle)
        .copysign(y)
}
