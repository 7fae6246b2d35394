//! What a scene file says, key for key. A key that is left out has its `Default` value.

use serde::{Deserialize, Serialize};

use crate::json;

/// A scene file: gravity, a level, and bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene: an object")]
#[non_exhaustive]
pub struct Scene {
    /// In m/s².
    #[serde(with = "json::vector")]
    pub gravity: [f32; 3],
    /// The path of a level, relative to the scene file.
    pub level: Option<String>,
    /// The bodies, in the order in which they are added and reported.
    #[serde(deserialize_with = "json::bounded")]
    pub bodies: Vec<SceneBody>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            gravity: [0.0, -9.81, 0.0],
            level: None,
            bodies: Vec::new(),
        }
    }
}

/// A body in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a body: an object")]
#[non_exhaustive]
pub struct SceneBody {
    /// What reports call it. Names need not differ.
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
    /// Whether it is swept against moving bodies too. This version refuses `true`.
    pub bullet: bool,
    /// Its parts.
    #[serde(deserialize_with = "json::bounded")]
    pub colliders: Vec<SceneCollider>,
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
            bullet: false,
            colliders: Vec::new(),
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

/// One part of a body in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a collider: an object with a `shape`"
)]
#[non_exhaustive]
pub struct SceneCollider {
    /// The only key that a scene cannot leave out.
    pub shape: SceneShape,
    /// Where it is on the body.
    #[serde(default, with = "json::vector")]
    pub position: [f32; 3],
    /// How it is turned on the body: a quaternion, `[x, y, z, w]`.
    #[serde(default = "no_rotation", with = "json::vector")]
    pub rotation: [f32; 4],
    /// In kg/m³.
    #[serde(default = "density_of_water")]
    pub density: f32,
    /// The coefficient of friction.
    #[serde(default = "usual_friction")]
    pub friction: f32,
    /// The share of its speed that a bounce gives back.
    #[serde(default)]
    pub restitution: f32,
}

impl SceneCollider {
    /// A collider with every key but its shape left out.
    pub fn new(shape: SceneShape) -> Self {
        Self {
            shape,
            position: [0.0; 3],
            rotation: no_rotation(),
            density: density_of_water(),
            friction: usual_friction(),
            restitution: 0.0,
        }
    }
}

/// A collider's shape in a scene file. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum SceneShape {
    /// A box around the origin.
    Box {
        /// Half its length along each axis.
        #[serde(with = "json::vector")]
        half_extents: [f32; 3],
    },
    /// A ball around the origin.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A capsule along Y.
    Capsule {
        /// Its radius.
        radius: f32,
        /// From its middle to the centre of either cap.
        half_height: f32,
    },
    /// The convex hull of some points. This version refuses it.
    Hull {
        /// The points.
        #[serde(deserialize_with = "json::bounded")]
        points: Vec<[f32; 3]>,
    },
    /// The triangles of a level file. This version takes it on a static body only.
    Mesh {
        /// Relative to the scene file.
        path: String,
    },
}

fn no_rotation() -> [f32; 4] {
    [0.0, 0.0, 0.0, 1.0]
}

fn density_of_water() -> f32 {
    1000.0
}

fn usual_friction() -> f32 {
    0.6
}
