//! What carries datagrams: the host's own transport, or a simulated network.

use std::time::Duration;

use sinew_link::{Address, Conditions, MAX_DATAGRAM_BYTES, Switch, Transport, TransportError};

use super::address::SinewAddress;
use crate::prelude::*;

pub(crate) type AnyTransport = Box<dyn Transport>;

/// A network inside one process, with faults if you wish. It joins clients to one server.
pub struct SinewSwitch(Switch);
objects!(SinewSwitch: Switch);

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewTransportStatus {
    Ok,
    /// There is nothing to receive; or no room to send, as while it connects.
    Wait,
    /// It failed this time. So counts any number that is none of these.
    Failed,
    /// The peer at the address has gone.
    Gone,
    /// It will never work again.
    Closed,
}
choices!(SinewTransportStatus {
    Ok,
    Wait,
    Failed,
    Gone,
    Closed
});

/// A transport of your own, such as a platform's relay. It may lose, repeat and reorder datagrams, and must not
/// block. Its functions are called on the thread that calls its server or client.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewTransport {
    pub context: *mut c_void,
    pub send: Option<
        extern "C" fn(
            context: *mut c_void,
            to: *const SinewAddress,
            datagram: *const u8,
            size: usize,
        ) -> MaybeUninit<SinewTransportStatus>,
    >,
    /// Copies the next datagram into the buffer, and gives its sender and its size.
    pub receive: Option<
        extern "C" fn(
            context: *mut c_void,
            from: *mut SinewAddress,
            buffer: *mut u8,
            capacity: usize,
            size: *mut usize,
        ) -> MaybeUninit<SinewTransportStatus>,
    >,
    /// NULL, or ends the connection to a peer.
    pub hang_up: Option<extern "C" fn(context: *mut c_void, peer: *const SinewAddress)>,
    /// NULL, or called once, when it is done with.
    pub close: Option<extern "C" fn(context: *mut c_void)>,
    /// The longest datagram that it carries, from 1,100 to 1,200. Zero is 1,200.
    pub max_datagram: u32,
    /// Whether it encrypts and authenticates from end to end, so that the link need not.
    pub is_secure: bool,
    pub reserved: [u32; 8],
}

impl SinewTransport {
    pub(super) const NONE: Self = Self {
        context: std::ptr::null_mut(),
        send: None,
        receive: None,
        hang_up: None,
        close: None,
        max_datagram: 0,
        is_secure: false,
        reserved: Reserved::NEW,
    };

    /// From here on, it will be closed.
    pub(super) fn open(&self) -> Result<AnyTransport> {
        self.reserved.check::<Self>()?;
        needed(self.send, "a transport's `send`")?;
        needed(self.receive, "a transport's `receive`")?;
        if !matches!(self.max_datagram, 0 | 1_100..=1_200) {
            return Err(invalid(
                "a transport's `max_datagram` is from 1,100 to 1,200",
            ));
        }
        Ok(Box::new(Open(*self)))
    }
}

struct Open(SinewTransport);

impl Drop for Open {
    fn drop(&mut self) {
        if let Some(close) = self.0.close {
            close(self.0.context);
        }
    }
}

/// Whether it was done, or must wait.
fn outcome(
    status: MaybeUninit<SinewTransportStatus>,
    peer: &SinewAddress,
) -> std::result::Result<bool, TransportError> {
    match SinewTransportStatus::check(status) {
        Ok(SinewTransportStatus::Ok) => Ok(true),
        Ok(SinewTransportStatus::Wait) => Ok(false),
        Ok(SinewTransportStatus::Gone) => Err(peer
            .to_rust()
            .map_or(TransportError::Failed, TransportError::Gone)),
        Ok(SinewTransportStatus::Closed) => Err(TransportError::Closed),
        Ok(SinewTransportStatus::Failed) | Err(_) => Err(TransportError::Failed),
    }
}

impl Transport for Open {
    fn send(
        &mut self,
        _: Duration,
        to: Address,
        datagram: &[u8],
    ) -> std::result::Result<(), TransportError> {
        let (send, to) = (self.0.send.ok_or(TransportError::Closed)?, to.to_c());
        let status = send(
            self.0.context,
            &raw const to,
            datagram.as_ptr(),
            datagram.len(),
        );
        outcome(status, &to)?
            .then_some(())
            .ok_or(TransportError::Full)
    }

    fn receive(
        &mut self,
        _: Duration,
        buffer: &mut [u8],
    ) -> std::result::Result<Option<(Address, usize)>, TransportError> {
        let receive = self.0.receive.ok_or(TransportError::Closed)?;
        let (mut from, mut size) = (Address::Id(0).to_c(), 0);
        let status = receive(
            self.0.context,
            &raw mut from,
            buffer.as_mut_ptr(),
            buffer.len(),
            &raw mut size,
        );
        if !outcome(status, &from)? {
            return Ok(None);
        }
        let from = from.to_rust().map_err(|_| TransportError::Failed)?;
        Ok(Some((from, size.min(buffer.len()))))
    }

    fn max_datagram(&self, _: Address) -> usize {
        match self.0.max_datagram {
            0 => MAX_DATAGRAM_BYTES,
            most => most as usize,
        }
    }

    fn is_secure(&self) -> bool {
        self.0.is_secure
    }

    fn hang_up(&mut self, peer: Address) {
        if let Some(hang_up) = self.0.hang_up {
            hang_up(self.0.context, &peer.to_c());
        }
    }
}

/// What a network does to the datagrams that go one way. All zeros is nothing. Times are seconds.
#[repr(C)]
pub struct SinewConditions {
    pub delay: f64,
    pub jitter: f64,
    /// Chances, from 0 to 1.
    pub loss: f32,
    pub bursts: f32,
    pub duplicates: f32,
    pub reordering: f32,
    pub corruption: f32,
    /// How long a burst of loss lasts, and how long what is reordered is held.
    pub burst_length: f64,
    pub reordering_delay: f64,
    /// The bottleneck, unless it is zero, and the longest wait there.
    pub bits_per_second: u64,
    pub queue: f64,
    pub reserved: [u32; 8],
}

impl ToRust<Conditions> for SinewConditions {
    fn to_rust(&self) -> Result<Conditions> {
        self.reserved.check::<Self>()?;
        let mut conditions = Conditions::default()
            .with_bursts(self.bursts, self.burst_length.to_rust()?)
            .with_reordering(self.reordering, self.reordering_delay.to_rust()?);
        conditions.delay = self.delay.to_rust()?;
        conditions.jitter = self.jitter.to_rust()?;
        conditions.loss = self.loss;
        conditions.duplicates = self.duplicates;
        conditions.corruption = self.corruption;
        if self.bits_per_second != 0 {
            conditions = conditions.with_bottleneck(self.bits_per_second, self.queue.to_rust()?);
        }
        Ok(conditions)
    }
}

/// Toward the server, and away from it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_switch_set_conditions(
    network: *mut SinewSwitch,
    up: *const SinewConditions,
    down: *const SinewConditions,
) -> SinewStatus {
    run(|| Ok(write(network)?.set_conditions(get(up)?.to_rust()?, get(down)?.to_rust()?)?))
}

/// Its server and its clients stay joined.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_switch_destroy(network: *mut SinewSwitch) -> SinewStatus {
    destroy(network)
}
