//! Traced decays, early reflections and impulse responses.

use std::f32::consts::{PI, TAU};

use sinew_acoustics::*;
use sinew_math::Aabb;

use crate::levels::*;

const SOURCE: DVec3 = DVec3::new(1.0, 1.5, 1.2);
const EAR: DVec3 = DVec3::new(3.6, 1.1, 2.7);

fn trace(scene: &Scene) -> Response {
    Tracer::default()
        .trace(scene, &Source::at(SOURCE), EAR, &Serial)
        .unwrap()
        .clone()
}

/// T30 from the two ends of its range, by Schroeder's integral.
fn t30(samples: &[f32]) -> f32 {
    let mut left: Vec<f64> = samples
        .iter()
        .rev()
        .scan(0.0, |sum, &it| {
            *sum += f64::from(it * it);
            Some(*sum)
        })
        .collect();
    left.reverse();
    let frame =
        |decibels: f64| left.partition_point(|&it| it > left[0] * libm::exp10(-decibels / 10.0));
    2.0 * (frame(35.0) - frame(5.0)) as f32 / 48_000.0
}

/// The energy of a response near a frequency, where a unit impulse has 1.
fn energy_near(samples: &[f32], hertz: f32) -> f32 {
    let at = |step: u8| {
        let turn = f64::from(TAU * hertz * (0.9 + 0.002 * f32::from(step)) / 48_000.0);
        let (mut last, mut before, twice) = (0.0, 0.0, 2.0 * libm::cos(turn));
        for &sample in samples {
            (last, before) = (f64::from(sample) + twice * last - before, last);
        }
        last * last + before * before - twice * last * before
    };
    (0..100).map(at).sum::<f64>() as f32 / 100.0
}

#[test]
fn a_diffuse_room_decays_between_eyring_and_sabine() {
    for (size, absorption, sabine, eyring) in [
        ([5.0, 3.0, 4.0], 0.20, 0.514, 0.461),
        ([10.0, 4.0, 8.0], 0.30, 0.565, 0.475),
        ([20.0, 8.0, 15.0], 0.15, 2.222, 2.051),
    ] {
        // Of a few triangles, and of many.
        for cuts in [1, 5] {
            let response = trace(&box_room(size, cuts, Material::diffuse(absorption)));
            let samples = response.impulse(&ImpulseSettings::default()).unwrap();
            for time in response.rt60().0.into_iter().chain([t30(&samples)]) {
                assert!(
                    (0.95 * eyring..1.05 * sabine).contains(&time),
                    "{size:?} in {cuts}: {time}"
                );
            }
            // What is left after 150 ms in a diffuse room (Barron and Lee, 1988).
            let (late, time) = (&response.scattered()[150..], response.rt60()[4]);
            let expected =
                312.0 * time / size.iter().product::<f32>() * libm::exp10f(-6.0 * 0.15 / time);
            assert_near(late.iter().map(|it| it[4]).sum(), expected, 0.15);
        }
    }
}

#[test]
fn with_mirror_walls_and_only_the_floor_absorbing_decay_is_clearly_longer_than_eyrings() {
    let eyring = 0.161 * 60.0 / (94.0 * -libm::logf(1.0 - (20.0 * 0.8 + 74.0 * 0.02) / 94.0));
    let time = |kind: fn(f32) -> Material| {
        trace(
            &Walls::default()
                .shell(
                    Aabb::new([0.0; 3], [5.0, 3.0, 4.0]),
                    1,
                    kind(0.8),
                    kind(0.02),
                )
                .scene(),
        )
        .rt60()[4]
    };
    assert!(
        time(Material::mirror) > 2.0 * eyring,
        "{} {eyring}",
        time(Material::mirror)
    );
    assert_near(time(Material::diffuse), eyring, 0.12);
}

#[test]
fn first_reflections_in_a_box_arrive_when_image_sources_say() {
    let size = DVec3::new(5.0, 3.0, 4.0);
    let mut images = Vec::new();
    for cell in (0..125).map(|it| [it % 5 - 2, it / 5 % 5 - 2, it / 25 - 2]) {
        let order: i32 = cell.iter().map(|it: &i32| it.abs()).sum();
        let image = DVec3::from_array(std::array::from_fn(|axis| {
            let inside = if cell[axis] % 2 == 0 {
                SOURCE[axis]
            } else {
                size[axis] - SOURCE[axis]
            };
            f64::from(cell[axis]) * size[axis] + inside
        }));
        images.extend((1..=2).contains(&order).then_some((image - EAR, order)));
    }
    for cuts in [1, 7] {
        let response = trace(&box_room(
            size.as_vec3().into(),
            cuts,
            Material::mirror(0.19),
        ));
        let samples = response.impulse(&ImpulseSettings::default()).unwrap();
        assert_eq!((response.early().len(), images.len()), (24, 24));
        for &(image, order) in &images {
            let length = image.length() as f32;
            let arrival = response
                .early()
                .iter()
                .find(|it| degrees_between(it.direction, image) < 0.3)
                .unwrap();
            assert!(
                (arrival.delay - length / 343.2).abs() < 1e-5
                    && arrival.points().len() == order as usize,
                "{arrival:?} {length}"
            );
            assert_near(
                arrival.gain[4],
                libm::powf(0.9, order as f32) / length,
                2e-3,
            );
            let frame = libm::roundf(arrival.delay * 48_000.0) as usize;
            assert!(order == 2 || samples[frame] > 0.7 * arrival.gain[4]);
        }
        let direct = samples.iter().position(|&it| it != 0.0).unwrap();
        assert_eq!(
            direct,
            libm::round(SOURCE.distance(EAR) / 343.2 * 48_000.0) as usize
        );
        assert_near(samples[direct], 1.0 / SOURCE.distance(EAR) as f32, 1e-3);
    }
}

#[test]
fn each_band_has_its_own_decay_and_the_samples_have_each_bands_energy() {
    let absorption = [0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5];
    let response = trace(&box_room(
        [10.0, 4.0, 8.0],
        1,
        Material::diffuse(absorption),
    ));
    let samples = response
        .impulse(&ImpulseSettings::default().with_direct(false))
        .unwrap();
    for (band, absorption) in absorption.into_iter().enumerate() {
        let [sabine, eyring] =
            [absorption, -libm::logf(1.0 - absorption)].map(|it| 0.161 * 320.0 / (304.0 * it));
        assert!(
            (0.95 * eyring..1.05 * sabine).contains(&response.rt60()[band]),
            "{:?}",
            response.rt60()
        );
        let energy: f32 = response.scattered().iter().map(|it| it[band]).sum();
        assert!(
            band < 2
                || (decibels(energy_near(&samples, Bands::HERTZ[band]) / energy) / 2.0).abs() < 2.5,
            "{band}"
        );
    }
}

#[test]
fn air_shortens_the_treble_and_a_decay_that_is_cut_short_is_still_measured() {
    let mut scene = box_room([20.0, 8.0, 15.0], 1, Material::diffuse(0.15));
    let bare = trace(&scene).rt60()[7];
    let mut short = Tracer::new(TraceSettings::default().with_duration(0.6)).unwrap();
    assert_near(
        short
            .trace(&scene, &Source::at(SOURCE), EAR, &Serial)
            .unwrap()
            .rt60()[7],
        bare,
        0.05,
    );
    scene.set_medium(Medium::default()).unwrap();
    assert_near(
        60.0 / trace(&scene).rt60()[7],
        60.0 / bare + 0.1039 * 343.2,
        0.03,
    );

    let endless = short.trace(
        &box_room([5.0, 3.0, 4.0], 1, Material::diffuse(0.0)),
        &Source::at(SOURCE),
        EAR,
        &Serial,
    );
    assert!(
        endless
            .unwrap()
            .rt60()
            .0
            .iter()
            .all(|it| (20.0..=MAX_DECAY).contains(it))
    );
    assert_eq!(
        trace(&box_room([5.0, 3.0, 4.0], 1, Material::diffuse(1.0))).rt60(),
        Bands::ZERO
    );
}

#[test]
fn in_the_open_air_there_is_the_ground_and_no_more() {
    assert_eq!(trace(&Scene::new()).room(), Room::default());
    let [smooth, rough] = [Material::mirror(0.02), Material::CONCRETE].map(|it| {
        trace(
            &Walls::default()
                .sheet([-500.0, 0.0, -500.0], [500.0, 0.0, 500.0], 1, it)
                .scene(),
        )
    });
    assert_eq!(
        (
            smooth.early().len(),
            smooth.scattered().len(),
            smooth.rt60()
        ),
        (1, 0, Bands::ZERO)
    );
    assert!(
        rough.early().len() == 1 && rough.rt60().peak() < 0.2,
        "{:?}",
        rough.rt60()
    );
}

#[test]
fn no_reflection_gets_into_a_sealed_room_and_a_shut_door_seals_one() {
    for cuts in [1, 9] {
        let (mut walls, material) = (Walls::default(), Material::mirror(0.1).with_scattering(0.5));
        walls.shell(
            Aabb::new([0.0; 3], [5.0, 3.0, 4.0]),
            cuts,
            material,
            material,
        );
        let mut scene = walls.scene();
        assert!(trace(&scene).room().gain > 1.0);
        scene
            .add(
                &Occluder::cuboid([0.02, 3.0, 3.0], material)
                    .with_position([2.5, 1.5, 2.0])
                    .with_moving(true),
            )
            .unwrap();
        let sealed = trace(&scene);
        assert_eq!(
            (sealed.room().gain, sealed.direct().gain),
            (0.0, Bands::ZERO)
        );
    }
}

#[test]
fn a_room_sounds_the_same_in_few_triangles_as_in_many() {
    // Open or closed, with a pillar or none, and with a floor of one material or of two.
    for (is_open, has_pillar, has_rug) in (0..8).map(|it| (it & 1 != 0, it & 2 != 0, it & 4 != 0)) {
        let [few, many] = [1, 6].map(|cuts| {
            let (mut walls, plain) = (
                Walls::default(),
                Material::diffuse(0.1).with_scattering(0.6),
            );
            for [from, to] in [[0.0, 2.5], [2.5, 5.0]] {
                let floor = if has_rug && from == 0.0 {
                    Material::diffuse(0.9)
                } else {
                    plain
                };
                walls.sheet([from, 0.0, 0.0], [to, 0.0, 4.0], cuts, floor);
                walls.sheet([from, 3.0, 0.0], [to, 3.0, 4.0], cuts, plain);
                walls.sheet([from, 0.0, 0.0], [to, 3.0, 0.0], cuts, plain);
                if !is_open || from == 0.0 {
                    walls.sheet([from, 0.0, 4.0], [to, 3.0, 4.0], cuts, plain);
                }
            }
            for x in [0.0, 5.0] {
                walls.sheet([x, 0.0, 0.0], [x, 3.0, 4.0], cuts, plain);
            }
            let pillar = Occluder::cuboid([0.3, 1.4, 0.8], plain).with_position([2.5, 1.5, 2.0]);
            trace(&scene_of(
                [walls.occluder()]
                    .into_iter()
                    .chain(has_pillar.then_some(pillar)),
            ))
            .room()
        });
        assert_near(few.decay[4], many.decay[4], 0.05);
        assert_near(few.gain, many.gain, 0.03);
    }
}

#[test]
fn a_stereo_response_has_the_source_on_its_side_and_a_tail_that_differs_between_the_ears() {
    let response = trace(&box_room([5.0, 3.0, 4.0], 1, Material::GENERIC));
    for (angle, louder) in [(0.0, 0), (PI, 1)] {
        let settings =
            ImpulseSettings::default().with_stereo(Rotation::from_axis_angle(Vec3::Y, angle));
        let samples = response.impulse(&settings.with_rate(44_100)).unwrap();
        let frames: Vec<&[f32]> = samples.chunks(2).skip_while(|it| it[0] == 0.0).collect();
        assert!(frames[0][louder] > 2.0 * frames[0][1 - louder]);
        let product =
            |a: usize, b: usize| frames[4000..].iter().map(|it| it[a] * it[b]).sum::<f32>();
        assert!(product(0, 1).abs() < 0.1 * product(0, 0));
        assert_near(product(1, 1), product(0, 0), 0.15);
    }
}

#[test]
fn a_source_that_faces_away_feeds_the_room_and_threads_change_nothing() {
    let scene = box_room([10.0, 4.0, 8.0], 1, Material::diffuse(0.1));
    let source = Source::at(SOURCE)
        .with_directivity(Directivity::Cardioid)
        .with_forward((SOURCE - EAR).as_vec3());
    let mut tracer = Tracer::default();
    let response = tracer
        .trace(&scene, &source, EAR, &Threads(3))
        .unwrap()
        .clone();
    assert_eq!(tracer.trace(&scene, &source, EAR, &Serial), Ok(&response));
    let late = |it: &Response| it.scattered()[100..].iter().map(|it| it[4]).sum::<f32>();
    assert!(response.direct().gain[4] < 1e-3);
    assert_near(late(&response), late(&trace(&scene)) / 3.0, 0.15);
}
