//! The queries that users call.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use sinew_math::{Aabb, Ray, Vec3};

use super::nearest::Search;
use super::ray::Cast;
use super::region::Overlap;
use super::sweep::Sweep;
use super::walk::STOP;
use super::{ConvexVolume, Hit, Nearest, Region, Source};
use crate::{Primitive, QueryError};

/// The queries on a tree of `P`. It cannot be implemented elsewhere.
///
/// A primitive is known by its index in what the tree was built from, or by the value of its leaf
/// in a dynamic tree. What is found depends on the primitives alone. The order in which visitors
/// and filters see them follows the tree's shape. Both may start other queries.
pub trait Tree<P: Primitive>: Source<P> {
    /// The nearest hit of a ray. Of several as near, it is the one with the lowest index.
    ///
    /// # Errors
    ///
    /// If the ray is NaN or out of range, or has no direction or a negative length.
    #[inline]
    fn cast_ray(&self, ray: &Ray) -> Result<Option<Hit<P>>, QueryError> {
        self.cast_ray_where(ray, |_| true)
    }

    /// The nearest hit that `filter` accepts.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    #[inline]
    fn cast_ray_where(
        &self,
        ray: &Ray,
        mut filter: impl FnMut(&Hit<P>) -> bool,
    ) -> Result<Option<Hit<P>>, QueryError> {
        let mut best = None;
        self.visit_ray(
            ray,
            #[inline(always)]
            |hit| {
                if !filter(&hit) {
                    return f32::INFINITY;
                }
                hit.offer(&mut best);
                hit.distance
            },
        )?;
        Ok(best)
    }

    /// Some hit of a ray, if it has any. Which one follows the tree's shape.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    #[inline]
    fn any_hit(&self, ray: &Ray) -> Result<Option<Hit<P>>, QueryError> {
        self.any_hit_where(ray, |_| true)
    }

    /// Some hit that `filter` accepts.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    #[inline]
    fn any_hit_where(
        &self,
        ray: &Ray,
        mut filter: impl FnMut(&Hit<P>) -> bool,
    ) -> Result<Option<Hit<P>>, QueryError> {
        let mut found = None;
        self.perform(Cast::<_, false>::new(
            ray,
            #[inline(always)]
            |hit| {
                if !filter(&hit) {
                    return f32::INFINITY;
                }
                found = Some(hit);
                STOP
            },
        )?);
        Ok(found)
    }

    /// Appends every hit that `filter` accepts, nearest first, and lowest index first among equals.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    fn all_hits(
        &self,
        ray: &Ray,
        mut filter: impl FnMut(&Hit<P>) -> bool,
        hits: &mut Vec<Hit<P>>,
    ) -> Result<(), QueryError> {
        let earlier = hits.len();
        self.perform(Cast::<_, false>::new(ray, |hit| {
            if filter(&hit) {
                hits.push(hit);
            }
            f32::INFINITY
        })?);
        hits[earlier..].sort_unstable_by_key(|hit| (hit.distance.to_bits(), hit.index));
        Ok(())
    }

    /// Shows `visit` the hits of a ray, roughly nearest first.
    ///
    /// It returns the distance beyond which it wants no more: infinity to go on as before, or a
    /// negative number to stop. Hits at exactly that distance are still shown.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    #[inline]
    fn visit_ray(&self, ray: &Ray, visit: impl FnMut(Hit<P>) -> f32) -> Result<(), QueryError> {
        self.perform(Cast::<_, true>::new(ray, visit)?);
        Ok(())
    }

    /// The first primitive that a box touches as it moves by `travel`. The hit's distance is the
    /// share of the travel, and is zero if they touch at the start. Ties go to the lowest index.
    ///
    /// # Errors
    ///
    /// If the box or its travel is NaN or out of range, or the box is inside out.
    fn cast_box(
        &self,
        moving: &Aabb,
        travel: impl Into<Vec3>,
    ) -> Result<Option<Hit<P>>, QueryError> {
        let mut best = None;
        self.visit_sweep(moving, travel, |hit| {
            hit.offer(&mut best);
            hit.distance
        })?;
        Ok(best)
    }

    /// Shows `visit` what a box touches as it moves by `travel`, roughly earliest first.
    ///
    /// It returns the share of the travel beyond which it wants no more: 1 to go on as before, or
    /// a negative number to stop. Hits at exactly that share are still shown.
    ///
    /// # Errors
    ///
    /// As [`cast_box`](Self::cast_box).
    #[inline]
    fn visit_sweep(
        &self,
        moving: &Aabb,
        travel: impl Into<Vec3>,
        visit: impl FnMut(Hit<P>) -> f32,
    ) -> Result<(), QueryError> {
        self.perform(Sweep::new(*moving, travel.into(), visit)?);
        Ok(())
    }

    /// Shows `visit` the index of each primitive that touches a region, and the primitive.
    #[inline]
    fn query(&self, region: &impl Region, mut visit: impl FnMut(u32, &P)) {
        self.find(
            region,
            #[inline(always)]
            |index, primitive| {
                visit(index, primitive);
                false
            },
        );
    }

    /// As [`query`](Self::query), but stops at the first that `accept` accepts, and gives its index.
    #[inline]
    fn find(&self, region: &impl Region, mut accept: impl FnMut(u32, &P) -> bool) -> Option<u32> {
        let mut found = None;
        self.perform(Overlap::new(
            region,
            #[inline(always)]
            |index, primitive: &P| {
                if primitive.is_in(region) && accept(index, primitive) {
                    found = Some(index);
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        ));
        found
    }

    /// Appends the index of each primitive that touches a region, in ascending order.
    fn collect(&self, region: &impl Region, indices: &mut Vec<u32>) {
        let earlier = indices.len();
        self.query(region, |index, _| indices.push(index));
        indices[earlier..].sort_unstable();
    }

    /// Shows `visit` each primitive that touches a volume, and the tight bounds of the part of it
    /// that lies inside.
    fn query_clipped(&self, volume: &ConvexVolume, mut visit: impl FnMut(u32, &P, Aabb)) {
        self.perform(Overlap::new(volume, |index, primitive: &P| {
            if let Some(part) = primitive.clipped(volume) {
                visit(index, primitive, part);
            }
            ControlFlow::Continue(())
        }));
    }

    /// The nearest point of any primitive within `max_distance`, which may be infinite. Ties go to
    /// the lowest index.
    ///
    /// # Errors
    ///
    /// If the point is NaN or out of range, or the distance is NaN or negative.
    fn nearest_point(
        &self,
        point: impl Into<Vec3>,
        max_distance: f32,
    ) -> Result<Option<Nearest<P>>, QueryError> {
        self.nearest_point_where(point, max_distance, |_, _| true)
    }

    /// The nearest point of any primitive that `filter` accepts.
    ///
    /// # Errors
    ///
    /// As [`nearest_point`](Self::nearest_point).
    fn nearest_point_where(
        &self,
        point: impl Into<Vec3>,
        max_distance: f32,
        filter: impl FnMut(u32, &P) -> bool,
    ) -> Result<Option<Nearest<P>>, QueryError> {
        Ok(self.perform(Search::new(point.into(), max_distance, filter)?))
    }
}
