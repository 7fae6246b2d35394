use std::f64::consts::TAU;

use sinew_audio::*;
use sinew_math::SimdLevel;

use crate::signals::{
    assert_no_click, energy, noise, peak, power_decibels, purity, tone, transform,
};
use crate::{
    RATE, all_near, bank, both, engine, engine_with, left, looping, near, render, settled,
};

fn through(effect: impl Into<Effect>, input: &[f32]) -> Engine {
    let mut audio =
        engine(&bank([Event::sample("input")]).with_bus(Bus::new(MASTER).with_effect(effect)));
    audio.load_sound("input", both(48_000, input)).unwrap();
    audio.play("input").unwrap();
    audio
}

/// The numerator and the denominator, from the Audio EQ Cookbook.
fn cookbook(shape: FilterShape, hertz: f64, q: f64, decibels: f64) -> [[f64; 3]; 2] {
    let (sine, c) = libm::sincos(TAU * hertz / 48_000.0);
    let (alpha, a) = (sine / (2.0 * q), libm::pow(10.0, decibels / 40.0));
    let usual = [1.0 + alpha, -2.0 * c, 1.0 - alpha];
    let shelf = |sign: f64| {
        let (sum, root) = ((a + 1.0) + sign * (a - 1.0) * c, 2.0 * a.sqrt() * alpha);
        [
            sum + root,
            -2.0 * sign * ((a - 1.0) + sign * (a + 1.0) * c),
            sum - root,
        ]
    };
    match shape {
        FilterShape::LowPass => [[0.5, 1.0, 0.5].map(|it| it * (1.0 - c)), usual],
        FilterShape::HighPass => [[0.5, -1.0, 0.5].map(|it| it * (1.0 + c)), usual],
        FilterShape::BandPass => [[alpha, 0.0, -alpha], usual],
        FilterShape::Notch => [[1.0, -2.0 * c, 1.0], usual],
        FilterShape::AllPass => [[1.0 - alpha, -2.0 * c, 1.0 + alpha], usual],
        FilterShape::Peak => [a, 1.0 / a].map(|it| [1.0 + alpha * it, -2.0 * c, 1.0 - alpha * it]),
        FilterShape::LowShelf => [shelf(-1.0).map(|it| it * a), shelf(1.0)],
        _ => [shelf(1.0).map(|it| it * a), shelf(-1.0)],
    }
}

#[test]
fn every_filter_matches_the_cookbooks_biquad() {
    use FilterShape::*;
    let input = noise(5, 2000);
    for shape in [
        LowPass, HighPass, BandPass, Notch, AllPass, Peak, LowShelf, HighShelf,
    ] {
        for (hertz, q, decibels) in [(80.0, 0.7, -9.0), (9000.0, 3.0, 6.0)] {
            let [b, a] = cookbook(shape, hertz.into(), q.into(), decibels.into());
            let (mut xs, mut ys) = ([0.0; 2], [0.0; 2]);
            let expected = input.iter().map(|&x| {
                let x = f64::from(x);
                let y =
                    (b[0] * x + b[1] * xs[0] + b[2] * xs[1] - a[1] * ys[0] - a[2] * ys[1]) / a[0];
                (xs, ys) = ([x, xs[0]], [y, ys[0]]);
                y as f32
            });
            println!("{shape:?} at {hertz}");
            let mut audio = through(
                Filter::new(shape, hertz).with_q(q).with_decibels(decibels),
                &input,
            );
            all_near(&left(&mut audio, 2000), &expected.collect::<Vec<_>>(), 1e-5);
        }
    }
}

#[test]
fn the_compressor_follows_its_curve_and_its_time_constants() {
    let settings = Compressor::default()
        .with_threshold(-20.0)
        .with_ratio(4.0)
        .with_knee(8.0);
    let level = |sample: f32| power_decibels(sample * sample);
    // Below the knee, at its middle, within it, and above it.
    for (input, output) in [
        (-30.0, -30.0),
        (-20.0, -20.75),
        (-18.0, -19.6875),
        (0.0, -15.0),
    ] {
        let mut audio = through(
            settings.clone().with_makeup(3.0),
            &vec![decibels(input); 9600],
        );
        near(level(left(&mut audio, 9600)[9599]), output + 3.0, 0.01);
    }
    let mut audio = through(settings, &[vec![1.0; 9600], vec![0.01; 9600]].concat());
    let (output, left_over) = (left(&mut audio, 19_200), libm::expf(-1.0));
    near(level(output[479]), -15.0 * (1.0 - left_over), 0.01);
    near(level(output[9600 + 4799]), -40.0 - 15.0 * left_over, 0.01);
}

#[test]
fn a_side_chain_drives_the_compressor_even_from_under_a_muted_bus() {
    let settings = Compressor::default()
        .with_threshold(-20.0)
        .with_ratio(2.0)
        .with_side_chain("key");
    let bank = bank([
        looping("left").with_bus("music"),
        looping("right").with_bus("key"),
    ])
    .with_bus(Bus::new("music").with_effect(settings))
    .with_bus(Bus::new("key").with_parent("unheard"))
    .with_bus(Bus::new("unheard").with_gain(0.0));
    let mut audio = engine(&bank);
    audio.play("left").unwrap();
    audio.at(1000).play("right").unwrap();
    let [music, key] = render(&mut audio, 9600);
    assert_eq!((music[999], peak(&key)), (1.0, 0.0));
    assert!(music[1000] < 1.0);
    near(music[9599], decibels(-10.0), 1e-4);
}

#[test]
fn convolution_matches_the_direct_sum_at_every_simd_level() {
    let input = [noise(1, 1500), noise(2, 1500)];
    let responses = [noise(3, 900), noise(4, 900)];
    let interleaved = |[a, b]: &[Vec<f32>; 2]| {
        let frames: Vec<_> = a.iter().zip(b).flat_map(|(&a, &b)| [a, b]).collect();
        Sound::new(48_000, 2, &frames).unwrap()
    };
    let mean: Vec<_> = input[0]
        .iter()
        .zip(&input[1])
        .map(|(a, b)| 0.5 * (a + b))
        .collect();
    let cases = [
        (
            Sound::new(48_000, 1, &responses[0]).unwrap(),
            [(&input[0], &responses[0]), (&input[1], &responses[0])],
        ),
        (
            interleaved(&responses),
            [(&mean, &responses[0]), (&mean, &responses[1])],
        ),
    ];
    let effect = Convolution::new("room").with_wet(0.5).with_dry(0.25);
    let bank = bank([Event::sample("input")]).with_bus(Bus::new(MASTER).with_effect(effect));
    for (level, (room, sides)) in
        SimdLevel::available().flat_map(|it| cases.iter().map(move |case| (it, case)))
    {
        let mut audio = engine_with(Config::default().with_simd_level(level), &bank);
        audio.load_sound("room", room.clone()).unwrap();
        audio.load_sound("input", interleaved(&input)).unwrap();
        audio.at(300).play("input").unwrap();
        for ((found, (wet, response)), dry) in
            render::<2>(&mut audio, 3000).iter().zip(sides).zip(&input)
        {
            let mut expected = vec![0.0; 2700];
            for (frame, (wet, dry)) in wet.iter().zip(dry).enumerate() {
                expected[frame] += 0.25 * dry;
                for (sum, tap) in expected[frame..].iter_mut().zip(*response) {
                    *sum += 0.5 * wet * tap;
                }
            }
            all_near(&found[300..], &expected, 1e-4);
        }
    }
}

#[test]
fn a_response_at_another_rate_keeps_its_gain_and_its_delay() {
    for rate in [16_000, 96_000] {
        let mut response = vec![0.0; rate / 50];
        response[rate / 100] = 0.5;
        let mut audio = through(Convolution::new("room"), &tone(250.0, 48_000, 4800));
        audio
            .load_sound("room", Sound::new(rate as u32, 1, &response).unwrap())
            .unwrap();
        let expected: Vec<_> = tone(250.0, 48_000, 4320)
            .iter()
            .map(|it| 0.5 * it)
            .collect();
        all_near(&left(&mut audio, 4800)[1480..], &expected[1000..], 1e-3);
    }
}

#[test]
fn a_delay_repeats_on_its_frames() {
    let settings = Delay::default()
        .with_seconds(0.01)
        .with_feedback(0.5)
        .with_wet(0.8)
        .with_dry(0.3);
    let mut expected = vec![0.0; 1500];
    (expected[0], expected[480], expected[960], expected[1440]) = (0.3, 0.8, 0.4, 0.2);
    assert_eq!(left(&mut through(settings, &[1.0]), 1500), expected);
}

#[test]
fn the_reverb_decays_in_each_band_as_it_is_told() {
    // The decibels lost in half a second, in a narrow band.
    let fall = |decay: [f32; 3], hertz: f64| {
        let output = left(
            &mut through(Reverb::default().with_decay(decay), &[1.0]),
            RATE,
        );
        let band = |from: usize| {
            let hann = tone(5.0, 48_000, 9600).into_iter().map(|it| 1.0 - it);
            let part: Vec<_> = output[from..]
                .iter()
                .zip(hann)
                .map(|(a, b)| a * b)
                .collect();
            let bins = (-12..=12).flat_map(|step| transform(&part, hertz + f64::from(step) * 5.0));
            bins.map(|it| (it * it) as f32).sum::<f32>()
        };
        power_decibels(band(4800) / band(28_800))
    };
    near(fall([1.0; 3], 1400.0), 30.0, 3.0);
    near(fall([2.0, 1.0, 0.6], 80.0), 15.0, 3.0);
    near(fall([2.0, 1.0, 0.6], 20_000.0), 50.0, 3.0);
}

#[test]
fn the_reverb_waits_for_its_pre_delay_and_differs_between_the_sides() {
    let [a, b] = render(
        &mut through(Reverb::default().with_pre_delay(0.1), &[1.0]),
        RATE,
    );
    assert_eq!(peak(&a[..4800]), 0.0);
    let shared: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
    assert!(energy(&a) > 0.1 && shared.abs() < 0.2 * energy(&a));
}

#[test]
fn the_limiter_holds_the_ceiling_without_clipping_and_then_lets_go() {
    let mut audio = Engine::new(Config::default().with_ceiling(0.9)).unwrap();
    let quiet: Vec<_> = tone(1000.0, 48_000, 2 * RATE)
        .iter()
        .map(|it| 0.5 * it)
        .collect();
    let mut input = quiet.clone();
    input[4812..14_412]
        .iter_mut()
        .for_each(|sample| *sample *= 8.0);
    audio.load_sound("it", both(48_000, &input)).unwrap();
    audio.set_bank(&bank([Event::sample("it")])).unwrap();
    audio.play("it").unwrap();
    let output = left(&mut audio, 2 * RATE);
    near(peak(&output), 0.9, 1e-6);
    // From the burst's first period on.
    assert!(purity(&output[4812..][..4800], 1000.0).1 > 50.0);
    assert!(output[..4700] == quiet[..4700] && output[90_000..] == quiet[90_000..]);
}

#[test]
fn the_limiter_is_all_the_way_down_when_a_lone_peak_comes() {
    let mut audio = Engine::new(Config::default()).unwrap();
    let mut input = vec![0.5; 1000];
    input[520] = 4.0;
    audio.load_sound("it", both(48_000, &input)).unwrap();
    audio.set_bank(&bank([Event::sample("it")])).unwrap();
    audio.play("it").unwrap();
    all_near(&left(&mut audio, 1000)[520..522], &[1.0, 0.125], 1e-5);
}

#[test]
fn an_effect_can_be_changed_while_it_plays_without_a_click() {
    let mut audio = through(
        Filter::new(FilterShape::LowPass, 10_000.0),
        &tone(200.0, 48_000, RATE),
    );
    let mut output = left(&mut audio, 2400);
    for (effect, gain) in [
        (
            Effect::from(Filter::new(FilterShape::HighPass, 200.0)),
            0.5_f32.sqrt(),
        ),
        (
            Delay::default()
                .with_seconds(0.005)
                .with_feedback(0.0)
                .into(),
            1.5,
        ),
    ] {
        audio.set_effect(MASTER, 0, effect).unwrap();
        output.extend(left(&mut audio, 4800));
        near(purity(&output[output.len() - 2400..], 200.0).0, gain, 1e-3);
    }
    assert_no_click(&output[100..]);
    assert!(audio.set_effect(MASTER, 1, Reverb::default()).is_err());
}

#[test]
fn a_hosts_effect_gets_its_settings_and_its_nan_goes_no_further() {
    let mut audio = engine(&Bank::new());
    audio.register_effect("offset", |settings, _, _| {
        let (by, mut first) = (settings.settings["by"], true);
        move |channels: &mut [Block], _: &[Block]| {
            channels[1].fill(if std::mem::take(&mut first) {
                f32::NAN
            } else {
                by
            });
        }
    });
    let bus = Bus::new(MASTER).with_effect(Custom::new("offset").with_setting("by", 0.25));
    let bus = bus.with_effect(Filter::new(FilterShape::LowPass, 5000.0));
    audio.set_bank(&Bank::new().with_bus(bus)).unwrap();
    all_near(&settled(&mut audio), &[0.0, 0.25], 1e-6);
}

#[test]
fn a_reverb_never_rings_for_longer_than_its_longest_band() {
    for decay in [
        [10.0, 10.0, 0.2],
        [3.0, 3.0, 0.3],
        [100.0, 100.0, 0.01],
        [0.01, 10.0, 10.0],
        [10.0, 0.01, 10.0],
        [0.01, 0.01, 10.0],
        [0.01, 10.0, 0.01],
    ] {
        let mut audio = through(Reverb::default().with_decay(decay), &[1.0]);
        let output = left(&mut audio, 3 * RATE);
        let (early, late) = (&output[RATE / 2..RATE], &output[5 * RATE / 2..]);
        let least = 2.0 * 60.0 / decay.into_iter().fold(0.0, sinew_math::max);
        assert!(
            energy(late) <= energy(early) * decibels(2.0 * (1.0 - least)),
            "{decay:?}: from {} to {}",
            energy(early),
            energy(late)
        );
    }
}

#[test]
fn a_delay_of_the_same_length_keeps_its_echoes_when_it_is_changed() {
    let settings = Delay::default().with_seconds(0.05).with_wet(0.5);
    let mut audio = through(settings, &[1.0]);
    left(&mut audio, 1000);
    let changed = settings.with_wet(0.25).with_feedback(0.5);
    audio.set_effect(MASTER, 0, changed).unwrap();
    let output = left(&mut audio, 4000);
    assert_eq!([output[1400], output[3800]], [0.25, 0.125]);
}

#[test]
fn a_bank_of_too_many_convolutions_is_refused() {
    let room = |index: usize| Bus::new(&index.to_string()).with_effect(Convolution::new("one"));
    let error = engine(&Bank::new()).set_bank(&(0..65).map(room).fold(Bank::new(), Bank::with_bus));
    assert_eq!(
        error.unwrap_err().to_string(),
        "more than the limit of 64 convolutions"
    );
}
