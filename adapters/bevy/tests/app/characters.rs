//! Characters as components.

use crate::game::*;

#[test]
fn a_character_walks_and_says_what_it_stands_on() {
    let (mut game, floor) = Game::on_floor();
    game.listen::<Bump>();
    let wall = game.spawn((
        Collider::new(Shape::cuboid([0.5, 5.0, 5.0])),
        at(3.0, 0.0, 0.0),
    ));
    let player = game.spawn((
        Character::default(),
        CharacterControl::walk(3.0 * Vec3::X),
        at(0.0, 0.01, 0.0),
    ));
    game.run(20);
    assert_near(game.get::<Velocity>(player).linear, [3.0, 0.0, 0.0], 1e-3);
    assert_eq!(
        game.get::<CharacterStatus>(player)
            .ground
            .unwrap()
            .party
            .collider,
        floor
    );
    game.run(60);
    assert_near(game.shown(player), [2.19, 0.01, 0.0], 0.005);
    assert!(
        game.heard::<Bump>()
            .iter()
            .any(|it| (it.character, it.other.body) == (player, wall))
    );
    assert_eq!(game.below(2.19, 0.0).unwrap().collider, player);
}

#[test]
fn a_character_that_is_turned_in_every_frame_can_still_jump() {
    let (mut game, _) = Game::on_floor();
    let player = game.spawn((Character::default(), at(0.0, 0.01, 0.0)));
    let mut highest = 0.0_f32;
    for frame in 0..50_u8 {
        game.edit::<Transform>(player).rotation = Quat::from_rotation_y(0.01 * f32::from(frame));
        game.edit::<CharacterControl>(player).jump = if frame == 10 { 4.0 } else { 0.0 };
        game.run(1);
        highest = highest.max(game.position(player).y);
    }
    assert!((highest - (0.01 + 16.0 / (2.0 * 9.81))).abs() < 0.01);
    assert!((game.body(player).rotation().to_scaled_axis().y - 0.49).abs() < 1e-4);
}

#[test]
fn a_character_is_launched_reshaped_and_turned_into_a_body_with_its_sensor() {
    let mut game = Game::weightless();
    let player = game.spawn(Character::default());
    let sensor = game.spawn((
        Collider(ColliderDef::sensor(Shape::sphere(2.0))),
        ChildOf(player),
    ));
    game.run(1);
    let id = game.body(player).id();
    game.edit::<Character>(player).0.movement.mass = 50.0;
    game.edit::<Velocity>(player).linear = 2.0 * Vec3::Y;
    game.run(32);
    assert_eq!(
        game.physics()
            .world()
            .character(id)
            .unwrap()
            .movement()
            .mass,
        50.0
    );
    assert_near(game.position(player), [0.0, 1.0, 0.0], 1e-3);

    game.entity(player)
        .insert(Character(CharacterDef::capsule(0.5, 3.0)));
    game.run(32);
    assert_near(
        game.below(0.0, 0.0).unwrap().position,
        [0.0, 5.0, 0.0],
        1e-3,
    );
    game.entity(player)
        .remove::<Character>()
        .insert(RigidBody::dynamic());
    game.run(32);
    assert_near(game.position(player), [0.0, 3.0, 0.0], 1e-3);
    assert_eq!(game.counts(), [1, 1, 0]);
    assert_eq!(
        game.physics().collider_ids(sensor)[0].body(),
        game.body(player).id()
    );
}
