//! The grid on which smoke moves, its scalar fields, and what a step reports.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Vec3};
use sinew_state::setters;

use crate::error::{check_count, check_grid, check_position, check_range, check_vector};
use crate::{Error, MAX_ACCELERATION, MAX_CELLS, MAX_SPEED, Side};

/// What smoke meets at a side of its grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Wall {
    /// It slides along, and does not pass.
    FreeSlip,
    /// It stands still there. That holds back more than one cell only if there is viscosity.
    NoSlip,
    /// It has this velocity there. What is along the wall drags it, and what is across blows or sucks.
    Moving(Vec3),
    /// It leaves freely, and clean air comes in with the [`wind`](SmokeSettings::wind).
    Open,
}

impl Wall {
    /// The velocity of a wall that grips.
    pub(super) fn velocity(self) -> Option<Vec3> {
        match self {
            Self::NoSlip => Some(Vec3::ZERO),
            Self::Moving(velocity) => Some(velocity),
            Self::FreeSlip | Self::Open => None,
        }
    }
}

/// How the flow carries a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Advection {
    /// First order. It smears, and takes a third of the time.
    SemiLagrangian,
    /// Second order, and clamped so that it makes no new extremes (Selle and others, 2008).
    #[default]
    MacCormack,
}

/// The settings of [`Smoke`](crate::Smoke).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SmokeSettings {
    /// How many cells the grid has along each axis. Any numbers do; X is best a multiple of 8.
    pub cells: [u32; 3],
    /// The side of a cell, in metres.
    pub cell_size: f32,
    /// The grid's least corner. Scrolling moves it.
    pub origin: DVec3,
    /// In the order of [`Side`]. By default all are [`Wall::FreeSlip`].
    pub walls: [Wall; 6],
    /// The velocity of the air outside the grid, and of the air in a new one.
    pub wind: Vec3,
    /// For the velocity and for every field.
    pub advection: Advection,
    /// Kinematic viscosity, from 0 to 10⁶ square metres a second.
    pub viscosity: f32,
    /// The velocity falls back to the wind by a factor of e so many times a second, from 0 to 10⁶.
    pub dissipation: f32,
    /// How hard eddies are spun back up, from 0 to 1,000 a second (Fedkiw and others, 2001). Try 3.
    pub vorticity_confinement: f32,
    /// After a projection, the net flow out of a cell is at most this share of the highest speed
    /// before it. From 10⁻⁶ to 1; the default is 10⁻⁴.
    pub tolerance: f32,
    /// A projection gives up after this many iterations, from 1 to 10,000. The default is 200.
    pub max_iterations: u32,
    /// The most cells that the flow crosses in a sub-step, from 0.1 to 64. The default is 4.
    pub max_travel: f32,
    /// Before each projection, the speed along each axis is held to this. The default is 100 m/s.
    pub max_speed: f32,
}

impl Default for SmokeSettings {
    fn default() -> Self {
        Self {
            cells: [32; 3],
            cell_size: 0.1,
            origin: DVec3::ZERO,
            walls: [Wall::FreeSlip; 6],
            wind: Vec3::ZERO,
            advection: Advection::default(),
            viscosity: 0.0,
            dissipation: 0.0,
            vorticity_confinement: 0.0,
            tolerance: 1e-4,
            max_iterations: 200,
            max_travel: 4.0,
            max_speed: 100.0,
        }
    }
}

setters!(SmokeSettings {
    with_origin => origin: impl Into<DVec3>,
    with_walls => walls: [Wall; 6],
    with_wind => wind: impl Into<Vec3>,
    with_advection => advection: Advection,
    with_viscosity => viscosity: f32,
    with_dissipation => dissipation: f32,
    with_vorticity_confinement => vorticity_confinement: f32,
    with_tolerance => tolerance: f32,
    with_max_iterations => max_iterations: u32,
    with_max_travel => max_travel: f32,
    with_max_speed => max_speed: f32,
});

impl SmokeSettings {
    /// The defaults, on a grid of so many cells of this size.
    pub fn new(cells: [u32; 3], cell_size: f32) -> Self {
        Self {
            cells,
            cell_size,
            ..Self::default()
        }
    }

    /// Sets one of the [`walls`](Self::walls).
    #[must_use]
    pub fn with_wall(mut self, side: Side, wall: Wall) -> Self {
        self.walls[side as usize] = wall;
        self
    }

    /// The grid's size in metres.
    pub fn size(&self) -> Vec3 {
        Vec3::from(self.cells.map(|count| count as f32)) * self.cell_size
    }

    /// Whether a side is a wall that blows air into the grid.
    pub(super) fn blows_in(&self, side: usize) -> bool {
        let inward = if side.is_multiple_of(2) { 1.0 } else { -1.0 };
        self.walls[side]
            .velocity()
            .is_some_and(|it| it[side / 2] * inward > 0.0)
    }

    pub(super) fn open_sides(&self) -> [bool; 6] {
        self.walls.map(|wall| wall == Wall::Open)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let cells = check_grid(self.cells, self.cell_size)?;
        check_count(cells, MAX_CELLS, "cells")?;
        check_position(self.origin)?;
        for velocity in self.walls.iter().filter_map(|wall| wall.velocity()) {
            check_vector("a wall's velocity", velocity, MAX_SPEED)?;
        }
        check_vector("the wind", self.wind, MAX_SPEED)?;
        check_range("the viscosity", self.viscosity, 0.0, 1e6)?;
        check_range("the dissipation", self.dissipation, 0.0, 1e6)?;
        let confinement = self.vorticity_confinement;
        check_range("the vorticity confinement", confinement, 0.0, 1e3)?;
        check_range("the tolerance", self.tolerance, 1e-6, 1.0)?;
        check_range("max_iterations", self.max_iterations as f32, 1.0, 1e4)?;
        check_range("max_travel", self.max_travel, 0.1, 64.0)?;
        check_range("max_speed", self.max_speed, 1e-3, MAX_SPEED)
    }
}

/// Names a [`Field`]. They are numbered from 0, as they are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FieldId(pub(super) u32);

impl FieldId {
    /// Its number, for indexing the host's arrays.
    pub const fn index(self) -> u32 {
        self.0
    }
}

/// A number that the flow carries, such as density or heat. It is zero in clean air and in solids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Field {
    /// The acceleration of air that holds one unit of it: up for heat, and down for soot.
    pub buoyancy: Vec3,
    /// It fades by a factor of e so many times a second, from 0 to 10⁶.
    pub dissipation: f32,
}

setters!(Field {
    with_buoyancy => buoyancy: impl Into<Vec3>,
    with_dissipation => dissipation: f32,
});

impl Field {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check_vector("the buoyancy", self.buoyancy, MAX_ACCELERATION)?;
        check_range("the dissipation", self.dissipation, 0.0, 1e6)
    }
}

/// What the last step or projection of [`Smoke`](crate::Smoke) did. It is no part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SmokeCounters {
    /// How many sub-steps it took.
    pub substeps: u32,
    /// The iterations of the pressure solver, over all of them.
    pub iterations: u32,
    /// The most that a projection left, as the [`tolerance`](SmokeSettings::tolerance) is measured.
    /// It is above that only if the solver gave up.
    pub residual: f32,
    /// The highest speed along an axis before a projection. At [`max_speed`](SmokeSettings::max_speed),
    /// the flow was held back.
    pub top_speed: f32,
}
