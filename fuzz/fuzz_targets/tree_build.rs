//! Any primitives and any edits give an error or a sound tree, which agrees with brute force.

#![no_main]

use libfuzzer_sys::arbitrary::Unstructured;
use sinew_bvh::{
    BinaryTree, BuildMethod, BuildSettings, DynamicTree, NodeFormat, Primitive, Triangle, WideTree,
};
use sinew_fuzz::trees::{Numbers, Queries};
use sinew_jobs::Serial;
use sinew_math::{Aabb, SimdLevel};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut numbers = Numbers(Unstructured::new(input));
    let mut pick = |count: usize| usize::from(numbers.byte()) % count;
    let (kind, level) = (
        pick(3),
        SimdLevel::available().nth(pick(3)).unwrap_or_default(),
    );
    let methods = [
        BuildMethod::BinnedSah,
        BuildMethod::Morton,
        BuildMethod::Insertion,
    ];
    let options = BuildSettings::default()
        .with_simd_level(level)
        .with_method(methods[pick(3)])
        .with_node_format([NodeFormat::Float, NodeFormat::Quantized][pick(2)])
        .with_leaf_size(pick(20));
    let queries = Queries::new(&mut numbers);
    match kind {
        0 => build(numbers, &options, &queries, |numbers| {
            Triangle::from([(); 3].map(|()| numbers.vector()))
        }),
        1 => build(numbers, &options, &queries, Numbers::bounds),
        _ => edit(numbers, level, &queries),
    }
});

fn build<'a, P: Primitive>(
    mut numbers: Numbers<'a>,
    options: &BuildSettings,
    queries: &Queries,
    next: impl Fn(&mut Numbers<'a>) -> P,
) {
    let mut primitives = Vec::new();
    while !numbers.0.is_empty() {
        primitives.push(next(&mut numbers));
    }
    let binary = BinaryTree::build(&primitives, options, &Serial);
    let wide = WideTree::build(&primitives, options, &Serial);
    assert_eq!(binary.as_ref().err(), wide.as_ref().err());
    if let (Ok(binary), Ok(wide)) = (binary, wide) {
        binary.validate().and(wide.validate()).unwrap();
        queries.check(&binary, (0..).zip(primitives.iter().copied()));
        queries.check(&wide, (0..).zip(primitives));
    }
}

fn edit(mut numbers: Numbers<'_>, level: SimdLevel, queries: &Queries) {
    let (mut tree, mut model) = (DynamicTree::new(), Vec::<(_, u32, Aabb)>::new());
    tree.set_simd_level(level);
    for value in 0.. {
        if numbers.0.is_empty() {
            break;
        }
        let action = numbers.byte() % 8;
        if action < 4 || model.is_empty() {
            let bounds = numbers.bounds();
            model.extend(tree.insert(bounds, value).map(|leaf| (leaf, value, bounds)));
            continue;
        }
        let first = usize::from(numbers.byte()) % model.len();
        if action == 4 {
            let (leaf, value, _) = model.swap_remove(first);
            assert_eq!(tree.remove(leaf), Ok(value));
            continue;
        }
        let (moving, travel) = (&mut model[first..], numbers.vector());
        let shifted = |bounds: Aabb| Aabb::new(bounds.min + travel, bounds.max + travel);
        let moves: Vec<_> = moving
            .iter()
            .map(|leaf| (leaf.0, shifted(leaf.2)))
            .collect();
        let update = if action == 5 {
            DynamicTree::refit
        } else {
            DynamicTree::set_bounds
        };
        if update(&mut tree, &moves).is_ok() {
            for leaf in moving {
                leaf.2 = shifted(leaf.2);
            }
        }
    }
    tree.validate().unwrap();
    queries.check(&tree, model.iter().map(|leaf| (leaf.1, leaf.2)));

    let (mut expected, mut found) = (Vec::new(), Vec::new());
    for (_, a, bounds) in &model {
        let partners = model.iter().filter(|b| *a < b.1 && bounds.overlaps(&b.2));
        expected.extend(partners.map(|b| (*a, b.1)));
    }
    tree.pairs(|a, b| found.push((a, b)));
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected);
}
