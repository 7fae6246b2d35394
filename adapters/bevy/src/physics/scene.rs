//! Reads from the components what an entity should be in physics.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;
use sinew_physics::{BodyKind, CharacterDef};

use super::frame::{Frame, Lineage, Parents, climb};
use super::{Character, CharacterControl, Collider, Joint, RigidBody};
use crate::Error;

/// A disabled entity has nothing in physics, but still places its children and owns their colliders.
pub(super) type All<'w, 's, Data, Filter = ()> = Query<'w, 's, Data, (Allow<Disabled>, Filter)>;

#[derive(SystemParam)]
pub(crate) struct Scene<'w, 's> {
    pub(super) parents: Parents<'w, 's>,
    pub(super) children: All<'w, 's, &'static Children>,
    pub(super) transforms: All<'w, 's, &'static Transform>,
    pub(super) colliders: Query<'w, 's, Ref<'static, Collider>>,
    pub(super) controls: Query<'w, 's, &'static CharacterControl>,
    pub(super) joints: Query<'w, 's, &'static Joint>,
    bodies: All<'w, 's, &'static RigidBody>,
    characters: All<'w, 's, &'static Character>,
    #[cfg(feature = "nav")]
    agents: All<'w, 's, (), With<crate::NavAgent>>,
    disabled: Query<'w, 's, (), With<Disabled>>,
}

/// The body that an entity's components ask for.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Rigid(RigidBody),
    Character(&'a CharacterDef),
}

/// An entity that should have a body or colliders, and where.
pub(super) struct Node<'a> {
    /// Scenery, which is a collider with no body over it, has a static body of its own.
    pub role: Option<Role<'a>>,
    pub local: Transform,
    pub parent: Frame,
    pub depth: usize,
    /// Whether an ancestor is a body that can move.
    pub is_nested: bool,
    /// Whose body its colliders are on.
    pub owner: Entity,
    /// Where it is on that body, and its whole scale.
    pub offset: Frame,
}

impl Scene<'_, '_> {
    pub(super) fn role(&self, entity: Entity) -> Option<Role<'_>> {
        if let Ok(character) = self.characters.get(entity) {
            return Some(Role::Character(&character.0));
        }
        let body = self.bodies.get(entity).ok().copied();
        #[cfg(feature = "nav")]
        let body = body.or_else(|| self.agents.contains(entity).then(RigidBody::kinematic));
        body.map(Role::Rigid)
    }

    /// Overwrites `lineage`. For an entity that is gone or disabled, that is empty.
    pub(super) fn climb(&self, entity: Entity, lineage: &mut Lineage) -> Result<(), Error> {
        if self.disabled.contains(entity) {
            lineage.clear();
            return Ok(());
        }
        let transform_of = |it| self.transforms.get(it).ok().copied();
        climb(entity, &self.parents, transform_of, lineage)
    }

    /// What the first of a lineage should be, if anything.
    pub(super) fn node(&self, lineage: &Lineage, has_shape: bool) -> Option<Node<'_>> {
        let (&(entity, local), ancestors) = lineage.split_first()?;
        let role = self.role(entity);
        if role.is_none() && !has_shape {
            return None;
        }
        let owner = lineage.iter().position(|it| self.role(it.0).is_some());
        let (below, above) = lineage.split_at(owner.unwrap_or(0));
        let can_move = |it: &(Entity, Transform)| match self.role(it.0) {
            Some(Role::Rigid(body)) => body.kind != BodyKind::Static,
            role => role.is_some(),
        };
        Some(Node {
            role: role.or_else(|| owner.is_none().then(|| Role::Rigid(RigidBody::fixed()))),
            local,
            parent: Frame::IDENTITY.down(ancestors),
            depth: ancestors.len(),
            is_nested: ancestors.iter().any(can_move),
            owner: above[0].0,
            offset: Frame::scaled(Frame::IDENTITY.down(above).scale).down(below),
        })
    }
}
