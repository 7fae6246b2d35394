//! The limits on a placer's input, and what it says when one is passed.

use sinew_math::{DVec3, Pose};

/// How far from the origin a position may be along each axis, in metres.
pub const MAX_COORDINATE: f64 = 1e7;

/// The longest tick, in seconds.
pub const MAX_TICK: f32 = 3600.0;

/// Why a placer refused a call. The call changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlacementError {
    /// The server's position is outside the world.
    #[error("the position is not a number, or is over {MAX_COORDINATE} m out along an axis")]
    Position,
    /// The server's rotation cannot be normalised.
    #[error("the rotation is zero or not finite")]
    Rotation,
    /// The host gave such a position or rotation for its own body. Mend the body or remove it.
    #[error("the host's body is outside the world, or its pose is not finite")]
    Body,
    /// The length of a tick is out of range.
    #[error("a tick must last from 0 to {MAX_TICK} seconds")]
    Seconds,
    /// The setting of this name is out of range.
    #[error("the setting `{0}` must be from 0 to 1,000,000")]
    Setting(&'static str),
    /// This part of a loaded placer holds what no calls could have left there.
    #[error("the placer's {0} is damaged")]
    Damaged(&'static str),
}

/// Whether no coordinate is NaN or beyond `limit`.
pub(super) fn is_within(vector: DVec3, limit: f64) -> bool {
    vector.to_array().iter().all(|value| value.abs() <= limit)
}

/// `pose` with a unit rotation, if it is in the world.
pub(crate) fn checked(pose: Pose) -> Result<Pose, PlacementError> {
    if !is_within(pose.position, MAX_COORDINATE) {
        return Err(PlacementError::Position);
    }
    let rotation = pose
        .rotation
        .try_normalize()
        .ok_or(PlacementError::Rotation)?;
    Ok(Pose::new(pose.position, rotation))
}
