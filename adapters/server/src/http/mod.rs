//! The HTTP port: its thread, and the limits on its connections.

mod files;
mod routes;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

pub use files::Folder;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
pub use routes::Routes;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Builder;
use tokio::sync::{Semaphore, oneshot};

use crate::{Config, Error};

/// More wait in the system's queue.
const MAX_CONNECTIONS: usize = 256;
const MAX_HEAD_BYTES: usize = 32 << 10;
/// How long a request's head or its body may take to come.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_CONNECTION_TIME: Duration = Duration::from_mins(5);

/// It serves until it is dropped.
#[derive(Debug)]
pub struct Http {
    pub url: String,
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Http {
    pub fn start(config: &Config, routes: Arc<Routes>) -> Result<Self, Error> {
        let ip = config.http.listen.unwrap_or(config.listen);
        let address = SocketAddr::new(ip, config.port_at(0, config.ports.http));
        let refused = |error| Error::listen("http", format_args!("cannot bind {address}: {error}"));
        let socket = std::net::TcpListener::bind(address).map_err(refused)?;
        socket.set_nonblocking(true).map_err(refused)?;
        let bound = socket.local_addr().map_err(refused)?;
        let url = match config.http.listen {
            Some(own) if !own.is_unspecified() => format!("http://{bound}"),
            _ => format!("http://{}", config.authority(bound.port())),
        };

        let mut builder = Builder::new_current_thread();
        let runtime = builder.enable_all().max_blocking_threads(4).build();
        let runtime = runtime.map_err(Error::System)?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(socket).map_err(refused)?
        };
        runtime.spawn(accept(listener, routes));
        let (running, stopped) = oneshot::channel();
        let thread = (std::thread::Builder::new().name("sinew-http".into()))
            .spawn(move || drop(runtime.block_on(stopped)))
            .map_err(Error::System)?;
        Ok(Self {
            url,
            thread: Some((running, thread)),
        })
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        if let Some((running, thread)) = self.thread.take() {
            drop(running);
            let _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, routes: Arc<Routes>) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may be out of files for the moment.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let serving = tokio::time::timeout(MAX_CONNECTION_TIME, serve(stream, Arc::clone(&routes)));
        tokio::spawn(async move { drop((serving.await, place)) });
    }
}

async fn serve(stream: TcpStream, routes: Arc<Routes>) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| async { Ok::<_, Infallible>(routes.answer(request).await) });
    let served = (http1::Builder::new().timer(TokioTimer::new()))
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    if let Err(error) = served.await {
        tracing::debug!(error = error.to_string(), "an HTTP connection failed");
    }
}
