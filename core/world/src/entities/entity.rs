//! How entities, sockets and events are named.

use alloc::string::String;
use core::fmt;

use serde::{Deserialize, Serialize};
use sinew_state::{Counter32, Handle};

use super::Error;

/// Names an entity: a stable id, and an incarnation that grows, and wraps, each time the id is created anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entity {
    pub(crate) id: u32,
    pub(crate) incarnation: u32,
}

impl Entity {
    /// The entity with these parts, for choosing one or for naming one that a server chose.
    pub const fn new(id: u32, incarnation: u32) -> Self {
        Self { id, incarnation }
    }

    /// A small number that no other live entity has.
    pub const fn id(self) -> u32 {
        self.id
    }

    /// Tells apart the entities that have had this id.
    pub const fn incarnation(self) -> u32 {
        self.incarnation
    }

    /// Both parts in one number, as behavior trees and emitters' rules take an entity.
    pub const fn to_bits(self) -> u64 {
        self.handle::<()>().to_bits()
    }

    /// Undoes [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self::of(Handle::<()>::from_bits(bits))
    }

    pub(crate) const fn handle<T>(self) -> Handle<T> {
        Handle::new(self.id, self.incarnation)
    }

    pub(crate) const fn of<T>(handle: Handle<T>) -> Self {
        Self::new(handle.index(), handle.generation())
    }

    /// Whether that incarnation of its id came before this one.
    pub(crate) fn outdates(self, incarnation: u32) -> bool {
        Counter32(self.incarnation).is_after(Counter32(incarnation))
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "entity {} (incarnation {})",
            self.id, self.incarnation
        )
    }
}

/// Names one end of an attachment, which need not exist yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reference {
    /// Whoever holds this id when both ends are there.
    Id(u32),
    /// This incarnation, and no other.
    Exact(Entity),
}

impl Reference {
    /// The id that it names.
    pub const fn id(self) -> u32 {
        match self {
            Self::Id(id) | Self::Exact(Entity { id, .. }) => id,
        }
    }
}

impl From<Entity> for Reference {
    fn from(entity: Entity) -> Self {
        Self::Exact(entity)
    }
}

/// The name of a socket or of an event: up to 31 bytes, held inline.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Label(#[serde(serialize_with = "as_text")] Bytes);

type Bytes = ([u8; Label::MAX_LENGTH], u8);

fn as_text<S: serde::Serializer>(bytes: &Bytes, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(Label(*bytes).as_str())
}

impl Label {
    /// The most bytes in one.
    pub const MAX_LENGTH: usize = 31;

    /// A copy of a name.
    ///
    /// # Errors
    ///
    /// If it is too long.
    pub fn new(name: &str) -> Result<Self, Error> {
        let mut bytes = [0; Self::MAX_LENGTH];
        let room = bytes.get_mut(..name.len());
        room.ok_or(Error::over("bytes in a name", Self::MAX_LENGTH))?
            .copy_from_slice(name.as_bytes());
        Ok(Self((bytes, name.len() as u8)))
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        core::str::from_utf8(&self.0.0[..self.0.1.into()]).unwrap_or_default()
    }
}

impl TryFrom<String> for Label {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        Self::new(&name)
    }
}

impl PartialEq<&str> for Label {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}
