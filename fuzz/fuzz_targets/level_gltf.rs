//! Any bytes give an error or a sound level, as they are and wrapped as a GLB file.

#![no_main]

use sinew_fuzz::{check_level, loader};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_level(&loader(input).level_from_bytes("input.gltf", input));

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
