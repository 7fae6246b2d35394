//! Each vehicle's part in a step.

use alloc::vec::Vec;
use core::f64::consts::TAU;

use sinew_math::{Aabb, DVec3, Rotation, Vec3, clamp, max, min};

use super::engine::{Pace, Power};
use super::suspension::find_ground;
use super::tyres::{self, Axle, Chassis, Row, Tyre};
use super::{MAX_SLIP, MAX_SPIN, Vehicle, VehicleDef, Wheel, WheelDef};
use crate::control::Turn;
use crate::limits::{MAX_FORCE, held_to};
use crate::state::State;
use crate::step::prepare;
use crate::{Body, Ground, Hooks};

/// The share of a standing tread's stretch, and of the way past a bump stop, undone in a step.
const RECOVERY: f64 = 0.15;
/// The most metres a second at which a bump stop pushes back.
const BUMP_SPEED: f64 = 1.0;
/// Metres that a tyre rolls to lose its stretch, which is also the most that it has.
const RELAXATION: f64 = 0.02;
/// Ground that gives way more than so many times as easily as the vehicle is pushed only as if it
/// did not. A full reaction would fling it.
const LIGHTEST: f64 = 3.0;
/// Metres by which the ground under a sleeping wheel may change.
const SETTLED: f32 = 0.005;

/// A wheel in the making.
#[derive(Clone, Copy, Debug)]
struct Corner {
    wheel: Wheel,
    /// The ground's body.
    under: Option<u32>,
    /// The share of the tyre's sideways push that the ground feels.
    reaction: f64,
    /// Its spring's, with its anti-roll bars', in newtons a metre.
    stiffness: f64,
    /// Newtons from those.
    lift: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Drivers {
    slots: Vec<u32>,
    corners: Vec<Corner>,
    tyres: Vec<(Axle, Option<Tyre>)>,
}

impl Drivers {
    pub fn run(&mut self, turn: &mut Turn<'_>) {
        let records = &turn.state.vehicles.records;
        prepare(&mut self.slots, records.len());
        self.slots.extend(records.slots());
        for index in 0..self.slots.len() {
            let slot = self.slots[index];
            let vehicle = turn.state.vehicles.records[slot];
            let Ok(body) = turn.state.bodies.slot(vehicle.body) else {
                continue;
            };
            if !turn.state.bodies[body].is_dynamic() {
                continue;
            }
            if !turn.state.bodies[body].awake {
                if !must_wake(turn.state, turn.hooks, &vehicle, &turn.state.bodies[body]) {
                    self.weigh(turn.state, &vehicle, turn.seconds);
                    continue;
                }
                turn.stages.sleep.wake(turn.state, body);
            }
            self.drive(turn, slot, body);
        }
    }

    /// A vehicle that sleeps still weighs on ground that does not.
    fn weigh(&mut self, state: &mut State, vehicle: &Vehicle, seconds: f32) {
        self.load_corners(state, vehicle);
        for Corner { wheel, .. } in &self.corners {
            if let Some(ground) = wheel.ground {
                self.press(
                    state,
                    &ground,
                    ground.normal.as_dvec3() * f64::from(wheel.force.z),
                    seconds,
                );
            }
        }
    }

    /// Puts on the ground the opposite of the force that it gives a wheel.
    fn press(&self, state: &mut State, ground: &Ground, force: DVec3, seconds: f32) {
        let (id, most) = (ground.collider.body(), state.max_load(seconds));
        if let Ok(under) = state.bodies.get_mut(id)
            && under.is_dynamic()
            && under.awake
        {
            let grounds = self.corners.iter().filter_map(|corner| corner.wheel.ground);
            let sharing = grounds.filter(|other| other.collider.body() == id).count() as f32;
            let force = held_to(force, most / (under.mass.inverse * sharing));
            under.bear(-force.as_dvec3(), ground.position);
        }
    }

    fn load_corners(&mut self, state: &State, vehicle: &Vehicle) {
        self.corners.clear();
        self.corners
            .extend(state.vehicles.wheels(vehicle).map(|&wheel| Corner {
                wheel,
                under: None,
                reaction: 1.0,
                stiffness: 0.0,
                lift: 0.0,
            }));
    }

    fn drive(&mut self, turn: &mut Turn<'_>, slot: u32, body_slot: u32) {
        let (state, seconds) = (&*turn.state, turn.seconds);
        let mut vehicle = state.vehicles.records[slot];
        let (def, body) = (state.vehicles.def(&vehicle), &state.bodies[body_slot]);
        vehicle.controls.steer(def, seconds);
        self.load_corners(state, &vehicle);
        let pivot = def.pivot();
        for (corner, wheel) in self.corners.iter_mut().zip(&def.wheels) {
            let steering = def.steering_angle(wheel, pivot, vehicle.controls.steering);
            let found = find_ground(state, turn.hooks, body, wheel, steering);
            corner.under = found.map(|found| found.2);
            corner.wheel.ground = found.map(|found| found.0);
            corner.wheel.length = found.map_or(wheel.travel, |found| found.1);
            corner.wheel.steering = steering;
        }
        self.load_springs(def, body);
        let power = vehicle
            .controls
            .run_engine(&def.engine, self.pace(def, body), seconds);

        let step = f64::from(seconds);
        let (velocity, inverse_masses) = (body.velocity.as_dvec3(), body.inverse_masses());
        let resistance = f64::from(def.drag) * velocity.length();
        let drag =
            velocity * (-resistance / (1.0 + resistance * step * f64::from(body.mass.inverse)));
        let weight =
            (state.settings.gravity * body.gravity_scale).as_dvec3() / f64::from(body.mass.inverse);
        let mut chassis = Chassis {
            velocity,
            spin: body.angular_velocity.as_dvec3(),
            inverse_masses,
            inverse_inertia: body.inverse_inertia(),
        };
        self.set_up(
            state,
            (def, body),
            &chassis,
            (power, vehicle.controls.input.handbrake),
            step,
        );
        chassis.velocity += (weight + drag + body.force.as_dvec3()) * inverse_masses * step;
        chassis.spin += chassis.inverse_inertia * body.torque.as_dvec3() * step;
        tyres::solve(&mut chassis, &mut self.tyres);
        let mut busy = vehicle.controls.steering != vehicle.controls.input.steering
            || vehicle.controls.input.throttle != 0.0;
        for ((corner, (axle, tyre)), def) in
            self.corners.iter_mut().zip(&self.tyres).zip(&def.wheels)
        {
            roll(
                &mut corner.wheel,
                def,
                axle,
                tyre.as_ref(),
                (body, &chassis),
                step,
            );
            busy |= corner
                .wheel
                .ground
                .is_some_and(|ground| !is_still(state, &ground));
        }

        let (moving, center) = (body.rest == 0.0, body.center_of_mass());
        let up = (body.pose.rotation * Vec3::Y).as_dvec3();
        let state = &mut *turn.state;
        state.bodies[body_slot].bear(drag, center);
        for (corner, (_, tyre)) in self.corners.iter().zip(&self.tyres) {
            let (Some(tyre), Some(ground), Some(under)) = (tyre, corner.wheel.ground, corner.under)
            else {
                continue;
            };
            let [along, across, normal] = tyre.rows.map(|row| row.direction * (row.impulse / step));
            state.bodies[body_slot].bear(along + across + normal, ground.position);
            if moving && !state.bodies[under].awake {
                turn.stages.sleep.wake_dynamic(state, under);
            }
            // Light ground bears the weight, and is spared what would shoot it out sideways.
            let force = along + across + normal;
            let weight = up * force.dot(up);
            self.press(
                state,
                &ground,
                weight + (force - weight) * corner.reaction,
                seconds,
            );
        }
        if busy {
            state.bodies[body_slot].rest = 0.0;
        }
        state.vehicles.records[slot] = vehicle;
        state
            .vehicles
            .set_wheels(slot, self.corners.iter().map(|corner| corner.wheel));
    }

    fn load_springs(&mut self, def: &VehicleDef, body: &Body) {
        let share = 1.0 / (f64::from(body.mass.inverse) * def.wheels.len() as f64);
        let rate = |wheel: &WheelDef| {
            share * (TAU * f64::from(wheel.hertz)) * (TAU * f64::from(wheel.hertz))
        };
        let squeeze = |corner: &Corner, wheel: &WheelDef| {
            f64::from(wheel.travel - max(corner.wheel.length, 0.0))
        };
        for (corner, wheel) in self.corners.iter_mut().zip(&def.wheels) {
            (corner.stiffness, corner.lift) = (rate(wheel), rate(wheel) * squeeze(corner, wheel));
        }
        for bar in &def.anti_roll_bars {
            let [a, b] = bar.wheels.map(|index| index as usize);
            let stiffness =
                f64::from(bar.stiffness) * min(rate(&def.wheels[a]), rate(&def.wheels[b]));
            let lift = stiffness
                * (squeeze(&self.corners[a], &def.wheels[a])
                    - squeeze(&self.corners[b], &def.wheels[b]));
            for (index, lift) in [(a, lift), (b, -lift)] {
                self.corners[index].lift += lift;
                self.corners[index].stiffness += stiffness;
            }
        }
    }

    fn pace(&self, def: &VehicleDef, body: &Body) -> Pace {
        let (forward, total) = (body.pose.rotation * Vec3::Z, total_drive(def));
        let mut pace = Pace::default();
        for (Corner { wheel, .. }, def) in self.corners.iter().zip(&def.wheels) {
            let speed = (body.velocity - wheel.ground.map_or(Vec3::ZERO, |ground| ground.velocity))
                .dot(forward);
            pace.spin += wheel.spin * (def.drive / total);
            pace.rolling += speed / def.radius * (def.drive / total);
            pace.speed += speed / self.corners.len() as f32;
        }
        pace
    }

    /// `chassis` moves as the body does at the start of the step.
    fn set_up(
        &mut self,
        state: &State,
        (def, body): (&VehicleDef, &Body),
        chassis: &Chassis,
        (power, handbrake): (Power, f32),
        step: f64,
    ) {
        let (total, count) = (total_drive(def), def.wheels.len() as f64);
        self.tyres.clear();
        for (index, wheel) in def.wheels.iter().enumerate() {
            let under = self.corners[index].under;
            let sharing = match under.map(|slot| &state.bodies[slot]) {
                Some(ground) if ground.is_dynamic() => self
                    .corners
                    .iter()
                    .filter(|other| other.under == under)
                    .count(),
                _ => 0,
            };
            let corner = &mut self.corners[index];
            let load = if under.is_some() {
                max(corner.wheel.force.z, 0.0)
            } else {
                0.0
            };
            let share = wheel.drive / total;
            let brake =
                wheel.brake * power.brake + wheel.handbrake * handbrake + power.drag * share;
            // A wheel in the air runs down by a radian a second, each second.
            let rolling = max(
                wheel.rolling_resistance * load * wheel.radius,
                if under.is_some() { 0.0 } else { wheel.inertia },
            );
            let axle = Axle {
                inertia: wheel.inertia.into(),
                radius: wheel.radius.into(),
                spin: corner.wheel.spin.into(),
                drive: f64::from(power.torque * share) * step,
                top_spin: power.top_spin.into(),
                brake: f64::from(brake + rolling) * step,
            };
            let tyre = under.and_then(|under| {
                let ground = (&state.bodies[under], sharing as f64);
                corner.tyre(wheel, (body, count), ground, chassis, step)
            });
            self.tyres.push((axle, tyre));
        }
    }
}

impl Corner {
    /// Each body comes with the number of wheels that share it.
    fn tyre(
        &mut self,
        def: &WheelDef,
        (body, wheels): (&Body, f64),
        (under, sharing): (&Body, f64),
        chassis: &Chassis,
        step: f64,
    ) -> Option<Tyre> {
        let (ground, wheel) = (self.wheel.ground?, &mut self.wheel);
        let turned = body.pose.rotation * Rotation::from_axis_angle(Vec3::Y, wheel.steering);
        let forward = (turned * Vec3::X).cross(ground.normal).try_normalize()?;
        let (directions, arm) = (
            [forward, ground.normal.cross(forward), ground.normal],
            ground.position - body.center_of_mass(),
        );
        let mut rows = [0, 1, 2].map(|axis| {
            Row::new(
                chassis,
                arm,
                directions[axis].as_dvec3(),
                f64::from(wheel.force[axis]) * step,
            )
        });
        let gives =
            directions.map(|direction| sharing * under.response(ground.position, direction));
        let share = 1.0 / (f64::from(body.mass.inverse) * wheels);
        self.reaction = min(LIGHTEST / (share * max(gives[0], gives[1])), 1.0);

        let speeds = [0, 1].map(|axis| {
            rows[axis].speed(chassis) - f64::from(ground.velocity.dot(directions[axis]))
        });
        let tread = f64::from(wheel.spin * def.radius);
        // Forces that this cannot foresee, such as a trailer's, would make a standing tyre creep.
        let kept = if wheel.sliding {
            0.0
        } else {
            max(1.0 - tread.abs() * step / (RECOVERY * RELAXATION), 0.0)
        };
        for (axis, slip) in [speeds[0] - tread, speeds[1]].into_iter().enumerate() {
            let stretch = clamp(
                (f64::from(wheel.stretch[axis]) + slip * step) * kept,
                -RELAXATION,
                RELAXATION,
            );
            wheel.stretch[axis] = stretch as f32;
            // What the ground bore in the last step is taken to be held.
            let row = &mut rows[axis];
            row.give = gives[axis] * self.reaction;
            row.ground_speed = f64::from(ground.velocity.dot(directions[axis]))
                + row.give * row.impulse
                - RECOVERY * stretch / step;
        }

        let lean = f64::from(ground.normal.dot(turned * Vec3::Y));
        let damping = 2.0 * f64::from(def.damping_ratio) * share * TAU * f64::from(def.hertz);
        let damper = (damping + self.stiffness * step) * step / lean;
        // Light ground would be shaken by a damper that answered all of its speed.
        rows[2].ground_speed =
            f64::from(ground.velocity.dot(ground.normal)) / (1.0 + damper * gives[2]);
        let room = f64::from(wheel.length) * lean / step;
        Some(Tyre {
            rows,
            spring: self.lift * step,
            damper,
            bump_stop: if room < 0.0 {
                min(-RECOVERY * room, BUMP_SPEED)
            } else {
                -room
            },
            friction: ground
                .material
                .friction_with(&crate::Material::new(def.friction, 0.0))
                .into(),
            peak_slip: f64::from(def.peak_slip) * speeds[0].abs(),
            hold: 1.0,
            spin: 0.0,
        })
    }
}

/// Leaves a wheel as it will be at the end of the step.
fn roll(
    wheel: &mut Wheel,
    def: &WheelDef,
    axle: &Axle,
    tyre: Option<&Tyre>,
    (body, chassis): (&Body, &Chassis),
    step: f64,
) {
    let spin = tyre.map_or_else(|| axle.turn(0.0, 0.0, 0.0), |tyre| tyre.spin);
    wheel.spin = clamp(spin as f32, -MAX_SPIN, MAX_SPIN);
    wheel.angle = libm::remainderf(
        wheel.angle + wheel.spin * step as f32,
        core::f32::consts::TAU,
    );
    let (Some(tyre), Some(ground)) = (tyre, wheel.ground) else {
        (wheel.force, wheel.slip, wheel.stretch, wheel.sliding) =
            (Vec3::ZERO, [0.0; 2], [0.0; 2], false);
        return;
    };
    let [along, across, rising] = tyre
        .rows
        .map(|row| row.speed(chassis) - row.direction.dot(ground.velocity.as_dvec3()));
    wheel.force = held_to(
        DVec3::from_array(tyre.rows.map(|row| row.impulse / step)),
        MAX_FORCE,
    );
    wheel.slip =
        [along - spin * axle.radius, across].map(|slip| clamp(slip as f32, -MAX_SLIP, MAX_SLIP));
    wheel.sliding = tyre.hold < 1.0;
    let before = (body.velocity_at(ground.position) - ground.velocity).dot(ground.normal);
    let lean = ground.normal.dot(body.pose.rotation * Vec3::Y);
    wheel.length = clamp(
        wheel.length + 0.5 * (before + rising as f32) * step as f32 / lean,
        -def.radius,
        def.travel,
    );
}

fn total_drive(def: &VehicleDef) -> f32 {
    max(def.wheels.iter().map(|wheel| wheel.drive).sum(), 1e-20)
}

/// Whether a vehicle can sleep on this ground.
fn is_still(state: &State, ground: &Ground) -> bool {
    let dynamic = state
        .bodies
        .get(ground.collider.body())
        .is_ok_and(Body::is_dynamic);
    ground.velocity == Vec3::ZERO
        || dynamic && ground.velocity.length() < state.settings.sleep_speed
}

/// Whether the ground under a sleeping vehicle has changed. It looks only if there is cause to.
fn must_wake(state: &State, hooks: &dyn Hooks, vehicle: &Vehicle, body: &Body) -> bool {
    let wheels = state
        .vehicles
        .wheels(vehicle)
        .zip(&state.vehicles.def(vehicle).wheels);
    let edited = state.edited.0.is_valid();
    wheels.into_iter().any(|(wheel, def)| {
        let stirs = wheel.ground.is_some_and(|ground| {
            state
                .bodies
                .get(ground.collider.body())
                .is_ok_and(|under| under.awake)
        });
        let reach = Aabb::from_center(Vec3::ZERO, Vec3::splat(def.radius + def.width + def.travel));
        if !(stirs
            || edited
                && state
                    .edited
                    .0
                    .overlaps(&reach.placed_at(body.pose.to_world(def.position))))
        {
            return false;
        }
        match (
            wheel.ground,
            find_ground(state, hooks, body, def, wheel.steering),
        ) {
            (Some(old), Some((new, length, _))) => {
                (old.collider, old.material) != (new.collider, new.material)
                    || (length - wheel.length).abs() > SETTLED
                    || !is_still(state, &new)
            }
            (old, new) => old.is_some() != new.is_some(),
        }
    })
}
