//! Saved worlds: files that go on bit for bit, on any target and in any later release.
//!
//! A file holds values by id, and no slot or tree, since no result depends on those. Loading builds
//! them anew through the checks that the host's own calls get.
//!
//! `postcard` does not name fields. So when any type in [`Saved`] changes, the version goes up, the
//! old types are kept under the old number, and [`World::load`] upgrades from them.

mod load;
mod write;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_collide::Shape;
use sinew_math::{Aabb, Pose, Vec3};
use sinew_solver::JointDef;
use sinew_state::FileFormat;

use crate::character::Character;
use crate::contacts::{Blow, Details};
use crate::control::Edited;
use crate::events::Parting;
use crate::vehicle::{Controls, Wheel};
use crate::{BodyDef, BodyId, Error, JointId, Settings, VehicleDef, World};

const FORMAT: FileFormat = FileFormat::new("physics world", *b"SINEWPHY", 1);

impl World {
    /// The whole world as a portable, versioned file, meshes included.
    ///
    /// # Errors
    ///
    /// None is known: a world can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(&write::saved(&self.state))?)
    }

    /// The world that [`save`](Self::save) wrote. It has the same hash, and goes on as that did.
    ///
    /// # Errors
    ///
    /// If the bytes are not such a file, are damaged, or come from a later release.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (_version, payload) = FORMAT.open(bytes)?;
        load::world(FileFormat::decode(payload)?)
    }

    /// Whether `bytes` begin as a saved world does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FORMAT.recognizes(bytes)
    }
}

#[derive(Serialize, Deserialize)]
struct Saved {
    settings: Settings,
    tick: u64,
    /// Each shape that is not plain data, once.
    shapes: Vec<Shape>,
    bodies: Vec<SavedBody>,
    retired_bodies: Vec<BodyId>,
    joints: Vec<SavedJoint>,
    retired_joints: Vec<JointId>,
    pairs: Vec<SavedPair>,
    partings: Vec<Parting>,
    blows: Vec<Blow>,
    characters: Vec<Character>,
    vehicles: Vec<SavedVehicle>,
    edited: Edited,
}

#[derive(Serialize, Deserialize)]
struct SavedVehicle {
    body: BodyId,
    def: VehicleDef,
    controls: Controls,
    wheels: Vec<Wheel>,
}

#[derive(Serialize, Deserialize)]
struct SavedBody {
    id: BodyId,
    def: BodyDef,
    /// One for each collider of `def`.
    colliders: Vec<SavedCollider>,
    next_collider: u32,
    force: Vec3,
    torque: Vec3,
    /// The pose, and whether it has arrived.
    target: Option<(Pose, bool)>,
    rest: f32,
    travel: f32,
    awake: bool,
    sleep_changed: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedCollider {
    index: u32,
    /// Its place in [`Saved::shapes`], which replaces the shape in its description.
    shape: Option<u32>,
    fat_bounds: Aabb,
    changed: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedJoint {
    id: JointId,
    bodies: [BodyId; 2],
    def: JointDef,
    color: Option<u8>,
    carried: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct SavedPair {
    /// The colliders' keys.
    colliders: [(u32, u32); 2],
    slack: f32,
    awake: bool,
    reported: bool,
    passing: bool,
    contacts: Vec<SavedContact>,
}

#[derive(Serialize, Deserialize)]
struct SavedContact {
    /// A [`Contact`](sinew_solver::Contact), field by field.
    numbers: [f32; 32],
    details: Details,
    color: u8,
}
