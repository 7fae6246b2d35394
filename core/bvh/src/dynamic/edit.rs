//! Adds and removes entries, and keeps every node's fill within bounds.

use sinew_math::{Aabb, dispatch};

use super::node::{Entry, MIN_FILL, Place, cost};
use super::place;
use super::split::Grouping;
use super::store::Store;
use crate::query::WIDTH;

impl Store {
    /// Adds an entry to the best node of a level, which must exist unless the tree is empty.
    pub fn insert(&mut self, entry: Entry, level: u8) {
        let node = if let Some(root) = self.root {
            dispatch!(self.simd_level, simd => place::best_node(simd, self, root, &entry.bounds, level))
        } else {
            let root = self.new_node(level);
            self.root = Some(root);
            root
        };
        self.add(node, entry);
    }

    /// Takes an entry out. A node that is left too empty goes too, and its entries find new homes.
    pub fn remove(&mut self, place: Place) -> Entry {
        let (node, removed) = (place.node(), self.entry(place));
        let note = self.note(node);
        let left = usize::from(note.count) - 1;
        if place.lane() != left {
            self.put(place, &self.entry(Place::new(node, left)));
        }
        self.nodes[node as usize].set_entry(left, &Entry::NONE);
        self.notes[node as usize].count -= 1;

        match self.parent(node) {
            Some(above) if left < MIN_FILL => {
                let orphans = self.entries::<MIN_FILL>(node);
                self.free_node(node);
                self.remove(above);
                for orphan in orphans {
                    self.insert(orphan, note.level);
                }
            }
            None if left == 0 || (left == 1 && note.level > 0) => {
                let only = self.entry(Place::new(node, 0));
                self.free_node(node);
                (self.root, self.bounds) = ((left == 1).then_some(only.value), only.bounds);
            }
            _ => self.refit_upward(node),
        }
        removed
    }

    fn add(&mut self, node: u32, entry: Entry) {
        let note = self.note(node);
        if usize::from(note.count) < WIDTH {
            self.push(node, &entry);
            return self.refit_upward(node);
        }

        let mut entries = [entry; WIDTH + 1];
        entries[..WIDTH].copy_from_slice(&self.entries::<WIDTH>(node));
        let halves = self.group(&entries, 2);
        let sibling = self.new_node(note.level);
        self.clear(node);
        for (half, node) in [node, sibling].into_iter().enumerate() {
            for member in halves.members(half) {
                self.push(node, &entries[member]);
            }
        }

        let (kept, moved) = (self.settle(node), self.settle(sibling));
        if let Some(above) = self.parent(node) {
            self.put(above, &kept);
            self.add(above.node(), moved);
        } else {
            let root = self.new_node(note.level + 1);
            self.root = Some(root);
            self.push(root, &kept);
            self.push(root, &moved);
            self.bounds = self.settle(root).bounds;
        }
    }

    pub fn group(&self, entries: &[Entry], groups: usize) -> Grouping {
        dispatch!(self.simd_level, simd => Grouping::new(simd, entries, groups))
    }

    /// Accepts a node's entries as well chosen, and gives the entry that leads to it.
    pub fn settle(&mut self, node: u32) -> Entry {
        let bounds: Aabb = self.measure(node);
        self.notes[node as usize].settled_cost = cost(&bounds);
        Entry {
            bounds,
            link: self.link(node).0,
            value: node,
        }
    }

    /// Fits the boxes of a node and of its ancestors, as far up as they change.
    fn refit_upward(&mut self, node: u32) {
        dispatch!(self.simd_level, simd => {
            let mut next = Some(node);
            while let Some(node) = next {
                let bounds = self.nodes[node as usize].whole(simd);
                if bounds == self.recorded(node) {
                    break;
                }
                self.record(node, &bounds);
                next = self.parent(node).map(Place::node);
            }
        });
    }
}
