//! Rays, shape casts and overlaps, in Bevy's types.

use std::fmt;

use bevy_ecs::prelude::*;
use bevy_math::{Isometry3d, Vec3};
use sinew_physics::{ColliderView, Material, Pose, Shape};

use super::{Party, Physics};
use crate::Error;
use crate::convert::{from_position, from_vector, to_position, to_rotation, to_vector};

/// What a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity that has the collider, or the character.
    pub collider: Entity,
    /// The entity that has its body. For scenery with none, that is the same.
    pub body: Entity,
    /// For a mesh or a heightfield, the triangle's index.
    pub triangle: Option<u32>,
    /// Metres that a cast went; or else the gap, which is negative inside the collider.
    pub distance: f32,
    /// The point on the collider.
    pub position: Vec3,
    /// The collider's unit normal there.
    pub normal: Vec3,
    /// The collider's material there.
    pub material: Material,
}

/// Which colliders to ask about, and the questions. [`Physics::query`] starts one.
///
/// It sees bodies as the last step left them, not as they are shown. A filter may start another.
#[derive(Clone, Copy)]
#[must_use]
pub struct SpatialQuery<'a> {
    physics: &'a Physics,
    inner: sinew_physics::Query<'a>,
    filter: Option<&'a dyn Fn(Party) -> bool>,
}

impl Physics {
    /// Starts a question about all colliders but sensors.
    pub fn query(&self) -> SpatialQuery<'_> {
        SpatialQuery {
            physics: self,
            inner: self.world.query(),
            filter: None,
        }
    }

    /// [`SpatialQuery::cast_ray`], against all but sensors.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Result<Option<Hit>, Error> {
        self.query().cast_ray(origin, direction, max_distance)
    }
}

impl<'a> SpatialQuery<'a> {
    /// Only the colliders that are on one of these layers.
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.inner = self.inner.with_mask(mask);
        self
    }

    /// Sensors too.
    pub fn with_sensors(mut self) -> Self {
        self.inner = self.inner.with_sensors();
        self
    }

    /// Not the colliders of this entity's body. To leave out more than one, use a filter.
    pub fn without(mut self, body: Entity) -> Self {
        if let Ok(id) = self.physics.body_id(body) {
            self.inner = self.inner.without(id);
        }
        self
    }

    /// Only the colliders that `filter` accepts.
    pub fn with_filter(mut self, filter: &'a dyn Fn(Party) -> bool) -> Self {
        self.filter = Some(filter);
        self
    }

    /// The nearest hit within `max_distance` metres, which may be infinite. A solid shape that the ray starts
    /// in is not hit.
    ///
    /// # Errors
    ///
    /// If the direction is zero, or a value is NaN or out of range.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Result<Option<Hit>, Error> {
        let (origin, direction) = (to_position(origin), to_vector(direction));
        let hit = self.filtered().cast_ray(origin, direction, max_distance)?;
        Ok(hit.and_then(|hit| self.named(hit)))
    }

    /// Where a ray first meets each collider, nearest first.
    ///
    /// # Errors
    ///
    /// As [`cast_ray`](Self::cast_ray).
    pub fn cast_ray_all(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Result<Vec<Hit>, Error> {
        let (origin, direction, mut hits) = (to_position(origin), to_vector(direction), Vec::new());
        (self.filtered()).cast_ray_all(origin, direction, max_distance, &mut hits)?;
        Ok(hits.into_iter().filter_map(|hit| self.named(hit)).collect())
    }

    /// What a convex shape first meets as it goes from `pose` by `travel`, without turning.
    ///
    /// # Errors
    ///
    /// If the shape is not convex, or a value is NaN or out of range.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: impl Into<Isometry3d>,
        travel: Vec3,
    ) -> Result<Option<Hit>, Error> {
        let (pose, travel) = (to_pose(pose.into()), to_vector(travel));
        let hit = self.filtered().cast_shape(shape, &pose, travel)?;
        Ok(hit.and_then(|hit| self.named(hit)))
    }

    /// The colliders that overlap a shape, each once.
    ///
    /// # Errors
    ///
    /// If the shape or the pose is NaN or out of range.
    pub fn overlap(&self, shape: &Shape, pose: impl Into<Isometry3d>) -> Result<Vec<Party>, Error> {
        let (pose, mut ids) = (to_pose(pose.into()), Vec::new());
        self.filtered().overlap(shape, &pose, &mut ids)?;
        let world = &self.physics.world;
        Ok(Party::list(ids.iter().flat_map(|&id| world.collider(id))))
    }

    /// The nearest point of any collider's surface within `max_distance` metres, which may be infinite.
    ///
    /// # Errors
    ///
    /// If a value is NaN or out of range.
    pub fn nearest_point(&self, point: Vec3, max_distance: f32) -> Result<Option<Hit>, Error> {
        let hit = (self.filtered()).nearest_point(to_position(point), max_distance)?;
        Ok(hit.and_then(|hit| self.named(hit)))
    }

    fn filtered(&self) -> sinew_physics::Query<'a, impl Fn(ColliderView<'_>) -> bool> {
        let filter = self.filter;
        (self.inner).with_filter(move |it| filter.is_none_or(|accepts| accepts(Party::of(it))))
    }

    fn named(&self, hit: sinew_physics::Hit) -> Option<Hit> {
        let Party { collider, body } = Party::of(self.physics.world.collider(hit.collider).ok()?);
        Some(Hit {
            collider,
            body,
            triangle: hit.triangle,
            distance: hit.distance,
            position: from_position(hit.position),
            normal: from_vector(hit.normal),
            material: hit.material,
        })
    }
}

impl fmt::Debug for SpatialQuery<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(formatter)
    }
}

fn to_pose(pose: Isometry3d) -> Pose {
    let position = to_position(pose.translation.into());
    Pose::new(position, to_rotation(pose.rotation))
}
