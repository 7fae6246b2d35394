//! One direction of a bad network, which does the same for the same seed on every target.

use alloc::borrow::ToOwned;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::time::Duration;

use sinew_math::Random;

use crate::ConfigError;
use crate::time::{Micros, micros};

/// What UDP and IPv4 add to a datagram. A bottleneck has to carry it too.
const HEADER_BYTES: u64 = 28;

/// It holds no more datagrams than this, and none that is longer than this.
const MAX_HELD: usize = 65_536;

/// What a network does to the datagrams that go one way. By default, nothing.
///
/// Chances are from 0 to 1, and times are at most an hour.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conditions {
    /// What every datagram takes: half the round trip.
    pub delay: Duration,
    /// Each takes up to this much more, evenly spread, and so may be overtaken.
    pub jitter: Duration,
    /// The chance that one is lost.
    pub loss: f32,
    /// The chance that one starts a burst, in which all are lost.
    pub bursts: f32,
    /// How long a burst lasts.
    pub burst_length: Duration,
    /// The chance that one arrives twice.
    pub duplicates: f32,
    /// The chance that one is held back.
    pub reordering: f32,
    /// For how long.
    pub reordering_delay: Duration,
    /// The chance that one bit of one is flipped.
    pub corruption: f32,
    /// The bottleneck's rate, which 28 bytes of headers on each datagram count against.
    pub bits_per_second: Option<u64>,
    /// A datagram that would wait longer than this at the bottleneck is dropped.
    pub queue: Duration,
}

impl Conditions {
    sinew_state::setters! {
        with_delay => delay: Duration,
        with_jitter => jitter: Duration,
        with_loss => loss: f32,
        with_duplicates => duplicates: f32,
        with_corruption => corruption: f32,
    }

    /// Sets the chance of a burst, and its length.
    #[must_use]
    pub const fn with_bursts(mut self, chance: f32, length: Duration) -> Self {
        (self.bursts, self.burst_length) = (chance, length);
        self
    }

    /// Sets the chance that a datagram is held back, and for how long.
    #[must_use]
    pub const fn with_reordering(mut self, chance: f32, delay: Duration) -> Self {
        (self.reordering, self.reordering_delay) = (chance, delay);
        self
    }

    /// Sets the bottleneck's rate, and the length of its queue.
    #[must_use]
    pub const fn with_bottleneck(mut self, bits_per_second: u64, queue: Duration) -> Self {
        (self.bits_per_second, self.queue) = (Some(bits_per_second), queue);
        self
    }

    pub(super) fn check(&self) -> Result<(), ConfigError> {
        for (setting, chance) in [
            ("`loss`", self.loss),
            ("`bursts`", self.bursts),
            ("`duplicates`", self.duplicates),
            ("`reordering`", self.reordering),
            ("`corruption`", self.corruption),
        ] {
            ConfigError::check(
                setting,
                if (0.0..=1.0).contains(&chance) { 0 } else { 2 },
                0..=1,
            )?;
        }
        for (setting, time) in [
            ("`delay`, in seconds,", self.delay),
            ("`jitter`, in seconds,", self.jitter),
            ("`burst_length`, in seconds,", self.burst_length),
            ("`reordering_delay`, in seconds,", self.reordering_delay),
            ("`queue`, in seconds,", self.queue),
        ] {
            ConfigError::check(setting, time.as_secs(), 0..=3600)?;
        }
        ConfigError::check(
            "`bits_per_second`",
            self.bits_per_second.unwrap_or(1),
            1..=u64::MAX,
        )
    }
}

/// What a simulator was given, and what it did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SimulatorStats {
    /// Datagrams that were sent into it.
    pub datagrams: u64,
    /// Their bytes.
    pub bytes: u64,
    /// Those that were lost by chance or in a burst.
    pub lost: u64,
    /// Those that found the queue full.
    pub overflowed: u64,
}

/// Delays, loses, repeats, reorders and corrupts datagrams. Each has a tag, such as its address.
#[derive(Debug)]
pub struct Simulator<Tag> {
    conditions: Conditions,
    random: Random,
    /// When each arrives, its place in the order sent, and its slot.
    due: BinaryHeap<Reverse<(Micros, u64, usize)>>,
    slots: Vec<(Tag, Vec<u8>)>,
    free: Vec<usize>,
    burst_ends: Micros,
    /// When the bottleneck is next idle, in nanoseconds.
    idle_at: u128,
    stats: SimulatorStats,
}

impl<Tag: Copy> Simulator<Tag> {
    /// A simulator that does nothing until it is given conditions.
    pub fn new(seed: u64) -> Self {
        Self {
            conditions: Conditions::default(),
            random: Random::new(seed),
            due: BinaryHeap::new(),
            slots: Vec::new(),
            free: Vec::new(),
            burst_ends: 0,
            idle_at: 0,
            stats: SimulatorStats::default(),
        }
    }

    /// Two simulators with unrelated chances, for the two directions.
    pub(super) fn pair(seed: u64) -> [Self; 2] {
        let mut seeds = Random::new(seed);
        [(); 2].map(|()| Self::new(seeds.next_u64()))
    }

    /// Changes what happens to datagrams from now on.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits.
    pub fn set_conditions(&mut self, conditions: Conditions) -> Result<(), ConfigError> {
        conditions.check()?;
        self.conditions = conditions;
        Ok(())
    }

    /// What it was given, and what it did.
    pub const fn stats(&self) -> SimulatorStats {
        self.stats
    }

    fn happens(&mut self, chance: f32) -> bool {
        chance > 0.0 && self.random.unit() < chance
    }

    /// Takes a copy of a datagram.
    pub fn send(&mut self, now: Duration, tag: Tag, datagram: &[u8]) {
        self.carry(now, tag, datagram, false);
    }

    /// With `is_sealed`, a corrupted datagram is lost, as it would be under TLS.
    pub(super) fn carry(&mut self, now: Duration, tag: Tag, datagram: &[u8], is_sealed: bool) {
        let (now, conditions) = (micros(now), self.conditions);
        self.stats.datagrams += 1;
        self.stats.bytes += datagram.len() as u64;
        if now >= self.burst_ends && self.happens(conditions.bursts) {
            self.burst_ends = now + micros(conditions.burst_length);
        }
        let is_corrupt = self.happens(conditions.corruption) && !datagram.is_empty();
        if now < self.burst_ends || self.happens(conditions.loss) || (is_corrupt && is_sealed) {
            self.stats.lost += 1;
            return;
        }
        let has_room = self.due.len() < MAX_HELD && datagram.len() <= MAX_HELD;
        let Some(leaves) = self.queue(now, datagram.len()).filter(|_| has_room) else {
            self.stats.overflowed += 1;
            return;
        };
        for _ in 0..=u8::from(self.happens(conditions.duplicates)) {
            let jitter = self.random.next_u64() % (micros(conditions.jitter) + 1);
            let is_held = self.happens(conditions.reordering);
            let held = if is_held {
                micros(conditions.reordering_delay)
            } else {
                0
            };
            let slot = self.free.pop().unwrap_or_else(|| {
                self.slots
                    .push((tag, Vec::with_capacity(crate::MAX_DATAGRAM_BYTES)));
                self.free.reserve(self.slots.len());
                self.slots.len() - 1
            });
            let (own_tag, bytes) = &mut self.slots[slot];
            *own_tag = tag;
            datagram.clone_into(bytes);
            if is_corrupt {
                let bit = self.random.below(8 * bytes.len() as u32);
                bytes[bit as usize / 8] ^= 1 << (bit % 8);
            }
            let arrives = leaves + micros(conditions.delay) + jitter + held;
            self.due
                .push(Reverse((arrives, self.stats.datagrams, slot)));
        }
    }

    /// When a datagram has passed the bottleneck, unless the queue is full.
    fn queue(&mut self, now: Micros, length: usize) -> Option<Micros> {
        let Some(rate) = self.conditions.bits_per_second else {
            return Some(now);
        };
        let now = u128::from(now) * 1_000;
        let start = self.idle_at.max(now);
        (start - now <= self.conditions.queue.as_nanos()).then(|| {
            let bits = 8 * u128::from(length as u64 + HEADER_BYTES);
            self.idle_at = start + bits * 1_000_000_000 / u128::from(rate);
            self.idle_at.div_ceil(1_000) as Micros
        })
    }

    /// Lets the datagrams whose tags pass a test arrive at once, in the order sent.
    pub(super) fn hasten(&mut self, test: impl Fn(Tag) -> bool) {
        let mut due = core::mem::take(&mut self.due).into_vec();
        for Reverse((arrives, _, slot)) in &mut due {
            if test(self.slots[*slot].0) {
                *arrives = 0;
            }
        }
        self.due = due.into();
    }

    /// The next datagram that has arrived by `now`, which stays until it is received.
    pub fn peek(&self, now: Duration) -> Option<(Tag, &[u8])> {
        let &Reverse((arrives, _, slot)) = self.due.peek()?;
        let (tag, bytes) = &self.slots[slot];
        (arrives <= micros(now)).then_some((*tag, bytes))
    }

    /// The next datagram that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<(Tag, &[u8])> {
        self.peek(now)?;
        let Reverse((.., slot)) = self.due.pop()?;
        self.free.push(slot);
        let (tag, bytes) = &self.slots[slot];
        Some((*tag, bytes))
    }
}

/// Copies as much as fits, as a socket does, and says how much.
pub fn copy_out(datagram: &[u8], buffer: &mut [u8]) -> usize {
    let length = datagram.len().min(buffer.len());
    buffer[..length].copy_from_slice(&datagram[..length]);
    length
}
