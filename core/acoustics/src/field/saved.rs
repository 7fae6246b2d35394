//! A probe field as it is stored. Its numbers are small, since `postcard` spends bytes by their size.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{Aabb, DVec3, Vec3};
use sinew_state::FileFormat;

use super::ProbeField;
use crate::error::{check_count, check_range};
use crate::scene::Print;
use crate::{Bands, Error, MAX_CELLS, MAX_COORDINATE, MAX_PROBES, MAX_SIZE, Room};

const FORMAT: FileFormat = FileFormat::new("probe field", *b"SINEWPRB", 1);

/// A byte of a room stands for its unit times `2^(byte / STEPS) - 1`. So steps are 5% apart.
const STEPS: f32 = 14.0;
const DECAY_UNIT: f32 = 1.0;
const GAIN_UNIT: f32 = 1.0 / 4096.0;
const DELAY_UNIT: f32 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Baked {
    pub lattice: Lattice,
    pub spacing: f32,
    /// Of the static occluders in its bounds.
    pub print: Print,
    /// In the order of their cells.
    pub probes: Vec<Probe>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    /// How many cells lie between the one before and this one.
    pub skip: u32,
    /// The later probes that it sees, each by how many lie between the one before and it.
    pub sees: Vec<u32>,
    /// Eight decays, the gain and the pre-delay.
    pub room: [u8; 10],
}

/// Cubic cells, which count along X, then Z, then Y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    /// The middle of the first.
    pub origin: DVec3,
    pub cell: f32,
    /// Along X, Y and Z.
    pub size: [u32; 3],
}

impl Lattice {
    pub fn count(&self) -> usize {
        self.size
            .iter()
            .fold(1, |all: usize, &it| all.saturating_mul(it as usize))
    }

    /// How far apart in their order the neighbours along X, Y and Z are.
    pub fn strides(&self) -> [u32; 3] {
        [1, self.size[0] * self.size[2], self.size[0]]
    }

    #[inline]
    pub fn coordinates(&self, cell: u32) -> [u32; 3] {
        let row = cell / self.size[0];
        [cell % self.size[0], row / self.size[2], row % self.size[2]]
    }

    /// A cell's middle, from the origin.
    #[inline]
    pub fn offset(&self, cell: u32) -> Vec3 {
        Vec3::from_array(self.coordinates(cell).map(|it| it as f32)) * self.cell
    }

    #[inline]
    pub fn position(&self, cell: u32) -> DVec3 {
        self.origin + self.offset(cell).as_dvec3()
    }

    pub fn bounds(&self) -> Aabb {
        let span =
            DVec3::from_array(self.size.map(|it| f64::from(it.max(1) - 1))) * f64::from(self.cell);
        Aabb::enclosing(self.origin, self.origin + span).grown(self.cell)
    }

    fn validate(&self) -> Result<(), Error> {
        check_range("the size of a cell", self.cell, 0.01, MAX_SIZE)?;
        check_count("cells", self.count(), MAX_CELLS as usize)?;
        let bounds = self.bounds();
        // A level at the world's edge has cells beyond it.
        let is_near = |corner: Vec3| {
            corner
                .abs()
                .cmple(Vec3::splat(4.0 * MAX_COORDINATE as f32))
                .all()
        };
        if self.count() == 0
            || !self.origin.is_finite()
            || !is_near(bounds.min)
            || !is_near(bounds.max)
        {
            return Err(Error::Inconsistent(
                "the probes' grid is empty, or beyond the world",
            ));
        }
        Ok(())
    }
}

pub fn encode(room: &Room) -> [u8; 10] {
    let code = |value: f32, unit: f32| libm::roundf(STEPS * libm::log2f(1.0 + value / unit)) as u8;
    core::array::from_fn(|at| match at {
        8 => code(room.gain, GAIN_UNIT),
        9 => code(room.pre_delay, DELAY_UNIT),
        band => code(room.decay[band], DECAY_UNIT),
    })
}

pub fn decode(codes: [u8; 10]) -> Room {
    let value = |at: usize, unit: f32| unit * (libm::exp2f(f32::from(codes[at]) / STEPS) - 1.0);
    Room {
        decay: Bands(core::array::from_fn(|band| value(band, DECAY_UNIT))),
        gain: value(8, GAIN_UNIT),
        pre_delay: value(9, DELAY_UNIT),
    }
}

impl TryFrom<Baked> for ProbeField {
    type Error = Error;

    fn try_from(baked: Baked) -> Result<Self, Error> {
        let (lattice, count) = (baked.lattice, baked.probes.len());
        lattice.validate()?;
        check_range(
            "the probes' spacing",
            baked.spacing,
            lattice.cell,
            32.0 * lattice.cell,
        )?;
        check_count("probes", count, MAX_PROBES)?;
        check_count(
            "links",
            baked.probes.iter().map(|it| it.sees.len()).sum(),
            32 * MAX_PROBES,
        )?;
        let (mut points, mut links, mut cell) = (Vec::with_capacity(count), Vec::new(), 0_u32);
        for (from, probe) in (0..).zip(&baked.probes) {
            cell = cell.saturating_add(probe.skip);
            if cell as usize >= lattice.count() {
                return Err(Error::Inconsistent("a probe lies outside its grid"));
            }
            points.push(lattice.offset(cell));
            cell += 1;
            let mut to: u32 = from;
            for &skip in &probe.sees {
                to = (to + 1).saturating_add(skip);
                if to as usize >= count {
                    return Err(Error::Inconsistent(
                        "a link leads to a probe that is not there",
                    ));
                }
                links.push([from, to]);
            }
        }
        Self::assemble(baked, points, links)
    }
}

impl From<ProbeField> for Baked {
    fn from(field: ProbeField) -> Self {
        field.0.baked.clone()
    }
}

impl ProbeField {
    /// Its file.
    ///
    /// # Errors
    ///
    /// None are known.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(&self.0.baked)?)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If the file is of another kind, too new, or damaged.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (_version, payload) = FORMAT.open(bytes)?;
        FileFormat::decode::<Baked>(payload)?.try_into()
    }

    /// Whether `bytes` begin as such a file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }
}
