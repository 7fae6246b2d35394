//! The agent for which a navmesh is baked, and how finely.

use serde::{Deserialize, Serialize};
use sinew_math::{clamp, max, min};
use sinew_state::setters;

use crate::Error;
use crate::error::check_range;
use crate::faces::Tolerance;

/// The agent for which a navmesh is baked, and how finely. Lengths are in metres.
///
/// The defaults are those of Recast's demo, which suit a roomy level. Give your own character's size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BakeSettings {
    /// How far the mesh keeps from walls and drops, up to 64 cells. Default: 0.6.
    pub radius: f32,
    /// The headroom that the agent needs. Default: 2.
    pub height: f32,
    /// The highest step that it takes, which must be less than its height. Default: 0.9.
    pub step: f32,
    /// The steepest slope that it walks, in radians, up to 1.5. Default: 45 degrees.
    pub slope: f32,
    /// The side of the cells in which the level is sampled, from 0.01 to 10. Half the radius is good.
    /// Time grows with the number of cells. Default: 0.3.
    pub cell_size: f32,
    /// How many cells a tile has along a side, from 16 to 512. A change costs whole tiles. Default: 64.
    pub tile_cells: u32,
    /// An island of less area than this, in square metres, is left out, unless it crosses from one
    /// tile into another. Default: 1.
    pub least_area: f32,
    /// Whether ground inside a closed shape whose faces point outward is left out. Default: `true`.
    pub fills_solids: bool,
    /// Whether a triangle that faces down can be walked on too. Default: `false`.
    pub is_two_sided: bool,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self {
            radius: 0.6,
            height: 2.0,
            step: 0.9,
            slope: core::f32::consts::FRAC_PI_4,
            cell_size: 0.3,
            tile_cells: 64,
            least_area: 1.0,
            fills_solids: true,
            is_two_sided: false,
        }
    }
}

setters!(BakeSettings {
    with_radius => radius: f32,
    with_height => height: f32,
    with_step => step: f32,
    with_slope => slope: f32,
    with_cell_size => cell_size: f32,
    with_tile_cells => tile_cells: u32,
    with_least_area => least_area: f32,
    with_fills_solids => fills_solids: bool,
    with_two_sided => is_two_sided: bool,
});

pub const MAX_CELL_SIZE: f32 = 10.0;

/// Heights are counted in these parts of a metre, from so far down that none is negative.
const UNITS: f64 = 1024.0;
const DATUM: f64 = (1 << 29) as f64;

/// A height in metres, in units. Narrowing it rounds down.
#[inline]
pub fn to_units(height: f64) -> f64 {
    height * UNITS + DATUM
}

pub fn to_metres(height: i32) -> f64 {
    (f64::from(height) - DATUM) / UNITS
}

/// Checked settings, in cells and in units of height.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub settings: BakeSettings,
    /// In metres.
    pub cell: f64,
    pub tile_cells: i32,
    /// The cells round a tile that bear on it.
    pub margin: i32,
    pub radius: f64,
    pub height: i32,
    pub step: i32,
    /// How much the steepest slope rises in a cell.
    pub rise: i32,
    /// How much two cells that are joined may differ.
    pub climb: i32,
    /// The square of the steepest slope's cosine.
    pub flatness: f64,
    pub tolerance: Tolerance,
}

impl Rules {
    pub fn new(settings: BakeSettings) -> Result<Self, Error> {
        let it = &settings;
        check_range("the cell size", it.cell_size, 0.01, MAX_CELL_SIZE)?;
        check_range(
            "the tile's side in cells",
            it.tile_cells as f32,
            16.0,
            512.0,
        )?;
        let widest = 64.0 * it.cell_size;
        check_range("the radius, at this cell size,", it.radius, 0.0, widest)?;
        check_range("the agent's height", it.height, 0.02, 1e3)?;
        let highest = it.height - 0.01;
        check_range("the step, at this height,", it.step, 0.0, highest)?;
        check_range("the slope, in radians,", it.slope, 0.0, 1.5)?;
        check_range("the least area", it.least_area, 0.0, 1e9)?;
        // To the micrometre, so that 0.3 means 0.3.
        let exact = |length: f32| libm::round(f64::from(length) * 1e6) / 1e6;
        let (cell, slope) = (exact(it.cell_size), f64::from(it.slope) + 1e-4);
        let radius = exact(it.radius) / cell;
        // A unit is spared, as heights are rounded.
        let height = (f64::from(it.height) * UNITS) as i32 - 1;
        let step = (f64::from(it.step) * UNITS) as i32 + 2;
        let rise = (cell * libm::tan(slope) * UNITS) as i32 + 2;
        let outward = clamp(0.65 * radius, 0.3, 1.3);
        Ok(Self {
            settings,
            cell,
            tile_cells: it.tile_cells.cast_signed(),
            margin: libm::ceil(radius) as i32 + 3,
            radius,
            height,
            step,
            rise,
            climb: min(max(step, rise), height - 1),
            flatness: libm::cos(slope) * libm::cos(slope),
            tolerance: Tolerance {
                inward: max(1.3 - outward, 0.5),
                outward,
            },
        })
    }

    /// The side of a tile, in metres.
    pub fn tile_size(&self) -> f64 {
        f64::from(self.tile_cells) * self.cell
    }
}
