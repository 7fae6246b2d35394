//! Ways round corners and through doorways.

use sinew_acoustics::*;
use sinew_math::{Aabb, Random};

use crate::levels::*;

const SOURCE: DVec3 = DVec3::new(4.0, 1.5, 1.0);
const EAR: DVec3 = DVec3::new(-4.0, 1.5, 2.0);
/// The side of the doorway that the shortest way goes round.
const JAMB: DVec3 = DVec3::new(0.0, 1.5, 6.0);

fn door() -> Occluder {
    Occluder::cuboid([0.03, 1.1, 0.55], Material::diffuse(0.1))
        .with_position([0.0, 1.05, 6.5])
        .with_moving(true)
}

#[test]
fn a_source_round_a_corner_is_heard_from_the_doorway_later_and_duller_from_the_first_update() {
    let scene = baked(two_rooms(Material::diffuse(0.2), [6.0, 7.0]).scene());
    let heard = hear(&scene, Source::at(SOURCE), EAR);
    let (length, straight) = (
        (SOURCE.distance(JAMB) + JAMB.distance(EAR)) as f32,
        SOURCE.distance(EAR) as f32,
    );
    assert!(
        degrees_between(heard.direction.unwrap(), JAMB - EAR) < 2.0,
        "{heard:?}"
    );
    assert_eq!(heard.occlusion, 1.0);
    assert_near(heard.distance, length, 0.02);
    assert_near(heard.delay, length / 343.2, 0.02);
    assert_near(heard.extra_delay, (length - straight) / 343.2, 0.06);
    for band in 0..8 {
        // Maekawa's chart, in the usual fit.
        let halves = 2.0 * (length - straight) * Bands::HERTZ[band] / 343.2;
        assert!(
            (decibels(heard.gain[band]) + 10.0 * libm::log10f(3.0 + 20.0 * halves)).abs() < 0.5,
            "{heard:?}"
        );
    }
    assert!(heard.send > heard.gain[4] && heard.send < 0.5);
}

#[test]
fn with_the_door_shut_only_transmission_is_left_and_opening_it_brings_the_way_back() {
    let through = 1e-6;
    let mut scene = two_rooms(
        Material::diffuse(0.2).with_transmission(through),
        [6.0, 7.0],
    )
    .scene();
    // It is shut while the level is baked.
    let id = scene.add(&door()).unwrap();
    let mut scene = baked(scene);
    let mut listener = Listener::new(ListenerSettings::default().with_smoothing(0.0)).unwrap();
    let source = listener.add_source(Source::at(SOURCE)).unwrap();
    let (shut, open) = (door().pose, Pose::at([0.1, 1.05, 4.0]));
    let snapshot = scene.clone();
    for pose in [Some(shut), Some(open), Some(shut), Some(open), None] {
        match pose {
            Some(pose) => scene.set_pose(id, pose).unwrap(),
            None => scene.clone_from(&snapshot),
        }
        listener.update(&scene, EAR, TICK).unwrap();
        let heard = listener.heard(source).unwrap();
        if pose == Some(open) {
            assert!(
                degrees_between(heard.direction.unwrap(), JAMB - EAR) < 2.0 && heard.gain[4] > 0.03,
                "{heard:?}"
            );
        } else {
            assert!(
                degrees_between(heard.direction.unwrap(), SOURCE - EAR) < 0.1
                    && heard.extra_delay == 0.0,
                "{heard:?}"
            );
            assert_near(heard.gain[4], libm::sqrtf(through), 1e-3);
        }
    }
    scene.remove(id).unwrap();
    listener.update(&scene, EAR, TICK).unwrap();
    assert_eq!(listener.corners(source).unwrap().len(), 1);
}

#[test]
fn every_doorway_of_one_and_a_half_cells_is_found_and_no_shut_one_leaks() {
    let mut random = Random::new(1);
    for _ in 0..12 {
        let start = random.range(0.1, 7.1);
        let turn = Rotation::from_axis_angle(Vec3::Y, random.range(0.0, 6.0));
        let pose = Pose::new(random.in_cube(1e5).as_dvec3(), turn);
        let walls = two_rooms(Material::diffuse(0.2), [start, start + 0.75]).occluder();
        let mut scene = scene_of([walls.with_position(pose.position).with_rotation(turn)]);
        scene
            .add_field(
                &ProbeField::bake(&scene, &BakeSettings::default().with_rays(0), &Serial).unwrap(),
            )
            .unwrap();
        let mut shut = scene.clone();
        let middle = pose.to_world(Vec3::new(0.0, 1.05, start + 0.375));
        shut.add(&door().with_position(middle).with_rotation(turn))
            .unwrap();
        for _ in 0..40 {
            let [source, ear] = [1.0, -1.0].map(|side| {
                Vec3::new(
                    side * random.range(0.1, 7.9),
                    random.range(0.1, 2.9),
                    random.range(0.1, 7.9),
                )
            });
            // The shortest way, by brute force over the opening.
            let opening = (0..=40).flat_map(|y| {
                (0..=30)
                    .map(move |z| Vec3::new(0.0, 2.1 * y as f32 / 40.0, start + 0.025 * z as f32))
            });
            let shortest = opening
                .map(|it| it.distance(source) + it.distance(ear))
                .fold(f32::MAX, sinew_math::min);
            let listen = |scene| {
                hear(
                    scene,
                    Source::at(pose.to_world(source)).with_radius(0.0),
                    pose.to_world(ear),
                )
            };
            let heard = listen(&scene);
            assert!(
                heard.gain[0] > 0.0 && (-0.02..0.3).contains(&(heard.distance - shortest)),
                "{start} {source} {ear} {shortest} {heard:?}"
            );
            assert_eq!(listen(&shut).gain, Bands::ZERO);
        }
    }
}

#[test]
fn a_listener_that_walks_hears_about_what_a_new_one_does() {
    let scene = baked(two_rooms(Material::diffuse(0.2), [6.0, 7.0]).scene());
    let mut listener = Listener::new(ListenerSettings::default().with_smoothing(0.0)).unwrap();
    let id = listener.add_source(Source::at(SOURCE)).unwrap();
    // Both go straight through the wall, in turn.
    for tick in 0..400 {
        let ear = EAR + DVec3::X * 0.03 * f64::from(tick.min(200));
        let source = SOURCE - DVec3::X * 0.03 * f64::from((tick - 200).max(0));
        listener.move_source(id, source).unwrap();
        listener.update(&scene, ear, TICK).unwrap();
        let (old, new) = (
            listener.heard(id).unwrap(),
            hear(&scene, Source::at(source), ear),
        );
        assert!(
            (old.distance - new.distance).abs() < 0.3 && (old.gain[4] - new.gain[4]).abs() < 0.01,
            "{tick}: {old:?} {new:?}"
        );
    }
}

#[test]
fn a_winding_corridor_is_followed_within_range_and_not_beyond() {
    let (mut walls, material) = (Walls::default(), Material::diffuse(0.2));
    walls.shell(Aabb::new([0.0; 3], [24.0, 3.0, 8.0]), 1, material, material);
    let mut corners = vec![DVec3::new(1.0, 1.5, 1.0)];
    for wall in 1..12_u8 {
        let (x, [from, to, end]) = (
            2.0 * f32::from(wall),
            if wall % 2 == 1 {
                [0.0, 6.0, 6.0]
            } else {
                [2.0, 8.0, 2.0]
            },
        );
        walls.sheet([x, 0.0, from], [x, 3.0, to], 1, material);
        corners.push(Vec3::new(x, 1.5, end).as_dvec3());
    }
    corners.push(DVec3::new(23.0, 1.5, 1.0));
    let length: f64 = corners.windows(2).map(|it| it[0].distance(it[1])).sum();
    let (scene, mut listener) = (baked(walls.scene()), Listener::default());
    let id = listener.add_source(Source::at(corners[12])).unwrap();
    assert!(listener.update(&scene, corners[0], TICK).unwrap().rays <= 64 + MAX_SOURCE_RAYS);
    let heard = *listener.heard(id).unwrap();
    assert!(
        (length..1.15 * length).contains(&heard.distance.into()),
        "{heard:?} {length}"
    );
    assert!(
        degrees_between(heard.direction.unwrap(), corners[1] - corners[0]) < 3.0,
        "{heard:?}"
    );

    listener
        .set_settings(listener.settings().with_range(40.0))
        .unwrap();
    listener.update(&scene, corners[0], 10.0).unwrap();
    assert_eq!(listener.heard(id).unwrap().gain, Bands::ZERO);
}

#[test]
fn a_sealed_duct_of_one_and_a_half_cells_carries_sound_round_its_bend() {
    for width in [0.75, 0.8, 0.9, 1.0] {
        let (mut walls, material) = (Walls::default(), Material::diffuse(0.2));
        walls.shell(
            Aabb::new([0.0; 3], [2.0 * width, width, 8.0]),
            1,
            material,
            material,
        );
        walls.sheet([width, 0.0, 0.0], [width, width, 8.0 - width], 1, material);
        let [source, ear] = [0.5, 1.5].map(|it| Vec3::new(it * width, 0.4, 1.0));
        let heard = hear(&baked(walls.scene()), Source::at(source), ear);
        assert_near(
            heard.distance,
            2.0 * source.distance(Vec3::new(width, 0.4, 8.0 - width)),
            0.03,
        );
    }
}

#[test]
fn in_the_open_air_sound_comes_over_a_wall() {
    let mut ground = Walls::default();
    ground.sheet([-30.0, 0.0, -30.0], [30.0, 0.0, 30.0], 1, Material::GRASS);
    ground.sheet(
        [0.0, 0.0, -25.0],
        [0.0, 3.0, 25.0],
        1,
        Material::diffuse(0.1),
    );
    let scene = baked(ground.scene());
    let (ear, top) = (DVec3::new(-10.0, 1.0, 0.0), DVec3::new(0.0, 3.0, 0.0));
    let heard = hear(&scene, Source::at([10.0, 1.0, 0.0]), ear);
    assert!(
        degrees_between(heard.direction.unwrap(), top - ear) < 3.0,
        "{heard:?}"
    );
    assert_near(heard.distance, 2.0 * top.distance(ear) as f32, 0.01);
    let room = scene.room_at([-20.0, 1.7, 0.0]).unwrap();
    let traced = Tracer::default()
        .trace(
            &scene,
            &Source::at([-19.0, 1.7, 0.0]),
            [-20.0, 1.7, 0.0],
            &Serial,
        )
        .unwrap()
        .room();
    assert!(
        room.gain < traced.gain && room.decay.peak() < 1.0,
        "{room:?}"
    );
    // High in the air, far from any probe.
    assert!(hear(&scene, Source::at([0.2, 0.3, 0.0]), [-40.0, 60.0, 0.0]).gain[0] > 0.0);
}

#[test]
fn in_a_level_with_holes_sound_goes_out_of_one_and_in_at_another() {
    let material = Material::diffuse(0.1);
    let mut walls = Walls::default();
    walls.shell(
        Aabb::new([-6.0, 0.0, 0.0], [6.0, 3.0, 4.0]),
        6,
        material,
        material,
    );
    // Two tiles of the roof are missing, one over each room.
    let is_hole = |corners: &[u32; 3]| {
        let middle = corners
            .iter()
            .map(|&it| walls.vertices[it as usize])
            .sum::<Vec3>()
            / 3.0;
        middle.y == 3.0 && (2.0..4.0).contains(&middle.x.abs()) && (1.34..2.66).contains(&middle.z)
    };
    let triangles: Vec<_> = walls
        .triangles
        .iter()
        .copied()
        .filter(|it| !is_hole(it))
        .collect();
    let shell = Occluder::mesh(Mesh::new(&walls.vertices, &triangles, material, &Serial).unwrap());
    let wall = Occluder::cuboid([0.1, 1.5, 2.0], material).with_position([0.0, 1.5, 2.0]);
    let scene = baked(scene_of([shell, wall]));
    let heard = hear(&scene, Source::at([3.0, 1.0, 2.0]), [-3.0, 1.0, 2.0]);
    assert!(heard.direction.unwrap().y > 0.8, "{heard:?}");
    assert_near(heard.distance, 4.0 + 2.0 * libm::sqrtf(5.0), 0.08);
    // A hole absorbs all that meets it.
    let sabine = 0.161 * 70.8 / (0.1 * 103.3 + 2.67);
    assert_near(
        scene.room_at([3.0, 1.0, 2.0]).unwrap().decay[4],
        sabine,
        0.2,
    );
}
