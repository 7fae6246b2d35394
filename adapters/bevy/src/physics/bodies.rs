//! Adds, changes, places and removes the bodies and characters of entities.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sinew_math::{Pose, Vec3};
use sinew_physics::{BodyDef, BodyId, BodyKind, CharacterDef, CharacterInput, Error, World};

use super::frame::Frame;
use super::scene::{Node, Role};
use super::{CharacterControl, Physics, RigidBody, Velocity};
use crate::convert::{from_vector, to_entity, to_vector};

pub(super) struct Record {
    pub id: BodyId,
    applied: Applied,
    /// How many steps had been taken when it was added.
    pub birth: u64,
    /// Its `Transform`, as it was last read or written for a step. Any other value is the game's edit.
    pub local: Transform,
    /// Its parent's frame, likewise.
    pub parent: Frame,
    /// Its [`Velocity`], likewise.
    pub velocity: Velocity,
    /// What impulses have added to its velocity, and how many steps had been taken then.
    kick: (Velocity, u64),
    /// Its body's pose, as that was last read or set.
    pub simulated: Pose,
    /// It is shown between these.
    pub previous: Pose,
    pub current: Pose,
    /// Where its `Transform` has sent a kinematic body.
    pub target: Option<Pose>,
    /// Whether it is in [`Physics::moving`].
    pub is_moving: bool,
    /// Its number of ancestors, if it is in [`Physics::nested`].
    pub nesting: Option<usize>,
}

/// The values that physics has accepted.
enum Applied {
    Rigid(RigidBody),
    Character(Box<CharacterDef>),
}

impl Record {
    fn is_character(&self) -> bool {
        matches!(self.applied, Applied::Character(_))
    }

    fn is_kind(&self, kind: BodyKind) -> bool {
        matches!(self.applied, Applied::Rigid(body) if body.kind == kind)
    }

    /// What impulses have added to its velocity since the last step.
    fn kick(&self, world: &World) -> Velocity {
        let (kick, tick) = self.kick;
        if tick == world.tick() {
            kick
        } else {
            Velocity::default()
        }
    }

    /// Has it jump to its target, if it has one.
    pub fn land(&mut self, world: &mut World) -> Result<(), Error> {
        if let Some(target) = self.target.take() {
            world.set_pose(self.id, target)?;
            self.simulated = world.body(self.id)?.pose();
            (self.previous, self.current) = (target, target);
        }
        Ok(())
    }

    /// Whether it can be changed to suit a role, and need not be made anew.
    fn suits(&self, role: Role<'_>) -> bool {
        match (&self.applied, role) {
            (Applied::Rigid(_), Role::Rigid(_)) => true,
            (Applied::Character(old), Role::Character(new)) => {
                **old == plain(new).with_movement(old.movement)
            }
            _ => false,
        }
    }
}

/// A description without what is the plugin's to set.
fn plain(def: &CharacterDef) -> CharacterDef {
    (def.clone().with_pose(Pose::IDENTITY))
        .with_input(CharacterInput::default())
        .with_user_data(0)
}

impl Physics {
    /// All that can be done before its colliders are in place. It says whether the body is new.
    pub(super) fn sync_body(&mut self, entity: Entity, node: Option<&Node<'_>>) -> bool {
        let Some((node, role)) = node.and_then(|node| Some((node, node.role?))) else {
            self.remove_body(entity);
            return false;
        };
        let mut is_new = false;
        if !self.bodies.get(&entity).is_some_and(|it| it.suits(role)) {
            let added = self.add_body(entity, node, role);
            let is_character = matches!(role, Role::Character(_));
            is_new = added.is_ok();
            let name = if is_character {
                "Character"
            } else {
                "Transform"
            };
            self.note(entity, name, added);
            if (self.bodies.get(&entity)).is_some_and(|it| it.is_character() != is_character) {
                self.remove_body(entity);
            }
        }
        if let Role::Rigid(wanted) = role {
            // What fails is tried again, and reported, when the body is finished.
            let _ = self.tune(entity, &wanted, false);
        }
        self.nest(entity, node.is_nested.then_some(node.depth));
        let placed = self.place(entity, node);
        self.note(entity, "Transform", placed);
        is_new
    }

    pub(super) fn finish_body(&mut self, entity: Entity, role: Option<Role<'_>>) {
        let record = self.bodies.get_mut(&entity);
        match (role, record.map(|it| (it.id, &mut it.applied))) {
            (Some(Role::Rigid(wanted)), _) => {
                let tuned = self.tune(entity, &wanted, true);
                self.note(entity, "RigidBody", tuned);
            }
            (Some(Role::Character(wanted)), Some((id, Applied::Character(def)))) => {
                let set = self.world.set_character_movement(id, wanted.movement);
                let set = set.map(|()| def.movement = wanted.movement);
                self.note(entity, "Character", set);
            }
            _ => {}
        }
    }

    /// Adds a body, in place of any that the entity has.
    fn add_body(&mut self, entity: Entity, node: &Node<'_>, role: Role<'_>) -> Result<(), Error> {
        let (pose, bits) = (node.parent.child(&node.local).pose, entity.to_bits());
        let (id, applied) = match role {
            Role::Rigid(_) => {
                let def = BodyDef::fixed().with_pose(pose).with_user_data(bits);
                let applied = Applied::Rigid(RigidBody::fixed());
                (self.world.add_body(&def)?, applied)
            }
            Role::Character(def) => {
                let applied = Applied::Character(Box::new(plain(def)));
                let def = plain(def).with_pose(pose).with_user_data(bits);
                (self.world.add_character(&def)?, applied)
            }
        };
        let pose = self.world.body(id)?.pose();
        self.remove_body(entity);
        let record = Record {
            id,
            applied,
            birth: self.world.tick(),
            local: node.local,
            parent: node.parent,
            velocity: Velocity::default(),
            kick: (Velocity::default(), 0),
            simulated: pose,
            previous: pose,
            current: pose,
            target: None,
            is_moving: false,
            nesting: None,
        };
        self.bodies.insert(entity, record);
        Ok(())
    }

    /// Its joints wait for another. Its colliders are its descendants', so they are in the same sync.
    fn remove_body(&mut self, entity: Entity) {
        self.nest(entity, None);
        let Some(record) = self.bodies.remove(&entity) else {
            return;
        };
        self.has_lost_moving |= record.is_moving;
        for joint in self.world.joints_of(record.id).into_iter().flatten() {
            let joint = to_entity(joint.def().user_data);
            if self.joints.remove(&joint).is_some() {
                self.waiting_joints.insert(joint);
            }
        }
        // Its only error is that the host has removed it.
        let _ = self.world.remove_body(record.id);
    }

    fn nest(&mut self, entity: Entity, nesting: Option<usize>) {
        let Some(record) = self.bodies.get_mut(&entity) else {
            return;
        };
        if let Some(old) = std::mem::replace(&mut record.nesting, nesting) {
            self.nested.remove(&(old, entity));
        }
        self.nested.extend(nesting.map(|depth| (depth, entity)));
    }

    /// Sets each value that has changed, and gives the first error. Only a whole body is made dynamic.
    fn tune(&mut self, entity: Entity, wanted: &RigidBody, is_whole: bool) -> Result<(), Error> {
        let Some(record) = self.bodies.get_mut(&entity) else {
            return Ok(());
        };
        let (id, Applied::Rigid(applied)) = (record.id, &mut record.applied) else {
            return Ok(());
        };
        let mut result = Ok(());
        macro_rules! set {
            ($setter:ident, $($field:ident),+) => {
                if $(applied.$field != wanted.$field)||+ {
                    let set = self.world.$setter(id, $(wanted.$field),+);
                    result = result.and(set.map(|()| { $(applied.$field = wanted.$field;)+ }));
                }
            };
        }
        set!(set_mass, mass);
        set!(set_damping, linear_damping, angular_damping);
        set!(set_gravity_scale, gravity_scale);
        set!(set_locks, locks);
        set!(set_gyroscopic, gyroscopic);
        set!(set_bullet, bullet);
        set!(set_can_sleep, can_sleep);
        if is_whole || wanted.kind != BodyKind::Dynamic {
            set!(set_kind, kind);
        }
        // No step will take it to its target now.
        if applied.kind != BodyKind::Kinematic {
            result = result.and(record.land(&mut self.world));
        }
        result
    }

    /// Follows an edit of its `Transform`, or of an ancestor's. A position or a rotation that was not edited
    /// keeps all of its bits, and goes on being interpolated.
    fn place(&mut self, entity: Entity, node: &Node<'_>) -> Result<(), Error> {
        let Some(record) = self.bodies.get_mut(&entity) else {
            return Ok(());
        };
        let is_carried = record.parent != node.parent;
        let is_moved = is_carried || record.local.translation != node.local.translation;
        let is_turned = is_carried || record.local.rotation != node.local.rotation;
        if !is_moved && !is_turned {
            record.local = node.local;
            return Ok(());
        }
        let edit = node.parent.child(&node.local).pose;
        let edited = |pose: Pose| {
            Pose::new(
                if is_moved {
                    edit.position
                } else {
                    pose.position
                },
                if is_turned {
                    edit.rotation
                } else {
                    pose.rotation
                },
            )
        };
        let (id, old) = (record.id, self.world.body(record.id)?.pose());
        let pose = edited(record.target.unwrap_or(old));
        let sweeps = record.is_kind(BodyKind::Kinematic) && !self.teleports.contains(&entity);
        let stays_upright = (pose.rotation * Vec3::Y).abs_diff_eq(old.rotation * Vec3::Y, 1e-4);
        if sweeps {
            self.world.set_target(id, pose)?;
            if !std::mem::replace(&mut record.is_moving, true) {
                self.moving.push(entity);
            }
        } else if record.is_character() && !is_moved && stays_upright {
            // `set_pose` would lift it off its ground, so one that a mouse turns could never jump.
            let mut state = self.world.body_state(id)?;
            state.pose = pose;
            self.world.set_body_state(id, &state)?;
            (self.world).set_character_state(id, &self.world.character_state(id)?)?;
        } else {
            self.world.set_pose(id, pose)?;
        }
        (record.local, record.parent) = (node.local, node.parent);
        record.target = sweeps.then_some(pose);
        record.simulated = self.world.body(id)?.pose();
        if !(sweeps && self.is_stepping) {
            (record.previous, record.current) = (edited(record.previous), edited(record.current));
        }
        Ok(())
    }

    pub(super) fn sync_control(&mut self, entity: Entity, control: Option<&CharacterControl>) {
        if let Some(record) = self.bodies.get(&entity).filter(|it| it.is_character()) {
            let input = control.copied().unwrap_or_default().to_input();
            let set = self.world.set_character_input(record.id, input);
            self.note(entity, "CharacterControl", set);
        }
    }

    /// Whether [`sync_control`](Self::sync_control) or [`sync_velocity`](Self::sync_velocity) may have work.
    pub(super) fn needs_motion(&self, entity: Entity, velocity: Option<&Velocity>) -> bool {
        self.bodies.get(&entity).is_some_and(|record| {
            record.is_character()
                || record.is_kind(BodyKind::Static)
                || velocity.is_some_and(|it| *it != record.velocity)
        })
    }

    pub(super) fn sync_velocity(&mut self, entity: Entity, mut velocity: Mut<Velocity>) {
        let Some(record) = self.bodies.get_mut(&entity) else {
            return;
        };
        if record.is_kind(BodyKind::Static) {
            // It has stopped. What the game has written waits for it to be able to move.
            if std::mem::take(&mut record.velocity) == *velocity {
                velocity.set_if_neq(Velocity::default());
            }
            return;
        }
        // A body that was sent somewhere goes there.
        if record.target.is_some() && record.is_kind(BodyKind::Kinematic) {
            return;
        }
        let (id, Velocity { linear, angular }, mut result) = (record.id, *velocity, Ok(()));
        let kick = record.kick(&self.world);
        if linear != record.velocity.linear {
            result = if record.is_character() {
                self.world.set_character_velocity(id, to_vector(linear))
            } else {
                self.world.set_velocity(id, to_vector(linear + kick.linear))
            }
            .map(|()| record.velocity.linear = linear);
        }
        if angular != record.velocity.angular && !record.is_character() {
            let set = self
                .world
                .set_angular_velocity(id, to_vector(angular + kick.angular));
            result = result.and(set.map(|()| record.velocity.angular = angular));
        }
        self.note(entity, "Velocity", result);
    }

    /// Applies an impulse. It is remembered, since a [`Velocity`] that is written before the next step lacks it.
    pub(super) fn strike(
        &mut self,
        entity: Entity,
        apply: impl FnOnce(&mut World, BodyId) -> Result<(), Error>,
    ) -> Result<(), crate::Error> {
        let id = self.body_id(entity)?;
        let before = *self.world.body(id)?;
        apply(&mut self.world, id)?;
        let after = self.world.body(id)?;
        if let Some(record) = self.bodies.get_mut(&entity) {
            let mut kick = record.kick(&self.world);
            kick.linear += from_vector(after.velocity() - before.velocity());
            kick.angular += from_vector(after.angular_velocity() - before.angular_velocity());
            record.kick = (kick, self.world.tick());
        }
        Ok(())
    }

    /// An entity's body, for the caller to move. It first jumps to wherever its `Transform` has sent it.
    #[cfg(feature = "nav")]
    pub(crate) fn take_over(&mut self, entity: Entity) -> Result<BodyId, crate::Error> {
        let id = self.body_id(entity)?;
        if let Some(record) = self.bodies.get_mut(&entity) {
            record.land(&mut self.world)?;
        }
        Ok(id)
    }
}
