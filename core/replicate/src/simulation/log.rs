//! All that comes into a simulation from outside, by tick.

use alloc::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::NetId;
use crate::limits::MAX_COMMAND_NUMBERS;
use crate::schema::Kind;

/// Parts of a tick in [`Command::lag`].
pub(crate) const LAG_UNIT: f64 = 256.0;

/// An input, an action or an effect.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Command {
    pub tick: u64,
    pub entity: NetId,
    /// `None` is the server.
    pub author: Option<u64>,
    /// How far behind `tick` its author was shown interpolated entities.
    pub lag: u16,
    pub kind: Kind,
    pub words: heapless::Vec<i64, MAX_COMMAND_NUMBERS>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Entry {
    Joined(u64),
    Left(u64),
    /// This client's inputs go back to their defaults.
    Silent(u64),
    /// This client predicted this entity as it acted, and so did not see it in the past.
    Foresaw(u64, NetId),
    Command(Command),
    /// An action of the server's host, which concerns no entity.
    Announced(Kind, heapless::Vec<i64, MAX_COMMAND_NUMBERS>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Logged {
    pub tick: u64,
    pub entry: Entry,
}

impl From<Command> for Logged {
    fn from(command: Command) -> Self {
        let (tick, entry) = (command.tick, Entry::Command(command));
        Self { tick, entry }
    }
}

impl Logged {
    /// Commands go by entity, since a client cannot know in what order they reached the server.
    fn key(&self) -> (u64, Option<NetId>) {
        (self.tick, self.command().map(|command| command.entity))
    }

    pub const fn command(&self) -> Option<&Command> {
        match &self.entry {
            Entry::Command(command) => Some(command),
            _ => None,
        }
    }
}

/// Each entry with whether it has been carried out before.
#[derive(Debug, Default)]
pub(crate) struct Log(pub VecDeque<(Logged, bool)>);

impl Log {
    pub fn insert(&mut self, logged: Logged) {
        let place = self.0.partition_point(|it| it.0.key() <= logged.key());
        self.0.insert(place, (logged, false));
    }

    /// Puts it before others for the same tick and entity.
    pub fn insert_first(&mut self, logged: Logged) {
        let place = self.0.partition_point(|it| it.0.key() < logged.key());
        self.0.insert(place, (logged, false));
    }

    pub fn after(&self, tick: u64) -> impl Iterator<Item = &Command> {
        let start = self.0.partition_point(|it| it.0.tick <= tick);
        self.0.range(start..).filter_map(|it| it.0.command())
    }

    pub fn at(&mut self, tick: u64) -> impl Iterator<Item = &mut (Logged, bool)> {
        let start = self.0.partition_point(|it| it.0.tick < tick);
        (self.0.range_mut(start..)).take_while(move |it| it.0.tick == tick)
    }

    pub fn forget_through(&mut self, tick: u64) {
        self.0
            .drain(..self.0.partition_point(|it| it.0.tick <= tick));
    }
}
