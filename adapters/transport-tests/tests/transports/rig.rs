//! Each kind of transport behind one face, and ways to wait for it.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use sinew_connections::{Connection, ListenConfig, Listener, Monitor, Target};
use sinew_link::{Address, Channel, Client, ClientConfig, Dial, Dialer, Event, Grant, Secrets};
use sinew_link::{Server, ServerConfig, Transport, TransportError};
use sinew_quic::QuicDialer;
use sinew_tls::{Identity, Trust};
use sinew_udp::Clock;
use sinew_webrtc::{Answerer, Offer, WebRtcDialer};
use sinew_websocket::WebSocketDialer;
use tokio::runtime::Handle;

/// Nothing should take a hundredth of this. It is long for the sake of busy machines.
pub const PATIENCE: Duration = Duration::from_mins(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Quic,
    WebTransport,
    WebSocket,
    PlainWebSocket,
    WebRtc,
}

impl Kind {
    pub const WITH_TLS: [Self; 3] = [Self::Quic, Self::WebTransport, Self::WebSocket];
    pub const ALL: [Self; 5] = [
        Self::Quic,
        Self::WebTransport,
        Self::WebSocket,
        Self::PlainWebSocket,
        Self::WebRtc,
    ];

    pub fn listen(self) -> (Listener, Door) {
        self.listen_with(local(), &identity(), &patient())
    }

    pub fn listen_with(
        self,
        address: SocketAddr,
        identity: &Identity,
        options: &ListenConfig,
    ) -> (Listener, Door) {
        let mut answerer = None;
        let listener = match self {
            Self::Quic | Self::WebTransport => sinew_quic::listen(address, identity, options),
            Self::WebSocket => sinew_websocket::listen(address, identity, options),
            Self::PlainWebSocket => sinew_websocket::listen_plain(address, options),
            Self::WebRtc => sinew_webrtc::listen(address, options).map(|both| {
                answerer = Some(both.1);
                both.0
            }),
        };
        let listener = listener.unwrap();
        let door = Door {
            kind: self,
            address: listener.local_address(),
            trust: Trust::pinned([identity.hash()]),
            target: Target::default(),
            runtime: options.runtime.clone(),
            answerer,
        };
        (listener, door)
    }
}

pub fn local() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

pub fn identity() -> Identity {
    Identity::self_signed(&["localhost"]).unwrap()
}

pub fn patient() -> ListenConfig {
    ListenConfig::default().with_handshake_timeout(10 * PATIENCE)
}

pub type AnyDialer = Box<dyn FnMut(Dial) -> Result<(Connection, Address), TransportError>>;

/// What a client needs to reach a listener.
#[derive(Clone)]
pub struct Door {
    pub kind: Kind,
    pub address: SocketAddr,
    pub trust: Trust,
    pub target: Target,
    pub runtime: Option<Handle>,
    pub answerer: Option<Answerer>,
}

impl Door {
    pub fn dialer(&self) -> (AnyDialer, Monitor) {
        macro_rules! boxed {
            ($dialer:expr) => {{
                let mut dialer = match self.runtime.clone() {
                    Some(runtime) => $dialer.with_runtime(runtime),
                    None => $dialer,
                };
                let monitor = dialer.monitor();
                (Box::new(move |dial| dialer.dial(dial)), monitor)
            }};
        }
        let (trust, target) = (self.trust.clone(), self.target.clone());
        match self.kind {
            Kind::Quic => boxed!(QuicDialer::new(trust).with_target(target)),
            Kind::WebTransport => boxed!(QuicDialer::web_transport(trust).with_target(target)),
            Kind::WebSocket => boxed!(WebSocketDialer::new(trust).with_target(target)),
            Kind::PlainWebSocket => boxed!(WebSocketDialer::plain().with_target(target)),
            Kind::WebRtc => {
                let answerer = (self.answerer.clone().unwrap()).with_addresses([self.address]);
                let signal = move |offer: Offer| {
                    if let Ok(answer) = answerer.answer(offer.sdp()) {
                        offer.accept(answer);
                    }
                };
                boxed!(WebRtcDialer::new(signal))
            }
        }
    }

    /// A connection with no link on it.
    pub fn call(&self) -> Call {
        let (dialer, monitor) = self.dialer();
        Call::new(dialer, monitor, self.address)
    }
}

pub struct Call {
    pub connection: Connection,
    pub server: Address,
    pub monitor: Monitor,
}

impl Call {
    pub fn new(
        mut dialer: impl Dialer<Transport = Connection>,
        monitor: Monitor,
        address: SocketAddr,
    ) -> Self {
        // Only a client can make a `Dial`.
        let mut call = None;
        let catch = |dial| {
            call = Some(dialer.dial(dial)?);
            Err::<(Connection, _), _>(TransportError::Failed)
        };
        Game::<Listener>::new(address)
            .client(0, catch)
            .poll(Clock::new().now());
        let (connection, server) = call.unwrap();
        Self {
            connection,
            server,
            monitor,
        }
    }

    pub fn send(&mut self, datagram: &[u8]) -> Result<(), TransportError> {
        self.connection.send(Duration::ZERO, self.server, datagram)
    }

    /// Sends until the listener hears it, and gives its address there.
    #[track_caller]
    pub fn reach(&mut self, listener: &mut Listener) -> Address {
        let word = format!("{self:p}").into_bytes();
        until("the first datagram", || {
            assert_eq!(self.monitor.last_failure(), None);
            let _ = self.send(&word);
            std::thread::sleep(Duration::from_millis(10));
            let heard = read_all(listener).into_iter().find(|it| it.1 == word);
            heard.map(|(from, _)| from)
        })
    }

    /// As `reach`, and the listener answers, so that the connection is no longer pending.
    #[track_caller]
    pub fn establish(&mut self, listener: &mut Listener) -> Address {
        let address = self.reach(listener);
        until("room", || {
            listener.send(Duration::ZERO, address, b"in").ok()
        });
        address
    }

    /// Waits until the game is told that the connection is over.
    #[track_caller]
    pub fn end(&mut self) {
        until("the end", || {
            self.connection.receive(Duration::ZERO, &mut []).err()
        });
    }
}

pub fn read_all(transport: &mut impl Transport) -> Vec<(Address, Vec<u8>)> {
    let mut buffer = [0; 1_280];
    let next = || {
        let (from, length) = transport.receive(Duration::ZERO, &mut buffer).ok()??;
        Some((from, buffer[..length].to_vec()))
    };
    std::iter::from_fn(next).collect()
}

#[track_caller]
pub fn until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "{what} never came");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[track_caller]
pub fn wait_for(what: &str, mut holds: impl FnMut() -> bool) {
    until(what, || holds().then_some(()));
}

/// A seeded xorshift.
pub fn noise(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    }
}

/// A server that sends each message back.
pub struct Game<T> {
    pub clock: Clock,
    pub server: Server<T>,
}

impl<T: Transport> Game<T> {
    pub fn new(address: SocketAddr) -> Self {
        let (clock, config) = (
            Clock::new(),
            ServerConfig::default().with_addresses([address]),
        );
        let secrets = Secrets::standalone([1; 32]);
        let server = Server::new(config.with_grace(PATIENCE), secrets, clock.now()).unwrap();
        Self { clock, server }
    }

    pub fn on(transport: T, address: SocketAddr) -> Self {
        let mut game = Self::new(address);
        game.server.add_transport(transport);
        game
    }

    pub fn client<D: Dialer>(&mut self, id: u64, dialer: D) -> Client<D> {
        let token = (self.server.invite(&Grant::new(id).with_timeout(PATIENCE))).unwrap();
        let config = ClientConfig::default().with_resume_after(PATIENCE);
        Client::new(&config, token, dialer, self.clock.now()).unwrap()
    }

    /// Gives the messages that the client has had.
    pub fn tick(&mut self, client: &mut Client<impl Dialer>) -> Vec<Vec<u8>> {
        self.server.poll(self.clock.now());
        while let Some((id, event)) = self.server.next_event() {
            if let Event::Message(message) = event {
                let echo = message.bytes.to_vec();
                self.server.send(id, Channel::ORDERED, &echo).unwrap();
            }
        }
        self.server.flush();
        client.update(self.clock.now());
        let mut heard = Vec::new();
        while let Some(event) = client.next_event() {
            match event {
                Event::Message(message) => heard.push(message.bytes.into()),
                Event::Disconnected(reason) => panic!("{reason}"),
                _ => {}
            }
        }
        heard
    }

    #[track_caller]
    pub fn echo(&mut self, client: &mut Client<impl Dialer>) {
        let message = [7; 5_000];
        client.send(Channel::ORDERED, &message).unwrap();
        assert!(until("the echo", || self.tick(client).pop()) == message);
    }
}

/// Joins a new server by this door, and has a message sent back.
#[track_caller]
pub fn play(listener: Listener, door: &Door) {
    let mut game = Game::on(listener, door.address);
    let mut client = game.client(1, door.dialer().0);
    game.echo(&mut client);
}

/// Lends a runtime that runs on another thread, as a host's would.
pub fn with_runtime(test: impl FnOnce(Handle)) {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().build().unwrap();
    let (handle, (stop, stopped)) = (
        runtime.handle().clone(),
        tokio::sync::oneshot::channel::<()>(),
    );
    let thread = std::thread::spawn(move || runtime.block_on(stopped));
    test(handle);
    drop(stop);
    thread.join().unwrap().unwrap_err();
}
