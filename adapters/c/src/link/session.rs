//! What both ends have: time, channels, events and statistics.

use std::time::Duration;

use sinew_link::{Channel, ChannelConfig, Delivery, Event, Link, LinkConfig, LinkStats, Reason};

use crate::prelude::*;

/// The default channels. On every channel a message arrives whole, and at most once.
pub const SINEW_CHANNEL_UNRELIABLE: u8 = 0;
pub const SINEW_CHANNEL_NEWEST_ONLY: u8 = 1;
pub const SINEW_CHANNEL_UNORDERED: u8 = 2;
pub const SINEW_CHANNEL_ORDERED: u8 = 3;
const _: () = assert!(
    SINEW_CHANNEL_UNRELIABLE == Channel::UNRELIABLE.0
        && SINEW_CHANNEL_NEWEST_ONLY == Channel::NEWEST_ONLY.0
        && SINEW_CHANNEL_UNORDERED == Channel::UNORDERED.0
        && SINEW_CHANNEL_ORDERED == Channel::ORDERED.0
);

/// In place of a client's id, where there is none. No token is made for it.
pub const SINEW_NO_CLIENT: u64 = 0xffff_ffff_ffff_ffff;

pub(crate) fn time(microseconds: u64) -> Duration {
    Duration::from_micros(microseconds)
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewDelivery {
    Unreliable,
    /// It may be lost, and is dropped if a later one came first.
    NewestOnly,
    ReliableUnordered,
    ReliableOrdered,
}
choices!(SinewDelivery: Delivery { Unreliable, NewestOnly, ReliableUnordered, ReliableOrdered });

/// A channel of your own, which both ends must share.
#[repr(C)]
pub struct SinewChannelConfig {
    pub delivery: MaybeUninit<SinewDelivery>,
    /// It sends only in the room that higher ones leave.
    pub priority: u8,
    /// Zero is the default, here and below: 320 KiB.
    pub max_message_bytes: usize,
    /// 1 MiB if it is reliable, or else 512 KiB.
    pub queue_bytes: usize,
    /// The seconds after which an unreliable message that has not left is dropped: 0.1.
    pub max_wait: f64,
    pub reserved: [u32; 8],
}

impl ToRust<ChannelConfig> for SinewChannelConfig {
    fn to_rust(&self) -> Result<ChannelConfig> {
        self.reserved.check::<Self>()?;
        let mut channel = ChannelConfig::new(self.delivery.to_rust()?).with_priority(self.priority);
        if self.max_message_bytes != 0 {
            channel.max_message_bytes = self.max_message_bytes;
        }
        if self.queue_bytes != 0 {
            channel.queue_bytes = self.queue_bytes;
        }
        if self.max_wait != 0.0 {
            channel.max_wait = self.max_wait.to_rust()?;
        }
        Ok(channel)
    }
}

pub(super) fn link_config(channels: *const SinewChannelConfig, count: usize) -> Result<LinkConfig> {
    Ok(match slice(channels, count)? {
        [] => LinkConfig::default(),
        channels => LinkConfig::new(channels.to_rust()?),
    })
}

/// Why a session ended, or never began.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewReason {
    None,
    /// The client left, with a `code` of the game's.
    Left,
    /// The server sent it away, with a `code`.
    Kicked,
    Stopped,
    /// The same client connected again, with a newer token.
    Replaced,
    TimedOut,
    SessionGone,
    /// The server is full, or refused the token.
    Denied,
    Unreachable,
    TokenExpired,
    /// The server has another version, which is `code`.
    Version,
    /// The two ends have different channels.
    Incompatible,
}

impl SinewReason {
    /// With its code.
    pub(crate) fn new(reason: Reason) -> (Self, u64) {
        match reason {
            Reason::Left(code) => (Self::Left, code.into()),
            Reason::Kicked(code) => (Self::Kicked, code.into()),
            Reason::Stopped => (Self::Stopped, 0),
            Reason::Replaced => (Self::Replaced, 0),
            Reason::TimedOut => (Self::TimedOut, 0),
            Reason::SessionGone => (Self::SessionGone, 0),
            Reason::Denied => (Self::Denied, 0),
            Reason::Unreachable => (Self::Unreachable, 0),
            Reason::TokenExpired => (Self::TokenExpired, 0),
            Reason::Version(version) => (Self::Version, version),
            Reason::Incompatible => (Self::Incompatible, 0),
            _ => (Self::None, 0),
        }
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewLinkEventKind {
    /// There are no more.
    None,
    Connected,
    Message,
    /// The connection has dropped. Reliable messages can still be queued.
    Suspended,
    /// It goes on, with no reliable message lost or repeated.
    Resumed,
    Disconnected,
}

#[repr(C)]
pub struct SinewLinkEvent {
    pub kind: SinewLinkEventKind,
    /// On a server, whose session it is.
    pub client: u64,
    /// A message. Its bytes are lent until the next call that changes the server or the client, other than a send.
    pub channel: u8,
    pub bytes: *const u8,
    pub size: usize,
    pub reason: SinewReason,
    pub code: u64,
    pub reserved: [u32; 8],
}

impl SinewLinkEvent {
    pub(super) fn new(event: Option<(u64, Event<'_>)>) -> Self {
        let mut out = Self {
            kind: SinewLinkEventKind::None,
            client: SINEW_NO_CLIENT,
            channel: 0,
            bytes: std::ptr::null(),
            size: 0,
            reason: SinewReason::None,
            code: 0,
            reserved: Reserved::NEW,
        };
        let Some((client, event)) = event else {
            return out;
        };
        out.client = client;
        out.kind = match event {
            Event::Connected => SinewLinkEventKind::Connected,
            Event::Message(message) => {
                out.channel = message.channel.0;
                (out.bytes, out.size) = (message.bytes.as_ptr(), message.bytes.len());
                SinewLinkEventKind::Message
            }
            Event::Suspended => SinewLinkEventKind::Suspended,
            Event::Resumed => SinewLinkEventKind::Resumed,
            Event::Disconnected(reason) => {
                (out.reason, out.code) = SinewReason::new(reason);
                SinewLinkEventKind::Disconnected
            }
            _ => SinewLinkEventKind::None,
        };
        out
    }
}

/// What a link has measured, in seconds and in bytes a second.
#[repr(C)]
pub struct SinewLinkStats {
    pub round_trip: f64,
    pub jitter: f64,
    /// From 0 to 1.
    pub loss: f32,
    /// What congestion control allows now.
    pub bandwidth: u64,
    pub send_rate: u64,
    pub receive_rate: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    pub packets_sent: u64,
    pub packets_received: u64,
    pub packets_lost: u64,
    pub reserved: [u32; 16],
}
report!(SinewLinkStats: LinkStats {
    round_trip, jitter, loss, bandwidth, send_rate, receive_rate, bytes_sent, bytes_received,
    packets_sent, packets_received, packets_lost,
});

#[repr(C)]
pub struct SinewChannelStats {
    /// What is not yet sent or, if it is reliable, not yet read at the other end.
    pub queued_messages: usize,
    pub queued_bytes: usize,
    /// Unreliable messages that were dropped at this end.
    pub dropped: u64,
    pub reserved: [u32; 16],
}
report!(SinewChannelStats: sinew_link::ChannelStats { queued_messages, queued_bytes, dropped });

pub(super) fn channel_stats(link: &Link, channel: u8) -> Result<SinewChannelStats> {
    let stats = link.channel_stats(Channel(channel));
    Ok(stats
        .ok_or_else(|| invalid(format_args!("there is no channel {channel}")))?
        .to_c())
}

/// Microseconds since the Unix epoch, for any `now`. The system's clock is read once, so it never jumps.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_now() -> u64 {
    static CLOCK: std::sync::LazyLock<sinew_udp::Clock> =
        std::sync::LazyLock::new(sinew_udp::Clock::new);
    CLOCK.now().as_micros() as u64
}
