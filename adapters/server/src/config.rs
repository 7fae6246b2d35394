//! What an operator sets, and the TOML file that holds it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use hyper::Uri;
use serde::Deserialize;

use crate::store::read_small;
use crate::{Error, Protocol};

/// What an operator sets. By default a server is on loopback, takes guests, and writes no file.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The address to listen on.
    pub listen: IpAddr,
    /// The address at which players reach the server, if that is not `listen`.
    pub public: Option<IpAddr>,
    /// The server's name in URLs, if it has one.
    pub host: Option<String>,
    /// The port of UDP, from which the others follow: 7460 by default. With 0, the system chooses all.
    pub port: u16,
    /// Ports that do not follow from `port`.
    pub ports: Ports,
    /// Which transports are on. By default, all that are [built](Protocol::is_built).
    pub transports: Vec<Protocol>,
    /// Where players reach WebSocket, if that is through a proxy.
    pub websocket_url: Option<String>,
    /// The private [key](crate::Key)'s file, which is made if it is missing.
    pub key: Option<PathBuf>,
    /// Whether anybody who asks gets a token. By default, only on loopback.
    pub guests: Option<bool>,
    /// How many players there may be: 64 by default, and at most 16,384.
    pub max_players: usize,
    /// A level's file. It is for the game to read.
    pub level: Option<PathBuf>,
    /// How long a draining server waits for its players to leave: 5 by default, and at most a day.
    pub drain_seconds: u32,
    /// Health, metrics, joining and files.
    pub http: HttpConfig,
    /// An authority's certificate. With none, the server signs its own.
    pub tls: Option<TlsConfig>,
    /// Saving and restoring the world.
    pub save: SaveConfig,
    /// Recording.
    pub recording: RecordingConfig,
}

/// Ports that do not follow from [`Config::port`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ports {
    /// On TCP. By default it is `port`.
    pub http: Option<u16>,
    /// For WebTransport too, on UDP. By default it is one above `port`.
    pub quic: Option<u16>,
    /// On TCP. By default it is one above `port`.
    pub websocket: Option<u16>,
    /// On UDP. By default it is two above `port`.
    pub webrtc: Option<u16>,
}

/// What the HTTP port does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HttpConfig {
    /// The address to listen on, if that is not the game's.
    pub listen: Option<IpAddr>,
    /// A folder whose files it serves.
    pub files: Option<PathBuf>,
    /// The host names of other sites whose pages may join, or `*` for any.
    pub origins: Vec<String>,
}

/// An authority's certificate, which is read again every hour.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TlsConfig {
    /// The chain's file.
    pub certificate: PathBuf,
    /// Its private key's.
    pub key: PathBuf,
}

/// Saving and restoring the world.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SaveConfig {
    /// Where the world is saved, and restored from if the file is there.
    pub file: Option<PathBuf>,
    /// How often the world and the recording are written: 60 by default, and from 1 to a day.
    pub every_seconds: u32,
}

/// Recording.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RecordingConfig {
    /// The folder in which each run gets a file.
    pub folder: Option<PathBuf>,
    /// A recording ends when it takes this much memory: 64 by default, and from 1 to 2,048.
    pub max_megabytes: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: Ipv4Addr::LOCALHOST.into(),
            public: None,
            host: None,
            port: 7460,
            ports: Ports::default(),
            transports: (Protocol::ALL.into_iter().filter(|it| it.is_built())).collect(),
            websocket_url: None,
            key: None,
            guests: None,
            max_players: 64,
            level: None,
            drain_seconds: 5,
            http: HttpConfig::default(),
            tls: None,
            save: SaveConfig::default(),
            recording: RecordingConfig::default(),
        }
    }
}

impl Default for SaveConfig {
    fn default() -> Self {
        Self {
            file: None,
            every_seconds: 60,
        }
    }
}

impl Default for RecordingConfig {
    fn default() -> Self {
        Self {
            folder: None,
            max_megabytes: 64,
        }
    }
}

impl Config {
    /// Reads a TOML file of up to 1 MiB. Paths in it are relative to its folder.
    ///
    /// # Errors
    ///
    /// If it cannot be read, has an unknown key, or has a value outside its limits.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = (String::from_utf8(read_small(path)?))
            .map_err(|_| Error::file(path, "it is not UTF-8, as TOML must be"))?;
        let mut config: Self = toml::from_str(&text).map_err(|error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |it| it.start.min(text.len()))];
            let line = before.split(|&byte| byte == b'\n').count();
            let cause = (error.message().replace("expected u16", "expected a port"))
                .replace("expected u32", "expected a whole number")
                .replace("expected usize", "expected a whole number");
            Error::file(path, format_args!("line {line}: {cause}"))
        })?;
        (config.check_values()).map_err(|error| Error::file(path, error))?;

        let folder = path.parent().unwrap_or(Path::new(""));
        let optional = [
            &mut config.key,
            &mut config.level,
            &mut config.http.files,
            &mut config.save.file,
            &mut config.recording.folder,
        ];
        let tls = (config.tls.iter_mut()).flat_map(|tls| [&mut tls.certificate, &mut tls.key]);
        for file in optional.into_iter().flatten().chain(tls) {
            if file.as_os_str().is_empty() {
                return Err(Error::file(path, "a path is empty: leave its key out"));
            }
            *file = folder.join(&file);
        }
        Ok(config)
    }

    /// Sets `port`.
    #[must_use]
    pub const fn with_port(mut self, port: u16) -> Self {
        self.port = port;
        self
    }

    /// The address that tokens name: the public one, with UDP's port.
    pub fn address(&self) -> SocketAddr {
        (self.public.unwrap_or(self.listen), self.port).into()
    }

    /// Whether anybody who asks gets a token.
    pub fn allows_guests(&self) -> bool {
        let addresses = [Some(self.listen), self.public, self.http.listen];
        let is_local = addresses.iter().flatten().all(IpAddr::is_loopback)
            && self.host.as_deref().is_none_or(|it| it == "localhost")
            && self.websocket_url.is_none()
            && self.http.origins.is_empty();
        self.guests.unwrap_or(is_local && self.key.is_none())
    }

    /// Checks all that can be, without touching a file or a port.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits or at odds with another, or a transport is not built.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_values()?;
        if let Some(&missing) = self.transports.iter().find(|it| !it.is_built()) {
            return Err(Error::NotBuilt(missing));
        }
        if self.tls.is_some() && !Protocol::Quic.is_built() {
            return Err(Error::NotBuilt(Protocol::Quic));
        }
        let address = self.address().ip();
        if address.is_unspecified() {
            return Err(Error::setting(format_args!(
                "no player can dial {address}: set `public` to the address at which they reach the server"
            )));
        }

        if !self.allows_guests() && self.key.is_none() {
            return Err(Error::setting(
                "nobody could join: set `key` to a file with which to mint tokens, or allow `guests`",
            ));
        }
        Ok(())
    }

    fn check_values(&self) -> Result<(), Error> {
        let (save, recording) = (&self.save, &self.recording);
        within("port", self.port.into(), 0..=65_533)?;
        within("max_players", self.max_players as u64, 1..=16_384)?;
        within("drain_seconds", self.drain_seconds.into(), 0..=86_400)?;
        within("save.every_seconds", save.every_seconds.into(), 1..=86_400)?;
        let megabytes = recording.max_megabytes.into();
        within("recording.max_megabytes", megabytes, 1..=2_048)?;
        if self.transports.is_empty() {
            return Err(Error::setting("`transports` is empty"));
        }
        let origins = self.http.origins.iter().filter(|name| *name != "*");
        let hosts = self.host.iter().map(|name| ("host", name));
        for (key, name) in hosts.chain(origins.map(|name| ("http.origins", name))) {
            let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-._".contains(it);
            if name.is_empty() || !name.chars().all(is_allowed) {
                return Err(Error::setting(format_args!(
                    "`{key}` takes a bare host name, such as \"game.example\", and not {name:?}"
                )));
            }
        }
        let is_sound = |url: &str| {
            (url.parse::<Uri>()).is_ok_and(|url| matches!(url.scheme_str(), Some("ws" | "wss")))
        };
        if !self.websocket_url.as_deref().is_none_or(is_sound) {
            return Err(Error::setting(
                "`websocket_url` must be a URL that starts with ws:// or wss://",
            ));
        }
        Ok(())
    }

    /// The port that is `offset` above UDP's, unless another is chosen.
    pub(crate) fn port_at(&self, offset: u16, chosen: Option<u16>) -> u16 {
        chosen.unwrap_or(self.port + if self.port == 0 { 0 } else { offset })
    }

    /// A port of this server, as a URL names it.
    pub(crate) fn authority(&self, port: u16) -> String {
        match &self.host {
            Some(host) => format!("{host}:{port}"),
            None => SocketAddr::new(self.address().ip(), port).to_string(),
        }
    }
}

fn within(key: &str, value: u64, allowed: RangeInclusive<u64>) -> Result<(), Error> {
    let (least, most) = (allowed.start(), allowed.end());
    (allowed.contains(&value).then_some(()))
        .ok_or_else(|| Error::setting(format_args!("`{key}` must be from {least} to {most}")))
}
