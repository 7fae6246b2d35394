//! Triangles as primitives. Both faces count.

use bytemuck::{Pod, Zeroable};
use sinew_math::simd::Simd;
use sinew_math::{Aabb, DVec3, Ray, Vec3, clamp};

use super::separation::Window;
use super::watertight::Shear;
use super::{Exact, Primitive};
use crate::limits::point_in_range;
use crate::native;
use crate::query::{Boxes, Pack, Rows, Slabs};
use crate::{ConvexVolume, Region};

/// Three vertices. It may have no area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// Counter-clockwise, seen from the front.
    pub vertices: [Vec3; 3],
}

impl Triangle {
    /// The triangle with these vertices.
    #[inline]
    pub fn new(a: impl Into<Vec3>, b: impl Into<Vec3>, c: impl Into<Vec3>) -> Self {
        Self {
            vertices: [a.into(), b.into(), c.into()],
        }
    }

    /// The smallest box that holds it.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.vertices;
        Aabb::new(a.min(b).min(c), a.max(b).max(c))
    }

    /// The unit normal of its front, or zero if it has no area.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.vertices.map(Vec3::as_dvec3);
        (b - a).cross(c - a).normalize_or_zero().as_vec3()
    }

    /// Its point that is nearest to `point`.
    pub fn nearest_point(&self, point: impl Into<Vec3>) -> Vec3 {
        let point = point.into().as_dvec3();
        let [a, b, c] = self.vertices.map(Vec3::as_dvec3);
        let edges = [(a, b), (b, c), (c, a)];
        let normal = (b - a).cross(c - a);
        let is_within =
            |(from, to): (DVec3, DVec3)| (to - from).cross(point - from).dot(normal) > 0.0;
        if edges.into_iter().all(is_within) {
            let height = (point - a).dot(normal) / normal.length_squared();
            return (point - normal * height).as_vec3();
        }
        let mut nearest = a;
        for (from, to) in edges {
            let edge = to - from;
            // An edge of no length gives NaN, which `clamp` turns into its start.
            let share = clamp((point - from).dot(edge) / edge.length_squared(), 0.0, 1.0);
            let candidate = from + edge * share;
            if candidate.distance_squared(point) < nearest.distance_squared(point) {
                nearest = candidate;
            }
        }
        nearest.as_vec3()
    }

    /// Whether it shares a point with a box.
    #[inline]
    pub fn overlaps(&self, bounds: &Aabb) -> bool {
        let is_inside = |&vertex: &Vec3| bounds.contains(&Aabb::new(vertex, vertex));
        // Only the part of the box around the triangle matters, and that part is finite.
        self.vertices.iter().any(is_inside)
            || bounds
                .intersection(&self.bounds())
                .is_some_and(|part| self.sweep_fraction(&part, Vec3::ZERO).is_some())
    }
}

impl<V: Into<Vec3>> From<[V; 3]> for Triangle {
    #[inline]
    fn from([a, b, c]: [V; 3]) -> Self {
        Self::new(a, b, c)
    }
}

impl Primitive for Triangle {}

impl Exact for Triangle {
    const ROWS: usize = 9;

    type Aim = Shear;

    #[inline(always)]
    fn from_rows(value: impl Fn(usize) -> f32) -> Self {
        Self::new(
            [value(0), value(1), value(2)],
            [value(3), value(4), value(5)],
            [value(6), value(7), value(8)],
        )
    }

    #[inline(always)]
    fn row(&self, row: usize) -> f32 {
        bytemuck::cast_ref::<_, [f32; 9]>(self)[row]
    }

    #[inline(always)]
    fn enclosure(&self) -> Aabb {
        self.bounds()
    }

    #[inline(always)]
    fn enclosures<S: Simd>(simd: S, pack: impl Rows) -> Boxes<S> {
        let mut boxes = Boxes::load(simd, pack);
        for axis in 0..3 {
            let (a, b, c) = (boxes.0[axis], boxes.0[axis + 3], pack.row(simd, axis + 6));
            boxes.0[axis] = native::min(native::min(a, b), c);
            boxes.0[axis + 3] = native::max(native::max(a, b), c);
        }
        boxes
    }

    #[inline]
    fn in_range(&self) -> bool {
        self.vertices.into_iter().all(point_in_range)
    }

    #[inline(always)]
    fn aim(ray: &Ray) -> Shear {
        Shear::new(ray)
    }

    #[inline(always)]
    fn meet_ray<S: Simd>(
        simd: S,
        shear: &Shear,
        _: &Slabs<S>,
        pack: impl Pack,
        _: f32,
        hit: impl FnMut(usize, f32),
    ) {
        shear.meet(simd, pack, hit);
    }

    #[inline]
    fn sweep_fraction(&self, moving: &Aabb, travel: Vec3) -> Option<f32> {
        Window::of_triangle(moving, travel, self).opening()
    }

    #[inline]
    fn closest_to(&self, point: Vec3) -> Vec3 {
        // Rounding must not take the point out of the boxes by which the search is pruned.
        self.bounds().closest_to(self.nearest_point(point))
    }

    #[inline(always)]
    fn is_in(&self, region: &impl Region) -> bool {
        region.touches_triangle(self)
    }

    fn clipped(&self, volume: &ConvexVolume) -> Option<Aabb> {
        volume.clip_triangle(self, u32::MAX)
    }
}
