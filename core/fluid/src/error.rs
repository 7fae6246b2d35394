//! Why a call was refused.

use sinew_math::{DVec3, Pose, Vec3};
use sinew_state::{FileError, HandleError, LimitError, RangeError};

use crate::{MAX_CELL_SIZE, MAX_COORDINATE, MAX_SIDE, MAX_STEP, MIN_CELL_SIZE};

/// Why a call was refused. Nothing has changed. Vertices and triangles count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A count is above its limit.
    #[error(transparent)]
    OverLimit(#[from] LimitError),
    /// A number is NaN, or out of its range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A list has the wrong length.
    #[error("there are {found} {what}, and there must be {expected}")]
    Count {
        /// What is listed.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many there must be.
        expected: usize,
    },
    /// A position is NaN or too far out.
    #[error("the position {0} must have finite coordinates, of at most {MAX_COORDINATE:e}")]
    Position(DVec3),
    /// A rotation is NaN, or not of unit length.
    #[error("a rotation must be a unit quaternion")]
    Rotation,
    /// A step could take more than [`MAX_SUBSTEPS`](crate::MAX_SUBSTEPS) to be stable.
    #[error(
        "a step of {step} s is too long to be stable: take at most {longest} s, or use larger cells, a lower max_speed, or less stiffness or viscosity"
    )]
    StepTooLong {
        /// The step that was asked for.
        step: f32,
        /// The longest that would be taken.
        longest: f32,
    },
    /// New settings would change the grid itself.
    #[error("the cells, their size and the origin cannot be changed by new settings")]
    Resized,
    /// A particle would start outside the grid.
    #[error("the position {0} is outside the grid")]
    Outside(DVec3),
    /// A field or a material is not this simulation's, or was added after the snapshot that it went back to.
    #[error("there is no {what} {index} in this simulation")]
    Unknown {
        /// What was named.
        what: &'static str,
        /// Its index.
        index: u32,
    },
    /// A triangle cannot be used.
    #[error("triangle {0} names a vertex that is missing, NaN or too far out")]
    Triangle(usize),
    /// A mesh has no inside.
    #[error(
        "the mesh is not closed: the edge from {0} to {1} has no triangle that runs back along it"
    )]
    OpenMesh(Vec3, Vec3),
    /// A handle was refused.
    #[error(transparent)]
    Handle(#[from] HandleError),
    /// A saved file was refused.
    #[error(transparent)]
    File(#[from] FileError),
}

pub(crate) fn check_count(count: u64, limit: usize, what: &'static str) -> Result<(), Error> {
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    Ok(LimitError::check(what, count, limit)?)
}

pub(crate) fn check_length(found: usize, expected: usize, what: &'static str) -> Result<(), Error> {
    (found == expected).then_some(()).ok_or(Error::Count {
        what,
        found,
        expected,
    })
}

pub(crate) fn check_range(
    name: &'static str,
    value: f32,
    least: f32,
    most: f32,
) -> Result<(), Error> {
    Ok(RangeError::check(name, value, least, most)?)
}

/// Each of `values` must be within `most` of zero.
pub(crate) fn check_sizes(name: &'static str, values: &[f32], most: f32) -> Result<(), Error> {
    (values.iter()).try_for_each(|&value| check_range(name, value, -most, most))
}

pub(crate) fn check_vector(name: &'static str, vector: Vec3, most: f32) -> Result<(), Error> {
    check_sizes(name, &vector.to_array(), most)
}

pub(crate) fn check_position(position: impl Into<DVec3>) -> Result<DVec3, Error> {
    let position = position.into();
    if position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
        Ok(position)
    } else {
        Err(Error::Position(position))
    }
}

pub(crate) fn check_pose(pose: &Pose) -> Result<(), Error> {
    check_position(pose.position)?;
    let square: f32 = pose.rotation.to_array().iter().map(|it| it * it).sum();
    ((square - 1.0).abs() <= 1e-3)
        .then_some(())
        .ok_or(Error::Rotation)
}

/// Gives the number of cells.
pub(crate) fn check_grid(cells: [u32; 3], cell_size: f32) -> Result<u64, Error> {
    for side in cells {
        let name = "the number of cells along a side";
        check_range(name, side as f32, 1.0, MAX_SIDE as f32)?;
    }
    check_range("the cell size", cell_size, MIN_CELL_SIZE, MAX_CELL_SIZE)?;
    Ok(cells.map(u64::from).iter().product())
}

pub(crate) fn check_step(step: f32, longest: f32) -> Result<(), Error> {
    check_range("the step", step, 0.0, MAX_STEP)?;
    (step <= longest)
        .then_some(())
        .ok_or(Error::StepTooLong { step, longest })
}
