//! Vehicles: dynamic bodies with wheels and an engine.

use sinew_physics::{AntiRollBar, VehicleDef, VehicleInput, VehicleState, WheelDef, WheelState};

use super::bodies::SinewBodyId;
use super::characters::SinewGround;
use super::world::SinewWorld;
use crate::prelude::*;

/// A wheel hangs down the body's Y axis, and rolls toward +Z. The default neither steers nor drives.
#[repr(C)]
pub struct SinewWheelDef {
    /// Its centre at full compression, in the body's frame.
    pub position: SinewVec3,
    /// 0.33 m, 0.2 m and 1.5 kg m².
    pub radius: f32,
    pub width: f32,
    pub inertia: f32,
    /// How far it can drop: 0.3 m.
    pub travel: f32,
    /// Its spring: 1.5 and 0.5.
    pub hertz: f32,
    pub damping_ratio: f32,
    /// 1.8, which combines with the ground's.
    pub friction: f32,
    /// The slip at which it has all of its grip, as a share of its speed: 0.1.
    pub peak_slip: f32,
    /// As a share of its load: 0.015.
    pub rolling_resistance: f32,
    /// Radians at full lock.
    pub steering: f32,
    /// Its share of the engine's torque, beside the others'.
    pub drive: f32,
    /// Torques: 1,500 N m and 0.
    pub brake: f32,
    pub handbrake: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewWheelDef: WheelDef {
    position, radius, width, inertia, travel, hertz, damping_ratio, friction, peak_slip,
    rolling_resistance, steering, drive, brake, handbrake,
});

#[repr(C)]
pub struct SinewAntiRollBar {
    pub wheels: [u32; 2],
    /// As a multiple of their softer spring's.
    pub stiffness: f32,
}

/// A point of an engine's curve, at full throttle.
#[repr(C)]
pub struct SinewTorquePoint {
    pub rpm: f32,
    pub torque: f32,
}

/// Wheels and an engine, for a body whose front is +Z and whose left is +X. The default suits 1,200 kg.
#[repr(C)]
pub struct SinewVehicleDef {
    /// With none, it has a car's four, `track` apart across and `wheelbase` apart along, and their bars.
    pub wheels: *const SinewWheelDef,
    pub wheel_count: usize,
    /// 1.6 m and 2.6 m.
    pub track: f32,
    pub wheelbase: f32,
    pub anti_roll_bars: *const SinewAntiRollBar,
    pub anti_roll_bar_count: usize,
    /// By rising rpm. With none, it goes from 140 to 230 N m.
    pub torque: *const SinewTorquePoint,
    pub torque_count: usize,
    /// The forward ratios. With none, it has five.
    pub gears: *const f32,
    pub gear_count: usize,
    pub reverse: f32,
    pub final_drive: f32,
    pub idle_rpm: f32,
    pub max_rpm: f32,
    /// What the engine holds back with at `max_rpm`: 40 N m.
    pub braking: f32,
    pub shift_up_rpm: f32,
    pub shift_down_rpm: f32,
    pub shift_time: f32,
    /// At 1, steered wheels all turn about one point. At 0 they stay parallel.
    pub ackermann: f32,
    /// Full locks a second: 4.
    pub steering_speed: f32,
    /// The air's force at 1 m/s: 0.4 N.
    pub drag: f32,
    pub reserved: [u64; 8],
}

impl ToRust<VehicleDef> for SinewVehicleDef {
    fn to_rust(&self) -> Result<VehicleDef> {
        self.reserved.check::<Self>()?;
        let mut def = match slice(self.wheels, self.wheel_count)? {
            [] => VehicleDef::car(self.track, self.wheelbase),
            wheels => VehicleDef::new(wheels.to_rust()?),
        };
        if let bars @ [_, ..] = slice(self.anti_roll_bars, self.anti_roll_bar_count)? {
            let bars = bars
                .iter()
                .map(|it| AntiRollBar::new(it.wheels, it.stiffness));
            def.anti_roll_bars = bars.collect();
        }
        let engine = &mut def.engine;
        if let points @ [_, ..] = slice(self.torque, self.torque_count)? {
            engine.torque = points.iter().map(|it| [it.rpm, it.torque]).collect();
        }
        if let gears @ [_, ..] = slice(self.gears, self.gear_count)? {
            engine.gears = gears.to_vec();
        }
        engine.reverse = self.reverse;
        engine.final_drive = self.final_drive;
        engine.idle_rpm = self.idle_rpm;
        engine.max_rpm = self.max_rpm;
        engine.braking = self.braking;
        engine.shift_up_rpm = self.shift_up_rpm;
        engine.shift_down_rpm = self.shift_down_rpm;
        engine.shift_time = self.shift_time;
        def.ackermann = self.ackermann;
        def.steering_speed = self.steering_speed;
        def.drag = self.drag;
        Ok(def)
    }
}

/// What a driver does. It holds until it is replaced.
#[repr(C)]
pub struct SinewVehicleInput {
    /// From -1 to 1. Against the way that it is going, an automatic brakes and then changes direction.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    pub handbrake: f32,
    /// From -1 to 1, to the left.
    pub steering: f32,
    /// Whether `gear` counts: -1 is reverse, and 0 is neutral.
    pub is_manual: bool,
    pub gear: i8,
    pub reserved: [u32; 7],
}

/// A vehicle as it is now.
#[repr(C)]
pub struct SinewVehicleInfo {
    /// Toward its front.
    pub speed: f32,
    pub rpm: f32,
    pub gear: i8,
    pub is_shifting: bool,
    pub reserved: [u32; 13],
}

/// A wheel, as the last step left it.
#[repr(C)]
pub struct SinewWheelInfo {
    /// Its axle is its X.
    pub pose: SinewPose,
    pub compression: f32,
    pub steering: f32,
    /// Radians a second.
    pub spin: f32,
    /// Newtons with which the ground holds it up.
    pub load: f32,
    /// Newtons, and metres a second: forward, and to its left.
    pub traction: [f32; 2],
    pub slip: [f32; 2],
    /// Whether it squeals and leaves a mark.
    pub is_sliding: bool,
    pub ground: SinewGround,
    pub reserved: [u32; 8],
}

#[repr(C)]
pub struct SinewWheelState {
    pub drop: f32,
    pub spin: f32,
    pub reserved: [u32; 2],
}
mirror!(SinewWheelState: WheelState { drop, spin });

/// What steps change in a vehicle, besides its body's state.
#[repr(C)]
pub struct SinewVehicleState {
    pub steering: f32,
    pub gear: i8,
    /// Seconds until that is in.
    pub shifting: f32,
    pub rpm: f32,
    /// Its first eight.
    pub wheels: [SinewWheelState; 8],
    pub reserved: [u32; 8],
}
mirror!(SinewVehicleState: VehicleState { steering, gear, shifting, rpm, wheels });

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_wheel_def() -> SinewWheelDef {
    WheelDef::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_vehicle_def() -> SinewVehicleDef {
    let def = VehicleDef::default();
    SinewVehicleDef {
        wheels: std::ptr::null(),
        wheel_count: 0,
        track: 1.6,
        wheelbase: 2.6,
        anti_roll_bars: std::ptr::null(),
        anti_roll_bar_count: 0,
        torque: std::ptr::null(),
        torque_count: 0,
        gears: std::ptr::null(),
        gear_count: 0,
        reverse: def.engine.reverse,
        final_drive: def.engine.final_drive,
        idle_rpm: def.engine.idle_rpm,
        max_rpm: def.engine.max_rpm,
        braking: def.engine.braking,
        shift_up_rpm: def.engine.shift_up_rpm,
        shift_down_rpm: def.engine.shift_down_rpm,
        shift_time: def.engine.shift_time,
        ackermann: def.ackermann,
        steering_speed: def.steering_speed,
        drag: def.drag,
        reserved: FRESH,
    }
}

/// Puts a body on wheels, or retunes a vehicle, which keeps its input. Keep its centre of mass low.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_vehicle_set_def(
    world: *mut SinewWorld,
    body: SinewBodyId,
    def: *const SinewVehicleDef,
) -> SinewStatus {
    run(|| {
        let (mut world, mut def) = (write(world)?, get(def)?.to_rust()?);
        if let Ok(vehicle) = world.vehicle(body.id()) {
            def.input = vehicle.input();
        }
        Ok(world.set_vehicle(body.id(), &def)?)
    })
}

/// Takes the wheels off, and leaves the body.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_vehicle_remove(world: *mut SinewWorld, body: SinewBodyId) -> SinewStatus {
    run(|| Ok(write(world)?.remove_vehicle(body.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_vehicle_set_input(
    world: *mut SinewWorld,
    body: SinewBodyId,
    input: *const SinewVehicleInput,
) -> SinewStatus {
    run(|| {
        let given = get(input)?;
        given.reserved.check::<SinewVehicleInput>()?;
        let mut input = VehicleInput::drive(given.throttle, given.steering);
        input.brake = given.brake;
        input.handbrake = given.handbrake;
        input.gear = given.is_manual.then_some(given.gear);
        Ok(write(world)?.set_vehicle_input(body.id(), input)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_vehicle_info(
    world: *const SinewWorld,
    body: SinewBodyId,
    info: *mut SinewVehicleInfo,
) -> SinewStatus {
    give(info, || {
        let world = read(world)?;
        let vehicle = world.vehicle(body.id())?;
        Ok(SinewVehicleInfo {
            speed: vehicle.speed(),
            rpm: vehicle.rpm(),
            gear: vehicle.gear(),
            is_shifting: vehicle.is_shifting(),
            reserved: Reserved::NEW,
        })
    })
}

/// In the order of its definition. A car's are front left, front right, rear left and rear right.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_vehicle_wheels(
    world: *const SinewWorld,
    body: SinewBodyId,
    wheels: *mut SinewWheelInfo,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((wheels, capacity, count), |list| {
        for wheel in read(world)?.vehicle(body.id())?.wheels() {
            list.push(SinewWheelInfo {
                pose: wheel.pose().into(),
                compression: wheel.compression(),
                steering: wheel.steering(),
                spin: wheel.spin(),
                load: wheel.load(),
                traction: wheel.traction(),
                slip: wheel.slip(),
                is_sliding: wheel.is_sliding(),
                ground: wheel.ground().to_c(),
                reserved: Reserved::NEW,
            });
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_vehicle_state(
    world: *const SinewWorld,
    body: SinewBodyId,
    state: *mut SinewVehicleState,
) -> SinewStatus {
    give(state, || Ok(read(world)?.vehicle_state(body.id())?.to_c()))
}

/// Corrects a vehicle to a server's state.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_vehicle_set_state(
    world: *mut SinewWorld,
    body: SinewBodyId,
    state: *const SinewVehicleState,
) -> SinewStatus {
    run(|| Ok(write(world)?.set_vehicle_state(body.id(), &get(state)?.to_rust()?)?))
}
