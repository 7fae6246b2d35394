//! Any bytes give an error, a world that steps and stays finite, rays with unit directions, or a
//! saved run that can be saved again.

#![no_main]

use sinew_assets::{Loader, Opened};
use sinew_fuzz::{check_error, check_scene, loader};
use sinew_state::FileFormat;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_scene(loader(input).scene_from_bytes("input.json", input));
    match Loader::from_resolver(|_| Ok(input.to_vec())).rays("input.json") {
        Ok(rays) => assert!(rays.iter().all(|ray| ray.direction.is_normalized())),
        Err(error) => check_error(&error),
    }
    let saved = FileFormat::new("run", *b"SINEWRUN", 1).wrap(input);
    match loader(&saved).open("input.bin") {
        Ok(Opened::Saved(run)) => drop(run.save().unwrap()),
        Ok(other) => panic!("{other:?}"),
        Err(error) => check_error(&error),
    }
});
