//! A scene as a file, or as JSON.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{Pose, Vec3};
use sinew_state::{FileFormat, SavedArena};

use super::{FieldId, Form, Mesh, Occluder, OccluderId, Scene, Shape, Zone, ZoneId, hash_of};
use crate::{Error, Material, Medium, ProbeField};

const FORMAT: FileFormat = FileFormat::new("acoustic scene", *b"SINEWACS", 1);

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Saved {
    medium: Medium,
    /// Each once, however many occluders have it.
    meshes: Vec<Mesh>,
    occluders: SavedArena<SavedOccluder>,
    zones: SavedArena<Zone>,
    fields: SavedArena<ProbeField>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedOccluder {
    shape: SavedShape,
    pose: Pose,
    is_moving: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedShape {
    Cuboid(Vec3, Material),
    Mesh(u32),
}

impl From<Scene> for Saved {
    fn from(scene: Scene) -> Self {
        let (mut meshes, mut known) = (Vec::new(), BTreeMap::new());
        let occluders = SavedArena::new(&scene.occluders, |placed| {
            let shape = match placed.form {
                Form::Cuboid(material, _) => SavedShape::Cuboid(placed.extent.max, material),
                Form::Mesh(slot) => {
                    SavedShape::Mesh(*known.entry(hash_of(&placed.print)).or_insert_with(|| {
                        meshes.push(scene.meshes[slot].clone());
                        meshes.len() as u32 - 1
                    }))
                }
            };
            SavedOccluder {
                shape,
                pose: placed.pose,
                is_moving: placed.is_moving,
            }
        });
        Self {
            medium: scene.medium,
            meshes,
            occluders,
            zones: SavedArena::new(&scene.zones, |it| it.zone),
            fields: SavedArena::new(&scene.fields, |it| scene.probes[it.slot].clone()),
        }
    }
}

impl SavedOccluder {
    fn open(self, meshes: &[Mesh]) -> Result<Occluder, Error> {
        let shape = match self.shape {
            SavedShape::Cuboid(half_extents, material) => Shape::Cuboid {
                half_extents,
                material,
            },
            SavedShape::Mesh(index) => {
                let missing = Error::Inconsistent("an occluder names a mesh that is not there");
                Shape::Mesh(meshes.get(index as usize).cloned().ok_or(missing)?)
            }
        };
        Ok(Occluder {
            shape,
            pose: self.pose,
            is_moving: self.is_moving,
        })
    }
}

impl TryFrom<Saved> for Scene {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        let mut scene = Self::new();
        scene.set_medium(saved.medium)?;
        saved.occluders.open_into(
            &mut scene,
            |scene, id, it| scene.place(OccluderId(id), &it.open(&saved.meshes)?),
            |scene| &mut scene.occluders,
        )?;
        saved.zones.open_into(
            &mut scene,
            |scene, id, zone| scene.place_zone(ZoneId(id), zone),
            |scene| &mut scene.zones,
        )?;
        saved.fields.open_into(
            &mut scene,
            |scene, id, field| scene.place_field(FieldId(id), &field),
            |scene| &mut scene.fields,
        )?;
        Ok(scene)
    }
}

impl Scene {
    /// A file that holds all of it, with its meshes, its probes and its ids.
    ///
    /// # Errors
    ///
    /// None are known.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(self)?)
    }

    /// Reads what [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If the file is of another kind, too new, or damaged.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (_version, payload) = FORMAT.open(bytes)?;
        FileFormat::decode::<Saved>(payload)?.try_into()
    }
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash() && self.occluders().eq(other.occluders())
    }
}
