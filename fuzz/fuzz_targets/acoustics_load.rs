//! Each saved file of acoustics, with any bytes changed, is refused or else works. So is any text, as
//! a file of materials.

#![no_main]

use sinew_acoustics::{DVec3, Draw, Listener, ProbeField, Scene, Source};
use sinew_fuzz::acoustics::{check_listening, check_tracing};
use sinew_fuzz::saved::files;
use sinew_fuzz::{check_error, loader};
use sinew_state::FileFormat;

const FILES: [&[u8]; 3] = [
    include_bytes!("../../core/acoustics/tests/acoustics/version_1/scene.bin"),
    include_bytes!("../../core/acoustics/tests/acoustics/version_1/field.bin"),
    include_bytes!("../../core/acoustics/tests/acoustics/version_1/listener.bin"),
];
const EAR: DVec3 = DVec3::new(-4.0, 1.5, 2.0);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match loader(input).acoustic_materials_from_bytes("input.json", input) {
        Ok(materials) => materials.get("wall").validate().unwrap(),
        Err(error) => check_error(&error),
    }
    let Some((&which, edits)) = input.split_first() else {
        return;
    };
    let kept = FILES[usize::from(which) % FILES.len()];
    let format = FileFormat::new("file", kept[..8].try_into().unwrap(), 1);
    let (kept_scene, kept_listener) = (
        || Scene::load(FILES[0]).unwrap(),
        || Listener::load(FILES[2]).unwrap(),
    );
    for file in files(format, kept, edits) {
        if let Ok(scene) = Scene::load(&file) {
            check_listening(&scene, &mut kept_listener(), EAR);
            check_tracing(&scene, &Source::at([4.0, 1.5, 1.0]), EAR);
            assert_eq!(
                Scene::load(&scene.save().unwrap()).map(|it| it.occluders().count()),
                Ok(scene.occluders().count())
            );
        } else if let Ok(field) = ProbeField::load(&file) {
            field.draw(&mut Vec::new());
            let mut scene = kept_scene();
            if scene.add_field(&field).is_ok() {
                check_listening(&scene, &mut kept_listener(), EAR);
            }
        } else if let Ok(mut listener) = Listener::load(&file) {
            check_listening(&kept_scene(), &mut listener, EAR);
        }
    }
});
