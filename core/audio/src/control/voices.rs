//! The calls that start and change voices.

use super::{Controller, Play, Ticket};
use crate::error::{counted, ranged};
use crate::limits::{GAINS, PITCHES, POSITIONS, VALUES};
use crate::message::{Change, Creation, Launch, Order, VoiceChange};
use crate::mixer::Timeline;
use crate::program::Name;
use crate::tween::Glide;
use crate::{Error, Gain, MAX_VOICE_PARAMETERS, Pitch, Place, Propagation, Tween, VoiceId};

const TOO_MANY_PARAMETERS: Error = Error::over("parameters of one voice", MAX_VOICE_PARAMETERS);

/// A [`Play`] that has passed every check.
pub(super) struct Checked {
    event: usize,
    ticket: Ticket,
    values: [f32; MAX_VOICE_PARAMETERS],
    launch: Launch,
    replaces: Option<VoiceId>,
}

impl Controller {
    /// Starts a voice. If one of its sounds is [expected](Self::expect_sound), it starts when that
    /// has come. If a limit refuses it, its notice says so.
    ///
    /// # Errors
    ///
    /// If a name is unknown, a number is out of range, or as many voices have handles as
    /// [`Config::voices`](crate::Config::voices) and `scheduled` together.
    pub fn play<'a>(&mut self, play: impl Into<Play<'a>>) -> Result<VoiceId, Error> {
        let play = play.into();
        let checked = self.check_play(&play)?;
        self.check_handles(1)?;
        self.check_room()?;
        self.launch(&play, &checked, None)
    }

    /// Whether a voice's [notice](crate::Notice::Ended) has yet to come.
    pub fn is_alive(&self, voice: VoiceId) -> bool {
        self.tickets.get(voice.0).is_ok()
    }

    /// Whether an event has a loop in it, and so may play until it is stopped.
    ///
    /// # Errors
    ///
    /// If the name is unknown.
    pub fn is_endless(&self, event: &str) -> Result<bool, Error> {
        let event = self.program.event_names.index(event)?;
        Ok(self.program.events[event].clips.endless)
    }

    /// How many voices are alive.
    pub fn voice_count(&self) -> usize {
        self.tickets.len()
    }

    /// Fades a voice out and ends it. One that is not being heard ends at once.
    ///
    /// # Errors
    ///
    /// If it has ended, or the tween is out of range.
    pub fn stop(&mut self, voice: VoiceId, fade: impl Into<Tween>) -> Result<(), Error> {
        self.change(voice, VoiceChange::Stop(self.glide(fade)?))
    }

    /// Stops every voice, those that have yet to start included. If it is timed, it spares those
    /// that are played after this call and start no earlier than its frame.
    ///
    /// # Errors
    ///
    /// If the tween is out of range.
    pub fn stop_all(&mut self, fade: impl Into<Tween>) -> Result<(), Error> {
        self.send(Change::StopAll(self.glide(fade)?, self.launches))
    }

    /// Fades a voice out, and holds it there.
    ///
    /// # Errors
    ///
    /// As [`stop`](Self::stop).
    pub fn pause(&mut self, voice: VoiceId, fade: impl Into<Tween>) -> Result<(), Error> {
        self.change(voice, VoiceChange::Pause(self.glide(fade)?))
    }

    /// Lets a paused voice go on.
    ///
    /// # Errors
    ///
    /// As [`stop`](Self::stop).
    pub fn resume(&mut self, voice: VoiceId, fade: impl Into<Tween>) -> Result<(), Error> {
        self.change(voice, VoiceChange::Resume(self.glide(fade)?))
    }

    /// Crossfades a voice to some seconds from its beginning, as counted at a pitch of 1.
    ///
    /// # Errors
    ///
    /// If it has ended, or the position is out of range.
    pub fn seek(&mut self, voice: VoiceId, position: f64) -> Result<(), Error> {
        self.change(voice, VoiceChange::Seek(self.time(position)?))
    }

    /// Sets a factor of a voice's level.
    ///
    /// # Errors
    ///
    /// If it has ended, or a number is out of range.
    pub fn set_volume(
        &mut self,
        voice: VoiceId,
        volume: impl Into<Gain>,
        tween: impl Into<Tween>,
    ) -> Result<(), Error> {
        let volume = ranged("a volume", volume.into().0, GAINS)?;
        self.change(voice, VoiceChange::Volume(volume, self.glide(tween)?))
    }

    /// Sets a factor of a voice's speed.
    ///
    /// # Errors
    ///
    /// As [`set_volume`](Self::set_volume).
    pub fn set_pitch(
        &mut self,
        voice: VoiceId,
        pitch: impl Into<Pitch>,
        tween: impl Into<Tween>,
    ) -> Result<(), Error> {
        let pitch = ranged("a pitch", pitch.into().0, PITCHES)?;
        self.change(voice, VoiceChange::Pitch(pitch, self.glide(tween)?))
    }

    /// Moves a voice that has no place between the left, at -1, and the right, at 1.
    ///
    /// # Errors
    ///
    /// As [`set_volume`](Self::set_volume).
    pub fn set_pan(
        &mut self,
        voice: VoiceId,
        pan: f32,
        tween: impl Into<Tween>,
    ) -> Result<(), Error> {
        let pan = ranged("a pan", pan, -1.0..=1.0)?;
        self.change(voice, VoiceChange::Pan(pan, self.glide(tween)?))
    }

    /// Gives a voice a value of its own for a parameter.
    ///
    /// # Errors
    ///
    /// As [`set_volume`](Self::set_volume), and if the name is unknown or the voice has values for
    /// [`MAX_VOICE_PARAMETERS`] others.
    pub fn set_voice_parameter(
        &mut self,
        voice: VoiceId,
        parameter: &str,
        value: f32,
        tween: impl Into<Tween>,
    ) -> Result<(), Error> {
        let (name, value) = self.check_parameter(parameter, value)?;
        let mut ticket = *self.tickets.get(voice.0).map_err(|_| Error::Ended)?;
        let mut slots = ticket.parameters.iter_mut();
        let slot = slots.find(|slot| slot.is_none_or(|it| it == name));
        *slot.ok_or(TOO_MANY_PARAMETERS)? = Some(name);
        self.change(
            voice,
            VoiceChange::Parameter(name, value, self.glide(tween)?),
        )?;
        *self.tickets.get_mut(voice.0).map_err(|_| Error::Ended)? = ticket;
        Ok(())
    }

    /// Moves a voice, and makes it 3D if it was not.
    ///
    /// # Errors
    ///
    /// As [`set_volume`](Self::set_volume).
    #[inline]
    pub fn set_place(&mut self, voice: VoiceId, place: impl Into<Place>) -> Result<(), Error> {
        let place = place.into();
        place.validate()?;
        self.change(voice, VoiceChange::Place(place))
    }

    /// Sets what the level does to a voice.
    ///
    /// # Errors
    ///
    /// As [`set_volume`](Self::set_volume).
    pub fn set_propagation(
        &mut self,
        voice: VoiceId,
        propagation: Propagation,
    ) -> Result<(), Error> {
        propagation.validate()?;
        self.change(voice, VoiceChange::Propagation(propagation))
    }

    #[inline]
    fn change(&mut self, voice: VoiceId, change: VoiceChange) -> Result<(), Error> {
        self.tickets.slot(voice.0).map_err(|_| Error::Ended)?;
        self.send(Change::Voice(voice, change))
    }

    /// Seconds as a time on a voice's timeline.
    pub(super) fn time(&self, seconds: f64) -> Result<f64, Error> {
        ranged("a position in a sound", seconds as f32, POSITIONS)?;
        Ok(seconds * f64::from(self.config.rate))
    }

    pub(super) fn check_parameter(&self, name: &str, value: f32) -> Result<(Name, f32), Error> {
        let value = ranged("a parameter", value, VALUES)?;
        Ok((self.program.parameter_names.known(name)?, value))
    }

    pub(super) fn check_handles(&self, more: usize) -> Result<(), Error> {
        let what = "voices that play or wait (Config::voices and scheduled)";
        counted(what, self.tickets.len() + more, self.config.handles())
    }

    pub(super) fn check_play(&self, play: &Play) -> Result<Checked, Error> {
        ranged("a volume", play.volume, GAINS)?;
        ranged("a pitch", play.pitch, PITCHES)?;
        ranged("a pan", play.pan, -1.0..=1.0)?;
        self.time(play.position)?;
        play.place.iter().try_for_each(Place::validate)?;
        play.propagation
            .iter()
            .try_for_each(Propagation::validate)?;
        let event = self.program.event_names.index(play.event)?;
        let mut checked = Checked {
            event,
            ticket: Ticket {
                event: self.program.event_names.name(event),
                user_data: play.user_data,
                is_track: play.is_track,
                ..Ticket::default()
            },
            values: [0.0; _],
            replaces: play.replaces.filter(|&old| self.is_alive(old)),
            launch: Launch {
                fade: play.fade.map(|fade| self.glide(fade)).transpose()?,
                cue: play.cue,
            },
        };
        let parameters = play.parameters.get(..play.parameter_count);
        for (at, &(name, value)) in parameters.ok_or(TOO_MANY_PARAMETERS)?.iter().enumerate() {
            let (name, value) = self.check_parameter(name, value)?;
            (checked.ticket.parameters[at], checked.values[at]) = (Some(name), value);
        }
        Ok(checked)
    }

    /// Only its start is timed. So whatever is done to it before then finds it there.
    pub(super) fn launch(
        &mut self,
        play: &Play,
        checked: &Checked,
        saved: Option<Timeline>,
    ) -> Result<VoiceId, Error> {
        let time = self.time(play.position)?;
        let id = VoiceId((self.tickets.insert(checked.ticket)).map_err(|_| Error::Ended)?);
        let seed = play.seed.unwrap_or_else(|| self.random.next_u64());
        self.push(Order::Create(Creation {
            id,
            event: checked.ticket.event,
            seed,
            time,
            volume: play.volume,
            pitch: play.pitch,
            pan: play.pan,
            paused: play.paused,
            replaces: checked.replaces,
            number: self.launches,
        }));
        self.launches += 1;
        let names = checked.ticket.parameters.into_iter().flatten();
        let parameter = |(name, value)| VoiceChange::Parameter(name, value, Glide::default());
        let changes = names.zip(checked.values).map(parameter);
        let changes = changes.chain(play.place.map(VoiceChange::Place));
        for change in changes.chain(play.propagation.map(VoiceChange::Propagation)) {
            self.push(Order::Now(Change::Voice(id, change)));
        }
        if let Some(timeline) = saved {
            self.push(Order::Recall(id, timeline.into()));
        }
        self.push_change(Change::Voice(id, VoiceChange::Start(checked.launch)));
        for place in 0..self.program.events[checked.event].clips.sounds.len() {
            self.report_if_missing(self.program.events[checked.event].clips.sounds[place]);
        }
        self.report_missing_responses();
        Ok(id)
    }
}
