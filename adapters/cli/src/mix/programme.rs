//! What is to be heard: a score, from whichever kind of file was named, and its sounds.

use std::f32::consts::SQRT_2;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, bail};
use sinew_assets::{Loader, Score, SoundFiles, SoundNews, SoundStream};
use sinew_audio::{Bank, Clip, Config, Controller, Event, Notice, Place, Sound};
use sinew_samples::sounds;

use super::Arguments;
use crate::report::complain;

/// How often `--watch` looks at the files.
pub const WATCH_PERIOD: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    BuiltIn,
    Score,
    Sound,
}

#[derive(Clone, Debug)]
pub struct Programme {
    pub score: Score,
    /// The length that was asked for.
    seconds: Option<f64>,
    pub name: String,
    kind: Kind,
}

impl Programme {
    /// Tells `watched` of each file that it reads, even if it fails.
    pub fn read(arguments: &Arguments, watched: &mut Watched) -> anyhow::Result<Self> {
        watched.refresh();
        let mut loader = Loader::from_resolver(|path| {
            watched.add(path);
            // One byte over the loader's limit, so that it refuses.
            read_start(path, (1 << 30) + 1)
        });
        let (score, kind) = match &arguments.file {
            None => (
                loader.score_from_bytes("street", include_bytes!("street.json"))?,
                Kind::BuiltIn,
            ),
            Some(file) if is_score(file) => (loader.score(file)?, Kind::Score),
            Some(file) => {
                drop(loader);
                watched.add(file);
                (bare(file)?, Kind::Sound)
            }
        };
        let name =
            (arguments.file.as_deref()).map_or("street".into(), |it| it.display().to_string());
        let events = &score.bank().events;
        let only_event = events
            .first()
            .filter(|_| score.is_empty() && events.len() == 1);
        let score = match arguments
            .event
            .clone()
            .or_else(|| Some(only_event?.name.clone()))
        {
            Some(event) => {
                score.audition(&event, &arguments.set, arguments.position.map(Place::at))?
            }
            None if score.is_empty() && !events.is_empty() => {
                let names: Vec<_> = events.iter().take(8).map(|it| &*it.name).collect();
                bail!(
                    "{name}: it has no commands, so name an --event, such as: {}",
                    names.join(", ")
                )
            }
            None => score,
        };
        let seconds = arguments.seconds.or(score.seconds());
        Ok(Self {
            score,
            seconds,
            name,
            kind,
        })
    }

    pub fn config(&self, rate: u32) -> anyhow::Result<Config> {
        let config = self.score.config(rate)?;
        // A bare sound comes out as it went in, so the limiter is kept away from it.
        Ok(if self.kind == Kind::Sound {
            config.with_ceiling(1e6)
        } else {
            config
        })
    }

    /// The frames that were asked for.
    pub fn length(&self, rate: u32) -> Option<u64> {
        self.seconds.map(|it| (it * f64::from(rate)).round() as u64)
    }

    /// Gives a mixer the bank and all its sounds.
    pub fn stock(&self, audio: &mut Controller, files: &mut SoundFiles) -> anyhow::Result<()> {
        if self.kind == Kind::BuiltIn {
            for (name, synthesise) in sounds::ALL {
                audio.load_sound(name, Sound::new(sounds::RATE, 1, &synthesise())?)?;
            }
            return Ok(audio.set_bank(self.score.bank())?);
        }
        files
            .set_bank(audio, self.score.bank())
            .with_context(|| self.name.clone())?;
        files.wait(audio);
        Ok(())
    }

    /// Whether anything can sound on after the last voice.
    pub fn has_effects(&self) -> bool {
        self.score
            .bank()
            .buses
            .iter()
            .any(|bus| !bus.effects.is_empty())
    }
}

/// What has come of the sounds, and of the voices.
#[derive(Debug, Default)]
pub struct Log {
    pub missing: Vec<String>,
    /// The frame after the last of any voice that has ended.
    pub last_end: u64,
    pub has_loaded: bool,
    pub has_status: bool,
}

impl Log {
    /// Takes the news, up to the first broken file.
    pub fn read(&mut self, audio: &mut Controller, files: &mut SoundFiles) -> anyhow::Result<()> {
        while let Some(news) = files.next_news(audio) {
            match news {
                SoundNews::Failed(error) => return Err(error.into()),
                SoundNews::Loaded(_) => self.has_loaded = true,
                SoundNews::Notice(Notice::Status) => self.has_status = true,
                SoundNews::Notice(Notice::Ended { frame, .. }) => {
                    self.last_end = self.last_end.max(frame);
                }
                SoundNews::Notice(Notice::MissingSound(name)) => {
                    complain(
                        "warning",
                        &format_args!("the sound `{name}` is missing, so it is silent"),
                    );
                    self.missing.push(name);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// The files of a score, and how they were before they were read.
#[derive(Debug, Default)]
pub struct Watched(Vec<(PathBuf, Stamp)>);

/// A file's length, its time, and how it begins. The last shows an edit of one digit within a tick
/// of the file system's clock, which can be 2 s.
type Stamp = Option<(u64, SystemTime, Vec<u8>)>;

impl Watched {
    pub fn has_changed(&self) -> bool {
        self.0.iter().any(|(path, known)| stamp(path) != *known)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }

    /// Files that are not read again stay, since a broken score may hide them for a while.
    fn refresh(&mut self) {
        self.0
            .iter_mut()
            .for_each(|(path, known)| *known = stamp(path));
    }

    fn add(&mut self, path: &Path) {
        if self.paths().all(|known| known != path) {
            self.0.push((path.into(), stamp(path)));
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    let start = read_start(path, 1 << 20).ok()?;
    Some((metadata.len(), metadata.modified().ok()?, start))
}

/// Of a regular file alone, since opening a pipe could wait for ever.
fn read_start(path: &Path, length: u64) -> std::io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// One that cannot be opened counts, so that the loader says why.
fn is_score(file: &Path) -> bool {
    file.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("json"))
        || read_start(file, 1024).map_or(true, |start| Score::recognizes(&start))
}

/// A bank whose one event plays a sound file at unity gain.
fn bare(file: &Path) -> anyhow::Result<Score> {
    let name = file.file_name().and_then(|name| name.to_str());
    let name = name.with_context(|| format!("{}: its name is not Unicode", file.display()))?;
    // The mixer shares a mono sound between the loudspeakers.
    let gain = if SoundStream::open(file)?.sound().channels() == 1 {
        SQRT_2
    } else {
        1.0
    };
    let event = Event::new(name, Clip::sample(name)).with_gain(gain);
    Ok(Score::new(file, Bank::new().with_event(event)))
}
