//! Easing and the leash.

use sinew_world::placement::PlacerSettings;
use sinew_world::placement::PositionKind::{Forced, Ordinary, Teleport};

use crate::mock::{FAR, Player, along};

fn walk(player: &mut Player, step: f64, ticks: u32) {
    for _ in 0..ticks {
        player.host.body.as_mut().unwrap().position.x += step;
        player.ticks(1);
    }
}

#[track_caller]
fn assert_at(player: &Player, x: f64) {
    assert!((player.x() - x).abs() < 1e-6, "at {}, not {x}", player.x());
}

#[test]
fn teleports_first_placements_and_ordinary_positions_anchor_the_leash_and_forced_ones_do_not() {
    let cases = [
        (Player::standing(), Teleport, 5.0),
        (Player::standing(), Ordinary, 5.0),
        (Player::logging_in(), Forced, 5.0),
        (Player::standing(), Forced, 0.0),
    ];
    for (mut player, kind, anchor) in cases {
        player.send(kind, 5.0);
        assert_eq!(player.placer.anchor(), Some(along(anchor)));
        walk(&mut player, 1.0, 100);
        assert_at(&player, anchor + 20.0);
    }
}

#[test]
fn a_body_forced_beyond_the_leash_is_not_dragged_back_and_strays_no_farther() {
    let mut player = Player::waiting();
    player.settle();
    walk(&mut player, 1.0, 5);
    assert_at(&player, FAR);
    player.send(Ordinary, FAR);
    walk(&mut player, 1.0, 5);
    assert_at(&player, FAR + 5.0);
}

#[test]
fn ordinary_positions_between_a_step_and_its_tick_do_not_lengthen_the_leash() {
    let mut player = Player::with(PlacerSettings::default().with_easing_speed(0.0));
    for _ in 0..100 {
        player.host.body.as_mut().unwrap().position.x += 1.0;
        player.send(Ordinary, 0.0);
        player.ticks(1);
    }
    assert_at(&player, 20.0);
}

#[test]
fn a_held_body_and_one_with_no_leash_go_where_they_are_taken() {
    let mut held = Player::standing();
    held.host.held = true;
    held.send(Ordinary, 5.0);
    for mut player in [
        held,
        Player::with(PlacerSettings::default().with_leash_length(None)),
    ] {
        walk(&mut player, 1.0, 100);
        player.host.held = false;
        player.ticks(10);
        assert_at(&player, 100.0);
    }
}

#[test]
fn easing_closes_a_gap_evenly_keeps_the_players_steps_and_is_not_acknowledged() {
    let mut player = Player::standing();
    player.send(Ordinary, 0.2);
    player.ticks(20);
    assert_at(&player, 0.0);
    player.send(Ordinary, 1.0);
    player.ticks(8);
    assert_at(&player, 0.5);
    walk(&mut player, 0.1, 30);
    assert_at(&player, 4.0);
    assert_eq!(player.acknowledged(), []);
}

#[test]
fn easing_stops_short_of_a_cell_that_has_not_arrived() {
    let mut player = Player::standing();
    player.send(Ordinary, 500.0);
    player.ticks(5_000);
    assert!((383.0..384.0).contains(&player.x()));
    player.stream();
    player.ticks(5_000);
    assert_at(&player, 500.0);
}
