//! A server and its clients on a simulated network, polled at 60 Hz, with a tap on every datagram.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use sinew_link::{
    Address, Channel, Client, ClientConfig, ClientState, Conditions, ConnectToken, Dial, Dialer,
    Event,
};
use sinew_link::{
    Grant, Loopback, Reason, Secrets, Server, ServerConfig, Switch, Transport, TransportError,
};

pub const KEY: [u8; 32] = [9; 32];
pub const START: Duration = Duration::from_hours(500_000);

pub const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn delay(one_way_ms: u64) -> Conditions {
    Conditions::default().with_delay(ms(one_way_ms))
}

pub fn cut() -> Conditions {
    Conditions::default().with_loss(1.0)
}

/// Bytes that differ from place to place, and from length to length.
pub fn pattern(length: usize) -> Vec<u8> {
    (0..length)
        .map(|at| (at % 251 + at / 1024 + length) as u8)
        .collect()
}

/// What a test can see of, and do to, the transports of one side.
#[derive(Debug, Default)]
pub struct Tap {
    /// What was sent, and to whom, while `records` is set.
    pub sent: Vec<(Address, Vec<u8>)>,
    pub records: bool,
    /// How many more datagrams there is room for.
    pub room: Option<usize>,
    /// What every `send` gives.
    pub refusal: Option<TransportError>,
    /// What `receive` gives first.
    pub errors: VecDeque<TransportError>,
    pub limit: Option<usize>,
    pub is_secure: bool,
    pub hung_up: Vec<Address>,
    pub dials: Vec<Dial>,
    /// The transport of the last dial.
    pub address: Option<Address>,
    /// Transports with this address send and receive nothing.
    pub dead: Option<Address>,
}

pub type Shared = Rc<RefCell<Tap>>;

pub struct Tapped(pub Loopback, pub Shared);

impl Transport for Tapped {
    fn send(&mut self, now: Duration, to: Address, datagram: &[u8]) -> Result<(), TransportError> {
        assert!(datagram.len() <= self.max_datagram(to));
        let tap = &mut *self.1.borrow_mut();
        tap.refusal.map_or(Ok(()), Err)?;
        if let Some(room) = &mut tap.room {
            *room = room.checked_sub(1).ok_or(TransportError::Full)?;
        }
        if tap.records {
            tap.sent.push((to, datagram.to_vec()));
        }
        if tap.dead == Some(self.0.address()) {
            return Ok(());
        }
        self.0.send(now, to, datagram)
    }

    fn receive(
        &mut self,
        now: Duration,
        buffer: &mut [u8],
    ) -> Result<Option<(Address, usize)>, TransportError> {
        let tap = &mut *self.1.borrow_mut();
        if tap.dead == Some(self.0.address()) {
            return Ok(None);
        }
        (tap.errors.pop_front()).map_or_else(|| self.0.receive(now, buffer), Err)
    }

    fn max_datagram(&self, _: Address) -> usize {
        self.1.borrow().limit.unwrap_or(1200)
    }

    fn is_secure(&self) -> bool {
        self.1.borrow().is_secure
    }

    fn hang_up(&mut self, peer: Address) {
        self.1.borrow_mut().hung_up.push(peer);
    }
}

/// Dials whichever switch it holds now.
#[derive(Clone)]
pub struct TapDialer(pub Rc<RefCell<Switch>>, pub Shared);

impl Dialer for TapDialer {
    type Transport = Tapped;

    fn dial(&mut self, dial: Dial) -> Result<(Tapped, Address), TransportError> {
        let (end, mut tap) = (self.0.borrow().open(), self.1.borrow_mut());
        tap.dials.push(dial);
        tap.address = Some(end.address());
        Ok((Tapped(end, self.1.clone()), Switch::SERVER))
    }
}

/// An [`Event`] that owns its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Heard {
    Connected,
    Message(Channel, Vec<u8>),
    Suspended,
    Resumed,
    Disconnected(Reason),
}

impl From<Event<'_>> for Heard {
    fn from(event: Event<'_>) -> Self {
        match event {
            Event::Connected => Self::Connected,
            Event::Message(message) => Self::Message(message.channel, message.bytes.to_vec()),
            Event::Suspended => Self::Suspended,
            Event::Resumed => Self::Resumed,
            Event::Disconnected(reason) => Self::Disconnected(reason),
            _ => unreachable!(),
        }
    }
}

pub fn ordered(bytes: &[u8]) -> Heard {
    Heard::Message(Channel::ORDERED, bytes.to_vec())
}

pub struct Player {
    pub client: Client<TapDialer>,
    pub tap: Shared,
    pub switch: Rc<RefCell<Switch>>,
    pub heard: Vec<Heard>,
    pub is_frozen: bool,
}

pub struct Rig {
    pub server: Server<Tapped>,
    pub tap: Shared,
    pub switch: Switch,
    pub heard: Vec<(u64, Heard)>,
    pub players: Vec<Player>,
    pub client_config: ClientConfig,
    pub ticks: u64,
    pub hertz: u64,
    /// Whether the server's events are read.
    pub reads: bool,
}

impl Rig {
    pub fn new(config: ServerConfig, conditions: Conditions, seed: u64) -> Self {
        let (switch, end) = Switch::new(seed);
        let client_config = ClientConfig::default().with_link(config.link.clone());
        let mut server = Server::new(config, Secrets::shared(KEY, [1; 32]), START).unwrap();
        let tap = Shared::default();
        server.add_transport(Tapped(end, tap.clone()));
        switch.set_conditions(conditions, conditions).unwrap();
        Self {
            server,
            tap,
            switch,
            heard: Vec::new(),
            players: Vec::new(),
            client_config,
            ticks: 0,
            hertz: 60,
            reads: true,
        }
    }

    /// With clients 0, 1 and so on connected, their tokens for resuming delivered, and nothing heard.
    pub fn connected(conditions: Conditions, players: u64) -> Self {
        Self::new(ServerConfig::default(), conditions, 1).joined_by(players)
    }

    pub fn joined_by(mut self, players: u64) -> Self {
        (0..players).for_each(|id| self.join(id));
        self.until(600, |rig| {
            (rig.players.iter()).all(|player| player.client.state() == ClientState::Connected)
        });
        self.run(self.hertz);
        self.forget();
        self
    }

    pub fn forget(&mut self) {
        self.heard.clear();
        self.players
            .iter_mut()
            .for_each(|player| player.heard.clear());
    }

    pub fn now(&self) -> Duration {
        START + Duration::from_micros(self.ticks * 1_000_000 / self.hertz)
    }

    pub fn set(&self, conditions: Conditions) {
        self.switch.set_conditions(conditions, conditions).unwrap();
    }

    pub fn invite(&mut self, id: u64) -> ConnectToken {
        self.server.invite(&Grant::new(id)).unwrap()
    }

    pub fn join(&mut self, id: u64) {
        let token = self.invite(id);
        self.join_with(token);
    }

    pub fn join_with(&mut self, token: ConnectToken) {
        let dialer = TapDialer(Rc::new(self.switch.clone().into()), Shared::default());
        self.players.push(Player {
            client: Client::new(&self.client_config, token, dialer.clone(), self.now()).unwrap(),
            switch: dialer.0,
            tap: dialer.1,
            heard: Vec::new(),
            is_frozen: false,
        });
    }

    /// Puts a new server, with the same private key, in the old one's place.
    pub fn restart(&mut self, entropy: u8) {
        let transport = self.server.remove_transport(0).unwrap();
        let secrets = Secrets::shared(KEY, [entropy; 32]);
        self.server = Server::new(ServerConfig::default(), secrets, self.now()).unwrap();
        self.server.add_transport(transport);
    }

    /// Flushes what was queued in the last tick, and then polls both sides in the next.
    pub fn tick(&mut self) {
        for player in self.players.iter_mut().filter(|player| !player.is_frozen) {
            player.client.flush();
        }
        self.server.flush();
        self.ticks += 1;
        let now = self.now();
        self.server.poll(now);
        while self.reads
            && let Some((id, event)) = self.server.next_event()
        {
            self.heard.push((id, event.into()));
        }
        for player in self.players.iter_mut().filter(|player| !player.is_frozen) {
            player.client.poll(now);
            while let Some(event) = player.client.next_event() {
                player.heard.push(event.into());
            }
        }
    }

    pub fn run(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Runs until something holds, which it must within `most` ticks, and gives the time taken.
    #[track_caller]
    pub fn until(&mut self, most: u64, mut holds: impl FnMut(&mut Self) -> bool) -> Duration {
        let (start, last) = (self.now(), self.ticks + most);
        while !holds(self) {
            assert!(self.ticks < last, "it did not happen in {most} ticks");
            self.tick();
        }
        self.now().saturating_sub(start)
    }

    /// What the server has heard of one client.
    pub fn heard_of(&self, client: u64) -> Vec<Heard> {
        let own = self.heard.iter().filter(|(id, _)| *id == client);
        own.map(|(_, heard)| heard.clone()).collect()
    }

    /// Sends a datagram to the server from this end, and gives what comes back in the next ticks.
    pub fn exchange(&mut self, end: &mut Loopback, datagram: &[u8]) -> Vec<Vec<u8>> {
        end.send(self.now(), Switch::SERVER, datagram).unwrap();
        self.run(3);
        let mut buffer = [0; 1300];
        let answer = || {
            let (_, length) = end.receive(self.now(), &mut buffer).unwrap()?;
            Some(buffer[..length].to_vec())
        };
        std::iter::from_fn(answer).collect()
    }

    /// Checks that a message gets through each way between the server and a player.
    #[track_caller]
    pub fn assert_talks(&mut self, player: usize, id: u64) {
        self.players[player]
            .client
            .send(Channel::ORDERED, b"ping")
            .unwrap();
        self.server.send(id, Channel::ORDERED, b"pong").unwrap();
        let before = (self.heard.len(), self.players[player].heard.len());
        self.until(300, |rig| {
            rig.heard[before.0..].contains(&(id, ordered(b"ping")))
                && rig.players[player].heard[before.1..].contains(&ordered(b"pong"))
        });
    }
}
