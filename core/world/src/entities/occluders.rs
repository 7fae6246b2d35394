//! Entities that are in the way of sound.

use sinew_acoustics::{Occluder, Scene};
use sinew_math::{DVec3, Pose};

use super::state::{Record, State};
use super::{Entity, Error, Parts, Presence, World};

fn placed(occluder: &Occluder, pose: Pose) -> Pose {
    pose * occluder.pose.relative_to(DVec3::ZERO)
}

impl World {
    /// What sound meets: the cells that are loaded, and the entities' occluders.
    pub const fn acoustics(&self) -> &Scene {
        &self.state.scene
    }

    /// The same, to give it zones and a medium, or walls if the world is not streamed.
    pub const fn acoustics_mut(&mut self) -> &mut Scene {
        &mut self.state.scene
    }

    /// Gives an entity an occluder in place of any that it has, or takes that away. Its pose is in the
    /// entity's frame, and it counts as moving.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or the occluder is refused.
    pub fn set_occluder(
        &mut self,
        entity: Entity,
        occluder: Option<&Occluder>,
    ) -> Result<(), Error> {
        if !self.keeps(entity, Parts::SOUND)? {
            return Ok(());
        }
        let (
            pose,
            State {
                ledger,
                defs,
                scene,
                ..
            },
        ) = (self.pose(entity)?, &mut self.state);
        let new = occluder
            .map(|it| scene.add(&it.clone().with_moving(true).with_pose(placed(it, pose))))
            .transpose()?;
        defs.occluders.remove(entity.id);
        if let Some(old) = ledger.shades.remove(entity.id) {
            // Its only error is that the host has removed it.
            let _ = scene.remove(old);
        }
        if let Some((id, occluder)) = new.zip(occluder) {
            ledger.shades.set(entity.id, id);
            defs.occluders.set(entity.id, occluder.clone());
            self.refresh(entity);
        }
        Ok(())
    }

    pub(super) fn refresh_occluder(&mut self, entity: Entity, record: &Record) {
        let State {
            ledger,
            defs,
            scene,
            ..
        } = &mut self.state;
        let Some(occluder) = defs.occluders.get(entity.id) else {
            return;
        };
        let pose = placed(occluder, record.pose);
        let result = match (ledger.shades.get(entity.id), record.presence) {
            (_, Presence::Hidden) => ledger
                .shades
                .remove(entity.id)
                .map_or(Ok(()), |id| scene.remove(id)),
            (Some(&id), _) => scene.set_pose(id, pose),
            (None, _) => scene
                .add(&occluder.clone().with_moving(true).with_pose(pose))
                .map(|id| ledger.shades.set(entity.id, id)),
        };
        self.note(entity, result);
    }
}
