use std::f32::consts::FRAC_PI_2;

use sinew_audio::*;

use crate::signals::{assert_no_click, noise, peak, purity};
use crate::{
    RATE, all_near, bank, both, counted, endings, engine, engine_with, left, looping, near, render,
};

#[test]
fn a_sound_at_the_mixers_rate_comes_out_bit_for_bit() {
    let (mut audio, samples) = (Engine::new(Config::default()).unwrap(), noise(3, 2000));
    audio
        .load_sound("it", Sound::new(48_000, 2, &samples).unwrap())
        .unwrap();
    audio.set_bank(&bank([Event::sample("it")])).unwrap();
    audio.play("it").unwrap();
    let mut output = vec![1.0; 2001];
    audio.render(&mut output);
    assert_eq!(output, [&samples[..], &[0.0]].concat());
}

#[test]
fn decibels_and_semitones_are_heard_as_their_factors() {
    let clip = Clip::sample("tone").varied([Decibels(-10.0); 2], [Semitones(7.0); 2]);
    let mut audio = engine(&bank([Event::new("it", clip).with_gain(Decibels(-4.0))]));
    let voice = audio.play(Play::new("it").with_pan(-1.0)).unwrap();
    audio.set_pitch(voice, Semitones(5.0), 0.0).unwrap();
    audio.set_volume(voice, Decibels(6.0), 0.0).unwrap();
    audio.set_bus_volume(MASTER, Decibels(-12.0), 0.0).unwrap();
    // An octave up, and 20 dB down.
    let (amplitude, above_the_rest) = purity(&left(&mut audio, 5800)[1000..], 400.0);
    near(amplitude, 0.1, 1e-4);
    assert!(above_the_rest > 60.0);
    assert!(audio.set_volume(voice, Decibels(f32::NAN), 0.0).is_err());
    let silence = Decibels(f32::NEG_INFINITY);
    audio.set_volume(voice, silence, 0.0).unwrap();
    assert_eq!(left(&mut audio, 1000)[999], 0.0);
}

#[test]
fn nothing_that_is_done_to_a_voice_clicks() {
    type Act = fn(&mut Controller, VoiceId) -> Result<(), Error>;
    let acts: [Act; 10] = [
        |audio, voice| audio.stop(voice, 0.0),
        |audio, voice| audio.pause(voice, 0.0),
        |audio, voice| audio.seek(voice, 0.4013),
        |audio, voice| audio.set_volume(voice, 0.1, 0.0),
        |audio, voice| audio.set_pitch(voice, 1.3, 0.0),
        |audio, voice| {
            audio.set_place(
                voice,
                Place::at([1.0, 0.0, 0.0]).with_velocity([-50.0, 0.0, 0.0]),
            )
        },
        |audio, voice| audio.set_place(voice, [1000.0, 0.0, 0.0]),
        |audio, voice| {
            audio.set_propagation(
                voice,
                Propagation::default()
                    .with_bands([0.1, 1.0, 0.0])
                    .with_delay(0.01),
            )
        },
        // The first steals it, and the second takes its channel.
        |audio, _| audio.play(Play::new("tone").fading_in(0.0)).map(drop),
        |audio, _| audio.play(Play::new("vital").fading_in(0.0)).map(drop),
    ];
    let vital = Event::new("vital", Clip::sample("tone"))
        .with_priority(1)
        .with_gain(0.1);
    let bank = bank([looping("tone").with_limit(1, Steal::Oldest), vital]);
    let hrtf = std::sync::Arc::new(Hrtf::model(48_000).unwrap());
    for layout in [Layout::Stereo, Layout::Binaural] {
        let config = Config::default()
            .with_layout(layout)
            .with_hrtf(hrtf.clone());
        let mut audio = engine_with(config.with_real_voices(1), &bank);
        for (index, act) in acts.iter().enumerate() {
            // The first is at a crest of the tone. They fall on all parts of a block.
            for delay in [1200, 1279, 1280, 1321] {
                let start = audio.frame();
                let voice = audio
                    .play(Play::new("tone").with_place([-1.0, 0.0, 0.0]))
                    .unwrap();
                act(&mut audio.at(start + delay), voice).unwrap();
                audio.at(start + 2560).stop_all(0.0).unwrap();
                println!("{layout:?}, act {index}, after {delay}");
                for channel in render::<2>(&mut audio, 4096) {
                    assert_no_click(&channel[1000..]);
                }
            }
        }
    }
}

#[test]
fn a_stop_and_a_tween_begin_and_end_on_their_frames() {
    let mut audio = engine(&bank([looping("left")]));
    let voice = audio.at(77).play("left").unwrap();
    audio.at(1001).set_volume(voice, 0.5, 0.01).unwrap();
    audio.at(2003).stop(voice, 0.0).unwrap();
    let level = |frame: usize| match frame {
        0..77 | 2259.. => 0.0,
        77..1001 => 1.0,
        1001..1481 => 1.0 - 0.5 * (frame - 1001) as f32 / 480.0,
        1481..2003 => 0.5,
        _ => 0.5 - 0.5 * (frame - 2003) as f32 / 256.0,
    };
    all_near(
        &left(&mut audio, 3000),
        &(0..3000).map(level).collect::<Vec<_>>(),
        1e-5,
    );
    assert_eq!(endings(&mut audio), [(voice, 2259, Ending::Stopped)]);
    assert_eq!(audio.stop(voice, 0.0), Err(Error::Ended));
}

#[test]
fn a_pause_holds_the_place_and_a_seek_sets_it() {
    let mut audio = engine(&bank([looping("count")]));
    let voice = audio.play("count").unwrap();
    audio.at(1000).pause(voice, 0.0).unwrap();
    audio.at(20_001).resume(voice, 0.0).unwrap();
    audio.at(25_003).seek(voice, 0.75).unwrap();
    let output = left(&mut audio, 30_000);
    assert_eq!(peak(&output[1256..20_001]), 0.0);
    near(counted(output[21_001]), 2256.0, 0.01);
    near(counted(output[26_003]), 37_000.0, 0.1);
}

#[test]
fn a_fade_that_comes_with_a_new_bank_takes_its_whole_time() {
    let mut audio = engine(&bank([looping("left")]));
    let voice = audio.play("left").unwrap();
    left(&mut audio, 192);
    audio.set_bank(&bank([looping("left")])).unwrap();
    audio.stop(voice, 0.1).unwrap();
    near(left(&mut audio, 4800)[64 + 2400], 0.5, 1e-4);
}

#[test]
fn a_voice_that_is_stopped_before_its_frame_is_never_heard() {
    let mut audio = engine(&bank([looping("left")]));
    let voice = audio.at(5000).play("left").unwrap();
    audio.at(100).stop(voice, 1.0).unwrap();
    assert_eq!(peak(&left(&mut audio, 6000)), 0.0);
    assert_eq!(endings(&mut audio), [(voice, 100, Ending::Stopped)]);
}

#[test]
fn a_crossfade_to_a_track_that_is_loading_begins_when_that_is_ready() {
    let mut audio = engine(&bank([looping("left"), looping("next")]));
    let old = audio.play("left").unwrap();
    audio.expect_sound("next").unwrap();
    audio
        .play(
            Play::new("next")
                .fading_in(Tween::equal_power(3.0))
                .replacing(old),
        )
        .unwrap();
    // For longer than the fade.
    let [before, silence] = render(&mut audio, 4 * RATE - 64);
    assert!(before.iter().all(|&it| it == 1.0) && peak(&silence) == 0.0);
    assert!(
        audio
            .survey()
            .unwrap()
            .voices()
            .any(|it| it.state == VoiceState::Loading)
    );

    audio
        .load_sound(
            "next",
            Sound::new(48_000, 2, &[0.0, 1.0].repeat(500)).unwrap(),
        )
        .unwrap();
    left(&mut audio, 64);
    let [old_side, new_side] = render(&mut audio, 3 * RATE);
    let angles = || (0..3 * RATE).map(|frame| frame as f32 / 144_000.0 * FRAC_PI_2);
    all_near(
        &new_side,
        &angles().map(libm::sinf).collect::<Vec<_>>(),
        1e-4,
    );
    all_near(
        &old_side,
        &angles().map(libm::cosf).collect::<Vec<_>>(),
        1e-4,
    );
}

#[test]
fn a_voice_stops_waiting_for_a_sound_that_fails() {
    let both = Clip::sequence(["late", "left"].map(Clip::sample));
    let mut audio = engine(&bank([Event::new("it", both)]));
    audio.expect_sound("late").unwrap();
    audio.play("it").unwrap();
    assert_eq!(peak(&left(&mut audio, 1000)), 0.0);
    audio.unload_sound("late").unwrap();
    assert_eq!(
        audio.next_notice(),
        Some(Notice::MissingSound("late".into()))
    );
    assert_eq!(left(&mut audio, 1000)[999], 1.0);
}

#[test]
fn a_sound_that_is_loaded_again_takes_over_without_a_click() {
    let mut audio = engine(&bank([looping("left")]));
    audio.play("left").unwrap();
    let before = left(&mut audio, 1000);
    audio
        .load_sound("left", both(48_000, &[-1.0; 700]))
        .unwrap();
    let after = left(&mut audio, 1000);
    assert_eq!(after[999], -1.0);
    assert_no_click(&[before, after].concat());
}

#[test]
fn a_voice_starts_on_the_next_beat_or_bar_of_another() {
    // A beat is 28,800 frames at a pitch of 1.
    for (pitch, on_bar, asked, expected) in [
        (1.0, false, 200, 100 + 28_800),
        (1.0, false, 28_900, 28_900),
        (1.0, true, 30_000, 100 + 86_400),
        (1.5, false, 20_000, 100 + 38_400),
    ] {
        let mut audio = engine(&bank([
            looping("left").with_tempo(100.0, 3),
            looping("right"),
        ]));
        let music = audio
            .at(100)
            .play(Play::new("left").with_pitch(pitch))
            .unwrap();
        let sting = Play::new("right");
        let sting = if on_bar {
            sting.on_bar_of(music)
        } else {
            sting.on_beat_of(music)
        };
        audio.at(asked).play(sting).unwrap();
        let [_, right] = render(&mut audio, 2 * RATE);
        assert_eq!(right.iter().position(|&it| it != 0.0), Some(expected));
    }
}

#[test]
fn two_thousand_one_shots_a_second_leave_no_dropout_and_nothing_behind() {
    let mut audio = engine(&bank([Event::sample("tick"), looping("right")]));
    // Each overlaps the next nine.
    audio
        .load_sound(
            "tick",
            Sound::new(48_000, 2, &[1.0, 0.0].repeat(240)).unwrap(),
        )
        .unwrap();
    audio.play("right").unwrap();
    let mut frames = (0..20_000).map(|shot| shot * 24).peekable();
    let mut output = [Vec::new(), Vec::new()];
    for _ in 0..601 {
        let horizon = audio.frame() + 1600;
        while let Some(frame) = frames.next_if(|&frame| frame < horizon) {
            audio.at(frame).play("tick").unwrap();
        }
        for (all, block) in output.iter_mut().zip(render::<2>(&mut audio, 800)) {
            all.extend(block);
        }
    }
    assert!(output[0][216..10 * RATE].iter().all(|&it| it == 10.0));
    assert!(output[1].iter().all(|&it| it == 1.0));
    assert_eq!(peak(&left(&mut audio, 1000)), 0.0);
    let ended = endings(&mut audio);
    assert!(ended.len() == 20_000 && ended.iter().all(|it| it.2 == Ending::Finished));
    // A block's work is its voices and its buses, and those are as before.
    assert_eq!(
        (
            audio.survey().unwrap().voices().count(),
            audio.voice_count()
        ),
        (1, 1)
    );
}

#[test]
fn the_halves_work_on_two_threads() {
    let (mut game, mut mixer) = engine(&bank([looping("left")])).split();
    game.at(300).play("left").unwrap();
    let commands: Vec<_> = std::iter::from_fn(|| game.poll_command()).collect();
    let thread = std::thread::spawn(move || {
        for command in commands {
            mixer.handle_command(command).unwrap();
        }
        let mut output = [0.0; 1024];
        mixer.render(&mut output);
        (
            output,
            std::iter::from_fn(|| mixer.poll_report()).collect::<Vec<_>>(),
        )
    });
    let (output, reports) = thread.join().unwrap();
    for report in reports {
        game.handle_report(report);
    }
    assert_eq!((output[598], output[600], game.frame()), (0.0, 1.0, 768));
}

#[test]
fn a_filter_that_rings_on_after_its_sample_is_faded_out() {
    let event = Event::sample("left").with_drive("mood", Driven::LowPass, [[0.0, 30.0]]);
    let mut audio = engine(&bank([event]).with_parameter("mood", 0.0));
    audio.play(Play::new("left").starting_from(0.9)).unwrap();
    let output = left(&mut audio, 7000);
    near(output[4799], 1.0, 1e-3);
    assert_no_click(&output);
    assert_eq!(output[6999], 0.0);
}
