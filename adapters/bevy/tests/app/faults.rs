//! Bad values are reported, harm nothing, and can be put right.

use crate::game::*;

const NAN: f32 = f32::NAN;

#[test]
fn a_bad_edit_is_reported_and_the_last_good_value_stays() {
    let edits: [(&str, fn(&mut Game, Entity)); 10] = [
        ("Transform", |game, it| {
            game.edit::<Transform>(it).translation.x = NAN;
        }),
        ("Transform", |game, it| {
            game.edit::<Transform>(it).translation.x = 1e30;
        }),
        ("Transform", |game, it| {
            game.edit::<Transform>(it).rotation = Quat::from_array([0.0; 4]);
        }),
        ("Collider", |game, it| {
            game.edit::<Transform>(it).scale.y = 0.0;
        }),
        ("Collider", |game, it| {
            game.edit::<Collider>(it).0.shape = Shape::sphere(0.0);
        }),
        ("Collider", |game, it| {
            game.edit::<Collider>(it).0.shape = Shape::plane();
        }),
        ("Collider", |game, it| {
            game.edit::<Collider>(it).0.material.friction = -1.0;
        }),
        ("RigidBody", |game, it| {
            game.edit::<RigidBody>(it).linear_damping = NAN;
        }),
        ("RigidBody", |game, it| {
            game.edit::<RigidBody>(it).mass.mass = Some(-1.0);
        }),
        ("Velocity", |game, it| {
            game.edit::<Velocity>(it).angular.y = f32::INFINITY;
        }),
    ];
    let (mut game, _) = Game::on_floor();
    let good = || {
        (
            RigidBody::dynamic(),
            cube(),
            at(0.0, 0.5, 0.0),
            Velocity::default(),
        )
    };
    let body = game.spawn(good());
    for (component, edit) in edits {
        game.entity(body).insert(good());
        game.run(1);
        assert_eq!(game.faults(), []);
        edit(&mut game, body);
        game.run(3);
        assert_eq!(game.faults(), [(Some(body), component)]);
        assert_near(
            game.below(0.4, 0.4).unwrap().position,
            [0.4, 1.0, 0.4],
            0.002,
        );
    }
}

#[test]
fn what_begins_bad_comes_to_life_when_it_is_mended() {
    let mut game = Game::new();
    let parent = game.spawn(at(NAN, 0.0, 0.0));
    let body = game.spawn((RigidBody::dynamic(), ChildOf(parent)));
    let part = game.spawn((Collider::new(Shape::plane()), ChildOf(body)));
    game.run(2);
    assert_eq!(
        (game.faults(), game.counts()),
        (vec![(Some(body), "Transform")], [0; 3])
    );

    game.edit::<Transform>(parent).translation.x = 0.0;
    game.run(2);
    let fault = game.heard::<Fault>().remove(0);
    assert_eq!(
        fault.error,
        Error::Physics(sinew_physics::Error::ImmovableShape)
    );
    assert!(
        fault
            .to_string()
            .starts_with(&format!("the RigidBody of entity {body}: a plane"))
    );

    game.entity(part).insert(ball());
    game.run(64);
    assert_near(game.get::<Velocity>(body).linear, [0.0, -9.81, 0.0], 1e-3);
}

#[test]
fn bad_characters_and_joints_are_reported() {
    let mut game = Game::new();
    let thin = game.spawn(Character(CharacterDef::capsule(NAN, 1.0)));
    let wild = game.spawn((Character::default(), CharacterControl::walk(Vec3::NAN)));
    let solid = game.spawn((ball(), ChildOf(wild)));
    let looped = game.spawn(Joint::new([wild; 2], JointDef::default()));
    let long = game.spawn(Joint::new([wild, thin], JointDef::rope([[0.0; 3]; 2], NAN)));
    game.frame(0.0);
    let expected = [
        (thin, "Character"),
        (solid, "Collider"),
        (looped, "Joint"),
        (long, "Joint"),
        (wild, "CharacterControl"),
    ];
    assert_eq!(game.faults(), expected.map(|it| (Some(it.0), it.1)));
    assert_eq!(game.counts(), [1, 1, 0]);
}

#[test]
fn an_entity_that_is_its_own_ancestor_is_reported_and_hangs_nothing() {
    let mut game = Game::new();
    let first = game.spawn((RigidBody::dynamic(), cube()));
    let second = game.spawn((at(0.0, 0.0, 0.0), ChildOf(first)));
    game.run(1);
    game.entity(first).insert(ChildOf(second));
    // Bevy's own propagation is left out, since it makes no such promise.
    game.world().run_schedule(FixedFirst);
    assert_eq!(game.counts(), [0; 3]);
    game.entity(first).remove::<ChildOf>();
    game.run(1);
    assert_eq!(
        (game.faults(), game.counts()),
        (vec![(Some(first), "ChildOf")], [1, 1, 0])
    );
}

#[test]
fn a_step_that_is_too_long_is_reported() {
    let mut game = Game::new();
    game.set_timestep(2.0);
    (0..8).for_each(|_| game.frame(16.0));
    assert_eq!(game.faults(), [(None, "Time<Fixed>")]);
}

#[test]
fn a_call_on_an_entity_with_no_body_is_an_error() {
    let mut game = Game::new();
    let entity = game.spawn(());
    assert_eq!(
        game.physics_mut().add_torque(entity, Vec3::X),
        Err(Error::Lacks(entity, "body"))
    );
}
