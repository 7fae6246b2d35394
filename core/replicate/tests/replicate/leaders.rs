//! Entities that share the scope of a leader.

use sinew_replicate::{ClientConfig, NetId, ServerConfig, Sight};

use crate::toy::{Kill, Nudge, Pair, Pay};
use crate::{level, own};

/// Six things, at 0 m to 50 m from the player, who sees those up to 25 m away.
fn scene() -> (Pair, Vec<NetId>) {
    let config = ServerConfig::default().with_sight(Some(Sight::new(25.0, 25.0)));
    let mut pair = Pair::new(config, ClientConfig::default(), level(6, 1));
    pair.server.simulation_mut().follows = true;
    pair.run(60);
    let things = pair.server.entities().take(6).collect();
    (pair, things)
}

fn follow(pair: &mut Pair, follower: NetId, friend: Option<NetId>) {
    let pay = Pay { coins: 1, friend };
    pair.server.act(follower, &pay).unwrap();
}

fn has(pair: &Pair, id: NetId) -> bool {
    pair.client.entities().any(|it| it == id)
}

/// The places of the things that the client has, after some frames.
fn seen(pair: &mut Pair, things: &[NetId], frames: u32) -> Vec<usize> {
    pair.run(frames);
    (0..6).filter(|&place| has(pair, things[place])).collect()
}

#[test]
fn a_follower_is_in_scope_with_its_leader_whatever_the_sight_and_the_filter_say() {
    let (mut pair, things) = scene();
    let hidden = things[5];
    (pair.server).set_filter(move |_, _, id| f32::from(u8::from(id != hidden)));
    assert_eq!(seen(&mut pair, &things, 10), [0, 1, 2]);
    follow(&mut pair, things[5], Some(things[0]));
    follow(&mut pair, things[1], Some(things[4]));
    assert_eq!(seen(&mut pair, &things, 1), [0, 2, 5]);
    assert_eq!(seen(&mut pair, &things, 20), [0, 2, 5]);
    follow(&mut pair, things[5], None);
    follow(&mut pair, things[1], None);
    assert_eq!(seen(&mut pair, &things, 1), [0, 1, 2]);
}

#[test]
fn they_go_and_come_in_the_same_tick_whether_they_move_or_the_player_does() {
    for moves_player in [false, true] {
        let (mut pair, things) = scene();
        let group = [things[2], things[0], things[5]];
        for &follower in &group[1..] {
            follow(&mut pair, follower, Some(group[0]));
        }
        let mover = [group[0], own(&pair.server, 1)][usize::from(moves_player)];
        for (by, ends_in) in [(20.0, false), (-20.0, true)].repeat(8) {
            pair.server.act(mover, &Nudge { by }).unwrap();
            // An odd number, so that each tick of the sweep has its turn.
            for _ in 0..11 {
                pair.run(1);
                let present = group.map(|id| has(&pair, id));
                assert_eq!(present, [present[0]; 3]);
            }
            assert_eq!(has(&pair, group[0]), ends_in);
        }
    }
}

#[test]
fn what_is_removed_out_of_scope_does_not_come_back_with_the_rest() {
    for (removed, expected) in [
        (&[5][..], &[0, 1, 2][..]),
        (&[2], &[0, 1]),
        (&[2, 5], &[0, 1]),
        (&[], &[0, 1, 2, 5]),
    ] {
        let (mut pair, things) = scene();
        let player = own(&pair.server, 1);
        follow(&mut pair, things[5], Some(things[2]));
        pair.server.act(player, &Nudge { by: 100.0 }).unwrap();
        assert!(seen(&mut pair, &things, 20).is_empty());
        for &place in removed {
            pair.server.act(things[place], &Kill {}).unwrap();
        }
        pair.run(20);
        pair.server.act(player, &Nudge { by: -100.0 }).unwrap();
        assert_eq!(seen(&mut pair, &things, 20), expected);
        assert_eq!(pair.client.stats().malformed, 0);
    }
}

#[test]
fn the_followers_of_a_removed_leader_are_at_once_on_their_own() {
    let (mut pair, things) = scene();
    follow(&mut pair, things[5], Some(things[0]));
    follow(&mut pair, things[1], Some(things[4]));
    assert_eq!(seen(&mut pair, &things, 5), [0, 2, 5]);
    for leader in [things[0], things[4]] {
        pair.server.act(leader, &Kill {}).unwrap();
    }
    assert_eq!(seen(&mut pair, &things, 1), [1, 2]);
}

#[test]
fn a_client_has_the_leader_of_what_it_owns_and_the_other_followers() {
    let (mut pair, things) = scene();
    let (player, vehicle) = (own(&pair.server, 1), things[5]);
    (pair.server).set_filter(move |_, _, id| f32::from(u8::from(id != vehicle)));
    follow(&mut pair, things[4], Some(vehicle));
    follow(&mut pair, player, Some(vehicle));
    assert_eq!(seen(&mut pair, &things, 1), [0, 1, 2, 4, 5]);
    follow(&mut pair, player, None);
    assert_eq!(seen(&mut pair, &things, 1), [0, 1, 2]);
}

#[test]
fn a_client_has_the_leader_of_what_it_predicts() {
    let (mut pair, things) = scene();
    follow(&mut pair, things[4], Some(things[5]));
    // The player's friend is in its surroundings. A follower leads nothing, so it is no more than that.
    let player = own(&pair.server, 1);
    follow(&mut pair, player, Some(things[4]));
    assert_eq!(seen(&mut pair, &things, 1), [0, 1, 2, 4, 5]);
    assert!(pair.client.simulation().thing(things[4]).is_some());
    follow(&mut pair, player, None);
    assert_eq!(seen(&mut pair, &things, 40), [0, 1, 2]);
}

#[test]
fn a_leader_that_follows_or_does_not_exist_leads_nothing() {
    let (mut pair, things) = scene();
    follow(&mut pair, things[5], Some(things[4]));
    follow(&mut pair, things[4], Some(things[0]));
    follow(&mut pair, things[1], Some(things[1]));
    follow(&mut pair, things[2], Some(NetId::new(5_000, 3)));
    assert_eq!(seen(&mut pair, &things, 20), [0, 1, 2, 4]);
    follow(&mut pair, things[0], Some(things[4]));
    assert_eq!(seen(&mut pair, &things, 1), [0, 1, 2]);
}
