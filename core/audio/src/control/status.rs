//! What the mixer was doing at one frame: voices, meters, and all that a saved file needs.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{max, sqrt_f64};

use super::{Controller, Ticket};
use crate::message::Order;
use crate::mixer::Survey;
use crate::program::Name;
use crate::{Ending, Error, VoiceId};

/// What the mixer was doing at one frame.
#[derive(Debug)]
pub struct Status {
    pub(super) survey: Survey,
    pub(super) rate: u32,
    /// One for each of the survey's voices.
    pub(super) tickets: Vec<Ticket>,
    casualties: Vec<(VoiceId, Name, u64, Ending)>,
}

/// One voice in a [`Status`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VoiceStatus<'a> {
    /// Which.
    pub id: VoiceId,
    /// Its event's name.
    pub event: &'a str,
    /// What was given to [`Play::with_user_data`](crate::Play::with_user_data).
    pub user_data: u64,
    /// Whether it is rendered, and if not, why.
    pub state: VoiceState,
    /// The seconds from its beginning, as counted at a pitch of 1.
    pub position: f64,
    /// The product of its gains, by which it is ranked.
    pub loudness: f32,
}

/// Whether a voice is rendered, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VoiceState {
    /// It waits for its frame, beat or bar.
    Scheduled,
    /// It waits for a sound that is expected.
    Loading,
    /// It is rendered.
    Real,
    /// It waits for a page, or to be fed.
    Starved,
    /// It waits to be resumed.
    Paused,
    /// It is virtual, as it is beyond its event's range.
    OutOfRange,
    /// It is virtual, as it is below -90 dB.
    Quiet,
    /// It is virtual, as all real voices are louder, about as loud, or of higher priority.
    Outranked,
}

/// One bus in a [`Status`]. Its levels are of its output since the status before.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BusStatus<'a> {
    /// Its name.
    pub name: &'a str,
    /// The highest magnitude in any channel.
    pub peak: f32,
    /// The root of the mean square of all channels.
    pub rms: f32,
    /// What its volume was set to.
    pub volume: f32,
    /// Whether it is muted.
    pub muted: bool,
}

/// A voice that was stolen or refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Casualty<'a> {
    /// Which.
    pub id: VoiceId,
    /// Its event's name.
    pub event: &'a str,
    /// When.
    pub frame: u64,
    /// At which limit.
    pub ending: Ending,
}

impl Status {
    pub(super) fn new(survey: Survey, controller: &Controller) -> Self {
        let ticket = |id: VoiceId| controller.tickets.get(id.0).copied().unwrap_or_default();
        Self {
            rate: controller.config.rate,
            tickets: survey
                .readings
                .voices
                .iter()
                .map(|it| ticket(it.0.id))
                .collect(),
            casualties: controller.casualties.iter().copied().collect(),
            survey,
        }
    }

    /// How many frames the mixer had given out.
    pub fn frame(&self) -> u64 {
        self.survey.readings.frame
    }

    /// Every voice.
    pub fn voices(&self) -> impl Iterator<Item = VoiceStatus<'_>> {
        let voices = self.survey.readings.voices.iter().zip(&self.tickets);
        voices.map(|((voice, state), ticket)| VoiceStatus {
            id: voice.id,
            event: self.survey.program.event_names.text(voice.event),
            user_data: ticket.user_data,
            state: *state,
            position: max(voice.time, 0.0) / f64::from(self.rate),
            loudness: voice.loudness,
        })
    }

    /// Every bus.
    pub fn buses(&self) -> impl Iterator<Item = BusStatus<'_>> {
        let buses = self.survey.readings.buses.iter().enumerate();
        buses.map(|(index, &(meter, volume, muted))| BusStatus {
            name: self.survey.program.routing.names.text(index),
            peak: meter.peak,
            rms: sqrt_f64(meter.squares / meter.samples.max(1) as f64) as f32,
            volume,
            muted,
        })
    }

    /// The last 64 voices that were stolen or refused, the latest first.
    pub fn casualties(&self) -> impl Iterator<Item = Casualty<'_>> {
        let names = &self.survey.program.event_names;
        (self.casualties.iter()).filter_map(|&(id, event, frame, ending)| {
            Some(Casualty {
                id,
                event: names.text(names.find(event)?),
                frame,
                ending,
            })
        })
    }
}

impl Controller {
    /// Asks the mixer what it is doing. [`Notice::Status`](crate::Notice::Status) says when the
    /// answer has come.
    ///
    /// # Errors
    ///
    /// If the mixer is not taking commands.
    pub fn request_status(&mut self) -> Result<(), Error> {
        self.check_backlog()?;
        let survey = Survey::new(self.program.clone(), self.tickets.len());
        self.push(Order::Survey(Box::new(survey)));
        Ok(())
    }

    /// The latest answer to [`request_status`](Self::request_status).
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }
}
