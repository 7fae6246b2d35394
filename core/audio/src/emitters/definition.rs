//! Emitters, their tracks, and the rules that start and stop those.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use sinew_state::setters;

use crate::bank::one;
use crate::error::{counted, ranged};
use crate::limits::{GAINS, POSITIONS, SECONDS};
use crate::{Error, Gain, Place};

/// The most tracks on an emitter.
pub const MAX_TRACKS: usize = 64;

/// A place from which tracks play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Emitter {
    /// Where it is.
    pub place: Place,
    /// What it plays, or can.
    pub tracks: Vec<Track>,
}

impl Emitter {
    /// An emitter with no tracks.
    pub fn at(place: impl Into<Place>) -> Self {
        let (place, tracks) = (place.into(), Vec::new());
        Self { place, tracks }
    }

    setters! {
        with_track => tracks: Track as item,
    }

    /// Checks it, as a set of emitters does.
    ///
    /// # Errors
    ///
    /// If a number is out of range, two tracks have one name, or there are too many.
    pub fn validate(&self) -> Result<(), Error> {
        self.place.validate()?;
        counted("tracks on an emitter", self.tracks.len(), MAX_TRACKS)?;
        for (index, track) in self.tracks.iter().enumerate() {
            track.validate()?;
            if self.tracks[..index].iter().any(|it| it.name == track.name) {
                let (what, name) = ("track", track.name.clone());
                return Err(Error::Duplicate { what, name });
            }
        }
        Ok(())
    }
}

/// An event on an emitter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Track {
    /// Its name on the emitter.
    pub name: String,
    /// What it plays.
    pub event: String,
    /// A factor of its level: 1 by default.
    #[serde(default = "one")]
    pub volume: f32,
    /// Whether it runs, heard or not: true by default.
    #[serde(default = "yes")]
    pub playing: bool,
    /// The seconds into the event at which it begins, until it is stopped.
    #[serde(default)]
    pub position: f64,
}

fn yes() -> bool {
    true
}

impl Track {
    /// A track that plays an event, and has its name.
    pub fn new(event: &str) -> Self {
        Self {
            name: event.into(),
            event: event.into(),
            volume: 1.0,
            playing: true,
            position: 0.0,
        }
    }

    setters! {
        with_name => name: impl Into<String>,
        with_volume => volume: impl Into<Gain> as number,
        with_playing => playing: bool,
        with_position => position: f64,
    }

    /// Checks it, as a set of emitters does.
    ///
    /// # Errors
    ///
    /// If its volume or its position is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        ranged("its volume", self.volume, GAINS)
            .and(ranged("its position", self.position as f32, POSITIONS))
            .map(drop)
            .map_err(|error| error.within("track", &self.name))
    }
}

/// Starts or stops a track when something happens in the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rule {
    /// The name that is given to [`trigger`](crate::Emitters::trigger).
    pub on: String,
    /// What it does.
    pub action: RuleAction,
    /// Whose emitter it does that to, if not that of the entity to which it happened.
    #[serde(default)]
    pub entity: Option<u64>,
    /// The seconds of the fade.
    #[serde(default)]
    pub fade: f32,
}

/// What a [`Rule`] does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RuleAction {
    /// Starts the emitter's track of this one's name, or adds this one if there is none.
    Start(Track),
    /// Stops the track of this name.
    Stop(String),
}

impl Rule {
    /// A rule that starts a track.
    pub fn start(on: &str, track: Track) -> Self {
        Self::new(on, RuleAction::Start(track))
    }

    /// A rule that stops a track.
    pub fn stop(on: &str, track: &str) -> Self {
        Self::new(on, RuleAction::Stop(track.into()))
    }

    setters! {
        with_entity => entity: u64,
        with_fade => fade: f32,
    }

    fn new(on: &str, action: RuleAction) -> Self {
        Self {
            on: on.into(),
            action,
            entity: None,
            fade: 0.0,
        }
    }

    /// Checks it, as a set of emitters does.
    ///
    /// # Errors
    ///
    /// If its fade or its track is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        ranged("a fade", self.fade, SECONDS)?;
        match &self.action {
            RuleAction::Start(track) => track.validate(),
            RuleAction::Stop(_) => Ok(()),
        }
    }
}
