//! A server and bots on a simulated network.

use anyhow::anyhow;
use sinew_replicate::{ClientConfig, Server, ServerConfig};
use sinew_samples::game::{Bot, Game, Level, Match};
use sinew_samples::multiplayer::{Party, TICK};

pub struct Troupe {
    pub party: Party<Match>,
    /// For each of the party's guests, with its id.
    pub bots: Vec<(u64, Bot)>,
    /// Ticks from one of a bot's frames to its next.
    pub frame_ticks: u64,
    level: Level,
    seed: u64,
}

impl Troupe {
    /// The network has a round trip of so many milliseconds, 10 ms of jitter, and so much loss.
    pub fn new(
        level: &Level,
        config: ServerConfig,
        seed: u64,
        (round_trip, loss): (u64, f32),
    ) -> anyhow::Result<Self> {
        let server = Server::new(config, Game::start(level), level.name().as_bytes())?;
        let party = Party::new(server, seed)
            .and_then(|party| party.set_network(round_trip, 10, loss).map(|()| party));
        Ok(Self {
            party: party.map_err(|error| anyhow!("{error}"))?,
            bots: Vec::new(),
            frame_ticks: 1,
            level: level.clone(),
            seed,
        })
    }

    pub fn join(&mut self, id: u64) -> anyhow::Result<()> {
        let joined = self
            .party
            .join_with(id, ClientConfig::default(), Game::start(&self.level));
        joined.map_err(|error| anyhow!("{error}"))?;
        self.bots.push((
            id,
            Bot::new(self.seed.rotate_left(32) ^ id ^ self.party.server.tick() << 16),
        ));
        Ok(())
    }

    /// Gives the server a frame.
    pub fn serve(&mut self) {
        let party = &mut self.party;
        party.now += TICK;
        Match::stream(&mut party.server);
        party.server.update(&mut party.link, party.now);
        while party.server.next_event().is_some() {}
    }

    /// Gives each client whose turn it is a frame, in which its bot plays or rests.
    pub fn play(&mut self, is_playing: bool) {
        let tick = self.party.server.tick();
        for (guest, (_, bot)) in
            self.party
                .guests
                .iter_mut()
                .zip(&mut self.bots)
                .filter(|(guest, (id, _))| {
                    !guest.is_frozen && (tick + id).is_multiple_of(self.frame_ticks)
                })
        {
            guest.client.update(&mut guest.link, self.party.now);
            while guest.client.next_event().is_some() {}
            if is_playing {
                bot.play(&mut guest.client);
            } else {
                Bot::rest(&mut guest.client);
            }
        }
    }
}
