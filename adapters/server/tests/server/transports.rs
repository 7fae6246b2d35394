//! Every transport, with the feature `tls`, and the error without it.

use sinew_server::{Config, Protocol};

use crate::rig::{self, Rig};
use crate::toy::game;

#[cfg(not(feature = "tls"))]
#[test]
fn a_transport_that_is_not_built_is_refused_with_the_remedy() {
    let (rig, mut config) = (Rig::new(&Config::default().with_port(0)), rig::config());
    config.transports.push(Protocol::WebRtc);
    let expected = "webrtc is not in this build: build it with `--features tls`";
    assert_eq!(rig::refusal(&config, game()), expected);
    let dialer = (rig.remote()).dialer(&rig.server.description(), Protocol::WebRtc);
    assert_eq!(dialer.unwrap_err().to_string(), expected);
}

#[cfg(feature = "tls")]
#[test]
fn players_on_every_transport_share_one_game() {
    use Protocol::{Quic, Udp, WebRtc, WebSocket, WebTransport};
    let mut rig = Rig::new(&Config::default().with_port(0));
    let (remote, description) = (rig.remote(), rig.remote().describe().unwrap());
    for protocol in [Udp, Quic, WebTransport, WebRtc, WebSocket] {
        let dialer = remote.dialer(&description, protocol).unwrap();
        rig.dial(remote.join("").unwrap(), dialer);
        rig.until_all_play();
    }
    let expected = [
        ("udp", 1.0),
        ("quic", 2.0),
        ("webrtc", 1.0),
        ("websocket", 1.0),
    ];
    rig.until(|rig| {
        let on = |name| rig.metric(&format!("players{{transport=\"{name}\"}}"));
        rig.players
            .iter()
            .all(|it| it.client.entities().count() == 5)
            && expected.iter().all(|&(name, count)| on(name) == count)
    });
    assert_eq!(rig.ask("POST /webrtc", "", "hello").status, 400);
}

#[cfg(feature = "tls")]
#[test]
fn an_operators_certificate_is_shown_on_quic_and_websocket() {
    use sinew_server::TlsConfig;
    let (folder, mut config) = (tempfile::tempdir().unwrap(), rig::config());
    let (path, mut tls) = (folder.path().join("both.pem"), TlsConfig::default());
    (tls.certificate, tls.key) = (path.clone(), path.clone());
    config.tls = Some(tls);
    config.transports = vec![Protocol::WebTransport, Protocol::WebSocket];
    assert!(rig::refusal(&config, game()).contains("both.pem"));

    let made = sinew_quic::SelfSigned::new(&["127.0.0.1"]).unwrap();
    std::fs::write(path, made.to_pem()).unwrap();
    let mut rig = Rig::new(&config);
    let (remote, mut description) = (rig.remote(), rig.server.description());
    assert!(description.certificate_hashes.is_empty());
    assert!(remote.dialer(&description, Protocol::Udp).is_err());
    let hash = sinew_quic::CertificateHash::of(made.certificate());
    description.certificate_hashes.push(hash.to_string());
    let dialer = remote.dialer(&description, Protocol::Quic).unwrap();
    rig.dial(remote.join("").unwrap(), dialer);
    rig.until_all_play();

    // No public authority has signed it, so the client sees it and refuses.
    let dialer = remote.dialer(&description, Protocol::WebSocket).unwrap();
    let close = dialer.closer();
    rig.dial(remote.join("").unwrap(), dialer);
    rig.until(|rig| matches!(rig.state(1), sinew_link::ClientState::Disconnected(_)));
    assert!(close().unwrap().contains("certificate"));
}
