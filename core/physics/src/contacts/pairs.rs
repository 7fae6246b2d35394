//! Which colliders may have a pair, and the walks and edits that go over a collider's pairs.

use super::{STALE, unordered};
use crate::BodyKind;
use crate::collider::Collider;
use crate::events::{Parting, Party};
use crate::state::{Slot, State};

impl State {
    /// Whether two colliders may touch, or one may sense the other.
    #[inline]
    pub fn may_pair(&self, a: &Collider, b: &Collider) -> bool {
        if a.body == b.body || !a.filter.meets(b.filter) {
            return false;
        }
        if a.is_sensor() || b.is_sensor() {
            return a.is_sensor() != b.is_sensor()
                && (a.kind, b.kind) != (BodyKind::Static, BodyKind::Static);
        }
        (a.kind == BodyKind::Dynamic || b.kind == BodyKind::Dynamic)
            && self.joints.apart.get(unordered([a.body, b.body])).is_none()
    }

    /// Two colliders in the order that their pair has them: a sensor, then what is not dynamic,
    /// then the lower key.
    #[inline]
    pub fn in_pair_order(&self, slots @ [a, b]: [u32; 2]) -> [u32; 2] {
        let [first, second] = slots.map(|slot| {
            let collider = &self.colliders[slot];
            (
                !collider.is_sensor(),
                collider.kind == BodyKind::Dynamic,
                collider.key,
            )
        });
        if first < second { [a, b] } else { [b, a] }
    }

    #[inline]
    pub fn colliders_of_pair(&self, pair: u32) -> [&Collider; 2] {
        self.graph.ends[pair as usize]
            .colliders
            .map(|slot| &self.colliders[slot])
    }

    /// What puts pairs in the order of their ids.
    #[inline]
    pub fn pair_key(&self, pair: u32) -> [(u32, u32); 2] {
        self.colliders_of_pair(pair).map(|collider| collider.key)
    }

    pub fn parties(&self, pair: u32) -> [Party; 2] {
        self.colliders_of_pair(pair)
            .map(|collider| Party::new(self.view(collider)))
    }

    /// Notes for the next events that a pair no longer touches, if it was reported to.
    #[inline]
    pub fn part(&mut self, pair: u32) {
        if self.graph.reported.contains(pair) {
            self.graph.reported.set(pair, false);
            let sensor = self.colliders_of_pair(pair)[0].is_sensor();
            self.partings.push(Parting {
                parties: self.parties(pair),
                sensor,
            });
        }
    }

    pub fn remove_pair(&mut self, pair: u32) {
        self.part(pair);
        self.graph
            .remove_pair(pair, &mut self.bodies, &mut self.colliders);
    }

    /// Calls `visit` with each pair of a collider, which it may remove, and the other body's slot.
    #[inline]
    pub fn for_each_pair(&mut self, collider: u32, mut visit: impl FnMut(&mut Self, u32, u32)) {
        let mut cursor = self.colliders[collider].first_edge;
        while let Some((pair, other)) = self.graph.next_pair(&mut cursor) {
            visit(self, pair, other);
        }
    }

    /// As [`for_each_pair`](Self::for_each_pair), for all of a body's colliders.
    #[inline]
    pub fn for_each_pair_of_body(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32, u32)) {
        self.for_each_collider(body, |state, collider| {
            state.for_each_pair(collider, &mut visit);
        });
    }

    #[inline]
    pub fn has_contact(&self, pair: u32) -> bool {
        self.graph.pairs[pair].first_contact != Slot::NONE
    }

    /// Has the next step test a pair, even if both of its bodies sleep.
    pub fn disturb(&mut self, pair: u32) {
        self.graph.pairs[pair].slack = STALE;
        self.graph.awake_pairs.set(pair, true);
    }

    /// After an edit to a collider: drops the pairs that it may no longer have, and has the next
    /// step test the rest and look for more. What it touches must have been woken.
    pub fn review_pairs(&mut self, collider: u32) {
        self.for_each_pair(collider, |state, pair, _| {
            let (slots, [a, b]) = (
                state.graph.ends[pair as usize].colliders,
                state.colliders_of_pair(pair),
            );
            // A colour is for two dynamic bodies, or for one.
            let anchored = a.kind != BodyKind::Dynamic;
            let colored = state
                .graph
                .contacts_of(pair)
                .all(|slot| state.graph.touches[slot as usize].color.is_anchored() == anchored);
            if state.may_pair(a, b) && state.in_pair_order(slots) == slots && colored {
                state.disturb(pair);
            } else {
                state.remove_pair(pair);
            }
        });
        self.broadphase.changed.set(collider, true);
    }
}
