//! `sinew soak`: many bots, for long, with loss, drops and teleports. It times the server by part.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::{Args, value_parser};
use serde::Serialize;
use sinew_math::Random;
use sinew_samples::game::{Curfew, Level, Mark, disagreement, server_config};
use sinew_world::network::{Body, Order};
use sinew_world::placement::PositionKind;
use sinew_world::{Entity, Notice, Presence, Stage};

use super::play::SETTLING;
use super::{Troupe, check, load_level};
use crate::report::{milliseconds, progress};

/// Ticks between mishaps: a bot hangs for 3 s, is forced elsewhere, or vanishes and joins anew.
const MISHAPS: u32 = 120;
const HANG: u32 = 180;

#[derive(Debug, Args)]
pub struct Soak {
    /// An OBJ, glTF or GLB level [default: the village]
    level: Option<PathBuf>,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u64).range(1..=256))]
    bots: u64,
    /// How long they play, in the game's own time, which runs as fast as it can
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=1_000_000))]
    seconds: u32,
    /// The network's round trip, in milliseconds
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u64).range(..=400))]
    rtt_ms: u64,
    /// The share of packets that it loses each way
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = crate::acoustics::surfaces::share)]
    loss: f32,
    /// Ticks in each of a bot's frames. It steps them all, but corrects its prediction once, which is quicker
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=6))]
    frame_ticks: u64,
    /// How many entities a bot predicts at most. A bot in a crowd is far quicker with few [default: the game's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_024))]
    max_predicted: Option<u32>,
    /// The seed of the network, the bots and the mishaps
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    bots: u64,
    ticks: u32,
    entities: usize,
    hangs: u32,
    drops: u32,
    /// That ended, whether by portal or by force.
    placements: u32,
    /// Ticks from when the bots stopped until all agreed and nothing was pending.
    converged_in: u32,
    /// The mean of each part of the server's tick.
    server_ms: BTreeMap<String, f64>,
    server_tick_ms: f64,
    client_tick_ms: f64,
    /// What the process has in memory after each tenth of the run, where the system tells.
    memory_mib: Vec<f64>,
    hash: String,
}

/// Adds up the time between the beginnings of stages.
struct Stopwatch {
    last: (Stage, Instant),
    totals: BTreeMap<Stage, Duration>,
}

fn time_stages(troupe: &mut Troupe) -> Arc<Mutex<Stopwatch>> {
    let watch = Arc::new(Mutex::new(Stopwatch {
        last: (Stage::End, Instant::now()),
        totals: BTreeMap::new(),
    }));
    let shared = watch.clone();
    troupe
        .party
        .server
        .simulation_mut()
        .set_watch(move |stage| {
            let (mut watch, now) = (
                shared.lock().unwrap_or_else(PoisonError::into_inner),
                Instant::now(),
            );
            let (last, since) = std::mem::replace(&mut watch.last, (stage, now));
            *watch.totals.entry(last).or_default() += now - since;
        });
    watch
}

fn resident_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib: f64 = status
        .lines()
        .find_map(|it| it.strip_prefix("VmRSS:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some((kib / 102.4).round() / 10.0)
}

fn mishap(
    troupe: &mut Troupe,
    level: &Level,
    random: &mut Random,
    report: &mut Report,
) -> anyhow::Result<Option<u64>> {
    let victim = random.below(troupe.bots.len() as u32) as usize;
    let id = troupe.bots[victim].0;
    match random.below(3) {
        0 => {
            (troupe.party.guests[victim].is_frozen, report.hangs) = (true, report.hangs + 1);
            return Ok(Some(id));
        }
        1 => {
            check(troupe.party.guests.remove(victim).client.simulation())?;
            troupe.bots.remove(victim);
            troupe.join(id)?;
            report.drops += 1;
        }
        _ => {
            let spots: Vec<_> = level
                .marks()
                .iter()
                .filter(|it| matches!(it.0, Mark::Spawn | Mark::Crate))
                .collect();
            let (server, spot) = (
                &mut troupe.party.server,
                spots[random.below(spots.len() as u32) as usize].1,
            );
            if let Some(player) = { server.owned_by(id).next() } {
                server.act(player, &Order::new(PositionKind::Forced, spot))?;
            }
        }
    }
    Ok(None)
}

/// What keeps the run from having ended well.
fn unsettled(troupe: &Troupe) -> Option<String> {
    let (server, game) = (&troupe.party.server, troupe.party.server.simulation());
    let world = game.world();
    // A placement is kept for as long as its player sits in a car.
    let is_placing = |entity| {
        world.placer(entity).is_some_and(|it| !it.is_idle())
            && world.presence(entity) != Ok(Presence::Attached)
    };
    if game.streamer().pending() + world.waiting_attachments().len() > 0
        || world.entities().any(is_placing)
    {
        return Some("the server has something pending".into());
    }
    troupe
        .party
        .guests
        .iter()
        .zip(&troupe.bots)
        .find_map(|(guest, (id, _))| match guest.client.owned().next() {
            None => Some(format!("bot {id} has no player")),
            Some(_)
                if guest
                    .client
                    .simulation()
                    .world()
                    .waiting_attachments()
                    .len()
                    > 0 =>
            {
                Some(format!("bot {id} has an attachment pending"))
            }
            Some(_) => disagreement(server, &guest.client).map(|it| {
                let places = [guest.client.shown(it), server.get(it)]
                    .map(|it| it.map(|it: Body| it.pose().position.to_array()));
                format!(
                    "bot {id} has {} at {:?}, and the server at {:?}",
                    Entity::from(it),
                    places[0],
                    places[1]
                )
            }),
        })
}

pub fn soak(arguments: &Soak) -> anyhow::Result<Report> {
    let level = load_level(arguments.level.as_deref())?;
    let mut config = server_config();
    config.max_predicted = arguments.max_predicted.unwrap_or(config.max_predicted);
    let mut troupe = Troupe::new(
        &level,
        config,
        arguments.seed,
        (arguments.rtt_ms, arguments.loss),
    )?;
    troupe.frame_ticks = arguments.frame_ticks;
    (0..arguments.bots).try_for_each(|id| troupe.join(id))?;
    let watch = time_stages(&mut troupe);

    let (ticks, mut random, mut hung) = (
        arguments.seconds * 60,
        Random::new(arguments.seed),
        Vec::new(),
    );
    let (mut report, mut times) = (
        Report {
            bots: arguments.bots,
            ticks,
            ..Report::default()
        },
        [Duration::ZERO; 2],
    );
    let bar = progress("playing", ticks.into());
    for tick in 1..=ticks {
        let start = Instant::now();
        troupe.serve();
        let served = Instant::now();
        troupe.play(true);
        times = [times[0] + (served - start), times[1] + served.elapsed()];
        let notices = troupe.party.server.simulation().world().notices().iter();
        report.placements += notices
            .filter(|it| matches!(it, Notice::Report(_, it) if it.acknowledgement.is_some()))
            .count() as u32;
        if tick % MISHAPS == 0 {
            hung.extend(
                mishap(&mut troupe, &level, &mut random, &mut report)?.map(|id| (id, tick + HANG)),
            );
        }
        hung.retain(|it| it.1 > tick && tick < ticks);
        for (guest, (id, _)) in troupe.party.guests.iter_mut().zip(&troupe.bots) {
            guest.is_frozen = hung.iter().any(|it| it.0 == *id);
        }
        report
            .memory_mib
            .extend((tick % (ticks / 10) == 0).then(resident_mib).flatten());
        bar.inc(1);
    }
    drop(bar);

    let mean = |time| milliseconds(time) / f64::from(ticks);
    let mut totals = watch
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .totals
        .clone();
    totals.remove(&Stage::End);
    report.server_ms = totals
        .iter()
        .map(|(stage, &time)| (format!("{stage:?}").to_lowercase(), mean(time)))
        .collect();
    report.server_ms.insert(
        "rules_and_network".into(),
        mean(times[0].saturating_sub(totals.values().sum())),
    );
    (report.server_tick_ms, report.client_tick_ms) =
        (mean(times[0]), mean(times[1]) / arguments.bots as f64);

    troupe.party.server.announce(&Curfew)?;
    while let Some(cause) = unsettled(&troupe) {
        ensure!(
            report.converged_in < SETTLING,
            "a minute after the bots stopped, {cause}"
        );
        troupe.serve();
        troupe.play(false);
        report.converged_in += 1;
    }
    let server = &troupe.party.server;
    troupe
        .party
        .guests
        .iter()
        .map(|it| it.client.simulation())
        .chain([server.simulation()])
        .try_for_each(check)?;
    (report.entities, report.hash) = (
        server.simulation().world().len(),
        format!("{:016x}", server.hash()),
    );
    Ok(report)
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            bots,
            ticks,
            entities,
            hangs,
            drops,
            placements,
            converged_in,
            hash,
            ..
        } = self;
        writeln!(
            formatter,
            "played   {ticks} ticks, with {bots} bots and {entities} entities"
        )?;
        writeln!(
            formatter,
            "mishaps  {hangs} hangs, {drops} drops, {placements} placements"
        )?;
        writeln!(
            formatter,
            "ended    in agreement, with nothing pending, {converged_in} ticks later, in hash {hash}"
        )?;
        writeln!(
            formatter,
            "a tick   {:.3} ms on a client, and {:.3} ms on the server:",
            self.client_tick_ms, self.server_tick_ms
        )?;
        for (part, time) in &self.server_ms {
            writeln!(formatter, "         {time:8.3} {}", part.replace('_', " "))?;
        }
        if !self.memory_mib.is_empty() {
            writeln!(
                formatter,
                "memory   {:?} MiB, after each tenth",
                self.memory_mib
            )?;
        }
        Ok(())
    }
}
