//! The server's life: its start, its ticks, draining and its end.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sinew_link::Event;
use sinew_replicate::{Server, ServerEvent, Simulation};
use sinew_udp::Clock;
use tracing::{info, warn};

use crate::http::{Folder, Http, Routes};
use crate::metrics::Metrics;
use crate::players::Players;
use crate::store::{SaveFile, Store};
use crate::tokens::protocol_id;
use crate::transports::{self, Upkeep};
use crate::{Config, Control, Description, Error, Game, Key, Mint, lock};

/// The code in the [`Reason::Kicked`](sinew_link::Reason::Kicked) of one who joins a draining server.
pub const DRAINING: u32 = 0xffff_fe00;

/// A server that is further behind than this many ticks skips them.
const MAX_CATCH_UP: u32 = 8;

/// What a game is shown before each tick.
#[non_exhaustive]
pub struct Tick<'a, S: Simulation> {
    /// For announcements, actions, inputs and messages.
    pub server: &'a mut Server<S>,
    /// For messages, [names](crate::player_name), and sending players away.
    pub link: &'a mut sinew_link::Server,
    /// What has happened since it was last shown.
    pub events: &'a [ServerEvent],
    /// Whether the server is draining. That is the time to warn the players.
    pub is_draining: bool,
}

impl<S: Simulation> fmt::Debug for Tick<'_, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_tuple("Tick").field(&self.server)).finish_non_exhaustive()
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many ticks it stepped.
    pub ticks: u64,
    /// The last one's [hash](Server::hash).
    pub hash: u64,
    /// Where the world was saved.
    pub save: Option<PathBuf>,
    /// Where the run was recorded.
    pub recording: Option<PathBuf>,
}

/// A game on open ports. [`run`](Self::run) it, or [`tick`](Self::tick) it and [`finish`](Self::finish).
///
/// One that is only dropped, as by a panic, saves nothing: its world may be half stepped.
pub struct Dedicated<S: Simulation> {
    server: Server<S>,
    link: sinew_link::Server,
    clock: Clock,
    is_restored: bool,
    drained_at: Option<Duration>,
    players: Players,
    store: Store<S>,
    upkeep: Upkeep,
    routes: Arc<Routes>,
    http: Http,
    events: Vec<ServerEvent>,
    latecomers: Vec<u64>,
}

impl<S: Simulation> Dedicated<S> {
    /// Restores the saved world if there is one, and opens the ports.
    ///
    /// # Errors
    ///
    /// If a setting, a file or a port is refused. No file that was there has then been changed.
    pub fn start(config: &Config, game: Game<S>) -> Result<Self, Error> {
        config.validate()?;
        if (config.key.as_ref().zip(config.save.file.as_ref()))
            .is_some_and(|(key, save)| SaveFile::would_use(save, key))
        {
            return Err(Error::setting(
                "`key` and `save.file`, or one that is kept beside it, name the same file",
            ));
        }
        let folder = (config.http.files.as_ref()).map(|path| Folder::open(path, config));
        let folder = folder.transpose()?;
        let save = match (&config.save.file, game.saver) {
            (None, _) => None,
            (Some(path), None) => return Err(Error::file(path, "this game cannot be saved")),
            (Some(path), Some(saver)) => {
                Some((SaveFile::open(path, &game.name, &game.level_name)?, saver))
            }
        };
        let state = save.as_ref().map_or(Ok(None), |(file, _)| file.read())?;
        let settings = (game.replication).with_records(config.recording.folder.is_some());
        let tick_rate = settings.tick_rate;
        let server = match save.as_ref().zip(state.as_ref()) {
            None => Server::new(settings, game.simulation, &game.level)?,
            Some(((file, _), state)) => {
                Server::resume(settings, game.simulation, &game.level, state).map_err(|error| {
                    match error {
                        sinew_replicate::Error::State => file.refuse(error),
                        _ => error.into(),
                    }
                })?
            }
        };

        let key = (config.key.as_ref()).map_or_else(Key::generate, Key::load_or_create)?;
        let ((listeners, upkeep), clock) = (transports::listen(config)?, Clock::new());
        let settings = (sinew_link::ServerConfig::default().with_link(game.link))
            .with_protocol_id(protocol_id(&game.name))
            .with_version(game.version)
            .with_addresses([listeners.address])
            .with_max_peers(config.max_players);
        let link = sinew_link::Server::new(settings, key.secrets()?, clock.now());
        let (mut link, mut names) = (link.map_err(Error::setting)?, Vec::new());
        for (name, transport) in listeners.transports {
            link.add_transport(transport);
            names.push(name);
        }

        let mut mint = Mint::new(&game.name, &key, listeners.address)?;
        mint.clock = Some(clock);
        let metrics = Arc::new(Mutex::new(Metrics {
            last_tick_at: Some(Instant::now()),
            max_players: config.max_players,
            saved_at: save
                .as_ref()
                .and_then(|(file, _)| file.written_at())
                .unwrap_or_default(),
            ..Metrics::default()
        }));
        let store = Store::new(config, save, Arc::clone(&metrics), clock.now())?;
        let routes = Arc::new(Routes {
            config: config.clone(),
            description: Mutex::new(Description {
                game: game.name,
                version: game.version,
                level: game.level_name,
                tick_rate,
                guests: config.allows_guests(),
                transports: listeners.addresses,
                certificate_hashes: upkeep.hashes(),
            }),
            metrics,
            control: Control::default(),
            mint: Mutex::new(mint),
            answerer: listeners.answerer,
            folder,
        });
        let (http, restored) = (Http::start(config, Arc::clone(&routes))?, state.is_some());
        info!(
            url = http.url,
            transports = names.join(","),
            restored,
            guests = config.allows_guests(),
            "serving"
        );
        Ok(Self {
            server,
            link,
            clock,
            is_restored: restored,
            drained_at: None,
            players: Players::new(names),
            store,
            upkeep,
            routes,
            http,
            events: Vec::new(),
            latecomers: Vec::new(),
        })
    }

    /// A way to drain, stop and save it from elsewhere.
    pub fn control(&self) -> Control {
        self.routes.control.clone()
    }

    /// Its HTTP port.
    pub fn url(&self) -> &str {
        &self.http.url
    }

    /// How to reach its game.
    pub fn description(&self) -> Description {
        lock(&self.routes.description).clone()
    }

    /// Whether it began from a save.
    pub const fn is_restored(&self) -> bool {
        self.is_restored
    }

    /// The game.
    pub const fn server(&self) -> &Server<S> {
        &self.server
    }

    /// Ticks at the game's rate until it has drained, and finishes.
    ///
    /// # Errors
    ///
    /// As [`finish`](Self::finish).
    pub fn run(mut self, mut before: impl FnMut(&mut Tick<'_, S>)) -> Result<Summary, Error> {
        let period = Duration::from_secs(1) / self.description().tick_rate;
        let (mut due, mut warned_at) = (Instant::now(), None::<Instant>);
        while self.tick(&mut before) {
            due += period;
            let now = Instant::now();
            let behind = now.saturating_duration_since(due);
            if behind > period * MAX_CATCH_UP {
                let skipped = behind.div_duration_f64(period) as u64;
                lock(&self.routes.metrics).skipped_ticks += skipped;
                if warned_at.is_none_or(|at| now - at > Duration::from_secs(10)) {
                    warn!(skipped, "the server cannot keep up, and skips ticks");
                    warned_at = Some(now);
                }
                due = now;
            }
            std::thread::sleep(due.saturating_duration_since(now));
        }
        self.finish()
    }

    /// Takes one tick now, after calling `before`. It is `false` once the server has drained.
    pub fn tick(&mut self, before: impl FnOnce(&mut Tick<'_, S>)) -> bool {
        let (began, now) = (Instant::now(), self.clock.now());
        self.receive(now);
        let (server, link) = (&mut self.server, &mut self.link);
        self.events.clear();
        self.events
            .extend(std::iter::from_fn(|| server.next_event()));
        before(&mut Tick {
            server,
            link,
            events: &self.events,
            is_draining: self.drained_at.is_some(),
        });
        server.step(link);
        link.flush();

        let Routes {
            config, control, ..
        } = &*self.routes;
        if control.is_draining() && self.drained_at.is_none() {
            let seconds = config.drain_seconds;
            info!(players = server.clients().count(), seconds, "draining");
            self.drained_at = Some(now + Duration::from_secs(seconds.into()));
            // The process may be killed before it has drained.
            control.save();
        }
        let is_over = self.drained_at.is_some_and(|deadline| {
            now >= deadline || control.must_stop() || server.clients().next().is_none()
        });
        if !is_over {
            self.store.tend(server, control, now);
        }
        if self.upkeep.renew(now) {
            lock(&self.routes.description).certificate_hashes = self.upkeep.hashes();
        }
        self.count(began);
        !is_over
    }

    fn receive(&mut self, now: Duration) {
        self.link.poll(now);
        while let Some((client, event)) = self.link.next_event() {
            if event == Event::Connected && self.drained_at.is_some() {
                self.latecomers.push(client);
            } else {
                self.players.note(client, event);
                self.server.handle(client, event);
            }
        }
        for client in self.latecomers.drain(..) {
            self.link.disconnect(client, DRAINING);
        }
        self.players.log(&self.link);
    }

    fn count(&mut self, began: Instant) {
        let mut faults = 0;
        for event in &self.events {
            if let ServerEvent::Dropped(client, fault) = event {
                warn!(client, fault = fault.to_string(), "dropped a player");
                faults += 1;
            }
        }
        let (server, mut metrics) = (&self.server, lock(&self.routes.metrics));
        metrics.faults += faults;
        metrics.entities = server.entities().count();
        metrics.recording_bytes = server
            .recording()
            .map_or(0, sinew_replicate::Recording::memory);
        self.players.count(server, &self.link, &mut metrics);
        metrics.count_tick(began.elapsed());
    }

    /// Tells the players that it stops, writes the world and the recording, and closes its ports.
    ///
    /// # Errors
    ///
    /// If one could not be written. What was written before it is then still whole.
    pub fn finish(mut self) -> Result<Summary, Error> {
        self.routes.control.stop();
        self.server.stop(&mut self.link);
        while let Some((client, event)) = self.link.next_event() {
            self.players.note(client, event);
        }
        self.players.log(&self.link);
        let written = self.store.finish(&self.server);
        self.upkeep.wait_until_closed();
        written?;
        let ([save, recording], ticks, hash) =
            (self.store.paths(), self.server.tick(), self.server.hash());
        let file = recording.as_ref().map(|it| it.display().to_string());
        info!(
            ticks,
            hash = format!("{hash:016x}"),
            recording = file,
            "stopped"
        );
        Ok(Summary {
            ticks,
            hash,
            save,
            recording,
        })
    }
}

impl<S: Simulation> fmt::Debug for Dedicated<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Dedicated"))
            .field("url", &self.http.url)
            .field("server", &self.server)
            .finish_non_exhaustive()
    }
}
