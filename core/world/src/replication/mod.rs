//! Physics that is replicated, predicted and rewound.
//!
//! A game implements [`Rules`], and gives [`Physical::new`] of that to a server and to each client. It
//! spawns [`Prefab`]s through [`Physics`], and draws each entity's shown [`Body`]. docs/multiplayer.md
//! has a whole game.

mod components;
pub(crate) mod nearby;
mod physics;
pub(crate) mod transfer;

use alloc::vec::Vec;

use sinew_physics::{BodyDef, CharacterDef, JointDef, VehicleDef, World};
use sinew_replicate::{NetId, Registry, Request, Simulation, StateReader, StateWriter};
use sinew_replicate::{Step, Surroundings};

pub use components::{Body, Drivetrain, Gait, Tie};
pub use nearby::SeenHit;
pub use physics::Physics;

/// Why physics refused something.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The level has no such prefab, or it is of the wrong kind.
    #[error("the level has no prefab {0} of this kind")]
    Prefab(u16),
    /// The world refused it.
    #[error(transparent)]
    Physics(#[from] sinew_physics::Error),
}

/// Something that can be spawned. Only its number is sent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Prefab {
    /// A body of any kind.
    Body(BodyDef),
    /// A character.
    Character(CharacterDef),
    /// A body on wheels.
    Vehicle(BodyDef, VehicleDef),
    /// A joint, whose anchors are given as it is [tied](Physics::tie).
    Joint(JointDef),
}

/// What the server and every client build alike.
#[derive(Debug)]
pub struct Level {
    world: World,
    prefabs: Vec<Prefab>,
}

impl Level {
    /// A world with the settings and all that never moves, and what can be spawned in it, by number.
    pub fn new(world: World, prefabs: impl Into<Vec<Prefab>>) -> Self {
        let prefabs = prefabs.into();
        Self { world, prefabs }
    }
}

/// A game on physics: a [`Simulation`], less all that concerns bodies and joints. The methods that have
/// a default are as in that trait, for the game's own state.
pub trait Rules {
    /// The game's own state. `()` will do if that is all in components, and the server does not rewind.
    type Snapshot: Default;

    /// Whether the game touches each entity whose own components it changes, or whose body it moves
    /// while that stays asleep. Then sleeping bodies cost the server nothing.
    const TOUCHES: bool = false;

    /// Names the game's own types.
    fn register(registry: &mut Registry);

    /// Forgets every entity, and builds a level. With `None`, the bytes are refused.
    fn load(&mut self, level: &[u8]) -> Option<Level>;

    /// Takes one tick. The world is stepped afterwards.
    ///
    /// # Errors
    ///
    /// Any error is kept as the [last](Physical::last_error), and the game goes on.
    fn step(&mut self, physics: &mut Physics, step: &mut Step<'_>) -> Result<(), Error>;

    /// Follows the world's step, to turn its events into effects and damage.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    fn after_step(&mut self, _physics: &mut Physics, _step: &mut Step<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// See [`Simulation::snapshot`].
    fn snapshot_into(&self, _snapshot: &mut Self::Snapshot) {}

    /// See [`Simulation::restore`].
    fn restore(&mut self, _snapshot: &Self::Snapshot) {}

    /// See [`Simulation::read`].
    fn read(&self, _entity: NetId, _state: &mut StateWriter<'_>) {}

    /// See [`Simulation::write`].
    fn write(&mut self, _entity: NetId, _state: &StateReader<'_>) {}

    /// See [`Simulation::remove`].
    fn remove(&mut self, _entity: NetId) {}

    /// See [`Simulation::allows`].
    fn allows(&self, request: &Request) -> bool {
        request.owner == Some(request.client)
    }
}

/// A game with its physics, as a [`Simulation`].
#[derive(Debug, Default)]
pub struct Physical<R> {
    /// The game.
    pub rules: R,
    /// Its bodies and joints. A client has those that it predicts.
    pub physics: Physics,
    last_error: Option<Error>,
}

impl<R: Rules> Physical<R> {
    /// It has no level yet.
    pub fn new(rules: R) -> Self {
        Self {
            rules,
            physics: Physics::default(),
            last_error: None,
        }
    }

    /// The last error from a step, or from taking the server's state.
    pub const fn last_error(&self) -> Option<&Error> {
        self.last_error.as_ref()
    }

    fn note(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.last_error = Some(error);
        }
    }
}

/// A [`Physical`] at one moment.
#[derive(Debug, Default)]
pub struct Snapshot<T> {
    rules: T,
    physics: physics::Snapshot,
}

impl<R: Rules> Simulation for Physical<R> {
    type Snapshot = Snapshot<R::Snapshot>;

    const TOUCHES: bool = R::TOUCHES;

    fn register(registry: &mut Registry) {
        registry.component::<Body>().component::<Gait>();
        registry.component::<Drivetrain>().component::<Tie>();
        R::register(registry);
    }

    fn load(&mut self, level: &[u8]) -> bool {
        self.rules
            .load(level)
            .map(|level| self.physics.load(level))
            .is_some()
    }

    fn step(&mut self, step: &mut Step<'_>) {
        let result = self.rules.step(&mut self.physics, step);
        self.note(result);
        let result = self.physics.step(step);
        self.note(result);
        let result = self.rules.after_step(&mut self.physics, step);
        self.note(result);
    }

    fn snapshot_into(&self, snapshot: &mut Self::Snapshot) {
        self.rules.snapshot_into(&mut snapshot.rules);
        self.physics.snapshot_into(&mut snapshot.physics);
    }

    fn restore(&mut self, snapshot: &Self::Snapshot) {
        self.rules.restore(&snapshot.rules);
        self.physics.restore(&snapshot.physics);
    }

    fn read(&self, entity: NetId, state: &mut StateWriter<'_>) {
        self.physics.read(entity, state);
        self.rules.read(entity, state);
    }

    fn write(&mut self, entity: NetId, state: &StateReader<'_>) {
        let result = self.physics.write(entity, state);
        self.note(result);
        self.rules.write(entity, state);
    }

    fn remove(&mut self, entity: NetId) {
        self.physics.remove(entity);
        self.rules.remove(entity);
    }

    fn surroundings(&mut self, surroundings: &mut Surroundings<'_>) {
        self.physics.surroundings(surroundings);
    }

    fn allows(&self, request: &Request) -> bool {
        self.rules.allows(request)
    }

    fn hash(&self, part: &mut dyn FnMut(&'static str, u64)) {
        part("physics", self.physics.world().hash());
    }
}
