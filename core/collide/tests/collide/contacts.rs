use sinew_collide::{Contacts, Primitive, Shape, ShapeView};
use sinew_math::{DVec3, Pose, Random, Rotation, Vec3, min};

use crate::reference::{Hull, any_primitive, any_rotation, mesh, place_at_gap};

const MARGIN: f32 = 0.02;
/// A face may be preferred to an edge by a millimetre, twice over.
const TOLERANCE: f64 = 0.0025;

/// Checks the contacts between two convex shapes against their true distance.
fn check(contacts: &Contacts, a: &Hull, b: &Hull, origin: DVec3, sunk_ratio: f64, case: &str) {
    let distance = a.distance(b);
    let Some(manifold) = contacts.manifolds().first() else {
        assert!(distance > 0.0, "{case}: no contact at {distance}");
        assert!(
            f64::from(contacts.clearance()) <= distance + 1e-4,
            "{case}: clear by {} at {distance}",
            contacts.clearance()
        );
        return;
    };
    assert_eq!(contacts.manifolds().len(), 1, "{case}");
    assert!((manifold.normal().length() - 1.0).abs() < 1e-5, "{case}");
    let least = f64::from(
        manifold
            .points()
            .iter()
            .map(|point| point.separation)
            .fold(f32::MAX, min),
    );
    // Boxes that are apart at a corner report less than their distance, and may report no point there.
    if distance < 0.0 {
        assert!(
            least <= distance + TOLERANCE,
            "{case}: {least} is shallower than {distance}"
        );
        assert!(
            least >= sunk_ratio * distance - TOLERANCE,
            "{case}: {least} is deeper than {distance}"
        );
    } else {
        assert!(
            least >= -TOLERANCE,
            "{case}: overlap of {least} at {distance}"
        );
    }
    let along = a.gap_along(b, manifold.normal().as_dvec3());
    assert!(
        along >= min(distance, 0.0) * sunk_ratio - 0.1,
        "{case}: the normal leaves {along} of {distance}"
    );
    for point in manifold.points() {
        assert!(point.separation <= MARGIN, "{case}");
        let position = origin + point.position.as_dvec3();
        let reach = f64::from(0.5 * point.separation.abs()) + distance.abs() + TOLERANCE;
        assert!(
            a.distance_to(position) <= reach && b.distance_to(position) <= reach,
            "{case}: {point:?} is off a shape"
        );
    }
}

#[test]
fn primitives_touch_as_deep_as_a_slow_search_says() {
    let (mut random, mut contacts, mut touching) = (Random::new(1), Contacts::new(), 0);
    for round in 0..1_500 {
        let (a, b) = (any_primitive(&mut random), any_primitive(&mut random));
        let pose_a = Pose::new(random.in_cube(1e5), any_rotation(&mut random));
        let hull = Hull::new(&a, &pose_a);
        let gap = random.range(-0.06, 0.04).into();
        let pose_b = place_at_gap(&mut random, &b, &hull, pose_a.position, gap);
        contacts.find(
            Shape::from(a).view(),
            &pose_a,
            ShapeView::Primitive(b),
            &pose_b,
            MARGIN,
        );
        let case = format!("round {round}, {a:?} and {b:?}");
        check(
            &contacts,
            &hull,
            &Hull::new(&b, &pose_b),
            pose_b.position,
            1.0,
            &case,
        );
        touching += contacts.manifolds().len();
    }
    assert!((900..1_400).contains(&touching), "{touching}");
}

#[test]
fn a_triangle_touches_as_deep_as_a_slow_search_says() {
    let (mut random, mut contacts) = (Random::new(2), Contacts::new());
    for round in 0..1_500 {
        let corners = [(); 3].map(|()| random.in_cube(1.5));
        let pose_a = Pose::new(random.in_cube(1e5), any_rotation(&mut random));
        let hull = Hull::of_points(corners.map(|corner| pose_a.to_world(corner)));
        let (b, gap) = (any_primitive(&mut random), random.range(-0.06, 0.04).into());
        let middle = pose_a.to_world(corners.iter().sum::<Vec3>() / 3.0);
        let pose_b = place_at_gap(&mut random, &b, &hull, middle, gap);
        contacts.find(
            mesh(&[corners]).view(),
            &pose_a,
            ShapeView::Primitive(b),
            &pose_b,
            MARGIN,
        );
        check(
            &contacts,
            &hull,
            &Hull::new(&b, &pose_b),
            pose_b.position,
            3.0,
            &format!("round {round}, {b:?}"),
        );
    }
}

#[test]
fn shapes_with_one_centre_still_get_a_way_out() {
    let (mut random, mut contacts) = (Random::new(3), Contacts::new());
    for _ in 0..500 {
        let (a, b) = (any_primitive(&mut random), any_primitive(&mut random));
        let [pose_a, pose_b] = [(); 2].map(|()| Pose::new(DVec3::ZERO, any_rotation(&mut random)));
        contacts.find(
            Shape::from(a).view(),
            &pose_a,
            ShapeView::Primitive(b),
            &pose_b,
            MARGIN,
        );
        let [manifold] = contacts.manifolds() else {
            panic!("{a:?} and {b:?} do not touch")
        };
        assert!((manifold.normal().length() - 1.0).abs() < 1e-5);
        assert!(
            manifold
                .points()
                .iter()
                .any(|point| point.separation < -0.05),
            "{a:?} {b:?} {manifold:?}"
        );
    }
}

fn positions(a: &Shape, b: Primitive, pose: Pose) -> Vec<Vec3> {
    let mut contacts = Contacts::new();
    contacts.find(
        a.view(),
        &Pose::IDENTITY,
        ShapeView::Primitive(b),
        &pose,
        MARGIN,
    );
    contacts.manifolds()[0]
        .points()
        .iter()
        .map(|point| point.position)
        .collect()
}

#[test]
fn a_capsule_that_lies_on_a_box_or_along_another_is_held_at_two_places() {
    let capsule = Primitive::Capsule {
        radius: 0.25,
        half_height: 1.0,
    };
    let lying = Rotation::from_axis_angle(Vec3::Z, core::f32::consts::FRAC_PI_2);
    let on_box = positions(
        &Shape::cuboid([0.5, 0.5, 0.5]),
        capsule,
        Pose::new([0.0, 0.75, 0.0], lying),
    );
    assert!(
        on_box.len() == 2 && (on_box[0].distance(on_box[1]) - 1.0).abs() < 1e-4,
        "{on_box:?}"
    );
    let beside = positions(&capsule.into(), capsule, Pose::at([0.5, 0.5, 0.0]));
    assert!(
        beside.len() == 2 && (beside[0].distance(beside[1]) - 1.5).abs() < 1e-4,
        "{beside:?}"
    );
}

#[test]
fn an_octagon_of_contact_is_cut_to_four_points_that_surround_its_middle() {
    let cube = Primitive::Cuboid {
        half_extents: Vec3::splat(0.5),
    };
    let turned = Rotation::from_axis_angle(Vec3::Y, core::f32::consts::FRAC_PI_4);
    let points = positions(&cube.into(), cube, Pose::new([0.0, 1.0, 0.0], turned));
    assert_eq!(points.len(), 4);
    assert!(
        (points.iter().sum::<Vec3>() / 4.0).distance(Vec3::Y * -0.5) < 1e-4,
        "{points:?}"
    );
}

#[test]
fn a_nan_pose_does_not_panic_and_gives_no_more_than_the_limit() {
    let (mut random, mut contacts) = (Random::new(4), Contacts::new());
    let triangle = mesh(&[[Vec3::X, Vec3::Y, Vec3::Z]]);
    for round in 0..300 {
        let a = if round % 4 == 0 {
            triangle.clone()
        } else {
            any_primitive(&mut random).into()
        };
        let b = any_primitive(&mut random);
        let pose = [
            Pose::at([f64::NAN, 0.0, 0.0]),
            Pose::new(DVec3::ZERO, [f32::NAN; 4]),
            Pose::at([f64::INFINITY; 3]),
        ][round % 3];
        contacts.find(
            a.view(),
            &Pose::IDENTITY,
            ShapeView::Primitive(b),
            &pose,
            MARGIN,
        );
        assert!(contacts.manifolds().len() <= 1);
        let _ = a
            .view()
            .sweep(&Pose::IDENTITY, ShapeView::Primitive(b), &pose, Vec3::X);
        let _ = a.view().cast_ray(&pose, DVec3::X, Vec3::NAN, 1.0);
    }
}
