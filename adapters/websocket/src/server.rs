//! Accepts WebSocket connections.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use sinew_connections::{Failure, Hub, Line, ListenConfig, ListenError, Listener, sockets};
use sinew_tls::Identity;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::tungstenite::handshake::server::{
    Callback, ErrorResponse, Request, Response,
};
use tokio_tungstenite::tungstenite::http::header::SEC_WEBSOCKET_PROTOCOL;
use tokio_tungstenite::tungstenite::http::{HeaderValue, StatusCode};

use crate::messages::{self, Stream, UNSENT_BYTES};
use crate::{ALPN, SUBPROTOCOL};

/// A server's transport for `wss://`.
///
/// # Errors
///
/// If the address cannot be bound, a setting is outside its limits, or no thread can be started.
pub fn listen(
    address: SocketAddr,
    identity: &Identity,
    config: &ListenConfig,
) -> Result<Listener, ListenError> {
    let tls = Arc::new(identity.server_config(&[ALPN]));
    start(address, Some(tls.into()), config)
}

/// A server's transport for `ws://`, or for `wss://` that ends at a proxy. The link still encrypts its
/// own messages.
///
/// # Errors
///
/// As [`listen`].
pub fn listen_plain(address: SocketAddr, config: &ListenConfig) -> Result<Listener, ListenError> {
    start(address, None, config)
}

fn start(
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    config: &ListenConfig,
) -> Result<Listener, ListenError> {
    let (socket, address) = sockets::tcp(address)?;
    Listener::start(address, config, |hub| async move {
        let socket = TcpListener::from_std(socket)?;
        tokio::select! {
            () = accept(&hub, socket, tls) => {}
            () = hub.closed() => {}
        }
        hub.drained().await;
        Ok(())
    })
}

async fn accept(hub: &Hub, socket: TcpListener, tls: Option<TlsAcceptor>) {
    loop {
        match socket.accept().await {
            Ok((stream, _)) => {
                if let Some(line) = hub.admit() {
                    let tls = tls.clone();
                    tokio::spawn(async move { line.supervise(serve(&line, stream, tls)).await });
                }
            }
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            // The process is likely out of sockets, until some close.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
}

async fn serve(line: &Line, stream: TcpStream, tls: Option<TlsAcceptor>) -> Result<(), Failure> {
    messages::tune(&stream);
    let handshake = async {
        let stream: Box<dyn Stream> = match tls {
            Some(tls) => {
                let accepting =
                    tls.accept_with(stream, |it| it.set_buffer_limit(Some(UNSENT_BYTES)));
                Box::new(accepting.await?)
            }
            None => Box::new(stream),
        };
        let config = Some(messages::config());
        let socket = tokio_tungstenite::accept_hdr_async_with_config(stream, Subprotocol, config);
        socket.await.map_err(messages::failure)
    };
    let socket = handshake.await.inspect_err(|failure| {
        if let Failure::Protocol(_) = failure {
            line.monitor().count_malformed();
        }
    })?;
    messages::carry(line, socket).await
}

/// Refuses a client that does not offer ours.
struct Subprotocol;

impl Callback for Subprotocol {
    fn on_request(
        self,
        request: &Request,
        mut response: Response,
    ) -> Result<Response, ErrorResponse> {
        let lists = request.headers().get_all(SEC_WEBSOCKET_PROTOCOL).iter();
        let mut offered = lists.flat_map(|list| list.to_str().unwrap_or_default().split(','));
        if !offered.any(|name| name.trim() == SUBPROTOCOL) {
            let mut refusal =
                ErrorResponse::new(Some(format!("offer the subprotocol {SUBPROTOCOL}\n")));
            *refusal.status_mut() = StatusCode::BAD_REQUEST;
            return Err(refusal);
        }
        let chosen = HeaderValue::from_static(SUBPROTOCOL);
        (response.headers_mut()).insert(SEC_WEBSOCKET_PROTOCOL, chosen);
        Ok(response)
    }
}
