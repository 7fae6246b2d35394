//! Whatever is inserted, removed, moved or despawned, and in whatever order, nothing is left behind.

use bevy_asset::Handle;
use bevy_mesh::{Mesh, Mesh3d};
use sinew_behavior::nodes::action;
use sinew_math::Random;

use crate::audio::{audio, mixer, peaks};
use crate::behavior::{Running, behavior};
use crate::game::*;

fn full_game() -> Game {
    let mut game = Game::new();
    game.0
        .insert_resource(crate::nav::bend())
        .insert_resource(mixer())
        .init_resource::<Running>();
    game.listen::<ContactMessage>();
    game.listen::<SensorMessage>();
    game
}

fn assert_empty(game: &mut Game) {
    assert_eq!(peaks(game, 1).map(f32::is_finite), [true; 2]);
    assert_eq!(
        game.physics().world().counts(),
        sinew_physics::Counts::default()
    );
    assert_eq!(
        format!("{:?}", game.physics()),
        format!("{:?}", Physics::default())
    );
    assert_eq!(
        game.world()
            .resource::<Navigation>()
            .crowd()
            .agents()
            .count(),
        0
    );
    assert_eq!(
        game.world()
            .resource::<Behaviors>()
            .agents()
            .unwrap()
            .iter()
            .count(),
        0
    );
    assert_eq!(game.world().resource::<Running>().0, []);
    assert!(audio(game).emitters().is_empty());

    let open = game
        .heard::<ContactMessage>()
        .into_iter()
        .map(|message| match message {
            ContactMessage::Begun(_) => 1,
            ContactMessage::Ended(_) => -1,
            _ => 0,
        });
    assert_eq!(open.sum::<i32>(), 0);
    let sensed = game.heard::<SensorMessage>();
    assert_eq!(
        2 * sensed.iter().filter(|it| it.entered).count(),
        sensed.len()
    );
}

#[test]
fn a_floor_a_body_its_part_and_their_joint_are_despawned_in_every_order() {
    let mut game = full_game();
    for (order, steps_between) in (0..24).flat_map(|order| [(order, 0), (order, 1)]) {
        let floor = game.spawn((RigidBody::fixed(), Collider::new(Shape::plane())));
        let body = (
            RigidBody::dynamic(),
            NavAgent::default(),
            behavior(action("busy")),
        );
        let body = game.spawn(body);
        let part = game.spawn((
            ball(),
            Emitter::new("hum"),
            at(0.0, 0.5, 0.0),
            ChildOf(body),
        ));
        let rope = JointDef::rope([[0.0; 3]; 2], 5.0).with_collide_connected(true);
        let joint = game.spawn(Joint::new([floor, body], rope));
        game.run(2);
        assert_eq!(
            (game.counts(), game.physics().touching(body).len()),
            ([2, 2, 1], 1)
        );

        let (mut left, mut order) = (vec![floor, body, part, joint], order);
        while !left.is_empty() {
            let index = order % left.len();
            order /= left.len();
            // The part goes with its body.
            let _ = game.world().try_despawn(left.remove(index));
            game.run(steps_between);
        }
        assert_empty(&mut game);
    }
    assert_eq!(peaks(&mut game, 3), [0.0; 2]);
    assert_eq!(audio(&mut game).controller().voice_count(), 0);
}

/// One edit at random. It makes no cycle.
fn edit(game: &mut Game, random: &mut Random, entities: &[Entity], mesh: &Handle<Mesh>) {
    let [entity, other] = [(); 2].map(|()| entities[random.below(entities.len() as u32) as usize]);
    let makes_cycle = lineage(game.world(), other).contains(&entity);
    let mut it = game.entity(entity);
    match random.below(28) {
        0..=2 => _ = it.insert(RigidBody::dynamic()),
        3 => _ = it.insert(RigidBody::kinematic()),
        4 => _ = it.insert(RigidBody::fixed()),
        5..=7 => _ = it.insert(ball()),
        8 => _ = it.insert(Collider(ColliderDef::sensor(Shape::sphere(1.0)))),
        9 => _ = it.insert((MeshCollider::default(), Mesh3d(mesh.clone()))),
        10 => _ = it.insert(Character::default()),
        11 => _ = it.insert((NavAgent::default().with_goal(Vec3::X), Emitter::new("hum"))),
        12 => _ = it.insert(behavior(action("busy"))),
        13 | 14 => {
            it.insert(Joint::new(
                [entities[0], other],
                JointDef::rope([[0.0; 3]; 2], 9.0),
            ));
        }
        15..=17 if !makes_cycle => _ = it.insert(ChildOf(other)),
        18 => {
            it.insert(Transform::from_translation(
                random.in_cube(1.0).to_array().into(),
            ));
        }
        19 => _ = it.insert(Disabled),
        20 => _ = it.remove::<(RigidBody, Behavior)>(),
        21 => _ = it.remove::<(Collider, Joint)>(),
        22 => _ = it.remove::<(Character, MeshCollider, Emitter)>(),
        23 => _ = it.remove::<(NavAgent, Mesh3d, Velocity)>(),
        24 => _ = it.remove::<ChildOf>(),
        25 => _ = it.remove::<Transform>(),
        26 => it.despawn(),
        _ => _ = it.remove::<Disabled>(),
    }
}

/// An entity and its ancestors.
fn lineage(world: &World, entity: Entity) -> Vec<Entity> {
    std::iter::successors(Some(entity), |&it| {
        world.get::<ChildOf>(it).map(ChildOf::parent)
    })
    .collect()
}

/// Works out from the components alone what should be in physics, and compares that.
fn assert_in_line(game: &Game, entities: &[Entity]) {
    let (world, physics) = (game.0.world(), game.physics());
    let is_live = |it| world.get::<Transform>(it).is_some() && world.get::<Disabled>(it).is_none();
    let is_character = |it| world.get::<Character>(it).is_some();
    let asks_body = |it| {
        is_character(it)
            || world.get::<RigidBody>(it).is_some()
            || world.get::<NavAgent>(it).is_some()
    };
    let has_mesh =
        |it| world.get::<MeshCollider>(it).is_some() && world.get::<Mesh3d>(it).is_some();
    let owner = |entity| {
        let placed = lineage(world, entity).into_iter();
        placed
            .take_while(|&it| world.get::<Transform>(it).is_some())
            .find(|&it| asks_body(it))
    };
    let has_shape = |it| has_mesh(it) || world.get::<Collider>(it).is_some();
    let has_body = |it| {
        world.get_entity(it).is_ok()
            && is_live(it)
            && (asks_body(it) || has_shape(it) && owner(it).is_none())
    };

    let mut expected = [0; 3];
    for &entity in entities {
        assert_eq!(
            physics.body_id(entity).is_ok(),
            has_body(entity),
            "{entity}"
        );
        let owner = owner(entity).unwrap_or(entity);
        let ids = physics.collider_ids(entity);
        let shapes =
            usize::from(has_mesh(entity)) + usize::from(world.get::<Collider>(entity).is_some());
        // A character refuses all but sensors.
        if !is_character(owner) {
            assert_eq!(
                ids.len(),
                if is_live(entity) && has_body(owner) {
                    shapes
                } else {
                    0
                },
                "{entity}"
            );
        }
        assert!(ids.iter().all(|id| Ok(id.body()) == physics.body_id(owner)));
        let joint = world
            .get::<Joint>(entity)
            .filter(|_| world.get::<Disabled>(entity).is_none());
        let is_joined = joint
            .is_some_and(|it| it.bodies[0] != it.bodies[1] && it.bodies.into_iter().all(has_body));
        assert_eq!(physics.joint(entity).is_ok(), is_joined, "{entity}");
        expected[0] += usize::from(has_body(entity));
        expected[1] += ids.len() + usize::from(has_body(entity) && is_character(entity));
        expected[2] += usize::from(is_joined);
    }
    assert_eq!(game.counts(), expected);
    physics.world().validate().unwrap();
}

#[test]
fn physics_follows_random_edits_and_ends_empty() {
    let mut game = full_game();
    let mesh = crate::meshes::assets(&mut game).add(crate::meshes::square(0.0));
    let seeds = std::env::var("SINEW_SEEDS").map_or(12, |it| it.parse().unwrap());
    for seed in 0..seeds {
        let (mut random, mut entities) = (Random::new(seed), Vec::new());
        for _ in 0..60 {
            for _ in 0..=random.below(6) {
                entities.resize_with(7, || game.spawn(()));
                edit(&mut game, &mut random, &entities, &mesh);
                entities.retain(|&it| game.world().get_entity(it).is_ok());
            }
            game.frame([0.0, 0.5, 1.0, 2.0][random.below(4) as usize]);
            assert_in_line(&game, &entities);
        }
        for entity in entities {
            let _ = game.world().try_despawn(entity);
        }
        assert_empty(&mut game);
        game.faults();
    }
}

#[test]
fn hooks_and_observers_may_despawn_what_is_joined_to_what_goes() {
    #[derive(Component)]
    struct Owns(Entity);
    let mut game = full_game();
    game.world()
        .register_component_hooks::<Owns>()
        .on_remove(|mut world, context| {
            let owned = world.get::<Owns>(context.entity).unwrap().0;
            world.commands().entity(owned).try_despawn();
        });
    game.0
        .add_observer(|on: On<Remove<Joint>>, mut commands: Commands| {
            commands.entity(on.entity).try_despawn();
        });
    let hook = game.spawn((RigidBody::fixed(), cube(), Emitter::new("hum")));
    let bob = (RigidBody::dynamic().with_mass(100.0), ball());
    let bob = game.spawn((bob, at(0.0, -2.0, 0.0), Owns(hook)));
    let weak = JointDef::distance([[0.0; 3]; 2], 2.0).with_break_force(100.0);
    game.entity(bob).insert(Joint::new([hook, bob], weak));
    game.frame(0.0);
    assert_eq!(game.counts(), [2, 2, 1]);
    game.frame(8.0);
    assert_empty(&mut game);
}
