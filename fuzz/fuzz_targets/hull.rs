//! Any points give an error, or a hull that holds them and comes back the same when saved. Any
//! bytes give an error, or a shape that answers.

#![no_main]

use sinew_collide::{ConvexHull, Shape, ShapeError};
use sinew_math::{Aabb, DVec3, Pose, Vec3};

/// Raw floats; or small whole numbers, which are often in one plane, and then a little off it.
fn points(kind: u8, bytes: &[u8]) -> Vec<Vec3> {
    let numbers: Vec<_> = match kind % 3 {
        0 => bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| f32::from_le_bytes(word))
            .collect(),
        1 => bytes
            .iter()
            .map(|&byte| f32::from(byte % 8) * 0.1)
            .collect(),
        _ => bytes
            .iter()
            .map(|&byte| f32::from(byte % 4) + f32::from(byte / 4) * 3e-7 * f32::from(kind))
            .collect(),
    };
    numbers
        .as_chunks()
        .0
        .iter()
        .map(|&point| Vec3::from_array(point))
        .collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(shape) = postcard::from_bytes::<Shape>(input) {
        let _ = shape
            .view()
            .cast_ray(&Pose::IDENTITY, DVec3::Y, Vec3::NEG_Y, 9.0);
        let _ = shape.view().nearest_point(&Pose::IDENTITY, DVec3::Y, 9.0);
    }
    let Some((&kind, bytes)) = input.split_first() else {
        return;
    };
    let points = points(kind, bytes);
    let hull = match ConvexHull::new(&points) {
        Ok(hull) => hull,
        Err(error) => return assert!(matches!(error, ShapeError::Flat | ShapeError::Point(_))),
    };
    let bounds = Aabb::from_points(points.iter().copied());
    let tolerance =
        4e-5 * bounds.size().max_element() + 2e-6 * bounds.max.max(-bounds.min).max_element();
    for face in hull.faces() {
        let corner = face.corners().next().unwrap();
        assert!(face.normal().is_normalized());
        assert!(
            points
                .iter()
                .all(|point| face.normal().dot(point - corner) <= tolerance)
        );
    }
    assert!(hull.vertices().all(|vertex| points.contains(&vertex)));
    if let Ok(simple) = ConvexHull::simplified(&points, 6) {
        assert!(simple.vertices().len() <= 6);
    }

    let shape = Shape::from(hull);
    for point in points.iter().take(16) {
        let near = shape
            .view()
            .nearest_point(&Pose::IDENTITY, point.as_dvec3(), f32::INFINITY)
            .unwrap();
        assert!(near.distance <= tolerance + 2e-6, "{near:?}");
    }
    let loaded: Shape = postcard::from_bytes(&postcard::to_allocvec(&shape).unwrap()).unwrap();
    assert_eq!(loaded.view().hash(), shape.view().hash());
    assert_eq!(loaded.view().mass(1.0), shape.view().mass(1.0));
});
