//! The trees, through their public API.

mod agreement;
mod bad_input;
mod brute;
mod builds;
mod callers;
mod dynamic;
mod exact;
mod garbage;
mod inspection;
mod saved;
mod scenes;
mod volumes;
mod watertight;
