//! All voices, and moving them through time.

use alloc::boxed::Box;
use alloc::vec::Vec;

use sinew_math::DVec3;

use super::channel::{Channel, Tail, Workshop};
use super::notes::ring;
use super::scene::Scene;
use super::voice::{INAUDIBLE, Phase, Voice};
use crate::message::{Creation, News};
use crate::{BLOCK, Config, Ending, Steal, VoiceId};

/// The frames for which a real voice outlasts its samples, while the ears' filters empty.
const AFTERMATH: f64 = 192.0;

pub(super) struct Voices {
    /// By the index of their ids.
    pub slots: Vec<Option<Voice>>,
    pub playing: Vec<usize>,
    pub waiting: Vec<usize>,
    pub channels: Vec<Channel>,
    /// The channels that have a voice, and those that have none. The first are in the order in which
    /// they got it, so that voices that start in one block make their random picks in turn.
    pub busy: Vec<usize>,
    pub idle: Vec<usize>,
    pub shop: Box<Workshop>,
    pub limit: usize,
    pub steal: Steal,
    /// The place in `playing` that was last reviewed, and what is owed towards the next.
    pub turn: usize,
    pub credit: usize,
    /// Where the listener was when all were last reviewed.
    pub reviewed_from: DVec3,
    /// The busy channel of the lowest rank, if that is known.
    pub weakest: Option<usize>,
}

impl Voices {
    pub fn new(config: &Config) -> Self {
        Self {
            slots: Vec::with_capacity(config.handles()),
            playing: Vec::with_capacity(config.voices),
            waiting: Vec::with_capacity(config.handles()),
            channels: (0..config.real_voices).map(|_| Channel::new()).collect(),
            busy: Vec::with_capacity(config.real_voices),
            idle: (0..config.real_voices).rev().collect(),
            shop: Box::new(Workshop::new(config)),
            limit: config.voices,
            steal: config.steal,
            turn: 0,
            credit: 0,
            reviewed_from: DVec3::ZERO,
            weakest: None,
        }
    }

    #[inline]
    pub fn get(&mut self, id: VoiceId) -> Option<&mut Voice> {
        let voice = self.slots.get_mut(id.slot())?.as_mut();
        voice.filter(|voice| voice.id == id)
    }

    pub fn create(&mut self, creation: &Creation, scene: &mut Scene) {
        let index = creation.id.slot();
        if (self.slots.len()..self.slots.capacity()).contains(&index) {
            self.slots.resize(index + 1, None);
        }
        let event = scene.rig.program.event_names.find(creation.event);
        if let (Some(event), Some(slot @ None)) = (event, self.slots.get_mut(index)) {
            *slot = Some(Voice::new(creation, event));
        }
    }

    /// Renders every real voice to the end of the block.
    pub fn render(&mut self, scene: &mut Scene) {
        self.catch_up_real(scene, scene.start + BLOCK as u64);
        self.weakest = None;
    }

    pub fn catch_up_real(&mut self, scene: &mut Scene, until: u64) {
        if until == scene.start {
            return;
        }
        let mut place = 0;
        while let Some(&channel) = self.busy.get(place) {
            self.catch_up(self.channels[channel].voice, scene, until);
            place += usize::from(self.busy.get(place) == Some(&channel));
        }
    }

    /// Plays a voice up to a frame. It may end, or turn virtual.
    pub fn catch_up(&mut self, index: usize, scene: &mut Scene, until: u64) {
        while let Some(voice) = self.slots[index].as_mut().filter(|it| it.is_playing()) {
            let Some(channel) = voice.channel else {
                voice.skip(scene, until);
                if let Some(frame) = voice.finished(0.0) {
                    self.end(index, scene, frame, Ending::Finished);
                }
                return;
            };
            if voice.cursor >= until {
                return;
            }
            // A ramp is straight within a piece, so a piece ends where a ramp does.
            let ends = [voice.fade.end, voice.volume.end].into_iter();
            let stop = ends.filter(|&end| end > voice.cursor).fold(until, u64::min);
            self.channels[channel].play(voice, scene, &mut self.shop, stop);
            if voice.time >= voice.timeline.end {
                let margin = AFTERMATH + ring(scene, voice.pace) / voice.pace;
                if let Some(frame) = voice.finished(margin) {
                    if !self.channels[channel].is_filtered() {
                        self.free_channel(index);
                    }
                    return self.end(index, scene, frame, Ending::Finished);
                }
            }
            // A tail begun at the end of the block is rendered whole into the next.
            if voice.loudness < INAUDIBLE {
                self.make_virtual(index, scene, Tail::Fading);
            }
        }
    }

    /// Takes a voice's channel. One that is being stopped ends here.
    pub fn make_virtual(&mut self, index: usize, scene: &mut Scene, tail: Tail) {
        self.cut(index, scene, tail);
        if let Some(voice) = self.slots[index].as_ref().filter(|it| it.stopping) {
            self.end(index, scene, voice.cursor, Ending::Stopped);
        }
    }

    /// Takes a voice's channel, if it has one, after a last block.
    pub fn cut(&mut self, index: usize, scene: &mut Scene, tail: Tail) {
        if let Some(voice) = &self.slots[index]
            && let Some(channel) = voice.channel
        {
            self.channels[channel].cut(voice, scene, &mut self.shop, tail);
            self.free_channel(index);
        }
    }

    /// Renders a last block of the real voices that `chosen` accepts. They keep their channels, and
    /// [`resume_real`](Self::resume_real) must come before they play again.
    pub fn interrupt_real(
        &mut self,
        scene: &mut Scene,
        tail: Tail,
        chosen: impl Fn(&Voice, &Scene) -> bool,
    ) {
        for &channel in &self.busy {
            let channel = &mut self.channels[channel];
            if let Some(voice) = &self.slots[channel.voice]
                && chosen(voice, scene)
            {
                channel.cut(voice, scene, &mut self.shop, tail);
            }
        }
    }

    /// Lets the real voices that `chosen` accepts fade in again.
    pub fn resume_real(&mut self, scene: &mut Scene, chosen: impl Fn(&Voice, &Scene) -> bool) {
        for &channel in &self.busy {
            let channel = &mut self.channels[channel];
            if let Some(voice) = &mut self.slots[channel.voice]
                && chosen(voice, scene)
            {
                channel.reset(voice, scene);
            }
        }
        self.weakest = None;
    }

    fn free_channel(&mut self, index: usize) {
        let channel = self.slots[index].as_mut().and_then(|it| it.channel.take());
        if let Some(place) = self.busy.iter().position(|&it| Some(it) == channel) {
            self.idle.push(self.busy.remove(place));
            self.weakest = None;
        }
    }

    pub fn end(&mut self, index: usize, scene: &mut Scene, frame: u64, ending: Ending) {
        self.cut(index, scene, Tail::Fading);
        self.delist(index, scene);
        if let Some(voice) = self.slots[index].take() {
            scene.outbox.push(News::Ended(voice.id, frame, ending));
        }
    }

    /// Takes a voice that has no channel out of the list that it is in.
    pub fn delist(&mut self, index: usize, scene: &mut Scene) {
        let Some(voice) = &mut self.slots[index] else {
            return;
        };
        match core::mem::replace(&mut voice.phase, Phase::Scheduled) {
            Phase::Scheduled => {}
            Phase::Waiting(_) => self.waiting.retain(|&it| it != index),
            Phase::Playing(place) => {
                scene.rig.playing[voice.event] -= 1;
                self.playing.swap_remove(place);
                if let Some(&moved) = self.playing.get(place)
                    && let Some(moved) = &mut self.slots[moved]
                {
                    moved.phase = Phase::Playing(place);
                }
            }
        }
    }
}
