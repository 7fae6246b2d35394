//! The right to open a connection, and the backend that gives it.

use sinew_link::{ConnectToken, Grant, Issuer, Secrets};

use super::address::{SinewAddress, sockets};
use super::session::{SINEW_NO_CLIENT, time};
use crate::boundary::results::print;
use crate::prelude::*;

/// Mints tokens for the servers that share its private key.
pub struct SinewIssuer(Issuer);
objects!(SinewIssuer: Issuer);

/// The right to open one connection, in the form of netcode 1.02. It holds keys, so send it privately.
#[repr(C)]
pub struct SinewToken {
    pub bytes: [u8; 2048],
}

impl ToC<SinewToken> for ConnectToken {
    fn to_c(&self) -> SinewToken {
        SinewToken {
            bytes: self.to_bytes(),
        }
    }
}

/// What a token is to allow.
#[repr(C)]
pub struct SinewGrant {
    /// A server has one session for each id.
    pub client: u64,
    /// The seconds for which the token can be used: 600.
    pub lifetime: f64,
    /// The seconds of silence after which the connection counts as dropped: 5.
    pub timeout: f64,
    /// Up to 232 bytes that the server gets, and the client can neither read nor change.
    pub user_data: *const c_void,
    pub user_data_size: usize,
    pub reserved: [u64; 8],
}

impl ToRust<Grant> for SinewGrant {
    fn to_rust(&self) -> Result<Grant> {
        self.reserved.check::<Self>()?;
        if self.client == SINEW_NO_CLIENT {
            return Err(invalid("SINEW_NO_CLIENT is no client's id"));
        }
        let mut grant = Grant::new(self.client);
        grant.lifetime = self.lifetime.to_rust()?;
        grant.timeout = self.timeout.to_rust()?;
        grant.user_data = slice(self.user_data.cast::<u8>(), self.user_data_size)?.to_vec();
        Ok(grant)
    }
}

/// Each is 32 bytes, or null.
pub(super) fn secrets(private_key: *const u8, entropy: *const u8) -> Result<Secrets> {
    let entropy = match optional(entropy.cast::<[u8; 32]>())? {
        Some(entropy) => *entropy,
        None => sinew_udp::entropy()?,
    };
    Ok(match optional(private_key.cast::<[u8; 32]>())? {
        Some(key) => Secrets::shared(*key, entropy),
        None => Secrets::standalone(entropy),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_grant(client: u64) -> SinewGrant {
    let grant = Grant::new(client);
    SinewGrant {
        client,
        lifetime: grant.lifetime.to_c(),
        timeout: grant.timeout.to_c(),
        user_data: std::ptr::null(),
        user_data_size: 0,
        reserved: FRESH,
    }
}

/// Writes 32 bytes from the system's secure generator, as for a private key.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_entropy(bytes: *mut u8) -> SinewStatus {
    give(bytes.cast::<[u8; 32]>(), || Ok(sinew_udp::entropy()?))
}

/// Writes a token as an invitation: one line, of under 4,096 bytes, for a player to send to a friend.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_token_print(
    token: *const SinewToken,
    string: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    print((string, capacity, count), || {
        Ok(ConnectToken::from_bytes(&get(token)?.bytes)?.to_string())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_token_parse(string: *const c_char, token: *mut SinewToken) -> SinewStatus {
    give(token, || Ok(text(string)?.parse::<ConnectToken>()?.to_c()))
}

/// `private_key` is 32 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_issuer_create(
    protocol_id: u64,
    private_key: *const u8,
    issuer: *mut *mut SinewIssuer,
) -> SinewStatus {
    create(issuer, || {
        get(private_key)?;
        Ok(Issuer::new(
            protocol_id,
            secrets(private_key, std::ptr::null())?,
        ))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_issuer_destroy(issuer: *mut SinewIssuer) -> SinewStatus {
    destroy(issuer)
}

/// Mints a token for these servers, which must have started before `now`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_issuer_issue(
    issuer: *mut SinewIssuer,
    now: u64,
    grant: *const SinewGrant,
    servers: *const SinewAddress,
    count: usize,
    token: *mut SinewToken,
) -> SinewStatus {
    give(token, || {
        let (grant, servers) = (get(grant)?.to_rust()?, sockets(servers, count)?);
        Ok(write(issuer)?.issue(time(now), &grant, &servers)?.to_c())
    })
}
