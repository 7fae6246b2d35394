//! Bodies and their colliders, as a scene file has them.

use serde::{Deserialize, Serialize};

use super::{Rule, SceneShape, SceneVehicle, no_rotation};
use crate::text::quote;
use crate::{Properties, json};

/// A body in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a body: an object")]
#[non_exhaustive]
pub struct SceneBody {
    /// What reports and joints call it. Names need not differ, unless a joint uses them.
    pub name: Option<String>,
    /// What moves it.
    pub kind: BodyKind,
    /// Where its origin is in the world.
    #[serde(with = "json::vector")]
    pub position: [f64; 3],
    /// A quaternion, `[x, y, z, w]`. It is scaled to unit length.
    #[serde(with = "json::vector")]
    pub rotation: [f32; 4],
    /// In m/s.
    #[serde(with = "json::vector")]
    pub velocity: [f32; 3],
    /// In rad/s, about the world's axes.
    #[serde(with = "json::vector")]
    pub angular_velocity: [f32; 3],
    /// The rate at which it loses speed, in 1/s.
    pub linear_damping: f32,
    /// The rate at which it loses spin, in 1/s.
    pub angular_damping: f32,
    /// How much of the world's gravity it feels.
    pub gravity_scale: f32,
    /// The world's axes along which it cannot move.
    pub lock_position: Axes,
    /// The world's axes about which it cannot turn.
    pub lock_rotation: Axes,
    /// Whether it is swept against moving bodies too.
    pub bullet: bool,
    /// Whether it tumbles as a free body does.
    pub gyroscopic: bool,
    /// Whether it may fall asleep.
    pub can_sleep: bool,
    /// In kg, in place of what its colliders' densities give.
    pub mass: Option<f32>,
    /// In its own frame, in place of its colliders'.
    #[serde(with = "json::optional_vector")]
    pub center_of_mass: Option<[f32; 3]>,
    /// In kg m²: the three moments about its own axes, or all nine numbers of the tensor.
    #[serde(deserialize_with = "json::optional_list")]
    pub inertia: Option<Vec<f32>>,
    /// Its parts.
    #[serde(deserialize_with = "json::bounded")]
    pub colliders: Vec<SceneCollider>,
    /// Its wheels and its engine.
    pub vehicle: Option<Box<SceneVehicle>>,
    /// The host's own number.
    pub user_data: u64,
    /// For the host.
    pub properties: Properties,
}

impl Default for SceneBody {
    fn default() -> Self {
        Self {
            name: None,
            kind: BodyKind::default(),
            position: [0.0; 3],
            rotation: no_rotation(),
            velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            lock_position: Axes::default(),
            lock_rotation: Axes::default(),
            bullet: false,
            gyroscopic: true,
            can_sleep: true,
            mass: None,
            center_of_mass: None,
            inertia: None,
            colliders: Vec::new(),
            vehicle: None,
            user_data: 0,
            properties: Properties::default(),
        }
    }
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity and contacts.
    #[default]
    Dynamic,
    /// Its own velocity alone.
    Kinematic,
    /// Nothing.
    Static,
}

/// Some of X, Y and Z. A file names them by their letters: `"xz"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Axes(pub [bool; 3]);

impl TryFrom<String> for Axes {
    type Error = String;

    fn try_from(letters: String) -> Result<Self, String> {
        if letters.contains(|letter| !"xyzXYZ, ".contains(letter)) {
            let letters = quote(letters);
            return Err(format!("expected axes such as \"xz\", found `{letters}`"));
        }
        let cases = [['x', 'X'], ['y', 'Y'], ['z', 'Z']];
        Ok(Self(cases.map(|axis| letters.contains(axis))))
    }
}

impl From<Axes> for String {
    fn from(Axes(axes): Axes) -> Self {
        let letters = "xyz".chars().zip(axes);
        letters.filter(|axis| axis.1).map(|axis| axis.0).collect()
    }
}

/// One part of a body in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a collider: an object with a `shape`"
)]
#[non_exhaustive]
pub struct SceneCollider {
    /// The only key that a collider cannot leave out.
    pub shape: SceneShape,
    /// What the host finds it by.
    #[serde(default)]
    pub name: Option<String>,
    /// Where it is on the body.
    #[serde(default, with = "json::vector")]
    pub position: [f32; 3],
    /// How it is turned on the body: a quaternion, `[x, y, z, w]`.
    #[serde(default = "no_rotation", with = "json::vector")]
    pub rotation: [f32; 4],
    /// Along its own axes. A file may give one number for all three.
    #[serde(default = "no_scale", with = "json::scale")]
    pub scale: [f32; 3],
    /// In kg/m³.
    #[serde(default = "density_of_water")]
    pub density: f32,
    /// The name of its material, and of that of any triangle which has none that is known.
    #[serde(default)]
    pub material: Option<String>,
    /// In place of its materials'.
    #[serde(default)]
    pub friction: Option<f32>,
    /// In place of its materials'.
    #[serde(default)]
    pub restitution: Option<f32>,
    /// In place of its materials'.
    #[serde(default)]
    pub friction_rule: Option<Rule>,
    /// In place of its materials'.
    #[serde(default)]
    pub restitution_rule: Option<Rule>,
    /// The layers that it is on, if not `default` alone.
    #[serde(default, deserialize_with = "json::optional_list")]
    pub layers: Option<Vec<String>>,
    /// The layers that it meets, if not all.
    #[serde(default, deserialize_with = "json::optional_list")]
    pub mask: Option<Vec<String>>,
    /// Layers to take out of its mask.
    #[serde(default, deserialize_with = "json::bounded")]
    pub ignores: Vec<String>,
    /// Whether it only tells what enters and leaves it.
    #[serde(default)]
    pub sensor: bool,
    /// Whether it only holds up what comes down on it, against its own Y axis.
    #[serde(default)]
    pub one_way: bool,
    /// How its surface slides, as a conveyor's does, along its own axes.
    #[serde(default, with = "json::vector")]
    pub surface_velocity: [f32; 3],
    /// Whether the host's hooks are asked about its pairs.
    #[serde(default)]
    pub hooked: bool,
    /// The host's own number.
    #[serde(default)]
    pub user_data: u64,
    /// For the host.
    #[serde(default)]
    pub properties: Properties,
}

impl SceneCollider {
    /// A collider with every key but its shape left out.
    pub fn new(shape: SceneShape) -> Self {
        Self {
            shape,
            name: None,
            position: [0.0; 3],
            rotation: no_rotation(),
            scale: no_scale(),
            density: density_of_water(),
            material: None,
            friction: None,
            restitution: None,
            friction_rule: None,
            restitution_rule: None,
            layers: None,
            mask: None,
            ignores: Vec::new(),
            sensor: false,
            one_way: false,
            surface_velocity: [0.0; 3],
            hooked: false,
            user_data: 0,
            properties: Properties::default(),
        }
    }
}

fn no_scale() -> [f32; 3] {
    [1.0; 3]
}

fn density_of_water() -> f32 {
    1000.0
}
