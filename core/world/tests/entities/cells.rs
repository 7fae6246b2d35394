//! Streaming, and the bodies that wait for it.

use std::collections::BTreeSet;
use std::task::Poll;

use sinew_nav::{BakeSettings, Soup};
use sinew_physics::{BodyDef, CharacterInput, Serial, Shape};
use sinew_world::streaming::{CellFault, CellKey, CellSource, Streamer, Window};
use sinew_world::{
    Atlas, Cell, DVec3, EntityDef, Notice, Pose, Presence, Vec3, World, WorldSettings,
};

use crate::{assert_near, at, cube, person, run};

/// A floor from -100 to 100 m each way in cells of 20 m, some of which are slow or broken.
pub struct Disk {
    atlas: Atlas,
    pub slow: BTreeSet<CellKey>,
    pub broken: BTreeSet<CellKey>,
    pub streamer: Streamer<Cell>,
}

impl Disk {
    pub fn new() -> (Self, World) {
        let window = Window::new(20.0, 1).unwrap();
        let corners = [
            [-100.0, 0.0, -100.0],
            [-100.0, 0.0, 100.0],
            [100.0, 0.0, 100.0],
            [100.0, 0.0, -100.0],
        ];
        let (soup, mut atlas) = (
            Soup::new(corners, [[0, 1, 2], [0, 2, 3]]).unwrap(),
            Atlas::new(window),
        );
        atlas.add_scenery(&soup.clone().into(), &Serial).unwrap();
        atlas
            .add_navmesh(
                &soup,
                BakeSettings::default()
                    .with_cell_size(1.0)
                    .with_tile_cells(20),
                &Serial,
            )
            .unwrap();
        let disk = Self {
            atlas,
            slow: BTreeSet::new(),
            broken: BTreeSet::new(),
            streamer: Streamer::new(window),
        };
        (
            disk,
            World::new(WorldSettings::default().with_window(window)),
        )
    }

    /// Gives the notices.
    pub fn run(&mut self, world: &mut World, ticks: u32) -> Vec<Notice> {
        let mut source = |key| match key {
            _ if self.slow.contains(&key) => Poll::Pending,
            _ if self.broken.contains(&key) => Poll::Ready(Err(CellFault::Unreadable)),
            _ => self.atlas.poll(key),
        };
        let tick = |_| {
            world.stream(&mut self.streamer, &mut source);
            run(world, 1);
            world.notices().to_vec()
        };
        (0..ticks).flat_map(tick).collect()
    }
}

#[test]
fn nothing_falls_through_a_cell_that_has_not_come_and_each_goes_on_as_it_was() {
    let (mut disk, mut world) = Disk::new();
    disk.slow.insert(CellKey::new(1, 0));
    let ball = BodyDef::dynamic()
        .with_collider(Shape::sphere(0.5))
        .with_gravity_scale(0.0)
        .with_velocity([30.0, 0.0, 0.0]);
    let things = [
        person([10.0, 0.0, 5.0]).with_focus(true),
        EntityDef::at([10.0, 2.0, 10.0]).with_body(ball),
        cube([30.0, 0.5, 15.0]),
    ];
    let [walker, ball, sleeper] = things.map(|it| world.spawn(&it).unwrap());
    world
        .set_character_input(walker, CharacterInput::walk([5.0, 0.0, 0.0]))
        .unwrap();
    disk.run(&mut world, 200);
    for entity in [walker, ball] {
        assert_eq!(world.presence(entity), Ok(Presence::Waiting));
        assert!((14.0..20.0).contains(&at(&world, entity).x) && at(&world, entity).y > -0.01);
    }
    assert_eq!(
        (at(&world, sleeper), world.velocity(ball)),
        ([30.0, 0.5, 15.0].into(), Vec3::X * 30.0)
    );

    let before = [walker, ball].map(|it| at(&world, it));
    disk.slow.clear();
    disk.run(&mut world, 30);
    assert_near(at(&world, walker) - before[0], [2.5, 0.0, 0.0], 0.1);
    assert_near(at(&world, ball) - before[1], [15.0, 0.0, 0.0], 0.01);
    assert_near(at(&world, sleeper), [30.0, 0.5, 15.0], 0.01);
}

#[test]
fn cells_follow_each_focus_and_leave_nothing_in_any_part() {
    let (mut disk, mut world) = Disk::new();
    let foci = [[-50.0, 0.0, -50.0], [50.0, 0.0, 50.0]]
        .map(|it| world.spawn(&EntityDef::at(it).with_focus(true)).unwrap());
    let left = world.spawn(&cube([-50.0, 0.5, -50.0])).unwrap();
    let counts = |world: &World| {
        [
            world.cells().count(),
            world.physics().counts().bodies - 1,
            world.navmesh().tiles().count(),
            world.acoustics().occluders().count(),
        ]
    };
    disk.run(&mut world, 2);
    assert_eq!(counts(&world), [18; 4]);
    world
        .set_pose(foci[0], Pose::at([30.0, 0.0, 50.0]))
        .unwrap();
    disk.run(&mut world, 60);
    assert_eq!(
        (counts(&world), world.presence(left)),
        ([12; 4], Ok(Presence::Waiting))
    );
    assert_near(at(&world, left), [-50.0, 0.5, -50.0], 0.01);
    for it in foci {
        world.despawn(it).unwrap();
    }
    disk.run(&mut world, 1);
    assert_eq!(counts(&world), [0; 4]);
}

#[test]
fn a_cell_that_fails_is_reported_once_and_bars_the_way_until_it_is_retried() {
    let (mut disk, mut world) = Disk::new();
    let key = CellKey::new(1, 0);
    disk.broken.insert(key);
    let walker = world
        .spawn(&person([15.0, 0.0, 2.0]).with_focus(true))
        .unwrap();
    world
        .set_character_input(walker, CharacterInput::walk([5.0, 0.0, 1.0]))
        .unwrap();
    assert_eq!(
        disk.run(&mut world, 180),
        [Notice::CellFailed(key, CellFault::Unreadable)]
    );
    assert_near(at(&world, walker), [19.95, 0.0, 5.0], 0.15);

    disk.broken.clear();
    disk.streamer.retry(key);
    disk.run(&mut world, 61);
    assert_near(at(&world, walker), [25.0, 0.0, 6.0], 0.2);
}

#[test]
fn a_cell_that_a_part_refuses_leaves_nothing_and_counts_as_failed() {
    let (disk, mut world) = Disk::new();
    let mut cell = disk.atlas.cells().next().unwrap().1.clone();
    cell.occluders[0].pose.position.x = f64::NAN;
    world.spawn(&EntityDef::default().with_focus(true)).unwrap();
    let mut streamer = Streamer::new(disk.atlas.window());
    world.stream(&mut streamer, &mut |_| Poll::Ready(Ok(cell.clone())));
    run(&mut world, 1);
    assert_eq!(
        (world.cell(CellKey::new(0, 0)), world.notices().len()),
        (Some(Err(CellFault::Refused)), 9)
    );
    assert_eq!(
        (
            world.physics().counts().bodies,
            world.navmesh().tiles().count()
        ),
        (0, 0)
    );
    streamer.retry(CellKey::new(0, 0));
    (0..2).for_each(|_| world.stream(&mut streamer, &mut disk.atlas.clone()));
    assert_eq!(world.cell(CellKey::new(0, 0)), Some(Ok(())));
}

#[test]
fn a_box_slides_over_the_border_between_cells_without_a_bump() {
    let (mut disk, mut world) = Disk::new();
    let puck = sinew_physics::ColliderDef::new(Shape::cuboid([0.5; 3])).with_friction(0.0);
    let puck = EntityDef::at([-5.0, 0.5, -3.0]).with_body(
        BodyDef::dynamic()
            .with_collider(puck)
            .with_velocity([6.0, 0.0, 3.0]),
    );
    let puck = world.spawn(&puck.with_focus(true)).unwrap();
    disk.run(&mut world, 120);
    assert_near(at(&world, puck), [7.0, 0.5, 3.0], 0.02);
}

#[test]
fn cutting_keeps_all_of_a_level_once() {
    let (mut random, window) = (sinew_math::Random::new(4), Window::new(8.0, 1).unwrap());
    let mut corners: Vec<_> = (0..90).map(|_| random.in_cube(30.0)).collect();
    // A wall that lies in a border.
    corners.extend([[8.0, 0.0, -20.0], [8.0, 5.0, 0.0], [8.0, 0.0, 20.0]].map(Vec3::from));
    let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).length()) / 2.0;
    let whole: f64 = corners.as_chunks().0.iter().copied().map(area).sum();
    let (soup, mut atlas) = (
        Soup::at(
            [1e5, 0.0, 0.0],
            corners,
            (0..31).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]),
        )
        .unwrap(),
        Atlas::new(window),
    );
    atlas.add_scenery(&soup.into(), &Serial).unwrap();
    let mut sum = 0.0;
    for (key, cell) in atlas.cells() {
        let body = cell.collision.as_ref().unwrap();
        let Shape::Mesh(mesh) = &body.colliders[0].shape else {
            panic!()
        };
        assert_eq!(body.pose.position, window.corner(key));
        assert!(mesh.vertices().iter().all(|it| {
            (it.with_y(0.0).as_dvec3() - DVec3::new(4.0, 0.0, 4.0))
                .abs()
                .max_element()
                <= 4.0
        }));
        sum += (0..)
            .map_while(|it| mesh.triangle(it))
            .map(area)
            .sum::<f64>();
    }
    assert!((sum / whole - 1.0).abs() < 1e-5, "{sum} of {whole}");
}

#[test]
fn what_is_done_to_bodies_that_wait_holds_when_they_go_on() {
    let (mut disk, mut world) = Disk::new();
    let [walker, root] = [
        person([5.0, 0.0, 5.0]).with_focus(true),
        cube([9.0, 3.0, 9.0]),
    ]
    .map(|it| world.spawn(&it).unwrap());
    // No dynamic body takes a plane.
    let plane = world
        .spawn(&EntityDef::default().with_collider(Shape::plane()))
        .unwrap();
    world.attach(plane, root, "", crate::HERE).unwrap();
    world.set_velocity(root, [1.0, 0.0, 0.0]).unwrap();
    assert!(
        matches!(disk.run(&mut world, 30)[..], [Notice::Refused(entity, _)] if entity == plane)
    );
    assert_near(at(&world, root), [9.5, 3.0 - 0.125 * 9.81, 9.0], 0.03);

    let (collider, filter) = (
        sinew_physics::ColliderId::new(world.body(walker).unwrap(), 0),
        sinew_physics::Filter::new(4, 1),
    );
    world.physics_mut().set_filter(collider, filter).unwrap();
    world.set_pose(walker, Pose::at([80.0, 0.0, 80.0])).unwrap();
    assert_eq!(world.body(walker), None);
    disk.run(&mut world, 1);
    assert_eq!(world.physics().collider(collider).unwrap().filter(), filter);
}
