//! Keeps the tree good: deals a node's grandchildren out afresh, once enough has changed below it.
//!
//! This is the wide form of a tree rotation. Its cost is spread over the changes that lead to it.

use super::node::{Entry, MIN_FILL, cost};
use super::split::MOST;
use super::store::Store;
use crate::query::WIDTH;

/// How many entries a new group gets, on average. It leaves room for one to move in.
const FILL: usize = WIDTH - 1;

/// The churn that a node takes before it is regrouped. A child whose box changes adds one.
const PATIENCE: u32 = 200;

/// The churn that an insertion into a child adds, and that the regrouping of one adds.
const INSERTION: u8 = 8;
const REGROUPING: u8 = 32;

impl Store {
    /// Counts a change to one of a node's children.
    #[inline(always)]
    pub fn stir(&mut self, node: u32, amount: u8) {
        let churn = &mut self.notes[node as usize].churn;
        *churn = churn.saturating_add(amount);
    }

    /// Whether a node has had enough changes to be regrouped. Nodes differ in their patience, so
    /// that when everything moves they do not all come due in one step.
    #[inline(always)]
    pub fn is_due(&self, node: u32) -> bool {
        let note = self.note(node);
        note.level > 0 && u32::from(note.churn) > PATIENCE + node % 32
    }

    /// Counts an insertion into a node against each ancestor, and regroups those that come due.
    pub fn tend(&mut self, mut node: u32) {
        while let Some(above) = self.parent(node) {
            node = above.node();
            self.stir(node, INSERTION);
            if !self.is_due(node) {
                break;
            }
            self.regroup(node);
            if let Some(above) = self.parent(node) {
                self.stir(above.node(), REGROUPING);
            }
        }
    }

    /// The node keeps its place and its box.
    pub fn regroup(&mut self, node: u32) {
        self.notes[node as usize].churn = 0;
        let children = self.entries::<WIDTH>(node);
        let mut entries = heapless::Vec::<Entry, MOST>::new();
        for child in &children {
            entries.extend(self.entries::<WIDTH>(child.value));
        }
        let fewest = MIN_FILL.min(children.len());
        let groups = entries.len().div_ceil(FILL).clamp(fewest, WIDTH);
        let grouping = self.group(&entries, groups);
        if grouping.cost >= children.iter().map(|child| cost(&child.bounds)).sum() {
            return;
        }

        let level = self.note(node).level - 1;
        for child in children.iter().rev() {
            self.free_node(child.value);
        }
        self.clear(node);
        for group in 0..groups {
            let child = self.new_node(level);
            for member in grouping.members(group) {
                self.push(child, &entries[member]);
            }
            let entry = self.settle(child);
            self.push(node, &entry);
        }
    }
}
