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
    crate::hex::bytes(text).ok_or(HashError)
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
/// Allow the client an attempt for each, by `ClientConfig::with_join_attempts`. A resume begins with
/// the one that last worked, and goes round that and those after it: the better ones have failed before.
#[derive(Debug, Default)]
pub struct BrowserDialer {
    /// In the order of their carriers.
    ways: Vec<(Carrier, String)>,
    hashes: Vec<[u8; 32]>,
    monitor: Monitor,
    /// The one with which this join or resume began.
    first: usize,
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

    fn choose(&mut self, attempt: u32) -> Option<usize> {
        // An answer within a round must not move its beginning, or it would skip a way.
        if attempt == 0 {
            let last = self.monitor.carrier();
            let first = self.ways.iter().position(|way| Some(way.0) == last);
            self.first = first.unwrap_or(0);
        }
        Some(self.first + (attempt as usize).checked_rem(self.ways.len() - self.first)?)
    }
}

impl Dialer for BrowserDialer {
    type Transport = BrowserTransport;

    fn dial(&mut self, dial: Dial) -> Result<(BrowserTransport, Address), TransportError> {
        let way = self.choose(dial.attempt).ok_or(TransportError::Closed)?;
        let (carrier, url) = &self.ways[way];
        let transport = BrowserTransport::open(*carrier, url, &self.hashes, self.monitor());
        Ok((transport, SERVER))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dialer() -> BrowserDialer {
        let dialer = BrowserDialer::new().with_web_socket("").with_web_rtc("");
        dialer.with_web_transport("", [])
    }

    #[test]
    fn a_way_that_answers_and_then_stalls_is_followed_by_the_next() {
        let mut dialer = dialer();
        assert_eq!([0, 1].map(|it| dialer.choose(it)), [0, 1].map(Some));
        dialer.monitor.note_answer(Carrier::WebRtc);
        assert_eq!(dialer.choose(2), Some(2));
    }

    #[test]
    fn a_resume_spends_no_attempt_on_a_way_that_failed_at_the_join() {
        for (last, expected) in [
            (Carrier::WebTransport, [0, 1, 2, 0]),
            (Carrier::WebRtc, [1, 2, 1, 2]),
            (Carrier::WebSocket, [2; 4]),
        ] {
            let mut dialer = dialer();
            dialer.monitor.note_answer(last);
            assert_eq!([0, 1, 2, 3].map(|it| dialer.choose(it)), expected.map(Some));
        }
        assert_eq!(BrowserDialer::new().choose(0), None);
    }
}
