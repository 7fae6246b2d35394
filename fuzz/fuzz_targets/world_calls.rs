//! Any calls on a world keep it sound, and replay exactly from a snapshot and from a file.

#![no_main]

#[path = "../../core/physics/tests/script/mod.rs"]
mod script;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    script::play(bytes);
});
