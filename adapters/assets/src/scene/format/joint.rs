//! Joints, as a scene file has them. Units are metres and newtons, or radians and newton metres.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::no_rotation;
use crate::{Properties, json};

/// A joint in a scene file. Unless it has `anchors` or `rotations`, it starts with every
/// coordinate at zero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a joint: an object")]
#[non_exhaustive]
pub struct SceneJoint {
    /// What the host finds it by.
    pub name: Option<String>,
    /// Which axes start locked.
    pub kind: JointKind,
    /// The names of two bodies, or of one that is joined to the world, which is then the first.
    #[serde(deserialize_with = "json::bounded")]
    pub bodies: Vec<String>,
    /// Where it is in the world: by default at the second body's origin. For a distance, a rope or
    /// a spring this is the first end alone, by default the first body's origin.
    #[serde(with = "json::optional_vector")]
    pub anchor: Option<[f64; 3]>,
    /// In place of `anchor`: where it is on each body, in that body's frame.
    pub anchors: Option<[[f64; 3]; 2]>,
    /// Its X axis in the world, about which it twists and along which it slides.
    #[serde(with = "json::optional_vector")]
    pub axis: Option<[f32; 3]>,
    /// In place of `axis`: how all its axes are turned in the world.
    #[serde(with = "json::optional_vector")]
    pub rotation: Option<[f32; 4]>,
    /// In place of either: how its axes are turned on each body.
    pub rotations: Option<[[f32; 4]; 2]>,
    /// Of a distance, a rope or a spring. By default it is how far apart the ends start.
    pub length: Option<f32>,
    /// The least and the greatest of the kind's own coordinate: angle, offset or distance.
    #[serde(with = "json::optional_vector")]
    pub limits: Option<[f32; 2]>,
    /// On that coordinate.
    pub spring: Option<SceneSpring>,
    /// On that coordinate.
    pub motor: Option<SceneMotor>,
    /// The torque with which it resists turning, or the force with which a slider resists sliding.
    pub friction: Option<f32>,
    /// The offsets along its X, Y and Z, in place of the kind's.
    pub linear: Option<[SceneAxis; 3]>,
    /// The twist about X, and the swings about Y and Z, in place of the kind's.
    pub angular: Option<[SceneAxis; 3]>,
    /// The distance between its anchors, in place of the kind's.
    pub distance: Option<SceneAxis>,
    /// The half-angles, about Y and about Z, of the cone in which it may swing.
    #[serde(with = "json::optional_vector")]
    pub swing_cone: Option<[f32; 2]>,
    /// Turns it toward a rotation.
    pub drive: Option<SceneDrive>,
    /// The force that breaks it.
    pub break_force: Option<f32>,
    /// The torque that breaks it.
    pub break_torque: Option<f32>,
    /// Whether its bodies collide with each other.
    pub collide_connected: bool,
    /// The host's own number.
    pub user_data: u64,
    /// For the host.
    pub properties: Properties,
}

/// What a joint lets its bodies do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JointKind {
    /// Nothing.
    #[default]
    Fixed,
    /// Turn any way.
    Ball,
    /// Turn about its axis.
    Hinge,
    /// Move along its axis.
    Slider,
    /// Anything that keeps its ends a length apart.
    Distance,
    /// Anything that keeps its ends at most a length apart.
    Rope,
    /// Anything, while it pulls its ends toward a length apart.
    Spring,
    /// Anything that `linear`, `angular` and `distance` allow.
    SixAxis,
}

impl JointKind {
    /// Whether its two ends are in different places.
    pub(crate) fn has_length(self) -> bool {
        matches!(self, Self::Distance | Self::Rope | Self::Spring)
    }
}

/// One axis of a joint. A file may also say `"free"` or `"locked"`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SceneAxis {
    /// Whether it stays at zero.
    pub locked: bool,
    /// Its least and greatest coordinate.
    pub limits: Option<[f32; 2]>,
    /// Its spring.
    pub spring: Option<SceneSpring>,
    /// Its motor.
    pub motor: Option<SceneMotor>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "SceneAxis", deny_unknown_fields)]
struct AxisKeys {
    #[serde(default)]
    locked: bool,
    #[serde(default, with = "json::optional_vector")]
    limits: Option<[f32; 2]>,
    #[serde(default)]
    spring: Option<SceneSpring>,
    #[serde(default)]
    motor: Option<SceneMotor>,
}

impl Serialize for SceneAxis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AxisKeys::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for SceneAxis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WordOrKeys;

        impl<'de> de::Visitor<'de> for WordOrKeys {
            type Value = SceneAxis;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an axis: \"free\", \"locked\" or an object")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<SceneAxis, E> {
                match word {
                    "free" | "locked" => Ok(SceneAxis {
                        locked: word == "locked",
                        ..SceneAxis::default()
                    }),
                    _ => Err(E::unknown_variant(word, &["free", "locked"])),
                }
            }

            fn visit_map<A: de::MapAccess<'de>>(self, keys: A) -> Result<SceneAxis, A::Error> {
                AxisKeys::deserialize(de::value::MapAccessDeserializer::new(keys))
            }
        }

        if deserializer.is_human_readable() {
            deserializer.deserialize_any(WordOrKeys)
        } else {
            AxisKeys::deserialize(deserializer)
        }
    }
}

/// Pulls a coordinate toward a target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a spring: an object")]
#[non_exhaustive]
pub struct SceneSpring {
    /// Where it is at rest: by default zero, or for a distance the joint's length.
    pub target: Option<f32>,
    /// How often it would swing in a second, undamped.
    pub hertz: f32,
    /// 0 swings on, and 1 comes to rest soonest.
    pub damping_ratio: f32,
}

impl Default for SceneSpring {
    fn default() -> Self {
        Self {
            target: None,
            hertz: 1.0,
            damping_ratio: 1.0,
        }
    }
}

/// Holds a coordinate's speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a motor: an object")]
#[non_exhaustive]
pub struct SceneMotor {
    /// In m/s or rad/s.
    pub speed: f32,
    /// The most force or torque that it has, if there is a limit.
    pub max_force: Option<f32>,
}

/// Turns a joint toward a rotation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a drive: an object")]
#[non_exhaustive]
pub struct SceneDrive {
    /// A quaternion, along the joint's axes.
    #[serde(with = "json::vector")]
    pub target: [f32; 4],
    /// As a spring's.
    pub hertz: f32,
    /// As a spring's.
    pub damping_ratio: f32,
    /// The most torque that it has, if there is a limit.
    pub max_torque: Option<f32>,
}

impl Default for SceneDrive {
    fn default() -> Self {
        Self {
            target: no_rotation(),
            hertz: 10.0,
            damping_ratio: 1.0,
            max_torque: None,
        }
    }
}
