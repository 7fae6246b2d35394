//! A server, a player and some bots in one module, on a simulated network.

use sinew_replicate::{ClientConfig, NetId, Server, ServerConfig};
use sinew_samples::multiplayer::{Party, Throw, Walk, Yard, herd};
use sinew_wasm_physics::{Numbers, Result, hex, number, reply, whole, write_colliders};
use sinew_world::replication::{Body, Physical};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Each bot runs a whole client.
const MAX_BOTS: u64 = 16;

/// The first guest is the player.
#[wasm_bindgen]
#[derive(Debug)]
pub struct RawParty(Party<Physical<Yard>>);

#[expect(clippy::needless_pass_by_value, reason = "it is for `map_err`")]
fn refused(error: Box<dyn std::error::Error>) -> JsError {
    JsError::new(&error.to_string())
}

impl RawParty {
    fn player_entity(&self) -> Option<NetId> {
        let client = &self.0.guests[0].client;
        let physics = &client.simulation().physics;
        client
            .owned()
            .find(|&it| physics.prefab(it) == Some(Yard::PLAYER))
    }
}

#[wasm_bindgen]
impl RawParty {
    pub fn create(bots: f64, seed: f64) -> Result<Self> {
        let bots: u64 = whole(bots)?;
        if bots > MAX_BOTS {
            return Err(JsError::new(&format!(
                "a party has at most {MAX_BOTS} bots"
            )));
        }
        let server = Server::new(ServerConfig::default(), Physical::default(), b"yard")?;
        let mut party = Party::new(server, whole(seed)?).map_err(refused)?;
        for id in 0..=bots {
            party
                .join(id + 1, ClientConfig::default())
                .map_err(refused)?;
        }
        Ok(Self(party))
    }

    pub fn set_network(&mut self, round_trip: f64, jitter: f64, loss: f32) -> Result {
        (self.0.set_network(whole(round_trip)?, whole(jitter)?, loss)).map_err(refused)
    }

    pub fn walk(&mut self, velocity: &[f64]) -> Result {
        if let Some(player) = self.player_entity() {
            (self.0.guests[0].client).set_input(player, &Walk(Numbers(velocity).vector()))?;
        }
        Ok(())
    }

    pub fn throw_ball(&mut self, velocity: &[f64]) -> Result {
        if let Some(player) = self.player_entity() {
            (self.0.guests[0].client).act(player, &Throw(Numbers(velocity).vector()))?;
        }
        Ok(())
    }

    pub fn step(&mut self, is_steered: bool) {
        self.0.step();
        while self.0.server.next_event().is_some() {}
        for (index, guest) in self.0.guests.iter_mut().enumerate() {
            while guest.client.next_event().is_some() {}
            if index > 0 || !is_steered {
                herd(&mut guest.client);
            }
        }
    }

    pub fn player(&self) -> Option<f64> {
        let physics = &self.0.server.simulation().physics;
        self.player_entity().map(|it| number(physics.body(it)))
    }

    pub fn server_colliders(&self) -> usize {
        let world = self.0.server.simulation().physics.world();
        reply(|out| {
            world
                .bodies()
                .for_each(|it| write_colliders(out, world, it, &it.pose()));
        })
    }

    pub fn client_colliders(&self) -> usize {
        let client = &self.0.guests[0].client;
        // A client's own world has only what it predicts, so the shapes are the server's.
        let physics = &self.0.server.simulation().physics;
        reply(|out| {
            for body in physics.world().bodies() {
                let pose = match physics.entity(body.id()) {
                    Some(entity) => client.shown::<Body>(entity).map(|it| it.pose()),
                    None => Some(body.pose()),
                };
                if let Some(pose) = pose {
                    write_colliders(out, physics.world(), body, &pose);
                }
            }
        })
    }

    pub fn stats(&self) -> usize {
        let it = self.0.guests[0].client.stats();
        reply(|out| out.put([it.lead, it.corrections, it.replayed_ticks, it.state_bytes]))
    }

    pub fn hash(&self) -> String {
        hex(self.0.server.hash())
    }
}
