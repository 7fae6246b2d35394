use sinew_audio::*;

use crate::signals::{noise, peak};
use crate::{
    RATE, all_near, bank, both, engine, engine_with, left, looping, near, render, settled,
};

#[test]
fn a_three_minute_loop_goes_on_at_the_second_where_it_was_saved() {
    // Each sample is its own time in seconds.
    let clock: Vec<_> = (0..180_000).map(|frame| frame as f32 / 1000.0).collect();
    let clock = both(1000, &clock);
    let new = |rate| {
        let mut audio = engine_with(Config::default().with_rate(rate), &bank([looping("clock")]));
        audio.load_sound("clock", clock.clone()).unwrap();
        audio
    };
    // Real all along, virtual in between, and virtual when it is saved.
    for (silenced, restored) in [(100, 100), (10, 60), (10, 100)] {
        let mut audio = new(4000);
        let voice = audio.play(Play::new("clock").with_user_data(5)).unwrap();
        audio.at(silenced * 4000).set_muted(MASTER, true).unwrap();
        audio.at(restored * 4000).set_muted(MASTER, false).unwrap();
        left(&mut audio, 380_800);
        let file = audio.survey().unwrap().save().unwrap();

        let mut loaded = new(48_000);
        assert_eq!(loaded.load(&file).unwrap().voices[0].0, voice);
        loaded.set_muted(MASTER, false).unwrap();
        near(left(&mut loaded, 4801)[4800], 95.3, 2e-4);
        assert_eq!(
            loaded.survey().unwrap().voices().next().unwrap().user_data,
            5
        );
    }
}

fn scene() -> Engine {
    let steps = Clip::random(["a", "b", "c"].map(Clip::sample)).varied([0.5, 1.0], [0.9, 1.1]);
    let walk = Event::new("walk", Clip::sequence([Clip::silence(0.01), steps])).with_looping(true);
    let hum = looping("tone").with_bus("music").with_drive(
        "mood",
        Driven::Gain,
        [[0.0, 0.0], [1.0, 1.0]],
    );
    let bank = bank([walk, hum])
        .with_parameter("mood", 0.1)
        .with_bus(Bus::new("music"));
    let mut audio = engine(&bank.with_snapshot(Snapshot::new("menu").with_gain("music", 0.5)));
    for (name, seed) in ["a", "b", "c"].into_iter().zip(0..) {
        audio
            .load_sound(name, Sound::new(44_100, 1, &noise(seed, 9000)).unwrap())
            .unwrap();
    }
    audio
}

fn busy_scene() -> Engine {
    let mut audio = scene();
    audio.set_listener(Listener::at([1.0, 0.0, 1.0])).unwrap();
    audio
        .play(
            Play::new("walk")
                .with_place([3.0, 0.0, 0.0])
                .with_pitch(1.25),
        )
        .unwrap();
    let way = Propagation::default()
        .with_delay(0.125)
        .with_bands([1.0, 0.5, 0.2]);
    audio
        .play(
            Play::new("tone")
                .with_pan(0.5)
                .with_volume(0.7)
                .with_propagation(way),
        )
        .unwrap();
    audio
        .play(
            Play::new("tone")
                .with_parameter("mood", 0.9)
                .with_pitch(1.5),
        )
        .unwrap();
    audio.play(Play::new("tone").with_paused(true)).unwrap();
    audio.set_parameter("mood", 0.6, 0.0).unwrap();
    audio.set_bus_volume("music", 0.8, 0.0).unwrap();
    audio.set_snapshot("menu", 0.5, 0.0).unwrap();
    left(&mut audio, RATE + 2000);
    audio
}

#[test]
fn a_restored_mix_sounds_as_the_saved_one_goes_on_to() {
    let mut audio = busy_scene();
    let file = audio.survey().unwrap().save().unwrap();
    let expected = render::<2>(&mut audio, 2500);
    assert!(peak(&expected[0]) > 0.3);
    for file in [&file[..], include_bytes!("kept/mix-1.bin")] {
        let mut loaded = scene();
        assert_eq!(loaded.load(file).unwrap().voices.len(), 4);
        for (found, expected) in render::<2>(&mut loaded, 2500).iter().zip(&expected) {
            all_near(&found[600..], &expected[600..], 1e-4);
        }
    }
}

#[test]
fn what_the_bank_no_longer_has_is_named_and_the_rest_is_restored() {
    let mut audio = engine(&bank([looping("left"), looping("right")]));
    audio.play("left").unwrap();
    audio.play("right").unwrap();
    let mut file = audio.survey().unwrap().save().unwrap();
    let mut loaded = engine(&bank([looping("left")]));
    assert_eq!(loaded.load(&file).unwrap().unknown, ["right"]);
    *file.last_mut().unwrap() ^= 1;
    assert!(matches!(loaded.load(&file), Err(Error::File(_))));
    assert_eq!(settled(&mut loaded), [1.0, 0.0]);
}
