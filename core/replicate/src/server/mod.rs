//! The server: it steps the one true simulation, and keeps each client's picture of it up to date.

mod compose;
mod config;
mod encodings;
mod event;
mod intake;
mod interest;
mod knowledge;
mod outflow;
mod peer;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use sinew_link::{Event, SendError, Transport};
use sinew_math::DVec3;

use compose::Composer;
pub use config::{ServerConfig, Sight};
pub use event::{PeerStats, ServerEvent};
use interest::{Filter, Finder};
use peer::Peer;

use crate::authority::Authority;
use crate::events::Queue;
use crate::limits::MAX_MESSAGE_NUMBERS;
use crate::schema::Use;
use crate::simulation::{Command, Entry, Logged, News};
use crate::wire::{Coded, Notice, write_signal};
use crate::{Downlink, Effect, Error, Fault, NetId, Recording, Replicated, Simulation};
use crate::{NOTICE_CHANNEL, STATE_CHANNEL};

/// The most ticks that one update catches up by. Any more are skipped.
const MAX_CATCH_UP: u64 = 8;

/// An authoritative server. Call [`update`](Self::update) at least as often as it ticks.
pub struct Server<S: Simulation> {
    config: ServerConfig,
    authority: Authority<S>,
    level: Vec<u8>,
    level_number: u64,
    /// By id.
    peers: Vec<Peer>,
    filter: Option<Filter<S>>,
    events: Queue<ServerEvent<()>>,
    /// The first update's time, and the ticks since then that are stepped or skipped.
    clock: Option<(Duration, u64)>,
    is_stopped: bool,
    finder: Finder,
    composer: Composer,
    commands: Vec<Command>,
}

impl<S: Simulation> Server<S> {
    /// Starts a simulation on a level.
    ///
    /// # Errors
    ///
    /// If a setting, a declaration or the level is refused.
    pub fn new(config: ServerConfig, simulation: S, level: &[u8]) -> Result<Self, Error> {
        Self::start(config, simulation, level, None)
    }

    /// Starts a simulation on a level, and has it [resume](Simulation::resume) a saved state. That may
    /// be of any size. A recording holds it, and clients never get it. Ticks count from one again.
    ///
    /// # Errors
    ///
    /// If a setting, a declaration, the level or the state is refused.
    pub fn resume(
        config: ServerConfig,
        simulation: S,
        level: &[u8],
        state: &[u8],
    ) -> Result<Self, Error> {
        Self::start(config, simulation, level, Some(state))
    }

    fn start(
        config: ServerConfig,
        simulation: S,
        level: &[u8],
        state: Option<&[u8]>,
    ) -> Result<Self, Error> {
        config.check()?;
        let mut server = Self {
            authority: Authority::new(simulation, config.tick_rate, config.rewind_window)?,
            config,
            level: Vec::new(),
            level_number: 0,
            peers: Vec::new(),
            filter: None,
            events: Queue::new(),
            clock: None,
            is_stopped: false,
            finder: Finder::default(),
            composer: Composer::new(),
            commands: Vec::new(),
        };
        server.begin_level(level, state).map(|()| server)
    }

    /// Changes the level, for every client too. Ticks go on counting, no old id names anything in it,
    /// and a new recording begins.
    ///
    /// # Errors
    ///
    /// If it is too long, or the simulation refuses it.
    pub fn load_level(&mut self, level: &[u8]) -> Result<(), Error> {
        self.begin_level(level, None)
    }

    fn begin_level(&mut self, level: &[u8], state: Option<&[u8]>) -> Result<(), Error> {
        let authority = &mut self.authority;
        authority.load(level, authority.machine.stage.names.next_generation)?;
        state.map_or(Ok(()), |state| authority.resume(state))?;
        authority.recording = (self.config.records).then(|| authority.new_recording(level, state));
        (self.level, self.level_number) = (level.into(), self.level_number + 1);
        self.peers.iter_mut().for_each(|peer| peer.visit = None);
        Ok(())
    }

    /// Polls the link, takes all of its events, steps the ticks that are due, and flushes. To use other
    /// channels of the link too, call [`handle`](Self::handle) and [`step`](Self::step) yourself.
    pub fn update<T: Transport>(&mut self, link: &mut sinew_link::Server<T>, now: Duration) {
        link.poll(now);
        while let Some((client, event)) = link.next_event() {
            self.handle(client, event);
        }
        let (start, done) = *self.clock.get_or_insert((now, 0));
        // Half a tick early, so that a caller with the same rate gets one tick each time.
        let half = Duration::from_millis(500) / self.config.tick_rate;
        let due = (self.config).ticks(now.saturating_sub(start).saturating_add(half));
        let due = due.saturating_add(1).max(done);
        self.clock = Some((start, due));
        (0..MAX_CATCH_UP.min(due - done)).for_each(|_| self.step(link));
        link.flush();
    }

    /// Takes one of the link's events. Messages on other channels are passed over.
    pub fn handle(&mut self, client: u64, event: Event<'_>) {
        let found = self.peers.binary_search_by_key(&client, |peer| peer.id);
        match (event, found) {
            _ if self.is_stopped => {}
            (Event::Connected, Err(place)) => self.peers.insert(place, Peer::new(client)),
            (Event::Suspended | Event::Resumed, Ok(place)) => {
                self.peers[place].is_suspended = event == Event::Suspended;
            }
            (Event::Disconnected(reason), Ok(place)) => {
                if self.peers.remove(place).visit.is_some() {
                    let (tick, entry) = (self.tick() + 1, Entry::Left(client));
                    self.authority.admit(Logged { tick, entry });
                }
                self.events.push(ServerEvent::Left(client, reason));
            }
            (Event::Message(message), Ok(place)) if self.peers[place].fault.is_none() => {
                let taken = match message.channel {
                    STATE_CHANNEL => self.take_report(place, message.bytes),
                    NOTICE_CHANNEL => self.take_notice(place, message.bytes),
                    _ => Ok(()),
                };
                if taken.is_err() {
                    self.peers[place].strike(Fault::Malformed, &self.config);
                }
            }
            _ => {}
        }
    }

    /// Takes one tick, and sends each client its state.
    pub fn step(&mut self, link: &mut impl Downlink) {
        if self.is_stopped {
            return;
        }
        let (tick, patience) = (
            self.tick() + 1,
            self.config.ticks(self.config.input_patience),
        );
        for peer in &mut self.peers {
            let Some(visit) = &mut peer.visit else {
                continue;
            };
            peer.stats.starved_ticks += u64::from((1..tick).contains(&visit.inputs_through));
            if tick - visit.heard_at > patience && !core::mem::replace(&mut visit.is_silent, true) {
                let entry = Entry::Silent(peer.id);
                self.authority.admit(Logged { tick, entry });
            }
        }
        self.authority.advance();
        for place in 0..self.peers.len() {
            if !self.peers[place].is_dropped {
                self.serve(place, link);
            }
        }
        self.composer.encodings.end_tick();
        for news in self.authority.machine.stage.effects.news.drain(..) {
            match news {
                News::Effect(serial, it) => {
                    let event = ServerEvent::Effect(Effect::new(serial, &it), ());
                    self.events.push_with(event, it.kind, &it.words);
                }
                News::Withdrawn(serial, it) => {
                    (self.events).push(ServerEvent::Withdrawn(Effect::new(serial, &it)));
                }
                News::Action(_) => {}
            }
        }
    }

    /// Stops the link, and never touches the simulation again. It may be called twice.
    pub fn stop<T: Transport>(&mut self, link: &mut sinew_link::Server<T>) {
        link.stop();
        self.is_stopped = true;
        for peer in self.peers.drain(..) {
            (self.events).push(ServerEvent::Left(peer.id, sinew_link::Reason::Stopped));
        }
    }

    /// Has an entity act in the next tick, whoever owns it.
    ///
    /// # Errors
    ///
    /// If the entity is gone, the type is no action, or a field is not finite.
    pub fn act<T: Replicated>(&mut self, entity: NetId, action: &T) -> Result<(), Error> {
        self.command(Use::Action, entity, action)
    }

    /// Gives an entity an input from the next tick on, as for a bot.
    ///
    /// # Errors
    ///
    /// If the entity is gone, the type is no input, or a field is not finite.
    pub fn set_input<T: Replicated>(&mut self, entity: NetId, input: &T) -> Result<(), Error> {
        self.command(Use::Input, entity, input)
    }

    /// Tells the next tick something that concerns no entity: that a cell has arrived, say. It is
    /// recorded and rewound like an action, and [read](crate::Step::announcements) on the server alone.
    ///
    /// # Errors
    ///
    /// If the type is no action, or a field is not finite.
    pub fn announce<T: Replicated>(&mut self, announcement: &T) -> Result<(), Error> {
        let (kind, words) = (self.authority.machine.registry).pack(Use::Action, announcement)?;
        let (tick, entry) = (self.tick() + 1, Entry::Announced(kind, words));
        self.authority.admit(Logged { tick, entry });
        Ok(())
    }

    fn command<T: Replicated>(&mut self, purpose: Use, id: NetId, value: &T) -> Result<(), Error> {
        self.authority.table.row(id).ok_or(Error::NoEntity(id))?;
        let command =
            (self.authority.machine.registry).command(purpose, self.tick() + 1, id, value)?;
        self.authority.admit(command.into());
        Ok(())
    }

    /// Sends a client a message, reliably and in order with changes of level.
    ///
    /// # Errors
    ///
    /// If the type is no message, a field is not finite, or the link refuses it.
    pub fn send<T: Replicated>(
        &mut self,
        link: &mut impl Downlink,
        client: u64,
        message: &T,
    ) -> Result<(), Error> {
        let registry = &self.authority.machine.registry;
        let (kind, words) = registry.pack::<T, MAX_MESSAGE_NUMBERS>(Use::Message, message)?;
        self.introduce(self.place(client).ok_or(SendError::NoSession)?, link);
        let bits = self.composer.message.clear();
        Notice::Message.write(bits);
        write_signal(bits, &self.authority.machine.registry, kind, &words);
        Ok(link.send(client, NOTICE_CHANNEL, bits.bytes(&mut self.composer.bytes))?)
    }

    /// Sets how much each entity matters to each client, from 1/64 to 64, where 1 is usual. With zero,
    /// the client does not have it, unless it is its own. A change shows within eight ticks.
    pub fn set_filter(&mut self, filter: impl Fn(&S, u64, NetId) -> f32 + Send + 'static) {
        self.filter = Some(Box::new(filter));
    }

    /// Sets where a client [sees](Sight) from. With `None`, that is its first eight entities.
    pub fn set_focus(&mut self, client: u64, focus: Option<DVec3>) {
        if let Some(place) = self.place(client) {
            self.peers[place].focus = focus;
        }
    }

    fn place(&self, client: u64) -> Option<usize> {
        self.peers
            .binary_search_by_key(&client, |peer| peer.id)
            .ok()
    }

    /// The next thing that has happened.
    pub fn next_event(&mut self) -> Option<ServerEvent> {
        let (event, payload) = self.events.pop(&self.authority.machine.registry)?;
        event.with(payload.as_ref())
    }

    /// The last tick that was stepped.
    pub const fn tick(&self) -> u64 {
        self.authority.tick
    }

    /// The simulation.
    pub const fn simulation(&self) -> &S {
        &self.authority.machine.simulation
    }

    /// The simulation. What is changed here is in no recording, and a rewind undoes it.
    pub const fn simulation_mut(&mut self) -> &mut S {
        &mut self.authority.machine.simulation
    }

    /// The clients that have a session, by id.
    pub fn clients(&self) -> impl Iterator<Item = u64> {
        self.peers.iter().map(|peer| peer.id)
    }

    /// Every entity, by id.
    pub fn entities(&self) -> impl Iterator<Item = NetId> {
        self.authority.table.rows.iter().filter_map(|row| row.id)
    }

    /// A client's entities, by id.
    pub fn owned_by(&self, client: u64) -> impl Iterator<Item = NetId> {
        self.authority.table.owned_by(client)
    }

    /// A component or an input as the last tick left it, in its finest steps.
    pub fn get<T: Replicated>(&self, entity: NetId) -> Option<T> {
        let registry = &self.authority.machine.registry;
        let (kind, layout) = registry.state::<T>()?;
        let record = self.authority.table.row(entity)?.timeline.newest()?;
        Some(layout.unpack(registry.part(record, kind)?))
    }

    /// A hash of every entity and of the simulation's own parts, which a replay ends in too.
    pub fn hash(&self) -> u64 {
        self.authority.hash()
    }

    /// The present level so far, if `records` is set.
    pub const fn recording(&self) -> Option<&Recording> {
        self.authority.recording.as_ref()
    }

    /// Ends the present level's recording, and gives it. The rest of the level is in none.
    pub const fn take_recording(&mut self) -> Option<Recording> {
        self.authority.recording.take()
    }

    /// What it has counted of a client.
    pub fn stats(&self, client: u64) -> Option<PeerStats> {
        self.place(client).map(|place| self.peers[place].stats)
    }

    /// The bytes that each component and input has taken, to all clients together.
    pub fn bytes_by_component(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let layouts = self.authority.machine.registry.components().iter();
        (layouts.zip(self.composer.encodings.bits_by_component))
            .map(|(it, bits)| (it.name, bits / 8))
    }

    /// How many ticks it has stepped again, for late commands.
    pub const fn replayed_ticks(&self) -> u64 {
        self.authority.replayed_ticks
    }
}

impl<S: Simulation> fmt::Debug for Server<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Server"))
            .field("tick", &self.tick())
            .field("clients", &self.peers.len())
            .finish_non_exhaustive()
    }
}
