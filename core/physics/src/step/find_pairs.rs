//! Makes a pair for each two fat boxes that have come to overlap.

use alloc::vec::Vec;

use sinew_bvh::Tree;
use sinew_jobs::Team;

use super::{per_thread, prepare};
use crate::BodyKind;
use crate::state::State;

/// Colliders in one task.
const GRAIN: usize = 32;

/// One thread's finds, on a cache line of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Found(Vec<[u32; 2]>);

#[derive(Debug, Default)]
pub(super) struct FindPairs {
    changed: Vec<u32>,
    found: Vec<Found>,
}

impl FindPairs {
    pub fn run(&mut self, state: &mut State, team: &mut Team<'_>) {
        prepare(&mut self.changed, state.colliders.slots().len());
        self.changed.extend(state.broadphase.changed.iter());
        let found = per_thread(&mut self.found, team);
        team.for_each_chunk_with(&mut self.changed, GRAIN, found, |_, changed, found| {
            for &slot in &*changed {
                look_around(state, slot, &mut found.0);
            }
        });
        state.broadphase.changed.clear();

        for &colliders in found.iter().flat_map(|found| &found.0) {
            let bodies = colliders.map(|collider| state.colliders[collider].body);
            state.graph.add_pair(colliders, bodies, &mut state.bodies);
        }
        for found in found {
            prepare(&mut found.0, state.graph.pairs.slots().len());
        }
    }
}

fn look_around(state: &State, slot: u32, found: &mut Vec<[u32; 2]>) {
    let State {
        broadphase,
        colliders,
        graph,
        ..
    } = state;
    let this = &colliders[slot];
    let mut meet = |other_slot: u32| {
        // When both have changed, both look, and the lower slot keeps the find.
        let theirs = other_slot <= slot && broadphase.changed.contains(other_slot);
        if theirs || graph.has_pair([slot, other_slot]) {
            return;
        }
        let other = &colliders[other_slot];
        let (dynamic, other_dynamic) = (
            this.kind == BodyKind::Dynamic,
            other.kind == BodyKind::Dynamic,
        );
        if this.body != other.body && (dynamic || other_dynamic) {
            let first = (dynamic, this.key) < (other_dynamic, other.key);
            found.push(if first {
                [slot, other_slot]
            } else {
                [other_slot, slot]
            });
        }
    };
    broadphase
        .moving
        .query(&this.fat_bounds, |other, _| meet(other));
    if this.kind == BodyKind::Dynamic {
        broadphase
            .fixed
            .query(&this.fat_bounds, |other, _| meet(other));
    }
}
