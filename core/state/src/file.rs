//! The envelope of every saved file: what it holds, in which version, and whether it is whole.
//!
//! ```text
//! 0        8         12        20         28
//! | magic  | version | length  | checksum | postcard payload ...
//! ```
//!
//! Numbers are little-endian. The checksum is a [`StateHasher`] of the version and the payload.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::StateHasher;

const HEADER: usize = 28;

/// Why a saved file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// It does not begin as such a file does.
    #[error("this is not a saved {0}")]
    Kind(&'static str),
    /// A later release wrote it.
    #[error("the file has format version {found}, and this release reads 1 to {newest}")]
    Version {
        /// The file's version.
        found: u32,
        /// The newest that can be read.
        newest: u32,
    },
    /// It was cut short, or has more at its end.
    #[error("the file should be {expected} bytes long, and is {found}")]
    Length {
        /// What its header says.
        expected: u64,
        /// What there is.
        found: u64,
    },
    /// Some bytes have changed since it was written.
    #[error("the file is damaged: its checksum does not match")]
    Checksum,
    /// It is whole, and what it holds is not valid.
    #[error("the file's contents are not valid")]
    Contents,
}

/// One kind of saved file.
#[derive(Clone, Copy, Debug)]
pub struct FileFormat {
    name: &'static str,
    magic: [u8; 8],
    version: u32,
}

impl FileFormat {
    /// A format whose files begin with `magic`, and are now written in `version`, from 1 up.
    /// Errors call such a file a saved `name`.
    pub const fn new(name: &'static str, magic: [u8; 8], version: u32) -> Self {
        Self {
            name,
            magic,
            version,
        }
    }

    /// Whether `bytes` begin as a file of this kind does.
    pub fn recognizes(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(&self.magic)
    }

    /// The file that holds `value`.
    ///
    /// # Errors
    ///
    /// If `value` refuses to be serialized, or has a sequence of unknown length.
    pub fn write(&self, value: &impl Serialize) -> Result<Vec<u8>, FileError> {
        Ok(self.wrap(&postcard::to_allocvec(value).map_err(|_| FileError::Contents)?))
    }

    /// The file that holds a payload. A fuzzer gets past the checksum with it.
    pub fn wrap(&self, payload: &[u8]) -> Vec<u8> {
        let (length, checksum) = (payload.len() as u64, checksum(self.version, payload));
        [
            &self.magic[..],
            &self.version.to_le_bytes(),
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
            payload,
        ]
        .concat()
    }

    /// Checks a file's envelope, and gives its version and its payload, for
    /// [`decode`](Self::decode) as the type that this version had.
    ///
    /// # Errors
    ///
    /// If it is of another kind, too new, cut short or damaged.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), FileError> {
        if !self.recognizes(bytes) {
            return Err(FileError::Kind(self.name));
        }
        let found = bytes.len() as u64;
        let (header, payload) = bytes.split_at_checked(HEADER).ok_or(FileError::Length {
            expected: HEADER as u64,
            found,
        })?;
        let number = |field: &[u8]| {
            field
                .iter()
                .rev()
                .fold(0, |sum, &byte| sum << 8 | u64::from(byte))
        };
        let version = number(&header[8..12]) as u32;
        if !(1..=self.version).contains(&version) {
            return Err(FileError::Version {
                found: version,
                newest: self.version,
            });
        }
        let expected = number(&header[12..20]).saturating_add(HEADER as u64);
        if expected != found {
            return Err(FileError::Length { expected, found });
        }
        if number(&header[20..]) != checksum(version, payload) {
            return Err(FileError::Checksum);
        }
        Ok((version, payload))
    }

    /// Reads a payload, with nothing left over.
    ///
    /// # Errors
    ///
    /// If it is not a `T`.
    pub fn decode<'a, T: Deserialize<'a>>(payload: &'a [u8]) -> Result<T, FileError> {
        match postcard::take_from_bytes(payload) {
            Ok((value, [])) => Ok(value),
            _ => Err(FileError::Contents),
        }
    }
}

fn checksum(version: u32, payload: &[u8]) -> u64 {
    let mut hasher = StateHasher::new();
    hasher.write(version);
    hasher.write_bytes(payload);
    hasher.finish()
}
