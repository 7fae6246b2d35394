//! Messages between a game's server and its clients: encrypted, paced, and able to outlive a dropped
//! connection.
//!
//! It does no I/O and reads no clock. The caller brings time, entropy and a [`Transport`].
//!
//! ```
//! use core::time::Duration;
//! use sinew_link::{Channel, Client, ClientConfig, Event, Grant, Secrets, Server, ServerConfig, Switch};
//!
//! # let entropy = [7; 32];
//! let mut now = Duration::ZERO;
//! let mut server = Server::new(ServerConfig::default(), Secrets::standalone(entropy), now)?;
//! let (switch, end) = Switch::new(0);
//! server.add_transport(end);
//!
//! let token = server.invite(&Grant::new(42))?;
//! let mut client = Client::new(&ClientConfig::default(), token, switch, now)?;
//! client.send(Channel::ORDERED, b"hello")?;
//!
//! let mut heard = Vec::new();
//! for _ in 0..10 {
//!     now += Duration::from_millis(16);
//!     client.update(now);
//!     server.update(now);
//!     while let Some((id, event)) = server.next_event() {
//!         if let Event::Message(message) = event {
//!             heard.push((id, message.bytes.to_vec()));
//!         }
//!     }
//! }
//! assert_eq!(heard, [(42, b"hello".to_vec())]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | layer | |
//! |---|---|
//! | [`Server`], [`Client`], [`Host`] | Sessions: the handshake, encryption, time-outs and resumes |
//! | [`Issuer`], [`ConnectToken`] | Who may join, as a backend or a host decides |
//! | [`Link`] | Channels, acks, estimates and congestion control between two ends |
//! | [`fragment`], [`bits`] | Large messages with no allocator, and values of a few bits |
//! | [`Switch`], [`Simulated`], [`Simulator`] | Networks in one process, and bad ones on demand |

#![no_std]

extern crate alloc;

pub mod bits;
mod channel;
mod error;
mod flow;
mod link;
mod netcode;
mod queue;
mod session;
mod time;
mod transport;
mod wire;

pub use channel::{Channel, ChannelConfig, ChannelStats, Delivery, LinkConfig, MAX_CHANNELS};
pub use error::{ConfigError, PacketError, SendError, ShortBuffer};
pub use link::{Link, LinkStats, MIN_PACKET_BYTES, Message};
pub use netcode::{ConnectToken, Grant, Issuer, Secrets, TokenError, USER_DATA_BYTES};
pub use queue::MAX_QUEUED_MESSAGES;
pub use session::{
    Client, ClientConfig, ClientState, Dropped, Event, Host, PeerInfo, Reason, Server, ServerConfig,
};
pub use sinew_fragment as fragment;
pub use transport::{
    Address, Conditions, Dial, Dialer, Loopback, Simulated, Simulator, SimulatorStats, Switch,
};
pub use transport::{MAX_DATAGRAM_BYTES, MIN_DATAGRAM_BYTES, Transport, TransportError};
