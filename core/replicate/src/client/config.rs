//! How a client behaves.

use core::time::Duration;

use crate::Error;
use crate::limits::MAX_LEAD;

/// What a client simulates ahead of the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Predicts {
    /// Nothing: even its own entities are interpolated.
    Nothing,
    /// Its own entities, and their [surroundings](crate::Simulation::surroundings).
    #[default]
    Own,
    /// Those, and every other player's in its scope, from their relayed inputs.
    Players,
}

impl Predicts {
    pub(crate) const ALL: [Self; 3] = [Self::Nothing, Self::Own, Self::Players];
}

/// How a client behaves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientConfig {
    /// What it predicts.
    pub predicts: Predicts,
    /// How many ticks it can rewind: 32 by default, and from 4 to 120. With a longer round trip than
    /// that, its commands come late.
    pub history: u32,
    /// How many ticks it runs on past the last state before it waits: 60 by default, and at most 120.
    pub max_lead: u32,
    /// The time in which half of a correction fades from what is shown: 80 ms by default.
    pub half_life: Duration,
}

impl Default for ClientConfig {
    fn default() -> Self {
        Self {
            predicts: Predicts::Own,
            history: 32,
            max_lead: 60,
            half_life: Duration::from_millis(80),
        }
    }
}

impl ClientConfig {
    sinew_state::setters! {
        with_predicts => predicts: Predicts,
        with_history => history: u32,
        with_max_lead => max_lead: u32,
        with_half_life => half_life: Duration,
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Error::check("`history`", self.history, 4..=MAX_LEAD.into())?;
        Error::check("`max_lead`", self.max_lead, 1..=MAX_LEAD.into())
    }
}
