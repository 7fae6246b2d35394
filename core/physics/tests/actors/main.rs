//! Characters, vehicles, ragdolls and templates, through the public API.

mod crowds;
mod formats;
mod kept_json;
mod laws;
mod platforms;
mod pushing;
mod ragdolls;
#[path = "../physics/scenes.rs"]
#[allow(dead_code, reason = "it is shared with the other tests")]
mod scenes;
mod stage;
mod templates;
mod vehicles;
mod walking;
