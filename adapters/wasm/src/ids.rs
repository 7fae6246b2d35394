//! Numbers for the ids that wrap a handle, and show it only through `serde`.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_state::Handle;
use sinew_wasm_physics::{Result, handle, number};

/// Two `u32` take at most ten bytes.
fn recast<T: DeserializeOwned>(from: &impl Serialize) -> postcard::Result<T> {
    postcard::from_bytes(postcard::to_slice(from, &mut [0; 10])?)
}

pub fn from_number<T: DeserializeOwned>(id: f64) -> Result<T> {
    Ok(recast(&handle::<()>(id)?)?)
}

pub fn to_number(id: impl Serialize) -> f64 {
    recast::<Handle<()>>(&id).map_or(f64::NAN, number)
}
