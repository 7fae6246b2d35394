//! Any bytes give an error, a scene with its meshes, or rays with unit directions.

#![no_main]

use sinew_assets::Loader;
use sinew_fuzz::{check_error, loader};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match loader(input).scene_from_bytes("input.json", input) {
        Ok(loaded) => assert!(
            loaded
                .scene()
                .level
                .iter()
                .all(|path| loaded.mesh(path).is_some())
        ),
        Err(error) => check_error(&error),
    }
    match Loader::with_resolver(|_| Ok(input.to_vec())).rays("input.json") {
        Ok(rays) => assert!(rays.iter().all(|ray| ray.direction.is_normalized())),
        Err(error) => check_error(&error),
    }
});
