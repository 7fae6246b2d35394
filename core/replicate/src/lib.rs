//! An authoritative server, and clients that predict, rewind and replay, over any [`Simulation`].
//!
//! It does no I/O and reads no clock: messages go through [`sinew_link`], and the caller brings time.
//! `sinew-world` joins it to physics, and docs/multiplayer.md goes from there to a walking character.
//!
//! ```
//! use std::collections::BTreeMap;
//! use sinew_replicate::*;
//!
//! #[derive(Clone, Default)]
//! struct Height(f32);
//!
//! impl Replicated for Height {
//!     const NAME: &'static str = "height";
//!
//!     fn fields(&mut self, fields: &mut impl Fields) {
//!         fields.add("metres", &mut self.0, Field::real(0.01, 10_000.0));
//!     }
//! }
//!
//! /// Each player has a balloon, which rises.
//! #[derive(Default)]
//! struct Balloons(BTreeMap<NetId, Height>);
//!
//! impl Simulation for Balloons {
//!     type Snapshot = BTreeMap<NetId, Height>;
//!
//!     fn register(registry: &mut Registry) { registry.component::<Height>(); }
//!     fn load(&mut self, _: &[u8]) -> bool { self.0.clear(); true }
//!     fn step(&mut self, step: &mut Step<'_>) {
//!         for client in step.joined() {
//!             self.0.extend(step.spawn(Some(client)).map(|id| (id, Height(0.0))));
//!         }
//!         self.0.values_mut().for_each(|height| height.0 += step.seconds());
//!     }
//!     fn snapshot_into(&self, snapshot: &mut Self::Snapshot) { snapshot.clone_from(&self.0) }
//!     fn restore(&mut self, snapshot: &Self::Snapshot) { self.0.clone_from(snapshot) }
//!     fn read(&self, id: NetId, state: &mut StateWriter<'_>) { state.put(&self.0[&id]) }
//!     fn write(&mut self, id: NetId, state: &StateReader<'_>) {
//!         self.0.insert(id, state.get().unwrap_or_default());
//!     }
//!     fn remove(&mut self, id: NetId) { self.0.remove(&id); }
//! }
//!
//! # use sinew_replicate::link::{Grant, Host, Secrets};
//! # let (config, mut now) = (Default::default(), core::time::Duration::ZERO);
//! let mut host: Host = Host::new(config, Secrets::standalone([7; 32]), &Grant::new(1), now)?;
//! let mut server = Server::new(ServerConfig::default(), Balloons::default(), b"sky")?;
//! let mut client = Client::new(ClientConfig::default(), Balloons::default())?;
//! for _ in 0..120 {
//!     now += core::time::Duration::from_micros(16_667);
//!     server.update(&mut host.server, now);
//!     client.update(&mut host.client, now);
//! }
//! let balloon = client.owned().next().expect("it has joined");
//! assert!(client.shown::<Height>(balloon).unwrap().0 > server.get::<Height>(balloon).unwrap().0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]

extern crate alloc;

mod authority;
mod client;
mod error;
mod events;
mod limits;
mod network;
mod schema;
mod server;
mod simulation;
mod timeline;
mod wire;

pub use authority::{Recording, ReplayError, Replayed};
pub use client::{Cause, Client, ClientConfig, ClientEvent, ClientStats};
pub use client::{Correction, Effect, Predicts};
pub use error::{Error, Fault};
pub use heapless::String as Text;
pub use limits::*;
pub use network::{Downlink, Uplink};
pub use schema::{Field, Fields, Payload, Registry, Replicated, StateReader, StateWriter, Value};
pub use server::{PeerStats, Server, ServerConfig, ServerEvent, Sight};
pub use simulation::{Action, Entity, NetId, Request, Role, Simulation, Step, Surroundings};
pub use sinew_link as link;
pub use sinew_math as math;
pub use sinew_state::FileError;
pub use wire::{NOTICE_CHANNEL, STATE_CHANNEL};
