//! Planners that think a little in each frame, and can be rewound or saved in mid-thought.
//!
//! | planner | finds |
//! |---|---|
//! | [`TreeSearch`] | The best move in a [`Game`], by Monte Carlo tree search |
//! | [`Auction`] | The most valuable bids that a pool of resources can pay for |
//! | [`Tour`] | A short round trip through stops, under symmetric or directed [`Costs`] |
//!
//! They work alike. `run` takes a budget, and how that is split over calls changes no result. The
//! best answer so far can be read at any time. A snapshot is a clone, and [`Clone::clone_from`]
//! reuses memory. `hash`, `save` and `load` give the same bits on every target.
//!
//! ```
//! use sinew_planning::{Costs, Tour, TourSettings};
//!
//! let posts = [[0.0, 0.0, 0.0], [4.0, 0.0, 3.0], [4.0, 0.0, 0.0], [0.0, 0.0, 3.0]];
//! let mut patrol = Tour::new(&Costs::from_points(posts)?, TourSettings::default());
//! patrol.run(50);
//!
//! let mut patrol = Tour::load(&patrol.save()?)?;
//! while !patrol.is_finished() {
//!     patrol.run(50); // Once a frame.
//! }
//! assert_eq!(patrol.length(), 14.0);
//! # Ok::<(), sinew_planning::Error>(())
//! ```
//!
//! docs/planning.md has the methods and the limits.

#![no_std]

extern crate alloc;

mod auction;
mod error;
mod limits;
mod search;
mod tour;

pub use auction::Auction;
pub use error::Error;
pub use limits::{
    MAX_BIDS, MAX_BUNDLE, MAX_COORDINATE, MAX_COST, MAX_DEPTH, MAX_MATRIX_STOPS, MAX_NODES,
    MAX_PLAYERS, MAX_PLAYOUT, MAX_POOL, MAX_STOPS, MAX_VALUE,
};
pub use search::{Game, Node, SearchSettings, TreeSearch};
pub use sinew_math as math;
pub use sinew_math::{DVec3, Random};
pub use sinew_state::{FileError, LimitError, RangeError};
pub use tour::{Costs, Metric, Rounding, Tour, TourSettings};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/planning.md")]
struct Manual;
