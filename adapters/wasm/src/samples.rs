//! The scenes and sounds that the tests and the `sinew` command have too.

use serde_json::{Value as Json, json};
use sinew_physics::Serial;
use sinew_samples::{Sample, sounds};
use sinew_wasm_physics::{RawWorld, Result};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

fn named(name: &str) -> Result<Sample> {
    Sample::named(name).ok_or_else(|| JsError::new(&format!("there is no sample `{name}`")))
}

#[wasm_bindgen]
pub fn sample_list() -> String {
    let describe = |it: &Sample| {
        let stage = it.stage().map(|it| it.max - it.min);
        json!({ "name": it.name(), "description": it.description(), "ticks": it.ticks(), "stage": stage })
    };
    Sample::ALL
        .iter()
        .map(describe)
        .collect::<Json>()
        .to_string()
}

#[wasm_bindgen]
pub fn sample_world(name: &str) -> Result<RawWorld> {
    Ok(named(name)?.build()?.into())
}

#[wasm_bindgen]
pub fn sample_step(name: &str, world: &mut RawWorld) -> Result {
    Ok(named(name)?.step(&mut world.world, &Serial)?)
}

#[wasm_bindgen]
pub fn sample_sound(name: &str) -> Result<Vec<f32>> {
    let found = sounds::ALL.iter().find(|it| it.0 == name);
    found
        .map(|it| it.1())
        .ok_or_else(|| JsError::new(&format!("there is no sample sound `{name}`")))
}

#[wasm_bindgen]
pub fn sample_rate() -> u32 {
    sounds::RATE
}
