//! Any bytes give an error, or a scenario, or a map on which paths can be found.

#![no_main]

use sinew_assets::Map;
use sinew_fuzz::nav::{check_grid, check_mesh};
use sinew_fuzz::saved::files;
use sinew_fuzz::{check_error, loader};
use sinew_state::FileFormat;

const BAKED: &[u8] = include_bytes!("../../adapters/assets/tests/assets/kept/level_v1.baked");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match loader(input).scenario_from_bytes("input.scen", input) {
        Ok(trips) => assert!(trips.iter().all(|it| it.length.is_finite())),
        Err(error) => check_error(&error),
    }
    let [_, edited] = files(
        FileFormat::new("baked level", *b"SINEWBAK", 1),
        BAKED,
        input,
    );
    for bytes in [input, &edited] {
        match loader(input).map_from_bytes("input.map", bytes) {
            Ok(Map::Grid(grid)) => check_grid(&grid),
            Ok(Map::Mesh(mesh)) => check_mesh(&mesh),
            Ok(Map::Baked(baked)) => {
                check_mesh(&baked.navmesh);
                drop(baked.to_acoustic_scene());
            }
            Ok(_) => {}
            Err(error) => check_error(&error),
        }
    }
});
