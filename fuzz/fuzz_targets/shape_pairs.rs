//! Any two convex shapes, in any poses, are as far apart as a slow reference proves, and their
//! contacts and casts suit that. Against triangles, and for a moving mesh, answers stay sound.

#![no_main]

#[path = "../../core/collide/tests/collide/solids.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod solids;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sinew_collide::{Contacts, ConvexHull, Heightfield, Shape, TriangleMesh};
use sinew_jobs::Serial;
use sinew_math::{DVec3, Pose, Rotation, Vec3};
use solids::{Solid, check_contacts, check_separation};

/// From -1 to 1. Half are in quarters, so that faces, edges and corners line up exactly.
fn number(input: &mut Unstructured<'_>) -> Result<f32> {
    let bits: i16 = input.arbitrary()?;
    Ok(if bits % 2 == 0 {
        f32::from(bits >> 13) / 4.0
    } else {
        f32::from(bits) / 32_768.0
    })
}

fn vector(input: &mut Unstructured<'_>) -> Result<Vec3> {
    Ok(Vec3::new(number(input)?, number(input)?, number(input)?))
}

fn pose(input: &mut Unstructured<'_>) -> Result<Pose> {
    let rotation = Rotation::from([
        number(input)?,
        number(input)?,
        number(input)?,
        number(input)?,
    ]);
    Ok(Pose::new(
        vector(input)?,
        rotation.try_normalize().unwrap_or_default(),
    ))
}

fn shape(input: &mut Unstructured<'_>) -> Result<Option<Shape>> {
    let (kind, size) = (
        input.int_in_range(0..=8)?,
        vector(input)?.abs().max(Vec3::splat(0.02)),
    );
    let mut points = || {
        (0..input.int_in_range(4..=12)?)
            .map(|_| vector(input))
            .collect::<Result<Vec<_>>>()
    };
    Ok(match kind {
        0 => Some(Shape::sphere(size.x)),
        1 => Some(Shape::capsule(size.x, size.y - 0.02)),
        2 => Some(Shape::cuboid(size)),
        3 => Some(Shape::cylinder(size.x, size.y)),
        4 => Some(Shape::cone(size.x, size.y)),
        5 => ConvexHull::new(&points()?)
            .and_then(|hull| Shape::from(hull).scaled(-size))
            .ok(),
        6 => {
            let points = points()?;
            let strip: Vec<_> = (2..)
                .take(points.len() - 2)
                .map(|last| [last - 2, last - 1, last])
                .collect();
            TriangleMesh::new(DVec3::ZERO, &points, &strip, &Serial)
                .ok()
                .map(Shape::from)
        }
        7 => {
            let heights: Vec<_> = points()?.iter().flat_map(Vec3::to_array).take(12).collect();
            Heightfield::new([-1.0, 0.0, -1.0], [4, 3], [size.x, size.z], &heights)
                .ok()
                .map(Shape::from)
        }
        _ => Some(Shape::plane()),
    })
}

fn run(input: &mut Unstructured<'_>) -> Result<()> {
    let (Some(first), Some(second)) = (shape(input)?, shape(input)?) else {
        return Ok(());
    };
    let (pose_a, pose_b, travel) = (pose(input)?, pose(input)?, vector(input)? * 4.0);
    let (a, b, mut contacts) = (first.view(), second.view(), Contacts::new());
    contacts.find(a, &pose_a, b, &pose_b, 0.02);
    for manifold in contacts.manifolds() {
        assert!(manifold.normal().is_normalized());
        assert!(
            manifold
                .points()
                .iter()
                .all(|point| point.position.is_finite() && point.separation <= 0.021),
            "{a:?} at {pose_a:?}, {b:?} at {pose_b:?}: {manifold:?}"
        );
    }
    let swept = a.sweep(&pose_a, b, &pose_b, travel);
    let hit = a.cast_shape(&pose_a, b, &pose_b, travel);
    assert!(
        swept
            .into_iter()
            .chain(hit.map(|hit| hit.share))
            .all(|share| (0.0..=1.0).contains(&share))
    );
    assert!(hit.is_none_or(|hit| hit.normal.is_normalized() && hit.position.is_finite()));
    let Some(found) = a.separation(&pose_a, b, &pose_b, f32::INFINITY) else {
        assert!(!a.is_convex() || !b.is_convex());
        return Ok(());
    };
    assert!(found.normal.is_normalized() && found.distance.is_finite());
    if found.distance > 1e-3 && b.is_convex() {
        let end = Pose::new(
            pose_b.position + (travel * hit.map_or(1.0, |hit| hit.share)).as_dvec3(),
            pose_b.rotation,
        );
        let left = a
            .separation(&pose_a, b, &end, f32::INFINITY)
            .unwrap()
            .distance;
        assert!(
            left > -3e-4 && (hit.is_none() || left < 3e-4),
            "{left}, {hit:?}"
        );
    }
    if a.is_convex() && b.is_convex() {
        let (at_a, at_b) = (Solid::new(a, &pose_a), Solid::new(b, &pose_b));
        let case = format!(
            "{a:?} at {pose_a:?}, {b:?} at {pose_b:?}: {found:?}, {:?}",
            contacts.manifolds()
        );
        check_separation(&at_a, &at_b, &found, 2e-4).expect(&case);
        check_contacts(&at_a, &at_b, &contacts, found.distance.into(), 1.0).expect(&case);
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = run(&mut Unstructured::new(input));
});
