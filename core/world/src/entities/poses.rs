//! Where entities are, and how each part is kept in line with that.

use serde::{Deserialize, Serialize};
use sinew_math::{Pose, Rotation, clamp};
use sinew_physics::BodyKind;

use super::error::checked_pose;
use super::{Entity, Error, World};

/// How an entity takes part in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Presence {
    /// It goes its own way.
    #[default]
    Simulated,
    /// A cell that its body could reach has not come. It stands still, and keeps its velocity for later.
    Waiting,
    /// It follows a parent. Its own body, agent and place on the grid are set aside.
    Attached,
    /// It or an ancestor is hidden. No part knows of it.
    Hidden,
}

impl World {
    /// Where an entity is.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn pose(&self, entity: Entity) -> Result<Pose, Error> {
        Ok(self.record(entity)?.pose)
    }

    /// Where to draw an entity: `share` of the way, from 0 to 1, through its move in the last step.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn presented(&self, entity: Entity, share: f32) -> Result<Pose, Error> {
        let record = self.record(entity)?;
        if let Some(bond) = self.bond(entity) {
            return Ok(self.presented(bond.parent, share)? * self.reach(bond));
        }
        let (from, to) = (record.before, record.pose);
        Ok(match record.moved_in.cmp(&self.tick()) {
            core::cmp::Ordering::Greater => from,
            core::cmp::Ordering::Equal if share < 1.0 => {
                let share = clamp(share, 0.0, 1.0);
                let turn = (to.rotation * from.rotation.inverse()).to_scaled_axis();
                let rotation = Rotation::from_scaled_axis(turn * share) * from.rotation;
                Pose::new(from.position.lerp(to.position, share.into()), rotation)
            }
            _ => to,
        })
    }

    /// Puts an entity somewhere at once, with its children. It is not presented in between.
    ///
    /// # Errors
    ///
    /// If it is not there or is attached, or the pose is out of range.
    pub fn set_pose(&mut self, entity: Entity, pose: Pose) -> Result<(), Error> {
        let pose = self.check_move(entity, pose)?;
        if let Some(body) = self.body(entity) {
            self.physics.set_pose(body, pose)?;
        }
        let record = self.record_mut(entity)?;
        (record.pose, record.before) = (pose, pose);
        self.teleport_walker(entity, pose.position);
        self.refresh(entity);
        Ok(())
    }

    /// Moves an entity as a part of the next step, and presents it on its way. A kinematic body pushes and
    /// carries what it meets.
    ///
    /// # Errors
    ///
    /// As [`set_pose`](Self::set_pose).
    pub fn move_to(&mut self, entity: Entity, pose: Pose) -> Result<(), Error> {
        let pose = self.check_move(entity, pose)?;
        if let Some(body) = self.body(entity) {
            if self.physics.body(body)?.kind() == BodyKind::Kinematic
                && self.physics.character(body).is_err()
            {
                return Ok(self.physics.set_target(body, pose)?);
            }
            self.physics.set_pose(body, pose)?;
        }
        self.glide(entity, pose);
        Ok(())
    }

    fn check_move(&self, entity: Entity, pose: Pose) -> Result<Pose, Error> {
        self.record(entity)?;
        self.bond(entity)
            .map_or_else(|| checked_pose(pose), |_| Err(Error::Attached(entity)))
    }

    /// How an entity takes part in the world.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn presence(&self, entity: Entity) -> Result<Presence, Error> {
        Ok(self.record(entity)?.presence)
    }

    /// Takes an entity and its descendants out of every part, or brings them back. They keep their
    /// components, and stay attached.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn set_hidden(&mut self, entity: Entity, is_hidden: bool) -> Result<(), Error> {
        if core::mem::replace(&mut self.record_mut(entity)?.hides, is_hidden) != is_hidden {
            self.refresh(entity);
        }
        Ok(())
    }

    /// Records a move that belongs to the tick under way, or to the next.
    pub(crate) fn glide(&mut self, entity: Entity, pose: Pose) {
        let tick = self.tick() + 1;
        if let Ok(record) = self.record_mut(entity) {
            if record.moved_in != tick {
                (record.before, record.moved_in) = (record.pose, tick);
            }
            record.pose = pose;
            self.refresh(entity);
        }
    }

    /// Brings every part in line with an entity's pose, parent and ground, and then with its descendants'.
    pub(crate) fn refresh(&mut self, entity: Entity) {
        let Ok(&(mut record)) = self.record(entity) else {
            return;
        };
        let parent = self
            .bond(entity)
            .and_then(|bond| Some((self.record(bond.parent).ok()?, self.reach(bond))));
        record.presence = match parent {
            _ if record.hides => Presence::Hidden,
            Some((parent, _)) if parent.presence == Presence::Hidden => Presence::Hidden,
            Some(_) => Presence::Attached,
            None if self.lacks_ground(entity, record.pose.position) => Presence::Waiting,
            None => Presence::Simulated,
        };
        if let Some((parent, reach)) = parent {
            let mut pose = parent.pose * reach;
            // A child of an entity at the edge of the world stays inside it.
            pose.position = pose.position.map(|it| {
                clamp(
                    it,
                    -crate::placement::MAX_COORDINATE,
                    crate::placement::MAX_COORDINATE,
                )
            });
            let tick = self.tick() + 1;
            if record.moved_in != tick {
                (record.before, record.moved_in) = (record.pose, tick);
            }
            record.pose = pose;
        }
        if let Ok(own) = self.record_mut(entity) {
            *own = record;
        }
        self.refresh_body(entity, &record);
        self.refresh_collider(entity, &record);
        self.refresh_walker(entity, &record);
        self.refresh_stander(entity, &record);
        self.refresh_occluder(entity, &record);
        self.refresh_obstacle(entity, &record);
        self.for_each_child(entity, Self::refresh);
    }
}
