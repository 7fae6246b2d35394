//! Joints between entities.

use serde::{Deserialize, Serialize};
use sinew_physics::{JointDef, JointId};

use super::{Entity, Error, Parts, World};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub ends: [Entity; 2],
    pub def: JointDef,
}

impl World {
    /// Makes an entity a joint between two, of which it may be one, or takes its joint away. The joint acts
    /// while both have bodies in physics. It is taken away when it breaks, or either end is despawned.
    ///
    /// # Errors
    ///
    /// If an entity is not there, the ends are the same, or physics refuses the joint.
    pub fn set_joint(
        &mut self,
        entity: Entity,
        joint: Option<([Entity; 2], &JointDef)>,
    ) -> Result<(), Error> {
        joint
            .iter()
            .flat_map(|it| it.0)
            .try_for_each(|end| self.record(end).map(drop))?;
        self.tie(
            entity,
            joint.map(|(ends, &def)| Joint { ends, def }).as_ref(),
        )
    }

    /// An entity's joint, while that is in physics.
    pub fn joint(&self, entity: Entity) -> Option<JointId> {
        self.physics.joint(entity.handle()).ok().map(|it| it.id())
    }

    /// The entities that an entity's joint joins.
    pub fn joint_ends(&self, entity: Entity) -> Option<[Entity; 2]> {
        self.joint_now(entity).map(|it| it.ends)
    }

    /// With what the host has changed in physics.
    pub(crate) fn joint_now(&self, entity: Entity) -> Option<Joint> {
        let joint = *self
            .state
            .defs
            .joints
            .get(entity.id)
            .filter(|_| self.contains(entity))?;
        Some(
            self.physics
                .joint(entity.handle())
                .map_or(joint, |it| Joint {
                    def: *it.def(),
                    ..joint
                }),
        )
    }

    /// The joints of which an entity is an end.
    pub(crate) fn joints_of(&self, end: Entity) -> impl Iterator<Item = Entity> {
        self.state
            .ledger
            .ties
            .of(end.id)
            .filter_map(|(id, ())| self.holder(id))
    }

    /// The ends need not be there yet: a client may be given a joint first.
    pub(crate) fn tie(&mut self, entity: Entity, joint: Option<&Joint>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::PHYSICS)? {
            return Ok(());
        }
        if let Some(Joint { ends, def }) = joint {
            def.validate().map_err(sinew_physics::Error::from)?;
            if ends[0].id == ends[1].id {
                return Err(sinew_physics::Error::SelfJoint.into());
            }
        }
        if let Some(old) = self.state.defs.joints.remove(entity.id) {
            old.0
                .ends
                .iter()
                .for_each(|end| self.state.ledger.ties.remove(end.id, entity.id));
            // Its only error is that an end is out of physics, or that it has broken.
            let _ = self.physics.remove_joint(entity.handle());
        }
        if let Some(joint) = joint {
            joint
                .ends
                .iter()
                .for_each(|end| self.state.ledger.ties.set(end.id, entity.id, ()));
            self.state.defs.joints.set(entity.id, *joint);
            self.make_joint(entity);
        }
        Ok(())
    }

    fn make_joint(&mut self, entity: Entity) {
        if let Some(&Joint { ends, def }) = self.state.defs.joints.get(entity.id)
            && let [Some(first), Some(second)] = ends.map(|end| self.body(end))
            && self.joint(entity).is_none()
        {
            let added = self
                .physics
                .add_joint_with_id(entity.handle(), [first, second], &def);
            self.note(entity, added);
        }
    }

    pub(super) fn make_joints_of(&mut self, end: Entity) {
        self.visit(
            |world, list| list.extend(world.joints_of(end)),
            Self::make_joint,
        );
    }

    /// Before an end leaves physics, and takes its joints with it.
    pub(super) fn keep_joints_of(&mut self, end: Entity) {
        self.visit(
            |world, list| list.extend(world.joints_of(end)),
            |world, entity| {
                let (now, joints) = (world.joint_now(entity), &mut world.state.defs.joints);
                if let Some(now) =
                    now.filter(|now| joints.get(entity.id).is_some_and(|it| it.def != now.def))
                {
                    joints.set(entity.id, now);
                }
            },
        );
    }

    pub(super) fn untie(&mut self, entity: Entity) {
        // Taking a joint away can fail only for an entity that is not there.
        let _ = self.tie(entity, None);
    }
}
