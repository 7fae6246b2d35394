//! Islands of bodies that touch, which fall asleep and wake together.
//!
//! Islands are not stored. They are found among the awake contacts when some body is ready to
//! sleep, and along the sleeping contacts when one is woken. So they are always exact, never need
//! splitting, and add nothing to a snapshot.

use alloc::vec::Vec;

use sinew_math::Vec3;

use super::{Solve, prepare};
use crate::BodyKind;
use crate::contacts::STALE;
use crate::state::{Slot, State};

/// Islands are looked for in one step out of this many.
const INTERVAL: u64 = 4;

#[derive(Debug, Default)]
pub(crate) struct Sleep {
    /// A union-find forest over the solver's indices. Whatever must stay awake is joined to 0.
    parents: Vec<u32>,
    pending: Vec<u32>,
}

impl Sleep {
    pub(super) fn run(&mut self, state: &mut State, solve: &Solve) {
        prepare(&mut self.pending, state.bodies.slot_count());
        prepare(&mut self.parents, state.bodies.slot_count() + 1);
        let settings = state.settings;
        if !settings.sleep || !state.tick.is_multiple_of(INTERVAL) {
            return;
        }
        self.parents.push(0);
        self.parents
            .extend((1..).zip(&solve.bodies).map(|(index, &slot)| {
                let body = &state.bodies[slot];
                let ready =
                    body.is_dynamic() && body.rest > 0.0 && body.rest >= settings.sleep_delay;
                if ready { index } else { 0 }
            }));
        if self.parents.iter().all(|&parent| parent == 0) {
            return;
        }

        // Index 0 in a link is something still, which joins nothing.
        for link in solve.links.iter().filter(|link| link.bodies[0] != 0) {
            let [a, b] = link.bodies.map(|index| self.root(index));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        for (index, &slot) in (1..).zip(&solve.bodies) {
            if self.root(index) != 0 {
                rest(state, slot);
            }
        }
    }

    fn root(&mut self, mut index: u32) -> u32 {
        while self.parents[index as usize] != index {
            let grandparent = self.parents[self.parents[index as usize] as usize];
            self.parents[index as usize] = grandparent;
            index = grandparent;
        }
        index
    }

    /// Wakes a dynamic or kinematic body and all that it touches, and starts its rest anew.
    pub fn wake(&mut self, state: &mut State, slot: u32) {
        state.bodies[slot].rest = 0.0;
        self.rouse(state, slot);
        while let Some(slot) = self.pending.pop() {
            let mut cursor = state.bodies[slot].first_edge;
            while let Some((pair, other)) = state.graph.next_pair(&mut cursor) {
                state.graph.set_pair_awake(pair, true);
                if state.graph.pairs[pair].first_contact != Slot::NONE
                    && state.bodies[other].is_dynamic()
                {
                    self.rouse(state, other);
                }
            }
        }
    }

    /// Wakes the dynamic bodies that a body touches.
    pub fn wake_neighbours(&mut self, state: &mut State, slot: u32) {
        let mut cursor = state.bodies[slot].first_edge;
        while let Some((pair, other)) = state.graph.next_pair(&mut cursor) {
            if state.graph.pairs[pair].first_contact != Slot::NONE
                && state.bodies[other].is_dynamic()
            {
                self.wake(state, other);
            }
        }
    }

    /// Wakes a body if it can move: always a dynamic one, and a kinematic one that has a velocity.
    /// A kinematic one that has none is put to sleep.
    pub fn stir(&mut self, state: &mut State, slot: u32) {
        let body = &state.bodies[slot];
        match body.kind {
            BodyKind::Kinematic if !body.has_velocity() && body.awake => rest(state, slot),
            BodyKind::Kinematic if !body.has_velocity() => {}
            BodyKind::Dynamic | BodyKind::Kinematic => self.wake(state, slot),
            BodyKind::Static => {}
        }
    }

    fn rouse(&mut self, state: &mut State, slot: u32) {
        let body = &mut state.bodies[slot];
        if !body.awake {
            (body.awake, body.rest) = (true, 0.0);
            state.awake.set(slot, true);
            self.pending.push(slot);
        }
    }
}

/// Puts one body to sleep. No step will charge its last travel to its pairs, so they go stale.
fn rest(state: &mut State, slot: u32) {
    let body = &mut state.bodies[slot];
    (body.awake, body.velocity, body.angular_velocity) = (false, Vec3::ZERO, Vec3::ZERO);
    state.awake.set(slot, false);
    state.travel[slot as usize] = 0.0;
    let mut cursor = body.first_edge;
    while let Some((pair, other)) = state.graph.next_pair(&mut cursor) {
        state.graph.pairs[pair].slack = STALE;
        state
            .graph
            .set_pair_awake(pair, state.awake.contains(other));
    }
}
