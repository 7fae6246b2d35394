//! Joins connections that run on tokio to a game loop that does not.
//!
//! It is what `sinew-quic`, `sinew-websocket` and `sinew-webrtc` share, and they re-export all that a
//! game needs of it. A connection is a task that holds a [`Line`]. The game holds the other end of the
//! line's queues, as a [`Transport`](sinew_link::Transport).
//!
//! | | the game holds | the tasks hold |
//! |---|---|---|
//! | A server | A [`Listener`] | A [`Hub`], which admits lines |
//! | A client | A [`Connection`], from a [`Caller`] | One line |
//!
//! The limits, the time-outs, the counts and the thread are here, so an adapter only speaks its protocol.

mod client;
mod config;
mod error;
mod line;
mod monitor;
mod queues;
mod runtime;
mod server;
pub mod sockets;
mod target;

pub use client::{Caller, Connection};
pub use config::ListenConfig;
pub use error::{Failure, ListenError};
pub use line::Line;
pub use monitor::{Busy, Monitor, Stats};
pub use server::{Hub, Listener};
pub use target::{Destination, Target};

/// No holder of these locks leaves their data half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    (mutex.lock()).unwrap_or_else(std::sync::PoisonError::into_inner)
}
