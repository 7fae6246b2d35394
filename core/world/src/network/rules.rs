//! What a game gives a networked world, and how it spawns in one.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use sinew_math::Pose;
use sinew_physics::{Hooks, Jobs, Serial};
use sinew_replicate::{NetId, Registry, Replicated, Request, Step};

use crate::streaming::CellSource;
use crate::{Cell, Component, Entity, Error, Parts, World};

/// What the server and every client build alike.
pub struct Level {
    pub(super) world: World,
    pub(super) source: Option<Box<dyn CellSource<Cell> + Send>>,
}

impl Level {
    /// A world with its settings and no entities. Its parts are the [rules'](Rules::SERVED) to choose.
    pub const fn new(world: World) -> Self {
        Self {
            world,
            source: None,
        }
    }

    /// Says where its cells come from, if the world has a window.
    #[must_use]
    pub fn with_source(mut self, source: impl CellSource<Cell> + Send + 'static) -> Self {
        self.source = Some(Box::new(source));
        self
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Level").finish_non_exhaustive()
    }
}

/// Is shown the components of yours that clients get.
pub trait Sharing {
    /// Names one. It must be in the catalog too.
    fn share<T: Component + Replicated>(&mut self);
}

/// A game in a world. All of its state belongs in components, so its methods cannot change it.
pub trait Rules {
    /// The parts that the server runs.
    const SERVED: Parts = Parts::ALL;
    /// The parts that a client predicts and rewinds. Only physics and shared components are corrected.
    const PREDICTED: Parts = Parts::PHYSICS;
    /// The parts that a client's [`View`](super::View) runs.
    const SHOWN: Parts = Parts::SOUND.and(Parts::FLUID);

    /// Names the game's inputs, actions, effects and messages.
    fn register(registry: &mut Registry);

    /// Names the components of the game's that clients get.
    fn share(_sharing: &mut impl Sharing) {}

    /// Builds a level from the server's bytes. With `None`, they are refused.
    fn load(&self, level: &[u8]) -> Option<Level>;

    /// On the server, in the first tick, [spawns](spawn) what the level begins with.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    fn populate(&self, _world: &mut World, _step: &mut Step<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// In place of that, when the server goes on from a saved world. No entity has an owner.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    fn resume(&self, _world: &mut World, _step: &mut Step<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Takes one tick. The world is stepped afterwards. What is predicted should keep time by `step`: a
    /// client's world counts its own steps.
    ///
    /// # Errors
    ///
    /// Any error is kept as the [last](super::Networked::last_error), and the game goes on.
    fn step(&self, world: &mut World, step: &mut Step<'_>) -> Result<(), Error>;

    /// Follows the world's step, to act on its events and touches.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    fn after_step(&self, _world: &mut World, _step: &mut Step<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// See [`Simulation::allows`](sinew_replicate::Simulation::allows). It is not asked about the world's own actions, which no client may give.
    fn allows(&self, request: &Request) -> bool {
        request.owner == Some(request.client)
    }

    /// The threads that step the world.
    fn jobs(&self) -> &dyn Jobs {
        &Serial
    }

    /// What physics asks about hooked colliders.
    fn hooks(&self) -> &dyn Hooks {
        &crate::entities::NoHooks
    }
}

/// On the server, spawns a template of the catalog, and gives its entities. On a client there are none.
///
/// # Errors
///
/// As [`World::spawn_named`].
pub fn spawn(
    world: &mut World,
    step: &mut Step<'_>,
    template: &str,
    pose: Pose,
    owner: Option<u64>,
) -> Result<Vec<Entity>, Error> {
    spawn_by(world, template, pose, step.is_server(), || {
        step.spawn(owner)
    })
}

/// As [`spawn`], for what comes of another entity and has its owner, who predicts it: a projectile, say.
///
/// # Errors
///
/// As that.
pub fn spawn_from(
    world: &mut World,
    step: &mut Step<'_>,
    template: &str,
    pose: Pose,
    cause: Entity,
) -> Result<Vec<Entity>, Error> {
    spawn_by(world, template, pose, step.is_server(), || {
        step.spawn_from(cause.into())
    })
}

/// An id that is left with no entity is despawned at the end of the tick.
fn spawn_by(
    world: &mut World,
    template: &str,
    pose: Pose,
    is_server: bool,
    mut name: impl FnMut() -> Option<NetId>,
) -> Result<Vec<Entity>, Error> {
    let parts = world.catalog().find(template)?.1.parts.iter();
    match parts
        .map(|_| name().map(Entity::from))
        .collect::<Option<Vec<_>>>()
    {
        Some(entities) => world
            .spawn_named_as(&entities, template, pose)
            .map(|()| entities),
        None if is_server => Err(Error::over(
            "entities on a server",
            sinew_replicate::MAX_ENTITIES as usize,
        )),
        None => Ok(Vec::new()),
    }
}
