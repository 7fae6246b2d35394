//! What the game plays by name.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use sinew_state::setters;

use super::{master, one};
use crate::{BusSend, Clip, Curve, Gain, Pitch, Spatial};

/// A tree of clips, and how it is heard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Event {
    /// Its name, which alone tells it from other events.
    pub name: String,
    /// What it plays.
    pub clip: Clip,
    /// Where it goes: the master by default.
    #[serde(default = "master")]
    pub bus: String,
    /// Whether it starts again when it ends. If it is only samples that play together, each loops
    /// at its own length.
    #[serde(default)]
    pub looping: bool,
    /// Its level: 1 by default.
    #[serde(default = "one")]
    pub gain: f32,
    /// Its speed: 1 by default.
    #[serde(default = "one")]
    pub pitch: f32,
    /// A voice never gives way to one of lower priority.
    #[serde(default)]
    pub priority: i16,
    /// How many of it may play at once.
    #[serde(default)]
    pub limit: Option<Limit>,
    /// How it is heard when it is given a place.
    #[serde(default)]
    pub spatial: Spatial,
    /// A second bus that it feeds, which is usually a reverb.
    #[serde(default)]
    pub send: Option<BusSend>,
    /// What parameters do to it.
    #[serde(default)]
    pub drives: Vec<Drive>,
    /// Its beat, on which other voices can start.
    #[serde(default)]
    pub tempo: Option<Tempo>,
}

impl Event {
    /// An event that plays a clip once, on the master.
    pub fn new(name: &str, clip: Clip) -> Self {
        Self {
            name: name.into(),
            clip,
            bus: master(),
            looping: false,
            gain: 1.0,
            pitch: 1.0,
            priority: 0,
            limit: None,
            spatial: Spatial::default(),
            send: None,
            drives: Vec::new(),
            tempo: None,
        }
    }

    /// An event that plays the sound of the same name.
    pub fn sample(name: &str) -> Self {
        Self::new(name, Clip::sample(name))
    }

    setters! {
        with_bus => bus: impl Into<String>,
        with_looping => looping: bool,
        with_gain => gain: impl Into<Gain> as number,
        with_pitch => pitch: impl Into<Pitch> as number,
        with_priority => priority: i16,
        with_spatial => spatial: Spatial,
    }

    /// Sets `limit`.
    #[must_use]
    pub fn with_limit(mut self, voices: u32, steal: Steal) -> Self {
        self.limit = Some(Limit { voices, steal });
        self
    }

    /// Sets `send`.
    #[must_use]
    pub fn with_send(mut self, bus: &str, gain: impl Into<Gain>) -> Self {
        let (bus, gain) = (bus.into(), gain.into().0);
        self.send = Some(BusSend { bus, gain });
        self
    }

    /// Adds to `drives`.
    #[must_use]
    pub fn with_drive(mut self, parameter: &str, target: Driven, curve: impl Into<Curve>) -> Self {
        self.drives.push(Drive {
            parameter: parameter.into(),
            target,
            curve: curve.into(),
        });
        self
    }

    /// Sets `tempo`.
    #[must_use]
    pub fn with_tempo(mut self, beats_per_minute: f32, beats_per_bar: u8) -> Self {
        self.tempo = Some(Tempo {
            beats_per_minute,
            beats_per_bar,
        });
        self
    }
}

/// How many voices of an event may play at once. Those that are being stopped do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Limit {
    /// How many.
    pub voices: u32,
    /// Which gives way to one more: the oldest by default.
    #[serde(default)]
    pub steal: Steal,
}

/// Which voice gives way at a limit, among those of the lowest priority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Steal {
    /// The one that started first.
    #[default]
    Oldest,
    /// The quietest at the listener, which may be the new one.
    Quietest,
    /// The farthest from the listener, which may be the new one.
    Farthest,
    /// The new one.
    Refuse,
}

/// Makes a parameter change an event. Gains multiply, as do pitches; of cutoffs, the tightest holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Drive {
    /// The parameter's name.
    pub parameter: String,
    /// What it changes.
    pub target: Driven,
    /// From the parameter to that.
    pub curve: Curve,
}

/// What a parameter changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Driven {
    /// A factor of the level.
    Gain,
    /// A factor of the speed.
    Pitch,
    /// The cutoff of a second-order Butterworth low-pass, in hertz.
    LowPass,
    /// The cutoff of such a high-pass.
    HighPass,
}

/// The beat of a piece of music, counted from its beginning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tempo {
    /// At a pitch of 1.
    pub beats_per_minute: f32,
    /// The length of a bar.
    pub beats_per_bar: u8,
}
