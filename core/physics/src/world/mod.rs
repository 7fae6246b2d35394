//! The world: what it holds, how it steps, and how it rewinds.

mod draw;
mod edit;
mod hash;
mod ray;
mod validate;

use sinew_jobs::{Crew, Jobs, Serial};
use sinew_math::{SimdLevel, Vec3};

pub use ray::RayHit;

use crate::limits::{MAX_STEP, MIN_STEP, check_range};
use crate::state::State;
use crate::step::Stages;
use crate::{Body, BodyId, ColliderView, ContactView, Error, Settings, Snapshot};

/// How much a world holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Bodies of every kind.
    pub bodies: usize,
    /// Those that the next step will move.
    pub awake_bodies: usize,
    /// Colliders.
    pub colliders: usize,
    /// Pairs of colliders that are near enough to be watched.
    pub pairs: usize,
    /// Contacts. See [`ContactView`].
    pub contacts: usize,
}

/// Bodies, their colliders and their contacts.
///
/// The same calls give the same bits on every target, with any number of threads. Bodies that get
/// the same ids may even be added in another order. Once the [`Counts`] have peaked, nothing
/// allocates.
#[derive(Debug, Default)]
pub struct World {
    state: State,
    stages: Stages,
    crew: Crew,
}

impl World {
    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        Self::default()
    }

    /// The settings.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Replaces the settings. A change of gravity, or turning sleep off, wakes every body.
    ///
    /// # Errors
    ///
    /// If one is out of range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        let old = core::mem::replace(&mut self.state.settings, settings);
        if settings.gravity != old.gravity || old.sleep && !settings.sleep {
            self.wake_all();
        }
        Ok(())
    }

    /// Changes gravity alone.
    ///
    /// # Errors
    ///
    /// If it is NaN or too strong.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<(), Error> {
        self.set_settings(self.settings().with_gravity(gravity))
    }

    /// The instruction set in use.
    pub fn simd_level(&self) -> SimdLevel {
        self.stages.simd_level()
    }

    /// Picks the instruction set, which is by default the best. It changes the speed alone.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.stages.set_simd_level(level);
        self.state.broadphase.set_simd_level(level);
    }

    /// Steps by `seconds`, on the calling thread. A step of zero does nothing.
    ///
    /// # Errors
    ///
    /// If `seconds` is neither zero nor from [`MIN_STEP`] to [`MAX_STEP`].
    pub fn step(&mut self, seconds: f32) -> Result<(), Error> {
        self.step_with(seconds, &Serial)
    }

    /// As [`step`](Self::step), with the host's threads, and to the same bits.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn step_with(&mut self, seconds: f32, jobs: &dyn Jobs) -> Result<(), Error> {
        if seconds == 0.0 {
            self.stages.advance.moved.clear();
            return Ok(());
        }
        check_range("the step's length in seconds", seconds, MIN_STEP, MAX_STEP)?;
        self.stages
            .step(&mut self.state, seconds, &mut self.crew.team(jobs));
        Ok(())
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// The bodies that were awake in the last step, in the order of their ids. One may have been
    /// removed since. After [`restore`](Self::restore) it is empty, and any body may have moved.
    pub fn moved_bodies(&self) -> &[BodyId] {
        &self.stages.advance.moved
    }

    /// A body.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    #[inline]
    pub fn body(&self, id: BodyId) -> Result<&Body, Error> {
        Ok(self.state.bodies.get(id)?)
    }

    /// Every body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.state.bodies.iter().map(|(_, body)| body)
    }

    /// A body's colliders, in the order that they were given.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn colliders(&self, id: BodyId) -> Result<impl Iterator<Item = ColliderView<'_>>, Error> {
        let state = &self.state;
        Ok(state
            .colliders_of(self.body(id)?)
            .map(|collider| ColliderView { state, collider }))
    }

    /// Every contact, as the last step left it. Their order is not part of the state: sort them
    /// before anything that is simulated depends on it.
    pub fn contacts(&self) -> impl Iterator<Item = ContactView<'_>> {
        let (state, graph) = (&self.state, &self.state.graph);
        graph
            .live_pairs
            .iter()
            .flat_map(|pair| graph.contacts_of(pair))
            .map(|slot| ContactView { state, slot })
    }

    /// How much it holds.
    pub fn counts(&self) -> Counts {
        let State {
            bodies,
            awake,
            colliders,
            graph,
            ..
        } = &self.state;
        Counts {
            bodies: bodies.len(),
            awake_bodies: awake.count(),
            colliders: colliders.len(),
            pairs: graph.pairs.len(),
            contacts: graph.contacts.len(),
        }
    }

    /// A new snapshot of the whole world.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            state: self.state.clone(),
        }
    }

    /// Overwrites a snapshot, which allocates nothing once that has been as large.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.state.clone_from(&self.state);
    }

    /// Becomes the world that a snapshot was taken of, and from there goes on bit for bit as it did.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state.clone_from(&snapshot.state);
        self.state.broadphase.set_simd_level(self.simd_level());
        self.stages.advance.moved.clear();
    }
}
