//! The audio thread's half: takes commands, and renders.
//!
//! It works in fixed blocks. Within one, each voice and bus has a cursor of its own: a command
//! renders what it touches up to its frame, and then changes it. The rest is rendered in one piece.

mod admission;
mod bus;
mod channel;
mod commands;
mod handover;
mod notes;
mod ranking;
mod rig;
mod scene;
mod schedule;
mod survey;
mod timeline;
mod voice;
mod voices;

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use crate::effects::Limiter;
use crate::limits::LOOK_AHEAD;
use crate::message::{Garbage, News, Order};
use crate::{BLOCK, Command, Config, Error, Report};

pub(crate) use rig::Rig;
pub(crate) use scene::SoundSlot;
pub(crate) use survey::{Readings, Survey};
pub(crate) use timeline::Timeline;
pub(crate) use voice::Voice;

use scene::Scene;
use schedule::Schedule;
use voices::Voices;

/// Renders what a [`Controller`](crate::Controller) asks for. None of its methods locks, allocates
/// or frees. [`Engine::split`](crate::Engine::split) gives one.
pub struct Mixer {
    scene: Scene,
    voices: Voices,
    schedule: Schedule,
    /// The bank that was just replaced, which hands over in the next block.
    outgoing: Option<Box<Rig>>,
    limiter: Limiter,
    /// The last block, interleaved, and how many of its samples have been given out.
    ready: Vec<f32>,
    taken: usize,
    frames_out: u64,
    reported: u64,
}

impl Mixer {
    pub(crate) fn new(config: &Config, rig: Box<Rig>) -> Result<Self, Error> {
        let channels = config.layout.channels();
        Ok(Self {
            scene: Scene::new(config, rig)?,
            voices: Voices::new(config),
            schedule: Schedule::new(config.scheduled),
            outgoing: None,
            limiter: Limiter::new(config.ceiling, config.rate, channels),
            ready: vec![0.0; BLOCK * channels],
            taken: BLOCK * channels,
            frames_out: 0,
            reported: 0,
        })
    }

    /// Its frames a second.
    pub fn rate(&self) -> u32 {
        self.scene.format.rate
    }

    /// The samples in each frame that it renders.
    pub fn channels(&self) -> usize {
        self.scene.format.channels
    }

    /// Takes the controller's next command.
    ///
    /// # Errors
    ///
    /// Gives it back if too many reports wait. Take those, and offer it again.
    #[inline]
    pub fn handle_command(&mut self, command: Command) -> Result<(), Command> {
        let is_timed = matches!(command.0, Order::At(frame, _) if frame >= self.scene.start);
        if self.scene.outbox.room() == 0 || is_timed && self.schedule.is_full() {
            return Err(command);
        }
        self.obey(command.0);
        Ok(())
    }

    /// The next report for the controller.
    pub fn poll_report(&mut self) -> Option<Report> {
        if self.reported != self.scene.start {
            self.reported = self.scene.start;
            return Some(Report(News::Clock(self.reported)));
        }
        self.scene.outbox.pop().map(Report)
    }

    /// Overwrites `output` with the next frames, interleaved. What is left after the last whole
    /// frame is set to zero.
    pub fn render(&mut self, output: &mut [f32]) {
        let frames = output.len() / self.channels();
        let (mut output, rest) = output.split_at_mut(frames * self.channels());
        rest.fill(0.0);
        while !output.is_empty() {
            if self.taken == self.ready.len() {
                self.render_block();
            }
            let ready = &self.ready[self.taken..];
            let (now, later) = output.split_at_mut(output.len().min(ready.len()));
            now.copy_from_slice(&ready[..now.len()]);
            self.taken += now.len();
            output = later;
        }
        self.frames_out += frames as u64;
    }

    fn render_block(&mut self) {
        let (start, end) = (self.scene.start, self.scene.start + BLOCK as u64);
        self.voices.review_some(&mut self.scene);
        while let Some((frame, change)) = self.schedule.pop_before(end) {
            self.apply(frame, &change);
        }
        self.voices.start_waiting(&mut self.scene);
        self.voices.render(&mut self.scene);

        let Scene { rig, outbox, .. } = &mut self.scene;
        rig.process(start, self.outgoing.as_deref_mut(), outbox);
        outbox.discard(self.outgoing.take().map(Garbage::Bank));
        self.limiter.process(rig.output(), &mut self.ready);
        // The limiter's delay is taken out, so that the output's frames are the commands'.
        let delay = if start == 0 { LOOK_AHEAD } else { 0 };
        self.taken = delay * self.channels();
        self.scene.start = end;
    }
}

impl fmt::Debug for Mixer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Mixer");
        fields
            .field("frame", &self.frames_out)
            .finish_non_exhaustive()
    }
}
