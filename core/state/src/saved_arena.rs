//! The form that an arena has in a saved file.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Arena, Handle, HandleError};

/// An arena's values by handle, and the handles that its free indices will get.
#[derive(Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct SavedArena<T> {
    live: Vec<(Handle<()>, T)>,
    retired: Vec<Handle<()>>,
}

fn recast<A, B>(handle: Handle<A>) -> Handle<B> {
    Handle::from_bits(handle.to_bits())
}

impl<T> SavedArena<T> {
    /// An arena, with each value through `save`.
    pub fn new<V>(arena: &Arena<V>, mut save: impl FnMut(&V) -> T) -> Self {
        let live = arena.iter().map(|(id, value)| (recast(id), save(value)));
        Self {
            live: live.collect(),
            retired: arena.retired().map(recast).collect(),
        }
    }

    /// The arena again, with each value through `load`.
    ///
    /// # Errors
    ///
    /// If `load` refuses a value, or a handle is there twice or is out of range.
    pub fn open<V, E: From<HandleError>>(
        self,
        mut load: impl FnMut(T) -> Result<V, E>,
    ) -> Result<Arena<V>, E> {
        let mut arena = Arena::new();
        let insert = |arena: &mut Arena<V>, id, value| -> Result<(), E> {
            arena.insert_at(id, load(value)?)?;
            Ok(())
        };
        self.open_into(&mut arena, insert, |arena| arena)?;
        Ok(arena)
    }

    /// As [`open`](Self::open), for an owner that keeps more than the `arena` in step with each `insert`.
    ///
    /// # Errors
    ///
    /// If `insert` refuses a value, or a free index's handle is in use or is out of range.
    pub fn open_into<O, V, E: From<HandleError>>(
        self,
        owner: &mut O,
        mut insert: impl FnMut(&mut O, Handle<V>, T) -> Result<(), E>,
        arena: impl FnOnce(&mut O) -> &mut Arena<V>,
    ) -> Result<(), E> {
        for (id, value) in self.live {
            insert(owner, recast(id), value)?;
        }
        let arena = arena(owner);
        for id in self.retired {
            arena.retire(recast(id))?;
        }
        Ok(())
    }
}

impl<T> Default for SavedArena<T> {
    fn default() -> Self {
        Self {
            live: Vec::new(),
            retired: Vec::new(),
        }
    }
}
