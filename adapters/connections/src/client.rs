//! A client's transport, and the part of a dialer that starts its task.

use std::sync::Arc;
use std::time::Duration;

use sinew_link::{Address, Transport, TransportError};
use tokio::runtime::Handle;

use crate::queues::Queues;
use crate::{Line, Monitor, runtime};

/// The first line's, and there is no other.
const SERVER: Address = Address::Id(0);

/// What every dialer holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Caller {
    /// The host's runtime. With none, each connection has a thread of its own.
    pub runtime: Option<Handle>,
    /// The counts of all its connections.
    pub monitor: Monitor,
}

impl Caller {
    /// Starts a connection's task, and gives what a [`Dialer`](sinew_link::Dialer) gives.
    ///
    /// # Errors
    ///
    /// If no thread can be started.
    pub fn call<F: Future<Output = ()> + Send + 'static>(
        &self,
        task: impl FnOnce(Line) -> F,
    ) -> Result<(Connection, Address), TransportError> {
        let queues = Queues::new(self.monitor.clone(), None);
        let line = Line::new(&queues, &mut queues.lock(), None);
        runtime::spawn(self.runtime.as_ref(), &self.monitor, task(line)).map_err(|error| {
            self.monitor.fail(error.into());
            TransportError::Failed
        })?;
        Ok((
            Connection {
                queues,
                is_secure: false,
            },
            SERVER,
        ))
    }
}

/// A client's transport: one connection, which opens in the background.
///
/// Dropping it closes it, [after what was sent](Monitor::wait_until_closed).
#[derive(Debug)]
pub struct Connection {
    queues: Arc<Queues>,
    is_secure: bool,
}

impl Connection {
    /// For a transport whose TLS always runs from the client to the server itself: says that it
    /// [is secure](Transport::is_secure).
    #[must_use]
    #[doc(hidden)]
    pub const fn secure(mut self) -> Self {
        self.is_secure = true;
        self
    }
}

impl Transport for Connection {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> Result<(), TransportError> {
        self.queues.send(now, to, datagram)
    }

    fn receive(
        &mut self,
        _: Duration,
        buffer: &mut [u8],
    ) -> Result<Option<(Address, usize)>, TransportError> {
        self.queues.receive(buffer)
    }

    fn max_datagram(&self, to: Address) -> usize {
        self.queues.max_datagram(to)
    }

    fn is_secure(&self) -> bool {
        self.is_secure
    }

    fn hang_up(&mut self, peer: Address) {
        self.queues.hang_up(peer);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.queues.close();
    }
}

impl From<Connection> for Box<dyn Transport> {
    fn from(connection: Connection) -> Self {
        Box::new(connection)
    }
}

impl From<Connection> for Box<dyn Transport + Send + Sync> {
    fn from(connection: Connection) -> Self {
        Box::new(connection)
    }
}
