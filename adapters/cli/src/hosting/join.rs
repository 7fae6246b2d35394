//! `sinew join`: bots play the sample game on a server.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use clap::{Args, value_parser};
use serde::Serialize;
use sinew_assets::Printable;
use sinew_link::{ConnectToken, Reason};
use sinew_replicate::{Client, ClientConfig, ClientEvent, Fault};
use sinew_samples::game::{Bot, Game, Level, Match};
use sinew_server::{AnyDialer, Config, Control, DRAINING, Description, Protocol, Remote};
use sinew_udp::Clock;

use super::GAME;
use crate::game::load_level;
use crate::report::{milliseconds, progress};

const MAX_BOTS: u16 = 1_024;
/// That many tokens take under 2 MiB, and twice that in UTF-16.
const MAX_TOKEN_BYTES: u64 = 8 << 20;
const FRAME: Duration = Duration::from_nanos(16_666_667);

#[derive(Debug, Args)]
pub struct Arguments {
    /// The server's URL, or HOST:PORT [default: 127.0.0.1:7460, or with --token the token's address]
    #[arg(value_parser = Remote::new)]
    server: Option<Remote>,
    /// How many bots play [default: one, or one for each token]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(MAX_BOTS)))]
    bots: Option<u16>,
    /// udp, quic, webtransport, webrtc or websocket [default: the first that the server takes]
    #[arg(long, value_name = "NAME")]
    transport: Option<Protocol>,
    /// Tokens from `sinew token`, or - for standard input. Without them, the bots ask to be guests
    #[arg(long, value_name = "F")]
    token: Option<PathBuf>,
    /// The server's level, if that is not the village
    #[arg(long, value_name = "F")]
    level: Option<PathBuf>,
    /// For how long they play, once all have joined [default: until interrupted, or the server stops]
    #[arg(long, value_name = "S")]
    seconds: Option<u32>,
    /// The seed of the first bot's choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    level: String,
    transport: &'static str,
    seconds: f64,
    /// Whether it was the server that ended it.
    stopped: bool,
    bots: Vec<Played>,
}

#[derive(Debug, Serialize)]
struct Played {
    client: Option<u64>,
    ticks: u64,
    entities: usize,
    corrections: u64,
    resumes: u64,
    round_trip_ms: f64,
    bytes_sent: u64,
    bytes_received: u64,
}

struct Player {
    link: sinew_link::Client<AnyDialer>,
    client: Client<Match>,
    bot: Bot,
    close: Box<dyn FnOnce() -> Option<String>>,
    is_synced: bool,
    resumes: u64,
    end: Option<Reason>,
}

pub fn join(arguments: &Arguments) -> anyhow::Result<Report> {
    let (level, control) = (load_level(arguments.level.as_deref())?, Control::default());
    let (mut players, protocol, clock) = gather(arguments, &level)?;
    control.obey_signals()?;

    let length = arguments.seconds.map(|it| Duration::from_secs(it.into()));
    let bar = length.map(|length| progress("playing", length.as_millis() as u64));
    let (mut began, mut played, mut due) = (None, Duration::ZERO, clock.now());
    while !control.is_draining() && players.iter().all(|player| player.end.is_none()) {
        for player in &mut players {
            player.update(clock.now());
        }
        let now = clock.now();
        if players.iter().all(|player| player.is_synced) {
            played = now.saturating_sub(*began.get_or_insert(now));
            if let Some(bar) = &bar {
                bar.set_position(played.as_millis() as u64);
            }
            if length.is_some_and(|length| played >= length) {
                break;
            }
        }
        due = now.max(due + FRAME);
        std::thread::sleep(due.saturating_sub(now));
    }

    let report = Report {
        level: level.name().into(),
        transport: protocol.name(),
        seconds: played.as_secs_f64(),
        stopped: players.iter().any(|it| it.end == Some(Reason::Stopped)),
        bots: players.iter().map(Player::report).collect(),
    };
    for player in &mut players {
        player.link.disconnect(0);
    }
    let outcomes: Vec<_> = players.into_iter().map(Player::finish).collect();
    for (number, outcome) in (1..).zip(outcomes) {
        outcome.with_context(|| format!("bot {number}"))?;
    }
    Ok(report)
}

fn gather(arguments: &Arguments, level: &Level) -> anyhow::Result<(Vec<Player>, Protocol, Clock)> {
    if let Some(missing) = arguments.transport.filter(|it| !it.is_built()) {
        bail!(sinew_server::Error::NotBuilt(missing));
    }
    let read = |path| read_tokens(path, arguments.bots).with_context(|| name_of(path));
    let tokens = arguments.token.as_deref().map(read).transpose()?;
    let count = (tokens.as_ref()).map_or(arguments.bots.unwrap_or(1).into(), Vec::len);
    // A token says all that UDP needs, so the HTTP port may be out of reach.
    let is_udp = arguments.transport.is_none_or(|it| it == Protocol::Udp);
    let remote = match (&arguments.server, &tokens) {
        (Some(remote), _) => Some(remote.clone()),
        (None, Some(_)) if is_udp => None,
        (None, Some(tokens)) => Some(Remote::new(&tokens[0].servers()[0].to_string())?),
        (None, None) => Some(Remote::new(&Config::default().address().to_string())?),
    };
    let description = (remote.as_ref().map(|it| describe(it, level))).transpose()?;
    let offered = description.as_ref().map_or(Protocol::Udp, first_offered);
    let protocol = arguments.transport.unwrap_or(offered);

    // The slow part comes first, since a guest's token does not last long.
    let clients = (0..count).map(|_| Client::new(ClientConfig::default(), Game::start(level)));
    let clients = clients.collect::<Result<Vec<_>, _>>()?;
    let (clock, mut tokens) = (Clock::new(), tokens.into_iter().flatten());
    let mut players = Vec::new();
    for (number, client) in (0..).zip(clients) {
        let (token, dialer) = match (tokens.next(), remote.as_ref().zip(description.as_ref())) {
            (token, Some((remote, description))) => {
                let dialer = remote.dialer(description, protocol)?;
                let ask = || remote.join(&format!("bot {}", number + 1));
                (token.map_or_else(ask, Ok)?, dialer)
            }
            (token, None) => (token.context("there are too few tokens")?, AnyDialer::udp()),
        };
        let config = sinew_link::ClientConfig::default();
        players.push(Player {
            close: Box::new(dialer.closer()),
            link: sinew_link::Client::new(&config, token, dialer, clock.now())?,
            client,
            bot: Bot::new(arguments.seed.wrapping_add(number)),
            is_synced: false,
            resumes: 0,
            end: None,
        });
    }
    Ok((players, protocol, clock))
}

fn describe(remote: &Remote, level: &Level) -> anyhow::Result<Description> {
    let description = remote.describe()?;
    let Description {
        game, level: name, ..
    } = &description;
    ensure!(
        game == GAME,
        "{remote}: it hosts {game:?}, and not the sample game"
    );
    ensure!(
        name == level.name(),
        "{remote}: its level is {name:?}, and not {:?}: give the same file with --level",
        level.name()
    );
    Ok(description)
}

fn first_offered(description: &Description) -> Protocol {
    let transports = &description.transports;
    match (transports.udp, &transports.webtransport, &transports.webrtc) {
        (Some(_), ..) => Protocol::Udp,
        (_, Some(_), _) => Protocol::Quic,
        (.., Some(_)) => Protocol::WebRtc,
        _ => Protocol::WebSocket,
    }
}

fn name_of(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "standard input".into(),
        _ => path.display().to_string(),
    }
}

/// One at least, and as many as there are to be bots.
fn read_tokens(path: &Path, bots: Option<u16>) -> anyhow::Result<Vec<ConnectToken>> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).context("cannot read it")?),
    };
    let mut bytes = Vec::new();
    (source.take(MAX_TOKEN_BYTES + 1).read_to_end(&mut bytes)).context("cannot read it")?;
    ensure!(
        bytes.len() as u64 <= MAX_TOKEN_BYTES,
        "it is longer than the limit of 8 MiB"
    );
    let mut tokens = (sinew_server::read_tokens(&bytes))
        .map_err(|(number, error)| anyhow!("token {number}: {error}"))?;
    let (count, wanted) = (tokens.len(), bots.map_or(1, usize::from));
    ensure!(
        count >= wanted,
        "each bot needs a token, and it holds {count}"
    );
    tokens.truncate(bots.map_or(count, usize::from));
    ensure!(
        tokens.len() <= MAX_BOTS.into(),
        "it holds {count} tokens, and at most {MAX_BOTS} bots play: choose how many with --bots"
    );
    Ok(tokens)
}

impl Player {
    fn update(&mut self, now: Duration) {
        self.bot.play(&mut self.client);
        self.client.update(&mut self.link, now);
        while let Some(event) = self.client.next_event() {
            match event {
                ClientEvent::Synced => self.is_synced = true,
                ClientEvent::Resumed => self.resumes += 1,
                ClientEvent::Disconnected(reason) => self.end = Some(reason),
                _ => {}
            }
        }
    }

    fn report(&self) -> Played {
        let (game, link) = (self.client.stats(), self.link.link().stats());
        Played {
            client: self.client.id(),
            ticks: game.ticks,
            entities: self.client.entities().count(),
            corrections: game.corrections,
            resumes: self.resumes,
            round_trip_ms: milliseconds(link.round_trip),
            bytes_sent: link.bytes_sent,
            bytes_received: link.bytes_received,
        }
    }

    /// It is an error if the session ended, other than by a server that stopped during play.
    fn finish(self) -> anyhow::Result<()> {
        let failure = (self.close)();
        match self.end {
            None => Ok(()),
            Some(Reason::Stopped) if self.is_synced => Ok(()),
            Some(Reason::Kicked(DRAINING)) => bail!("the server is shutting down"),
            Some(Reason::Left(code)) if code == Fault::Level.code() => {
                bail!("the server has another level: give the same file with --level")
            }
            Some(Reason::Left(code) | Reason::Kicked(code))
                if let Some(fault) = Fault::from_code(code) =>
            {
                Err(fault.into())
            }
            Some(reason) => match failure {
                Some(failure) => bail!("{reason} ({failure})"),
                None => Err(reason.into()),
            },
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, level) = (self.bots.len(), Printable(&self.level));
        let bots = if count == 1 { "bot" } else { "bots" };
        let until = if self.stopped {
            ", until the server stopped"
        } else {
            ""
        };
        writeln!(
            formatter,
            "{count} {bots} played {level} over {} for {:.1} s{until}",
            self.transport, self.seconds
        )?;
        let mean = |of: fn(&Played) -> f64| self.bots.iter().map(of).sum::<f64>() / count as f64;
        writeln!(
            formatter,
            "on average: {:.0} ticks, {:.0} entities, {:.0} corrections, a round trip of {:.0} ms, {:.0} kB down and {:.0} kB up",
            mean(|it| it.ticks as f64),
            mean(|it| it.entities as f64),
            mean(|it| it.corrections as f64),
            mean(|it| it.round_trip_ms),
            mean(|it| it.bytes_received as f64 / 1e3),
            mean(|it| it.bytes_sent as f64 / 1e3),
        )
    }
}
