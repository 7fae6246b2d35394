//! The impulses of springs, tyres and brakes over one step.
//!
//! They are solved implicitly, against the velocity that the body will have at the end of the step.
//! So no rate of steps makes them ring, and a braked vehicle stands still. The arithmetic is `f64`,
//! which no mass or stiffness within the limits overflows.

use sinew_math::glam::DMat3;
use sinew_math::{DVec3, clamp, max, sqrt_f64};

/// Passes over the wheels. Each step starts from the last one's impulses.
const PASSES: usize = 8;

/// The body, as it will move at the end of the step.
pub(super) struct Chassis {
    pub velocity: DVec3,
    pub spin: DVec3,
    pub inverse_masses: DVec3,
    pub inverse_inertia: DMat3,
}

/// One direction in which the ground pushes a wheel.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub direction: DVec3,
    lever: DVec3,
    turning: DVec3,
    /// The speed that a unit of impulse gives the body here.
    response: f64,
    /// The same for the ground.
    pub give: f64,
    /// What the body's speed here is measured against.
    pub ground_speed: f64,
    pub impulse: f64,
}

impl Row {
    pub fn new(chassis: &Chassis, arm: DVec3, direction: DVec3, impulse: f64) -> Self {
        let lever = arm.cross(direction);
        let turning = chassis.inverse_inertia * lever;
        Self {
            direction,
            lever,
            turning,
            response: max(
                direction.dot(direction * chassis.inverse_masses) + lever.dot(turning),
                1e-30,
            ),
            impulse,
            ..Self::default()
        }
    }

    /// The body's speed along it.
    pub fn speed(&self, chassis: &Chassis) -> f64 {
        self.direction.dot(chassis.velocity) + self.lever.dot(chassis.spin)
    }

    /// The speed over the ground, were it to give no impulse.
    fn free_speed(&self, chassis: &Chassis) -> f64 {
        self.speed(chassis) - self.impulse * self.response - self.ground_speed
    }

    fn apply(&self, chassis: &mut Chassis, impulse: f64) {
        chassis.velocity += self.direction * chassis.inverse_masses * impulse;
        chassis.spin += self.turning * impulse;
    }

    fn set(&mut self, chassis: &mut Chassis, impulse: f64) {
        self.apply(chassis, impulse - self.impulse);
        self.impulse = impulse;
    }
}

/// What turns a wheel, as impulses over the step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Axle {
    pub inertia: f64,
    pub radius: f64,
    /// At the start of the step.
    pub spin: f64,
    pub drive: f64,
    pub top_spin: f64,
    pub brake: f64,
}

impl Axle {
    /// The spin at the end of the step, if the ground gives the tread an impulse of `grip` for each
    /// unit by which it outruns `speed`, up to `most`.
    pub fn turn(&self, speed: f64, grip: f64, most: f64) -> f64 {
        let Self {
            inertia, radius, ..
        } = *self;
        let after = |impulse: f64| {
            let free = self.spin + impulse / inertia;
            let tread = grip * (free * radius - speed) / (1.0 + grip * radius * radius / inertia);
            free - clamp(tread, -most, most) * radius / inertia
        };
        // The torque only falls as the spin rises, so each range of spin is tried in turn.
        let sign = if self.drive < 0.0 { -1.0 } else { 1.0 };
        let toward = |impulse: f64| sign * after(sign * impulse);
        let driven = toward(self.drive.abs() - self.brake);
        sign * if driven > self.top_spin {
            max(toward(-self.brake), self.top_spin)
        } else if driven > 0.0 {
            driven
        } else {
            0.0 - max(-toward(self.drive.abs() + self.brake), 0.0)
        }
    }
}

/// A wheel on the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tyre {
    /// Forward, to the left, and along the ground's normal.
    pub rows: [Row; 3],
    /// The spring's impulse were it not to move, and what it loses for each unit of speed.
    pub spring: f64,
    pub damper: f64,
    /// The least speed along the normal that the bump stop allows.
    pub bump_stop: f64,
    pub friction: f64,
    /// The slip at which it has all of its grip.
    pub peak_slip: f64,
    /// The share of its grip that it has, which is 1 unless it slides.
    pub hold: f64,
    /// At the end of the step.
    pub spin: f64,
}

impl Tyre {
    fn solve(&mut self, chassis: &mut Chassis, axle: &Axle) {
        let [along, across, normal] = &mut self.rows;
        let speed = normal.free_speed(chassis);
        let sprung = (self.spring - self.damper * speed) / (1.0 + self.damper * normal.response);
        let stopped = (self.bump_stop - speed) / normal.response;
        normal.set(chassis, max(max(sprung, stopped), 0.0));

        // The force grows with the slip as far as the circle of friction, and opposes it beyond.
        let most = self.friction * normal.impulse;
        let grip = |row: &Row| most / (most * (row.response + row.give) + self.peak_slip + 1e-300);
        let speeds = [along.free_speed(chassis), across.free_speed(chassis)];
        self.spin = axle.turn(speeds[0], self.hold * grip(along), most);
        let wanted = [
            grip(along) * (self.spin * axle.radius - speeds[0]),
            grip(across) * -speeds[1],
        ];
        let length = sqrt_f64(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
        self.hold = if length > most { most / length } else { 1.0 };
        along.set(chassis, wanted[0] * self.hold);
        across.set(chassis, wanted[1] * self.hold);
    }
}

pub(super) fn solve(chassis: &mut Chassis, wheels: &mut [(Axle, Option<Tyre>)]) {
    for row in wheels
        .iter()
        .flat_map(|(_, tyre)| tyre)
        .flat_map(|tyre| &tyre.rows)
    {
        row.apply(chassis, row.impulse);
    }
    let count = wheels.len();
    for pass in 0..PASSES {
        // To and fro, so that no side is favoured.
        for index in 0..count {
            if let (axle, Some(tyre)) = &mut wheels[if pass % 2 == 0 {
                index
            } else {
                count - 1 - index
            }] {
                tyre.solve(chassis, axle);
            }
        }
    }
}
