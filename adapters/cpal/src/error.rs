//! Why sound cannot be played.

/// Why sound cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The mixer's settings were refused.
    #[error(transparent)]
    Config(#[from] sinew_audio::Error),
    /// The system has no default device, or none that can be opened. It holds what the system said.
    #[error("there is no audio output device to play on: {0}")]
    NoDevice(String),
    /// No device has this id or name.
    #[error("there is no audio output device named {0:?}")]
    Unknown(String),
    /// The device does not take what the [`DeviceConfig`](crate::DeviceConfig) ask for.
    #[error("the audio device {device:?} does not take {what}")]
    #[non_exhaustive]
    Unsupported {
        /// Its name.
        device: String,
        /// What it does not take, such as `96000 Hz`.
        what: String,
    },
    /// The device could not be opened, or has stopped.
    #[error("the audio device {device:?} failed: {cause}")]
    #[non_exhaustive]
    Device {
        /// Its name.
        device: String,
        /// What the system said.
        cause: String,
    },
    /// The thread that looks after the device could not start, or an effect of the game's own
    /// panicked. Nothing more will play.
    #[error("the audio device's thread is not running")]
    Thread,
}
