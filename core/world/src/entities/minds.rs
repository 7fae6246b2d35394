//! Entities' behavior trees.

use alloc::vec::Vec;

use sinew_behavior::{AgentId, Agents, Host, Tree};

use super::{Entity, Error, Parts, Presence, World};

/// The host of a world's behavior trees. Their nodes get the [`World`], and find their own entity as
/// `Entity::from_bits(call.entity())`.
#[derive(Clone, Copy, Debug)]
pub struct Mind;

impl Host for Mind {
    type Context<'a> = World;
}

/// What waits for the trees that are running to return.
#[derive(Debug, Default)]
pub(super) struct Changes {
    ended: Vec<(Entity, AgentId)>,
    begun: Vec<(Entity, Tree<Mind>)>,
}

impl World {
    /// Gives an entity a tree of the catalog in place of any that it has, or takes that away. The old tree's
    /// nodes are exited. From inside a tree, that happens once that has returned.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or the catalog lacks the tree.
    pub fn set_behavior(&mut self, entity: Entity, tree: Option<&str>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::BEHAVIOR)? {
            return Ok(());
        }
        let find = |name| {
            self.state
                .catalog
                .trees
                .get(name)
                .cloned()
                .ok_or_else(|| Error::unknown("tree", name))
        };
        let tree = tree.map(find).transpose()?;
        self.changes.begun.retain(|it| it.0 != entity);
        self.changes.ended.extend(
            self.state
                .ledger
                .minds
                .remove(entity.id)
                .map(|agent| (entity, agent)),
        );
        self.changes.begun.extend(tree.map(|tree| (entity, tree)));
        self.with_agents(|_, _| {});
        Ok(())
    }

    /// The agent that runs an entity's tree, by which to find its blackboard.
    pub fn mind(&self, entity: Entity) -> Option<AgentId> {
        self.state
            .ledger
            .minds
            .get(entity.id)
            .filter(|_| self.contains(entity))
            .copied()
    }

    /// The trees' agents and blackboards. It is `None` from inside a tree, whose `Call` has its own.
    pub const fn agents(&self) -> Option<&Agents<Mind>> {
        self.agents.as_ref()
    }

    /// The same, to write blackboards and to trace. Add and remove agents as entities.
    pub const fn agents_mut(&mut self) -> Option<&mut Agents<Mind>> {
        self.agents.as_mut()
    }

    /// Lends the agents out, unless they are already, and then makes the changes that have waited.
    fn with_agents(&mut self, run: impl FnOnce(&mut Agents<Mind>, &mut Self)) {
        let Some(mut agents) = self.agents.take() else {
            return;
        };
        run(&mut agents, self);
        while let Some((entity, agent)) = self.changes.ended.pop() {
            // Its only error is that the host has removed it.
            if agents.remove(agent, self).is_ok() {
                self.relay(entity, &agents);
            }
        }
        let mut begun = core::mem::take(&mut self.changes.begun);
        for (entity, tree) in begun.drain(..) {
            if self.contains(entity)
                && let Some(agent) = self.note(entity, agents.add(&tree, entity.to_bits()))
            {
                self.state.ledger.minds.set(entity.id, agent);
            }
        }
        (self.changes.begun, self.agents) = (begun, Some(agents));
    }

    /// Passes on what an entity's tree has just sent.
    fn relay(&mut self, entity: Entity, agents: &Agents<Mind>) {
        for event in agents.sent() {
            let posted = self.post(
                Some(entity),
                Entity::from_bits(event.entity),
                event.name,
                true,
            );
            self.note(entity, posted);
        }
    }

    pub(super) fn think(&mut self, seconds: f32) {
        self.with_agents(|agents, world| {
            world.visit_column(
                |ledger| &ledger.minds,
                |world, entity| {
                    let is_awake = matches!(
                        world.presence(entity),
                        Ok(Presence::Simulated | Presence::Attached)
                    );
                    if let Some(agent) = world.mind(entity).filter(|_| is_awake) {
                        let ticked = agents.tick(agent, world, seconds);
                        world.note(entity, ticked);
                        world.relay(entity, agents);
                    }
                },
            );
        });
    }
}
