//! Plays emitters and touches for one listener, through a level's acoustics.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use sinew_acoustics::{Listener, Scene, Source, SourceId};
use sinew_audio::{Controller, Emitters, Play, Surfaces, VoiceId};
use sinew_math::{DVec3, Pose, Random};

use super::{Error, Touch, propagation, reverb};

/// A touch is on its surface, where half of it would be hidden. It is heard from so many metres above.
const LIFT: f64 = 0.2;
/// More touches than this in one update are not played.
const MAX_TOUCHES: usize = 256;

/// One listener's emitters and surface sounds, muffled by what is in the way.
#[derive(Debug)]
pub struct Hearing {
    listener: Listener,
    emitters: Emitters,
    surfaces: Surfaces,
    names: BTreeMap<u32, String>,
    reverb_bus: Option<String>,
    random: Random,
    /// The source of each emitter that has a voice, by its entity, and whether it still has.
    sources: Vec<(u64, SourceId, bool)>,
    touches: Vec<(Touch, SourceId)>,
    /// The voices of one touch are next to each other.
    voices: Vec<(VoiceId, SourceId)>,
}

impl Hearing {
    /// One that plays these emitters, and these surfaces.
    pub fn new(emitters: Emitters, surfaces: Surfaces) -> Self {
        Self {
            listener: Listener::default(),
            emitters,
            surfaces,
            names: BTreeMap::new(),
            reverb_bus: None,
            random: Random::new(0),
            sources: Vec::new(),
            touches: Vec::new(),
            voices: Vec::new(),
        }
    }

    /// Says which surface a material's `tag` is. One that has no name is silent.
    #[must_use]
    pub fn with_tag(mut self, tag: u32, surface: &str) -> Self {
        self.names.insert(tag, surface.into());
        self
    }

    /// Has the first effect of a bus, which must be a reverb, follow the room.
    #[must_use]
    pub fn with_reverb_bus(mut self, bus: &str) -> Self {
        self.reverb_bus = Some(bus.into());
        self
    }

    /// Its emitters.
    pub const fn emitters(&self) -> &Emitters {
        &self.emitters
    }

    /// Its emitters, to change.
    pub const fn emitters_mut(&mut self) -> &mut Emitters {
        &mut self.emitters
    }

    /// What follows each source, to draw or to ask.
    pub const fn listener(&self) -> &Listener {
        &self.listener
    }

    /// The same, to change its settings, or to reset it after a teleport.
    pub const fn listener_mut(&mut self) -> &mut Listener {
        &mut self.listener
    }

    /// Plays a touch in the next update, unless 256 already wait.
    ///
    /// # Errors
    ///
    /// If its position is not in the world.
    pub fn touch(&mut self, touch: Touch) -> Result<(), Error> {
        if self.touches.len() < MAX_TOUCHES {
            let source = Source::at(touch.position + DVec3::Y * LIFT);
            self.touches
                .push((touch, self.listener.add_source(source)?));
        }
        Ok(())
    }

    /// Listens from a pose, which faces -Z, some seconds after the last update.
    ///
    /// # Errors
    ///
    /// The first thing that the acoustics or the mixer refused, such as an event that the bank lacks.
    pub fn update(
        &mut self,
        scene: &Scene,
        audio: &mut Controller,
        head: Pose,
        seconds: f32,
    ) -> Result<(), Error> {
        audio
            .set_listener(sinew_audio::Listener::at(head.position).with_rotation(head.rotation))?;
        let emitted = self.emitters.update(audio);
        self.follow_emitters()?;
        self.listener.update(scene, head.position, seconds)?;
        self.forget_ended(audio);
        for &(voice, source) in &self.voices {
            audio.set_propagation(voice, propagation(self.listener.heard(source)?))?;
        }
        // To the voice itself, so that one which has just begun is never heard through a wall.
        for (entity, _, _, voice) in self.emitters.voices() {
            if let Ok(place) = self.sources.binary_search_by_key(&entity, |it| it.0)
                && audio.is_alive(voice)
            {
                audio.set_propagation(
                    voice,
                    propagation(self.listener.heard(self.sources[place].1)?),
                )?;
            }
        }
        self.play_touches(audio)?;
        if let Some(bus) = &self.reverb_bus {
            audio.set_effect(bus, 0, reverb(&self.listener.room()))?;
        }
        Ok(emitted?)
    }

    fn follow_emitters(&mut self) -> Result<(), Error> {
        for (entity, place, ..) in self.emitters.voices() {
            match self.sources.binary_search_by_key(&entity, |it| it.0) {
                Ok(index) => {
                    self.sources[index].2 = true;
                    self.listener
                        .move_source(self.sources[index].1, place.position)?;
                }
                Err(index) => {
                    let source = self
                        .listener
                        .add_source(Source::at(place.position).with_radius(0.3))?;
                    self.sources.insert(index, (entity, source, true));
                }
            }
        }
        self.sources.retain_mut(|(_, source, is_sounding)| {
            if !*is_sounding {
                // Its only error is that the host has removed it.
                let _ = self.listener.remove_source(*source);
            }
            core::mem::take(is_sounding)
        });
        Ok(())
    }

    fn forget_ended(&mut self, audio: &Controller) {
        for voices in self.voices.chunk_by(|a, b| a.1 == b.1) {
            if !voices.iter().any(|it| audio.is_alive(it.0)) {
                let _ = self.listener.remove_source(voices[0].1);
            }
        }
        self.voices.retain(|it| audio.is_alive(it.0));
    }

    fn play_touches(&mut self, audio: &mut Controller) -> Result<(), Error> {
        let mut result = Ok(());
        for (touch, source) in self.touches.drain(..) {
            let (way, before) = (propagation(self.listener.heard(source)?), self.voices.len());
            let blend = self
                .names
                .get(&touch.surface)
                .map(|name| (name.as_str(), 1.0));
            let chosen = self.surfaces.sounds(
                blend,
                touch.interaction,
                &mut self.random,
                |event, weight| {
                    let play = Play::new(event)
                        .with_place(touch.position)
                        .with_propagation(way);
                    match audio.play(play.with_volume(weight * touch.strength)) {
                        Ok(voice) => self.voices.push((voice, source)),
                        Err(error) => result = Err(error),
                    }
                },
            );
            result = result.and(chosen);
            if self.voices.len() == before {
                self.listener.remove_source(source)?;
            }
        }
        Ok(result?)
    }
}
