//! A dedicated server for any [`Simulation`](sinew_replicate::Simulation): its transports, tokens, saves,
//! recordings, logs, health and metrics. docs/server.md is the operator's manual.
//!
//! ```
//! use sinew_server::{Config, Dedicated, Game};
//! # use sinew_replicate::*;
//! # #[derive(Default)]
//! # struct Balloons;
//! # impl Simulation for Balloons {
//! #     type Snapshot = ();
//! #     fn register(_: &mut Registry) {}
//! #     fn load(&mut self, _: &[u8]) -> bool { true }
//! #     fn step(&mut self, _: &mut Step<'_>) {}
//! #     fn snapshot_into(&self, (): &mut ()) {}
//! #     fn restore(&mut self, (): &()) {}
//! #     fn read(&self, _: NetId, _: &mut StateWriter<'_>) {}
//! #     fn write(&mut self, _: NetId, _: &StateReader<'_>) {}
//! #     fn remove(&mut self, _: NetId) {}
//! # }
//!
//! // Or `Config::load("server.toml")`.
//! let config = Config::default().with_port(0);
//! let game = Game::new("balloons", Balloons::default(), b"sky").with_level_name("sky");
//! let server = Dedicated::start(&config, game)?;
//! println!("join at {}", server.url());
//!
//! let control = server.control();
//! control.obey_signals()?;
//! let summary = server.run(|tick| {
//!     // Before each tick: stream cells, drive bots, and answer `tick.events`.
//!     if tick.server.tick() == 3 {
//!         control.drain();
//!     }
//! })?;
//! assert_eq!(summary.ticks, 4);
//! # Ok::<(), sinew_server::Error>(())
//! ```
//!
//! | | |
//! |---|---|
//! | [`Dedicated`], [`Game`], [`Config`] | The server, what its author gives it, and what its operator does |
//! | [`Key`], [`Mint`] | Tokens, for a backend |
//! | [`Remote`] | A client's way in: asks a server for a token, and dials any of its transports |

mod config;
mod control;
mod dedicated;
mod description;
mod error;
mod game;
mod http;
mod metrics;
mod players;
mod remote;
mod store;
mod text;
mod tokens;
mod transports;

pub use config::{Config, HttpConfig, Ports, RecordingConfig, SaveConfig, TlsConfig};
pub use control::Control;
pub use dedicated::{DRAINING, Dedicated, Summary, Tick};
pub use description::{Addresses, Description};
pub use error::Error;
pub use game::Game;
pub use remote::Remote;
pub use tokens::{Key, MAX_NAME_BYTES, Mint, player_name, read_tokens};
pub use transports::{AnyDialer, Protocol};

/// No holder of these locks leaves their data half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    (mutex.lock()).unwrap_or_else(std::sync::PoisonError::into_inner)
}
