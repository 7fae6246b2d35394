//! When a voice starts, and which gives way at a limit.

use sinew_math::max;

use super::channel::Flow;
use super::scene::Scene;
use super::voice::{Phase, Voice};
use super::voices::Voices;
use crate::message::{Cue, Launch};
use crate::tween::{Glide, Ramp};
use crate::{BLOCK, Bound, Ending, Steal, VoiceId};

impl Voices {
    /// Starts a voice, or leaves it to wait.
    pub fn launch(&mut self, index: usize, launch: Launch, scene: &mut Scene, now: u64) {
        let voice = self.slots[index].as_mut();
        let Some(voice) = voice.filter(|it| matches!(it.phase, Phase::Scheduled)) else {
            return;
        };
        voice.cursor = now;
        if launch.cue.is_none() && scene.is_ready(voice.event) {
            self.start(index, launch, scene, now);
        } else {
            voice.phase = Phase::Waiting(launch);
            self.waiting.push(index);
        }
    }

    /// Starts those whose wait ends in this block, in the order in which they came.
    pub fn start_waiting(&mut self, scene: &mut Scene) {
        let mut place = 0;
        while let Some(&index) = self.waiting.get(place) {
            place += 1;
            if let Some(voice) = &self.slots[index]
                && let Phase::Waiting(launch) = voice.phase
                && scene.is_ready(voice.event)
                && let earliest = voice.cursor.max(scene.start)
                && let Some(frame) = self.cue_frame(launch.cue, scene, earliest)
                && frame < scene.start + BLOCK as u64
            {
                let before = self.waiting.len();
                self.delist(index, scene);
                self.start(index, launch, scene, frame);
                // It may have replaced another that was waiting.
                place = place.saturating_sub(before - self.waiting.len());
            }
        }
    }

    /// The first frame from `earliest` on that is on the cue, unless its music is not running. With
    /// no music to follow, that is `earliest`.
    fn cue_frame(&mut self, cue: Option<Cue>, scene: &Scene, earliest: u64) -> Option<u64> {
        let leader = cue.and_then(|(Cue::Beat(id) | Cue::Bar(id))| self.get(id));
        let tempo = (leader.as_ref()).and_then(|it| scene.rig.program.events[it.event].tempo);
        let (Some(leader), Some(tempo)) = (leader, tempo) else {
            return Some(earliest);
        };
        let beats = match cue {
            Some(Cue::Bar(_)) => f64::from(tempo.beats_per_bar),
            _ => 1.0,
        };
        let period =
            beats * 60.0 * f64::from(scene.format.rate) / f64::from(tempo.beats_per_minute);
        let time = leader.time + (earliest as f64 - leader.cursor as f64) * leader.pace;
        // A beat that fell within half a frame before is still this frame's.
        let next = libm::ceil((time - 0.5 * leader.pace) / period) * period;
        let frames = (max(next - time, 0.0) / leader.pace + 0.5) as u64;
        (leader.is_playing() && !leader.is_frozen()).then_some(earliest.saturating_add(frames))
    }

    fn start(&mut self, index: usize, launch: Launch, scene: &mut Scene, now: u64) {
        let Some(voice) = &mut self.slots[index] else {
            return;
        };
        (voice.cursor, voice.started) = (now, now);
        if voice.paused {
            voice.fade = Ramp::steady(0.0);
        } else if let Some(fade) = launch.fade {
            voice.fade = Ramp::steady(0.0);
            voice.fade.go(now, 1.0, fade);
        }
        voice.assess(scene, now);
        // One that has yet to start stands for the one that it was to replace.
        let (event, mut replaced) = (voice.event, voice.replaces.take());
        let last = core::iter::successors(replaced, |&id| self.get(id)?.replaces).last();
        if let Err(bound) = self.admit(index, event, last, scene, now) {
            return self.end(index, scene, now, Ending::Refused(bound));
        }
        while let Some(old) = replaced.and_then(|id| self.get(id)) {
            let old_index = old.id.slot();
            replaced = old.replaces;
            self.stop(old_index, launch.fade.unwrap_or_default(), scene, now);
        }
        if let Some(voice) = &mut self.slots[index] {
            voice.phase = Phase::Playing(self.playing.len());
            self.playing.push(index);
            scene.rig.playing[event] += 1;
        }
        self.review(index, scene, now);
    }

    pub fn stop(&mut self, index: usize, fade: Glide, scene: &mut Scene, now: u64) {
        self.catch_up(index, scene, now);
        let Some(voice) = &mut self.slots[index] else {
            return;
        };
        // The shortest fade of a voice that has not sounded yet would be nothing but a blip.
        let is_blip = |flow| flow == Flow::Fresh && fade.frames as usize <= BLOCK;
        if (voice.channel).is_some_and(|it| !is_blip(self.channels[it].flow)) {
            voice.stopping = true;
            voice.fade.go(voice.cursor, 0.0, fade);
        } else {
            self.end(index, scene, now, Ending::Stopped);
        }
    }

    /// Ends voices until there is room for one more, or says which limit refuses it.
    fn admit(
        &mut self,
        index: usize,
        event: usize,
        replaces: Option<VoiceId>,
        scene: &mut Scene,
        now: u64,
    ) -> Result<(), Bound> {
        if let Some(limit) = scene.rig.program.events[event].limit
            && scene.rig.playing[event] >= limit.voices
        {
            let counts =
                |it: &Voice| it.event == event && !it.is_leaving() && Some(it.id) != replaces;
            let mut count = 0;
            for place in (0..self.playing.len()).rev() {
                let other = self.playing[place];
                if self.slots[other].as_ref().is_some_and(counts) {
                    self.catch_up(other, scene, now);
                    if let Some(other) = self.slots[other].as_mut().filter(|it| counts(it)) {
                        other.assess(scene, now);
                        count += 1;
                    }
                }
            }
            for _ in limit.voices..=count {
                let loser = self.loser(index, limit.steal, scene, counts);
                self.steal_from(loser, Bound::Event, scene, now)?;
            }
        }
        if self.playing.len() >= self.limit {
            let replaced = replaces
                .and_then(|id| self.get(id))
                .filter(|it| it.is_playing());
            // There is no room for both, so it has only the shortest fade.
            let loser = replaced.map(|it| {
                it.stopping = true;
                it.id.slot()
            });
            let loser = loser.or_else(|| self.loser(index, self.steal, scene, |_| true));
            self.steal_from(loser, Bound::Overall, scene, now)?;
        }
        Ok(())
    }

    /// The voice that gives way to a new one, unless the new one does.
    fn loser(
        &self,
        new: usize,
        steal: Steal,
        scene: &Scene,
        counts: impl Fn(&Voice) -> bool,
    ) -> Option<usize> {
        let claim = |voice: &Voice| {
            let score = match steal {
                Steal::Oldest => 0.0,
                Steal::Quietest => voice.loudness,
                Steal::Farthest => -voice.distance,
                Steal::Refuse => f32::from(u8::from(voice.is_playing())),
            };
            let priority = scene.rig.program.events[voice.event].priority;
            (!voice.is_leaving(), priority, score, voice.started)
        };
        let playing = self.playing.iter().flat_map(|&index| &self.slots[index]);
        let rivals = playing.filter(|it| counts(it)).chain(&self.slots[new]);
        let claims = rivals.map(|voice| (claim(voice), voice.id.slot()));
        let (_, loser) =
            claims.reduce(|least, next| if next.0 < least.0 { next } else { least })?;
        (loser != new).then_some(loser)
    }

    fn steal_from(
        &mut self,
        loser: Option<usize>,
        bound: Bound,
        scene: &mut Scene,
        now: u64,
    ) -> Result<(), Bound> {
        let loser = loser.ok_or(bound)?;
        self.catch_up(loser, scene, now);
        if let Some(voice) = &self.slots[loser] {
            let (frame, ending) = match voice.finished(0.0) {
                Some(frame) => (frame, Ending::Finished),
                None if voice.stopping => (now, Ending::Stopped),
                None => (now, Ending::Stolen(bound)),
            };
            self.end(loser, scene, frame, ending);
        }
        Ok(())
    }
}
