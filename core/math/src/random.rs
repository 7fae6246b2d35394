//! Seeded random numbers.

use bytemuck::{Pod, Zeroable};

use crate::{Rotation, Vec3, sqrt};

/// A seeded generator of eight bytes, which snapshots as plain data. It is not for secrets.
///
/// The method is `SplitMix64` (Steele, Lea and Flood, 2014).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Random {
    state: u64,
}

impl Random {
    /// A generator. Every seed is good, zero included.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A whole number below `bound`, or zero if `bound` is zero.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u32
    }

    /// A number that is at least 0 and less than 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 * (1.0 / 16_777_216.0)
    }

    /// A number between `low` and `high`.
    #[inline]
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// A point in the cube that reaches `half_extent` each way from the origin.
    pub fn in_cube(&mut self, half_extent: f32) -> Vec3 {
        Vec3::from_array(core::array::from_fn(|_| {
            self.range(-half_extent, half_extent)
        }))
    }

    /// A unit vector, uniform over the sphere.
    pub fn direction(&mut self) -> Vec3 {
        let y = self.range(-1.0, 1.0);
        let (x, z) = self.on_circle(sqrt(1.0 - y * y));
        Vec3::new(x, y, z)
    }

    /// A rotation, uniform over all rotations (Shoemake, 1992).
    pub fn rotation(&mut self) -> Rotation {
        let share = self.unit();
        let (x, y) = self.on_circle(sqrt(1.0 - share));
        let (z, w) = self.on_circle(sqrt(share));
        Rotation::from([x, y, z, w]).normalize()
    }

    fn on_circle(&mut self, radius: f32) -> (f32, f32) {
        let (sine, cosine) = libm::sincosf(self.unit() * core::f32::consts::TAU);
        (sine * radius, cosine * radius)
    }
}
