//! What the audio worklet calls, in its own instance of the game's module.
//!
//! A worklet has no `TextDecoder` and cannot load the module's glue, so these take and give only
//! numbers. Bytes pass both ways through one tray.

use std::cell::RefCell;

use sinew_audio::{Error, RemoteMixer};
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Default)]
struct Worklet {
    mixer: Option<RemoteMixer>,
    tray: Vec<u8>,
    samples: Vec<f32>,
}

thread_local! {
    static WORKLET: RefCell<Worklet> = RefCell::default();
}

/// Cuts or grows the tray to a length, and gives its address.
#[wasm_bindgen(skip_typescript)]
pub fn sinew_worklet_tray(length: usize) -> usize {
    WORKLET.with_borrow_mut(|it| {
        it.tray.resize(length, 0);
        it.tray.as_mut_ptr().expose_provenance()
    })
}

/// Takes the setup or a batch of commands from the tray. Gives zero, or the length of the error that
/// is now there.
#[wasm_bindgen(skip_typescript)]
pub fn sinew_worklet_take() -> usize {
    WORKLET.with_borrow_mut(|it| {
        let taken: Result<(), Error> = match &mut it.mixer {
            Some(mixer) => mixer.handle_commands(&it.tray),
            None => RemoteMixer::new(&it.tray).map(|mixer| it.mixer = Some(mixer)),
        };
        it.tray = taken
            .err()
            .map(|error| error.to_string().into())
            .unwrap_or_default();
        it.tray.len()
    })
}

/// Renders so many samples, interleaved, and gives their address.
#[wasm_bindgen(skip_typescript)]
pub fn sinew_worklet_render(samples: usize) -> usize {
    WORKLET.with_borrow_mut(|it| {
        it.samples.resize(samples, 0.0);
        if let Some(mixer) = &mut it.mixer {
            mixer.render(&mut it.samples);
        }
        it.samples.as_ptr().expose_provenance()
    })
}

/// Puts the mixer's reports in the tray, and gives their length.
#[wasm_bindgen(skip_typescript)]
pub fn sinew_worklet_reports() -> usize {
    WORKLET.with_borrow_mut(|it| {
        let reports = it
            .mixer
            .as_mut()
            .and_then(|mixer| mixer.poll_reports().ok()?);
        it.tray = reports.unwrap_or_default();
        it.tray.len()
    })
}
