//! Why a call was refused.

use alloc::boxed::Box;

use sinew_bvh::BuildError;
use sinew_math::{DVec3, Pose};
use sinew_state::{FileError, HandleError, LimitError, RangeError};

use crate::MAX_COORDINATE;

/// Why a call was refused. Nothing has changed. Materials and triangles count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, or out of its range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// The number of one band is NaN, or out of its range.
    #[error("{name} at {hertz} Hz is {value}, and must be from 0 to {most}")]
    Band {
        /// What the numbers are, such as `absorption`.
        name: &'static str,
        /// The band.
        hertz: u32,
        /// The number.
        value: f32,
        /// The most that it may be.
        most: f32,
    },
    /// One of a mesh's materials is not valid.
    #[error("material {index}: {cause}")]
    Material {
        /// Its place in the list.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A triangle has no material, or one that is not in the list.
    #[error("triangle {0} has no material in the list")]
    NoMaterial(usize),
    /// A count is above its limit.
    #[error(transparent)]
    OverLimit(#[from] LimitError),
    /// A position is NaN or too far out.
    #[error("the position {0} must have finite coordinates, of at most {MAX_COORDINATE:e}")]
    Position(DVec3),
    /// A rotation or a direction is NaN or zero.
    #[error("a rotation or a direction is NaN or zero")]
    Orientation,
    /// A probe field was baked for other static occluders than the scene has.
    #[error("the probes were baked for a level with other {0}: bake them again")]
    Mismatch(&'static str),
    /// What was loaded does not hold together.
    #[error("{0}")]
    Inconsistent(&'static str),
    /// A mesh has a bad vertex or index.
    #[error(transparent)]
    Mesh(#[from] BuildError),
    /// An id is stale.
    #[error(transparent)]
    Handle(#[from] HandleError),
    /// A saved file was refused.
    #[error(transparent)]
    File(#[from] FileError),
}

pub fn check_range(name: &'static str, value: f32, least: f32, most: f32) -> Result<(), Error> {
    Ok(RangeError::check(name, value, least, most)?)
}

pub fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    Ok(LimitError::check(what, count, limit)?)
}

pub fn check_position(position: DVec3) -> Result<DVec3, Error> {
    if position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
        return Ok(position);
    }
    Err(Error::Position(position))
}

/// Gives it a unit rotation. One that is so already keeps its bits, which fingerprints depend on.
pub fn check_pose(pose: Pose) -> Result<Pose, Error> {
    let square: f32 = pose.rotation.to_array().iter().map(|it| it * it).sum();
    let rotation = if (square - 1.0).abs() < 1e-5 {
        Some(pose.rotation)
    } else {
        pose.rotation.try_normalize()
    };
    Ok(Pose::new(
        check_position(pose.position)?,
        rotation.ok_or(Error::Orientation)?,
    ))
}
