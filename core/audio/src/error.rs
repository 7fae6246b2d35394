//! Why a call was refused.

use alloc::boxed::Box;
use alloc::string::String;
use core::ops::RangeInclusive;

use sinew_state::{FileError, LimitError, RangeError};

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has this name.
    #[error("there is no {what} named {name:?}")]
    Unknown {
        /// What was looked for, such as `bus`.
        what: &'static str,
        /// The name.
        name: String,
    },
    /// Two things of one what have this name.
    #[error("more than one {what} is named {name:?}")]
    Duplicate {
        /// What they are.
        what: &'static str,
        /// The name.
        name: String,
    },
    /// A bus is fed by itself, through parents, sends or side chains.
    #[error("the bus {0:?} is fed by itself, through parents, sends or side chains")]
    Cycle(String),
    /// A number is NaN, or out of its range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A count is above its limit.
    #[error(transparent)]
    OverLimit(#[from] LimitError),
    /// Something makes no sense.
    #[error("{0}")]
    Invalid(&'static str),
    /// The voice has ended.
    #[error("the voice has ended")]
    Ended,
    /// This entity has no emitter.
    #[error("entity {0} has no emitter")]
    NoEmitter(u64),
    /// The fault lies within something that has a name.
    #[error("in the {kind} {name:?}: {cause}")]
    Within {
        /// What it is, such as `event`.
        kind: &'static str,
        /// Its name.
        name: String,
        /// The fault.
        cause: Box<Error>,
    },
    /// A saved file is not whole, or not of this kind.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    pub(crate) const fn over(what: &'static str, limit: usize) -> Self {
        Self::OverLimit(LimitError::new(what, limit))
    }

    pub(crate) fn unknown(what: &'static str, name: &str) -> Self {
        let name = name.into();
        Self::Unknown { what, name }
    }

    pub(crate) fn within(self, kind: &'static str, name: &str) -> Self {
        let (name, cause) = (name.into(), Box::new(self));
        Self::Within { kind, name, cause }
    }
}

/// Passes a number that is in range.
#[inline]
pub(crate) fn ranged(
    what: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<f32, Error> {
    RangeError::check(what, value, *range.start(), *range.end())?;
    Ok(value)
}

/// Passes a count that is no more than `limit`.
#[inline]
pub(crate) fn counted(what: &'static str, count: usize, limit: usize) -> Result<(), Error> {
    Ok(LimitError::check(what, count, limit)?)
}

/// Passes if something holds.
pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::Invalid(otherwise))
}
