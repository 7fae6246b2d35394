//! Joints between entities that come and go.

use crate::game::*;

fn rod(ends: [Entity; 2]) -> Joint {
    Joint::new(ends, JointDef::distance([[0.0; 3]; 2], 2.0))
}

#[test]
fn a_joint_waits_for_its_bodies_and_outlasts_them() {
    let mut game = Game::new();
    let (hook, bob) = (
        game.spawn(at(0.0, 0.0, 0.0)),
        game.spawn(at(0.0, -2.0, 0.0)),
    );
    let joint = game.spawn(rod([hook, bob]));
    game.run(1);
    assert_eq!(
        game.physics().joint(joint).unwrap_err(),
        Error::Lacks(joint, "joint")
    );

    game.entity(bob)
        .insert(RigidBody::dynamic().with_mass(10.0));
    for _ in 0..2 {
        game.entity(hook).insert(RigidBody::fixed());
        game.run(25);
        assert!((game.physics().joint(joint).unwrap().force().y - 98.1).abs() < 1.0);
        game.entity(hook).remove::<RigidBody>();
        game.run(1);
        assert_eq!(game.counts(), [1, 0, 0]);
    }
}

#[test]
fn a_motor_is_steered_in_place_and_an_end_can_be_changed() {
    let mut game = Game::weightless();
    let [frame, wheel, spare] = [
        RigidBody::fixed(),
        RigidBody::dynamic(),
        RigidBody::dynamic(),
    ]
    .map(|it| game.spawn(it));
    let hinge = JointDef::hinge([[0.0; 3]; 2], [[0.0, 1.0, 0.0]; 2]);
    game.entity(wheel).insert(Joint::new([frame, wheel], hinge));
    game.run(1);
    let id = game.physics().joint(wheel).unwrap().id();
    game.edit::<Joint>(wheel).def = hinge.with_motor(2.0, 1_000.0);
    game.run(5);
    assert_eq!(game.physics().joint(wheel).unwrap().id(), id);
    assert_near(game.get::<Velocity>(wheel).angular, [0.0, 2.0, 0.0], 0.01);

    game.edit::<Joint>(wheel).bodies[1] = spare;
    game.run(5);
    assert_near(game.get::<Velocity>(spare).angular, [0.0, 2.0, 0.0], 0.01);
    assert_eq!(game.counts()[2], 1);
}

#[test]
fn a_change_of_ends_that_is_refused_leaves_the_joint_holding() {
    let mut game = Game::new();
    let hook = game.spawn(RigidBody::fixed());
    let bob = game.spawn((RigidBody::dynamic(), at(0.0, -2.0, 0.0)));
    let joint = game.spawn(rod([hook, bob]));
    game.run(1);
    game.edit::<Joint>(joint).bodies = [bob, bob];
    game.run(25);
    assert_eq!(game.faults(), [(Some(joint), "Joint")]);
    assert!((game.get::<Transform>(bob).translation.y + 2.0).abs() < 0.01);
}

#[test]
fn a_joint_that_a_rewind_took_away_is_made_again_by_an_edit() {
    let mut game = Game::weightless();
    let hook = game.spawn(RigidBody::fixed());
    let bob = game.spawn((RigidBody::dynamic(), at(0.0, -2.0, 0.0)));
    game.run(1);
    let before = game.physics().world().snapshot();
    let joint = game.spawn(rod([hook, bob]));
    game.run(1);
    let mut physics = game.world().resource_mut::<Physics>();
    physics.world_mut().restore(&before);
    game.entity(joint).insert(rod([hook, bob]));
    game.run(1);
    assert_eq!(game.counts()[2], 1);
}

#[test]
fn a_joint_that_breaks_is_reported_once_and_stays_broken() {
    let mut game = Game::new();
    game.listen::<BrokenJoint>();
    let hook = game.spawn(RigidBody::fixed());
    let bob = game.spawn((RigidBody::dynamic().with_mass(100.0), at(0.0, -2.0, 0.0)));
    let mut weak = rod([hook, bob]);
    weak.def = weak.def.with_break_force(100.0);
    let joint = game.spawn(weak);
    game.frame(8.0);
    game.spawn(RigidBody::fixed());
    game.run(8);
    let broken = game.heard::<BrokenJoint>();
    assert!(
        broken
            .iter()
            .map(|it| (it.joint, it.bodies))
            .eq([(joint, [hook, bob])])
    );
    assert!(!game.entity(joint).contains::<Joint>());
    assert_eq!(game.counts()[2], 0);
}

#[test]
fn each_clone_of_a_jointed_family_is_joined_to_its_own_bodies() {
    let mut game = Game::new();
    let root = game.spawn(RigidBody::fixed());
    let bob = game.spawn((
        RigidBody::dynamic(),
        ball(),
        at(0.0, -2.0, 0.0),
        ChildOf(root),
    ));
    game.entity(bob).insert(rod([root, bob]));
    game.run(1);
    let copy = game
        .entity(root)
        .clone_and_spawn_with_opt_out(|it| _ = it.linked_cloning(true));
    game.edit::<Transform>(copy).translation.x = 10.0;
    game.run(32);
    assert_eq!(game.counts(), [4, 2, 2]);
    assert_near(game.position(bob), [0.0, -2.0, 0.0], 0.01);
    assert_near(
        game.position(game.get::<Children>(copy)[0]),
        [10.0, -2.0, 0.0],
        0.01,
    );
}
