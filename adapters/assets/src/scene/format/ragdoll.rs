//! Ragdolls, as a scene file has them. What is `None` is as the physics has it by default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::SceneCollider;
use crate::{Properties, json};

/// A ragdoll of a glTF skin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a ragdoll: an object")]
#[non_exhaustive]
pub struct SceneRagdoll {
    /// Its bodies and joints are called `name/bone`. By default it is `ragdoll`.
    pub name: Option<String>,
    /// The path of a glTF or GLB file. It cannot be left out.
    pub skeleton: String,
    /// Which of that file's skins, from 0.
    pub skin: u32,
    /// Where its origin is in the world.
    #[serde(with = "json::vector")]
    pub position: [f64; 3],
    /// A quaternion, `[x, y, z, w]`.
    #[serde(with = "json::optional_vector")]
    pub rotation: Option<[f32; 4]>,
    /// In m/s.
    #[serde(with = "json::vector")]
    pub velocity: [f32; 3],
    /// In kg, in all.
    pub mass: Option<f32>,
    /// Where the model faces.
    #[serde(with = "json::optional_vector")]
    pub forward: Option<[f32; 3]>,
    /// As a share of the torque that holds each limb out level.
    pub joint_friction: Option<f32>,
    /// How firmly it is driven toward its pose: 0 is limp, and 1 holds its limbs up.
    pub strength: f32,
    /// Whether its root is kinematic.
    pub pinned: bool,
    /// What to use in place of the guesses, by name.
    #[serde(deserialize_with = "json::named")]
    pub bones: BTreeMap<String, SceneBone>,
    /// The name of its material.
    pub material: Option<String>,
    /// The layers that it is on, if not `default` alone.
    #[serde(deserialize_with = "json::optional_list")]
    pub layers: Option<Vec<String>>,
    /// The layers that it meets, if not all.
    #[serde(deserialize_with = "json::optional_list")]
    pub mask: Option<Vec<String>>,
    /// Layers to take out of its mask.
    #[serde(deserialize_with = "json::bounded")]
    pub ignores: Vec<String>,
    /// The host's own number.
    pub user_data: u64,
    /// For the host.
    pub properties: Properties,
}

/// What a scene says of one of a ragdoll's bones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a bone: an object")]
#[non_exhaustive]
pub struct SceneBone {
    /// How the pose turns it from its rest, along its own axes: a quaternion.
    #[serde(with = "json::optional_vector")]
    pub rotation: Option<[f32; 4]>,
    /// Whether it gets a body.
    pub simulated: Option<bool>,
    /// That of its capsule.
    pub radius: Option<f32>,
    /// In place of its capsule.
    pub collider: Option<SceneCollider>,
    /// In kg.
    pub mass: Option<f32>,
    /// How far it turns on its parent.
    pub limit: Option<SceneBoneLimit>,
}

/// How far a bone turns on its parent, in radians.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum SceneBoneLimit {
    /// As a hip or a shoulder.
    #[non_exhaustive]
    SwingTwist {
        /// The half-angles of its cone: forward and back, and then sideways.
        #[serde(with = "json::vector")]
        swing: [f32; 2],
        /// How far forward of its rest the middle of that cone is.
        #[serde(default)]
        lean: f32,
        /// The least and the most that it twists.
        #[serde(with = "json::vector")]
        twist: [f32; 2],
    },
    /// As a knee or an elbow.
    #[non_exhaustive]
    Hinge {
        /// What it turns about.
        #[serde(with = "json::vector")]
        axis: [f32; 3],
        /// The least and the greatest angle.
        #[serde(with = "json::vector")]
        range: [f32; 2],
    },
    /// It does not turn.
    Fixed,
}

impl SceneBoneLimit {
    /// A [`SwingTwist`](Self::SwingTwist) that does not lean.
    pub const fn swing_twist(swing: [f32; 2], twist: [f32; 2]) -> Self {
        Self::SwingTwist {
            swing,
            lean: 0.0,
            twist,
        }
    }

    /// A [`Hinge`](Self::Hinge).
    pub const fn hinge(axis: [f32; 3], range: [f32; 2]) -> Self {
        Self::Hinge { axis, range }
    }
}
