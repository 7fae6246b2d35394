//! Joins connections that run on tokio to a game loop that does not.
//!
//! It is what `sinew-quic`, `sinew-websocket` and `sinew-webrtc` share, and they re-export all that a
//! game needs of it. A connection is a task that holds a `Line`. The game holds the other end of the
//! line's queues, as a [`Transport`](sinew_link::Transport).
//!
//! | | the game holds | the tasks hold |
//! |---|---|---|
//! | A server | A [`Listener`] | A `Hub`, which admits lines |
//! | A client | A [`Connection`], from a `Caller` | One line |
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
#[doc(hidden)]
pub mod sockets;
mod target;

pub use client::Connection;
pub use config::ListenConfig;
pub use error::{Failure, ListenError};
pub use monitor::{Monitor, Stats};
pub use server::Listener;
pub use target::Target;
#[doc(hidden)]
pub use {client::Caller, line::Line, monitor::Busy, server::Hub, target::Destination};

/// No holder of these locks leaves their data half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    (mutex.lock()).unwrap_or_else(std::sync::PoisonError::into_inner)
}
