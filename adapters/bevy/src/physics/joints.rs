//! Keeps a joint in physics for each `Joint` whose ends both have bodies.

use bevy_ecs::prelude::*;
use sinew_physics::Error;

use super::scene::Scene;
use super::{Joint, Physics};

impl Physics {
    pub(super) fn sync_joints(&mut self, scene: &Scene, changed: &[Entity], has_new_bodies: bool) {
        let waiting = has_new_bodies.then(|| std::mem::take(&mut self.waiting_joints));
        for entity in changed.iter().copied().chain(waiting.into_iter().flatten()) {
            self.waiting_joints.remove(&entity);
            match scene.joints.get(entity) {
                Ok(joint) => {
                    let synced = self.sync_joint(entity, joint);
                    self.note(entity, "Joint", synced);
                }
                Err(_) => self.remove_joint(entity),
            }
        }
    }

    fn sync_joint(&mut self, entity: Entity, joint: &Joint) -> Result<(), Error> {
        let def = joint.def.with_user_data(entity.to_bits());
        let [first, second] = joint.bodies.map(|end| self.body_id(end).ok());
        let ends = first.zip(second).map(<[_; 2]>::from);
        if let Some(&id) = self.joints.get(&entity)
            && self
                .world
                .joint(id)
                .is_ok_and(|it| Some(it.bodies()) == ends)
        {
            return self.world.set_joint(id, &def);
        }
        // The old one stays until the new one is known to be good.
        def.validate()?;
        let id = (ends.map(|ends| self.world.add_joint(ends, &def))).transpose()?;
        // After a rewind, the new one can have the id that the old one had.
        if self.joints.get(&entity) != id.as_ref() {
            self.remove_joint(entity);
        }
        if let Some(id) = id {
            self.joints.insert(entity, id);
        } else {
            self.waiting_joints.insert(entity);
        }
        Ok(())
    }

    fn remove_joint(&mut self, entity: Entity) {
        if let Some(id) = self.joints.remove(&entity) {
            // Its only error is that it has broken.
            let _ = self.world.remove_joint(id);
        }
    }
}
