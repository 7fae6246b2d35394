//! Picks the tracks that are heard, and tells the controller.

use alloc::sync::Arc;

use sinew_bvh::Tree;
use sinew_math::{Aabb, DVec3, Random, max};

use super::{Emitters, Run, Slot};
use crate::{Controller, Error, Play, Track};

/// A track that has a voice counts as this much louder, so that near equals do not take turns.
const TENURE: f32 = 1.5;

/// It also keeps its voice up to this many times its range.
const OVERREACH: f32 = 1.1;

/// The seconds in which a track fades as it gains or loses its voice.
const HANDOVER: f32 = 0.1;

/// The metres that an emitter can move before the tree is changed.
const SLACK: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    event: usize,
    priority: i16,
    loudness: f32,
    slot: usize,
    track: usize,
}

impl Emitters {
    /// Starts, stops and moves voices. Call it once in each frame of the game, with the same
    /// controller, after [`set_listener`](Controller::set_listener).
    ///
    /// # Errors
    ///
    /// The first that the controller gave, or the first track whose event the bank lacks. Such a
    /// track is silent until a bank has it. All else is done nonetheless.
    pub fn update(&mut self, audio: &mut Controller) -> Result<(), Error> {
        let mut result = Ok(());
        self.stops.retain(|&(voice, fade)| {
            let stopped = if audio.is_alive(voice) {
                audio.stop(voice, fade)
            } else {
                Ok(())
            };
            let is_owed = stopped.is_err();
            result = result.clone().and(stopped);
            is_owed
        });
        if self.program.as_ptr() != Arc::as_ptr(&audio.program) {
            self.program = Arc::downgrade(&audio.program);
            for index in 0..self.slots.len() {
                self.mark(index);
            }
        }
        while let Some(index) = self.changed.pop() {
            result = result.and(self.refresh(index, audio));
        }
        self.collect_ended(audio);
        self.pick(audio);
        result.and(self.hand_over(audio))
    }

    /// Looks up an emitter's events, starts its one-shots, and moves its voices and its leaf.
    fn refresh(&mut self, index: usize, audio: &mut Controller) -> Result<(), Error> {
        let (slot, now) = (&mut self.slots[index], audio.frame());
        let has_new_propagation = core::mem::take(&mut slot.has_new_propagation);
        let (mut result, mut reach) = (Ok(()), None);
        slot.is_changed = false;
        for at in 0..slot.tracks.len() {
            let (track, run) = &mut slot.tracks[at];
            run.event = None;
            if !track.playing {
                continue;
            }
            let found = audio.program.event_names.index(&track.event);
            let Ok(found) = found.map_err(|error| result = result.clone().and(Err(error))) else {
                continue;
            };
            let event = &audio.program.events[found];
            let pace = f64::from(event.pitch) / f64::from(audio.config().rate);
            (run.event, run.clock) = (Some(found), run.clock.or(Some((now, pace))));
            let is_endless = event.clips.endless;
            if is_endless {
                reach = Some(max(reach.unwrap_or(0.0), event.spatial.range * OVERREACH));
            }
            match run.voice {
                Some(voice) if audio.is_alive(voice) => {
                    result = result.and(audio.set_place(voice, slot.place));
                    if has_new_propagation {
                        result = result.and(audio.set_propagation(voice, slot.propagation));
                    }
                }
                None if !is_endless => {
                    let given = slot.give_voice(at, audio);
                    slot.tracks[at].1.is_refused = given.is_err();
                    result = result.and(given);
                }
                _ => {}
            }
        }
        if (slot.tracks.iter()).any(|it| it.1.voice.is_some() || it.1.is_refused) {
            self.list_as_sounding(index);
        }
        self.place_leaf(index, reach);
        result
    }

    /// The tree takes every box that a checked place and range can make.
    fn place_leaf(&mut self, index: usize, reach: Option<f32>) {
        let slot = &mut self.slots[index];
        let bounds = reach.map(|reach| {
            let reach = DVec3::splat(reach.into());
            Aabb::enclosing(slot.place.position - reach, slot.place.position + reach)
        });
        slot.leaf = match (slot.leaf, bounds) {
            (None, None) => None,
            (None, Some(bounds)) => self.tree.insert(bounds, index as u32).ok(),
            (Some(leaf), None) => self.tree.remove(leaf).err().map(|_| leaf),
            (Some(leaf), Some(bounds)) => {
                self.tree.move_leaf(leaf, bounds, SLACK).ok().map(|_| leaf)
            }
        };
    }

    fn list_as_sounding(&mut self, index: usize) {
        if !core::mem::replace(&mut self.slots[index].is_sounding, true) {
            self.sounding.push(index);
        }
    }

    fn collect_ended(&mut self, audio: &Controller) {
        self.finished.clear();
        let retry = audio.frame() + u64::from(audio.config().rate);
        for &index in &self.sounding {
            let Slot { entity, tracks, .. } = &mut self.slots[index];
            let is_over = |(_, run): &mut (Track, Run)| {
                if run.voice.take_if(|voice| !audio.is_alive(*voice)).is_none() {
                    return run.is_refused;
                }
                run.retry = retry;
                (run.event).is_some_and(|event| !audio.program.events[event].clips.endless)
            };
            (self.finished).extend(tracks.extract_if(.., is_over).map(|it| (*entity, it.0)));
        }
    }

    /// Leaves the most audible of the endless tracks in `candidates`.
    fn pick(&mut self, audio: &Controller) {
        let (events, listener, now) = (&audio.program.events, &audio.listener, audio.frame());
        self.candidates.clear();
        let here = Aabb::enclosing(listener.position, listener.position);
        self.tree.query(&here, |index, _| {
            let slot = &self.slots[index as usize];
            let passed = slot.propagation.bands.into_iter().fold(0.0, max);
            for (at, (track, run)) in slot.tracks.iter().enumerate() {
                let is_due = |&event: &usize| events[event].clips.endless && run.retry <= now;
                let Some(found) = run.event.filter(is_due) else {
                    continue;
                };
                let event = &events[found];
                let heard = event
                    .spatial
                    .hear(&slot.place, slot.propagation.distance, listener);
                let (tenure, reach) = run.voice.map_or((1.0, 1.0), |_| (TENURE, OVERREACH));
                if heard.distance < event.spatial.range * reach {
                    self.candidates.push(Candidate {
                        event: found,
                        priority: event.priority,
                        loudness: event.gain * track.volume * heard.gain * passed * tenure,
                        slot: index as usize,
                        track: at,
                    });
                }
            }
        });
        let best_first = |a: &Candidate, b: &Candidate| {
            (b.priority.cmp(&a.priority))
                .then(b.loudness.total_cmp(&a.loudness))
                .then((a.slot, a.track).cmp(&(b.slot, b.track)))
        };
        // Tracks beyond their event's limit would steal each other's voices in turn.
        if (self.candidates.iter()).any(|it| events[it.event].limit.is_some()) {
            (self.candidates).sort_unstable_by(|a, b| a.event.cmp(&b.event).then(best_first(a, b)));
            let (mut event, mut count) = (0, 0);
            self.candidates.retain(|it| {
                count = if it.event == event { count + 1 } else { 1 };
                event = it.event;
                (events[event].limit).is_none_or(|limit| count <= limit.voices)
            });
        }
        if self.candidates.len() > self.budget {
            self.candidates
                .select_nth_unstable_by(self.budget, best_first);
            self.candidates.truncate(self.budget);
        }
        self.candidates.sort_unstable_by(best_first);
    }

    /// Takes the voices of the endless tracks that were not picked, and gives those that were one.
    fn hand_over(&mut self, audio: &mut Controller) -> Result<(), Error> {
        let mut result = Ok(());
        for picked in &self.candidates {
            self.slots[picked.slot].tracks[picked.track].1.is_picked = true;
        }
        self.sounding.retain(|&index| {
            let slot = &mut self.slots[index];
            for (_, run) in slot.tracks.iter_mut().filter(|it| !it.1.is_picked) {
                let is_endless = |event: usize| audio.program.events[event].clips.endless;
                if let Some(voice) = run.voice.filter(|_| run.event.is_some_and(is_endless)) {
                    match audio.stop(voice, HANDOVER) {
                        Ok(()) => run.voice = None,
                        error => result = result.clone().and(error),
                    }
                }
            }
            slot.is_sounding = slot.tracks.iter().any(|it| it.1.voice.is_some());
            slot.is_sounding
        });
        for place in 0..self.candidates.len() {
            let Candidate { slot, track, .. } = self.candidates[place];
            let run = &mut self.slots[slot].tracks[track].1;
            run.is_picked = false;
            if run.voice.is_none() {
                result = result.and(self.slots[slot].give_voice(track, audio));
                self.list_as_sounding(slot);
            }
        }
        result
    }
}

impl Slot {
    fn give_voice(&mut self, at: usize, audio: &mut Controller) -> Result<(), Error> {
        let ((track, run), now) = (&mut self.tracks[at], audio.frame());
        let position = run.position(track, now);
        let since = run.clock.map_or(now, |clock| clock.0);
        let mut play = Play::new(&track.event)
            .with_volume(track.volume)
            .with_place(self.place)
            .with_propagation(self.propagation)
            .with_user_data(self.entity)
            // The same each time that this run of the track is picked.
            .with_seed(Random::new(self.entity).next_u64() ^ since ^ (at as u64) << 48)
            .starting_from(position);
        play.is_track = true;
        let fade = if since < now { HANDOVER } else { run.fade_in };
        if fade > 0.0 {
            play = play.fading_in(fade);
        }
        run.voice = Some(audio.play(play)?);
        Ok(())
    }
}
