//! Moves many leaves at once: refits what stays together, and reinserts what does not.

use sinew_math::simd::Simd;
use sinew_math::{Aabb, dispatch};

use super::node::{Entry, Place, cost};
use super::store::Store;
use super::{LeafId, split, without_negative_zeros};
use crate::query::WIDTH;

/// A leaf whose move would multiply its node's cost by more than this is reinserted at once.
const LEAP: f32 = 2.0;

/// A node whose cost has crept up by more than this since it was settled gives up its worst entry.
const WEAR: f32 = 1.25;

impl Store {
    /// The leaves must be live, and their boxes in range.
    pub fn update(&mut self, moves: &[(LeafId, Aabb)], reshape: bool) {
        for (leaf, bounds) in moves {
            let Ok(&place) = self.leaves.get(leaf.0) else {
                continue;
            };
            let (node, bounds) = (place.node(), without_negative_zeros(bounds));
            if reshape && self.is_leap(node, &bounds) {
                let entry = self.remove(place);
                self.insert(Entry { bounds, ..entry }, 0);
            } else {
                self.nodes[node as usize].set_bounds(place.lane(), &bounds);
                self.enqueue(node);
            }
        }
        dispatch!(self.simd_level, simd => self.refit_queue(simd, reshape));
        for at in 0..self.worn.len() {
            self.repair(self.worn[at]);
        }
        self.worn.clear();
    }

    #[inline(always)]
    fn is_leap(&self, node: u32, bounds: &Aabb) -> bool {
        let home = self.recorded(node);
        cost(&home.union(bounds)) > LEAP * cost(&home)
    }

    #[inline(always)]
    fn enqueue(&mut self, node: u32) {
        if !core::mem::replace(&mut self.notes[node as usize].is_queued, true) {
            self.queue.push(node);
        }
    }

    /// Refits the queued nodes and their ancestors, a level at a time, and lists the worn ones.
    #[inline(always)]
    fn refit_queue<S: Simd>(&mut self, simd: S, reshape: bool) {
        // Reinsertions may have freed a queued node, or made it anew at another level.
        let notes = &mut self.notes;
        self.queue.retain(|&node| {
            let note = &mut notes[node as usize];
            note.is_queued = note.count > 0 && note.level == 0;
            note.is_queued
        });

        let mut at = 0;
        while let Some(&node) = self.queue.get(at) {
            at += 1;
            self.notes[node as usize].is_queued = false;
            let bounds = self.nodes[node as usize].whole(simd);
            let has_changed = bounds != self.recorded(node);
            if has_changed {
                self.record(node, &bounds);
                if let Some(above) = self.parent(node) {
                    self.enqueue(above.node());
                    self.stir(above.node(), 1);
                }
            }
            let (cost, settled) = (cost(&bounds), &mut self.notes[node as usize].settled_cost);
            *settled = sinew_math::min(cost, *settled);
            if reshape && (cost > WEAR * *settled || self.is_due(node)) {
                self.worn.push(node);
            }
        }
        self.queue.clear();
    }

    /// Reinserts the entry that does most to enlarge a node, if that is still worn.
    fn repair(&mut self, node: u32) {
        let note = self.note(node);
        if note.count > 0 && self.is_due(node) {
            self.regroup(node);
        }
        let is_live = note.count > 0 && self.parent(node).is_some();
        if !is_live || cost(&self.recorded(node)) <= WEAR * note.settled_cost {
            return;
        }
        let lane = split::outlier(&self.entries::<WIDTH>(node));
        let entry = self.remove(Place::new(node, lane));
        self.insert(entry, note.level);
        if self.note(node).count > 0 {
            self.settle(node);
        }
    }
}
