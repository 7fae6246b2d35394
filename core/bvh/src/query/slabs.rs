//! The conservative test of a ray, or a moving box, against eight boxes.

#![expect(
    clippy::disallowed_methods,
    reason = "the margin covers every target's rounding, and no result comes from this test"
)]

use sinew_math::simd::{Simd, f32x4, f32x8, prelude::*};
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
        // All three axes at once. The fourth lane repeats the third.
        let (low, high) = (spread(simd, moving.min), spread(simd, moving.max));
        let velocity = spread(simd, velocity);
        let scene = (-spread(simd, scene.min))
            .max(spread(simd, scene.max))
            .max(0.0);
        let margin = greatest((-low).max(high) + scene) * MARGIN + 1e-20;
        let speed = velocity.abs();
        let least = greatest(speed) * LEAST_SLOPE + 1e-24;
        let pace = (f32x4::splat(simd, 1.0) / speed.max(least)).copysign(velocity);
        let (low, high) = ((low - margin) * pace, (high + margin) * pace);
        let backward = pace.simd_lt(0.0).to_bitmask();
        Self {
            pace: splat_each(simd, pace),
            entry: splat_each(simd, low.max(high)),
            exit: splat_each(simd, low.min(high)),
            backward: [backward & 1 != 0, backward & 2 != 0, backward & 4 != 0],
        }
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

#[inline(always)]
fn spread<S: Simd>(simd: S, vector: Vec3) -> f32x4<S> {
    f32x4::load_array(simd, [vector.x, vector.y, vector.z, vector.z])
}

/// The greatest lane, in every lane.
#[inline(always)]
fn greatest<S: Simd>(lanes: f32x4<S>) -> f32x4<S> {
    let pairs = lanes.max(lanes.rotate_elements_left::<1>());
    pairs.max(pairs.rotate_elements_left::<2>())
}

#[inline(always)]
fn splat_each<S: Simd>(simd: S, axes: f32x4<S>) -> [f32x8<S>; 3] {
    let [x, y, z, _] = axes.to_array();
    [
        f32x8::splat(simd, x),
        f32x8::splat(simd, y),
        f32x8::splat(simd, z),
    ]
}
