//! Carries [`sinew_link`] over a WebRTC data channel that is unreliable and unordered. No call blocks or
//! needs `async`.
//!
//! For each attempt, a client makes an [`Offer`]. The game takes its text to the server's [`Answerer`]
//! by any means, and brings the answer back. The server is ICE-lite on one UDP port, which clients must
//! be able to reach: no STUN or TURN server is ever asked.
//!
//! ```
//! use sinew_webrtc::{Offer, ListenConfig, WebRtcDialer};
//!
//! // The listener is for `Server::add_transport`.
//! let (listener, answerer) = sinew_webrtc::listen("127.0.0.1:0".parse()?, &ListenConfig::default())?;
//! // For `Client::new`. A real game posts the offer to its server, on another thread.
//! let dialer = WebRtcDialer::new(move |offer: Offer| {
//!     if let Ok(answer) = answerer.answer(offer.sdp()) {
//!         offer.accept(answer);
//!     }
//! });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! DTLS proves only that the other end wrote the answer, and the way that the answer came is the game's.
//! Whoever carries it can still read nothing, since the link encrypts its own messages.

mod client;
mod crypto;
mod peer;
mod router;
mod sdp;
mod server;

pub use client::{Offer, WebRtcDialer};
pub use server::{Answerer, OfferError, listen};
pub use sinew_connections::{
    Connection, Failure, ListenConfig, ListenError, Listener, Monitor, Stats,
};
pub use sinew_tls::Refusal;
