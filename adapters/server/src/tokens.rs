//! The private key's file, and the tokens that are minted with it.

use std::fmt::{self, Write as _};
use std::io::{ErrorKind, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use sinew_link::{ConnectToken, Grant, Issuer, PeerInfo, Secrets, TokenError};
use sinew_state::StateHasher;
use sinew_udp::Clock;

use crate::store::{folder_of, read_small};
use crate::{Error, text};

/// The longest name that a token holds.
pub const MAX_NAME_BYTES: usize = 64;

/// What a server shares with whoever mints its tokens. Its file is 64 hexadecimal digits.
#[derive(Clone)]
pub struct Key([u8; 32]);

impl Key {
    pub(crate) fn generate() -> Result<Self, Error> {
        sinew_udp::entropy().map(Self).map_err(Error::System)
    }

    /// Reads one.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or holds no key, or on Unix if every user may read it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let key = text::key(&read_small(path)?)
            .ok_or_else(|| Error::file(path, "it is not a key, which is 64 hexadecimal digits"))?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            // Its group may read it, since that is how service managers hand secrets over.
            if path.metadata().is_ok_and(|it| it.mode() & 0o026 != 0) {
                let cause = "other users can read or change this key: `chmod 600` it";
                return Err(Error::file(path, cause));
            }
        }
        Ok(Self(key))
    }

    /// Reads one, or makes one that only its owner can read if there is no such file.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), and if it cannot be written.
    pub fn load_or_create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if (path.symlink_metadata()).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            let mut digits = String::new();
            for byte in Self::generate()?.0 {
                let _ = write!(digits, "{byte:02x}");
            }
            let create = || {
                // A temporary file is private from its start.
                let mut draft = tempfile::NamedTempFile::new_in(folder_of(path))?;
                writeln!(draft, "{digits}")?;
                draft.as_file().sync_all()?;
                Ok::<_, std::io::Error>(draft.persist_noclobber(path)?)
            };
            match create() {
                Ok(_) => tracing::info!(file = &*path.to_string_lossy(), "made a new key"),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(Error::writing(path, error.kind())),
            }
        }
        Self::load(path)
    }

    pub(crate) fn secrets(&self) -> Result<Secrets, Error> {
        let entropy = sinew_udp::entropy().map_err(Error::System)?;
        Ok(Secrets::shared(self.0, entropy))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Key(..)")
    }
}

pub(crate) fn protocol_id(game: &str) -> u64 {
    let mut hasher = StateHasher::new();
    hasher.write_bytes(game.as_bytes());
    hasher.finish()
}

/// Mints tokens for one server. Each opens one connection, if the server had started when it was minted.
#[derive(Debug)]
pub struct Mint {
    issuer: Issuer,
    address: SocketAddr,
    /// A server's own, which never jumps. With none, the system's is read each time.
    pub(crate) clock: Option<Clock>,
}

impl Mint {
    /// For the [game](crate::Game::new) of this name, at the server's [address](crate::Config::address).
    ///
    /// # Errors
    ///
    /// If the system has no entropy.
    pub fn new(game: &str, key: &Key, address: SocketAddr) -> Result<Self, Error> {
        Ok(Self {
            issuer: Issuer::new(protocol_id(game), key.secrets()?),
            address,
            clock: None,
        })
    }

    /// A random id from 2⁵² up to 2⁵³, which JavaScript holds exactly. Keep accounts' ids out of that range.
    ///
    /// # Errors
    ///
    /// If the system has no entropy.
    pub fn guest_id() -> Result<u64, Error> {
        let bytes = sinew_udp::entropy().map_err(Error::System)?;
        Ok(1 << 52 | u64::from_le_bytes(std::array::from_fn(|at| bytes[at])) >> 12)
    }

    /// A token for a client, with a name that the server logs and [the game can read](player_name).
    ///
    /// # Errors
    ///
    /// If the name is too long or holds a NUL, or the lifetime is not from a second to a year.
    pub fn mint(
        &mut self,
        client: u64,
        name: &str,
        lifetime: Duration,
    ) -> Result<ConnectToken, Error> {
        if name.len() > MAX_NAME_BYTES || name.contains('\0') {
            return Err(Error::setting(format_args!(
                "a name must have at most {MAX_NAME_BYTES} bytes, and no NUL"
            )));
        }
        let grant = (Grant::new(client).with_lifetime(lifetime)).with_user_data(name.into());
        let now = self.clock.unwrap_or_default().now();
        (self.issuer.issue(now, &grant, &[self.address])).map_err(Error::setting)
    }
}

/// The name in a player's token. The player may have chosen it, so show it only as text.
pub fn player_name<'a>(peer: &PeerInfo<'a>) -> &'a str {
    let text = peer.user_data[..MAX_NAME_BYTES].utf8_chunks().next();
    (text.and_then(|chunk| chunk.valid().split('\0').next())).unwrap_or_default()
}

/// Reads a list of tokens, as it may have been saved or mailed. Lines that start with `#` are skipped.
///
/// # Errors
///
/// With the number of the first that is not a token, from 1.
pub fn read_tokens(bytes: &[u8]) -> Result<Vec<ConnectToken>, (usize, TokenError)> {
    ((1..).zip(text::tokens(bytes)))
        .map(|(number, token)| token.parse().map_err(|error| (number, error)))
        .collect()
}
