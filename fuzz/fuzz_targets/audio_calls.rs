//! Any calls on an audio engine give output within its ceiling, and end every voice once.

#![no_main]

#[path = "../../core/audio/tests/audio/script/mod.rs"]
mod script;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bank = sinew_audio::Bank::load(script::BANK).unwrap();
    script::play(&bank, bytes, &mut |work| work());
});
