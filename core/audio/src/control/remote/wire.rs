//! What crosses between a controller and a remote mixer.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::FileFormat;

use crate::error::{counted, ranged};
use crate::limits::{GAINS, PITCHES, SHARES, VALUES};
use crate::message::{Change, Creation, VoiceChange};
use crate::mixer::Readings;
use crate::sound::{Packed, check_samples};
use crate::{Bank, Controller, Effect, Ending, Error, Layout, Resampling, Sound, Steal, VoiceId};

pub(super) const SETUP: FileFormat = FileFormat::new("remote mixer's setup", *b"SINEWRMS", 1);
pub(super) const CALLS: FileFormat = FileFormat::new("batch of commands", *b"SINEWRMC", 1);
pub(super) const ANSWERS: FileFormat = FileFormat::new("batch of reports", *b"SINEWRMR", 1);

/// A [`Config`]'s rate, layout, resampling, way to steal, counts, ceiling, and speed of sound.
pub(super) type Setup = (u32, Layout, Resampling, Steal, [usize; 4], f32, f32);

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::control) enum Call {
    Now(Change),
    At(u64, Change),
    Create(Creation),
    /// With a seed, a pass, when that began, and the choices made in it.
    Recall(VoiceId, u64, u64, f64, Vec<u8>),
    Samples(usize, usize, Vec<f32>),
    Survey(usize),
    Bank(Bank),
    Effect(String, usize, Effect),
    Load(String, Packed),
    Expect(String),
    Unload(String),
}

impl Call {
    pub fn load(name: &str, sound: &Sound) -> Self {
        Self::Load(name.into(), Packed::new(sound))
    }

    /// Checks the numbers of a plain command. The twin checks each other call as it makes it.
    pub(super) fn check(&self, twin: &Controller) -> Result<(), Error> {
        match self {
            Self::Now(change) | Self::At(_, change) => check_change(change, twin),
            Self::Create(it) => {
                ranged("a volume", it.volume, GAINS)?;
                ranged("a pitch", it.pitch, PITCHES)?;
                ranged("a pan", it.pan, -1.0..=1.0)?;
                check_time(it.time, twin)
            }
            Self::Recall(.., pass_start, _) => check_time(*pass_start, twin),
            Self::Samples(.., samples) => check_samples(samples),
            Self::Survey(voices) => counted("voices in a survey", *voices, twin.config.handles()),
            _ => Ok(()),
        }
    }
}

fn check_time(time: f64, twin: &Controller) -> Result<(), Error> {
    twin.time(time / f64::from(twin.config.rate)).map(drop)
}

fn check_change(change: &Change, twin: &Controller) -> Result<(), Error> {
    let (what, value, range) = match *change {
        Change::Listener(listener) => {
            listener.checked()?;
            let parts = listener.rotation.to_array().map(|it| it * it);
            ("a rotation's square", parts.iter().sum(), 0.99..=1.01)
        }
        Change::Voice(_, VoiceChange::Seek(time)) => return check_time(time, twin),
        Change::Voice(_, VoiceChange::Place(place)) => return place.validate(),
        Change::Voice(_, VoiceChange::Propagation(it)) => return it.validate(),
        Change::Voice(_, VoiceChange::Pitch(pitch, _)) => ("a pitch", pitch, PITCHES),
        Change::Voice(_, VoiceChange::Pan(pan, _)) => ("a pan", pan, -1.0..=1.0),
        Change::Voice(_, VoiceChange::Volume(volume, _)) | Change::Volume(_, volume, _) => {
            ("a volume", volume, GAINS)
        }
        Change::Voice(_, VoiceChange::Parameter(_, value, _)) | Change::Parameter(_, value, _) => {
            ("a parameter", value, VALUES)
        }
        Change::Snapshot(_, weight, _) => ("a snapshot's weight", weight, SHARES),
        Change::Voice(..) | Change::StopAll(..) | Change::Mute(..) => return Ok(()),
    };
    ranged(what, value, range).map(drop)
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Clock(u64),
    Ended(VoiceId, u64, Ending),
    PageWanted(usize, usize),
    Survey(Readings),
}
