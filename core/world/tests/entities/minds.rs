//! Behavior trees, events and users' own components.

use serde::{Deserialize, Serialize};
use sinew_behavior::nodes::{action, forever, send_event, sequence, wait_for_event};
use sinew_behavior::{Call, Leaf, Outcome, Status, Value};
use sinew_state::LimitError;
use sinew_world::{Catalog, Component, Entity, EntityDef, Error, Mind, World, WorldSettings};

use crate::{STEP, run};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Count(u32);

impl Component for Count {
    const NAME: &'static str = "count";
}

/// Runs for ever, and as it is exited adds its entity's count to that of entity 0.
struct Will;

impl Leaf<Mind> for Will {
    type State = ();

    fn tick(&self, (): &mut (), _: &mut World, _: &mut Call<'_>) -> Status {
        Status::Running
    }

    fn exit(&self, (): &mut (), world: &mut World, call: &mut Call<'_>, _: Outcome) {
        let own = world
            .get::<Count>(Entity::from_bits(call.entity()))
            .map_or(1, |it| it.0);
        world.get_mut::<Count>(Entity::new(0, 0)).unwrap().0 += own;
    }
}

fn world() -> World {
    let mut catalog = Catalog::new();
    let leaves = catalog
        .component::<Count>()
        .unwrap()
        .leaves()
        .leaf("will", Will);
    leaves.action("count", |world, call| {
        world
            .get_mut::<Count>(Entity::from_bits(call.entity()))
            .map(|it| it.0 += 1)
            .is_some()
            .into()
    });
    leaves.action("havoc", |world, call| {
        assert_eq!(
            (world.step(STEP), world.save()),
            (Err(Error::Busy), Err(Error::Busy))
        );
        world.despawn(Entity::from_bits(call.entity())).unwrap();
        world.despawn(Entity::new(2, 0)).unwrap();
        world
            .spawn(&EntityDef::default().with(Count(0)).with_behavior("counter"))
            .map(drop)
            .into()
    });
    catalog.add_tree("will", action("will")).unwrap();
    catalog.add_tree("havoc", action("havoc")).unwrap();
    catalog.add_tree("counter", action("count")).unwrap();
    catalog
        .add_tree(
            "listener",
            forever(sequence([wait_for_event("ping"), action("count")])),
        )
        .unwrap();
    let ping = send_event("ping").with("target", Value::Entity(Entity::new(0, 0).to_bits()));
    catalog
        .add_tree("caller", sequence([wait_for_event("go"), ping]))
        .unwrap();
    World::new(WorldSettings::default().with_catalog(catalog))
}

fn spawn(world: &mut World, count: u32, tree: &str) -> Entity {
    world
        .spawn(&EntityDef::default().with(Count(count)).with_behavior(tree))
        .unwrap()
}

#[test]
fn an_event_from_the_host_or_a_tree_is_heard_once_by_its_entity_alone() {
    let mut world = world();
    let [first, second, caller] =
        ["listener", "listener", "caller"].map(|tree| spawn(&mut world, 0, tree));
    run(&mut world, 1);
    world.send(Some(second), caller, "go").unwrap();
    let mut heard = Vec::new();
    for _ in 0..6 {
        run(&mut world, 1);
        heard.extend(world.events().iter().map(|it| (it.from, it.to)));
    }
    assert_eq!(heard, [(Some(second), caller), (Some(caller), first)]);
    assert_eq!(
        world.all::<Count>().map(|it| it.1.0).collect::<Vec<_>>(),
        [1, 0, 0]
    );
    assert!(matches!(
        world.send(None, first, &"x".repeat(32)),
        Err(Error::OverLimit(LimitError { limit: 31, .. }))
    ));
}

#[test]
fn a_trees_exit_still_sees_the_entity_that_is_despawned() {
    let mut world = world();
    let [heir, old] =
        [(0, "listener"), (40, "will")].map(|(count, tree)| spawn(&mut world, count, tree));
    run(&mut world, 2);
    world.despawn(old).unwrap();
    assert_eq!(
        (world.get(heir), world.get::<Count>(old)),
        (Some(&Count(40)), None)
    );
    assert_eq!(world.insert(old, Count(1)), Err(Error::NoEntity(old)));
    assert_eq!(
        world
            .spawn(&EntityDef::default())
            .map(|it| (it, world.get::<Count>(it).copied())),
        Ok((Entity::new(1, 1), None))
    );
}

#[test]
fn a_tree_can_despawn_itself_and_others_and_spawn_more() {
    let mut world = world();
    let [heir, _, _] = ["listener", "will", "will"].map(|tree| spawn(&mut world, 0, tree));
    run(&mut world, 1);
    world
        .set_behavior(Entity::new(1, 0), Some("havoc"))
        .unwrap();
    run(&mut world, 4);
    assert_eq!(
        world
            .all::<Count>()
            .map(|it| (it.0, it.1.0))
            .collect::<Vec<_>>(),
        [(heir, 1), (Entity::new(1, 1), 3)]
    );
}

#[test]
fn a_hidden_entity_does_not_think() {
    let mut world = world();
    let counter = spawn(&mut world, 0, "counter");
    for is_hidden in [false, true, false] {
        world.set_hidden(counter, is_hidden).unwrap();
        run(&mut world, 5);
    }
    assert_eq!(world.get(counter), Some(&Count(10)));
}
