//! Accepts QUIC and WebTransport on one port.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;

use quinn::crypto::rustls::{HandshakeData, QuicServerConfig};
use quinn::{Endpoint, Incoming, ServerConfig, TokioRuntime};
use sinew_connections::{Failure, Hub, Line, ListenConfig, ListenError, Listener, sockets};
use sinew_tls::Identity;
use web_transport_quinn::{ALPN as HTTP3, Request, Session};

use crate::datagrams::{self, Closing};
use crate::sieve::Sieve;

/// A server's transport for both QUIC and WebTransport, on one UDP port.
///
/// # Errors
///
/// If the address cannot be bound, a setting is outside its limits, or no thread can be started.
pub fn listen(
    address: SocketAddr,
    identity: &Identity,
    config: &ListenConfig,
) -> Result<Listener, ListenError> {
    let ((socket, address), identity) = (sockets::udp(address)?, identity.clone());
    Listener::start(address, config, |hub| accept(hub, socket, identity)).map(Listener::secure)
}

async fn accept(hub: Hub, socket: UdpSocket, identity: Identity) -> Result<(), Failure> {
    let tls = QuicServerConfig::try_from(identity.server_config(&[crate::ALPN, HTTP3]));
    let mut config = ServerConfig::with_crypto(Arc::new(tls.map_err(Failure::protocol)?));
    // A change of address is the link's to handle, with a challenge. It resumes.
    (config
        .transport_config(datagrams::config())
        .migration(false))
    .max_incoming(1_024)
    .incoming_buffer_size_total(1 << 20);
    let (sieve, ids) = Sieve::new(socket, hub.monitor())?;
    let runtime = Arc::new(TokioRuntime);
    let endpoint = Endpoint::new_with_abstract_socket(ids, Some(config), sieve, runtime)?;
    let accepting = async {
        while let Some(incoming) = endpoint.accept().await {
            if incoming.may_retry() {
                // An address that is not proven gets one short packet, and is not remembered.
                let _ = incoming.retry();
            } else if let Some(line) = hub.admit() {
                tokio::spawn(async move { line.supervise(serve(&line, incoming)).await });
            } else {
                incoming.refuse();
            }
            tokio::task::consume_budget().await;
        }
    };
    tokio::select! {
        () = accepting => {}
        () = hub.drained() => {}
    }
    datagrams::close(&endpoint).await;
    Ok(())
}

async fn serve(line: &Line, incoming: Incoming) -> Result<(), Failure> {
    let connection = incoming.await.map_err(Failure::protocol)?;
    let _closing = Closing(connection.clone());
    let protocol = (connection.handshake_data())
        .and_then(|data| data.downcast::<HandshakeData>().ok()?.protocol);
    let session = if protocol.as_deref() == Some(HTTP3.as_bytes()) {
        let request = Request::accept(connection).await;
        (request.map_err(Failure::protocol)?.ok().await).map_err(Failure::protocol)?
    } else {
        Session::raw(connection)
    };
    datagrams::carry(line, &session).await
}
