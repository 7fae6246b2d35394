//! State sync, prediction and rewinding, over a simulation that the host gives as callbacks.

mod fields;

mod types;

mod tick;

mod state;

mod simulation;

mod events;

mod server;

mod client;
