//! Carries [`sinew_link`] over WebSocket, with TLS or without. No call blocks or needs `async`.
//!
//! It gets through where UDP does not. But TCP holds everything up behind a lost packet, so keep it as
//! the last resort. Each datagram is one binary message.
//!
//! ```
//! use sinew_websocket::{Identity, ListenConfig, Trust, WebSocketDialer};
//!
//! let identity = Identity::self_signed(&["localhost"])?;
//! // For `Server::add_transport`.
//! let listener = sinew_websocket::listen("127.0.0.1:0".parse()?, &identity, &ListenConfig::default())?;
//! // For `Client::new`.
//! let dialer = WebSocketDialer::new(Trust::pinned([identity.hash()]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod messages;
mod server;

pub use client::WebSocketDialer;
pub use server::{listen, listen_plain};
pub use sinew_connections::{Connection, Failure, ListenError, Listener, Monitor};
pub use sinew_connections::{ListenConfig, Stats, Target};
pub use sinew_tls::{CertificateError, CertificateHash, Identity, Refusal, SelfSigned, Trust};

/// A client must offer it.
const SUBPROTOCOL: &str = "sinew";

const ALPN: &str = "http/1.1";
