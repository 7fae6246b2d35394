//! The grid on which matter moves, and what a step reports.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Vec3};
use sinew_state::setters;

use crate::error::{check_count, check_grid, check_position, check_range, check_vector};
use crate::solid::check_friction;
use crate::{Error, MAX_ACCELERATION, MAX_PARTICLES, MAX_SPEED, Side};

/// What matter meets at a side of its grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Boundary {
    /// A wall, which matter may leave but not pass.
    Wall {
        /// Coulomb's coefficient, from 0 to 100. A liquid feels it as a rough bed.
        friction: f32,
    },
    /// Nothing. A particle that passes is removed, and counted.
    Open,
}

impl Boundary {
    /// A wall with no friction.
    pub const SLIPPERY: Self = Self::Wall { friction: 0.0 };
}

/// The settings of [`Matter`](crate::Matter).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MatterSettings {
    /// How many cells the grid has along each axis. Only those near particles cost anything.
    pub cells: [u32; 3],
    /// The side of a cell, in metres. A particle stands for an eighth of a cell.
    pub cell_size: f32,
    /// The grid's least corner.
    pub origin: DVec3,
    /// In metres a second squared. The default is 9.81 down.
    pub gravity: Vec3,
    /// In the order of [`Side`]. By default all are [slippery](Boundary::SLIPPERY).
    pub boundaries: [Boundary; 6],
    /// The highest speed along any axis, in metres a second. The default is 100.
    pub max_speed: f32,
    /// At this many particles emitters wait, and calls that add more are refused. The default is 2²⁰.
    pub max_particles: u32,
}

impl Default for MatterSettings {
    fn default() -> Self {
        Self {
            cells: [64; 3],
            cell_size: 0.05,
            origin: DVec3::ZERO,
            gravity: Vec3::new(0.0, -9.81, 0.0),
            boundaries: [Boundary::SLIPPERY; 6],
            max_speed: 100.0,
            max_particles: 1 << 20,
        }
    }
}

setters!(MatterSettings {
    with_origin => origin: impl Into<DVec3>,
    with_gravity => gravity: impl Into<Vec3>,
    with_boundaries => boundaries: [Boundary; 6],
    with_max_speed => max_speed: f32,
    with_max_particles => max_particles: u32,
});

impl MatterSettings {
    /// The defaults, on a grid of so many cells of this size.
    pub fn new(cells: [u32; 3], cell_size: f32) -> Self {
        Self {
            cells,
            cell_size,
            ..Self::default()
        }
    }

    /// Sets one of the [`boundaries`](Self::boundaries).
    #[must_use]
    pub fn with_boundary(mut self, side: Side, boundary: Boundary) -> Self {
        self.boundaries[side as usize] = boundary;
        self
    }

    /// The grid's size in metres.
    pub fn size(&self) -> Vec3 {
        Vec3::from(self.cells.map(|count| count as f32)) * self.cell_size
    }

    /// Whether a point, in metres from the origin, is in the grid.
    #[inline]
    pub(super) fn holds(&self, point: Vec3) -> bool {
        point.cmpge(Vec3::ZERO).all() && point.cmple(self.size()).all()
    }

    /// The least and the greatest place that the walls allow, in cells.
    pub(super) fn room(&self) -> [Vec3; 2] {
        let end = |side: usize, wall: f32, open: f32| match self.boundaries[side] {
            Boundary::Wall { .. } => wall,
            Boundary::Open => open,
        };
        let low = [0, 1, 2].map(|axis| end(2 * axis, 0.0, -1e6));
        let high = [0, 1, 2].map(|axis| end(2 * axis + 1, self.cells[axis] as f32, 1e6));
        [low.into(), high.into()]
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check_grid(self.cells, self.cell_size)?;
        check_position(self.origin)?;
        check_vector("gravity", self.gravity, MAX_ACCELERATION)?;
        for boundary in self.boundaries {
            if let Boundary::Wall { friction } = boundary {
                check_friction(friction)?;
            }
        }
        check_range("max_speed", self.max_speed, 1e-3, MAX_SPEED)?;
        let limit = MAX_PARTICLES as usize;
        check_count(self.max_particles.into(), limit, "particles")
    }
}

/// What the last step of [`Matter`](crate::Matter) did. It is no part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatterCounters {
    /// How many sub-steps it took.
    pub substeps: u32,
    /// How often it sorted the particles into blocks.
    pub sorts: u32,
    /// How many blocks of 4³ cells held particles at the last sort.
    pub blocks: u32,
    /// The particles that emitters added.
    pub emitted: u32,
    /// The particles that sinks removed.
    pub drained: u32,
    /// The particles that left by an open side, and were removed.
    pub escaped: u32,
    /// How often a node of the grid was held to the highest speed, which loses momentum.
    pub slowed: u64,
}
