//! Scenes that the tests, the benchmarks and the `sinew` command share. They use the public API
//! alone, and come out the same on every target.
//!
//! ```
//! use sinew_samples::Sample;
//!
//! let mut world = Sample::named("workshop").expect("it is in `Sample::ALL`").build()?;
//! world.step(1.0 / 60.0)?;
//! # Ok::<(), sinew_physics::Error>(())
//! ```
//!
//! [`drop_into`] makes a scene of any level.

#![no_std]

extern crate alloc;

pub mod benchmark;
mod courtyard;
mod dropping;
mod masonry;
mod registry;
mod workshop;

pub use dropping::{DROPPED_BODIES, Place, drop_into, scatter};
pub use registry::Sample;
