//! Logs who comes and goes, and sums what their sessions count.

use std::collections::BTreeMap;
use std::time::Duration;

use sinew_link::{Address, Event};
use sinew_replicate::{Server, Simulation};
use tracing::info;

use crate::metrics::{Metrics, TOTALS};
use crate::player_name;

#[derive(Debug)]
struct Player {
    name: String,
    /// How much of each of its session's counts is in the totals.
    counted: [u64; TOTALS.len()],
}

#[derive(Debug)]
pub struct Players {
    /// The names of the link's transports, by index.
    transports: Vec<&'static str>,
    present: BTreeMap<u64, Player>,
    /// This tick's events, which are logged once the link can be asked about them.
    news: Vec<(u64, Event<'static>)>,
    sessions: u64,
    resumes: u64,
}

impl Players {
    pub const fn new(transports: Vec<&'static str>) -> Self {
        Self {
            transports,
            present: BTreeMap::new(),
            news: Vec::new(),
            sessions: 0,
            resumes: 0,
        }
    }

    pub fn note(&mut self, client: u64, event: Event<'_>) {
        let event = match event {
            Event::Connected => Event::Connected,
            Event::Suspended => Event::Suspended,
            Event::Resumed => Event::Resumed,
            Event::Disconnected(reason) => Event::Disconnected(reason),
            _ => return,
        };
        self.news.push((client, event));
    }

    /// Names are fields and never part of a message, so a subscriber quotes and escapes them.
    pub fn log(&mut self, link: &sinew_link::Server) {
        for (client, event) in self.news.drain(..) {
            let peer = link.peer(client);
            if event == Event::Connected {
                let name = peer.as_ref().map_or("", player_name).into();
                let counted = [0; _];
                self.present.insert(client, Player { name, counted });
            }
            let Some(Player { name, .. }) = self.present.get(&client) else {
                continue;
            };
            let (name, route) = (name.as_str(), peer.and_then(|peer| peer.route));
            let transport = route.map(|route| self.transports[route.0]);
            let address = match route {
                Some((_, Address::Socket(address))) => Some(tracing::field::display(address)),
                _ => None,
            };
            match event {
                Event::Connected => {
                    self.sessions += 1;
                    info!(client, name, transport, address, "a player joined");
                }
                Event::Resumed => {
                    self.resumes += 1;
                    info!(client, name, transport, address, "a player is back");
                }
                Event::Disconnected(reason) => {
                    info!(client, name, reason = reason.to_string(), "a player left");
                    self.present.remove(&client);
                }
                _ => info!(client, name, "a player's connection dropped"),
            }
        }
    }

    pub fn count<S: Simulation>(
        &mut self,
        server: &Server<S>,
        link: &sinew_link::Server,
        metrics: &mut Metrics,
    ) {
        (metrics.sessions, metrics.resumes) = (self.sessions, self.resumes);
        (metrics.players, metrics.dropped) = (self.present.len(), link.dropped());
        metrics.longest_round_trip = Duration::ZERO;
        metrics.connected.clear();
        (metrics.connected).extend(self.transports.iter().map(|&name| (name, 0)));
        for (&client, player) in &mut self.present {
            let Some((peer, stats)) = link.peer(client).zip(server.stats(client)) else {
                continue;
            };
            let link = peer.link.stats();
            if let Some((transport, _)) = peer.route {
                metrics.connected[transport].1 += 1;
                metrics.longest_round_trip = metrics.longest_round_trip.max(link.round_trip);
            }
            for (at, (.., read)) in TOTALS.iter().enumerate() {
                let count = read(&link, &stats).max(player.counted[at]);
                metrics.totals[at] += count - std::mem::replace(&mut player.counted[at], count);
            }
        }
    }
}
