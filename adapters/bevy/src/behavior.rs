//! Behavior trees, whose nodes get Bevy's whole `World`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use sinew_behavior::{AgentId, Agents, Board, BoardMut, Call, Host, Status, Tree, Value};

use crate::convert::to_entity;
use crate::{BrokenJoint, Error, Fault, SensorMessage};

/// The host of the plugin's trees. Their nodes get the [`World`], and may spawn and despawn.
#[derive(Clone, Copy, Debug)]
pub struct Mind;

impl Host for Mind {
    type Context<'a> = World;
}

impl Mind {
    /// The entity whose tree is running. In a node's exit, it may have been despawned.
    pub fn entity(call: &Call<'_>) -> Entity {
        to_entity(call.entity())
    }
}

/// A tree, which is ticked in each fixed step.
///
/// Inserting another aborts this one and keeps the blackboard. When it is removed, or its entity is despawned
/// or disabled, its running nodes are exited by the next step. A clone is not another: to start a tree again,
/// insert a [`new`](Self::new) one.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct Behavior(Arc<Start>);

#[derive(Clone, Debug)]
struct Start {
    tree: Tree<Mind>,
    values: Vec<(String, Value<'static>)>,
}

impl Behavior {
    /// One that runs a tree.
    pub fn new(tree: Tree<Mind>) -> Self {
        let values = Vec::new();
        Self(Arc::new(Start { tree, values }))
    }

    /// With a value that is on the blackboard when the tree starts.
    #[must_use]
    pub fn with<'v>(mut self, key: &str, value: impl Into<Value<'v>>) -> Self {
        let entry = (key.into(), value.into().into_owned());
        Arc::make_mut(&mut self.0).values.push(entry);
        self
    }

    /// Its tree.
    pub fn tree(&self) -> &Tree<Mind> {
        &self.0.tree
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// An event by name. Write one for an entity's tree to hear, and read those that trees send.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signal {
    /// Whose tree sent it, if one did.
    pub sender: Option<Entity>,
    /// To whom it was sent.
    pub entity: Entity,
    /// Its name.
    pub name: Cow<'static, str>,
}

impl Signal {
    /// An event for an entity.
    pub fn new(entity: Entity, name: impl Into<Cow<'static, str>>) -> Self {
        let (sender, name) = (None, name.into());
        Self {
            sender,
            entity,
            name,
        }
    }
}

/// The running trees, and their blackboards.
#[derive(Resource, Debug)]
pub struct Behaviors {
    /// `None` while they run.
    agents: Option<Agents<Mind>>,
    /// An entity whose tree was refused has no id.
    running: BTreeMap<Entity, (Behavior, Option<AgentId>)>,
}

impl Default for Behaviors {
    fn default() -> Self {
        Self {
            agents: Some(Agents::new()),
            running: BTreeMap::new(),
        }
    }
}

impl Behaviors {
    /// The agents themselves. It is `None` from inside a tree, whose `Call` has its own.
    pub const fn agents(&self) -> Option<&Agents<Mind>> {
        self.agents.as_ref()
    }

    /// The same, to share blackboards and to trace. Add and remove agents as components.
    pub const fn agents_mut(&mut self) -> Option<&mut Agents<Mind>> {
        self.agents.as_mut()
    }

    /// The agent that runs an entity's tree.
    ///
    /// # Errors
    ///
    /// If it has none, or no step has begun since it got one.
    pub fn agent_id(&self, entity: Entity) -> Result<AgentId, Error> {
        let id = self.running.get(&entity).and_then(|it| it.1);
        id.ok_or(Error::Lacks(entity, "running tree"))
    }

    /// What the last tick of an entity's tree gave.
    pub fn status(&self, entity: Entity) -> Option<Status> {
        self.agents()?.status(self.agent_id(entity).ok()?).ok()?
    }

    /// An entity's blackboard, to read.
    ///
    /// # Errors
    ///
    /// As [`agent_id`](Self::agent_id), and from inside a tree.
    pub fn board(&self, entity: Entity) -> Result<Board<'_>, Error> {
        let id = self.agent_id(entity)?;
        Ok(self.agents().ok_or(Error::Running)?.board(id)?)
    }

    /// An entity's blackboard, to write.
    ///
    /// # Errors
    ///
    /// As [`board`](Self::board).
    pub fn board_mut(&mut self, entity: Entity) -> Result<BoardMut<'_>, Error> {
        let id = self.agent_id(entity)?;
        Ok(self.agents_mut().ok_or(Error::Running)?.board_mut(id)?)
    }
}

/// Tells trees what the game has sent, and what has happened to their entities.
pub(crate) fn deliver(
    mut behaviors: ResMut<Behaviors>,
    mut signals: MessageReader<Signal>,
    mut sensors: MessageReader<SensorMessage>,
    mut joints: MessageReader<BrokenJoint>,
    #[cfg(feature = "nav")] mut walks: MessageReader<crate::NavMessage>,
) {
    let Some(agents) = behaviors.agents_mut() else {
        return;
    };
    let mut send = |entity: Entity, name: &str| agents.send(entity.to_bits(), name);
    // What a tree sent was heard at once.
    for signal in signals.read().filter(|it| it.sender.is_none()) {
        send(signal.entity, &signal.name);
    }
    for message in sensors.read() {
        let (sensor, name) = (
            message.sensor,
            if message.entered { "entered" } else { "left" },
        );
        send(sensor.collider, name);
        if sensor.body != sensor.collider {
            send(sensor.body, name);
        }
    }
    for message in joints.read() {
        send(message.joint, "broke");
    }
    #[cfg(feature = "nav")]
    for message in walks.read() {
        match message.event {
            crate::NavEvent::Arrived => send(message.entity, "arrived"),
            crate::NavEvent::Blocked => send(message.entity, "blocked"),
            crate::NavEvent::Stuck => send(message.entity, "stuck"),
            _ => continue,
        };
    }
}

type Minds = QueryState<(Entity, &'static Behavior)>;

pub(crate) fn tick(world: &mut World, minds: &mut Minds) {
    let Some(agents) = world.resource_mut::<Behaviors>().agents.take() else {
        return;
    };
    let seconds = world.resource::<Time<Fixed>>().delta_secs();
    let mut run = Run {
        world,
        minds,
        agents,
    };
    for (entity, id) in run.sync() {
        // An earlier tree may have despawned it, or given it another.
        if run.is_current(entity) {
            let ticked = run.agents.tick(id, run.world, seconds);
            run.finish(entity, ticked.map(drop));
        }
    }
    run.world.resource_mut::<Behaviors>().agents = Some(run.agents);
}

/// The agents, while they are lent out so that their nodes can have the world.
struct Run<'a> {
    world: &'a mut World,
    minds: &'a mut Minds,
    agents: Agents<Mind>,
}

impl Run<'_> {
    fn wanted(&mut self, entity: Entity) -> Option<Behavior> {
        Some(self.minds.get(self.world, entity).ok()?.1.clone())
    }

    fn is_current(&mut self, entity: Entity) -> bool {
        let running = self.world.resource::<Behaviors>().running.get(&entity);
        let wanted = self.minds.get(self.world, entity).ok();
        running
            .zip(wanted)
            .is_some_and(|(old, new)| old.0.is(new.1))
    }

    /// Ends, replaces and starts trees, and gives those that then run.
    fn sync(&mut self) -> Vec<(Entity, AgentId)> {
        let running = &self.world.resource::<Behaviors>().running;
        let mut entities: Vec<_> = running.keys().copied().collect();
        let wanted = self.minds.iter(self.world).map(|it| it.0);
        entities.extend(wanted.filter(|entity| !running.contains_key(entity)));
        entities.sort_by_key(|entity| entity.index_u32());
        for &entity in &entities {
            if !self.is_current(entity) {
                self.replace(entity);
            }
        }
        let behaviors = self.world.resource::<Behaviors>();
        let with_id = |entity| Some((entity, behaviors.agent_id(entity).ok()?));
        entities.into_iter().filter_map(with_id).collect()
    }

    fn replace(&mut self, entity: Entity) {
        let old = self
            .world
            .resource_mut::<Behaviors>()
            .running
            .remove(&entity);
        let (mut id, wanted) = (old.and_then(|it| it.1), self.wanted(entity));
        let Some(behavior) = wanted else {
            if let Some(id) = id {
                let removed = self.agents.remove(id, self.world);
                self.finish(entity, removed);
            }
            return;
        };
        let mut result = Ok(());
        if let Some(id) = id {
            let set = self.agents.set_tree(id, behavior.tree(), self.world);
            self.finish(entity, set);
        } else {
            let added = self.agents.add(behavior.tree(), entity.to_bits());
            result = added.map(|added| id = Some(added));
        }
        if let Some(mut board) = id.and_then(|id| self.agents.board_mut(id).ok()) {
            for (key, value) in &behavior.0.values {
                result = result.and(board.set_here(key.as_str(), value.clone()));
            }
        }
        (self.world).write_message_batch(Fault::of(entity, "Behavior", result));
        let mut behaviors = self.world.resource_mut::<Behaviors>();
        behaviors.running.insert(entity, (behavior, id));
    }

    /// After a call that ran nodes: applies their commands, and passes on what they sent.
    fn finish(&mut self, sender: Entity, result: Result<(), sinew_behavior::Error>) {
        self.world.flush();
        if let Some(fault) = Fault::of(sender, "Behavior", result) {
            self.world.write_message(fault);
            return;
        }
        for event in self.agents.sent() {
            self.world.write_message(Signal {
                sender: Some(sender),
                entity: to_entity(event.entity),
                name: event.name.to_owned().into(),
            });
        }
    }
}
