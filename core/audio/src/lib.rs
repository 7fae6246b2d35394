//! An audio engine: events, buses, effects and 3D voices, rendered with no lock or allocation.
//!
//! A [`Bank`] says what can be played, and how it is mixed. An [`Engine`] plays it into your buffer.
//!
//! ```
//! use sinew_audio::{Bank, Config, Engine, Event, Play, Sound};
//!
//! let beep: Vec<f32> = (0..4410).map(|frame| (frame as f32 * 0.1).sin()).collect();
//! let mut audio = Engine::new(Config::default())?;
//! audio.load_sound("beep", Sound::new(44_100, 1, &beep)?)?;
//! audio.set_bank(&Bank::new().with_event(Event::sample("beep")))?;
//! audio.play(Play::new("beep").with_place([2.0, 0.0, 0.0]))?;
//!
//! let mut stereo = [0.0; 1024];
//! audio.render(&mut stereo);
//! assert!(stereo.chunks(2).any(|frame| frame[1] > 0.4));
//! assert!(stereo.chunks(2).all(|frame| frame[0] == 0.0));
//! # Ok::<(), sinew_audio::Error>(())
//! ```
//!
//! [`Engine::split`] gives a [`Controller`] for the game's thread and a [`Mixer`] for the audio
//! thread. [`Emitters`] holds the sources of a whole level, and [`Surfaces`] says how the ground
//! sounds. docs/audio.md has the rest, the files and the limits.

#![no_std]

extern crate alloc;

mod bank;
mod config;
mod control;
mod curve;
mod dsp;
mod effects;
mod emitters;
mod engine;
mod error;
mod limits;
mod message;
mod mixer;
mod nested;
mod notice;
mod program;
mod sound;
mod space;
mod surfaces;
mod tween;
mod units;

pub use bank::{
    Bank, Bus, BusSend, Clip, Compressor, Convolution, Custom, Delay, Drive, Driven, Duck, Effect,
    Event, Filter, FilterShape, Limit, MASTER, Parameter, Reverb, Snapshot, SnapshotBus, Steal,
    Tempo,
};
pub use config::{Config, Layout, Resampling};
pub use control::{
    At, BusStatus, Casualty, Controller, Loaded, Play, RemoteMixer, Status, VoiceState, VoiceStatus,
};
pub use curve::Curve;
pub use dsp::BAND_EDGES;
pub use effects::Processor;
pub use emitters::{Emitter, Emitters, MAX_EMITTERS, MAX_TRACKS, Rule, RuleAction, Track};
pub use engine::Engine;
pub use error::Error;
pub use limits::*;
pub use message::{Command, Report};
pub use mixer::Mixer;
pub use notice::{Bound, Ending, Notice, VoiceId};
pub use sinew_math as math;
pub use sinew_state::{FileError, LimitError, RangeError};
pub use sound::Sound;
pub use space::{Cone, Falloff, Hrir, Hrtf, Listener, Place, Propagation, Spatial};
pub use surfaces::{Interaction, Material, Surface, Surfaces, Terrain};
pub use tween::Tween;
pub use units::{Decibels, Gain, Pitch, Semitones, decibels, semitones};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/audio.md")]
struct Manual;
