//! The watertight ray-triangle test of Woop, Benthin and Wald (2013).
//!
//! Vertices are moved and sheared, in `f32`, so that the ray becomes the Z axis. A vertex lands on
//! the same point for every triangle that shares it, so the sheared mesh has no cracks. What is
//! left is whether a flat triangle covers the origin, and that is decided exactly.

use sinew_math::Ray;
use sinew_math::simd::{self, Simd, f32x8, prelude::*};

use crate::query::{Axis, Pack, Rows, lanes_of};

/// The frame in which a ray runs along Z.
#[derive(Clone, Copy, Debug)]
pub struct Shear {
    /// Which axes become X, Y and Z. The last is the one along which the ray runs fastest.
    axes: [Axis; 3],
    origin: [f32; 3],
    slope: [f32; 2],
    speed: f32,
}

impl Shear {
    #[inline(always)]
    pub fn new(ray: &Ray) -> Self {
        const TURNS: [[Axis; 3]; 4] = [
            [Axis::Y, Axis::Z, Axis::X],
            [Axis::Z, Axis::X, Axis::Y],
            [Axis::X, Axis::Y, Axis::Z],
            [Axis::X, Axis::Y, Axis::Z],
        ];
        let size = ray.direction.abs();
        let is_z = size.z > sinew_math::max(size.x, size.y);
        let axes = TURNS[usize::from(size.y > size.x) + 2 * usize::from(is_z)];
        let (origin, direction) = (ray.origin.to_array(), ray.direction.to_array());
        let (x, y, z) = (axes[0] as usize, axes[1] as usize, axes[2] as usize);
        Self {
            axes,
            origin: [origin[x], origin[y], origin[z]],
            slope: [direction[x] / direction[z], direction[y] / direction[z]],
            speed: direction[z],
        }
    }

    /// The lanes whose triangle the ray's line may pass through.
    ///
    /// Rounding can turn an edge function into zero, but cannot flip its sign, so none is missed.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, pack: impl Rows) -> u32 {
        let (ax, ay) = self.project_all(simd, pack, 0);
        let (bx, by) = self.project_all(simd, pack, 3);
        let (cx, cy) = self.project_all(simd, pack, 6);
        let (u, v, w) = (cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        let (least, most) = (simd::min(simd::min(u, v), w), simd::max(simd::max(u, v), w));
        lanes_of::<S>(least.simd_ge(0.0) | most.simd_le(0.0))
    }

    /// The distance to the triangle in `lane`, unless it is missed, edge-on or behind.
    #[inline(always)]
    pub fn distance(&self, pack: impl Pack, lane: usize) -> Option<f32> {
        let [ax, ay, az] = self.project(pack, lane, 0);
        let [bx, by, bz] = self.project(pack, lane, 3);
        let [cx, cy, cz] = self.project(pack, lane, 6);
        // The product of two `f32` is exact in `f64`, so these signs are exact.
        let (u, v, w) = (cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        let least = sinew_math::min(sinew_math::min(u, v), w);
        let most = sinew_math::max(sinew_math::max(u, v), w);
        // A triangle that is seen edge-on gives 0 / 0, which fails the comparison below.
        let distance = (u * az + v * bz + w * cz) / ((u + v + w) * f64::from(self.speed));
        (least * most >= 0.0 && distance >= 0.0).then_some((distance as f32).abs())
    }

    #[inline(always)]
    fn project_all<S: Simd>(&self, simd: S, pack: impl Rows, row: usize) -> (f32x8<S>, f32x8<S>) {
        let x = pack.row(simd, row + self.axes[0] as usize) - self.origin[0];
        let y = pack.row(simd, row + self.axes[1] as usize) - self.origin[1];
        let z = pack.row(simd, row + self.axes[2] as usize) - self.origin[2];
        (x - z * self.slope[0], y - z * self.slope[1])
    }

    /// One lane of [`project_all`](Self::project_all), to the bit, and its depth.
    #[inline(always)]
    fn project(&self, pack: impl Pack, lane: usize, row: usize) -> [f64; 3] {
        let x = pack.value(row + self.axes[0] as usize, lane) - self.origin[0];
        let y = pack.value(row + self.axes[1] as usize, lane) - self.origin[1];
        let z = pack.value(row + self.axes[2] as usize, lane) - self.origin[2];
        let (x, y) = (x - z * self.slope[0], y - z * self.slope[1]);
        [f64::from(x), f64::from(y), f64::from(z)]
    }
}
