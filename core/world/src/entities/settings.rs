//! What a world is made with.

use alloc::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Catalog;
use crate::streaming::Window;

/// A set of the parts that a world runs. It keeps no component of the others: their setters do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parts(u8);

impl Parts {
    /// Bodies, characters, vehicles, colliders and joints.
    pub const PHYSICS: Self = Self(1);
    /// Behavior trees.
    pub const BEHAVIOR: Self = Self(2);
    /// The navmesh, its agents, and positions on the grid.
    pub const NAVIGATION: Self = Self(4);
    /// Emitters, occluders and touches.
    pub const SOUND: Self = Self(8);
    /// Smoke, matter and their obstacles.
    pub const FLUID: Self = Self(16);
    /// Every part. It is the default.
    pub const ALL: Self = Self(u8::MAX);

    /// These and those.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These, but for those.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether all of those are among these.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl Default for Parts {
    fn default() -> Self {
        Self::ALL
    }
}

/// What a [`World`](super::World) is made with.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldSettings {
    /// Its kinds of component, trees and templates.
    pub catalog: Arc<Catalog>,
    /// Its cells, if it is streamed. By default it is not, and no body waits for ground.
    pub window: Option<Window>,
    /// What it runs.
    pub parts: Parts,
}

sinew_state::setters!(WorldSettings {
    with_window => window: Window,
    with_parts => parts: Parts,
});

impl WorldSettings {
    /// Sets [`catalog`](Self::catalog).
    #[must_use]
    pub fn with_catalog(mut self, catalog: impl Into<Arc<Catalog>>) -> Self {
        self.catalog = catalog.into();
        self
    }
}
