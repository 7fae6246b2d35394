//! The agents, and all else that changes.

mod saving;
mod ticking;
mod trees;
mod world;

use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};
use sinew_math::Random;
use sinew_state::Handle;

use self::trees::Trees;
use self::world::Agent;
pub(crate) use self::world::{Sent, World};
use crate::boards::Layer;
use crate::{
    Board, BoardId, BoardMut, BoardRef, Change, Error, Host, Key, Status, TraceEntry, Tree,
};

/// Names an agent, and goes stale when that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AgentId(Handle<Agent>);

sinew_state::id_methods!(AgentId);

/// An event that a tree has sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// Whose tree sent it.
    pub sender: AgentId,
    /// The entity that it was sent to.
    pub entity: u64,
    /// Its name.
    pub name: &'a str,
}

/// Agents on any number of trees, with their blackboards and the events that they wait for.
///
/// Dropping it runs no exits, as it has no context to give them: [`remove`](Self::remove) does.
pub struct Agents<H: Host> {
    trees: Trees<H>,
    world: World,
    /// Scratch for [`tick_all`](Self::tick_all).
    order: Vec<(AgentId, u32)>,
}

/// All the state of an [`Agents`], in memory.
pub struct Snapshot<H: Host>(Agents<H>);

impl<H: Host> Agents<H> {
    /// No agents and no blackboards.
    pub fn new() -> Self {
        Self {
            trees: Trees::default(),
            world: World::default(),
            order: Vec::new(),
        }
    }

    /// Adds an agent with an empty blackboard. It starts its tree in its first tick.
    ///
    /// `entity` is the host's number for it, to which events are sent. It also seeds its generator.
    /// Several agents may have the same.
    ///
    /// # Errors
    ///
    /// If there would be too many agents, trees or texts.
    pub fn add(&mut self, tree: &Tree<H>, entity: u64) -> Result<AgentId, Error> {
        self.free_texts();
        let (id, board) = (
            self.world.agents.next_handle(),
            self.world.boards.layers.next_handle(),
        );
        self.world.boards.layers.check_free(board)?;
        self.insert(AgentId(id), tree, entity, BoardId(board))?;
        self.world.boards.layers.insert(Layer::owned())?;
        Ok(AgentId(id))
    }

    /// Adds an agent under a chosen id, and gives its slot.
    fn insert(
        &mut self,
        id: AgentId,
        tree: &Tree<H>,
        entity: u64,
        board: BoardId,
    ) -> Result<u32, Error> {
        let (world, program) = (&mut self.world, &tree.0.program);
        world.agents.check_free(id.0)?;
        world.words.check(program.words)?;
        world.listeners.slots.check(program.listeners)?;
        let agent = Agent {
            tree: self.trees.acquire(tree, &mut world.boards.texts)?,
            words: world.words.take(program.words),
            listeners: world.listeners.take(program.listeners),
            board,
            entity,
            random: Random::new(Random::new(entity).next_u64()),
            clock: 0,
            wake: 0,
            seen: 0,
            status: None,
            watches_board: false,
            is_traced: false,
        };
        Ok(world.agents.insert_at(id.0, agent)?)
    }

    /// Aborts what an agent is running, and removes it with its blackboard.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn remove(&mut self, agent: AgentId, context: &mut H::Context<'_>) -> Result<(), Error> {
        self.abort(agent, context)?;
        let agent = self.world.agents.remove(agent.0)?;
        self.release(&agent);
        self.world.boards.remove(agent.board)
    }

    /// Aborts what an agent is running, and puts it on another tree. It keeps its id, blackboard,
    /// clock and generator.
    ///
    /// # Errors
    ///
    /// As [`add`](Self::add), and if the agent is not there.
    pub fn set_tree(
        &mut self,
        agent: AgentId,
        tree: &Tree<H>,
        context: &mut H::Context<'_>,
    ) -> Result<(), Error> {
        self.free_texts();
        let (slot, program) = (self.world.agents.slot(agent.0)?, &tree.0.program);
        self.world.words.check(program.words)?;
        self.world.listeners.slots.check(program.listeners)?;
        let tree = self.trees.acquire(tree, &mut self.world.boards.texts)?;
        self.abort(agent, context)?;
        let old = self.world.agents[slot];
        self.release(&old);
        let (words, listeners) = (
            self.world.words.take(program.words),
            self.world.listeners.take(program.listeners),
        );
        self.world.agents[slot] = Agent {
            tree,
            words,
            listeners,
            ..old
        };
        Ok(())
    }

    fn release(&mut self, agent: &Agent) {
        let program = &self.trees.get(agent.tree).0.program;
        self.world.words.give_back(agent.words, program.words);
        self.world
            .listeners
            .give_back(agent.listeners, program.listeners);
        self.trees.release(agent.tree);
    }

    /// Now and then, frees the texts that nothing holds. It is called only while no tree runs, as a
    /// script has texts in hand that are stored nowhere.
    #[inline]
    fn free_texts(&mut self) {
        if self.world.boards.texts.is_sweep_due() {
            self.sweep_texts();
        }
    }

    #[cold]
    fn sweep_texts(&mut self) {
        let events = self.world.sent.iter().map(|sent| sent.event);
        let held = self.trees.texts().chain(events).collect();
        self.world.boards.sweep_texts(held);
    }

    /// Each agent and its entity, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, u64)> {
        (self.world.agents.iter()).map(|(id, agent)| (AgentId(id), agent.entity))
    }

    /// An agent's tree.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn tree(&self, agent: AgentId) -> Result<&Tree<H>, Error> {
        Ok(self.trees.get(self.world.agents.get(agent.0)?.tree))
    }

    /// What an agent's last tick gave, unless it has had none or has been aborted since.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn status(&self, agent: AgentId) -> Result<Option<Status>, Error> {
        Ok(self.world.agents.get(agent.0)?.status)
    }

    /// Seeds an agent's generator.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn set_seed(&mut self, agent: AgentId, seed: u64) -> Result<(), Error> {
        self.world.agents.get_mut(agent.0)?.random = Random::new(seed);
        Ok(())
    }

    /// Sends an event to an entity, and counts the waiting nodes and state graphs that hear it. They
    /// act on it when they are next ticked. If there are none, it is not kept.
    pub fn send<'k>(&mut self, entity: u64, event: impl Into<Key<'k>>) -> usize {
        self.world.send(entity, event.into().id)
    }

    /// The events that trees sent in the last call that ran any: a tick, an abort or a removal.
    pub fn sent(&self) -> impl Iterator<Item = Event<'_>> {
        self.world.sent.iter().map(|sent| Event {
            sender: sent.sender,
            entity: sent.entity,
            name: self.world.boards.texts.get(sent.event),
        })
    }

    /// How many nodes and state graphs are waiting for events.
    pub fn listener_count(&self) -> usize {
        self.world.listeners.count as usize
    }

    /// Adds a blackboard that belongs to no agent, to be shared or to be a layer.
    ///
    /// # Errors
    ///
    /// If there would be too many.
    pub fn add_board(&mut self) -> Result<BoardId, Error> {
        Ok(BoardId(self.world.boards.layers.insert(Layer::default())?))
    }

    /// Removes a blackboard. Those that lay on it then lie on nothing.
    ///
    /// # Errors
    ///
    /// If it is not there, or is an agent's own.
    pub fn remove_board(&mut self, board: BoardId) -> Result<(), Error> {
        if self.world.boards.layers.get(board.0)?.is_owned {
            return Err(Error::OwnedBoard);
        }
        self.world.boards.remove(board)
    }

    /// A blackboard, or an agent's, to read.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn board(&self, board: impl Into<BoardRef>) -> Result<Board<'_>, Error> {
        let id = match board.into() {
            BoardRef::Agent(agent) => self.world.agents.get(agent.0)?.board,
            BoardRef::Board(id) => self.world.boards.layers.get(id.0).map(|_| id)?,
        };
        Ok(Board {
            boards: &self.world.boards,
            id,
        })
    }

    /// A blackboard, or an agent's, to write.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn board_mut(&mut self, board: impl Into<BoardRef>) -> Result<BoardMut<'_>, Error> {
        let id = self.board(board)?.id;
        self.free_texts();
        Ok(BoardMut {
            boards: &mut self.world.boards,
            id,
        })
    }

    /// Each change to a [watched](BoardMut::watch) blackboard since the last call, in order.
    pub fn drain_changes(&mut self) -> impl Iterator<Item = Change<'_>> {
        self.world.boards.drain_changes()
    }

    /// Whether what happens to an agent's nodes is kept for [`drain_trace`](Self::drain_trace).
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn set_traced(&mut self, agent: AgentId, is_traced: bool) -> Result<(), Error> {
        self.world.agents.get_mut(agent.0)?.is_traced = is_traced;
        Ok(())
    }

    /// What has happened to traced agents since the last call, in order.
    pub fn drain_trace(&mut self) -> impl Iterator<Item = TraceEntry> {
        self.world.trace.drain(..)
    }

    /// A copy of all the state, which shares the trees.
    pub fn snapshot(&self) -> Snapshot<H> {
        let mut snapshot = Snapshot(Self::new());
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// The same, into memory that is already there.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<H>) {
        snapshot.0.copy_state(self);
    }

    /// Goes back to a snapshot. No entry or exit runs, as the host rewinds its own state. Events,
    /// changes and trace that were waiting to be read are dropped.
    pub fn restore(&mut self, snapshot: &Snapshot<H>) {
        self.copy_state(&snapshot.0);
    }

    fn copy_state(&mut self, source: &Self) {
        self.trees.copy_from(&source.trees);
        self.world.copy_state(&source.world);
    }
}

impl<H: Host> Default for Agents<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> fmt::Debug for Agents<H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Agents"))
            .field("agents", &self.world.agents.len())
            .field("boards", &self.world.boards.layers.len())
            .finish_non_exhaustive()
    }
}

impl<H: Host> Clone for Snapshot<H> {
    fn clone(&self) -> Self {
        self.0.snapshot()
    }
}

impl<H: Host> fmt::Debug for Snapshot<H> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Snapshot").field(&self.0).finish()
    }
}
