//! `sinew mix --play`: plays on a sound device, and takes up edits as they are saved.

use std::time::{Duration, Instant};

use sinew_assets::{Performance, SoundFiles};
use sinew_audio::MASTER;
use sinew_cpal::{DeviceConfig, DeviceEvent, Output};

use super::programme::{Log, Programme, WATCH_PERIOD, Watched};
use super::{Arguments, MAX_TAIL, QUIET, Report};
use crate::report::{Format, complain};

/// The time between updates, and so between the steps of what moves.
const PERIOD: Duration = Duration::from_millis(5);

/// A tail is over after this many seconds of quiet. An echo that is later is not waited for.
const HUSH: u64 = 2;

pub fn play(arguments: &Arguments, format: Format) -> anyhow::Result<()> {
    let mut watched = Watched::default();
    let mut player = Player::open(arguments, Programme::read(arguments, &mut watched)?)?;
    let mut looked = Instant::now();
    loop {
        match player.update() {
            Ok(Some(report)) if !arguments.watch => {
                std::thread::sleep(player.audio.latency());
                return format.print(&report);
            }
            Ok(Some(report)) => format.print(&report)?,
            Ok(None) => {}
            Err(error) if arguments.watch => complain("error", &error),
            Err(error) => return Err(error),
        }
        if arguments.watch && looked.elapsed() >= WATCH_PERIOD {
            looked = Instant::now();
            player.files.reload_changed();
            if watched.has_changed() {
                match Programme::read(arguments, &mut watched) {
                    Ok(new) if new.score.is_same_but_for_bank(&player.programme.score) => {
                        player
                            .change_bank(new)
                            .unwrap_or_else(|error| complain("error", &error));
                    }
                    Ok(new) => {
                        // Some devices take one stream at a time.
                        let old = player.programme.clone();
                        drop(player);
                        player = Player::open(arguments, new).or_else(|error| {
                            complain("error", &error);
                            Player::open(arguments, old)
                        })?;
                    }
                    Err(error) => complain("error", &error),
                }
            }
        }
        std::thread::sleep(PERIOD);
    }
}

struct Player {
    audio: Output,
    files: SoundFiles,
    programme: Programme,
    log: Log,
    /// `None` once it is over.
    take: Option<Take>,
    is_stale: bool,
}

/// One time through the score.
struct Take {
    performance: Performance,
    start: u64,
    /// The last frame at which anything was heard.
    heard: u64,
    peak: f32,
}

impl Player {
    fn open(arguments: &Arguments, programme: Programme) -> anyhow::Result<Self> {
        let mut options = DeviceConfig::default();
        options.device.clone_from(&arguments.device);
        let mut audio = Output::open_with(programme.config(arguments.rate)?, options)?;
        let mut files = SoundFiles::new(programme.score.folder())?;
        programme.stock(&mut audio, &mut files)?;
        Ok(Self {
            audio,
            files,
            programme,
            log: Log::default(),
            take: None,
            is_stale: true,
        })
    }

    /// A loop goes on through the new bank. Anything else starts again.
    fn change_bank(&mut self, programme: Programme) -> anyhow::Result<()> {
        programme.stock(&mut self.audio, &mut self.files)?;
        self.is_stale |= [&self.programme, &programme]
            .iter()
            .any(|it| it.score.endless_command().is_none());
        self.programme = programme;
        self.log.has_loaded = true;
        Ok(())
    }

    /// Gives a report when a take has just ended.
    fn update(&mut self) -> anyhow::Result<Option<Report>> {
        let report = self.advance()?;
        self.audio.update();
        while let Some(event) = self.audio.next_device_event() {
            if let DeviceEvent::Lost(error) = event {
                complain("warning", &error);
            }
        }
        Ok(report)
    }

    fn advance(&mut self) -> anyhow::Result<Option<Report>> {
        self.log.read(&mut self.audio, &mut self.files)?;
        let (now, rate) = (self.audio.frame(), self.audio.config().rate);
        let second = u64::from(rate);
        let is_looping = self.take.is_some() && self.programme.score.endless_command().is_some();
        let has_loaded = std::mem::take(&mut self.log.has_loaded);
        if std::mem::take(&mut self.is_stale) || (has_loaded && !is_looping) {
            self.audio.stop_all(0.0)?;
            // Once the mixer runs, the first commands need time to reach it.
            let start = if now == 0 { 0 } else { now + second / 4 };
            let performance = Performance::new(&self.programme.score, start);
            self.take = Some(Take {
                performance,
                start,
                heard: start,
                peak: 0.0,
            });
            self.audio.request_status()?;
        }
        let Some(take) = &mut self.take else {
            return Ok(None);
        };
        take.performance.advance(&mut self.audio, second / 2)?;
        let has_status = std::mem::take(&mut self.log.has_status);
        let Some(status) = self.audio.status().filter(|_| has_status) else {
            return Ok(None);
        };
        // The clock may be far ahead of the status, and what lies between has not been measured.
        let measured = status.frame();
        let is_over = take.performance.is_over(&self.audio) && measured >= self.log.last_end;
        let master = status.buses().find(|bus| bus.name == MASTER);
        let peak = master
            .map_or(0.0, |master| master.peak)
            .min(self.audio.config().ceiling);
        take.peak = take.peak.max(peak);
        if !is_over || peak > QUIET {
            take.heard = measured.max(take.start);
        }
        let hush = if self.programme.has_effects() {
            HUSH * second
        } else {
            0
        };
        let end = match self.programme.length(rate) {
            Some(length) => take.start + length,
            None if is_over => {
                (take.heard + hush).min(self.log.last_end.max(take.start) + MAX_TAIL * second)
            }
            None => u64::MAX,
        };
        if measured < end {
            self.audio.request_status()?;
            return Ok(None);
        }
        let (frames, peak) = (end - take.start, take.peak);
        self.take = None;
        self.audio.stop_all(0.0)?;
        let (seconds, missing) = (frames as f64 / f64::from(rate), self.log.missing.clone());
        Ok(Some(Report {
            frames,
            peak,
            rate,
            seconds,
            missing,
            out: None,
        }))
    }
}
