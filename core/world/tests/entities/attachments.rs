//! Children and parents, in whatever order they come and go.

use sinew_nav::OccupantDef;
use sinew_physics::{CharacterInput, Shape};
use sinew_state::LimitError;
use sinew_world::streaming::CellKey;
use sinew_world::{
    Attachment, DropReason, Entity, EntityDef, Error, MAX_DEPTH, MAX_WAITING, Notice,
};
use sinew_world::{Pose, Presence, Reference, Rotation, Transform, Vec3, World};

use crate::{HERE, assert_near, at, cube, floored, parent, person, run};

fn make(world: &mut World, id: u32, incarnation: u32) -> Entity {
    let (entity, def) = (
        Entity::new(id, incarnation),
        EntityDef::at([f64::from(id), 0.0, 0.0]),
    );
    world
        .spawn_as(entity, &def.with_socket("hand", Transform::at(Vec3::Y)))
        .unwrap();
    entity
}

fn notices(world: &mut World) -> Vec<Notice> {
    run(world, 1);
    world.notices().into()
}

#[test]
fn an_id_alone_names_whoever_holds_it_at_creation_and_at_a_refresh() {
    let mut world = World::default();
    let (holder, child) = (make(&mut world, 5, 7), make(&mut world, 1, 0));
    assert_eq!(
        world.attach(child, Reference::Id(5), "hand", HERE),
        Ok(Attachment::Bound)
    );
    assert_eq!(
        (parent(&world, child), at(&world, child)),
        (Some(holder), [5.0, 1.0, 0.0].into())
    );

    let next = make(&mut world, 5, 8);
    assert_eq!(
        world.attach(child, Reference::Id(5), "hand", Transform::at(Vec3::Z)),
        Ok(Attachment::Bound)
    );
    assert_eq!(
        (parent(&world, child), at(&world, child)),
        (Some(next), [5.0, 1.0, 1.0].into())
    );
}

#[test]
fn an_attachment_waits_for_its_parent_and_a_list_for_its_child() {
    let mut world = World::default();
    let early = make(&mut world, 1, 0);
    assert_eq!(
        world.attach(early, Reference::Id(5), "hand", HERE),
        Ok(Attachment::Waiting)
    );
    let holder = make(&mut world, 5, 3);
    assert_eq!(parent(&world, early), Some(holder));

    world
        .set_children(holder, &[(Reference::Id(2), "hand", HERE)])
        .unwrap();
    assert_eq!(
        (parent(&world, early), world.waiting_attachments().len()),
        (None, 1)
    );
    let late = make(&mut world, 2, 9);
    assert_eq!(world.children(holder).collect::<Vec<_>>(), [late]);
    assert_eq!(
        notices(&mut world),
        [Notice::Attached(early), Notice::Attached(late)]
    );
    assert_eq!(world.waiting_attachments().len(), 0);
}

#[test]
fn one_too_many_that_wait_drops_the_oldest_with_a_notice() {
    let mut world = World::default();
    for id in 1..=MAX_WAITING as u32 + 1 {
        world
            .attach(Reference::Id(id), Reference::Id(0), "", HERE)
            .unwrap();
    }
    assert_eq!(world.waiting_attachments().len(), MAX_WAITING);
    assert_eq!(
        notices(&mut world),
        [Notice::Dropped(Reference::Id(1), DropReason::Crowded)]
    );
}

#[test]
fn a_wait_by_id_alone_outlasts_its_parent_and_binds_to_the_next_holder() {
    for is_replaced in [false, true] {
        let mut world = World::default();
        let first = make(&mut world, 5, 0);
        world
            .attach(Reference::Id(1), Reference::Id(5), "hand", HERE)
            .unwrap();
        world.attach(Reference::Id(2), first, "hand", HERE).unwrap();
        if !is_replaced {
            world.despawn(first).unwrap();
        }
        let (second, kept, lost) = (
            make(&mut world, 5, 1),
            make(&mut world, 1, 0),
            make(&mut world, 2, 0),
        );
        assert_eq!(
            [kept, lost].map(|it| parent(&world, it)),
            [Some(second), None]
        );
        assert_eq!(
            notices(&mut world)[0],
            Notice::Dropped(Reference::Id(2), DropReason::Despawned(first))
        );
    }
}

#[test]
fn a_named_incarnation_is_refused_if_older_applied_if_equal_and_held_if_newer() {
    for live in [7, 0, u32::MAX] {
        let mut world = World::default();
        let (holder, child) = (make(&mut world, 5, live), make(&mut world, 1, 0));
        let named = |step: i32| Entity::new(5, live.wrapping_add_signed(step));
        assert_eq!(
            world.attach(child, named(-1), "", HERE),
            Err(Error::Outdated(holder))
        );
        assert_eq!(
            world.attach(child, named(0), "", HERE),
            Ok(Attachment::Bound)
        );
        assert_eq!(
            world.attach(child, named(2), "", HERE),
            Ok(Attachment::Waiting)
        );
        assert_eq!(parent(&world, child), None);
        make(&mut world, 5, named(1).incarnation());
        assert_eq!(parent(&world, child), None);
        make(&mut world, 5, named(2).incarnation());
        assert_eq!(parent(&world, child), Some(named(2)));

        // The one that it waits for is skipped.
        world.attach(child, named(3), "", HERE).unwrap();
        make(&mut world, 5, named(4).incarnation());
        let dropped = Notice::Dropped(child.into(), DropReason::Refused(Error::Outdated(named(4))));
        assert_eq!(
            (notices(&mut world).pop(), parent(&world, child)),
            (Some(dropped), None)
        );
        assert_eq!(
            world.spawn_as(named(3), &EntityDef::default()),
            Err(Error::Outdated(named(4)))
        );
    }
}

#[test]
fn every_descendant_is_in_its_parents_cell_after_every_tick() {
    for is_player in [false, true] {
        let mut world = floored();
        let mut def = if is_player {
            person([190.0, 0.0, 1.0]).with_focus(true)
        } else {
            EntityDef::at([190.0, 0.0, 1.0])
        };
        def = def.with_socket("nose", Transform::at(Vec3::X * 1.5));
        let [root, child, grandchild] =
            [def, cube([0.0; 3]), person([0.0; 3])].map(|it| world.spawn(&it).unwrap());
        world.attach(child, root, "nose", HERE).unwrap();
        world
            .attach(grandchild, child, "", Transform::at(Vec3::Z * -3.0))
            .unwrap();
        let mut cells = Vec::new();
        for _ in 0..60 {
            if is_player {
                world
                    .set_character_input(root, CharacterInput::walk([4.0, 0.0, 0.0]))
                    .unwrap();
            } else {
                world
                    .move_to(
                        root,
                        Pose::at(at(&world, root) + 0.06 * sinew_world::DVec3::X),
                    )
                    .unwrap();
            }
            run(&mut world, 1);
            let own = CellKey::new(i32::from(at(&world, root).x >= 192.0), 0);
            assert_eq!(
                [root, child, grandchild].map(|it| world.cell_of(it).unwrap()),
                [own; 3]
            );
            assert_near(
                at(&world, grandchild) - at(&world, root),
                [1.5, 0.0, -3.0],
                1e-5,
            );
            cells.push(own.x);
        }
        assert_eq!((cells[0], cells[59]), (0, 1));
    }
}

#[test]
fn a_child_is_not_simulated_or_indexed_and_goes_on_from_its_world_pose() {
    let mut world = floored();
    let carrier = world
        .spawn(&person([0.0; 3]).with_socket("hand", Transform::at([0.0, 3.0, 0.0])))
        .unwrap();
    let load = world
        .spawn(&cube([9.0, 0.5, 9.0]).with_occupant(OccupantDef::default()))
        .unwrap();
    world.attach(load, carrier, "hand", HERE).unwrap();
    world
        .set_character_input(carrier, CharacterInput::walk([2.0, 0.0, 0.0]))
        .unwrap();
    world
        .load_cell(CellKey::new(0, 0), &sinew_world::Cell::default())
        .unwrap();
    run(&mut world, 60);
    world
        .load_cell(CellKey::new(0, 0), &sinew_world::Cell::default())
        .unwrap();
    run(&mut world, 1);

    let held = at(&world, load);
    assert_near(
        held,
        at(&world, carrier) + sinew_world::DVec3::Y * 3.0,
        1e-6,
    );
    assert_eq!(
        (world.presence(load), world.body(load), world.occupant(load)),
        (Ok(Presence::Attached), None, None)
    );
    assert_eq!(
        world
            .physics()
            .query()
            .overlaps_any(&Shape::sphere(0.1), &Pose::at(held)),
        Ok(false)
    );
    assert_eq!(
        world.set_pose(load, Pose::IDENTITY),
        Err(Error::Attached(load))
    );

    world.detach(load).unwrap();
    assert_eq!(
        world.entities_at([held.x as i32, 0]).collect::<Vec<_>>(),
        [load]
    );
    run(&mut world, 12);
    // A fifth of a second at the carrier's speed, and in free fall.
    assert_near(
        at(&world, load) - held,
        [0.4, -0.5 * 9.81 * 0.04, 0.0],
        0.02,
    );
}

#[test]
fn children_hide_and_return_with_their_parent_still_attached() {
    let mut world = floored();
    let root = world.spawn(&cube([0.0, 0.5, 0.0])).unwrap();
    let [child, shy] = [(); 2].map(|()| {
        world
            .spawn(&EntityDef::default().with_collider(Shape::sphere(0.2)))
            .unwrap()
    });
    world
        .attach(child, root, "", Transform::at(Vec3::Y))
        .unwrap();
    world.attach(shy, child, "", HERE).unwrap();
    world.set_hidden(shy, true).unwrap();
    let presences = |world: &World| [root, child, shy].map(|it| world.presence(it).unwrap());

    world.set_hidden(root, true).unwrap();
    run(&mut world, 5);
    assert_eq!(
        (presences(&world), world.physics().counts().colliders),
        ([Presence::Hidden; 3], 1)
    );
    world.set_hidden(root, false).unwrap();
    assert_eq!(
        presences(&world),
        [Presence::Simulated, Presence::Attached, Presence::Hidden]
    );
    assert_eq!(
        (parent(&world, child), world.physics().counts().colliders),
        (Some(root), 3)
    );
}

#[test]
fn no_bond_outlasts_a_parent_that_is_removed_or_replaced() {
    for is_replaced in [false, true] {
        let mut world = World::default();
        let (holder, child) = (make(&mut world, 5, 0), make(&mut world, 1, 0));
        world.attach(child, Reference::Id(5), "hand", HERE).unwrap();
        if !is_replaced {
            world.despawn(holder).unwrap();
        }
        let next = make(&mut world, 5, 1);
        assert_eq!(
            (parent(&world, child), world.children(next).count()),
            (None, 0)
        );
        assert_eq!(
            (notices(&mut world), at(&world, child)),
            (vec![Notice::Orphaned(child)], [5.0, 1.0, 0.0].into())
        );
    }
}

#[test]
fn a_cycle_a_missing_socket_and_too_long_a_line_are_refused_and_change_nothing() {
    let mut world = World::default();
    let line: Vec<_> = (0..=MAX_DEPTH as u32 + 1)
        .map(|id| make(&mut world, id, 0))
        .collect();
    for pair in line[..=MAX_DEPTH].windows(2) {
        world.attach(pair[1], pair[0], "hand", HERE).unwrap();
    }
    let (hash, spare) = (world.hash(), line[MAX_DEPTH + 1]);
    assert_eq!(world.attach(line[0], line[9], "", HERE), Err(Error::Cycle));
    assert_eq!(world.attach(line[3], line[3], "", HERE), Err(Error::Cycle));
    assert_eq!(
        world.set_children(
            line[9],
            &[(spare.into(), "", HERE), (line[2].into(), "", HERE)]
        ),
        Err(Error::Cycle)
    );
    assert!(matches!(
        world.attach(spare, line[0], "foot", HERE),
        Err(Error::Unknown { what: "socket", .. })
    ));
    assert!(matches!(
        world.attach(line[0], spare, "", HERE),
        Err(Error::OverLimit(LimitError {
            limit: MAX_DEPTH,
            ..
        }))
    ));
    assert_eq!(
        world.attach(spare, line[0], "", Transform::at([f32::NAN; 3])),
        Err(Error::Pose)
    );
    assert_eq!(world.hash(), hash);

    // One that waits is dropped when it would close the ring.
    world.attach(Reference::Id(100), line[1], "", HERE).unwrap();
    world.detach(line[2]).unwrap();
    world.attach(line[0], Reference::Id(100), "", HERE).unwrap();
    make(&mut world, 100, 0);
    assert_eq!(
        notices(&mut world).pop(),
        Some(Notice::Dropped(
            line[0].into(),
            DropReason::Refused(Error::Cycle)
        ))
    );
}

#[test]
fn a_child_is_presented_on_its_turning_parent_between_ticks() {
    let mut world = World::default();
    let [root, child] = [0, 1].map(|id| make(&mut world, id, 0));
    world
        .attach(child, root, "", Transform::at(Vec3::X * 2.0))
        .unwrap();
    world
        .move_to(
            root,
            Pose::new(
                [0.0, 4.0, 0.0],
                Rotation::from_axis_angle(Vec3::Y, core::f32::consts::FRAC_PI_2),
            ),
        )
        .unwrap();
    run(&mut world, 1);
    let shown = |world: &World, share| world.presented(child, share).unwrap().position;
    assert_near(shown(&world, 0.0), [2.0, 0.0, 0.0], 1e-5);
    assert_near(
        shown(&world, 0.5),
        [core::f64::consts::SQRT_2, 2.0, -core::f64::consts::SQRT_2],
        1e-5,
    );
    run(&mut world, 1);
    assert_near(shown(&world, 0.1), [0.0, 4.0, -2.0], 1e-5);

    world.move_to(root, Pose::at([1.0, 0.0, 0.0])).unwrap();
    world.set_pose(root, Pose::at([50.0, 0.0, 0.0])).unwrap();
    run(&mut world, 1);
    assert_near(shown(&world, 0.1), [52.0, 0.0, 0.0], 1e-5);
}
