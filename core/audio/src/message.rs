//! All that passes between the controller and the mixer.
//!
//! Whatever owns memory is made by the controller, is never timed, and comes back as garbage.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::effects::{Tuning, Unit};
use crate::mixer::{Rig, SoundSlot, Survey, Timeline};
use crate::program::Name;
use crate::tween::Glide;
use crate::{Ending, Listener, Place, Propagation, VoiceId};

/// From a [`Controller`](crate::Controller) to its [`Mixer`](crate::Mixer). Carry them in order.
#[derive(Debug)]
pub struct Command(pub(crate) Order);

/// Its tag is a whole word, so that each copy on the way reads the pieces that the last one wrote.
#[derive(Debug)]
#[repr(u64)]
pub(crate) enum Order {
    Now(Change),
    At(u64, Change),
    Create(Creation),
    /// Gives a voice that has not started the choices that it was saved with. Unboxed, they would
    /// double the size of every command.
    Recall(VoiceId, Box<Timeline>),
    Bank(Box<Rig>),
    Sound(usize, SoundSlot),
    /// A sound's slot, a page's index, and its samples. A fed sound ignores the index.
    Samples(usize, usize, Vec<f32>),
    /// A bus's index, and an effect's.
    Tune([usize; 2], Tuning),
    Replace([usize; 2], Box<Unit>),
    Survey(Box<Survey>),
}

/// What can be timed. It names things in a way that outlives a bank.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Change {
    Voice(VoiceId, VoiceChange),
    /// With the number of voices that were made before it was asked for.
    StopAll(Glide, u64),
    Listener(Listener),
    Parameter(Name, f32, Glide),
    Volume(Name, f32, Glide),
    Mute(Name, bool),
    Snapshot(Name, f32, Glide),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum VoiceChange {
    Start(Launch),
    Stop(Glide),
    Pause(Glide),
    Resume(Glide),
    /// To a time on its timeline.
    Seek(f64),
    Volume(f32, Glide),
    Pitch(f32, Glide),
    Pan(f32, Glide),
    Parameter(Name, f32, Glide),
    Place(Place),
    Propagation(Propagation),
}

/// A voice that is yet to start. It can be changed and stopped from now on. Its place comes as a
/// change, which keeps every command small.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Creation {
    pub id: VoiceId,
    pub event: Name,
    pub seed: u64,
    pub time: f64,
    pub volume: f32,
    pub pitch: f32,
    pub pan: f32,
    pub paused: bool,
    /// It is older than this one, so no chain of them is a ring.
    pub replaces: Option<VoiceId>,
    /// How many were made before it.
    pub number: u64,
}

/// How a voice starts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub fade: Option<Glide>,
    pub cue: Option<Cue>,
}

/// The next boundary in another voice's music.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Cue {
    Beat(VoiceId),
    Bar(VoiceId),
}

/// From a [`Mixer`](crate::Mixer) to its [`Controller`](crate::Controller). Carry them in order,
/// and drop none on the audio thread: some hold memory.
#[derive(Debug)]
pub struct Report(pub(crate) News);

#[derive(Debug)]
pub(crate) enum News {
    /// The first frame that is not rendered yet.
    Clock(u64),
    Ended(VoiceId, u64, Ending),
    /// A sound's slot, and a page's index.
    PageWanted(usize, usize),
    Survey(Box<Survey>),
    Garbage(Garbage),
}

#[derive(Debug)]
#[expect(dead_code, reason = "it is carried only to be dropped")]
pub(crate) enum Garbage {
    Timeline(Box<Timeline>),
    Bank(Box<Rig>),
    Sound(SoundSlot),
    Samples(Vec<f32>),
    Effect(Box<Unit>),
}

/// The reports that wait in the mixer. It never grows, and never loses one.
#[derive(Debug)]
pub(crate) struct Outbox(VecDeque<News>);

impl Outbox {
    /// With this many waiting, whatever can be put off is.
    const BUSY: usize = 1024;

    /// What cannot be put off is one ending for each handle, and what the last command left.
    pub fn new(handles: usize) -> Self {
        Self(VecDeque::with_capacity(handles + Self::BUSY + 8))
    }

    #[inline]
    pub fn room(&self) -> usize {
        Self::BUSY.saturating_sub(self.0.len())
    }

    pub fn push(&mut self, news: News) {
        self.0.push_back(news);
    }

    pub fn discard(&mut self, garbage: Option<Garbage>) {
        self.0.extend(garbage.map(News::Garbage));
    }

    pub fn pop(&mut self) -> Option<News> {
        self.0.pop_front()
    }
}
