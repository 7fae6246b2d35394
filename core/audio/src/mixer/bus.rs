//! One bus as it runs.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{max, min};

use super::handover::Link;
use crate::dsp::Slope;
use crate::effects::{Equalizer, Format, Unit};
use crate::limits::MAX_CHANNELS;
use crate::program::{DuckRule, Route};
use crate::tween::{Glide, Ramp};
use crate::units::{LOUDEST, bounded, lerp};
use crate::{BLOCK, Block};

/// The seconds for which ducking outlasts what causes it, to bridge the gaps in a waveform.
const DUCK_HOLD: f32 = 0.05;

#[derive(Debug)]
pub(super) struct BusState {
    /// This block and the next, into which a voice that is cut off fades.
    pub input: Vec<[f32; 2 * BLOCK]>,
    pub output: Vec<Block>,
    pub effects: Vec<Insert>,
    /// The snapshots' low-pass.
    pub muffle: Option<Equalizer>,
    pub volume: Ramp,
    /// 0 when it is muted, and otherwise 1.
    pub gate: Ramp,
    /// For each rule, how far down it is, and the seconds for which it is still held.
    pub ducks: Vec<[f32; 2]>,
    /// The gain of each frame, ducking aside, and for how many that is known.
    pub gains: Block,
    pub known: usize,
    /// Its whole gain at the end of the last block.
    pub gain: f32,
    /// The most that its input can count for, at the output or in a side chain.
    pub reach: f32,
    pub is_key: bool,
    pub last_peak: f32,
    pub meter: Meter,
    /// In the first block of its bank, the bus that it goes on from, if that was not silent.
    pub link: Option<Link>,
    /// In the last, the bus that goes on from it, and whether one that goes on was heard in it.
    pub heir: Option<usize>,
    pub is_fed: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Fader {
    Volume,
    Gate,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Meter {
    pub peak: f32,
    pub squares: f64,
    pub samples: u64,
}

#[derive(Debug)]
pub(super) struct Insert {
    pub unit: Box<Unit>,
    /// What it replaced, which fades out over one block, and then waits to be handed back.
    pub old: Option<Box<Unit>>,
    pub is_fading: bool,
}

impl BusState {
    pub fn new(route: &Route, format: Format, units: Vec<Unit>) -> Self {
        let insert = |unit| Insert {
            unit: Box::new(unit),
            old: None,
            is_fading: false,
        };
        Self {
            input: vec![[0.0; _]; format.channels],
            output: vec![[0.0; _]; format.channels],
            effects: units.into_iter().map(insert).collect(),
            muffle: None,
            volume: Ramp::steady(1.0),
            gate: Ramp::steady(1.0),
            ducks: vec![[0.0; 2]; route.ducks.len()],
            gains: [0.0; _],
            known: 0,
            gain: route.gain,
            reach: 0.0,
            is_key: false,
            last_peak: 0.0,
            meter: Meter::default(),
            link: None,
            heir: None,
            is_fed: false,
        }
    }

    /// Its gain at a frame, ducking aside.
    #[inline]
    pub fn gain_at(&self, route: &Route, snapshots: &[Ramp], frame: u64) -> f32 {
        let own = route.gain * self.volume.at(frame) * self.gate.at(frame);
        route.gains.iter().fold(own, |gain, &(snapshot, to)| {
            min(gain * lerp(1.0, to, snapshots[snapshot].at(frame)), LOUDEST)
        })
    }

    /// Sets its volume, or its gate. A quick cut of a silent bus is not ramped, so that a sound that
    /// starts with it makes no blip.
    pub fn turn(&mut self, fader: Fader, [start, now]: [u64; 2], target: f32, glide: Glide) {
        let ramp = match fader {
            Fader::Volume => &mut self.volume,
            Fader::Gate => &mut self.gate,
        };
        if now == start && self.last_peak == 0.0 && glide.frames == 0 && target < ramp.at(now) {
            self.gain *= target / ramp.at(now);
            *ramp = Ramp::steady(target);
        } else {
            ramp.go(now, target, glide);
        }
    }

    /// Sets the level of its block, and measures that.
    pub fn finish(&mut self, output: &mut [Block], format: Format) {
        for channel in &mut *output {
            for (sample, gain) in channel.iter_mut().zip(&self.gains) {
                *sample = bounded(*sample * gain);
            }
        }
        let (peak, squares) = format.kernels.measure(output.as_flattened());
        (self.gain, self.known, self.last_peak) = (self.gains[BLOCK - 1], 0, peak);
        self.meter.peak = max(self.meter.peak, peak);
        self.meter.squares += f64::from(squares);
        self.meter.samples += (BLOCK * output.len()) as u64;
    }
}

/// Moves a rule on by a block, and gives its gain over that.
pub(super) fn step_duck(
    rule: &DuckRule,
    state: &mut [f32; 2],
    is_heard: bool,
    seconds: f32,
) -> Slope {
    let [before, held] = *state;
    let held = if is_heard { DUCK_HOLD } else { held - seconds };
    let depth = if held > 0.0 {
        min(before + seconds / max(rule.attack, seconds), 1.0)
    } else {
        max(before - seconds / max(rule.release, seconds), 0.0)
    };
    *state = [depth, max(held, 0.0)];
    Slope::new(
        lerp(1.0, rule.gain, before),
        lerp(1.0, rule.gain, depth),
        BLOCK,
    )
}

/// An effect and its side chain, or nothing for the signal as it is.
type Stage<'a> = Option<(&'a mut Unit, &'a [Block])>;

/// The new effect's input is what fades in, so that its echoes do not begin with a step.
pub(super) fn crossfade(old: Stage, new: Stage, channels: &mut [Block]) {
    let mut copy = [[0.0; BLOCK]; MAX_CHANNELS];
    let copy = &mut copy[..channels.len()];
    copy.copy_from_slice(channels);
    if let Some((old, key)) = old {
        old.process(copy, key);
    }
    let rise = Slope::new(0.0, 1.0, BLOCK);
    for (at, sample) in channels.as_flattened_mut().iter_mut().enumerate() {
        *sample *= rise.at(at % BLOCK);
    }
    if let Some((new, key)) = new {
        new.process(channels, key);
    }
    let pairs = channels
        .as_flattened_mut()
        .iter_mut()
        .zip(copy.as_flattened());
    for (at, (sample, old)) in pairs.enumerate() {
        *sample += old * (1.0 - rise.at(at % BLOCK));
    }
}
