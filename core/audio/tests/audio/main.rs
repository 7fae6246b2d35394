//! The engine, judged by the samples that it renders.

mod buses;
mod clips;
mod effects;
mod emitters;
mod files;
mod garbage;
mod limits;
mod reloading;
mod remote;
mod resampling;
mod saving;
mod script;
mod signals;
mod space;
mod starts;
mod streams;
mod surfaces;
mod voices;

use sinew_audio::{Bank, Config, Ending, Engine, Event, Notice, Sound, VoiceId};

use signals::tone;

const RATE: usize = 48_000;

/// An engine with a bank and some sounds, and a limiter that stays out of the way.
///
/// The first four are a second long. `left` and `right` are 1 on one side and 0 on the other, and
/// `count` is each frame's number on both. `one` is a mono 1, and `tone` a mono cosine of 200 Hz.
fn engine_with(config: Config, bank: &Bank) -> Engine {
    let mut audio = Engine::new(config.with_ceiling(1e6)).unwrap();
    let count: Vec<_> = (0..2 * RATE).map(|at| (at / 2) as f32 / 64.0).collect();
    for (name, channels, samples) in [
        ("left", 2, [1.0, 0.0].repeat(RATE)),
        ("right", 2, [0.0, 1.0].repeat(RATE)),
        ("count", 2, count),
        ("one", 1, vec![1.0; RATE]),
        ("tone", 1, tone(200.0, 48_000, RATE)),
    ] {
        let sound = Sound::new(48_000, channels, &samples).unwrap();
        audio.load_sound(name, sound).unwrap();
    }
    audio.set_bank(bank).unwrap();
    audio
}

fn engine(bank: &Bank) -> Engine {
    engine_with(Config::default(), bank)
}

/// The frame of `count` that a sample is.
fn counted(sample: f32) -> f32 {
    sample * 64.0
}

fn looping(sound: &str) -> Event {
    Event::sample(sound).with_looping(true)
}

fn bank(events: impl IntoIterator<Item = Event>) -> Bank {
    events.into_iter().fold(Bank::new(), Bank::with_event)
}

/// A sound that is the same on both sides.
fn both(rate: u32, samples: &[f32]) -> Sound {
    let frames: Vec<_> = samples.iter().flat_map(|&sample| [sample; 2]).collect();
    Sound::new(rate, 2, &frames).unwrap()
}

/// The next frames, channel by channel.
fn render<const N: usize>(audio: &mut Engine, frames: usize) -> [Vec<f32>; N] {
    let mut output = vec![f32::NAN; frames * N];
    audio.render(&mut output);
    assert!(output.iter().all(|sample| sample.is_finite()));
    std::array::from_fn(|channel| output.iter().skip(channel).step_by(N).copied().collect())
}

fn left(audio: &mut Engine, frames: usize) -> Vec<f32> {
    let [left, _] = render(audio, frames);
    left
}

/// The last frame, after some time for things to settle.
fn settled(audio: &mut Engine) -> [f32; 2] {
    render(audio, 1024).map(|channel| channel[1023])
}

fn notices(audio: &mut Engine) -> Vec<Notice> {
    std::iter::from_fn(|| audio.next_notice()).collect()
}

fn endings(audio: &mut Engine) -> Vec<(VoiceId, u64, Ending)> {
    let ending = |notice| match notice {
        Notice::Ended {
            voice,
            frame,
            ending,
            ..
        } => Some((voice, frame, ending)),
        _ => None,
    };
    notices(audio).into_iter().filter_map(ending).collect()
}

#[track_caller]
fn near(found: f32, expected: f32, within: f32) {
    assert!(
        (found - expected).abs() <= within,
        "{found} is not {expected} ± {within}"
    );
}

#[track_caller]
fn all_near(found: &[f32], expected: &[f32], within: f32) {
    assert_eq!(found.len(), expected.len());
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= within,
            "at {at}, {found} is not {expected}"
        );
    }
}
