//! Ticks and aborts agents.

use sinew_state::RangeError;

use super::{AgentId, Agents, World};
use crate::run::Runner;
use crate::tree::Shared;
use crate::{Call, Error, Host, MAX_SECONDS, Status};

/// A tick's length in seconds and in nanoseconds.
#[derive(Clone, Copy)]
struct Length(f32, u64);

impl Length {
    #[inline]
    fn new(seconds: f32) -> Result<Self, Error> {
        RangeError::check("the tick's length", seconds, 0.0, MAX_SECONDS as f32)?;
        Ok(Self(seconds, (f64::from(seconds) * 1e9 + 0.5) as u64))
    }
}

impl<H: Host> Agents<H> {
    /// Runs an agent's tree for `dt` seconds. One that ended in its last tick starts again.
    ///
    /// An agent that only waits for delays, events and blackboard keys costs a few comparisons.
    ///
    /// # Errors
    ///
    /// If the agent is not there, or `dt` is negative, NaN or too long.
    #[inline]
    pub fn tick(
        &mut self,
        agent: AgentId,
        context: &mut H::Context<'_>,
        dt: f32,
    ) -> Result<Status, Error> {
        let (slot, length) = (self.world.agents.slot(agent.0)?, Length::new(dt)?);
        self.world.sent.clear();
        Ok(self.tick_slot(agent, slot, length, context))
    }

    /// Ticks every agent in the order of their ids, in one context. Leaves tell them apart by
    /// [`Call::entity`].
    ///
    /// # Errors
    ///
    /// If `dt` is negative, NaN or too long.
    pub fn tick_all(&mut self, context: &mut H::Context<'_>, dt: f32) -> Result<(), Error> {
        let length = Length::new(dt)?;
        self.world.sent.clear();
        let (mut order, agents) = (core::mem::take(&mut self.order), &self.world.agents);
        order.clear();
        order.extend(
            agents
                .iter()
                .zip(agents.slots())
                .map(|((id, _), slot)| (AgentId(id), slot)),
        );
        for &(agent, slot) in &order {
            self.tick_slot(agent, slot, length, context);
        }
        self.order = order;
        Ok(())
    }

    /// Aborts what an agent is running, innermost first. Its next tick starts the tree again.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn abort(&mut self, agent: AgentId, context: &mut H::Context<'_>) -> Result<(), Error> {
        let slot = self.world.agents.slot(agent.0)?;
        self.world.sent.clear();
        let state = &mut self.world.agents[slot];
        (state.status, state.wake, state.watches_board) = (None, 0, false);
        let (tree, clock) = (&self.trees.get(state.tree).0, state.clock);
        runner(&mut self.world, tree, (agent, slot), clock, 0.0).abort_region(0, None, context);
        Ok(())
    }

    #[inline]
    fn tick_slot(
        &mut self,
        id: AgentId,
        slot: u32,
        length: Length,
        context: &mut H::Context<'_>,
    ) -> Status {
        let World { agents, boards, .. } = &mut self.world;
        let agent = &mut agents[slot];
        let start = agent.clock;
        // It stops short of the deadline that stands for never.
        agent.clock = start.saturating_add(length.1).min(u64::MAX - 1);
        if agent.clock < agent.due(boards) {
            return Status::Running;
        }
        // An event that reaches it while it runs sets `wake` back.
        (agent.wake, agent.seen) = (u64::MAX, boards.revision);
        let tree = &self.trees.get(agent.tree).0;
        let mut runner = runner(&mut self.world, tree, (id, slot), start, length.0);
        let status = runner.run_root(context).into();
        let Call { wake, has_read, .. } = runner.call;
        let agent = &mut self.world.agents[slot];
        agent.wake = if status == Status::Running {
            agent.wake.min(wake)
        } else {
            0
        };
        (agent.status, agent.watches_board) = (Some(status), has_read);
        self.free_texts();
        status
    }
}

#[inline]
fn runner<'a, H: Host>(
    world: &'a mut World,
    tree: &'a Shared<H>,
    (agent, slot): (AgentId, u32),
    start: u64,
    seconds: f32,
) -> Runner<'a, H> {
    let state = &world.agents[slot];
    let call = Call {
        program: &tree.program,
        agent,
        slot,
        words: state.words as usize,
        node: 0,
        seconds,
        now: state.clock,
        cursor: start,
        wake: u64::MAX,
        restarts: 0,
        is_traced: state.is_traced,
        has_read: false,
        has_stirred: false,
        has_yielded: false,
        world,
    };
    Runner {
        call,
        steps: &tree.steps,
    }
}
