//! Server positions for a player, on a mock host.

mod input;
mod mock;
mod model;
mod notices;
mod rule;
mod tether;
