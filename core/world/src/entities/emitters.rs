//! What entities play. The world keeps each track's place, and [`Ears`](super::Ears) give it a voice.

use serde::{Deserialize, Serialize};
use sinew_audio::{Emitter, Rule, RuleAction, Track};

use super::{Entity, Error, Event, MAX_KINDS, Parts, World};

/// How a track was last started or stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cue {
    /// The world's time at which it was at its beginning, unless it is stopped.
    pub began: Option<f64>,
    pub fade: f32,
}

impl World {
    /// Gives an entity an emitter in place of any that it has, or takes that away. Its place is in the
    /// entity's frame.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or the emitter is refused.
    pub fn set_emitter(&mut self, entity: Entity, emitter: Option<&Emitter>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::SOUND)? {
            return Ok(());
        }
        emitter.map(Emitter::validate).transpose()?;
        let (ledger, emitters) = (&mut self.state.ledger, &mut self.state.defs.emitters);
        ledger.cues.clear(entity.id);
        emitters.remove(entity.id);
        if let Some(emitter) = emitter {
            for (index, track) in (0..=u8::MAX).zip(&emitter.tracks) {
                let began = track.playing.then_some(ledger.seconds - track.position);
                ledger.cues.set(entity.id, index, Cue { began, fade: 0.0 });
            }
            emitters.set(entity.id, emitter.clone());
        }
        Ok(())
    }

    /// An entity's emitter, with each track as it is now.
    pub fn emitter(&self, entity: Entity) -> Option<Emitter> {
        let mut emitter = self
            .state
            .defs
            .emitters
            .get(entity.id)
            .filter(|_| self.contains(entity))?
            .clone();
        emitter.tracks = self
            .tracks(entity)
            .map(|(track, cue)| self.track_now(track, cue))
            .collect();
        Some(emitter)
    }

    /// Plays a track of an entity's emitter from its beginning, with a fade of some seconds.
    ///
    /// # Errors
    ///
    /// If there is no such emitter or track, or the fade is out of range.
    pub fn start_track(&mut self, entity: Entity, track: &str, fade: f32) -> Result<(), Error> {
        self.cue(entity, track, true, fade)
    }

    /// Stops a track, with a fade of some seconds. It stays on its emitter.
    ///
    /// # Errors
    ///
    /// As [`start_track`](Self::start_track).
    pub fn stop_track(&mut self, entity: Entity, track: &str, fade: f32) -> Result<(), Error> {
        self.cue(entity, track, false, fade)
    }

    /// Adds a rule, which starts or stops a track on each [event](Self::send) of its name. One whose emitter
    /// or track is gone does nothing.
    ///
    /// # Errors
    ///
    /// If a number is out of range, or there are too many.
    pub fn add_sound_rule(&mut self, rule: Rule) -> Result<(), Error> {
        rule.validate()?;
        let rules = &mut self.state.defs.rules;
        if rules.len() >= MAX_KINDS {
            return Err(Error::over("rules for emitters", MAX_KINDS));
        }
        rules.set(rules.len() as u32, rule);
        Ok(())
    }

    pub(crate) fn tracks(&self, entity: Entity) -> impl Iterator<Item = (&Track, Cue)> {
        let tracks = self
            .state
            .defs
            .emitters
            .get(entity.id)
            .into_iter()
            .flat_map(|it| &it.tracks);
        tracks.zip(self.state.ledger.cues.of(entity.id).map(|it| it.1))
    }

    pub(super) fn track_now(&self, track: &Track, cue: Cue) -> Track {
        let position = cue
            .began
            .map_or(0.0, |began| self.state.ledger.seconds - began);
        track
            .clone()
            .with_playing(cue.began.is_some())
            .with_position(position)
    }

    fn cue(
        &mut self,
        entity: Entity,
        track: &str,
        is_playing: bool,
        fade: f32,
    ) -> Result<(), Error> {
        if !self.keeps(entity, Parts::SOUND)? {
            return Ok(());
        }
        Rule::stop("", "").with_fade(fade).validate()?;
        let emitter = self
            .state
            .defs
            .emitters
            .get(entity.id)
            .ok_or(Error::Lacks(entity, "emitter"))?;
        let index = emitter
            .tracks
            .iter()
            .position(|it| it.name == track)
            .ok_or_else(|| Error::unknown("track", track))?;
        self.cue_at(entity, index as u8, is_playing.then_some(0.0), fade);
        Ok(())
    }

    /// Plays a track from so many seconds in, or stops it.
    pub(crate) fn cue_at(&mut self, entity: Entity, index: u8, position: Option<f64>, fade: f32) {
        let ledger = &mut self.state.ledger;
        ledger.cues.set(
            entity.id,
            index,
            Cue {
                began: position.map(|it| ledger.seconds - it),
                fade,
            },
        );
    }

    pub(super) fn follow_rules(&mut self, event: &Event) {
        let rules = self.state.defs.rules.clone();
        for (_, rule) in rules.iter().filter(|it| it.1.on == event.name.as_str()) {
            let entity = rule.entity.map_or(event.to, Entity::from_bits);
            let Some(emitter) = self
                .state
                .defs
                .emitters
                .get(entity.id)
                .filter(|_| self.contains(entity))
            else {
                continue;
            };
            let (RuleAction::Start(Track { name, .. }) | RuleAction::Stop(name)) = &rule.action
            else {
                continue;
            };
            let index = match (
                emitter.tracks.iter().position(|it| it.name == *name),
                &rule.action,
            ) {
                (Some(index), _) => index,
                (None, RuleAction::Start(track))
                    if emitter.tracks.len() < sinew_audio::MAX_TRACKS =>
                {
                    let (index, grown) = (
                        emitter.tracks.len(),
                        emitter.clone().with_track(track.clone()),
                    );
                    self.state.defs.emitters.set(entity.id, grown);
                    index
                }
                (None, _) => continue,
            };
            self.cue_at(
                entity,
                index as u8,
                matches!(rule.action, RuleAction::Start(_)).then_some(0.0),
                rule.fade,
            );
        }
    }
}
