//! The time that the link is given.

use std::time::Duration;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

/// Time that never goes back, from `performance.now()`.
#[derive(Clone, Copy, Debug)]
pub struct Clock(f64);

impl Clock {
    /// One that is at zero now.
    pub fn new() -> Self {
        Self(milliseconds())
    }

    /// The time since it was made.
    pub fn now(&self) -> Duration {
        Duration::try_from_secs_f64((milliseconds() - self.0) / 1e3).unwrap_or_default()
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::new()
    }
}
