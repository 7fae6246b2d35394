//! Where components are kept. Each container is keyed by an entity's id alone: callers check incarnations.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::de::Error as _;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sinew_state::{Arena, Handle, StateHasher, reusing_clone};

use super::MAX_ENTITIES;

/// Plain data that changes in ticks.
#[derive(Debug)]
pub(crate) struct Column<T> {
    values: Arena<T>,
}

reusing_clone!(Column<T> { values });

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self {
            values: Arena::new(),
        }
    }
}

impl<T: Copy> Column<T> {
    pub fn get(&self, id: u32) -> Option<&T> {
        self.values.get(Handle::new(id, 0)).ok()
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut T> {
        self.values.get_mut(Handle::new(id, 0)).ok()
    }

    pub fn set(&mut self, id: u32, value: T) {
        match self.get_mut(id) {
            Some(old) => *old = value,
            // The index is free, and an entity's id is in range.
            None => drop(self.values.insert_at(Handle::new(id, 0), value)),
        }
    }

    pub fn remove(&mut self, id: u32) -> Option<T> {
        self.values.remove(Handle::new(id, 0)).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.values
            .iter()
            .map(|(handle, value)| (handle.index(), value))
    }

    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.iter().map(|it| it.0)
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }
}

impl<T: Copy + Serialize> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_rows(serializer, self.len(), self.iter())
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for Column<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut column = Self::default();
        for (id, value) in Vec::<(u32, T)>::deserialize(deserializer)? {
            if id >= MAX_ENTITIES {
                return Err(D::Error::custom("an entity's id is out of range"));
            }
            column.set(id, value);
        }
        Ok(column)
    }
}

/// Definitions, which seldom change. A clone shares them, and each is hashed once.
#[derive(Clone, Debug)]
pub(crate) struct Table<T, K = u32> {
    entries: Arc<BTreeMap<K, Arc<(T, u64)>>>,
    /// The sum of the entries' hashes.
    hash: u64,
}

impl<T, K> Default for Table<T, K> {
    fn default() -> Self {
        Self {
            entries: Arc::default(),
            hash: 0,
        }
    }
}

impl<T: Serialize, K: Copy + Ord + Serialize> Table<T, K> {
    pub fn get(&self, key: K) -> Option<&T> {
        self.entries.get(&key).map(|it| &it.0)
    }

    pub fn set(&mut self, key: K, value: T) {
        let mut hasher = StateHasher::new();
        hasher.write_serialized(&(key, &value));
        let old = Arc::make_mut(&mut self.entries).insert(key, Arc::new((value, hasher.finish())));
        self.hash = self
            .hash
            .wrapping_add(hasher.finish())
            .wrapping_sub(old.map_or(0, |it| it.1));
    }

    /// Gives what was there, with its hash.
    pub fn remove(&mut self, key: K) -> Option<Arc<(T, u64)>> {
        self.get(key)?;
        let old = Arc::make_mut(&mut self.entries).remove(&key)?;
        self.hash = self.hash.wrapping_sub(old.1);
        Some(old)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &T)> {
        self.entries.iter().map(|(&key, entry)| (key, &entry.0))
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.entries.keys().copied()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub const fn hash(&self) -> u64 {
        self.hash
    }
}

impl<T: Serialize, K: Copy + Ord + Serialize> Serialize for Table<T, K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.entries.iter().map(|(key, entry)| (key, &entry.0)))
    }
}

impl<'de, T, K> Deserialize<'de> for Table<T, K>
where
    T: Serialize + Deserialize<'de>,
    K: Copy + Ord + Serialize + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::default();
        for (key, value) in Vec::<(K, T)>::deserialize(deserializer)? {
            table.set(key, value);
        }
        Ok(table)
    }
}

/// Plain data of which an entity has any number, each under a key.
#[derive(Debug)]
pub(crate) struct Lists<K, T = ()> {
    /// The rows of each [`BLOCK`] ids, in the order of ids and keys. So an edit shifts few.
    blocks: Vec<Vec<(u32, K, T)>>,
}

const BLOCK: usize = 64;

reusing_clone!(Lists < K, T > { blocks });

impl<K, T> Default for Lists<K, T> {
    fn default() -> Self {
        Self { blocks: Vec::new() }
    }
}

impl<K: Copy + Ord, T: Copy> Lists<K, T> {
    fn span(&self, id: u32) -> &[(u32, K, T)] {
        let block = self
            .blocks
            .get(id as usize / BLOCK)
            .map_or(&[][..], Vec::as_slice);
        let rest = &block[block.partition_point(|it| it.0 < id)..];
        &rest[..rest.partition_point(|it| it.0 == id)]
    }

    pub fn get(&self, id: u32, key: K) -> Option<T> {
        let rows = self.span(id);
        rows.binary_search_by_key(&key, |it| it.1)
            .ok()
            .map(|place| rows[place].2)
    }

    pub fn set(&mut self, id: u32, key: K, value: T) {
        let index = id as usize / BLOCK;
        self.blocks
            .resize_with(self.blocks.len().max(index + 1), Vec::new);
        let block = &mut self.blocks[index];
        match block.binary_search_by_key(&(id, key), |it| (it.0, it.1)) {
            Ok(place) => block[place].2 = value,
            Err(place) => block.insert(place, (id, key, value)),
        }
    }

    pub fn remove(&mut self, id: u32, key: K) {
        if let Some(block) = self.blocks.get_mut(id as usize / BLOCK)
            && let Ok(place) = block.binary_search_by_key(&(id, key), |it| (it.0, it.1))
        {
            block.remove(place);
        }
    }

    pub fn clear(&mut self, id: u32) {
        if let Some(block) = self.blocks.get_mut(id as usize / BLOCK) {
            block.retain(|it| it.0 != id);
        }
    }

    pub fn of(&self, id: u32) -> impl Iterator<Item = (K, T)> {
        self.span(id).iter().map(|it| (it.1, it.2))
    }

    /// The key at a place in an entity's list, for a loop that changes the world as it goes.
    pub fn nth(&self, id: u32, place: usize) -> Option<K> {
        self.span(id).get(place).map(|it| it.1)
    }

    pub fn rows(&self) -> impl Iterator<Item = &(u32, K, T)> {
        self.blocks.iter().flatten()
    }
}

impl<K: Copy + Ord + Serialize, T: Copy + Serialize> Serialize for Lists<K, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_rows(
            serializer,
            self.blocks.iter().map(Vec::len).sum(),
            self.rows(),
        )
    }
}

impl<'de, K: Copy + Ord + Deserialize<'de>, T: Copy + Deserialize<'de>> Deserialize<'de>
    for Lists<K, T>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut lists, rows) = (
            Self::default(),
            Vec::<(u32, K, T)>::deserialize(deserializer)?,
        );
        if !rows.is_sorted_by_key(|it| (it.0, it.1))
            || rows.last().is_some_and(|it| it.0 >= MAX_ENTITIES)
        {
            return Err(D::Error::custom(
                "a list is out of order, or an id out of range",
            ));
        }
        for (id, key, value) in rows {
            lists.set(id, key, value);
        }
        Ok(lists)
    }
}

/// `postcard` needs the count first.
fn write_rows<S: Serializer>(
    serializer: S,
    count: usize,
    mut rows: impl Iterator<Item: Serialize>,
) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(Some(count))?;
    rows.try_for_each(|row| list.serialize_element(&row))?;
    list.end()
}
