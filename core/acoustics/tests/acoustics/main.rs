//! What a user of the crate can rely on.

mod baking;
mod budget;
mod corners;
mod garbage;
mod kept_json;
mod levels;
mod media;
mod occlusion;
mod refusals;
mod reverberation;
mod saving;
