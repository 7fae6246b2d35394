//! How stiff contacts and joints are, and what follows from that for one step.

use core::f32::consts::TAU;

use serde::{Deserialize, Serialize};
use sinew_math::min;
use sinew_state::RangeError;

use crate::SolveError;

/// The most sub-steps in a step.
pub const MAX_SUBSTEPS: u32 = 64;
/// Newtons. A greater force is not carried over to the next step.
pub(crate) const MAX_FORCE: f32 = 1e16;

/// A joint's locks and limits are springs of this frequency, as a share of the rate of sub-steps.
/// Warm-started chains ring from 1/π up.
const JOINT_RATE: f32 = 0.28;
const JOINT_DAMPING_RATIO: f32 = 2.0;

/// The solver's tuning. The defaults suit bodies of 0.05 to 50 m, stepped at 30 to 240 Hz.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// How many parts a step is cut into: 1 to [`MAX_SUBSTEPS`]. More hold larger mass ratios:
    /// twice as many make joints four times as stiff.
    pub substeps: u32,
    /// A contact's stiffness, as the frequency of a spring: 1 to 10,000 Hz. It is held to an eighth
    /// of the rate of sub-steps, which is 30 Hz for four at 60 Hz. Contacts with static and kinematic
    /// bodies get twice that.
    pub contact_hertz: f32,
    /// That spring's damping ratio: 0.1 to 1,000.
    pub contact_damping_ratio: f32,
    /// The greatest speed at which overlap is pushed out: 0 to 1,000 m/s.
    pub max_push_speed: f32,
    /// Bodies that meet more slowly than this do not bounce: 0 to 1,000 m/s.
    pub bounce_threshold: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            substeps: 4,
            contact_hertz: 120.0,
            contact_damping_ratio: 10.0,
            max_push_speed: 3.0,
            bounce_threshold: 1.0,
        }
    }
}

impl Settings {
    /// Sets [`substeps`](Self::substeps).
    #[must_use]
    pub fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps, ..self }
    }

    /// Sets [`contact_hertz`](Self::contact_hertz) and its damping ratio.
    #[must_use]
    pub fn with_contact_spring(self, hertz: f32, damping_ratio: f32) -> Self {
        Self {
            contact_hertz: hertz,
            contact_damping_ratio: damping_ratio,
            ..self
        }
    }

    /// Sets [`max_push_speed`](Self::max_push_speed).
    #[must_use]
    pub fn with_max_push_speed(self, max_push_speed: f32) -> Self {
        Self {
            max_push_speed,
            ..self
        }
    }

    /// Sets [`bounce_threshold`](Self::bounce_threshold).
    #[must_use]
    pub fn with_bounce_threshold(self, bounce_threshold: f32) -> Self {
        Self {
            bounce_threshold,
            ..self
        }
    }

    /// [`contact_hertz`](Self::contact_hertz), as it is held in a step of so many seconds.
    pub fn contact_hertz_in(&self, seconds: f32) -> f32 {
        min(self.contact_hertz, 0.125 / (seconds / self.substeps as f32))
    }

    /// Checks every setting against its range.
    ///
    /// # Errors
    ///
    /// [`SolveError::Range`], naming the first that is outside it.
    pub fn validate(&self) -> Result<(), SolveError> {
        within("substeps", self.substeps as f32, 1.0, MAX_SUBSTEPS as f32)?;
        within("contact_hertz", self.contact_hertz, 1.0, 1e4)?;
        within(
            "contact_damping_ratio",
            self.contact_damping_ratio,
            0.1,
            1e3,
        )?;
        within("max_push_speed", self.max_push_speed, 0.0, 1e3)?;
        within("bounce_threshold", self.bounce_threshold, 0.0, 1e3)
    }
}

fn within(name: &'static str, value: f32, least: f32, most: f32) -> Result<(), SolveError> {
    Ok(RangeError::check(name, value, least, most)?)
}

/// A spring and damper, solved implicitly (Catto, "Solver2D", 2024).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    /// The speed that is asked for each metre of overlap, with `mass_scale` folded in.
    pub bias_rate: f32,
    pub mass_scale: f32,
    pub impulse_scale: f32,
}

impl Softness {
    fn new(hertz: f32, damping_ratio: f32, substep: f32) -> Self {
        let omega = TAU * hertz;
        let damping = 2.0 * damping_ratio + substep * omega;
        let stiffness = substep * omega * damping;
        let impulse_scale = 1.0 / (1.0 + stiffness);
        let mass_scale = stiffness * impulse_scale;
        Self {
            bias_rate: mass_scale * omega / damping,
            mass_scale,
            impulse_scale,
        }
    }
}

/// The constants of one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// Seconds.
    pub step: f32,
    pub substep: f32,
    pub inverse_substep: f32,
    pub moving: Softness,
    pub anchored: Softness,
    pub joint: Softness,
    pub max_push_speed: f32,
    pub bounce_threshold: f32,
}

impl Timing {
    pub fn new(settings: &Settings, seconds: f32) -> Result<Self, SolveError> {
        settings.validate()?;
        within("the step's length in seconds", seconds, 1e-6, 1.0)?;
        let substep = seconds / settings.substeps as f32;
        let hertz = settings.contact_hertz_in(seconds);
        Ok(Self {
            step: seconds,
            substep,
            inverse_substep: 1.0 / substep,
            moving: Softness::new(hertz, settings.contact_damping_ratio, substep),
            anchored: Softness::new(2.0 * hertz, 0.5 * settings.contact_damping_ratio, substep),
            joint: Softness::new(JOINT_RATE / substep, JOINT_DAMPING_RATIO, substep),
            max_push_speed: settings.max_push_speed,
            bounce_threshold: settings.bounce_threshold,
        })
    }
}
