//! The samples, by name.

use sinew_physics::{Error, World};

use crate::benchmark::{self, PILE_BODIES, PYRAMID_LAYERS};
use crate::{DROPPED_BODIES, courtyard, drop_into, workshop};

/// A scene that needs no file.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    name: &'static str,
    description: &'static str,
    build: fn() -> Result<World, Error>,
}

impl Sample {
    /// The one to show first.
    pub const DEFAULT: Self = Self {
        name: "courtyard",
        description: "A thousand bodies fall on floors, ramps and stairs, and under a roof",
        build: || drop_into(courtyard::level()?, DROPPED_BODIES),
    };

    /// Every sample.
    pub const ALL: &[Self] = &[
        Self::DEFAULT,
        Self {
            name: "workshop",
            description: "Kinematic bodies, compounds, bouncing balls, and a stack 100 km out",
            build: workshop::world,
        },
        Self {
            name: "pyramid",
            description: "A benchmark: 1,240 cubes in 15 layers, which never sleep",
            build: || benchmark::world(&benchmark::pyramid(PYRAMID_LAYERS)),
        },
        Self {
            name: "pile",
            description: "A benchmark: 5,000 bodies poured into a bin, which never sleep",
            build: || benchmark::world(&benchmark::pile(PILE_BODIES)),
        },
    ];

    /// The sample of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|sample| sample.name == name)
    }

    /// One word in lower case.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// A new world, at its first tick.
    ///
    /// # Errors
    ///
    /// Only if the physics refuses a sample's own values, which the tests rule out.
    pub fn build(&self) -> Result<World, Error> {
        (self.build)()
    }
}
