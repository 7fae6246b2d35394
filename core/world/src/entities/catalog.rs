//! What never changes in a game: its kinds of component, its behavior trees and its templates.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use sinew_behavior::{Definition, Registry, Tree};
use sinew_math::Pose;

use super::components::Stores;
use super::storage::Column;
use super::{Component, EntityDef, Error, MAX_KINDS, Mind, Template, World, WorldSettings};

/// A part of a template in a [`Catalog`]: what an entity was made from, in a number that can be sent.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Kind(pub u16);

/// Kinds of component, behavior trees and templates, by name. Any number of worlds share one.
#[derive(Debug, Default)]
pub struct Catalog {
    pub(super) stores: Stores,
    pub(super) leaves: Registry<Mind>,
    pub(super) trees: BTreeMap<String, Tree<Mind>>,
    /// Each with its first part's kind, which rises.
    pub(super) templates: Vec<(String, u16, Template)>,
}

impl Catalog {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kind of component.
    ///
    /// # Errors
    ///
    /// If its name is taken.
    pub fn component<T: Component>(&mut self) -> Result<&mut Self, Error> {
        if self.stores.named(T::NAME).is_ok() {
            return Err(Error::duplicate("component", T::NAME));
        }
        self.stores.0.push(Box::new(Column::<T>::default()));
        Ok(self)
    }

    /// Where to register the nodes of your trees. Their context is the [`World`].
    pub const fn leaves(&mut self) -> &mut Registry<Mind> {
        &mut self.leaves
    }

    /// Adds a behavior tree, after its [leaves](Self::leaves).
    ///
    /// # Errors
    ///
    /// If its name is taken, or the tree is refused.
    pub fn add_tree(&mut self, name: &str, tree: impl Into<Definition>) -> Result<(), Error> {
        if self.trees.contains_key(name) {
            return Err(Error::duplicate("tree", name));
        }
        self.trees
            .insert(name.into(), Tree::new(tree, &self.leaves)?);
        Ok(())
    }

    /// Adds a template, after the components and the trees that it names.
    ///
    /// # Errors
    ///
    /// If its name is taken, a world would refuse it, or there would be too many parts.
    pub fn add_template(&mut self, name: &str, template: impl Into<Template>) -> Result<(), Error> {
        if self.template(name).is_some() {
            return Err(Error::duplicate("template", name));
        }
        let template = template.into();
        let first = self
            .templates
            .last()
            .map_or(0, |it| usize::from(it.1) + it.2.parts.len());
        if first + template.parts.len() > MAX_KINDS {
            return Err(Error::over("parts in a catalog's templates", MAX_KINDS));
        }
        let names = Self {
            stores: self.stores.clone(),
            trees: self.trees.clone(),
            ..Self::default()
        };
        World::new(WorldSettings::default().with_catalog(names))
            .spawn_template(&template, Pose::IDENTITY)?;
        self.templates.push((name.into(), first as u16, template));
        Ok(())
    }

    /// A template.
    pub fn template(&self, name: &str) -> Option<&Template> {
        self.find(name).ok().map(|it| it.1)
    }

    /// The name of a kind's template, its place in that, and what it is.
    pub fn part(&self, Kind(kind): Kind) -> Option<(&str, usize, &EntityDef)> {
        let place = self
            .templates
            .partition_point(|it| it.1 <= kind)
            .checked_sub(1)?;
        let (name, first, template) = &self.templates[place];
        let index = usize::from(kind - first);
        Some((name, index, template.parts.get(index)?))
    }

    /// With its first part's kind.
    pub(crate) fn find(&self, name: &str) -> Result<(u16, &Template), Error> {
        let found = self.templates.iter().find(|it| it.0 == name);
        found
            .map(|it| (it.1, &it.2))
            .ok_or_else(|| Error::unknown("template", name))
    }
}
