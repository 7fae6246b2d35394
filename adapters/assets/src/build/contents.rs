//! What a scene put into a world, by name.

use sinew_physics::{BodyId, ColliderId, JointId, Ragdoll, Spawned};

use crate::Properties;

/// Something in a world, with what its file says of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Named<Id> {
    /// Its id in the world.
    pub id: Id,
    /// Its name.
    pub name: Option<String>,
    /// Its place among the level's glTF nodes, if it is one: what a renderer moves with it.
    pub node: Option<usize>,
    /// What is for the host.
    pub properties: Properties,
}

/// A ragdoll in a world, and what drives and poses it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpawnedRagdoll {
    /// Its name.
    pub name: String,
    /// What it was built as.
    pub ragdoll: Ragdoll,
    /// Its bodies and joints.
    pub ids: Spawned,
}

/// The ids that [`LoadedScene::to_world`](crate::LoadedScene::to_world) gave out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// The body of the level's [`fixed`](crate::Layout::fixed) triangles.
    pub level: Option<BodyId>,
    /// The scene's own, the level's, the instances', the characters, and then the ragdolls'.
    pub bodies: Vec<Named<BodyId>>,
    /// Those that have a name or properties. A decomposition has one for each hull.
    pub colliders: Vec<Named<ColliderId>>,
    /// The level's, the instances', the ragdolls', and then the scene's own.
    pub joints: Vec<Named<JointId>>,
    /// In the scene's order.
    pub ragdolls: Vec<SpawnedRagdoll>,
    /// The name of each layer, by its bit.
    pub layers: Vec<String>,
}

impl Contents {
    /// The first body of this name.
    pub fn body(&self, name: &str) -> Option<BodyId> {
        find(&self.bodies, name)
    }

    /// The first collider of this name.
    pub fn collider(&self, name: &str) -> Option<ColliderId> {
        find(&self.colliders, name)
    }

    /// The first joint of this name.
    pub fn joint(&self, name: &str) -> Option<JointId> {
        find(&self.joints, name)
    }

    /// The mask that has this layer alone.
    pub fn layer(&self, name: &str) -> Option<u32> {
        let bit = self.layers.iter().position(|layer| layer == name)?;
        1_u32.checked_shl(bit as u32)
    }
}

fn find<Id: Copy>(things: &[Named<Id>], name: &str) -> Option<Id> {
    let found = things.iter().find(|it| it.name.as_deref() == Some(name));
    found.map(|it| it.id)
}
