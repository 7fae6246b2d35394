//! Writes the world and the recording from time to time, on another thread, so that no tick waits for
//! the disk.

mod files;
mod save;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

pub use files::{folder_of, read_small};
pub use save::SaveFile;
use sinew_replicate::{Recording, Server, Simulation};
use sinew_udp::Clock;
use tracing::{debug, error, info, warn};

use crate::game::Saver;
use crate::metrics::Metrics;
use crate::{Config, Control, Error, lock};

pub struct Store<S> {
    save: Option<(Arc<SaveFile>, Saver<S>)>,
    recording: Option<PathBuf>,
    max_recording_bytes: usize,
    /// A recording that has reached its limit, until it is on disk.
    ended: Arc<Mutex<Option<Recording>>>,
    interval: Duration,
    due: Duration,
    writer: Option<JoinHandle<Result<(), Error>>>,
    metrics: Arc<Mutex<Metrics>>,
}

impl<S: Simulation> Store<S> {
    pub fn new(
        config: &Config,
        save: Option<(SaveFile, Saver<S>)>,
        metrics: Arc<Mutex<Metrics>>,
        now: Duration,
    ) -> Result<Self, Error> {
        let interval = Duration::from_secs(config.save.every_seconds.into());
        let folder = config.recording.folder.as_deref();
        Ok(Self {
            save: save.map(|(file, saver)| (Arc::new(file), saver)),
            recording: folder.map(|it| name_recording(it, now)).transpose()?,
            max_recording_bytes: (config.recording.max_megabytes as usize) << 20,
            ended: Arc::default(),
            interval,
            due: now + interval,
            writer: None,
            metrics,
        })
    }

    /// The save's file and the recording's.
    pub fn paths(&self) -> [Option<PathBuf>; 2] {
        let save = self.save.as_ref().map(|(file, _)| file.path.clone());
        [save, self.recording.clone()]
    }

    /// Begins a write if one is due, and none is under way.
    pub fn tend(&mut self, server: &mut Server<S>, control: &Control, now: Duration) {
        if server.recording().map_or(0, Recording::memory) > self.max_recording_bytes {
            let tick = server.tick();
            warn!(tick, "the recording ends, at `recording.max_megabytes`");
            *lock(&self.ended) = server.take_recording();
            control.save();
        }
        let is_idle = self.writer.as_ref().is_none_or(JoinHandle::is_finished);
        if is_idle && (control.take_save() || now >= self.due) {
            self.due = now + self.interval;
            let thread = std::thread::Builder::new().name("sinew-store".into());
            match thread.spawn(self.prepare(server)) {
                Ok(writer) => self.writer = Some(writer),
                Err(cause) => report(&self.metrics, &Error::System(cause)),
            }
        }
    }

    /// Writes for the last time, on this thread.
    pub fn finish(&mut self, server: &Server<S>) -> Result<(), Error> {
        let _ = self.writer.take().map(JoinHandle::join);
        self.prepare(server)()?;
        if let Some((file, _)) = &self.save {
            info!(file = &*file.path.to_string_lossy(), "saved the world");
        }
        Ok(())
    }

    /// Copies what is to be written, and gives the rest of the work.
    fn prepare(&mut self, server: &Server<S>) -> Box<dyn FnOnce() -> Result<(), Error> + Send> {
        let save = (self.save.as_mut())
            .map(|(file, saver)| (Arc::clone(file), saver(server.simulation())));
        let (path, live) = (self.recording.clone(), server.recording().cloned());
        let (ended, metrics) = (Arc::clone(&self.ended), Arc::clone(&self.metrics));
        Box::new(move || {
            let saved = save.map_or(Ok(()), |(file, state)| {
                let state = state.map_err(|cause| Error::writing(&file.path, cause))?;
                file.write(&state)?;
                debug!(bytes = state.len(), "saved the world");
                let mut metrics = lock(&metrics);
                (metrics.saves, metrics.saved_at) = (metrics.saves + 1, Clock::new().now());
                Ok(())
            });
            let recorded = path.map_or(Ok(()), |path| match live {
                Some(recording) => write_recording(&path, &recording),
                None => write_ended(&path, &ended),
            });
            for error in [&saved, &recorded].map(Result::as_ref) {
                let _ = error.inspect_err(|error| report(&metrics, error));
            }
            saved.and(recorded)
        })
    }
}

impl<S> Drop for Store<S> {
    fn drop(&mut self) {
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

fn report(metrics: &Mutex<Metrics>, error: &Error) {
    lock(metrics).write_failures += 1;
    error!(error = error.to_string(), "a write failed");
}

fn write_recording(path: &Path, recording: &Recording) -> Result<(), Error> {
    let bytes = (recording.save()).map_err(|error| Error::writing(path, error))?;
    files::replace(path, &bytes, None)
}

fn write_ended(path: &Path, ended: &Mutex<Option<Recording>>) -> Result<(), Error> {
    let Some(recording) = lock(ended).take() else {
        return Ok(());
    };
    write_recording(path, &recording).inspect_err(|_| *lock(ended) = Some(recording))
}

/// A new file's name, by the time, so that a restart does not write over what led to it.
fn name_recording(folder: &Path, now: Duration) -> Result<PathBuf, Error> {
    (std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)))
        .map_err(|error| Error::writing(folder, error.kind()))?;
    Ok(folder.join(format!("{}-{}.rec", now.as_millis(), std::process::id())))
}
