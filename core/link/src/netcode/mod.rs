//! The tokens and packets of Glenn Fiedler's netcode standard, version 1.02.

mod cipher;
mod issuer;
mod packet;
#[cfg(target_arch = "x86_64")]
mod quick;
mod token;

pub use cipher::{Key, Secrets};
pub use issuer::{Grant, Issuer};
pub use packet::{
    CHALLENGE_BYTES, Challenge, Challenger, Envelope, Kind, Mark, Sealer, plain_with,
};
pub use token::{Claims, ConnectToken, Ticket, TokenError, USER_DATA_BYTES, check_servers};

const VERSION: [u8; 13] = *b"NETCODE 1.02\0";
