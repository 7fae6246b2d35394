//! Placing bodies, and setting them in motion.

use sinew_math::{DVec3, Pose, Vec3};

use super::World;
use crate::limits::{
    MAX_ANGULAR_SPEED, MAX_FORCE, MAX_SPEED, check_length, check_position, check_velocities,
    checked_pose, held_to,
};
use crate::state::{State, Target};
use crate::{Body, BodyId, BodyKind, Error};

/// A push on a body: along a line, and about the centre of mass.
#[derive(Clone, Copy)]
struct Wrench {
    linear: DVec3,
    angular: DVec3,
}

impl Wrench {
    fn linear(name: &'static str, vector: Vec3) -> Result<Self, Error> {
        check_length(name, vector, MAX_FORCE)?;
        Ok(Self {
            linear: vector.as_dvec3(),
            angular: DVec3::ZERO,
        })
    }

    fn angular(name: &'static str, vector: Vec3) -> Result<Self, Error> {
        Self::linear(name, vector).map(|wrench| Self {
            linear: wrench.angular,
            angular: wrench.linear,
        })
    }

    fn at(self, body: &Body, position: DVec3) -> Result<Self, Error> {
        check_position("each coordinate of the point that is pushed", position)?;
        Ok(Self {
            angular: (position - body.center_of_mass()).cross(self.linear),
            ..self
        })
    }

    fn moves(self, body: &Body) -> bool {
        body.is_dynamic() && (self.linear, self.angular) != (DVec3::ZERO, DVec3::ZERO)
    }
}

/// Forces and impulses wake a dynamic body, unless they are zero, and do nothing to any other.
/// Vectors are along the world's axes.
impl World {
    /// Puts a body of any kind somewhere else at once, and wakes it and what it touched or held.
    ///
    /// # Errors
    ///
    /// If the id is stale, the position is out of range, or the rotation is zero or NaN.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let (slot, pose) = (self.state.bodies.slot(id)?, checked_pose(&pose)?);
        self.wake_grounds(id);
        let state = &mut self.state;
        if let Ok(character) = state.characters.get_mut(crate::character::key(id)) {
            (character.ground, character.resting) = (None, false);
        }
        state.for_each_collider(slot, State::note_edit);
        state.bodies[slot].pose = pose;
        if state.bodies[slot].target.get().is_some() {
            self.set_velocities(id, Vec3::ZERO, Vec3::ZERO)?;
        }
        let state = &mut self.state;
        self.stages.advance.place(state, slot);
        state.for_each_collider(slot, State::note_edit);
        self.stages.sleep.wake_around(state, slot);
        state.for_each_pair_of_body(slot, |state, pair, _| state.disturb(pair));
        Ok(())
    }

    /// Has the next step move a kinematic body to `pose`, pushing and carrying what it touches. It
    /// stops there, unless it is given another target.
    ///
    /// # Errors
    ///
    /// As [`set_pose`](Self::set_pose), and if the body is not kinematic, or is a character.
    pub fn set_target(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let (body, pose) = (self.state.bodies.slot(id)?, checked_pose(&pose)?);
        self.state.check_not_character(id)?;
        if self.state.bodies[body].kind != BodyKind::Kinematic {
            return Err(Error::NotKinematic);
        }
        self.state.set_target(Target {
            body,
            pose,
            arrives: false,
        });
        Ok(())
    }

    /// Sets the velocity of a body's centre of mass, and wakes it.
    ///
    /// # Errors
    ///
    /// If the id is stale, the body is static or a character, or the velocity is NaN or too great.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<Vec3>) -> Result<(), Error> {
        self.set_velocities(id, velocity.into(), self.own_velocities(id)?.1)
    }

    /// Sets a body's angular velocity, and wakes it.
    ///
    /// # Errors
    ///
    /// As [`set_velocity`](Self::set_velocity).
    pub fn set_angular_velocity(
        &mut self,
        id: BodyId,
        angular_velocity: impl Into<Vec3>,
    ) -> Result<(), Error> {
        self.set_velocities(id, self.own_velocities(id)?.0, angular_velocity.into())
    }

    /// Pushes a body's centre of mass throughout the next step, in newtons.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a value is NaN or too great.
    pub fn add_force(&mut self, id: BodyId, force: impl Into<Vec3>) -> Result<(), Error> {
        self.push(id, Wrench::linear("a force", force.into())?)
    }

    /// Pushes a body at a position in the world throughout the next step.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn add_force_at(
        &mut self,
        id: BodyId,
        force: impl Into<Vec3>,
        position: impl Into<DVec3>,
    ) -> Result<(), Error> {
        self.push(
            id,
            Wrench::linear("a force", force.into())?.at(self.body(id)?, position.into())?,
        )
    }

    /// Turns a body throughout the next step, in newton metres.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn add_torque(&mut self, id: BodyId, torque: impl Into<Vec3>) -> Result<(), Error> {
        self.push(id, Wrench::angular("a torque", torque.into())?)
    }

    /// Strikes a body's centre of mass, in newton seconds. Its velocity changes at once.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<Vec3>) -> Result<(), Error> {
        self.strike(id, Wrench::linear("an impulse", impulse.into())?)
    }

    /// Strikes a body at a position in the world.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl Into<Vec3>,
        position: impl Into<DVec3>,
    ) -> Result<(), Error> {
        self.strike(
            id,
            Wrench::linear("an impulse", impulse.into())?.at(self.body(id)?, position.into())?,
        )
    }

    /// Changes a body's angular momentum at once, in newton metre seconds.
    ///
    /// # Errors
    ///
    /// As [`add_force`](Self::add_force).
    pub fn apply_angular_impulse(
        &mut self,
        id: BodyId,
        impulse: impl Into<Vec3>,
    ) -> Result<(), Error> {
        self.strike(id, Wrench::angular("an angular impulse", impulse.into())?)
    }

    /// Wakes a dynamic body and its island, or keeps it awake for another delay.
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

    /// A body's velocities, but for those that only take it to a target.
    fn own_velocities(&self, id: BodyId) -> Result<(Vec3, Vec3), Error> {
        let body = self.body(id)?;
        Ok(if body.target.get().is_some() {
            (Vec3::ZERO, Vec3::ZERO)
        } else {
            (body.velocity, body.angular_velocity)
        })
    }

    fn push(&mut self, id: BodyId, wrench: Wrench) -> Result<(), Error> {
        let body = self.state.bodies.get_mut(id)?;
        if !wrench.moves(body) {
            return Ok(());
        }
        body.force = held_to(body.force.as_dvec3() + wrench.linear, MAX_FORCE);
        body.torque = held_to(body.torque.as_dvec3() + wrench.angular, MAX_FORCE);
        self.wake(id)
    }

    fn strike(&mut self, id: BodyId, wrench: Wrench) -> Result<(), Error> {
        let body = self.body(id)?;
        if !wrench.moves(body) {
            return Ok(());
        }
        let free = DVec3::select(body.locks.linear.into(), DVec3::ZERO, wrench.linear);
        let velocity = body.velocity.as_dvec3() + free * f64::from(body.mass.inverse);
        let spin = body.angular_velocity.as_dvec3() + body.inverse_inertia() * wrench.angular;
        self.set_velocities(
            id,
            held_to(velocity, MAX_SPEED),
            held_to(spin, MAX_ANGULAR_SPEED),
        )
    }

    fn set_velocities(
        &mut self,
        id: BodyId,
        velocity: Vec3,
        angular_velocity: Vec3,
    ) -> Result<(), Error> {
        check_velocities(velocity, angular_velocity)?;
        self.state.check_not_character(id)?;
        let slot = self.state.bodies.slot(id)?;
        let body = &mut self.state.bodies[slot];
        if body.kind == BodyKind::Static {
            return Err(Error::StaticVelocity);
        }
        (body.velocity, body.angular_velocity) = (velocity, angular_velocity);
        body.obey_locks();
        self.state.drop_target(slot);
        self.wake(id)
    }
}
