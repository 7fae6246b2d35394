//! How a tree search is set up.

use serde::{Deserialize, Serialize};

use sinew_state::RangeError;

use crate::{Error, MAX_NODES, MAX_PLAYOUT};

const MAX_EXPLORATION: u32 = 1000;

/// How a [`TreeSearch`](crate::TreeSearch) is set up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchSettings {
    pub(super) seed: u64,
    pub(super) exploration: f32,
    pub(super) max_nodes: u32,
    pub(super) max_playout: u32,
}

impl SearchSettings {
    /// The seed of the playouts. The default is 0.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The weight of what is little known against what looks good, from 0 to 1,000. The default
    /// is UCB1's √2.
    #[must_use]
    pub fn with_exploration(mut self, exploration: f32) -> Self {
        self.exploration = exploration;
        self
    }

    /// The most nodes in the tree, up to [`MAX_NODES`]. The default is 2¹⁸. A full tree stops
    /// growing, and its estimates go on improving.
    #[must_use]
    pub fn with_max_nodes(mut self, max_nodes: u32) -> Self {
        self.max_nodes = max_nodes;
        self
    }

    /// The moves after which a playout is cut off, up to [`MAX_PLAYOUT`]. The default is 1,000.
    /// With 0, [`Game::reward`](crate::Game::reward) judges each new node as it stands.
    #[must_use]
    pub fn with_max_playout(mut self, max_playout: u32) -> Self {
        self.max_playout = max_playout;
        self
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        for (name, value, least, most) in [
            (
                "exploration",
                self.exploration.into(),
                0_u32,
                MAX_EXPLORATION,
            ),
            ("max_nodes", self.max_nodes.into(), 1, MAX_NODES),
            ("max_playout", self.max_playout.into(), 0, MAX_PLAYOUT),
        ] {
            RangeError::check::<f64>(name, value, least.into(), most.into())?;
        }
        Ok(())
    }
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self {
            seed: 0,
            exploration: core::f32::consts::SQRT_2,
            max_nodes: 1 << 18,
            max_playout: 1000,
        }
    }
}
