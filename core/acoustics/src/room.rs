//! Reverberation, as the few numbers that an algorithmic effect takes.

use serde::{Deserialize, Serialize};
use sinew_math::max;

use crate::error::check_range;
use crate::{Bands, Error, MAX_DECAY, Medium};

/// How a place reverberates. The default is not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Room {
    /// The seconds in which each band falls by 60 dB.
    pub decay: Bands,
    /// The amplitude of all the reverberation in the middle bands, where that of the direct sound at
    /// 1 m is 1. It is 100 at most.
    pub gain: f32,
    /// The seconds before it sets in, 10 at most.
    pub pre_delay: f32,
}

impl Room {
    /// A room with these decay times, and this gain.
    pub fn new(decay: impl Into<Bands>, gain: f32) -> Self {
        Self {
            decay: decay.into(),
            gain,
            pre_delay: 0.0,
        }
    }

    /// A mix. A room that is not heard has no say in the decay.
    pub(crate) fn lerp(self, other: Self, share: f32) -> Self {
        let gain = self.gain * (1.0 - share) + other.gain * share;
        let is_one_dry = (self.gain == 0.0) != (other.gain == 0.0);
        let say = if is_one_dry && gain > 0.0 {
            other.gain * share / gain
        } else {
            share
        };
        Self {
            decay: self.decay.lerp(other.decay, say),
            gain,
            pre_delay: self.pre_delay * (1.0 - say) + other.pre_delay * say,
        }
    }

    /// Takes a room whose times are in metres of travel with no loss, and fills it with a medium.
    pub(crate) fn filled_with(self, medium: &Medium) -> Self {
        let metres = self.decay.zip(medium.absorption, |metres, loss| {
            metres / (1.0 + metres * loss / 60.0)
        });
        Self {
            decay: metres.map(|it| sinew_math::min(it / medium.speed, MAX_DECAY)),
            // Energy goes as the time for which it lasts.
            gain: self.gain * sinew_math::sqrt(metres.middle() / max(self.decay.middle(), 1e-6)),
            pre_delay: sinew_math::min(self.pre_delay / medium.speed, 10.0),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.decay.check("a room's decay", MAX_DECAY)?;
        check_range("a room's gain", self.gain, 0.0, 100.0)?;
        check_range("a room's pre-delay", self.pre_delay, 0.0, 10.0)
    }
}

sinew_state::setters!(Room { with_pre_delay => pre_delay: f32 });
