//! Agreement with parry, which shares no code with Sinew.

use parry3d::math::{Pose as PeerPose, Rotation as PeerRotation, Vector};
use parry3d::query::{self, Ray, ShapeCastOptions};
use parry3d::shape::SharedShape;
use sinew_collide::{Primitive, Shape};
use sinew_math::{Pose, Random, Vec3};

use crate::reference::{any_convex, hills, pose_near};
use crate::solids::{Solid, check_separation};

fn vector(ours: Vec3) -> Vector {
    ours.to_array().into()
}

fn peer_pose(pose: &Pose) -> PeerPose {
    PeerPose::from_parts(
        vector(pose.position.as_vec3()),
        PeerRotation::from_array(pose.rotation.to_array()),
    )
}

fn peer_shape(shape: &Shape) -> SharedShape {
    match shape {
        Shape::Primitive(primitive) => match *primitive {
            Primitive::Sphere { radius } => SharedShape::ball(radius),
            Primitive::Capsule {
                radius,
                half_height,
            } => SharedShape::capsule_y(half_height, radius),
            Primitive::Cuboid { half_extents: half } => SharedShape::cuboid(half.x, half.y, half.z),
            Primitive::Cylinder {
                radius,
                half_height,
            } => SharedShape::cylinder(half_height, radius),
            Primitive::Cone {
                radius,
                half_height,
            } => SharedShape::cone(half_height, radius),
            _ => unreachable!(),
        },
        Shape::Hull(hull) => {
            SharedShape::convex_hull(&hull.vertices().map(vector).collect::<Vec<_>>()).unwrap()
        }
        Shape::Mesh(mesh) => SharedShape::trimesh(
            mesh.vertices().iter().copied().map(vector).collect(),
            mesh.triangles().to_vec(),
        )
        .unwrap(),
        _ => unreachable!(),
    }
}

/// Parry's searches stop at a looser tolerance, so a few answers differ by millimetres, and a
/// few depths by more. Those of Sinew's are proved on their own.
fn assert_agree(what: &str, mut errors: Vec<f32>) {
    errors.sort_by(f32::total_cmp);
    let [median, most, nearly_all] =
        [50, 90, 95].map(|percent| errors[errors.len() * percent / 100]);
    println!(
        "{what} {} {median} {nearly_all} {:?}",
        errors.len(),
        errors.last()
    );
    assert!(
        errors.len() > 500 && median < 1e-4 && most < 1e-3 && nearly_all < 0.01,
        "{what}: {median}, {most}, {nearly_all}"
    );
}

/// How far two answers differ. One that only one side has counts as a metre.
fn difference(ours: Option<f32>, theirs: Option<f32>) -> Option<f32> {
    match (ours, theirs) {
        (Some(ours), Some(theirs)) => Some((ours - theirs).abs()),
        _ => ours.or(theirs).map(|_| 1.0),
    }
}

#[test]
fn distances_depths_casts_rays_and_masses_agree_with_parry() {
    let (mut random, (_, ground)) = (Random::new(1), hills());
    let peer_ground = peer_shape(&ground);
    let [mut distances, mut depths, mut casts, mut rays, mut masses] = [const { Vec::new() }; 5];
    for round in 0..2_500 {
        let (a, b) = (any_convex(&mut random), any_convex(&mut random));
        let (a, peer_a) = if round % 8 == 0 {
            (ground.clone(), peer_ground.clone())
        } else {
            (a.clone(), peer_shape(&a))
        };
        let (peer_b, pose_a) = (
            peer_shape(&b),
            Pose::new(random.in_cube(1.0), random.rotation()),
        );
        let gap = if round % 3 == 1 && a.view().is_convex() {
            random.range(-0.1, -0.01)
        } else {
            random.range(0.01, 2.0)
        };
        let pose_b = pose_near(&mut random, &a, &pose_a, &b, gap);
        let (at_a, at_b) = (peer_pose(&pose_a), peer_pose(&pose_b));

        let mass = b.view().mass(2.0).unwrap();
        let theirs = peer_b.mass_properties(2.0);
        masses.push(
            (mass.mass - theirs.mass()).abs()
                + (mass.tensor.diagonal().element_sum() - theirs.principal_inertia().element_sum())
                    .abs()
                + vector(mass.center).distance(theirs.local_com),
        );

        let found = a
            .view()
            .separation(&pose_a, b.view(), &pose_b, f32::INFINITY)
            .unwrap();
        let distance = found.distance;
        if a.view().is_convex() {
            check_separation(
                &Solid::new(a.view(), &pose_a),
                &Solid::new(b.view(), &pose_b),
                &found,
                1e-4,
            )
            .unwrap();
        }
        if distance <= 0.0 {
            let theirs = query::contact(&at_a, &*peer_a, &at_b, &*peer_b, 0.1).unwrap();
            depths.extend(difference(
                Some(distance),
                theirs.map(|contact| contact.dist),
            ));
            continue;
        }
        distances.push(
            (distance
                - query::distance(&at_a, &*peer_a, &at_b, &*peer_b)
                    .unwrap()
                    .distance)
                .abs(),
        );

        let direction =
            ((pose_a.position - pose_b.position).as_vec3() + random.in_cube(0.7)).normalize();
        let ours = a
            .view()
            .cast_shape(&pose_a, b.view(), &pose_b, direction * 8.0);
        let options = ShapeCastOptions::with_max_time_of_impact(8.0);
        let theirs = query::cast_shapes(
            &at_a,
            Vector::ZERO,
            &*peer_a,
            &at_b,
            vector(direction),
            &*peer_b,
            options,
        )
        .unwrap();
        // Across the surface, since a graze is far out along its path for a small gap.
        let across = ours.map_or(1.0, |hit| -hit.normal.dot(direction));
        casts.extend(difference(
            ours.map(|hit| 8.0 * hit.share * across),
            theirs.map(|hit| hit.time_of_impact * across),
        ));

        let ours = a.view().cast_ray(&pose_a, pose_b.position, direction, 8.0);
        let theirs = peer_a.cast_ray(
            &at_a,
            &Ray::new(at_b.translation, vector(direction)),
            8.0,
            true,
        );
        rays.extend(difference(ours.map(|hit| hit.distance), theirs));
    }
    for (what, errors) in [
        ("distances", distances),
        ("depths", depths),
        ("casts", casts),
        ("rays", rays),
        ("masses", masses),
    ] {
        assert_agree(what, errors);
    }
}
