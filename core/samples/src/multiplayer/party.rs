//! A server and its clients in one process, on a simulated network and in simulated time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::error::Error;
use core::time::Duration;

use sinew_replicate::link::{self, Conditions, Grant, Loopback, Secrets, Switch};
use sinew_replicate::{Client, ClientConfig, Server, Simulation};

/// One frame of every machine.
pub const TICK: Duration = Duration::from_nanos(16_666_667);

/// One client, with its end of the link.
#[derive(Debug)]
#[non_exhaustive]
pub struct Guest<S: Simulation> {
    /// The client.
    pub client: Client<S>,
    /// Its link.
    pub link: link::Client<Switch>,
    /// Whether it misses its frames, as if its machine hung.
    pub is_frozen: bool,
}

/// A server and its clients. The same seed gives the same run on every target.
#[derive(Debug)]
#[non_exhaustive]
pub struct Party<S: Simulation> {
    /// The server.
    pub server: Server<S>,
    /// Its link.
    pub link: link::Server<Loopback>,
    /// The clients, in the order of joining.
    pub guests: Vec<Guest<S>>,
    /// The network.
    pub switch: Switch,
    /// The last frame's time.
    pub now: Duration,
}

impl<S: Simulation> Party<S> {
    /// Puts a server on a perfect network.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits.
    pub fn new(server: Server<S>, seed: u64) -> Result<Self, Box<dyn Error>> {
        let config = link::ServerConfig::default().with_max_peers(256);
        let mut link = link::Server::new(config, Secrets::standalone([7; 32]), Duration::ZERO)?;
        let (switch, end) = Switch::new(seed);
        link.add_transport(end);
        Ok(Self {
            server,
            link,
            guests: Vec::new(),
            switch,
            now: Duration::ZERO,
        })
    }

    /// Sets the round trip and each way's jitter, in milliseconds, and each way's loss.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits.
    pub fn set_network(
        &self,
        round_trip: u64,
        jitter: u64,
        loss: f32,
    ) -> Result<(), Box<dyn Error>> {
        let way = Conditions::default().with_delay(Duration::from_millis(round_trip) / 2);
        let way = way
            .with_jitter(Duration::from_millis(jitter))
            .with_loss(loss);
        Ok(self.switch.set_conditions(way, way)?)
    }

    /// Has a new client begin to join.
    ///
    /// # Errors
    ///
    /// If a setting is outside its limits.
    pub fn join(&mut self, id: u64, config: ClientConfig) -> Result<(), Box<dyn Error>>
    where
        S: Default,
    {
        self.join_with(id, config, S::default())
    }

    /// As [`join`](Self::join), with its simulation.
    ///
    /// # Errors
    ///
    /// As that.
    pub fn join_with(
        &mut self,
        id: u64,
        config: ClientConfig,
        simulation: S,
    ) -> Result<(), Box<dyn Error>> {
        let (token, switch) = (self.link.invite(&Grant::new(id))?, self.switch.clone());
        self.guests.push(Guest {
            client: Client::new(config, simulation)?,
            link: link::Client::new(&link::ClientConfig::default(), token, switch, self.now)?,
            is_frozen: false,
        });
        Ok(())
    }

    /// Gives the server a frame, and then each client.
    pub fn step(&mut self) {
        self.now += TICK;
        self.server.update(&mut self.link, self.now);
        for guest in self.guests.iter_mut().filter(|guest| !guest.is_frozen) {
            guest.client.update(&mut guest.link, self.now);
        }
    }

    /// So many [steps](Self::step).
    pub fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.step());
    }
}
