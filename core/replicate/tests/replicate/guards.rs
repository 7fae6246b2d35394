//! What is refused, counted and dropped.

use sinew_math::Random;
use sinew_replicate::link::{Event, Message, Reason};
use sinew_replicate::{Client, ClientConfig, ClientEvent, Error, Fault, Field, Fields, NetId};
use sinew_replicate::{NOTICE_CHANNEL, Registry, Replicated, STATE_CHANNEL, Server, ServerConfig};
use sinew_replicate::{ServerEvent, Simulation, StateReader, StateWriter, Step, Text};

use crate::party::Party;
use crate::toy::{Chat, Nudge, Pair, Place, Push, Toy, Wire};
use crate::{assert_in_step, events, level, own, pair, party, server_events, x};

#[test]
fn an_action_for_anothers_entity_is_refused_and_the_servers_own_is_not() {
    let mut game = party(
        ServerConfig::default().with_records(true),
        level(0, 1),
        2,
        50,
    );
    let theirs = own(&game.server, 2);
    game.guests[0]
        .client
        .act(theirs, &Nudge { by: 5.0 })
        .unwrap();
    game.guests[0]
        .client
        .set_input(theirs, &Push { speed: 5.0 })
        .unwrap();
    game.server.act(theirs, &Nudge { by: 1.0 }).unwrap();
    game.run(60);
    assert_eq!(
        (
            x(&game.server, theirs),
            game.server.stats(1).unwrap().forbidden
        ),
        (1.0, 2)
    );
    let replayed = game
        .server
        .recording()
        .unwrap()
        .replay(Toy::default(), |_, _| {})
        .unwrap();
    assert_eq!(replayed.simulation.thing(theirs).unwrap().place.at.x, 1.0);

    for _ in 0..100 {
        let _ = game.guests[0].client.act(theirs, &Nudge { by: 5.0 });
        game.step();
    }
    assert!(server_events(&mut game.server).contains(&ServerEvent::Dropped(1, Fault::Forbidden)));
    let told = events(&mut game.guests[0].client).pop();
    let Some(ClientEvent::Disconnected(Reason::Kicked(code))) = told else {
        panic!("{told:?}")
    };
    assert_eq!(Fault::from_code(code), Some(Fault::Forbidden));
}

#[test]
fn actions_and_full_states_are_limited_in_rate() {
    let config = ServerConfig::default().with_action_rate(10);
    let mut pair = Pair::new(config, ClientConfig::default(), level(0, 1));
    pair.run(60);
    let thing = own(&pair.server, 1);
    (0..50).for_each(|_| pair.client.act(thing, &Nudge { by: 1.0 }).unwrap());
    for _ in 0..600 {
        pair.client.request_full_state();
        pair.step(true);
    }
    let stats = pair.server.stats(1).unwrap();
    assert_eq!(
        (x(&pair.server, thing), stats.throttled, stats.full_states),
        (20.0, 30, 6)
    );
    assert_in_step(&pair.server, &pair.client);
}

#[test]
fn what_is_not_finite_unregistered_or_gone_is_an_error() {
    let mut pair = pair(0, 1);
    let (thing, gone) = (own(&pair.server, 1), NetId::new(u32::MAX, 3));
    let client = &mut pair.client;
    assert_eq!(
        client.set_input(thing, &Push { speed: f32::NAN }),
        Err(Error::NotFinite("Push"))
    );
    assert_eq!(
        client.act(thing, &Nudge { by: f64::INFINITY }),
        Err(Error::NotFinite("Nudge"))
    );
    assert_eq!(
        client.act(thing, &Chat::default()),
        Err(Error::Unregistered("Chat"))
    );
    assert_eq!(
        client.act(gone, &Nudge::default()),
        Err(Error::NoEntity(gone))
    );
    assert_eq!(
        pair.server.act(gone, &Nudge::default()),
        Err(Error::NoEntity(gone))
    );
    client.set_input(thing, &Push { speed: 1e30 }).unwrap();
    pair.run(10);
    assert_eq!(pair.server.get(thing), Some(Push { speed: 100.0 }));
}

#[test]
fn a_cut_message_changes_nothing_and_is_counted_at_both_ends() {
    let mut pair = pair(3, 1);
    let thing = own(&pair.server, 1);
    pair.client.act(thing, &Nudge { by: 1.0 }).unwrap();
    pair.step(true);
    let mut report = pair.up.0.pop_front().unwrap();
    report.1.pop();
    pair.tell_server(&report);
    pair.server.act(thing, &Nudge { by: 2.0 }).unwrap();
    let mut state = pair.step(false).remove(0);
    state.1.pop();
    pair.tell_client(&state);
    pair.up.0.clear();
    (0..3).for_each(|_| pair.server.step(&mut Wire::default()));
    assert_eq!(
        (
            x(&pair.server, thing),
            pair.client.latest::<Place>(thing).unwrap().at.x
        ),
        (2.0, 0.0)
    );
    assert_eq!(
        (
            pair.server.stats(1).unwrap().malformed,
            pair.client.stats().malformed
        ),
        (1, 1)
    );

    for _ in 0..40 {
        pair.tell_server(&(NOTICE_CHANNEL, vec![0xff]));
        pair.tell_client(&(STATE_CHANNEL, vec![]));
    }
    pair.step(true);
    assert_eq!([pair.up.1, pair.down.1], [Some(Fault::Malformed.code()); 2]);
}

#[test]
fn no_damage_to_a_message_panics_either_end() {
    for seed in 0..300 {
        let (mut random, mut pair) = (Random::new(seed), pair(4, 1));
        let thing = own(&pair.server, 1);
        for _ in 0..30 {
            let _ = pair.client.set_input(
                thing,
                &Push {
                    speed: random.range(-9.0, 9.0),
                },
            );
            let mut messages = [pair.step(false).pop(), pair.up.0.front().cloned()];
            for (_, bytes) in messages.iter_mut().flatten() {
                let bit = random.below(8 * bytes.len() as u32) as usize;
                bytes[bit / 8] ^= u8::from(random.below(3) == 0) << (bit % 8);
            }
            messages[0].iter().for_each(|it| pair.tell_client(it));
            messages[1].iter().for_each(|it| pair.tell_server(it));
        }
        assert!(
            pair.server
                .simulation()
                .things
                .iter()
                .all(|it| it.1.place.at.is_finite())
        );
    }
}

/// A game whose one component is declared in one of several ways.
#[derive(Clone, Default)]
struct Other<const WAY: usize>(f32);

impl<const WAY: usize> Replicated for Other<WAY> {
    const NAME: &'static str = "Place";

    fn fields(&mut self, fields: &mut impl Fields) {
        let ways = [
            Field::real(0.1, 9.0),
            Field::real(0.0, 9.0),
            Field::rotation(9),
        ];
        fields.add("at", &mut self.0, ways[WAY]);
    }
}

impl<const WAY: usize> Simulation for Other<WAY> {
    type Snapshot = ();

    fn register(registry: &mut Registry) {
        registry.component::<Self>();
    }

    fn load(&mut self, _: &[u8]) -> bool {
        true
    }

    fn step(&mut self, _: &mut Step<'_>) {}
    fn snapshot_into(&self, (): &mut ()) {}
    fn restore(&mut self, (): &()) {}
    fn read(&self, _: NetId, _: &mut StateWriter<'_>) {}
    fn write(&mut self, _: NetId, _: &StateReader<'_>) {}
    fn remove(&mut self, _: NetId) {}
}

#[test]
fn a_bad_declaration_is_named() {
    let bad = Client::new(ClientConfig::default(), Other::<1>(0.0)).unwrap_err();
    assert!(matches!(bad, Error::Declaration { name: "at", .. }));
    let bad = Server::new(ServerConfig::default(), Other::<2>(0.0), b"").unwrap_err();
    assert_eq!(
        bad.to_string(),
        "`at` cannot be registered: its `Field` does not suit its type"
    );
}

#[test]
fn registries_that_differ_part_at_connect_and_the_client_is_told_which_type() {
    let mut pair = Pair::new(
        ServerConfig::default(),
        ClientConfig::default(),
        level(1, 1),
    );
    let (mut client, now) = (
        Client::new(ClientConfig::default(), Other::<0>(0.0)).unwrap(),
        pair.now,
    );
    client.handle(Event::Connected, now);
    client.step(&mut pair.up, now);
    let hello = pair.up.0.pop_front().unwrap();
    pair.tell_server(&hello);
    pair.server.step(&mut pair.down);
    assert_eq!(
        server_events(&mut pair.server),
        [ServerEvent::Dropped(1, Fault::Registry)]
    );
    let (channel, bytes) = &pair.down.0.pop_front().unwrap();
    client.handle(Event::Message(Message::new(*channel, bytes)), now);
    assert_eq!(
        client.next_event(),
        Some(ClientEvent::Mismatch(Some("Place")))
    );
    let recording = crate::recordings::recording();
    let refusal = recording.replay(Other::<0>(0.0), |_, _| {}).err();
    assert_eq!(refusal, Some(sinew_replicate::ReplayError::OtherGame));
}

/// A game whose one type is a message of so many bytes.
#[derive(Clone, Debug, Default, PartialEq)]
struct Letter<const N: usize>(Text<N>);

impl<const N: usize> Replicated for Letter<N> {
    const NAME: &'static str = "letter";

    fn fields(&mut self, fields: &mut impl Fields) {
        fields.add("text", &mut self.0, Field::exact());
    }
}

impl<const N: usize> Simulation for Letter<N> {
    type Snapshot = ();

    fn register(registry: &mut Registry) {
        registry.message::<Self>();
    }

    fn load(&mut self, _: &[u8]) -> bool {
        true
    }

    fn step(&mut self, _: &mut Step<'_>) {}
    fn snapshot_into(&self, (): &mut ()) {}
    fn restore(&mut self, (): &()) {}
    fn read(&self, _: NetId, _: &mut StateWriter<'_>) {}
    fn write(&mut self, _: NetId, _: &StateReader<'_>) {}
    fn remove(&mut self, _: NetId) {}
}

#[test]
fn the_longest_message_goes_both_ways_and_a_longer_one_is_refused() {
    let text: String = ('Ā'..).take(1_022).collect();
    let letter = Letter::<2_044>(text.as_str().try_into().unwrap());
    let server = Server::new(ServerConfig::default(), letter.clone(), b"").unwrap();
    let mut game = Party::new(server, 0).unwrap();
    game.join(1, ClientConfig::default()).unwrap();
    game.run(30);
    let guest = &mut game.guests[0];
    guest.client.send(&mut guest.link, &letter).unwrap();
    game.server.send(&mut game.link, 1, &letter).unwrap();
    game.run(30);
    let heard = std::iter::from_fn(|| game.server.next_event()).last();
    assert!(
        matches!(heard, Some(ServerEvent::Message(1, it)) if it.read().as_ref() == Some(&letter))
    );
    let told = std::iter::from_fn(|| game.guests[0].client.next_event()).last();
    assert!(matches!(told, Some(ClientEvent::Message(it)) if it.read() == Some(letter)));

    let bad = Client::new(ClientConfig::default(), Letter::<2_045>::default()).unwrap_err();
    assert!(matches!(bad, Error::Declaration { name: "letter", .. }));
}
