//! The transports by name: a server's listeners, and a client's dialer.

#[cfg_attr(not(feature = "tls"), path = "without_tls.rs")]
mod tls;

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use serde::Deserialize;
use sinew_link::{Address, Dial, Dialer, Transport, TransportError};
use sinew_udp::{Udp, UdpDialer};
pub use tls::Upkeep;

use crate::{Addresses, Config, Description, Error, Remote};

/// A kind of transport. A server takes both QUIC and WebTransport if it is asked for either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum Protocol {
    /// `udp`
    Udp,
    /// `quic`
    Quic,
    /// `webtransport`
    WebTransport,
    /// `webrtc`
    WebRtc,
    /// `websocket`
    WebSocket,
}

impl Protocol {
    pub(crate) const ALL: [Self; 5] = [
        Self::Udp,
        Self::Quic,
        Self::WebTransport,
        Self::WebRtc,
        Self::WebSocket,
    ];

    /// Its name in a config.
    pub const fn name(self) -> &'static str {
        ["udp", "quic", "webtransport", "webrtc", "websocket"][self as usize]
    }

    /// Whether it is in this build. All but UDP need the feature `tls`.
    pub const fn is_built(self) -> bool {
        cfg!(feature = "tls") || matches!(self, Self::Udp)
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        (Self::ALL.into_iter())
            .find(|it| it.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let known = Self::ALL.map(Self::name).join(", ");
                Error::setting(format_args!("{name:?} is none of {known}"))
            })
    }
}

impl TryFrom<String> for Protocol {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

/// Answers an offer of WebRTC, or gives a status and a cause.
pub type Answerer = Box<dyn Fn(&str) -> Result<String, (hyper::StatusCode, String)> + Send + Sync>;

/// A server's open ports.
pub struct Listeners {
    pub transports: Vec<(&'static str, Box<dyn Transport>)>,
    /// What tokens name.
    pub address: SocketAddr,
    pub addresses: Addresses,
    pub answerer: Option<Answerer>,
}

pub fn listen(config: &Config) -> Result<(Listeners, Upkeep), Error> {
    let mut listeners = Listeners {
        transports: Vec::new(),
        address: config.address(),
        addresses: Addresses::default(),
        answerer: None,
    };
    if config.transports.contains(&Protocol::Udp) {
        let udp = Udp::listen((config.listen, config.port).into());
        let udp = udp.map_err(|error| Error::listen("udp", error))?;
        listeners.address.set_port(udp.local_address().port());
        listeners.addresses.udp = Some(listeners.address);
        listeners.transports.push(("udp", udp.into()));
    }
    let upkeep = tls::listen(config, &mut listeners)?;
    Ok((listeners, upkeep))
}

type Dialled = Result<(Box<dyn Transport>, Address), TransportError>;

/// Dials one of a server's transports, for a [`sinew_link::Client`].
pub struct AnyDialer {
    dial: Box<dyn FnMut(Dial) -> Dialled + Send>,
    watch: tls::Watch,
}

impl AnyDialer {
    /// Dials UDP, at the address in the token.
    pub fn udp() -> Self {
        Self::new(UdpDialer::default(), tls::Watch::default())
    }

    pub(crate) fn to(
        remote: &Remote,
        description: &Description,
        protocol: Protocol,
    ) -> Result<Self, Error> {
        let addresses = &description.transports;
        let url = match protocol {
            Protocol::Udp if addresses.udp.is_some() => return Ok(Self::udp()),
            Protocol::Udp => &None,
            _ if !protocol.is_built() => return Err(Error::NotBuilt(protocol)),
            Protocol::Quic | Protocol::WebTransport => &addresses.webtransport,
            Protocol::WebRtc => &addresses.webrtc,
            Protocol::WebSocket => &addresses.websocket,
        };
        let url = (url.as_deref())
            .ok_or_else(|| remote.error(format_args!("the server does not take {protocol}")))?;
        tls::dialer(remote, protocol, url, &description.certificate_hashes)
    }

    fn new<D>(mut dialer: D, watch: tls::Watch) -> Self
    where
        D: Dialer<Transport: Into<Box<dyn Transport>>> + Send + 'static,
    {
        let dial = move |dial| dialer.dial(dial).map(|(it, to)| (it.into(), to));
        let dial = Box::new(dial);
        Self { dial, watch }
    }

    /// Something to call when the client has ended. It waits for its goodbye to leave, and says why its
    /// last connection failed, if one did: for an expired certificate, say.
    pub fn closer(&self) -> impl FnOnce() -> Option<String> + Send + use<> {
        let watch = self.watch.clone();
        move || watch.close()
    }
}

impl Dialer for AnyDialer {
    type Transport = Box<dyn Transport>;

    fn dial(&mut self, dial: Dial) -> Dialled {
        (self.dial)(dial)
    }
}

impl fmt::Debug for AnyDialer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("AnyDialer").finish_non_exhaustive()
    }
}
