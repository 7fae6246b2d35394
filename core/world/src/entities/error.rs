//! A world's limits, and why it refuses a call.

use alloc::boxed::Box;
use alloc::string::String;

use sinew_math::Pose;
use sinew_state::{FileError, HandleError, LimitError, RangeError};

use super::Entity;
use crate::placement::PlacementError;

/// Every entity's id is below this.
pub const MAX_ENTITIES: u32 = 1 << 20;
/// The most ancestors that an entity has.
pub const MAX_DEPTH: usize = 64;
/// The most attachments that wait for an end. One more drops the oldest.
pub const MAX_WAITING: usize = 4_096;
/// The most events in one tick, and the most notices.
pub const MAX_EVENTS: usize = 1 << 16;
/// The most parts in all the templates of a catalog, and the most rules for emitters.
pub const MAX_KINDS: usize = u16::MAX as usize;
/// The longest that a socket's or an attachment's offset is along an axis, in metres.
pub const MAX_OFFSET: f32 = 10_000.0;

/// Why a call was refused. The world is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entity was despawned, or never existed.
    #[error("{0} is not in the world")]
    NoEntity(Entity),
    /// An incarnation was named that is no newer than the one that holds its id, which this is.
    #[error("the id is held by {0}, which is no older")]
    Outdated(Entity),
    /// The entity has no component of this kind.
    #[error("{0} has no {1}")]
    Lacks(Entity, &'static str),
    /// The entity is attached, and so goes only where its parent does.
    #[error("{0} is attached")]
    Attached(Entity),
    /// An entity would be its own ancestor.
    #[error("the attachment would form a cycle")]
    Cycle,
    /// A position or an offset is NaN or too far, or a rotation is zero or not finite.
    #[error("a position or an offset is NaN or too far, or a rotation is zero or not finite")]
    Pose,
    /// A number is NaN, or out of its range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// Nothing has this name.
    #[error("there is no {what} named {name:?}")]
    Unknown {
        /// What was looked for.
        what: &'static str,
        /// Its name.
        name: String,
    },
    /// A name is taken.
    #[error("there is already a {what} named {name:?}")]
    Duplicate {
        /// What was to be added.
        what: &'static str,
        /// Its name.
        name: String,
    },
    /// A count is above its limit.
    #[error(transparent)]
    OverLimit(#[from] LimitError),
    /// Values that must go together do not.
    #[error("{0}")]
    Mismatch(&'static str),
    /// One part of a template is wrong.
    #[error("part {index}: {cause}")]
    Part {
        /// Its place, from zero.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A node of a behavior tree tried to step or to save the world.
    #[error("the world cannot be stepped or saved from inside a behavior tree")]
    Busy,
    /// [`World::validate`](super::World::validate) found a fault.
    #[error("the world is inconsistent: {0}")]
    Inconsistent(&'static str),
    /// A saved file is not whole, or not of this kind.
    #[error(transparent)]
    File(#[from] FileError),
    /// An id cannot be used.
    #[error(transparent)]
    Handle(#[from] HandleError),
    /// Physics refused it.
    #[error(transparent)]
    Physics(#[from] sinew_physics::Error),
    /// The behavior trees refused it.
    #[error(transparent)]
    Behavior(#[from] sinew_behavior::Error),
    /// Navigation refused it.
    #[error(transparent)]
    Nav(#[from] sinew_nav::Error),
    /// Audio refused it.
    #[error(transparent)]
    Audio(#[from] sinew_audio::Error),
    /// Acoustics refused it.
    #[error(transparent)]
    Acoustics(#[from] sinew_acoustics::Error),
    /// A fluid refused it.
    #[error(transparent)]
    Fluid(#[from] sinew_fluid::Error),
    /// A placer refused it.
    #[error(transparent)]
    Placement(#[from] PlacementError),
}

impl Error {
    pub(crate) const fn over(what: &'static str, limit: usize) -> Self {
        Self::OverLimit(LimitError::new(what, limit))
    }

    pub(crate) fn unknown(what: &'static str, name: &str) -> Self {
        Self::Unknown {
            what,
            name: name.into(),
        }
    }

    pub(crate) fn duplicate(what: &'static str, name: &str) -> Self {
        Self::Duplicate {
            what,
            name: name.into(),
        }
    }

    pub(crate) fn in_part(self, index: usize) -> Self {
        Self::Part {
            index,
            cause: self.into(),
        }
    }
}

pub(crate) fn checked_pose(pose: Pose) -> Result<Pose, Error> {
    crate::placement::checked(pose).map_err(|_| Error::Pose)
}

pub(crate) fn checked_offset(
    offset: sinew_math::Transform,
) -> Result<sinew_math::Transform, Error> {
    let is_near = offset
        .translation
        .abs()
        .cmple(sinew_math::Vec3::splat(MAX_OFFSET))
        .all();
    let rotation = offset
        .rotation
        .try_normalize()
        .filter(|_| is_near)
        .ok_or(Error::Pose)?;
    Ok(sinew_math::Transform::new(offset.translation, rotation))
}
