//! Carries [`sinew_link`] in the datagrams of QUIC and WebTransport. No call blocks or needs `async`.
//!
//! One listener takes both, on one UDP port. Browsers speak WebTransport, and bare QUIC opens sooner.
//!
//! ```
//! use sinew_quic::{Identity, ListenConfig, QuicDialer, Trust};
//!
//! let identity = Identity::self_signed(&["localhost"])?;
//! // For `Server::add_transport`.
//! let listener = sinew_quic::listen("127.0.0.1:0".parse()?, &identity, &ListenConfig::default())?;
//! // For `Client::new`.
//! let dialer = QuicDialer::new(Trust::pinned([identity.hash()]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod datagrams;
mod header;
mod server;
mod sieve;

pub use client::QuicDialer;
pub use server::listen;
pub use sinew_connections::{Connection, Failure, ListenError, Listener, Monitor};
pub use sinew_connections::{ListenConfig, Stats, Target};
pub use sinew_tls::{CertificateError, CertificateHash, Identity, Refusal, SelfSigned, Trust};

/// The name of the link in bare QUIC, for ALPN.
const ALPN: &str = "sinew";
