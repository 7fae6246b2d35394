//! Bodies, and the edits that a game makes to them.

use sinew_physics::BodyDef;

use crate::game::*;

#[test]
fn a_pile_on_bevys_threads_has_the_bits_of_one_built_by_hand_on_one() {
    let (mut game, _) = Game::on_floor();
    let mut world = sinew_physics::World::new();
    world
        .add_body(&BodyDef::fixed().with_collider(Shape::plane()))
        .unwrap();
    let pairs: Vec<_> = (0..40_u8)
        .map(|count| {
            let [x, y] = [
                1.1 * f32::from(count % 10) + 0.01 * f32::from(count),
                0.6 + 1.1 * f32::from(count / 10),
            ];
            let def = BodyDef::dynamic().with_position([x.into(), y.into(), 0.0]);
            let id = world.add_body(&def.with_collider(cube().0)).unwrap();
            (
                game.spawn((RigidBody::dynamic(), cube(), at(x, y, 0.0))),
                id,
            )
        })
        .collect();
    game.run(40);
    (0..40).for_each(|_| world.step(STEP).unwrap());
    assert!(bevy_tasks::ComputeTaskPool::get().thread_num() > 1);
    for (entity, id) in pairs {
        assert_eq!(game.body(entity).pose(), world.body(id).unwrap().pose());
    }
}

#[test]
fn velocity_goes_both_ways_and_an_impulse_is_not_overwritten() {
    let mut game = Game::weightless();
    let body = game.spawn((
        RigidBody::dynamic().with_mass(2.0),
        ball(),
        Velocity::linear(Vec3::X),
    ));
    game.run(64);
    assert_near(game.position(body), [1.0, 0.0, 0.0], 1e-4);

    game.physics_mut()
        .apply_impulse(body, 4.0 * Vec3::Y)
        .unwrap();
    game.edit::<Velocity>(body).angular = Vec3::Z;
    game.run(1);
    assert_near(game.get::<Velocity>(body).linear, [1.0, 2.0, 0.0], 1e-5);
    assert_near(game.get::<Velocity>(body).angular, [0.0, 0.0, 1.0], 1e-5);

    game.physics_mut().add_force(body, 128.0 * Vec3::Z).unwrap();
    game.run(2);
    assert_near(game.get::<Velocity>(body).linear, [1.0, 2.0, 1.0], 1e-5);
}

#[test]
fn a_body_at_rest_sleeps_and_its_components_are_left_alone() {
    let (mut game, _) = Game::on_floor();
    let body = game.spawn((RigidBody::dynamic(), cube(), at(0.0, 0.6, 0.0)));
    game.run(80);
    assert!(game.body(body).is_asleep());
    assert_eq!(*game.get::<Velocity>(body), Velocity::default());
    assert_eq!(game.shown(body), game.position(body));

    let changed = |game: &mut Game| {
        game.entity(body)
            .get_ref::<Transform>()
            .unwrap()
            .last_changed()
    };
    let before = changed(&mut game);
    // Marking a component as changed is not changing it.
    game.edit::<RigidBody>(body);
    game.run(3);
    assert_eq!(changed(&mut game), before);
    assert!(game.body(body).is_asleep());
}

#[test]
fn a_body_changes_kind_and_settings_in_place() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::dynamic(), cube()));
    game.run(10);
    let (id, stopped) = (game.body(body).id(), game.position(body));
    game.edit::<RigidBody>(body).kind = BodyKind::Static;
    game.run(10);
    assert_eq!((game.position(body), game.shown(body)), (stopped, stopped));
    assert_eq!(*game.get::<Velocity>(body), Velocity::default());

    let wanted = RigidBody::dynamic().with_gravity_scale(-1.0).with_mass(3.0);
    game.entity(body)
        .insert(wanted.with_locks(Locks::UPRIGHT).with_bullet(true));
    game.run(64);
    assert_near(game.get::<Velocity>(body).linear, [0.0, 9.81, 0.0], 1e-3);
    let now = game.body(body);
    assert_eq!(
        (now.id(), now.locks(), now.is_bullet()),
        (id, Locks::UPRIGHT, true)
    );
    assert!((now.mass().unwrap() - 3.0).abs() < 1e-5);
}

#[test]
fn a_kinematic_platform_carries_a_crate_unless_it_is_teleported() {
    let mut game = Game::new();
    let slab = Collider::new(Shape::cuboid([2.0, 0.5, 2.0]));
    let platform = game.spawn((RigidBody::kinematic(), slab));
    let load = game.spawn((RigidBody::dynamic(), cube(), at(0.0, 1.0, 0.0)));
    // A frame is shorter than a step, and each adds to what is shown.
    for _ in 0..128 {
        game.edit::<Transform>(platform).translation.x += 1.0 / 128.0;
        game.frame(0.5);
    }
    assert_eq!(game.shown(platform), Vec3::X);
    assert!(game.position(load).x > 0.85);

    game.edit::<Transform>(platform).translation.y = 20.0;
    game.physics_mut().teleport(platform);
    game.run(2);
    assert_eq!(game.position(platform), Vec3::new(1.0, 20.0, 0.0));
    assert!(game.position(load).y < 1.0);
}

#[test]
fn a_body_under_a_moved_turned_scaled_or_mirrored_parent_is_shown_where_it_is() {
    for scale in [Vec3::ONE, Vec3::splat(2.0), Vec3::new(1.0, 1.0, -1.0)] {
        let mut game = Game::weightless();
        let turned = Quat::from_rotation_z(0.7);
        let parent = game.spawn(at(5.0, 0.0, 0.0).with_rotation(turned).with_scale(scale));
        let velocity = Velocity {
            linear: Vec3::Z,
            angular: Vec3::X,
        };
        let body = (RigidBody::dynamic(), cube(), velocity, NoInterpolation);
        let body = game.spawn((body, at(1.0, 2.0, 3.0), ChildOf(parent)));
        game.frame(0.0);
        let start = *game.get::<GlobalTransform>(body);
        assert_near(game.position(body), start.translation().into(), 1e-5);

        game.run(64);
        assert_near(
            game.shown(body),
            (start.translation() + Vec3::Z).into(),
            1e-4,
        );
        let axis = |it: &GlobalTransform| it.affine().transform_vector3(Vec3::Y);
        let expected = Quat::from_rotation_x(1.0) * axis(&start);
        assert_near(axis(game.get(body)), expected.into(), 1e-3);

        let before = game.position(body);
        game.edit::<Transform>(parent).translation.y += 10.0;
        game.frame(0.0);
        assert_near(game.position(body) - before, [0.0, 10.0, 0.0], 1e-4);
    }
}

#[test]
fn a_body_under_another_keeps_its_own_course() {
    let mut game = Game::weightless();
    let spinning = Velocity {
        linear: Vec3::X,
        angular: Vec3::Y,
    };
    let parent = game.spawn((RigidBody::dynamic(), ball(), spinning));
    let child = (
        RigidBody::dynamic(),
        ball(),
        at(0.0, 3.0, 3.0),
        Velocity::linear(Vec3::Y),
    );
    let child = game.spawn((child, ChildOf(parent)));
    let still = game.spawn((
        RigidBody::fixed(),
        ball(),
        at(0.0, 3.0, -3.0),
        ChildOf(child),
    ));
    game.run(64);
    game.frame(0.5);
    assert_near(game.position(child), [0.0, 4.0, 3.0], 1e-4);
    assert_near(game.shown(child), [0.0, 4.0 - 0.5 * STEP, 3.0], 1e-4);
    assert_eq!(game.position(still), Vec3::new(0.0, 6.0, 0.0));
    assert_near(game.shown(still), [0.0, 6.0, 0.0], 1e-4);
}

#[test]
fn a_slow_body_far_from_the_origin_moves_by_less_than_a_transform_can_hold() {
    let mut game = Game::weightless();
    let body = (
        RigidBody::dynamic(),
        ball(),
        Velocity::linear(0.1 * Vec3::X),
    );
    let body = game.spawn((body, at(100_000.0, 0.0, 0.0)));
    game.run(64);
    assert!((game.body(body).position().x - 100_000.1).abs() < 1e-5);
}

#[test]
fn an_impulse_adds_to_a_velocity_that_is_written_in_the_same_step() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::dynamic().with_mass(2.0), ball()));
    game.run(1);
    let physics = game.physics_mut();
    physics.apply_impulse(body, 4.0 * Vec3::Y).unwrap();
    physics.apply_angular_impulse(body, 0.2 * Vec3::Y).unwrap();
    // It is written in two frames, of which only the second has a step.
    for speed in [1.0, 3.0] {
        let velocity = game.edit::<Velocity>(body);
        (velocity.linear.x, velocity.angular.x) = (speed, speed);
        game.frame(0.5);
    }
    assert_near(game.get::<Velocity>(body).linear, [3.0, 2.0, 0.0], 1e-5);
    assert_near(game.get::<Velocity>(body).angular, [3.0, 1.0, 0.0], 1e-3);

    *game.edit::<Velocity>(body) = Velocity::default();
    game.run(1);
    assert_eq!(*game.get::<Velocity>(body), Velocity::default());
}

#[test]
fn a_kinematic_body_that_changes_kind_before_a_step_is_where_it_was_put() {
    for kind in [BodyKind::Dynamic, BodyKind::Static] {
        for frames_between in 0..2 {
            let mut game = Game::weightless();
            let body = game.spawn((RigidBody::kinematic(), ball()));
            game.run(1);
            game.edit::<Transform>(body).translation.x = 3.0;
            (0..frames_between).for_each(|_| game.frame(0.0));
            game.edit::<RigidBody>(body).kind = kind;
            game.run(3);
            assert_eq!([game.position(body), game.shown(body)], [3.0 * Vec3::X; 2]);
        }
    }
}

#[test]
fn a_kinematic_body_that_is_sent_very_far_gets_there() {
    let mut game = Game::new();
    let body = game.spawn((RigidBody::kinematic(), ball()));
    game.run(1);
    game.edit::<Transform>(body).translation.x = 5_000.0;
    for _ in 0..3 {
        game.run(1);
        assert_near(game.shown(body), [5_000.0, 0.0, 0.0], 1e-2);
        assert_near(game.position(body), [5_000.0, 0.0, 0.0], 1e-2);
    }
}

#[test]
fn a_new_physics_resource_takes_in_the_entities_that_are_there() {
    let (mut game, _) = Game::on_floor();
    let hook = game.spawn((RigidBody::fixed(), at(0.0, 3.0, 0.0)));
    let body = game.spawn((RigidBody::dynamic(), cube(), at(0.0, 0.5, 0.0)));
    game.spawn(Joint::new([hook, body], JointDef::rope([[0.0; 3]; 2], 9.0)));
    game.run(2);
    game.0.insert_resource(Physics::default());
    game.run(2);
    assert_eq!(game.counts(), [3, 2, 1]);
}
