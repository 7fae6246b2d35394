//! Buses, and the rules and snapshots that turn them down.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use sinew_state::setters;

use super::{master, one};
use crate::{Effect, Gain};

/// The name of the bus at the root, which is the output.
pub const MASTER: &str = "master";

/// Sums voices and other buses, runs effects on them, and sets their level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bus {
    /// Its name.
    pub name: String,
    /// Where it goes: the master by default.
    #[serde(default = "master")]
    pub parent: String,
    /// Its authored level: 1 by default. Volume, mute, snapshots and ducking multiply it.
    #[serde(default = "one")]
    pub gain: f32,
    /// What is done to it, in order, before its level is set.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// Where else it goes, after its level is set.
    #[serde(default)]
    pub sends: Vec<BusSend>,
}

impl Bus {
    /// A bus that goes to the master.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            parent: master(),
            gain: 1.0,
            effects: Vec::new(),
            sends: Vec::new(),
        }
    }

    setters! {
        with_parent => parent: impl Into<String>,
        with_gain => gain: impl Into<Gain> as number,
    }

    /// Adds to `effects`.
    #[must_use]
    pub fn with_effect(mut self, effect: impl Into<Effect>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// Adds to `sends`.
    #[must_use]
    pub fn with_send(mut self, bus: &str, gain: impl Into<Gain>) -> Self {
        let (bus, gain) = (bus.into(), gain.into().0);
        self.sends.push(BusSend { bus, gain });
        self
    }
}

/// A copy of a signal that goes to another bus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BusSend {
    /// Where it goes.
    pub bus: String,
    /// Its level: 1 by default.
    #[serde(default = "one")]
    pub gain: f32,
}

/// Turns one bus down while another is heard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Duck {
    /// The bus that is turned down.
    pub bus: String,
    /// The bus that does it.
    pub by: String,
    /// The level to which it is turned.
    pub gain: f32,
    /// The peak of `by` above which it is: 0.01 by default.
    #[serde(default = "threshold")]
    pub threshold: f32,
    /// The seconds that it takes to go down: 0.05 by default.
    #[serde(default = "attack")]
    pub attack: f32,
    /// The seconds that it takes to come back, after 50 ms of quiet: 0.5 by default.
    #[serde(default = "release")]
    pub release: f32,
}

fn threshold() -> f32 {
    0.01
}

fn attack() -> f32 {
    0.05
}

fn release() -> f32 {
    0.5
}

impl Duck {
    /// Turns `bus` down to `gain` while `by` is heard.
    pub fn new(bus: &str, by: &str, gain: impl Into<Gain>) -> Self {
        Self {
            bus: bus.into(),
            by: by.into(),
            gain: gain.into().0,
            threshold: threshold(),
            attack: attack(),
            release: release(),
        }
    }

    setters! {
        with_threshold => threshold: impl Into<Gain> as number,
        with_attack => attack: f32,
        with_release => release: f32,
    }
}

/// Changes to several buses, which the game blends in by one weight. Snapshots multiply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Snapshot {
    /// Its name.
    pub name: String,
    /// What it does at full weight.
    #[serde(default)]
    pub buses: Vec<SnapshotBus>,
}

/// What a snapshot does to one bus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SnapshotBus {
    /// The bus.
    pub bus: String,
    /// A factor of its level: 1 by default.
    #[serde(default = "one")]
    pub gain: f32,
    /// The cutoff of a low-pass on it, in hertz.
    #[serde(default)]
    pub low_pass: Option<f32>,
}

impl Snapshot {
    /// A snapshot that changes nothing.
    pub fn new(name: &str) -> Self {
        let (name, buses) = (name.into(), Vec::new());
        Self { name, buses }
    }

    /// Makes it change the level of a bus.
    #[must_use]
    pub fn with_gain(self, bus: &str, gain: impl Into<Gain>) -> Self {
        self.with(bus, gain.into().0, None)
    }

    /// Makes it muffle a bus.
    #[must_use]
    pub fn with_low_pass(self, bus: &str, cutoff: f32) -> Self {
        self.with(bus, 1.0, Some(cutoff))
    }

    fn with(mut self, bus: &str, gain: f32, low_pass: Option<f32>) -> Self {
        self.buses.push(SnapshotBus {
            bus: bus.into(),
            gain,
            low_pass,
        });
        self
    }
}
