//! Any bytes give an error, or a tree that agrees with brute force on what it says it holds.
//!
//! Few inputs have the length that their header calls for, so each is also read as damage to a
//! sound tree.

#![no_main]

use libfuzzer_sys::arbitrary::Unstructured;
use sinew_bvh::{BuildSettings, NodeFormat, Primitive, Triangle, WideTree};
use sinew_fuzz::trees::{Numbers, Queries};
use sinew_jobs::Serial;
use sinew_math::{Aabb, Draw, Random};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut numbers = Numbers(Unstructured::new(input));
    let queries = Queries::new(&mut numbers);
    for bytes in [input, &damaged(&mut numbers)] {
        check::<Triangle>(bytes, &queries);
        check::<Aabb>(bytes, &queries);
    }
});

fn damaged(numbers: &mut Numbers<'_>) -> Vec<u8> {
    let (count, choices) = (numbers.byte() % 40, numbers.byte());
    let mut random = Random::new(0);
    let triangle = |_| Triangle::from([(); 3].map(|()| random.in_cube(4.0).round()));
    let triangles: Vec<_> = (0..count).map(triangle).collect();
    let options = BuildSettings::default()
        .with_node_format([NodeFormat::Float, NodeFormat::Quantized][usize::from(choices & 1)])
        .with_leaf_size(usize::from(choices >> 4));
    let mut bytes = if choices & 2 == 0 {
        WideTree::build(&triangles, &options, &Serial)
            .unwrap()
            .as_bytes()
            .to_vec()
    } else {
        let boxes: Vec<_> = triangles.iter().map(Triangle::bounds).collect();
        WideTree::build(&boxes, &options, &Serial)
            .unwrap()
            .as_bytes()
            .to_vec()
    };
    // Each change copies one word over another, and flips some of its bits or none.
    while let (false, Ok((places, flips))) = (
        numbers.0.is_empty(),
        numbers.0.arbitrary::<([u16; 2], u32)>(),
    ) {
        let [from, to] = places.map(|word| 4 * usize::from(word) % bytes.len());
        bytes.copy_within(from..from + 4, to);
        if numbers.byte() >= 64 {
            for (byte, flips) in bytes[to..].iter_mut().zip(flips.to_le_bytes()) {
                *byte ^= flips;
            }
        }
    }
    bytes
}

fn check<P: Primitive>(bytes: &[u8], queries: &Queries) {
    let Ok(tree) = WideTree::<P, _>::from_bytes(bytes) else {
        return;
    };
    assert_eq!(tree.quality().primitives, tree.len());
    tree.draw(&mut Vec::new());
    let held = (0..)
        .take(tree.len())
        .map(|index| (index, tree.get(index).unwrap()));
    queries.check(&tree, held);
}
