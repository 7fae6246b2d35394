//! Sounds, banks, heads and scores for `sinew-audio`. See docs/audio-files.md.

mod container;
mod decoder;
mod downmix;
mod files;
mod ogg;
mod score;
mod sofa;
mod source;
mod stream;
mod worker;

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use sinew_audio::{Bank, Hrtf, Sound};

use crate::loader::Load;
use crate::{Cause, Error, Loader, Place, json, text};
use decoder::Decoder;
use sofa::Head;

pub use files::{SoundFiles, SoundNews};
pub use score::{Performance, Score};
pub use stream::SoundStream;

/// Decodes the whole of a WAV, Vorbis, FLAC or MP3 file on disk. The content decides which.
///
/// # Errors
///
/// If the file cannot be read, is damaged or cut short, or is above the default
/// [`Limits`](crate::Limits) once it is decoded.
pub fn load_sound(path: impl AsRef<Path>) -> Result<Sound, Error> {
    Loader::new().sound(path)
}

/// Reads a JSON or binary bank from disk. [`SoundFiles`] loads the sounds that it names.
///
/// # Errors
///
/// If the file cannot be read or is malformed, and as [`Bank::validate`].
pub fn load_bank(path: impl AsRef<Path>) -> Result<Bank, Error> {
    Loader::new().bank(path)
}

/// Reads a head from a SOFA file on disk, for a mixer at `rate`.
///
/// # Errors
///
/// If the file cannot be read, is malformed, or does not hold impulse responses at two ears.
pub fn load_hrtf(path: impl AsRef<Path>, rate: u32) -> Result<Hrtf, Error> {
    Loader::new().hrtf(path, rate)
}

/// Reads a score from disk, with the bank and the head that it names. A bank is a score with no
/// commands.
///
/// # Errors
///
/// As [`load_bank`] and [`load_hrtf`], and if the mixer would refuse a command.
pub fn load_score(path: impl AsRef<Path>) -> Result<Score, Error> {
    Loader::new().score(path)
}

#[expect(clippy::missing_errors_doc, reason = "the free functions state them")]
impl Loader<'_> {
    /// As [`load_sound`].
    pub fn sound(&mut self, path: impl AsRef<Path>) -> Result<Sound, Error> {
        self.load_binary(path.as_ref(), None, read_sound)
    }

    /// As [`load_sound`], for bytes at hand. `name` goes into errors.
    pub fn sound_from_bytes(
        &mut self,
        name: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<Sound, Error> {
        self.load_binary(name.as_ref(), Some(bytes), read_sound)
    }

    /// As [`load_bank`].
    pub fn bank(&mut self, path: impl AsRef<Path>) -> Result<Bank, Error> {
        self.load_binary(path.as_ref(), None, |_, _, bytes| read_bank(bytes))
    }

    /// As [`load_hrtf`].
    pub fn hrtf(&mut self, path: impl AsRef<Path>, rate: u32) -> Result<Hrtf, Error> {
        self.load_binary(path.as_ref(), None, |_, _, bytes| {
            Head::read(bytes)?.at_rate(rate).map_err(in_general)
        })
    }

    /// As [`load_score`].
    pub fn score(&mut self, path: impl AsRef<Path>) -> Result<Score, Error> {
        self.load(path.as_ref(), None, score::read)
    }

    /// As [`load_score`], for bytes at hand. `name` goes into errors, and other files are beside it.
    pub fn score_from_bytes(
        &mut self,
        name: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<Score, Error> {
        self.load(name.as_ref(), Some(bytes), score::read)
    }
}

fn read_sound(load: &mut Load, _: &Path, bytes: &[u8]) -> Result<Sound, Error> {
    let sound = guarded(|| Decoder::open(Cursor::new(bytes))?.whole(&mut load.bytes));
    sound.map_err(in_general)
}

fn read_bank(bytes: &[u8]) -> Result<Bank, Error> {
    if Bank::recognizes(bytes) {
        return Bank::load(bytes).map_err(in_general);
    }
    let bank: Bank = json::parse(&text::decode(bytes))?;
    bank.validate().map_err(in_general)?;
    Ok(bank)
}

fn in_general(cause: impl Into<Cause>) -> Error {
    cause.into().at(Place::File)
}

fn in_file(cause: impl Into<Cause>, path: &Path) -> Error {
    in_general(cause).in_file(path)
}

/// Runs another crate's parser. Both of ours are safe Rust, but have assertions that files can trip.
fn guarded<T>(parse: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(parse)).unwrap_or_else(|_| Err(Cause::malformed("it is damaged")))
}
