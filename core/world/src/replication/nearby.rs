//! What a client must predict, and what a shooter saw.

use alloc::vec::Vec;

use sinew_physics::math::min;
use sinew_physics::{BodyId, BodyKind, ColliderId, DVec3, Pose, Shape, Vec3, World};
use sinew_replicate::{Action, NetId, Step, Surroundings};

use super::physics::cast;
use super::{Body, Error, Physics};

/// Metres round a body, besides what it covers in its client's lead, in which others are predicted.
const MARGIN: f32 = 1.5;
const MAX_REACH: f32 = 50.0;

/// What a ray met in the world as a client was shown it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenHit {
    /// The entity, unless it met the level.
    pub entity: Option<NetId>,
    /// Metres along the ray.
    pub distance: f32,
    /// The surface's unit normal.
    pub normal: Vec3,
}

impl Physics {
    /// Looks round each of the client's own bodies, and floods on along contacts, joints and grounds.
    pub(super) fn surroundings(&mut self, surroundings: &mut Surroundings<'_>) {
        let (own, mut place) = (surroundings.count(), 0);
        while let Some(entity) = surroundings.get(place) {
            if let Ok(tie) = self.ties.get(cast(entity)) {
                self.found.extend(tie.ends.into_iter().flatten());
            }
            // The only error is that it has no body, or one at the very edge of the world.
            let _ = self.find_near(self.body(entity), place < own, surroundings.lead());
            // The order of contacts is no part of the state.
            self.found.sort_unstable();
            self.found
                .drain(..)
                .for_each(|entity| surroundings.add(entity));
            place += 1;
        }
    }

    fn find_near(&mut self, id: BodyId, is_own: bool, lead: f32) -> Result<(), Error> {
        colliders_near(&self.world, (id, is_own), lead, &mut self.colliders)?;
        let mut found = core::mem::take(&mut self.found);
        found.extend(
            self.colliders
                .iter()
                .filter_map(|it| self.entity(it.body())),
        );
        let joints = self.world.joints_of(id).into_iter().flatten();
        found.extend(joints.filter_map(|joint| self.tie_entity(joint.id())));
        self.found = found;
        Ok(())
    }

    /// The nearest hit of a ray, with each body where the action's sender [saw](Step::seen) it. It passes
    /// through sensors and the acting entity. Its cost grows with the number of entities.
    ///
    /// # Errors
    ///
    /// As [`World::cast_ray`](sinew_physics::World::cast_ray).
    pub fn cast_ray_as_seen(
        &self,
        step: &Step<'_>,
        action: &Action<impl Sized>,
        (origin, direction): (DVec3, Vec3),
        max_distance: f32,
    ) -> Result<Option<SeenHit>, Error> {
        let level = self
            .world
            .query()
            .with_filter(|it| self.entity(it.body_id()).is_none());
        let mut best = level
            .cast_ray(origin, direction, max_distance)?
            .map(|hit| SeenHit {
                entity: None,
                distance: hit.distance,
                normal: hit.normal,
            });
        let direction = direction.as_dvec3().normalize().as_vec3();
        for entity in self
            .bodies
            .iter()
            .map(|it| cast(it.0))
            .filter(|&it| it != action.entity)
        {
            let (id, seen) = (self.body(entity), step.seen::<Body>(action, entity));
            let colliders = self.world.colliders(id).into_iter().flatten();
            for collider in colliders.filter(|it| it.response() != sinew_physics::Response::Sensor)
            {
                let pose = seen.map_or(collider.pose(), |body| body.pose() * collider.offset());
                let reach = best.map_or(max_distance, |best| best.distance);
                if let Some(hit) = collider.shape().cast_ray(&pose, origin, direction, reach) {
                    best = Some(SeenHit {
                        entity: Some(entity),
                        distance: hit.distance,
                        normal: hit.normal,
                    });
                }
            }
        }
        Ok(best)
    }
}

/// Lists what a body touches or stands on, and for a client's own all that it may soon reach.
pub(crate) fn colliders_near(
    world: &World,
    (id, is_own): (BodyId, bool),
    lead: f32,
    colliders: &mut Vec<ColliderId>,
) -> Result<(), sinew_physics::Error> {
    colliders.clear();
    let body = world.body(id)?;
    let character = world.character(id).ok();
    if is_own {
        let speed = character
            .map_or(body.velocity(), |it| it.velocity())
            .length();
        let reach = min(MARGIN + speed * lead, MAX_REACH);
        for collider in world.colliders(id)? {
            let sphere = Shape::sphere(collider.shape().outer_radius() + reach);
            let center = Pose::at(collider.pose().position);
            world
                .query()
                .with_sensors()
                .overlap(&sphere, &center, colliders)?;
        }
    }
    if body.kind() == BodyKind::Dynamic || character.is_some() {
        let touching = world
            .contacts_of(id)?
            .flat_map(|it| it.colliders())
            .map(|it| it.id());
        let wheels = world.vehicle(id).into_iter().flat_map(|it| it.wheels());
        let grounds = wheels
            .map(|it| it.ground())
            .chain(character.map(|it| it.ground()));
        colliders.extend(touching.chain(grounds.flatten().map(|it| it.collider)));
    }
    Ok(())
}
