//! Flows that others have computed or measured.

use sinew_fluid::{Material, MatterSettings, Side, Smoke, SmokeSettings, Vec3, Wall};

use crate::{assert_near, highest, tank};

/// Ghia, Ghia and Shin (1982), at a Reynolds number of 100.
#[test]
fn a_lid_driven_cavity_has_the_published_velocities() {
    let across = [
        (0.0547, -0.037_17),
        (0.1719, -0.101_50),
        (0.2813, -0.156_62),
        (0.4531, -0.210_90),
        (0.5, -0.205_81),
        (0.6172, -0.136_41),
        (0.7344, 0.003_32),
        (0.8516, 0.231_51),
        (0.9531, 0.687_17),
    ];
    let upward = [
        (0.0625, 0.092_33),
        (0.1563, 0.160_77),
        (0.2344, 0.175_27),
        (0.5, 0.054_54),
        (0.8047, -0.245_33),
        (0.8594, -0.224_45),
        (0.9063, -0.169_14),
        (0.9531, -0.088_64),
    ];
    let settings = (SmokeSettings::new([48, 48, 2], 1.0 / 48.0).with_viscosity(0.01))
        .with_walls([Wall::NoSlip; 6])
        .with_wall(Side::Top, Wall::Moving(Vec3::X))
        .with_wall(Side::Back, Wall::FreeSlip)
        .with_wall(Side::Front, Wall::FreeSlip);
    let mut cavity = Smoke::new(settings).unwrap();
    (0..1500).for_each(|_| cavity.step(0.01).unwrap());
    for (y, expected) in across {
        assert_near(
            cavity.velocity_at([0.5, y, 0.02]).unwrap().x,
            expected,
            0.02,
        );
    }
    for (x, expected) in upward {
        assert_near(
            cavity.velocity_at([x, 0.5, 0.02]).unwrap().y,
            expected,
            0.02,
        );
    }
}

/// Martin and Moyce (1952), as the `PySPH` authors digitised them. Their floor had friction, and this has none.
#[test]
fn the_front_of_a_broken_dam_keeps_up_with_the_experiment() {
    let measured = [
        (1.219, 1.474),
        (1.997, 2.292),
        (2.547, 2.995),
        (3.345, 4.134),
        (4.034, 4.944),
        (5.091, 6.980),
    ];
    let width = 0.25;
    let settings = MatterSettings::new([200, 48, 3], width / 20.0);
    let mut dam = tank(settings, Material::WATER, [width, 2.0 * width, 1.0]);
    let mut now = 0.0;
    for (time, expected) in measured {
        dam.step((time - now) / (2.0 * 9.81 / width).sqrt())
            .unwrap();
        now = time;
        let front = highest(dam.particles().iter().map(|it| it.position().x)) / width;
        assert!(
            (0.95..=1.25).contains(&(front / expected)),
            "{front} at {time}"
        );
    }
}
