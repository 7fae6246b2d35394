//! The sources of a whole level, of which only the most audible are given voices.

mod definition;
mod saving;
mod update;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Weak;
use alloc::vec::Vec;

use sinew_bvh::{DynamicTree, LeafId};
use sinew_math::{Draw, Lines, Pose, Vec3};

use crate::error::{counted, ranged};
use crate::limits::SECONDS;
use crate::program::Program;
use crate::{Error, Place, Propagation, VoiceId};

pub use definition::{Emitter, MAX_TRACKS, Rule, RuleAction, Track};

/// The most emitters in one set.
pub const MAX_EMITTERS: usize = 1 << 21;

/// Emitters, each known by a number of yours: its entity.
///
/// Calls only take note. [`update`](Self::update) tells the controller, and costs in proportion to
/// the emitters that changed and those that are in range, however many more there are.
#[derive(Debug, Default)]
pub struct Emitters {
    budget: usize,
    by_entity: BTreeMap<u64, usize>,
    /// One that is free has no tracks, and is not in `by_entity`.
    slots: Vec<Slot>,
    free: Vec<usize>,
    /// Holds the reach of each emitter that has an endless track running.
    tree: DynamicTree,
    rules: BTreeMap<String, Vec<Rule>>,
    /// The bank that the tracks' events were looked up in.
    program: Weak<Program>,
    changed: Vec<usize>,
    /// Those that may have voices.
    sounding: Vec<usize>,
    /// Voices to stop, with their fades.
    stops: Vec<(VoiceId, f32)>,
    candidates: Vec<update::Candidate>,
    finished: Vec<(u64, Track)>,
}

#[derive(Debug, Default)]
struct Slot {
    entity: u64,
    place: Place,
    propagation: Propagation,
    tracks: Vec<(Track, Run)>,
    leaf: Option<LeafId>,
    is_changed: bool,
    is_sounding: bool,
    has_new_propagation: bool,
}

/// How a track is getting on.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    /// The index of its event, once it runs and that is found.
    event: Option<usize>,
    /// The frame at which it was at its `position`, and the seconds that it goes in a frame.
    clock: Option<(u64, f64)>,
    fade_in: f32,
    voice: Option<VoiceId>,
    /// After a limit has taken its voice, it asks for none before this frame.
    retry: u64,
    is_picked: bool,
    /// Whether it is a one-shot that the controller had no room for.
    is_refused: bool,
}

impl Run {
    fn position(&self, track: &Track, now: u64) -> f64 {
        let gone = |(since, pace): (u64, f64)| now.saturating_sub(since) as f64 * pace;
        track.position + self.clock.map_or(0.0, gone)
    }
}

impl Emitters {
    /// No emitters. Of the endless tracks that run, the `budget` most audible will have voices, and
    /// no more of an event than its limit. The others keep their place at no cost. A track that ends
    /// by itself always has a voice.
    pub fn new(budget: usize) -> Self {
        Self {
            budget,
            ..Self::default()
        }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.by_entity.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_entity.is_empty()
    }

    /// Gives an entity an emitter, in place of any that it has.
    ///
    /// # Errors
    ///
    /// If a number is out of range, two tracks have one name, or there are too many.
    pub fn insert(&mut self, entity: u64, emitter: Emitter) -> Result<(), Error> {
        emitter.validate()?;
        if self.remove(entity, 0.0).is_err() {
            counted("emitters", self.len() + 1, MAX_EMITTERS)?;
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() - 1
        });
        self.by_entity.insert(entity, index);
        let slot = self.change(entity)?;
        (slot.entity, slot.place, slot.propagation) =
            (entity, emitter.place, Propagation::default());
        (slot.tracks).extend(emitter.tracks.into_iter().map(|it| (it, Run::default())));
        Ok(())
    }

    /// Removes an emitter, and fades out what it plays over some seconds.
    ///
    /// # Errors
    ///
    /// If the entity has none, or the fade is out of range.
    pub fn remove(&mut self, entity: u64, fade: f32) -> Result<(), Error> {
        self.stop_all(entity, fade)?;
        self.change(entity)?.tracks.clear();
        self.free.extend(self.by_entity.remove(&entity));
        Ok(())
    }

    /// An emitter's tracks, or none if the entity has no emitter.
    pub fn tracks(&self, entity: u64) -> impl Iterator<Item = &Track> {
        let slot = self.by_entity.get(&entity).map(|&index| &self.slots[index]);
        slot.into_iter()
            .flat_map(|slot| &slot.tracks)
            .map(|it| &it.0)
    }

    /// The tracks that have voices, each with its entity and its place: the sources for acoustics.
    pub fn voices(&self) -> impl Iterator<Item = (u64, &Place, &Track, VoiceId)> {
        self.sounding
            .iter()
            .map(|&index| &self.slots[index])
            .flat_map(|slot| {
                let tracks = slot.tracks.iter();
                tracks
                    .filter_map(|(track, run)| Some((slot.entity, &slot.place, track, run.voice?)))
            })
    }

    /// The tracks that the last update found to be over, each with its entity: played out, stolen
    /// or refused. They have left their emitters.
    pub fn finished(&self) -> &[(u64, Track)] {
        &self.finished
    }

    /// Moves an emitter.
    ///
    /// # Errors
    ///
    /// If the entity has none, or a number is NaN or out of range.
    pub fn set_place(&mut self, entity: u64, place: impl Into<Place>) -> Result<(), Error> {
        let place = place.into();
        place.validate()?;
        self.change(entity)?.place = place;
        Ok(())
    }

    /// Sets what the level does to all that an emitter plays.
    ///
    /// # Errors
    ///
    /// As [`set_place`](Self::set_place).
    pub fn set_propagation(&mut self, entity: u64, propagation: Propagation) -> Result<(), Error> {
        propagation.validate()?;
        let slot = self.change(entity)?;
        (slot.propagation, slot.has_new_propagation) = (propagation, true);
        Ok(())
    }

    /// Adds a track to an emitter.
    ///
    /// # Errors
    ///
    /// If the entity has none, a number is out of range, or the emitter is full or has the name.
    pub fn add_track(&mut self, entity: u64, track: Track) -> Result<(), Error> {
        track.validate()?;
        let tracks = &mut self.change(entity)?.tracks;
        if tracks.iter().any(|it| it.0.name == track.name) {
            let (what, name) = ("track", track.name);
            return Err(Error::Duplicate { what, name });
        }
        counted("tracks on an emitter", tracks.len() + 1, MAX_TRACKS)?;
        tracks.push((track, Run::default()));
        Ok(())
    }

    /// Stops a track, and takes it off its emitter.
    ///
    /// # Errors
    ///
    /// As [`start`](Self::start).
    pub fn remove_track(&mut self, entity: u64, track: &str, fade: f32) -> Result<(), Error> {
        self.stop(entity, track, fade)?;
        self.change(entity)?.tracks.retain(|it| it.0.name != track);
        Ok(())
    }

    /// Starts a track, unless it runs, with a fade of some seconds.
    ///
    /// # Errors
    ///
    /// If there is no such emitter or track, or the fade is out of range.
    pub fn start(&mut self, entity: u64, track: &str, fade: f32) -> Result<(), Error> {
        let (track, run) = self.track(entity, track, fade)?;
        if run.clock.is_none() {
            (track.playing, run.fade_in) = (true, fade);
        }
        Ok(())
    }

    /// Stops a track, with a fade of some seconds. It stays on its emitter.
    ///
    /// # Errors
    ///
    /// As [`start`](Self::start).
    pub fn stop(&mut self, entity: u64, track: &str, fade: f32) -> Result<(), Error> {
        let voice = halt(self.track(entity, track, fade)?);
        self.stops.extend(voice.map(|voice| (voice, fade)));
        Ok(())
    }

    /// Stops all of an emitter's tracks.
    ///
    /// # Errors
    ///
    /// As [`remove`](Self::remove).
    pub fn stop_all(&mut self, entity: u64, fade: f32) -> Result<(), Error> {
        ranged("a fade", fade, SECONDS)?;
        self.change(entity)?;
        let tracks = self.slots[self.by_entity[&entity]].tracks.iter_mut();
        self.stops
            .extend(tracks.filter_map(halt).map(|voice| (voice, fade)));
        Ok(())
    }

    /// Adds a rule.
    ///
    /// # Errors
    ///
    /// If a number is out of range.
    pub fn add_rule(&mut self, rule: Rule) -> Result<(), Error> {
        rule.validate()?;
        self.rules.entry(rule.on.clone()).or_default().push(rule);
        Ok(())
    }

    /// Says that something has happened to an entity, and runs the rules for that, in order. A rule
    /// whose emitter or track is gone does nothing.
    pub fn trigger(&mut self, happening: &str, entity: u64) {
        let rules = core::mem::take(&mut self.rules);
        for rule in rules.get(happening).into_iter().flatten() {
            let entity = rule.entity.unwrap_or(entity);
            let _ = match &rule.action {
                RuleAction::Stop(track) => self.stop(entity, track, rule.fade),
                RuleAction::Start(track) => {
                    if self.tracks(entity).all(|it| it.name != track.name) {
                        let _ = self.add_track(entity, track.clone());
                    }
                    self.start(entity, &track.name, rule.fade)
                }
            };
        }
        self.rules = rules;
    }

    fn change(&mut self, entity: u64) -> Result<&mut Slot, Error> {
        let index = *self
            .by_entity
            .get(&entity)
            .ok_or(Error::NoEmitter(entity))?;
        Ok(self.mark(index))
    }

    fn mark(&mut self, index: usize) -> &mut Slot {
        let slot = &mut self.slots[index];
        if !core::mem::replace(&mut slot.is_changed, true) {
            self.changed.push(index);
        }
        slot
    }

    fn track(&mut self, entity: u64, name: &str, fade: f32) -> Result<&mut (Track, Run), Error> {
        ranged("a fade", fade, SECONDS)?;
        let mut tracks = self.change(entity)?.tracks.iter_mut();
        (tracks.find(|it| it.0.name == name)).ok_or_else(|| Error::unknown("track", name))
    }
}

/// Stops a track, and gives the voice that it had.
fn halt((track, run): &mut (Track, Run)) -> Option<VoiceId> {
    (track.playing, track.position) = (false, 0.0);
    core::mem::take(run).voice
}

/// A cross at each emitter: green if it has a voice, and otherwise grey.
impl Draw for Emitters {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        for slot in self.by_entity.values().map(|&index| &self.slots[index]) {
            let color = if slot.is_sounding {
                [60, 200, 90]
            } else {
                [130; 3]
            };
            let middle = pose.position + pose.rotation.rotate_f64(slot.place.position);
            for axis in Vec3::AXES.map(|axis| (pose.rotation * axis * 0.25).as_dvec3()) {
                lines.line(middle - axis, middle + axis, color);
            }
        }
    }
}
