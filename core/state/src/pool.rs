//! Storage whose slots stay put and are used again.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Values in numbered slots, for links inside one crate, where nothing can go stale.
///
/// Which slot a value gets depends on the pool's history, so no result may depend on it. A freed
/// slot keeps its last value. Indexing a slot that was never given out panics.
#[derive(Debug)]
#[doc(hidden)]
pub struct Pool<T> {
    values: Vec<T>,
    free: Vec<u32>,
}

/// A copy has room to free every slot too, so neither a removal nor the next copy allocates.
impl<T: Clone> Clone for Pool<T> {
    fn clone(&self) -> Self {
        let mut pool = Self::new();
        pool.clone_from(self);
        pool
    }

    fn clone_from(&mut self, source: &Self) {
        self.values.clone_from(&source.values);
        self.free.clear();
        self.free.reserve(self.values.len());
        self.free.extend_from_slice(&source.free);
    }
}

impl<T> Pool<T> {
    /// An empty pool.
    pub const fn new() -> Self {
        Self {
            values: Vec::new(),
            free: Vec::new(),
        }
    }

    /// Stores a value, and gives its slot.
    #[inline]
    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(slot) = self.free.pop() {
            self.values[slot as usize] = value;
            return slot;
        }
        self.values.push(value);
        // Room to free every slot, so that a removal never allocates.
        self.free.reserve(self.values.len());
        self.values.len() as u32 - 1
    }

    /// Frees a slot that is in use.
    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.free.push(slot);
    }

    /// How many slots are in use.
    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    /// Whether no slot is in use.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every slot, free ones included.
    pub fn slots(&self) -> &[T] {
        &self.values
    }

    /// Every slot, free ones included.
    pub fn slots_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.values[slot as usize]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.values[slot as usize]
    }
}
