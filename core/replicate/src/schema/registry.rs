//! The types that a game sends, which both ends must agree on.

use alloc::vec::Vec;
use core::any::TypeId;

use sinew_math::DVec3;
use sinew_state::StateHasher;

use super::state::store;
use super::{Field, FieldLayout, Fields, Layout, Record, Replicated, Value, View, is, name_of};
use crate::Error;
use crate::limits::{MAX_COMMAND_NUMBERS, MAX_MESSAGE_NUMBERS, MAX_NUMBERS};
use crate::limits::{MAX_COMPONENTS, MAX_SIGNALS};

/// A registered type's number. Those of components and inputs are bits of an entity's mask, and the
/// others follow.
pub(crate) type Kind = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Component,
    Input,
    Action,
    Effect,
    Message,
}

/// The types that a game sends. Both ends must register the same, in the same order, and check that
/// they have when they connect. A bad declaration is reported when a server or a client is made.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    components: Vec<Layout>,
    signals: Vec<Layout>,
    /// The components that each view has.
    visible: [u64; 4],
    error: Option<Error>,
}

struct Describer(Result<Vec<FieldLayout>, Error>);

impl Fields for Describer {
    fn add<V: Value>(&mut self, name: &'static str, _: &mut V, field: Field) {
        let Ok(fields) = &mut self.0 else { return };
        let start = fields.last().map_or(0, |last| last.span.end);
        match FieldLayout::new::<V>(name, start, field) {
            Ok(field) => fields.push(field),
            Err(cause) => self.0 = Err(Error::Declaration { name, cause }),
        }
    }
}

impl Registry {
    /// Part of an entity's state.
    pub fn component<T: Replicated>(&mut self) -> &mut Self {
        self.add::<T>(Use::Component)
    }

    /// What a player wants of an entity, which holds until it is replaced.
    pub fn input<T: Replicated>(&mut self) -> &mut Self {
        self.add::<T>(Use::Input)
    }

    /// What an entity is to do once, in one tick.
    pub fn action<T: Replicated>(&mut self) -> &mut Self {
        self.add::<T>(Use::Action)
    }

    /// What a step gives off for players to see or hear.
    pub fn effect<T: Replicated>(&mut self) -> &mut Self {
        self.add::<T>(Use::Effect)
    }

    /// What either end tells the other, outside the simulation.
    pub fn message<T: Replicated>(&mut self) -> &mut Self {
        self.add::<T>(Use::Message)
    }

    fn add<T: Replicated>(&mut self, purpose: Use) -> &mut Self {
        let mut describer = Describer(Ok(Vec::new()));
        T::default().fields(&mut describer);
        let identity = (name_of::<T>(), TypeId::of::<T>());
        let defaults = store::<MAX_MESSAGE_NUMBERS>(&T::default());
        let added = (describer.0).and_then(|it| self.insert(identity, purpose, it, &defaults));
        self.error = self.error.take().or(added.err());
        self
    }

    fn insert(
        &mut self,
        (name, type_id): (&'static str, TypeId),
        purpose: Use,
        mut fields: Vec<FieldLayout>,
        numbers: &[f64],
    ) -> Result<(), Error> {
        let refuse = |cause| Err(Error::Declaration { name, cause });
        let width = fields.last().map_or(0, |last| last.span.end);
        let is_state = matches!(purpose, Use::Component | Use::Input);
        if self.layouts().any(|other| other.name == name) {
            return refuse("its name is taken");
        } else if width > MAX_MESSAGE_NUMBERS && purpose == Use::Message {
            return refuse("a message has at most 512 numbers");
        } else if width > MAX_NUMBERS && purpose == Use::Component {
            return refuse("a component has at most 64 numbers");
        } else if width > MAX_COMMAND_NUMBERS && !matches!(purpose, Use::Component | Use::Message) {
            return refuse("an input, an action or an effect has at most 16 numbers");
        } else if is_state && self.components.len() == MAX_COMPONENTS {
            return refuse("there are already 64 components and inputs");
        } else if !is_state && self.signals.len() == MAX_SIGNALS {
            return refuse("there are already 1,024 actions, effects and messages");
        }

        let mut hasher = StateHasher::new();
        hasher.write_bytes(name.as_bytes());
        hasher.write(purpose as u8);
        for field in &mut fields {
            if purpose == Use::Input {
                // Who only watches an entity has no need to know what steers it.
                field.views &= !View::default().bit();
                field.blends = false;
            } else if !is_state && field.views != 0b1111 {
                return refuse("only a component's fields can be for some clients alone");
            }
            field.hash(&mut hasher);
        }
        let mut layout = Layout {
            name,
            type_id,
            purpose,
            fields,
            defaults: Vec::new(),
            hash: hasher.finish() as u32,
        };
        let mut defaults = alloc::vec![0; width];
        layout.quantize(numbers, &mut defaults);
        layout.defaults = defaults;
        if is_state {
            for view in View::ALL {
                self.visible[view.index()] |=
                    u64::from(layout.is_in(view)) << self.components.len();
            }
            self.components.push(layout);
        } else {
            self.signals.push(layout);
        }
        Ok(())
    }

    pub(crate) fn build(register: impl FnOnce(&mut Self)) -> Result<Self, Error> {
        let mut registry = Self::default();
        register(&mut registry);
        registry.error.take().map_or(Ok(registry), Err)
    }

    pub(crate) fn layouts(&self) -> impl Iterator<Item = &Layout> {
        self.components.iter().chain(&self.signals)
    }

    pub(crate) fn components(&self) -> &[Layout] {
        &self.components
    }

    pub(crate) fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.layouts().for_each(|layout| hasher.write(layout.hash));
        hasher.finish()
    }

    #[inline]
    pub(crate) fn visible(&self, view: View) -> u64 {
        self.visible[view.index()]
    }

    #[inline]
    pub(crate) fn layout(&self, kind: Kind) -> Option<&Layout> {
        match usize::from(kind).checked_sub(MAX_COMPONENTS) {
            None => self.components.get(usize::from(kind)),
            Some(place) => self.signals.get(place),
        }
    }

    /// A component or an input.
    #[inline]
    pub(crate) fn state<T: Replicated>(&self) -> Option<(Kind, &Layout)> {
        (0..)
            .zip(&self.components)
            .find(|(_, layout)| is::<T>(layout.type_id, layout.name))
    }

    pub(crate) fn find<T: Replicated>(&self, purpose: Use) -> Result<(Kind, &Layout), Error> {
        let signals = (MAX_COMPONENTS as Kind..).zip(&self.signals);
        ((0..).zip(&self.components).chain(signals))
            .find(|(_, layout)| layout.purpose == purpose && is::<T>(layout.type_id, layout.name))
            .ok_or(Error::Unregistered(name_of::<T>()))
    }

    /// The kind and the words of a value that is to be sent.
    pub(crate) fn pack<T: Replicated, const N: usize>(
        &self,
        purpose: Use,
        value: &T,
    ) -> Result<(Kind, heapless::Vec<i64, N>), Error> {
        let ((kind, layout), numbers) = (self.find::<T>(purpose)?, store::<N>(value));
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(Error::NotFinite(name_of::<T>()));
        }
        let mut words: heapless::Vec<_, N> = layout.defaults.iter().copied().collect();
        layout.quantize(&numbers, &mut words);
        Ok((kind, words))
    }

    /// The components in a mask, each with the place of its first word.
    #[inline]
    pub(crate) fn walk(&self, mut mask: u64) -> impl Iterator<Item = (Kind, &Layout, usize)> {
        let mut end = 0;
        core::iter::from_fn(move || {
            let kind = mask.trailing_zeros();
            let (layout, start) = (self.components.get(kind as usize)?, end);
            (mask, end) = (mask & (mask - 1), end + layout.width());
            Some((kind as Kind, layout, start))
        })
    }

    /// Where a component's words begin, or would.
    #[inline]
    pub(crate) fn offset(&self, mask: u64, kind: Kind) -> usize {
        (self.walk(mask & ((1 << kind) - 1)).map(|it| it.1.width())).sum()
    }

    /// The words of one component.
    #[inline]
    pub(crate) fn part<'a>(&self, record: Record<'a>, kind: Kind) -> Option<&'a [i64]> {
        let layout = self.components.get(usize::from(kind))?;
        (record.mask >> kind & 1 != 0)
            .then(|| &record.words[self.offset(record.mask, kind)..][..layout.width()])
    }

    /// Where a record says that its entity is.
    pub(crate) fn position(&self, record: Record<'_>) -> Option<DVec3> {
        self.walk(record.mask).find_map(|(_, layout, start)| {
            let field = layout.fields.iter().find(|field| field.locates)?;
            let mut position = [0.0; 3];
            field.restore(&record.words[start..][field.span.clone()], &mut position);
            Some(position.into())
        })
    }
}
