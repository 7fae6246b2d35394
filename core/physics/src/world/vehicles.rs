//! Putting bodies on wheels, and driving them.

use super::World;
use crate::vehicle::key;
use crate::{BodyId, Error, VehicleDef, VehicleInput, VehicleView};

/// A vehicle has its body's id, and is removed with it. Its wheels meet what the body's first collider
/// does, and do nothing while the body is not dynamic.
impl World {
    /// Puts a body on wheels, or replaces the description that it has, input included, and wakes it.
    ///
    /// # Errors
    ///
    /// If the id is stale, the body is a character, or a value is out of range.
    pub fn set_vehicle(&mut self, id: BodyId, def: &VehicleDef) -> Result<(), Error> {
        self.body(id)?;
        self.state.check_not_character(id)?;
        def.validate()?;
        self.state.vehicles.replace(id, def)?;
        self.wake(id)
    }

    /// Takes the wheels off a body, and wakes it.
    ///
    /// # Errors
    ///
    /// As [`vehicle`](Self::vehicle).
    pub fn remove_vehicle(&mut self, id: BodyId) -> Result<(), Error> {
        self.vehicle(id)?;
        self.take_off_wheels(id);
        self.wake(id)
    }

    /// A vehicle.
    ///
    /// # Errors
    ///
    /// If the id is stale, or its body is not a vehicle.
    pub fn vehicle(&self, id: BodyId) -> Result<VehicleView<'_>, Error> {
        self.body(id)?;
        let state = &self.state;
        let vehicle = state
            .vehicles
            .records
            .get(key(id))
            .map_err(|_| Error::NotVehicle(id))?;
        Ok(VehicleView { state, vehicle })
    }

    /// Every vehicle, in the order of their ids.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleView<'_>> {
        let state = &self.state;
        state
            .vehicles
            .records
            .iter()
            .map(|(_, vehicle)| VehicleView { state, vehicle })
    }

    /// Replaces what a vehicle's driver does. A change wakes it.
    ///
    /// # Errors
    ///
    /// As [`vehicle`](Self::vehicle), and if a value is out of range.
    pub fn set_vehicle_input(&mut self, id: BodyId, input: VehicleInput) -> Result<(), Error> {
        let vehicle = self.vehicle(id)?;
        input.validate(&vehicle.def().engine)?;
        if vehicle.input() == input {
            return Ok(());
        }
        self.state.vehicles.records.get_mut(key(id))?.controls.input = input;
        self.wake(id)
    }

    pub(super) fn take_off_wheels(&mut self, id: BodyId) {
        self.wake_grounds(id);
        self.state.vehicles.remove(id);
    }

    /// Wakes the dynamic bodies that a character or a vehicle weighs on.
    pub(super) fn wake_grounds(&mut self, id: BodyId) {
        if self.state.characters.is_empty() && self.state.vehicles.records.is_empty() {
            return;
        }
        for index in 0.. {
            let ground = match (self.character(id), self.vehicle(id)) {
                (Ok(character), _) if index == 0 => character.ground(),
                (_, Ok(vehicle)) if let Some(wheel) = vehicle.wheels().nth(index) => wheel.ground(),
                _ => return,
            };
            if let Some(slot) =
                ground.and_then(|ground| self.state.bodies.slot(ground.collider.body()).ok())
            {
                self.stages.sleep.wake_dynamic(&mut self.state, slot);
            }
        }
    }
}
