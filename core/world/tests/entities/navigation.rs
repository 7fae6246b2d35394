//! Agents, and positions on the grid.

use sinew_nav::{AgentDef, GridFrame, OccupantDef};
use sinew_world::{Catalog, EntityDef, Pose, Presence, World};

use crate::cells::Disk;
use crate::{assert_near, at, person, run};

#[test]
fn an_entity_that_never_moves_is_at_once_in_its_own_cell_of_the_grid() {
    let mut world = World::default();
    let still = world.spawn(&EntityDef::at([10.0, 0.0, 10.0])).unwrap();
    world
        .set_occupant(still, Some(OccupantDef::default()))
        .unwrap();
    assert_eq!(
        (
            world.entities_at([10, 10]).collect(),
            world.entities_at([0, 0]).count()
        ),
        (vec![still], 0)
    );
    assert_eq!(at(&world, still), [10.0, 0.0, 10.0].into());

    world.set_pose(still, Pose::at([-2.5, 0.0, 3.5])).unwrap();
    assert_eq!(
        (
            world.entities_at([-3, 3]).count(),
            world.entities_at([10, 10]).count()
        ),
        (1, 0)
    );
}

#[test]
fn a_link_that_does_not_snap_still_does_not_when_cloned_or_saved_in_mid_move() {
    for (snaps, x) in [(false, 6.5), (true, 7.0)] {
        let mut world = World::default();
        world.set_grid(GridFrame::new([0.0; 3], 2.0)).unwrap();
        let piece = world
            .spawn(&EntityDef::default().with_occupant(OccupantDef::default().with_snaps(snaps)))
            .unwrap();
        world.set_grid_position(piece, [1.75, 0.5]).unwrap();
        let clone = world.spawn(&world.describe(piece).unwrap()).unwrap();
        let mut loaded = World::load(&world.save().unwrap(), Catalog::new()).unwrap();
        for world in [&mut world, &mut loaded] {
            for entity in [piece, clone] {
                world.set_grid_position(entity, [3.25, 0.5]).unwrap();
                run(world, 2);
                assert_eq!(
                    (
                        at(world, entity),
                        world.occupant(entity).unwrap().grid_position.x
                    ),
                    ([x, 0.0, 1.0].into(), 3.25)
                );
            }
        }
    }
}

#[test]
fn an_agent_keeps_its_goal_until_its_cells_come_and_then_walks_there_with_or_without_a_body() {
    for def in [person([5.0, 0.0, 5.0]), EntityDef::at([5.0, 0.0, 5.0])] {
        let (mut disk, mut world) = Disk::new();
        let guard = world.spawn(&def.with_agent(AgentDef::default())).unwrap();
        world
            .set_goal(guard, Some([25.0, 0.0, 5.0].into()))
            .unwrap();
        disk.run(&mut world, 30);
        assert_eq!((world.agent(guard), at(&world, guard).x), (None, 5.0));

        world.set_focus(guard, true).unwrap();
        let ticks = (0..600).position(|_| {
            disk.run(&mut world, 1);
            world
                .events()
                .iter()
                .any(|it| it.to == guard && it.name == "arrived")
        });
        // 20 m at 3.5 m/s.
        assert!((340..380).contains(&ticks.unwrap()), "{ticks:?}");
        assert_near(at(&world, guard), [25.0, 0.0, 5.0], 0.15);
        assert_near(
            (world.pose(guard).unwrap().rotation * sinew_world::Vec3::Z).into(),
            [1.0, 0.0, 0.0],
            0.05,
        );
        assert_eq!(
            (world.goal(guard), world.presence(guard)),
            (None, Ok(Presence::Simulated))
        );
    }
}

#[test]
fn a_character_stops_when_its_agent_is_taken_away() {
    let (mut disk, mut world) = Disk::new();
    let guard = world
        .spawn(
            &person([5.0, 0.0, 5.0])
                .with_agent(AgentDef::default())
                .with_focus(true),
        )
        .unwrap();
    world
        .set_goal(guard, Some([25.0, 0.0, 5.0].into()))
        .unwrap();
    disk.run(&mut world, 60);
    let there = at(&world, guard);
    world.set_agent(guard, None).unwrap();
    disk.run(&mut world, 60);
    assert!(there.x > 7.0);
    assert_near(at(&world, guard), there, 0.2);
}
