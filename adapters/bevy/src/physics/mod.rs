//! The physics world as a resource, and what ties each of its parts to an entity.
//!
//! No id is kept in a component, where it could be cloned, or removed by itself. The records here are
//! the only link, and [`sync`] works out from the components alone what each should be.

mod bodies;
mod colliders;
mod components;
mod frame;
mod jobs;
mod joints;
#[cfg(feature = "mesh")]
mod meshes;
mod messages;
mod query;
mod scene;
pub(crate) mod step;
pub(crate) mod sync;
pub(crate) mod transforms;

use std::collections::BTreeSet;
use std::fmt;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sinew_physics::{BodyId, ColliderId, Hooks, JointId, JointView};

pub use self::components::*;
#[cfg(feature = "mesh")]
pub use self::meshes::{Fit, MeshCollider};
pub use self::messages::*;
pub use self::query::{Hit, SpatialQuery};
use crate::convert::{to_position, to_vector};
use crate::{Error, Fault};

/// The physics world, by entity: forces, queries and what touches what.
///
/// It learns of new, changed and removed components before and after the game's systems in each fixed step,
/// and once in each frame before `Update`. One that is inserted in its place takes in the entities that are there.
#[derive(Resource, Default)]
pub struct Physics {
    world: sinew_physics::World,
    hooks: Option<Box<dyn Hooks + Send>>,
    bodies: EntityHashMap<bodies::Record>,
    colliders: EntityHashMap<colliders::Record>,
    joints: EntityHashMap<JointId>,
    /// Joints that lack a body.
    waiting_joints: BTreeSet<Entity>,
    /// Entities whose `Transform` has placed a body or a collider. Each stays until it loses that.
    watched: EntityHashSet,
    /// Bodies that moved in the last step, or have a target for the next.
    moving: Vec<Entity>,
    /// Whether this sync has removed one of those.
    has_lost_moving: bool,
    /// Bodies under one that can move, each after its number of ancestors.
    nested: BTreeSet<(usize, Entity)>,
    /// Bodies whose next edit is a jump.
    teleports: EntityHashSet,
    /// Until its first sync, every entity is new to it.
    has_synced: bool,
    /// Whether a step follows the next sync at once.
    is_stepping: bool,
    faults: Vec<Fault>,
}

/// Forces and impulses wake a dynamic body, and do nothing to any other. Vectors are along the world's axes.
/// An impulse adds to any [`Velocity`] that is written before the next step.
impl Physics {
    /// The world itself. The user data of its bodies, colliders and joints are their entities' bits.
    pub const fn world(&self) -> &sinew_physics::World {
        &self.world
    }

    /// The same, for its settings and for calls that have no form here. Add, remove and place things as
    /// components.
    pub const fn world_mut(&mut self) -> &mut sinew_physics::World {
        &mut self.world
    }

    /// Sets gravity, which is by default 9.81 m/s² down.
    ///
    /// # Errors
    ///
    /// If it is NaN or too strong.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<(), Error> {
        Ok(self.world.set_gravity(to_vector(gravity))?)
    }

    /// Gives each step a say over the colliders that are made `with_hooked`.
    pub fn set_hooks(&mut self, hooks: impl Hooks + Send + 'static) {
        self.hooks = Some(Box::new(hooks));
    }

    /// The id of an entity's body or character.
    ///
    /// # Errors
    ///
    /// If it has none.
    pub fn body_id(&self, entity: Entity) -> Result<BodyId, Error> {
        let id = self.bodies.get(&entity).map(|record| record.id);
        id.ok_or(Error::Lacks(entity, "body"))
    }

    /// The ids of an entity's own colliders. A mesh in pieces has several.
    pub fn collider_ids(&self, entity: Entity) -> &[ColliderId] {
        self.colliders.get(&entity).map_or(&[], |it| &it.ids)
    }

    /// An entity's joint, with its angles and its load.
    ///
    /// # Errors
    ///
    /// If it has none, or that waits for a body.
    pub fn joint(&self, entity: Entity) -> Result<JointView<'_>, Error> {
        let id = self.joints.get(&entity);
        Ok(self
            .world
            .joint(*id.ok_or(Error::Lacks(entity, "joint"))?)?)
    }

    /// The colliders of other bodies that an entity's body touches, each once.
    pub fn touching(&self, entity: Entity) -> Vec<Party> {
        let Ok(id) = self.body_id(entity) else {
            return Vec::new();
        };
        let contacts = self.world.contacts_of(id).into_iter().flatten();
        let colliders = contacts.flat_map(|contact| contact.colliders());
        Party::list(colliders.filter(|collider| collider.body_id() != id))
    }

    /// What is in an entity's sensor; or, for another collider, the sensors that it is in.
    pub fn sensed(&self, entity: Entity) -> Vec<Party> {
        let ids = self.collider_ids(entity).iter();
        Party::list(ids.flat_map(|&id| self.world.sensed(id)).flatten())
    }

    /// Has a kinematic body jump to the `Transform` that it was just given, and not sweep there.
    pub fn teleport(&mut self, entity: Entity) {
        self.teleports.insert(entity);
    }

    /// Pushes a body's centre of mass throughout the next step, in newtons.
    ///
    /// # Errors
    ///
    /// If the entity has no body, or a value is NaN or too great.
    pub fn add_force(&mut self, entity: Entity, force: Vec3) -> Result<(), Error> {
        let id = self.body_id(entity)?;
        Ok(self.world.add_force(id, to_vector(force))?)
    }

    /// Pushes a body at a position in the world throughout the next step.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn add_force_at(&mut self, entity: Entity, force: Vec3, at: Vec3) -> Result<(), Error> {
        let (id, force) = (self.body_id(entity)?, to_vector(force));
        Ok(self.world.add_force_at(id, force, to_position(at))?)
    }

    /// Turns a body throughout the next step, in newton metres.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn add_torque(&mut self, entity: Entity, torque: Vec3) -> Result<(), Error> {
        let id = self.body_id(entity)?;
        Ok(self.world.add_torque(id, to_vector(torque))?)
    }

    /// Strikes a body's centre of mass, in newton seconds.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn apply_impulse(&mut self, entity: Entity, impulse: Vec3) -> Result<(), Error> {
        self.strike(entity, |world, id| {
            world.apply_impulse(id, to_vector(impulse))
        })
    }

    /// Strikes a body at a position in the world.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn apply_impulse_at(
        &mut self,
        entity: Entity,
        impulse: Vec3,
        at: Vec3,
    ) -> Result<(), Error> {
        let (impulse, at) = (to_vector(impulse), to_position(at));
        self.strike(entity, |world, id| world.apply_impulse_at(id, impulse, at))
    }

    /// Changes a body's angular momentum, in newton metre seconds.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn apply_angular_impulse(&mut self, entity: Entity, impulse: Vec3) -> Result<(), Error> {
        let impulse = to_vector(impulse);
        self.strike(entity, |world, id| world.apply_angular_impulse(id, impulse))
    }

    fn note(&mut self, entity: Entity, name: &'static str, result: Result<(), impl Into<Error>>) {
        self.faults.extend(Fault::of(entity, name, result));
    }
}

/// It shows the size of each of its tables, all of which are empty when no entity is left.
impl fmt::Debug for Physics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Physics"))
            .field("bodies", &self.bodies.len())
            .field("colliders", &self.colliders.len())
            .field("joints", &self.joints.len())
            .field("waiting_joints", &self.waiting_joints.len())
            .field("watched", &self.watched.len())
            .field("moving", &self.moving.len())
            .field("nested", &self.nested.len())
            .field("teleports", &self.teleports.len())
            .finish_non_exhaustive()
    }
}
