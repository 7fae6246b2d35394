//! Bad input gets an error that names the cause, and changes nothing.

use sinew_bvh::{
    BinaryTree, BuildError, BuildSettings, ConvexVolume, LeafError, LeafId, MAX_COORDINATE,
    MAX_PLANES, Plane, QueryError, Sphere, Tree, Triangle, WideTree,
};
use sinew_jobs::Serial;
use sinew_math::{Aabb, Ray, Rotation, Vec3};
use sinew_state::HandleError;

use crate::scenes::{dynamic, unit_cube, wide};

fn bad_points() -> impl Iterator<Item = Vec3> {
    let values = [
        f32::NAN,
        -f32::NAN,
        f32::INFINITY,
        -MAX_COORDINATE.next_up(),
    ];
    values
        .into_iter()
        .flat_map(|bad| [[bad, 1.0, 1.0], [1.0, bad, 1.0], [1.0, 1.0, bad]].map(Vec3::from))
}

fn bad_boxes() -> impl Iterator<Item = Aabb> {
    let inside_out = [Aabb::EMPTY, Aabb::new(Vec3::X, Vec3::Y)];
    (bad_points().map(|point| Aabb::new(point, point))).chain(inside_out)
}

#[test]
fn a_build_names_the_element_that_is_wrong() {
    let options = BuildSettings::default();
    let indexed = |vertices: &[Vec3], last: [u32; 3]| {
        WideTree::from_indexed(vertices, &[[0, 1, 1], last], &options, &Serial).err()
    };
    for bad in bad_points() {
        let vertices = [Vec3::X, Vec3::Y, bad];
        assert_eq!(indexed(&vertices, [0, 1, 2]), Some(BuildError::Vertex(2)));
        assert_eq!(indexed(&vertices, [0, 0, 0]), None, "it is not in use");
        let triangles = [Triangle::default(), vertices.into()];
        let error = BinaryTree::build(&triangles, &options, &Serial).err();
        assert_eq!(error, Some(BuildError::Primitive(1)));
    }
    assert_eq!(
        indexed(&Vec3::AXES, [0, 3, 1]).unwrap().to_string(),
        "triangle 1 names vertex 3, but there are only 3"
    );
    for bad in bad_boxes() {
        let error = WideTree::build(&[unit_cube(0.0, 0.0, 0.0), bad], &options, &Serial).err();
        assert_eq!(error, Some(BuildError::Primitive(1)));
    }
}

#[test]
fn a_query_that_makes_no_sense_is_refused() {
    let cube = unit_cube(0.0, 0.0, 0.0);
    let tree = wide(&[cube]);
    let cast = |ray: Ray| {
        assert_eq!(tree.any_hit(&ray).err(), tree.cast_ray(&ray).err());
        tree.cast_ray(&ray).err()
    };
    for bad in bad_points() {
        assert_eq!(cast(Ray::new(bad, Vec3::X)), Some(QueryError::Position));
        assert_eq!(cast(Ray::new(Vec3::X, bad)), Some(QueryError::Direction));
        assert_eq!(tree.cast_box(&cube, bad), Err(QueryError::Sweep));
        assert_eq!(tree.nearest_point(bad, 1.0), Err(QueryError::Position));
        assert_eq!(Sphere::new(bad, 1.0), Err(QueryError::Position));
        let planes = [Plane::new(Vec3::X, 0.0), Plane::new(bad, 0.0)];
        assert_eq!(ConvexVolume::new(&planes), Err(QueryError::Plane(1)));
    }
    for short in [Vec3::ZERO, Vec3::splat(1e-13)] {
        assert_eq!(cast(Ray::new(Vec3::X, short)), Some(QueryError::Direction));
    }
    for bad in [f32::NAN, -1.0] {
        let ray = Ray::new(Vec3::X, Vec3::X).with_max_distance(bad);
        assert_eq!(cast(ray), Some(QueryError::Distance));
        assert_eq!(tree.nearest_point(Vec3::X, bad), Err(QueryError::Distance));
        assert_eq!(Sphere::new(Vec3::X, bad), Err(QueryError::Distance));
        let frustum = ConvexVolume::frustum(Vec3::X, Rotation::IDENTITY, 1.0, 1.0, 0.0, bad);
        assert_eq!(frustum, Err(QueryError::Frustum));
    }
    for bad in bad_boxes() {
        assert_eq!(tree.cast_box(&bad, Vec3::X), Err(QueryError::Sweep));
    }
    let planes = [Plane::new(Vec3::X, 0.0); MAX_PLANES + 1];
    assert_eq!(ConvexVolume::new(&planes), Err(QueryError::TooManyPlanes));
}

#[test]
fn a_box_that_is_nan_touches_nothing_and_an_infinite_one_everything() {
    let boxes: Vec<_> = (0..20_u8).map(|x| unit_cube(x.into(), 0.0, 0.0)).collect();
    for (reach, expected) in [(f32::NAN, 0), (f32::INFINITY, 2 * boxes.len())] {
        let (region, mut found) = (Aabb::new([-reach; 3], [reach; 3]), Vec::new());
        wide(&boxes).collect(&region, &mut found);
        dynamic(&boxes).0.collect(&region, &mut found);
        assert_eq!(found.len(), expected);
    }
}

#[test]
fn a_stale_leaf_or_a_bad_box_changes_nothing() {
    let (here, there) = (unit_cube(0.0, 0.0, 0.0), unit_cube(9.0, 0.0, 0.0));
    let (mut tree, leaves) = dynamic(&[here, here]);
    let (live, removed) = (leaves[0], leaves[1]);
    tree.remove(removed).unwrap();
    // This takes the removed leaf's slot.
    tree.insert(here, 7).unwrap();
    let before = format!("{tree:?}");

    for stale in [removed, LeafId::default()] {
        for error in [
            tree.remove(stale).err(),
            tree.bounds(stale).err(),
            tree.value(stale).err(),
            tree.move_leaf(stale, there, 0.1).err(),
            tree.refit(&[(live, there), (stale, there)]).err(),
            tree.set_bounds(&[(live, there), (stale, there)]).err(),
        ] {
            assert!(matches!(
                error,
                Some(LeafError::Handle(HandleError::Stale { .. }))
            ));
        }
    }
    for bad in bad_boxes() {
        assert_eq!(tree.insert(bad, 0), Err(LeafError::Bounds));
        assert_eq!(tree.move_leaf(live, bad, 0.1), Err(LeafError::Bounds));
        assert_eq!(
            tree.set_bounds(&[(live, there), (live, bad)]),
            Err(LeafError::Bounds)
        );
    }
    for margin in [f32::NAN, -0.1] {
        assert_eq!(tree.move_leaf(live, there, margin), Err(LeafError::Margin));
    }
    assert_eq!(format!("{tree:?}"), before);
}
