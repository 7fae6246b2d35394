//! Users' own components.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_state::{FileError, FileFormat, StateHasher};

use super::storage::Column;
use super::{Entity, Error, World};

/// Plain data of yours that entities can have, once it is in the [catalog](super::Catalog::component).
/// Snapshots, hashes and saved files cover it. Keep `usize` and NaN out of it.
///
/// Files hold its fields by position. Of Sinew's types, put only ids and those of `math` in it: a release may add
/// fields to the others.
pub trait Component: Copy + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// What saved files and templates know it by.
    const NAME: &'static str;
}

/// A column of any component.
pub(crate) trait Store: Any + Send + Sync {
    fn name(&self) -> &'static str;
    fn duplicate(&self) -> Box<dyn Store>;
    /// Says whether the other is of the same type.
    fn copy_from(&mut self, other: &dyn Store) -> bool;
    fn discard(&mut self, id: u32);
    fn holders(&self) -> Vec<u32>;
    fn hash(&self, hasher: &mut StateHasher);
    fn encode(&self, id: u32) -> Option<Vec<u8>>;
    fn decode(&mut self, id: u32, bytes: &[u8]) -> Result<(), FileError>;
}

impl fmt::Debug for dyn Store {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl<T: Component> Store for Column<T> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn duplicate(&self) -> Box<dyn Store> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Store) -> bool {
        (other as &dyn Any)
            .downcast_ref()
            .map(|other| self.clone_from(other))
            .is_some()
    }

    fn discard(&mut self, id: u32) {
        self.remove(id);
    }

    fn holders(&self) -> Vec<u32> {
        self.ids().collect()
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.write_serialized(self);
    }

    fn encode(&self, id: u32) -> Option<Vec<u8>> {
        postcard::to_allocvec(self.get(id)?).ok()
    }

    fn decode(&mut self, id: u32, bytes: &[u8]) -> Result<(), FileError> {
        FileFormat::decode(bytes).map(|value| self.set(id, value))
    }
}

/// One column for each kind of component in a catalog.
#[derive(Debug, Default)]
pub(crate) struct Stores(pub Vec<Box<dyn Store>>);

impl Stores {
    fn of<T: Component>(&self) -> Option<&Column<T>> {
        self.0
            .iter()
            .find_map(|it| (&**it as &dyn Any).downcast_ref())
    }

    fn of_mut<T: Component>(&mut self) -> Option<&mut Column<T>> {
        self.0
            .iter_mut()
            .find_map(|it| (&mut **it as &mut dyn Any).downcast_mut())
    }

    pub fn named(&mut self, name: &str) -> Result<&mut dyn Store, Error> {
        let found = self.0.iter_mut().find(|it| it.name() == name);
        Ok(&mut **found.ok_or_else(|| Error::unknown("component", name))?)
    }
}

impl Clone for Stores {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|it| it.duplicate()).collect())
    }

    fn clone_from(&mut self, source: &Self) {
        let is_alike = self.0.len() == source.0.len();
        if !(is_alike
            && self
                .0
                .iter_mut()
                .zip(&source.0)
                .all(|(own, other)| own.copy_from(&**other)))
        {
            *self = source.clone();
        }
    }
}

impl World {
    /// Gives an entity a component of yours, in place of any of that type.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or the catalog lacks the type.
    pub fn insert<T: Component>(&mut self, entity: Entity, component: T) -> Result<(), Error> {
        self.record(entity)?;
        let column = self
            .state
            .stores
            .of_mut()
            .ok_or_else(|| Error::unknown("component", T::NAME))?;
        column.set(entity.id, component);
        Ok(())
    }

    /// Takes a component of yours off an entity.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        self.record(entity).ok()?;
        self.state.stores.of_mut()?.remove(entity.id)
    }

    /// A component of yours.
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.record(entity).ok()?;
        self.state.stores.of()?.get(entity.id)
    }

    /// A component of yours, to change.
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.record(entity).ok()?;
        self.state.stores.of_mut()?.get_mut(entity.id)
    }

    /// Every entity that has a component of yours, by id.
    pub fn all<T: Component>(&self) -> impl Iterator<Item = (Entity, &T)> {
        let values = self
            .state
            .stores
            .of::<T>()
            .into_iter()
            .flat_map(Column::iter);
        values.filter_map(|(id, value)| Some((self.holder(id)?, value)))
    }

    /// Calls `visit` for each entity that has a component now, by id, with the world to change as it
    /// likes. One that has lost the component by its turn is passed over.
    ///
    /// # Errors
    ///
    /// The first that `visit` gave. The others are still visited.
    pub fn for_each<T: Component>(
        &mut self,
        mut visit: impl FnMut(&mut Self, Entity, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut result = Ok(());
        self.visit(
            |world, list| list.extend(world.all::<T>().map(|it| it.0)),
            |world, entity| {
                if let Some(&component) = world.get::<T>(entity) {
                    let visited = visit(world, entity, component);
                    result = core::mem::replace(&mut result, Ok(())).and(visited);
                }
            },
        );
        result
    }
}
