//! The engine, the gearbox and the steering: from a driver's input to what each wheel is given.

use core::f32::consts::TAU;

use sinew_math::{clamp, max, min};

use super::{Controls, Engine, VehicleDef, WheelDef};

/// Turns a minute, for each radian a second.
const RPM: f32 = 60.0 / TAU;
/// Metres a second below which an automatic changes direction.
const STANDING: f32 = 0.5;
/// How fast an engine with no load follows the throttle, per second.
const REVVING: f32 = 5.0;

/// What goes to all wheels together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Power {
    /// Newton metres at the wheels, forward or backward.
    pub torque: f32,
    /// Radians a second beyond which a wheel is not driven.
    pub top_spin: f32,
    /// Newton metres with which the engine holds the wheels back.
    pub drag: f32,
    /// How hard the brake is on.
    pub brake: f32,
}

/// How fast the driven wheels go, on average.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    pub spin: f32,
    /// The spin that they would have without slipping.
    pub rolling: f32,
    /// Metres a second forward, over the ground.
    pub speed: f32,
}

impl Engine {
    /// Newton metres at full throttle.
    pub fn torque_at(&self, rpm: f32) -> f32 {
        let above = self.torque.partition_point(|point| point[0] < rpm);
        match (
            above.checked_sub(1).map(|index| self.torque[index]),
            self.torque.get(above),
        ) {
            (Some(low), Some(high)) => {
                low[1] + (high[1] - low[1]) * ((rpm - low[0]) / (high[0] - low[0]))
            }
            (Some(end), None) | (None, Some(&end)) => end[1],
            (None, None) => 0.0,
        }
    }

    /// Turns of the engine for one forward turn of the wheels.
    fn ratio(&self, gear: i8) -> f32 {
        self.final_drive
            * match gear {
                ..0 => -self.reverse,
                0 => 0.0,
                _ => self.gears[gear as usize - 1],
            }
    }

    /// The gear that an automatic goes to. It goes by the road's speed, so wheelspin does not fool it.
    fn pick(&self, gear: i8, throttle: f32, pace: Pace) -> i8 {
        let rpm = |gear| min(pace.spin, pace.rolling) * self.ratio(gear) * RPM;
        if throttle < 0.0 && pace.speed < STANDING {
            -1
        } else if gear == 0 || gear < 0 && throttle > 0.0 && pace.speed > -STANDING {
            1
        } else if gear > 0
            && (gear as usize) < self.gears.len()
            && rpm(gear) > min(self.shift_up_rpm, 0.95 * self.max_rpm)
        {
            gear + 1
        } else if gear > 1
            && rpm(gear) < self.shift_down_rpm
            && rpm(gear - 1) < 0.85 * min(self.shift_up_rpm, self.max_rpm)
        {
            gear - 1
        } else {
            gear
        }
    }
}

impl Controls {
    pub(super) fn run_engine(&mut self, engine: &Engine, pace: Pace, seconds: f32) -> Power {
        let input = self.input;
        self.shifting = max(self.shifting - seconds, 0.0);
        let gear = match input.gear {
            Some(gear) => gear,
            None if self.shifting > 0.0 => self.gear,
            None => engine.pick(self.gear, input.throttle, pace),
        };
        if gear != self.gear {
            self.shifting = if gear > 0 && self.gear > 0 {
                engine.shift_time
            } else {
                0.0
            };
            self.gear = gear;
        }
        let (mut throttle, mut brake) = (input.throttle.abs(), input.brake);
        if input.gear.is_none() && input.throttle * f32::from(gear) < 0.0 {
            (throttle, brake) = (0.0, max(throttle, brake));
        }

        let (ratio, range) = (engine.ratio(gear), engine.max_rpm - engine.idle_rpm);
        let geared = clamp(pace.spin * ratio * RPM, engine.idle_rpm, engine.max_rpm);
        if gear == 0 || self.shifting > 0.0 {
            let aim = if gear == 0 {
                engine.idle_rpm + throttle * range
            } else {
                geared
            };
            let rpm = self.rpm + (aim - self.rpm) * min(REVVING * seconds, 1.0);
            self.rpm = clamp(rpm, engine.idle_rpm, engine.max_rpm);
            return Power {
                torque: 0.0,
                top_spin: 0.0,
                drag: 0.0,
                brake,
            };
        }
        self.rpm = geared;
        Power {
            torque: throttle * engine.torque_at(geared) * ratio,
            top_spin: engine.max_rpm / (RPM * ratio.abs()),
            drag: (1.0 - throttle) * engine.braking * ratio.abs() * (geared - engine.idle_rpm)
                / range,
            brake,
        }
    }

    pub(super) fn steer(&mut self, def: &VehicleDef, seconds: f32) {
        let most = def.steering_speed * seconds;
        self.steering = clamp(
            self.input.steering,
            self.steering - most,
            self.steering + most,
        );
    }
}

impl VehicleDef {
    /// The Z of the line on which it turns: that of the wheels that do not steer, or else of all.
    pub(super) fn pivot(&self) -> f32 {
        let all_steer = self.wheels.iter().all(|wheel| wheel.steering != 0.0);
        let wheels = self
            .wheels
            .iter()
            .filter(|wheel| all_steer || wheel.steering == 0.0);
        wheels.clone().map(|wheel| wheel.position.z).sum::<f32>() / wheels.count() as f32
    }

    /// A wheel's angle. Its lock is that of a wheel on the middle line, whose turning point it shares.
    pub(super) fn steering_angle(&self, wheel: &WheelDef, pivot: f32, steering: f32) -> f32 {
        let (angle, length) = (wheel.steering * steering, wheel.position.z - pivot);
        if angle == 0.0 || length.abs() < 1e-3 {
            return angle;
        }
        let tangent = libm::tanf(angle);
        libm::atan2f(
            tangent,
            max(
                1.0 - self.ackermann * wheel.position.x * tangent / length,
                0.05,
            ),
        )
    }
}
