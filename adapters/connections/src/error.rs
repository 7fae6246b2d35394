//! Why a listener does not start, and why a connection fails.

use std::io;
use std::net::SocketAddr;

use sinew_tls::Refusal;

/// Why a listener did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListenError {
    /// Its address is in use, or is not this machine's.
    #[error("cannot bind {address}: {error}")]
    #[non_exhaustive]
    Bind {
        /// The address.
        address: SocketAddr,
        /// What the system said.
        error: io::Error,
    },
    /// The system gave it no thread.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// A setting is outside its limits.
    #[error("{0}")]
    Setting(&'static str),
}

/// Why a connection failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The client refused the server's certificate.
    #[error(transparent)]
    Certificate(Refusal),
    /// The [`Target`](crate::Target) is malformed, or its host has no address.
    #[error("cannot dial {0}")]
    Target(String),
    /// A socket failed, as when nothing listens on a TCP port.
    #[error("the connection failed: {0}")]
    Io(io::ErrorKind),
    /// The other end refused the connection, broke it off, or spoke another protocol.
    #[error("the connection failed: {0}")]
    Protocol(String),
    /// The handshake did not end in time, or the server had nothing to say on it.
    #[error("the connection timed out")]
    TimedOut,
}

impl Failure {
    /// For a transport: a [`Protocol`](Self::Protocol) failure, with its cause [quoted](Self::quote).
    #[doc(hidden)]
    pub fn protocol(cause: impl std::fmt::Display) -> Self {
        Self::Protocol(Self::quote(cause))
    }

    /// For a transport: words that the other end may have chosen, cut short and made fit for a log.
    #[doc(hidden)]
    pub fn quote(cause: impl std::fmt::Display) -> String {
        let mut text = String::new();
        for letter in cause.to_string().chars().take(200) {
            if letter.is_control() {
                text.extend(letter.escape_default());
            } else {
                text.push(letter);
            }
        }
        text
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::InvalidData | io::ErrorKind::Other => Self::protocol(error),
            kind => Self::Io(kind),
        }
    }
}
