//! Builds give sound trees, of bounded depth, and the same tree however they are run.

use sinew_bvh::{
    BinaryTree, BuildSettings, MAX_DEPTH, NodeFormat, Predicate, Tree, Triangle, WideTree,
};
use sinew_jobs::{Helper, Jobs, Serial};
use sinew_math::{Aabb, Random, Ray, SimdLevel, Vec3};

use crate::scenes::{FORMATS, METHODS, dynamic, for_each_tree, options, soup, unit_cube};

struct NewThreads(usize);

impl Jobs for NewThreads {
    fn threads(&self) -> usize {
        self.0
    }

    fn lend(&self, helper: Helper) {
        std::thread::spawn(move || helper.run());
    }

    fn wait(&self) {
        std::thread::yield_now();
    }
}

fn small_triangle(at: Vec3) -> Triangle {
    Triangle::new(at, at + Vec3::X * 0.25, at + Vec3::Y * 0.25)
}

#[test]
fn thousands_of_builds_put_every_triangle_in_exactly_one_leaf() {
    let everything = Predicate(|_: &Aabb| true);
    for seed in 0..1800 {
        let mut random = Random::new(seed);
        let count = random.below(150) as usize;
        let triangles: Vec<_> = match seed % 3 {
            0 => (0..count)
                .map(|_| small_triangle(random.in_cube(3.0).round()))
                .collect(),
            1 => soup(&mut random, count, 1e6, 1e5),
            _ => (0..count)
                .flat_map(|_| {
                    let mut scale = || [1e-20, 1e-4, 1.0, 1e3, 1e7][random.below(5) as usize];
                    let (reach, size) = (scale(), scale());
                    soup(&mut random, 1, reach, size)
                })
                .collect(),
        };
        let method = METHODS[(seed / 3 % 3) as usize];
        for_each_tree!(&triangles, options(method, 1 + random.below(12) as usize), tree => {
            assert_eq!(tree.validate(), Ok(()), "seed {seed}");
            let mut found = Vec::new();
            tree.collect(&everything, &mut found);
            assert!(found.iter().copied().eq(0..count as u32), "seed {seed}");
            assert!(found.iter().map(|&index| tree.get(index).unwrap()).eq(triangles.clone()));
            assert_eq!(tree.get(count as u32), None);
        });
    }
}

#[test]
fn a_quantized_box_contains_a_child_that_reaches_its_nodes_upper_face() {
    let spanning = |low: f32, high: f32| Aabb::new([low, 0.0, 0.0], [high, 1.0, 1.0]);
    let mut spans = vec![(-1.0 / (1_u64 << 53) as f32, 255.0 / 1024.0)];
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let mut scale = || [1e-40, 1e-16, 1e-3, 1.0, 1e5, 1e11][random.below(6) as usize];
        let (reach, size) = (scale(), scale());
        let low = random.range(-reach, reach);
        spans.push((low, low + random.range(0.0, size)));
    }
    let options = BuildSettings::default().with_leaf_size(1);
    let options = options.with_node_format(NodeFormat::Quantized);
    for (low, high) in spans {
        let middle = low.midpoint(high);
        let children = [spanning(low, middle), spanning(middle, high)];
        let tree = WideTree::build(&children, &options, &Serial).unwrap();
        assert_eq!(tree.validate(), Ok(()), "{low:e} to {high:e}");
        for (face, child) in [(low, 0), (high, 1)] {
            let mut found = Vec::new();
            tree.collect(&spanning(face, face), &mut found);
            assert!(found.contains(&child), "{low:e} to {high:e}");
        }
    }
}

#[test]
fn a_hundred_thousand_triangles_with_one_centroid_make_a_shallow_tree() {
    let mut random = Random::new(2);
    // Each has its centroid, and the centre of its box, at the origin.
    let mut around_origin = |_| {
        let (a, b) = (random.range(1.0, 9.0), random.range(1.0, 9.0));
        Triangle::new([a, -b, 0.0], [-a, 0.0, 0.0], [0.0, b, 0.0])
    };
    let varied: Vec<_> = (0..100_000).map(&mut around_origin).collect();
    for triangles in [vec![varied[0]; 100_000], varied] {
        for method in METHODS {
            let tree = BinaryTree::build(&triangles, &options(method, 8), &Serial).unwrap();
            // Halving 100,000 down to 8 takes 14 levels, and the work is the count times the depth.
            let depth = tree.quality().depth;
            assert!(depth <= 28, "{method:?} is {depth} deep");
            let tree = WideTree::from_binary(&tree, NodeFormat::Float);
            tree.validate().unwrap();
            let hit = tree.cast_ray(&Ray::new(Vec3::Z, Vec3::NEG_Z)).unwrap();
            assert_eq!(hit.map(|hit| (hit.index, hit.distance)), Some((0, 1.0)));
        }
    }
}

#[test]
fn a_million_leaves_inserted_in_sorted_order_make_a_shallow_tree() {
    let row: Vec<_> = (0..1_000_000)
        .map(|x| unit_cube(2.0 * x as f32, 0.0, 0.0))
        .collect();
    let (tree, _) = dynamic(&row);
    tree.validate().unwrap();
    // With three children to a node, a million leaves lie under 12 levels.
    let depth = tree.quality().depth;
    assert!(depth <= 12, "{depth}");
    let tests = std::cell::Cell::new(0);
    let counting = Predicate(|bounds: &Aabb| {
        tests.set(tests.get() + 1);
        bounds.overlaps(&row[654_321])
    });
    assert_eq!(tree.find(&counting, |_, _| true), Some(654_321));
    assert!(tests.get() <= 8 * (depth + 1), "{tests:?}");
}

#[test]
fn sizes_that_grow_without_end_stay_within_the_depth_limit() {
    let sizes = std::iter::successors(Some(1e-37_f32), |size| Some(size * 1.2));
    let nested: Vec<_> = (sizes.take_while(|&size| size < 5e11))
        .map(|size| Aabb::new([size; 3], [size * 1.1; 3]))
        .collect();
    for method in METHODS {
        for_each_tree!(&nested, options(method, 1), tree => {
            tree.validate().unwrap();
            assert!(tree.quality().depth <= MAX_DEPTH);
            let mut found = Vec::new();
            tree.collect(&tree.total_bounds(), &mut found);
            assert_eq!(found.len(), nested.len());
        });
    }
}

#[test]
fn a_build_gives_the_same_bytes_with_any_threads_and_simd_level() {
    let mut random = Random::new(3);
    let mut triangles = soup(&mut random, 14_000, 50.0, 1.0);
    // Zeros of both signs, on which the processors' minimum and maximum disagree.
    triangles.extend(crate::scenes::lattice(&mut random, 6000, 2.0));
    for method in METHODS {
        let options = options(method, 8);
        let expected = WideTree::build(&triangles, &options, &Serial).unwrap();
        expected.validate().unwrap();
        for (level, threads) in
            SimdLevel::available().flat_map(|level| [(level, 1), (level, 2), (level, 5)])
        {
            let options = options.with_simd_level(level);
            let tree = WideTree::build(&triangles, &options, &NewThreads(threads)).unwrap();
            let is_same = tree.as_bytes() == expected.as_bytes();
            assert!(is_same, "{method:?}, {level:?}, {threads} threads");
        }
    }
}

#[test]
fn indexed_unindexed_and_collapsed_builds_give_the_same_tree() {
    let mut random = Random::new(4);
    let vertices: Vec<_> = (0..100).map(|_| random.in_cube(9.0)).collect();
    let indices: Vec<_> = (0..300)
        .map(|_| [(); 3].map(|()| random.below(100)))
        .collect();
    let triangles: Vec<_> = (indices.iter())
        .map(|corners| Triangle::from(corners.map(|corner| vertices[corner as usize])))
        .collect();
    for format in FORMATS {
        let options = BuildSettings::default().with_node_format(format);
        let direct = WideTree::build(&triangles, &options, &Serial).unwrap();
        let indexed = WideTree::from_indexed(&vertices, &indices, &options, &Serial).unwrap();
        let binary = BinaryTree::from_indexed(&vertices, &indices, &options, &Serial).unwrap();
        let collapsed = WideTree::from_binary(&binary, format);
        assert!(indexed.as_bytes() == direct.as_bytes());
        assert!(collapsed.as_bytes() == direct.as_bytes());
    }
}
