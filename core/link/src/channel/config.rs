//! What channels a link has, and their limits.

use alloc::vec::Vec;
use core::time::Duration;

use sinew_fragment::{MAX_MESSAGE_BYTES, storage_bytes};

use crate::ConfigError;

/// How many channels a link can have.
pub const MAX_CHANNELS: usize = 31;

/// A channel, by its place in [`LinkConfig::channels`]. The constants name those of the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Channel(pub u8);

impl Channel {
    /// The default [`Delivery::Unreliable`] channel, which has the highest priority.
    pub const UNRELIABLE: Self = Self(0);
    /// The default [`Delivery::NewestOnly`] channel.
    pub const NEWEST_ONLY: Self = Self(1);
    /// The default [`Delivery::ReliableUnordered`] channel. It has the lowest priority, for bulk.
    pub const UNORDERED: Self = Self(2);
    /// The default [`Delivery::ReliableOrdered`] channel.
    pub const ORDERED: Self = Self(3);
}

/// What a channel promises. On every kind, a message arrives whole and at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delivery {
    /// A message may be lost or overtaken.
    Unreliable,
    /// A message may be lost, and is dropped if a later one came first.
    NewestOnly,
    /// Every message arrives, and is handed over as soon as it is whole.
    ReliableUnordered,
    /// Every message arrives, in the order sent.
    ReliableOrdered,
}

impl Delivery {
    /// Whether every message arrives.
    pub const fn is_reliable(self) -> bool {
        matches!(self, Self::ReliableUnordered | Self::ReliableOrdered)
    }
}

/// One channel, for both directions. The two ends must agree on all but `priority` and `max_wait`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChannelConfig {
    /// What it promises.
    pub delivery: Delivery,
    /// A channel sends only in the room that those with a higher number leave. Equals take turns.
    pub priority: u8,
    /// The longest message: 320 KiB by default, and at most 64 MiB.
    pub max_message_bytes: usize,
    /// How much may wait at each end: 1 MiB by default on a reliable channel, else 512 KiB, and at
    /// most 256 MiB. There is always room for one longest message.
    pub queue_bytes: usize,
    /// An unreliable message that could not start within this time is dropped as stale. It is
    /// 100 ms by default.
    pub max_wait: Duration,
}

impl ChannelConfig {
    /// A channel with the default limits, and priority 0.
    pub const fn new(delivery: Delivery) -> Self {
        Self {
            delivery,
            priority: 0,
            max_message_bytes: 320 << 10,
            queue_bytes: if delivery.is_reliable() {
                1 << 20
            } else {
                512 << 10
            },
            max_wait: Duration::from_millis(100),
        }
    }

    sinew_state::setters! {
        with_priority => priority: u8,
        with_max_message_bytes => max_message_bytes: usize,
        with_queue_bytes => queue_bytes: usize,
        with_max_wait => max_wait: Duration,
    }

    pub(crate) fn capacity(&self) -> usize {
        self.queue_bytes.max(storage_bytes(self.max_message_bytes))
    }
}

/// The channels of a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkConfig {
    /// From 1 to [`MAX_CHANNELS`]. By default there is one of each kind, named by [`Channel`]'s
    /// constants.
    pub channels: Vec<ChannelConfig>,
}

impl Default for LinkConfig {
    fn default() -> Self {
        Self::new([
            ChannelConfig::new(Delivery::Unreliable).with_priority(3),
            ChannelConfig::new(Delivery::NewestOnly).with_priority(2),
            ChannelConfig::new(Delivery::ReliableUnordered).with_priority(0),
            ChannelConfig::new(Delivery::ReliableOrdered).with_priority(1),
        ])
    }
}

impl LinkConfig {
    /// A link with these channels.
    pub fn new(channels: impl Into<Vec<ChannelConfig>>) -> Self {
        Self {
            channels: channels.into(),
        }
    }

    /// The most heap memory that one end of a link can come to hold, whatever its peer sends.
    pub fn memory_limit(&self) -> u64 {
        /// The records of the most messages that a channel queues, both ways.
        const RECORDS: u64 = 1 << 20;
        /// The records of packets in flight, and a session's own channel.
        const HISTORY: u64 = 4 << 20;
        let channel = |channel: &ChannelConfig| {
            let partials = if channel.delivery.is_reliable() {
                0
            } else {
                super::unreliable::PARTIALS
            };
            let partials =
                (partials as u64).saturating_mul(storage_bytes(channel.max_message_bytes) as u64);
            ((channel.capacity() as u64).saturating_mul(4))
                .saturating_add(partials)
                .saturating_add(RECORDS)
        };
        self.channels
            .iter()
            .map(channel)
            .fold(HISTORY, u64::saturating_add)
    }

    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        ConfigError::check(
            "the number of channels",
            self.channels.len(),
            1..=MAX_CHANNELS as u64,
        )?;
        self.channels.iter().try_for_each(|channel| {
            ConfigError::check(
                "`max_message_bytes`",
                channel.max_message_bytes,
                1..=MAX_MESSAGE_BYTES as u64,
            )?;
            ConfigError::check("`queue_bytes`", channel.queue_bytes, 0..=1 << 28)
        })
    }
}
