//! How a client behaves.

use core::time::Duration;

use crate::session::control::MAX_TICKETS;
use crate::{ConfigError, LinkConfig};

/// How a client behaves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientConfig {
    /// The game's version, which must be the server's.
    pub version: u64,
    /// The channels, which must be the server's.
    pub link: LinkConfig,
    /// After this much silence and two round trips, it resumes without waiting for the token's
    /// time-out. It is 1.5 s by default, and from 0.5 s to an hour.
    pub resume_after: Duration,
    /// How many transports it opens for one resume, or for a join on which they close: 8 by
    /// default, and from 1 to 32.
    pub attempts: u32,
    /// How many transports a join waits on in vain, each for the token's time-out, if that is more
    /// than the token has servers: 1 by default, and at most 32. Raise it for a dialer that falls
    /// back.
    pub join_attempts: u32,
}

impl Default for ClientConfig {
    fn default() -> Self {
        Self {
            version: 0,
            link: LinkConfig::default(),
            resume_after: Duration::from_millis(1_500),
            attempts: 8,
            join_attempts: 1,
        }
    }
}

impl ClientConfig {
    sinew_state::setters! {
        with_version => version: u64,
        with_link => link: LinkConfig,
        with_resume_after => resume_after: Duration,
        with_attempts => attempts: u32,
        with_join_attempts => join_attempts: u32,
    }

    pub(super) fn check(&self) -> Result<(), ConfigError> {
        self.link.check()?;
        ConfigError::check("`attempts`", self.attempts, 1..=MAX_TICKETS.into())?;
        ConfigError::check("`join_attempts`", self.join_attempts, 1..=32)?;
        ConfigError::check(
            "`resume_after`, in milliseconds,",
            self.resume_after.as_millis(),
            500..=3_600_000,
        )?;
        Ok(())
    }
}
