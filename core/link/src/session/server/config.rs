//! How a server behaves.

use alloc::vec::Vec;
use core::net::{Ipv4Addr, SocketAddr};
use core::time::Duration;

use crate::netcode::check_servers;
use crate::session::control::MAX_TICKETS;
use crate::{ConfigError, LinkConfig};

/// How a server behaves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerConfig {
    /// A number that names the game. Tokens with another get no answer.
    pub protocol_id: u64,
    /// The game's version. A client with another is told this one.
    pub version: u64,
    /// From 1 to 32 addresses at which clients reach the server. A token must name one of them. The
    /// default, `0.0.0.0:0`, is for transports that need none.
    pub addresses: Vec<SocketAddr>,
    /// How many sessions there may be, suspended ones included: 64 by default, and at most 16,384.
    pub max_peers: usize,
    /// How long a session outlives its connection: 30 s by default, and at most a day.
    pub grace: Duration,
    /// How many tokens for resuming a client holds: 8 by default, and at most 32.
    pub resume_tokens: u32,
    /// The channels.
    pub link: LinkConfig,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            protocol_id: 0,
            version: 0,
            addresses: [(Ipv4Addr::UNSPECIFIED, 0).into()].into(),
            max_peers: 64,
            grace: Duration::from_secs(30),
            resume_tokens: 8,
            link: LinkConfig::default(),
        }
    }
}

impl ServerConfig {
    sinew_state::setters! {
        with_protocol_id => protocol_id: u64,
        with_version => version: u64,
        with_max_peers => max_peers: usize,
        with_grace => grace: Duration,
        with_resume_tokens => resume_tokens: u32,
        with_link => link: LinkConfig,
    }

    /// Sets `addresses`.
    #[must_use]
    pub fn with_addresses(mut self, addresses: impl Into<Vec<SocketAddr>>) -> Self {
        self.addresses = addresses.into();
        self
    }

    pub(super) fn check(&self) -> Result<(), ConfigError> {
        check_servers(&self.addresses)?;
        ConfigError::check("`max_peers`", self.max_peers, 1..=16_384)?;
        ConfigError::check("`grace`, in seconds,", self.grace.as_secs(), 0..=86_400)?;
        ConfigError::check(
            "`resume_tokens`",
            self.resume_tokens,
            0..=MAX_TICKETS.into(),
        )?;
        self.link.check()
    }
}
