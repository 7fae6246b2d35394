//! A blackboard, as the host reads and writes it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::Handle;

use super::{Boards, Layer};
use crate::error::within;
use crate::key::Name;
use crate::value::Stored;
use crate::{AgentId, Error, FromValue, Key, MAX_LAYERS, Value};

/// Names a blackboard, and goes stale when that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct BoardId(pub(crate) Handle<Layer>);

sinew_state::id_methods!(BoardId);

/// A blackboard by its own id, or by that of the agent to which it belongs.
#[derive(Clone, Copy, Debug)]
pub enum BoardRef {
    /// This blackboard.
    Board(BoardId),
    /// This agent's own.
    Agent(AgentId),
}

impl From<BoardId> for BoardRef {
    fn from(board: BoardId) -> Self {
        Self::Board(board)
    }
}

impl From<AgentId> for BoardRef {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

/// A key of a watched blackboard got another value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change<'a> {
    /// The layer that was written.
    pub board: BoardId,
    /// The key.
    pub key: &'a str,
    /// What it held, if it was set.
    pub old: Option<Value<'a>>,
    /// What it was given, unless it was removed.
    pub new: Option<Value<'a>>,
}

/// A blackboard and the layers under it, to read.
#[derive(Clone, Copy, Debug)]
pub struct Board<'a> {
    pub(crate) boards: &'a Boards,
    pub(crate) id: BoardId,
}

impl<'a> Board<'a> {
    /// Its id.
    pub fn id(self) -> BoardId {
        self.id
    }

    /// The value in the nearest layer that holds the key, if it is a `T`.
    pub fn get<'k, T: FromValue<'a>>(self, key: impl Into<Key<'k>>) -> Option<T> {
        let stored = self.boards.get(self.id, key.into().id)?;
        T::from_value(stored.value(&self.boards.texts))
    }

    /// Each key that [`get`](Self::get) finds, and its value: layer by layer, and within one in an
    /// order that depends only on the keys.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let Self { boards, id } = self;
        boards.stack(id).flat_map(move |(layer_id, layer)| {
            let is_nearest = move |key| boards.find(id, key).is_some_and(|(at, _)| at == layer_id);
            (boards.entries(layer).iter())
                .filter(move |entry| is_nearest(entry.key))
                .map(|entry| {
                    (
                        boards.texts.get(entry.key),
                        entry.value.value(&boards.texts),
                    )
                })
        })
    }

    /// The blackboard that it lies on.
    pub fn under(self) -> Option<BoardId> {
        self.boards.stack(self.id).nth(1).map(|(id, _)| id)
    }
}

/// A blackboard and the layers under it, to write.
#[derive(Debug)]
pub struct BoardMut<'a> {
    pub(crate) boards: &'a mut Boards,
    pub(crate) id: BoardId,
}

impl BoardMut<'_> {
    /// Writes to the nearest layer that holds the key, or else to this one.
    ///
    /// # Errors
    ///
    /// If the value is not finite, or a text or the blackboard would be over its limit.
    pub fn set<'k, 'v>(
        &mut self,
        key: impl Into<Key<'k>>,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        let value = Stored::new(&value.into(), &mut self.boards.texts)?;
        self.boards.set(self.id, key.into().into(), value)
    }

    /// Writes to this layer, and so hides what those under it hold for the key.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    pub fn set_here<'k, 'v>(
        &mut self,
        key: impl Into<Key<'k>>,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        let value = Stored::new(&value.into(), &mut self.boards.texts)?;
        self.boards
            .set_in(self.id, key.into().into(), value)
            .map(drop)
    }

    /// Adds to a number. A key that is not set counts as zero.
    ///
    /// # Errors
    ///
    /// If either is no number, or the sum overflows.
    pub fn increment<'k, 'v>(
        &mut self,
        key: impl Into<Key<'k>>,
        by: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        let (key, by) = (key.into(), Stored::new(&by.into(), &mut self.boards.texts)?);
        let old = self
            .boards
            .get(self.id, key.id)
            .unwrap_or(Stored::Integer(0));
        (self.boards).set(self.id, key.into(), old.plus(by).ok_or(Error::NotANumber)?)
    }

    /// Removes a key from the nearest layer that holds it, and says whether one did.
    pub fn remove<'k>(&mut self, key: impl Into<Key<'k>>) -> bool {
        self.boards.unset(self.id, key.into().id)
    }

    /// Writes all that `source` and the layers under it show into this layer.
    ///
    /// # Errors
    ///
    /// If `source` is stale, or this layer would have too many keys.
    pub fn copy_from(&mut self, source: BoardId) -> Result<(), Error> {
        let boards = &mut *self.boards;
        boards.layers.get(source.0)?;
        let layers: Vec<_> = boards.stack(source).map(|(_, layer)| layer).collect();
        // The nearest layer comes last, and wins.
        let entries = layers.iter().rev().flat_map(|layer| boards.entries(layer));
        let shown: BTreeMap<_, _> = entries.map(|entry| (entry.key, entry.value)).collect();
        let own = boards.entries(boards.layers.get(self.id.0)?);
        let kept = own.iter().filter(|entry| !shown.contains_key(&entry.key));
        within(
            kept.count() + shown.len(),
            crate::MAX_KEYS,
            "keys in a blackboard",
        )?;
        (shown.into_iter()).try_for_each(|(key, value)| {
            boards.set_in(self.id, Name::interned(key), value).map(drop)
        })
    }

    /// Lays this blackboard on another, or on none. Many can lie on one, and so share it.
    ///
    /// # Errors
    ///
    /// If `under` is stale or lies on this one, or the stack would be over [`MAX_LAYERS`] high.
    pub fn lay_on(&mut self, under: Option<BoardId>) -> Result<(), Error> {
        if let Some(under) = under {
            self.boards.layers.get(under.0)?;
            if self.boards.stack(under).any(|(id, _)| id == self.id) {
                return Err(Error::LayerCycle);
            }
            within(self.boards.stack(under).count() + 1, MAX_LAYERS, "layers")?;
        }
        let layer = *self.boards.layers.get(self.id.0)?;
        self.boards.store(self.id.0, Layer { under, ..layer });
        Ok(())
    }

    /// Whether changes to this layer are kept for [`drain_changes`](crate::Agents::drain_changes).
    pub fn watch(&mut self, is_watched: bool) {
        if let Ok(layer) = self.boards.layers.get_mut(self.id.0) {
            layer.is_watched = is_watched;
        }
    }
}
