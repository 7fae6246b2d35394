//! Torque, tumbling, locks, moving surfaces and hits.

use sinew_math::glam::DMat3;
use sinew_math::{Mat3, Random, Rotation, Vec3, sqrt};
use sinew_solver::{Body, Inertia, Locks};

use crate::rig::{G, GROUND, Rig, STEP, assert_near, block, weightless};

fn alone(body: Body) -> Rig {
    let mut rig = Rig::new();
    rig.add(body, Vec3::ZERO);
    rig
}

fn energy(body: &Body) -> f32 {
    let momentum = body.inertia.inverse_tensor(body.rotation).inverse() * body.angular_velocity;
    0.5 * momentum.dot(body.angular_velocity)
}

#[test]
fn a_torque_speeds_a_body_up_by_the_inverse_of_its_inertia() {
    let (torque, rotation) = (Vec3::new(1.0, -2.0, 3.0), Random::new(1).rotation());
    let mut rig = alone(
        weightless(12.0, [1.0, 2.0, 3.0])
            .with_torque(torque)
            .with_rotation(rotation),
    );
    rig.run(1);
    let expected = rotation * (rotation.inverse() * torque / Vec3::new(13.0, 10.0, 5.0)) * STEP;
    assert!(rig.bodies[1].angular_velocity.abs_diff_eq(expected, 1e-7));
}

#[test]
fn a_body_spun_about_its_middle_axis_flips_again_and_again_with_no_new_energy() {
    // The principal axes are not the body's own.
    let principal = Random::new(2).rotation().to_matrix();
    let tensor = principal * Mat3::from_diagonal(Vec3::new(1.0, 2.0, 2.8)) * principal.transpose();
    let mut rig = alone(
        weightless(1.0, Vec3::ONE)
            .with_angular_velocity(principal * Vec3::new(0.3, 10.0, 0.0))
            .with_inertia(Inertia::from_tensor(&tensor.as_dmat3()).unwrap())
            .with_gyroscopic(true),
    );
    let (before, momentum) = (energy(&rig.bodies[1]), rig.angular_momentum(1));
    let facing = |rig: &Rig| (rig.bodies[1].rotation * principal.y_axis).dot(momentum);
    // Landau and Lifshitz, section 37: 4 K / rate, where K tends to ln(4 / k').
    let (excess, shortfall) = (2.0 * 0.8 * 100.0 + 1.8 * 0.09, 2.0 * 100.0);
    let rate = sqrt(excess / (1.0 * 2.0 * 2.8));
    let complement = sqrt(1.0 - 0.8 * shortfall / excess);
    let expected = 4.0 * libm::logf(4.0 / complement) / rate;
    assert_near(rig.period(facing), expected, 0.01 * expected);
    rig.run(3_600);
    assert_near(rig.period(facing), expected, 0.05 * expected);
    assert_near(energy(&rig.bodies[1]), before, 1e-3 * before);
    assert!(
        rig.angular_momentum(1)
            .abs_diff_eq(momentum, 0.05 * momentum.length())
    );
}

#[test]
fn a_needle_at_the_greatest_speed_gains_no_energy() {
    let angular_velocity = Vec3::new(700.0, 10.0, 5.0);
    let mut rig = alone(
        weightless(1.0, [5.0, 0.1, 0.05])
            .with_angular_velocity(angular_velocity)
            .with_gyroscopic(true),
    );
    let before = energy(&rig.bodies[1]);
    rig.run(600);
    assert!(energy(&rig.bodies[1]) < 1.02 * before);
}

#[test]
fn locked_axes_never_move_and_the_rest_move_as_a_flat_body_would() {
    let rotation = Random::new(3).rotation();
    let body = block(12.0, [1.0, 2.0, 3.0])
        .with_rotation(rotation)
        .with_locks(Locks::PLANE_XY)
        .with_gyroscopic(true);
    let mut rig = alone(
        body.with_torque(Vec3::splat(4.0))
            .with_velocity(Vec3::ONE)
            .with_angular_velocity(Vec3::X)
            .with_acceleration(Vec3::ONE),
    );
    rig.run(60);
    let local = rotation.inverse() * Vec3::Z;
    let Body {
        velocity,
        angular_velocity,
        ..
    } = rig.bodies[1];
    assert_eq!(
        [
            rig.positions[1].z as f32,
            velocity.z,
            angular_velocity.x,
            angular_velocity.y
        ],
        [0.0; 4]
    );
    assert_near(
        angular_velocity.z,
        4.0 / local.dot(local * Vec3::new(13.0, 10.0, 5.0)),
        1e-4,
    );
    assert_near(velocity.x, 2.0, 1e-4);
}

#[test]
fn locked_boxes_stand_and_slide_to_a_stop_as_free_ones_do() {
    let frozen = Locks {
        linear: [false, false, true],
        ..Locks::ROTATION
    };
    for locks in [
        Locks::NONE,
        Locks::PLANE_XY,
        Locks::ROTATION,
        Locks::UPRIGHT,
        frozen,
    ] {
        let mut rig = alone(block(3.0, Vec3::ONE).with_locks(locks));
        rig.stand(1, GROUND, 0.25);
        rig.run(30);
        rig.bodies[1].velocity.x = 2.0;
        rig.run(90);
        assert_near(rig.positions[1].x as f32, 4.0 / (2.0 * 0.25 * G), 0.01);
        assert_near(rig.positions[1].y as f32, 0.0, 1e-3);
        assert_near(rig.contacts[0].normal_forces.iter().sum(), 3.0 * G, 0.01);
    }

    // One that can do nothing about its overlap is left alone.
    let mut rig = alone(block(3.0, Vec3::ONE).with_locks(Locks {
        linear: [true; 3],
        angular: [true; 3],
    }));
    rig.stand(1, GROUND, 0.5);
    rig.contacts[0].points[0].separation = -0.1;
    rig.run(10);
    assert_eq!(rig.contacts[0].normal_forces, [0.0; 4]);
}

#[test]
fn a_belt_brings_a_box_up_to_its_speed_at_the_rate_that_friction_allows() {
    let belt = Vec3::new(1.2, 0.0, -1.6);
    let mut rig = alone(block(3.0, Vec3::ONE));
    rig.stand(1, GROUND, 0.25);
    rig.run(30);
    rig.links[0].surface_velocity = belt;
    rig.run(30);
    assert!(
        rig.bodies[1]
            .velocity
            .abs_diff_eq(belt / 2.0 * 0.25 * G * 0.5, 0.01)
    );
    rig.run(60);
    assert!(rig.bodies[1].velocity.abs_diff_eq(belt, 1e-4));
}

#[test]
fn a_tonne_stands_on_ten_kilograms() {
    let mut rig = alone(block(10.0, Vec3::ONE));
    rig.settings.substeps = 16;
    let top = rig.add(block(1_000.0, Vec3::ONE), Vec3::Y);
    rig.stand(1, GROUND, 0.5);
    rig.stand(top, 1, 0.5);
    rig.run(300);
    assert!(
        rig.positions[top].as_vec3().abs_diff_eq(Vec3::Y, 0.02),
        "{}",
        rig.positions[top]
    );
    assert!(rig.bodies[top].velocity.length() < 1e-3);
}

#[test]
fn an_inertia_gives_its_tensor_back_and_is_checked_when_read() {
    let axes = Rotation::from_scaled_axis(Vec3::new(0.3, -1.0, 0.7))
        .to_matrix()
        .as_dmat3();
    let tensor = axes * DMat3::from_diagonal([2.0, 3.0, 4.5].into()) * axes.transpose();
    let inertia = Inertia::from_tensor(&tensor).unwrap();
    assert!(inertia.tensor().abs_diff_eq(tensor, 1e-5));
    assert_eq!(
        serde_json::from_str::<Inertia>(&serde_json::to_string(&inertia).unwrap()).unwrap(),
        inertia
    );
    assert!(serde_json::from_str::<Inertia>("[1, 0, 1, 0, 0, 0]").is_err());
}
