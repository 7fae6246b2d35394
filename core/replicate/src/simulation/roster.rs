//! Which entities there are, who owns them, what inputs they hold, and how new ones get their ids.

use alloc::vec::Vec;

use sinew_state::{Arena, BitSet, Handle, reusing_clone};

use super::Command;
use crate::schema::Kind;

/// Names an entity, on the server and on every client. It goes stale when that is despawned.
pub type NetId = Handle<Entity>;

/// How a client treats an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// It is simulated, ahead of the server.
    Predicted,
    /// It is in the simulation only to be in the way, and should keep its velocity whatever meets it.
    Pinned,
    /// It is not in the simulation, and is shown a little behind the server.
    #[default]
    Interpolated,
}

/// What a [`NetId`] names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entity {
    pub(crate) owner: Option<u64>,
    /// Whose commands may still be on their way.
    pub(crate) last_owner: Option<u64>,
    pub(crate) origin: Option<Origin>,
    pub(crate) role: Role,
}

/// Which spawn made an entity. It is the same in a prediction, in a replay and on the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    pub tick: u64,
    pub cause: Option<NetId>,
    pub ordinal: u32,
}

/// It rewinds with the simulation.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub entities: Arena<Entity>,
    /// By entity, and then by kind.
    pub inputs: Vec<Command>,
}

reusing_clone!(Roster { entities, inputs });

impl Roster {
    fn span(&self, entity: NetId) -> core::ops::Range<usize> {
        let start = self.inputs.partition_point(|input| input.entity < entity);
        start..self.inputs.partition_point(|input| input.entity <= entity)
    }

    pub fn inputs_of(&self, entity: NetId) -> &[Command] {
        &self.inputs[self.span(entity)]
    }

    pub fn inputs_of_mut(&mut self, entity: NetId) -> &mut [Command] {
        let span = self.span(entity);
        &mut self.inputs[span]
    }

    pub fn hold(&mut self, input: Command) {
        let key = |input: &Command| -> (NetId, Kind) { (input.entity, input.kind) };
        match self.inputs.binary_search_by_key(&key(&input), key) {
            Ok(place) => self.inputs[place] = input,
            Err(place) => self.inputs.insert(place, input),
        }
    }

    pub fn remove(&mut self, entity: NetId) -> bool {
        self.inputs.drain(self.span(entity));
        self.entities.remove(entity).is_ok()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Birth {
    pub origin: Origin,
    pub id: NetId,
    /// Whether it is part of the present timeline.
    pub happened: bool,
    pub is_new: bool,
}

/// Gives out ids. It does not rewind, so a spawn that is replayed gets the id that it had.
#[derive(Debug)]
pub(crate) struct Names {
    taken: Arena<()>,
    /// The indices that a saved state took, in the level's first tick.
    adopted: BitSet,
    indices: core::ops::Range<u32>,
    pub first_generation: u32,
    /// Above every generation that has been given.
    pub next_generation: u32,
    /// The spawns that may yet be replayed, by origin.
    pub births: Vec<Birth>,
}

impl Names {
    pub const fn new(indices: core::ops::Range<u32>, first_generation: u32) -> Self {
        Self {
            taken: Arena::new(),
            adopted: BitSet::new(),
            indices,
            first_generation,
            next_generation: first_generation,
            births: Vec::new(),
        }
    }

    pub fn name(&mut self, origin: Origin) -> Option<NetId> {
        let place = match self.births.binary_search_by_key(&origin, |it| it.origin) {
            Ok(place) => {
                self.births[place].happened = true;
                return Some(self.births[place].id);
            }
            Err(place) => place,
        };
        let index = self.indices.start + self.taken.next_handle().index();
        self.indices.contains(&index).then_some(())?;
        let reuses = self.taken.insert(()).ok()?.generation();
        let id = NetId::new(index, self.first_generation.wrapping_add(reuses));
        self.next_generation = self.next_generation.max(id.generation().wrapping_add(1));
        let birth = Birth {
            origin,
            id,
            happened: true,
            is_new: true,
        };
        self.births.insert(place, birth);
        Some(id)
    }

    /// Takes an id that was given out before a save. A replay of the first tick may take it again.
    pub fn adopt(&mut self, id: NetId) -> bool {
        if self.indices.contains(&id.index()) && self.taken.insert_at(self.handle(id), ()).is_ok() {
            self.adopted.set(id.index(), true);
            self.next_generation = self.next_generation.max(id.generation().wrapping_add(1));
        }
        self.adopted.contains(id.index()) && self.is_taken(id)
    }

    fn handle(&self, id: NetId) -> Handle<()> {
        let reuses = id.generation().wrapping_sub(self.first_generation);
        Handle::new(id.index().wrapping_sub(self.indices.start), reuses)
    }

    pub fn is_taken(&self, id: NetId) -> bool {
        self.taken.get(self.handle(id)).is_ok()
    }

    pub fn release(&mut self, id: NetId) {
        // The only error is that it is already free.
        let _ = self.taken.remove(self.handle(id));
    }
}
