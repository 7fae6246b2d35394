//! The description of a vehicle, and what its driver asks of it.

use alloc::vec;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::Vec3;
use sinew_state::setters;

use crate::Error;
use crate::limits::{MAX_FRICTION, MAX_GEARS, MAX_MASS, MAX_WHEELS, check_length, check_range};

/// The most metres in a wheel's size, travel or offset.
const LONGEST: f32 = 1_000.0;
/// The most newton metres of an engine or a brake.
const STRONGEST: f32 = 1e9;
pub(super) const MAX_RPM: f32 = 1e5;

fn check_all(values: &[(&'static str, f32, f32, f32)]) -> Result<(), Error> {
    values
        .iter()
        .try_for_each(|&(name, value, least, most)| check_range(name, value, least, most))
}

/// A wheel, with its suspension, tyre and brakes. It hangs down the body's Y axis, and rolls toward +Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WheelDef {
    /// Its centre when the suspension is fully compressed, in the body's frame.
    pub position: Vec3,
    /// 0.33 m.
    pub radius: f32,
    /// 0.2 m.
    pub width: f32,
    /// About its axle, with its share of the drive train: 1.5 kg m².
    pub inertia: f32,
    /// How far it can drop from [`position`](Self::position), where its spring is slack: 0.3 m.
    pub travel: f32,
    /// How often an equal share of the body's mass would bounce on its spring in a second: 1.5. At
    /// rest the spring is then compressed by `g / (2π hertz)²`, which is 0.11 m.
    pub hertz: f32,
    /// 0 bounces on, and 1 comes to rest soonest without overshooting: 0.5.
    pub damping_ratio: f32,
    /// The tyre's friction, which combines with the ground's as a [`Material`](crate::Material)'s
    /// does: 1.8, which gives 1.04 on the default material.
    pub friction: f32,
    /// The slip at which the tyre has all of its grip, as a share of its speed: 0.1.
    pub peak_slip: f32,
    /// The force that resists rolling, as a share of the load: 0.015.
    pub rolling_resistance: f32,
    /// Radians at full lock: 0. Negative steers the other way, as a rear wheel does.
    pub steering: f32,
    /// Its share of the engine's torque, relative to the other wheels': 0.
    pub drive: f32,
    /// The brake's torque: 1,500 N m.
    pub brake: f32,
    /// The handbrake's torque: 0.
    pub handbrake: f32,
}

impl Default for WheelDef {
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl WheelDef {
    /// A car's wheel that neither steers nor drives.
    pub fn new(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            radius: 0.33,
            width: 0.2,
            inertia: 1.5,
            travel: 0.3,
            hertz: 1.5,
            damping_ratio: 0.5,
            friction: 1.8,
            peak_slip: 0.1,
            rolling_resistance: 0.015,
            steering: 0.0,
            drive: 0.0,
            brake: 1_500.0,
            handbrake: 0.0,
        }
    }

    setters! {
        with_position => position: impl Into<Vec3>,
        with_radius => radius: f32,
        with_width => width: f32,
        with_inertia => inertia: f32,
        with_travel => travel: f32,
        with_hertz => hertz: f32,
        with_damping_ratio => damping_ratio: f32,
        with_friction => friction: f32,
        with_peak_slip => peak_slip: f32,
        with_rolling_resistance => rolling_resistance: f32,
        with_steering => steering: f32,
        with_drive => drive: f32,
        with_brake => brake: f32,
        with_handbrake => handbrake: f32,
    }

    fn validate(&self) -> Result<(), Error> {
        check_length("a wheel's offset", self.position, LONGEST)?;
        check_all(&[
            ("a wheel's radius", self.radius, 0.005, LONGEST),
            ("a wheel's width", self.width, 0.002, LONGEST),
            ("a wheel's inertia", self.inertia, 1e-9, MAX_MASS),
            ("a wheel's travel", self.travel, 0.0, LONGEST),
            ("a wheel's hertz", self.hertz, 0.1, 100.0),
            ("a wheel's damping_ratio", self.damping_ratio, 0.0, 100.0),
            ("a wheel's friction", self.friction, 0.0, MAX_FRICTION),
            ("a wheel's peak_slip", self.peak_slip, 0.0, 1.0),
            (
                "a wheel's rolling_resistance",
                self.rolling_resistance,
                0.0,
                1.0,
            ),
            ("a wheel's steering", self.steering, -1.5, 1.5),
            ("a wheel's drive", self.drive, 0.0, 1_000.0),
            ("a wheel's brake", self.brake, 0.0, STRONGEST),
            ("a wheel's handbrake", self.handbrake, 0.0, STRONGEST),
        ])
    }
}

/// A bar that resists one wheel rising without the other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AntiRollBar {
    /// The wheels' indices.
    pub wheels: [u32; 2],
    /// Its force for each metre by which they differ, as a multiple of their softer spring's: 0 to 10.
    pub stiffness: f32,
}

impl AntiRollBar {
    /// A bar from its parts.
    pub const fn new(wheels: [u32; 2], stiffness: f32) -> Self {
        Self { wheels, stiffness }
    }
}

/// An engine and its gearbox. The default is a family car's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Engine {
    /// Points of `[rpm, N m]` at full throttle, by rising rpm. The curve is level beyond its ends.
    pub torque: Vec<[f32; 2]>,
    /// The clutch slips to keep it this fast: 900 rpm.
    pub idle_rpm: f32,
    /// It drives no wheel beyond this: 6,500 rpm.
    pub max_rpm: f32,
    /// What it holds back with at `max_rpm` and no throttle: 40 N m. At idle that is nothing.
    pub braking: f32,
    /// Turns of the engine for one of the gearbox, in each forward gear from the first.
    pub gears: Vec<f32>,
    /// The same in reverse, as a positive number: 3.2.
    pub reverse: f32,
    /// Turns of the gearbox for one of the wheels: 3.7.
    pub final_drive: f32,
    /// An automatic changes up above this: 5,800 rpm.
    pub shift_up_rpm: f32,
    /// And down below this, unless it would then change up again: 2,500 rpm.
    pub shift_down_rpm: f32,
    /// For how long a change between forward gears cuts the drive: 0.25 s.
    pub shift_time: f32,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            torque: vec![[900.0, 140.0], [4_000.0, 230.0], [6_500.0, 180.0]],
            idle_rpm: 900.0,
            max_rpm: 6_500.0,
            braking: 40.0,
            gears: vec![3.3, 2.0, 1.4, 1.05, 0.85],
            reverse: 3.2,
            final_drive: 3.7,
            shift_up_rpm: 5_800.0,
            shift_down_rpm: 2_500.0,
            shift_time: 0.25,
        }
    }
}

impl Engine {
    setters! {
        with_torque => torque: impl Into<Vec<[f32; 2]>>,
        with_idle_rpm => idle_rpm: f32,
        with_max_rpm => max_rpm: f32,
        with_braking => braking: f32,
        with_gears => gears: impl Into<Vec<f32>>,
        with_reverse => reverse: f32,
        with_final_drive => final_drive: f32,
        with_shift_up_rpm => shift_up_rpm: f32,
        with_shift_down_rpm => shift_down_rpm: f32,
        with_shift_time => shift_time: f32,
    }

    fn validate(&self) -> Result<(), Error> {
        check_range(
            "the number of points on a torque curve",
            self.torque.len() as f64,
            1,
            256,
        )?;
        check_range("the number of gears", self.gears.len() as f64, 1, MAX_GEARS)?;
        let mut least = 0.0;
        for &[rpm, torque] in &self.torque {
            check_all(&[
                ("the next rpm on a torque curve", rpm, least, MAX_RPM),
                ("an engine's torque", torque, 0.0, STRONGEST),
            ])?;
            least = rpm;
        }
        for &ratio in self.gears.iter().chain([&self.reverse, &self.final_drive]) {
            check_range("a gear's ratio", ratio, 0.01_f32, 1_000.0)?;
        }
        check_all(&[
            ("idle_rpm", self.idle_rpm, 0.0, MAX_RPM),
            ("max_rpm", self.max_rpm, self.idle_rpm + 1.0, MAX_RPM),
            ("an engine's braking", self.braking, 0.0, STRONGEST),
            ("shift_up_rpm", self.shift_up_rpm, 0.0, MAX_RPM),
            ("shift_down_rpm", self.shift_down_rpm, 0.0, MAX_RPM),
            ("shift_time", self.shift_time, 0.0, 60.0),
        ])
    }
}

/// What a vehicle's driver does. It holds until it is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VehicleInput {
    /// From -1 to 1. Against the way that it is going, an automatic brakes, and then changes
    /// direction. With a chosen [`gear`](Self::gear), the sign is ignored.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
    /// From -1 to 1. Positive is to the left, as turns about +Y are.
    pub steering: f32,
    /// -1 is reverse, 0 is neutral, and 1 is the first gear. `None` leaves it to the automatic.
    pub gear: Option<i8>,
}

impl VehicleInput {
    /// So much throttle and steering, and nothing else.
    pub fn drive(throttle: f32, steering: f32) -> Self {
        Self::default()
            .with_throttle(throttle)
            .with_steering(steering)
    }

    setters! {
        with_throttle => throttle: f32,
        with_brake => brake: f32,
        with_handbrake => handbrake: f32,
        with_steering => steering: f32,
        with_gear => gear: impl Into<Option<i8>>,
    }

    pub(crate) fn validate(&self, engine: &Engine) -> Result<(), Error> {
        check_range(
            "the gear",
            self.gear.unwrap_or(0),
            -1,
            engine.gears.len() as f64,
        )?;
        check_all(&[
            ("throttle", self.throttle, -1.0, 1.0),
            ("brake", self.brake, 0.0, 1.0),
            ("handbrake", self.handbrake, 0.0, 1.0),
            ("steering", self.steering, -1.0, 1.0),
        ])
    }
}

/// Wheels and an engine, for a dynamic body whose front is +Z and whose left is +X.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct VehicleDef {
    /// From one to [`MAX_WHEELS`].
    pub wheels: Vec<WheelDef>,
    /// At most one for each wheel.
    pub anti_roll_bars: Vec<AntiRollBar>,
    /// What drives the wheels.
    pub engine: Engine,
    /// At 1, the default, steered wheels all turn about one point. At 0 they stay parallel.
    pub ackermann: f32,
    /// How fast the steering follows its input, in full locks a second: 4.
    pub steering_speed: f32,
    /// The air's force at 1 m/s, which grows with the square of the speed: 0.4 N.
    pub drag: f32,
    /// What its driver first does.
    pub input: VehicleInput,
}

impl Default for VehicleDef {
    fn default() -> Self {
        Self::car(1.6, 2.6)
    }
}

impl VehicleDef {
    /// A vehicle with these wheels, and the default engine.
    pub fn new(wheels: impl Into<Vec<WheelDef>>) -> Self {
        Self {
            wheels: wheels.into(),
            anti_roll_bars: Vec::new(),
            engine: Engine::default(),
            ackermann: 1.0,
            steering_speed: 4.0,
            drag: 0.4,
            input: VehicleInput::default(),
        }
    }

    /// Four driven wheels round the body's origin, `track` apart across and `wheelbase` apart along:
    /// front left, front right, rear left, rear right. The front ones steer, and the rear ones have
    /// the handbrake. It suits about 1,200 kg. The default is `car(1.6, 2.6)`.
    pub fn car(track: f32, wheelbase: f32) -> Self {
        let wheel = |x: f32, z: f32| {
            WheelDef::new([0.5 * track * x, 0.0, 0.5 * wheelbase * z]).with_drive(1.0)
        };
        let [a, b] = [1.0, -1.0].map(|x| wheel(x, 1.0).with_steering(0.55));
        let [c, d] = [1.0, -1.0].map(|x| wheel(x, -1.0).with_brake(700.0).with_handbrake(2_500.0));
        Self::new([a, b, c, d])
            .with_anti_roll_bars([AntiRollBar::new([0, 1], 0.6), AntiRollBar::new([2, 3], 0.3)])
    }

    setters! {
        with_wheels => wheels: impl Into<Vec<WheelDef>>,
        with_anti_roll_bars => anti_roll_bars: impl Into<Vec<AntiRollBar>>,
        with_engine => engine: Engine,
        with_ackermann => ackermann: f32,
        with_steering_speed => steering_speed: f32,
        with_drag => drag: f32,
        with_input => input: VehicleInput,
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let count = self.wheels.len() as f64;
        check_range("the number of wheels", count, 1, MAX_WHEELS)?;
        self.wheels.iter().try_for_each(WheelDef::validate)?;
        check_range(
            "the number of anti-roll bars",
            self.anti_roll_bars.len() as f64,
            0,
            count,
        )?;
        for bar in &self.anti_roll_bars {
            check_range("an anti-roll bar's stiffness", bar.stiffness, 0, 10)?;
            for wheel in bar.wheels {
                check_range(
                    "the index of an anti-roll bar's wheel",
                    wheel,
                    0,
                    count - 1.0,
                )?;
            }
        }
        self.engine.validate()?;
        self.input.validate(&self.engine)?;
        check_all(&[
            ("ackermann", self.ackermann, 0.0, 1.0),
            ("steering_speed", self.steering_speed, 0.0, 1e6),
            ("drag", self.drag, 0.0, 1e6),
        ])
    }
}
