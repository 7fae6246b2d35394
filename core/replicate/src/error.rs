//! Why a call was refused, and why a peer was dropped.

use core::ops::RangeInclusive;

use sinew_link::{ConfigError, SendError};

use crate::NetId;

/// Why a call was refused. It changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a size is outside its limits.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// A type cannot be registered as it is declared.
    #[error("`{name}` cannot be registered: {cause}")]
    Declaration {
        /// The name of the type, or of its field.
        name: &'static str,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The type is not registered, or not for this use.
    #[error("`{0}` is not registered for this use")]
    Unregistered(&'static str),
    /// A value of this type holds a NaN or an infinity.
    #[error("a field of `{0}` is not finite")]
    NotFinite(&'static str),
    /// The entity is gone, out of scope, or only predicted so far.
    #[error("there is no entity {0:?}")]
    NoEntity(NetId),
    /// The simulation could not load the level.
    #[error("the simulation refused the level")]
    Level,
    /// The simulation could not go on from the saved state.
    #[error("the simulation refused the saved state")]
    State,
    /// Too many actions wait for the server's answer.
    #[error("too many actions are waiting for the server")]
    Backlog,
    /// The link did not take a message.
    #[error(transparent)]
    Send(#[from] SendError),
}

impl Error {
    pub(crate) fn check(
        what: &'static str,
        value: impl TryInto<u64>,
        allowed: RangeInclusive<u64>,
    ) -> Result<(), Self> {
        Ok(ConfigError::check(what, value, allowed)?)
    }
}

/// Why one end dropped the other. The other end gets it as the code in the link's
/// [`Reason`](sinew_link::Reason).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The two ends have registered different things.
    #[error("the two ends have different components, inputs, actions, effects or messages")]
    Registry,
    /// It kept sending what cannot be read.
    #[error("it kept sending malformed messages")]
    Malformed,
    /// It kept asking for what it may not do.
    #[error("it kept sending forbidden inputs or actions")]
    Forbidden,
    /// It kept sending too much.
    #[error("it kept sending faster than is allowed")]
    Flooding,
    /// It did not read its reliable messages.
    #[error("its queue of reliable messages is full")]
    Overwhelmed,
    /// The client's simulation refused the level.
    #[error("the client could not load the level")]
    Level,
}

impl Fault {
    const FIRST_CODE: u32 = 0xffff_ff00;

    /// Its code for the link. Codes from `0xffff_ff00` up are kept for faults.
    pub const fn code(self) -> u32 {
        Self::FIRST_CODE + self as u32
    }

    /// The fault that a code stands for.
    pub fn from_code(code: u32) -> Option<Self> {
        use Fault::{Flooding, Forbidden, Level, Malformed, Overwhelmed, Registry};
        [Registry, Malformed, Forbidden, Flooding, Overwhelmed, Level]
            .into_iter()
            .find(|fault| fault.code() == code)
    }
}
