//! Why a call was refused.

use sinew_math::DVec3;
use sinew_state::{FileError, HandleError, LimitError, RangeError};

use crate::{Cell, MAX_COORDINATE, MAX_COST};

/// Why a call was refused. Nothing has changed. Vertices, triangles and polygons count from 0.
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
    /// A cell is not on the grid.
    #[error("cell {cell} is off the grid: x must be from 0 to {}, and y from 0 to {}", .width - 1, .height - 1)]
    OffGrid {
        /// The cell.
        cell: Cell,
        /// The grid's width.
        width: u32,
        /// The grid's height.
        height: u32,
    },
    /// A cell's cost is NaN, negative or too high.
    #[error(
        "cell {cell} has the cost {cost}, which must be from 0 to {MAX_COST:e}, or infinite for a wall"
    )]
    Cost {
        /// The cell.
        cell: Cell,
        /// Its cost.
        cost: f32,
    },
    /// A vertex is NaN or too far out.
    #[error(
        "vertex {0} must be finite, at most {MAX_COORDINATE:e} m out, and at most {height:e} m high or deep",
        height = crate::MAX_HEIGHT
    )]
    Vertex(usize),
    /// A triangle or a polygon cannot be used.
    #[error("polygon {index} {fault}")]
    Polygon {
        /// How many came before it.
        index: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// A level would take too many cells.
    #[error(
        "the level is too large for cells of {cell_size} m: make them at least {enough} m, or bake it in parts"
    )]
    TooLarge {
        /// The size that was asked for.
        cell_size: f32,
        /// A size that is likely to do.
        enough: f32,
    },
    /// A level would take too many cells, however large they were.
    #[error(
        "the level is {0:.0} m across, which is too large to bake at once: check its units, or bake it in parts"
    )]
    TooWide(f64),
    /// A tile does not lie on the same squares as those that the navmesh has.
    #[error(
        "the tile does not fit the navmesh: bake all tiles with one cell size and one tile size"
    )]
    TileSize,
    /// No part of the navmesh is near a point.
    #[error("no navmesh is within {reach} m of {point}: move the point, or look further")]
    OffMesh {
        /// The point.
        point: DVec3,
        /// How far was looked.
        reach: f32,
    },
    /// A place is on a tile that has since been changed or removed.
    #[error("the place is on a tile that has changed or gone: find it again with `nearest`")]
    StalePlace,
    /// A handle was refused.
    #[error(transparent)]
    Handle(#[from] HandleError),
    /// A saved file was refused.
    #[error(transparent)]
    File(#[from] FileError),
}

pub(crate) fn check_count(count: usize, limit: usize, what: &'static str) -> Result<(), Error> {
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

pub(crate) fn check_area(area: u8) -> Result<(), Error> {
    let most = f32::from(crate::AREAS - 1);
    check_range("the kind of area", area.into(), 0.0, most)
}

#[inline]
pub(crate) fn check_position(position: impl Into<DVec3>) -> Result<DVec3, Error> {
    let position = position.into();
    if position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
        Ok(position)
    } else {
        Err(Error::Position(position))
    }
}

/// Refuses a saved file unless something that its writer ensures `holds`.
pub(crate) fn check_saved(holds: bool) -> Result<(), Error> {
    holds.then_some(()).ok_or(FileError::Contents.into())
}
