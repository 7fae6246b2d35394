//! Sorts a step's contacts and joints into batches of eight, and proves that those of one colour can
//! be solved side by side.

mod contacts;
mod joints;

use core::ops::Range;

pub(crate) use contacts::{Batch, Plan};
pub(crate) use joints::{JointBatch, JointPlan};

use crate::Color;

/// The batches of one colour.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub color: Color,
    pub batches: Range<usize>,
}

impl Stage {
    /// How many batches go in a task. Overflow may share bodies, so it is one task.
    pub fn grain(&self, usual: usize) -> usize {
        if self.color.is_overflow() {
            self.batches.len()
        } else {
            usual
        }
    }
}

/// Which contacts or joints a step has linked. It is cleared without a visit to each.
#[derive(Debug, Default)]
struct Linked {
    /// The round in which each was last linked.
    rounds: alloc::vec::Vec<u32>,
    round: u32,
}

impl Linked {
    fn start(&mut self, count: usize) {
        self.round = self.round.wrapping_add(1);
        if self.round == 0 {
            self.rounds.clear();
            self.round = 1;
        }
        self.rounds.resize(count, 0);
    }

    /// Whether it was not yet linked, or `None` if there is no such item.
    #[inline]
    fn insert(&mut self, index: u32) -> Option<bool> {
        let round = self.rounds.get_mut(index as usize)?;
        Some(core::mem::replace(round, self.round) != self.round)
    }
}
