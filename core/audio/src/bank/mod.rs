//! What a sound designer authors, as plain data.

mod bus;
pub(crate) mod clip;
mod effect;
mod event;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::{FileFormat, setters};

use crate::Error;
use crate::program::Program;

pub use bus::{Bus, BusSend, Duck, MASTER, Snapshot, SnapshotBus};
pub use clip::Clip;
pub use effect::{Compressor, Convolution, Custom, Delay, Effect, Filter, FilterShape, Reverb};
pub use event::{Drive, Driven, Event, Limit, Steal, Tempo};

const FORMAT: FileFormat = FileFormat::new("sound bank", *b"SINEWBNK", 1);

/// Events, buses, parameters, ducking rules and snapshots. It names sounds, and holds none.
///
/// Its `serde` form is the JSON that docs/audio.md describes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bank {
    /// What can be played.
    pub events: Vec<Event>,
    /// The tree of buses. [`MASTER`] is there whether it is listed or not.
    pub buses: Vec<Bus>,
    /// The numbers that the game sets.
    pub parameters: Vec<Parameter>,
    /// Which buses turn which down.
    pub ducks: Vec<Duck>,
    /// The mixes that the game blends in.
    pub snapshots: Vec<Snapshot>,
}

impl Bank {
    /// A bank with nothing but the master bus.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        with_event => events: Event as item,
        with_bus => buses: Bus as item,
        with_duck => ducks: Duck as item,
        with_snapshot => snapshots: Snapshot as item,
    }

    /// Adds a parameter, with the value that it has until it is set.
    #[must_use]
    pub fn with_parameter(mut self, name: &str, default: f32) -> Self {
        let name = name.into();
        self.parameters.push(Parameter { name, default });
        self
    }

    /// The names of the sounds that it plays or convolves with, in order, once each.
    pub fn sounds(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.responses().collect();
        for event in &self.events {
            event.clip.list_sounds(&mut names);
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Those of them that it convolves with, which must be in memory. A name may be repeated.
    pub fn responses(&self) -> impl Iterator<Item = &str> {
        let effects = self.buses.iter().flat_map(|bus| &bus.effects);
        effects.filter_map(Effect::response)
    }

    /// Checks all that can be checked without a mixer.
    ///
    /// # Errors
    ///
    /// The first missing or repeated name, cycle, or number out of range, and where it is.
    pub fn validate(&self) -> Result<(), Error> {
        Program::new(self, &|_| 0).map(drop)
    }

    /// Its binary file.
    ///
    /// # Errors
    ///
    /// As [`validate`](Self::validate).
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        self.validate()?;
        Ok(FORMAT.write(self)?)
    }

    /// Whether `bytes` begin as its binary file does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If it is not such a file, or is damaged, and as [`validate`](Self::validate).
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let bank: Self = FileFormat::decode(FORMAT.open(bytes)?.1)?;
        bank.validate()?;
        Ok(bank)
    }
}

/// A number that the game sets, for all voices or for one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its value until it is set.
    #[serde(default)]
    pub default: f32,
}

pub(crate) fn one() -> f32 {
    1.0
}

fn master() -> String {
    MASTER.into()
}
