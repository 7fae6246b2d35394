//! Eight scalars or vectors at once: in registers, and in memory.

use core::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, mask32x8, prelude::*};

use crate::Vec3;

/// Where there is no SIMD, an operation on eight vectors is dozens of instructions. Inlining those
/// makes kernels that take many minutes to compile, and are too large for a microcontroller.
#[cfg(not(any(
    target_feature = "sse2",
    target_feature = "neon",
    target_feature = "simd128"
)))]
macro_rules! compact {
    ($work:expr) => {{
        #[inline(never)]
        fn call<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        call(|| $work)
    }};
}

#[cfg(any(
    target_feature = "sse2",
    target_feature = "neon",
    target_feature = "simd128"
))]
macro_rules! compact {
    ($work:expr) => {
        $work
    };
}

/// [`min`](crate::min) in each lane.
#[inline(always)]
pub fn min<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    a.simd_lt(b).select(a, b)
}

/// [`max`](crate::max) in each lane.
#[inline(always)]
pub fn max<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    a.simd_gt(b).select(a, b)
}

/// Eight floats in memory, aligned for one load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Lanes(pub [f32; 8]);

impl Lanes {
    /// Reads them into a register.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    /// Overwrites them from a register.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        value.store_array(&mut self.0);
    }
}

/// Eight vectors in memory: all X, all Y, then all Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Lanes3(pub [Lanes; 3]);

impl Lanes3 {
    /// Reads them into registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide3<S> {
        Wide3::new(
            self.0[0].load(simd),
            self.0[1].load(simd),
            self.0[2].load(simd),
        )
    }

    /// Overwrites them from registers.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: Wide3<S>) {
        self.0[0].store(value.x);
        self.0[1].store(value.y);
        self.0[2].store(value.z);
    }
}

/// Eight vectors in registers. Each lane gets the bits that [`Vec3`] would give.
#[derive(Clone, Copy, Debug)]
pub struct Wide3<S: Simd> {
    /// The X of each.
    pub x: f32x8<S>,
    /// The Y of each.
    pub y: f32x8<S>,
    /// The Z of each.
    pub z: f32x8<S>,
}

impl<S: Simd> Wide3<S> {
    /// Eight vectors from their components.
    #[inline(always)]
    pub fn new(x: f32x8<S>, y: f32x8<S>, z: f32x8<S>) -> Self {
        Self { x, y, z }
    }

    /// One vector in every lane.
    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(
            f32x8::splat(simd, vector.x),
            f32x8::splat(simd, vector.y),
            f32x8::splat(simd, vector.z),
        )
    }

    /// `yes` in the lanes where `mask` is set, and `no` in the others.
    #[inline(always)]
    pub fn select(mask: mask32x8<S>, yes: Self, no: Self) -> Self {
        compact!(Self::new(
            mask.select(yes.x, no.x),
            mask.select(yes.y, no.y),
            mask.select(yes.z, no.z),
        ))
    }

    /// The dot products.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        compact!(self.x * other.x + self.y * other.y + self.z * other.z)
    }

    /// The cross products.
    #[inline(always)]
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        compact!(Self::new(
            self.y * other.z - other.y * self.z,
            self.z * other.x - other.z * self.x,
            self.x * other.y - other.x * self.y,
        ))
    }
}

impl<S: Simd> Add for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        compact!(Self::new(
            self.x + other.x,
            self.y + other.y,
            self.z + other.z
        ))
    }
}

impl<S: Simd> Sub for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        compact!(Self::new(
            self.x - other.x,
            self.y - other.y,
            self.z - other.z
        ))
    }
}

impl<S: Simd> Mul<f32x8<S>> for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        compact!(Self::new(self.x * scale, self.y * scale, self.z * scale))
    }
}

/// Component by component.
impl<S: Simd> Mul for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        compact!(Self::new(
            self.x * other.x,
            self.y * other.y,
            self.z * other.z
        ))
    }
}

impl<S: Simd> Neg for Wide3<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
