//! The mixer, and its controller.

mod engine;

mod sounds;

pub(crate) mod mix;

pub(crate) mod voices;
