//! Which of the browser's transports an attempt takes.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use sinew_link::{Address, Dial, Dialer, TransportError};

use crate::BrowserTransport;
use crate::transport::SERVER;

/// What a browser can carry datagrams over, from the best down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Carrier {
    /// To `sinew-quic`.
    WebTransport,
    /// To `sinew-webrtc`.
    WebRtc,
    /// To `sinew-websocket`.
    WebSocket,
}

impl fmt::Display for Carrier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::WebTransport => "WebTransport",
            Self::WebRtc => "WebRTC",
            Self::WebSocket => "WebSocket",
        })
    }
}

/// Why a text is not a certificate's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a certificate's hash must be 64 hexadecimal digits")]
#[non_exhaustive]
pub struct HashError;

/// Reads a certificate's hash as a server gives it.
///
/// ```
/// assert_eq!(sinew_web::parse_hash(&"a7".repeat(32)), Ok([0xa7; 32]));
/// assert!(sinew_web::parse_hash(&"+7".repeat(32)).is_err());
/// assert!(sinew_web::parse_hash("a7").is_err());
/// ```
///
/// # Errors
///
/// If it is not 64 hexadecimal digits.
pub fn parse_hash(text: &str) -> Result<[u8; 32], HashError> {
    let digits: Option<Vec<_>> = text.chars().map(|it| it.to_digit(16)).collect();
    let digits = digits.filter(|it| it.len() == 64).ok_or(HashError)?;
    Ok(std::array::from_fn(|at| {
        (16 * digits[2 * at] + digits[2 * at + 1]) as u8
    }))
}

#[derive(Debug, Default)]
struct Notes {
    carrier: Option<Carrier>,
    failure: Option<String>,
}

/// Tells how a [`BrowserDialer`]'s attempts went, after a client has taken the dialer.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Rc<RefCell<Notes>>);

impl Monitor {
    /// The last one on which the server answered.
    pub fn carrier(&self) -> Option<Carrier> {
        self.0.borrow().carrier
    }

    /// Why the last connection that failed did, as far as the browser tells.
    pub fn last_failure(&self) -> Option<String> {
        self.0.borrow().failure.clone()
    }

    pub(crate) fn note_answer(&self, carrier: Carrier) {
        self.0.borrow_mut().carrier = Some(carrier);
    }

    pub(crate) fn note_failure(&self, carrier: Carrier, cause: &str) {
        self.0.borrow_mut().failure = Some(format!("{carrier}: {cause}"));
    }
}

/// Tries WebTransport, then WebRTC, then WebSocket, of those that it was given.
///
/// Allow the client an attempt for each, by `ClientConfig::with_join_attempts`. One that the browser
/// lacks fails at once. A resume begins with the one that last worked.
#[derive(Debug, Default)]
pub struct BrowserDialer {
    /// In the order of their carriers.
    ways: Vec<(Carrier, String)>,
    hashes: Vec<[u8; 32]>,
    monitor: Monitor,
}

impl BrowserDialer {
    /// One with no way to the server yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// An `https://` address, and the SHA-256 hashes of the certificates to accept. With none, the
    /// certificate must be from a public authority.
    #[must_use]
    pub fn with_web_transport(
        mut self,
        url: impl Into<String>,
        hashes: impl IntoIterator<Item = [u8; 32]>,
    ) -> Self {
        self.hashes = hashes.into_iter().collect();
        self.with(Carrier::WebTransport, url.into())
    }

    /// The address to which each offer is posted as text. The response is the server's answer.
    #[must_use]
    pub fn with_web_rtc(self, url: impl Into<String>) -> Self {
        self.with(Carrier::WebRtc, url.into())
    }

    /// A `wss://` or `ws://` address.
    #[must_use]
    pub fn with_web_socket(self, url: impl Into<String>) -> Self {
        self.with(Carrier::WebSocket, url.into())
    }

    /// What tells of its attempts.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    fn with(mut self, carrier: Carrier, url: String) -> Self {
        self.ways.retain(|way| way.0 != carrier);
        self.ways.push((carrier, url));
        self.ways.sort();
        self
    }
}

impl Dialer for BrowserDialer {
    type Transport = BrowserTransport;

    fn dial(&mut self, dial: Dial) -> Result<(BrowserTransport, Address), TransportError> {
        let last = self.monitor.carrier();
        let first = self.ways.iter().position(|way| Some(way.0) == last);
        let turn = (dial.attempt as usize).wrapping_add(first.unwrap_or(0));
        let turn = turn.checked_rem(self.ways.len());
        let (carrier, url) = &self.ways[turn.ok_or(TransportError::Closed)?];
        let transport = BrowserTransport::open(*carrier, url, &self.hashes, self.monitor());
        Ok((transport, SERVER))
    }
}
