//! Mints connect tokens: on a backend, or in a server that invites.

use alloc::vec::Vec;
use core::net::SocketAddr;
use core::time::Duration;

use super::cipher::{Entropy, Key, Secrets};
use super::token::{
    Claims, ConnectToken, MAX_TIMEOUT_SECONDS, Ticket, USER_DATA_BYTES, check_servers,
};
use crate::ConfigError;
use crate::time::{Micros, SECOND, micros};

/// What a token is to allow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grant {
    /// Who may connect. A server has one session for each id.
    pub client: u64,
    /// How long the token can be used: 10 minutes by default, and from a second to a year.
    pub lifetime: Duration,
    /// After how much silence the connection counts as dropped: 5 s by default, and from 1 s to an
    /// hour, in whole seconds.
    pub timeout: Duration,
    /// Up to [`USER_DATA_BYTES`] that the client can neither read nor change. The server gets them
    /// padded with zeros.
    pub user_data: Vec<u8>,
}

impl Grant {
    /// The defaults, for this client.
    pub const fn new(client: u64) -> Self {
        Self {
            client,
            lifetime: Duration::from_mins(10),
            timeout: Duration::from_secs(5),
            user_data: Vec::new(),
        }
    }

    sinew_state::setters! {
        with_lifetime => lifetime: Duration,
        with_timeout => timeout: Duration,
        with_user_data => user_data: Vec<u8>,
    }
}

/// Mints tokens for the servers that share its private key.
#[derive(Debug)]
pub struct Issuer {
    pub(crate) protocol: u64,
    pub(crate) key: Key,
    pub(crate) entropy: Entropy,
    /// No two tokens have the same issue time, so of two for one client, one is the newer.
    pub(crate) last_issued: Micros,
}

impl Issuer {
    /// An issuer for the game with this [`protocol_id`](crate::ServerConfig::protocol_id).
    pub const fn new(protocol_id: u64, secrets: Secrets) -> Self {
        Self::starting(protocol_id, secrets, None)
    }

    /// For a server, with the time at which it starts.
    #[expect(
        clippy::needless_pass_by_value,
        reason = "no two may share their entropy"
    )]
    pub(crate) const fn starting(protocol: u64, secrets: Secrets, start: Option<Micros>) -> Self {
        let (context, last_issued) = match start {
            Some(start) => (start + 1, start),
            None => (0, 0),
        };
        Self {
            protocol,
            key: secrets.key,
            entropy: Entropy::new(secrets.entropy, context),
            last_issued,
        }
    }

    /// Mints a token for these servers. `now` is the time since the Unix epoch.
    ///
    /// # Errors
    ///
    /// If the grant is outside its limits, or there are not from 1 to 32 servers.
    pub fn issue(
        &mut self,
        now: Duration,
        grant: &Grant,
        servers: &[SocketAddr],
    ) -> Result<ConnectToken, ConfigError> {
        let (lifetime, timeout) = (grant.lifetime.as_secs(), grant.timeout.as_secs());
        check_servers(servers)?;
        ConfigError::check("`lifetime`, in seconds,", lifetime, 1..=366 * 86_400)?;
        ConfigError::check(
            "`timeout`, in seconds,",
            timeout,
            1..=MAX_TIMEOUT_SECONDS.into(),
        )?;
        ConfigError::check(
            "the length of `user_data`",
            grant.user_data.len(),
            0..=USER_DATA_BYTES as u64,
        )?;
        self.last_issued = micros(now).max(self.last_issued + 1);
        let mut claims = Claims {
            client: grant.client,
            timeout_seconds: timeout as u32,
            keys: [Key([0; 32]); 2],
            issued: self.last_issued,
            expires: micros(now).div_ceil(SECOND) + lifetime,
            session: 0,
            serial: 0,
            user_data: [0; _],
            tag: [0; _],
            place: 0,
        };
        claims.user_data[..grant.user_data.len()].copy_from_slice(&grant.user_data);
        Ok(ConnectToken {
            protocol: self.protocol,
            created: claims.expires - lifetime,
            timeout_seconds: claims.timeout_seconds,
            servers: servers.to_vec(),
            ticket: self.seal(claims, servers),
        })
    }

    /// Seals claims with keys of their own.
    pub(crate) fn seal(&mut self, mut claims: Claims, servers: &[SocketAddr]) -> Ticket {
        claims.keys = [(); 2].map(|()| Key(self.entropy.bytes()));
        claims.seal(&self.key, self.protocol, self.entropy.bytes(), servers)
    }
}
