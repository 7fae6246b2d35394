//! Frustums, and clipping by convex volumes.

use std::f32::consts::FRAC_PI_2;

use sinew_bvh::{ConvexVolume, Plane, Tree, Triangle};
use sinew_math::{Aabb, Random, Rotation, Vec3};

use crate::scenes::{unit_cube, wide};

#[test]
fn a_box_clipped_by_the_planes_of_a_mask_gives_the_tight_bounds_of_what_is_left() {
    let volume = ConvexVolume::new(&[
        Plane::new([1.0, 1.0, 0.0], 2.0),
        Plane::new([-1.0, 0.0, 0.0], -0.5),
        Plane::new([0.0, -1.0, 1.0], 0.0),
        Plane::new([0.0, 0.0, -1.0], -3.0),
    ])
    .unwrap();
    let cube = Aabb::new([0.0; 3], [4.0; 3]);
    for (mask, expected) in [
        (0b0000, Some(cube)),
        (0b0001, Some(Aabb::new([0.0; 3], [2.0, 2.0, 4.0]))),
        (0b0011, Some(Aabb::new([0.5, 0.0, 0.0], [2.0, 1.5, 4.0]))),
        (0b0111, Some(Aabb::new([0.5, 0.0, 0.0], [2.0, 1.5, 1.5]))),
        (0b1100, Some(Aabb::new([0.0, 3.0, 3.0], [4.0; 3]))),
        (0b1101, None),
    ] {
        assert_eq!(volume.clip_box(&cube, mask), expected, "{mask:04b}");
    }
    let floor = Triangle::new(Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 4.0);
    let part = Aabb::new([0.5, 0.0, 0.0], [2.0, 1.5, 0.0]);
    assert_eq!(volume.clip_triangle(&floor, 0b0011), Some(part));
    assert_eq!(volume.clip_triangle(&floor, 0b1000), None);
}

#[test]
fn a_volume_wholly_inside_a_box_gives_its_own_bounds() {
    let mut random = Random::new(1);
    let room = Aabb::from_center(Vec3::ZERO, [9.0; 3]);
    let tree = wide(&[room]);
    for _ in 0..100 {
        let (center, turn) = (random.in_cube(5.0), random.rotation());
        let normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let face = |normal: Vec3| Plane::through(center + turn * normal, turn * normal);
        let cube = ConvexVolume::new(&normals.map(face).collect::<Vec<_>>()).unwrap();
        let corners = Aabb::from_center(Vec3::ZERO, Vec3::ONE).corners();
        let expected = Aabb::from_points(corners.map(|corner| center + turn * corner));
        let mut part = Aabb::EMPTY;
        tree.query_clipped(&cube, |_, _, bounds| part = bounds);
        assert!(part.min.abs_diff_eq(expected.min, 1e-4), "{part:?}");
        assert!(part.max.abs_diff_eq(expected.max, 1e-4), "{part:?}");
    }
}

#[test]
fn a_frustum_finds_what_its_camera_sees() {
    let tree = wide(&[
        unit_cube(0.0, 0.0, -5.0),
        unit_cube(-0.5, 0.0, -0.9),
        unit_cube(9.5, 0.0, -5.0),
        unit_cube(10.5, 0.0, -5.0),
        unit_cube(0.0, 5.5, -5.0),
        unit_cube(0.0, 0.0, -12.0),
        // Beside a far edge: no one plane has all of it outside.
        Aabb::new([21.0, 0.0, -14.0], [30.0, 1.0, -9.0]),
    ]);
    let seen = |volume: Result<ConvexVolume, _>| {
        let mut indices = Vec::new();
        tree.collect(&volume.unwrap(), &mut indices);
        indices
    };
    let camera = |turn, far| ConvexVolume::frustum(Vec3::ZERO, turn, FRAC_PI_2, 2.0, 1.0, far);
    assert_eq!(seen(camera(Rotation::IDENTITY, 10.0)), [0, 2]);
    assert_eq!(
        seen(camera(Rotation::IDENTITY, f32::INFINITY)),
        [0, 2, 5, 6]
    );
    let to_the_right = Rotation::from_axis_angle(Vec3::Y, -FRAC_PI_2);
    assert_eq!(seen(camera(to_the_right, 15.0)), [2, 3]);

    // The same camera as a matrix: with depth from 0 to 1, and reversed with no far plane.
    let matrix = |scale: f32, shift: f32| {
        ConvexVolume::from_view_projection(&[
            [0.5, 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, scale, -1.0],
            [0.0, 0.0, shift, 0.0],
        ])
    };
    assert_eq!(seen(matrix(-10.0 / 9.0, -10.0 / 9.0)), [0, 2]);
    assert_eq!(seen(matrix(0.0, 1.0)), [0, 2, 5, 6]);
}
