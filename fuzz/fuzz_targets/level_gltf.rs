//! Any bytes give an error or a sound level, as they are and wrapped as a GLB file; and an error
//! or a sound world by their marks, and as a ragdoll.

#![no_main]

use sinew_assets::LoadedScene;
use sinew_fuzz::{check_level, check_scene, loader};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_level(&loader(input).level_from_bytes("input.gltf", input));

    let layout = loader(input).layout_from_bytes("input.gltf", input);
    check_scene(layout.map(LoadedScene::from));
    let ragdoll = br#"{"ragdolls": [{"skeleton": "skin.bin", "strength": 1}]}"#;
    check_scene(loader(input).scene_from_bytes("input.json", ragdoll));

    // Mutation soon breaks a GLB's lengths, so they are also made to fit: the chunks meet at a zero.
    if let Some(middle) = input.iter().position(|&byte| byte == 0) {
        let (text, binary) = input.split_at(middle);
        let word = |value: usize| u32::try_from(value).unwrap().to_le_bytes();
        let header = [
            *b"glTF",
            word(2),
            word(28 + input.len()),
            word(text.len()),
            *b"JSON",
        ];
        let glb = [
            header.as_flattened(),
            text,
            &word(binary.len()),
            b"BIN\0",
            binary,
        ]
        .concat();
        check_level(&loader(input).level_from_bytes("input.glb", &glb));
    }
});
