//! The hash and the file of a crowd. Neither holds the mesh.

use alloc::vec::Vec;

use sinew_state::{FileFormat, SavedArena, StateHasher};

use super::corridors::Leg;
use super::{Agent, Counters, Crowd, CrowdSettings};
use crate::error::check_count;
use crate::saved::read;
use crate::{Error, MAX_AGENTS};

const FORMAT: FileFormat = FileFormat::new("crowd", *b"SINEWCRW", 1);

impl Crowd {
    /// A hash of all that decides how it goes on.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write_serialized(&(self.settings, self.counters));
        for (id, agent) in self.agents() {
            hasher.write_serialized(&(id, agent, &self.legs[agent.corridor.range()]));
        }
        hasher.finish()
    }

    /// The crowd as a portable, versioned file, without the last step's events.
    ///
    /// # Errors
    ///
    /// None is known: a crowd can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let agents = SavedArena::new(&self.agents, |it| (*it, &self.legs[it.corridor.range()]));
        Ok(FORMAT.write(&(self.settings, self.counters, agents))?)
    }

    /// The crowd that [`save`](Self::save) wrote. On the same mesh it goes on as that did. On another,
    /// its agents find their places and plan again.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole and valid crowd.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        type Saved = (CrowdSettings, Counters, SavedArena<(Agent, Vec<Leg>)>);
        let (settings, counters, agents): Saved = read(&FORMAT, bytes)?;
        let mut crowd = Self::new(settings)?;
        crowd.counters = counters;
        crowd.agents = agents.open(|(mut agent, legs)| {
            agent.corridor.store(&mut crowd.legs, legs.into_iter());
            agent.validate().map(|()| agent)
        })?;
        check_count(crowd.agents.len(), MAX_AGENTS, "agents")?;
        Ok(crowd)
    }
}
