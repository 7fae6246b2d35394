//! Parts of space, and the search for what touches one.

use core::marker::PhantomData;
use core::ops::ControlFlow;

use sinew_math::simd::{Simd, f32x8, prelude::*};
use sinew_math::{Aabb, Vec3};

use super::walk::{Probe, STOP, walk};
use super::{Boxes, Hierarchy, LaneSet, Pack, Rows, Task, WIDTH, lanes_of};
use crate::limits::point_in_range;
use crate::primitive::Exact;
use crate::{Primitive, QueryError, Triangle};

/// A part of space: an [`Aabb`], a [`Sphere`], a [`ConvexVolume`](crate::ConvexVolume), a
/// [`Predicate`], a combination of them, or a type of your own.
///
/// A primitive is found when its bounds pass [`may_touch`](Self::may_touch), and it then passes
/// the exact test for its kind. A box that is NaN touches nothing.
pub trait Region {
    /// Whether anything within `bounds` could touch the region.
    ///
    /// If it holds for a box, it must hold for every box that contains that one.
    fn may_touch(&self, bounds: &Aabb) -> bool;

    /// Whether a box primitive that passed [`may_touch`](Self::may_touch) touches the region.
    #[inline]
    fn touches_box(&self, _bounds: &Aabb) -> bool {
        true
    }

    /// Whether a triangle whose bounds passed [`may_touch`](Self::may_touch) touches the region.
    #[inline]
    fn touches_triangle(&self, _triangle: &Triangle) -> bool {
        true
    }

    /// Finds what touches both regions, though perhaps not at one point.
    fn and<R: Region>(self, other: R) -> And<Self, R>
    where
        Self: Sized,
    {
        And(self, other)
    }

    /// Finds, once, what touches either region.
    fn or<R: Region>(self, other: R) -> Or<Self, R>
    where
        Self: Sized,
    {
        Or(self, other)
    }

    /// Those of `lanes` that pass [`may_touch`](Self::may_touch).
    #[doc(hidden)]
    #[inline(always)]
    fn may_touch_lanes<S: Simd>(&self, _: S, boxes: &Boxes<S>, lanes: u32) -> u32 {
        let used = lanes_of::<S>(boxes.0[0].simd_le(boxes.0[3]));
        let (mut lanes, mut passed) = (LaneSet(lanes & used), 0);
        while let Some(lane) = lanes.pop() {
            passed |= u32::from(self.may_touch(&boxes.get(lane))) << lane;
        }
        passed
    }
}

impl<R: Region> Region for &R {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        R::may_touch(self, bounds)
    }

    #[inline]
    fn touches_box(&self, bounds: &Aabb) -> bool {
        R::touches_box(self, bounds)
    }

    #[inline]
    fn touches_triangle(&self, triangle: &Triangle) -> bool {
        R::touches_triangle(self, triangle)
    }

    #[inline(always)]
    fn may_touch_lanes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, lanes: u32) -> u32 {
        R::may_touch_lanes(self, simd, boxes, lanes)
    }
}

impl Region for Aabb {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        self.overlaps(bounds)
    }

    #[inline]
    fn touches_triangle(&self, triangle: &Triangle) -> bool {
        triangle.overlaps(self)
    }

    #[inline(always)]
    fn may_touch_lanes<S: Simd>(&self, _: S, boxes: &Boxes<S>, lanes: u32) -> u32 {
        boxes.overlapping(self) & lanes
    }
}

/// A solid ball, its surface included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    center: Vec3,
    radius_squared: f32,
}

impl Sphere {
    /// The ball around `center`.
    ///
    /// # Errors
    ///
    /// If the centre is NaN or out of range, or the radius is NaN or negative.
    pub fn new(center: impl Into<Vec3>, radius: f32) -> Result<Self, QueryError> {
        let center = center.into();
        if !point_in_range(center) {
            return Err(QueryError::Position);
        }
        let sphere = Self {
            center,
            radius_squared: radius * radius,
        };
        (radius >= 0.0)
            .then_some(sphere)
            .ok_or(QueryError::Distance)
    }

    #[inline]
    fn reaches(&self, primitive: &impl Exact) -> bool {
        let nearest = primitive.closest_to(self.center);
        nearest.distance_squared(self.center) <= self.radius_squared
    }
}

impl Region for Sphere {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        self.reaches(bounds)
    }

    #[inline]
    fn touches_triangle(&self, triangle: &Triangle) -> bool {
        self.reaches(triangle)
    }

    #[inline(always)]
    fn may_touch_lanes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, lanes: u32) -> u32 {
        let distances = boxes.distances_squared(simd, self.center);
        lanes_of::<S>(distances.simd_le(self.radius_squared)) & lanes
    }
}

/// A closure as [`Region::may_touch`]. It finds each primitive whose bounds it accepts.
///
/// ```
/// # use sinew_bvh::{Predicate, Region};
/// # use sinew_math::Aabb;
/// let under_water = Predicate(|bounds: &Aabb| bounds.min.y < 0.0);
/// assert!(under_water.may_touch(&Aabb::new([0.0, -1.0, 0.0], [1.0, 1.0, 1.0])));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Predicate<F>(pub F);

impl<F: Fn(&Aabb) -> bool> Region for Predicate<F> {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        self.0(bounds)
    }
}

/// See [`Region::and`].
#[derive(Clone, Copy, Debug)]
pub struct And<A, B>(A, B);

impl<A: Region, B: Region> Region for And<A, B> {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        self.0.may_touch(bounds) && self.1.may_touch(bounds)
    }

    #[inline]
    fn touches_box(&self, bounds: &Aabb) -> bool {
        self.0.touches_box(bounds) && self.1.touches_box(bounds)
    }

    #[inline]
    fn touches_triangle(&self, triangle: &Triangle) -> bool {
        self.0.touches_triangle(triangle) && self.1.touches_triangle(triangle)
    }

    #[inline(always)]
    fn may_touch_lanes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, lanes: u32) -> u32 {
        let lanes = self.0.may_touch_lanes(simd, boxes, lanes);
        self.1.may_touch_lanes(simd, boxes, lanes)
    }
}

/// See [`Region::or`].
#[derive(Clone, Copy, Debug)]
pub struct Or<A, B>(A, B);

impl<A: Region, B: Region> Or<A, B> {
    /// Passing the combined box test does not tell which side passed, so each is asked again.
    #[inline]
    fn either(&self, primitive: &impl Exact) -> bool {
        let bounds = primitive.enclosure();
        (self.0.may_touch(&bounds) && primitive.is_in(&self.0))
            || (self.1.may_touch(&bounds) && primitive.is_in(&self.1))
    }
}

impl<A: Region, B: Region> Region for Or<A, B> {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        self.0.may_touch(bounds) || self.1.may_touch(bounds)
    }

    #[inline]
    fn touches_box(&self, bounds: &Aabb) -> bool {
        self.either(bounds)
    }

    #[inline]
    fn touches_triangle(&self, triangle: &Triangle) -> bool {
        self.either(triangle)
    }

    #[inline(always)]
    fn may_touch_lanes<S: Simd>(&self, simd: S, boxes: &Boxes<S>, lanes: u32) -> u32 {
        let passed = self.0.may_touch_lanes(simd, boxes, lanes);
        passed | self.1.may_touch_lanes(simd, boxes, lanes & !passed)
    }
}

/// Shows a visitor each primitive whose bounds may touch a region.
pub struct Overlap<'a, P, R, V> {
    region: &'a R,
    visit: V,
    primitive: PhantomData<P>,
}

impl<'a, P, R, V: FnMut(u32, &P) -> ControlFlow<()>> Overlap<'a, P, R, V> {
    #[inline(always)]
    pub fn new(region: &'a R, visit: V) -> Self {
        Self {
            region,
            visit,
            primitive: PhantomData,
        }
    }
}

impl<P: Primitive, R: Region, V: FnMut(u32, &P) -> ControlFlow<()>> Task<P>
    for Overlap<'_, P, R, V>
{
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, H: Hierarchy<Primitive = P>>(mut self, simd: S, tree: H) {
        walk(simd, tree, &mut self, 0.0);
    }
}

impl<S: Simd, P: Primitive, R: Region, V: FnMut(u32, &P) -> ControlFlow<()>> Probe<S>
    for Overlap<'_, P, R, V>
{
    const ORDERED: bool = false;

    #[inline(always)]
    fn enter(&self, simd: S, boxes: impl Rows, _: f32) -> (u32, f32x8<S>) {
        let boxes = Boxes::load(simd, boxes);
        let lanes = self.region.may_touch_lanes(simd, &boxes, (1 << WIDTH) - 1);
        (lanes, f32x8::splat(simd, 0.0))
    }

    #[inline(always)]
    fn visit(&mut self, simd: S, pack: impl Pack, _: f32) -> f32 {
        let boxes = P::enclosures(simd, pack);
        let mut lanes = LaneSet(self.region.may_touch_lanes(simd, &boxes, pack.filled(simd)));
        while let Some(lane) = lanes.pop() {
            if (self.visit)(pack.index(lane), &pack.primitive(lane)).is_break() {
                return STOP;
            }
        }
        0.0
    }
}
