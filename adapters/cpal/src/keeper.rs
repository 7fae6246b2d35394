//! The thread that opens the device, watches it, and stands in for it while it is gone.
//!
//! Opening and closing a device can block for longer than a frame, so the game's thread does neither.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use sinew_audio::BLOCK;

use crate::devices::{find, quietly};
use crate::health::Gauges;
use crate::queues::Renderer;
use crate::stream::{Loan, Stream};
use crate::{Device, DeviceConfig, DeviceEvent, Error, Format};

/// How often a device is watched, or the mixer is run without one.
const TICK: Duration = Duration::from_millis(20);

/// The wait before a device is tried again doubles from the first of these to the second.
const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// How long a stream that was closed is given to let go of the mixer.
const RECALL: Duration = Duration::from_secs(1);

/// The most time that the mixer makes up for at once, as after the machine has slept.
const CATCH_UP: Duration = Duration::from_secs(1);

/// From the game's thread. The keeper ends when their sender is dropped.
#[derive(Debug)]
pub(crate) enum Request {
    Start,
    Device(Option<String>),
}

type Channel<T> = (Sender<T>, Receiver<T>);

pub(crate) struct Keeper {
    options: DeviceConfig,
    /// The mixer's rate and channels.
    mix: (u32, usize),
    gauges: Arc<Gauges>,
    events: Sender<DeviceEvent>,
    stream: Option<Stream>,
    /// The mixer, while no stream has it, and the way by which it comes back.
    renderer: Option<Box<Renderer>>,
    home: Channel<Option<Box<Renderer>>>,
    has_panicked: bool,
    told: Told,
    wait: Duration,
    retry_at: Instant,
    /// The time up to which the mixer has been run, and what it renders into without a device.
    rendered_to: Instant,
    unheard: Vec<f32>,
}

/// What the game last heard, so that it hears of each change once.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Told {
    Nothing,
    Opened,
    Lost,
}

impl Keeper {
    pub fn new(
        renderer: Box<Renderer>,
        options: DeviceConfig,
        gauges: Arc<Gauges>,
        events: Sender<DeviceEvent>,
    ) -> Self {
        Self {
            options,
            mix: (renderer.rate(), renderer.channels()),
            gauges,
            events,
            stream: None,
            unheard: vec![0.0; BLOCK * renderer.channels()],
            renderer: Some(renderer),
            home: channel(),
            has_panicked: false,
            told: Told::Nothing,
            wait: FIRST_WAIT,
            retry_at: Instant::now(),
            rendered_to: Instant::now(),
        }
    }

    /// The first opening, whose result `Output::open_with` waits for.
    pub fn begin(&mut self) -> Result<Option<(Device, Format)>, Error> {
        match self.open(self.options.device.clone().as_deref()) {
            Err(error) if self.options.waiting => self.lose(error),
            result => {
                result?;
                self.told = Told::Opened;
            }
        }
        Ok((self.stream.as_ref()).map(|it| (it.device.clone(), it.format)))
    }

    pub fn run(mut self, requests: &Receiver<Request>) {
        loop {
            match requests.recv() {
                Ok(Request::Start) => break,
                Ok(Request::Device(device)) => self.switch(device),
                Err(_) => return,
            }
        }
        self.rendered_to = Instant::now();
        self.play();
        while !self.has_panicked {
            match requests.recv_timeout(TICK) {
                Ok(Request::Start) => {}
                Ok(Request::Device(device)) => {
                    self.switch(device);
                    self.play();
                }
                Err(RecvTimeoutError::Timeout) => self.tick(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn tick(&mut self) {
        self.recall(Duration::ZERO);
        let Some(stream) = &mut self.stream else {
            self.stand_in();
            if Instant::now() >= self.retry_at {
                self.reopen();
                self.play();
            }
            return;
        };
        // By ticks and not by the clock, so that a process which was stopped does not blame the device.
        match stream.watch(TICK) {
            Ok(false) => {}
            Ok(true) => {
                self.rendered_to = Instant::now();
                // Slowly, so that a device which keeps failing as soon as it plays is seldom tried.
                self.wait = self.wait.saturating_sub(TICK).max(FIRST_WAIT);
                if self.told != Told::Opened {
                    self.told = Told::Opened;
                    let event = DeviceEvent::Opened(stream.device.clone(), stream.format);
                    let _ = self.events.send(event);
                }
            }
            Err(error) => self.lose(error),
        }
    }

    /// Runs the mixer in real time, unheard. So voices end, music keeps its place, and what the game
    /// plays meanwhile does not pile up to be heard at once.
    fn stand_in(&mut self) {
        let Some(renderer) = &mut self.renderer else {
            return;
        };
        let now = Instant::now();
        let block = Duration::from_secs(BLOCK as u64) / self.mix.0;
        let mut behind = now.duration_since(self.rendered_to).min(CATCH_UP);
        while let Some(rest) = behind.checked_sub(block) {
            renderer.render(&mut self.unheard);
            behind = rest;
        }
        self.rendered_to = now.checked_sub(behind).unwrap_or(now);
    }

    fn switch(&mut self, device: Option<String>) {
        // The old one is closed first, since two names may stand for hardware that only one can hold.
        // So a wrong name is looked for before that.
        let found = quietly(|| find(device.as_deref())).0;
        match found.and_then(|_| self.open(device.as_deref())) {
            Ok(()) => (self.options.device, self.told) = (device, Told::Nothing),
            Err(error) => {
                let _ = self.events.send(DeviceEvent::Refused(error));
                if self.stream.is_none() {
                    self.reopen();
                }
            }
        }
    }

    fn reopen(&mut self) {
        if let Err(error) = self.open(self.options.device.clone().as_deref()) {
            self.lose(error);
        }
    }

    fn open(&mut self, wanted: Option<&str>) -> Result<(), Error> {
        let (result, remark) = quietly(|| {
            self.stream = None;
            let found = find(wanted)?;
            self.recall(RECALL);
            let renderer = self.renderer.take().ok_or_else(|| Error::Device {
                device: found.0.name.clone(),
                cause: "the stream before it has not closed".into(),
            })?;
            let loan = Loan::new(renderer, self.home.0.clone());
            Stream::open(found, &self.options, self.mix, loan, &self.gauges)
        });
        self.stream = Some(result.map_err(|error| match error {
            Error::Device { device, cause } => {
                let cause = remark.map_or(cause.clone(), |remark| format!("{cause} ({remark})"));
                match wanted {
                    // ALSA has a default even where there is no sound card: it only fails to open.
                    None => Error::NoDevice(cause),
                    Some(_) => Error::Device { device, cause },
                }
            }
            other => other,
        })?);
        Ok(())
    }

    fn play(&mut self) {
        if let Some(Err(error)) = self.stream.as_ref().map(Stream::play) {
            self.lose(error);
        }
    }

    fn lose(&mut self, error: Error) {
        // First, since a device that hangs may also be slow to close.
        if self.told != Told::Lost {
            self.told = Told::Lost;
            let _ = self.events.send(DeviceEvent::Lost(error));
        }
        self.stream = None;
        self.retry_at = Instant::now() + self.wait;
        self.wait = LONGEST_WAIT.min(self.wait * 2);
    }

    fn recall(&mut self, patience: Duration) {
        if self.renderer.is_none()
            && let Ok(renderer) = self.home.1.recv_timeout(patience)
        {
            self.has_panicked = renderer.is_none();
            self.renderer = renderer;
        }
    }
}
