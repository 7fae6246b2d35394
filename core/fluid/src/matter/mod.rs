//! Water, sand, snow and jelly as particles, by the material point method.

mod blocks;
mod colliders;
mod material;
mod nodes;
mod particle;
mod sand;
mod saved;
mod settings;
mod sources;
mod step;
mod stress;
mod tiles;
mod transfer;

use alloc::vec::Vec;
use core::fmt;

use sinew_jobs::Crew;
use sinew_math::{Draw, Lines, Pose, Random, SimdLevel};

pub use self::colliders::Impulse;
use self::material::Law;
pub use self::material::{Material, MaterialId, Model};
use self::particle::Deformation;
pub use self::particle::Particle;
pub use self::settings::{Boundary, MatterCounters, MatterSettings};
use self::sources::Source;
pub use self::sources::{Emitter, EmitterId, SinkId};
use self::step::Scratch;
use crate::error::check_count;
use crate::roster::Roster;
use crate::shape::draw_grid;
use crate::solid::solid_methods;
use crate::{Error, MAX_MATERIALS, Solid};

/// All that decides how matter goes on.
struct State {
    settings: MatterSettings,
    laws: Vec<Law>,
    /// Each has its deformation at the same index. They are apart so that a renderer reads only these.
    particles: Vec<Particle>,
    deformations: Vec<Deformation>,
    next_id: u32,
    random: Random,
    solids: Roster<Solid>,
    emitters: Roster<Source>,
    sinks: Roster<Pose>,
}

sinew_state::reusing_clone!(State {
    settings,
    laws,
    particles,
    deformations,
    next_id,
    random,
    solids,
    emitters,
    sinks,
});

impl State {
    fn law(&self, id: MaterialId) -> Result<&Law, Error> {
        self.laws.get(id.0 as usize).ok_or(Error::Unknown {
            what: "material",
            index: id.0,
        })
    }
}

impl fmt::Debug for State {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (out.debug_struct("State"))
            .field("settings", &self.settings)
            .field("particles", &self.particles.len())
            .finish_non_exhaustive()
    }
}

/// All of a [`Matter`] at one moment.
#[derive(Clone, Debug)]
pub struct MatterSnapshot(State);

/// Particles of any mix of materials, in a box. See the [crate's example](crate).
pub struct Matter {
    state: State,
    level: SimdLevel,
    counters: MatterCounters,
    scratch: Scratch,
    crew: Crew,
}

solid_methods!(Matter);

impl Matter {
    /// An empty box.
    ///
    /// # Errors
    ///
    /// If a setting is NaN or out of range.
    pub fn new(settings: MatterSettings) -> Result<Self, Error> {
        settings.validate()?;
        Ok(Self::of(State {
            settings,
            laws: Vec::new(),
            particles: Vec::new(),
            deformations: Vec::new(),
            next_id: 0,
            random: Random::new(0),
            solids: Roster::new(),
            emitters: Roster::new(),
            sinks: Roster::new(),
        }))
    }

    fn of(state: State) -> Self {
        Self {
            state,
            level: SimdLevel::best(),
            counters: MatterCounters::default(),
            scratch: Scratch::default(),
            crew: Crew::new(),
        }
    }

    /// Its settings.
    pub fn settings(&self) -> MatterSettings {
        self.state.settings
    }

    /// Changes gravity, the boundaries or the limits.
    ///
    /// # Errors
    ///
    /// If a setting is NaN or out of range, or the cells, their size or the origin differ.
    pub fn set_settings(&mut self, settings: MatterSettings) -> Result<(), Error> {
        settings.validate()?;
        let grid = |it: &MatterSettings| (it.cells, it.cell_size, it.origin);
        if grid(&settings) != grid(&self.state.settings) {
            return Err(Error::Resized);
        }
        self.state.settings = settings;
        Ok(())
    }

    /// Picks the instruction set. No result changes.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.level = level;
    }

    /// Adds a material that particles can be made of.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range, or there are too many.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId, Error> {
        material.validate()?;
        let laws = &mut self.state.laws;
        check_count(laws.len() as u64 + 1, MAX_MATERIALS, "materials")?;
        laws.push(Law::new(material, self.state.settings.cell_size));
        Ok(MaterialId(laws.len() as u32 - 1))
    }

    /// A material.
    ///
    /// # Errors
    ///
    /// If it is unknown.
    pub fn material(&self, id: MaterialId) -> Result<Material, Error> {
        Ok(self.state.law(id)?.material)
    }

    /// The materials, in the order of their ids.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        ((0..).map(MaterialId)).zip(self.state.laws.iter().map(|law| &law.material))
    }

    /// The particles, in an order that each step changes.
    pub fn particles(&self) -> &[Particle] {
        &self.state.particles
    }

    /// The cubic metres that one particle stands for. Times its material's density, that is its mass.
    pub fn particle_volume(&self) -> f32 {
        let cell = self.state.settings.cell_size;
        cell * cell * cell / 8.0
    }

    /// What each solid received in the last step, in the order of their ids.
    pub fn impulses(&self) -> &[Impulse] {
        &self.scratch.impulses
    }

    /// What the last step did.
    pub fn counters(&self) -> MatterCounters {
        self.counters
    }

    /// A copy of all its state.
    pub fn snapshot(&self) -> MatterSnapshot {
        MatterSnapshot(self.state.clone())
    }

    /// As [`snapshot`](Self::snapshot), into the memory of an earlier one.
    pub fn snapshot_into(&self, snapshot: &mut MatterSnapshot) {
        snapshot.0.clone_from(&self.state);
    }

    /// Goes back to a snapshot, and forgets the last step's impulses and counters.
    pub fn restore(&mut self, snapshot: &MatterSnapshot) {
        self.state.clone_from(&snapshot.0);
        self.scratch.impulses.clear();
        self.counters = MatterCounters::default();
    }
}

impl Clone for Matter {
    fn clone(&self) -> Self {
        let mut copy = Self::of(self.state.clone());
        (copy.level, copy.counters) = (self.level, self.counters);
        copy.scratch.impulses.clone_from(&self.scratch.impulses);
        copy
    }
}

impl fmt::Debug for Matter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (out.debug_tuple("Matter").field(&self.state)).finish_non_exhaustive()
    }
}

/// The grid's box, and the solids, emitters and sinks.
impl Draw for Matter {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        let shapes = (self.solids().map(|(_, shape, it)| (shape, it.pose)))
            .chain(self.emitters().map(|(_, shape, it)| (shape, it.pose)))
            .chain(self.sinks().map(|(_, shape, &pose)| (shape, pose)));
        let settings = &self.state.settings;
        draw_grid((settings.origin, settings.size()), shapes, pose, lines);
    }
}
