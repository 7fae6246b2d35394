//! Colliders that children put on the body of their root.

use serde::{Deserialize, Serialize};
use sinew_math::Transform;
use sinew_physics::{BodyDef, BodyId, ColliderDef, ColliderId};

use super::state::Record;
use super::{Entity, Error, Parts, Presence, World};

/// Where an entity's collider was last put.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Mount {
    body: BodyId,
    offset: Transform,
    /// `None` if the body refused it.
    pub collider: Option<ColliderId>,
}

impl World {
    /// Gives an entity a collider in place of any that it has, or takes that away. It is on the body of
    /// the entity's [root](Self::root) for as long as that has one. Its user data is the entity.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or physics refuses the collider.
    pub fn set_collider(
        &mut self,
        entity: Entity,
        collider: Option<&ColliderDef>,
    ) -> Result<(), Error> {
        if !self.keeps(entity, Parts::PHYSICS)? {
            return Ok(());
        }
        if let Some(collider) = collider {
            sinew_physics::World::new()
                .add_body(&BodyDef::fixed().with_collider(collider.clone()))?;
            self.state.defs.colliders.set(entity.id, collider.clone());
        } else {
            self.state.defs.colliders.remove(entity.id);
        }
        self.unmount(entity);
        self.refresh(entity);
        Ok(())
    }

    /// The collider that [`set_collider`](Self::set_collider) gave an entity, while that is on a body.
    pub fn collider(&self, entity: Entity) -> Option<ColliderId> {
        self.state
            .ledger
            .mounts
            .get(entity.id)
            .filter(|_| self.contains(entity))?
            .collider
    }

    /// The entity that a collider is of: the child that put it there, or else its body's.
    pub fn entity_of(&self, collider: ColliderId) -> Option<Entity> {
        let mounted = self
            .physics
            .collider(collider)
            .ok()
            .and_then(|it| self.mounted(collider, it.user_data()));
        mounted.or_else(|| self.entity_of_body(collider.body()))
    }

    pub(super) fn mounted(&self, collider: ColliderId, user_data: u64) -> Option<Entity> {
        Some(Entity::from_bits(user_data)).filter(|&it| self.collider(it) == Some(collider))
    }

    pub(super) fn refresh_collider(&mut self, entity: Entity, record: &Record) {
        let Some(def) = self.state.defs.colliders.get(entity.id) else {
            return;
        };
        let bonds = self.line(entity).filter_map(|it| self.bond(it));
        let offset = bonds.fold(def.offset, |offset, bond| self.reach(bond) * offset);
        let Some(body) = self
            .body(self.root(entity))
            .filter(|_| record.presence != Presence::Hidden)
        else {
            return self.unmount(entity);
        };
        let old = self
            .state
            .ledger
            .mounts
            .get(entity.id)
            .filter(|it| it.body == body)
            .copied();
        if old.is_some_and(|it| it.offset == offset) {
            return;
        }
        let def = def
            .clone()
            .with_offset(offset)
            .with_user_data(entity.to_bits());
        let result = if let Some(collider) = old.and_then(|it| it.collider) {
            self.physics.set_collider(collider, &def).map(|()| collider)
        } else {
            self.unmount(entity);
            self.physics.add_collider(body, &def)
        };
        let collider = self.note(entity, result).or(old.and_then(|it| it.collider));
        self.state.ledger.mounts.set(
            entity.id,
            Mount {
                body,
                offset,
                collider,
            },
        );
    }

    fn unmount(&mut self, entity: Entity) {
        if let Some(Mount {
            collider: Some(collider),
            ..
        }) = self.state.ledger.mounts.remove(entity.id)
        {
            let removed = self.physics.remove_collider(collider);
            self.note(entity, removed);
        }
    }

    pub(super) fn unmount_family(&mut self, entity: Entity) {
        self.unmount(entity);
        self.for_each_child(entity, Self::unmount_family);
    }
}
