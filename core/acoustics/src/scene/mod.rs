//! The level, as sound meets it.

mod draw;
mod fields;
mod mesh;
mod occluder;
mod rays;
mod saved;
mod surfaces;
mod zone;

use serde::{Deserialize, Serialize};
use sinew_bvh::{DynamicTree, LeafError, LeafId, Tree};
use sinew_math::{Aabb, Pose, Rotation, Vec3};
use sinew_state::{Arena, SharedTable, StateHasher};

pub use self::draw::placed;
pub use self::fields::FieldId;
pub use self::mesh::Mesh;
use self::occluder::Form;
pub use self::occluder::{Occluder, Placed, Shape};
pub use self::zone::{Zone, ZoneId, ZoneShape};
use crate::error::{check_count, check_pose, check_range};
use crate::{Error, MAX_OBJECTS, MAX_SIZE, Medium, ProbeField};

sinew_state::id! {
    /// Names an occluder of a scene.
    OccluderId, Placed
}

/// Occluders, zones, a medium and baked probes. Any number of listeners and threads can read one.
///
/// A snapshot is [`Clone::clone_from`], which shares the meshes and the probes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "saved::Saved", into = "saved::Saved")]
pub struct Scene {
    occluders: Arena<Placed>,
    meshes: SharedTable<Mesh>,
    /// The static occluders, and the moving ones.
    groups: [Group; 2],
    zones: Arena<zone::Placed>,
    zone_tree: DynamicTree,
    zone_stamp: u64,
    medium: Medium,
    fields: Arena<fields::Placed>,
    probes: SharedTable<ProbeField>,
}

sinew_state::reusing_clone!(Scene {
    occluders,
    meshes,
    groups,
    zones,
    zone_tree,
    zone_stamp,
    medium,
    fields,
    probes
});

#[derive(Debug, Default)]
struct Group {
    /// Its leaves hold slots of the arena.
    tree: DynamicTree,
    /// All of those while there are so few that the tree is not worth asking, and else none.
    few: heapless::Vec<u32, 2>,
    print: Print,
}

sinew_state::reusing_clone!(Group { tree, few, print });

/// Hashes of some geometry, which add up. Listeners see by them what has changed, even across a rewind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Print {
    pub shape: u64,
    /// Of the shape with its materials.
    pub lining: u64,
}

impl Print {
    fn plus(self, other: Self) -> Self {
        Self {
            shape: self.shape.wrapping_add(other.shape),
            lining: self.lining.wrapping_add(other.lining),
        }
    }

    fn negated(self) -> Self {
        Self {
            shape: self.shape.wrapping_neg(),
            lining: self.lining.wrapping_neg(),
        }
    }
}

impl Scene {
    /// An empty scene, full of air.
    pub fn new() -> Self {
        Self::default()
    }

    /// What fills it outside its zones.
    pub fn medium(&self) -> Medium {
        self.medium
    }

    /// Sets what fills it outside its zones. The probes need no new bake.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range.
    pub fn set_medium(&mut self, medium: Medium) -> Result<(), Error> {
        medium.validate()?;
        self.medium = medium;
        Ok(())
    }

    /// Adds an occluder. A static one puts the probe fields that it touches [out of date](Self::check_field).
    ///
    /// # Errors
    ///
    /// If its size, its material or its pose is not valid, or there are too many.
    pub fn add(&mut self, occluder: &Occluder) -> Result<OccluderId, Error> {
        let id = OccluderId(self.occluders.next_handle());
        self.place(id, occluder).map(|()| id)
    }

    /// Moves an occluder.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the pose is not valid.
    pub fn set_pose(&mut self, id: OccluderId, pose: Pose) -> Result<(), Error> {
        let (slot, pose) = (self.occluders.slot(id.0)?, check_pose(pose)?);
        let old = self.occluders[slot];
        if old.pose == pose {
            return Ok(());
        }
        let new = Placed {
            pose,
            is_turned: pose.rotation != Rotation::IDENTITY,
            ..old
        };
        let tree = &mut self.groups[usize::from(old.is_moving)].tree;
        tree.move_leaf(old.leaf, new.bounds(), 0.05)
            .map_err(tree_error)?;
        self.occluders[slot] = new;
        self.count(&old, old.placed_print().negated());
        self.count(&new, new.placed_print());
        Ok(())
    }

    /// Removes an occluder.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove(&mut self, id: OccluderId) -> Result<(), Error> {
        let placed = self.occluders.remove(id.0)?;
        if let Form::Mesh(slot) = placed.form {
            self.meshes.remove(slot);
        }
        let group = &mut self.groups[usize::from(placed.is_moving)];
        group.tree.remove(placed.leaf).map_err(tree_error)?;
        group.list_few();
        self.count(&placed, placed.placed_print().negated());
        Ok(())
    }

    /// An occluder.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn occluder(&self, id: OccluderId) -> Result<Occluder, Error> {
        Ok(self.describe(self.occluders.get(id.0)?))
    }

    /// Every occluder's id, in order.
    pub fn occluders(&self) -> impl Iterator<Item = OccluderId> {
        self.occluders.iter().map(|it| OccluderId(it.0))
    }

    /// A hash of all that sound meets. Ids do not count.
    pub fn hash(&self) -> u64 {
        let fields = self.fields.iter().map(|it| self.probes[it.1.slot].hash());
        let fields = fields.fold(0, u64::wrapping_add);
        hash_of(&(
            self.groups.each_ref().map(|it| it.print),
            self.zone_stamp,
            self.medium,
            fields,
        ))
    }

    /// Changes whenever a moving occluder does.
    pub(crate) fn moving_stamp(&self) -> u64 {
        self.groups[1].print.shape
    }

    /// Shows the slot of each moving occluder that may touch a box, and the occluder.
    pub(crate) fn for_each_moving(&self, bounds: &Aabb, mut visit: impl FnMut(u32, &Placed)) {
        (self.groups[1].tree).query(bounds, |slot, _| visit(slot, &self.occluders[slot]));
    }

    /// What a bake sees.
    pub(crate) fn without_moving(&self) -> Self {
        let mut scene = self.clone();
        for (id, _) in self.occluders.iter().filter(|it| it.1.is_moving) {
            let _ = scene.remove(OccluderId(id));
        }
        scene
    }

    /// Round all occluders.
    pub(crate) fn bounds(&self) -> Option<Aabb> {
        self.occluders
            .iter()
            .map(|it| it.1.bounds())
            .reduce(|a, b| a.union(&b))
    }

    fn describe(&self, placed: &Placed) -> Occluder {
        let shape = match placed.form {
            Form::Cuboid(material, _) => Shape::Cuboid {
                half_extents: placed.extent.max,
                material,
            },
            Form::Mesh(slot) => Shape::Mesh(self.meshes[slot].clone()),
        };
        Occluder {
            shape,
            pose: placed.pose,
            is_moving: placed.is_moving,
        }
    }

    fn place(&mut self, id: OccluderId, occluder: &Occluder) -> Result<(), Error> {
        let pose = check_pose(occluder.pose)?;
        check_count("occluders", self.occluders.len() + 1, MAX_OBJECTS)?;
        self.occluders.check_free(id.0)?;
        let (form, extent, print) = match &occluder.shape {
            Shape::Cuboid {
                half_extents,
                material,
            } => {
                material.validate()?;
                for half in half_extents.to_array() {
                    check_range("a box's half size", half, 0.0, MAX_SIZE)?;
                }
                let print = Print {
                    shape: hash_of(half_extents),
                    lining: hash_of(&(half_extents, material)),
                };
                (
                    Form::Cuboid(*material, material.into()),
                    Aabb::from_center(Vec3::ZERO, *half_extents),
                    print,
                )
            }
            Shape::Mesh(mesh) => {
                let extent = Some(mesh.tree().total_bounds()).filter(|_| !mesh.tree().is_empty());
                let extent = extent.unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO));
                (
                    Form::Mesh(self.meshes.insert(mesh.clone())),
                    extent,
                    mesh.print(),
                )
            }
        };
        let placed = Placed {
            pose,
            is_turned: pose.rotation != Rotation::IDENTITY,
            is_moving: occluder.is_moving,
            form,
            extent,
            print,
            leaf: LeafId::default(),
        };
        let slot = self.occluders.insert_at(id.0, placed)?;
        let group = &mut self.groups[usize::from(placed.is_moving)];
        self.occluders[slot].leaf = group
            .tree
            .insert(placed.bounds(), slot)
            .map_err(tree_error)?;
        group.list_few();
        self.count(&placed, placed.placed_print());
        Ok(())
    }

    /// Adds to the fingerprints that an occluder is part of.
    fn count(&mut self, placed: &Placed, print: Print) {
        let group = &mut self.groups[usize::from(placed.is_moving)];
        group.print = group.print.plus(print);
        if !placed.is_moving {
            self.count_in_fields(&placed.bounds(), print);
        }
    }
}

impl Group {
    fn list_few(&mut self) {
        self.few.clear();
        if self.tree.len() <= self.few.capacity() {
            self.tree.query(&self.tree.total_bounds(), |slot, _| {
                let _ = self.few.push(slot);
            });
        }
    }
}

/// A box of the world round one that has a pose, with room for what rounding does to a ray there.
fn world_bounds(extent: &Aabb, pose: &Pose) -> Aabb {
    let turned = Aabb::from_points(extent.corners().map(|it| pose.rotation * it));
    let bounds = turned.placed_at(pose.position);
    bounds.grown(1e-3 + 1e-6 * bounds.max.max(-bounds.min).max_element())
}

/// Boxes are checked before a tree sees them, and leaves go with their objects.
fn tree_error(_: LeafError) -> Error {
    Error::Inconsistent("the scene's tree refused a box")
}

pub fn hash_of(value: &impl Serialize) -> u64 {
    let mut hasher = StateHasher::new();
    hasher.write_serialized(value);
    hasher.finish()
}
