//! Queries, and updates that set no new peak, allocate nothing.

use std::hint::black_box;

use allocation_counter::measure;
use sinew_bvh::{BuildSettings, ConvexVolume, Primitive, Sphere, Tree};
use sinew_math::{Aabb, Random, Ray, Vec3};

use crate::scenes::{boxes_of, dynamic, for_each_tree, some_box, soup};

fn check_queries<P: Primitive>(tree: &impl Tree<P>) {
    let mut random = Random::new(1);
    let mut indices = Vec::with_capacity(100_000);
    let counted = measure(|| {
        for _ in 0..20 {
            let (point, direction) = (random.in_cube(4.0), random.direction());
            let (ray, bounds) = (Ray::new(point, direction), some_box(&mut random, 4.0, 2.0));
            let view = ConvexVolume::frustum(point, random.rotation(), 1.0, 1.0, 0.1, 3.0).unwrap();
            black_box((tree.cast_ray(&ray).unwrap(), tree.any_hit(&ray).unwrap()));
            black_box(tree.cast_box(&bounds, direction).unwrap());
            black_box(tree.nearest_point(point, 9.0).unwrap());
            tree.collect(&bounds, &mut indices);
            tree.collect(&Sphere::new(point, 2.0).unwrap(), &mut indices);
            tree.collect(&view, &mut indices);
            tree.query_clipped(&view, |index, _, _| indices.push(index));
        }
    });
    assert!(indices.len() > 1000);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn no_query_allocates() {
    let triangles = soup(&mut Random::new(2), 2000, 5.0, 1.0);
    for_each_tree!(&triangles, BuildSettings::default(), tree => check_queries(&tree));
    let (tree, _) = dynamic(&boxes_of(&triangles));
    check_queries(&tree);

    let (mut hits, mut pairs) = (Vec::with_capacity(2000), 0);
    let counted = measure(|| {
        let ray = Ray::new(Vec3::splat(-6.0), Vec3::ONE);
        tree.all_hits(&ray, |_| true, &mut hits).unwrap();
        tree.pairs(|_, _| pairs += 1);
        tree.pairs_with(&tree, |_, _| pairs += 1);
    });
    assert!(hits.len() > 10 && pairs > 2000);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_dynamic_tree_allocates_nothing_below_its_peak() {
    let mut random = Random::new(3);
    let boxes: Vec<_> = (0..2000)
        .map(|_| some_box(&mut random, 20.0, 1.0))
        .collect();
    let (mut tree, leaves) = dynamic(&boxes);
    let mut moves: Vec<_> = leaves.into_iter().zip(boxes).collect();
    let mut snapshot = tree.clone();
    let counted = measure(|| {
        for round in 0..60 {
            let step = [0.1, 1.0, 30.0][round % 3];
            for (_, bounds) in &mut moves {
                *bounds = Aabb::from_center(bounds.center() + random.in_cube(step), [0.5; 3]);
            }
            match round % 4 {
                0 => tree.refit(&moves).unwrap(),
                1 => (moves.iter())
                    .for_each(|&(leaf, to)| _ = tree.move_leaf(leaf, to, 0.2).unwrap()),
                _ => tree.set_bounds(&moves).unwrap(),
            }
            let leaving = &mut moves[random.below(2000) as usize..];
            for (leaf, _) in &*leaving {
                tree.remove(*leaf).unwrap();
            }
            for (leaf, bounds) in leaving {
                *leaf = tree.insert(*bounds, 0).unwrap();
            }
            snapshot.clone_from(&tree);
            tree.clone_from(&snapshot);
        }
    });
    tree.validate().unwrap();
    assert_eq!(counted.count_total, 0);
}
