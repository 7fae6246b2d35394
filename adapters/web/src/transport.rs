//! One of the browser's connections, as a transport for the link.

use std::time::Duration;

use sinew_link::{Address, Transport, TransportError};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Carrier, Monitor};

/// A connection has one peer.
pub(crate) const SERVER: Address = Address::Id(0);

#[wasm_bindgen(module = "/src/pipes.js")]
extern "C" {
    #[derive(Debug)]
    type Pipe;

    fn webTransport(url: &str, hashes: Vec<u8>) -> Pipe;
    fn webRtc(url: &str) -> Pipe;
    fn webSocket(url: &str) -> Pipe;

    #[wasm_bindgen(method)]
    fn send(this: &Pipe, datagram: &[u8]) -> bool;
    #[wasm_bindgen(method)]
    fn receive(this: &Pipe, buffer: &mut [u8]) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn failure(this: &Pipe) -> Option<String>;
    #[wasm_bindgen(method)]
    fn close(this: &Pipe);
}

/// A connection to a server, which a [`BrowserDialer`](crate::BrowserDialer) opens.
#[derive(Debug)]
pub struct BrowserTransport {
    pipe: Pipe,
    carrier: Carrier,
    monitor: Monitor,
    has_heard: bool,
}

impl BrowserTransport {
    pub(crate) fn open(carrier: Carrier, url: &str, hashes: &[[u8; 32]], monitor: Monitor) -> Self {
        let pipe = match carrier {
            Carrier::WebTransport => webTransport(url, hashes.concat()),
            Carrier::WebRtc => webRtc(url),
            Carrier::WebSocket => webSocket(url),
        };
        Self {
            pipe,
            carrier,
            monitor,
            has_heard: false,
        }
    }

    fn check(&self) -> Result<(), TransportError> {
        self.pipe
            .failure()
            .map_or(Ok(()), |_| Err(TransportError::Closed))
    }
}

impl Transport for BrowserTransport {
    fn send(&mut self, _: Duration, _: Address, datagram: &[u8]) -> Result<(), TransportError> {
        if self.pipe.send(datagram) {
            Ok(())
        } else {
            self.check().and(Err(TransportError::Full))
        }
    }

    fn receive(
        &mut self,
        _: Duration,
        buffer: &mut [u8],
    ) -> Result<Option<(Address, usize)>, TransportError> {
        let Some(length) = self.pipe.receive(buffer) else {
            return self.check().map(|()| None);
        };
        if !std::mem::replace(&mut self.has_heard, true) {
            self.monitor.note_answer(self.carrier);
        }
        Ok(Some((SERVER, length as usize)))
    }

    fn max_datagram(&self, _: Address) -> usize {
        match self.carrier {
            Carrier::WebTransport => 1_100,
            Carrier::WebRtc => 1_144,
            Carrier::WebSocket => 1_200,
        }
    }

    fn is_secure(&self) -> bool {
        self.carrier == Carrier::WebTransport
    }
}

impl Drop for BrowserTransport {
    fn drop(&mut self) {
        let silence = || (!self.has_heard).then(|| "the server did not answer".to_owned());
        if let Some(cause) = self.pipe.failure().or_else(silence) {
            self.monitor.note_failure(self.carrier, &cause);
        }
        self.pipe.close();
    }
}
