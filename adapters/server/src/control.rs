//! What other threads, and signals, ask of a running server.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use tokio::runtime::Builder;

use crate::Error;

#[derive(Debug, Default)]
struct Wishes {
    drain: AtomicBool,
    stop: AtomicBool,
    save: AtomicBool,
}

/// Asks things of a server, from any thread. It acts on them in its next tick.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Wishes>);

impl Control {
    /// It saves, takes no new players, and stops when the last has left or `drain_seconds` have passed.
    pub fn drain(&self) {
        self.0.drain.store(true, Relaxed);
    }

    /// It stops without waiting for its players. It still saves.
    pub fn stop(&self) {
        self.drain();
        self.0.stop.store(true, Relaxed);
    }

    /// It writes the world and the recording, as soon as no earlier write is under way.
    pub fn save(&self) {
        self.0.save.store(true, Relaxed);
    }

    /// Whether it has been asked to drain or to stop.
    pub fn is_draining(&self) -> bool {
        self.0.drain.load(Relaxed)
    }

    pub(crate) fn must_stop(&self) -> bool {
        self.0.stop.load(Relaxed)
    }

    pub(crate) fn take_save(&self) -> bool {
        self.0.save.swap(false, Relaxed)
    }

    fn drain_or_stop(&self) {
        if self.is_draining() {
            self.stop();
        }
        self.drain();
    }

    /// From now on, SIGTERM and Ctrl-C drain, a second one stops, and SIGUSR1 and SIGHUP save. The process never
    /// gets its default handlers back.
    ///
    /// # Errors
    ///
    /// If the system refuses a handler or a thread.
    pub fn obey_signals(&self) -> Result<(), Error> {
        let start = || {
            let runtime = Builder::new_current_thread().enable_io().build()?;
            {
                let _context = runtime.enter();
                self.spawn_handlers()?;
            }
            let thread = std::thread::Builder::new().name("sinew-signals".into());
            thread.spawn(move || runtime.block_on(std::future::pending::<()>()))
        };
        start().map(drop).map_err(Error::System)
    }

    fn spawn_handlers(&self) -> io::Result<()> {
        #[cfg(unix)]
        let signals = {
            use tokio::signal::unix::{SignalKind, signal};
            [
                (
                    signal(SignalKind::terminate())?,
                    Self::drain_or_stop as fn(&Self),
                ),
                (signal(SignalKind::interrupt())?, Self::drain_or_stop),
                (signal(SignalKind::user_defined1())?, Self::save),
                (signal(SignalKind::hangup())?, Self::save),
            ]
        };
        #[cfg(windows)]
        let signals = [(tokio::signal::windows::ctrl_c()?, Self::drain_or_stop)];
        for (mut signal, act) in signals {
            let control = self.clone();
            tokio::spawn(async move {
                while signal.recv().await.is_some() {
                    act(&control);
                }
            });
        }
        Ok(())
    }
}
