//! The conservative test of a ray, or a moving box, against eight boxes.

#![expect(
    clippy::disallowed_methods,
    reason = "the margin covers every target's rounding, and no result comes from this test"
)]

use sinew_math::simd::{Simd, f32x8, prelude::*};
use sinew_math::{Aabb, Vec3};

use super::{Rows, lanes_of};

/// How far boxes are widened, as a share of the largest coordinates in play: 16 roundings. The
/// exact tests and this one add up to 12 at most, so a box is never culled, nor entered late,
/// while a primitive in it would be hit.
const MARGIN: f32 = 8.0 * f32::EPSILON;

/// The least speed along an axis, as a share of the greatest. It keeps infinities, and so NaN, out
/// of the test, and bends the path by far less than the margin.
const LEAST_SLOPE: f32 = 1e-9;

/// A straight path, ready to be cut by planes.
#[derive(Clone, Copy, Debug)]
pub struct Slabs<S: Simd> {
    /// The time that it takes to go one unit along each axis.
    pace: [f32x8<S>; 3],
    /// When it enters and leaves a plane through zero, negated.
    entry: [f32x8<S>; 3],
    exit: [f32x8<S>; 3],
    /// Whether it meets the upper face first.
    backward: [bool; 3],
}

impl<S: Simd> Slabs<S> {
    /// The path of `moving`, through boxes that hold primitives within `scene`.
    #[inline(always)]
    pub fn new(simd: S, moving: &Aabb, velocity: Vec3, scene: &Aabb) -> Self {
        let margin = (reach(moving) + reach(scene)) * MARGIN + 1e-20;
        let speed = velocity.abs();
        let least = largest(speed) * LEAST_SLOPE + 1e-24;
        let zero = [f32x8::splat(simd, 0.0); 3];
        let mut slabs = Self {
            pace: zero,
            entry: zero,
            exit: zero,
            backward: [false; 3],
        };
        for axis in 0..3 {
            let pace = (1.0 / sinew_math::max(speed[axis], least)).copysign(velocity[axis]);
            let low = (moving.min[axis] - margin) * pace;
            let high = (moving.max[axis] + margin) * pace;
            slabs.pace[axis] = f32x8::splat(simd, pace);
            slabs.entry[axis] = f32x8::splat(simd, sinew_math::max(low, high));
            slabs.exit[axis] = f32x8::splat(simd, sinew_math::min(low, high));
            slabs.backward[axis] = velocity[axis].is_sign_negative();
        }
        slabs
    }

    /// The lanes that may be touched by time `limit`, and a time before which each is not.
    #[inline(always)]
    pub fn enter(&self, simd: S, boxes: impl Rows, limit: f32) -> (u32, f32x8<S>) {
        let (x, y, z) = (
            self.cross(simd, boxes, 0),
            self.cross(simd, boxes, 1),
            self.cross(simd, boxes, 2),
        );
        let entry = x.0.max(y.0).max(z.0.max(0.0));
        let exit = x.1.min(y.1).min(z.1.min(limit));
        (lanes_of::<S>(entry.simd_le(exit)), entry)
    }

    #[inline(always)]
    fn cross(&self, simd: S, boxes: impl Rows, axis: usize) -> (f32x8<S>, f32x8<S>) {
        let turn = 3 * usize::from(self.backward[axis]);
        let (near, far) = (
            boxes.row(simd, axis + turn),
            boxes.row(simd, axis + 3 - turn),
        );
        (
            near.mul_sub(self.pace[axis], self.entry[axis]),
            far.mul_sub(self.pace[axis], self.exit[axis]),
        )
    }
}

/// The size of the largest coordinate in a box, or zero if it is empty.
#[inline(always)]
fn reach(bounds: &Aabb) -> f32 {
    let (low, high) = (largest(-bounds.min), largest(bounds.max));
    sinew_math::max(sinew_math::max(low, high), 0.0)
}

#[inline(always)]
pub fn largest(vector: Vec3) -> f32 {
    sinew_math::max(sinew_math::max(vector.x, vector.y), vector.z)
}
