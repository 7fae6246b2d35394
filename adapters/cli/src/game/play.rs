//! `sinew play`: a server and some bots on UDP sockets of this machine, and what the first saw and heard.

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use clap::{Args, value_parser};
use serde::Serialize;
use sinew_audio::{Config, Engine, Layout};
use sinew_link::{self as link, Grant, Secrets};
use sinew_replicate::{Client, ClientConfig, Server};
use sinew_samples::game::{Bot, Curfew, Game, Level, Match, Senses, disagreement, server_config};
use sinew_samples::multiplayer::TICK;
use sinew_udp::{Udp, UdpDialer};

use super::sight::Sight;
use super::{check, load_level_and_inputs};
use crate::arguments::{Picture, Threads, path_ending_in};
use crate::destination::Destination;
use crate::report::{milliseconds, progress};

/// The most ticks in which all must come to rest.
pub const SETTLING: u32 = 60 * 60;
const RATE: u32 = 48_000;

#[derive(Debug, Args)]
pub struct Play {
    /// An OBJ, glTF or GLB level [default: the village]
    level: Option<PathBuf>,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u64).range(1..=64))]
    bots: u64,
    /// How long they play, in the game's own time, which runs as fast as it can
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u32).range(1..=600))]
    seconds: u32,
    /// Write what the first player heard into this file, in stereo for headphones
    #[arg(long, value_name = "F.wav", value_parser = path_ending_in("wav"))]
    sound: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    picture: Picture,
}

#[derive(Debug, Serialize)]
pub struct Report {
    level: String,
    clients: usize,
    ticks: u64,
    entities: usize,
    cells: usize,
    corrections: u64,
    server_tick_ms: f64,
    agree: bool,
    picture: Option<String>,
    sound: Option<String>,
}

struct Guest {
    client: Client<Match>,
    link: link::Client<UdpDialer>,
    bot: Bot,
}

struct Table {
    server: Server<Match>,
    link: link::Server<Udp>,
    guests: Vec<Guest>,
    now: Duration,
    /// That the server has taken.
    time: Duration,
}

impl Table {
    fn new(level: &Level, bots: u64) -> anyhow::Result<Self> {
        let (udp, now) = (
            Udp::listen("127.0.0.1:0".parse()?).context("cannot listen on loopback")?,
            Duration::ZERO,
        );
        let config = link::ServerConfig::default()
            .with_addresses([udp.local_address()])
            .with_max_peers(64);
        let mut link = link::Server::new(config, Secrets::standalone(sinew_udp::entropy()?), now)?;
        link.add_transport(udp);
        let guest = |id| {
            Ok(Guest {
                client: Client::new(ClientConfig::default(), Game::start(level))?,
                link: link::Client::new(
                    &link::ClientConfig::default(),
                    link.invite(&Grant::new(id))?,
                    UdpDialer::default(),
                    now,
                )?,
                bot: Bot::new(id),
            })
        };
        let guests = (0..bots).map(guest).collect::<anyhow::Result<_>>()?;
        let server = Server::new(server_config(), Game::start(level), level.name().as_bytes())?;
        Ok(Self {
            server,
            link,
            guests,
            now,
            time: now,
        })
    }

    /// One frame of every machine. The first client's events go to its senses.
    fn step(&mut self, mut senses: Option<&mut Senses>) {
        let (start, is_playing) = (Instant::now(), senses.is_some());
        self.now += TICK;
        Match::stream(&mut self.server);
        self.server.update(&mut self.link, self.now);
        while self.server.next_event().is_some() {}
        self.time += start.elapsed();
        for Guest { client, link, bot } in &mut self.guests {
            client.update(link, self.now);
            while let Some(event) = client.next_event() {
                if let Some(senses) = &mut senses {
                    senses.take(&event);
                }
            }
            senses = None;
            if is_playing {
                bot.play(client);
            } else {
                Bot::rest(client);
            }
        }
    }

    fn agrees(&self) -> bool {
        let agrees = |it: &Guest| {
            it.client.owned().next().is_some() && disagreement(&self.server, &it.client).is_none()
        };
        self.guests.iter().all(agrees)
    }
}

pub fn play(arguments: &Play) -> anyhow::Result<Report> {
    let (level, inputs) = load_level_and_inputs(arguments.level.as_deref())?;
    let picture = arguments.picture.destination(&inputs)?;
    let sound = arguments
        .sound
        .as_deref()
        .map(|it| Destination::new(it, &inputs))
        .transpose()?;
    let mut table = Table::new(&level, arguments.bots)?;
    let mut audio = Engine::new(
        Config::default()
            .with_rate(RATE)
            .with_layout(Layout::Binaural),
    )?;
    let (mut senses, mut sight) = (Senses::new(&mut audio)?, Sight::default());

    let mut samples = vec![0.0; 2 * (arguments.seconds * RATE) as usize];
    let bar = progress("playing", (arguments.seconds * 60).into());
    for (frame, output) in samples.chunks_mut(2 * RATE as usize / 60).enumerate() {
        table.step(Some(&mut senses));
        let client = &table.guests[0].client;
        senses
            .update(client, &mut audio, TICK.as_secs_f32())
            .map_err(|error| anyhow!("{error}"))?;
        audio.render(output);
        while audio.next_notice().is_some() {}
        if frame % 15 == 14 {
            sight.consider(client, &senses);
        }
        bar.inc(1);
    }
    drop(bar);

    table.server.announce(&Curfew)?;
    let agree = (0..SETTLING).any(|_| {
        table.step(None);
        table.agrees()
    });
    if let Some(destination) = &picture {
        destination.write(&sight.draw(
            &level,
            &arguments.picture,
            &arguments.threads.start()?,
        )?)?;
    }
    if let Some(destination) = &sound {
        destination.write(&crate::acoustics::wav(&samples, RATE, 2)?)?;
    }
    let game = table.server.simulation();
    table
        .guests
        .iter()
        .map(|it| it.client.simulation())
        .chain([game])
        .try_for_each(check)?;
    ensure!(
        agree,
        "the clients and the server do not agree, a minute after the bots stopped"
    );
    Ok(Report {
        level: level.name().into(),
        clients: table.guests.len(),
        ticks: table.server.tick(),
        entities: game.world().len(),
        cells: game
            .world()
            .cells()
            .filter(|&it| game.world().cell(it) == Some(Ok(())))
            .count(),
        corrections: table
            .guests
            .iter()
            .map(|it| it.client.stats().corrections)
            .sum(),
        server_tick_ms: milliseconds(table.time) / table.server.tick() as f64,
        agree,
        picture: picture.as_ref().map(Destination::name),
        sound: sound.as_ref().map(Destination::name),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            level,
            clients,
            ticks,
            entities,
            cells,
            corrections,
            server_tick_ms,
            ..
        } = self;
        writeln!(
            formatter,
            "level    {level}: {entities} entities, {cells} cells loaded"
        )?;
        writeln!(
            formatter,
            "played   {ticks} ticks over UDP, at {server_tick_ms:.2} ms each on the server"
        )?;
        writeln!(
            formatter,
            "clients  {clients}, with {corrections} corrections; all agree with the server"
        )?;
        [("picture", &self.picture), ("sound", &self.sound)]
            .into_iter()
            .try_for_each(|(what, file)| {
                file.iter()
                    .try_for_each(|file| writeln!(formatter, "{what:8} {file}"))
            })
    }
}
