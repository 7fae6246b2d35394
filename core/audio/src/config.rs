//! What a mixer is made with.

use alloc::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_math::SimdLevel;
use sinew_state::setters;

use crate::error::{ranged, require};
use crate::limits::RATES;
use crate::{Error, Gain, Hrtf, Steal};

/// What the output's channels are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Layout {
    /// Left and right loudspeakers.
    #[default]
    Stereo,
    /// Left and right ears, on headphones.
    Binaural,
    /// Left, right, centre, low frequencies, and left and right at 110°.
    Surround51,
    /// Left, right, centre, low frequencies, left and right at 150°, and left and right at 90°.
    Surround71,
}

impl Layout {
    /// The samples in a frame.
    pub const fn channels(self) -> usize {
        match self {
            Self::Stereo | Self::Binaural => 2,
            Self::Surround51 => 6,
            Self::Surround71 => 8,
        }
    }
}

/// How sounds are brought to the mixer's rate and to their pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Resampling {
    /// A polynomial through 8 samples. A sound that is read over 1.25 times as fast as the output
    /// runs, or under 0.6 times, gets [`Sinc`](Self::Sinc), since aliases or images would be heard.
    Fast,
    /// A windowed sinc of 32 samples, which widens with the pitch.
    #[default]
    Sinc,
}

/// The settings of a mixer. All of its memory is set aside when it is made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Frames a second: 48,000 by default.
    pub rate: u32,
    /// The output's channels.
    pub layout: Layout,
    /// The head for [`Layout::Binaural`]. Without one, it is [`Hrtf::model`].
    pub hrtf: Option<Arc<Hrtf>>,
    /// The resampler's tier.
    pub resampling: Resampling,
    /// The most voices that play, real and virtual together: 2,048 by default.
    pub voices: usize,
    /// Which of them gives way to one more: the quietest by default.
    pub steal: Steal,
    /// The most voices that are rendered: 256 by default.
    pub real_voices: usize,
    /// The most commands that wait for their frames, and the most voices that wait to start: 4,096
    /// by default.
    pub scheduled: usize,
    /// The most names of sounds, loaded or named by the bank: 16,384 by default.
    pub sounds: usize,
    /// The limiter keeps the output within this: 1 by default.
    pub ceiling: f32,
    /// For the Doppler effect, in metres a second: 343 by default.
    pub speed_of_sound: f32,
    /// Seeds the choices of Random clips.
    pub seed: u64,
    /// The instruction set.
    pub simd_level: SimdLevel,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            rate: 48_000,
            layout: Layout::default(),
            hrtf: None,
            resampling: Resampling::default(),
            voices: 2048,
            steal: Steal::Quietest,
            real_voices: 256,
            scheduled: 4096,
            sounds: 16_384,
            ceiling: 1.0,
            speed_of_sound: 343.0,
            seed: 0,
            simd_level: SimdLevel::best(),
        }
    }
}

impl Config {
    setters! {
        with_rate => rate: u32,
        with_layout => layout: Layout,
        with_hrtf => hrtf: Arc<Hrtf>,
        with_resampling => resampling: Resampling,
        with_voices => voices: usize,
        with_steal => steal: Steal,
        with_real_voices => real_voices: usize,
        with_scheduled => scheduled: usize,
        with_sounds => sounds: usize,
        with_ceiling => ceiling: impl Into<Gain> as number,
        with_speed_of_sound => speed_of_sound: f32,
        with_seed => seed: u64,
        with_simd_level => simd_level: SimdLevel,
    }

    /// The most voices that have a handle: those that play, and those that wait to.
    pub(crate) fn handles(&self) -> usize {
        self.voices + self.scheduled
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        ranged("Config::rate", self.rate as f32, RATES)?;
        ranged("Config::voices", self.voices as f32, 1.0..=1e5)?;
        ranged("Config::real_voices", self.real_voices as f32, 1.0..=1e4)?;
        ranged("Config::scheduled", self.scheduled as f32, 1.0..=1e6)?;
        ranged("Config::sounds", self.sounds as f32, 1.0..=1e6)?;
        ranged("Config::ceiling", self.ceiling, 0.001..=1e6)?;
        ranged("Config::speed_of_sound", self.speed_of_sound, 1.0..=1e5)?;
        let fits = self.hrtf.as_ref().is_none_or(|it| it.rate() == self.rate);
        require(fits, "the HRTF was made for another rate than the mixer's")
    }
}
