//! Banks, and the sounds that they name.

use sinew_audio::{Bank, Sound};

use super::engine::{SinewAudio, control};
use crate::prelude::*;

/// The frames in a page of a streamed sound.
pub const SINEW_PAGE_FRAMES: usize = 16384;
const _: () = assert!(SINEW_PAGE_FRAMES == sinew_audio::PAGE);

fn load(audio: *mut SinewAudio, name: *const c_char, sound: Sound) -> Result {
    let name = text(name)?;
    control(audio, |audio| audio.load_sound(name, sound))
}

/// Sets the events, buses and effects, from the bytes of a JSON or binary bank. Voices go on through a new one.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_set_bank(
    audio: *mut SinewAudio,
    bytes: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let bytes = slice(bytes.cast(), size)?;
        let bank = if Bank::recognizes(bytes) {
            Bank::load(bytes)?
        } else {
            serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?
        };
        control(audio, |audio| audio.set_bank(&bank))
    })
}

/// Gives a name its sound: `count` interleaved samples, of one or two channels.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_load_sound(
    audio: *mut SinewAudio,
    name: *const c_char,
    rate: u32,
    channels: usize,
    samples: *const f32,
    count: usize,
) -> SinewStatus {
    run(|| {
        load(
            audio,
            name,
            Sound::new(rate, channels, slice(samples, count)?)?,
        )
    })
}

/// A sound whose pages the mixer asks for, by notices, as it comes near them.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_load_stream(
    audio: *mut SinewAudio,
    name: *const c_char,
    rate: u32,
    channels: usize,
    frames: usize,
) -> SinewStatus {
    run(|| load(audio, name, Sound::streamed(rate, channels, frames)?))
}

/// `SINEW_PAGE_FRAMES` frames, or all that are left of the sound.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_supply_page(
    audio: *mut SinewAudio,
    name: *const c_char,
    page: usize,
    samples: *const f32,
    count: usize,
) -> SinewStatus {
    run(|| {
        let (name, samples) = (text(name)?, slice(samples, count)?.to_vec());
        control(audio, |audio| audio.supply_page(name, page, samples))
    })
}

/// An endless sound that is fed as it comes, as voice chat is. What is over `backlog` seconds behind is skipped.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_load_feed(
    audio: *mut SinewAudio,
    name: *const c_char,
    rate: u32,
    channels: usize,
    backlog: f32,
) -> SinewStatus {
    run(|| load(audio, name, Sound::fed(rate, channels, backlog)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_feed(
    audio: *mut SinewAudio,
    name: *const c_char,
    samples: *const f32,
    count: usize,
) -> SinewStatus {
    run(|| {
        let (name, samples) = (text(name)?, slice(samples, count)?.to_vec());
        control(audio, |audio| audio.feed(name, samples))
    })
}

/// Says that a sound is on its way, so that its voices wait for it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_expect_sound(
    audio: *mut SinewAudio,
    name: *const c_char,
) -> SinewStatus {
    run(|| {
        let name = text(name)?;
        control(audio, |audio| audio.expect_sound(name))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_unload_sound(
    audio: *mut SinewAudio,
    name: *const c_char,
) -> SinewStatus {
    run(|| {
        let name = text(name)?;
        control(audio, |audio| audio.unload_sound(name))
    })
}
