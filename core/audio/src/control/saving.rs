//! The file of what is playing. It holds names and seconds, so it fits any rate and a later bank.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::max;
use sinew_state::FileFormat;

use super::{Controller, Play, Status};
use crate::error::ranged;
use crate::limits::{GAINS, SHARES, VALUES};
use crate::message::{Change, Order};
use crate::mixer::{Timeline, Voice};
use crate::program::{Name, Names};
use crate::tween::Glide;
use crate::{Error, Listener, Place, Propagation, VoiceId, VoiceState};

const FORMAT: FileFormat = FileFormat::new("mix", *b"SINEWMIX", 1);

#[derive(Serialize, Deserialize)]
struct SavedMix {
    listener: Listener,
    /// Each with its volume, and whether it is muted.
    buses: Vec<(String, f32, bool)>,
    parameters: Vec<(String, f32)>,
    snapshots: Vec<(String, f32)>,
    voices: Vec<SavedVoice>,
}

#[derive(Serialize, Deserialize)]
struct SavedVoice {
    id: u64,
    event: String,
    user_data: u64,
    position: f64,
    seed: u64,
    pass: u64,
    pass_start: f64,
    choices: Vec<u8>,
    volume: f32,
    pitch: f32,
    pan: f32,
    paused: bool,
    place: Option<Place>,
    propagation: Propagation,
    parameters: Vec<(String, f32)>,
}

/// What [`Controller::load`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The id that each voice had when it was saved, and the one that it has now.
    pub voices: Vec<(VoiceId, VoiceId)>,
    /// The names in the file that the bank no longer has. What they named was left out.
    pub unknown: Vec<String>,
}

impl Loaded {
    fn known(&mut self, names: &Names, text: &str) -> Option<Name> {
        let name = names.known(text).ok();
        self.unknown.extend(name.is_none().then(|| text.into()));
        name
    }
}

impl Status {
    /// The file of the voices, volumes, mutes, parameters, snapshots and listener.
    ///
    /// What is being tweened is saved at its target, and so is a crossfade that waits for a sound.
    /// Left out are voices that are being stopped or wait for a frame or a beat, and those of
    /// [`Emitters`](crate::Emitters), which saves its own.
    ///
    /// # Errors
    ///
    /// None is expected.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        let (survey, program) = (&self.survey, &self.survey.program);
        let named = |names: &Names, values: &[f32]| {
            let pair = |(index, &value): (usize, &f32)| (names.text(index).into(), value);
            values.iter().enumerate().map(pair).collect()
        };
        let replaced = self.replaced();
        let voices =
            survey
                .readings
                .voices
                .iter()
                .zip(&self.tickets)
                .filter(|((voice, state), ticket)| {
                    let is_going = voice.stopping || replaced.contains(&voice.id);
                    !(is_going || ticket.is_track || *state == VoiceState::Scheduled)
                });
        Ok(FORMAT.write(&SavedMix {
            listener: survey.readings.listener,
            buses: (self.buses().map(|it| (it.name.into(), it.volume, it.muted))).collect(),
            parameters: named(&program.parameter_names, &survey.readings.parameters),
            snapshots: named(&program.routing.snapshot_names, &survey.readings.snapshots),
            voices: voices
                .map(|(it, ticket)| self.saved(&it.0, ticket.user_data))
                .collect(),
        })?)
    }

    /// The voices that will be stopped by those that wait for their sounds.
    fn replaced(&self) -> BTreeSet<VoiceId> {
        let voices = self.survey.readings.voices.iter();
        let links = voices.clone().map(|it| (it.0.id, it.0.replaces));
        let (mut links, mut replaced) = (links.collect::<BTreeMap<_, _>>(), BTreeSet::new());
        for (voice, _) in voices.filter(|it| it.1 == VoiceState::Loading) {
            let mut last = voice.id;
            while let Some(Some(older)) = links.remove(&last) {
                replaced.insert(older);
                last = older;
            }
        }
        replaced
    }

    fn saved(&self, voice: &Voice, user_data: u64) -> SavedVoice {
        let (program, timeline) = (&self.survey.program, &voice.timeline);
        let (names, rate) = (&program.parameter_names, f64::from(self.rate));
        let own = voice.locals.all().iter();
        let own = own.filter_map(|it| Some((names.text(names.find(it.0)?).into(), it.1.target)));
        SavedVoice {
            id: voice.id.to_bits(),
            event: program.event_names.text(voice.event).into(),
            user_data,
            position: max(voice.time, 0.0) / rate,
            seed: timeline.seed,
            pass: timeline.pass,
            pass_start: timeline.pass_start / rate,
            choices: timeline.choices[..program.events[voice.event].clips.choices].to_vec(),
            volume: voice.volume.target,
            pitch: voice.pitch.target,
            pan: voice.pan.target,
            paused: voice.paused,
            place: voice.place,
            propagation: voice.propagation,
            parameters: own.collect(),
        }
    }
}

impl Controller {
    /// Starts the voices that [`Status::save`] wrote, each where it was, and sets the mix as it was.
    /// Voices that play now go on: call [`stop_all`](Self::stop_all) first to be rid of them.
    ///
    /// # Errors
    ///
    /// If it is not such a file, is damaged, or has more voices than there is room for.
    pub fn load(&mut self, bytes: &[u8]) -> Result<Loaded, Error> {
        let saved: SavedMix = FileFormat::decode(FORMAT.open(bytes)?.1)?;
        let mut loaded = Loaded::default();
        let listener = saved.listener.checked()?;
        let changes = self.mix_changes(&saved, &mut loaded)?;
        let mut plays = Vec::new();
        for voice in &saved.voices {
            if loaded
                .known(&self.program.event_names, &voice.event)
                .is_some()
            {
                let (play, timeline) = self.replay(voice, &mut loaded)?;
                plays.push((voice.id, self.check_play(&play)?, play, timeline));
            }
        }
        self.check_handles(plays.len())?;
        self.check_backlog()?;

        self.listener = listener;
        for change in changes.into_iter().chain([Change::Listener(listener)]) {
            self.push(Order::Now(change));
        }
        // The starts are not timed, as the mix is not.
        let when = self.when.take();
        let launched = plays.into_iter().map(|(id, checked, play, timeline)| {
            Ok((
                VoiceId::from_bits(id),
                self.launch(&play, &checked, Some(timeline))?,
            ))
        });
        let launched: Result<_, Error> = launched.collect();
        self.when = when;
        loaded.voices = launched?;
        Ok(loaded)
    }

    fn mix_changes(&self, saved: &SavedMix, loaded: &mut Loaded) -> Result<Vec<Change>, Error> {
        let (routing, glide) = (&self.program.routing, Glide::default());
        let mut changes = Vec::new();
        for (name, volume, muted) in &saved.buses {
            let volume = ranged("a volume", *volume, GAINS)?;
            if let Some(bus) = loaded.known(&routing.names, name) {
                changes.extend([
                    Change::Volume(bus, volume, glide),
                    Change::Mute(bus, *muted),
                ]);
            }
        }
        for (name, value) in &saved.parameters {
            let value = ranged("a parameter", *value, VALUES)?;
            let name = loaded.known(&self.program.parameter_names, name);
            changes.extend(name.map(|name| Change::Parameter(name, value, glide)));
        }
        for (name, weight) in &saved.snapshots {
            let weight = ranged("a snapshot's weight", *weight, SHARES)?;
            let name = loaded.known(&routing.snapshot_names, name);
            changes.extend(name.map(|name| Change::Snapshot(name, weight, glide)));
        }
        Ok(changes)
    }

    fn replay<'a>(
        &self,
        voice: &'a SavedVoice,
        loaded: &mut Loaded,
    ) -> Result<(Play<'a>, Timeline), Error> {
        let pass_start = self.time(voice.pass_start)?;
        let timeline = Timeline::recalled(voice.seed, voice.pass, pass_start, &voice.choices);
        let mut play = Play {
            volume: voice.volume,
            pitch: voice.pitch,
            pan: voice.pan,
            place: voice.place,
            propagation: Some(voice.propagation),
            position: voice.position,
            paused: voice.paused,
            user_data: voice.user_data,
            seed: Some(voice.seed),
            ..Play::new(&voice.event)
        };
        for (name, value) in &voice.parameters {
            if loaded.known(&self.program.parameter_names, name).is_some() {
                play = play.with_parameter(name, *value);
            }
        }
        Ok((play, timeline))
    }
}
