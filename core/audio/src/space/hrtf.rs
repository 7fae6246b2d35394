//! What a head does to sound from each direction, on a regular grid.

use alloc::vec::Vec;
use core::f32::consts::{FRAC_PI_2, PI, TAU};
use core::fmt;

use sinew_math::{Vec3, clamp, max, min, sqrt};

use super::place::check_vector;
use crate::Error;
use crate::dsp::{Converter, FIR_TAPS};
use crate::error::{counted, ranged, require};
use crate::limits::RATES;

/// The grid's steps are 5° round and 10° up.
const COLUMNS: usize = 72;
const ROWS: usize = 19;

/// The most frames by which an ear is late.
pub(super) const MAX_DELAY: usize = 128;

const MAX_MEASUREMENTS: usize = 65_536;

/// The filter of one ear.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ear {
    /// In frames. It is apart from the taps so that neighbours can be blended without combing.
    pub delay: f32,
    /// The last comes first.
    pub taps: [f32; FIR_TAPS],
}

impl Ear {
    pub const DEAF: Self = Self {
        delay: 0.0,
        taps: [0.0; _],
    };
}

/// The impulse responses that were measured at two ears, as a SOFA file holds them.
#[derive(Clone, Copy, Debug)]
pub struct Hrir<'a> {
    direction: Vec3,
    ears: [&'a [f32]; 2],
    delays: [f32; 2],
}

impl<'a> Hrir<'a> {
    /// The responses to a source in a direction, where -Z is ahead, +X right and +Y up.
    pub fn new(direction: impl Into<Vec3>, left: &'a [f32], right: &'a [f32]) -> Self {
        Self {
            direction: direction.into(),
            ears: [left, right],
            delays: [0.0; 2],
        }
    }

    /// Sets the seconds of delay that were taken out of the left and the right response.
    #[must_use]
    pub fn with_delays(self, delays: [f32; 2]) -> Self {
        Self { delays, ..self }
    }

    fn validate(&self) -> Result<(), Error> {
        check_vector("a direction", self.direction)?;
        let has_length = self.direction.try_normalize().is_some();
        require(has_length, "a direction is zero")?;
        for (ear, delay) in self.ears.into_iter().zip(self.delays) {
            ranged("a response's delay", delay, 0.0..=1.0)?;
            crate::sound::check_samples(ear)?;
        }
        Ok(())
    }

    /// Each response from just before its onset, where it reaches a tenth of its peak.
    fn ears(&self, converter: &Converter, from: u32, to: u32) -> [Ear; 2] {
        let step = from as f32 / to as f32;
        [0, 1].map(|side| {
            let whole = self.ears[side];
            let peak = whole.iter().fold(0.0, |peak, it| max(it.abs(), peak));
            let onset = whole.iter().position(|it| it.abs() >= 0.1 * peak);
            let first = onset.unwrap_or(0).saturating_sub(3);
            let frames = (whole.len() - first).min((FIR_TAPS as f32 * step) as usize + 16);
            let response = converter.convert(&whole[first..][..frames]);
            let mut ear = Ear::DEAF;
            for ((left, tap), sample) in ear.taps.iter_mut().enumerate().rev().zip(response) {
                *tap = sample * min((left + 1) as f32 / 8.0, 1.0);
            }
            ear.delay = first as f32 / step + self.delays[side] * to as f32;
            ear
        })
    }
}

/// A head for binaural output, at one rate: a delay and 64 taps for each ear and direction.
pub struct Hrtf {
    rate: u32,
    grid: Vec<[Ear; 2]>,
}

impl Hrtf {
    /// The built-in head: a sphere that delays and shadows, with echoes from the outer ears.
    ///
    /// # Errors
    ///
    /// If the rate is out of range.
    pub fn model(rate: u32) -> Result<Self, Error> {
        ranged("a rate", rate as f32, RATES)?;
        let ears = |direction| super::head::ears(direction, rate as f32);
        let grid = directions().map(ears).collect();
        Ok(Self { rate, grid })
    }

    /// A head that was measured at `measured_rate`, for a mixer at `rate`. Each direction gets the
    /// nearest measurement, and the whole is brought to the loudness of stereo panning.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range, there are over 65,536 measurements, or all are silent.
    pub fn measured(responses: &[Hrir], measured_rate: u32, rate: u32) -> Result<Self, Error> {
        ranged("a rate", rate as f32, RATES)?;
        ranged("a rate", measured_rate as f32, RATES)?;
        counted("measurements", responses.len(), MAX_MEASUREMENTS)?;
        responses.iter().try_for_each(Hrir::validate)?;
        let units: Vec<_> = responses
            .iter()
            .map(|it| it.direction.normalize())
            .collect();
        let converter = Converter::new(measured_rate, rate);
        let nearest = |direction: Vec3| {
            let closeness = units.iter().map(|it| it.dot(direction)).zip(responses);
            let (_, response) = closeness.max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(response.ears(&converter, measured_rate, rate))
        };
        let mut grid: Vec<_> = directions().filter_map(nearest).collect();
        let ears = grid.as_flattened_mut();
        let earliest = ears.iter().map(|it| it.delay).fold(f32::MAX, min);
        let energy = |ear: &Ear| ear.taps.iter().map(|tap| tap * tap).sum::<f32>();
        let total: f32 = ears.iter().map(energy).sum();
        require(total > 1e-20, "an HRTF has no response that is not silent")?;
        let scale = sqrt((ROWS * COLUMNS) as f32 / total);
        for ear in ears {
            ear.delay -= earliest;
            ear.taps = ear.taps.map(|tap| tap * scale);
        }
        Ok(Self { rate, grid })
    }

    /// The rate of the mixers that it is for.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The blend of the four nearest. What `bearing` lacks of a length of 1 is heard unfiltered.
    pub(super) fn towards(&self, bearing: Vec3) -> [Ear; 2] {
        let level = sqrt(bearing.x * bearing.x + bearing.z * bearing.z);
        let focus = min(sqrt(bearing.length_squared()), 1.0);
        let column = (libm::atan2f(bearing.x, -bearing.z) / TAU + 1.0) * COLUMNS as f32;
        let row = (libm::atan2f(bearing.y, level) / PI + 0.5) * (ROWS - 1) as f32;
        let (left, below) = (column as usize, (row as usize).min(ROWS - 2));
        let (across, up) = (column - left as f32, clamp(row - below as f32, 0.0, 1.0));
        let corner = |up, across| &self.grid[(below + up) * COLUMNS + (left + across) % COLUMNS];
        let corners = [corner(0, 0), corner(0, 1), corner(1, 0), corner(1, 1)];
        let (low, high) = ((1.0 - up) * focus, up * focus);
        let (back, on) = (1.0 - across, across);
        let blend = |[a, b, c, d]: [f32; 4]| {
            a * (low * back) + b * (low * on) + c * (high * back) + d * (high * on)
        };
        let mut ears = [Ear::DEAF; 2];
        for (side, ear) in ears.iter_mut().enumerate() {
            let [a, b, c, d] = corners.map(|pair| &pair[side]);
            for (at, tap) in ear.taps.iter_mut().enumerate() {
                *tap = blend([a.taps[at], b.taps[at], c.taps[at], d.taps[at]]);
            }
            ear.taps[FIR_TAPS - 1] += (1.0 - focus) * core::f32::consts::FRAC_1_SQRT_2;
            ear.delay = blend([a.delay, b.delay, c.delay, d.delay]);
        }
        ears
    }
}

impl fmt::Debug for Hrtf {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Hrtf at {} Hz", self.rate)
    }
}

/// The grid: row by row from below, each clockwise from ahead.
fn directions() -> impl Iterator<Item = Vec3> {
    (0..ROWS * COLUMNS).map(|index| {
        let elevation = (index / COLUMNS) as f32 / (ROWS - 1) as f32 * PI - FRAC_PI_2;
        let (up, level) = libm::sincosf(elevation);
        let (right, ahead) = libm::sincosf((index % COLUMNS) as f32 / COLUMNS as f32 * TAU);
        Vec3::new(right * level, up, -ahead * level)
    })
}
