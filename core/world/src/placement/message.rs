//! What the server and the player tell each other.

use serde::{Deserialize, Serialize};
use sinew_math::Pose;
use sinew_state::Counter32;

#[derive(Serialize, Deserialize)]
#[serde(remote = "Counter32")]
struct Sequence(u32);

/// What the server means by a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PositionKind {
    /// Where the server has the player. The body eases toward it, and the leash is anchored there.
    /// It ends any placement, and is never acknowledged. A player with no body enters there.
    Ordinary,
    /// A placement that also turns the body, and anchors the leash where it lands.
    Teleport,
    /// A placement that keeps the body's heading, and leaves an anchored leash as it is.
    Forced,
}

/// A position from the server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServerPosition {
    /// Its place among this player's positions, of all kinds.
    #[serde(with = "Sequence")]
    pub sequence: Counter32,
    /// What is meant by it.
    pub kind: PositionKind,
    /// Where the body should be.
    pub pose: Pose,
}

impl ServerPosition {
    /// A position from its parts.
    pub const fn new(sequence: Counter32, kind: PositionKind, pose: Pose) -> Self {
        Self {
            sequence,
            kind,
            pose,
        }
    }
}

/// How a placement ended. The body moved only if it was `Placed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// The body is at the position, or beside it.
    Placed,
    /// The body did not fit.
    NoRoom,
    /// The collision there will never come.
    NoCollision,
    /// The version advanced: by a newer position, or by a call of the host's.
    Cancelled,
}

/// The end of one placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Acknowledgement {
    /// The sequence number of the position that began it.
    #[serde(with = "Sequence")]
    pub sequence: Counter32,
    /// How it ended.
    pub outcome: Outcome,
}

/// The player's word on where it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The body's pose. It is `None` only in an acknowledgement from a player with no body.
    pub pose: Option<Pose>,
    /// The placement that this ends, if any. Such a report skips the rate limit.
    pub acknowledgement: Option<Acknowledgement>,
    pub(super) settled: Option<u32>,
}

impl Report {
    /// Whether this was made after the player had done with the position of that sequence number.
    ///
    /// Having forced a position, a server should disregard poses until this holds: they were on
    /// their way already. It comes to hold even if an airborne body sent no acknowledgement.
    pub fn follows(&self, sequence: Counter32) -> bool {
        self.settled
            .is_some_and(|settled| Counter32(settled).offset_from(sequence) >= 0)
    }
}
