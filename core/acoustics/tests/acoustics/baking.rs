//! Probes, their rooms, and whether they fit a level.

use sinew_acoustics::*;
use sinew_math::{Aabb, Line, Random};

use crate::levels::*;

/// A live room and a dead one, with a wall of no thickness between them.
fn live_and_dead() -> Walls {
    let mut walls = Walls::default();
    let (live, dead) = (Material::diffuse(0.05), Material::diffuse(0.6));
    walls.shell(
        Aabb::new([-6.0, 0.0, 0.0], [-0.001, 3.0, 6.0]),
        1,
        live,
        live,
    );
    walls.shell(Aabb::new([0.001, 0.0, 0.0], [2.0, 3.0, 6.0]), 1, dead, dead);
    walls
}

#[test]
fn nothing_leaks_through_a_thin_wall_by_interpolation() {
    let scene = baked(live_and_dead().scene());
    let eyring = 0.161 * 108.0 / (144.0 * -libm::logf(0.95));
    let mut listener = Listener::new(ListenerSettings::default().with_room_smoothing(0.0)).unwrap();
    for step in 1..30 {
        let [live, dead] = [-0.01, 0.01].map(|x| DVec3::new(x, 1.5, 0.2 * f64::from(step)));
        for (point, range) in [(live, 0.9 * eyring..1.1 * eyring), (dead, 0.05..0.16)] {
            listener.update(&scene, point, TICK).unwrap();
            for room in [scene.room_at(point).unwrap(), listener.room()] {
                assert!(range.contains(&room.decay[4]), "{point}: {room:?}");
            }
        }
        assert_eq!(hear(&scene, Source::at(live), dead).gain, Bands::ZERO);
    }
}

#[test]
fn a_probe_has_the_decay_and_the_level_of_its_room_in_any_air() {
    let mut scene = baked(box_room([20.0, 8.0, 15.0], 1, Material::diffuse(0.15)));
    let room = scene.room_at([8.0, 1.7, 7.0]).unwrap();
    assert!(
        room.decay
            .0
            .iter()
            .all(|it| (0.95 * 2.051..1.05 * 2.222).contains(it)),
        "{room:?}"
    );
    // The reverberant field of a diffuse room.
    assert_near(
        room.gain,
        libm::sqrtf(16.0 * std::f32::consts::PI * 0.85 / (1160.0 * 0.15)),
        0.15,
    );
    assert_near(room.pre_delay, 4.0 * 2400.0 / 1160.0 / 343.2, 0.3);

    scene.set_medium(Medium::default()).unwrap();
    let in_air = scene.room_at([8.0, 1.7, 7.0]).unwrap();
    assert_near(
        60.0 / in_air.decay[7],
        60.0 / room.decay[7] + 0.1039 * 343.2,
        0.01,
    );
}

#[test]
fn the_room_is_blended_as_the_listener_walks_from_a_live_one_into_a_dead_one() {
    let mut walls = two_rooms(Material::diffuse(0.05), [3.5, 4.5]);
    walls.sheet(
        [0.5, 0.01, 0.0],
        [8.0, 0.01, 8.0],
        1,
        Material::diffuse(1.0),
    );
    let (scene, mut listener) = (baked(walls.scene()), Listener::default());
    let walk = (0..600).map(|tick| {
        listener
            .update(
                &scene,
                [-7.0 + 14.0 * f64::from(tick) / 600.0, 1.5, 4.0],
                TICK,
            )
            .unwrap();
        listener.room()
    });
    let rooms: Vec<Room> = walk.collect();
    assert_eq!(rooms[0], scene.room_at([-7.0, 1.5, 4.0]).unwrap());
    assert!(
        rooms[0].gain > 1.7 * rooms[599].gain && rooms[0].decay[4] > 1.5 * rooms[599].decay[4],
        "{:?}",
        [rooms[0], rooms[599]]
    );
    assert!(
        rooms
            .windows(2)
            .all(|it| (it[1].decay[4] - it[0].decay[4]).abs() < 0.03)
    );
}

#[test]
fn a_field_beside_a_level_that_has_changed_is_reported() {
    let material = Material::diffuse(0.2);
    let level = two_rooms(material, [6.0, 7.0]);
    let field = ProbeField::load(&bake(&level.scene()).save().unwrap()).unwrap();
    for (occluder, what) in [
        (two_rooms(material, [6.0, 7.001]).occluder(), "geometry"),
        (level.occluder().with_position([0.0, 0.01, 0.0]), "geometry"),
        (
            level.occluder().with_position([0.0, 900.0, 0.0]),
            "geometry",
        ),
        (
            two_rooms(Material::diffuse(0.3), [6.0, 7.0]).occluder(),
            "materials",
        ),
    ] {
        assert_eq!(
            scene_of([occluder]).add_field(&field),
            Err(Error::Mismatch(what))
        );
    }

    // Neither the order of the triangles, nor what moves, nor what is far away counts.
    let reversed: Vec<_> = level.triangles.iter().rev().copied().collect();
    let pillar = Occluder::cuboid([0.5; 3], material);
    let mut scene = scene_of([
        Occluder::mesh(Mesh::new(&level.vertices, &reversed, material, &Serial).unwrap()),
        pillar.clone().with_moving(true),
        pillar.clone().with_position([100.0, 0.0, 0.0]),
    ]);
    let id = scene.add_field(&field).unwrap();

    // A change after that puts it out of use for as long as it lasts.
    let mut listener = Listener::new(ListenerSettings::default().with_smoothing(0.0)).unwrap();
    let source = listener.add_source(Source::at([4.0, 1.5, 1.0])).unwrap();
    let mut state = |scene: &Scene| {
        let is_stale = listener
            .update(scene, [-4.0, 1.5, 2.0], TICK)
            .unwrap()
            .is_field_stale;
        (
            scene.check_field(id).is_err(),
            is_stale,
            listener.heard(source).unwrap().gain == Bands::ZERO,
        )
    };
    assert_eq!(state(&scene), (false, false, false));
    let added = scene.add(&pillar).unwrap();
    assert_eq!(state(&scene), (true, true, true));
    scene.remove(added).unwrap();
    assert_eq!(state(&scene), (false, false, false));
}

#[test]
fn a_listener_uses_the_field_that_it_is_in() {
    let mut scene = scene_of([]);
    for (x, absorption) in [(0.0, 0.1), (50.0, 0.4)] {
        let material = Material::diffuse(absorption);
        let room = Walls::default()
            .shell(Aabb::new([0.0; 3], [5.0, 3.0, 4.0]), 1, material, material)
            .occluder();
        let room = room.with_position([x, 0.0, 0.0]);
        scene.add(&room).unwrap();
        scene.add_field(&bake(&scene_of([room]))).unwrap();
    }
    let mut listener = Listener::default();
    for (x, eyring) in [(2.0, 0.975), (52.0, 0.201), (2.0, 0.975)] {
        listener.reset();
        listener.update(&scene, [x, 1.0, 2.0], TICK).unwrap();
        assert_near(listener.room().decay[4], eyring, 0.2);
    }
}

#[test]
fn probes_stand_in_open_space_and_every_point_of_it_sees_one() {
    let mut random = Random::new(2);
    let crates: Vec<Aabb> = (0..25)
        .map(|_| Aabb::from_center(random.in_cube(9.0).with_y(1.0), random.in_cube(0.6) + 1.0))
        .collect();
    let solid = |it: &Aabb| {
        Occluder::cuboid(it.size() * 0.5, Material::diffuse(0.2)).with_position(it.center())
    };
    let floor = Aabb::new([-12.0, -1.0, -12.0], [12.0, 0.0, 12.0]);
    let scene = scene_of(crates.iter().chain([&floor]).map(solid));
    let field = bake(&scene);
    let is_open = |point: Vec3, margin: f32| {
        crates
            .iter()
            .chain([&floor])
            .all(|it| it.nearest_point(point).distance(point) > margin)
    };
    let sees = |a: DVec3, b: DVec3| scene.transmission(a, b).unwrap() == Bands::ONE;
    let probes: Vec<DVec3> = field.probes().collect();
    assert!(
        probes.iter().all(|it| is_open(it.as_vec3(), 0.0)) && probes.len() < 400,
        "{}",
        probes.len()
    );
    assert!(
        field
            .links()
            .iter()
            .all(|&[a, b]| sees(probes[a as usize], probes[b as usize]))
    );
    for _ in 0..2000 {
        let point = random.in_cube(11.0).with_y(random.range(0.0, 2.0));
        let is_served =
            |&probe: &DVec3| probe.distance(point.into()) < 6.5 && sees(probe, point.into());
        assert!(
            !is_open(point, 0.25) || probes.iter().any(is_served),
            "{point}"
        );
    }
    assert!(field.save().unwrap().len() < 128 + 24 * probes.len());

    let mut lines = Vec::<Line>::new();
    field.draw(&mut lines);
    assert_eq!(lines.len(), field.links().len() + 3 * probes.len());
}

#[test]
fn a_bake_reports_its_progress_can_be_dropped_and_is_the_same_on_any_threads() {
    let scene = two_rooms(Material::GENERIC, [6.0, 7.0]).scene();
    let start = || ProbeBaker::new(&scene, &BakeSettings::default()).unwrap();
    let mut cancelled = start();
    assert_eq!(cancelled.step(&Threads(3)), Ok(None));
    drop(cancelled);

    let (mut baker, mut shares) = (start(), vec![0.0]);
    let field = loop {
        match baker.step(&Threads(3)).unwrap() {
            Some(field) => break field,
            None => shares.push(baker.progress()),
        }
    };
    assert!(
        shares.len() > 8 && shares.is_sorted() && shares.last() == Some(&1.0),
        "{shares:?}"
    );
    assert_eq!(field, bake(&scene));
}

#[test]
fn an_empty_level_and_a_huge_one_bake() {
    let mut empty = Scene::new();
    let field = bake(&empty);
    empty.add_field(&field).unwrap();
    assert_eq!(
        (field.probes().len(), empty.room_at([0.0; 3])),
        (0, Ok(Room::default()))
    );

    let huge = box_room([4000.0, 1000.0, 3000.0], 1, Material::diffuse(0.3));
    let field = ProbeField::bake(
        &huge,
        &BakeSettings::default().with_max_cells(50_000),
        &Serial,
    )
    .unwrap();
    assert!(
        field.cell_size() > 60.0
            && field.spacing() == 8.0 * field.cell_size()
            && field.probes().len() > 50
    );
}
