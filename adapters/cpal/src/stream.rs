//! One opening of a device: the callback that fills it, and the mixer that is lent to that.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;
use std::time::Duration;

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{OutputCallbackInfo, StreamConfig};

use crate::converter::Converter;
use crate::format::choose;
use crate::health::{Gauges, Health, STALLED};
use crate::queues::Renderer;
use crate::speakers::Order;
use crate::{Device, DeviceConfig, Error, Format};

/// The mixer, while a callback owns it. It goes home when the callback is dropped, so the two threads
/// need no lock to share it. After a panic it may be halfway through a block, and `None` goes instead.
pub(crate) struct Loan {
    renderer: Option<Box<Renderer>>,
    home: Sender<Option<Box<Renderer>>>,
}

impl Loan {
    pub fn new(renderer: Box<Renderer>, home: Sender<Option<Box<Renderer>>>) -> Self {
        let renderer = Some(renderer);
        Self { renderer, home }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let renderer = self.renderer.take().filter(|_| !std::thread::panicking());
        let _ = self.home.send(renderer);
    }
}

pub(crate) struct Stream {
    pub device: Device,
    pub format: Format,
    inner: cpal::Stream,
    health: Health,
}

impl Stream {
    /// Opens a device for a mixer with this rate and these channels. It waits for `play`.
    pub fn open(
        (device, handle): (Device, cpal::Device),
        options: &DeviceConfig,
        (rate, channels): (u32, usize),
        mut loan: Loan,
        gauges: &Arc<Gauges>,
    ) -> Result<Self, Error> {
        let failed = |error: cpal::Error| failure(&device, &error);
        let unsupported = |what| Error::Unsupported {
            device: device.name.clone(),
            what,
        };
        // There, a stream at another rate would change the device's, for every program.
        let preferred = if cfg!(target_os = "macos") {
            (handle.default_output_config()).map_or(rate, |it| it.sample_rate())
        } else {
            rate
        };
        let offers = handle.supported_output_configs().map_err(failed)?;
        let (format, buffer_size) =
            choose(offers, options, preferred, channels).map_err(unsupported)?;
        let is_alsa = (handle.id()).is_ok_and(|id| id.host().name() == "ALSA");
        let order = if is_alsa { Order::Alsa } else { Order::Wave };
        let mut converter = Converter::new(rate, channels, format, order).map_err(unsupported)?;

        let (health, on_error) = Health::new(gauges.clone());
        let on_data = {
            let (pulse, gauges) = (health.pulse.clone(), gauges.clone());
            move |data: &mut cpal::Data, info: &OutputCallbackInfo| {
                if let Some(renderer) = &mut loan.renderer {
                    converter.fill(renderer, data.bytes_mut());
                }
                let times = info.timestamp();
                let wait = times.playback.duration_since(times.callback).as_nanos() as u64;
                let frames = (data.len() / format.channels) as u64;
                let length = frames * 1_000_000_000 / u64::from(format.rate);
                gauges.latency.store(wait.saturating_add(length), Relaxed);
                pulse.beat();
            }
        };
        let config = StreamConfig {
            channels: format.channels as u16,
            sample_rate: format.rate,
            buffer_size,
        };
        let samples = format.sample_format.to_cpal();
        let inner = handle
            .build_output_stream_raw(config, samples, on_data, on_error, Some(STALLED))
            .map_err(failed)?;
        Ok(Self {
            device,
            format,
            inner,
            health,
        })
    }

    pub fn play(&self) -> Result<(), Error> {
        (self.inner.play()).map_err(|error| failure(&self.device, &error))
    }

    /// As [`Health::watch`].
    pub fn watch(&mut self, elapsed: Duration) -> Result<bool, Error> {
        (self.health.watch(elapsed)).map_err(|cause| failure(&self.device, &cause))
    }
}

fn failure(device: &Device, cause: &dyn ToString) -> Error {
    Error::Device {
        device: device.name.clone(),
        cause: cause.to_string(),
    }
}
