//! Trees whose nodes have the whole world.

use sinew_behavior::nodes::{action, forever, send_event, sequence, wait_for_event};
use sinew_behavior::{Call, Leaf, Node, Outcome, Registry, Status, Tree};

use crate::game::*;

/// Whose `busy` nodes are running.
#[derive(Resource, Default)]
pub struct Running(pub Vec<Entity>);

struct Busy;

impl Leaf<Mind> for Busy {
    type State = ();

    fn enter(&self, (): &mut (), world: &mut World, call: &mut Call<'_>) {
        world
            .get_resource_or_init::<Running>()
            .0
            .push(Mind::entity(call));
    }

    fn tick(&self, (): &mut (), _: &mut World, _: &mut Call<'_>) -> Status {
        Status::Running
    }

    fn exit(&self, (): &mut (), world: &mut World, call: &mut Call<'_>, _: Outcome) {
        let running = &mut world.resource_mut::<Running>().0;
        running.remove(
            running
                .iter()
                .position(|&it| it == Mind::entity(call))
                .unwrap(),
        );
    }
}

pub fn behavior(root: Node) -> Behavior {
    let mut leaves = Registry::<Mind>::new();
    leaves.leaf("busy", Busy);
    leaves.action("count", |_, call| call.increment("count", 1).into());
    leaves.action("hop", |world, call| {
        let speed = call.get::<f32>("speed").unwrap();
        world
            .entity_mut(Mind::entity(call))
            .insert(Velocity::linear(speed * Vec3::Y));
        let inside = world
            .resource::<Behaviors>()
            .board(Mind::entity(call))
            .map(drop);
        (inside == Err(Error::Running)).into()
    });
    leaves.action("despawn_all", |world, _| {
        let all: Vec<_> = world
            .query_filtered::<Entity, With<Behavior>>()
            .iter(world)
            .collect();
        for it in all {
            world.commands().entity(it).despawn();
        }
        Status::Running
    });
    Behavior::new(Tree::new(root, &leaves).unwrap())
}

fn behaviors(game: &mut Game) -> &mut Behaviors {
    game.world().resource_mut::<Behaviors>().into_inner()
}

fn count(game: &mut Game, entity: Entity) -> Option<i64> {
    behaviors(game).board(entity).unwrap().get("count")
}

#[test]
fn what_a_node_writes_is_stepped_at_once() {
    let mut game = Game::weightless();
    let entity = game.spawn((
        RigidBody::dynamic(),
        behavior(action("hop")).with("speed", 64.0),
    ));
    game.run(1);
    assert_near(game.position(entity), [0.0, 1.0, 0.0], 1e-5);
    assert_eq!(behaviors(&mut game).status(entity), Some(Status::Success));
    behaviors(&mut game)
        .board_mut(entity)
        .unwrap()
        .set("speed", 128.0)
        .unwrap();
    game.run(1);
    assert_near(game.position(entity), [0.0, 3.0, 0.0], 1e-5);
}

#[test]
fn a_running_node_is_exited_once_however_its_tree_ends() {
    let endings: [fn(EntityWorldMut); 4] = [
        |it| it.despawn(),
        |mut it| _ = it.remove::<Behavior>(),
        |mut it| _ = it.insert(Disabled),
        |mut it| _ = it.insert(behavior(action("count"))),
    ];
    let mut game = Game::new();
    for end in endings {
        let entity = game.spawn(behavior(action("busy")));
        game.run(2);
        assert_eq!(game.world().resource::<Running>().0, [entity]);
        end(game.entity(entity));
        // However many frames pass before the next step.
        (0..16).for_each(|_| game.frame(0.125));
        assert_eq!(game.world().resource::<Running>().0, []);
    }
    assert_eq!(behaviors(&mut game).agents().unwrap().iter().count(), 1);
}

#[test]
fn another_tree_keeps_the_blackboard_and_a_bad_value_is_reported_once() {
    let mut game = Game::new();
    let entity = game.spawn(behavior(action("count")));
    game.run(3);
    game.entity(entity)
        .insert(behavior(action("count")).with("speed", f64::NAN));
    game.run(2);
    assert_eq!(count(&mut game, entity), Some(5));
    assert_eq!(game.heard::<Fault>().len(), 1);
}

#[test]
fn a_node_may_despawn_its_own_entity_and_those_yet_to_be_ticked() {
    let mut game = Game::new();
    game.spawn((RigidBody::dynamic(), behavior(action("despawn_all"))));
    // Its node would panic if it ran.
    game.spawn(behavior(action("hop")));
    game.run(2);
    assert_eq!(game.counts(), [0; 3]);
    assert_eq!(behaviors(&mut game).agents().unwrap().iter().count(), 0);
}

#[test]
fn a_tree_hears_the_game_and_its_sensor_and_is_heard() {
    let mut game = Game::new();
    game.listen::<Signal>();
    let steps = [
        wait_for_event("arm"),
        wait_for_event("entered"),
        send_event("arm"),
        action("count"),
    ];
    let tree = behavior(forever(sequence(steps)));
    let [trap, other] = [(); 2].map(|()| {
        game.spawn((
            tree.clone(),
            Collider(ColliderDef::sensor(Shape::sphere(9.0))),
        ))
    });
    game.run(1);
    game.world().write_message(Signal::new(trap, "arm"));
    for _ in 0..2 {
        game.run(1);
        game.spawn((RigidBody::dynamic(), ball()));
        game.run(4);
    }
    // Its own signal came before it listened again, and is not delivered a second time.
    assert_eq!(
        [trap, other].map(|it| count(&mut game, it)),
        [Some(1), None]
    );
    let senders = game
        .heard::<Signal>()
        .into_iter()
        .map(|it| (it.sender, it.entity));
    assert!(senders.eq([(None, trap), (Some(trap), trap)]));
}
