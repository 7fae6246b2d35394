//! What the game is told.

use alloc::string::String;

use serde::{Deserialize, Serialize};
use sinew_state::Handle;

use crate::control::Ticket;

/// Names one playing of an event, and goes stale when the controller hears that it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VoiceId(pub(crate) Handle<Ticket>);

sinew_state::id_methods!(VoiceId);

impl VoiceId {
    pub(crate) fn slot(self) -> usize {
        self.0.index() as usize
    }
}

/// Something that the game may want to act on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A voice is over. Each gives one such notice.
    #[non_exhaustive]
    Ended {
        /// Which.
        voice: VoiceId,
        /// What was given to [`Play::with_user_data`](crate::Play::with_user_data).
        user_data: u64,
        /// When. For one that finished, it is the frame after its last.
        frame: u64,
        /// Why.
        ending: Ending,
    },
    /// An event was played while a sound of its own, or a convolution's, is neither loaded nor
    /// expected; or a sound failed to load. It is a silence of no length. Each is reported once.
    MissingSound(String),
    /// A streamed sound needs [`supply_page`](crate::Controller::supply_page).
    #[non_exhaustive]
    PageWanted {
        /// Its name.
        sound: String,
        /// The page that begins at frame `page * PAGE`.
        page: usize,
    },
    /// The [`status`](crate::Controller::status) that was asked for has come.
    Status,
}

/// Why a voice ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// It played to its end.
    Finished,
    /// It was stopped, or replaced.
    Stopped,
    /// It gave way to another at a limit.
    Stolen(Bound),
    /// It was the one to give way at a limit, and never started.
    Refused(Bound),
    /// A new bank has no event of its name.
    EventRemoved,
}

/// A limit on voices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Bound {
    /// [`Event::limit`](crate::Event::limit).
    Event,
    /// [`Config::voices`](crate::Config::voices).
    Overall,
}
