//! How often a player reports, how it eases, and how far it may stray.

use serde::{Deserialize, Serialize};

use super::PlacementError;

/// The settings of a [`Placer`](super::Placer). Each number is from 0 to 1,000,000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlacerSettings {
    /// Seconds between pose reports; 0.1 by default. There is one a tick at most.
    pub report_interval: f32,
    /// Seconds over which the gap to an ordinary position is closed; 0.25 by default.
    pub easing_time: f32,
    /// The fastest that easing moves the body, in metres a second; 10 by default. 0 turns it off.
    pub easing_speed: f32,
    /// A gap of up to this many metres is not eased; 0.25 by default.
    ///
    /// If the server echoes the player's own reports, set this above the distance that a player
    /// covers in a round trip and a report interval, or easing will hold it back.
    pub easing_tolerance: f32,
    /// How many metres the body may stray from the leash's anchor; 20 by default. `None` is no leash.
    pub leash_length: Option<f32>,
    /// Whether an airborne body acknowledges placements too. By default it does not.
    pub acknowledge_airborne: bool,
}

impl Default for PlacerSettings {
    fn default() -> Self {
        Self {
            report_interval: 0.1,
            easing_time: 0.25,
            easing_speed: 10.0,
            easing_tolerance: 0.25,
            leash_length: Some(20.0),
            acknowledge_airborne: false,
        }
    }
}

sinew_state::setters!(PlacerSettings {
    with_report_interval => report_interval: f32,
    with_easing_time => easing_time: f32,
    with_easing_speed => easing_speed: f32,
    with_easing_tolerance => easing_tolerance: f32,
    with_leash_length => leash_length: Option<f32>,
    with_acknowledge_airborne => acknowledge_airborne: bool,
});

impl PlacerSettings {
    /// Checks that each number is in range.
    ///
    /// # Errors
    /// [`PlacementError::Setting`] names the first that is not.
    pub fn validate(&self) -> Result<(), PlacementError> {
        let numbers = [
            ("report_interval", self.report_interval),
            ("easing_time", self.easing_time),
            ("easing_speed", self.easing_speed),
            ("easing_tolerance", self.easing_tolerance),
            ("leash_length", self.leash_length.unwrap_or(0.0)),
        ];
        match numbers.into_iter().find(|&(_, value)| !is_in_range(value)) {
            Some((name, _)) => Err(PlacementError::Setting(name)),
            None => Ok(()),
        }
    }
}

/// Whether `value` could be a setting, or a timer that counts down from one.
pub(super) fn is_in_range(value: f32) -> bool {
    (0.0..=1e6).contains(&value)
}
