//! QUIC, WebTransport, WebRTC and WebSocket, and the renewal of their certificate.

use std::net::SocketAddr;
use std::time::Duration;

use hyper::{StatusCode, Uri};
use sinew_quic::{
    CertificateError, Identity, ListenConfig, Listener, Monitor, QuicDialer, Target, Trust,
};
use sinew_webrtc::{Offer, OfferError, WebRtcDialer};
use sinew_websocket::WebSocketDialer;
use tracing::{error, info};

use super::{AnyDialer, Listeners};
use crate::{Config, Error, Protocol, Remote, TlsConfig};

/// A transport's goodbyes take no longer than this.
const GOODBYES: Duration = Duration::from_secs(3);

/// A self-signed certificate is announced for one such term and shown for the next, within its 13 days.
const TERM: Duration = Duration::from_hours(5 * 24);

#[derive(Debug)]
enum Source {
    Files(TlsConfig),
    /// With the one that comes next.
    SelfSigned(Identity),
}

impl Source {
    fn new(config: &Config) -> Result<Self, CertificateError> {
        Ok(match &config.tls {
            Some(files) => Self::Files(files.clone()),
            None => Self::SelfSigned(Identity::self_signed(&["localhost"])?),
        })
    }

    fn next(&mut self) -> Result<Identity, CertificateError> {
        match self {
            Self::Files(files) => Identity::load(&files.certificate, &files.key),
            Self::SelfSigned(next) => {
                Identity::self_signed(&["localhost"]).map(|it| std::mem::replace(next, it))
            }
        }
    }

    const fn term(&self) -> Duration {
        match self {
            Self::Files(_) => Duration::from_hours(1),
            Self::SelfSigned(_) => TERM,
        }
    }
}

/// What must be looked after, once the link has the listeners.
#[derive(Debug)]
pub struct Upkeep {
    identity: Identity,
    source: Source,
    renew_at: Option<Duration>,
    monitors: Vec<Monitor>,
}

impl Upkeep {
    /// What clients must pin.
    pub fn hashes(&self) -> Vec<String> {
        match &self.source {
            _ if self.monitors.is_empty() => Vec::new(),
            Source::Files(_) => Vec::new(),
            Source::SelfSigned(next) => [&self.identity, next]
                .map(|it| it.hash().to_string())
                .into(),
        }
    }

    /// Takes the next certificate if that is due, and says whether it was.
    pub fn renew(&mut self, now: Duration) -> bool {
        let next_time = now + self.source.term();
        if now < *self.renew_at.get_or_insert(next_time) {
            return false;
        }
        self.renew_at = Some(next_time);
        match self.source.next() {
            Ok(next) if next.hash() == self.identity.hash() => {}
            Ok(next) => {
                self.identity.renew(&next);
                info!(hash = %next.hash(), "renewed the certificate");
            }
            Err(cause) => error!(error = cause.to_string(), "cannot renew the certificate"),
        }
        true
    }

    pub fn wait_until_closed(&self) {
        for monitor in &self.monitors {
            monitor.wait_until_closed(GOODBYES);
        }
    }
}

pub fn listen(config: &Config, listeners: &mut Listeners) -> Result<Upkeep, Error> {
    let refused = |cause| Error::setting(format_args!("`tls`: {cause}"));
    let mut source = Source::new(config).map_err(refused)?;
    let (identity, mut monitors) = (source.next().map_err(refused)?, Vec::new());
    let options = ListenConfig::default();
    let most = (options.max_connections).max(2 * config.max_players + options.max_pending);
    let options = options.with_max_connections(most);

    let is_on = |protocol| config.transports.contains(&protocol);
    let at = |offset, chosen| SocketAddr::new(config.listen, config.port_at(offset, chosen));
    let mut add = |name, listener: Listener| {
        let port = listener.local_address().port();
        monitors.push(listener.monitor());
        listeners.transports.push((name, listener.into()));
        port
    };
    if is_on(Protocol::Quic) || is_on(Protocol::WebTransport) {
        let listener = sinew_quic::listen(at(1, config.ports.quic), &identity, &options);
        let port = add("quic", listener.map_err(|it| Error::listen("quic", it))?);
        listeners.addresses.webtransport = Some(format!("https://{}/", config.authority(port)));
    }
    if is_on(Protocol::WebRtc) {
        let (listener, answerer) = sinew_webrtc::listen(at(2, config.ports.webrtc), &options)
            .map_err(|error| Error::listen("webrtc", error))?;
        let public = SocketAddr::new(config.address().ip(), add("webrtc", listener));
        let answerer = answerer.with_addresses([public]);
        listeners.addresses.webrtc = Some("/webrtc".into());
        listeners.answerer = Some(Box::new(move |offer| {
            answerer.answer(offer).map_err(|error| match error {
                OfferError::Malformed(_) => (StatusCode::BAD_REQUEST, error.to_string()),
                _ => (StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
            })
        }));
    }
    if is_on(Protocol::WebSocket) {
        // A browser cannot pin a WebSocket's certificate, so a self-signed one would be of no use.
        let address = at(1, config.ports.websocket);
        let (scheme, listener) = if config.tls.is_some() && config.websocket_url.is_none() {
            ("wss", sinew_websocket::listen(address, &identity, &options))
        } else {
            ("ws", sinew_websocket::listen_plain(address, &options))
        };
        let listener = listener.map_err(|error| Error::listen("websocket", error))?;
        let own = format!(
            "{scheme}://{}/",
            config.authority(add("websocket", listener))
        );
        listeners.addresses.websocket = Some(config.websocket_url.clone().unwrap_or(own));
    }
    Ok(Upkeep {
        identity,
        source,
        renew_at: None,
        monitors,
    })
}

#[derive(Clone, Debug, Default)]
pub struct Watch(Monitor);

impl Watch {
    pub fn close(&self) -> Option<String> {
        self.0.wait_until_closed(GOODBYES);
        self.0.last_failure().map(|failure| failure.to_string())
    }
}

pub fn dialer(
    remote: &Remote,
    protocol: Protocol,
    url: &str,
    hashes: &[String],
) -> Result<AnyDialer, Error> {
    if protocol == Protocol::WebRtc {
        let (remote, path) = (remote.clone(), url.to_owned());
        let dialer = WebRtcDialer::new(move |offer: Offer| {
            let (remote, path) = (remote.clone(), path.clone());
            // With no thread or no answer, the offer is dropped, and the attempt fails.
            let _ = std::thread::Builder::new().spawn(move || {
                if let Ok(answer) = remote.request(&path, Some(offer.sdp().into())) {
                    offer.accept(String::from_utf8_lossy(&answer));
                }
            });
        });
        let watch = Watch(dialer.monitor());
        return Ok(AnyDialer::new(dialer, watch));
    }
    let no_url = || remote.error(format_args!("{url:?} is no URL"));
    let url: Uri = url.parse().map_err(|_| no_url())?;
    let is_plain = url.scheme_str() == Some("ws");
    let port = url.port_u16().unwrap_or(if is_plain { 80 } else { 443 });
    let target = Target::host(url.host().ok_or_else(no_url)?, port).with_path(url.path());
    let hashes: Result<Vec<_>, _> = hashes.iter().map(|hash| hash.parse()).collect();
    // The hashes are never those of WebSocket, which has an authority's certificate or none.
    let trust = match hashes.map_err(|error| remote.error(error))? {
        hashes if hashes.is_empty() || protocol == Protocol::WebSocket => Trust::web(),
        hashes => Trust::pinned(hashes),
    };
    let quic = |dialer: QuicDialer| {
        let watch = Watch(dialer.monitor());
        AnyDialer::new(dialer.with_target(target.clone()), watch)
    };
    let socket = |dialer: WebSocketDialer| {
        let watch = Watch(dialer.monitor());
        AnyDialer::new(dialer.with_target(target.clone()), watch)
    };
    Ok(match protocol {
        Protocol::Quic => quic(QuicDialer::new(trust)),
        Protocol::WebTransport => quic(QuicDialer::web_transport(trust)),
        _ if is_plain => socket(WebSocketDialer::plain()),
        _ => socket(WebSocketDialer::new(trust)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_self_signed_certificate_is_announced_a_term_before_it_is_shown() {
        let (_, mut upkeep) = super::super::listen(&Config::default().with_port(0)).unwrap();
        let day = Duration::from_hours(24);
        let first = upkeep.hashes();
        assert!(!upkeep.renew(day) && !upkeep.renew(5 * day) && upkeep.renew(6 * day));
        let second = upkeep.hashes();
        assert_eq!(upkeep.identity.hash().to_string(), first[1]);
        assert!(second[0] == first[1] && !first.contains(&second[1]));
    }
}
