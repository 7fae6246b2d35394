//! The grid of cells, and which of them a focus needs.

use core::fmt;

use serde::{Deserialize, Serialize};
use sinew_math::DVec3;

/// Names a cell: a square of the world, of any height.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct CellKey {
    /// How many cells along X.
    pub x: i32,
    /// How many cells along Z.
    pub z: i32,
}

impl CellKey {
    /// The key with these numbers.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }
}

impl fmt::Display for CellKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.z)
    }
}

/// A rectangle of cells, with both of its corners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Block(pub CellKey, pub CellKey);

impl Block {
    pub fn cells(self) -> impl Iterator<Item = CellKey> {
        let Self(low, high) = self;
        (low.x..=high.x).flat_map(move |x| (low.z..=high.z).map(move |z| CellKey { x, z }))
    }

    fn grown(self, cells: u8) -> Self {
        let moved =
            |key: CellKey, by| CellKey::new(key.x.saturating_add(by), key.z.saturating_add(by));
        Self(
            moved(self.0, -i32::from(cells)),
            moved(self.1, i32::from(cells)),
        )
    }
}

/// A window was asked for with numbers out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a window's cells must be from 8 to 100,000 m wide, and its radius from 1 to 16 cells")]
#[non_exhaustive]
pub struct WindowError;

/// How large cells are, and how many are kept round a focus. The default is 3 by 3 cells of 192 m.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "(f64, u8)", into = "(f64, u8)")]
pub struct Window {
    cell_size: f64,
    radius: u8,
}

impl Window {
    /// Cells of this many metres, out to `radius` cells each way from the focus's own.
    ///
    /// # Errors
    ///
    /// If the size is not from 8 to 100,000, or the radius not from 1 to 16.
    pub fn new(cell_size: f64, radius: u8) -> Result<Self, WindowError> {
        let is_valid = (8.0..=1e5).contains(&cell_size) && (1..=16).contains(&radius);
        is_valid
            .then_some(Self { cell_size, radius })
            .ok_or(WindowError)
    }

    /// The side of a cell, in metres.
    pub const fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// How many cells it reaches each way.
    pub const fn radius(&self) -> u8 {
        self.radius
    }

    /// The cell that a point is in.
    pub fn cell_at(&self, point: impl Into<DVec3>) -> CellKey {
        let DVec3 { x, z, .. } = point.into();
        let along = |metres: f64| libm::floor(metres / self.cell_size) as i32;
        CellKey::new(along(x), along(z))
    }

    /// A cell's least corner, at a height of zero.
    pub fn corner(&self, key: CellKey) -> DVec3 {
        DVec3::new(key.x.into(), 0.0, key.z.into()) * self.cell_size
    }

    /// The cells that are within so many metres of a point, along each axis.
    pub(crate) fn near(&self, point: DVec3, metres: f64) -> Block {
        Block(self.cell_at(point - metres), self.cell_at(point + metres))
    }

    /// What a focus needs, and what it keeps. The slack stops a walk along a border from loading and
    /// unloading a row by turns.
    pub(super) fn blocks(&self, focus: DVec3) -> [Block; 2] {
        [0.0, self.cell_size / 4.0].map(|slack| self.near(focus, slack).grown(self.radius))
    }
}

impl Default for Window {
    fn default() -> Self {
        Self {
            cell_size: 192.0,
            radius: 1,
        }
    }
}

impl TryFrom<(f64, u8)> for Window {
    type Error = WindowError;

    fn try_from((cell_size, radius): (f64, u8)) -> Result<Self, WindowError> {
        Self::new(cell_size, radius)
    }
}

impl From<Window> for (f64, u8) {
    fn from(window: Window) -> Self {
        (window.cell_size, window.radius)
    }
}
