//! Rays and shapes that move through a world.

use alloc::vec::Vec;

use sinew_bvh::Tree;
use sinew_collide::Shape;
use sinew_math::{Aabb, DVec3, Pose, Vec3, min};

use super::{Hit, Query};
use crate::limits::{
    MAX_COORDINATE, MAX_SIZE, check_length, check_position, check_range, checked_pose,
};
use crate::{ColliderView, Error};

/// No collider is further than this from a position that is in range.
const LONGEST_RAY: f32 = 8.0 * MAX_COORDINATE as f32;
/// Metres of a ray that are traced first.
const FIRST_STRETCH: f32 = 4_096.0;
/// Metres by which a cast shape may stop short.
const CAST_TOLERANCE: f32 = 0.001;

impl<F: Fn(ColliderView<'_>) -> bool> Query<'_, F> {
    /// The nearest hit within `max_distance` metres, which may be infinite.
    ///
    /// `direction` may have any length. A solid shape that the ray starts in is not hit.
    ///
    /// # Errors
    ///
    /// If the origin is out of range, the direction is zero, the distance is negative, or any is NaN.
    pub fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<Vec3>,
        max_distance: f32,
    ) -> Result<Option<Hit>, Error> {
        let mut best = None;
        self.trace(origin.into(), direction.into(), max_distance, |hit| {
            hit.offer(&mut best);
            hit.distance
        })?;
        Ok(best)
    }

    /// Appends where a ray first meets each collider, nearest first.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    pub fn cast_ray_all(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<Vec3>,
        max_distance: f32,
        hits: &mut Vec<Hit>,
    ) -> Result<(), Error> {
        let earlier = hits.len();
        self.trace(origin.into(), direction.into(), max_distance, |hit| {
            hits.push(hit);
            f32::INFINITY
        })?;
        hits[earlier..].sort_unstable_by(Hit::order);
        Ok(())
    }

    /// What a convex shape first meets as it goes from `pose` by `travel`, without turning.
    ///
    /// What it touches or overlaps at the start is hit, at distance zero, only if it moves further
    /// in. So a shape can slide along a floor, and leave it.
    ///
    /// # Errors
    ///
    /// If the shape is not convex, or a value is NaN or out of range. The travel is at most
    /// [`MAX_SIZE`] long.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: &Pose,
        travel: impl Into<Vec3>,
    ) -> Result<Option<Hit>, Error> {
        shape.validate()?;
        let (shape, pose, travel) = (shape.view(), checked_pose(pose)?, travel.into());
        check_length("the length of a cast", travel, MAX_SIZE)?;
        if !shape.is_convex() || !shape.can_move() {
            return Err(Error::ConcaveCast);
        }
        let (bounds, length) = (shape.bounds(&pose).grown(CAST_TOLERANCE), travel.length());
        let (mut best, mut limit) = (None, 1.0);
        for tree in self.trees() {
            let visit = |leaf: sinew_bvh::Hit<Aabb>| {
                if let Some(view) = self.admit(leaf.index)
                    && let Some(hit) = view.shape().cast_shape(&view.pose(), shape, &pose, travel)
                {
                    Hit::new(
                        view,
                        hit.triangle,
                        hit.share * length,
                        hit.position,
                        hit.normal,
                    )
                    .offer(&mut best);
                    limit = min(hit.share * (1.0 + 1e-6), limit);
                }
                limit
            };
            tree.visit_sweep(&bounds, travel, visit)
                .map_err(|_| Error::Direction)?;
        }
        Ok(best)
    }

    /// Shows `visit` hits, and takes from it the distance beyond which it wants no more.
    fn trace(
        &self,
        origin: DVec3,
        direction: Vec3,
        max_distance: f32,
        mut visit: impl FnMut(Hit) -> f32,
    ) -> Result<(), Error> {
        check_position("each coordinate of a ray's origin", origin)?;
        check_range("a ray's length", max_distance, 0.0, f32::INFINITY)?;
        let direction = direction
            .as_dvec3()
            .try_normalize()
            .ok_or(Error::Direction)?
            .as_vec3();

        // The trees are `f32`, so the ray goes through them as a box that holds its rounding. That
        // grows with the distance, so a long ray goes in stretches, of which the near ones are thin.
        let (mut limit, mut from, mut reach) = (min(max_distance, LONGEST_RAY), 0.0, FIRST_STRETCH);
        loop {
            let (to, start) = (
                min(reach, limit),
                origin + direction.as_dvec3() * f64::from(from),
            );
            let length = (to - from) + 1e-6 * (to + 1.0);
            let start = Aabb::enclosing(start, start).grown(4.0 * f32::EPSILON * to);
            for tree in self.trees() {
                let visit = |leaf: sinew_bvh::Hit<Aabb>| {
                    if let Some(view) = self.admit(leaf.index)
                        && let Some(hit) =
                            view.shape()
                                .cast_ray(&view.pose(), origin, direction, min(limit, to))
                        && (hit.distance > from || from == 0.0)
                    {
                        let position = origin + direction.as_dvec3() * f64::from(hit.distance);
                        limit = min(
                            visit(Hit::new(
                                view,
                                hit.triangle,
                                hit.distance,
                                position,
                                hit.normal,
                            )),
                            limit,
                        );
                    }
                    min((limit * (1.0 + 1e-6) - from) / length * (1.0 + 1e-6), 1.0)
                };
                tree.visit_sweep(&start, direction * length, visit)
                    .map_err(|_| Error::Direction)?;
            }
            if limit <= to {
                return Ok(());
            }
            (from, reach) = (to, 64.0 * to);
        }
    }
}
