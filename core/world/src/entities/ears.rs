//! Plays a world for one listener.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use sinew_audio::{Controller, Emitter, Place, Track};
use sinew_math::Pose;

use super::emitters::Cue;
use super::{Entity, Presence, World};
use crate::sound::{Error, Hearing};

/// The seconds in which the sound of an entity fades as that goes.
const FAREWELL: f32 = 0.1;

/// What the mixer has been told of one emitter.
#[derive(Debug, Default)]
struct Told {
    place: Place,
    tracks: Vec<(Track, Cue)>,
}

/// Gives voices to a world's emitters and touches, through its acoustics. It only reads the world, so a
/// server needs none, and a split screen has one for each player.
#[derive(Debug)]
pub struct Ears {
    hearing: Hearing,
    told: BTreeMap<Entity, Told>,
}

impl Ears {
    /// Ears that play through this.
    pub const fn new(hearing: Hearing) -> Self {
        Self {
            hearing,
            told: BTreeMap::new(),
        }
    }

    /// What it plays through.
    pub const fn hearing(&self) -> &Hearing {
        &self.hearing
    }

    /// The same, to change.
    pub const fn hearing_mut(&mut self) -> &mut Hearing {
        &mut self.hearing
    }

    /// Takes the touches of the world's last step, to play in the next update. Call it after each step.
    ///
    /// # Errors
    ///
    /// None is expected.
    pub fn take_touches(&mut self, world: &World) -> Result<(), Error> {
        world
            .touches()
            .iter()
            .try_for_each(|it| self.hearing.touch(it.1))
    }

    /// Listens from a pose, which faces -Z, some seconds after the last update.
    ///
    /// # Errors
    ///
    /// The first thing that the acoustics or the mixer refused, such as an event that the bank lacks.
    pub fn update(
        &mut self,
        world: &World,
        audio: &mut Controller,
        head: Pose,
        seconds: f32,
    ) -> Result<(), Error> {
        let emitters = &world.state.defs.emitters;
        let is_heard = |entity: Entity| {
            world
                .presence(entity)
                .is_ok_and(|it| it != Presence::Hidden)
                && emitters.get(entity.id).is_some()
        };
        let mut result = Ok(());
        for (entity, _) in self.told.extract_if(.., |&entity, _| !is_heard(entity)) {
            result = result.and(
                self.hearing
                    .emitters_mut()
                    .remove(entity.to_bits(), FAREWELL),
            );
        }
        for (id, emitter) in emitters.iter() {
            if let Some(entity) = world.holder(id).filter(|&it| is_heard(it)) {
                result = result.and(self.follow(world, entity, emitter));
            }
        }
        let heard = self.hearing.update(world.acoustics(), audio, head, seconds);
        result.map_err(Error::from).and(heard)
    }

    fn follow(
        &mut self,
        world: &World,
        entity: Entity,
        emitter: &Emitter,
    ) -> Result<(), sinew_audio::Error> {
        let (emitters, key, pose) = (
            self.hearing.emitters_mut(),
            entity.to_bits(),
            world.pose(entity).unwrap_or_default(),
        );
        let place = Place::at(pose.to_world(emitter.place.position.as_vec3()))
            .with_forward(pose.rotation * emitter.place.forward)
            .with_velocity(world.velocity(entity));
        if !self.told.contains_key(&entity) {
            emitters.insert(key, Emitter::at(place))?;
        }
        let told = self.told.entry(entity).or_default();
        if core::mem::replace(&mut told.place, place) != place {
            emitters.set_place(key, place)?;
        }
        if world
            .tracks(entity)
            .eq(told.tracks.iter().map(|it| (&it.0, it.1)))
        {
            return Ok(());
        }
        let old = core::mem::replace(
            &mut told.tracks,
            world
                .tracks(entity)
                .map(|it| (it.0.clone(), it.1))
                .collect(),
        );
        for (track, _) in old.iter().filter(|it| !told.tracks.contains(it)) {
            let cue = told.tracks.iter().find(|it| it.0.name == track.name);
            // Its only error is that the track was not playing, or has played out.
            let _ = emitters.remove_track(key, &track.name, cue.map_or(FAREWELL, |it| it.1.fade));
        }
        for (track, cue) in told
            .tracks
            .iter()
            .filter(|it| it.1.began.is_some() && !old.contains(it))
        {
            emitters.add_track(key, world.track_now(track, *cue))?;
            emitters.start(key, &track.name, cue.fade)?;
        }
        Ok(())
    }
}
