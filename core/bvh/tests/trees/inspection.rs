//! The quality report, and debug lines.

use sinew_bvh::{BinaryTree, BuildMethod, BuildSettings, DynamicTree, NodeFormat, WideTree};
use sinew_jobs::Serial;
use sinew_math::{Aabb, DVec3, Draw, Line, Pose, Random};

use crate::scenes::{METHODS, dynamic, options, soup, unit_cube, wide};

/// Two pairs of cubes, far apart.
fn cubes() -> [Aabb; 4] {
    [0.0, 1.0, 8.0, 9.0].map(|x| unit_cube(x, 0.0, 0.0))
}

#[test]
fn the_quality_report_of_a_small_tree_is_what_a_count_by_hand_gives() {
    let options = BuildSettings::default().with_leaf_size(1);
    let binary = BinaryTree::build(&cubes(), &options, &Serial).unwrap();
    let wide = WideTree::from_binary(&binary, NodeFormat::Float);
    // Half of the area is 21 for the root, 5 for a pair and 3 for a cube.
    for (report, nodes, depth, fill, areas) in [
        (binary.quality(), 3, 2, 1.0, 21.0 + 2.0 * 5.0 + 4.0 * 3.0),
        (wide.quality(), 1, 1, 0.5, 21.0 + 4.0 * 3.0),
    ] {
        assert_eq!((report.primitives, report.leaves), (4, 4));
        assert_eq!((report.nodes, report.depth), (nodes, depth));
        assert_eq!((report.node_fill, report.mean_leaf_size), (fill, 1.0));
        assert_eq!(report.sah_cost, areas / 21.0);
    }
    assert_eq!(wide.quality().bytes, wide.as_bytes().len());

    let report = dynamic(&cubes()).0.quality();
    assert_eq!((report.nodes, report.leaves, report.sah_cost), (0, 1, 4.0));
    assert_eq!(DynamicTree::new().quality().sah_cost, 0.0);
}

#[test]
fn every_method_comes_near_the_cost_of_the_surface_area_heuristic() {
    let triangles = soup(&mut Random::new(1), 5000, 30.0, 1.0);
    let cost = |method| {
        // One to a leaf, or a method could win by half-filling leaves, which are tested at once.
        let tree = WideTree::build(&triangles, &options(method, 1), &Serial);
        tree.unwrap().quality().sah_cost
    };
    let best = cost(BuildMethod::BinnedSah);
    for method in METHODS {
        let ratio = cost(method) / best;
        assert!((1.0..1.4).contains(&ratio), "{method:?}: {ratio}");
    }
    assert!(wide(&triangles).quality().bytes <= 64 * triangles.len());
}

#[test]
fn debug_lines_outline_each_node_and_leaf_at_the_given_pose() {
    let far = DVec3::new(1e9, 0.0, 0.0);
    let outlines = |tree: &dyn Draw| -> Vec<Aabb> {
        let mut lines: Vec<Line> = Vec::new();
        tree.draw_at(&Pose::at(far), &mut lines);
        let ends = |line: &Line| [line.from, line.to].map(|end| (end - far).as_vec3());
        let outline = |edges: &[Line]| Aabb::from_points(edges.iter().flat_map(ends));
        let mut boxes: Vec<_> = lines.chunks(12).map(outline).collect();
        boxes.sort_by_key(|bounds| (bounds.min.x.to_bits(), bounds.max.x.to_bits()));
        boxes
    };
    let [a, b, c, d] = cubes();
    let options = BuildSettings::default().with_leaf_size(1);
    let binary = BinaryTree::build(&cubes(), &options, &Serial).unwrap();
    let wide = WideTree::from_binary(&binary, NodeFormat::Float);
    let (all, left, right) = (a.union(&d), a.union(&b), c.union(&d));
    assert_eq!(outlines(&binary), [a, left, all, b, c, right, d]);
    assert_eq!(outlines(&wide), [a, all, b, c, d]);
    assert_eq!(outlines(&dynamic(&cubes()).0), [a, all, b, c, d]);
    assert_eq!(outlines(&DynamicTree::new()), []);
}
