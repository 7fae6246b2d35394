//! Samples: whole in memory, paged in as they are needed, or fed by the host.

mod pages;
mod ring;
mod source;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::error::{counted, ranged, require};
use crate::limits::RATES;

pub(crate) use source::{Source, Stretch};

const MAX_FRAMES: usize = i32::MAX as usize;

/// The seconds that a fed sound may keep.
const BACKLOGS: RangeInclusive<f32> = 0.05..=60.0;

/// A mono or stereo sound. A clone shares its samples.
#[derive(Clone)]
pub struct Sound {
    rate: u32,
    channels: usize,
    /// Its length, or for a fed sound how much it keeps.
    frames: usize,
    pub(crate) supply: Supply,
}

#[derive(Clone)]
pub(crate) enum Supply {
    /// One channel after the other.
    Whole(Arc<[f32]>),
    Streamed,
    Fed,
}

impl Sound {
    /// A sound that is all in memory, from interleaved samples.
    ///
    /// # Errors
    ///
    /// If the rate is out of range, there are not 1 or 2 channels, the last frame is not whole, or
    /// a sample is NaN or beyond ±1,000.
    pub fn new(rate: u32, channels: usize, samples: &[f32]) -> Result<Self, Error> {
        let mut sound = Self::streamed(rate, channels, samples.len() / channels.max(1))?;
        sound.check_frames(samples)?;
        let frames = sound.frames;
        let planar = |at| {
            if at < frames {
                samples[at * channels]
            } else {
                samples[(at - frames) * channels + 1]
            }
        };
        sound.supply = Supply::Whole((0..samples.len()).map(planar).collect());
        Ok(sound)
    }

    /// A sound of this many frames, whose pages the mixer asks for by
    /// [`Notice::PageWanted`](crate::Notice::PageWanted) as it comes near them.
    ///
    /// # Errors
    ///
    /// If the rate is out of range, there are not 1 or 2 channels, or there are 2³¹ frames or more.
    pub fn streamed(rate: u32, channels: usize, frames: usize) -> Result<Self, Error> {
        ranged("a sound's rate", rate as f32, RATES)?;
        ranged("a sound's number of channels", channels as f32, 1.0..=2.0)?;
        counted("frames in a sound", frames, MAX_FRAMES)?;
        Ok(Self {
            rate,
            channels,
            frames,
            supply: Supply::Streamed,
        })
    }

    /// An endless sound that is given to [`feed`](crate::Controller::feed) as it comes, such as a
    /// player's voice. What falls more than `backlog` seconds behind is skipped.
    ///
    /// # Errors
    ///
    /// If the rate is out of range, there are not 1 or 2 channels, or the backlog is not from 0.05
    /// to 60.
    pub fn fed(rate: u32, channels: usize, backlog: f32) -> Result<Self, Error> {
        let frames = ranged("a backlog", backlog, BACKLOGS)? * rate as f32;
        Ok(Self {
            supply: Supply::Fed,
            ..Self::streamed(rate, channels, frames as usize)?
        })
    }

    /// Its frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Its samples a frame.
    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Its length, unless it is fed.
    pub fn frames(&self) -> Option<usize> {
        (!matches!(self.supply, Supply::Fed)).then_some(self.frames)
    }

    /// Each channel, if it is all in memory.
    pub(crate) fn planes(&self) -> impl Iterator<Item = &[f32]> {
        let samples: &[f32] = match &self.supply {
            Supply::Whole(samples) => samples,
            _ => &[],
        };
        samples.chunks(self.frames.max(1))
    }

    /// Checks interleaved samples that are meant for this sound.
    pub(crate) fn check_frames(&self, samples: &[f32]) -> Result<(), Error> {
        let whole = samples.len().is_multiple_of(self.channels);
        require(whole, "the samples end in the middle of a frame")?;
        check_samples(samples)
    }
}

pub(crate) fn check_samples(samples: &[f32]) -> Result<(), Error> {
    let check = |&sample| ranged("a sample", sample, -1000.0..=1000.0).map(drop);
    samples.iter().try_for_each(check)
}

/// A sound on its way to a remote mixer: its rate, channels and frames, and its planes if it has any.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Packed {
    Whole(u32, usize, Vec<f32>),
    Streamed(u32, usize, usize),
    Fed(u32, usize, usize),
}

impl Packed {
    pub fn new(sound: &Sound) -> Self {
        match &sound.supply {
            Supply::Whole(planes) => Self::Whole(sound.rate, sound.channels, planes.to_vec()),
            Supply::Streamed => Self::Streamed(sound.rate, sound.channels, sound.frames),
            Supply::Fed => Self::Fed(sound.rate, sound.channels, sound.frames),
        }
    }

    pub fn unpack(self) -> Result<Sound, Error> {
        let (mut sound, supply) = match self {
            Self::Whole(rate, channels, planes) => {
                let sound = Sound::streamed(rate, channels, planes.len() / channels.max(1))?;
                sound.check_frames(&planes)?;
                (sound, Supply::Whole(planes.into()))
            }
            Self::Streamed(rate, channels, frames) => {
                (Sound::streamed(rate, channels, frames)?, Supply::Streamed)
            }
            Self::Fed(rate, channels, frames) => {
                let most = Sound::fed(rate, channels, *BACKLOGS.end())?.frames;
                let least = Sound::fed(rate, channels, *BACKLOGS.start())?.frames;
                require(
                    (least..=most).contains(&frames),
                    "a backlog is out of range",
                )?;
                (Sound::streamed(rate, channels, frames)?, Supply::Fed)
            }
        };
        sound.supply = supply;
        Ok(sound)
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Sound");
        fields.field("rate", &self.rate);
        fields.field("channels", &self.channels);
        fields
            .field("frames", &self.frames())
            .finish_non_exhaustive()
    }
}
