//! Seeded inputs, and every kind of static tree over them.

use sinew_bvh::{
    BuildMethod, BuildSettings, DynamicTree, LeafId, NodeFormat, Primitive, Triangle, WideTree,
};
use sinew_jobs::Serial;
use sinew_math::{Aabb, Random, Vec3};

pub const METHODS: [BuildMethod; 3] = [
    BuildMethod::BinnedSah,
    BuildMethod::Morton,
    BuildMethod::Insertion,
];

pub const FORMATS: [NodeFormat; 2] = [NodeFormat::Float, NodeFormat::Quantized];

pub fn options(method: BuildMethod, leaf_size: usize) -> BuildSettings {
    BuildSettings::default()
        .with_method(method)
        .with_leaf_size(leaf_size)
}

/// Triangles of about `size`, anywhere within `reach` of the origin.
pub fn soup(random: &mut Random, count: usize, reach: f32, size: f32) -> Vec<Triangle> {
    let triangle = |_| {
        let center = random.in_cube(reach);
        Triangle::from([(); 3].map(|()| center + random.in_cube(size)))
    };
    (0..count).map(triangle).collect()
}

/// Triangles whose vertices are whole numbers, so that many coincide, touch or have no area.
pub fn lattice(random: &mut Random, count: usize, reach: f32) -> Vec<Triangle> {
    let snap = |triangle: Triangle| Triangle::from(triangle.vertices.map(Vec3::round));
    soup(random, count, reach, 1.2)
        .into_iter()
        .map(snap)
        .collect()
}

pub fn boxes_of(triangles: &[Triangle]) -> Vec<Aabb> {
    triangles.iter().map(Triangle::bounds).collect()
}

pub fn some_box(random: &mut Random, reach: f32, size: f32) -> Aabb {
    Aabb::from_center(random.in_cube(reach), random.in_cube(size).abs())
}

/// Runs `$body` with `$tree` as the binary tree, and as the wide tree in each format.
macro_rules! for_each_tree {
    ($primitives:expr, $options:expr, $tree:ident => $body:expr) => {{
        let options: sinew_bvh::BuildSettings = $options;
        let $tree =
            sinew_bvh::BinaryTree::build($primitives, &options, &sinew_jobs::Serial).unwrap();
        $body;
        for format in $crate::scenes::FORMATS {
            let options = options.with_node_format(format);
            let $tree =
                sinew_bvh::WideTree::build($primitives, &options, &sinew_jobs::Serial).unwrap();
            $body;
        }
    }};
}
pub(crate) use for_each_tree;

/// A wide tree with the default settings.
pub fn wide<P: Primitive>(primitives: &[P]) -> WideTree<P> {
    WideTree::build(primitives, &BuildSettings::default(), &Serial).unwrap()
}

/// A dynamic tree in which each box's value is its index.
pub fn dynamic(boxes: &[Aabb]) -> (DynamicTree, Vec<LeafId>) {
    let mut tree = DynamicTree::new();
    let insert = |(&bounds, value)| tree.insert(bounds, value).unwrap();
    let leaves = boxes.iter().zip(0..).map(insert).collect();
    (tree, leaves)
}

/// The cube of side one whose least corner is given.
pub fn unit_cube(x: f32, y: f32, z: f32) -> Aabb {
    Aabb::new([x, y, z], [x + 1.0, y + 1.0, z + 1.0])
}
