//! Characters and vehicles.

use serde::Deserialize;
use sinew_physics::{CharacterDef, CharacterInput, DVec3, Movement, Pose, Rotation, VehicleInput};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::shapes::filter;
use crate::{Numbers, RawWorld, Result, handle, number, parse, reply};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CharacterOptions {
    radius: Option<f32>,
    height: Option<f32>,
    position: DVec3,
    rotation: Rotation,
    crouch_depth: Option<f32>,
    movement: Movement,
    layers: Option<u32>,
    mask: Option<u32>,
    user_data: u64,
}

#[wasm_bindgen]
impl RawWorld {
    pub fn add_character(&mut self, options: &str) -> Result<f64> {
        let it: CharacterOptions = parse(options)?;
        let mut def = CharacterDef::capsule(it.radius.unwrap_or(0.3), it.height.unwrap_or(1.8))
            .with_pose(Pose::new(it.position, it.rotation))
            .with_movement(it.movement)
            .with_filter(filter(it.layers, it.mask))
            .with_user_data(it.user_data);
        def.crouch_depth = it.crouch_depth.unwrap_or(def.crouch_depth);
        Ok(number(self.world.add_character(&def)?))
    }

    pub fn set_character_input(&mut self, body: f64, numbers: &[f64]) -> Result {
        let mut numbers = Numbers(numbers);
        let input = CharacterInput::walk(numbers.vector())
            .with_turn(numbers.scalar())
            .with_jump(numbers.scalar())
            .with_crouch(numbers.wide() == 1.0);
        Ok(self.world.set_character_input(handle(body)?, input)?)
    }

    pub fn character(&self, body: f64) -> Result<usize> {
        let it = self.world.character(handle(body)?)?;
        Ok(reply(|out| {
            out.put((it.pose(), it.velocity(), it.air_time(), it.is_crouched()));
            out.each(it.ground().map(|it| (it.collider, it.position, it.normal)));
        }))
    }

    pub fn set_vehicle(&mut self, body: f64, options: &str) -> Result {
        Ok(self.world.set_vehicle(handle(body)?, &parse(options)?)?)
    }

    pub fn set_vehicle_input(&mut self, body: f64, numbers: &[f64]) -> Result {
        let mut numbers = Numbers(numbers);
        let input = VehicleInput::drive(numbers.scalar(), numbers.scalar())
            .with_brake(numbers.scalar())
            .with_handbrake(numbers.scalar());
        Ok(self.world.set_vehicle_input(handle(body)?, input)?)
    }

    pub fn vehicle(&self, body: f64) -> Result<usize> {
        let it = self.world.vehicle(handle(body)?)?;
        Ok(reply(|out| {
            out.put((it.speed(), i32::from(it.gear()), it.rpm()));
            out.each(
                it.wheels()
                    .map(|it| (it.pose(), it.ground().is_some(), it.is_sliding())),
            );
        }))
    }
}
