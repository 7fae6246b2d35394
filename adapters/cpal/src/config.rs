//! Which device to open, and how.

use crate::SampleFormat;

/// Which device to open, and how. What is `None` is chosen to suit the mixer and the device. What is
/// given is required of every device.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceConfig {
    /// The id or the name of a [`Device`](crate::Device). Without one, it is the system's default.
    pub device: Option<String>,
    /// The device's frames a second. The mix is resampled if its own rate differs.
    pub rate: Option<u32>,
    /// The device's channels.
    pub channels: Option<usize>,
    /// The device's samples.
    pub sample_format: Option<SampleFormat>,
    /// The frames to ask for in each callback, held within what the device takes. Fewer make less
    /// latency, and more underruns.
    pub buffer: Option<u32>,
    /// Whether to go on in silence until the device comes, if it cannot be opened at first.
    pub waiting: bool,
}

impl DeviceConfig {
    /// Sets `device`.
    #[must_use]
    pub fn with_device(mut self, device: impl Into<String>) -> Self {
        self.device = Some(device.into());
        self
    }

    /// Sets `rate`.
    #[must_use]
    pub fn with_rate(mut self, rate: u32) -> Self {
        self.rate = Some(rate);
        self
    }

    /// Sets `channels`.
    #[must_use]
    pub fn with_channels(mut self, channels: usize) -> Self {
        self.channels = Some(channels);
        self
    }

    /// Sets `sample_format`.
    #[must_use]
    pub fn with_sample_format(mut self, sample_format: SampleFormat) -> Self {
        self.sample_format = Some(sample_format);
        self
    }

    /// Sets `buffer`.
    #[must_use]
    pub fn with_buffer(mut self, buffer: u32) -> Self {
        self.buffer = Some(buffer);
        self
    }

    /// Sets `waiting`.
    #[must_use]
    pub fn with_waiting(mut self, waiting: bool) -> Self {
        self.waiting = waiting;
        self
    }
}
