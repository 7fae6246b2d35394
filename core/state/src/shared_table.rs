//! A table of things that never change, which snapshots share.

use alloc::sync::Arc;
use core::ops::Index;

use crate::Pool;

/// Meshes, definitions and the like, in numbered slots that flat state can refer to.
///
/// A clone shares the table. The first change after that clones its values, so each
/// should be an `Arc`, or hold one.
/// Indexing a free slot panics.
#[derive(Debug)]
#[doc(hidden)]
pub struct SharedTable<T>(Arc<Pool<Option<T>>>);

impl<T: Clone> SharedTable<T> {
    /// Holds on to `value`, and gives its slot.
    pub fn insert(&mut self, value: T) -> u32 {
        Arc::make_mut(&mut self.0).insert(Some(value))
    }

    /// Lets go of the value in a slot.
    pub fn remove(&mut self, slot: u32) -> Option<T> {
        let pool = Arc::make_mut(&mut self.0);
        let value = pool.slots_mut().get_mut(slot as usize)?.take()?;
        pool.remove(slot);
        Some(value)
    }
}

impl<T> Clone for SharedTable<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Default for SharedTable<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Index<u32> for SharedTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        self.0[slot].as_ref().expect("the slot is in use")
    }
}
