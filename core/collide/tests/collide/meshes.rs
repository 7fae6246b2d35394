use sinew_collide::{Contacts, Primitive, Shape, ShapeError, ShapeView, TriangleMesh};
use sinew_jobs::Serial;
use sinew_math::{DVec3, Pose, Random, Vec3, min};

use crate::reference::{Hull, any_primitive, any_rotation, mesh};

fn quad(corner: Vec3, u: Vec3, v: Vec3) -> [[Vec3; 3]; 2] {
    // The halves are wound against each other, as in careless levels.
    [
        [corner, corner + u, corner + u + v],
        [corner, corner + v, corner + u + v],
    ]
}

/// A flat floor of strips whose seams do not line up, each with a wall hanging under its edge.
pub fn patchwork() -> Shape {
    let mut triangles = Vec::new();
    for strip in -8..8_i8 {
        let length = 0.3 + 0.11 * f32::from(strip.rem_euclid(5));
        for tile in -14..14_i8 {
            let corner = Vec3::new(f32::from(tile) * length, 0.0, f32::from(strip) * 0.5);
            triangles.extend(quad(corner, Vec3::X * length, Vec3::Z * 0.5));
            triangles.extend(quad(corner, Vec3::NEG_Y, Vec3::Z * 0.5));
        }
    }
    mesh(&triangles)
}

#[test]
fn a_flat_floor_of_many_triangles_pushes_only_straight_up() {
    let (floor, mut random, mut contacts) = (patchwork(), Random::new(5), Contacts::new());
    for round in 0..8_000 {
        let shape = any_primitive(&mut random);
        let mut pose = Pose::new(random.in_cube(1.0), any_rotation(&mut random));
        if round % 4 == 0 {
            // Right over a seam or a vertex.
            pose.position = (pose.position * 2.0).round() * DVec3::new(0.0, 0.0, 0.5);
        }
        let gap = random.range(-0.03, 0.015);
        pose.position.y += Hull::new(&shape, &pose).support(DVec3::NEG_Y) + f64::from(gap);
        contacts.find(
            floor.view(),
            &Pose::IDENTITY,
            ShapeView::Primitive(shape),
            &pose,
            0.02,
        );

        let [manifold] = contacts.manifolds() else {
            panic!("round {round}, {shape:?}: {:?}", contacts.manifolds())
        };
        assert!(
            manifold.normal().distance(Vec3::Y) < 1e-6,
            "round {round}: {manifold:?}"
        );
        let least = manifold
            .points()
            .iter()
            .map(|point| point.separation)
            .fold(f32::MAX, min);
        assert!(
            (least - gap).abs() < 0.001,
            "round {round}: {least} for {gap}"
        );
    }
}

#[test]
fn a_box_in_a_corner_is_held_by_the_floor_and_both_walls() {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * 3.0);
    let room = mesh(
        [
            quad(Vec3::ZERO, x, z),
            quad(Vec3::ZERO, x, y),
            quad(Vec3::ZERO, y, z),
        ]
        .as_flattened(),
    );
    let mut contacts = Contacts::new();
    let cube = Primitive::Cuboid {
        half_extents: Vec3::splat(0.5),
    };
    contacts.find(
        room.view(),
        &Pose::IDENTITY,
        ShapeView::Primitive(cube),
        &Pose::at([0.499; 3]),
        0.02,
    );
    assert_eq!(contacts.manifolds().len(), 3);
    for axis in Vec3::AXES {
        let manifold = contacts
            .manifolds()
            .iter()
            .find(|manifold| manifold.normal() == axis);
        assert_eq!(manifold.unwrap().points().len(), 4);
    }
}

#[test]
fn a_ball_past_a_ledge_is_pushed_from_the_edge() {
    let ledge = mesh(&quad(
        Vec3::new(-2.0, 0.0, -1.0),
        Vec3::X * 2.0,
        Vec3::Z * 2.0,
    ));
    let mut contacts = Contacts::new();
    contacts.find(
        ledge.view(),
        &Pose::IDENTITY,
        ShapeView::Primitive(Primitive::Sphere { radius: 0.5 }),
        &Pose::at([0.3, 0.4, 0.0]),
        0.02,
    );
    assert!(
        contacts.manifolds()[0]
            .normal()
            .distance(Vec3::new(0.6, 0.8, 0.0))
            < 1e-5
    );
}

#[test]
fn a_mesh_with_a_far_origin_is_as_exact_as_a_near_one() {
    let origin = DVec3::new(5e6, 0.0, -5e6);
    let corners = [[-1.0, 0.0, -1.0], [3.0, 0.0, -1.0], [-1.0, 0.0, 3.0]];
    let floor = Shape::from(TriangleMesh::new(origin, &corners, &[[0, 1, 2]], &Serial).unwrap());
    let (turn, mut contacts) = (Random::new(6).rotation(), Contacts::new());
    let ball = Pose::at(turn.rotate_f64(origin + DVec3::Y * 0.49));
    contacts.find(
        floor.view(),
        &Pose::new(DVec3::ZERO, turn),
        ShapeView::Primitive(Primitive::Sphere { radius: 0.5 }),
        &ball,
        0.02,
    );
    assert!((contacts.manifolds()[0].points()[0].separation + 0.01).abs() < 1e-6);
}

#[test]
fn triangles_of_no_area_are_ignored() {
    let slivers = mesh(&[[Vec3::ZERO; 3], [Vec3::NEG_X, Vec3::ZERO, Vec3::X]]);
    let mut contacts = Contacts::new();
    contacts.find(
        slivers.view(),
        &Pose::IDENTITY,
        ShapeView::Primitive(Primitive::Sphere { radius: 0.5 }),
        &Pose::IDENTITY,
        0.02,
    );
    assert_eq!(contacts.manifolds(), []);
}

#[test]
fn a_bad_mesh_is_refused_with_the_element_named() {
    let build = |origin: f64, last: f32, index| {
        let corners = [Vec3::X, Vec3::Y, Vec3::splat(last)];
        TriangleMesh::new([origin; 3], &corners, &[[0, 1, index]], &Serial).unwrap_err()
    };
    assert!(build(0.0, f32::NAN, 2).to_string().contains("vertex 2"));
    assert!(
        build(0.0, 1.0, 7)
            .to_string()
            .contains("triangle 0 names vertex 7")
    );
    assert_eq!(build(0.0, 2e5, 2), ShapeError::Reach(2e5));
    assert_eq!(build(f64::NAN, 1.0, 2), ShapeError::Origin);
}
