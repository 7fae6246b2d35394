//! An entity's components out of the world, and the server's into it.

use sinew_physics::{BodyId, BodyKind, BodyState, World, math::clamp};
use sinew_physics::{MAX_ANGULAR_SPEED, MAX_SPEED};
use sinew_replicate::{NetId, Role, StateReader, StateWriter};

use super::physics::cast;
use super::{Body, Drivetrain, Error, Gait, Physics, Prefab, Tie};

/// Metres, and radians, within which a body that sleeps at both ends is left to sleep.
const SLEEPING_SLACK: f32 = 0.000_5;

impl Physics {
    pub(super) fn read(&self, entity: NetId, writer: &mut StateWriter<'_>) {
        if let Ok(tie) = self.ties.get(cast(entity)) {
            writer.put(tie);
        }
        let id = self.body(entity);
        let Some((prefab, state)) = self.prefab(entity).zip(self.world.body_state(id).ok()) else {
            return;
        };
        writer.put(&Body { prefab, state });
        read_controller(&self.world, id, writer);
    }

    pub(super) fn write(&mut self, entity: NetId, reader: &StateReader<'_>) -> Result<(), Error> {
        let (tie, body) = (reader.get::<Tie>(), reader.get::<Body>());
        if reader.differs::<Tie>() || self.prefab(entity) != body.map(|body| body.prefab) {
            self.remove(entity);
        }
        if let Some(tie) = tie.filter(|_| self.ties.get(cast(entity)).is_err()) {
            self.insert_tie(entity, tie)?;
        }
        let Some(Body { prefab, state }) = body else {
            return Ok(());
        };
        let (id, is_new) = (self.body(entity), self.prefab(entity).is_none());
        if is_new {
            self.add(entity, prefab, state.pose)?;
        }
        self.pin(entity, reader.role() == Role::Pinned)?;

        Ok(write_body(&mut self.world, (id, is_new), state, reader)?)
    }

    /// What is pinned is kinematic.
    fn pin(&mut self, entity: NetId, is_pinned: bool) -> Result<(), Error> {
        let id = self.body(entity);
        if let Ok(member) = self.bodies.get_mut(cast(entity))
            && core::mem::replace(&mut member.is_pinned, is_pinned) != is_pinned
            && let Prefab::Body(def) | Prefab::Vehicle(def, _) =
                &self.prefabs[usize::from(member.prefab)]
            && def.kind == BodyKind::Dynamic
        {
            (self.world).set_kind(
                id,
                if is_pinned {
                    BodyKind::Kinematic
                } else {
                    def.kind
                },
            )?;
        }
        Ok(())
    }
}

/// Puts what a body has besides, if it is a character or a vehicle.
pub(crate) fn read_controller(world: &World, id: BodyId, writer: &mut StateWriter<'_>) {
    if let Ok(state) = world.character_state(id) {
        writer.put(&Gait(state));
    } else if let Ok(state) = world.vehicle_state(id) {
        writer.put(&Drivetrain(state));
    }
}

/// Makes a body be as the server says: wholly if it is new, and otherwise where it differs.
pub(crate) fn write_body(
    world: &mut World,
    (id, is_new): (BodyId, bool),
    mut state: BodyState,
    reader: &StateReader<'_>,
) -> Result<(), sinew_physics::Error> {
    let own = world.body(id)?;
    let offset = own.pose().inverse_mul(&state.pose);
    let offset = offset
        .translation
        .abs()
        .max(offset.rotation.to_scaled_axis().abs());
    let is_still = state.rest >= 1.0 && state.velocity.length_squared() == 0.0;
    let sleeps = own.is_asleep() && is_still && offset.max_element() < SLEEPING_SLACK;
    if is_new || reader.differs::<Body>() && !sleeps {
        // Rounding can take what was at a limit past it.
        state.velocity = state.velocity.clamp_length_max(0.999 * MAX_SPEED);
        state.angular_velocity =
            (state.angular_velocity).clamp_length_max(0.999 * MAX_ANGULAR_SPEED);
        state.rest = clamp(state.rest, 0.0, 1.0);
        world.set_body_state(id, &state)?;
    }
    if let Some(Gait(state)) = reader.get().filter(|_| is_new || reader.differs::<Gait>()) {
        world.set_character_state(id, &state)?;
    }
    if let Some(Drivetrain(state)) = reader.get()
        && (is_new || reader.differs::<Drivetrain>())
    {
        world.set_vehicle_state(id, &state)?;
    }
    Ok(())
}
