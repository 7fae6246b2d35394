//! Characters, as a scene file has them. What is `None` is as the physics has it by default.

use serde::{Deserialize, Serialize};

use crate::{Properties, json};

/// A character, whose origin is between its feet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a character: an object")]
#[non_exhaustive]
pub struct SceneCharacter {
    /// What reports and joints call its body.
    pub name: Option<String>,
    /// Where its origin is in the world.
    #[serde(with = "json::vector")]
    pub position: [f64; 3],
    /// A quaternion, `[x, y, z, w]`.
    #[serde(with = "json::optional_vector")]
    pub rotation: Option<[f32; 4]>,
    /// In m/s.
    #[serde(with = "json::vector")]
    pub velocity: [f32; 3],
    /// That of its capsule.
    pub radius: Option<f32>,
    /// That of its capsule, from end to end.
    pub height: Option<f32>,
    /// In place of a capsule.
    #[serde(deserialize_with = "json::bounded")]
    pub spheres: Vec<SceneSphere>,
    /// How far its top comes down when it crouches.
    pub crouch_depth: Option<f32>,
    /// In kg.
    pub mass: Option<f32>,
    /// The gap that it keeps from everything.
    pub skin: Option<f32>,
    /// The highest step that it walks up.
    pub step_height: Option<f32>,
    /// The steepest slope that it stands on, in radians.
    pub max_slope: Option<f32>,
    /// The deepest drop that it follows without leaving the ground.
    pub snap_distance: Option<f32>,
    /// On the ground, in m/s².
    pub acceleration: Option<f32>,
    /// In the air, in m/s².
    pub air_acceleration: Option<f32>,
    /// How much of the world's gravity it feels.
    pub gravity_scale: Option<f32>,
    /// In m/s.
    pub max_fall_speed: Option<f32>,
    /// The most newtons with which it pushes a body.
    pub push_force: Option<f32>,
    /// What it does, until the host says otherwise.
    pub input: SceneCharacterInput,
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
    /// Whether the host's hooks are asked about what it meets.
    pub hooked: bool,
    /// The host's own number.
    pub user_data: u64,
    /// For the host.
    pub properties: Properties,
}

/// One of a character's spheres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sphere: an object with a `radius`")]
#[non_exhaustive]
pub struct SceneSphere {
    /// In the character's frame.
    #[serde(default, with = "json::vector")]
    pub center: [f32; 3],
    /// In metres.
    pub radius: f32,
}

/// What a character is asked to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an input: an object")]
#[non_exhaustive]
pub struct SceneCharacterInput {
    /// Over the ground, along the world's axes.
    #[serde(with = "json::vector")]
    pub velocity: [f32; 3],
    /// To its left, in rad/s.
    pub turn: f32,
    /// The speed at which it leaves the ground whenever it is there.
    pub jump: f32,
    /// Whether it crouches.
    pub crouch: bool,
}
