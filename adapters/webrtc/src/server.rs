//! Answers offers, and serves their connections on one port.

use std::net::SocketAddr;

use sinew_connections::{Hub, Line, ListenConfig, ListenError, Listener, sockets};
use str0m::Candidate;
use str0m::change::SdpOffer;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::peer::{self, Peer};
use crate::router::Router;
use crate::{Failure, sdp};

/// A server's transport on one UDP port, and what lets clients in to it.
///
/// # Errors
///
/// If the address cannot be bound, a setting is outside its limits, or no thread can be started.
pub fn listen(
    address: SocketAddr,
    config: &ListenConfig,
) -> Result<(Listener, Answerer), ListenError> {
    let (socket, address) = sockets::udp(address)?;
    // Each thing in it holds a line, and those are limited.
    let (answered, mut waiting) = unbounded_channel::<Answered>();
    let listener = Listener::start(address, config, |hub| async move {
        let router = Router::new(socket)?;
        let accepting = async {
            while let Some((line, user, mut peer)) = waiting.recv().await {
                let port = router.port(user);
                tokio::spawn(async move { line.supervise(peer.run(&line, port)).await });
            }
        };
        tokio::select! {
            _ = async { tokio::join!(accepting, router.run(hub.monitor())) } => {}
            () = hub.drained() => {}
        }
        Ok(())
    })?;
    let answerer = Answerer {
        hub: listener.hub().clone(),
        addresses: vec![address],
        answered,
    };
    Ok((listener, answerer))
}

/// A connection, with its ICE user name.
type Answered = (Line, String, Box<Peer>);

/// Why an offer got no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OfferError {
    /// It is not an offer of one data channel, in at most 16 KiB.
    #[error("the offer is refused: {0}")]
    Malformed(String),
    /// The listener has as many connections, or pending ones, as its [`ListenConfig`] allow.
    #[error("the listener is full")]
    Full,
    /// The listener has been dropped.
    #[error("the listener is closed")]
    Closed,
    /// No client could reach an address such as `0.0.0.0`.
    #[error("an answer needs an address that clients can reach: see `Answerer::with_addresses`")]
    NoAddress,
    /// The system gave no entropy for the connection's keys.
    #[error("the system has no entropy")]
    NoEntropy,
}

/// Answers offers for a listener, on any thread. It does not keep the listener open.
#[derive(Clone, Debug)]
pub struct Answerer {
    hub: Hub,
    addresses: Vec<SocketAddr>,
    answered: UnboundedSender<Answered>,
}

impl Answerer {
    /// Names where clients reach the listener, if that is not the address that it is bound to. The first
    /// of IPv4 and the first of IPv6 are used.
    #[must_use]
    pub fn with_addresses(mut self, addresses: impl IntoIterator<Item = SocketAddr>) -> Self {
        self.addresses.clear();
        for address in addresses {
            if (self.addresses.iter()).all(|other| other.is_ipv4() != address.is_ipv4()) {
                self.addresses.push(address);
            }
        }
        self
    }

    /// The SDP that answers an offer's. Its connection is pending from now on.
    ///
    /// # Errors
    ///
    /// If the offer is malformed, or the listener is full, closed or has no address to give.
    pub fn answer(&self, offer: &str) -> Result<String, OfferError> {
        let malformed = |cause: &dyn std::fmt::Display| {
            self.hub.monitor().count_malformed();
            OfferError::Malformed(Failure::quote(cause))
        };
        let (offer, _) = sdp::split(offer).map_err(|cause| malformed(&cause))?;
        if offer.contains("a=setup:passive") {
            // The server would have to start DTLS, towards an address that is not proven.
            return Err(malformed(&"its setup must be actpass or active"));
        }
        let offer = SdpOffer::from_sdp_string(&offer).map_err(|cause| malformed(&cause))?;
        let candidates = (self.addresses.iter()).map(|&own| Candidate::host(own, "udp").ok());
        let candidates = (candidates.collect::<Option<Vec<_>>>())
            .filter(|all| !all.is_empty())
            .ok_or(OfferError::NoAddress)?;
        let Some(line) = self.hub.admit() else {
            return Err(if self.hub.is_closed() {
                OfferError::Closed
            } else {
                OfferError::Full
            });
        };
        let (mut rtc, user) = peer::build(true).ok_or(OfferError::NoEntropy)?;
        for candidate in candidates {
            rtc.add_local_candidate(candidate);
        }
        let answer = (rtc.sdp_api().accept_offer(offer)).map_err(|cause| malformed(&cause))?;
        let peer = Peer {
            channel: rtc.direct_api().create_data_channel(peer::channel()),
            addresses: self.addresses.clone(),
            rtc,
        };
        (self.answered.send((line, user, peer.into()))).map_err(|_| OfferError::Closed)?;
        Ok(answer.to_sdp_string())
    }
}
