//! Typed values into and out of words.

use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;

use super::{Field, Fields, Kind, Layout, Registry, Replicated, Use, Value, is};
use crate::Role;
use crate::limits::{MAX_MESSAGE_NUMBERS, MAX_NUMBERS};

pub(crate) type Numbers = [f64; MAX_NUMBERS];

/// An entity's state: which components it has, and their words in the order of their kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record<'a> {
    pub mask: u64,
    pub words: &'a [i64],
}

struct Storer<'a>(&'a mut [f64]);

impl Fields for Storer<'_> {
    #[inline]
    fn add<V: Value>(&mut self, _: &'static str, value: &mut V, _: Field) {
        if let Some(numbers) = self.0.split_off_mut(..V::COUNT) {
            value.store(numbers);
        }
    }
}

struct Loader<'a>(&'a [f64]);

impl Fields for Loader<'_> {
    #[inline]
    fn add<V: Value>(&mut self, _: &'static str, value: &mut V, _: Field) {
        if let Some(numbers) = self.0.split_off(..V::COUNT) {
            *value = V::load(numbers);
        }
    }
}

#[inline]
pub(super) fn store<const N: usize>(value: &impl Replicated) -> [f64; N] {
    let mut numbers = [0.0; N];
    value.clone().fields(&mut Storer(&mut numbers));
    numbers
}

#[inline]
pub(crate) fn load<T: Replicated>(numbers: &[f64]) -> T {
    let mut value = T::default();
    value.fields(&mut Loader(numbers));
    value
}

impl Layout {
    /// Not for a message, which may be wider.
    pub fn unpack<T: Replicated>(&self, words: &[i64]) -> T {
        let mut numbers = [0.0; MAX_NUMBERS];
        self.restore(words, &mut numbers);
        load(&numbers)
    }
}

/// Takes the components of one entity, in any order.
#[derive(Debug)]
pub struct StateWriter<'a> {
    registry: &'a Registry,
    mask: u64,
    /// The entity's words are those from `start` on.
    words: &'a mut Vec<i64>,
    start: usize,
}

impl<'a> StateWriter<'a> {
    pub(crate) fn new(registry: &'a Registry, words: &'a mut Vec<i64>) -> Self {
        Self {
            registry,
            mask: 0,
            start: words.len(),
            words,
        }
    }

    /// Gives the entity this component. A NaN counts as zero. A type that is not a registered
    /// component is passed over.
    #[inline]
    pub fn put<T: Replicated>(&mut self, component: &T) {
        let found = self.registry.state::<T>();
        if let Some((kind, layout)) = found.filter(|it| it.1.purpose == Use::Component) {
            layout.quantize(
                &store::<MAX_NUMBERS>(component),
                self.room(kind, layout.width()),
            );
        }
    }

    pub(crate) fn room(&mut self, kind: Kind, width: usize) -> &mut [i64] {
        let start = self.start + self.registry.offset(self.mask, kind);
        if self.mask >> kind & 1 == 0 {
            let end = self.words.len();
            self.words.resize(end + width, 0);
            self.words.copy_within(start..end, start + width);
            self.mask |= 1 << kind;
        }
        &mut self.words[start..start + width]
    }

    pub(crate) const fn mask(&self) -> u64 {
        self.mask
    }
}

/// The server's state of one entity.
#[derive(Clone, Copy, Debug)]
pub struct StateReader<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) record: Record<'a>,
    /// What the client had predicted for the same tick.
    pub(crate) predicted: Record<'a>,
    pub(crate) role: Role,
}

impl StateReader<'_> {
    /// A component, if the entity has it.
    pub fn get<T: Replicated>(&self) -> Option<T> {
        let (kind, layout) = self.registry.state::<T>()?;
        Some(layout.unpack(self.registry.part(self.record, kind)?))
    }

    /// Whether the snapshot that has just been restored has another value for this component, after
    /// quantization. If not, leave the component alone: the simulation's own value is the finer.
    pub fn differs<T: Replicated>(&self) -> bool {
        let part = |record, kind| self.registry.part(record, kind);
        (self.registry.state::<T>())
            .is_some_and(|(kind, _)| part(self.record, kind) != part(self.predicted, kind))
    }

    /// Whether the entity is predicted or pinned.
    pub const fn role(&self) -> Role {
        self.role
    }
}

/// A message, an action or an effect of any registered type.
#[derive(Clone, Copy, PartialEq)]
pub struct Payload {
    name: &'static str,
    type_id: TypeId,
    numbers: [f64; MAX_MESSAGE_NUMBERS],
}

impl Payload {
    pub(crate) fn new(layout: &Layout, words: &[i64]) -> Self {
        let mut numbers = [0.0; MAX_MESSAGE_NUMBERS];
        layout.restore(words, &mut numbers);
        Self {
            name: layout.name,
            type_id: layout.type_id,
            numbers,
        }
    }

    /// The [name](Replicated::NAME) of its type.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its value, if it is a `T`.
    pub fn read<T: Replicated>(&self) -> Option<T> {
        is::<T>(self.type_id, self.name).then(|| load(&self.numbers))
    }
}

impl fmt::Debug for Payload {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
