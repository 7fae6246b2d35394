//! Joins contacts to surface sounds, and acoustics to the mixer.
//!
//! [`touches`] finds what makes a sound in a step of physics. A [`Hearing`] plays those and emitters through
//! a level's acoustics. To do that by hand:
//!
//! ```
//! use sinew_acoustics::{Listener, Scene, Source};
//! use sinew_audio::{Bank, Bus, Config, Engine, Event, Play, Reverb};
//! use sinew_world::sound;
//!
//! let mut audio = Engine::new(Config::default())?;
//! let radio = Event::sample("radio").with_send("room", 1.0);
//! audio.set_bank(&Bank::new().with_bus(Bus::new("room").with_effect(Reverb::default())).with_event(radio))?;
//! let (scene, mut ears) = (Scene::new(), Listener::default());
//! let source = ears.add_source(Source::at([4.0, 1.0, 0.0]))?;
//!
//! // A voice starts after its source's first update, so that it is never heard through a wall.
//! ears.update(&scene, [0.0, 1.7, 0.0], 0.0)?;
//! let way = sound::propagation(ears.heard(source)?);
//! let voice = audio.play(Play::new("radio").with_place([4.0, 1.0, 0.0]).with_propagation(way))?;
//!
//! // In each frame:
//! ears.update(&scene, [0.0, 1.7, 0.0], 1.0 / 60.0)?;
//! audio.set_propagation(voice, sound::propagation(ears.heard(source)?))?;
//! audio.set_effect("room", 0, sound::reverb(&ears.room()))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod hearing;
mod touches;

use sinew_acoustics::{Heard, ImpulseSettings, Response, Room, Rotation};
use sinew_audio::{Propagation, Reverb, Sound};
use sinew_math::{clamp, min};

pub use hearing::Hearing;
pub use touches::{Touch, touches};

/// What was refused, and by which part.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The acoustics refused it.
    #[error(transparent)]
    Acoustics(#[from] sinew_acoustics::Error),
    /// The mixer refused it.
    #[error(transparent)]
    Audio(#[from] sinew_audio::Error),
}

/// For `set_propagation`. Only the extra delay goes in, since the mixer has its own Doppler effect.
pub fn propagation(heard: &Heard) -> Propagation {
    let mut way = Propagation::default()
        .with_bands(heard.gain.to_three())
        .with_delay(min(heard.extra_delay, 10.0))
        .with_distance(heard.distance)
        .with_send(heard.send);
    way.direction = heard.direction;
    way
}

/// For `set_effect`, on a bus that voices are sent to. It is no louder than what is sent.
pub fn reverb(room: &Room) -> Reverb {
    Reverb::default()
        .with_decay(room.decay.to_three().map(|it| clamp(it, 0.01, 100.0)))
        .with_pre_delay(min(room.pre_delay, 0.25))
        .with_wet(min(room.gain, 1.0))
}

/// The reflections of a response, in stereo, for a `Convolution` on a bus that voices are sent to.
///
/// # Errors
///
/// If the rate is out of range, or the listener's rotation is NaN or zero.
pub fn impulse(
    response: &Response,
    rate: u32,
    listener: impl Into<Rotation>,
) -> Result<Sound, Error> {
    let settings = ImpulseSettings::default()
        .with_rate(rate)
        .with_stereo(listener);
    Ok(Sound::new(
        rate,
        2,
        &response.impulse(&settings.with_direct(false))?,
    )?)
}
