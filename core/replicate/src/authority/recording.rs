//! A match as its level and all that was done in it, with hashes to check a replay by.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::{FileError, FileFormat, StateHasher};

use super::Authority;
use crate::limits::{MAX_COMPONENTS, MAX_LEAD, MAX_TICK};
use crate::schema::Use;
use crate::simulation::{Entry, Logged};
use crate::{Error, Simulation};

const FORMAT: FileFormat = FileFormat::new("recording", *b"SINEWREC", 1);

/// One level of a match: its first state, and every join, input and action, as they reached the server.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Recording {
    registry: u64,
    tick_rate: u32,
    window: u32,
    level: Vec<u8>,
    /// The saved state that it was resumed from.
    state: Option<Vec<u8>>,
    /// The tick before its first.
    start: u64,
    first_generation: u32,
    /// Each with how many ticks had been recorded when it came.
    entries: Vec<(u64, Logged)>,
    parts: Vec<String>,
    /// For each tick, the low half of each part's hash.
    hashes: Vec<u32>,
}

/// What a replay ended in.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replayed<S> {
    /// The simulation, after the last tick.
    pub simulation: S,
    /// What [`Server::hash`](crate::Server::hash) gave then.
    pub hash: u64,
}

/// Why a replay stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The simulation went another way than it did.
    #[error("the replay first differs in tick {tick}, in {part:?}")]
    #[non_exhaustive]
    Differs {
        /// The first tick that differs.
        tick: u64,
        /// The first part that does: `entities`, a component, or one of the simulation's own.
        part: String,
    },
    /// It was made with other registered types, or with other parts.
    #[error("the recording is of another game, or of another version of it")]
    OtherGame,
    /// It holds an entry that no server would have taken.
    #[error("entry {0} of the recording is not valid")]
    Entry(usize),
    /// Its settings, its level or its saved state were refused.
    #[error(transparent)]
    Start(#[from] Error),
}

impl Recording {
    pub(super) fn note(&mut self, logged: Logged) {
        self.entries.push((self.ticks(), logged));
    }

    pub(super) fn note_hash(&mut self, hash: u64) {
        self.hashes.push(hash as u32);
    }

    /// How many ticks it has.
    pub fn ticks(&self) -> u64 {
        self.hashes.len().checked_div(self.parts.len()).unwrap_or(0) as u64
    }

    /// About how many bytes of memory it takes. Its file is smaller.
    pub fn memory(&self) -> usize {
        let state = self.state.as_ref().map_or(0, Vec::len);
        self.level.len() + state + size_of_val(&*self.entries) + size_of_val(&*self.hashes)
    }

    /// How many ticks make a second.
    pub const fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// As a file, which has a version and a checksum.
    ///
    /// # Errors
    ///
    /// If it cannot be serialized.
    pub fn save(&self) -> Result<Vec<u8>, FileError> {
        FORMAT.write(self)
    }

    /// Whether `bytes` begin as a saved recording does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If it is of another kind, too new, cut short or damaged.
    pub fn load(bytes: &[u8]) -> Result<Self, FileError> {
        FileFormat::decode(FORMAT.open(bytes)?.1)
    }

    /// Plays it on a simulation, and checks every tick. `watch` sees each, with its number.
    ///
    /// # Errors
    ///
    /// At the first tick that differs, and if the recording is not one of this game.
    pub fn replay<S: Simulation>(
        &self,
        simulation: S,
        mut watch: impl FnMut(u64, &S),
    ) -> Result<Replayed<S>, ReplayError> {
        Error::check("a recording's first tick", self.start, 0..=MAX_TICK)?;
        let mut authority = Authority::new(simulation, self.tick_rate, self.window)?;
        authority.tick = self.start;
        if authority.machine.registry.hash() != self.registry {
            return Err(ReplayError::OtherGame);
        }
        authority.load(&self.level, self.first_generation)?;
        if let Some(state) = &self.state {
            authority.resume(state)?;
        }
        if authority.new_recording(&[], None).parts != self.parts {
            return Err(ReplayError::OtherGame);
        }
        let mut entries = self.entries.iter().enumerate().peekable();
        for (done, hashes) in (0..).zip(self.hashes.chunks_exact(self.parts.len())) {
            while let Some((place, (_, logged))) = entries.next_if(|it| it.1.0 <= done) {
                if !authority.could_admit(logged) {
                    return Err(ReplayError::Entry(place));
                }
                authority.admit(logged.clone());
            }
            authority.advance();
            authority.machine.stage.effects.news.clear();
            let (mut expected, mut differs) = (hashes.iter(), None);
            authority.hash_parts(&mut |part, hash| {
                differs = differs.or((expected.next() != Some(&(hash as u32))).then_some(part));
            });
            if let Some(part) = differs {
                let (tick, part) = (authority.tick, part.into());
                return Err(ReplayError::Differs { tick, part });
            }
            watch(authority.tick, &authority.machine.simulation);
        }
        Ok(Replayed {
            hash: authority.hash(),
            simulation: authority.machine.simulation,
        })
    }
}

impl<S: Simulation> Authority<S> {
    /// For a level that has just been loaded.
    pub fn new_recording(&self, level: &[u8], state: Option<&[u8]>) -> Recording {
        let mut parts = Vec::new();
        self.hash_parts(&mut |part, _| parts.push(part.into()));
        Recording {
            registry: self.machine.registry.hash(),
            tick_rate: self.machine.tick_rate,
            window: self.window() as u32,
            level: level.into(),
            state: state.map(Vec::from),
            start: self.tick,
            first_generation: self.machine.stage.names.first_generation,
            entries: Vec::new(),
            parts,
            hashes: Vec::new(),
        }
    }

    fn could_admit(&self, logged: &Logged) -> bool {
        let fits = |kind, words: &[i64], uses: &[Use]| {
            (self.machine.registry.layout(kind))
                .is_some_and(|layout| uses.contains(&layout.purpose) && layout.holds(words))
        };
        (self.earliest()..=self.tick + 2 + u64::from(MAX_LEAD)).contains(&logged.tick)
            && match &logged.entry {
                Entry::Command(it) => fits(it.kind, &it.words, &[Use::Input, Use::Action]),
                Entry::Announced(kind, words) => fits(*kind, words, &[Use::Action]),
                _ => true,
            }
    }

    pub(super) fn hash_parts(&self, part: &mut dyn FnMut(&'static str, u64)) {
        let registry = &self.machine.registry;
        let (mut entities, mut kinds) = (StateHasher::new(), [StateHasher::new(); MAX_COMPONENTS]);
        for row in &self.table.rows {
            let Some((id, record)) = row.id.zip(row.timeline.newest()) else {
                continue;
            };
            entities.write_serialized(&(id, row.owner));
            for (kind, layout, start) in registry.walk(record.mask) {
                let hasher = &mut kinds[usize::from(kind)];
                hasher.write(id.index());
                for word in &record.words[start..start + layout.width()] {
                    hasher.write(word.cast_unsigned());
                }
            }
        }
        part("entities", entities.finish());
        for (layout, hasher) in registry.components().iter().zip(kinds) {
            part(layout.name, hasher.finish());
        }
        self.machine.simulation.hash(part);
    }

    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.hash_parts(&mut |_, hash| hasher.write(hash));
        hasher.finish()
    }
}
