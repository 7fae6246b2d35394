//! How a voice is to start.

use sinew_state::setters;

use crate::message::Cue;
use crate::{Gain, MAX_VOICE_PARAMETERS, Pitch, Place, Propagation, Tween, VoiceId};

/// An event to play, and how. Its name does for the plainest way.
#[derive(Clone, Copy, Debug)]
pub struct Play<'a> {
    pub(super) event: &'a str,
    pub(super) volume: f32,
    pub(super) pitch: f32,
    pub(super) pan: f32,
    pub(super) place: Option<Place>,
    pub(super) propagation: Option<Propagation>,
    pub(super) position: f64,
    pub(super) paused: bool,
    pub(super) user_data: u64,
    pub(super) seed: Option<u64>,
    pub(super) fade: Option<Tween>,
    pub(super) replaces: Option<VoiceId>,
    pub(super) cue: Option<Cue>,
    pub(super) parameters: [(&'a str, f32); MAX_VOICE_PARAMETERS],
    /// How many were given, which may be too many.
    pub(super) parameter_count: usize,
    pub(crate) is_track: bool,
}

impl<'a> Play<'a> {
    /// From its beginning, at once, as authored and with no place.
    pub fn new(event: &'a str) -> Self {
        Self {
            event,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            place: None,
            propagation: None,
            position: 0.0,
            paused: false,
            user_data: 0,
            seed: None,
            fade: None,
            replaces: None,
            cue: None,
            parameters: [("", 0.0); _],
            parameter_count: 0,
            is_track: false,
        }
    }

    setters! {
        with_volume => volume: impl Into<Gain> as number,
        with_pitch => pitch: impl Into<Pitch> as number,
        with_pan => pan: f32,
        with_propagation => propagation: Propagation,
        with_paused => paused: bool,
    }

    /// Gives it a place, and so makes it 3D. A stereo sound is then heard as mono.
    #[must_use]
    pub fn with_place(mut self, place: impl Into<Place>) -> Self {
        self.place = Some(place.into());
        self
    }

    /// Gives it a value of its own for a parameter.
    #[must_use]
    pub fn with_parameter(mut self, name: &'a str, value: f32) -> Self {
        if let Some(slot) = self.parameters.get_mut(self.parameter_count) {
            *slot = (name, value);
        }
        self.parameter_count += 1;
        self
    }

    /// Gives it a number of yours, which its notices and its saved form carry.
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Seeds its random choices, gains and pitches.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Starts it some seconds in.
    #[must_use]
    pub fn starting_from(self, position: f64) -> Self {
        Self { position, ..self }
    }

    /// Fades it in, from when its sounds are ready.
    #[must_use]
    pub fn fading_in(mut self, fade: impl Into<Tween>) -> Self {
        self.fade = Some(fade.into());
        self
    }

    /// Stops another voice when this one starts, with this one's fade: a crossfade. If that has not
    /// started by then, the voice that it was to replace is stopped too.
    #[must_use]
    pub fn replacing(mut self, voice: VoiceId) -> Self {
        self.replaces = Some(voice);
        self
    }

    /// Waits for the next beat of another voice, if that plays and its event has a tempo.
    #[must_use]
    pub fn on_beat_of(mut self, voice: VoiceId) -> Self {
        self.cue = Some(Cue::Beat(voice));
        self
    }

    /// Likewise for the next bar.
    #[must_use]
    pub fn on_bar_of(mut self, voice: VoiceId) -> Self {
        self.cue = Some(Cue::Bar(voice));
        self
    }
}

impl<'a> From<&'a str> for Play<'a> {
    fn from(event: &'a str) -> Self {
        Self::new(event)
    }
}
