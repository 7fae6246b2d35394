//! Placers on entities, with real cells and real collision. The rule itself is tested in `placement`.

use sinew_physics::{BodyDef, Shape};
use sinew_world::placement::{Outcome, PlacerSettings, PositionKind};
use sinew_world::streaming::CellKey;
use sinew_world::{Entity, EntityDef, Notice, Pose, World};

use crate::cells::Disk;
use crate::{HERE, assert_near, at, person};

const FAR: [f64; 3] = [70.0, 0.0, 70.0];

fn start() -> (Disk, World, Entity) {
    let (mut disk, mut world) = Disk::new();
    let player = world
        .spawn(
            &person([5.0, 0.0, 5.0])
                .with_focus(true)
                .with_placer(PlacerSettings::default().with_leash_length(None)),
        )
        .unwrap();
    disk.run(&mut world, 5);
    (disk, world, player)
}

fn outcomes(notices: Vec<Notice>) -> Vec<Outcome> {
    let outcome = |notice| match notice {
        Notice::Report(_, report) => report.acknowledgement.map(|it| it.outcome),
        _ => None,
    };
    notices.into_iter().filter_map(outcome).collect()
}

#[test]
fn a_forced_position_moves_the_window_waits_for_it_and_slides_out_of_a_wall() {
    let (mut disk, mut world, player) = start();
    world
        .spawn(
            &EntityDef::at([70.9, 0.0, 70.0])
                .with_body(BodyDef::fixed().with_collider(Shape::cuboid([1.0, 5.0, 5.0]))),
        )
        .unwrap();
    disk.slow.insert(CellKey::new(3, 3));
    world
        .order_position(player, PositionKind::Forced, Pose::at(FAR))
        .unwrap();
    assert_eq!(outcomes(disk.run(&mut world, 30)), []);
    assert_eq!(
        (
            world.cell(CellKey::new(0, 0)),
            world.cell(CellKey::new(2, 2))
        ),
        (None, Some(Ok(())))
    );
    assert_near(at(&world, player), [5.0, 0.0, 5.0], 0.02);

    disk.slow.clear();
    assert_eq!(outcomes(disk.run(&mut world, 1)), [Outcome::Placed]);
    assert_near(
        world.presented(player, 0.0).unwrap().position,
        [69.6, 0.0, 70.0],
        0.03,
    );
    assert_eq!(outcomes(disk.run(&mut world, 30)), []);
    assert_near(at(&world, player), [69.6, 0.0, 70.0], 0.03);
}

#[test]
fn with_no_room_or_no_cell_the_player_stays_and_the_window_comes_back() {
    for (goal, outcome) in [
        (FAR, Outcome::NoRoom),
        ([500.0, 0.0, 0.0], Outcome::NoCollision),
    ] {
        let (mut disk, mut world, player) = start();
        world
            .spawn(
                &EntityDef::at(FAR)
                    .with_body(BodyDef::fixed().with_collider(Shape::cuboid([5.0; 3]))),
            )
            .unwrap();
        world
            .order_position(player, PositionKind::Forced, Pose::at(goal))
            .unwrap();
        assert_eq!(outcomes(disk.run(&mut world, 30)), [outcome]);
        assert_near(at(&world, player), [5.0, 0.0, 5.0], 0.02);
        assert_eq!(
            (world.cells().count(), world.cell(CellKey::new(0, 0))),
            (9, Some(Ok(())))
        );
    }
}

#[test]
fn being_picked_up_or_despawned_ends_a_placement_that_waits() {
    for is_picked_up in [true, false] {
        let (mut disk, mut world, player) = start();
        let giant = world.spawn(&EntityDef::at([6.0, 3.0, 6.0])).unwrap();
        disk.slow.insert(CellKey::new(3, 3));
        world
            .order_position(player, PositionKind::Forced, Pose::at(FAR))
            .unwrap();
        if is_picked_up {
            world.attach(player, giant, "", HERE).map(drop)
        } else {
            world.despawn(player)
        }
        .unwrap();
        disk.slow.clear();
        assert_eq!(outcomes(disk.run(&mut world, 30)), [Outcome::Cancelled]);
        assert_eq!(world.cell(CellKey::new(3, 3)), None);
    }
}

#[test]
fn a_forced_position_for_a_rider_is_carried_out_once_they_get_off() {
    let (mut disk, mut world, player) = start();
    let cart = world.spawn(&EntityDef::at([6.0, 0.0, 6.0])).unwrap();
    world.attach(player, cart, "", HERE).unwrap();
    world
        .order_position(player, PositionKind::Forced, Pose::at(FAR))
        .unwrap();
    assert_eq!(outcomes(disk.run(&mut world, 30)), []);
    // The cart still has its ground.
    assert_eq!(world.cell(CellKey::new(0, 0)), Some(Ok(())));
    world.detach(player).unwrap();
    assert_eq!(outcomes(disk.run(&mut world, 5)), [Outcome::Placed]);
    assert_near(at(&world, player), FAR, 0.03);
}

#[test]
fn an_ordinary_position_is_eased_toward_and_not_through_a_wall() {
    let (mut disk, mut world, player) = start();
    world
        .spawn(
            &EntityDef::at([8.0, 0.0, 5.0])
                .with_body(BodyDef::fixed().with_collider(Shape::cuboid([0.1, 5.0, 5.0]))),
        )
        .unwrap();
    world
        .order_position(player, PositionKind::Ordinary, Pose::at([10.0, 0.01, 5.0]))
        .unwrap();
    disk.run(&mut world, 3);
    assert_near(at(&world, player), [5.5, 0.0, 5.0], 0.05);
    assert_eq!(outcomes(disk.run(&mut world, 60)), []);
    assert_near(at(&world, player), [7.6, 0.0, 5.0], 0.03);
}

#[test]
fn an_acknowledgement_that_is_not_yet_read_outlasts_a_rewind_and_a_save() {
    let (mut disk, mut world, player) = start();
    world
        .order_position(player, PositionKind::Forced, Pose::at([9.0, 0.0, 9.0]))
        .unwrap();
    let (snapshot, file) = (world.snapshot(), world.save().unwrap());
    world.restore(&snapshot);
    for world in [
        &mut world,
        &mut World::load(&file, sinew_world::Catalog::new()).unwrap(),
    ] {
        assert_eq!(outcomes(disk.run(world, 5)), [Outcome::Placed]);
    }
}
