//! Vehicles: dynamic bodies on wheels.
//!
//! A wheel is no body. Each step sweeps it down to the ground, works out the impulses of all springs
//! and tyres together, and puts them on the body as a force.

mod corner;
mod correction;
mod def;
mod drivers;
mod engine;
mod plan;
mod rest;
mod suspension;
mod tyres;
mod view;

use alloc::sync::Arc;

use serde::{Deserialize, Serialize};
use sinew_math::Vec3;
use sinew_state::{Arena, Handle, Pool, SharedTable, StateHasher, reusing_clone};

pub use correction::{VehicleState, WheelState};
pub use def::{AntiRollBar, Engine, VehicleDef, VehicleInput, WheelDef};
pub(crate) use drivers::Drivers;
pub use view::{VehicleView, WheelView};

use crate::limits::{MAX_COORDINATE, MAX_FORCE, MAX_SPEED, check_length, check_range};
use crate::state::Slot;
use crate::world::require;
use crate::{BodyId, Error, Ground};

/// Radians a second that no wheel passes.
const MAX_SPIN: f32 = 1e5;
/// Metres a second that no tyre's slip, and no ground's speed, is taken to pass.
const MAX_SLIP: f32 = 4.0 * MAX_SPEED;

/// A vehicle is stored under its body's id.
pub(crate) fn key(body: BodyId) -> Handle<Vehicle> {
    Handle::from_bits(body.to_bits())
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vehicle {
    pub body: BodyId,
    /// Its slot among the descriptions.
    def: u32,
    first_wheel: Slot,
    pub controls: Controls,
}

/// What changes in a vehicle, but for its wheels.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Controls {
    pub input: VehicleInput,
    /// Where the steering has got to.
    steering: f32,
    gear: i8,
    /// Seconds until the gear is in.
    shifting: f32,
    rpm: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Wheel {
    /// How far it hangs.
    length: f32,
    steering: f32,
    angle: f32,
    spin: f32,
    ground: Option<Ground>,
    /// Newtons from the ground: forward, to the left, and along its normal.
    force: Vec3,
    /// How fast the tread slides over the ground: forward, and to the left.
    slip: [f32; 2],
    /// How far a standing tread has been dragged, in the same directions.
    stretch: [f32; 2],
    sliding: bool,
}

impl Wheel {
    fn validate(&self, def: &WheelDef) -> Result<(), Error> {
        check_range("a wheel's drop", self.length, -def.radius, def.travel)?;
        check_range("a wheel's spin", self.spin, -MAX_SPIN, MAX_SPIN)?;
        check_length("a wheel's force", self.force, MAX_FORCE)?;
        let small = [self.steering, self.angle]
            .into_iter()
            .chain(self.stretch)
            .chain(self.slip);
        small.into_iter().try_for_each(|value| {
            check_range("a wheel's angle or slip", value, -MAX_SLIP, MAX_SLIP)
        })?;
        self.ground.map_or(Ok(()), |ground| {
            check_length("a normal", ground.normal, 1.1)?;
            check_length("the ground's speed", ground.velocity, MAX_SLIP)?;
            check_length(
                "the ground's distance",
                ground.position.as_vec3(),
                4.0 * MAX_COORDINATE as f32,
            )
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Vehicles {
    pub records: Arena<Vehicle>,
    /// Each with the next of its vehicle.
    wheels: Pool<(Wheel, Slot)>,
    /// Each with its hash.
    defs: SharedTable<(Arc<VehicleDef>, u64)>,
}

reusing_clone!(Vehicles {
    records,
    wheels,
    defs
});

impl Vehicles {
    pub fn def(&self, vehicle: &Vehicle) -> &VehicleDef {
        &self.defs[vehicle.def].0
    }

    pub fn wheels(&self, vehicle: &Vehicle) -> impl Iterator<Item = &Wheel> + Clone + use<'_> {
        let at = |slot: Slot| slot.get().map(|slot| &self.wheels[slot]);
        core::iter::successors(at(vehicle.first_wheel), move |(_, next)| at(*next))
            .map(|(wheel, _)| wheel)
    }

    /// Overwrites a vehicle's wheels, as far as there are new ones.
    pub fn set_wheels(&mut self, slot: u32, wheels: impl Iterator<Item = Wheel>) {
        let mut next = self.records[slot].first_wheel;
        for wheel in wheels {
            let Some(slot) = next.get() else { break };
            (self.wheels[slot].0, next) = (wheel, self.wheels[slot].1);
        }
    }

    /// Stores a checked description for a live body that has none, and gives the slot.
    pub fn insert(&mut self, body: BodyId, def: &VehicleDef) -> Result<u32, Error> {
        let controls = Controls {
            input: def.input,
            gear: def.input.gear.unwrap_or(1),
            rpm: def.engine.idle_rpm,
            ..Controls::default()
        };
        let vehicle = Vehicle {
            body,
            def: 0,
            first_wheel: Slot::NONE,
            controls,
        };
        let slot = self.records.insert_at(key(body), vehicle)?;
        let (vehicle, mut hasher) = (&mut self.records[slot], StateHasher::new());
        hasher.write_serialized(def);
        vehicle.def = self.defs.insert((Arc::new(def.clone()), hasher.finish()));
        for def in def.wheels.iter().rev() {
            let wheel = Wheel {
                length: def.travel,
                ..Wheel::default()
            };
            vehicle.first_wheel = Slot::some(self.wheels.insert((wheel, vehicle.first_wheel)));
        }
        Ok(slot)
    }

    /// Does nothing for a body that is no vehicle.
    pub fn remove(&mut self, body: BodyId) {
        let Ok(vehicle) = self.records.remove(key(body)) else {
            return;
        };
        self.defs.remove(vehicle.def);
        let mut next = vehicle.first_wheel;
        while let Some(slot) = next.get() {
            next = self.wheels[slot].1;
            self.wheels.remove(slot);
        }
    }

    /// Gives a body a checked description. If it had one, its wheels roll on and its gear stays in.
    pub fn replace(&mut self, body: BodyId, def: &VehicleDef) -> Result<(), Error> {
        let old = self.records.get(key(body)).ok().map(|old| {
            (
                old.controls,
                self.wheels(old).copied().collect::<alloc::vec::Vec<_>>(),
            )
        });
        self.remove(body);
        let slot = self.insert(body, def)?;
        if let Some((controls, wheels)) = old {
            let gear = controls.gear.min(def.engine.gears.len() as i8);
            self.records[slot].controls = Controls {
                input: def.input,
                gear,
                ..controls
            };
            let kept = wheels
                .into_iter()
                .zip(&def.wheels)
                .map(|(wheel, def)| Wheel {
                    length: sinew_math::clamp(wheel.length, 0.0, def.travel),
                    ..wheel
                });
            self.set_wheels(slot, kept);
        }
        Ok(())
    }

    pub fn hash(&self, hasher: &mut StateHasher) {
        for (_, vehicle) in self.records.iter() {
            hasher.write_serialized(&(vehicle.body, self.defs[vehicle.def].1, vehicle.controls));
            self.wheels(vehicle)
                .for_each(|wheel| hasher.write_serialized(wheel));
        }
    }

    /// Checks what changes in a vehicle against its limits.
    pub fn validate(&self, vehicle: &Vehicle) -> Result<(), Error> {
        let (def, controls) = (self.def(vehicle), &vehicle.controls);
        controls.input.validate(&def.engine)?;
        check_range("the gear", controls.gear, -1, def.engine.gears.len() as f64)?;
        check_range("steering", controls.steering, -1, 1)?;
        check_range(
            "the time left in a change of gear",
            controls.shifting,
            0,
            60,
        )?;
        check_range("an engine's rpm", controls.rpm, 0, def::MAX_RPM)?;
        require(
            self.wheels(vehicle).count() == def.wheels.len(),
            "a vehicle has lost a wheel",
        )?;
        self.wheels(vehicle)
            .zip(&def.wheels)
            .try_for_each(|(wheel, def)| wheel.validate(def))
    }
}
