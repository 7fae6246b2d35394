//! A score: a bank, and commands with their times.

mod format;
mod performance;
mod rehearsal;
mod stage;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::IgnoredAny;
use sinew_audio::{Bank, Config, Layout, Place};

use super::sofa::Head;
use super::{in_file, read_bank};
use crate::json::{self, TextOr};
use crate::loader::{Load, folder_of};
use crate::spelling::unknown;
use crate::{Cause, Error, text};
use format::{Action, Command, Document, Play};
use rehearsal::{MAX_SECONDS, rehearse};

pub use performance::Performance;

/// A bank and timed commands, which have all been checked against it. A [`Performance`] plays it.
#[derive(Clone, Debug)]
pub struct Score {
    file: PathBuf,
    folder: PathBuf,
    bank: Arc<Bank>,
    /// In order of time, each with its index in the file.
    commands: Arc<[(usize, Command)]>,
    is_audition: bool,
    seconds: Option<f64>,
    endless: Option<usize>,
    seed: u64,
    is_binaural: bool,
    head: Option<(PathBuf, Arc<Head>)>,
}

impl Score {
    /// A score with no commands, whose sounds are beside `file`. That also goes into errors.
    pub fn new(file: impl Into<PathBuf>, bank: Bank) -> Self {
        let file = file.into();
        Self {
            folder: folder_of(&file).into(),
            file,
            bank: bank.into(),
            commands: Arc::default(),
            is_audition: false,
            seconds: None,
            endless: None,
            seed: 0,
            is_binaural: false,
            head: None,
        }
    }

    /// Whether a file that begins so is a score or a bank, and not a sound.
    pub fn recognizes(start: &[u8]) -> bool {
        Bank::recognizes(start) || text::decode(start).trim_ascii_start().starts_with(b"{")
    }

    /// This score with one command in place of its own: to play an event, with these parameters.
    /// The other events leave the bank, so that their sounds need not be loaded.
    ///
    /// # Errors
    ///
    /// If a name is not in the bank, or a number is out of range.
    pub fn audition(
        self,
        event: &str,
        parameters: &[(String, f32)],
        place: Option<Place>,
    ) -> Result<Self, Error> {
        let name = event;
        let (event, parameters) = (event.into(), parameters.iter().cloned().collect());
        let play = Play {
            event,
            place,
            parameters,
            ..Play::default()
        };
        let commands = [(
            0,
            Command {
                at: 0.0,
                action: Action::Play(play.into()),
            },
        )]
        .into();
        let mut score = Self {
            commands,
            is_audition: true,
            seconds: None,
            ..self
        }
        .rehearsed()?;
        Arc::make_mut(&mut score.bank)
            .events
            .retain(|it| it.name == name);
        Ok(score)
    }

    /// What it plays from.
    pub fn bank(&self) -> &Bank {
        &self.bank
    }

    /// Where the bank's sounds are: the folder of the file that holds the bank.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether it has no commands.
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    /// Its length, if it states one.
    pub fn seconds(&self) -> Option<f64> {
        self.seconds
    }

    /// The time of its last command, in seconds.
    pub fn last_time(&self) -> f64 {
        self.commands.last().map_or(0.0, |it| it.1.at)
    }

    /// The index of a command that starts a loop that nothing stops, or a pause that nothing ends.
    pub fn endless_command(&self) -> Option<usize> {
        self.endless
    }

    /// Whether another score differs from it in nothing but the bank.
    #[doc(hidden)]
    pub fn is_same_but_for_bank(&self, other: &Self) -> bool {
        (
            &self.folder,
            &self.commands,
            self.seconds,
            self.seed,
            self.is_binaural,
            &self.head,
        ) == (
            &other.folder,
            &other.commands,
            other.seconds,
            other.seed,
            other.is_binaural,
            &other.head,
        )
    }

    /// The settings of a mixer for it.
    ///
    /// # Errors
    ///
    /// If its head is silent or has numbers out of range, or cannot be brought to this rate.
    pub fn config(&self, rate: u32) -> Result<Config, Error> {
        let layout = if self.is_binaural {
            Layout::Binaural
        } else {
            Layout::Stereo
        };
        let config = Config::default()
            .with_rate(rate)
            .with_seed(self.seed)
            .with_layout(layout);
        let Some((path, head)) = &self.head else {
            return Ok(config);
        };
        let hrtf = head.at_rate(rate).map_err(|error| in_file(error, path))?;
        Ok(config.with_hrtf(hrtf.into()))
    }

    fn rehearsed(mut self) -> Result<Self, Error> {
        self.endless = rehearse(&self)?;
        Ok(self)
    }

    fn error(&self, cause: impl Into<Cause>) -> Error {
        in_file(cause, &self.file)
    }

    fn fault(&self, index: usize, cause: Cause) -> Error {
        if self.is_audition {
            return self.error(cause);
        }
        cause
            .at_element(format!("commands[{index}]"))
            .in_file(&self.file)
    }

    /// The mixer's refusal of a command, with the nearest name if one is unknown.
    fn refusal(&self, index: usize, error: sinew_audio::Error) -> Error {
        let sinew_audio::Error::Unknown { what: kind, name } = &error else {
            return self.fault(index, error.into());
        };
        let Bank {
            events,
            buses,
            parameters,
            snapshots,
            ..
        } = &*self.bank;
        let known: Vec<&str> = match *kind {
            "event" => events.iter().map(|it| &*it.name).collect(),
            "bus" => buses
                .iter()
                .map(|it| &*it.name)
                .chain([sinew_audio::MASTER])
                .collect(),
            "parameter" => parameters.iter().map(|it| &*it.name).collect(),
            "snapshot" => snapshots.iter().map(|it| &*it.name).collect(),
            _ => return self.fault(index, error.into()),
        };
        self.fault(index, unknown(kind, name, known))
    }
}

pub(super) fn read(load: &mut Load, path: &Path, bytes: &[u8]) -> Result<Score, Error> {
    if is_bank(bytes)? {
        return Ok(Score::new(path, read_bank(bytes)?));
    }
    let document: Document = json::parse(bytes)?;
    if document
        .seconds
        .is_some_and(|it| !(0.0..=MAX_SECONDS).contains(&it))
    {
        return Err(
            Cause::Malformed(format!("it must be from 0 to {MAX_SECONDS}")).at_element("seconds"),
        );
    }
    let (folder, bank) = match document.bank {
        TextOr::Text(name) => load.referenced(path, &name, |_, path, bytes| {
            Ok((folder_of(path).into(), read_bank(&bytes)?))
        }),
        TextOr::Object(bank) => bank
            .validate()
            .map(|()| (folder_of(path).into(), bank))
            .map_err(Cause::Audio),
    }
    .map_err(|cause| cause.at_element("bank"))?;
    let head = document.hrtf.map(|name| {
        load.referenced(path, &name, |_, path, bytes| {
            Ok((path.into(), Head::read(&bytes)?.into()))
        })
    });
    let head = head.transpose().map_err(|cause| cause.at_element("hrtf"))?;
    let mut commands: Vec<_> = document.commands.into_iter().enumerate().collect();
    commands.sort_by(|a, b| a.1.at.total_cmp(&b.1.at));
    let score = Score {
        folder,
        commands: commands.into(),
        seconds: document.seconds,
        seed: document.seed,
        is_binaural: document.binaural || head.is_some(),
        head,
        ..Score::new(path, bank)
    };
    score.rehearsed()
}

fn is_bank(bytes: &[u8]) -> Result<bool, Error> {
    if Bank::recognizes(bytes) {
        return Ok(true);
    }
    #[expect(
        clippy::zero_sized_map_values,
        reason = "serde reads an object as a map"
    )]
    let keys: BTreeMap<String, IgnoredAny> = json::parse(bytes)?;
    let has = |names: &[&str]| names.iter().any(|&name| keys.contains_key(name));
    if has(&["commands"]) && has(&["events"]) {
        return Err(Cause::malformed("a score has these within `bank`").at_element("events"));
    }
    Ok(!has(&["bank", "commands"]))
}
