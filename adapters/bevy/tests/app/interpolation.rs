//! What is shown between steps, and that showing it changes nothing.

use bevy_time::{Time, Virtual};

use crate::game::*;

/// A ball that goes a quarter of a metre, and turns a quarter of a radian, in each step.
fn flying(game: &mut Game) -> Entity {
    let velocity = Velocity {
        linear: 16.0 * Vec3::X,
        angular: 16.0 * Vec3::Y,
    };
    game.spawn((RigidBody::dynamic(), ball(), velocity))
}

#[test]
fn a_body_is_shown_one_step_behind_at_an_even_pace() {
    let mut game = Game::weightless();
    let (smooth, exact) = (flying(&mut game), flying(&mut game));
    game.entity(exact)
        .insert((NoInterpolation, at(0.0, 5.0, 0.0)));
    game.run(1);
    for quarter in 1..12_u8 {
        game.frame(0.25);
        let gone = f32::from(quarter) / 16.0;
        assert_near(game.shown(smooth), [gone, 0.0, 0.0], 1e-5);
        let turned = game.get::<Transform>(smooth).rotation.to_scaled_axis();
        assert_near(turned, [0.0, gone, 0.0], 0.01);
        assert_eq!(game.shown(exact), game.position(exact));
    }
}

#[test]
fn a_teleport_is_not_smeared_and_a_turn_does_not_drag_a_body_back() {
    let mut game = Game::weightless();
    let body = flying(&mut game);
    game.frame(2.5);
    game.edit::<Transform>(body).rotation = Quat::IDENTITY;
    game.frame(0.25);
    assert_near(game.position(body), [0.5, 0.0, 0.0], 1e-5);
    assert_near(game.shown(body), [0.4375, 0.0, 0.0], 1e-5);
    assert_eq!(game.get::<Transform>(body).rotation, Quat::IDENTITY);

    game.edit::<Transform>(body).translation = 50.0 * Vec3::Z;
    game.frame(0.125);
    assert_eq!(game.shown(body), 50.0 * Vec3::Z);
    game.frame(0.625);
    assert_near(game.shown(body), [0.125, 0.0, 50.0], 1e-5);
}

#[test]
fn a_kinematic_body_that_fixed_systems_move_is_interpolated_and_never_drifts() {
    let mut game = Game::new();
    let body = game.spawn(RigidBody::kinematic());
    game.0
        .add_systems(FixedUpdate, move |mut transforms: Query<&mut Transform>| {
            transforms.get_mut(body).unwrap().translation.x += 0.25;
        });
    (0..54).for_each(|_| game.frame(0.75));
    assert_eq!(game.shown(body).x, 39.5 * 0.25);
    assert_near(game.position(body), [10.0, 0.0, 0.0], 1e-5);
    assert_near(game.get::<Velocity>(body).linear, [16.0, 0.0, 0.0], 1e-3);
}

#[test]
fn bodies_stand_still_while_the_step_is_switched_off() {
    #[derive(Resource)]
    struct Paused;
    for is_all_off in [false, true] {
        let mut game = Game::weightless();
        let running = || not(resource_exists::<Paused>);
        game.0
            .configure_sets(FixedPostUpdate, SinewSystems::Step.run_if(running()));
        if is_all_off {
            game.0
                .configure_sets(FixedFirst, SinewSystems::Prepare.run_if(running()))
                .configure_sets(FixedPostUpdate, SinewSystems::Sync.run_if(running()));
        }
        let body = flying(&mut game);
        game.run(4);
        game.0.insert_resource(Paused);
        game.run(1);
        for _ in 0..5 {
            game.frame(0.375);
            assert_near(game.shown(body), [1.0, 0.0, 0.0], 1e-5);
        }
    }
}

#[test]
fn paused_time_holds_what_is_shown_and_slowed_time_slows_it() {
    fn time(game: &mut Game) -> &mut Time<Virtual> {
        game.world().resource_mut::<Time<Virtual>>().into_inner()
    }
    let mut game = Game::weightless();
    let body = flying(&mut game);
    game.frame(2.5);
    time(&mut game).pause();
    let wall = game.spawn((cube(), at(0.0, 0.0, 9.0)));
    game.run(3);
    assert_near(game.shown(body), [0.375, 0.0, 0.0], 1e-5);
    assert_eq!(game.below(0.0, 9.0).unwrap().body, wall);

    time(&mut game).unpause();
    time(&mut game).set_relative_speed(0.25);
    game.run(4);
    assert_near(game.shown(body), [0.625, 0.0, 0.0], 1e-5);
}

#[test]
fn the_rate_of_frames_changes_no_bit() {
    // It steers by the transforms that it reads, and spawns and despawns on both sides of the step.
    fn play(
        mut commands: Commands,
        mut bodies: Query<(Entity, &Transform, &mut Velocity)>,
        mut calls: Local<u32>,
    ) {
        *calls += 1;
        for (entity, transform, mut velocity) in &mut bodies {
            velocity.linear -= 0.1 * transform.translation;
            if transform.translation.y < 0.6 {
                commands.entity(entity).despawn();
            }
        }
        if calls.is_multiple_of(5) {
            commands.spawn((
                RigidBody::dynamic(),
                cube(),
                at(0.05 * *calls as f32, 2.0, 0.0),
            ));
        }
    }
    let hashes = [(1.0, 48), (0.375, 128), (4.0, 12)].map(|(length, frames)| {
        let (mut game, _) = Game::on_floor();
        game.0
            .add_systems(FixedUpdate, play)
            .add_systems(FixedLast, play);
        (0..frames).for_each(|_| game.frame(length));
        let world = game.physics().world();
        assert_eq!(world.tick(), 48);
        assert!((3..19).contains(&world.counts().bodies));
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
