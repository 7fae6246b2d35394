//! What the tests play, how they wait, and how they know a tone.

use std::f64::consts::TAU;
use std::thread::sleep;
use std::time::{Duration, Instant};

use sinew_audio::{Bank, Controller, Event, Sound, VoiceId};
use sinew_cpal::{DeviceEvent, Output};

use crate::room::PATIENCE;

/// Plays an endless sine of a whole number of hertz, at 0.5 in the left and the right. The bank also
/// has `tick`, which is silent and short.
pub fn play_tone(audio: &mut Controller, hertz: u32) -> VoiceId {
    let rate = audio.config().rate;
    let phase = |frame| TAU * f64::from(hertz) * f64::from(frame) / f64::from(rate);
    let frames = (0..rate).flat_map(|frame| [0.5 * phase(frame).sin() as f32; 2]);
    let tone = Sound::new(rate, 2, &frames.collect::<Vec<_>>()).unwrap();
    audio.load_sound("tone", tone).unwrap();
    let tick = Sound::new(rate, 1, &[0.0; 100]).unwrap();
    audio.load_sound("tick", tick).unwrap();
    let bank = Bank::new()
        .with_event(Event::sample("tone").with_looping(true))
        .with_event(Event::sample("tick"));
    audio.set_bank(&bank).unwrap();
    audio.play("tone").unwrap()
}

/// The greatest difference from that sine, at the phase that fits best. The samples must hold whole
/// periods.
pub fn distance_from_tone(samples: &[f32], hertz: u32, rate: u32) -> f64 {
    let step = TAU * f64::from(hertz) / f64::from(rate);
    let points =
        || (samples.iter().zip(0..)).map(|(&it, at)| (f64::from(it), step * f64::from(at)));
    let sine: f64 = points().map(|(it, phase)| it * phase.sin()).sum();
    let cosine: f64 = points().map(|(it, phase)| it * phase.cos()).sum();
    let shift = cosine.atan2(sine);
    let differences = points().map(|(it, phase)| (it - 0.5 * (phase + shift).sin()).abs());
    differences.fold(0.0, f64::max)
}

pub fn channel(samples: &[f32], index: usize, channels: usize) -> Vec<f32> {
    samples[index..].iter().step_by(channels).copied().collect()
}

/// Updates until `found` gives something.
#[track_caller]
pub fn until<T>(audio: &mut Output, mut found: impl FnMut(&mut Output) -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        audio.update();
        if let Some(result) = found(audio) {
            return result;
        }
        assert!(Instant::now() < deadline, "it never came");
        sleep(Duration::from_millis(2));
    }
}

#[track_caller]
pub fn next_event(audio: &mut Output) -> DeviceEvent {
    until(audio, Output::next_device_event)
}
