//! Running ahead, and being put right.

use sinew_replicate::link::{Event, Reason};
use sinew_replicate::{Cause, ClientConfig, ClientEvent, ServerConfig};

use crate::toy::{Fire, Nudge, Pair, Pay, Place, Purse, Push};
use crate::{Game, assert_in_step, events, level, own, pair, party, x};

fn predicted(pair: &Pair, place: usize) -> f64 {
    pair.client.simulation().things[place].1.place.at.x
}

#[test]
fn an_input_shows_at_once_and_a_right_prediction_never_rewinds() {
    let mut game = party(ServerConfig::default(), level(0, 1), 1, 200);
    let thing = own(&game.server, 1);
    let before = game.guests[0].client.stats().corrections;
    for frame in 0..600_u16 {
        let speed = f32::from(frame % 50);
        game.guests[0]
            .client
            .set_input(thing, &Push { speed })
            .unwrap();
        game.step();
        if frame == 4 {
            assert!(game.guests[0].client.shown::<Place>(thing).unwrap().at.x > 0.0);
            assert_eq!(x(&game.server, thing), 0.0);
        }
    }
    let stats = game.guests[0].client.stats();
    assert_eq!(
        (stats.corrections, game.server.stats(1).unwrap().late),
        (before, 0)
    );
    assert!((12..19).contains(&stats.lead), "{stats:?}");
}

#[test]
fn the_clock_follows_a_round_trip_that_grows_and_shrinks() {
    let mut game = party(ServerConfig::default(), level(0, 1), 1, 50);
    for round_trip in [300, 20] {
        game.set_network(round_trip, 0, 0.0).unwrap();
        game.run(400);
        let starved = game.server.stats(1).unwrap().starved_ticks;
        game.run(100);
        assert_eq!(game.server.stats(1).unwrap().starved_ticks, starved);
        assert!(game.guests[0].client.stats().lead < round_trip * 60 / 1_000 + 7);
    }
}

#[test]
fn two_predicted_entities_are_both_put_right_in_every_tick() {
    let mut pair = pair(0, 2);
    let things: Vec<_> = pair.server.entities().collect();
    for tick in 1..=50 {
        for (&id, by) in things.iter().zip([1.0, -2.0]) {
            pair.server.act(id, &Nudge { by }).unwrap();
        }
        pair.step(true);
        assert_eq!(
            [0, 1].map(|it| predicted(&pair, it)),
            [1.0, -2.0].map(|by| by * f64::from(tick))
        );
    }
    // And each of them alone.
    for (place, expected) in [(1, -99.0), (0, 51.0)] {
        pair.server.act(things[place], &Nudge { by: 1.0 }).unwrap();
        pair.step(true);
        assert_eq!(predicted(&pair, place), expected);
    }
}

#[test]
fn state_older_than_the_history_touches_nothing_and_a_full_one_is_asked_for() {
    let mut pair = pair(1, 1);
    let thing = own(&pair.server, 1);
    pair.run(89);
    pair.server.act(thing, &Nudge { by: 4.0 }).unwrap();
    let old = pair.step(false);
    assert_eq!(pair.server.tick(), 150);
    while pair.client.tick() < 200 {
        pair.step(false);
    }
    let edits = pair.client.simulation().edits;
    pair.tell_client(&old[0]);
    pair.client.step(&mut pair.up, pair.now);
    assert_eq!(
        (pair.client.simulation().edits, predicted(&pair, 0)),
        (edits, 0.0)
    );
    assert_eq!(pair.client.stats().full_requests, 1);
    pair.run(120);
    assert_eq!(pair.server.stats(1).unwrap().full_states, 2);
    assert_in_step(&pair.server, &pair.client);
}

#[test]
fn a_correction_is_applied_at_the_limit_of_prediction() {
    let config = ClientConfig::default().with_max_lead(32);
    let mut pair = Pair::new(ServerConfig::default(), config, level(0, 1));
    pair.run(60);
    pair.server
        .act(own(&pair.server, 1), &Nudge { by: 4.0 })
        .unwrap();
    let held = pair.step(false);
    (0..50).for_each(|_| drop(pair.step(false)));
    assert_eq!(pair.client.tick(), 60 + 32);
    pair.tell_client(&held[0]);
    pair.client.step(&mut pair.up, pair.now);
    assert_eq!(
        (predicted(&pair, 0), pair.client.stats().deepest_replay),
        (4.0, 31)
    );
}

#[test]
fn a_correction_says_why_and_fades_in_what_is_shown_alone() {
    let mut pair = pair(0, 1);
    let thing = own(&pair.server, 1);
    pair.server.act(thing, &Nudge { by: 1.0 }).unwrap();
    pair.step(true);
    let Some(ClientEvent::Corrected(correction)) = events(&mut pair.client).pop() else {
        panic!()
    };
    assert!(
        matches!(
            correction.cause,
            Cause::Field {
                component: "Place",
                field: "at",
                error: 1.0,
                ..
            }
        ),
        "{correction:?}"
    );
    assert_eq!((correction.entity, correction.distance), (thing, 1.0));
    for frame in 1..30 {
        let expected = 1.0 - libm::exp2(-f64::from(frame) / 60.0 / 0.08);
        assert!((pair.client.shown::<Place>(thing).unwrap().at.x - expected).abs() < 1e-6);
        assert_eq!(predicted(&pair, 0), 1.0);
        pair.step(true);
    }
    pair.server.act(thing, &Nudge { by: 100.0 }).unwrap();
    pair.step(true);
    assert_eq!(pair.client.shown::<Place>(thing).unwrap().at.x, 101.0);
}

/// Client 1 fires while every tick is replayed. The server takes its coin so many frames before.
fn fire(robbed_before: Option<u32>) -> [Vec<ClientEvent>; 2] {
    let mut game = party(ServerConfig::default(), level(0, 1), 2, 200);
    let thing = own(&game.server, 1);
    if let Some(frames) = robbed_before {
        game.server.act(thing, &Pay::default()).unwrap();
        game.run(frames);
    }
    game.guests[0].client.act(thing, &Fire {}).unwrap();
    for _ in 0..60 {
        game.server.act(thing, &Nudge { by: 0.1 }).unwrap();
        game.step();
    }
    assert!(game.guests[0].client.stats().corrections > 50);
    [0, 1].map(|guest| {
        let mut told = events(&mut game.guests[guest].client);
        // Each frame has a correction, so this is to say that one replay takes back both.
        if let Some(place) = told
            .iter()
            .position(|it| matches!(it, ClientEvent::Despawned(_)))
        {
            assert!(matches!(told[place + 1], ClientEvent::Withdrawn(_)));
        }
        told.retain(|it| match it {
            ClientEvent::Action(_, _, action) => action.read::<Fire>().is_some(),
            it => !matches!(it, ClientEvent::Corrected(_)),
        });
        told
    })
}

#[test]
fn an_effect_and_a_spawn_that_are_replayed_happen_once() {
    use ClientEvent::{Action, Effect, Merged, Spawned};
    let [own, other] = fire(None);
    let [Spawned(first), Effect(..), Merged { predicted, entity }] = own[..] else {
        panic!("{own:?}")
    };
    assert_eq!(first, predicted);
    assert!(
        matches!(other[..], [Spawned(it), Action(..), Effect(..)] if it == entity),
        "{other:?}"
    );
}

#[test]
fn an_effect_and_a_spawn_that_no_longer_happen_are_withdrawn() {
    use ClientEvent::{Action, Despawned, Effect, Spawned, Withdrawn};
    let [own, other] = fire(Some(0));
    let [Spawned(a), Effect(fired, _), Despawned(b), Withdrawn(void)] = own[..] else {
        panic!("{own:?}")
    };
    assert_eq!((a, fired), (b, void));
    assert!(matches!(other[..], [Action(..)]), "{other:?}");
}

#[test]
fn an_effect_whose_action_the_server_refused_is_withdrawn() {
    let config = ServerConfig::default().with_action_rate(0);
    let mut game = party(config, level(0, 1), 1, 100);
    game.guests[0]
        .client
        .act(own(&game.server, 1), &Fire {})
        .unwrap();
    game.run(40);
    let told = events(&mut game.guests[0].client);
    assert!(
        matches!(told.last(), Some(ClientEvent::Withdrawn(_))),
        "{told:?}"
    );
    assert_in_step(&game.server, &game.guests[0].client);
}

#[test]
fn a_relayed_input_reaches_a_prediction_before_the_state_that_it_causes() {
    let mut game = party(ServerConfig::default(), level(0, 1), 1, 100);
    game.join(
        2,
        ClientConfig::default().with_predicts(sinew_replicate::Predicts::Players),
    )
    .unwrap();
    game.run(150);
    events(&mut game.guests[1].client);
    let thing = own(&game.server, 1);
    game.guests[0]
        .client
        .set_input(thing, &Push { speed: 3.0 })
        .unwrap();
    game.run(60);
    let told = events(&mut game.guests[1].client);
    assert!(
        matches!(told[..], [ClientEvent::Corrected(it)] if it.cause == Cause::Relayed),
        "{told:?}"
    );
    assert!(
        game.guests[1]
            .client
            .simulation()
            .thing(thing)
            .unwrap()
            .place
            .at
            .x
            > x(&game.server, thing)
    );
}

#[test]
fn a_starved_server_repeats_the_last_input_for_a_while_and_the_client_restores_it() {
    let mut game = party(ServerConfig::default(), level(0, 1), 1, 50);
    let thing = own(&game.server, 1);
    let speed = |game: &mut Game, frames| {
        game.run(frames);
        game.server.get::<Place>(thing).unwrap().speed
    };
    game.guests[0]
        .client
        .set_input(thing, &Push { speed: 2.0 })
        .unwrap();
    game.run(20);
    game.guests[0].is_frozen = true;
    assert_eq!([speed(&mut game, 50), speed(&mut game, 30)], [2.0, 0.0]);
    game.guests[0].is_frozen = false;
    assert_eq!(speed(&mut game, 60), 2.0);
}

#[test]
fn a_late_action_is_taken_in_its_own_tick_only_within_the_window() {
    for (window, is_in_time) in [(0, false), (3, false), (12, true)] {
        let config = ServerConfig::default().with_rewind_window(window);
        let mut pair = Pair::new(config, ClientConfig::default(), level(1, 1));
        pair.run(60);
        let (other, thing) = (pair.server.entities().next().unwrap(), own(&pair.server, 1));
        pair.client.act(thing, &Fire {}).unwrap();
        let tick = pair.client.tick() + 1;
        for frame in 0..10 {
            if frame == 7 {
                pair.server.act(other, &Fire {}).unwrap();
            }
            pair.step(true);
            pair.up.0.clear();
        }
        let earlier = pair.server.entities().last().unwrap();
        pair.run(20);
        let flown = (pair.server.tick() + 1 - tick) as f64 / 3.0;
        let shot = pair.server.owned_by(1).last().unwrap();
        assert_eq!((x(&pair.server, shot) - flown).abs() < 1e-4, is_in_time);
        // The server's own action, for what nobody owns, passed again in the replay and kept its id.
        assert_eq!(pair.server.get::<Purse>(other).unwrap().coins, 0);
        assert!(shot != earlier && pair.server.entities().count() == 4);
        assert!(pair.client.entities().eq(pair.server.entities()));
        let told = crate::server_events(&mut pair.server);
        assert_eq!(told.len(), 3, "a join and two effects: {told:?}");
    }
}

#[test]
fn ticks_rewinds_and_effects_allocate_nothing_once_they_have_peaked() {
    let mut game = party(
        ServerConfig::default().with_rewind_window(4),
        level(50, 1),
        2,
        100,
    );
    let (things, thing): (Vec<_>, _) = (game.server.entities().collect(), own(&game.server, 1));
    let round = |game: &mut Game| {
        for frame in 0..100_u8 {
            let speed = f32::from(frame % 5) - 2.0;
            game.server
                .set_input(things[usize::from(frame / 2)], &Push { speed })
                .unwrap();
            game.server.act(thing, &Nudge { by: 0.1 }).unwrap();
            game.guests[0]
                .client
                .set_input(thing, &Push { speed })
                .unwrap();
            if let Some(shot) = { game.server.owned_by(1).nth(1) }.filter(|_| frame == 60) {
                game.server.act(shot, &crate::toy::Kill {}).unwrap();
                game.server
                    .act(
                        thing,
                        &Pay {
                            coins: 1,
                            friend: None,
                        },
                    )
                    .unwrap();
            } else if frame == 0 {
                game.guests[0].client.act(thing, &Fire {}).unwrap();
            }
            game.step();
            while game.server.next_event().is_some() {}
            for guest in &mut game.guests {
                while guest.client.next_event().is_some() {}
                assert!(guest.client.shown::<Place>(thing).is_some());
            }
        }
    };
    // All of it is before tick 4,096, where ticks take two bits more and messages reach a new peak.
    (0..8).for_each(|_| round(&mut game));
    let rounds = || (0..24).for_each(|_| round(&mut game));
    assert_eq!(allocation_counter::measure(rounds).count_total, 0);
}

#[test]
fn an_input_that_is_sent_just_before_leaving_is_not_held_for_ever() {
    let mut pair = pair(0, 1);
    let thing = own(&pair.server, 1);
    pair.client.set_input(thing, &Push { speed: 5.0 }).unwrap();
    pair.run(1);
    let report = pair.up.0.pop_back().unwrap();
    pair.tell_server(&report);
    pair.server.handle(1, Event::Disconnected(Reason::TimedOut));
    (0..60).for_each(|_| pair.server.step(&mut pair.down));
    assert_eq!(pair.server.get::<Place>(thing).unwrap().at.x, 0.0);
}
