//! How each material behaves.

use sinew_fluid::{Boundary, Material, Matter, MatterSettings, Particle, Pose, Shape, Side, Vec3};

use crate::particles::space;
use crate::{assert_near, highest, mean, run, tank};

#[test]
fn water_finds_its_level_after_a_splash_and_keeps_its_volume() {
    let mut matter = tank(
        MatterSettings::new([32, 40, 2], 0.025),
        Material::WATER,
        [0.3, 0.8, 1.0],
    );
    run(&mut matter, 360);
    // It still sloshes, so this is the mean of two seconds.
    let middles = (0..120).map(|_| {
        run(&mut matter, 1);
        mean(&matter, Particle::position) / 120.0
    });
    let middle: sinew_fluid::DVec3 = middles.sum();
    assert_near(2.0 * middle.y, 0.3, 0.015);
    assert_near(middle.x, 0.4, 0.03);
}

#[test]
fn a_viscous_film_runs_down_a_slope_at_nusselt_s_speed() {
    let (viscosity, depth, pull) = (200.0, 0.2, 3.0);
    let settings = (MatterSettings::new([150, 16, 1], 0.02).with_gravity([pull, -9.0, 0.0]))
        .with_boundary(Side::Bottom, Boundary::Wall { friction: 100.0 });
    let mut matter = tank(
        settings,
        Material::WATER.with_viscosity(viscosity),
        [9.0, depth, 1.0],
    );
    matter
        .set_settings(
            settings
                .with_boundary(Side::Left, Boundary::Open)
                .with_boundary(Side::Right, Boundary::Open),
        )
        .unwrap();
    run(&mut matter, 25);
    matter.retain(|it| (it.position().x - 1.5).abs() < 0.2);
    let expected = 1000.0 * pull * depth * depth / (3.0 * viscosity);
    assert_near(
        mean(&matter, Particle::velocity).x / f64::from(expected),
        1.0,
        0.15,
    );
}

#[test]
fn a_bar_of_jelly_rings_at_the_pitch_of_its_stiffness() {
    let material = Material::JELLY.with_poisson_ratio(0.0);
    let mut matter = Matter::new(space(64)).unwrap();
    let jelly = matter.add_material(material).unwrap();
    (matter.fill(
        jelly,
        &Shape::cuboid([1.0, 0.05, 0.05]),
        Pose::at([1.6; 3]),
        Vec3::ZERO,
    ))
    .unwrap();
    let mode = |it: &Particle| libm::sinf((it.position().x - 1.6) * std::f32::consts::FRAC_PI_2);
    (matter.edit_velocities(|it| Vec3::X * 0.1 * mode(it))).unwrap();
    let period = 4.0 / (material.stiffness / material.density).sqrt();
    for expected in [0.0, -0.05, 0.0, 0.05] {
        matter.step(period / 4.0).unwrap();
        assert_near(
            mean(&matter, |it| it.velocity() * mode(it)).x,
            expected,
            0.005,
        );
    }
}

/// Throws a cube at the floor with no gravity. Gives its speed after, and its height over what it was.
fn throw(material: Material) -> (f64, f32) {
    let settings = MatterSettings::new([40, 60, 40], 0.05).with_gravity(Vec3::ZERO);
    let mut matter = Matter::new(settings).unwrap();
    let material = matter.add_material(material).unwrap();
    (matter.fill(
        material,
        &Shape::cuboid([0.15; 3]),
        Pose::at([1.0, 0.25, 1.0]),
        Vec3::Y * -3.0,
    ))
    .unwrap();
    run(&mut matter, 50);
    let heights = || matter.particles().iter().map(|it| it.position().y);
    let height = highest(heights()) + highest(heights().map(|it| -it));
    (mean(&matter, Particle::velocity).y, height / 0.275)
}

#[test]
fn jelly_bounces_back_into_shape_and_snow_stays_crushed() {
    let (jelly, snow) = (
        throw(Material::JELLY),
        throw(Material::SNOW.with_stiffness(4e4)),
    );
    assert!(jelly.0 > 2.0 && (jelly.1 - 1.0).abs() < 0.1, "{jelly:?}");
    assert!(snow.0 < 1.0 && snow.1 < 0.85, "{snow:?}");
}

#[test]
fn snow_that_hardens_is_packed_less() {
    let [soft, hard] = [0.0, 10.0].map(|hardening| {
        let settings = MatterSettings::new([2, 24, 2], 0.05).with_gravity([0.0, -30.0, 0.0]);
        let mut matter = tank(settings, Material::SNOW.with_hardening(hardening), [1.0; 3]);
        run(&mut matter, 60);
        2.0 * mean(&matter, Particle::position).y
    });
    assert!(soft < 0.7 && (0.8..0.98).contains(&hard), "{soft} {hard}");
}

#[test]
fn a_column_of_snow_stands_where_one_of_sand_or_water_falls() {
    let heights = [Material::SNOW, Material::SAND, Material::WATER].map(|material| {
        let settings = MatterSettings::new([40, 12, 2], 0.025)
            .with_boundary(Side::Bottom, Boundary::Wall { friction: 1.0 });
        let mut matter = tank(settings, material, [0.1, 0.25, 1.0]);
        run(&mut matter, 90);
        highest(matter.particles().iter().map(|it| it.position().y))
    });
    assert!(
        heights[0] > 0.23 && (0.09..0.2).contains(&heights[1]) && heights[2] < 0.07,
        "{heights:?}"
    );
}

#[test]
fn in_one_simulation_light_jelly_floats_and_sand_sinks() {
    let mut matter = tank(
        MatterSettings::new([32, 32, 2], 0.025),
        Material::WATER,
        [1.0, 0.35, 1.0],
    );
    let lumps = [
        (Material::JELLY.with_density(400.0), 0.2),
        (Material::SAND, 0.6),
    ]
    .map(|(material, x)| {
        let material = matter.add_material(material).unwrap();
        let pose = Pose::at([x, 0.45, 0.0]);
        matter
            .fill(material, &Shape::cuboid([0.075; 3]), pose, Vec3::ZERO)
            .unwrap();
        material
    });
    run(&mut matter, 240);
    let [(jelly, _), (sand, lowest)] = lumps.map(|material| {
        let mut lump = matter.clone();
        lump.retain(|it| it.material() == material);
        let depths = lump.particles().iter().map(|it| -it.position().y);
        (mean(&lump, Particle::position).y, -highest(depths))
    });
    // The lump of sand stays whole, and lands on the water that shares its nodes: a cell and a half at most.
    let film = 1.5 * 0.025;
    assert!(f64::from(lowest) < film, "{lowest}");
    assert!(jelly > 0.35 && sand < 0.075 + film, "{jelly} {sand}");
}
