//! The children that a walk has put off.
//!
//! A safe array would be zeroed for each query, and a `heapless::Vec` keeps its length in memory and
//! branches on each push.

#![expect(unsafe_code, reason = "it is in every ray's inner loop")]

use core::mem::MaybeUninit;

use super::WIDTH;
use crate::MAX_DEPTH;

/// Each node on the way down puts off all of its children but one, so no sound tree fills this.
const CAPACITY: usize = MAX_DEPTH * WIDTH;

/// Room for a [`Stack`], and for a whole register to be stored at its top.
pub type Memory<T> = [MaybeUninit<T>; CAPACITY + WIDTH];

#[inline(always)]
pub fn memory<T>() -> Memory<T> {
    [const { MaybeUninit::uninit() }; CAPACITY + WIDTH]
}

/// The first `length` slots of its memory have been written. If it were ever full, it would start
/// again from empty, which costs no branch.
pub struct Stack<'a, T> {
    memory: &'a mut Memory<T>,
    length: usize,
}

impl<'a, T: Copy> Stack<'a, T> {
    #[inline(always)]
    pub fn new(memory: &'a mut Memory<T>) -> Self {
        Self { memory, length: 0 }
    }

    /// Pushes the first `count` of `values`. All are stored, so that no branch follows the count.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, values: [T; N], count: usize) {
        let top = self.length % CAPACITY;
        self.memory[top..top + N].write_copy_of_slice(&values);
        self.length = top + count.min(N);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        // SAFETY: the slot was below `length`, so `push` has written it, within the memory.
        Some(unsafe { self.memory.get_unchecked(self.length).assume_init() })
    }
}
