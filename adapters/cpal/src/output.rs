//! The handle on the game's thread.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use sinew_audio::{Config, Controller, Engine};

use crate::health::Gauges;
use crate::keeper::{Keeper, Request};
use crate::queues::{Queues, connect};
use crate::{Device, DeviceConfig, Error, Format};

/// The most events that wait for the game.
const MAX_EVENTS: usize = 64;

/// A change of device. None needs an answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum DeviceEvent {
    /// The device has gone. The mix goes on unheard, and the device is tried until it opens. It is
    /// told once, however long that takes.
    Lost(Error),
    /// Sound plays again, after a loss or after [`Output::set_device`].
    Opened(Device, Format),
    /// The device given to [`Output::set_device`] could not be opened. The one before it is kept.
    Refused(Error),
}

/// A [`Controller`], whose methods it has, with its mixer playing on a device.
///
/// Dropping it stops the sound at once, and waits for the device to close.
#[derive(Debug)]
pub struct Output {
    controller: Controller,
    queues: Queues,
    gauges: Arc<Gauges>,
    /// None once the keeper has ended, or is to end.
    requests: Option<Sender<Request>>,
    news: Receiver<DeviceEvent>,
    keeper: Option<JoinHandle<()>>,
    events: VecDeque<DeviceEvent>,
    opened: Option<(Device, Format)>,
    has_started: bool,
}

impl Output {
    /// Opens the system's default device for a new mixer.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or there is no device.
    pub fn open(config: Config) -> Result<Self, Error> {
        Self::open_with(config, DeviceConfig::default())
    }

    /// Opens a device for a new mixer, which starts at the first [`update`](Self::update).
    ///
    /// # Errors
    ///
    /// If a setting is out of range. Unless [`DeviceConfig::waiting`] is set, also if the device is not
    /// there, cannot be opened, or does not take what `device` asks for.
    pub fn open_with(config: Config, device: DeviceConfig) -> Result<Self, Error> {
        let (controller, mixer) = Engine::new(config)?.split();
        let (queues, renderer) = connect(mixer);
        let gauges = Arc::new(Gauges::default());
        let (requests, requests_out) = channel();
        let (news_in, news) = channel();
        let (answer_in, answer) = channel();
        let shared = gauges.clone();
        let keep = move || {
            let mut keeper = Keeper::new(renderer, device, shared, news_in);
            let _ = answer_in.send(keeper.begin());
            keeper.run(&requests_out);
        };
        let keeper = thread::Builder::new().name("sinew-device".into());
        let mut output = Self {
            controller,
            queues,
            gauges,
            requests: Some(requests),
            news,
            keeper: Some(keeper.spawn(keep).map_err(|_| Error::Thread)?),
            events: VecDeque::new(),
            opened: None,
            has_started: false,
        };
        output.opened = answer.recv().map_err(|_| Error::Thread)??;
        Ok(output)
    }

    /// Sends the mixer all calls since the last update, to take effect together. Takes its notices
    /// and its clock, and frees what it is done with. Call it in each frame: it never waits.
    pub fn update(&mut self) {
        self.queues.exchange(&mut self.controller);
        if !std::mem::replace(&mut self.has_started, true) {
            self.request(Request::Start);
        }
        while let Some(event) = self.receive() {
            match &event {
                DeviceEvent::Lost(_) => self.opened = None,
                DeviceEvent::Opened(device, format) => {
                    self.opened = Some((device.clone(), *format));
                }
                DeviceEvent::Refused(_) => {}
            }
            if self.events.len() == MAX_EVENTS {
                self.events.pop_front();
            }
            self.events.push_back(event);
        }
    }

    /// The next change of device. When 64 wait, the oldest are lost.
    pub fn next_device_event(&mut self) -> Option<DeviceEvent> {
        self.events.pop_front()
    }

    /// Moves the sound to the [`Device`] with this id or name, or to the system's default. It does not
    /// wait: [`DeviceEvent::Opened`] or [`DeviceEvent::Refused`] follows.
    pub fn set_device(&mut self, device: Option<&str>) {
        self.request(Request::Device(device.map(str::to_owned)));
    }

    /// The device as of the last update, or `None` while it is gone.
    pub fn device(&self) -> Option<&Device> {
        self.opened.as_ref().map(|(device, _)| device)
    }

    /// What that device was opened with.
    pub fn format(&self) -> Option<Format> {
        self.opened.as_ref().map(|&(_, format)| format)
    }

    /// How long the last frame that the device took has until it is heard, by the system's estimate.
    /// The mixer's own [`LATENCY`](sinew_audio::LATENCY) comes on top. Without a device it is zero.
    pub fn latency(&self) -> Duration {
        let latency = Duration::from_nanos(self.gauges.latency.load(Relaxed));
        self.opened.as_ref().map_or(Duration::ZERO, |_| latency)
    }

    /// How often a device has said that it ran out of samples. If it rises, raise
    /// [`DeviceConfig::buffer`] or lower [`Config::real_voices`].
    pub fn underruns(&self) -> u64 {
        self.gauges.underruns.load(Relaxed)
    }

    fn request(&self, request: Request) {
        if let Some(requests) = &self.requests {
            // If the keeper has ended, `receive` tells of it.
            let _ = requests.send(request);
        }
    }

    fn receive(&mut self) -> Option<DeviceEvent> {
        match self.news.try_recv() {
            Ok(event) => Some(event),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                (self.requests.take()).map(|_| DeviceEvent::Lost(Error::Thread))
            }
        }
    }
}

impl Deref for Output {
    type Target = Controller;

    fn deref(&self) -> &Controller {
        &self.controller
    }
}

impl DerefMut for Output {
    fn deref_mut(&mut self) -> &mut Controller {
        &mut self.controller
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.requests = None;
        if let Some(keeper) = self.keeper.take() {
            let _ = keeper.join();
        }
    }
}
