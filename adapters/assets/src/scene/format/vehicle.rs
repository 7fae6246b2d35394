//! Vehicles, as a scene file has them. What is `None` is as the physics has it by default.

use serde::{Deserialize, Serialize};

use crate::json;

/// Wheels and an engine, for a body whose front is +Z.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a vehicle: an object")]
#[non_exhaustive]
pub struct SceneVehicle {
    /// How far apart a car's four wheels are across.
    pub track: Option<f32>,
    /// How far apart they are along.
    pub wheelbase: Option<f32>,
    /// In place of a car's four.
    #[serde(deserialize_with = "json::optional_list")]
    pub wheels: Option<Vec<SceneWheel>>,
    /// For each wheel that does not say otherwise. Its `position` is added to theirs.
    pub every_wheel: SceneWheel,
    /// By default a car's two, or with `wheels` none.
    #[serde(deserialize_with = "json::optional_list")]
    pub anti_roll_bars: Option<Vec<SceneAntiRollBar>>,
    /// What drives the wheels.
    pub engine: SceneEngine,
    /// At 1, steered wheels turn about one point. At 0 they stay parallel.
    pub ackermann: Option<f32>,
    /// In full locks a second.
    pub steering_speed: Option<f32>,
    /// The air's force at 1 m/s.
    pub drag: Option<f32>,
    /// What its driver does, until the host says otherwise.
    pub input: SceneVehicleInput,
}

/// A wheel, with its suspension and its tyre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a wheel: an object")]
#[non_exhaustive]
pub struct SceneWheel {
    /// Its centre when the suspension is fully compressed, in the body's frame.
    #[serde(with = "json::vector")]
    pub position: [f32; 3],
    /// In metres.
    pub radius: Option<f32>,
    /// In metres.
    pub width: Option<f32>,
    /// About its axle, in kg m².
    pub inertia: Option<f32>,
    /// How far it can drop.
    pub travel: Option<f32>,
    /// How often the body would bounce on its spring in a second.
    pub hertz: Option<f32>,
    /// That spring's.
    pub damping_ratio: Option<f32>,
    /// Its tyre's.
    pub friction: Option<f32>,
    /// The slip at which the tyre has all of its grip, as a share of its speed.
    pub peak_slip: Option<f32>,
    /// As a share of its load.
    pub rolling_resistance: Option<f32>,
    /// Radians at full lock.
    pub steering: Option<f32>,
    /// Its share of the engine's torque.
    pub drive: Option<f32>,
    /// In N m.
    pub brake: Option<f32>,
    /// In N m.
    pub handbrake: Option<f32>,
}

/// A spring between two wheels' suspensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an anti-roll bar: an object")]
#[non_exhaustive]
pub struct SceneAntiRollBar {
    /// Their places in the list, from 0.
    #[serde(with = "json::vector")]
    pub wheels: [u32; 2],
    /// As a multiple of their softer spring's.
    pub stiffness: f32,
}

/// An engine and its gearbox.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an engine: an object")]
#[non_exhaustive]
pub struct SceneEngine {
    /// Points of `[rpm, N m]` at full throttle.
    #[serde(deserialize_with = "json::optional_list")]
    pub torque: Option<Vec<[f32; 2]>>,
    /// Its least speed.
    pub idle_rpm: Option<f32>,
    /// Its greatest.
    pub max_rpm: Option<f32>,
    /// The torque with which it holds back at `max_rpm`.
    pub braking: Option<f32>,
    /// The ratio of each forward gear.
    #[serde(deserialize_with = "json::optional_list")]
    pub gears: Option<Vec<f32>>,
    /// That of reverse.
    pub reverse: Option<f32>,
    /// That from the gearbox to the wheels.
    pub final_drive: Option<f32>,
    /// Above this it changes up.
    pub shift_up_rpm: Option<f32>,
    /// Below this it changes down.
    pub shift_down_rpm: Option<f32>,
    /// The seconds that a change takes.
    pub shift_time: Option<f32>,
}

/// What a driver does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an input: an object")]
#[non_exhaustive]
pub struct SceneVehicleInput {
    /// From -1 to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
    /// From -1 to 1, which is to the left.
    pub steering: f32,
    /// -1 is reverse and 0 is neutral. By default the gearbox chooses.
    pub gear: Option<i8>,
}
