//! The world, through its public API.

mod bad_input;
mod determinism;
mod garbage;
mod meshes;
mod motion;
mod pairs;
mod rays;
mod scenes;
mod sleep;
