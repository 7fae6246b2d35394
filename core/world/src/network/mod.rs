//! A [`World`] that is replicated, predicted and rewound.
//!
//! A game implements [`Rules`], and gives [`Networked::new`] of that to a server and to each client. The
//! server calls [`Networked::stream`] before each update. A client shows its game through a [`View`].
//! docs/world.md has a whole game.

mod cells;
mod messages;
mod nearby;
mod rules;
mod transfer;
mod view;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use sinew_physics::ColliderId;
use sinew_replicate::{NetId, Registry, Replicated, Request, Simulation};
use sinew_replicate::{StateReader, StateWriter, Step, Surroundings};
use sinew_state::StateHasher;

pub use crate::replication::{Body, Drivetrain, Gait, Tie};
pub use messages::{Attached, Hidden, Noise, Order, Tracks};
pub use rules::{Level, Rules, Sharing, spawn, spawn_from};
pub use view::View;

use crate::streaming::Streamer;
use crate::{Cell, Entity, Error, Parts, Snapshot, Stage, World, WorldSettings};

impl From<NetId> for Entity {
    fn from(id: NetId) -> Self {
        Self::of(id)
    }
}

impl From<Entity> for NetId {
    fn from(entity: Entity) -> Self {
        entity.handle()
    }
}

/// A game with its world, as a [`Simulation`].
pub struct Networked<R> {
    rules: R,
    level: Level,
    /// The bytes that it was built from, and how many levels have been.
    bytes: Vec<u8>,
    loads: u64,
    streamer: Streamer<Cell>,
    /// The tick after which the server last announced cells.
    announced: Option<u64>,
    /// How many rounds of attempts at unreadable cells there have been.
    retried: u64,
    /// The last tick that it has stepped, and its length.
    clock: (u64, f32),
    is_resumed: bool,
    last_error: Option<Error>,
    watch: Option<Box<dyn FnMut(Stage) + Send>>,
    colliders: Vec<ColliderId>,
    found: Vec<Entity>,
}

impl<R: fmt::Debug> fmt::Debug for Networked<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Networked")
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}

impl<R: Rules + Default> Default for Networked<R> {
    fn default() -> Self {
        Self::new(R::default())
    }
}

impl<R: Rules> Networked<R> {
    /// It has no level yet.
    pub fn new(rules: R) -> Self {
        Self {
            rules,
            level: Level::new(World::default()),
            bytes: Vec::new(),
            loads: 0,
            streamer: Streamer::new(crate::streaming::Window::default()),
            announced: None,
            retried: 0,
            clock: (0, 1.0 / 60.0),
            is_resumed: false,
            last_error: None,
            watch: None,
            colliders: Vec::new(),
            found: Vec::new(),
        }
    }

    /// The game.
    pub const fn rules(&self) -> &R {
        &self.rules
    }

    /// The world. A client's has the cells round its own entities, and the entities that it predicts.
    pub const fn world(&self) -> &World {
        &self.level.world
    }

    /// The last error from a step, or from taking the server's state.
    pub const fn last_error(&self) -> Option<&Error> {
        self.last_error.as_ref()
    }

    /// Has each step tell `watch` as it begins each stage: to time them, say.
    pub fn set_watch(&mut self, watch: impl FnMut(Stage) + Send + 'static) {
        self.watch = Some(Box::new(watch));
    }

    fn run(&mut self, run: impl FnOnce(&R, &mut World) -> Result<(), Error>) {
        if let Err(error) = run(&self.rules, &mut self.level.world) {
            self.last_error = Some(error);
        }
    }

    /// A level's world, whose ids are the server's.
    fn build(&self, bytes: &[u8], parts: Parts) -> Option<Level> {
        let mut level = self.rules.load(bytes).filter(|it| it.world.is_empty())?;
        let mut hasher = StateHasher::new();
        hasher.write_bytes(bytes);
        (
            level.world.state.ledger.level,
            level.world.state.ledger.parts,
        ) = (Some(hasher.finish()), parts);
        if !parts.contains(Parts::FLUID) {
            level.world.set_smoke(None);
            level.world.set_matter(None);
        }
        Some(level)
    }

    fn begin(&mut self, step: &mut Step<'_>) {
        if self.is_resumed {
            self.run(|rules, world| {
                let is_whole = world
                    .entities()
                    .all(|entity| step.adopt(entity.into(), None));
                is_whole.then_some(()).ok_or(Error::Inconsistent(
                    "a saved entity's id is not one that a server gives",
                ))?;
                rules.resume(world, step)
            });
        } else if let Some(level) = self.build(&self.bytes, R::SERVED) {
            self.level.world = level.world;
            self.run(|rules, world| rules.populate(world, step));
        }
    }

    fn step_world(&mut self, step: &mut Step<'_>) {
        let mut watch = self.watch.take();
        self.run(|rules, world| {
            world.physics.set_tick(step.tick() - 1);
            let mut begin = |stage| watch.iter_mut().for_each(|watch| watch(stage));
            world.step_with_hooks(step.seconds(), rules.jobs(), rules.hooks(), &mut begin)?;
            crate::sound::touches(world.physics(), step.seconds(), |body, touch| {
                if let Some(entity) = world.entity_of_body(body) {
                    step.effect(entity.into(), &Noise(touch));
                }
            });
            Ok(())
        });
        self.watch = watch;
    }
}

impl<R: Rules> Simulation for Networked<R> {
    type Snapshot = Snapshot;

    fn register(registry: &mut Registry) {
        registry
            .component::<Body>()
            .component::<Gait>()
            .component::<Drivetrain>()
            .component::<Tie>();
        registry
            .component::<Attached>()
            .component::<Hidden>()
            .component::<Tracks>();
        registry
            .action::<cells::News>()
            .action::<Order>()
            .effect::<Noise>();
        R::share(registry);
        R::register(registry);
    }

    fn load(&mut self, bytes: &[u8]) -> bool {
        // Only a server takes a first tick, which is where it gets its own parts.
        let Some(level) = self.build(bytes, R::PREDICTED) else {
            return false;
        };
        let WorldSettings { window, .. } = level.world.settings();
        (self.level, self.streamer) = (level, Streamer::new(window.unwrap_or_default()));
        (self.bytes, self.announced, self.is_resumed) = (bytes.into(), None, false);
        self.loads += 1;
        true
    }

    /// The state is what [`World::save`] wrote, on the same level.
    fn resume(&mut self, state: &[u8]) -> bool {
        let mut is_resumed = false;
        self.run(|_, world| {
            let saved = World::load(state, world.settings().catalog)?;
            if (saved.state.ledger.level, saved.settings().window)
                != (world.state.ledger.level, world.settings().window)
            {
                return Err(Error::Mismatch("the world was saved on another level"));
            }
            (*world, is_resumed) = (saved, true);
            Ok(())
        });
        // One that was saved before its first tick has nothing to go on from.
        self.is_resumed = is_resumed && self.world().tick() > 0;
        is_resumed
    }

    fn step(&mut self, step: &mut Step<'_>) {
        self.clock = (step.tick(), step.seconds());
        if step.is_first() {
            self.begin(step);
        }
        self.take_cells(step);
        for order in step.actions::<Order>().filter(|_| step.is_server()) {
            self.run(|_, world| {
                world.order_position(order.entity.into(), order.value.kind, order.value.pose)
            });
        }
        self.run(|rules, world| rules.step(world, step));
        self.step_world(step);
        self.run(|rules, world| rules.after_step(world, step));
        self.found.extend(
            step.entities()
                .map(Entity::from)
                .filter(|&it| !self.level.world.contains(it)),
        );
        self.found
            .drain(..)
            .for_each(|entity| step.despawn(entity.into()));
    }

    fn snapshot_into(&self, snapshot: &mut Snapshot) {
        self.world().snapshot_into(snapshot);
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        self.level.world.restore(snapshot);
    }

    fn read(&self, entity: NetId, state: &mut StateWriter<'_>) {
        transfer::read::<R>(self.world(), entity.into(), self.clock, state);
    }

    fn leader(&self, entity: NetId) -> Option<NetId> {
        let (world, entity) = (self.world(), Entity::from(entity));
        let ends = world
            .joint_ends(entity)
            .filter(|ends| !ends.contains(&entity));
        Some(world.root(ends.map_or(entity, |ends| ends[1])))
            .filter(|&it| it != entity)
            .map(NetId::from)
    }

    fn write(&mut self, entity: NetId, state: &StateReader<'_>) {
        self.run(|_, world| transfer::write::<R>(world, entity.into(), state));
    }

    fn remove(&mut self, entity: NetId) {
        if self.world().contains(entity.into()) {
            self.run(|_, world| world.despawn(entity.into()));
        }
    }

    fn surroundings(&mut self, surroundings: &mut Surroundings<'_>) {
        self.flood(surroundings);
    }

    fn allows(&self, request: &Request) -> bool {
        ![Order::NAME, cells::News::NAME].contains(&request.name) && self.rules.allows(request)
    }

    fn hash(&self, part: &mut dyn FnMut(&'static str, u64)) {
        self.world().hash_parts(part);
    }
}
