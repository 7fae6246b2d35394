//! What hides a source, what gets through, and which way a source faces.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use sinew_acoustics::*;

use crate::levels::*;

/// In the plane X = 0, with its edge at Z = 0.
fn screen(material: Material) -> Walls {
    let mut walls = Walls::default();
    walls.sheet([0.0, -20.0, -20.0], [0.0, 20.0, 0.0], 1, material);
    walls
}

fn veil(share: f32) -> Material {
    Material::diffuse(0.1).with_transmission(share)
}

#[test]
fn just_behind_an_edge_a_small_source_is_hidden_and_a_large_one_partly() {
    let (scene, source) = (screen(veil(0.0)).scene(), Source::at([0.6, 0.0, -0.2]));
    let small = hear(&scene, source, [-50.0, 0.0, 0.0]);
    assert_eq!(
        (small.occlusion, small.gain, small.direction),
        (1.0, Bands::ZERO, None)
    );

    // The segment of a disc that is beyond a chord at 0.4 of its radius.
    let seen = (libm::acosf(0.4) - 0.4 * libm::sqrtf(1.0 - 0.16)) / PI;
    let large = hear(&scene, source.with_radius(0.5), [-50.0, 0.0, 0.0]);
    assert!((1.0 - large.occlusion - seen).abs() < 0.05, "{large:?}");
    assert_near(large.gain[4], 1.0 - large.occlusion, 1e-3);
}

#[test]
fn walking_past_an_edge_changes_the_level_smoothly() {
    let bare = screen(veil(0.0)).scene();
    let settings = BakeSettings::default().with_region([-8.0, -3.0, -8.0], [8.0, 3.0, 8.0]);
    let mut with_probes = bare.clone();
    with_probes
        .add_field(&ProbeField::bake(&bare, &settings, &Serial).unwrap())
        .unwrap();
    for (scene, radius, most) in [
        (&bare, 0.5, 0.05),
        (&bare, 0.05, 0.15),
        (&with_probes, 0.5, 0.05),
        (&with_probes, 0.05, 0.1),
    ] {
        let mut listener = Listener::default();
        let id = listener
            .add_source(Source::at([3.0, 0.0, 0.0]).with_radius(radius))
            .unwrap();
        let walk = (0..200).map(|tick| {
            listener
                .update(scene, [-3.0, 0.0, 2.0 - 0.025 * f64::from(tick)], TICK)
                .unwrap();
            listener.heard(id).unwrap().gain[4]
        });
        let levels: Vec<f32> = walk.collect();
        assert!(levels[0] == 1.0 && levels[199] < 0.25, "{levels:?}");
        assert!(
            levels.windows(2).all(|it| (it[1] - it[0]).abs() < most),
            "{radius}: {levels:?}"
        );
    }
}

#[test]
fn a_door_that_lets_half_through_with_an_opaque_wall_behind_it_gives_silence() {
    let (source, listener) = (Source::at([5.0, 0.0, -5.0]), [-5.0, 0.0, -5.0]);
    let door = Occluder::cuboid([0.05, 1.0, 0.5], veil(0.5))
        .with_position([-1.0, 0.0, -5.0])
        .with_moving(true);
    let half = hear(&scene_of([door.clone()]), source, listener);
    assert_near(half.gain[4], libm::sqrtf(0.5), 1e-3);
    // Whichever is looked at first, and in one mesh too.
    let (wall, mut fixed, mut both) = (
        screen(veil(0.0)).occluder(),
        door.clone(),
        screen(veil(0.0)),
    );
    fixed.is_moving = false;
    both.sheet([-1.0, -1.0, -6.0], [-1.0, 1.0, -4.0], 1, veil(0.5));
    for scene in [
        scene_of([door, wall.clone()]),
        scene_of([fixed, wall.with_moving(true)]),
        both.scene(),
    ] {
        for (source, listener) in [
            (source, listener),
            (Source::at(listener), source.position.into()),
        ] {
            let heard = hear(&scene, source, listener);
            assert_eq!((heard.gain, heard.send), (Bands::ZERO, 0.0));
        }
    }
}

#[test]
fn every_surface_on_the_way_counts_once_even_through_an_edge() {
    let mut walls = Walls::default();
    for wall in 0..40_u8 {
        walls.sheet(
            [wall.into(), -1.0, -1.0],
            [wall.into(), 1.0, 1.0],
            2,
            veil(0.9),
        );
    }
    // The first line runs through a corner of six triangles in each wall.
    for side in [0.0, 0.3] {
        for count in [1, 2, 7, 20, 40] {
            let passed = walls
                .scene()
                .transmission([-0.5, side, 0.0], [f64::from(count) - 0.5, side, 0.0]);
            assert_near(passed.unwrap()[0], libm::powf(0.9, count as f32), 1e-4);
        }
    }
}

#[test]
fn a_source_on_a_floor_or_against_a_wall_is_not_hidden_by_it() {
    let scene = box_room([10.0, 3.0, 10.0], 1, Material::BRICK);
    for position in [
        [5.0, 0.0, 5.0],
        [0.0, 1.0, 5.0],
        [0.0, 0.0, 0.0],
        [5.0, 0.1, 5.0],
    ] {
        for radius in [0.0, 0.05, 1.0] {
            assert_eq!(
                hear(
                    &scene,
                    Source::at(position).with_radius(radius),
                    [8.0, 1.7, 8.0]
                )
                .occlusion,
                0.0
            );
        }
    }
    let (source, on_floor) = (Source::at([2.0, 0.0, 2.0]), [8.0, 0.0, 8.0]);
    assert_eq!(hear(&scene, source, on_floor).occlusion, 0.0);
    assert!(
        Tracer::default()
            .trace(&scene, &source, on_floor, &Serial)
            .unwrap()
            .direct()
            .gain[0]
            > 0.1
    );
    // Nor does it poke through to the other side.
    assert_eq!(
        hear(
            &scene,
            Source::at([0.1, 1.0, 5.0]).with_radius(1.0),
            [-1.0, 1.0, 9.0]
        )
        .occlusion,
        1.0
    );
}

#[test]
fn what_is_on_or_near_a_thin_wall_or_floor_stays_on_its_own_side() {
    let mut walls = screen(veil(0.0));
    // It faces up.
    walls.sheet([-9.0, 3.1, -9.0], [9.0, 3.1, 0.0], 1, veil(0.0));
    let (scene, downstairs, upstairs) = (walls.scene(), [-3.0, 1.0, -4.0], [-3.0, 5.0, -4.0]);
    let is_heard = |source: [f64; 3], listener: [f64; 3]| {
        hear(&scene, Source::at(source), listener).gain != Bands::ZERO
    };
    for gap in [5e-4, 5e-3] {
        let (behind, before) = ([gap, 1.0, -5.0], [-gap, 1.0, -5.0]);
        assert!(!is_heard(behind, downstairs) && !is_heard(downstairs, behind));
        assert!(is_heard(before, downstairs) && is_heard(downstairs, before));
    }
    for height in [3.098, 3.1, 3.105] {
        assert!(
            is_heard([-2.0, height, -5.0], upstairs) && !is_heard([-2.0, height, -5.0], downstairs)
        );
    }
    let room = box_room([12.0, 3.0, 6.0], 1, Material::BRICK);
    for listener in [[0.0, 1.5, 3.0], [12.0, 1.5, 6.0]] {
        assert_eq!(
            hear(&room, Source::at([6.0, 1.0, 3.0]), listener).occlusion,
            0.0
        );
    }
}

#[test]
fn a_pinhole_lets_little_through_and_the_inside_of_a_box_is_open() {
    let mut walls = two_rooms(veil(0.0), [3.999, 4.001]);
    walls
        .sheet([0.0, 0.0, 3.9], [0.0, 1.499, 4.1], 1, veil(0.0))
        .sheet([0.0, 1.501, 3.9], [0.0, 3.0, 4.1], 1, veil(0.0));
    let heard = hear(
        &baked(walls.scene()),
        Source::at([4.0, 1.5, 4.0]).with_radius(0.5),
        [-4.0, 1.5, 4.0],
    );
    assert!(heard.gain.peak() < 0.06, "{heard:?}");

    let cabin = scene_of([Occluder::cuboid([2.0; 3], veil(0.25))]);
    assert_eq!(
        [1.0, 3.0].map(|x| cabin.transmission([0.0; 3], [x, 0.0, 0.0]).unwrap()[0]),
        [1.0, 0.25]
    );
}

#[test]
fn a_turned_occluder_far_out_hides_what_it_does_at_the_origin() {
    let mut sheet = Walls::default();
    sheet.sheet([0.0, -1.0, -1.0], [0.0, 1.0, 1.0], 1, veil(0.25));
    for shape in [
        sheet.occluder(),
        Occluder::cuboid([0.01, 1.0, 1.0], veil(0.25)),
    ] {
        for origin in [DVec3::ZERO, DVec3::splat(9e6 + 0.3)] {
            // With enough others for the tree to be asked.
            let others = (1..5).map(|it| {
                shape
                    .clone()
                    .with_position(origin + DVec3::Y * 9.0 * f64::from(it))
                    .with_moving(true)
            });
            let mut scene = scene_of(others);
            let door = scene.add(&shape.clone().with_moving(true)).unwrap();
            let passed = |scene: &Scene, z: f64| {
                scene
                    .transmission(
                        origin + DVec3::new(-3.0, 0.0, z),
                        origin + DVec3::new(3.0, 0.0, z),
                    )
                    .unwrap()[0]
            };
            scene
                .set_pose(
                    door,
                    Pose::new(origin, Rotation::from_axis_angle(Vec3::Y, FRAC_PI_4)),
                )
                .unwrap();
            assert_eq!([0.69, 0.73].map(|z| passed(&scene, z)), [0.25, 1.0]);
            scene.remove(door).unwrap();
            assert_eq!(passed(&scene, 0.0), 1.0);
        }
    }
}

#[test]
fn each_directivity_has_its_pattern() {
    let cone = Directivity::Cone {
        inner: FRAC_PI_4,
        outer: 3.0 * FRAC_PI_4,
        outside: [0.6, 0.4, 0.2].into(),
    };
    let by_band = Directivity::ByBand([0.0, 0.5, 1.0].into());
    let (ahead, beside, behind) = (0.0, FRAC_PI_2, PI);
    for (directivity, angle, expected) in [
        (Directivity::Omni, behind, [1.0; 3]),
        (Directivity::Cardioid, ahead, [1.0; 3]),
        (Directivity::Cardioid, beside, [0.5; 3]),
        (Directivity::Cardioid, behind, [0.0; 3]),
        (cone, 0.7, [1.0; 3]),
        (cone, beside, [0.8, 0.7, 0.6]),
        (cone, behind, [0.6, 0.4, 0.2]),
        (by_band, beside, [1.0, 0.5, 0.0]),
        (by_band, behind, [1.0, 0.0, 1.0]),
    ] {
        let source = Source::default()
            .with_directivity(directivity)
            .with_forward([7.0, 0.0, 0.0]);
        let position = (Rotation::from_axis_angle(Vec3::Y, angle) * Vec3::X * 5.0).as_dvec3();
        let gains = hear(&scene_of([]), source, position).gain.to_three();
        assert!(
            gains
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-3),
            "{directivity:?} {angle}: {gains:?}"
        );
    }
    // A cardioid has a third of the power.
    let send = hear(
        &scene_of([]),
        Source::default().with_directivity(Directivity::Cardioid),
        [0.0, 0.0, 1.0],
    )
    .send;
    assert_near(send * send, 1.0 / 3.0, 1e-3);
}

#[test]
fn a_source_inside_a_wall_or_at_the_listener_gives_finite_numbers() {
    let wall = Occluder::cuboid([0.5, 3.0, 3.0], Material::WOOD);
    let scene = baked(scene_of([wall]));
    let inside = hear(&scene, Source::default(), [4.0, 0.0, 0.0]);
    assert_near(
        inside.gain[0] * inside.gain[0],
        Material::WOOD.transmission[0],
        1e-3,
    );
    assert_eq!(
        (inside.occlusion, inside.distance, inside.direction),
        (1.0, 4.0, Some(Vec3::NEG_X))
    );

    let same = hear(&scene, Source::at([4.0, 0.0, 0.0]), [4.0, 0.0, 0.0]);
    assert_eq!(
        (same.gain, same.distance, same.direction),
        (Bands::ONE, 0.0, None)
    );
    // With both inside, the box is their room.
    let sabine = 0.161 * 36.0 / (96.0 * 0.06);
    for listener in [[4.0, 0.0, 0.0], [0.0; 3]] {
        let mut tracer = Tracer::new(TraceSettings::default().with_rays(256)).unwrap();
        let response = tracer
            .trace(&scene, &Source::default(), listener, &Serial)
            .unwrap();
        assert!(
            response
                .rt60()
                .0
                .iter()
                .all(|it| (0.0..1.15 * sabine).contains(it)),
            "{:?}",
            response.rt60()
        );
        assert!(
            response
                .impulse(&ImpulseSettings::default())
                .unwrap()
                .iter()
                .all(|it| it.is_finite())
        );
    }
}
