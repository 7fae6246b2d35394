//! A world whose bodies and joints are entities.

use alloc::vec::Vec;

use sinew_physics::{BodyId, ColliderId, JointId, Pose, Vec3, World};
use sinew_replicate::{NetId, Step};
use sinew_state::{Arena, Handle};

use super::{Error, Level, Prefab, Tie};

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub prefab: u16,
    pub is_pinned: bool,
}

#[derive(Debug, Default)]
pub(super) struct Snapshot {
    world: sinew_physics::Snapshot,
    bodies: Arena<Member>,
    ties: Arena<Tie>,
}

/// The same id, for another kind of thing.
pub(super) const fn cast<A, B>(id: Handle<A>) -> Handle<B> {
    Handle::from_bits(id.to_bits())
}

/// A world whose bodies and joints are entities. Their ids in it follow from the entities', so they are
/// the same on the server and on every client.
#[derive(Debug, Default)]
pub struct Physics {
    pub(super) world: World,
    pub(super) prefabs: Vec<Prefab>,
    /// The first index of a body, and of a joint, that is not the level's.
    first: [u32; 2],
    pub(super) bodies: Arena<Member>,
    pub(super) ties: Arena<Tie>,
    pub(super) colliders: Vec<ColliderId>,
    pub(super) found: Vec<NetId>,
}

impl Physics {
    pub(super) fn load(&mut self, Level { world, prefabs }: Level) {
        let bodies = world.bodies().last().map_or(0, |it| it.id().index() + 1);
        let joints = world.joints().last().map_or(0, |it| it.id().index() + 1);
        *self = Self {
            world,
            prefabs,
            first: [bodies, joints],
            ..Self::default()
        };
    }

    /// The world.
    pub const fn world(&self) -> &World {
        &self.world
    }

    /// The world, to push bodies and steer characters in. What is added or redefined here is not sent.
    pub const fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The id that an entity's body has, if it has one.
    pub const fn body(&self, entity: NetId) -> BodyId {
        BodyId::new(
            entity.index().saturating_add(self.first[0]),
            entity.generation(),
        )
    }

    /// The id that an entity's joint has, if it has one.
    pub const fn joint(&self, entity: NetId) -> JointId {
        JointId::new(
            entity.index().saturating_add(self.first[1]),
            entity.generation(),
        )
    }

    /// The entity that a body is, unless it is the level's.
    pub fn entity(&self, body: BodyId) -> Option<NetId> {
        let entity = NetId::new(body.index().checked_sub(self.first[0])?, body.generation());
        self.prefab(entity).map(|_| entity)
    }

    pub(super) fn tie_entity(&self, joint: JointId) -> Option<NetId> {
        Some(NetId::new(
            joint.index().checked_sub(self.first[1])?,
            joint.generation(),
        ))
    }

    /// The prefab of an entity that is a body.
    pub fn prefab(&self, entity: NetId) -> Option<u16> {
        self.bodies
            .get(cast(entity))
            .ok()
            .map(|member| member.prefab)
    }

    /// Every entity that is a joint, by id.
    pub fn ties(&self) -> impl Iterator<Item = (NetId, &Tie)> {
        self.ties.iter().map(|(id, tie)| (cast(id), tie))
    }

    /// Makes an entity, fresh from [`Step::spawn`] or [`Step::spawn_from`], a body.
    ///
    /// # Errors
    ///
    /// If the prefab is missing or a joint, the entity is already a body, or the pose is refused.
    pub fn add(&mut self, entity: NetId, prefab: u16, pose: Pose) -> Result<BodyId, Error> {
        let (id, world) = (self.body(entity), &mut self.world);
        match self.prefabs.get_mut(usize::from(prefab)) {
            Some(Prefab::Character(def)) => {
                def.pose = pose;
                world.add_character_with_id(id, def)?;
            }
            Some(Prefab::Body(def) | Prefab::Vehicle(def, _)) => {
                def.pose = pose;
                world.add_body_with_id(id, def)?;
            }
            _ => return Err(Error::Prefab(prefab)),
        }
        if let Prefab::Vehicle(_, def) = &self.prefabs[usize::from(prefab)]
            && let Err(error) = world.set_vehicle(id, def)
        {
            world.remove_body(id)?;
            return Err(error.into());
        }
        let is_pinned = false;
        // Its index was free in the world, and so is here.
        let _ = self
            .bodies
            .insert_at(cast(entity), Member { prefab, is_pinned });
        Ok(id)
    }

    /// Makes a fresh entity a joint between two others, at a point on each in its own frame. It is
    /// despawned when it breaks, or when either of them is.
    ///
    /// # Errors
    ///
    /// If the prefab is not a joint, or the entity already is one.
    pub fn tie(
        &mut self,
        entity: NetId,
        prefab: u16,
        ends: [NetId; 2],
        anchors: [impl Into<Vec3>; 2],
    ) -> Result<(), Error> {
        let tie = Tie {
            prefab,
            ends: ends.map(Some),
            anchors: anchors.map(Into::into),
        };
        self.insert_tie(entity, tie)
    }

    pub(super) fn insert_tie(&mut self, entity: NetId, tie: Tie) -> Result<(), Error> {
        let Some(Prefab::Joint(_)) = self.prefabs.get(usize::from(tie.prefab)) else {
            return Err(Error::Prefab(tie.prefab));
        };
        let inserted = self.ties.insert_at(cast(entity), tie);
        inserted
            .map(drop)
            .map_err(|error| sinew_physics::Error::Joint(error).into())
    }

    pub(super) fn remove(&mut self, entity: NetId) {
        // The only error of each is that it is not there.
        if self.bodies.remove(cast(entity)).is_ok() {
            let _ = self.world.remove_body(self.body(entity));
        }
        if self.ties.remove(cast(entity)).is_ok() {
            let _ = self.world.remove_joint(self.joint(entity));
        }
    }

    /// Joints are made only here, since a client may be given one before its bodies.
    fn make_joints(&mut self, step: &mut Step<'_>) -> Result<(), Error> {
        let mut result = Ok(());
        for (id, tie) in self.ties.iter() {
            let (entity, joint) = (cast(id), self.joint(cast(id)));
            let ends = tie
                .ends
                .map(|end| end.filter(|&end| self.prefab(end).is_some()));
            match (ends, &self.prefabs[usize::from(tie.prefab)]) {
                _ if self.world.joint(joint).is_ok() => {}
                ([Some(a), Some(b)], Prefab::Joint(def)) => {
                    let (mut def, bodies) = (*def, [self.body(a), self.body(b)]);
                    [def.frames[0].translation, def.frames[1].translation] = tie.anchors;
                    if let Err(error) = self.world.add_joint_with_id(joint, bodies, &def) {
                        step.despawn(entity);
                        result = Err(error.into());
                    }
                }
                _ if step.is_server() => step.despawn(entity),
                _ => {}
            }
        }
        result
    }

    pub(super) fn step(&mut self, step: &mut Step<'_>) -> Result<(), Error> {
        let joined = self.make_joints(step);
        self.world.set_tick(step.tick() - 1);
        self.world.step(step.seconds())?;
        let events = self.world.events();
        for entity in events
            .broken()
            .iter()
            .filter_map(|it| self.tie_entity(it.joint))
        {
            step.despawn(entity);
        }
        // A character's gait can change while it stands where it is.
        let walkers = self.world.characters().map(|it| it.id());
        let bodies = events
            .moved()
            .iter()
            .chain(events.slept())
            .copied()
            .chain(walkers);
        bodies
            .filter_map(|body| self.entity(body))
            .for_each(|entity| step.touch(entity));
        joined
    }

    pub(super) fn snapshot_into(&self, snapshot: &mut Snapshot) {
        self.world.snapshot_into(&mut snapshot.world);
        snapshot.bodies.clone_from(&self.bodies);
        snapshot.ties.clone_from(&self.ties);
    }

    pub(super) fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(&snapshot.world);
        self.bodies.clone_from(&snapshot.bodies);
        self.ties.clone_from(&snapshot.ties);
    }
}
