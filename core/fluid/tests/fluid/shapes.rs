//! Distances to shapes and meshes.

use sinew_fluid::{DistanceField, Error, Serial, Shape, Vec3};
use sinew_math::Random;

use crate::assert_near;

/// Each face has its own four vertices, as an exporter writes a flat-shaded mesh.
pub fn box_mesh(half_extents: Vec3) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [a, b, c] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        let (a, b, first) = (a * sign, b * sign, vertices.len() as u32);
        vertices.extend([a - b - c, a + b - c, a + b + c, a - b + c].map(|it| it * half_extents));
        triangles.extend([[0, 1, 2], [0, 2, 3]].map(|it| it.map(|it| first + it)));
    }
    (vertices, triangles)
}

#[test]
fn shapes_have_their_distances() {
    for (shape, point, expected) in [
        (Shape::HalfSpace, [9.0, -2.0, 9.0], -2.0),
        (Shape::sphere(2.0), [3.0, 4.0, 0.0], 3.0),
        (Shape::cuboid([1.0, 2.0, 3.0]), [4.0, -6.0, 1.0], 5.0),
        (Shape::cuboid([1.0, 2.0, 3.0]), [0.0, 0.0, 2.5], -0.5),
        (Shape::capsule(1.0, 2.0), [3.0, -6.0, 0.0], 4.0),
        (Shape::cylinder(1.0, 2.0), [0.0, 6.0, 4.0], 5.0),
        (Shape::cylinder(1.0, 2.0), [0.0, 1.75, 0.5], -0.25),
    ] {
        assert_eq!(shape.distance(point), expected, "{shape:?}");
    }
}

#[test]
fn a_closed_mesh_has_its_solid_s_distances_whichever_way_it_faces() {
    let (mut random, half_extents) = (Random::new(8), Vec3::new(0.5, 0.25, 0.5));
    for round in 0..6 {
        // Unturned, the rows of samples run exactly through its edges and corners.
        let rotation = if round < 2 {
            sinew_fluid::Rotation::IDENTITY
        } else {
            random.rotation()
        };
        let (vertices, mut triangles) = box_mesh(half_extents);
        let vertices: Vec<_> = vertices.iter().map(|&it| rotation * it).collect();
        if round % 2 == 1 {
            for triangle in &mut triangles {
                triangle.reverse();
            }
        }
        let field =
            Shape::from(DistanceField::from_mesh(&vertices, &triangles, 0.0625, &Serial).unwrap());
        for _ in 0..2000 {
            let point = random.in_cube(0.6) * Vec3::new(1.0, 0.55, 1.0);
            let expected = Shape::cuboid(half_extents).distance(point);
            assert_near(field.distance(rotation * point), expected, 0.04);
        }
        assert_near(field.distance([20.0, 0.0, 0.0]), 19.4, 0.25);
    }
}

#[test]
fn closed_pieces_that_overlap_are_one_solid() {
    let (mut vertices, mut triangles) = box_mesh(Vec3::splat(0.5));
    vertices.extend(vertices.clone().iter().map(|&it| it + 0.4));
    triangles.extend(triangles.clone().iter().map(|it| it.map(|it| it + 24)));
    let field =
        Shape::from(DistanceField::from_mesh(&vertices, &triangles, 0.05, &Serial).unwrap());
    assert!(
        [-0.3, 0.2, 0.7]
            .iter()
            .all(|&it| field.distance([it; 3]) < -0.1)
    );
    assert!(field.distance([0.8, -0.3, 0.2]) > 0.1);
}

#[test]
fn a_mesh_with_no_inside_is_refused() {
    let (mut vertices, triangles) = box_mesh(Vec3::ONE);
    let field = |vertices: &[Vec3], triangles, spacing| {
        DistanceField::from_mesh(vertices, triangles, spacing, &Serial).unwrap_err()
    };
    assert!(matches!(
        field(&vertices, &triangles[1..], 0.1),
        Error::OpenMesh(..)
    ));
    assert!(matches!(field(&vertices, &[], 0.1), Error::Range(_)));
    assert!(matches!(
        field(&vertices, &triangles, 0.003),
        Error::OverLimit(_)
    ));
    assert_eq!(field(&vertices[..20], &triangles, 0.1), Error::Triangle(10));
    vertices[5].y = f32::NAN;
    assert_eq!(field(&vertices, &triangles, 0.1), Error::Triangle(2));
}
