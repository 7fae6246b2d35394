//! Keeps a mixer supplied with the sounds in a folder, without ever making the game wait.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use sinew_audio::{Bank, Controller, Notice};

use super::in_file;
use super::worker::{self, Decoded, Letter, Outcome, SharedStream, Stamp, Work};
use crate::{Error, Limits};

/// The most news that wait to be polled. Beyond it, the oldest are lost.
const MAX_BACKLOG: usize = 1 << 18;

/// What [`SoundFiles::next_news`] has to tell.
#[derive(Debug)]
#[non_exhaustive]
pub enum SoundNews {
    /// One of the mixer's notices that is not about a page of these files.
    Notice(Notice),
    /// The sound of this name is ready, for the first time or anew.
    Loaded(String),
    /// A file is broken. What was loaded under its name stays. A stream is silent where it is broken.
    Failed(Error),
}

#[derive(Debug, Default)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each is independent of the others"
)]
struct Entry {
    serial: u64,
    is_response: bool,
    is_from_bank: bool,
    is_pending: bool,
    is_loaded: bool,
    /// A stream tells of its first broken page alone.
    has_failed: bool,
    stamp: Option<Stamp>,
    stream: Option<SharedStream>,
}

/// Loads and streams the sounds in a folder on two threads, so that no load holds up a stream.
///
/// A sound's name is its path from the folder. `.wav`, `.ogg`, `.flac` or `.mp3` may be left off.
/// Give every call the same controller, and drain [`next_news`](Self::next_news) in each frame.
#[derive(Debug)]
pub struct SoundFiles {
    folder: PathBuf,
    limits: Limits,
    whole_seconds: f64,
    entries: BTreeMap<String, Entry>,
    serial: u64,
    loads: Sender<Letter<Work>>,
    pages: Sender<Letter<Work>>,
    outcomes: Receiver<Letter<Outcome>>,
    unanswered: usize,
    news: VecDeque<SoundNews>,
}

impl SoundFiles {
    /// Starts its threads, which end when it is dropped.
    ///
    /// # Errors
    ///
    /// If they cannot be started.
    pub fn new(folder: impl Into<PathBuf>) -> io::Result<Self> {
        let (sender, outcomes) = channel();
        Ok(Self {
            folder: folder.into(),
            limits: Limits::default(),
            whole_seconds: 20.0,
            entries: BTreeMap::new(),
            serial: 0,
            loads: worker::spawn("sinew-sound-loads", sender.clone())?,
            pages: worker::spawn("sinew-sound-pages", sender)?,
            outcomes,
            unanswered: 0,
            news: VecDeque::new(),
        })
    }

    /// Streams the sounds that are longer than this: 20 s by default. A bank's impulse responses
    /// never are.
    #[must_use]
    pub fn with_streaming_above(self, seconds: f64) -> Self {
        Self {
            whole_seconds: seconds,
            ..self
        }
    }

    /// Sets the limit on each sound that is decoded whole.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Begins to load a sound, unless that was done before. It can be played at once: its voices wait.
    ///
    /// # Errors
    ///
    /// As [`Controller::expect_sound`].
    pub fn load(&mut self, audio: &mut Controller, name: &str) -> Result<(), sinew_audio::Error> {
        self.want(audio, name, false)?.is_from_bank = false;
        Ok(())
    }

    /// Removes a sound that it has loaded, or is loading, from the mixer.
    pub fn unload(&mut self, audio: &mut Controller, name: &str) {
        let entry = self.entries.remove(name);
        if entry.is_some_and(|entry| entry.is_loaded || audio.is_expected(name)) {
            // It fails only if the mixer takes no commands.
            let _ = audio.unload_sound(name);
        }
    }

    /// Sets a bank, begins to load its sounds, and unloads those that only the last bank needed.
    /// A name that has no file keeps the sound that you gave it yourself, if any.
    ///
    /// # Errors
    ///
    /// As [`Controller::set_bank`]. The old bank and its sounds then stay.
    pub fn set_bank(
        &mut self,
        audio: &mut Controller,
        bank: &Bank,
    ) -> Result<(), sinew_audio::Error> {
        audio.set_bank(bank)?;
        let names = bank.sounds();
        let is_left = |(name, entry): &(&String, &Entry)| {
            entry.is_from_bank && names.binary_search(&name.as_str()).is_err()
        };
        let left: Vec<_> = self
            .entries
            .iter()
            .filter(is_left)
            .map(|it| it.0.clone())
            .collect();
        for name in left {
            self.unload(audio, &name);
        }
        let responses: BTreeSet<_> = bank.responses().collect();
        for name in names {
            self.want(audio, name, responses.contains(name))?;
        }
        Ok(())
    }

    /// Looks, on its thread, for files that have changed or appeared, and loads them.
    pub fn reload_changed(&mut self) {
        let idle = self.entries.iter().filter(|it| !it.1.is_pending);
        for name in idle.map(|it| it.0.clone()).collect::<Vec<_>>() {
            self.request(name);
        }
    }

    /// Gives the mixer what has been decoded, and takes its requests for pages. Call it until it
    /// gives `None`, in place of [`Controller::next_notice`].
    pub fn next_news(&mut self, audio: &mut Controller) -> Option<SoundNews> {
        if self.news.is_empty() {
            while let Ok(letter) = self.outcomes.try_recv() {
                self.deliver(audio, letter);
            }
            self.take_notices(audio);
        }
        self.news.pop_front()
    }

    /// Waits until the mixer has all that was asked for: on a loading screen, or between the blocks
    /// of a render that is not in real time. The news are kept for [`next_news`](Self::next_news).
    pub fn wait(&mut self, audio: &mut Controller) {
        self.take_notices(audio);
        while self.unanswered > 0
            && let Ok(letter) = self.outcomes.recv()
        {
            self.deliver(audio, letter);
            self.take_notices(audio);
        }
    }

    /// The files that have been found, broken ones included.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.entries
            .values()
            .filter_map(|entry| Some(entry.stamp.as_ref()?.path.as_path()))
    }

    fn want(
        &mut self,
        audio: &mut Controller,
        name: &str,
        is_response: bool,
    ) -> Result<&mut Entry, sinew_audio::Error> {
        let old = self.entries.get(name);
        if old.is_none_or(|old| is_response && !old.is_response) {
            audio.expect_sound(name)?;
            let entry = self.entries.entry(name.into()).or_insert(Entry {
                is_from_bank: true,
                ..Entry::default()
            });
            self.serial += 1;
            (entry.serial, entry.is_response, entry.stamp) = (self.serial, is_response, None);
            self.request(name.into());
        }
        Ok(self.entries.entry(name.into()).or_default())
    }

    fn request(&mut self, name: String) {
        let Some(entry) = self.entries.get_mut(&name) else {
            return;
        };
        entry.is_pending = true;
        let body = Work::Load {
            folder: self.folder.clone(),
            known: entry.stamp.clone(),
            whole_seconds: if entry.is_response {
                f64::INFINITY
            } else {
                self.whole_seconds
            },
            bytes: self.limits.bytes,
        };
        let serial = entry.serial;
        self.unanswered += usize::from(self.loads.send(Letter { name, serial, body }).is_ok());
    }

    fn take_notices(&mut self, audio: &mut Controller) {
        while let Some(notice) = audio.next_notice() {
            if let Notice::PageWanted { sound, page, .. } = &notice
                && let Some(Entry {
                    stream: Some(stream),
                    serial,
                    ..
                }) = self.entries.get(sound)
            {
                let (name, serial, body) =
                    (sound.clone(), *serial, Work::Page(stream.clone(), *page));
                self.unanswered +=
                    usize::from(self.pages.send(Letter { name, serial, body }).is_ok());
            } else {
                self.tell(SoundNews::Notice(notice));
            }
        }
    }

    fn deliver(&mut self, audio: &mut Controller, letter: Letter<Outcome>) {
        self.unanswered -= 1;
        let Letter { name, serial, body } = letter;
        let Some(entry) = self.entries.get_mut(&name) else {
            return;
        };
        let news = match body {
            Outcome::Page(stream, page, samples, error) => {
                let is_current = entry
                    .stream
                    .as_ref()
                    .is_some_and(|it| Arc::ptr_eq(it, &stream));
                if !is_current || samples.is_empty() {
                    return;
                }
                entry.supply(audio, &name, page, samples, error)
            }
            _ if entry.serial != serial => return,
            Outcome::Nothing => entry.settle(audio, &name, None),
            Outcome::Loaded(stamp, decoded) => entry.settle(audio, &name, Some((stamp, decoded))),
        };
        if let Some(news) = news {
            self.tell(news);
        }
    }

    fn tell(&mut self, news: SoundNews) {
        if self.news.len() == MAX_BACKLOG {
            self.news.pop_front();
        }
        self.news.push_back(news);
    }
}

impl Entry {
    /// Ends a load.
    fn settle(
        &mut self,
        audio: &mut Controller,
        name: &str,
        found: Option<(Stamp, Result<Decoded, Error>)>,
    ) -> Option<SoundNews> {
        self.is_pending = false;
        let news = found.map(|(stamp, decoded)| {
            let path = &self.stamp.insert(stamp).path;
            let stream = decoded.and_then(|Decoded { sound, stream }| {
                audio
                    .load_sound(name, sound)
                    .map_err(|error| in_file(error, path))?;
                Ok(stream)
            });
            stream.map_or_else(SoundNews::Failed, |stream| {
                self.has_failed = false;
                self.stream = stream.map(|(stream, first)| {
                    // The mixer asks for it too, and a refusal is told then.
                    let _ = audio.supply_page(name, 0, first);
                    stream
                });
                self.is_loaded = true;
                SoundNews::Loaded(name.into())
            })
        });
        if audio.is_expected(name) {
            // It fails only if the mixer takes no commands.
            let _ = audio.unload_sound(name);
        }
        news
    }

    fn supply(
        &mut self,
        audio: &mut Controller,
        name: &str,
        page: usize,
        samples: Vec<f32>,
        mut error: Option<Error>,
    ) -> Option<SoundNews> {
        let length = samples.len();
        if let Err(refused) = audio.supply_page(name, page, samples) {
            // A file of floats may hold NaN, and the voice would wait for that page for ever.
            let _ = audio.supply_page(name, page, vec![0.0; length]);
            error = self.stamp.as_ref().map(|it| in_file(refused, &it.path));
        }
        let error = error.filter(|_| !std::mem::replace(&mut self.has_failed, true));
        error.map(SoundNews::Failed)
    }
}
