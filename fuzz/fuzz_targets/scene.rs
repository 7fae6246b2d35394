//! Any bytes give an error, a world that steps and stays finite, or rays with unit directions.

#![no_main]

use sinew_assets::Loader;
use sinew_fuzz::{check_error, loader};
use sinew_physics::Serial;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let loaded = loader(input).scene_from_bytes("input.json", input);
    match loaded.and_then(|loaded| loaded.to_world(&Serial)) {
        Ok((mut world, _)) => {
            for _ in 0..3 {
                world.step(1.0 / 60.0).unwrap();
            }
            world.validate().unwrap();
            assert!(
                world
                    .bodies()
                    .all(|body| body.position().is_finite() && body.velocity().is_finite())
            );
        }
        Err(error) => check_error(&error),
    }
    match Loader::with_resolver(|_| Ok(input.to_vec())).rays("input.json") {
        Ok(rays) => assert!(rays.iter().all(|ray| ray.direction.is_normalized())),
        Err(error) => check_error(&error),
    }
});
