//! `sinew serve`: hosts the sample game until it is told to stop.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::{Args, value_parser};
use serde::Serialize;
use sinew_assets::Printable;
use sinew_samples::game::{self, Match};
use sinew_server::{Config, Dedicated, Description, Game, Protocol};

use super::logs::Logs;
use super::{GAME, load_config};
use crate::game::load_level;
use crate::report::Format;

#[derive(Debug, Args)]
pub struct Arguments {
    /// An OBJ, glTF or GLB level [default: the village]
    level: Option<PathBuf>,
    /// Settings, as docs/server.md has them. The options here take their place
    #[arg(long, value_name = "F.toml")]
    config: Option<PathBuf>,
    /// The address to listen on [default: 127.0.0.1]
    #[arg(long, value_name = "IP")]
    listen: Option<IpAddr>,
    /// The address at which players reach the server, if it is another
    #[arg(long, value_name = "IP")]
    public: Option<IpAddr>,
    /// The first of its three ports, or 0 for any that are free [default: 7460]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=65_533))]
    port: Option<u16>,
    /// Any of udp, quic, webrtc and websocket [default: all that are built]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    transports: Option<Vec<Protocol>>,
    /// The key with which `sinew token` mints. It is made if it is missing
    #[arg(long, value_name = "F")]
    key: Option<PathBuf>,
    /// Give a token to anybody who asks [default: only on loopback]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    guests: Option<bool>,
    /// How many players there may be [default: 64]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=16_384))]
    max_players: Option<u16>,
    /// Save the world here each minute and at the end, and go on from it at the start
    #[arg(long, value_name = "F")]
    save: Option<PathBuf>,
    /// Record the run into a new file in this folder, for `sinew replay`
    #[arg(long, value_name = "FOLDER")]
    record: Option<PathBuf>,
    /// Serve this folder's files over HTTP
    #[arg(long, value_name = "FOLDER")]
    files: Option<PathBuf>,
    /// Stop after this many ticks
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    #[command(flatten)]
    logs: Logs,
}

impl Arguments {
    fn config(&self) -> anyhow::Result<Config> {
        let mut config = load_config(self.config.as_deref())?;
        config.listen = self.listen.unwrap_or(config.listen);
        config.public = self.public.or(config.public);
        config.port = self.port.unwrap_or(config.port);
        config.transports = self.transports.clone().unwrap_or(config.transports);
        config.guests = self.guests.or(config.guests);
        config.max_players = self.max_players.map_or(config.max_players, Into::into);
        config.level = self.level.clone().or(config.level);
        config.key = self.key.clone().or(config.key);
        config.save.file = self.save.clone().or(config.save.file);
        config.recording.folder = self.record.clone().or(config.recording.folder);
        config.http.files = self.files.clone().or(config.http.files);
        config.validate()?;
        Ok(config)
    }
}

/// What is printed once the ports are open.
#[derive(Debug, Serialize)]
struct Report {
    url: String,
    address: SocketAddr,
    #[serde(flatten)]
    description: Description,
    restored: bool,
    /// A line for a shell.
    join: String,
}

pub fn serve(arguments: &Arguments, format: Format) -> anyhow::Result<()> {
    let config = arguments.config()?;
    let level = load_level(config.level.as_deref())?;
    arguments.logs.start();
    let game = Game::new(GAME, game::Game::start(&level), level.name())
        .with_level_name(level.name())
        .with_replication(game::server_config())
        .with_saving(|played: &Match| played.world().save());
    let server = Dedicated::start(&config, game)?;
    let control = server.control();
    control.obey_signals()?;

    let (url, description) = (server.url().to_owned(), server.description());
    let address = description.transports.udp.unwrap_or(config.address());
    format.print(&Report {
        join: how_to_join(&config, &url, address),
        url,
        address,
        description,
        restored: server.is_restored(),
    })?;
    let mut logged = None;
    server.run(|tick| {
        Match::stream(tick.server);
        let last = tick.server.simulation().last_error();
        if let Some(error) = last.filter(|_| last != logged.as_ref()) {
            tracing::warn!(error = error.to_string(), "the game goes on after an error");
            logged = Some(error.clone());
        }
        if arguments.ticks == Some(tick.server.tick() + 1) {
            control.stop();
        }
    })?;
    Ok(())
}

fn how_to_join(config: &Config, url: &str, address: SocketAddr) -> String {
    let mut line = format!("sinew join {}", quote(url));
    if let Some(level) = &config.level {
        line = format!("{line} --level {}", quote(level.display()));
    }
    match config.key.as_ref().filter(|_| !config.allows_guests()) {
        None => format!("{line} --bots 4"),
        Some(key) => {
            let (key, address) = (quote(key.display()), quote(address));
            format!("sinew token --key {key} --address {address} | {line} --token -")
        }
    }
}

/// As one word of a shell's.
fn quote(word: impl fmt::Display) -> String {
    let word = word.to_string();
    if (word.chars()).all(|it| it.is_alphanumeric() || "/:._-".contains(it)) {
        return word;
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (
            Description {
                level, transports, ..
            },
            url,
        ) = (&self.description, &self.url);
        let restored = if self.restored { ", from its save" } else { "" };
        writeln!(formatter, "serving {}{restored}", Printable(level))?;
        let offers = transports
            .webrtc
            .as_ref()
            .map(|path| format!("{url}{path}"));
        for (name, place) in [
            ("udp", transports.udp.map(|it| it.to_string())),
            ("quic", transports.webtransport.clone()),
            ("webrtc", offers),
            ("websocket", transports.websocket.clone()),
            ("http", Some(format!("{url}, with /health and /metrics"))),
        ] {
            if let Some(place) = place {
                writeln!(formatter, "  {name:<10} {place}")?;
            }
        }
        writeln!(formatter, "to join: {}", Printable(&self.join))
    }
}
