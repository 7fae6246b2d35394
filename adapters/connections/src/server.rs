//! A server's transport, and the hub at which its tasks admit connections.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sinew_link::{Address, Transport, TransportError};

use crate::queues::Queues;
use crate::{Failure, Line, ListenConfig, ListenError, Monitor, runtime};

/// A server's transport, on which each client has a connection.
///
/// Dropping it closes them all, and frees its port [soon after](Monitor::wait_until_closed).
#[derive(Debug)]
pub struct Listener {
    hub: Hub,
    address: SocketAddr,
    is_secure: bool,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.hub.queues.close();
    }
}

/// Closes the listener if its task ends, as when the host's runtime is shut down.
struct Closer(Arc<Queues>);

impl Drop for Closer {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Listener {
    /// For a transport: starts the task that accepts connections. That should end by waiting until the
    /// hub is [`drained`](Hub::drained).
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits, or no thread can be started.
    #[doc(hidden)]
    pub fn start<F: Future<Output = Result<(), Failure>> + Send + 'static>(
        address: SocketAddr,
        config: &ListenConfig,
        accept: impl FnOnce(Hub) -> F,
    ) -> Result<Self, ListenError> {
        config.check()?;
        let queues = Queues::new(Monitor::default(), Some(config.idle_timeout));
        let closer = Closer(queues.clone());
        let hub = Hub {
            queues,
            config: config.clone(),
        };
        let accepting = accept(hub.clone());
        let task = async move {
            if let Err(failure) = accepting.await {
                closer.0.monitor.fail(failure);
            }
            drop(closer);
        };
        runtime::spawn(config.runtime.as_ref(), hub.monitor(), task)
            .map_err(ListenError::Thread)?;
        Ok(Self {
            hub,
            address,
            is_secure: false,
        })
    }

    /// The address that it is bound to, with the port that the system chose if that was 0.
    pub const fn local_address(&self) -> SocketAddr {
        self.address
    }

    /// Its counts and failures. Take this before a server takes the listener.
    pub fn monitor(&self) -> Monitor {
        self.hub.monitor().clone()
    }

    /// For a transport whose TLS always runs from the client to the server itself: says that it
    /// [is secure](Transport::is_secure).
    #[must_use]
    #[doc(hidden)]
    pub const fn secure(mut self) -> Self {
        self.is_secure = true;
        self
    }

    /// For a transport: where its connections are admitted.
    #[doc(hidden)]
    pub const fn hub(&self) -> &Hub {
        &self.hub
    }
}

impl Transport for Listener {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> Result<(), TransportError> {
        self.hub.queues.send(now, to, datagram)
    }

    fn receive(
        &mut self,
        _: Duration,
        buffer: &mut [u8],
    ) -> Result<Option<(Address, usize)>, TransportError> {
        self.hub.queues.receive(buffer)
    }

    fn max_datagram(&self, to: Address) -> usize {
        self.hub.queues.max_datagram(to)
    }

    fn is_secure(&self) -> bool {
        self.is_secure
    }

    fn hang_up(&mut self, peer: Address) {
        self.hub.queues.hang_up(peer);
    }
}

impl From<Listener> for Box<dyn Transport> {
    fn from(listener: Listener) -> Self {
        Box::new(listener)
    }
}

impl From<Listener> for Box<dyn Transport + Send + Sync> {
    fn from(listener: Listener) -> Self {
        Box::new(listener)
    }
}

/// The tasks' end of a [`Listener`].
#[derive(Clone, Debug)]
pub struct Hub {
    queues: Arc<Queues>,
    config: ListenConfig,
}

impl Hub {
    /// A line for a new connection, unless the listener is full or closed.
    pub fn admit(&self) -> Option<Line> {
        let (mut state, config) = (self.queues.lock(), &self.config);
        let counts = self.monitor().stats();
        if state.is_closed {
            return None;
        }
        if counts.connections >= config.max_connections || counts.pending >= config.max_pending {
            self.monitor().update(|stats| stats.refused += 1);
            return None;
        }
        let deadline = Instant::now() + config.handshake_timeout;
        Some(Line::new(&self.queues, &mut state, Some(deadline)))
    }

    /// Whether the listener has been dropped.
    pub fn is_closed(&self) -> bool {
        self.queues.lock().is_closed
    }

    /// Waits until the listener is dropped.
    pub async fn closed(&self) {
        let closing = self.queues.closing.notified();
        if !self.is_closed() {
            closing.await;
        }
    }

    /// Waits until the listener is dropped and its last connection has ended.
    pub async fn drained(&self) {
        self.closed().await;
        while self.monitor().stats().connections > 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    /// Where its counts go.
    pub fn monitor(&self) -> &Monitor {
        &self.queues.monitor
    }
}
