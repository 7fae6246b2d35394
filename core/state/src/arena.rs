//! Values behind generational handles.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use crate::{BitSet, Handle, HandleError, MAX_HANDLES, Pool};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// That of the live value, or else that of the next one.
    generation: u32,
    slot: u32,
}

/// Values that are named by [`Handle`]s, which the arena or the caller chooses.
///
/// The arena gives out the lowest free index, so the next handle does not depend on the order in
/// which others came and went. Values are packed in slots, apart from the indices: an unused index
/// below the highest costs eight bytes. Indexing by slot skips the handle's check, and is for links
/// inside one crate.
#[derive(Debug)]
pub struct Arena<T> {
    entries: Vec<Entry>,
    live: BitSet,
    /// Every index below this is live.
    floor: u32,
    values: Pool<T>,
}

crate::reusing_clone!(Arena<T> { entries, live, floor, values });

impl<T> Arena<T> {
    /// An empty arena.
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
            live: BitSet::new(),
            floor: 0,
            values: Pool::new(),
        }
    }

    /// The handle that [`insert`](Self::insert) would give.
    pub fn next_handle(&self) -> Handle<T> {
        let index = self.live.first_absent(self.floor);
        Handle::new(
            index,
            self.entries
                .get(index as usize)
                .map_or(0, |entry| entry.generation),
        )
    }

    /// The handles that one [`insert`](Self::insert) after another would give.
    pub fn free_handles(&self) -> impl Iterator<Item = Handle<T>> {
        (self.floor..)
            .filter(|&index| !self.live.contains(index))
            .map(|index| {
                Handle::new(
                    index,
                    self.entries
                        .get(index as usize)
                        .map_or(0, |entry| entry.generation),
                )
            })
    }

    /// Whether [`insert_at`](Self::insert_at) would take a handle.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn check_free(&self, handle: Handle<T>) -> Result<(), HandleError> {
        match handle.index() {
            index @ MAX_HANDLES.. => Err(HandleError::OutOfRange(index)),
            index if self.live.contains(index) => Err(HandleError::InUse(index)),
            _ => Ok(()),
        }
    }

    /// Stores a value, and gives its handle.
    ///
    /// # Errors
    ///
    /// If the arena holds [`MAX_HANDLES`] values.
    pub fn insert(&mut self, value: T) -> Result<Handle<T>, HandleError> {
        let handle = self.next_handle();
        self.insert_at(handle, value).map(|_| handle)
    }

    /// Stores a value under a handle that the caller chose, and gives its slot.
    ///
    /// # Errors
    ///
    /// If the handle's index is in use, or not below [`MAX_HANDLES`].
    pub fn insert_at(&mut self, handle: Handle<T>, value: T) -> Result<u32, HandleError> {
        self.vacancy(handle)?;
        let index = handle.index();
        let slot = self.values.insert(value);
        self.entries[index as usize] = Entry {
            generation: handle.generation(),
            slot,
        };
        self.live.set(index, true);
        self.floor = self.live.first_absent(self.floor);
        Ok(slot)
    }

    /// Removes a value, and gives it back.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove(&mut self, handle: Handle<T>) -> Result<T, HandleError>
    where
        T: Copy,
    {
        let slot = self.slot(handle)?;
        self.entries[handle.index() as usize].generation = handle.generation().wrapping_add(1);
        self.live.set(handle.index(), false);
        self.floor = self.floor.min(handle.index());
        self.values.remove(slot);
        Ok(self.values[slot])
    }

    /// Where a handle's value is stored. It stays there until it is removed.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline]
    pub fn slot(&self, handle: Handle<T>) -> Result<u32, HandleError> {
        let (index, generation) = (handle.index(), handle.generation());
        match self.entries.get(index as usize) {
            Some(entry) if entry.generation == generation && self.live.contains(index) => {
                Ok(entry.slot)
            }
            _ => Err(HandleError::Stale { index, generation }),
        }
    }

    /// A handle's value.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline]
    pub fn get(&self, handle: Handle<T>) -> Result<&T, HandleError> {
        self.slot(handle).map(|slot| &self.values[slot])
    }

    /// A handle's value, to change.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    #[inline]
    pub fn get_mut(&mut self, handle: Handle<T>) -> Result<&mut T, HandleError> {
        self.slot(handle).map(|slot| &mut self.values[slot])
    }

    /// Every slot, free ones included, for work on many at once.
    pub fn slots_mut(&mut self) -> &mut [T] {
        self.values.slots_mut()
    }

    /// How many values there are.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// One more than the highest slot that has been given out.
    pub fn slot_count(&self) -> usize {
        self.values.slots().len()
    }

    /// For each free index that has been used, the handle that it will get next. A saved file
    /// holds these, so that stale handles stay stale.
    pub fn retired(&self) -> impl Iterator<Item = Handle<T>> {
        (0..)
            .zip(&self.entries)
            .filter(|&(index, entry)| entry.generation != 0 && !self.live.contains(index))
            .map(|(index, entry)| Handle::new(index, entry.generation))
    }

    /// Makes `next` the handle that its free index will get. It undoes [`retired`](Self::retired).
    ///
    /// # Errors
    ///
    /// If the index is in use, or not below [`MAX_HANDLES`].
    pub fn retire(&mut self, next: Handle<T>) -> Result<(), HandleError> {
        self.vacancy(next)?.generation = next.generation();
        Ok(())
    }

    fn vacancy(&mut self, handle: Handle<T>) -> Result<&mut Entry, HandleError> {
        self.check_free(handle)?;
        let index = handle.index();
        if index as usize >= self.entries.len() {
            self.entries.resize(index as usize + 1, Entry::default());
        }
        Ok(&mut self.entries[index as usize])
    }

    /// The slots of the values, in the order of their handles.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.live
            .iter()
            .map(|index| self.entries[index as usize].slot)
    }

    /// The handles and their values, in the order of the handles.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        self.live.iter().map(|index| {
            let entry = self.entries[index as usize];
            (
                Handle::new(index, entry.generation),
                &self.values[entry.slot],
            )
        })
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: u32) -> &T {
        &self.values[slot]
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.values[slot]
    }
}
