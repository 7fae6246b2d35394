//! What one client has been sent of each entity, and what it has acknowledged.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use sinew_state::BitSet;

use crate::Role;
use crate::authority::{Changes, Table};
use crate::schema::View;

/// Ticks after which a message with no answer counts as lost.
const PATIENCE: u64 = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Presence {
    #[default]
    Absent,
    Present,
    /// Its removal has not been acknowledged.
    Leaving,
}

/// One entity, for one client.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    /// Messages from before this tick say nothing of what the client has now.
    pub since: u64,
    pub sent: u64,
    pub acked: u64,
    /// Bit n says that the client has its state as of n ticks before `acked`. With none, it gets it whole.
    pub acks: u64,
    pub generation: u32,
    pub priority: f32,
    pub weight: f32,
    pub presence: Presence,
    pub role: Role,
    /// The role that its place among the client's surroundings calls for.
    pub wanted: Role,
    pub view: View,
    /// Whether the client may take it for predicted. Then it is in each tick's first part until acked.
    pub is_urgent: bool,
}

impl Entry {
    pub fn restart(&mut self, tick: u64) {
        (self.since, self.acked, self.acks) = (tick, 0, 0);
    }

    /// Whether the client certainly has the state that the entity was in at this tick.
    #[inline]
    pub fn knows(&self, changes: Changes, tick: u64) -> bool {
        // The last tick, up to `tick`, whose bit is set.
        let latest = |newest: u64, bits: u64| {
            let skipped = newest.saturating_sub(tick);
            let bits = bits.unbounded_shr(skipped.min(64) as u32);
            (bits != 0).then(|| (newest - skipped).saturating_sub(bits.trailing_zeros().into()))
        };
        let changed = latest(changes.last, changes.recent);
        latest(self.acked, self.acks)
            .is_some_and(|had| had >= changed.unwrap_or(changes.last.saturating_sub(64)))
    }

    /// Notes that the client has the state of `tick`, and of all ticks since the last if it was still.
    #[inline]
    pub fn learn(&mut self, tick: u64, was_still: bool) {
        if tick > self.acked {
            let shift = (tick - self.acked).min(64) as u32;
            let new = if was_still {
                !u64::MAX.unbounded_shl(shift)
            } else {
                1
            };
            (self.acked, self.acks) = (tick, self.acks.unbounded_shl(shift) | new);
        } else {
            self.acks |= 1_u64.unbounded_shl((self.acked - tick).min(64) as u32);
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Flight {
    tick: u64,
    /// How many entities each of its two lists has.
    entities: [usize; 2],
    is_last: bool,
    is_acked: bool,
}

#[derive(Debug, Default)]
pub(super) struct Knowledge {
    pub entries: Vec<Entry>,
    /// The entities that have something to be sent.
    pub pending: BitSet,
    /// Within one review: the leaders whose groups it has yet to judge, and the members that go whole.
    pub unjudged: BitSet,
    pub whole: BitSet,
    /// The newest tick of which any message has been acknowledged.
    pub frontier: u64,
    /// How many messages have been settled, as lost or as taken. They are numbered from one.
    settled: u64,
    flights: VecDeque<Flight>,
    /// The entities in those messages.
    pub cargo: VecDeque<u32>,
    /// The newest tick that was acknowledged whole, and its roll.
    pub roll: (u64, Vec<u32>),
    /// The roll of the tick that is being settled, and whether any part of that was lost.
    next_roll: Vec<u32>,
    has_hole: bool,
}

impl Knowledge {
    pub fn last_sequence(&self) -> u64 {
        self.settled + self.flights.len() as u64
    }

    /// Notes a message that holds the last so many of the cargo.
    pub fn launch(&mut self, tick: u64, entities: [usize; 2], is_last: bool) {
        self.flights.push_back(Flight {
            tick,
            entities,
            is_last,
            is_acked: false,
        });
    }

    pub fn acknowledge(&mut self, newest: u64, missed: u64) {
        for back in (0..=48).filter(|back| missed << 1 >> back & 1 == 0) {
            let Some(place) = newest.checked_sub(self.settled + 1 + back) else {
                break;
            };
            if let Some(flight) = self.flights.get_mut(place as usize) {
                flight.is_acked = true;
                self.frontier = self.frontier.max(flight.tick);
            }
        }
    }

    /// A client takes nothing older than it has, so what is behind the frontier and not acked is lost.
    pub fn settle(&mut self, table: &Table, now: u64) {
        let horizon = self.frontier.max(now.saturating_sub(PATIENCE));
        while let Some(flight) = (self.flights).pop_front_if(|it| it.is_acked || it.tick < horizon)
        {
            self.settled += 1;
            let [urgent, others] = flight.entities;
            (self.next_roll).extend(self.cargo.range(urgent..urgent + others));
            self.has_hole |= !flight.is_acked;
            if flight.is_last {
                if !core::mem::take(&mut self.has_hole) {
                    self.roll.0 = flight.tick;
                    self.roll.1.clone_from(&self.next_roll);
                }
                self.next_roll.clear();
            }
            for index in self.cargo.drain(..urgent + others) {
                let entry = &mut self.entries[index as usize];
                if flight.tick < entry.since || entry.presence == Presence::Absent {
                    continue;
                }
                if !flight.is_acked {
                    let changed = table.changes[entry.view.index()][index as usize].last;
                    if entry.sent == flight.tick && entry.acked < changed.max(entry.since) {
                        self.pending.set(index, true);
                    }
                } else if entry.presence == Presence::Leaving {
                    (entry.presence, entry.is_urgent) = (Presence::Absent, false);
                    self.pending.set(index, false);
                } else {
                    entry.learn(flight.tick, false);
                    entry.is_urgent = entry.view.predicts();
                }
            }
        }
    }
}
