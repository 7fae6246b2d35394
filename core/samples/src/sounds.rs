//! Mono sounds that are made by code, so that the samples need no recordings.

use alloc::vec;
use alloc::vec::Vec;
use core::f32::consts::TAU;

use libm::{expf, sinf};
use sinew_math::{Random, min};

/// Their frames a second.
pub const RATE: u32 = 44_100;

/// Makes a sound's samples.
pub type Synthesiser = fn() -> Vec<f32>;

/// Each, with its name.
pub const ALL: &[(&str, Synthesiser)] = &[
    ("bell", bell),
    ("engine", engine),
    ("step", step),
    ("tune", tune),
];

/// A church bell's hum, prime, minor third, fifth and octave, of which the higher die sooner.
pub fn bell() -> Vec<f32> {
    let partials = [
        (0.5, 0.5),
        (1.0, 0.7),
        (1.2, 0.6),
        (1.5, 0.3),
        (2.0, 0.8),
        (3.0, 0.3),
    ];
    one_shot(2.5, |time| {
        let ring =
            |(ratio, level)| level * expf(-time * (1.0 + ratio)) * sinf(TAU * 440.0 * ratio * time);
        0.15 * partials.into_iter().map(ring).sum::<f32>()
    })
}

/// Four cylinders at 1,500 rpm, each firing a little unlike the last. It loops.
pub fn engine() -> Vec<f32> {
    let mut random = Random::new(1);
    let mut samples = vec![0.0; RATE as usize];
    for firing in 0..50 {
        let (level, pitch) = (random.range(0.3, 0.45), random.range(140.0, 160.0));
        let pulse = one_shot(0.05, |time| {
            level
                * expf(-90.0 * time)
                * (sinf(TAU * pitch * time) + 0.4 * sinf(TAU * 4.3 * pitch * time))
        });
        add_wrapped(&mut samples, firing * RATE as usize / 50, &pulse);
    }
    samples
}

/// A shoe on grit: a thump, and a burst of dull noise.
pub fn step() -> Vec<f32> {
    let (mut random, mut dull) = (Random::new(2), 0.0);
    one_shot(0.2, |time| {
        dull += 0.25 * (random.range(-1.0, 1.0) - dull);
        0.4 * expf(-45.0 * time) * sinf(TAU * 85.0 * time) + 0.6 * expf(-28.0 * time) * dull
    })
}

/// Two bars of plucked broken chords, at 120 beats a minute. It loops.
pub fn tune() -> Vec<f32> {
    let semitones = [0_i8, 7, 12, 15, 12, 7, 3, 7, -4, 3, 8, 12, -2, 5, 10, 14];
    let mut samples = vec![0.0; 4 * RATE as usize];
    for (index, semitone) in semitones.into_iter().enumerate() {
        let pitch = 220.0 * libm::exp2f(f32::from(semitone) / 12.0);
        let note = one_shot(1.0, |time| {
            let harmonic =
                |order: f32| expf(-4.0 * order * time) * sinf(TAU * pitch * order * time) / order;
            0.25 * [1.0, 2.0, 3.0, 4.0].into_iter().map(harmonic).sum::<f32>()
        });
        add_wrapped(&mut samples, index * RATE as usize / 4, &note);
    }
    samples
}

/// A function of time, which rises in a millisecond and falls over its last fifth.
pub(crate) fn one_shot(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Vec<f32> {
    let times = (0..(seconds * RATE as f32) as u32).map(|frame| frame as f32 / RATE as f32);
    let envelope = |time: f32| min(min(time * 1000.0, 5.0 * (1.0 - time / seconds)), 1.0);
    times.map(|time| envelope(time) * wave(time)).collect()
}

/// What runs past the end of a loop sounds at its beginning.
fn add_wrapped(samples: &mut [f32], start: usize, sound: &[f32]) {
    for (offset, sample) in sound.iter().enumerate() {
        samples[(start + offset) % samples.len()] += sample;
    }
}
