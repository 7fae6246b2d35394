//! The host's changes to bodies. Each checks all that it is given before it changes anything.

use sinew_math::{Pose, Vec3};

use super::World;
use crate::body::{Collider, StoredShape};
use crate::contacts::{STALE, put};
use crate::limits::{MAX_BODIES, check_position, check_velocities, unit_rotation};
use crate::state::Slot;
use crate::{Body, BodyDef, BodyId, BodyKind, Error};

impl World {
    /// Adds a body, under the id with the lowest free index.
    ///
    /// # Errors
    ///
    /// If a value is outside the [`limits`](crate::limits), or the world is full.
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
        let state = &mut self.state;
        let body = Body::new(id, def)?;
        if state.colliders.len() + def.colliders.len() > MAX_BODIES as usize {
            return Err(Error::TooManyColliders);
        }
        let slot = state.bodies.insert_at(id, body)?;
        put(&mut state.travel, slot, 0.0);
        state.awake.set(slot, false);

        for (index, def) in def.colliders.iter().enumerate().rev() {
            let collider = Collider::new(
                def,
                index as u32,
                &state.bodies[slot],
                slot,
                &mut state.shapes,
            );
            let bounds = def.shape.view().bounds(&collider.pose);
            let collider = state.colliders.insert(collider);
            state
                .broadphase
                .insert(collider, &mut state.colliders[collider], &bounds);
            state.bodies[slot].first_collider = Slot::some(collider);
        }
        self.stages.sleep.stir(state, slot);
        Ok(())
    }

    /// Removes a body, and wakes what it touched.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        let state = &mut self.state;
        let slot = state.bodies.slot(id)?;
        self.stages.sleep.wake_neighbours(state, slot);
        let mut cursor = state.bodies[slot].first_edge;
        while let Some((pair, _)) = state.graph.next_pair(&mut cursor) {
            state.graph.remove_pair(pair, &mut state.bodies);
        }
        state.awake.set(slot, false);

        let mut next = state.bodies.remove(id)?.first_collider;
        while let Some(slot) = next.get() {
            let collider = state.colliders[slot];
            state.broadphase.remove(slot, &collider);
            state.colliders.remove(slot);
            if let StoredShape::Shared(shape) = collider.shape {
                state.shapes.remove(shape);
            }
            next = collider.next;
        }
        Ok(())
    }

    /// Puts a body of any kind somewhere else at once, and wakes it and what it touched.
    ///
    /// # Errors
    ///
    /// If the id is stale, the position is out of range, or the rotation is zero or NaN.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let state = &mut self.state;
        let slot = state.bodies.slot(id)?;
        check_position("each coordinate of a position", pose.position)?;
        state.bodies[slot].pose = Pose::new(pose.position, unit_rotation(pose.rotation)?);

        self.stages.advance.place(state, slot);
        self.stages.sleep.stir(state, slot);
        self.stages.sleep.wake_neighbours(state, slot);
        let mut cursor = state.bodies[slot].first_edge;
        while let Some((pair, _)) = state.graph.next_pair(&mut cursor) {
            state.graph.pairs[pair].slack = STALE;
            state.graph.awake_pairs.set(pair, true);
        }
        Ok(())
    }

    /// Sets the velocity of a body's centre of mass, and wakes it.
    ///
    /// # Errors
    ///
    /// If the id is stale, the body is static, or the velocity is NaN or too great.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<Vec3>) -> Result<(), Error> {
        self.set_velocities(id, velocity.into(), self.body(id)?.angular_velocity)
    }

    /// Sets a body's angular velocity, about the world's axes, and wakes it.
    ///
    /// # Errors
    ///
    /// As [`set_velocity`](Self::set_velocity).
    pub fn set_angular_velocity(
        &mut self,
        id: BodyId,
        angular_velocity: impl Into<Vec3>,
    ) -> Result<(), Error> {
        self.set_velocities(id, self.body(id)?.velocity, angular_velocity.into())
    }

    /// Wakes a dynamic body and all that it touches, or keeps it awake for another delay.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn wake(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.state.bodies.slot(id)?;
        self.stages.sleep.stir(&mut self.state, slot);
        Ok(())
    }

    pub(super) fn wake_all(&mut self) {
        for slot in 0..self.state.bodies.slot_count() as u32 {
            // A free slot still holds its last body, whose id no longer leads to it.
            if self.state.bodies.slot(self.state.bodies[slot].id) == Ok(slot) {
                self.stages.sleep.stir(&mut self.state, slot);
            }
        }
    }

    fn set_velocities(
        &mut self,
        id: BodyId,
        velocity: Vec3,
        angular_velocity: Vec3,
    ) -> Result<(), Error> {
        check_velocities(velocity, angular_velocity)?;
        let body = self.state.bodies.get_mut(id)?;
        if body.kind == BodyKind::Static {
            return Err(Error::StaticVelocity);
        }
        (body.velocity, body.angular_velocity) = (velocity, angular_velocity);
        self.wake(id)
    }
}
