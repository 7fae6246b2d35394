//! Rays through a world.

use sinew_bvh::Tree;
use sinew_math::{Aabb, DVec3, Vec3, min};

use super::World;
use crate::limits::{MAX_POSITION, check_position, check_range};
use crate::{BodyId, ColliderView, Error};

/// No collider is further than this from a position that is in range.
const LONGEST_RAY: f32 = 8.0 * MAX_POSITION as f32;

/// Where a ray meets a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body.
    pub body: BodyId,
    /// The collider's [index](ColliderView::index) on it.
    pub collider: u32,
    /// For a mesh, the triangle's index.
    pub triangle: Option<u32>,
    /// Metres from the ray's origin.
    pub distance: f32,
    /// The point that was hit.
    pub position: DVec3,
    /// The surface's unit normal, on the side that the ray came from.
    pub normal: Vec3,
}

impl World {
    /// The nearest hit within `max_distance` metres, which may be infinite.
    ///
    /// `direction` may have any length. A primitive that the ray starts in is not hit. Of two hits
    /// that are as near, the one with the lower id is given.
    ///
    /// # Errors
    ///
    /// If the origin is out of range, the direction is zero, the distance is negative, or any is NaN.
    pub fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<Vec3>,
        max_distance: f32,
    ) -> Result<Option<RayHit>, Error> {
        self.cast_ray_where(origin, direction, max_distance, |_| true)
    }

    /// As [`cast_ray`](Self::cast_ray), among the colliders that `filter` accepts.
    ///
    /// The filter may cast rays of its own. Which colliders it is asked about, and in what order,
    /// is not part of the state.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    pub fn cast_ray_where(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<Vec3>,
        max_distance: f32,
        mut filter: impl FnMut(ColliderView<'_>) -> bool,
    ) -> Result<Option<RayHit>, Error> {
        let (state, origin) = (&self.state, origin.into());
        check_position("each coordinate of a ray's origin", origin)?;
        check_range("a ray's length", max_distance, 0.0, f32::INFINITY)?;
        let direction = direction
            .into()
            .as_dvec3()
            .try_normalize()
            .ok_or(Error::Direction)?
            .as_vec3();

        let mut best: Option<RayHit> = None;
        let mut limit = min(max_distance, LONGEST_RAY);
        for tree in [&state.broadphase.fixed, &state.broadphase.moving] {
            let bounds = tree.total_bounds();
            if !bounds.is_valid() {
                continue;
            }
            // The trees are `f32`, so the ray goes through them as a box that holds its rounding.
            let across =
                bounds.center().as_dvec3().distance(origin) as f32 + bounds.size().length();
            let length = min(limit, across) * (1.0 + 1e-6) + 1e-6;
            let start = Aabb::enclosing(origin, origin).grown(4.0 * f32::EPSILON * length);
            let visit = |leaf: sinew_bvh::Hit<Aabb>| {
                let view = ColliderView {
                    state,
                    collider: &state.colliders[leaf.index],
                };
                if filter(view)
                    && let Some(hit) = view
                        .shape()
                        .cast_ray(&view.pose(), origin, direction, limit)
                    && best.is_none_or(|best| {
                        hit.distance < limit
                            || (view.body_id(), view.index()) < (best.body, best.collider)
                    })
                {
                    limit = hit.distance;
                    best = Some(RayHit {
                        body: view.body_id(),
                        collider: view.index(),
                        triangle: hit.triangle,
                        distance: hit.distance,
                        position: origin + direction.as_dvec3() * f64::from(hit.distance),
                        normal: hit.normal,
                    });
                }
                min(limit / length * (1.0 + 1e-6), 1.0)
            };
            tree.visit_sweep(&start, direction * length, visit)
                .map_err(|_| Error::Direction)?;
        }
        Ok(best)
    }
}
