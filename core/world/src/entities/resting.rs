//! Sets bodies aside while they wait, are attached or are hidden, and brings them back.

use serde::{Deserialize, Serialize};
use sinew_math::{Pose, Vec3};
use sinew_physics::{BodyKind, CharacterInput};

use super::bodies::{add, body_id};
use super::state::Record;
use super::{Entity, Error, Physique, Presence, World};

/// How a body goes on once it is simulated again. A rigid body that waits is static meanwhile, so that it
/// still bears what lies on it or hangs from it. Any other is out of physics.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rest {
    pub velocity: Vec3,
    pub spin: Vec3,
    pub input: CharacterInput,
}

impl World {
    pub(super) fn refresh_body(&mut self, entity: Entity, record: &Record) {
        let (is_in, is_resting) = (
            self.body(entity).is_some(),
            self.state.ledger.rests.get(entity.id).is_some(),
        );

        let result = match record.presence {
            Presence::Simulated if is_resting => self.resume(entity, record.pose),
            Presence::Waiting if !(self.is_character(entity) || is_in && is_resting) => {
                self.freeze(entity, record.pose)
            }
            Presence::Waiting if is_in && !is_resting => self.park(entity),
            Presence::Attached | Presence::Hidden if is_in => self.park(entity),
            _ => Ok(()),
        };
        self.note(entity, result);
    }

    fn freeze(&mut self, entity: Entity, pose: Pose) -> Result<(), Error> {
        if self.body(entity).is_none() {
            self.resume(entity, pose)?;
        }
        let rest = self.motion(entity).unwrap_or_default();
        self.physics.set_kind(body_id(entity), BodyKind::Static)?;
        self.state.ledger.rests.set(entity.id, rest);
        Ok(())
    }

    fn park(&mut self, entity: Entity) -> Result<(), Error> {
        if core::mem::take(&mut self.record_mut(entity)?.is_pinned) {
            self.physics.set_kind(body_id(entity), BodyKind::Dynamic)?;
        }
        let rest = self.motion(entity).unwrap_or_default();
        let is_kept = matches!(self.state.defs.bodies.get(entity.id), Some(Physique::Character(def)) if self.fit(entity) == Some((def.movement, def.filter, def.material)));
        if !is_kept {
            let physique = self.physique(entity).ok_or(Error::Lacks(entity, "body"))?;
            self.state.defs.bodies.set(entity.id, physique);
        }
        self.remove_body(entity);
        self.state.ledger.rests.set(entity.id, rest);
        Ok(())
    }

    fn resume(&mut self, entity: Entity, pose: Pose) -> Result<(), Error> {
        let (id, rest) = (
            body_id(entity),
            self.state
                .ledger
                .rests
                .remove(entity.id)
                .unwrap_or_default(),
        );
        match self
            .state
            .defs
            .bodies
            .get(entity.id)
            .filter(|_| self.body(entity).is_none())
        {
            Some(body) => {
                let is_character = matches!(body, Physique::Character(_));
                add(&mut self.physics, id, body, pose)?;
                self.make_joints_of(entity);
                if is_character {
                    self.physics.set_character_input(id, rest.input)?;
                    return Ok(self.physics.set_character_velocity(id, rest.velocity)?);
                }
                self.state.defs.bodies.remove(entity.id);
            }
            None if self.physics.set_kind(id, BodyKind::Dynamic).is_ok() => {}
            None => {
                // While it was static, a child has put on it what no dynamic body takes.
                self.unmount_family(entity);
                self.physics.set_kind(id, BodyKind::Dynamic)?;
            }
        }
        if self.physics.body(id)?.kind() != BodyKind::Static {
            self.physics.set_velocity(id, rest.velocity)?;
            self.physics.set_angular_velocity(id, rest.spin)?;
        }
        Ok(())
    }
}
