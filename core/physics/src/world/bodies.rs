//! Adding and removing bodies, and changing what they are.
//!
//! Like every edit, each checks all that it is given before it changes anything.

use sinew_math::Vec3;
use sinew_solver::Locks;

use super::World;
use crate::body::{Mass, Part, Size};
use crate::contacts::put;
use crate::limits::{MAX_BODIES, MAX_SPEED, check_damping, check_gravity_scale, held_to};
use crate::state::State;
use crate::{Body, BodyDef, BodyId, BodyKind, Error, MassOverride};

impl World {
    /// Adds a body, under the id with the lowest free index.
    ///
    /// # Errors
    ///
    /// If a value is outside the [limits](crate#constants), or the world is full.
    pub fn add_body(&mut self, def: &BodyDef) -> Result<BodyId, Error> {
        let id = self.state.bodies.next_handle();
        self.add_body_with_id(id, def).map(|()| id)
    }

    /// Adds a body under an id of the caller's, such as the one that a server gave it.
    ///
    /// Worlds whose bodies have the same ids agree, in whatever order those were added.
    ///
    /// # Errors
    ///
    /// As [`add_body`](Self::add_body), and if the id's index is in use or too large.
    pub fn add_body_with_id(&mut self, id: BodyId, def: &BodyDef) -> Result<(), Error> {
        def.validate()?;
        let body = Body::new(id, def, Mass::of_def(def)?);
        let slot = self.state.insert_body(body, def, 0..)?;
        self.stages.sleep.stir(&mut self.state, slot);
        self.state.sleep_changed.set(slot, false);
        Ok(())
    }

    /// Removes a body, with its colliders, joints and wheels, and wakes what it touched or held.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.state.bodies.slot(id)?;
        self.take_off_wheels(id);
        let state = &mut self.state;
        // The only error is that it is no character.
        let _ = state.characters.remove(crate::character::key(id));
        self.stages.sleep.wake_around(state, slot);
        state.for_each_joint(slot, |state, joint, _| state.delete_joint(joint));
        state.for_each_collider(slot, State::detach);
        state.drop_target(slot);
        state.set_mass_override(slot, MassOverride::default());
        for set in [
            &mut state.awake,
            &mut state.bullets,
            &mut state.sleep_changed,
        ] {
            set.set(slot, false);
        }
        state.bodies.remove(id)?;
        Ok(())
    }

    /// A description of a body as it is now, with its colliders.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn body_def(&self, id: BodyId) -> Result<BodyDef, Error> {
        Ok(self.state.body_def(self.body(id)?))
    }

    /// Changes what moves a body. It keeps its velocity, unless it becomes static.
    ///
    /// # Errors
    ///
    /// If the id is stale, it is a character, or it is to be dynamic and its colliders cannot be.
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<(), Error> {
        let state = &mut self.state;
        let slot = state.bodies.slot(id)?;
        let body = &state.bodies[slot];
        if body.kind == kind {
            return Ok(());
        }
        state.check_not_character(id)?;
        let mut mass = Mass::IMMOVABLE;
        if kind == BodyKind::Dynamic {
            state
                .colliders_of(body)
                .try_for_each(|collider| kind.check_shape(&collider.view(&state.shared)))?;
            mass = Mass::of(state.parts(body), &state.mass_override(body))?;
        }

        self.stages.sleep.wake_around(state, slot);
        state.drop_target(slot);
        state.for_each_joint(slot, |state, joint, _| {
            state.set_joint_color(joint, None);
            state.joints.uncolored.set(joint, true);
        });
        let body = &mut state.bodies[slot];
        (body.kind, body.force, body.torque) = (kind, Vec3::ZERO, Vec3::ZERO);
        if kind == BodyKind::Static {
            (body.velocity, body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        state.for_each_collider(slot, |state, slot| {
            let collider = &mut state.colliders[slot];
            state.broadphase.remove(slot, collider);
            collider.kind = kind;
            let bounds = collider.view(&state.shared).bounds(&collider.pose);
            state.broadphase.insert(slot, collider, &bounds);
            state.note_edit(slot);
        });
        state.for_each_collider(slot, State::review_pairs);
        state.for_each_joint(slot, |state, joint, _| state.sync_joint_sleep(joint));
        state.sleep_changed.set(slot, false);
        self.reweigh(slot, mass);
        Ok(())
    }

    /// Replaces what a body uses in place of the mass that its colliders give it.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the mass would not be usable.
    pub fn set_mass(&mut self, id: BodyId, mass: impl Into<MassOverride>) -> Result<(), Error> {
        let (slot, given) = (self.state.bodies.slot(id)?, mass.into());
        given.validate()?;
        let body = &self.state.bodies[slot];
        let mass = body
            .is_dynamic()
            .then(|| Mass::of(self.state.parts(body), &given))
            .transpose()?;
        self.state.set_mass_override(slot, given);
        if let Some(mass) = mass {
            self.reweigh(slot, mass);
        }
        Ok(())
    }

    /// Sets the rates at which a body's velocity and angular velocity decay, per second.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a rate is out of range.
    pub fn set_damping(&mut self, id: BodyId, linear: f32, angular: f32) -> Result<(), Error> {
        check_damping(linear, angular)?;
        let body = self.state.bodies.get_mut(id)?;
        (body.linear_damping, body.angular_damping) = (linear, angular);
        Ok(())
    }

    /// Sets how much of the world's gravity a body feels, and wakes it.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the scale is out of range.
    pub fn set_gravity_scale(&mut self, id: BodyId, scale: f32) -> Result<(), Error> {
        check_gravity_scale(scale)?;
        self.state.bodies.get_mut(id)?.gravity_scale = scale;
        self.wake(id)
    }

    /// Sets the world's axes along and about which a body cannot move, and wakes it.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_locks(&mut self, id: BodyId, locks: Locks) -> Result<(), Error> {
        let body = self.state.bodies.get_mut(id)?;
        body.locks = locks;
        body.obey_locks();
        self.wake(id)
    }

    /// Sets whether a body is swept against moving bodies too.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_bullet(&mut self, id: BodyId, bullet: bool) -> Result<(), Error> {
        let slot = self.state.bodies.slot(id)?;
        self.state.bodies[slot].bullet = bullet;
        self.state.bullets.set(slot, bullet);
        Ok(())
    }

    /// Sets whether a body tumbles as a free one does.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_gyroscopic(&mut self, id: BodyId, gyroscopic: bool) -> Result<(), Error> {
        self.state.bodies.get_mut(id)?.gyroscopic = gyroscopic;
        Ok(())
    }

    /// Sets whether a body may fall asleep, and wakes it if it may not.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_can_sleep(&mut self, id: BodyId, can_sleep: bool) -> Result<(), Error> {
        self.state.bodies.get_mut(id)?.can_sleep = can_sleep;
        if can_sleep { Ok(()) } else { self.wake(id) }
    }

    /// Sets the host's own number on a body.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        self.state.bodies.get_mut(id)?.user_data = user_data;
        Ok(())
    }

    /// Gives a body a mass, and brings up to date all that follows from it and from its colliders.
    pub(super) fn reweigh(&mut self, slot: u32, mass: Mass) {
        let state = &mut self.state;
        let size = match &state.bodies[slot] {
            body if body.kind == BodyKind::Static => Size::NONE,
            body => Size::of(state.parts(body), mass.center),
        };
        // Each point of it keeps its velocity.
        let body = &mut state.bodies[slot];
        if mass.center != body.mass.center {
            let shift = body.pose.rotation * (mass.center - body.mass.center);
            body.velocity = held_to(
                (body.velocity + body.angular_velocity.cross(shift)).as_dvec3(),
                MAX_SPEED,
            );
        }
        (body.mass, body.size) = (mass, size);
        body.obey_locks();

        self.stages.advance.place(state, slot);
        state.for_each_joint(slot, |state, joint, _| {
            let def = state.joints.defs[joint as usize];
            state.redefine_joint(joint, &def);
        });
        self.stages.sleep.stir(state, slot);
        state.for_each_pair_of_body(slot, |state, pair, _| state.disturb(pair));
    }
}

impl State {
    /// Stores a body that sleeps, and the colliders of its checked description under `indices`.
    pub(crate) fn insert_body(
        &mut self,
        body: Body,
        def: &BodyDef,
        indices: impl Iterator<Item = u32>,
    ) -> Result<u32, Error> {
        if self.colliders.len() + def.colliders.len() > MAX_BODIES as usize {
            return Err(Error::TOO_MANY_COLLIDERS);
        }
        let slot = self.bodies.insert_at(body.id, body)?;
        put(&mut self.travel, slot, 0.0);
        self.awake.set(slot, false);
        self.sleep_changed.set(slot, false);
        self.bullets.set(slot, def.bullet);
        self.set_mass_override(slot, def.mass);
        for (index, collider) in indices.zip(&def.colliders) {
            self.attach(slot, index, collider);
        }
        Ok(slot)
    }

    /// After the shapes of a kinematic body have changed.
    pub(crate) fn resize_body(&mut self, slot: u32) {
        self.bodies[slot].size = Size::of(self.parts(&self.bodies[slot]), Vec3::ZERO);
    }

    pub(crate) fn parts(&self, body: &Body) -> impl Iterator<Item = Part<'_>> + Clone + use<'_> {
        self.colliders_of(body)
            .map(|collider| Part::of(collider, &self.shared))
    }

    pub(crate) fn body_def(&self, body: &Body) -> BodyDef {
        BodyDef {
            kind: body.kind,
            pose: body.pose,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            linear_damping: body.linear_damping,
            angular_damping: body.angular_damping,
            gravity_scale: body.gravity_scale,
            locks: body.locks,
            gyroscopic: body.gyroscopic,
            bullet: body.bullet,
            can_sleep: body.can_sleep,
            mass: self.mass_override(body),
            colliders: self
                .colliders_of(body)
                .map(|collider| self.view(collider).to_def())
                .collect(),
            user_data: body.user_data,
        }
    }
}
