//! Adding colliders to live bodies, changing them, and taking them away.

use sinew_math::{Transform, Vec3};

use super::World;
use crate::body::{Mass, Part};
use crate::collider::{Collider, StoredShape};
use crate::limits::{MAX_BODIES, MAX_SPEED, check_length};
use crate::state::{Slot, State};
use crate::{
    BodyId, BodyKind, ColliderDef, ColliderId, ColliderView, Error, Filter, Material, Response,
};

/// Each change wakes the collider's body and what the collider touches. One that can change the
/// mass costs as much as the body has colliders, unless the body is static.
///
/// A character can be given sensors and no other colliders. Its own cannot be replaced or removed.
impl World {
    /// A collider.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn collider(&self, id: ColliderId) -> Result<ColliderView<'_>, Error> {
        Ok(self
            .state
            .view(&self.state.colliders[self.state.collider_slot(id)?]))
    }

    /// A body's colliders, in the order of their indices.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn colliders(&self, id: BodyId) -> Result<impl Iterator<Item = ColliderView<'_>>, Error> {
        Ok(self
            .state
            .colliders_of(self.body(id)?)
            .map(|collider| self.state.view(collider)))
    }

    /// Attaches a collider to a body, whose mass grows by it.
    ///
    /// # Errors
    ///
    /// If the id is stale, a value is outside the [limits](crate#constants), or the world is full.
    pub fn add_collider(&mut self, id: BodyId, def: &ColliderDef) -> Result<ColliderId, Error> {
        let state = &mut self.state;
        let slot = state.bodies.slot(id)?;
        let body = &state.bodies[slot];
        def.validate(body.kind)?;
        let index = body.next_collider;
        state.check_character_collider(
            ColliderId::new(id, index),
            def.response == Response::Sensor,
        )?;
        if state.colliders.len() >= MAX_BODIES as usize || index == u32::MAX {
            return Err(Error::TOO_MANY_COLLIDERS);
        }
        let mass = state.mass_with(slot, || state.parts(body).chain([Part::of_def(def)]))?;
        state.bodies[slot].next_collider += 1;
        state.attach(slot, index, def);
        self.reweigh_unless_static(slot, mass);
        Ok(ColliderId::new(id, index))
    }

    /// Detaches a collider. A dynamic body that is left with no usable mass gets 1 kg.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<(), Error> {
        let state = &mut self.state;
        let slot = state.collider_slot(id)?;
        state.check_character_collider(id, true)?;
        let owner = state.colliders[slot].body;
        self.stages.sleep.wake_around_collider(state, slot);
        state.detach(slot);
        let body = &state.bodies[owner];
        let mass = if body.is_dynamic() {
            Mass::of_remains(state.parts(body), &state.mass_override(body))
        } else {
            Mass::IMMOVABLE
        };
        self.reweigh_unless_static(owner, mass);
        Ok(())
    }

    /// Moves a collider to `offset` on another body, and gives its new id.
    ///
    /// # Errors
    ///
    /// As [`add_collider`](Self::add_collider), and if the collider's id is stale.
    pub fn move_collider(
        &mut self,
        id: ColliderId,
        body: BodyId,
        offset: Transform,
    ) -> Result<ColliderId, Error> {
        self.state.check_character_collider(id, true)?;
        let moved = self.add_collider(body, &self.collider(id)?.to_def().with_offset(offset))?;
        self.remove_collider(id).map(|()| moved)
    }

    /// Replaces all of a collider but its id. [`ColliderView::to_def`] gives what it is now.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a value is outside the [limits](crate#constants).
    pub fn set_collider(&mut self, id: ColliderId, def: &ColliderDef) -> Result<(), Error> {
        let state = &mut self.state;
        let slot = state.collider_slot(id)?;
        state.check_character_collider(id, def.response == Response::Sensor)?;
        let old = state.colliders[slot];
        let body = &state.bodies[old.body];
        def.validate(body.kind)?;
        let part = |other: &Collider| {
            if other.key == old.key {
                Part::of_def(def)
            } else {
                Part::of(other, &state.shared)
            }
        };
        let mass = state.mass_with(old.body, || state.colliders_of(body).map(part))?;

        self.stages.sleep.wake_around_collider(state, slot);
        state.note_edit(slot);
        state.broadphase.remove(slot, &old);
        state.release_shape(&old);
        let new = Collider::new(
            def,
            id.index(),
            &state.bodies[old.body],
            old.body,
            &mut state.shared,
        );
        if new.is_sensor() != old.is_sensor() {
            state.for_each_pair(slot, |state, pair, _| state.remove_pair(pair));
        }
        let first_edge = state.colliders[slot].first_edge;
        state.colliders[slot] = Collider {
            first_edge,
            previous: old.previous,
            next: old.next,
            ..new
        };
        state.enter_broadphase(slot);
        state.review_pairs(slot);
        self.reweigh_unless_static(old.body, mass);
        Ok(())
    }

    /// Sets a collider's material.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a value is out of range.
    pub fn set_material(&mut self, id: ColliderId, material: Material) -> Result<(), Error> {
        material.validate()?;
        self.edit_collider(id, |collider| collider.material = material)
    }

    /// Sets which colliders a collider meets.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn set_filter(&mut self, id: ColliderId, filter: Filter) -> Result<(), Error> {
        self.edit_collider(id, |collider| collider.filter = filter)
    }

    /// Sets how a collider's surface slides, along its own axes.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the velocity is NaN or too great.
    pub fn set_surface_velocity(
        &mut self,
        id: ColliderId,
        velocity: impl Into<Vec3>,
    ) -> Result<(), Error> {
        let velocity = velocity.into();
        check_length("a surface's speed", velocity, MAX_SPEED)?;
        self.edit_collider(id, |collider| collider.surface_velocity = velocity)
    }

    fn edit_collider(
        &mut self,
        id: ColliderId,
        edit: impl FnOnce(&mut Collider),
    ) -> Result<(), Error> {
        let state = &mut self.state;
        let slot = state.collider_slot(id)?;
        self.stages.sleep.wake_around_collider(state, slot);
        let collider = &mut state.colliders[slot];
        edit(collider);
        collider.settle(&state.bodies[collider.body]);
        state.note_edit(slot);
        state.review_pairs(slot);
        Ok(())
    }

    fn reweigh_unless_static(&mut self, slot: u32, mass: Mass) {
        if self.state.bodies[slot].kind != BodyKind::Static {
            self.reweigh(slot, mass);
        }
    }
}

impl State {
    /// The mass that a body would have with these parts.
    fn mass_with<'a, I: Iterator<Item = Part<'a>> + Clone>(
        &self,
        slot: u32,
        parts: impl FnOnce() -> I,
    ) -> Result<Mass, Error> {
        let body = &self.bodies[slot];
        if body.is_dynamic() {
            Mass::of(parts(), &self.mass_override(body))
        } else {
            Ok(Mass::IMMOVABLE)
        }
    }

    /// Puts a checked collider at the end of a body's list. The mass is the caller's to see to.
    pub(super) fn attach(&mut self, owner: u32, index: u32, def: &ColliderDef) {
        let body = &mut self.bodies[owner];
        let mut collider = Collider::new(def, index, body, owner, &mut self.shared);
        collider.previous = body.last_collider;
        let slot = self.colliders.insert(collider);
        body.last_collider = Slot::some(slot);
        match collider.previous.get() {
            Some(previous) => {
                self.colliders[previous].next = Slot::some(slot);
                self.colliders[previous].settle(body);
            }
            None => body.first_collider = Slot::some(slot),
        }
        self.awake_colliders.set(slot, body.awake);
        self.collider_slots.insert(collider.key.into(), slot);
        self.enter_broadphase(slot);
    }

    /// Takes a collider and its pairs away. The mass is the caller's to see to.
    pub(super) fn detach(&mut self, slot: u32) {
        self.for_each_pair(slot, |state, pair, _| state.remove_pair(pair));
        let collider = self.colliders[slot];
        let body = &mut self.bodies[collider.body];
        match collider.previous.get() {
            Some(previous) => self.colliders[previous].next = collider.next,
            None => body.first_collider = collider.next,
        }
        match collider.next.get() {
            Some(next) => self.colliders[next].previous = collider.previous,
            None => body.last_collider = collider.previous,
        }
        self.note_edit(slot);
        self.broadphase.remove(slot, &collider);
        self.awake_colliders.set(slot, false);
        self.collider_slots.remove(collider.key.into());
        self.release_shape(&collider);
        self.colliders.remove(slot);
    }

    fn enter_broadphase(&mut self, slot: u32) {
        let collider = &mut self.colliders[slot];
        collider.settle(&self.bodies[collider.body]);
        let bounds = collider.view(&self.shared).bounds(&collider.pose);
        self.broadphase.insert(slot, collider, &bounds);
        self.note_edit(slot);
    }

    fn release_shape(&mut self, collider: &Collider) {
        if let StoredShape::Shared(slot) = collider.shape {
            self.shared.remove(slot);
        }
    }
}
