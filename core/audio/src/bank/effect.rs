//! The settings of effects.

use alloc::collections::BTreeMap;
use alloc::string::String;
use core::f32::consts::FRAC_1_SQRT_2;

use serde::{Deserialize, Serialize};

use sinew_state::setters;

use super::one;
use crate::error::ranged;
use crate::limits::{FREQUENCIES, GAINS, SHARES, VALUES};
use crate::{Decibels, Error, Gain};

/// Something that a bus does to its signal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effect {
    /// One band of an equaliser.
    Filter(Filter),
    /// Turns down what is loud.
    Compressor(Compressor),
    /// Echoes.
    Delay(Delay),
    /// A room, from a few numbers.
    Reverb(Reverb),
    /// A room, from its impulse response.
    Convolution(Convolution),
    /// One of yours.
    Custom(Custom),
}

macro_rules! effects_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Effect {
            fn from(settings: $kind) -> Self {
                Self::$kind(settings)
            }
        }
    )*};
}

effects_from!(Filter, Compressor, Delay, Reverb, Convolution, Custom);

/// A second-order filter, with the response that Bristow-Johnson's Audio EQ Cookbook gives it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// What it passes.
    pub shape: FilterShape,
    /// Its cutoff or centre, in hertz. It is held below half of the mixer's rate.
    pub frequency: f32,
    /// Its sharpness: 0.707 by default.
    #[serde(default = "butterworth")]
    pub q: f32,
    /// What a peak or a shelf adds.
    #[serde(default)]
    pub decibels: f32,
}

/// What a [`Filter`] passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FilterShape {
    /// What is below the frequency.
    LowPass,
    /// What is above it.
    HighPass,
    /// What is near it, with a gain of 1 at the centre.
    BandPass,
    /// All but what is near it.
    Notch,
    /// All, with the phase turned.
    AllPass,
    /// All, with what is near it raised or lowered.
    Peak,
    /// All, with what is below it raised or lowered.
    LowShelf,
    /// All, with what is above it raised or lowered.
    HighShelf,
}

fn butterworth() -> f32 {
    FRAC_1_SQRT_2
}

impl Filter {
    /// A filter of this shape, at a frequency in hertz.
    pub fn new(shape: FilterShape, frequency: f32) -> Self {
        Self {
            shape,
            frequency,
            q: butterworth(),
            decibels: 0.0,
        }
    }

    setters! {
        with_q => q: f32,
        with_decibels => decibels: impl Into<Decibels> as number,
    }
}

/// A feed-forward compressor that follows the peak of all channels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Compressor {
    /// The level at which it sets in, in decibels: -18 by default.
    pub threshold: f32,
    /// The decibels in for each decibel out, above that: 4 by default.
    pub ratio: f32,
    /// The width of the bend at the threshold, in decibels: 6 by default.
    pub knee: f32,
    /// The time constant with which it turns down, in seconds: 0.01 by default.
    pub attack: f32,
    /// That with which it comes back: 0.1 by default.
    pub release: f32,
    /// The decibels that it adds afterwards.
    pub makeup: f32,
    /// The bus whose output it follows, in place of its own input.
    pub side_chain: Option<String>,
}

impl Default for Compressor {
    fn default() -> Self {
        Self {
            threshold: -18.0,
            ratio: 4.0,
            knee: 6.0,
            attack: 0.01,
            release: 0.1,
            makeup: 0.0,
            side_chain: None,
        }
    }
}

impl Compressor {
    setters! {
        with_threshold => threshold: impl Into<Decibels> as number,
        with_ratio => ratio: f32,
        with_knee => knee: impl Into<Decibels> as number,
        with_attack => attack: f32,
        with_release => release: f32,
        with_makeup => makeup: impl Into<Decibels> as number,
    }

    /// Sets `side_chain`.
    #[must_use]
    pub fn with_side_chain(mut self, bus: &str) -> Self {
        self.side_chain = Some(bus.into());
        self
    }
}

/// A delay line with feedback, on each channel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Delay {
    /// The time between echoes: 0.25 by default.
    pub seconds: f32,
    /// The level of each echo over the one before: 0.3 by default.
    pub feedback: f32,
    /// The level of the first echo: 0.5 by default.
    pub wet: f32,
    /// The level of the input: 1 by default.
    pub dry: f32,
}

impl Default for Delay {
    fn default() -> Self {
        Self {
            seconds: 0.25,
            feedback: 0.3,
            wet: 0.5,
            dry: 1.0,
        }
    }
}

impl Delay {
    setters! {
        with_seconds => seconds: f32,
        with_feedback => feedback: impl Into<Gain> as number,
        with_wet => wet: impl Into<Gain> as number,
        with_dry => dry: impl Into<Gain> as number,
    }
}

/// A feedback delay network. By default it gives no dry signal, as suits a bus that is sent to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Reverb {
    /// The seconds in which each of the [bands](crate::BAND_EDGES) falls by 60 dB: 1.8, 1.5 and 0.8
    /// by default.
    pub decay: [f32; 3],
    /// The seconds by which it is put off: 0.01 by default, and 0.25 at most.
    pub pre_delay: f32,
    /// The level of the reverberation: 1 by default.
    pub wet: f32,
    /// The level of the input.
    pub dry: f32,
}

impl Default for Reverb {
    fn default() -> Self {
        Self {
            decay: [1.8, 1.5, 0.8],
            pre_delay: 0.01,
            wet: 1.0,
            dry: 0.0,
        }
    }
}

impl Reverb {
    pub(crate) const MAX_PRE_DELAY: f32 = 0.25;

    setters! {
        with_decay => decay: [f32; 3],
        with_pre_delay => pre_delay: f32,
        with_wet => wet: impl Into<Gain> as number,
        with_dry => dry: impl Into<Gain> as number,
    }
}

/// Convolution with a whole sound, of which the first 10 seconds count. It adds no latency.
///
/// A mono response is applied to the left and to the right. A stereo one is applied to their mean.
/// Until the response is loaded, there is only the dry signal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Convolution {
    /// The name of the sound.
    pub response: String,
    /// The level of the result: 1 by default.
    #[serde(default = "one")]
    pub wet: f32,
    /// The level of the input.
    #[serde(default)]
    pub dry: f32,
}

impl Convolution {
    /// Convolution with the sound of this name.
    pub fn new(response: &str) -> Self {
        Self {
            response: response.into(),
            wet: 1.0,
            dry: 0.0,
        }
    }

    setters! {
        with_wet => wet: impl Into<Gain> as number,
        with_dry => dry: impl Into<Gain> as number,
    }
}

/// An effect that is given to [`register_effect`](crate::Controller::register_effect).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Custom {
    /// The name under which it is registered.
    pub name: String,
    /// Whatever it takes.
    #[serde(default)]
    pub settings: BTreeMap<String, f32>,
    /// The bus whose output it is shown.
    #[serde(default)]
    pub side_chain: Option<String>,
}

impl Custom {
    /// The effect that is registered under this name.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            settings: BTreeMap::new(),
            side_chain: None,
        }
    }

    /// Adds to `settings`.
    #[must_use]
    pub fn with_setting(mut self, name: &str, value: f32) -> Self {
        self.settings.insert(name.into(), value);
        self
    }

    /// Sets `side_chain`.
    #[must_use]
    pub fn with_side_chain(mut self, bus: &str) -> Self {
        self.side_chain = Some(bus.into());
        self
    }
}

impl Effect {
    pub(crate) fn side_chain(&self) -> Option<&str> {
        match self {
            Self::Compressor(Compressor { side_chain, .. })
            | Self::Custom(Custom { side_chain, .. }) => side_chain.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn response(&self) -> Option<&str> {
        match self {
            Self::Convolution(it) => Some(&it.response),
            _ => None,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let levels = |wet, dry| ranged("wet", wet, GAINS).and(ranged("dry", dry, GAINS));
        match self {
            Self::Filter(it) => {
                ranged("a filter's frequency", it.frequency, FREQUENCIES)?;
                ranged("a filter's q", it.q, 0.05..=100.0)?;
                ranged("a filter's decibels", it.decibels, -60.0..=40.0)?;
            }
            Self::Compressor(it) => {
                ranged("a compressor's threshold", it.threshold, -100.0..=40.0)?;
                ranged("a compressor's ratio", it.ratio, 1.0..=1000.0)?;
                ranged("a compressor's knee", it.knee, 0.0..=60.0)?;
                ranged("a compressor's attack", it.attack, 0.0..=10.0)?;
                ranged("a compressor's release", it.release, 0.0..=10.0)?;
                ranged("a compressor's makeup", it.makeup, -60.0..=40.0)?;
            }
            Self::Delay(it) => {
                ranged("a delay's length", it.seconds, 0.0..=10.0)?;
                ranged("a delay's feedback", it.feedback, SHARES)?;
                levels(it.wet, it.dry)?;
            }
            Self::Reverb(it) => {
                for decay in it.decay {
                    ranged("a reverb's decay", decay, 0.01..=100.0)?;
                }
                let range = 0.0..=Reverb::MAX_PRE_DELAY;
                ranged("a reverb's pre_delay", it.pre_delay, range)?;
                levels(it.wet, it.dry)?;
            }
            Self::Convolution(it) => {
                levels(it.wet, it.dry)?;
            }
            Self::Custom(it) => {
                for &value in it.settings.values() {
                    ranged("an effect's setting", value, VALUES)?;
                }
            }
        }
        Ok(())
    }
}
