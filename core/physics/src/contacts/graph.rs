//! The graph whose nodes are bodies and whose edges are pairs of colliders that are near.

use alloc::vec::Vec;

use sinew_math::Vec3;
use sinew_solver::{Color, Contact};
use sinew_state::{Arena, BitSet, PairMap, Pool, Stamped, reusing_clone};

use crate::Body;
use crate::collider::Collider;
use crate::state::Slot;

/// What every step reads of a pair. Either the first collider is a sensor, or the second body is
/// dynamic.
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
    /// Whether it has an entry in [`Graph::surface_velocities`].
    pub slides: bool,
    /// Each collider's index for the material that is touched.
    pub materials: [u16; 2],
}

/// What the narrowphase finds out about a contact, beyond what the solver keeps.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Details {
    pub points: u8,
    pub materials: [u16; 2],
    /// The first collider's, less the second's.
    pub surface_velocity: Vec3,
}

/// Two colliders that met faster than the speed of a hit.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Blow {
    pub key: [(u32, u32); 2],
    pub normal: Vec3,
    pub speed: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub pairs: Pool<Pair>,
    /// By pair slot.
    pub ends: Stamped<Vec<Ends>>,
    pub live_pairs: BitSet,
    /// The pairs that have an awake body, or that must be tested once.
    pub awake_pairs: BitSet,
    /// The pairs that were reported as begun or entered, and not yet as ended or left.
    pub reported: BitSet,
    /// The pairs that pass through one another until they have parted.
    pub passing: BitSet,
    /// The blows of the last step, in the order of their keys.
    pub blows: Vec<Blow>,
    known: Stamped<PairMap<()>>,
    pub contacts: Pool<Contact>,
    /// By contact slot.
    pub touches: Stamped<Vec<Touch>>,
    /// By contact slot, as far as the last that slides.
    surface_velocities: Vec<Vec3>,
    /// The contacts whose colour is an overflow.
    pub overflow_contacts: BitSet,
    /// The contacts that have an awake body. All of their dynamic bodies are awake.
    pub awake_contacts: BitSet,
}

reusing_clone!(Graph {
    pairs,
    ends,
    live_pairs,
    awake_pairs,
    reported,
    passing,
    blows,
    known,
    contacts,
    touches,
    surface_velocities,
    overflow_contacts,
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

#[inline]
pub(crate) fn unordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Graph {
    /// Whether two colliders have a pair, in either order.
    #[inline]
    pub fn has_pair(&self, colliders: [u32; 2]) -> bool {
        self.known.get(unordered(colliders)).is_some()
    }

    pub fn add_pair(&mut self, colliders: [u32; 2], pool: &mut Pool<Collider>) -> u32 {
        self.known.insert(unordered(colliders), ());
        let pair = self.pairs.insert(Pair {
            bodies: colliders.map(|collider| pool[collider].body),
            slack: STALE,
            first_contact: Slot::NONE,
        });
        let ends = &mut *self.ends;
        let next = [0, 1].map(|side| {
            let edge = Slot::some(2 * pair + side);
            let next = core::mem::replace(&mut pool[colliders[side as usize]].first_edge, edge);
            if let Some(next) = next.get() {
                ends[next as usize / 2].previous[next as usize % 2] = edge;
            }
            next
        });
        put(
            ends,
            pair,
            Ends {
                colliders,
                previous: [Slot::NONE; 2],
                next,
            },
        );
        self.live_pairs.set(pair, true);
        self.awake_pairs.set(pair, true);
        self.clear_marks(pair);
        pair
    }

    /// It also makes room for them, so that marking a pair never allocates.
    fn clear_marks(&mut self, pair: u32) {
        for marks in [&mut self.reported, &mut self.passing] {
            marks.set(pair, false);
        }
    }

    pub fn remove_pair(&mut self, pair: u32, arena: &mut Arena<Body>, pool: &mut Pool<Collider>) {
        self.remove_contacts(self.pairs[pair].first_contact, arena);
        let all = &mut *self.ends;
        let ends = all[pair as usize];
        for ((collider, previous), next) in
            ends.colliders.into_iter().zip(ends.previous).zip(ends.next)
        {
            match previous.get() {
                Some(edge) => all[edge as usize / 2].next[edge as usize % 2] = next,
                None => pool[collider].first_edge = next,
            }
            if let Some(edge) = next.get() {
                all[edge as usize / 2].previous[edge as usize % 2] = previous;
            }
        }
        self.known.remove(unordered(ends.colliders));
        self.pairs.remove(pair);
        self.live_pairs.set(pair, false);
        self.awake_pairs.set(pair, false);
    }

    /// Takes the next pair from a collider's list: its slot, and the body at its other end.
    #[inline]
    pub fn next_pair(&self, cursor: &mut Slot) -> Option<(u32, u32)> {
        let edge = cursor.get()?;
        let (pair, side) = (edge / 2, edge as usize % 2);
        *cursor = self.ends[pair as usize].next[side];
        Some((pair, self.pairs[pair].bodies[1 - side]))
    }

    /// A collider's pairs, each with the body at its other end.
    pub fn pairs_of(&self, collider: &Collider) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        let mut cursor = collider.first_edge;
        core::iter::from_fn(move || self.next_pair(&mut cursor))
    }

    /// The slots of a pair's contacts.
    #[inline]
    pub fn contacts_of(&self, pair: u32) -> impl Iterator<Item = u32> {
        self.contacts_from(self.pairs[pair].first_contact)
    }

    #[inline]
    pub fn contacts_from(&self, first: Slot) -> impl Iterator<Item = u32> {
        core::iter::successors(first.get(), |&slot| self.touches[slot as usize].next.get())
    }

    /// The first colour that a pair's bodies have free.
    pub fn free_color(&self, pair: u32, arena: &Arena<Body>) -> Color {
        let [a, b] = self.pairs[pair].bodies.map(|body| &arena[body]);
        if a.is_dynamic() {
            a.colors.free_with(b.colors)
        } else {
            b.colors.free_anchored()
        }
    }

    /// Gives a pair one more contact.
    pub fn add_contact(
        &mut self,
        pair: u32,
        contact: &Contact,
        details: &Details,
        color: Color,
        arena: &mut Arena<Body>,
    ) {
        let bodies @ [a, b] = self.pairs[pair].bodies;
        if !color.is_anchored() {
            arena[a].colors.insert(color);
        }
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
                points: 0,
                color,
                slides: false,
                materials: [0; 2],
            },
        );
        // With this room, the first contact that slides allocates nothing.
        let velocities = &mut self.surface_velocities;
        velocities.reserve(self.touches.len().saturating_sub(velocities.len()));
        self.set_details(slot, details);
        self.overflow_contacts.set(slot, color.is_overflow());
        self.awake_contacts.set(slot, true);
    }

    #[inline]
    pub fn set_details(&mut self, slot: u32, details: &Details) {
        let slides = details.surface_velocity != Vec3::ZERO;
        let (old, new) = (
            &self.touches[slot as usize],
            (details.points, details.materials, slides),
        );
        // While none changes, a snapshot need not copy them.
        if (old.points, old.materials, old.slides) != new {
            let touch = &mut self.touches[slot as usize];
            (touch.points, touch.materials, touch.slides) = new;
        }
        if slides {
            self.surface_velocities
                .resize(self.touches.len(), Vec3::ZERO);
            self.surface_velocities[slot as usize] = details.surface_velocity;
        }
    }

    #[inline]
    pub fn details(&self, slot: u32) -> Details {
        let Touch {
            points,
            materials,
            slides,
            ..
        } = self.touches[slot as usize];
        let surface_velocity = if slides {
            self.surface_velocities[slot as usize]
        } else {
            Vec3::ZERO
        };
        Details {
            points,
            materials,
            surface_velocity,
        }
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
