//! Adding, changing and removing joints.

use sinew_solver::JointDef;

use super::World;
use crate::{BodyId, Error, JointId, JointView};

/// Each change wakes the joint's bodies.
impl World {
    /// Joins two bodies, under the id with the lowest free index. To fasten a body to the world,
    /// join it to a static one nearby, which needs no collider. Anchors are `f32`, so far ones are coarse.
    ///
    /// # Errors
    ///
    /// If an id is stale, both are the same, a value is out of range, or the world is full.
    pub fn add_joint(&mut self, bodies: [BodyId; 2], def: &JointDef) -> Result<JointId, Error> {
        let id = self.state.joints.records.next_handle();
        self.add_joint_with_id(id, bodies, def).map(|()| id)
    }

    /// Joins two bodies under an id of the caller's, such as the one that a server gave the joint.
    ///
    /// # Errors
    ///
    /// As [`add_joint`](Self::add_joint), and if the id's index is in use or too large.
    pub fn add_joint_with_id(
        &mut self,
        id: JointId,
        bodies: [BodyId; 2],
        def: &JointDef,
    ) -> Result<(), Error> {
        let slot = self.state.insert_joint(id, bodies, def)?;
        self.joint_changed(slot, !def.collide_connected);
        Ok(())
    }

    /// Replaces a joint's description: to steer a motor, say. What load still applies is kept.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a value is out of range.
    pub fn set_joint(&mut self, id: JointId, def: &JointDef) -> Result<(), Error> {
        let joint = self.joint(id)?;
        let (slot, old) = (joint.slot, joint.def());
        // So that a host may set it in every tick, and its bodies still sleep.
        if old == def {
            return Ok(());
        }
        def.validate()?;
        let pairs_change = old.collide_connected != def.collide_connected;
        self.state.redefine_joint(slot, def);
        self.joint_changed(slot, pairs_change);
        Ok(())
    }

    /// Removes a joint.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        let slot = self.joint(id)?.slot;
        self.stages.sleep.remove_joint(&mut self.state, slot);
        Ok(())
    }

    /// A joint.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn joint(&self, id: JointId) -> Result<JointView<'_>, Error> {
        let state = &self.state;
        Ok(JointView {
            state,
            slot: state.joints.records.slot(id).map_err(Error::Joint)?,
        })
    }

    /// Every joint, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = JointView<'_>> {
        let state = &self.state;
        state
            .joints
            .records
            .slots()
            .map(|slot| JointView { state, slot })
    }

    /// A body's joints. Their order is not part of the state.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn joints_of(&self, id: BodyId) -> Result<impl Iterator<Item = JointView<'_>>, Error> {
        let (state, mut cursor) = (&self.state, self.body(id)?.first_joint);
        Ok(core::iter::from_fn(move || state.joints.next(&mut cursor))
            .map(|(slot, _)| JointView { state, slot }))
    }

    fn joint_changed(&mut self, slot: u32, pairs_change: bool) {
        let (state, sleep) = (&mut self.state, &mut self.stages.sleep);
        let bodies = state.joints.records[slot].bodies;
        for body in bodies {
            sleep.wake_dynamic(state, body);
        }
        if pairs_change {
            state.review_pairs_between(bodies);
        }
    }
}
