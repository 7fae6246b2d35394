//! What overlaps a shape, and what is near a shape or a point.

use alloc::vec::Vec;

use sinew_bvh::Tree;
use sinew_collide::Shape;
use sinew_math::{Aabb, DVec3, Pose, max, min};

use super::{Hit, Query};
use crate::limits::{MAX_COORDINATE, MAX_SIZE, check_position, check_range, checked_pose};
use crate::{ColliderId, ColliderView, Error};

impl<F: Fn(ColliderView<'_>) -> bool> Query<'_, F> {
    /// Appends the colliders that overlap a shape, in the order of their ids.
    ///
    /// # Errors
    ///
    /// If the shape or the pose is out of range, or NaN.
    pub fn overlap(
        &self,
        shape: &Shape,
        pose: &Pose,
        colliders: &mut Vec<ColliderId>,
    ) -> Result<(), Error> {
        let earlier = colliders.len();
        self.find_near(shape, pose, 0.0, |view, pose| {
            if view.shape().overlaps(&view.pose(), shape.view(), pose) {
                colliders.push(view.id());
            }
            false
        })?;
        colliders[earlier..].sort_unstable();
        Ok(())
    }

    /// Whether any collider overlaps a shape.
    ///
    /// # Errors
    ///
    /// As [`overlap`](Self::overlap).
    pub fn overlaps_any(&self, shape: &Shape, pose: &Pose) -> Result<bool, Error> {
        self.find_near(shape, pose, 0.0, |view, pose| {
            view.shape().overlaps(&view.pose(), shape.view(), pose)
        })
    }

    /// Appends, deepest first, where each collider is nearest to a shape or furthest inside it, if
    /// that is within `margin` metres. A mesh or a heightfield gives one for each triangle.
    ///
    /// # Errors
    ///
    /// As [`overlap`](Self::overlap), and if the margin is negative or above [`MAX_SIZE`].
    pub fn contacts(
        &self,
        shape: &Shape,
        pose: &Pose,
        margin: f32,
        hits: &mut Vec<Hit>,
    ) -> Result<(), Error> {
        let earlier = hits.len();
        self.for_each_contact(shape, pose, margin, |hit| hits.push(hit))?;
        hits[earlier..].sort_unstable_by(Hit::order);
        Ok(())
    }

    /// As [`contacts`](Self::contacts), with no list, and in an order that is not part of the state.
    ///
    /// # Errors
    ///
    /// As [`contacts`](Self::contacts).
    pub fn for_each_contact(
        &self,
        shape: &Shape,
        pose: &Pose,
        margin: f32,
        mut visit: impl FnMut(Hit),
    ) -> Result<(), Error> {
        check_range("a margin", margin, 0.0, MAX_SIZE)?;
        self.find_near(shape, pose, margin, |view, pose| {
            view.shape()
                .for_each_separation(&view.pose(), shape.view(), pose, margin, |found| {
                    visit(Hit::new(
                        view,
                        found.triangle,
                        found.distance,
                        found.positions[0],
                        found.normal,
                    ));
                });
            false
        })?;
        Ok(())
    }

    /// The nearest point of any collider's surface within `max_distance` metres, which may be
    /// infinite. From inside a solid shape the distance is negative, and the deepest wins.
    ///
    /// # Errors
    ///
    /// If the point is out of range, the distance is negative, or either is NaN.
    pub fn nearest_point(
        &self,
        point: impl Into<DVec3>,
        max_distance: f32,
    ) -> Result<Option<Hit>, Error> {
        let point = point.into();
        check_position("each coordinate of a point", point)?;
        check_range("the distance to search", max_distance, 0.0, f32::INFINITY)?;
        let max_distance = min(max_distance, 8.0 * MAX_COORDINATE as f32);
        // The trees are `f32`, so they are asked with room for the point's rounding.
        let (rough, rounding) = (
            point.as_vec3(),
            Aabb::enclosing(point, point).size().length(),
        );
        let reach = |best: Option<Hit>| {
            best.map_or(max_distance, |best| max(best.distance, 0.0)) * (1.0 + 1e-5)
                + rounding
                + 1e-4
        };
        let ask = |view: ColliderView<'_>, best: &mut Option<Hit>| {
            if let Some(near) =
                view.shape()
                    .nearest_point(&view.pose(), point, min(reach(*best), max_distance))
            {
                Hit::new(
                    view,
                    near.triangle,
                    near.distance,
                    near.position,
                    near.normal,
                )
                .offer(best);
            }
        };

        let mut best = None;
        for tree in self.trees() {
            // The nearest box gives a first answer, which leaves few others to try.
            let nearest_box =
                tree.nearest_point_where(rough, reach(best), |slot, _| self.admit(slot).is_some());
            let Ok(Some(first)) = nearest_box else {
                continue;
            };
            ask(
                self.state.view(&self.state.colliders[first.index]),
                &mut best,
            );
            tree.query(
                &Aabb::new(rough, rough).grown(reach(best)),
                |slot, bounds| {
                    if slot != first.index
                        && bounds.nearest_point(rough).distance(rough) <= reach(best)
                        && let Some(view) = self.admit(slot)
                    {
                        ask(view, &mut best);
                    }
                },
            );
        }
        Ok(best)
    }

    /// Whether `accept` accepts any collider whose box is within `margin` of a shape's.
    fn find_near(
        &self,
        shape: &Shape,
        pose: &Pose,
        margin: f32,
        mut accept: impl FnMut(ColliderView<'_>, &Pose) -> bool,
    ) -> Result<bool, Error> {
        shape.validate()?;
        let pose = checked_pose(pose)?;
        let bounds = shape
            .view()
            .bounds(&pose)
            .grown(margin)
            .placed_at(DVec3::ZERO);
        Ok(self.trees().any(|tree| {
            tree.find(&bounds, |slot, _| {
                self.admit(slot).is_some_and(|view| accept(view, &pose))
            })
            .is_some()
        }))
    }
}
