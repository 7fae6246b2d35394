//! What a server's host brings from outside: announcements, and a saved state with its ids.

use sinew_replicate::{ClientConfig, ClientEvent, Error, NetId, Recording, Server, ServerConfig};
use sinew_replicate::{MAX_ENTITIES, MAX_LEVEL_BYTES, PREDICTED_SPAWNS};

use crate::toy::{Fire, Kill, Nudge, Pair, Push, Toy, Wire};
use crate::{assert_in_step, events, level, own, x};

fn height(toy: &Toy) -> f64 {
    toy.things[0].1.place.at.y
}

fn recorded(window: u32) -> ServerConfig {
    ServerConfig::default()
        .with_records(true)
        .with_rewind_window(window)
}

fn replayed(server: &Server<Toy>) -> Toy {
    let file = server.recording().unwrap().save().unwrap();
    let recording = Recording::load(&file).unwrap();
    let replayed = recording.replay(Toy::default(), |_, _| {}).unwrap();
    assert_eq!(replayed.hash, server.hash());
    replayed.simulation
}

fn state(ids: &[NetId]) -> Vec<u8> {
    let numbers = ids.iter().flat_map(|id| [id.index(), id.generation()]);
    numbers.flat_map(u32::to_le_bytes).collect()
}

fn resumed(config: ServerConfig, things: u16, state: &[u8]) -> Server<Toy> {
    Server::resume(config, Toy::default(), &level(things, 0), state).unwrap()
}

#[test]
fn announcements_are_taken_once_in_the_next_tick_in_order_and_replay() {
    let mut pair = Pair::new(recorded(0), ClientConfig::default(), level(1, 1));
    pair.run(60);
    events(&mut pair.client);
    for by in [3.0, 1.0, 2.0] {
        pair.server.announce(&Nudge { by }).unwrap();
    }
    pair.server.announce(&Kill {}).unwrap();
    assert_eq!(height(pair.server.simulation()), 0.0);
    pair.run(1);
    assert_eq!(height(pair.server.simulation()), 312.0);
    pair.run(60);
    assert_eq!(height(pair.server.simulation()), 312.0);
    assert_eq!(pair.server.entities().count(), 2);
    assert_eq!(height(&replayed(&pair.server)), 312.0);

    // The client has only the outcome.
    assert_in_step(&pair.server, &pair.client);
    let is_action = |it: &ClientEvent| matches!(it, ClientEvent::Action { .. });
    assert!(!events(&mut pair.client).iter().any(is_action));
}

#[test]
fn a_clients_action_is_no_announcement_and_a_bad_one_is_refused() {
    let mut pair = crate::pair(1, 1);
    let thing = own(&pair.server, 1);
    pair.client.act(thing, &Nudge { by: 5.0 }).unwrap();
    pair.run(30);
    assert_eq!(x(&pair.server, thing), 5.0);
    assert_eq!(height(pair.server.simulation()), 0.0);
    assert_eq!(
        pair.server.announce(&Push { speed: 1.0 }),
        Err(Error::Unregistered("Push"))
    );
    assert_eq!(
        pair.server.announce(&Nudge { by: f64::NAN }),
        Err(Error::NotFinite("Nudge"))
    );
}

#[test]
fn an_announcement_survives_a_rewind_over_its_tick() {
    let mut pair = Pair::new(recorded(20), ClientConfig::default(), level(1, 1));
    pair.run(60);
    let thing = own(&pair.server, 1);
    pair.client.act(thing, &Nudge { by: 5.0 }).unwrap();
    pair.run(1);
    // The client's report waits, while the server goes past its tick.
    for tick in 0..15 {
        if tick == 13 {
            pair.server.announce(&Nudge { by: 7.0 }).unwrap();
        }
        pair.server.step(&mut pair.down);
    }
    assert_eq!(pair.server.replayed_ticks(), 0);
    pair.run(1);
    assert!(pair.server.replayed_ticks() > 2);
    assert_eq!(x(&pair.server, thing), 5.0);
    assert_eq!(height(pair.server.simulation()), 7.0);
    assert_eq!(height(&replayed(&pair.server)), 7.0);
}

#[test]
fn a_resumed_server_keeps_the_saved_ids_and_replays_and_clients_never_get_the_state() {
    let ids = [
        NetId::new(PREDICTED_SPAWNS + 1, 7),
        NetId::new(PREDICTED_SPAWNS + 3, u32::MAX),
        NetId::new(MAX_ENTITIES - 1, 0),
    ];
    let state = [vec![0; 4 * MAX_LEVEL_BYTES], state(&ids)].concat();
    let mut pair = Pair::on(resumed(recorded(0), 3, &state), ClientConfig::default());
    let mut sent = 0;
    for _ in 0..4 {
        pair.server.step(&mut pair.down);
        sent += pair.down.0.iter().map(|it| it.1.len()).sum::<usize>();
        pair.run(1);
    }
    assert!((1..1_000).contains(&sent), "{sent}");
    pair.run(60);
    let indices = pair
        .server
        .entities()
        .map(|id| id.index() - PREDICTED_SPAWNS);
    assert!(indices.eq([0, 1, 2, 3, 4, MAX_ENTITIES - 1 - PREDICTED_SPAWNS]));
    for id in ids {
        assert_eq!(pair.server.simulation().thing(id).unwrap().purse.coins, 9);
    }
    assert!(pair.client.owned().eq([ids[0]]));
    assert_in_step(&pair.server, &pair.client);
    assert!(pair.server.recording().unwrap().memory() > state.len());
    assert_eq!(
        replayed(&pair.server).things,
        pair.server.simulation().things
    );

    // An adopted index is used again like any other, under the next generation.
    pair.server.act(ids[0], &Kill {}).unwrap();
    pair.run(2);
    pair.server.act(ids[2], &Fire {}).unwrap();
    pair.run(60);
    let next = NetId::new(ids[0].index(), 8);
    assert!(pair.client.entities().any(|id| id == next));
}

#[test]
fn a_state_that_the_simulation_refuses_starts_no_server() {
    let server = Server::resume(recorded(0), Toy::default(), &level(0, 0), &[1; 7]);
    assert_eq!(server.err(), Some(Error::State));
}

#[test]
fn only_a_free_id_in_range_is_adopted_and_only_in_the_first_tick() {
    let indices = [PREDICTED_SPAWNS - 1, MAX_ENTITIES, u32::MAX, 100, 100];
    let ids = [
        &indices.map(|it| NetId::new(it, 2))[..],
        &[NetId::new(100, 3)],
    ]
    .concat();
    let mut server = resumed(ServerConfig::default(), 0, &state(&ids));
    server.step(&mut Wire::default());
    assert!(server.entities().eq([ids[3]]));
    server.act(ids[3], &Kill {}).unwrap();
    (0..3).for_each(|_| server.step(&mut Wire::default()));
    let answers = server.simulation().adopted.iter().enumerate();
    assert!(answers.filter(|it| it.1.1).map(|it| it.0).eq([3]));
    assert_eq!(server.entities().count(), 0);
}

#[test]
fn a_recording_that_is_taken_ends_there() {
    let mut pair = Pair::new(recorded(0), ClientConfig::default(), level(1, 1));
    pair.run(20);
    let (recording, hash) = (pair.server.take_recording().unwrap(), pair.server.hash());
    pair.run(5);
    assert!(pair.server.recording().is_none());
    let replayed = recording.replay(Toy::default(), |_, _| {}).unwrap();
    assert_eq!((recording.ticks(), replayed.hash), (20, hash));
}
