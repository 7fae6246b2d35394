//! Emitters and the listener, played through a mixer of the game's choosing.

use std::any::Any;
use std::fmt;
use std::ops::DerefMut;
use std::sync::{Mutex, PoisonError};

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};
use sinew_audio::{Controller, Emitters, Place, Track};
use sinew_math::{Mat3, Rotation};

use crate::convert::{to_entity, to_position, to_vector};
use crate::{Fault, MAX_DEPTH, Velocity};

/// The endless tracks that have voices, by default.
const BUDGET: usize = 64;

/// The seconds of the default fade, and of a change of volume.
const GLIDE: f32 = 0.05;

/// A place from which tracks play. It points along its -Z.
///
/// Set a track's `playing` to start and stop it, and its `volume` at any time. One that ends by itself has
/// its `playing` cleared, and cannot be started again before then. For the Doppler effect, it takes its own
/// [`Velocity`] or its nearest ancestor's.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Emitter {
    /// What it plays, or can. Each has a name of its own.
    pub tracks: Vec<Track>,
    /// The seconds in which a track fades out when it is stopped, or its entity is despawned: 0.05 by default.
    pub fade: f32,
}

impl Default for Emitter {
    fn default() -> Self {
        let (tracks, fade) = (Vec::new(), GLIDE);
        Self { tracks, fade }
    }
}

impl Emitter {
    /// One that plays an event of the bank, as a track of the same name.
    pub fn new(event: &str) -> Self {
        Self::default().with_track(Track::new(event))
    }

    /// With another track.
    #[must_use]
    pub fn with_track(mut self, track: Track) -> Self {
        self.tracks.push(track);
        self
    }

    setters! {
        with_fade => fade: f32,
    }

    /// The track of this name.
    pub fn track_mut(&mut self, name: &str) -> Option<&mut Track> {
        self.tracks.iter_mut().find(|track| track.name == name)
    }

    fn track(&self, name: &str) -> Option<&Track> {
        self.tracks.iter().find(|track| track.name == name)
    }

    fn validate(&self) -> Result<(), sinew_audio::Error> {
        let mut emitter = sinew_audio::Emitter::default();
        emitter.tracks.clone_from(&self.tracks);
        emitter.validate()?;
        sinew_audio::Rule::stop("", "")
            .with_fade(self.fade)
            .validate()
    }
}

/// Who hears, facing its -Z. Of several, the one with the lowest index does.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[require(Transform)]
pub struct Listener;

/// A track has played to its end, or has given way to another at a limit.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrackEnded {
    /// Whose it is.
    pub entity: Entity,
    /// Its name.
    pub track: String,
}

trait Output: Send {
    fn controller(&mut self) -> &mut Controller;
    fn as_any(&mut self) -> &mut dyn Any;
    fn update(&mut self);
}

impl<T: DerefMut<Target = Controller> + Send + 'static> Output for (T, fn(&mut T)) {
    fn controller(&mut self) -> &mut Controller {
        &mut self.0
    }

    fn as_any(&mut self) -> &mut dyn Any {
        &mut self.0
    }

    fn update(&mut self) {
        self.1(&mut self.0);
    }
}

/// The mixer that emitters play through. Until the game inserts one, they are silent.
#[derive(Resource)]
pub struct Audio {
    /// A controller is not `Sync`. This is never locked, since it is only reached by `&mut`.
    output: Mutex<Box<dyn Output>>,
    emitters: Emitters,
    /// Each emitter's last good value.
    told: EntityHashMap<Emitter>,
    /// Those that were last given a velocity. That can end with no change of their transforms.
    moving: EntityHashSet,
}

impl Audio {
    /// Plays through anything that has a controller, and calls `update` on it at the end of each frame:
    /// `Audio::new(sinew_cpal::Output::open(config)?, sinew_cpal::Output::update)`.
    pub fn new<T: DerefMut<Target = Controller> + Send + 'static>(
        output: T,
        update: fn(&mut T),
    ) -> Self {
        Self {
            output: Mutex::new(Box::new((output, update))),
            emitters: Emitters::new(BUDGET),
            told: EntityHashMap::default(),
            moving: EntityHashSet::default(),
        }
    }

    /// Gives voices to this many of the endless tracks, the most audible, and not to 64.
    #[must_use]
    pub fn with_budget(mut self, budget: usize) -> Self {
        (self.emitters, self.told) = (Emitters::new(budget), EntityHashMap::default());
        self
    }

    /// The controller: to load sounds and banks, to set the mix, and to play what has no entity.
    pub fn controller(&mut self) -> &mut Controller {
        reach(&mut self.output).controller()
    }

    /// What was given to [`new`](Self::new), if it is a `T`.
    pub fn output<T: 'static>(&mut self) -> Option<&mut T> {
        reach(&mut self.output).as_any().downcast_mut()
    }

    /// The emitters, by their entities' bits.
    pub const fn emitters(&self) -> &Emitters {
        &self.emitters
    }

    /// Adds, removes, starts and stops the tracks that differ from what it was last told.
    fn tell(&mut self, entity: Entity, wanted: &Emitter) -> Result<(), sinew_audio::Error> {
        let (emitters, bits) = (&mut self.emitters, entity.to_bits());
        if !self.told.contains_key(&entity) {
            emitters.insert(bits, sinew_audio::Emitter::default())?;
        }
        let told = self.told.entry(entity).or_default();
        wanted.validate()?;
        // A track that is stopped is taken off, and is put on again to be started.
        let goes_on = |old: &Track, new: Option<&Track>| {
            new.is_some_and(|new| {
                new.playing && (&new.event, new.position) == (&old.event, old.position)
            })
        };
        let old = std::mem::replace(told, wanted.clone());
        for track in old.tracks.iter().filter(|it| it.playing) {
            if !goes_on(track, wanted.track(&track.name)) {
                emitters.remove_track(bits, &track.name, wanted.fade)?;
            }
        }
        for track in wanted.tracks.iter().filter(|it| it.playing) {
            if !goes_on(track, old.track(&track.name)) {
                emitters.add_track(bits, track.clone())?;
            }
        }
        Ok(())
    }

    /// A running track keeps the volume that it began with, so any other is set on its voice.
    fn retune(
        &mut self,
        retuned: &mut Vec<sinew_audio::VoiceId>,
    ) -> Result<(), sinew_audio::Error> {
        let (controller, before) = (
            reach(&mut self.output).controller(),
            std::mem::take(retuned),
        );
        for (bits, _, track, voice) in self.emitters.voices() {
            let wanted = self
                .told
                .get(&to_entity(bits))
                .and_then(|it| it.track(&track.name));
            let volume = wanted.map_or(track.volume, |it| it.volume);
            retuned.extend((volume != track.volume).then_some(voice));
            if volume != track.volume || before.contains(&voice) {
                controller.set_volume(voice, volume, GLIDE)?;
            }
        }
        Ok(())
    }
}

fn reach(output: &mut Mutex<Box<dyn Output>>) -> &mut dyn Output {
    &mut **output.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Audio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Audio"))
            .field("emitters", &self.told.len())
            .finish_non_exhaustive()
    }
}

#[derive(SystemParam)]
pub(crate) struct Motions<'w, 's> {
    velocities: Query<'w, 's, &'static Velocity>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Motions<'_, '_> {
    fn of(&self, entity: Entity) -> sinew_math::Vec3 {
        let mut lineage =
            std::iter::once(entity).chain(self.parents.iter_ancestors(entity).take(MAX_DEPTH));
        let velocity = lineage.find_map(|it| self.velocities.get(it).ok());
        to_vector(velocity.map_or(Vec3::ZERO, |it| it.linear))
    }
}

pub(crate) fn play(
    mut audio: ResMut<Audio>,
    mut emitters: Query<(Entity, &mut Emitter, Ref<GlobalTransform>)>,
    listeners: Query<(Entity, &GlobalTransform), With<Listener>>,
    motions: Motions,
    mut retuned: Local<Vec<sinew_audio::VoiceId>>,
    mut ended: MessageWriter<TrackEnded>,
    mut faults: MessageWriter<Fault>,
) {
    let audio = &mut *audio;
    let mut note = |entity, name, result: Result<(), sinew_audio::Error>| {
        faults.write_batch(Fault::of(entity, name, result));
    };
    let mut waiting = 0;
    for (entity, emitter, transform) in &mut emitters {
        let is_new = !audio.told.contains_key(&entity);
        if is_new || emitter.is_changed() {
            note(Some(entity), "Emitter", audio.tell(entity, &emitter));
        }
        if audio.moving.remove(&entity) || is_new || transform.is_changed() {
            let forward = to_vector(transform.affine().transform_vector3(Vec3::NEG_Z));
            let place = Place::at(to_position(transform.translation()))
                .with_forward(forward.normalize_or(sinew_math::Vec3::NEG_Z))
                .with_velocity(motions.of(entity));
            let placed = audio.emitters.set_place(entity.to_bits(), place);
            let is_moving = placed.is_ok() && place.velocity != sinew_math::Vec3::ZERO;
            audio.moving.extend(is_moving.then_some(entity));
            // Rather than be heard from the origin, it waits for a place.
            if is_new && placed.is_err() && audio.told.remove(&entity).is_some() {
                note(
                    Some(entity),
                    "Emitter",
                    audio.emitters.remove(entity.to_bits(), 0.0),
                );
            }
            note(Some(entity), "Emitter", placed);
        }
        waiting += usize::from(is_new && !audio.told.contains_key(&entity));
    }
    if audio.told.len() + waiting > emitters.count() {
        for (entity, told) in audio.told.extract_if(|&it, _| !emitters.contains(it)) {
            audio.moving.remove(&entity);
            note(
                Some(entity),
                "Emitter",
                audio.emitters.remove(entity.to_bits(), told.fade),
            );
        }
    }
    if let Some((entity, transform)) = listeners.iter().min_by_key(|it| it.0.index_u32()) {
        let [x, y, z] = Vec3::AXES
            .map(|axis| to_vector(transform.affine().transform_vector3(axis)).normalize());
        let listener = sinew_audio::Listener::at(to_position(transform.translation()))
            .with_rotation(Rotation::from_matrix(&Mat3::from_cols(x, y, z)))
            .with_velocity(motions.of(entity));
        note(
            Some(entity),
            "Listener",
            audio.controller().set_listener(listener),
        );
    }
    note(
        None,
        "Emitter",
        audio.emitters.update(reach(&mut audio.output).controller()),
    );
    note(None, "Emitter", audio.retune(&mut retuned));
    for (bits, track) in audio.emitters.finished() {
        let entity = to_entity(*bits);
        let emitter = emitters.get_mut(entity).ok().map(|it| it.1.into_inner());
        let copies = emitter.into_iter().chain(audio.told.get_mut(&entity));
        for track in copies.filter_map(|it| it.track_mut(&track.name)) {
            track.playing = false;
        }
        let track = track.name.clone();
        ended.write(TrackEnded { entity, track });
    }
    reach(&mut audio.output).update();
}
