//! Puts entities' colliders on the right bodies, at the right place and size.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use sinew_math::Vec3;
use sinew_physics::{BodyId, ColliderDef, ColliderId, Error};

use super::frame::Frame;
use super::scene::Node;
use super::{Collider, Physics};

/// The colliders that an entity has from a mesh. While they do not change, neither does the pointer.
pub(super) type MeshShapes = Arc<[ColliderDef]>;

pub(super) struct Record {
    pub ids: Vec<ColliderId>,
    owner: Entity,
    body: BodyId,
    /// What they were made from, unless the latest values were refused.
    source: Option<Source>,
}

struct Source {
    offset: Frame,
    has_collider: bool,
    mesh: Option<MeshShapes>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (
                it.offset,
                it.has_collider,
                it.mesh.as_ref().map(Arc::as_ptr),
            )
        };
        key(self) == key(other)
    }
}

impl Physics {
    /// It gives the entities whose bodies have lost, gained or changed a collider.
    pub(super) fn sync_colliders(
        &mut self,
        entity: Entity,
        node: Option<&Node<'_>>,
        collider: Option<Ref<Collider>>,
        mesh: Option<&MeshShapes>,
    ) -> [Option<Entity>; 2] {
        let wanted = (node.filter(|_| collider.is_some() || mesh.is_some()))
            .and_then(|node| Some((node, self.bodies.get(&node.owner)?.id)));
        let (mut record, mut left) = (self.colliders.remove(&entity), None);
        if let Some(old) = record.take_if(|old| wanted.is_none_or(|it| it.1 != old.body)) {
            self.remove_colliders(&old.ids);
            left = Some(old.owner);
        }
        let Some((node, body)) = wanted else {
            return [left, None];
        };
        let mut record = record.unwrap_or(Record {
            ids: Vec::new(),
            owner: node.owner,
            body,
            source: None,
        });
        let source = Source {
            offset: node.offset,
            has_collider: collider.is_some(),
            mesh: mesh.cloned(),
        };
        let is_changed = collider.as_ref().is_some_and(Ref::is_changed)
            || record.source.as_ref() != Some(&source);
        if is_changed {
            if mesh.is_none() && record.ids.len() > 1 {
                // Its pieces go, even if the `Collider` that is left is refused.
                self.remove_colliders(&record.ids.split_off(1));
            }
            let of_mesh = mesh.into_iter().flat_map(|shapes| shapes.iter());
            let defs = collider.iter().map(|it| &it.0).chain(of_mesh);
            let defs = defs.map(|def| placed(def, &node.offset, entity)).collect();
            let set = self.set_colliders(&mut record, defs);
            let name = if source.has_collider {
                "Collider"
            } else {
                "MeshCollider"
            };
            record.source = set.is_ok().then_some(source);
            self.note(entity, name, set);
        }
        self.colliders.insert(entity, record);
        [left, is_changed.then_some(node.owner)]
    }

    /// Colliders that are there keep their ids, and so their contacts.
    fn set_colliders(
        &mut self,
        record: &mut Record,
        defs: Vec<Result<ColliderDef, Error>>,
    ) -> Result<(), Error> {
        let count = defs.len();
        for (index, def) in defs.into_iter().enumerate() {
            match record.ids.get(index) {
                Some(&id) => self.world.set_collider(id, &def?)?,
                None => (record.ids).push(self.world.add_collider(record.body, &def?)?),
            }
        }
        self.remove_colliders(&record.ids.split_off(count));
        Ok(())
    }

    fn remove_colliders(&mut self, ids: &[ColliderId]) {
        for &id in ids {
            // Its only error is that it has gone with its body.
            let _ = self.world.remove_collider(id);
        }
    }
}

fn placed(def: &ColliderDef, offset: &Frame, entity: Entity) -> Result<ColliderDef, Error> {
    let Frame { pose, scale } =
        offset.inner(def.offset.translation, def.offset.rotation, Vec3::ONE);
    let offset = sinew_math::Transform::new(pose.position.as_vec3(), pose.rotation);
    let mut def = (def.clone().with_offset(offset)).with_user_data(entity.to_bits());
    if scale != Vec3::ONE {
        def.shape = def.shape.scaled(scale)?;
    }
    Ok(def)
}
