//! What happened in a step, as slices.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Vec3};

use crate::{BodyId, ColliderId, ColliderView, JointId, Material};

/// A collider in an event. It may have been removed since, so the host's numbers come along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Party {
    /// The collider.
    pub collider: ColliderId,
    /// The collider's user data.
    pub user_data: u64,
    /// Its body's user data.
    pub body_user_data: u64,
}

impl Party {
    pub(crate) fn new(view: ColliderView<'_>) -> Self {
        Self {
            collider: view.id(),
            user_data: view.user_data(),
            body_user_data: view.body().user_data,
        }
    }

    /// The collider's body.
    pub fn body(&self) -> BodyId {
        self.collider.body()
    }
}

/// Two colliders meeting.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// A static or kinematic body's collider is first; otherwise the lower id is.
    pub parties: [Party; 2],
    /// Each one's material, where they meet.
    pub materials: [Material; 2],
    /// The point at which they met the fastest.
    pub position: DVec3,
    /// The unit vector from the first toward the second.
    pub normal: Vec3,
    /// How fast they were coming together there as the step began. It is never negative.
    pub speed: f32,
}

/// A collider entering or leaving a sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct SensorEvent {
    /// The sensor.
    pub sensor: Party,
    /// What entered or left it.
    pub visitor: Party,
}

/// A character landing, running into something, or being knocked along by it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bump {
    /// The character.
    pub character: BodyId,
    /// What it met.
    pub other: Party,
    /// That one's material there.
    pub material: Material,
    /// Where they met.
    pub position: DVec3,
    /// The unit vector toward the character.
    pub normal: Vec3,
    /// How fast they were coming together. It is never negative.
    pub speed: f32,
}

/// A joint that broke, and was removed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// Its id, which is now stale.
    pub joint: JointId,
    /// The bodies that it joined.
    pub bodies: [BodyId; 2],
    /// The force that it put on the second.
    pub force: Vec3,
    /// The torque that it put on the second.
    pub torque: Vec3,
    /// The joint's user data.
    pub user_data: u64,
}

/// An end or a leave that waits for the events of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Parting {
    pub parties: [Party; 2],
    pub sensor: bool,
}

/// What happened in the last step, and through the host's edits just before it.
///
/// Each slice is in the order of its ids, and is the same on every target. Where a pair both ends
/// and begins, it ended first.
#[derive(Debug, Default)]
pub struct Events {
    pub(crate) begun: Vec<ContactEvent>,
    pub(crate) ended: Vec<[Party; 2]>,
    pub(crate) hits: Vec<ContactEvent>,
    pub(crate) entered: Vec<SensorEvent>,
    pub(crate) left: Vec<SensorEvent>,
    pub(crate) slept: Vec<BodyId>,
    pub(crate) woke: Vec<BodyId>,
    pub(crate) broken: Vec<BrokenJoint>,
    pub(crate) bumps: Vec<Bump>,
    pub(crate) moved: Vec<BodyId>,
}

impl Events {
    /// The colliders that began to touch.
    pub fn begun(&self) -> &[ContactEvent] {
        &self.begun
    }

    /// The colliders that had begun, and are now about 2 cm apart, or removed.
    pub fn ended(&self) -> &[[Party; 2]] {
        &self.ended
    }

    /// The colliders that met faster than [`hit_speed`](crate::Settings::hit_speed), even if they
    /// already touched elsewhere.
    pub fn hits(&self) -> &[ContactEvent] {
        &self.hits
    }

    /// The colliders that came to overlap a sensor.
    pub fn entered(&self) -> &[SensorEvent] {
        &self.entered
    }

    /// The colliders that had entered, and no longer overlap, or are removed.
    pub fn left(&self) -> &[SensorEvent] {
        &self.left
    }

    /// The dynamic bodies that fell asleep.
    pub fn slept(&self) -> &[BodyId] {
        &self.slept
    }

    /// The dynamic bodies that woke.
    pub fn woke(&self) -> &[BodyId] {
        &self.woke
    }

    /// The joints that broke.
    pub fn broken(&self) -> &[BrokenJoint] {
        &self.broken
    }

    /// What characters met. One that keeps walking into a wall meets it in every step.
    pub fn bumps(&self) -> &[Bump] {
        &self.bumps
    }

    /// The bodies that were awake, and so may have moved, and the characters that walked.
    pub fn moved(&self) -> &[BodyId] {
        &self.moved
    }

    pub(crate) fn clear(&mut self) {
        let Self {
            begun,
            ended,
            hits,
            entered,
            left,
            slept,
            woke,
            broken,
            bumps,
            moved,
        } = self;
        begun.clear();
        ended.clear();
        hits.clear();
        entered.clear();
        left.clear();
        slept.clear();
        woke.clear();
        broken.clear();
        bumps.clear();
        moved.clear();
    }
}
