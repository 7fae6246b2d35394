//! Characters on things that move.

use sinew_physics::{
    Axis, BodyDef, CharacterInput, ColliderDef, DVec3, JointDef, Pose, Rotation, Shape, Vec3,
};

use crate::scenes::{assert_near, body};
use crate::stage::{SKIN, Stage, block, floor, walker};

fn deck() -> BodyDef {
    BodyDef::kinematic()
        .with_position([0.0, -0.1, 0.0])
        .with_collider(Shape::cuboid([4.0, 0.1, 4.0]))
}

fn gap(stage: &Stage) -> f64 {
    stage.at().y - stage.body(0).position().y - 0.1
}

#[test]
fn the_gap_under_its_feet_holds_on_a_lift_that_goes_up_and_down_for_a_minute() {
    for by_target in [false, true] {
        let mut stage = Stage::new(&[deck()], &walker([0.0; 3]));
        stage.run(5);
        for tick in 0..3_600 {
            let (lift, speed) = (
                stage.bodies[0],
                if tick / 150 % 2 == 0 { 2.0 } else { -2.0 },
            );
            if by_target {
                stage
                    .world
                    .set_target(
                        lift,
                        Pose::at(stage.body(0).position() + DVec3::Y * (speed / 60.0)),
                    )
                    .unwrap();
            } else {
                stage
                    .world
                    .set_velocity(lift, DVec3::Y.as_vec3() * speed as f32)
                    .unwrap();
            }
            stage.run(1);
            assert_near(gap(&stage), SKIN, 1e-3);
            assert_near(stage.me().ground().unwrap().velocity.y, speed, 1e-3);
        }
    }
}

#[test]
fn a_turntable_takes_it_round_and_turns_it() {
    let mut stage = Stage::new(
        &[deck().with_angular_velocity([0.0, 1.5, 0.0])],
        &walker([0.0; 3]).with_position([3.0, SKIN, 0.0]),
    );
    stage.run(30);
    let seen = |stage: &Stage| stage.body(0).pose().inverse_mul(&stage.me().pose());
    let start = seen(&stage);
    stage.run(600);
    assert!(seen(&stage).translation.distance(start.translation) < 1e-3);
    assert!((seen(&stage).rotation * Vec3::X).distance(start.rotation * Vec3::X) < 1e-3);
}

#[test]
fn it_walks_and_jumps_in_a_fast_cabin_as_on_land() {
    let wall = ColliderDef::new(Shape::cuboid([0.1, 3.0, 4.0]))
        .with_offset(sinew_physics::Transform::at([2.1, 3.0, 0.0]));
    let mut stage = Stage::new(&[deck().with_collider(wall)], &walker([0.0; 3]));
    stage.run(3);
    stage
        .world
        .set_velocity(stage.bodies[0], [25.0, 1.0, 0.0])
        .unwrap();
    stage.run(3);
    stage.wish(CharacterInput::default().with_jump(4.0));
    stage.run(1);
    stage.wish(CharacterInput::default());
    stage.run(24);
    assert_near(gap(&stage), SKIN + 16.0 / 19.62, 5e-3);
    let aboard = |stage: &Stage| stage.at().x - stage.body(0).position().x;
    stage.run(40);
    assert_near(aboard(&stage), 0.0, 1e-3);
    stage.wish(CharacterInput::walk([3.0, 0.0, 0.0]));
    stage.run(60);
    assert_near(aboard(&stage), 1.69, 1e-3);
    assert_near(gap(&stage), SKIN, 1e-3);
}

#[test]
fn a_conveyor_carries_it_and_it_can_walk_against_that() {
    let mut belt = floor();
    belt.colliders[0].surface_velocity = Vec3::new(1.5, 0.0, 0.0);
    let mut stage = Stage::new(&[belt], &walker([0.0; 3]));
    let from = stage.run(30);
    assert_near(stage.run(60).x - from.x, 1.5, 1e-3);
    stage.wish(CharacterInput::walk([-1.5, 0.0, 0.0]));
    let from = stage.run(30);
    assert_near(stage.run(60).x - from.x, 0.0, 1e-3);
}

#[test]
fn a_wall_sweeps_it_off_a_platform_that_passes_under() {
    let level = [
        deck().with_velocity([3.0, 0.0, 0.0]),
        block([1.0, 0.05, -5.0], [1.01, 9.0, 5.0]),
    ];
    let end =
        Stage::new(&level, &walker([0.0; 3])).watch(150, |stage| assert!(stage.at().x < 0.691));
    assert!(end.y < -1.0);
}

#[test]
fn it_weighs_on_a_sprung_platform_stays_on_it_as_it_bounces_and_lets_it_sleep() {
    for mass in [20.0, 80.0, 1_000.0] {
        let plate = body([0.0, -0.1, 0.0], Shape::cuboid([2.0, 0.1, 2.0]))
            .with_mass(mass)
            .with_gravity_scale(0.0);
        let mut stage = Stage::new(
            &[plate, BodyDef::fixed()],
            &walker([0.0; 3]).with_position([0.0, 0.3, 0.0]),
        );
        let slide = [
            Axis::LOCKED,
            Axis::FREE.with_spring(0.0, 2.0, 0.5),
            Axis::LOCKED,
        ];
        let joint = JointDef::fixed([[0.0, -0.1, 0.0], [0.0; 3]]).with_linear(slide);
        stage
            .world
            .add_joint([stage.bodies[1], stage.bodies[0]], &joint)
            .unwrap();
        stage.run(20);
        stage.watch(600, |stage| assert_near(gap(stage), SKIN, 1e-3));
        let sag = 80.0 * 9.81 / (f64::from(mass) * libm::pow(2.0 * std::f64::consts::TAU, 2.0));
        assert_near(-0.1 - stage.body(0).position().y, sag, 0.05 * sag);
        assert!(
            stage.body(0).is_asleep() && stage.me().is_resting(),
            "{mass}"
        );

        stage.world.remove_body(stage.id).unwrap();
        crate::scenes::run(&mut stage.world, 120);
        assert_near(stage.body(0).position().y, -0.1, 1e-3);
    }
}

#[test]
fn it_tips_a_seesaw_by_walking_over_it() {
    let plank = body([0.0, 0.5, 0.0], Shape::cuboid([3.0, 0.05, 1.0]))
        .with_mass(30.0)
        .with_rotation(Rotation::from_axis_angle(Vec3::Z, 0.15));
    let mut stage = Stage::new(
        &[plank, floor()],
        &walker([1.5, 0.0, 0.0]).with_position([-4.0, SKIN, 0.0]),
    );
    let hinge =
        JointDef::hinge([[0.0, 1.0, 0.0], [0.0; 3]], [Vec3::Z; 2]).with_collide_connected(true);
    stage
        .world
        .add_joint([stage.bodies[1], stage.bodies[0]], &hinge)
        .unwrap();
    let tilt = |stage: &Stage| (stage.body(0).rotation() * Vec3::X).y;
    stage.run(130);
    assert_near(tilt(&stage), 0.15, 0.01);
    stage.run(130);
    assert_near(tilt(&stage), -0.15, 0.01);
    assert_near(stage.run(90).y, SKIN, 1e-3);
}

#[test]
fn it_falls_with_a_plank_as_a_stone_does_and_does_not_drive_that_through_the_floor() {
    let plank = body([0.0, 5.0, 0.0], Shape::cuboid([1.0, 0.02, 1.0])).with_mass(2.0);
    let thin = BodyDef::fixed().with_collider(crate::scenes::terrain(4, 2.0, |_, _| 0.0));
    let mut stage = Stage::new(
        &[plank, thin],
        &walker([0.0; 3]).with_position([0.0, 5.02 + SKIN, 0.0]),
    );
    assert_near(stage.run(45).y, 5.03 - 0.5 * 9.81 * 0.75 * 0.75, 0.1);
    assert_near(stage.run(180).y, 0.04 + SKIN, 4e-3);
    assert_near(stage.body(0).position().y, 0.02, 4e-3);
}
