//! Plays Sinew's audio engine on a sound device, through cpal.
//!
//! An [`Output`] stays on the game's thread, and has the methods of a
//! [`Controller`](sinew_audio::Controller). Call [`Output::update`] in each frame.
//!
//! ```no_run
//! use sinew_audio::{Bank, Config, Event, Sound};
//! use sinew_cpal::Output;
//!
//! let beep: Vec<f32> = (0..22_050).map(|frame| 0.3 * (frame as f32 * 0.06).sin()).collect();
//! let mut audio = Output::open(Config::default())?;
//! audio.load_sound("beep", Sound::new(44_100, 1, &beep)?)?;
//! audio.set_bank(&Bank::new().with_event(Event::sample("beep")))?;
//! let voice = audio.play("beep")?;
//! while audio.is_alive(voice) {
//!     audio.update();
//!     std::thread::sleep(std::time::Duration::from_millis(16));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! docs/audio-output.md has the rest: choosing a device, formats, and what happens when a device goes.

mod config;
mod converter;
mod devices;
mod error;
mod format;
mod health;
mod keeper;
mod output;
mod queues;
mod speakers;
mod stream;

pub use config::DeviceConfig;
pub use devices::{Device, devices};
pub use error::Error;
pub use format::{Format, SampleFormat};
pub use output::{DeviceEvent, Output};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/audio-output.md")]
struct Manual;
