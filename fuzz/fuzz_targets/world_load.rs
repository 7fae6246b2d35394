//! A saved world with any bytes changed is refused, or else steps soundly.

#![no_main]

use std::sync::LazyLock;

use sinew_physics::World;
use sinew_samples::Sample;
use sinew_state::FileFormat;

const FORMAT: FileFormat = FileFormat::new("physics world", *b"SINEWPHY", 1);

/// The payload of each small sample, in mid-motion.
static PAYLOADS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let worlds = Sample::ALL.iter().map(|sample| sample.build().unwrap());
    let payload = |mut world: World| {
        for _ in 0..40 {
            world.step(1.0 / 60.0).unwrap();
        }
        FORMAT.open(&world.save().unwrap()).unwrap().1.to_vec()
    };
    worlds
        .filter(|world| world.counts().bodies < 200)
        .map(payload)
        .collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = World::load(bytes);
    let Some((&which, edits)) = bytes.split_first() else {
        return;
    };
    // The rest is a payload of its own, or a list of places in a sample's and what to write there.
    let mut payload = edits.to_vec();
    if let Some(sample) = PAYLOADS.get(usize::from(which) % (PAYLOADS.len() + 1)) {
        payload.clone_from(sample);
        for &[a, b, c, byte] in edits.as_chunks().0 {
            payload[u32::from_le_bytes([a, b, c, 0]) as usize % sample.len()] = byte;
        }
    }
    if let Ok(mut world) = World::load(&FORMAT.wrap(&payload)) {
        for _ in 0..3 {
            world.step(1.0 / 60.0).unwrap();
        }
        world.validate().unwrap();
        assert_eq!(
            World::load(&world.save().unwrap()).unwrap().hash(),
            world.hash()
        );
    }
});
