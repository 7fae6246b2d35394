//! A listener's limits, and where it runs.

use std::time::Duration;

use tokio::runtime::Handle;

use crate::ListenError;

/// A listener's limits, and where it runs.
///
/// A connection is *pending* until the server first sends on it, which it does only in answer to a
/// token of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListenConfig {
    /// How many connections there may be, pending ones included: 2,048 by default.
    pub max_connections: usize,
    /// How many of them may be pending: 256 by default. More are refused.
    pub max_pending: usize,
    /// How long one may be pending: 10 s by default, and at most an hour.
    pub handshake_timeout: Duration,
    /// One on which the server then sends nothing for this long is closed. It is 30 s by default, and
    /// from `handshake_timeout` to an hour.
    pub idle_timeout: Duration,
    /// The host's runtime, which must have I/O and time. With none, the listener has a thread of its own.
    pub runtime: Option<Handle>,
}

impl Default for ListenConfig {
    fn default() -> Self {
        Self {
            max_connections: 2_048,
            max_pending: 256,
            handshake_timeout: Duration::from_secs(10),
            idle_timeout: Duration::from_secs(30),
            runtime: None,
        }
    }
}

impl ListenConfig {
    /// Sets `max_connections`.
    #[must_use]
    pub const fn with_max_connections(mut self, count: usize) -> Self {
        self.max_connections = count;
        self
    }

    /// Sets `max_pending`.
    #[must_use]
    pub const fn with_max_pending(mut self, count: usize) -> Self {
        self.max_pending = count;
        self
    }

    /// Sets `handshake_timeout`, and raises `idle_timeout` to it if that is less.
    #[must_use]
    pub fn with_handshake_timeout(mut self, timeout: Duration) -> Self {
        (self.handshake_timeout, self.idle_timeout) = (timeout, self.idle_timeout.max(timeout));
        self
    }

    /// Sets `idle_timeout`.
    #[must_use]
    pub const fn with_idle_timeout(mut self, timeout: Duration) -> Self {
        self.idle_timeout = timeout;
        self
    }

    /// Sets `runtime`.
    #[must_use]
    pub fn with_runtime(mut self, runtime: Handle) -> Self {
        self.runtime = Some(runtime);
        self
    }

    pub(crate) fn check(&self) -> Result<(), ListenError> {
        let hour = Duration::from_hours(1);
        Err(ListenError::Setting(
            if self.max_connections == 0 || self.max_pending == 0 {
                "`max_connections` and `max_pending` must be at least 1"
            } else if self.handshake_timeout.is_zero() || self.handshake_timeout > hour {
                "`handshake_timeout` must be above zero, and at most an hour"
            } else if !(self.handshake_timeout..=hour).contains(&self.idle_timeout) {
                "`idle_timeout` must be from `handshake_timeout` to an hour"
            } else {
                return Ok(());
            },
        ))
    }
}
