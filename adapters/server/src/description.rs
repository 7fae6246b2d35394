//! What a server tells those who would join it.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

/// How to reach a server's game. It is what `GET /server` gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// The game's name.
    pub game: String,
    /// The version that a client's link must have.
    pub version: u64,
    /// The level's name.
    pub level: String,
    /// Ticks a second.
    pub tick_rate: u32,
    /// Whether anybody who asks gets a token.
    pub guests: bool,
    /// Where each transport is.
    pub transports: Addresses,
    /// Those of the self-signed certificate and of the next. There are none for an authority's.
    pub certificate_hashes: Vec<String>,
}

/// Where each transport is, if it is on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Addresses {
    /// The address that tokens name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub udp: Option<SocketAddr>,
    /// A URL, whose port takes bare QUIC too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webtransport: Option<String>,
    /// The path to which offers are posted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webrtc: Option<String>,
    /// A URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub websocket: Option<String>,
}

/// What `POST /join` takes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Request {
    pub name: String,
}

/// What it gives.
#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    #[serde(flatten)]
    pub description: Description,
    pub client: u64,
    pub token: String,
}
