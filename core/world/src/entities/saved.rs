//! The file of a whole world.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_acoustics::Scene;
use sinew_behavior::Agents;
use sinew_fluid::{Matter, Smoke};
use sinew_nav::{Crowd, NavMesh, Occupants};
use sinew_state::{FileFormat, SavedArena};

use super::state::{Definitions, Ledger};
use super::{Catalog, Error, Kind, MAX_ENTITIES, World, WorldSettings};

const FORMAT: FileFormat = FileFormat::new("world of entities", *b"SINEWALL", 1);

/// Each part is in a file of its own format.
#[derive(Serialize, Deserialize)]
struct Saved {
    names: SavedArena<()>,
    ledger: Ledger,
    defs: Definitions,
    /// The template and the part of each kind in use, so that the catalog may grow.
    kinds: BTreeMap<Kind, (String, u16)>,
    components: BTreeMap<String, Vec<(u32, Vec<u8>)>>,
    physics: Vec<u8>,
    agents: Vec<u8>,
    navmesh: Vec<u8>,
    crowd: Vec<u8>,
    occupants: Vec<u8>,
    scene: Vec<u8>,
    smoke: Option<Vec<u8>>,
    matter: Option<Vec<u8>>,
}

impl World {
    /// The whole world as a portable, versioned file, with the cells that are loaded.
    ///
    /// # Errors
    ///
    /// If it is called from inside a behavior tree, or a component of yours cannot be written.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let state = &self.state;
        let kinds: BTreeSet<_> = state
            .ledger
            .records
            .iter()
            .filter_map(|it| it.1.kind)
            .collect();
        let name = |kind| {
            state
                .catalog
                .part(kind)
                .map(|(name, part, _)| (kind, (name.into(), part as u16)))
        };
        let mut components = BTreeMap::new();
        for store in &state.stores.0 {
            let values = store
                .holders()
                .into_iter()
                .map(|id| Some((id, store.encode(id)?)));
            let values: Vec<_> = values
                .collect::<Option<_>>()
                .ok_or(Error::Mismatch("a component cannot be written"))?;
            components.extend((!values.is_empty()).then(|| (store.name().into(), values)));
        }
        Ok(FORMAT.write(&Saved {
            names: SavedArena::new(&state.names, |()| ()),
            ledger: state.ledger.clone(),
            defs: state.defs.clone(),
            kinds: kinds.into_iter().filter_map(name).collect(),
            components,
            physics: self.physics.save()?,
            agents: self.agents().ok_or(Error::Busy)?.save()?,
            navmesh: state.navmesh.save()?,
            crowd: state.crowd.save()?,
            occupants: state.occupants.save()?,
            scene: state.scene.save()?,
            smoke: self.smoke().map(Smoke::save).transpose()?,
            matter: self.matter().map(Matter::save).transpose()?,
        })?)
    }

    /// Whether `bytes` begin as a saved world does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }

    /// The world that [`save`](Self::save) wrote. With the same catalog it has the same hash, and goes on
    /// as that did. The catalog may have gained components, nodes and templates since.
    ///
    /// # Errors
    ///
    /// If it is not such a file or is damaged, or the catalog lacks something that it uses.
    pub fn load(bytes: &[u8], catalog: impl Into<Arc<Catalog>>) -> Result<Self, Error> {
        let saved: Saved = FileFormat::decode(FORMAT.open(bytes)?.1)?;
        let mut world = Self::new(WorldSettings::default().with_catalog(catalog));
        world.physics = sinew_physics::World::load(&saved.physics)?;
        world.agents = Some(Agents::load(&saved.agents, &world.catalog().leaves)?);
        world.smoke = saved.smoke.as_deref().map(Smoke::load).transpose()?;
        world.matter = saved.matter.as_deref().map(Matter::load).transpose()?;
        let state = &mut world.state;
        state.names = saved.names.open(Ok::<_, Error>)?;
        (state.ledger, state.defs) = (saved.ledger, saved.defs);
        state.navmesh = NavMesh::load(&saved.navmesh)?;
        state.crowd = Crowd::load(&saved.crowd)?;
        state.occupants = Occupants::load(&saved.occupants)?;
        state.scene = Scene::load(&saved.scene)?;
        for (name, values) in &saved.components {
            let store = state.stores.named(name)?;
            for (id, bytes) in values {
                (*id < MAX_ENTITIES)
                    .then_some(())
                    .ok_or(Error::Inconsistent("an id is out of range"))?;
                store.decode(*id, bytes)?;
            }
        }
        let mut kinds = BTreeMap::new();
        for (old, (name, part)) in &saved.kinds {
            let (first, template) = state.catalog.find(name)?;
            template
                .parts
                .get(usize::from(*part))
                .ok_or_else(|| Error::unknown("such part in the template", name))?;
            kinds.insert(*old, Kind(first + part));
        }
        for id in state.ledger.records.ids().collect::<Vec<_>>() {
            if let Some(record) = state.ledger.records.get_mut(id) {
                record.kind = record.kind.and_then(|old| kinds.get(&old).copied());
            }
        }
        world.validate().map(|()| world)
    }
}
