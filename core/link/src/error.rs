//! Why a configuration, a message or a packet was refused.

use core::ops::RangeInclusive;

/// A setting is outside its limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{setting} must be from {} to {}", allowed.start(), allowed.end())]
#[non_exhaustive]
pub struct ConfigError {
    /// Its name, with its unit.
    pub setting: &'static str,
    /// Its limits.
    pub allowed: RangeInclusive<u64>,
}

impl ConfigError {
    /// A `setting` is not among the `allowed` values.
    pub const fn new(setting: &'static str, allowed: RangeInclusive<u64>) -> Self {
        Self { setting, allowed }
    }

    /// Passes a value that is allowed.
    ///
    /// # Errors
    ///
    /// If it is not.
    pub fn check(
        setting: &'static str,
        value: impl TryInto<u64>,
        allowed: RangeInclusive<u64>,
    ) -> Result<(), Self> {
        match value.try_into() {
            Ok(value) if allowed.contains(&value) => Ok(()),
            _ => Err(Self { setting, allowed }),
        }
    }
}

/// Why a message was not queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The configuration has no such channel.
    #[error("there is no channel {0}")]
    NoChannel(u8),
    /// The message is longer than its channel allows.
    #[error("a message of {length} bytes is above its channel's `max_message_bytes` of {limit}")]
    TooLarge {
        /// The message's length.
        length: usize,
        /// The channel's limit.
        limit: usize,
    },
    /// The channel's queue has no room now. Try again later.
    #[error("the channel's queue is full: try again later, or raise its `queue_bytes`")]
    Full,
    /// The session has ended, or never began.
    #[error("there is no session with that peer")]
    NoSession,
}

/// Why a packet was dropped. It changed nothing but a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PacketError {
    /// It is cut short, or breaks the format or the channels' limits.
    #[error("the packet is malformed")]
    Malformed,
    /// It came before, or is too old to tell.
    #[error("the packet is a repeat")]
    Repeated,
    /// It was altered, or was made with another key.
    #[error("the packet fails authentication")]
    Forged,
    /// Its sender has no connection, or none that is at the stage for it.
    #[error("the packet is not expected from its sender")]
    Unexpected,
    /// Its token is expired, used, superseded or for another server, or the server is full.
    #[error("the packet's token is refused")]
    Refused,
}

/// A buffer has less room than [`MIN_PACKET_BYTES`](crate::MIN_PACKET_BYTES).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a packet needs a buffer of at least {} bytes",
    crate::MIN_PACKET_BYTES
)]
pub struct ShortBuffer;
