//! The arithmetic against glam, formulas and published values.

#![expect(clippy::disallowed_types, reason = "glam is the reference")]

use sinew_math::glam::{DQuat, Quat};
use sinew_math::simd::prelude::*;
use sinew_math::simd::{self, Lanes, Wide3, f32x8};
use sinew_math::{
    Aabb, DVec3, Line, Lines, Mat3, Pose, Random, Rotation, SimdLevel, Transform, Vec3, dispatch,
};

#[test]
fn rotations_agree_with_glam() {
    let mut random = Random::new(1);
    for round in 0..1_000 {
        let (a, b, vector) = (random.rotation(), random.rotation(), random.in_cube(1.0));
        assert!(Quat::from(a * b).abs_diff_eq(Quat::from(a) * Quat::from(b), 1e-6));
        assert!((a * vector).abs_diff_eq(Quat::from(a) * vector, 1e-6));
        assert!((a.inverse() * (a * vector)).abs_diff_eq(vector, 2e-6));
        assert!(a.to_matrix().abs_diff_eq(Mat3::from_quat(a.into()), 1e-6));

        let turn = vector * [1e-6, 0.3, 5.0][round % 3];
        let exact = DQuat::from_scaled_axis(turn.as_dvec3()).as_quat();
        assert!(Quat::from(Rotation::from_scaled_axis(turn)).abs_diff_eq(exact, 1e-6));
        let long = vector.as_dvec3() * 1e7;
        assert!(
            a.rotate_f64(long)
                .abs_diff_eq(Quat::from(a).as_dquat().normalize() * long, 1e-7)
        );
    }
}

#[test]
fn normalizing_keeps_a_unit_rotation_and_refuses_one_with_no_direction() {
    let mut random = Random::new(2);
    for rotation in (0..1_000).map(|_| random.rotation()) {
        assert_eq!(rotation.try_normalize(), Some(rotation));
    }
    assert_eq!(
        Rotation::from([0.0, 0.0, 0.0, 2.0]).try_normalize(),
        Some(Rotation::IDENTITY)
    );
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        assert_eq!(Rotation::from([bad; 4]).try_normalize(), None);
    }
}

#[test]
fn poses_and_transforms_compose_and_invert() {
    let mut random = Random::new(3);
    for _ in 0..200 {
        let pose = Pose::new(random.in_cube(1e6), random.rotation());
        let [a, b] = [(); 2].map(|()| Transform::new(random.in_cube(1.0), random.rotation()));
        let point = random.in_cube(1.0);
        assert!(
            (pose * a)
                .to_world(point)
                .distance(pose.to_world(a * point))
                < 1e-5
        );
        assert!(pose.to_local(pose.to_world(point)).distance(point) < 1e-5);
        assert!((a.inverse_mul(&b) * point).distance(a.inverse() * (b * point)) < 1e-5);
    }
}

#[test]
fn a_narrowed_box_holds_what_it_was_made_from_and_little_more() {
    let mut random = Random::new(4);
    for round in 0..5_000 {
        let point = random.direction().as_dvec3() * [0.0, 1e-50, 0.1, 1e5, 1e7][round % 5] / 3.0;
        let bounds = Aabb::enclosing(point, point);
        assert!(
            bounds.min.as_dvec3().cmple(point).all() && bounds.max.as_dvec3().cmpge(point).all()
        );
        assert!(f64::from(bounds.size().max_element()) <= 5e-7 * point.length() + 1e-30);
    }
}

#[test]
fn boxes_that_touch_overlap_and_draw_twelve_edges() {
    let (a, b) = (
        Aabb::new([0.0; 3], [1.0; 3]),
        Aabb::new([1.0, 0.0, 0.0], [3.0, 1.0, 1.0]),
    );
    assert_eq!(
        a.intersection(&b),
        Some(Aabb::new([1.0, 0.0, 0.0], [1.0; 3]))
    );
    assert!(!a.grown(-0.01).overlaps(&b) && a.union(&b).contains(&b) && !a.contains(&b));
    assert_eq!((Aabb::EMPTY.union(&a), b.half_area()), (a, 5.0));
    assert_eq!(a.swept(Vec3::X * 2.0), a.union(&b));

    let mut lines = Vec::<Line>::new();
    lines.aabb(&Pose::at(DVec3::X), &b, [0; 3]);
    assert_eq!(
        lines
            .iter()
            .map(|line| line.from.distance(line.to))
            .sum::<f64>(),
        16.0
    );
}

#[test]
fn random_numbers_are_those_published_for_splitmix64_and_are_even() {
    let mut random = Random::new(1_234_567);
    let first = [(); 3].map(|()| random.next_u64());
    assert_eq!(
        first,
        [
            6_457_827_717_110_365_317,
            3_203_168_211_198_807_973,
            9_817_491_932_198_370_423
        ]
    );

    let (mut tally, mut sum) = ([0; 5], Vec3::ZERO);
    for _ in 0..50_000 {
        tally[random.below(5) as usize] += 1;
        sum += random.direction() + random.rotation() * Vec3::X;
        assert!((0.0..1.0).contains(&random.unit()));
    }
    assert!(
        tally.iter().all(|count| (9_600..10_400).contains(count)),
        "{tally:?}"
    );
    assert!(sum.length() < 800.0, "{sum}");
}

#[test]
fn min_and_max_give_the_second_of_two_zeros_or_nans_at_every_level() {
    let a = Lanes([0.0, -0.0, f32::NAN, 1.0, 1.0, 2.0, -1.0, f32::INFINITY]);
    let b = Lanes([-0.0, 0.0, 1.0, f32::NAN, 2.0, 1.0, -1.0, 0.0]);
    let least = [-0.0, 0.0, 1.0, f32::NAN, 1.0, 1.0, -1.0, 0.0].map(f32::to_bits);
    let most = [-0.0, 0.0, 1.0, f32::NAN, 2.0, 2.0, -1.0, f32::INFINITY].map(f32::to_bits);
    for lane in 0..8 {
        assert_eq!(sinew_math::min(a.0[lane], b.0[lane]).to_bits(), least[lane]);
        assert_eq!(sinew_math::max(a.0[lane], b.0[lane]).to_bits(), most[lane]);
    }
    for level in SimdLevel::available() {
        let wide = dispatch!(level, s => [simd::min(a.load(s), b.load(s)).to_array(), simd::max(a.load(s), b.load(s)).to_array()]);
        assert_eq!(
            wide.map(|lanes| lanes.map(f32::to_bits)),
            [least, most],
            "{}",
            level.name()
        );
    }
}

#[test]
fn gathered_lanes_compute_the_bits_of_scalars_and_scatter_back_at_every_level() {
    let mut random = Random::new(5);
    let (records, other) = (
        [(); 8].map(|()| random.rotation().to_array()),
        random.direction(),
    );
    let expected = records.map(|[x, y, z, _]| {
        let vector = Vec3::new(x, y, z);
        let across = vector.cross(other);
        [across.x, across.y, across.z, vector.dot(other)]
    });
    for level in SimdLevel::available() {
        let actual = dispatch!(level, s => {
            let [x, y, z, _]: [f32x8<_>; 4] = simd::gather(s, records.each_ref());
            let (vectors, other) = (Wide3::new(x, y, z), Wide3::splat(s, other));
            let across = vectors.cross(other);
            simd::scatter(s, [across.x, across.y, across.z, vectors.dot(other)]).map(SimdBase::to_array)
        });
        assert_eq!(actual, expected, "{}", level.name());
    }
}

#[test]
fn a_rotation_comes_back_from_its_matrix_its_scaled_axis_and_its_arc() {
    let mut random = Random::new(9);
    for _ in 0..2_000 {
        let (axis, angle) = (random.direction(), random.in_cube(3.1).x);
        let (rotation, probe) = (Rotation::from_axis_angle(axis, angle), random.direction());
        assert!(rotation.to_scaled_axis().distance(axis * angle) < 1e-5);
        let again = Rotation::from_matrix(&rotation.to_matrix());
        assert!((again * probe).distance(rotation * probe) < 1e-5);
        for to in [axis, probe, -probe] {
            assert!((Rotation::from_arc(probe, to) * probe).distance(to) < 1e-4);
        }
    }
}

#[test]
fn wide_rotations_have_the_scalar_bits_and_wide_angles_are_libms() {
    let mut random = Random::new(9);
    for level in SimdLevel::available().flat_map(|level| [level; 500]) {
        let (a, b, point) = (random.rotation(), random.rotation(), random.in_cube(1.0));
        let (turned, axis, angle) = dispatch!(level, s => {
            let [a, b] = [a, b].map(|r| simd::WideRotation::new(r.to_array().map(|x| f32x8::splat(s, x))));
            let point = Wide3::splat(s, point);
            let first = |v: Wide3<_>| Vec3::new(v.x[0], v.y[0], v.z[0]);
            (first(a.inverse() * b * point), first(a.axes()[1]), simd::atan2(point.y, point.x)[0])
        });
        assert_eq!(
            (turned, axis),
            (a.inverse() * b * point, a.to_matrix().y_axis)
        );
        assert!((angle - libm::atan2f(point.y, point.x)).abs() < 5e-7);
    }
}
