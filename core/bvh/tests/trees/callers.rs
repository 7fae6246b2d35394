//! What callers may do from their visitors, and with their buffers.

use sinew_bvh::{BuildSettings, Hit, Region, Sphere, Tree};
use sinew_math::{Aabb, Random, Ray, Vec3};

use crate::scenes::{boxes_of, dynamic, for_each_tree, soup, unit_cube, wide};

fn nest(tree: &impl Tree<Aabb>) {
    let (across, down) = (Vec3::new(1.0, 0.1, 0.2), Vec3::new(0.1, -1.0, 0.0));
    let (outer, inner) = (Ray::new(across * -9.0, across), Ray::new(down * -9.0, down));
    let region = Aabb::from_center(Vec3::ZERO, [2.0; 3]);
    let ask = || {
        let mut touching = Vec::new();
        tree.collect(&region, &mut touching);
        (tree.cast_ray(&inner).unwrap(), touching)
    };
    let alone = ask();
    assert!(alone.0.is_some() && alone.1.len() > 20);

    let run = |meanwhile: &dyn Fn()| {
        let (mut hits, mut touching) = (Vec::new(), Vec::new());
        let keep = |hit| {
            meanwhile();
            hits.push(hit);
            f32::INFINITY
        };
        tree.visit_ray(&outer, keep).unwrap();
        let filter = |hit: &Hit<Aabb>| {
            meanwhile();
            hit.index.is_multiple_of(3)
        };
        let nearest = tree.cast_ray_where(&outer, filter).unwrap();
        tree.query(&region, |index, _| {
            meanwhile();
            touching.push(index);
        });
        (hits, nearest, touching)
    };
    let undisturbed = run(&|| {});
    assert!(undisturbed.0.len() > 5 && undisturbed.1.is_some());
    assert_eq!(run(&|| assert_eq!(ask(), alone)), undisturbed);
}

#[test]
fn a_filter_or_a_visitor_can_start_another_query_on_the_same_tree() {
    let boxes = boxes_of(&soup(&mut Random::new(1), 1500, 5.0, 1.0));
    for_each_tree!(&boxes, BuildSettings::default(), tree => nest(&tree));
    nest(&dynamic(&boxes).0);
}

fn row() -> [Aabb; 4] {
    [6.0, 4.0, 2.0, 0.0].map(|x| unit_cube(x, 0.0, 0.0))
}

fn append(tree: &impl Tree<Aabb>) {
    let mut indices = vec![9, 3];
    let both = Aabb::new([2.5; 3], [4.5; 3])
        .grown(1.6)
        .or(row()[3])
        .or(row()[3]);
    tree.collect(&both, &mut indices);
    tree.collect(&row()[0], &mut indices);
    assert_eq!(indices, [9, 3, 0, 1, 2, 3, 0]);

    let mut hits = Vec::new();
    for (x, direction) in [(-10.0, Vec3::X), (5.5, Vec3::NEG_X)] {
        let ray = Ray::new([x, 0.5, 0.5], direction);
        tree.all_hits(&ray, |hit| hit.index != 2, &mut hits)
            .unwrap();
    }
    let hits: Vec<_> = hits.iter().map(|hit| (hit.index, hit.distance)).collect();
    assert_eq!(hits, [(3, 10.0), (1, 14.0), (0, 16.0), (1, 0.5), (3, 4.5)]);
}

#[test]
fn results_are_appended_after_those_that_a_buffer_already_holds() {
    for_each_tree!(&row(), BuildSettings::default().with_leaf_size(1), tree => append(&tree));
    append(&dynamic(&row()).0);
}

#[test]
fn a_visitor_can_end_a_query() {
    let tree = wide(&[unit_cube(0.0, 0.0, 0.0); 40]);
    let mut seen = 0;
    let stop = |_| {
        seen += 1;
        -1.0
    };
    tree.visit_ray(&Ray::new([0.5; 3], Vec3::X), stop).unwrap();
    let found = tree.find(&Sphere::new(Vec3::ZERO, 1.0).unwrap(), |_, _| {
        seen += 1;
        seen == 3
    });
    assert!(found.is_some());
    assert_eq!(seen, 3);
}
