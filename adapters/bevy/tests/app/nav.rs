//! Agents on a navmesh, with each kind of body.

use sinew_behavior::nodes::{action, sequence, wait_for_event};
use sinew_nav::NavMesh;

use crate::behavior::{Running, behavior};
use crate::game::*;

/// Along X from -1 to 5, and then along Z to 5. Each leg is 2 m wide.
pub fn bend() -> Navigation {
    let corners = [
        [-1, -1],
        [-1, 1],
        [3, 1],
        [3, -1],
        [5, 1],
        [5, -1],
        [3, 5],
        [5, 5],
    ];
    let corners = corners.map(|[x, z]: [i8; 2]| [x.into(), 0.0, z.into()]);
    let polygons = [[0, 1, 2, 3], [3, 2, 4, 5], [2, 6, 7, 4]];
    Navigation::new(NavMesh::from_polygons(&corners, &polygons, &[]).unwrap())
}

const GOAL: Vec3 = Vec3::new(4.0, 0.0, 4.0);

fn agents(game: &mut Game) -> usize {
    game.world()
        .resource::<Navigation>()
        .crowd()
        .agents()
        .count()
}

#[test]
fn each_kind_of_entity_goes_round_a_bend_faces_ahead_and_arrives_once() {
    let kinds: [fn(EntityWorldMut); 3] = [
        |_| {},
        |mut it| _ = it.insert(Character::default()),
        |mut it| {
            let body = RigidBody::dynamic().with_locks(Locks::UPRIGHT);
            let lifted = sinew_physics::Transform::at([0.0, 0.5, 0.0]);
            it.insert((body, Collider(ball().0.with_offset(lifted))));
        },
    ];
    for give_body in kinds {
        let (mut game, _) = Game::on_floor();
        game.listen::<NavMessage>();
        game.0.insert_resource(bend());
        let tree = behavior(sequence([wait_for_event("arrived"), action("busy")]));
        let entity = game.spawn((
            NavAgent::default().with_goal(GOAL),
            tree,
            at(0.0, 0.01, 0.0),
        ));
        give_body(game.entity(entity));
        for _ in 0..45 {
            game.frame(4.0);
            let shown = game.shown(entity);
            assert!(shown.x > 2.8 || shown.z < 1.2, "{shown} is off the mesh");
        }
        assert_near(game.shown(entity), GOAL.into(), 0.15);
        assert!(game.get::<Transform>(entity).forward().z > 0.9);
        assert_eq!(game.get::<NavAgent>(entity).goal, None);
        assert!(
            game.heard::<NavMessage>()
                .iter()
                .map(|it| (it.entity, it.event))
                .eq([(entity, NavEvent::Arrived)])
        );
        assert_eq!(game.world().resource::<Running>().0, [entity]);
    }
}

#[test]
fn an_agent_waits_for_the_navmesh_and_goes_on_from_where_it_is_put() {
    let mut game = Game::new();
    let entity = game.spawn((NavAgent::default().with_goal(GOAL), at(0.0, 0.5, 0.0)));
    game.run(5);
    assert_eq!((agents(&mut game), game.shown(entity)), (0, 0.5 * Vec3::Y));
    game.0.insert_resource(bend());
    game.run(20);
    assert!(game.shown(entity).x > 0.5 && game.shown(entity).y.abs() < 1e-3);

    game.edit::<Transform>(entity).translation = Vec3::new(4.0, 0.0, 3.0);
    game.run(40);
    assert_near(game.shown(entity), GOAL.into(), 0.11);
}

#[test]
fn a_character_stops_when_its_agent_is_removed_or_its_goal_cleared() {
    let stops: [fn(&mut Game, Entity); 2] = [
        |game, it| _ = game.entity(it).remove::<NavAgent>(),
        |game, it| game.edit::<NavAgent>(it).goal = None,
    ];
    for (left, stop) in stops.into_iter().enumerate() {
        let (mut game, _) = Game::on_floor();
        game.0.insert_resource(bend());
        let entity = game.spawn((Character::default(), NavAgent::default().with_goal(GOAL)));
        game.run(24);
        assert!(game.get::<Velocity>(entity).linear.x > 3.0);
        stop(&mut game, entity);
        game.run(24);
        assert_near(game.get::<Velocity>(entity).linear, [0.0; 3], 1e-3);
        assert_eq!(agents(&mut game), left);
    }
}

#[test]
fn a_bad_agent_is_reported_once() {
    let mut game = Game::new();
    game.0.insert_resource(bend());
    let entities = [
        game.spawn(NavAgent::new(
            sinew_nav::AgentDef::default().with_radius(f32::NAN),
        )),
        game.spawn(
            NavAgent::default()
                .with_goal(Vec3::NAN)
                .with_forward(Vec3::NAN),
        ),
        game.spawn((NavAgent::default(), RigidBody::fixed())),
    ];
    game.run(5);
    assert!(
        game.heard::<Fault>()
            .iter()
            .map(|it| it.entity)
            .eq(entities.map(Some))
    );
}

#[test]
fn a_character_waits_while_the_navmesh_is_emptied_or_removed_and_then_goes_on() {
    let unloads: [fn(&mut World); 2] = [
        |world| world.insert_resource(Navigation::default()),
        |world| _ = world.remove_resource::<Navigation>(),
    ];
    // Its velocity is changing at some of these times, and steady at others.
    for (unload, steps) in unloads
        .into_iter()
        .cycle()
        .zip([8, 12, 20, 24, 28, 32, 36, 40])
    {
        let (mut game, _) = Game::on_floor();
        game.0.insert_resource(bend());
        let goal = 4.0 * Vec3::X;
        let agent = NavAgent::default().with_goal(goal);
        let entity = game.spawn((Character::default(), agent.with_forward(Vec3::ZERO)));
        game.run(steps);
        assert!(game.get::<Velocity>(entity).linear.x > 0.5);
        unload(game.world());
        game.run(1);
        let character = game.physics().world().character(game.body(entity).id());
        assert_eq!(character.unwrap().input().velocity.x, 0.0);
        game.run(24);
        assert_near(game.get::<Velocity>(entity).linear, [0.0; 3], 1e-3);
        game.0.insert_resource(bend());
        game.run(90);
        assert_near(game.shown(entity), goal.into(), 0.15);
    }
}
