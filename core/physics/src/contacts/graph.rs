//! The graph whose nodes are bodies and whose edges are pairs of colliders that are near.

use alloc::vec::Vec;

use sinew_solver::{Color, Contact};
use sinew_state::{Arena, BitSet, Pool, reusing_clone};

use super::pair_set::PairSet;
use crate::Body;
use crate::state::Slot;

/// What every step reads of a pair. The second body is dynamic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub bodies: [u32; 2],
    /// How much further the bodies may travel, together, before the pair is tested again.
    pub slack: f32,
    pub first_contact: Slot,
}

/// The slack of a pair that must be tested.
pub(crate) const STALE: f32 = -1.0;

/// The rest of a pair. An *edge* is one end of it: twice its slot, plus the side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ends {
    pub colliders: [u32; 2],
    previous: [Slot; 2],
    next: [Slot; 2],
}

/// What goes with a solver [`Contact`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub bodies: [u32; 2],
    pub pair: u32,
    /// The pair's next contact.
    pub next: Slot,
    /// Its place among the pair's contacts.
    pub ordinal: u8,
    pub points: u8,
    pub color: Color,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub pairs: Pool<Pair>,
    /// By pair slot.
    pub ends: Vec<Ends>,
    pub live_pairs: BitSet,
    /// The pairs that have an awake body, or that must be tested once.
    pub awake_pairs: BitSet,
    known: PairSet,
    pub contacts: Pool<Contact>,
    /// By contact slot.
    pub touches: Vec<Touch>,
    /// The contacts that have an awake body. All of their dynamic bodies are awake.
    pub awake_contacts: BitSet,
}

reusing_clone!(Graph {
    pairs,
    ends,
    live_pairs,
    awake_pairs,
    known,
    contacts,
    touches,
    awake_contacts
});

/// Writes the record that runs beside a pool's slot.
#[inline]
pub(crate) fn put<T>(records: &mut Vec<T>, slot: u32, record: T) {
    match records.get_mut(slot as usize) {
        Some(old) => *old = record,
        None => records.push(record),
    }
}

impl Graph {
    /// Whether two colliders have a pair, in either order.
    #[inline]
    pub fn has_pair(&self, colliders: [u32; 2]) -> bool {
        self.known.contains(colliders)
    }

    pub fn add_pair(&mut self, colliders: [u32; 2], bodies: [u32; 2], arena: &mut Arena<Body>) {
        if !self.known.has_room_for(self.pairs.len() + 1) {
            self.known.reset(self.pairs.len() + 1);
            for pair in self.live_pairs.iter() {
                self.known.insert(self.ends[pair as usize].colliders);
            }
        }
        self.known.insert(colliders);

        let pair = self.pairs.insert(Pair {
            bodies,
            slack: STALE,
            first_contact: Slot::NONE,
        });
        let next = [0, 1].map(|side| {
            let edge = Slot::some(2 * pair + side);
            let next = core::mem::replace(&mut arena[bodies[side as usize]].first_edge, edge);
            if let Some(next) = next.get() {
                self.ends[next as usize / 2].previous[next as usize % 2] = edge;
            }
            next
        });
        put(
            &mut self.ends,
            pair,
            Ends {
                colliders,
                previous: [Slot::NONE; 2],
                next,
            },
        );
        self.live_pairs.set(pair, true);
        self.awake_pairs.set(pair, true);
    }

    pub fn remove_pair(&mut self, pair: u32, arena: &mut Arena<Body>) {
        let Pair {
            bodies,
            first_contact,
            ..
        } = self.pairs[pair];
        self.remove_contacts(first_contact, arena);
        let ends = self.ends[pair as usize];
        for ((body, previous), next) in bodies.into_iter().zip(ends.previous).zip(ends.next) {
            match previous.get() {
                Some(edge) => self.ends[edge as usize / 2].next[edge as usize % 2] = next,
                None => arena[body].first_edge = next,
            }
            if let Some(edge) = next.get() {
                self.ends[edge as usize / 2].previous[edge as usize % 2] = previous;
            }
        }
        self.known.remove(ends.colliders);
        self.pairs.remove(pair);
        self.live_pairs.set(pair, false);
        self.awake_pairs.set(pair, false);
    }

    /// Takes the next pair from a body's list: its slot, and the body at its other end.
    #[inline]
    pub fn next_pair(&self, cursor: &mut Slot) -> Option<(u32, u32)> {
        let edge = cursor.get()?;
        let (pair, side) = (edge / 2, edge as usize % 2);
        *cursor = self.ends[pair as usize].next[side];
        Some((pair, self.pairs[pair].bodies[1 - side]))
    }

    /// The slots of a pair's contacts.
    #[inline]
    pub fn contacts_of(&self, pair: u32) -> impl Iterator<Item = u32> {
        core::iter::successors(self.pairs[pair].first_contact.get(), |&slot| {
            self.touches[slot as usize].next.get()
        })
    }

    /// Gives a pair one more contact, in the first colour that its bodies have free.
    pub fn add_contact(
        &mut self,
        pair: u32,
        contact: &Contact,
        points: u8,
        arena: &mut Arena<Body>,
    ) {
        let bodies @ [a, b] = self.pairs[pair].bodies;
        let color = if arena[a].is_dynamic() {
            let color = arena[a].colors.free_with(arena[b].colors);
            arena[a].colors.insert(color);
            color
        } else {
            arena[b].colors.free_anchored()
        };
        arena[b].colors.insert(color);

        let slot = self.contacts.insert(*contact);
        let ordinal = if let Some(last) = self.contacts_of(pair).last() {
            self.touches[last as usize].next = Slot::some(slot);
            self.touches[last as usize].ordinal + 1
        } else {
            self.pairs[pair].first_contact = Slot::some(slot);
            0
        };
        put(
            &mut self.touches,
            slot,
            Touch {
                bodies,
                pair,
                next: Slot::NONE,
                ordinal,
                points,
                color,
            },
        );
        self.awake_contacts.set(slot, true);
    }

    /// Frees a contact and those after it. The caller has already cut the link to it.
    #[inline]
    pub fn remove_contacts(&mut self, mut next: Slot, arena: &mut Arena<Body>) {
        while let Some(slot) = next.get() {
            let touch = self.touches[slot as usize];
            for body in touch.bodies {
                arena[body].colors.remove(touch.color);
            }
            self.contacts.remove(slot);
            self.awake_contacts.set(slot, false);
            next = touch.next;
        }
    }

    /// Puts a pair and its contacts among those that steps look at, or takes them out.
    pub fn set_pair_awake(&mut self, pair: u32, awake: bool) {
        self.awake_pairs.set(pair, awake);
        let mut next = self.pairs[pair].first_contact;
        while let Some(slot) = next.get() {
            self.awake_contacts.set(slot, awake);
            next = self.touches[slot as usize].next;
        }
    }
}
