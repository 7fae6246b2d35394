//! One end of a link: messages in and packets out, and the other way round.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::time::Duration;

use sinew_state::Counter16;

use crate::channel::Lane;
use crate::flow::{Bitmap, Flow, Receipts, Totals};
use crate::time::{Micros, duration, micros};
use crate::wire::{Frame, FrameKind, Header, Opening, Reader, Writer};
use crate::{Channel, ChannelConfig, ChannelStats, ConfigError, LinkConfig, MAX_DATAGRAM_BYTES};
use crate::{PacketError, SendError, ShortBuffer};

/// The least room in which a link can write any packet.
pub const MIN_PACKET_BYTES: usize = 1_050;

/// A message that has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message<'a> {
    /// The channel that it was sent on.
    pub channel: Channel,
    /// Exactly what was sent.
    pub bytes: &'a [u8],
}

impl<'a> Message<'a> {
    /// One that came by some other way than a link.
    pub const fn new(channel: Channel, bytes: &'a [u8]) -> Self {
        Self { channel, bytes }
    }
}

/// What a link has measured. Sizes are before encryption, and rates are in bytes a second.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkStats {
    /// The smoothed round trip, the wait for each end's next poll included. It is 100 ms until one
    /// is measured.
    pub round_trip: Duration,
    /// The least round trip of late: the path with no queue.
    pub base_round_trip: Duration,
    /// The mean change from one round trip to the next.
    pub jitter: Duration,
    /// The share of about the last 128 packets sent that was lost, from 0 to 1.
    pub loss: f32,
    /// The rate that congestion control allows now. It grows only while it is used.
    pub bandwidth: u64,
    /// The rate sent, over the last half second.
    pub send_rate: u64,
    /// The rate that was sent and has been acked.
    pub delivery_rate: u64,
    /// The rate received.
    pub receive_rate: u64,
    /// Bytes that are neither acked nor lost.
    pub bytes_in_flight: u64,
    /// Bytes sent in all.
    pub bytes_sent: u64,
    /// Bytes received in all.
    pub bytes_received: u64,
    /// Packets sent in all.
    pub packets_sent: u64,
    /// Packets received in all.
    pub packets_received: u64,
    /// Packets sent that were never acked.
    pub packets_lost: u64,
    /// Packets received that were malformed or repeats.
    pub packets_dropped: u64,
}

/// Channels, acks, fragments and congestion control, with no handshake and no encryption.
///
/// [`Server`](crate::Server) and [`Client`](crate::Client) have one for each session. Use it alone
/// over something that already connects two ends, and never alters a packet.
///
/// ```
/// use core::time::Duration;
/// use sinew_link::{Channel, Link, LinkConfig};
///
/// let (config, now) = (LinkConfig::default(), Duration::ZERO);
/// let (mut here, mut there) = (Link::new(&config, now)?, Link::new(&config, now)?);
/// here.send(Channel::ORDERED, b"hello")?;
///
/// let mut packet = [0; 1200];
/// while let Some(length) = here.poll_packet(&mut packet)? {
///     there.handle_packet(&packet[..length])?;
/// }
/// assert_eq!(there.receive().unwrap().bytes, b"hello");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Link {
    lanes: Vec<Lane>,
    /// How many of them are the application's. A session has one more of its own.
    public: usize,
    /// A bit for each of those that has a message to hand over.
    readable: u32,
    /// Their indices, by falling priority, and among equals by whose turn it is.
    order: Vec<u8>,
    flow: Flow,
    receipts: Receipts,
    totals: Totals,
}

impl Link {
    /// A link with nothing sent or received.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits.
    pub fn new(config: &LinkConfig, now: Duration) -> Result<Self, ConfigError> {
        config.check()?;
        Ok(Self::with_extra(config, None, micros(now)))
    }

    /// A link from a checked configuration, with one more channel that the application cannot see.
    pub(crate) fn with_extra(
        config: &LinkConfig,
        extra: Option<ChannelConfig>,
        now: Micros,
    ) -> Self {
        let configs = config.channels.iter().copied().chain(extra).enumerate();
        let lanes: Vec<_> = configs
            .map(|(index, config)| Lane::new(index as u8, config))
            .collect();
        let mut order: Vec<_> = (0..lanes.len() as u8).collect();
        order.sort_by_key(|&index| Reverse(lanes[usize::from(index)].priority()));
        Self {
            lanes,
            public: config.channels.len(),
            readable: 0,
            order,
            flow: Flow::new(now),
            receipts: Receipts::default(),
            totals: Totals::default(),
        }
    }

    pub(crate) fn extra(&mut self) -> &mut Lane {
        &mut self.lanes[self.public]
    }

    /// Queues a copy of a message.
    ///
    /// # Errors
    ///
    /// If there is no such channel, the message is too long for it, or its queue is full.
    #[inline]
    pub fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        (self.lanes[..self.public].get_mut(usize::from(channel.0)))
            .ok_or(SendError::NoChannel(channel.0))?
            .send(message)
    }

    #[inline]
    pub(crate) const fn has_message(&self) -> bool {
        self.readable != 0
    }

    /// The next message that has arrived, from the first channel that has one.
    #[inline]
    pub fn receive(&mut self) -> Option<Message<'_>> {
        let index = self.readable.trailing_zeros();
        let (bytes, has_more) = self.lanes.get_mut(index as usize)?.receive()?;
        if !has_more {
            self.readable &= self.readable - 1;
        }
        let channel = Channel(index as u8);
        Some(Message { channel, bytes })
    }

    /// Moves the clock. Call it once a tick, before the packets that have come are handled. A time
    /// that is earlier than the last counts as the last.
    pub fn advance(&mut self, now: Duration) {
        self.flow.advance(micros(now));
        let (now, totals) = (self.flow.now(), &mut self.totals);
        for rate in [&mut totals.sent, &mut totals.received, &mut totals.acked] {
            rate.advance(now);
        }
        for lane in &mut self.lanes {
            lane.expire(now);
        }
    }

    /// Takes in a packet from the other end.
    ///
    /// # Errors
    ///
    /// If it is malformed or a repeat.
    pub fn handle_packet(&mut self, packet: &[u8]) -> Result<(), PacketError> {
        let (sequence, header, mut frames) = self
            .check(packet)
            .inspect_err(|_| self.totals.packets_dropped += 1)?;
        let now = self.flow.now();
        self.receipts.insert(sequence, &header, now, self.flow.poll);
        self.receipts.owes_ack |= !frames.0.is_empty();
        self.totals.packets_received += 1;
        self.totals.received.total += packet.len() as u64;
        if let Some(ack) = &header.ack {
            self.flow.on_ack(ack, &mut self.lanes, &mut self.totals);
        }
        while let Some((index, frame)) = Frame::read(&mut frames) {
            let lane = &mut self.lanes[usize::from(index)];
            lane.handle(now, frame);
            let is_readable = usize::from(index) < self.public && lane.has_message();
            self.readable |= u32::from(is_readable) << index;
        }
        Ok(())
    }

    /// Reads a packet to its end before any of it takes effect.
    fn check<'a>(&self, packet: &'a [u8]) -> Result<(u64, Header<'a>, Reader<'a>), PacketError> {
        let mut reader = Reader(packet);
        let header = Header::read(&mut reader)
            .filter(|header| {
                !header
                    .ack
                    .is_some_and(|ack| self.flow.is_from_the_future(&ack))
            })
            .ok_or(PacketError::Malformed)?;
        let (sequence, frames) = (self.receipts.admit(header.sequence)?, reader);
        while !reader.0.is_empty() {
            Frame::read(&mut reader)
                .filter(|(lane, frame)| {
                    (self.lanes.get(usize::from(*lane))).is_some_and(|lane| lane.allows(frame))
                })
                .ok_or(PacketError::Malformed)?;
        }
        Ok((sequence, header, frames))
    }

    /// Writes the next packet to send, and gives its length. Call it until it gives `None`.
    ///
    /// A packet is no longer than `buffer`, or than 1,200 bytes.
    ///
    /// # Errors
    ///
    /// If `buffer` is shorter than [`MIN_PACKET_BYTES`].
    pub fn poll_packet(&mut self, buffer: &mut [u8]) -> Result<Option<usize>, ShortBuffer> {
        if buffer.len() < MIN_PACKET_BYTES {
            return Err(ShortBuffer);
        }
        let (flow, lanes) = (&mut self.flow, &mut self.lanes[..]);
        flow.find_losses(lanes, &mut self.totals);
        let allowance = if lanes.iter_mut().any(Lane::has_data) {
            flow.allowance()
        } else {
            0
        };
        let wants_probe = flow.wants_probe();
        if allowance == 0
            && !wants_probe
            && !self.receipts.owes_ack
            && !lanes.iter().any(Lane::owes_taken)
        {
            return Ok(None);
        }

        let mut bitmap: Bitmap = [0; _];
        let header = Header {
            sequence: Counter16::narrow(flow.history.next_sequence()),
            waiting: flow.history.packets.len(),
            ack: self.receipts.take_ack(flow.now(), &mut bitmap),
        };
        let mut writer = Writer::new(buffer);
        writer.limit(MAX_DATAGRAM_BYTES);
        header.write(&mut writer);
        let frames_start = writer.length();
        for lane in &mut *lanes {
            lane.write_taken(&mut writer, &mut flow.history.cargo);
        }
        let data_start = writer.length();
        writer.limit(allowance.max(1));
        self.write_data(&mut writer);
        let allowance = (writer.length() > data_start).then_some(allowance);
        if writer.length() == frames_start && wants_probe {
            Opening(FrameKind::Ping, 0, &[]).write(&mut writer);
        }

        let (length, wants_ack) = (writer.length(), writer.length() > frames_start);
        if !wants_ack && header.ack.is_none() {
            return Ok(None);
        }
        self.flow
            .on_sent(length, wants_ack, allowance, &mut self.lanes);
        self.totals.packets_sent += 1;
        self.totals.sent.total += length as u64;
        Ok(Some(length))
    }

    /// Lets each channel write what fits. The first to do so goes behind its equals.
    fn write_data(&mut self, writer: &mut Writer<'_>) {
        let (start, mut first) = (writer.length(), None);
        for (turn, &lane) in self.order.iter().enumerate() {
            self.lanes[usize::from(lane)].write_data(writer, &mut self.flow.history.cargo);
            first = first.or((writer.length() > start).then_some(turn));
        }
        if let Some(turn) = first {
            let priority = |lane: &u8| self.lanes[usize::from(*lane)].priority();
            let (own, later) = (priority(&self.order[turn]), &mut self.order[turn..]);
            let equals = later.partition_point(|lane| priority(lane) == own);
            later[..equals].rotate_left(1);
        }
    }

    /// Starts on a new path, with the channels as they are. Both ends must do so, and neither may be
    /// given a packet from before. Reliable messages still arrive exactly once.
    pub fn restart(&mut self) {
        self.flow.restart(&mut self.lanes);
        self.receipts = Receipts::default();
    }

    /// What it has measured.
    pub fn stats(&self) -> LinkStats {
        let (round_trip, totals) = (&self.flow.round_trip, &self.totals);
        LinkStats {
            round_trip: duration(round_trip.smoothed),
            base_round_trip: duration(round_trip.base()),
            jitter: duration(round_trip.jitter),
            loss: totals.loss as f32 / 65_536.0,
            bandwidth: self.flow.bandwidth(),
            send_rate: totals.sent.per_second,
            delivery_rate: totals.acked.per_second,
            receive_rate: totals.received.per_second,
            bytes_in_flight: self.flow.history.in_flight,
            bytes_sent: totals.sent.total,
            bytes_received: totals.received.total,
            packets_sent: totals.packets_sent,
            packets_received: totals.packets_received,
            packets_lost: totals.packets_lost,
            packets_dropped: totals.packets_dropped,
        }
    }

    /// The state of a channel's queues, if there is such a channel.
    pub fn channel_stats(&self, channel: Channel) -> Option<ChannelStats> {
        Some(
            self.lanes[..self.public]
                .get(usize::from(channel.0))?
                .stats(),
        )
    }

    pub(crate) const fn round_trip(&self) -> Micros {
        self.flow.round_trip.smoothed
    }
}
