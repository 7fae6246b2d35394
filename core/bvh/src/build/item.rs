//! A primitive during a build: its box, laid out so that a union is one instruction.

use bytemuck::{Pod, Zeroable};
use sinew_math::simd::{Simd, f32x4, f32x8, prelude::*};
use sinew_math::{Aabb, Vec3};

use crate::native;

/// Set in the two integers, so that they read as ordinary floats: subnormal ones are slow.
const TAG: u32 = 1 << 30;

/// How far apart lane 3 of [`Extent::center`] is for two items, one twice the size of the other.
pub const DOUBLING: f32 = (1 << 23) as f32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Item {
    min: Vec3,
    index: u32,
    negated_max: Vec3,
    /// At first a float: the logarithm of the size, in units of [`DOUBLING`]. A build method may
    /// put a number of its own here, below 2³⁰.
    key: u32,
}

impl Item {
    #[inline]
    pub fn new(index: u32, bounds: &Aabb) -> Self {
        let size = bounds.size().element_sum().abs();
        // Neither sum can be -0, so no target can pick a different zero later.
        Self {
            min: bounds.min + 0.0,
            index: index | TAG,
            negated_max: 0.0 - bounds.max,
            key: (size.to_bits() as f32 + 2.0).to_bits(),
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

    /// One lane of [`Extent::center`].
    #[inline(always)]
    pub fn center(&self, lane: usize) -> f32 {
        let lanes: &[f32; 8] = bytemuck::cast_ref(self);
        lanes[lane % 4] - lanes[lane % 4 + 4]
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
        Self(native::min(self.0, other.0))
    }

    /// Twice the centre. For one item, lane 3 falls as its size grows.
    #[inline(always)]
    pub fn center(self) -> f32x4<S> {
        let (min, negated_max) = self.0.split();
        min - negated_max
    }

    #[inline(always)]
    pub fn negated_size(self) -> [f32; 3] {
        let (min, negated_max) = self.0.split();
        let [x, y, z, _] = (min + negated_max).to_array();
        [x, y, z]
    }

    #[inline(always)]
    pub fn half_area(self) -> f32 {
        let [x, y, z] = self.negated_size();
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
        low = native::min(low, center);
        high = native::max(high, center);
    }
    (low, high)
}
