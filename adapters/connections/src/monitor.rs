//! What can be learnt of a listener or a dialer after the link has taken it.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::{Failure, lock};

/// The counts of a listener or a dialer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The connections that there are now, pending and closing ones included.
    pub connections: usize,
    /// Those of them on which nothing has been sent yet.
    pub pending: usize,
    /// Connections that a limit in the [`ListenConfig`](crate::ListenConfig) turned away.
    pub refused: u64,
    /// Connections that ended in a [`Failure`].
    pub failed: u64,
    /// Packets, messages and offers that were not of the protocol, or were for no connection that it
    /// has. What comes inside a connection, and is not the link's, is counted by the link. A packet of
    /// QUIC with a sound header that does not decrypt is not counted.
    pub malformed: u64,
    /// Datagrams that came and were dropped, because those before them had not been read.
    pub overflowed: u64,
    /// Datagrams that were not sent, because they had waited 100 ms for the connection.
    pub stale: u64,
}

#[derive(Debug, Default)]
struct Record {
    stats: Stats,
    last_failure: Option<Failure>,
    busy: usize,
}

/// Watches a listener or a dialer, from any thread. It keeps neither open.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<(Mutex<Record>, Condvar)>);

impl Monitor {
    /// The counts so far.
    pub fn stats(&self) -> Stats {
        lock(&self.0.0).stats
    }

    /// Why the last connection that failed did so. The link itself says only that its server was
    /// unreachable.
    pub fn last_failure(&self) -> Option<Failure> {
        lock(&self.0.0).last_failure.clone()
    }

    /// Blocks until every socket is closed, for `timeout` at most, and says whether they are.
    ///
    /// A transport that is dropped takes up to three seconds to send its goodbyes, in the background.
    /// Wait for that before the process ends, or before its port is bound again.
    pub fn wait_until_closed(&self, timeout: Duration) -> bool {
        let (record, changed) = &*self.0;
        let waited = changed.wait_timeout_while(lock(record), timeout, |record| record.busy > 0);
        waited.unwrap_or_else(PoisonError::into_inner).0.busy == 0
    }

    /// For a transport: counts a packet that is not of its protocol.
    #[doc(hidden)]
    pub fn count_malformed(&self) {
        self.update(|stats| stats.malformed += 1);
    }

    /// For a transport: counts a packet that was dropped for want of room.
    #[doc(hidden)]
    pub fn count_overflowed(&self) {
        self.update(|stats| stats.overflowed += 1);
    }

    /// For a transport: something to keep beside a socket that may outlive its task.
    #[doc(hidden)]
    pub fn busy(&self) -> Busy {
        lock(&self.0.0).busy += 1;
        Busy(self.clone())
    }

    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut Stats) -> T) -> T {
        change(&mut lock(&self.0.0).stats)
    }

    pub(crate) fn fail(&self, failure: Failure) {
        let mut record = lock(&self.0.0);
        record.stats.failed += 1;
        record.last_failure = Some(failure);
    }
}

/// While one exists, [`Monitor::wait_until_closed`] waits.
#[derive(Debug)]
pub struct Busy(Monitor);

impl Drop for Busy {
    fn drop(&mut self) {
        let (record, changed) = &*self.0.0;
        lock(record).busy -= 1;
        changed.notify_all();
    }
}
