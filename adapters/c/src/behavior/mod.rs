//! Behavior trees, whose leaves are the host's functions, and blackboards.

mod value;

mod call;

mod registry;

mod agents;

mod boards;
