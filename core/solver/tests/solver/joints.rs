//! Joints against formulas.

use core::f32::consts::{PI, TAU};

use sinew_math::{Rotation, Vec3, max, sqrt};
use sinew_solver::{Axis, Body, Drive, JointDef, Locks};

use crate::rig::{G, GROUND, Rig, STEP, assert_near, block, weightless};

const CENTERS: [Vec3; 2] = [Vec3::ZERO; 2];

fn hinge() -> JointDef {
    JointDef::hinge(CENTERS, [Vec3::Z; 2])
}

/// A hinge about Z at the origin, for a body that lies a metre along X.
fn arm() -> JointDef {
    JointDef::hinge([Vec3::ZERO, -Vec3::X], [Vec3::Z; 2])
}

#[test]
fn pendulums_have_the_textbook_period() {
    let (length, angle) = (2.0, 0.1);
    let turn = Rotation::from_axis_angle(Vec3::Z, angle);
    let (top, position) = (Vec3::Y * length, turn * Vec3::Y * -length);
    let (swung, hung) = (length * length + 2.0 / 12.0, length * length);
    for (def, inertia) in [
        (JointDef::ball([Vec3::ZERO, top]), swung),
        (JointDef::hinge([Vec3::ZERO, top], [Vec3::Z; 2]), swung),
        (JointDef::distance(CENTERS, length), hung),
        (JointDef::rope(CENTERS, length), hung),
    ] {
        let mut rig = Rig::with(block(3.0, Vec3::ONE).with_rotation(turn), position, &def);
        let expected = TAU * sqrt(inertia / (G * length)) * (1.0 + angle * angle / 16.0);
        assert_near(
            rig.period(|rig| rig.positions[1].x as f32),
            expected,
            1e-3 * expected,
        );
    }
}

#[test]
fn springs_swing_at_their_frequency_whatever_they_carry() {
    for mass in [0.01, 500.0] {
        let body = weightless(mass, [0.3, 0.2, 0.1]);
        let slider = JointDef::slider(CENTERS, [Vec3::X; 2]).with_spring(0.8, 1.5, 0.0);
        let mut rig = Rig::with(body, Vec3::X, &slider);
        assert_near(
            rig.period(|rig| rig.coordinates(0).offset.x - 0.8),
            1.0 / 1.5,
            2e-3,
        );

        let mut rig = Rig::with(body, Vec3::X, &JointDef::spring(CENTERS, 1.2, 1.5, 0.0));
        assert_near(
            rig.period(|rig| rig.coordinates(0).distance - 1.2),
            1.0 / 1.5,
            2e-3,
        );

        // Nearly all of this one's inertia comes from its distance from the hinge.
        let mut rig = Rig::with(body, Vec3::X, &arm().with_spring(0.3, 1.5, 0.0));
        assert_near(
            rig.period(|rig| rig.coordinates(0).twist - 0.3),
            1.0 / 1.5,
            4e-3,
        );
    }
}

#[test]
fn a_motor_runs_at_its_speed_through_whole_turns_and_stalls_at_its_torque() {
    for speed in [-3.0, 150.0] {
        let mut rig = Rig::with(
            block(2.0, Vec3::ONE),
            Vec3::ZERO,
            &hinge().with_motor(speed, 1e6),
        );
        rig.run(200);
        assert!(
            rig.bodies[1]
                .angular_velocity
                .abs_diff_eq(Vec3::Z * speed, 2e-3)
        );
        let turned = Rotation::from_axis_angle(Vec3::Z, speed * 200.0 * STEP);
        assert!((rig.bodies[1].rotation * Vec3::X).abs_diff_eq(turned * Vec3::X, 5e-3));
    }

    // It can hold half of the arm's weight, which is enough from 60 degrees below level.
    for (angle, direction) in [(-0.9, -1.0), (-1.2, 1.0)] {
        let rotation = Rotation::from_axis_angle(Vec3::Z, angle);
        let body = block(2.0, Vec3::splat(0.2)).with_rotation(rotation);
        let mut rig = Rig::with(body, rotation * Vec3::X, &arm().with_motor(10.0, G));
        let period = rig.period(|rig| direction * (rig.coordinates(0).twist + PI / 3.0));
        let stiffness = 2.0 * G * libm::sinf(PI / 3.0);
        assert_near(
            period,
            TAU * sqrt(2.0 * (1.0 + 0.08 / 12.0) / stiffness),
            0.02,
        );
        assert_near(rig.joint_states[0].torque().z, G, 1e-3);
    }

    let lift = JointDef::slider(CENTERS, [Vec3::Y; 2]).with_motor(100.0, 2.0 * (G + 1.0));
    let mut rig = Rig::with(block(2.0, Vec3::ONE), Vec3::ZERO, &lift);
    rig.run(60);
    assert_near(rig.bodies[1].velocity.y, 1.0, 1e-3);
}

#[test]
fn friction_slows_a_ball_joint_at_a_steady_rate() {
    for axis in Vec3::AXES {
        let body = block(6.0, Vec3::ONE).with_angular_velocity(axis * 10.0);
        let mut rig = Rig::with(
            body,
            Vec3::ZERO,
            &JointDef::ball(CENTERS).with_friction(4.0),
        );
        rig.run(120);
        assert!(rig.bodies[1].angular_velocity.abs_diff_eq(axis * 2.0, 1e-2));
        rig.run(60);
        assert!(rig.bodies[1].angular_velocity.length() < 1e-5);
    }
}

#[test]
fn a_hinge_stops_at_limits_anywhere_in_the_turn_and_beyond() {
    let about = |axis: usize, open: Axis| {
        let mut angular = [Axis::LOCKED; 3];
        angular[axis] = open;
        JointDef::ball(CENTERS).with_angular(angular)
    };
    for (min, max) in [(-0.5, 0.25), (-0.1, 4.5), (-PI, PI), (-9.0, 14.0)] {
        for (speed, end) in [(25.0, max), (-25.0, min)] {
            for (axis, force) in
                (0..3).flat_map(|axis| [100.0, 1e6, f32::MAX].map(|force| (axis, force)))
            {
                let def = about(axis, Axis::limited(min, max).with_motor(speed, force));
                let mut rig = Rig::with(block(6.0, Vec3::ONE), Vec3::ZERO, &def);
                let mut angle = 0.0;
                for _ in 0..120 {
                    rig.run(1);
                    angle += rig.solver.motion(1).unwrap().turn[axis];
                    assert!(
                        angle > min - 2e-3 && angle < max + 2e-3,
                        "{angle} is past {min} or {max}"
                    );
                }
                assert_near(angle, end, 1e-3);
            }
        }
    }
}

#[test]
fn a_motor_of_any_force_holds_a_load_at_either_limit_and_gives_way_from_outside_them() {
    for (speed, start, end) in [
        (2.0, 0.0, 1.0),
        (-2.0, 0.0, -1.0),
        (2.0, 1.3, 1.0),
        (0.0, -1.3, -1.0),
    ] {
        let lift = JointDef::slider(CENTERS, [Vec3::Y; 2])
            .with_limits(-1.0, 1.0)
            .with_motor(speed, f32::MAX);
        let mut rig = Rig::with(block(50.0, Vec3::ONE), Vec3::Y * start, &lift);
        rig.run(120);
        assert_near(rig.positions[1].y as f32, end, 1e-3);
        assert_near(rig.bodies[1].velocity.y, 0.0, 1e-3);
        assert_near(rig.joint_states[0].force().y, 50.0 * G, 1.0);
    }
}

#[test]
fn a_slow_motor_lifts_a_load_off_the_limit_that_it_has_sagged_past() {
    let lift = JointDef::slider(CENTERS, [Vec3::Y; 2]).with_limits(0.0, 1.0);
    let heavy = block(20.0, Vec3::ONE).with_acceleration(Vec3::Y * -20.0 * G);
    let mut rig = Rig::with(heavy, Vec3::ZERO, &lift);
    rig.run(30);
    assert!(rig.positions[1].y < -5e-4);
    rig.joints[0].set(
        &lift.with_motor(0.01, f32::MAX),
        CENTERS,
        &mut rig.joint_states[0],
    );
    rig.run(120);
    assert_near(rig.positions[1].y as f32, 0.02, 1.5e-3);
}

#[test]
fn a_slider_falls_along_its_axis_to_its_limit() {
    let axis = Vec3::new(0.6, -0.8, 0.0);
    let def = JointDef::slider([Vec3::ZERO, Vec3::Z], [axis; 2]).with_limits(-1.0, 5.0);
    let mut rig = Rig::with(block(2.0, Vec3::ONE), -Vec3::Z, &def);
    rig.run(30);
    assert!(
        rig.bodies[1]
            .velocity
            .abs_diff_eq(axis * (0.8 * G * 0.5), 2e-3)
    );
    rig.run(120);
    assert!(rig.coordinates(0).offset.abs_diff_eq(Vec3::X * 5.0, 1e-3));
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_a_rod_also_pushes() {
    let mut rig = Rig::with(
        block(2.0, Vec3::ONE),
        Vec3::Y,
        &JointDef::rope(CENTERS, 2.0),
    );
    rig.run(40);
    assert_near(rig.bodies[1].velocity.y, -G * 40.0 * STEP, 1e-4);
    rig.run(60);
    assert_near(rig.positions[1].y as f32, -2.0, 1e-3);

    let mut rig = Rig::with(
        block(2.0, Vec3::ONE),
        Vec3::Y,
        &JointDef::distance(CENTERS, 1.0),
    );
    rig.run(60);
    assert_near(rig.positions[1].y as f32, 1.0, 1e-3);
}

#[test]
fn a_swing_stops_on_its_ellipse_and_a_twist_at_its_limit() {
    let def = JointDef::ball(CENTERS)
        .with_swing_cone(0.4, 2.0)
        .with_twist_limits(-0.3, 0.6);
    let damped = weightless(6.0, Vec3::ONE).with_angular_damping(5.0);
    for (torque, twist, swing) in [
        (Vec3::X, 0.6, [0.0; 2]),
        (-Vec3::Y, 0.0, [-0.4, 0.0]),
        (Vec3::Z, 0.0, [0.0, 2.0]),
    ] {
        let mut rig = Rig::with(damped.with_torque(torque * 20.0), Vec3::ZERO, &def);
        rig.run(120);
        let at = rig.coordinates(0);
        assert!(
            Vec3::new(
                at.twist - twist,
                at.swing[0] - swing[0],
                at.swing[1] - swing[1]
            )
            .length()
                < 2e-3,
            "{at:?}"
        );
    }

    let mut rig = Rig::with(
        damped.with_torque(Vec3::new(-8.0, 20.0, 5.0)),
        Vec3::ZERO,
        &def,
    );
    rig.run(200);
    let at = rig.coordinates(0);
    let (y, z) = (at.swing[0] / 0.4, at.swing[1] / 2.0);
    assert!(y.abs() > 0.1 && z.abs() > 0.1, "{at:?}");
    assert_near(y * y + z * z, 1.0, 5e-3);
    assert!((-0.302..0.602).contains(&at.twist));
}

#[test]
fn a_drive_reaches_its_target_and_gives_no_more_than_its_torque() {
    let target = Rotation::from_scaled_axis(Vec3::new(1.5, -2.0, 1.0));
    let def = JointDef::ball([Vec3::ZERO, -Vec3::X]);
    let limb = weightless(2.0, [1.0, 0.1, 0.1]);
    let mut rig = Rig::with(
        limb,
        Vec3::X,
        &def.with_drive(Drive::new(target, 3.0, 1.0, 30.0)),
    );
    let mut greatest = 0.0;
    for _ in 0..240 {
        rig.run(1);
        greatest = max(greatest, rig.joint_states[0].torque().length());
    }
    assert_near(greatest, 30.0, 0.03);
    assert!(
        (rig.coordinates(0).rotation * target.inverse())
            .to_scaled_axis()
            .length()
            < 1e-3
    );

    let near = Rotation::from_axis_angle(Vec3::Z, 0.2);
    let mut rig = Rig::with(
        limb,
        Vec3::X,
        &def.with_drive(Drive::new(near, 1.5, 0.0, f32::MAX)),
    );
    assert_near(
        rig.period(|rig| rig.coordinates(0).swing[1] - 0.2),
        1.0 / 1.5,
        4e-3,
    );
}

#[test]
fn the_reaction_is_the_weight_and_its_moment_from_either_side() {
    let weight = Vec3::Y * 7.0 * G;
    let mut rig = Rig::with(
        block(7.0, Vec3::ONE),
        Vec3::X * 2.0,
        &JointDef::fixed([Vec3::ZERO, Vec3::X * -2.0]),
    );
    let other = rig.add(block(7.0, Vec3::ONE), Vec3::X * 2.0);
    rig.join(
        [other, GROUND],
        &JointDef::fixed([Vec3::X * -2.0, Vec3::ZERO]),
    );
    rig.run(60);
    for (joint, sign) in rig.joint_states.iter().zip([1.0, -1.0]) {
        assert!(joint.force().abs_diff_eq(weight * sign, 0.01));
        assert!(
            joint
                .torque()
                .abs_diff_eq(Vec3::Z * 2.0 * weight.y * sign, 0.02)
        );
    }
}

#[test]
fn joined_bodies_in_free_flight_keep_their_momentum() {
    let anchors = [Vec3::X * 0.5, Vec3::X * -0.5];
    for def in [
        JointDef::fixed(anchors),
        JointDef::ball(anchors).with_swing_cone(0.5, 0.5),
        JointDef::hinge(anchors, [Vec3::Y; 2]).with_motor(2.0, 5.0),
        JointDef::slider(anchors, [Vec3::X; 2]).with_spring(0.3, 1.0, 0.1),
        JointDef::spring(anchors, 0.5, 1.0, 0.1),
    ] {
        let mut rig = Rig::new();
        let spinning = weightless(2.0, Vec3::ONE).with_angular_velocity(Vec3::new(1.0, 2.0, -1.0));
        let flying = weightless(5.0, Vec3::ONE).with_velocity(Vec3::new(0.0, 1.0, 0.5));
        let bodies = [rig.add(spinning, Vec3::ZERO), rig.add(flying, Vec3::X)];
        rig.join(bodies, &def);
        let angular = rig.angular_momentum(1) + rig.angular_momentum(2);
        rig.run(300);
        let linear = rig.bodies[1].velocity * 2.0 + rig.bodies[2].velocity * 5.0;
        assert!(linear.abs_diff_eq(flying.velocity * 5.0, 1e-3), "{linear}");
        let later = rig.angular_momentum(1) + rig.angular_momentum(2);
        assert!(
            later.abs_diff_eq(angular, 0.005 * angular.length()),
            "{later} was {angular}"
        );
    }
}

#[test]
fn a_weight_that_is_whirled_fast_keeps_its_radius_and_its_speed() {
    for def in [arm(), JointDef::ball([Vec3::ZERO, -Vec3::X])] {
        let body = weightless(1.0, Vec3::splat(0.3))
            .with_velocity(Vec3::Y * 30.0)
            .with_angular_velocity(Vec3::Z * 30.0);
        let mut rig = Rig::with(body, Vec3::X, &def);
        rig.run(300);
        assert!(
            rig.coordinates(0).distance < 0.01,
            "{:?}",
            rig.coordinates(0)
        );
        assert_near(rig.bodies[1].angular_velocity.z, 30.0, 0.5);
    }
}

#[test]
fn a_fast_wheel_holds_its_axle_under_a_load_whichever_body_is_first() {
    // A lock is a spring of 0.28 times the rate of sub-steps, on the wheel's inertia about a diameter.
    let stiffness = libm::powf(TAU * 0.28 * 4.0 / STEP, 2.0) * 20.0 * (0.36 + 0.04) / 12.0;
    for load in [100.0, 3_000.0] {
        let wheel = block(20.0, [0.6, 0.6, 0.2])
            .with_angular_velocity(Vec3::Z * 200.0)
            .with_torque(Vec3::X * load)
            .with_gyroscopic(true);
        for bodies in [[GROUND, 1], [1, GROUND]] {
            let mut rig = Rig::new();
            rig.add(wheel, Vec3::ZERO);
            rig.join(bodies, &hinge());
            rig.run(300);
            let tilt = (rig.bodies[1].rotation * Vec3::Z).distance(Vec3::Z);
            assert!(tilt < 2.0 * load / stiffness, "{tilt} under {load} N m");
            assert!(rig.coordinates(0).distance < 1e-3);
            // It drags less than a ball bearing, whose friction is a thousandth of its load or more.
            let drag = 1.2 * (200.0 - rig.bodies[1].angular_velocity.z) / (300.0 * STEP);
            assert_near(drag, 0.0, 1e-3 * load);
        }
    }
}

#[test]
fn a_chain_carries_a_hundred_times_a_link() {
    for length in [0.2, 1.0] {
        let mut rig = Rig::new();
        rig.settings.substeps = 16;
        let end = Vec3::Y * 0.5 * length;
        for link in 0..=20 {
            let body = if link < 20 {
                block(1.0, [0.05, length, 0.05])
            } else {
                block(100.0, Vec3::splat(length))
            };
            let body = rig.add(body, Vec3::Y * -length * (link as f32 + 0.5));
            rig.join(
                [link, body],
                &JointDef::ball([if link == 0 { Vec3::ZERO } else { -end }, end]),
            );
        }
        // A nudge, which would grow into thrashing if the chain were not stable.
        rig.bodies[10].velocity.x = 0.2;
        let fastest = |rig: &Rig| {
            rig.bodies
                .iter()
                .map(|body| body.velocity.length())
                .fold(0.0, max)
        };
        let mut while_settling = 0.0;
        for _ in 0..300 {
            rig.run(1);
            while_settling = max(while_settling, fastest(&rig));
        }
        assert!(while_settling < 1.0);
        for _ in 0..300 {
            rig.run(1);
            let stretch: f32 = (0..=20).map(|joint| rig.coordinates(joint).distance).sum();
            assert!(stretch < 0.02 * 20.0 * length, "{stretch} m");
            assert!(fastest(&rig) < while_settling);
        }
        // The waves run on, as nothing damps them. This is critical damping for the longer chain.
        for body in &mut rig.bodies[1..] {
            (body.linear_damping, body.angular_damping) = (1.4, 1.4);
        }
        rig.run(600);
        assert!(fastest(&rig) < 1e-3, "{} m/s", fastest(&rig));
        assert_near(rig.joint_states[0].force().y, 120.0 * G, 0.02 * 120.0 * G);
    }
}

#[test]
fn a_chain_that_is_wrenched_far_apart_settles_again() {
    let (end, ball) = (
        Vec3::Y * 0.25,
        JointDef::ball([Vec3::Y * -0.25, Vec3::Y * 0.25]),
    );
    for def in [
        ball,
        ball.with_axes([Vec3::Y; 2])
            .with_swing_cone(0.3, 0.3)
            .with_twist_limits(-0.2, 0.2),
        JointDef::hinge([-end, end], [Vec3::Z; 2]),
        JointDef::fixed([-end, end]),
    ] {
        let mut rig = Rig::new();
        for link in 0..20 {
            let body = block(1.0, [0.05, 0.5, 0.05]).with_gyroscopic(true);
            let body = rig.add(body, end * -2.0 * (link + 1) as f32);
            rig.join([link, body], &def);
        }
        (rig.bodies[20].velocity.x, rig.bodies[10].velocity.z) = (150.0, 150.0);
        rig.run(400);
        assert!(
            (0..20).all(|joint| rig.coordinates(joint).distance < 0.03),
            "{def:?}"
        );
    }
}

#[test]
fn a_kinematic_body_carries_what_is_fixed_to_it_and_a_still_one_lends_its_rotation() {
    let mut rig = Rig::new();
    let carrier = rig.add(
        Body::STILL
            .with_velocity(Vec3::X)
            .with_angular_velocity(Vec3::Y * 2.0),
        Vec3::ZERO,
    );
    let load = rig.add(block(5.0, Vec3::ONE), Vec3::Z);
    rig.join([load, carrier], &JointDef::fixed([Vec3::ZERO, Vec3::Z]));
    rig.run(100);
    assert_eq!(rig.bodies[carrier].velocity, Vec3::X);
    assert!(
        rig.pose(carrier)
            .to_world(Vec3::Z)
            .distance(rig.positions[load])
            < 1e-3
    );

    let mut rig = Rig::with(
        block(5.0, Vec3::ONE),
        Vec3::X,
        &JointDef::fixed([Vec3::X, Vec3::ZERO]),
    );
    rig.joint_links[0].still_rotation = Rotation::from_axis_angle(Vec3::Y, PI / 2.0);
    rig.run(60);
    assert!(rig.positions[1].as_vec3().abs_diff_eq(-Vec3::Z, 1e-3));
    assert!((rig.bodies[1].rotation * Vec3::X).abs_diff_eq(-Vec3::Z, 1e-3));
}

#[test]
fn a_hinge_swings_as_well_on_a_body_that_is_locked_to_its_plane() {
    let period = |locks| {
        let mut rig = Rig::with(
            block(2.0, Vec3::splat(0.3)).with_locks(locks),
            Vec3::X,
            &arm(),
        );
        let period = rig.period(|rig| rig.positions[1].x as f32);
        assert!(rig.coordinates(0).distance < 1e-3);
        period
    };
    assert_near(period(Locks::PLANE_XY), period(Locks::NONE), 1e-3);
}
