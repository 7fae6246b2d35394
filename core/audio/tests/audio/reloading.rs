use sinew_audio::*;

use crate::signals::{assert_no_click, noise, peak, tone};
use crate::{all_near, bank, both, engine, engine_with, left, looping, near, notices, settled};

/// `tone` and `hiss` go through `near` and `far` to the master, and `room` is beside them.
fn house() -> Bank {
    let events = [looping("tone"), Event::sample("hiss")];
    bank(events.map(|it| it.with_bus("near")))
        .with_bus(Bus::new("near").with_parent("far"))
        .with_bus(Bus::new("far"))
        .with_bus(Bus::new("room"))
        .with_bus(Bus::new(MASTER))
        .with_snapshot(Snapshot::new("menu").with_gain("near", 0.8))
}

fn edited(edit: impl FnOnce(&mut Bank)) -> Bank {
    let mut bank = house();
    edit(&mut bank);
    bank
}

/// Plays an event in the first bank, and loads the others at frame 2,560.
fn across(event: &str, first: &Bank, others: &[&Bank]) -> Vec<f32> {
    let mut audio = engine(&Bank::new());
    audio.register_effect("hold", |_, _, _| {
        let mut held = 0.0;
        move |channels: &mut [Block], _: &[Block]| {
            for sample in &mut channels[0] {
                held = 0.9999 * held + 0.1 * *sample;
                *sample = held;
            }
        }
    });
    for (name, seed, frames) in [("hiss", 1, 1000), ("hall", 2, 6000)] {
        let sound = both(48_000, &noise(seed, frames));
        audio.load_sound(name, sound).unwrap();
    }
    audio.set_bank(first).unwrap();
    audio.set_snapshot("menu", 1.0, 0.0).unwrap();
    audio.at(256).play(event).unwrap();
    let mut output = left(&mut audio, 2400);
    for bank in others {
        audio.set_bank(bank).unwrap();
    }
    output.extend(left(&mut audio, 4800));
    output
}

fn echo() -> Delay {
    Delay::default().with_seconds(0.03).with_feedback(0.7)
}

#[test]
fn every_effect_keeps_its_tail_when_the_same_bank_is_loaded_again() {
    for effect in [
        Effect::from(Reverb::default()),
        echo().into(),
        Convolution::new("hall").with_wet(0.1).into(),
        Custom::new("hold").into(),
        Filter::new(FilterShape::BandPass, 100.0)
            .with_q(50.0)
            .into(),
    ] {
        let mut bank = edited(|it| it.buses[0].effects.push(effect));
        bank.events[0] = looping("tone").with_bus("near").with_send("room", 0.5);
        for event in ["hiss", "tone"] {
            let expected = across(event, &bank, &[]);
            assert!(peak(&expected[3000..]) > 1e-4);
            all_near(&across(event, &bank, &[&bank]), &expected, 1e-5);
            // One that is never heard counts for nothing.
            all_near(&across(event, &bank, &[&house(), &bank]), &expected, 1e-5);
        }
    }
}

#[test]
fn a_tail_outlasts_edits_around_it_and_obeys_them() {
    let flat = || Filter::new(FilterShape::Peak, 1000.0).into();
    let before = edited(|it| it.buses[0].effects = vec![echo().into(), flat()]);
    let halving = || Delay::default().with_wet(0.0).with_dry(0.5).into();
    let edits: [&dyn Fn(&mut Bank); 7] = [
        &|it| it.buses[0].gain = 0.5,
        &|it| it.buses[0].effects[0] = echo().with_wet(0.25).into(),
        &|it| it.buses[0].effects.push(halving()),
        &|it| it.buses[3].effects.push(halving()),
        &|it| {
            it.buses[1].gain = 0.25;
            it.buses[1] = it.buses[1].clone().with_send("room", 1.0);
        },
        &|it| {
            it.buses[0].effects.insert(0, halving());
            it.buses[1].gain = 0.5;
            it.buses.reverse();
        },
        &|it| {
            it.buses[0].effects.insert(0, flat());
            it.buses[0].gain = 0.5;
        },
    ];
    let whole = across("hiss", &before, &[]);
    let expected: Vec<_> = whole[3000..].iter().map(|it| 0.5 * it).collect();
    assert!(peak(&expected) > 0.05);
    for edit in edits {
        let mut after = before.clone();
        edit(&mut after);
        all_near(&across("hiss", &before, &[&after])[3000..], &expected, 1e-6);
    }
}

#[test]
fn no_edit_of_a_bank_clicks_and_each_ends_as_if_it_had_always_been_so() {
    let filter = |shape| Effect::from(Filter::new(shape, 400.0));
    let slap = |seconds| Effect::from(echo().with_seconds(seconds).with_feedback(0.0));
    let banks = [
        house(),
        edited(|it| it.buses[3].gain = 0.1),
        edited(|it| it.buses[0].effects = vec![filter(FilterShape::HighPass), slap(0.006)]),
        edited(|it| it.buses[0].effects = vec![slap(0.011), filter(FilterShape::LowPass)]),
        edited(|it| it.buses[1] = Bus::new("far").with_send("room", 0.7)),
        edited(|it| it.buses[0] = Bus::new("near").with_parent("room").with_gain(0.3)),
        edited(|it| it.snapshots[0] = Snapshot::new("menu").with_low_pass("far", 150.0)),
        edited(|it| {
            it.buses[0].parent = MASTER.into();
            it.buses[1] = Bus::new("far").with_parent("near").with_effect(slap(0.004));
            it.events[0].bus = "far".into();
        }),
    ];
    for (to, after) in banks.iter().enumerate() {
        let expected = across("tone", after, &[]);
        for (from, before) in banks.iter().enumerate() {
            println!("from {from} to {to}");
            let output = across("tone", before, &[after]);
            assert_no_click(&output[1200..]);
            all_near(&output[5000..], &expected[5000..], 1e-4);
        }
    }
}

#[test]
fn a_new_bank_undoes_what_was_set_on_an_effect() {
    let bank = bank([looping("left")]).with_bus(Bus::new(MASTER).with_effect(echo().with_wet(0.0)));
    let mut audio = engine(&bank);
    audio.play("left").unwrap();
    let quieter = echo().with_wet(0.0).with_dry(0.5);
    audio.set_effect(MASTER, 0, quieter).unwrap();
    near(left(&mut audio, 1000)[999], 0.5, 0.0);
    audio.set_bank(&bank).unwrap();
    near(left(&mut audio, 1000)[999], 1.0, 0.0);
}

#[test]
fn an_effect_that_is_registered_again_is_made_anew_by_the_next_bank() {
    let bank = Bank::new().with_bus(Bus::new(MASTER).with_effect(Custom::new("hum")));
    let mut audio = engine(&Bank::new());
    for level in [0.25, 0.5] {
        audio.register_effect("hum", move |_, _, _| {
            move |channels: &mut [Block], _: &[Block]| channels[0].fill(level)
        });
        audio.set_bank(&bank).unwrap();
        near(left(&mut audio, 1000)[999], level, 0.0);
    }
}

#[test]
fn a_fed_sound_repeats_nothing_for_a_new_bank() {
    let (bank, speech) = (bank([Event::sample("chat")]), noise(1, 4000));
    let mut audio = engine(&bank);
    let sound = Sound::fed(48_000, 1, 1.0).unwrap();
    audio.load_sound("chat", sound).unwrap();
    audio.feed("chat", speech.clone()).unwrap();
    audio.play(Play::new("chat").with_pan(-1.0)).unwrap();
    left(&mut audio, 1000);
    audio.set_bank(&bank).unwrap();
    all_near(&left(&mut audio, 2000), &speech[1000..3000], 1e-5);
}

#[test]
fn the_end_of_a_pass_is_not_lost_to_a_new_bank_or_a_saved_file() {
    let wave = tone(200.0, 48_000, 2640);
    let bank = bank([Event::new("it", Clip::sequence([Clip::sample("wave")])).with_looping(true)]);
    let new = || {
        let mut audio = engine(&bank);
        audio.load_sound("wave", both(48_000, &wave)).unwrap();
        audio
    };
    // The mixer is then 80 frames from the wrap, and its output 240.
    let mut audio = new();
    audio.play("it").unwrap();
    left(&mut audio, 2400);
    let file = audio.survey().unwrap().save().unwrap();
    audio.set_bank(&bank).unwrap();
    all_near(&left(&mut audio, 1000), &wave[..1000], 1e-4);

    let mut loaded = new();
    loaded.load(&file).unwrap();
    let output = left(&mut loaded, 1000);
    assert_no_click(&output);
    all_near(&output[BLOCK..], &wave[BLOCK..1000], 1e-4);
}

#[test]
fn a_page_of_a_stream_that_was_replaced_is_not_asked_for() {
    let (mut game, mut mixer) = engine(&bank([looping("it")])).split();
    let stream = |pages| Sound::streamed(48_000, 1, pages * PAGE).unwrap();
    game.load_sound("it", stream(9)).unwrap();
    game.supply_page("it", 0, vec![0.5; PAGE]).unwrap();
    game.play("it").unwrap();
    game.exchange(&mut mixer);
    mixer.render(&mut [0.0; 2]);
    // The mixer's requests for pages 1 and 2 are on their way.
    game.load_sound("it", stream(1)).unwrap();
    game.exchange(&mut mixer);
    while let Some(notice) = game.next_notice() {
        assert!(matches!(notice, Notice::PageWanted { page: 0, .. }));
    }
}

#[test]
fn a_missing_response_is_silence_and_one_notice() {
    let room = Bus::new(MASTER).with_effect(Convolution::new("lost"));
    let mut audio = engine(&bank([looping("left")]).with_bus(room));
    assert_eq!(notices(&mut audio), []);
    for _ in 0..2 {
        audio.play("left").unwrap();
    }
    assert_eq!(peak(&left(&mut audio, 1000)), 0.0);
    assert_eq!(notices(&mut audio), [Notice::MissingSound("lost".into())]);
}

#[test]
fn the_same_voices_are_real_after_a_bank_or_a_sound_is_loaded_again() {
    let bank = bank([looping("one")]);
    let mut audio = engine_with(Config::default().with_real_voices(1), &bank);
    // The one that is made first starts later, and is virtual.
    for (frame, pan) in [(100, 1.0), (0, -1.0)] {
        let play = Play::new("one").with_pan(pan);
        audio.at(frame).play(play).unwrap();
    }
    assert_eq!(settled(&mut audio), [1.0, 0.0]);
    audio.set_bank(&bank).unwrap();
    assert_eq!(settled(&mut audio), [1.0, 0.0]);
    let sound = Sound::new(48_000, 1, &[0.5; 100]).unwrap();
    audio.load_sound("one", sound).unwrap();
    assert_eq!(settled(&mut audio), [0.5, 0.0]);
}

#[test]
fn a_voice_waits_for_a_sound_that_a_new_bank_gives_it() {
    let playing = |sound| bank([Event::new("it", Clip::sample(sound))]);
    let mut audio = engine(&playing("left"));
    audio.play("it").unwrap();
    let mut output = left(&mut audio, 1000);
    audio.expect_sound("late").unwrap();
    audio.set_bank(&playing("late")).unwrap();
    output.extend(left(&mut audio, 2000));
    let sound = both(48_000, &[0.5; 4000]);
    audio.load_sound("late", sound).unwrap();
    output.extend(left(&mut audio, 1000));
    assert_eq!([output[999], output[2999], output[3999]], [1.0, 0.0, 0.5]);
    assert_no_click(&output);
}
