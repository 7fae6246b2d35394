//! A primitive during a build: its box, laid out so that a union is one instruction.

use bytemuck::{Pod, Zeroable};
use sinew_math::simd::{self, Simd, f32x4, f32x8, prelude::*};
use sinew_math::{Aabb, Vec3};

/// Set in the two integers, so that they read as ordinary floats: subnormal ones are slow.
const TAG: u32 = 1 << 30;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Item {
    min: Vec3,
    index: u32,
    negated_max: Vec3,
    /// Belongs to the build method. It is below 2³⁰.
    key: u32,
}

impl Item {
    #[inline]
    pub fn new(index: u32, bounds: &Aabb) -> Self {
        // Neither sum can be -0, so no target can pick a different zero later.
        Self {
            min: bounds.min + 0.0,
            index: index | TAG,
            negated_max: 0.0 - bounds.max,
            key: TAG,
        }
    }

    #[inline]
    pub fn index(&self) -> u32 {
        self.index & !TAG
    }

    #[inline]
    pub fn key(&self) -> u32 {
        self.key & !TAG
    }

    #[inline]
    pub fn set_key(&mut self, key: u32) {
        self.key = key | TAG;
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.min, 0.0 - self.negated_max)
    }

    /// Twice the centre.
    #[inline(always)]
    pub fn center(&self) -> Vec3 {
        self.min - self.negated_max
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Extent<S> {
        Extent(f32x8::load_array_ref(simd, bytemuck::cast_ref(self)))
    }
}

/// A box in one register, laid out as in an [`Item`]. Lanes 3 and 7 mean nothing.
#[derive(Clone, Copy, Debug)]
pub struct Extent<S: Simd>(f32x8<S>);

impl<S: Simd> Extent<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self(f32x8::splat(simd, f32::INFINITY))
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self(simd::min(self.0, other.0))
    }

    /// Twice the centre.
    #[inline(always)]
    pub fn center(self) -> f32x4<S> {
        let (min, negated_max) = self.0.split();
        min - negated_max
    }

    #[inline(always)]
    pub fn half_area(self) -> f32 {
        let (min, negated_max) = self.0.split();
        let [x, y, z, _] = (min + negated_max).to_array();
        x * y + z * (x + y)
    }
}

/// The least and the greatest of the items' doubled centres.
#[inline(always)]
pub fn center_range<S: Simd>(simd: S, items: &[Item]) -> (f32x4<S>, f32x4<S>) {
    let mut low = f32x4::splat(simd, f32::INFINITY);
    let mut high = f32x4::splat(simd, f32::NEG_INFINITY);
    for item in items {
        let center = item.load(simd).center();
        low = low.simd_lt(center).select(low, center);
        high = high.simd_gt(center).select(high, center);
    }
    (low, high)
}
