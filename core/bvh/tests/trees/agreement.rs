//! Every query on every static tree agrees with brute force.

use sinew_bvh::{MAX_LEAF_SIZE, Primitive, Tree, Triangle};
use sinew_math::{Random, Ray, SimdLevel, Vec3};

use crate::brute::Brute;
use crate::scenes::{METHODS, boxes_of, for_each_tree, lattice, options, soup};

fn check_all<P: Primitive>(primitives: &[P], leaf_size: usize, reach: f32, random: &mut Random) {
    let brute = Brute::new(primitives);
    for method in METHODS {
        for level in SimdLevel::available() {
            let options = options(method, leaf_size).with_simd_level(level);
            for_each_tree!(primitives, options, tree => {
                tree.validate().unwrap();
                for _ in 0..4 {
                    brute.check(&tree, random, reach);
                }
            });
        }
    }
}

#[test]
fn a_ray_that_meets_only_the_sixth_of_eight_triangles_hits_it() {
    let at = |x: f32| Triangle::new([x, 0.0, 0.0], [x + 0.9, 0.0, 0.0], [x, 1.0, 0.0]);
    let row: Vec<_> = (0..8_u8).map(|index| at(f32::from(index))).collect();
    let ray = Ray::new([5.2, 0.2, 3.0], Vec3::NEG_Z);
    for method in METHODS {
        for_each_tree!(&row, options(method, 4), tree => {
            let hit = tree.cast_ray(&ray).unwrap().unwrap();
            assert_eq!((hit.index, hit.distance, hit.primitive), (5, 3.0, row[5]));
        });
    }
}

#[test]
fn every_query_agrees_with_brute_force_at_every_leaf_size() {
    let mut random = Random::new(1);
    for leaf_size in (0..=10).chain([16, 17, 31, MAX_LEAF_SIZE, usize::MAX]) {
        let mut triangles = soup(&mut random, 70, 5.0, 1.5);
        triangles.extend(lattice(&mut random, 80, 4.0));
        check_all(&triangles, leaf_size, 5.0, &mut random);
        check_all(&boxes_of(&triangles), leaf_size, 5.0, &mut random);
    }
}

#[test]
fn static_trees_of_a_few_leaves_answer_every_query() {
    let mut random = Random::new(2);
    for count in [0, 1, 2, 3, 5, 6, 8, 9] {
        let triangles = soup(&mut random, count, 1.5, 1.5);
        check_all(&triangles, 1, 2.0, &mut random);
        check_all(&boxes_of(&triangles), 1, 2.0, &mut random);
    }
}

#[test]
fn queries_agree_with_brute_force_at_huge_and_mixed_scales() {
    let mut random = Random::new(3);
    check_all(&soup(&mut random, 200, 1e6, 3e5), 8, 1e6, &mut random);
    check_all(&soup(&mut random, 200, 4e11, 2e11), 8, 4e11, &mut random);
    let mut mixed = soup(&mut random, 30, 1e5, 1e6);
    mixed.extend(soup(&mut random, 100, 3.0, 1.0));
    mixed.extend(soup(&mut random, 100, 1e-3, 1e-4));
    check_all(&mixed, 4, 3.0, &mut random);
    check_all(&mixed, 4, 1e-3, &mut random);
}
