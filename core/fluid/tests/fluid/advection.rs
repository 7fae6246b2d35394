//! How smoke is carried, sampled, scrolled and drawn.

use std::f32::consts::PI;

use sinew_fluid::{
    Advection, Axis, DVec3, Draw, Effect, Effector, Field, FieldId, Serial, Shape, Side, Smoke,
    SmokeSettings, Solid, Vec3, Wall,
};
use sinew_math::{Line, Random};

use crate::{TICK, assert_near, center, highest, indices, moment, set_field, set_velocity, values};

fn in_wind(cells: [u32; 3], wind: [f32; 3], advection: Advection) -> (Smoke, FieldId) {
    let settings = SmokeSettings::new(cells, 0.1).with_walls([Wall::Open; 6]);
    let mut smoke = Smoke::new(settings.with_wind(wind).with_advection(advection)).unwrap();
    let field = smoke.add_field(Field::default()).unwrap();
    (smoke, field)
}

fn cube(middle: DVec3) -> impl Fn(DVec3) -> f32 {
    move |at| f32::from((at - middle).abs().max_element() < 0.4)
}

#[test]
fn maccormack_makes_no_new_extremes_and_smears_a_sharp_blob_less_than_first_order() {
    let [first, second] = [Advection::SemiLagrangian, Advection::MacCormack].map(|advection| {
        let (mut smoke, field) = in_wind([52, 42, 32], [2.0, 1.2, -0.6], advection);
        set_field(&mut smoke, field, cube(DVec3::new(1.0, 1.0, 2.2)));
        for _ in 0..50 {
            smoke.step(0.02).unwrap();
            assert!((values(&smoke, field).iter()).all(|it| (0.0..=1.0).contains(it)));
        }
        let ((sum, middle), values) = (moment(&smoke, field), values(&smoke, field));
        let spreads = indices([52, 42, 32]).zip(&values).map(|(index, &value)| {
            f64::from(value) * center(&smoke, index).distance_squared(middle) * 100.0 / sum
        });
        // A cube of 8 cells starts with a variance of (8² - 1) / 12 along each axis.
        let smear = spreads.sum::<f64>() - 3.0 * 63.0 / 12.0;
        (
            smear,
            highest(values),
            middle.distance(DVec3::new(3.0, 2.2, 1.6)),
        )
    });
    // Each step of first order that crosses c cells adds c (1 - c).
    assert_near(first.0, 50.0 * (0.4 * 0.6 + 0.24 * 0.76 + 0.12 * 0.88), 1.5);
    assert!(second.0 < 0.5 * first.0, "{first:?} {second:?}");
    assert!(first.1 < 0.7 && second.1 > 0.95, "{first:?} {second:?}");
    // Of the 24 cells that it has come, the clamp costs MacCormack one or two.
    assert!(first.2 < 0.05 && second.2 < 0.2, "{first:?} {second:?}");
}

/// The figures are those of the same schemes in plain `NumPy`, in `f64`.
#[test]
fn maccormack_leaves_half_the_haze_of_first_order_and_ends_nearer_the_true_blob() {
    for (advection, haze, error) in [
        (Advection::SemiLagrangian, 5047.0, 1.284),
        (Advection::MacCormack, 2656.0, 0.984),
    ] {
        let (mut smoke, field) = in_wind([52, 42, 32], [2.0, 1.2, -0.6], advection);
        set_field(&mut smoke, field, cube(DVec3::new(1.0, 1.0, 2.2)));
        (0..50).for_each(|_| smoke.step(0.02).unwrap());
        let (values, truth) = (values(&smoke, field), cube(DVec3::new(3.0, 2.2, 1.6)));
        let hazy = values.iter().filter(|it| (0.01..0.9).contains(*it));
        assert_near(hazy.count() as f64 / haze, 1.0, 0.01);
        let errors = (indices([52, 42, 32]).zip(&values))
            .map(|(index, value)| (value - truth(center(&smoke, index))).abs());
        assert_near(errors.sum::<f32>() / 512.0, error, 0.01);
    }
}

/// The cube's figures are those of the same schemes in plain `NumPy`, in `f64`. With the other published limiter,
/// which falls back on first order, that gains 17%. With none it gains nothing, and overshoots by 69%.
#[test]
fn maccormack_keeps_the_sum_of_a_smooth_blob_and_its_clamp_adds_to_a_sharp_one() {
    let (mut smoke, sharp) = in_wind([64, 56, 40], [2.0, 1.2, -0.6], Advection::MacCormack);
    let (smooth, start) = (
        smoke.add_field(Field::default()).unwrap(),
        DVec3::new(1.6, 1.6, 2.4),
    );
    set_field(&mut smoke, sharp, cube(start));
    set_field(&mut smoke, smooth, |at| {
        libm::exp(-at.distance_squared(start) / 0.32) as f32
    });
    let before = [sharp, smooth].map(|field| moment(&smoke, field).0);
    (0..50).for_each(|_| smoke.step(0.02).unwrap());
    let (sharp, smooth) = (moment(&smoke, sharp), moment(&smoke, smooth));
    let end = start + DVec3::new(2.0, 1.2, -0.6);
    assert_near(smooth.0 / before[1], 1.0, 0.005);
    assert_near(smooth.1.distance(end), 0.0, 0.005);
    assert_near(sharp.0 / before[0], 1.192, 0.005);
    assert_near(sharp.1.distance(end), 0.137, 0.005);
}

#[test]
fn noise_in_a_rough_flow_stays_within_its_extremes() {
    let (mut smoke, mut random) = (
        Smoke::new(SmokeSettings::new([13, 10, 9], 0.1)).unwrap(),
        Random::new(4),
    );
    let field = smoke.add_field(Field::default()).unwrap();
    set_field(&mut smoke, field, |_| random.range(2.0, 3.0));
    set_velocity(&mut smoke, |_| random.in_cube(15.0));
    for _ in 0..20 {
        smoke.step(TICK).unwrap();
        assert!((values(&smoke, field).iter()).all(|it| (2.0..=3.0).contains(it)));
    }
}

#[test]
fn each_cell_takes_the_value_from_where_its_own_velocity_leads_back() {
    let settings = SmokeSettings::new([19, 10, 9], 0.1).with_advection(Advection::SemiLagrangian);
    let (mut smoke, mut random) = (Smoke::new(settings).unwrap(), Random::new(5));
    let field = smoke.add_field(Field::default()).unwrap();
    set_field(&mut smoke, field, |_| random.unit());
    set_velocity(&mut smoke, |_| random.in_cube(20.0));
    let before = smoke.clone();
    smoke.step(TICK).unwrap();
    assert_eq!(smoke.counters().substeps, 1);
    smoke.project(&Serial);
    for index in indices([17, 8, 7]).map(|it| it.map(|it| it + 1)) {
        let at = center(&before, index);
        let from = at - (before.velocity_at(at).unwrap() * TICK).as_dvec3();
        let expected = before
            .cells(field)
            .unwrap()
            .interpolate(from.as_vec3() * 10.0 - 0.5);
        assert_near(
            smoke.cells(field).unwrap().get(index).unwrap(),
            expected,
            1e-4,
        );
    }
}

#[test]
fn a_long_step_is_cut_up_and_smoke_leaves_by_an_open_side() {
    let (mut smoke, field) = in_wind([48, 12, 12], [10.0, 0.0, 0.0], Advection::MacCormack);
    set_field(&mut smoke, field, cube(DVec3::splat(0.6)));
    smoke.step(0.3).unwrap();
    assert_eq!(smoke.counters().substeps, 8);
    assert_near(moment(&smoke, field).1.x, 3.6, 0.02);
    smoke.step(0.3).unwrap();
    assert_eq!(highest(values(&smoke, field)), 0.0);
}

/// Taylor and Green's vortex, whose speed falls as exp(-2 π² ν t).
fn vortex(settings: impl Fn(SmokeSettings) -> SmokeSettings) -> f32 {
    let mut smoke = Smoke::new(settings(SmokeSettings::new([32, 32, 1], 1.0 / 32.0))).unwrap();
    set_velocity(&mut smoke, |at| {
        let [(sx, cx), (sy, cy)] = [at.x, at.y].map(|it| libm::sincosf(it as f32 * PI));
        Vec3::new(sx * cy, -cx * sy, 0.0) * 0.1
    });
    let speed = |smoke: &Smoke| smoke.velocity_at([0.25, 0.5, 0.01]).unwrap().y;
    let before = speed(&smoke);
    (0..60).for_each(|_| smoke.step(TICK).unwrap());
    speed(&smoke) / before
}

#[test]
fn viscosity_and_dissipation_slow_a_vortex_at_their_rates_and_confinement_spins_it_up() {
    assert_near(vortex(|it| it), 1.0, 0.005);
    assert_near(
        vortex(|it| it.with_viscosity(0.05)),
        libm::expf(-0.1 * PI * PI),
        0.005,
    );
    assert_near(
        vortex(|it| it.with_dissipation(0.7)),
        libm::expf(-0.7),
        0.005,
    );
    assert!(vortex(|it| it.with_vorticity_confinement(2.0)) > 1.1);
}

#[test]
fn air_in_a_long_closed_duct_with_a_moving_roof_has_the_profile_of_couette_and_poiseuille() {
    let settings = (SmokeSettings::new([1, 20, 80], 0.05).with_viscosity(0.5))
        .with_wall(Side::Bottom, Wall::NoSlip)
        .with_wall(Side::Top, Wall::Moving(Vec3::Z));
    let mut smoke = Smoke::new(settings).unwrap();
    (0..300).for_each(|_| smoke.step(0.002).unwrap());
    let speed = |y| smoke.velocity_at([0.02, y, 2.0]).unwrap().z;
    for y in [0.15, 0.5, 0.85] {
        assert_near(speed(y), 3.0 * y * y - 2.0 * y, 0.02);
    }
}

#[test]
fn each_field_fades_and_lifts_by_its_own_numbers() {
    let (mut smoke, plain) = in_wind([6, 30, 6], [0.0; 3], Advection::MacCormack);
    let fading = smoke
        .add_field(Field::default().with_dissipation(2.0))
        .unwrap();
    for field in [plain, fading] {
        set_field(&mut smoke, field, |_| 3.0);
    }
    (0..30).for_each(|_| smoke.step(TICK).unwrap());
    assert_eq!(smoke.value_at(plain, [0.3; 3]), Ok(3.0));
    assert_near(
        smoke.value_at(fading, [0.3; 3]).unwrap(),
        3.0 / std::f32::consts::E,
        1e-4,
    );

    (smoke.set_field(plain, Field::default().with_buoyancy([0.0, 2.0, 0.0]))).unwrap();
    smoke.step(0.1).unwrap();
    assert_near(smoke.velocity_at([0.3, 1.5, 0.3]).unwrap().y, 0.6, 1e-4);
}

#[test]
fn samples_are_exact_for_linear_fields_far_out_and_are_the_open_air_beyond_the_grid() {
    let origin = DVec3::new(1e5, -2e5, 3e5);
    let settings = SmokeSettings::new([9, 7, 5], 0.1).with_origin(origin);
    let mut smoke = Smoke::new(settings.with_wind([1.0, 2.0, 3.0])).unwrap();
    let (field, mut random) = (smoke.add_field(Field::default()).unwrap(), Random::new(6));
    let flow = |at: DVec3| ((at - origin).cross(DVec3::new(1.0, 2.0, 3.0)) + at - origin).as_vec3();
    set_velocity(&mut smoke, flow);
    set_field(&mut smoke, field, |at| flow(at).x);
    for _ in 0..100 {
        let at = origin + (random.in_cube(0.2) + 0.25).as_dvec3();
        assert!(smoke.velocity_at(at).unwrap().distance(flow(at)) < 1e-5);
        assert_near(smoke.value_at(field, at).unwrap(), flow(at).x, 1e-5);
    }
    assert_eq!(
        smoke.velocity_at(origin - 0.01),
        Ok(Vec3::new(1.0, 2.0, 3.0))
    );
    assert_eq!(smoke.value_at(field, origin - 0.01), Ok(0.0));

    let cells = smoke.cells(field).unwrap();
    let [_, row, layer] = cells.strides();
    assert_eq!(
        Some(cells.values()[8 + 6 * row + 4 * layer]),
        cells.get([8, 6, 4])
    );
    assert_eq!(
        (cells.get([9, 0, 0]), smoke.faces(Axis::Y).size()),
        (None, [9, 8, 5])
    );
}

#[test]
fn scrolling_leaves_smoke_where_it_is_in_the_world() {
    let mut random = Random::new(7);
    for _ in 0..60 {
        let (mut smoke, field) = in_wind([9, 6, 5], [0.0, 7.0, 0.0], Advection::MacCormack);
        set_field(&mut smoke, field, |_| random.range(1.0, 2.0));
        set_velocity(&mut smoke, |_| random.in_cube(1.0));
        let before = smoke.clone();
        let shift =
            [11, 2, 2].map(|most| random.below(2 * most + 1).cast_signed() - most.cast_signed());
        smoke.scroll(shift).unwrap();
        for index in indices([9, 6, 5]) {
            let at = center(&smoke, index);
            let expected = before.value_at(field, at).unwrap();
            assert_near(smoke.value_at(field, at).unwrap(), expected, 1e-4);
            let (now, then) = (
                smoke.velocity_at(at).unwrap(),
                before.velocity_at(at).unwrap(),
            );
            assert!(if expected > 0.0 {
                now.distance(then) < 1e-4
            } else {
                now.y > 2.9
            });
        }
    }
}

#[test]
fn a_grid_that_follows_a_player_keeps_them_in_its_middle() {
    let (mut smoke, _) = in_wind([8; 3], [0.0; 3], Advection::MacCormack);
    assert_eq!(smoke.follow([0.45, 0.4, 0.33]), Ok([0; 3]));
    assert_eq!(smoke.follow([0.75, 0.4, -1e5]), Ok([3, 0, -1_000_003]));
    assert!((smoke.settings().origin + 0.4).distance(DVec3::new(0.75, 0.4, -1e5)) < 0.15);
}

#[test]
fn a_slice_is_drawn_in_its_own_layer() {
    let (mut smoke, field) = in_wind([8; 3], [0.0, 3.0, 0.0], Advection::MacCormack);
    set_field(&mut smoke, field, |at| f32::from(at.x < 0.2 && at.z < 0.3));
    let lines = |field, layer| {
        let mut lines: Vec<Line> = Vec::new();
        smoke.slice(field, Axis::Z, layer).unwrap().draw(&mut lines);
        lines
    };
    assert_eq!(
        (lines(Some(field), 2).len(), lines(Some(field), 3).len()),
        (2 * 16, 0)
    );
    assert_eq!(lines(None, 5).len(), 64);
    for line in lines(None, 5) {
        assert_near(line.from.z, 0.55, 1e-6);
        assert!((line.to - line.from).distance(DVec3::Y * 0.1) < 1e-6);
    }
}

#[test]
fn a_solid_soaks_up_no_field_and_an_inlet_blows_clean_air() {
    for advection in [Advection::SemiLagrangian, Advection::MacCormack] {
        let settings = SmokeSettings::new([13, 10, 9], 0.1).with_advection(advection);
        let (mut smoke, mut random) = (Smoke::new(settings).unwrap(), Random::new(4));
        let field = smoke.add_field(Field::default()).unwrap();
        // One is in the open, and one against two walls.
        for position in [[0.6, 0.5, 0.4], [1.3, 0.0, 0.5]] {
            smoke
                .add_solid(&Shape::sphere(0.25), Solid::at(position))
                .unwrap();
        }
        set_field(&mut smoke, field, |_| random.range(2.0, 3.0));
        set_velocity(&mut smoke, |_| random.in_cube(15.0));
        (0..20).for_each(|_| smoke.step(TICK).unwrap());
        let is_solid = |at: DVec3| {
            at.distance([0.6, 0.5, 0.4].into()) < 0.25 || at.distance([1.3, 0.0, 0.5].into()) < 0.25
        };
        for (index, value) in indices([13, 10, 9]).zip(values(&smoke, field)) {
            let range = if is_solid(center(&smoke, index)) {
                0.0..=0.0
            } else {
                2.0..=3.0
            };
            assert!(range.contains(&value), "{index:?}: {value}");
        }

        let tunnel = settings
            .with_wall(Side::Left, Wall::Moving(Vec3::X * 2.0))
            .with_wall(Side::Right, Wall::Open);
        let mut smoke = Smoke::new(tunnel).unwrap();
        let field = smoke.add_field(Field::default()).unwrap();
        set_field(&mut smoke, field, |_| 1.0);
        (0..120).for_each(|_| smoke.step(TICK).unwrap());
        assert!(highest(values(&smoke, field)) < 0.01);
    }
}

#[test]
fn one_long_step_from_rest_gives_about_what_many_short_ones_do() {
    let [long, short] = [1_u8, 60].map(|steps| {
        let mut smoke = Smoke::new(SmokeSettings::new([12, 24, 12], 0.1)).unwrap();
        let field = smoke
            .add_field(Field::default().with_buoyancy(Vec3::Y * 3.0))
            .unwrap();
        let source = Effector::new(Effect::Emitter { field, rate: 4.0 }, [0.6, 0.3, 0.6]);
        smoke.add_effector(&Shape::sphere(0.2), source).unwrap();
        (0..steps).for_each(|_| smoke.step(1.0 / f32::from(steps)).unwrap());
        (
            moment(&smoke, field).1.y - 0.3,
            f64::from(crate::top_speed(&smoke)),
        )
    });
    assert_near(long.0 / short.0, 1.0, 0.2);
    assert_near(long.1 / short.1, 1.0, 0.2);
}

#[test]
fn a_moving_solid_leaves_no_tunnel_in_fog() {
    let schemes = [Advection::SemiLagrangian, Advection::MacCormack];
    for (advection, speed) in schemes.into_iter().flat_map(|it| [(it, 2_u8), (it, 15)]) {
        let settings = SmokeSettings::new([32, 12, 12], 0.1).with_advection(advection);
        let mut smoke = Smoke::new(settings).unwrap();
        let fog = smoke.add_field(Field::default()).unwrap();
        let velocity = Vec3::new(1.0, 0.05, -0.03) * f32::from(speed);
        let ball = Solid::at([0.6, 0.55, 0.63]).with_velocity(velocity);
        let ball = smoke.add_solid(&Shape::sphere(0.3), ball).unwrap();
        set_field(&mut smoke, fog, |_| 1.0);
        (0..120 / speed).for_each(|_| smoke.step(TICK).unwrap());
        let ball = smoke.solid(ball).unwrap().pose.position;
        for (index, value) in indices([32, 12, 12]).zip(values(&smoke, fog)) {
            let is_air = center(&smoke, index).distance(ball) > 0.3;
            assert_near(value, f32::from(is_air), 1e-6);
        }
    }
}

#[test]
fn the_tip_of_a_spinning_solid_bounds_the_sub_step_unless_it_is_out_of_reach() {
    let substeps = |shape: Shape, x: f64| {
        let mut smoke = Smoke::new(SmokeSettings::new([16, 4, 16], 0.1)).unwrap();
        let fan = Solid::at([x, 0.2, 0.8]).with_angular_velocity(Vec3::Y * 100.0);
        smoke.add_solid(&shape, fan).unwrap();
        smoke.step(TICK).unwrap();
        smoke.counters().substeps
    };
    // In a tick the tip crosses 10 cells, and a sub-step allows 4.
    let blade = Shape::cuboid([0.6, 0.1, 0.1]);
    assert!(substeps(blade.clone(), 0.8) >= 3);
    assert_eq!(substeps(blade, 5.0), 1);
    // A turntable with no rim is fastest at the grid's corners, which cross 19.
    assert!(substeps(Shape::HalfSpace, 0.8) >= 5);
}
