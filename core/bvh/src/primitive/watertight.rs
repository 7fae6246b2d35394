//! The watertight ray-triangle test of Woop, Benthin and Wald (2013).
//!
//! Vertices are moved and sheared, in `f32`, so that the ray becomes the Z axis. A vertex lands on
//! the same point for every triangle that shares it, so the sheared mesh has no cracks. What is
//! left is whether a flat triangle covers the origin, and that is decided exactly.

use sinew_math::simd::{Simd, f32x8, prelude::*};
use sinew_math::{Ray, max, min};

use crate::native;
use crate::query::{Axis, LaneSet, Pack, Rows, lanes_of};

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
        let is_z = size.z > max(size.x, size.y);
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

    /// Shows `hit` the lane and the distance of each triangle that the ray meets.
    #[inline(always)]
    pub fn meet<S: Simd>(&self, simd: S, pack: impl Pack, mut hit: impl FnMut(usize, f32)) {
        let [ax, ay, az] = self.project(simd, pack, 0);
        let [bx, by, bz] = self.project(simd, pack, 3);
        let [cx, cy, cz] = self.project(simd, pack, 6);
        // Rounding can turn an edge function into zero, but cannot flip its sign: no hit is lost.
        let (u, v, w) = (cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        let least = native::min(native::min(u, v), w);
        let most = native::max(native::max(u, v), w);
        let candidates = lanes_of::<S>(least.simd_ge(0.0) | most.simd_le(0.0));

        let mut lanes = LaneSet(candidates & pack.filled(simd));
        while let Some(lane) = lanes.pop() {
            let exact = |values: f32x8<S>| f64::from(values[lane]);
            let (ax, bx, cx) = (exact(ax), exact(bx), exact(cx));
            let (ay, by, cy) = (exact(ay), exact(by), exact(cy));
            // The product of two `f32` is exact in `f64`, so these signs are exact.
            let (u, v, w) = (cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
            let is_inside = min(min(u, v), w) * max(max(u, v), w) >= 0.0;
            // A triangle that is seen edge-on gives 0 / 0, which fails the comparison below.
            let depth = u * exact(az) + v * exact(bz) + w * exact(cz);
            let distance = depth / ((u + v + w) * f64::from(self.speed));
            if is_inside && distance >= 0.0 {
                hit(lane, (distance as f32).abs());
            }
        }
    }

    /// The vertices that start at `row`, in the ray's frame.
    #[inline(always)]
    fn project<S: Simd>(&self, simd: S, pack: impl Rows, row: usize) -> [f32x8<S>; 3] {
        let x = pack.row(simd, row + self.axes[0] as usize) - self.origin[0];
        let y = pack.row(simd, row + self.axes[1] as usize) - self.origin[1];
        let z = pack.row(simd, row + self.axes[2] as usize) - self.origin[2];
        [x - z * self.slope[0], y - z * self.slope[1], z]
    }
}
