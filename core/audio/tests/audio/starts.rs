//! What is done on the frame on which a voice starts, or before it.

use sinew_audio::*;

use crate::signals::peak;
use crate::{all_near, bank, both, engine, left, looping, render, settled};

#[test]
fn what_is_set_at_once_on_a_new_voice_holds_from_its_first_sample() {
    let event = looping("count").with_drive("mood", Driven::Gain, [[0.0, 1.0], [1.0, 0.0]]);
    let (bank, play) = (
        bank([event]).with_parameter("mood", 0.0),
        Play::new("count"),
    );
    let late = Propagation::default().with_delay(0.005);
    let check = |like: Play, act: &dyn Fn(&mut Controller, VoiceId) -> Result<(), Error>| {
        let (mut audio, mut other) = (engine(&bank), engine(&bank));
        let voice = audio.at(77).play(play).unwrap();
        act(&mut audio.at(77), voice).unwrap();
        other.at(77).play(like).unwrap();
        all_near(&left(&mut audio, 1000), &left(&mut other, 1000), 1e-5);
    };
    check(play.with_volume(0.1), &|it, id| it.set_volume(id, 0.1, 0.0));
    check(play.with_pitch(2.0), &|it, id| it.set_pitch(id, 2.0, 0.0));
    check(play.with_pan(1.0), &|it, id| it.set_pan(id, 1.0, 0.0));
    check(play.with_paused(true), &|it, id| it.pause(id, 0.0));
    check(play.with_propagation(late), &|it, id| {
        it.set_propagation(id, late)
    });
    check(play.with_parameter("mood", 0.9), &|it, id| {
        it.set_voice_parameter(id, "mood", 0.9, 0.0)
    });
    check(play.with_parameter("mood", 0.9), &|it, _| {
        it.set_parameter("mood", 0.9, 0.0)
    });
    check(play.fading_in(0.01), &|it, id| {
        it.set_volume(id, 0.0, 0.0)?;
        it.set_volume(id, 1.0, 0.01)
    });
}

#[test]
fn a_one_shot_has_nothing_of_the_value_that_its_parameter_had_before() {
    let curves = [[[0.0, 1.0], [1.0, 0.0]], [[0.0, 0.0], [1.0, 1.0]]];
    let layers = curves.into_iter().zip(["left", "right"].map(Clip::sample));
    let hit = Event::new("hit", Clip::blend("force", layers));
    let mut audio = engine(&bank([hit]).with_parameter("force", 0.0));
    audio.set_parameter("force", 1.0, 0.0).unwrap();
    audio.play("hit").unwrap();
    assert_eq!(render(&mut audio, 500), [[0.0; 500], [1.0; 500]]);
}

#[test]
fn a_send_follows_a_quick_cut_of_its_bus_from_its_first_sample() {
    let bank = bank([looping("left").with_bus("music").with_send(MASTER, 1.0)]);
    let mut audio = engine(&bank.with_bus(Bus::new("music")));
    audio.set_bus_volume("music", 0.125, 0.0).unwrap();
    audio.play("left").unwrap();
    assert_eq!(left(&mut audio, 600), [0.25; 600]);
}

#[test]
fn a_timed_stop_of_all_spares_what_is_then_asked_to_start_after_it() {
    let mut audio = engine(&bank([looping("left"), looping("right")]));
    audio.at(3000).play("left").unwrap();
    audio.at(1000).stop_all(0.0).unwrap();
    audio.play("left").unwrap();
    for frame in [1000, 2000] {
        audio.at(frame).play("right").unwrap();
    }
    let [stopped, spared] = render(&mut audio, 4000);
    assert_eq!((stopped[999], peak(&stopped[1000 + BLOCK..])), (1.0, 0.0));
    assert_eq!([spared[999], spared[1000], spared[3999]], [0.0, 1.0, 2.0]);
}

/// `left` plays, and a crossfade to `next` waits for that to load.
fn between_tracks() -> (Engine, VoiceId) {
    let mut audio = engine(&bank(["left", "right", "next"].map(looping)));
    let old = audio.play("left").unwrap();
    audio.expect_sound("next").unwrap();
    let next = Play::new("next").fading_in(3.0).replacing(old);
    let next = audio.play(next).unwrap();
    assert_eq!(settled(&mut audio), [1.0, 0.0]);
    (audio, next)
}

#[test]
fn a_crossfade_from_a_track_that_never_started_fades_out_the_one_that_is_heard() {
    let (mut audio, next) = between_tracks();
    let last = Play::new("right").fading_in(0.1).replacing(next);
    audio.at(2024).play(last).unwrap();
    let [old, new] = render(&mut audio, 7000);
    all_near(&[old[3400], new[3400]], &[0.5; 2], 1e-4);
    assert_eq!((old[6999], new[6999], audio.voice_count()), (0.0, 1.0, 1));
}

#[test]
fn a_crossfade_that_waits_for_its_track_is_saved_as_done() {
    let file = between_tracks().0.survey().unwrap().save().unwrap();
    let mut loaded = engine(&bank(["left", "next"].map(looping)));
    let sound = both(48_000, &[0.25; 100]);
    loaded.load_sound("next", sound).unwrap();
    loaded.load(&file).unwrap();
    assert_eq!(settled(&mut loaded), [0.25; 2]);
}
