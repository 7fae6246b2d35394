//! Generational handles.

use core::{cmp::Ordering, fmt, hash, marker::PhantomData};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// How many values an [`Arena`](crate::Arena) holds at most. Every handle's index is below it.
pub const MAX_HANDLES: u32 = 1 << 22;

/// Names a `T` in an [`Arena`](crate::Arena), and goes stale when that is removed.
///
/// Handles are ordered by index, then by generation.
pub struct Handle<T> {
    index: u32,
    generation: u32,
    names: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    /// The handle with these parts, for choosing one or for naming one that a peer chose.
    pub const fn new(index: u32, generation: u32) -> Self {
        Self {
            index,
            generation,
            names: PhantomData,
        }
    }

    /// A small number that no other live handle of the arena has.
    pub const fn index(self) -> u32 {
        self.index
    }

    /// Tells apart the values that have had this index.
    pub const fn generation(self) -> u32 {
        self.generation
    }

    /// Both parts in one number, the index in the upper half.
    pub const fn to_bits(self) -> u64 {
        (self.index as u64) << 32 | self.generation as u64
    }

    /// Undoes [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self::new((bits >> 32) as u32, bits as u32)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.to_bits() == other.to_bits()
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.to_bits().cmp(&other.to_bits())
    }
}

impl<T> hash::Hash for Handle<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.to_bits());
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.index, self.generation)
    }
}

/// As its index and its generation.
impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.index, self.generation).serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer)
            .map(|(index, generation)| Self::new(index, generation))
    }
}

/// Why a handle was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HandleError {
    /// What it named was removed, or never existed.
    #[error("handle {index}v{generation} is stale: what it named was removed, or never existed")]
    Stale {
        /// The handle's index.
        index: u32,
        /// The handle's generation.
        generation: u32,
    },
    /// A chosen handle has the index of a live one.
    #[error("handle index {0} is in use")]
    InUse(u32),
    /// The arena is full, or a chosen index is too large.
    #[error("handle index {0} is beyond the limit of {MAX_HANDLES} handles")]
    OutOfRange(u32),
}
