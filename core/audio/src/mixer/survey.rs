//! Copies the mixer's state into memory that the controller has lent.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::bus::Meter;
use super::channel::Flow;
use super::voice::{INAUDIBLE, Phase};
use super::{Mixer, Voice};
use crate::program::Program;
use crate::{Listener, VoiceState};

#[derive(Debug)]
pub(crate) struct Survey {
    /// The mixer has this one too when the survey reaches it, since commands keep their order.
    pub program: Arc<Program>,
    pub readings: Readings,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Readings {
    /// The frames that have been given out. The voices' times are as of then.
    pub frame: u64,
    pub listener: Listener,
    pub voices: Vec<(Voice, VoiceState)>,
    /// Each with its volume, and whether it is muted.
    pub buses: Vec<(Meter, f32, bool)>,
    pub parameters: Vec<f32>,
    pub snapshots: Vec<f32>,
}

impl Survey {
    pub fn new(program: Arc<Program>, voices: usize) -> Self {
        let readings = Readings {
            frame: 0,
            listener: Listener::default(),
            voices: Vec::with_capacity(voices),
            buses: Vec::with_capacity(program.routing.buses.len()),
            parameters: Vec::with_capacity(program.defaults.len()),
            snapshots: Vec::with_capacity(program.routing.snapshot_names.len()),
        };
        Self { program, readings }
    }

    /// Whether all that it has is of something in its program, as it is unless it came as bytes.
    pub fn fits_its_program(&self) -> bool {
        let Self { program, readings } = self;
        let fits = |voice: &Voice| voice.event < program.events.len() && voice.locals.is_sound();
        readings.voices.iter().all(|it| fits(&it.0))
            && readings.buses.len() <= program.routing.buses.len()
            && readings.parameters.len() <= program.defaults.len()
            && readings.snapshots.len() <= program.routing.snapshot_names.len()
    }
}

impl Mixer {
    /// It changes nothing that is heard.
    pub(super) fn survey(&mut self, survey: &mut Survey) {
        let (scene, rig) = (&self.scene, &self.scene.rig);
        if !Arc::ptr_eq(&survey.program, &rig.program) {
            return;
        }
        let readings = &mut survey.readings;
        (readings.frame, readings.listener) = (self.frames_out, scene.listener);
        for voice in self
            .voices
            .slots
            .iter()
            .flatten()
            .take(readings.voices.capacity())
        {
            let (mut voice, state) = (*voice, self.state_of(voice));
            if let VoiceState::Real
            | VoiceState::OutOfRange
            | VoiceState::Quiet
            | VoiceState::Outranked = state
            {
                let frames = self.frames_out.max(voice.started) as f64 - voice.cursor as f64;
                voice.time += voice.pace * frames;
            }
            voice.timeline.step_back(voice.time);
            voice.time += voice.pace * voice.lag;
            readings.voices.push((voice, state));
        }
        readings
            .parameters
            .extend(rig.parameters.iter().map(|it| it.target));
        readings
            .snapshots
            .extend(rig.snapshots.iter().map(|it| it.target));
        for bus in &mut self.scene.rig.buses {
            let meter = core::mem::take(&mut bus.meter);
            (readings.buses).push((meter, bus.volume.target, bus.gate.target == 0.0));
        }
    }

    fn state_of(&self, voice: &Voice) -> VoiceState {
        let range = self.scene.rig.program.events[voice.event].spatial.range;
        let flow = voice.channel.map(|index| self.voices.channels[index].flow);
        match (voice.phase, flow) {
            (Phase::Waiting(_), _) if !self.scene.is_ready(voice.event) => VoiceState::Loading,
            (Phase::Scheduled | Phase::Waiting(_), _) => VoiceState::Scheduled,
            (_, Some(Flow::Starved)) => VoiceState::Starved,
            (_, Some(_)) => VoiceState::Real,
            _ if voice.paused => VoiceState::Paused,
            _ if voice.distance >= range => VoiceState::OutOfRange,
            _ if voice.loudness < 2.0 * INAUDIBLE => VoiceState::Quiet,
            _ => VoiceState::Outranked,
        }
    }
}
