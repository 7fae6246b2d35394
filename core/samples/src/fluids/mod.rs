//! Scenes of smoke, water, sand, snow and jelly.
//!
//! ```
//! use sinew_samples::fluids::FluidSample;
//!
//! let mut scene = FluidSample::named("jelly").expect("it is in `ALL`").build()?;
//! scene.step(&sinew_fluid::Serial)?;
//! # Ok::<(), sinew_samples::fluids::Error>(())
//! ```

mod crates;
mod scenes;

use alloc::boxed::Box;

use sinew_fluid::{Matter, Smoke};
use sinew_jobs::Jobs;

pub use self::crates::Crates;
use crate::STEP;

/// Why a scene could not be built or stepped.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The fluid refused.
    #[error(transparent)]
    Fluid(#[from] sinew_fluid::Error),
    /// The rigid bodies refused.
    #[error(transparent)]
    Physics(#[from] sinew_physics::Error),
}

/// A fluid sample as it runs.
#[derive(Debug)]
pub enum FluidScene {
    /// A gas. Its first field is density, and its second is heat.
    Smoke(Box<Smoke>),
    /// Particles, and the rigid bodies among them.
    Matter(Box<Matter>, Option<Box<Crates>>),
}

impl FluidScene {
    /// Moves on by one [`STEP`].
    ///
    /// # Errors
    ///
    /// If the scene was changed so that the step is refused.
    pub fn step(&mut self, jobs: &dyn Jobs) -> Result<(), Error> {
        match self {
            Self::Smoke(smoke) => Ok(smoke.step_with(STEP, jobs)?),
            Self::Matter(matter, None) => Ok(matter.step_with(STEP, jobs)?),
            Self::Matter(matter, Some(crates)) => crates.step(matter, jobs),
        }
    }

    /// A hash of all its state.
    pub fn hash(&self) -> u64 {
        match self {
            Self::Smoke(smoke) => smoke.hash(),
            Self::Matter(matter, crates) => {
                matter.hash() ^ crates.as_ref().map_or(0, |it| it.world().hash())
            }
        }
    }
}

/// A fluid scene that needs no file.
#[derive(Clone, Copy, Debug)]
pub struct FluidSample {
    name: &'static str,
    description: &'static str,
    ticks: u32,
    build: fn() -> Result<FluidScene, Error>,
}

impl FluidSample {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self {
            name: "smoke",
            description: "A hot plume rises round a ball",
            ticks: 150,
            build: scenes::smoke,
        },
        Self {
            name: "dam-break",
            description: "A column of water falls, and breaks on a pillar",
            ticks: 40,
            build: scenes::dam_break,
        },
        Self {
            name: "snow",
            description: "A slab of snow breaks on a ridge, and a snowball on the floor",
            ticks: 34,
            build: scenes::snow,
        },
        Self {
            name: "sand",
            description: "Sand pours into a heap against a ball",
            ticks: 180,
            build: scenes::sand,
        },
        Self {
            name: "jelly",
            description: "Blocks of jelly fall on a bar and on each other",
            ticks: 22,
            build: scenes::jelly,
        },
        Self {
            name: "crates",
            description: "A light rigid box floats, and a heavy one sinks",
            ticks: 180,
            build: crates::scene,
        },
    ];

    /// The one of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|it| it.name == name).copied()
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it shows, in a line.
    pub const fn description(&self) -> &'static str {
        self.description
    }

    /// After how many steps it is best seen.
    pub const fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The scene at its start.
    ///
    /// # Errors
    ///
    /// None is known.
    pub fn build(&self) -> Result<FluidScene, Error> {
        (self.build)()
    }
}
