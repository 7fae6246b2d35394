use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use sinew_audio::*;
use sinew_math::{DVec3, Rotation, SimdLevel, Vec3};

use crate::signals::{assert_no_click, energy, noise, peak, purity, tone, transform};
use crate::{
    RATE, all_near, bank, counted, engine, engine_with, left, looping, near, render, settled,
};

/// A point on the unit circle, some degrees clockwise from ahead.
fn bearing(degrees: f64) -> DVec3 {
    let (right, ahead) = libm::sincos(degrees.to_radians());
    DVec3::new(right, 0.0, -ahead)
}

/// The gain of each channel, for a voice that is moved to one place after another.
fn gains<const N: usize>(layout: Layout, spatial: Spatial) -> impl FnMut(Place) -> [f32; N] {
    let config = Config::default().with_layout(layout);
    let mut audio = engine_with(config, &bank([looping("one").with_spatial(spatial)]));
    let voice = audio.play("one").unwrap();
    move |place| {
        audio.set_place(voice, place).unwrap();
        render(&mut audio, 1024).map(|channel| channel[1023])
    }
}

#[test]
fn stereo_panning_keeps_the_power_and_follows_the_bearing() {
    for spread in [0.0, 0.4, 1.0] {
        let mut at = gains::<2>(Layout::Stereo, Spatial::default().with_spread(spread));
        for degrees in (0..360).step_by(15).map(f64::from) {
            let side = bearing(degrees).x as f32 * (1.0 - spread);
            let expected = [1.0 - side, 1.0 + side].map(|it| (it / 2.0).sqrt());
            all_near(&at(bearing(degrees).into()), &expected, 3e-4);
        }
    }
}

#[test]
fn surround_panning_uses_the_nearest_pair_at_constant_power() {
    fn check<const N: usize>(layout: Layout, speakers: [Option<f64>; N]) {
        let mut at = gains::<N>(layout, Spatial::default());
        for degrees in (0..360).step_by(10).map(f64::from) {
            let gains = at(bearing(degrees).into());
            near(energy(&gains), 1.0, 1e-5);
            assert!(gains.iter().filter(|&&it| it > 1e-3).count() <= 2 && gains[3] == 0.0);
            let pulls = speakers
                .iter()
                .zip(gains)
                .filter_map(|(&it, gain)| Some(bearing(it?) * f64::from(gain)));
            assert!(
                pulls.sum::<DVec3>().normalize().distance(bearing(degrees)) < 2e-3,
                "at {degrees}"
            );
        }
        let even = speakers.map(|it| it.map_or(0.0, |_| ((N - 1) as f32).sqrt().recip()));
        all_near(&at(DVec3::Y.into()), &even, 1e-5);
    }
    let [l, r, c] = [-30.0, 30.0, 0.0].map(Some);
    check(
        Layout::Surround51,
        [l, r, c, None, Some(-110.0), Some(110.0)],
    );
    check(
        Layout::Surround71,
        [
            l,
            r,
            c,
            None,
            Some(-150.0),
            Some(150.0),
            Some(-90.0),
            Some(90.0),
        ],
    );
}

#[test]
fn each_falloff_matches_its_formula() {
    let curve = Falloff::Custom([[0.0, 1.0], [0.5, 0.8], [1.0, 0.4]].into());
    // At 1, 4, 8 and 10 m, where `t` is 0, 0.25, 0.75 and 1.
    for (falloff, expected) in [
        (
            Falloff::Smooth,
            [1.0, 0.5 * 0.9375 * 0.9375, 0.25 * 0.4375 * 0.4375, 0.0],
        ),
        (Falloff::Linear, [1.0, 0.75, 0.25, 0.0]),
        (Falloff::Inverse, [1.0, 0.5, 0.25, 0.0]),
        (curve, [1.0, 0.9, 0.6, 0.0]),
    ] {
        let spatial = Spatial::default()
            .with_near(2.0)
            .with_range(10.0)
            .with_falloff(falloff);
        let mut at = gains::<2>(Layout::Stereo, spatial);
        all_near(
            &[1.0, 4.0, 8.0, 10.0].map(|x| at([x, 0.0, 0.0].into())[1]),
            &expected,
            1e-5,
        );
    }
}

#[test]
fn a_cone_turns_down_what_faces_away() {
    let mut at = gains::<2>(
        Layout::Stereo,
        Spatial::default().with_cone(FRAC_PI_2, PI, 0.2),
    );
    let facing =
        |degrees: f64| Place::at(DVec3::X).with_forward(bearing(degrees - 90.0).as_vec3() * 3.0);
    all_near(
        &[0.0, 44.0, 67.5, 91.0, 180.0].map(|it| at(facing(it))[1]),
        &[1.0, 1.0, 0.6, 0.2, 0.2],
        1e-4,
    );
}

#[test]
fn doppler_shifts_the_pitch_by_both_speeds() {
    for (source, listener, hertz) in [
        (-68.0, 0.0, 250.0),
        (85.0, 0.0, 160.0),
        (0.0, 34.0, 220.0),
        (50.0, 50.0, 200.0),
    ] {
        let mut audio = engine_with(
            Config::default().with_speed_of_sound(340.0),
            &bank([looping("tone")]),
        );
        audio
            .set_listener(Listener::default().with_velocity([listener, 0.0, 0.0]))
            .unwrap();
        let place = Place::at(DVec3::X).with_velocity([source, 0.0, 9.0]);
        audio.play(Play::new("tone").with_place(place)).unwrap();
        let [_, right] = render(&mut audio, 9600);
        assert!(purity(&right[4800..], hertz).1 > 60.0, "{hertz}");
    }
}

#[test]
fn a_listener_far_from_the_origin_turns_its_head() {
    let (mut audio, far) = (engine(&bank([looping("one")])), DVec3::splat(1e7));
    audio
        .play(Play::new("one").with_place(far + DVec3::NEG_Z * 0.25))
        .unwrap();
    let leftwards = Rotation::from_axis_angle(Vec3::Y, FRAC_PI_2);
    audio
        .set_listener(Listener::at(far).with_rotation(leftwards))
        .unwrap();
    all_near(&settled(&mut audio), &[0.0, 1.0], 1e-3);
}

#[test]
fn a_source_at_the_listener_or_above_it_is_heard_and_a_nan_is_refused() {
    fn check<const N: usize>(layout: Layout) {
        let cone = Spatial::default().with_cone(1.0, 1.0, 0.9);
        let mut audio = engine_with(
            Config::default().with_layout(layout),
            &bank([looping("one").with_spatial(cone)]),
        );
        for position in [DVec3::ZERO, DVec3::Y, DVec3::NEG_Y, DVec3::X * 1e-30] {
            let place = Place::at(position)
                .with_velocity([1e9; 3])
                .with_forward(Vec3::ZERO);
            let voice = audio.play(Play::new("one").with_place(place)).unwrap();
            assert!(matches!(
                audio.set_place(voice, [0.0, f64::NAN, 0.0]),
                Err(Error::Range(_))
            ));
            assert!(
                audio
                    .play(Play::new("one").with_place([f64::INFINITY; 3]))
                    .is_err()
            );
            assert!(audio.set_listener(Listener::at([f64::NAN; 3])).is_err());
            assert!(
                audio
                    .set_listener(Listener::default().with_rotation([0.0; 4]))
                    .is_err()
            );
            near(
                energy(&render::<N>(&mut audio, 1024).map(|it| it[1023])),
                0.81,
                0.01,
            );
            audio.stop(voice, 0.0).unwrap();
        }
    }
    check::<2>(Layout::Stereo);
    check::<2>(Layout::Binaural);
    check::<6>(Layout::Surround51);
    check::<8>(Layout::Surround71);
}

#[test]
fn a_source_on_the_right_is_louder_there_at_any_distance() {
    for layout in [Layout::Stereo, Layout::Binaural] {
        let mut audio = engine_with(
            Config::default().with_layout(layout),
            &bank([looping("hiss"), looping("tone")]),
        );
        audio
            .load_sound("hiss", Sound::new(48_000, 1, &noise(1, 999)).unwrap())
            .unwrap();
        for event in ["hiss", "tone"] {
            for (distance, degrees) in [0.1, 0.3, 1.0, 3.0, 10.0]
                .into_iter()
                .flat_map(|it| [20.0, 90.0, 160.0].map(|to| (it, to)))
            {
                let voice = audio
                    .play(Play::new(event).with_place(bearing(degrees) * distance))
                    .unwrap();
                let [left, right] = render(&mut audio, 1920).map(|it| energy(&it[960..]));
                assert!(
                    right > 1.1 * left,
                    "{layout:?}, {event}, {distance} m, {degrees}°"
                );
                audio.stop(voice, 0.0).unwrap();
            }
        }
    }
}

#[test]
fn a_source_that_starts_out_of_range_is_silent_from_its_first_sample() {
    for falloff in [Falloff::Smooth, Falloff::Inverse] {
        let mut audio = engine(&bank([
            looping("one").with_spatial(Spatial::default().with_falloff(falloff))
        ]));
        audio
            .play(Play::new("one").with_place([50.5, 0.0, 0.0]))
            .unwrap();
        assert_eq!(render(&mut audio, 20_000).map(|it| peak(&it)), [0.0; 2]);
    }
}

#[test]
fn a_source_that_flies_past_makes_no_click() {
    for layout in [Layout::Stereo, Layout::Binaural] {
        let mut audio = engine_with(
            Config::default().with_layout(layout),
            &bank([looping("tone")]),
        );
        let place = |step: u8| {
            Place::at([f64::from(step) - 15.0, 0.0, -1.0]).with_velocity([60.0, 0.0, 0.0])
        };
        let voice = audio.play(Play::new("tone").with_place(place(0))).unwrap();
        for step in 1..30 {
            audio
                .at(u64::from(step) * 800)
                .set_place(voice, place(step))
                .unwrap();
        }
        for channel in render::<2>(&mut audio, 24_000) {
            assert!(peak(&channel) > 0.4);
            assert_no_click(&channel[200..]);
        }
    }
}

/// The two ears' responses to a click from a direction.
fn click(config: Config, direction: DVec3) -> [Vec<f32>; 2] {
    let mut audio = engine_with(
        config.with_layout(Layout::Binaural),
        &bank([Event::sample("click")]),
    );
    audio
        .load_sound("click", Sound::new(48_000, 1, &[1.0]).unwrap())
        .unwrap();
    audio
        .at(230)
        .play(Play::new("click").with_place(direction))
        .unwrap();
    render(&mut audio, 230 + 256).map(|mut ear| ear.split_off(230))
}

#[test]
fn the_built_in_head_delays_and_shadows_the_far_ear() {
    for degrees in [30.0_f64, 60.0, 90.0] {
        let ears = click(Config::default(), bearing(degrees));
        let [far, close] =
            [0, 1].map(|side| ears[side].iter().position(|&it| it != 0.0).unwrap() as f32);
        // Woodworth's formula.
        let angle = degrees.to_radians() as f32;
        near(
            far - close,
            48_000.0 * 0.0875 / 343.0 * (angle + libm::sinf(angle)),
            1.0,
        );
        let gain = |side: usize, hertz| {
            transform(&ears[side], hertz)
                .iter()
                .map(|it| it * it)
                .sum::<f64>()
        };
        assert!(gain(1, 6000.0) / gain(0, 6000.0) > 2.0 * gain(1, 100.0) / gain(0, 100.0));
    }
    assert_ne!(
        click(Config::default(), bearing(0.0)),
        click(Config::default(), bearing(180.0))
    );
}

#[test]
fn a_measured_head_gives_back_its_responses_at_every_simd_level() {
    let shape: Vec<_> = [0.0, 0.0, 0.0, 1.0]
        .into_iter()
        .chain(noise(7, 50))
        .collect();
    let late = |frames: usize, gain: f32| {
        let samples = std::iter::repeat_n(0.0, frames).chain(shape.iter().map(|it| it * gain));
        samples
            .chain(std::iter::repeat(0.0))
            .take(256)
            .collect::<Vec<_>>()
    };
    let (close, far) = (late(40, 1.0), late(60, 0.5));
    let responses = [
        Hrir::new(Vec3::X, &far, &close).with_delays([10.0 / 48_000.0, 0.0]),
        Hrir::new(Vec3::NEG_X, &close, &far),
    ];
    let hrtf = Arc::new(Hrtf::measured(&responses, 48_000, 48_000).unwrap());
    let scale = (1.25 * energy(&shape)).sqrt().recip();
    for level in SimdLevel::available() {
        let [left, right] = click(
            Config::default()
                .with_hrtf(hrtf.clone())
                .with_simd_level(level),
            bearing(70.0),
        );
        all_near(&right, &late(0, scale), 1e-4);
        all_near(&left, &late(30, 0.5 * scale), 1e-4);
    }
    assert!(Engine::new(Config::default().with_rate(44_100).with_hrtf(hrtf)).is_err());
    assert!(Hrtf::measured(&[], 48_000, 48_000).is_err());
}

#[test]
fn band_gains_match_their_formula_at_every_simd_level() {
    let bands = [0.9, 0.4, 0.05];
    for (level, hertz) in
        SimdLevel::available().flat_map(|it| [50.0, 1400.0, 16_000.0].map(|to| (it, to)))
    {
        let mut audio = engine_with(
            Config::default().with_simd_level(level),
            &bank([looping("it")]),
        );
        audio
            .load_sound(
                "it",
                Sound::new(48_000, 1, &tone(hertz, 48_000, 4800)).unwrap(),
            )
            .unwrap();
        let way = Propagation::default().with_bands(bands);
        let voice = audio
            .play(Play::new("it").with_pan(-1.0).with_propagation(way))
            .unwrap();
        // This cuts a block at an odd frame.
        audio.at(6003).set_propagation(voice, way).unwrap();
        let warped = |hertz: f32| libm::tanf(PI * hertz / 48_000.0);
        let mut sum = [bands[2], 0.0];
        for (edge, weight) in BAND_EDGES
            .into_iter()
            .zip([bands[0] - bands[1], bands[1] - bands[2]])
        {
            // 1 / (1 + iw)²
            let w = warped(hertz as f32) / warped(edge);
            let scale = weight / ((1.0 + w * w) * (1.0 + w * w));
            sum = [sum[0] + scale * (1.0 - w * w), sum[1] - scale * 2.0 * w];
        }
        let (gain, decibels) = purity(&left(&mut audio, 9600)[4800..], hertz);
        near(gain, energy(&sum).sqrt(), 1e-4);
        assert!(decibels > 90.0);
    }
}

#[test]
fn a_propagation_delays_turns_and_sends_a_voice() {
    let mut audio = engine(&bank([looping("count")]));
    let way = Propagation::default()
        .with_delay(0.125)
        .with_direction([-2.0, 0.0, 0.0])
        .with_distance(0.5);
    let voice = audio
        .play(
            Play::new("count")
                .with_place([30.0, 0.0, 0.0])
                .with_propagation(way),
        )
        .unwrap();
    audio
        .at(10_000)
        .set_propagation(voice, way.with_delay(0.156_25))
        .unwrap();
    let [near_side, far_side] = render(&mut audio, RATE);
    assert_eq!((peak(&near_side[..6001]), peak(&far_side)), (0.0, 0.0));
    all_near(
        &[9000, 15_000, 40_000].map(|at| counted(near_side[at])),
        &[3000.0, 8500.0, 32_500.0],
        1.0,
    );

    let mut audio =
        engine(&bank([looping("left").with_send("room", 0.5)]).with_bus(Bus::new("room")));
    let walled_off = Propagation::default().with_bands([0.0; 3]).with_send(0.4);
    audio
        .play(Play::new("left").with_propagation(walled_off))
        .unwrap();
    all_near(&settled(&mut audio), &[0.2, 0.0], 1e-6);
}
