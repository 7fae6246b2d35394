//! All that changes in a world, and its snapshot and hash.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_acoustics::{Occluder, OccluderId, Scene};
use sinew_audio::{Emitter, Rule};
use sinew_behavior::{AgentId, Agents};
use sinew_fluid::{Matter, MatterSnapshot, Smoke, SmokeSnapshot};
use sinew_math::{Pose, Transform};
use sinew_nav::{Crowd, NavMesh, Occupants};
use sinew_physics::ColliderDef;
use sinew_state::{StateHasher, reusing_clone};

use super::attachments::{Bond, Relation};
use super::cells::Ground;
use super::colliders::Mount;
use super::components::Stores;
use super::emitters::Cue;
use super::fluids::Twins;
use super::joints::Joint;
use super::resting::Rest;
use super::storage::{Column, Lists, Table};
use super::walkers::{Stander, Walker};
use super::{Catalog, Entity, Event, Kind, Label, Mind, Parts, Physique, Presence, World};
use crate::placement::{Placer, Report};
use crate::streaming::{CellKey, Window};

/// What every entity has.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub incarnation: u32,
    pub pose: Pose,
    /// Where it was before the tick `moved_in`.
    pub before: Pose,
    pub moved_in: u64,
    pub kind: Option<Kind>,
    pub presence: Presence,
    /// Whether it is hidden itself, whatever its ancestors are.
    pub hides: bool,
    /// Whether a client has made its dynamic body kinematic.
    pub is_pinned: bool,
}

/// The plain data, which is copied, hashed and saved as it is.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    pub tick: u64,
    pub seconds: f64,
    /// The length of the last step.
    pub stride: f32,
    pub parts: Parts,
    pub window: Option<Window>,
    /// The hash of the level's bytes, if a server and its clients choose the ids.
    pub level: Option<u64>,
    /// Whether a cell has come or gone since all bodies last looked at their ground.
    pub has_new_ground: bool,
    pub records: Column<Record>,
    pub foci: Column<()>,
    pub sockets: Lists<Label, Transform>,
    pub bonds: Column<Bond>,
    /// The ids of each parent's children.
    pub children: Lists<u32>,
    /// Oldest first.
    pub waiting: Vec<Relation>,
    pub rests: Column<Rest>,
    pub mounts: Column<Mount>,
    /// The ids of the joints of which each entity is an end.
    pub ties: Lists<u32>,
    pub minds: Column<AgentId>,
    pub walkers: Column<Walker>,
    pub standers: Column<Stander>,
    /// By the index of a track.
    pub cues: Lists<u8, Cue>,
    pub shades: Column<OccluderId>,
    pub twins: Column<Twins>,
    pub placers: Column<Placer>,
    /// Each with whether the trees have heard it already, as they do each other's.
    pub mail: Vec<(Event, bool)>,
    /// Since the last step. They are state, since each acknowledgement is made only once.
    pub reports: Vec<(Entity, Report)>,
}

reusing_clone!(Ledger {
    tick,
    seconds,
    stride,
    parts,
    window,
    level,
    has_new_ground,
    records,
    foci,
    sockets,
    bonds,
    children,
    waiting,
    rests,
    mounts,
    ties,
    minds,
    walkers,
    standers,
    cues,
    shades,
    twins,
    placers,
    mail,
    reports,
});

/// What seldom changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Definitions {
    /// Of every character, and of each other body that is out of physics.
    pub bodies: Table<Physique>,
    pub colliders: Table<ColliderDef>,
    pub joints: Table<Joint>,
    pub emitters: Table<Emitter>,
    /// By their order.
    pub rules: Table<Rule>,
    pub occluders: Table<Occluder>,
    pub obstacles: Table<sinew_fluid::Shape>,
    pub cells: Table<Ground, CellKey>,
}

/// All of which a snapshot is a clone.
#[derive(Debug, Default)]
pub(crate) struct State {
    pub catalog: Arc<Catalog>,
    /// Gives out the lowest free id, at its next incarnation.
    pub names: sinew_state::Arena<()>,
    pub ledger: Ledger,
    pub defs: Definitions,
    pub stores: Stores,
    pub navmesh: NavMesh,
    pub crowd: Crowd,
    pub occupants: Occupants,
    pub scene: Scene,
}

reusing_clone!(State {
    catalog,
    names,
    ledger,
    defs,
    stores,
    navmesh,
    crowd,
    occupants,
    scene
});

/// A world at one moment, with every part. It shares meshes and definitions with the world, and lives in
/// memory only. The default is an empty world.
#[derive(Debug)]
pub struct Snapshot {
    state: State,
    physics: sinew_physics::Snapshot,
    agents: sinew_behavior::Snapshot<Mind>,
    smoke: Option<SmokeSnapshot>,
    matter: Option<MatterSnapshot>,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self {
            state: State::default(),
            physics: sinew_physics::Snapshot::default(),
            agents: Agents::new().snapshot(),
            smoke: None,
            matter: None,
        }
    }
}

/// Smoke and matter have these methods by name, and no trait.
macro_rules! copy_fluid {
    ($fluid:expr => $snapshot:expr) => {
        match (&$fluid, &mut $snapshot) {
            (Some(fluid), Some(snapshot)) => fluid.snapshot_into(snapshot),
            (fluid, snapshot) => *snapshot = fluid.as_ref().map(|it| it.snapshot()),
        }
    };
    ($fluid:expr, $new:expr; from $snapshot:expr) => {
        $fluid = $snapshot.as_ref().and_then(|snapshot| {
            let mut fluid = $fluid.take().or_else(|| $new.ok())?;
            fluid.restore(snapshot);
            Some(fluid)
        })
    };
}

impl World {
    /// A new snapshot.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Overwrites a snapshot, which allocates nothing once that has been as large. From inside a behavior
    /// tree it does nothing.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        let Some(agents) = &self.agents else { return };
        agents.snapshot_into(&mut snapshot.agents);
        snapshot.state.clone_from(&self.state);
        self.physics.snapshot_into(&mut snapshot.physics);
        copy_fluid!(self.smoke => snapshot.smoke);
        copy_fluid!(self.matter => snapshot.matter);
    }

    /// Becomes the world that a snapshot was taken of, and from there goes on bit for bit as it did. From
    /// inside a behavior tree it does nothing.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let Some(agents) = &mut self.agents else {
            return;
        };
        agents.restore(&snapshot.agents);
        self.state.clone_from(&snapshot.state);
        self.physics.restore(&snapshot.physics);
        copy_fluid!(self.smoke, Smoke::new(sinew_fluid::SmokeSettings::new([8; 3], 1.0)); from snapshot.smoke);
        copy_fluid!(self.matter, Matter::new(sinew_fluid::MatterSettings::new([8; 3], 1.0)); from snapshot.matter);
        self.news.clear();
    }

    /// A hash of every entity and every part. It is the same on every target.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.hash_parts(&mut |_, hash| hasher.write(hash));
        hasher.finish()
    }

    pub(crate) fn hash_parts(&self, part: &mut dyn FnMut(&'static str, u64)) {
        let State {
            ledger,
            defs,
            stores,
            navmesh,
            crowd,
            occupants,
            scene,
            ..
        } = &self.state;
        let Definitions {
            bodies,
            colliders,
            joints,
            emitters,
            rules,
            occluders,
            obstacles,
            cells,
        } = defs;
        let of = |hashes: &[u64]| {
            let mut hasher = StateHasher::new();
            for &hash in hashes {
                hasher.write(hash);
            }
            hasher
        };
        let mut entities = of(&[bodies.hash(), colliders.hash(), joints.hash(), cells.hash()]);
        entities.write_serialized(ledger);
        stores.0.iter().for_each(|store| store.hash(&mut entities));
        let fluids = [
            self.smoke.as_ref().map(Smoke::hash),
            self.matter.as_ref().map(Matter::hash),
        ];
        let [smoke, matter] = fluids.map(Option::unwrap_or_default);
        part("physics", self.physics.hash());
        part("behavior", self.agents.as_ref().map_or(0, Agents::hash));
        part(
            "navigation",
            of(&[navmesh.hash(), crowd.hash(), occupants.hash()]).finish(),
        );
        part(
            "sound",
            of(&[
                emitters.hash(),
                rules.hash(),
                occluders.hash(),
                scene.hash(),
            ])
            .finish(),
        );
        part("fluid", of(&[obstacles.hash(), smoke, matter]).finish());
        part("world", entities.finish());
    }

    /// The entity that has an id now.
    pub fn holder(&self, id: u32) -> Option<Entity> {
        self.state
            .ledger
            .records
            .get(id)
            .map(|it| Entity::new(id, it.incarnation))
    }
}
