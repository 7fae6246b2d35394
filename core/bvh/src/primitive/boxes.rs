//! Boxes as primitives. They are solid: a ray that starts in one hits it at distance zero.

use sinew_math::simd::Simd;
use sinew_math::{Aabb, Ray, Vec3};

use super::separation::Window;
use super::{Exact, Primitive};
use crate::limits::box_in_range;
use crate::query::{Boxes, LaneSet, Pack, Rows, Slabs};
use crate::{ConvexVolume, Region};

impl Primitive for Aabb {}

impl Exact for Aabb {
    const ROWS: usize = 6;

    type Aim = Ray;

    #[inline(always)]
    fn from_rows(value: impl Fn(usize) -> f32) -> Self {
        Self::new(
            [value(0), value(1), value(2)],
            [value(3), value(4), value(5)],
        )
    }

    #[inline(always)]
    fn row(&self, row: usize) -> f32 {
        bytemuck::cast_ref::<_, [f32; 6]>(self)[row]
    }

    #[inline(always)]
    fn enclosure(&self) -> Aabb {
        *self
    }

    #[inline(always)]
    fn enclosures<S: Simd>(simd: S, pack: impl Rows) -> Boxes<S> {
        Boxes::load(simd, pack)
    }

    #[inline]
    fn in_range(&self) -> bool {
        box_in_range(self)
    }

    #[inline(always)]
    fn aim(ray: &Ray) -> Ray {
        *ray
    }

    #[inline(always)]
    fn meet_ray<S: Simd>(
        simd: S,
        ray: &Ray,
        slabs: &Slabs<S>,
        pack: impl Pack,
        limit: f32,
        mut hit: impl FnMut(usize, f32),
    ) {
        let start = Self::new(ray.origin, ray.origin);
        let mut lanes = LaneSet(slabs.enter(simd, pack, limit).0 & pack.filled(simd));
        while let Some(lane) = lanes.pop() {
            let window =
                Window::of_boxes(&start, ray.direction, &pack.primitive(lane), f64::INFINITY);
            if let Some(distance) = window.opening() {
                hit(lane, distance);
            }
        }
    }

    #[inline]
    fn sweep_fraction(&self, moving: &Aabb, travel: Vec3) -> Option<f32> {
        Window::of_boxes(moving, travel, self, 1.0).opening()
    }

    #[inline]
    fn closest_to(&self, point: Vec3) -> Vec3 {
        // Adding zero settles the sign of a zero, which `min` and `max` leave to the target.
        self.nearest_point(point) + 0.0
    }

    #[inline(always)]
    fn is_in(&self, region: &impl Region) -> bool {
        region.touches_box(self)
    }

    fn clipped(&self, volume: &ConvexVolume) -> Option<Aabb> {
        volume.clip_box(self, u32::MAX)
    }
}
