//! Curves, and the followers that move along them.

use std::f32::consts::FRAC_PI_2;

use sinew_math::Rotation;
use sinew_nav::{Axes, Curve, CurveKind, DVec3, Follower, FollowerSettings, Pose, Random, Vec3};

use crate::{assert_near, assert_no_allocation};

const KINDS: [CurveKind; 2] = [CurveKind::Linear, CurveKind::CatmullRom];

fn line(to: [f64; 3]) -> Curve {
    Curve::new(CurveKind::Linear, [[0.0; 3], to]).unwrap()
}

#[test]
fn repeated_points_and_uneven_gaps_give_no_nan_and_a_constant_speed() {
    let points = [
        [0.0, 0.0],
        [0.0, 0.0],
        [0.1, 0.0],
        [9.0, 1.0],
        [9.0, 1.0],
        [9.0, 1.0],
        [12.0, 8.0],
        [11.0, 30.0],
        [11.0, 30.0],
    ];
    for kind in KINDS {
        let curve = Curve::new(kind, points.map(|[x, z]| [x + 5e4, 0.1 * z, z])).unwrap();
        let step = curve.length() / 4000.0;
        let samples: Vec<_> = (0..=4000)
            .map(|it| curve.at(f64::from(it) * step))
            .collect();
        assert!(samples.iter().all(|it| it.direction.is_normalized()));
        let chords = samples
            .windows(2)
            .map(|it| it[0].position.distance(it[1].position) / step);
        // A chord across a corner of the straight kind is shorter than the way round.
        let uneven = chords
            .filter(|it| (it - 1.0).abs() > 1e-4 || it.is_nan())
            .count();
        assert!(
            uneven <= if kind == CurveKind::Linear { 3 } else { 0 },
            "{uneven}"
        );
        for &point in curve.points() {
            assert!(curve.nearest(point).unwrap().position.distance(point) < 1e-9);
        }
    }
}

#[test]
fn a_curve_of_one_point_has_no_length_and_its_follower_ends_there_once() {
    for (kind, count) in KINDS.into_iter().flat_map(|it| [(it, 1), (it, 4)]) {
        let points = vec![[1.0, 2.0, 3.0]; count];
        for curve in [
            Curve::new(kind, points.clone()).unwrap(),
            Curve::closed(kind, points).unwrap(),
        ] {
            for on in [
                curve.at(0.0),
                curve.at(5.0),
                curve.at(f64::NAN),
                curve.nearest([9.0; 3]).unwrap(),
            ] {
                assert_eq!(
                    (on.position.into(), on.distance, on.direction),
                    ([1.0, 2.0, 3.0], 0.0, Vec3::ZERO)
                );
            }
            let (mut follower, mut pose) = (
                Follower::new(curve, FollowerSettings::default()).unwrap(),
                Pose::IDENTITY,
            );
            assert_eq!(
                [(); 2].map(|()| follower.advance(0.1, &mut pose).unwrap()),
                [true, false]
            );
            assert_eq!(pose, Pose::at([1.0, 2.0, 3.0]));
        }
    }
    assert!(Curve::new(CurveKind::Linear, [[0.0; 3]; 0]).is_err());
    assert!(Curve::new(CurveKind::Linear, [[f64::NAN; 3]]).is_err());
}

#[test]
fn a_smooth_ring_is_as_long_as_its_circle_and_has_no_corner_where_it_closes() {
    let point = |it: u8| libm::sincos(f64::from(it) * std::f64::consts::TAU / 24.0);
    let ring = Curve::closed(
        CurveKind::CatmullRom,
        (0..24).map(point).map(|(x, z)| [5.0 * x, 0.0, 5.0 * z]),
    )
    .unwrap();
    assert_near(ring.length(), 5.0 * std::f64::consts::TAU, 0.005);
    assert!(
        ring.at(0.0)
            .direction
            .distance(ring.at(ring.length()).direction)
            < 1e-6
    );
}

#[test]
fn the_nearest_point_is_as_near_as_any_of_many_samples() {
    let mut random = Random::new(1);
    for kind in KINDS.repeat(10) {
        let curve = Curve::new(kind, [(); 7].map(|()| random.in_cube(10.0))).unwrap();
        let point = random.in_cube(12.0).as_dvec3();
        let nearest = curve.nearest(point).unwrap();
        assert!(
            curve
                .at(nearest.distance)
                .position
                .distance(nearest.position)
                < 1e-6
        );
        let mut samples = (0..=3000).map(|it| curve.at(curve.length() * f64::from(it) / 3000.0));
        assert!(
            samples
                .all(|it| it.position.distance(point) >= nearest.position.distance(point) - 1e-9)
        );
    }
}

#[test]
fn a_finished_follower_with_a_new_curve_starts_over_and_tells_of_the_end_once() {
    let settings = FollowerSettings::default().with_speed(2.0);
    let (mut follower, mut pose) = (
        Follower::new(line([3.0, 0.0, 0.0]), settings).unwrap(),
        Pose::IDENTITY,
    );
    let mut run = |follower: &mut Follower| {
        let steps = (0..6).map(|_| {
            (
                follower.advance(0.5, &mut pose).unwrap(),
                pose.position.length(),
            )
        });
        steps.collect::<Vec<_>>()
    };
    assert_eq!(
        run(&mut follower)[1..4],
        [(false, 2.0), (true, 3.0), (false, 3.0)]
    );
    follower.set_curve(line([0.0, 0.0, 4.0]));
    let expected = [
        (false, 1.0),
        (false, 2.0),
        (false, 3.0),
        (true, 4.0),
        (false, 4.0),
        (false, 4.0),
    ];
    assert_eq!(run(&mut follower), expected);
    follower.restart();
    assert_eq!(run(&mut follower), expected);
}

#[test]
fn a_follower_writes_only_its_own_axes_before_and_after_it_is_saved() {
    let about = Rotation::from_axis_angle;
    let angles = |[pitch, yaw, roll]: [f32; 3]| {
        about(Vec3::Y, yaw) * about(Vec3::X, pitch) * about(Vec3::Z, roll)
    };
    // The line rises at 45 degrees toward +X.
    let (own, wanted) = ([0.2, -0.4, 0.6], [-0.5 * FRAC_PI_2, FRAC_PI_2, 0.0]);
    for bits in 0..64 {
        let has = |bit: usize| bits >> bit & 1 == 1;
        let settings = FollowerSettings::default()
            .with_position_axes(Axes::new(has(0), has(1), has(2)))
            .with_rotation_axes(Axes::new(has(3), has(4), has(5)));
        let mut follower = Follower::new(line([8.0, 8.0, 0.0]), settings).unwrap();
        follower.advance(1.0, &mut Pose::default()).unwrap();
        let loaded = Follower::load(&follower.save().unwrap()).unwrap();
        assert_eq!(loaded.hash(), follower.hash());
        for mut follower in [loaded, follower] {
            let mut pose = Pose::new([-7.0; 3], angles(own));
            follower.advance(1.0, &mut pose).unwrap();
            let on = [std::f64::consts::SQRT_2, std::f64::consts::SQRT_2, 0.0];
            assert!(
                pose.position.distance(
                    [0, 1, 2]
                        .map(|it| if has(it) { on[it] } else { -7.0 })
                        .into()
                ) < 1e-9
            );
            let expected =
                angles([0, 1, 2].map(|it| if has(3 + it) { wanted[it] } else { own[it] }));
            assert!(
                (expected.inverse() * pose.rotation)
                    .to_scaled_axis()
                    .length()
                    < 1e-5,
                "{bits}"
            );
        }
    }
}

#[test]
fn a_follower_keeps_to_its_turn_rate_and_its_largest_step_and_loops() {
    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 0.0, 3.0]];
    let settings = FollowerSettings::default()
        .with_turn_rate(Some(1.0))
        .with_largest_step(Some(0.5));
    let curve = Curve::closed(CurveKind::Linear, corners).unwrap();
    let (mut follower, mut pose) = (
        Follower::new(curve, settings.with_loops(true)).unwrap(),
        Pose::IDENTITY,
    );
    let mut snapshot = follower.clone();
    assert_no_allocation(|| {
        follower.advance(0.25, &mut pose).unwrap();
        assert_near(pose.rotation.to_scaled_axis().y.into(), 0.25, 1e-6);
        snapshot.clone_from(&follower);
        for _ in 0..25 {
            assert_eq!(follower.advance(60.0, &mut pose), Ok(false));
        }
    });
    assert_eq!(
        (pose.position, snapshot.distance()),
        (DVec3::new(0.75, 0.0, 0.0), 0.25)
    );
    assert_near(
        pose.rotation.to_scaled_axis().y.into(),
        FRAC_PI_2.into(),
        1e-5,
    );
    assert!(
        follower.advance(f32::NAN, &mut pose).is_err()
            && follower.set_settings(settings.with_speed(-1.0)).is_err()
    );
}
