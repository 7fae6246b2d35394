//! Characters push, and are pushed.

use sinew_physics::{
    BodyDef, CharacterInput, ColliderDef, Movement, Pose, Shape, Template, VehicleDef,
};

use crate::scenes::{assert_near, body};
use crate::stage::{RADIUS, SKIN, Stage, block, floor, ramp, walker};

fn crate_of(mass: f32, x: f64) -> BodyDef {
    body([x, 0.5, 0.0], Shape::cuboid([0.5; 3])).with_mass(mass)
}

#[test]
fn it_pushes_what_its_force_can_slide_no_faster_than_it_walks() {
    // 500 N slides 85 kg at a friction of 0.6.
    for (mass, slides) in [
        (0.5, true),
        (40.0, true),
        (75.0, true),
        (95.0, false),
        (5_000.0, false),
    ] {
        let mut stage = Stage::new(&[crate_of(mass, 1.0), floor()], &walker([2.0, 0.0, 0.0]));
        stage.watch(240, |stage| {
            assert!(
                stage.body(0).velocity().length() < 2.05,
                "{mass} {}",
                stage.body(0).velocity()
            );
        });
        let moved = stage.body(0).position().x - 1.0;
        assert!(
            if slides { moved > 4.0 } else { moved < 0.01 },
            "{mass} {moved}"
        );
        assert!(stage.at().x < moved + 0.5 - RADIUS);
    }
}

#[test]
fn on_ice_a_body_speeds_up_by_force_over_mass() {
    let mut heavy = crate_of(1_000.0, 0.5 + RADIUS + SKIN);
    heavy.colliders[0].material.friction = 0.0;
    let mut stage = Stage::new(&[heavy, floor()], &walker([3.0, 0.0, 0.0]));
    stage.run(120);
    assert_near(stage.body(0).velocity().x, 2.0 * 500.0 / 1_000.0, 0.03);
}

#[test]
fn it_does_not_crush_a_light_body_into_a_wall() {
    let level = [
        crate_of(10.0, 1.0),
        floor(),
        block([4.0, 0.0, -5.0], [4.02, 3.0, 5.0]),
    ];
    let mut stage = Stage::new(&level, &walker([8.0, 0.0, 0.0]));
    stage.run(180);
    assert_near(stage.body(0).position().x, 3.5, 5e-3);
    assert_near(stage.body(0).position().y, 0.5, 5e-3);
    assert_near(
        stage.body(0).position().x - 0.5 - stage.at().x - RADIUS,
        SKIN,
        5e-4,
    );
}

#[test]
fn a_heavy_body_shares_its_momentum_and_a_light_one_bounces_off() {
    let flying = |mass: f32| {
        let collider = ColliderDef::new(Shape::sphere(0.3)).with_restitution(0.8);
        body([-2.0, 1.0, 0.0], collider)
            .with_mass(mass)
            .with_gravity_scale(0.0)
            .with_velocity([10.0, 0.0, 0.0])
    };
    let mut stage = Stage::new(&[flying(320.0), floor()], &walker([0.0; 3]));
    while stage.me().velocity().x == 0.0 {
        assert!(stage.run(1).x < 1.0 && stage.world.tick() < 20);
    }
    assert_near(stage.me().velocity().x, 8.0, 0.01);
    assert_near(stage.body(0).velocity().x, 8.0, 0.01);
    assert_near(stage.world.events().bumps()[0].speed, 10.0, 0.01);
    // It then brakes them both with 80 kg × 50 m/s².
    assert_near(stage.run(120).x, 400.0 * 64.0 / (2.0 * 4_000.0), 0.3);

    let afloat = Movement::default()
        .with_gravity_scale(0.0)
        .with_air_acceleration(0.0);
    let mut stage = Stage::new(&[flying(320.0)], &walker([0.0; 3]).with_movement(afloat));
    let from = stage.run(30);
    assert_near(stage.run(60).x - from.x, 8.0, 0.05);
    assert_near(stage.body(0).velocity().x, 8.0, 0.05);

    let mut stage = Stage::new(&[flying(0.5), floor()], &walker([0.0; 3]));
    assert_near(stage.run(30).x, 0.0, 2e-3);
    assert_near(stage.body(0).velocity().x, -8.0, 0.2);
}

#[test]
fn a_body_rests_on_its_head_and_falls_when_it_walks_away() {
    let hat =
        body([0.0, 2.1, 0.0], Shape::cuboid([0.2; 3])).with_locks(sinew_physics::Locks::ROTATION);
    let mut stage = Stage::new(&[hat, floor()], &walker([0.0; 3]));
    assert_near(stage.run(120).y, SKIN, 1e-3);
    assert_near(stage.body(0).position().y, 2.0 + SKIN, 3e-3);
    assert!(stage.body(0).is_asleep());
    stage.wish(CharacterInput::walk([3.0, 0.0, 0.0]));
    stage.run(120);
    assert_near(stage.body(0).position().y, 0.2, 3e-3);
}

#[test]
fn a_piston_pushes_it_and_crushes_it_but_never_through_a_wall() {
    for speed in [1.0, 30.0] {
        let piston = BodyDef::kinematic()
            .with_position([-1.0, 1.0, 0.0])
            .with_velocity([speed, 0.0, 0.0])
            .with_collider(Shape::cuboid([0.05, 3.0, 3.0]));
        let mut stage = Stage::new(
            &[piston, floor(), block([3.0, 0.0, -5.0], [3.01, 9.0, 5.0])],
            &walker([0.0; 3]),
        );
        let mut crushed = false;
        stage.watch((360.0 / speed) as u32, |stage| {
            let face = stage.body(0).position().x + 0.05;
            if face > -0.3 && face < 2.3 {
                assert_near(stage.at().x, face + RADIUS + SKIN, 1e-3);
                assert!(!stage.me().is_crushed());
            }
            assert!(stage.at().x < 3.0 - RADIUS && stage.at().y > 0.0);
            crushed |= stage.me().is_crushed();
        });
        assert!(crushed);
    }
}

#[test]
fn equals_stop_one_another_and_the_stronger_shoves() {
    for (force, speed) in [(500.0, 0.0), (2_000.0, 1.5)] {
        let mut stage = Stage::new(
            &[floor()],
            &walker([2.0, 0.0, 0.0]).with_movement(Movement::default().with_push_force(force)),
        );
        let other = stage
            .world
            .add_character(&walker([0.0; 3]).with_position([1.0, SKIN, 0.0]))
            .unwrap();
        let there = |stage: &Stage| stage.world.character(other).unwrap().position();
        stage.run(60);
        let from = there(&stage);
        stage.watch(60, |stage| {
            assert!(there(stage).distance(stage.at()) > 2.0 * RADIUS);
        });
        assert_near(there(&stage).x - from.x, speed, 0.05);
    }
}

#[test]
fn characters_that_begin_in_one_place_part() {
    let mut stage = Stage::new(&[floor()], &walker([0.0; 3]));
    for _ in 0..3 {
        stage.world.add_character(&walker([0.0; 3])).unwrap();
    }
    stage.run(120);
    let places: Vec<_> = stage
        .world
        .characters()
        .map(|character| character.position())
        .collect();
    for (index, a) in places.iter().enumerate() {
        assert_near(a.y, SKIN, 1e-3);
        assert!(
            places[..index]
                .iter()
                .all(|b| a.distance(*b) > 2.0 * RADIUS - 0.01),
            "{places:?}"
        );
    }
}

#[test]
fn what_leans_on_it_does_not_drive_it_off() {
    for (mass, wish) in [(1.0, 0.0), (100.0, 0.0), (1_000.0, 0.0), (1_000.0, 1.0)] {
        let ball = body([0.9, 0.65, 0.0], Shape::sphere(0.5)).with_mass(mass);
        let level = [
            ball.with_can_sleep(false),
            ramp([0.0; 3], 0.1),
            block([-9.0, 0.0, 0.5], [9.0, 3.0, 1.0]),
        ];
        let mut stage = Stage::new(&level, &walker([wish, 0.0, 0.0]));
        let from = stage.run(180);
        assert_near(stage.run(300).distance(from), 0.0, 2e-3);
    }
}

#[test]
fn a_car_knocks_it_along_and_does_not_pass_through_it() {
    let mut stage = Stage::new(&[floor()], &walker([0.0; 3]));
    let mut car = Template::car(VehicleDef::default());
    car.bodies[0].velocity.z = 15.0;
    let spawned = stage.world.spawn(&car, Pose::at([0.0, 0.52, -6.0]));
    let car = spawned.unwrap().bodies[0];
    let end = stage.watch(90, |stage| {
        let bumper = stage.world.body(car).unwrap().position().z + 2.05;
        assert!(stage.at().z - RADIUS > bumper - 0.02 && stage.at().y > 0.0);
    });
    assert!(end.z > 10.0);
}

#[test]
fn a_correction_that_leans_a_body_on_it_does_not_drive_it_off() {
    let leaning = |start: f64| {
        let slab = crate_of(25.0, start)
            .with_gravity_scale(0.0)
            .with_position([start, 1.0, 0.0]);
        let mut stage = Stage::new(
            &[
                slab,
                BodyDef::fixed().with_position([0.0, 1.0, 0.0]),
                floor(),
            ],
            &walker([0.0; 3]),
        );
        let spring = sinew_physics::JointDef::slider([[0.0; 3]; 2], [[1.0, 0.0, 0.0]; 2])
            .with_spring(0.0, 0.15, 1.0);
        stage
            .world
            .add_joint([stage.bodies[1], stage.bodies[0]], &spring)
            .unwrap();
        stage
    };
    let (mut server, mut client) = (leaning(0.85), leaning(0.83));
    server.run(240);
    client.run(1);
    assert!(server.body(0).is_asleep());
    for id in [server.id, server.bodies[0]] {
        client
            .world
            .set_body_state(id, &server.world.body_state(id).unwrap())
            .unwrap();
    }
    client.run(60);
    assert!(
        client.at().distance(server.at()) < 0.001,
        "{} is not {}",
        client.at(),
        server.at()
    );
}
