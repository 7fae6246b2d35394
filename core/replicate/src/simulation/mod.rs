//! What a host's simulation must do, and what runs it alike on a server, on a client and in a replay.

mod effects;
mod log;
mod machine;
mod roster;
mod step;
mod surroundings;

pub(crate) use effects::News;
pub(crate) use log::{Command, Entry, LAG_UNIT, Logged};
pub(crate) use machine::{Frame, Machine};
pub use roster::{Entity, NetId, Role};
pub(crate) use roster::{Names, Origin};
pub use step::{Action, Step};
pub(crate) use step::{Moment, Side};
pub use surroundings::Surroundings;

use crate::{Registry, StateReader, StateWriter};

/// A game, which a server and its clients all run.
///
/// A server's holds every entity. A client's holds the level and the entities that it predicts, and no
/// others, so a replay steps only those. All changes belong in [`step`](Self::step).
pub trait Simulation {
    /// All that a step changes. A client writes every predicted entity after a restore, so `()` will
    /// do if all state is in components and the server does not rewind.
    type Snapshot: Default;

    /// Whether each step [touches](Step::touch) every entity that it changes. If not, the server reads
    /// them all in every tick.
    const TOUCHES: bool = false;

    /// Names the game's components, inputs, actions, effects and messages.
    fn register(registry: &mut Registry);

    /// Forgets every entity, and builds what never changes in a level. The bytes are the server's, and
    /// may be a name, a seed or a whole file. Says whether they were valid, and if not changes nothing.
    fn load(&mut self, level: &[u8]) -> bool;

    /// Goes on from a saved state, right after [`load`](Self::load), on a server that was
    /// [resumed](crate::Server::resume) and in a replay of it. Says whether the state was valid. The
    /// first step must then [adopt](Step::adopt) its entities.
    fn resume(&mut self, _state: &[u8]) -> bool {
        false
    }

    /// Takes one tick.
    fn step(&mut self, step: &mut Step<'_>);

    /// Overwrites a snapshot.
    fn snapshot_into(&self, snapshot: &mut Self::Snapshot);

    /// Goes back to a snapshot.
    fn restore(&mut self, snapshot: &Self::Snapshot);

    /// Gives all of an entity's components.
    fn read(&self, entity: NetId, state: &mut StateWriter<'_>);

    /// The entity whose scope this one shares, whatever the sight and the filter say of it: a rider's
    /// vehicle. A client that owns or predicts the follower has the leader too. It is asked whenever the
    /// entity is [read](Self::read). One that is gone, or names a leader of its own, leads nothing.
    fn leader(&self, _entity: NetId) -> Option<NetId> {
        None
    }

    /// Makes an entity be as the server says, and adds it if it is new. Only clients call this.
    fn write(&mut self, entity: NetId, state: &StateReader<'_>);

    /// Removes an entity, if it is there.
    fn remove(&mut self, entity: NetId);

    /// Adds what a client must predict along with its own entities: all that they may soon touch.
    fn surroundings(&mut self, _surroundings: &mut Surroundings<'_>) {}

    /// Whether a client may give this input or action to an entity. It is asked when the command
    /// arrives, and again in its tick. By default, only the owner may.
    fn allows(&self, request: &Request) -> bool {
        request.owner == Some(request.client)
    }

    /// Hashes state that is finer than its components, for recordings: the same parts in every call.
    fn hash(&self, _part: &mut dyn FnMut(&'static str, u64)) {}
}

/// A client's input or action, to be allowed or refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Who sent it.
    pub client: u64,
    /// What it is for.
    pub entity: NetId,
    /// Who owns that.
    pub owner: Option<u64>,
    /// The [name](crate::Replicated::NAME) of its type.
    pub name: &'static str,
}
