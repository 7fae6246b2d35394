//! Scenes that the tests, the benchmarks and the `sinew` command share. They use the public API
//! alone, and come out the same on every target.
//!
//! ```
//! use sinew_samples::Sample;
//!
//! let crane = Sample::named("crane").expect("it is in `Sample::ALL`");
//! let mut world = crane.build()?;
//! crane.step(&mut world, &sinew_physics::Serial)?;
//! # Ok::<(), sinew_physics::Error>(())
//! ```
//!
//! [`drop_into`] makes a scene of any level. [`sounds`] has something to hear, [`fluids`] has smoke and water,
//! `game` has a game that uses every part, and [`multiplayer`] has a simulated network to play it on.

#![no_std]

extern crate alloc;

#[doc(hidden)]
pub mod benchmark;
mod course;
mod courtyard;
mod crowds;
mod dropping;
mod features;
pub mod fluids;
#[cfg(feature = "game")]
pub mod game;
#[cfg(feature = "sound")]
#[doc(hidden)]
pub mod house;
mod masonry;
pub mod multiplayer;
mod ragdolls;
mod rally;
mod registry;
pub mod sounds;
mod workshop;

pub use dropping::{DROPPED_BODIES, Place, drop_into, drop_over, scatter};
pub use registry::{STEP, Sample};
