//! The world: every part, behind entities.

mod atlas;
mod attachments;
mod bodies;
mod catalog;
mod cells;
mod colliders;
mod components;
mod describe;
mod ears;
mod emitters;
mod entity;
mod error;
mod fluids;
mod joints;
mod minds;
mod news;
mod occluders;
mod players;
mod poses;
mod resting;
mod saved;
mod settings;
mod spawning;
mod state;
mod storage;
mod template;
mod tick;
mod validate;
mod walkers;

use alloc::vec::Vec;

use sinew_behavior::Agents;
use sinew_fluid::{Matter, Smoke};

pub use atlas::{Atlas, MAX_CELLS, Scenery};
pub use attachments::{Attachment, Bond};
pub use catalog::{Catalog, Kind};
pub use cells::Cell;
pub use components::Component;
pub use ears::Ears;
pub use entity::{Entity, Label, Reference};
pub use error::{Error, MAX_DEPTH, MAX_ENTITIES, MAX_EVENTS, MAX_KINDS, MAX_OFFSET, MAX_WAITING};
pub use minds::Mind;
pub use news::{DropReason, Event, Notice};
pub use poses::Presence;
pub use settings::{Parts, WorldSettings};
pub use state::Snapshot;
pub use template::{EntityDef, Physique, Template};
pub use tick::Stage;

pub(crate) use joints::Joint;
pub(crate) use spawning::Batch;
pub(crate) use tick::NoHooks;

use state::{Record, State};

/// Entities, and every part that moves them, thinks for them and hears them. docs/world.md is its manual.
///
/// The same calls give the same bits on every target. While no count is above its peak, a step allocates
/// only where an entity or a cell comes or goes, or a body is taken out of physics.
#[derive(Debug)]
pub struct World {
    pub(crate) state: State,
    pub(crate) physics: sinew_physics::World,
    /// It is lent out while trees run, since the world is their context.
    agents: Option<Agents<Mind>>,
    smoke: Option<Smoke>,
    matter: Option<Matter>,
    news: news::News,
    changes: minds::Changes,
    /// Lists for [`visit`](Self::visit): one for each call that has been within another.
    lists: Vec<Vec<Entity>>,
}

impl Default for World {
    fn default() -> Self {
        Self::new(WorldSettings::default())
    }
}

impl World {
    /// An empty world.
    pub fn new(settings: WorldSettings) -> Self {
        let mut state = State {
            stores: settings.catalog.stores.clone(),
            catalog: settings.catalog,
            ..State::default()
        };
        (state.ledger.parts, state.ledger.window) = (settings.parts, settings.window);
        Self {
            state,
            physics: sinew_physics::World::new(),
            agents: Some(Agents::new()),
            smoke: None,
            matter: None,
            news: news::News::default(),
            changes: minds::Changes::default(),
            lists: Vec::new(),
        }
    }

    /// What it was made with.
    pub fn settings(&self) -> WorldSettings {
        let State {
            catalog, ledger, ..
        } = &self.state;
        WorldSettings {
            catalog: catalog.clone(),
            window: ledger.window,
            parts: ledger.parts,
        }
    }

    /// Its catalog.
    pub fn catalog(&self) -> &Catalog {
        &self.state.catalog
    }

    /// How many steps it has taken.
    pub const fn tick(&self) -> u64 {
        self.state.ledger.tick
    }

    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.state.ledger.records.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether an entity is there.
    pub fn contains(&self, entity: Entity) -> bool {
        self.record(entity).is_ok()
    }

    /// Every entity, by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.state
            .ledger
            .records
            .iter()
            .map(|(id, it)| Entity::new(id, it.incarnation))
    }

    /// What an entity was made from, if that was a template of the catalog.
    pub fn kind(&self, entity: Entity) -> Option<Kind> {
        self.record(entity).ok()?.kind
    }

    pub(crate) fn record(&self, entity: Entity) -> Result<&Record, Error> {
        match self.state.ledger.records.get(entity.id) {
            Some(record) if record.incarnation == entity.incarnation => Ok(record),
            _ => Err(Error::NoEntity(entity)),
        }
    }

    pub(crate) fn record_mut(&mut self, entity: Entity) -> Result<&mut Record, Error> {
        match self.state.ledger.records.get_mut(entity.id) {
            Some(record) if record.incarnation == entity.incarnation => Ok(record),
            _ => Err(Error::NoEntity(entity)),
        }
    }

    fn runs(&self, part: Parts) -> bool {
        self.state.ledger.parts.contains(part)
    }

    /// Whether an entity's components of a part are kept.
    fn keeps(&self, entity: Entity, part: Parts) -> Result<bool, Error> {
        self.record(entity).map(|_| self.runs(part))
    }

    /// Lists some entities, and then visits each that is still there with the world to change.
    pub(crate) fn visit(
        &mut self,
        list: impl FnOnce(&Self, &mut Vec<Entity>),
        mut visit: impl FnMut(&mut Self, Entity),
    ) {
        let mut entities = self.lists.pop().unwrap_or_default();
        list(self, &mut entities);
        for entity in entities.drain(..) {
            if self.contains(entity) {
                visit(self, entity);
            }
        }
        self.lists.push(entities);
    }

    /// As [`visit`](Self::visit), for those that have a row in a column.
    fn visit_column<T: Copy>(
        &mut self,
        column: fn(&state::Ledger) -> &storage::Column<T>,
        visit: impl FnMut(&mut Self, Entity),
    ) {
        self.visit(
            |world, list| {
                list.extend(
                    column(&world.state.ledger)
                        .ids()
                        .filter_map(|id| world.holder(id)),
                );
            },
            visit,
        );
    }
}
