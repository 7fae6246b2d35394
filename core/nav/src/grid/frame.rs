//! Where a grid lies in the world.

use serde::{Deserialize, Serialize};
use sinew_math::glam::DVec2;
use sinew_math::{DVec3, Draw, Lines, Pose};

use super::{Cell, Grid};
use crate::Error;
use crate::error::{check_position, check_range};
use crate::plan::{flat, floor, raise};

/// Where a grid lies in the world. Its columns go along +X, and its rows along +Z.
///
/// A *grid position* counts cells from the origin, so the middle of cell (0, 0) is (0.5, 0.5).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GridFrame {
    /// The outer corner of cell (0, 0).
    pub origin: DVec3,
    /// The side of a cell, in metres.
    pub cell_size: f64,
}

impl Default for GridFrame {
    fn default() -> Self {
        Self::new(DVec3::ZERO, 1.0)
    }
}

impl GridFrame {
    /// Cells of this size, from this corner.
    pub fn new(origin: impl Into<DVec3>, cell_size: f64) -> Self {
        let origin = origin.into();
        Self { origin, cell_size }
    }

    /// The grid position under a point of the world.
    pub fn to_grid(&self, point: impl Into<DVec3>) -> DVec2 {
        flat(point.into() - self.origin) / self.cell_size
    }

    /// The point of the world at a grid position.
    pub fn to_world(&self, position: impl Into<DVec2>) -> DVec3 {
        self.origin + raise(position.into() * self.cell_size, 0.0)
    }

    /// The cell under a point of the world.
    pub fn cell_at(&self, point: impl Into<DVec3>) -> Cell {
        cell_of(self.to_grid(point))
    }

    /// The middle of a cell, in the world.
    pub fn center(&self, cell: impl Into<Cell>) -> DVec3 {
        self.to_world(middle_of(cell.into()))
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_position(self.origin)?;
        check_range("the cell size", self.cell_size as f32, 0.01, 1e4)
    }
}

pub fn cell_of(position: DVec2) -> Cell {
    position.to_array().map(floor).into()
}

pub fn middle_of(cell: Cell) -> DVec2 {
    DVec2::new(cell.x.into(), cell.y.into()) + 0.5
}

/// Draws the borders between open and closed cells, with cells of one metre.
impl Draw for Grid {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        let corner = |cell: Cell| pose.to_world([cell.x as f32, 0.0, cell.y as f32].into());
        for y in 0..=self.height().cast_signed() {
            for cell in (0..=self.width().cast_signed()).map(|x| Cell::new(x, y)) {
                for (across, along) in [([-1, 0], [0, 1]), ([0, -1], [1, 0])] {
                    if self.is_open(cell) != self.is_open(cell.offset(across)) {
                        lines.line(corner(cell), corner(cell.offset(along)), [20, 60, 120]);
                    }
                }
            }
        }
    }
}
