//! `sinew replay`: plays a recording of the sample game again. `sinew record` has bots make one.

use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, value_parser};
use serde::Serialize;
use sinew_replicate::{Error, Recording, ReplayError};
use sinew_samples::game::{Game, server_config};

use crate::destination::Destination;
use crate::game::{Troupe, load_level, load_level_and_inputs};
use crate::report::progress;

#[derive(Debug, Args)]
pub struct Replay {
    /// A recording of the sample game
    file: PathBuf,
    /// The OBJ, glTF or GLB level that it was played on [default: the village]
    #[arg(long, value_name = "F")]
    level: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Record {
    /// Where the recording goes
    #[arg(long, value_name = "F")]
    out: PathBuf,
    /// The OBJ, glTF or GLB level that it is played on [default: the village]
    #[arg(long, value_name = "F")]
    level: Option<PathBuf>,
    /// How many ticks to play, at 60 Hz
    #[arg(
        long,
        value_name = "N",
        default_value_t = 600,
        allow_negative_numbers = true
    )]
    ticks: u32,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u64).range(..=64))]
    bots: u64,
    /// The seed of their network, which has a round trip of 150 ms, jitter and 5% loss
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    seed: u64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    ticks: u64,
    hash: String,
}

impl Report {
    fn new(recording: &Recording, hash: u64) -> Self {
        let (ticks, hash) = (recording.ticks(), format!("{hash:016x}"));
        Self { ticks, hash }
    }
}

pub fn replay(arguments: &Replay) -> anyhow::Result<Report> {
    let level = load_level(arguments.level.as_deref())?;
    let play = || -> anyhow::Result<_> {
        anyhow::ensure!(arguments.file.metadata()?.is_file(), "it is not a file");
        let recording = Recording::load(&std::fs::read(&arguments.file)?)?;
        let bar = progress("replaying", recording.ticks());
        let replayed = match recording.replay(Game::start(&level), |_, _| bar.inc(1)) {
            Err(ReplayError::Start(Error::Level)) => {
                anyhow::bail!("it was played on another level: name that with --level")
            }
            replayed => replayed?,
        };
        Ok(Report::new(&recording, replayed.hash))
    };
    play().with_context(|| arguments.file.display().to_string())
}

pub fn record(arguments: &Record) -> anyhow::Result<Report> {
    let (level, inputs) = load_level_and_inputs(arguments.level.as_deref())?;
    let destination = Destination::new(&arguments.out, &inputs)?;
    destination.spare_all_but_recordings()?;
    let mut troupe = Troupe::new(
        &level,
        server_config().with_records(true),
        arguments.seed,
        (150, 0.05),
    )?;
    (1..=arguments.bots).try_for_each(|id| troupe.join(id))?;
    let bar = progress("playing", arguments.ticks.into());
    for _ in 0..arguments.ticks {
        troupe.serve();
        troupe.play(true);
        bar.inc(1);
    }
    let party = &troupe.party;
    let recording = party.server.recording().context("nothing was recorded")?;
    destination.write(&recording.save()?)?;
    Ok(Report::new(recording, party.server.hash()))
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "{} ticks, ending in hash {}",
            self.ticks, self.hash
        )
    }
}
