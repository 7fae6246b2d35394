//! Wide trees as bytes.

use sinew_bvh::{AlignedBytes, BuildSettings, Flaw, LoadError, NodeFormat, Triangle, WideTree};
use sinew_jobs::Serial;
use sinew_math::{Aabb, Random, Ray, Vec3};

use crate::brute::Brute;
use crate::scenes::{FORMATS, soup, unit_cube, wide};

fn save(triangles: &[Triangle], format: NodeFormat) -> Vec<u8> {
    let options = BuildSettings::default().with_leaf_size(2);
    let tree = WideTree::build(triangles, &options.with_node_format(format), &Serial);
    tree.unwrap().as_bytes().to_vec()
}

fn load(bytes: &[u8]) -> Result<WideTree, LoadError> {
    WideTree::from_bytes(AlignedBytes::from(bytes))
}

fn with_word(bytes: &[u8], at: usize, word: u32) -> Vec<u8> {
    [&bytes[..at], &word.to_le_bytes(), &bytes[at + 4..]].concat()
}

#[test]
fn a_saved_tree_answers_from_a_slice_at_any_alignment() {
    let mut random = Random::new(1);
    for (count, format) in [0, 1, 200]
        .into_iter()
        .flat_map(|n| FORMATS.map(|f| (n, f)))
    {
        let triangles = soup(&mut random, count, 4.0, 1.5);
        let (brute, bytes) = (Brute::new(&triangles), save(&triangles, format));
        brute.check(&load(&bytes).unwrap(), &mut random, 4.0);
        for offset in 0..4 {
            let file = [&vec![0; offset], &bytes[..]].concat();
            let tree = WideTree::<Triangle, _>::from_bytes(&file[offset..]).unwrap();
            assert!(std::ptr::eq(tree.as_bytes(), &raw const file[offset..]));
            for _ in 0..10 {
                brute.check_ray(&tree, &Ray::new(random.in_cube(4.0), random.direction()));
            }
        }
    }
}

#[test]
fn the_saved_form_is_the_documented_one() {
    let floats = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect();
    let row = |a: f32, b: f32, unused: f32| floats(&[[a, b].as_slice(), &[unused; 6]].concat());
    let (low, high, leaf) = (f32::INFINITY, f32::NEG_INFINITY, 1 << 31);
    let words: [Vec<u32>; _] = [
        vec![1, 6, 0, 2, 1, 0],
        floats(&[0.0, 0.0, 0.0, 4.0, 1.0, 1.0, 0.0, 0.0]),
        row(0.0, 3.0, low),
        row(0.0, 0.0, low),
        row(0.0, 0.0, low),
        row(1.0, 4.0, high),
        row(1.0, 1.0, high),
        row(1.0, 1.0, high),
        [[leaf | 1, leaf | 1 << 6 | 1].as_slice(), &[leaf; 6]].concat(),
        floats(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]),
        vec![1],
        floats(&[3.0, 0.0, 0.0, 4.0, 1.0, 1.0]),
        vec![0],
        vec![0; 80],
        vec![1 << 6, 0],
    ];
    let mut expected = b"SINEWBVH".to_vec();
    expected.extend(words.concat().into_iter().flat_map(u32::to_le_bytes));

    let cubes = [unit_cube(3.0, 0.0, 0.0), unit_cube(0.0, 0.0, 0.0)];
    let tree = WideTree::build(&cubes, &BuildSettings::default().with_leaf_size(1), &Serial);
    assert_eq!(tree.unwrap().as_bytes(), expected);
    let tree = WideTree::<Aabb, _>::from_bytes(expected).unwrap();
    assert_eq!([tree.get(0), tree.get(1)], cubes.map(Some));
}

#[test]
fn bytes_that_are_cut_short_or_run_on_are_refused() {
    for format in FORMATS {
        let mut bytes = save(&soup(&mut Random::new(2), 30, 4.0, 1.0), format);
        let whole = bytes.len();
        bytes.push(0);
        for length in (0..whole).chain([whole + 1]) {
            let expected = if length < 64 { 64 } else { whole as u64 };
            let found = length as u64;
            let error = match length {
                ..8 => LoadError::NotATree,
                _ => LoadError::Length { found, expected },
            };
            assert_eq!(load(&bytes[..length]).err(), Some(error));
        }
    }
}

#[test]
fn each_kind_of_damage_is_named() {
    let triangles = soup(&mut Random::new(3), 60, 4.0, 1.0);
    let bytes = save(&triangles, NodeFormat::Float);
    let error = |at, word| load(&with_word(&bytes, at, word)).unwrap_err();
    let (first_box, first_link, nan) = (64, 64 + 192, f32::NAN.to_bits());
    assert_eq!(error(0, 0), LoadError::NotATree);
    assert_eq!(error(8, 2), LoadError::Version(2));
    assert_eq!(error(16, 2), LoadError::Header);
    assert_eq!(error(20, u32::MAX), LoadError::Header);
    assert_eq!(error(32, nan), Flaw::Bounds.into());
    assert_eq!(error(first_link, 0), Flaw::Shared(0).into());
    assert_eq!(error(first_link, 1), Flaw::Dangling(1).into());
    assert_eq!(error(first_link, u32::MAX), Flaw::Dangling(u32::MAX).into());
    assert_eq!(error(bytes.len() - 4, u32::MAX), Flaw::Misplaced(59).into());
    assert!(matches!(
        error(first_link, 1 << 31),
        LoadError::Corrupt(Flaw::Count { .. })
    ));
    for word in [nan, 99.0_f32.to_bits()] {
        assert!(matches!(
            error(first_box, word),
            LoadError::Corrupt(Flaw::NotContained(_))
        ));
    }
    let boxes = wide(&[unit_cube(0.0, 0.0, 0.0)]);
    assert_eq!(load(boxes.as_bytes()).err(), Some(LoadError::Primitive));
}

#[test]
fn a_damaged_tree_is_refused_or_else_agrees_with_brute_force() {
    let mut random = Random::new(4);
    for format in FORMATS {
        let bytes = save(&soup(&mut random, 24, 2.0, 1.5), format);
        let (mut refused, mut accepted) = (0, 0);
        for at in (0..bytes.len()).step_by(4) {
            let old = u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
            let floats = [f32::NAN, f32::INFINITY, f32::MIN].map(f32::to_bits);
            for word in floats.into_iter().chain([0, old ^ 1 << random.below(32)]) {
                let Ok(tree) = load(&with_word(&bytes, at, word)) else {
                    refused += 1;
                    continue;
                };
                accepted += 1;
                let held: Vec<_> = (0..24).map(|index| tree.get(index).unwrap()).collect();
                let brute = Brute::new(&held);
                brute.check(&tree, &mut random, 2.0);
                brute.check_ray(&tree, &Ray::new(held[0].vertices[0], Vec3::X));
            }
        }
        assert!(refused > 500 && accepted > 500, "{refused}, {accepted}");
    }
}

#[test]
fn a_tree_that_has_one_leaf_twice_in_place_of_another_is_refused() {
    let twins = [Triangle::new(Vec3::X, Vec3::Y, Vec3::Z); 4];
    let mut bytes = save(&twins, NodeFormat::Float);
    let first_link = 64 + 192;
    bytes.copy_within(first_link..first_link + 4, first_link + 4);
    assert!(matches!(
        load(&bytes),
        Err(LoadError::Corrupt(Flaw::Misplaced(_)))
    ));
}
