//! Replication of a toy game, over the link on a simulated network and over none.

extern crate alloc;

mod deltas;
mod guards;
mod hosting;
mod leaders;
// The samples' own, without their physics.
#[path = "../../../samples/src/multiplayer/party.rs"]
mod party;
mod prediction;
mod recordings;
mod state;
mod toy;

use sinew_replicate::{
    Client, ClientConfig, ClientEvent, NetId, Server, ServerConfig, ServerEvent,
};

use party::Party;
use toy::{Lit, Pair, Place, Purse, Toy};

type Game = Party<Toy>;

/// So many things that nobody owns, and so many for each player.
fn level(things: u16, each: u8) -> [u8; 3] {
    [things as u8, (things >> 8) as u8, each]
}

fn party(config: ServerConfig, level: [u8; 3], players: u64, round_trip: u64) -> Game {
    let mut game = Party::new(Server::new(config, Toy::default(), &level).unwrap(), 3).unwrap();
    game.set_network(round_trip, 0, 0.0).unwrap();
    (1..=players).for_each(|id| game.join(id, ClientConfig::default()).unwrap());
    game.run(150);
    game.guests
        .iter_mut()
        .for_each(|guest| drop(events(&mut guest.client)));
    game
}

fn pair(things: u16, each: u8) -> Pair {
    let mut pair = Pair::new(
        ServerConfig::default(),
        ClientConfig::default(),
        level(things, each),
    );
    pair.run(60);
    events(&mut pair.client);
    pair
}

fn events(client: &mut Client<Toy>) -> Vec<ClientEvent> {
    std::iter::from_fn(|| client.next_event()).collect()
}

fn server_events(server: &mut Server<Toy>) -> Vec<ServerEvent> {
    std::iter::from_fn(|| server.next_event()).collect()
}

fn own(server: &Server<Toy>, client: u64) -> NetId {
    server.owned_by(client).next().unwrap()
}

fn x(server: &Server<Toy>, entity: NetId) -> f64 {
    server.simulation().thing(entity).unwrap().place.at.x
}

/// A client shows what the server's simulation holds, to half a step and the rounding of a finer one.
#[track_caller]
fn assert_in_step(server: &Server<Toy>, client: &Client<Toy>) {
    assert_eq!(client.stats().malformed, 0);
    assert!(client.entities().eq(server.entities()));
    for (id, thing) in &server.simulation().things {
        let (place, purse) = (
            client.shown::<Place>(*id).unwrap(),
            client.shown::<Purse>(*id).unwrap(),
        );
        assert!(
            (place.at - thing.place.at).abs().max_element() < 0.001_13,
            "{place:?} {thing:?}"
        );
        assert!(
            (place.turn * thing.place.turn.inverse())
                .to_scaled_axis()
                .length()
                < 0.01
        );
        assert_eq!(
            (purse.coins, purse.friend),
            (thing.purse.coins, thing.purse.friend)
        );
        assert_eq!(client.shown::<Lit>(*id).is_some(), thing.is_lit);
    }
}
