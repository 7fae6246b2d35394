//! `sinew mix --out`: renders as fast as it can into a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use sinew_assets::{Performance, SoundFiles};
use sinew_audio::{BLOCK, Engine, LATENCY};

use super::programme::{Log, Programme, WATCH_PERIOD, Watched};
use super::{Arguments, MAX_TAIL, QUIET, Report};
use crate::destination::Destination;
use crate::report::{Format, complain, progress};

/// The most frames in a WAV file, whose sizes have 32 bits.
const MAX_FRAMES: u64 = (u32::MAX as u64 - 1024) / 8;

/// A tail is over after this many seconds of quiet, which is more than the longest delay.
const HUSH: u64 = 11;

/// A seek in a stream takes a block or two. So only what is longer than this, in seconds, is one.
const WHOLE_SECONDS: f64 = 300.0;

/// A mixer and its sounds.
struct Studio {
    audio: Engine,
    files: SoundFiles,
}

pub fn render(arguments: &Arguments, out: &Path, format: Format) -> anyhow::Result<()> {
    let mut watched = Watched::default();
    loop {
        let mut studio = None;
        let report = once(arguments, out, &mut watched, &mut studio);
        match report.and_then(|report| format.print(&report)) {
            result if !arguments.watch => return result,
            Err(error) => complain("error", &error),
            Ok(()) => {}
        }
        while !watched.has_changed() && !studio.as_mut().is_some_and(Studio::has_new_sounds) {
            std::thread::sleep(WATCH_PERIOD);
        }
    }
}

fn once(
    arguments: &Arguments,
    out: &Path,
    watched: &mut Watched,
    studio: &mut Option<Studio>,
) -> anyhow::Result<Report> {
    let (programme, rate) = (Programme::read(arguments, watched)?, arguments.rate);
    let length = programme.length(rate);
    if length.is_none()
        && let Some(index) = programme.score.endless_command()
    {
        let cause = match &arguments.event {
            Some(event) => format!("`{event}` loops"),
            None => format!("commands[{index}] starts a loop or a pause that nothing ends"),
        };
        bail!(
            "{}: {cause}, so give a length with --seconds",
            programme.name
        );
    }
    check_length(length.unwrap_or(0), || out.display().to_string())?;
    let studio = studio.insert(Studio {
        audio: Engine::new(programme.config(rate)?)?,
        files: SoundFiles::new(programme.score.folder())?.with_streaming_above(WHOLE_SECONDS),
    });
    programme.stock(&mut studio.audio, &mut studio.files)?;
    let mut log = Log::default();
    if let Err(error) = log.read(&mut studio.audio, &mut studio.files) {
        // What else has come is not a change.
        while studio.files.next_news(&mut studio.audio).is_some() {}
        return Err(error);
    }
    let inputs: Vec<_> = watched
        .paths()
        .chain(studio.files.paths())
        .map(PathBuf::from)
        .collect();
    let destination = Destination::new(out, &inputs)?;
    let (frames, peak) = destination.write_with(|file| {
        let mut tape = Tape::new(file, rate, &destination)?;
        studio.record(&programme, length, &mut tape, &mut log)?;
        destination.explain(tape.writer.finalize())?;
        Ok((tape.frames, tape.peak))
    })?;
    let seconds = frames as f64 / f64::from(rate);
    Ok(Report {
        frames,
        peak,
        rate,
        seconds,
        missing: log.missing,
        out: Some(destination.name()),
    })
}

fn check_length(frames: u64, name: impl Fn() -> String) -> anyhow::Result<()> {
    ensure!(
        frames <= MAX_FRAMES,
        "{}: a WAV file holds at most {MAX_FRAMES} frames",
        name()
    );
    Ok(())
}

impl Studio {
    fn record(
        &mut self,
        programme: &Programme,
        length: Option<u64>,
        tape: &mut Tape,
        log: &mut Log,
    ) -> anyhow::Result<()> {
        let rate = u64::from(self.audio.config().rate);
        let has_effects = programme.has_effects();
        let hush = if has_effects { HUSH * rate } else { 0 };
        let mut performance = Performance::new(&programme.score, 0);
        let bar = progress("mixing", length.unwrap_or(0));
        // The frames after the last voice has ended. They count only if something loud follows.
        let mut held = Vec::new();
        let mut end = None;
        let mut block = [0.0; 2 * BLOCK];
        loop {
            performance.advance(&mut self.audio, (BLOCK + LATENCY) as u64)?;
            self.files.wait(&mut self.audio);
            self.audio.render(&mut block);
            log.read(&mut self.audio, &mut self.files)?;
            if let Some(length) = length {
                let left = usize::try_from(length - tape.frames).unwrap_or(BLOCK);
                tape.write(&block[..2 * left.min(BLOCK)])?;
                bar.set_position(tape.frames);
                if tape.frames == length {
                    return Ok(());
                }
                continue;
            }
            held.extend(block);
            let made = tape.frames + held.len() as u64 / 2;
            if end.is_none() && performance.is_over(&self.audio) {
                let last_command = (programme.score.last_time() * rate as f64).round() as u64;
                end = Some(log.last_end.max(last_command).max(tape.frames));
            }
            let is_loud = |frame: &[f32]| frame.iter().any(|sample| sample.abs() > QUIET);
            let due = match end {
                // A voice's notice can come a block or two after its end.
                None => made.saturating_sub(4 * BLOCK as u64),
                Some(end) => {
                    let loud = block.chunks(2).rposition(is_loud).filter(|_| has_effects);
                    loud.map_or(end, |at| end.max(made - (BLOCK - 1 - at) as u64))
                        .min(made)
                }
            };
            let count = 2 * due.saturating_sub(tape.frames) as usize;
            tape.write(&held[..count])?;
            held.drain(..count);
            if end.is_some_and(|end| {
                made >= end.max(tape.frames) + hush || made >= end + MAX_TAIL * rate
            }) {
                return Ok(());
            }
        }
    }

    fn has_new_sounds(&mut self) -> bool {
        self.files.reload_changed();
        self.files.wait(&mut self.audio);
        let mut log = Log::default();
        log.read(&mut self.audio, &mut self.files).is_err() || log.has_loaded
    }
}

/// The file that is being written.
struct Tape<'a> {
    writer: WavWriter<BufWriter<&'a mut File>>,
    destination: &'a Destination,
    frames: u64,
    peak: f32,
}

impl<'a> Tape<'a> {
    fn new(file: &'a mut File, rate: u32, destination: &'a Destination) -> anyhow::Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: rate,
            bits_per_sample: 32,
            sample_format: SampleFormat::Float,
        };
        let writer = destination.explain(WavWriter::new(BufWriter::new(file), spec))?;
        Ok(Self {
            writer,
            destination,
            frames: 0,
            peak: 0.0,
        })
    }

    fn write(&mut self, samples: &[f32]) -> anyhow::Result<()> {
        self.frames += samples.len() as u64 / 2;
        check_length(self.frames, || self.destination.name())?;
        self.peak = samples
            .iter()
            .fold(self.peak, |peak, sample| peak.max(sample.abs()));
        self.destination.explain(
            samples
                .iter()
                .try_for_each(|&it| self.writer.write_sample(it)),
        )
    }
}
