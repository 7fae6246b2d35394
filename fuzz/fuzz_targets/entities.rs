//! A world of entities stays sound through any calls. A saved world or template with any bytes changed is
//! refused, or else takes those calls without a panic.

#![no_main]

#[path = "../../core/world/tests/entities/calls.rs"]
mod calls;

use sinew_fuzz::saved::files;
use sinew_state::FileFormat;
use sinew_world::{Pose, Template, World};

const WORLD: FileFormat = FileFormat::new("world of entities", *b"SINEWALL", 1);
const TEMPLATE: FileFormat = FileFormat::new("template of entities", *b"SINEWENT", 1);
const KEPT_WORLD: &[u8] = include_bytes!("../../core/world/tests/entities/kept/world_v1.bin");
const KEPT_TEMPLATE: &[u8] = include_bytes!("../../core/world/tests/entities/kept/template_v1.bin");

fn play(world: &mut World, bytes: &[u8], is_sound: bool) {
    let mut bytes = bytes.iter().take(4_000);
    while bytes.len() > 0 {
        let before = world.hash();
        let result = calls::call(world, &mut |bound| {
            u32::from(*bytes.next().unwrap_or(&0)) % bound
        });
        if is_sound {
            assert!(result.is_ok() || world.hash() == before, "{result:?}");
            world.validate().unwrap();
        }
    }
    let _ = world.step(1.0 / 60.0);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&which, bytes)) = bytes.split_first() else {
        return;
    };
    let (edits, rest) = bytes.split_at(bytes.len().min(3 * usize::from(which / 16)));
    match which % 3 {
        0 => play(&mut calls::world(), bytes, true),
        1 => {
            for file in files(WORLD, KEPT_WORLD, edits) {
                if let Ok(mut world) = World::load(&file, calls::CATALOG.clone()) {
                    play(&mut world, rest, false);
                }
            }
        }
        _ => {
            for template in files(TEMPLATE, KEPT_TEMPLATE, edits)
                .iter()
                .flat_map(|it| Template::load(it))
            {
                let mut world = calls::world();
                let before = world.hash();
                assert!(
                    world.spawn_template(&template, Pose::IDENTITY).is_ok()
                        || world.hash() == before
                );
                play(&mut world, rest, true);
            }
        }
    }
});
