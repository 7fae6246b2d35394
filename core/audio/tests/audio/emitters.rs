use sinew_audio::*;
use sinew_math::{DVec3, Random};

use crate::signals::assert_no_click;
use crate::{RATE, bank, counted, engine, left, looping, near, render, settled};

const LEFT: [f64; 3] = [-1.0, 0.0, 0.0];
const RIGHT: [f64; 3] = [1.0, 0.0, 0.0];

fn level() -> Engine {
    engine(&bank([
        looping("one"),
        looping("count"),
        Event::new("shot", Clip::sample("one")),
    ]))
}

/// Updates, lets a fifth of a second pass, and gives the last frame.
fn step(emitters: &mut Emitters, audio: &mut Engine) -> [f32; 2] {
    emitters.update(audio).unwrap();
    left(audio, 9600 - 1024);
    settled(audio)
}

fn humming(place: impl Into<Place>) -> Emitter {
    Emitter::at(place).with_track(Track::new("one"))
}

#[test]
fn the_most_audible_of_a_hundred_thousand_are_heard() {
    let (mut audio, mut emitters, mut random) = (level(), Emitters::new(16), Random::new(1));
    let places: Vec<_> = (0..100_000)
        .map(|_| random.in_cube(400.0).as_dvec3())
        .collect();
    for (&place, entity) in places.iter().zip(0..) {
        emitters.insert(entity, humming(place)).unwrap();
    }
    for here in [DVec3::ZERO, DVec3::new(200.0, -90.0, 3.0)] {
        audio.set_listener(Listener::at(here)).unwrap();
        let heard = step(&mut emitters, &mut audio);
        let mut offsets: Vec<_> = places.iter().map(|&it| (it - here).as_vec3()).collect();
        offsets.select_nth_unstable_by(16, |a, b| a.length().total_cmp(&b.length()));
        let right = offsets[..16].iter().map(|offset| {
            let (distance, t) = (offset.length(), (offset.length() - 1.0) / 49.0);
            (1.0 - t * t) * (1.0 - t * t) / distance
                * f32::midpoint(1.0, offset.x / distance).sqrt()
        });
        near(heard[1], right.sum(), 1e-5);
        assert_eq!((emitters.voices().count(), audio.voice_count()), (16, 16));
    }
}

#[test]
fn a_listener_who_dithers_between_two_emitters_hears_one() {
    let (mut audio, mut emitters) = (level(), Emitters::new(1));
    emitters.insert(1, humming([-5.0, 0.0, 0.0])).unwrap();
    emitters.insert(2, humming([5.0, 0.0, 0.0])).unwrap();
    for x in [-0.3, 0.3, -0.3, 0.3] {
        audio.set_listener(Listener::at([x, 0.0, 0.0])).unwrap();
        let [left, right] = step(&mut emitters, &mut audio);
        assert!(left > 0.1 && right < 1e-3);
    }
    emitters.set_place(2, [2.0, 0.0, 0.0]).unwrap();
    emitters.update(&mut audio).unwrap();
    let [left, right] = render(&mut audio, 9600);
    assert!(left[9599] < 1e-3 && right[9599] > 0.5);
    assert_no_click(&left);
    assert_no_click(&right);
}

#[test]
fn a_track_out_of_earshot_keeps_its_place_and_is_saved_there() {
    let (mut audio, mut emitters) = (level(), Emitters::new(4));
    emitters
        .insert(
            7,
            Emitter::at([900.0, 0.0, 0.0]).with_track(Track::new("count")),
        )
        .unwrap();
    for _ in 0..7 {
        assert_eq!(
            (step(&mut emitters, &mut audio), audio.voice_count()),
            ([0.0; 2], 0)
        );
    }
    emitters.set_place(7, LEFT).unwrap();
    let mut loaded = Emitters::load(&emitters.save(&audio).unwrap()).unwrap();
    let expected = (8 * 9600 - 1 - RATE) as f32;
    near(counted(step(&mut emitters, &mut audio)[0]), expected, 0.1);
    near(
        counted(step(&mut loaded, &mut level())[0]),
        expected,
        LATENCY as f32,
    );
}

#[test]
fn looping_tracks_that_are_faded_or_stopped_are_still_there_saved_and_playable() {
    for fade in [0.1, 0.0] {
        let (mut audio, mut emitters) = (level(), Emitters::new(4));
        let soft = Track::new("one").with_name("soft").with_volume(0.25);
        emitters
            .insert(7, humming(LEFT).with_track(soft.clone()))
            .unwrap();
        assert_eq!(step(&mut emitters, &mut audio)[0], 1.25);
        emitters.stop_all(7, fade).unwrap();
        assert_eq!(step(&mut emitters, &mut audio)[0], 0.0);
        assert_eq!(step(&mut emitters, &mut audio)[0], 0.0);

        let loaded = Emitters::load(&emitters.save(&audio).unwrap()).unwrap();
        for (mut emitters, mut audio) in [(emitters, audio), (loaded, level())] {
            let authored = [Track::new("one"), soft.clone()].map(|it| it.with_playing(false));
            assert!(emitters.tracks(7).eq(&authored));
            emitters.start(7, "soft", 0.0).unwrap();
            assert_eq!(step(&mut emitters, &mut audio)[0], 0.25);
        }
    }
}

#[test]
fn a_one_shot_that_ends_is_reported_and_leaves_its_emitter_heard_or_not() {
    let (mut audio, mut emitters) = (level(), Emitters::new(0));
    for (entity, place) in [(1, LEFT), (2, [900.0; 3])] {
        emitters
            .insert(entity, Emitter::at(place).with_track(Track::new("shot")))
            .unwrap();
    }
    let mut finished = Vec::new();
    for round in 0..8 {
        assert_eq!(
            step(&mut emitters, &mut audio)[0],
            if round < 5 { 1.0 } else { 0.0 }
        );
        finished.extend(
            emitters
                .finished()
                .iter()
                .map(|(entity, track)| (*entity, track.name.clone())),
        );
    }
    finished.sort();
    assert_eq!(finished, [(1, "shot".into()), (2, "shot".into())]);
    assert_eq!((emitters.tracks(1).count(), emitters.len()), (0, 2));
}

#[test]
fn a_rule_for_an_emitter_that_is_gone_does_nothing_and_the_others_run() {
    let (mut audio, mut emitters) = (level(), Emitters::new(4));
    for (entity, emitter) in [
        (1, humming(LEFT)),
        (2, Emitter::at(RIGHT)),
        (9, humming(RIGHT)),
    ] {
        emitters.insert(entity, emitter).unwrap();
    }
    for rule in [
        Rule::start("alarm", Track::new("one")).with_entity(9),
        Rule::stop("alarm", "one").with_entity(9),
        Rule::stop("alarm", "one").with_entity(1),
        Rule::start("alarm", Track::new("one").with_volume(0.5)).with_fade(0.05),
        Rule::stop("calm", "one"),
    ] {
        emitters.add_rule(rule).unwrap();
    }
    assert_eq!(step(&mut emitters, &mut audio), [1.0, 1.0]);
    emitters.remove(9, 0.0).unwrap();
    emitters.trigger("alarm", 2);
    assert_eq!(
        (step(&mut emitters, &mut audio), emitters.len()),
        ([0.0, 0.5], 2)
    );
    emitters.trigger("calm", 2);
    assert_eq!(step(&mut emitters, &mut audio), [0.0; 2]);
}

#[test]
fn a_track_whose_event_is_unknown_is_named_and_plays_once_a_bank_has_it() {
    let (mut audio, mut emitters) = (engine(&Bank::new()), Emitters::new(4));
    emitters.insert(1, humming(LEFT)).unwrap();
    emitters
        .set_propagation(1, Propagation::default().with_bands([0.5; 3]))
        .unwrap();
    let error = emitters.update(&mut audio).unwrap_err();
    assert_eq!(error.to_string(), r#"there is no event named "one""#);
    assert_eq!(step(&mut emitters, &mut audio), [0.0; 2]);
    audio.set_bank(&bank([looping("one")])).unwrap();
    assert_eq!(step(&mut emitters, &mut audio), [0.5, 0.0]);
}

#[test]
fn tracks_beyond_their_events_limit_do_not_steal_from_each_other_in_turn() {
    let torch = looping("one").with_limit(2, Steal::Oldest);
    let (mut audio, mut emitters) = (engine(&bank([torch])), Emitters::new(8));
    for (entity, place) in (0..).zip([LEFT, [4.0, 0.0, 0.0], LEFT, [5.0, 0.0, 0.0]]) {
        emitters.insert(entity, humming(place)).unwrap();
    }
    for _ in 0..15 {
        assert_eq!(step(&mut emitters, &mut audio), [2.0, 0.0]);
    }
}

#[test]
fn a_one_shot_that_finds_no_handle_free_is_reported_as_over() {
    let config = Config::default().with_voices(1).with_scheduled(1);
    let mut audio = crate::engine_with(config, &bank([Event::sample("one")]));
    let mut emitters = Emitters::new(0);
    for entity in 0..5 {
        emitters.insert(entity, humming(LEFT)).unwrap();
    }
    assert!(matches!(
        emitters.update(&mut audio),
        Err(Error::OverLimit(_))
    ));
    let mut finished = emitters.finished().len();
    for _ in 0..7 {
        step(&mut emitters, &mut audio);
        finished += emitters.finished().len();
    }
    assert_eq!((finished, settled(&mut audio)), (5, [0.0; 2]));
    assert!((0..5).all(|entity| emitters.tracks(entity).count() == 0));
}
