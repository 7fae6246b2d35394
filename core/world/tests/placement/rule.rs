//! One placement at most, and one acknowledgement for each.

use sinew_math::{DVec3, Pose};
use sinew_state::Counter32;
use sinew_world::placement::Outcome::{Cancelled, NoCollision, NoRoom, Placed};
use sinew_world::placement::PositionKind::{Forced, Ordinary, Teleport};
use sinew_world::placement::{Placer, PlacerSettings, Received, ServerPosition};

use crate::mock::{FAR, FARTHER, Mock, Player, along, cell, heading};

#[test]
fn a_forced_position_in_a_loaded_cell_slides_clear_and_keeps_the_heading() {
    let mut player = Player::standing();
    player.host.slide = DVec3::Y;
    player.send(Forced, 50.0);
    player.settle();
    let landed = Pose::new([50.0, 1.0, 0.0], heading());
    assert_eq!(player.host.body, Some(landed));
    assert_eq!(player.acknowledged(), [(1, Placed)]);
    assert_eq!(player.host.reports[0].pose, Some(landed));
    assert_eq!(player.host.presented, [landed]);
}

#[test]
fn a_forced_position_outside_the_window_moves_the_focus_waits_and_lands() {
    let mut player = Player::waiting();
    player.ticks(100_000);
    assert_eq!((player.x(), player.placer.focus()), (0.0, Some(along(FAR))));
    assert_eq!(player.host.reports, []);
    player.settle();
    assert_eq!((player.x(), player.placer.focus()), (FAR, None));
    assert_eq!(player.acknowledged(), [(1, Placed)]);
}

#[test]
fn a_newer_forced_position_replaces_one_that_waits() {
    let mut player = Player::waiting();
    player.stream();
    player.send(Forced, FARTHER);
    player.settle();
    assert_eq!((player.x(), player.host.tries), (FARTHER, 1));
    assert_eq!(player.acknowledged(), [(1, Cancelled), (2, Placed)]);
}

#[test]
fn an_ordinary_position_cancels_a_wait_and_the_body_jumps_to_neither_pose() {
    for x in [100.0, FAR, FARTHER] {
        let mut player = Player::waiting();
        player.send(Ordinary, x);
        assert_eq!((player.x(), player.placer.focus()), (0.0, None));
        player.settle();
        // A hundred ticks of easing at 10 m/s.
        assert!((player.x() - 1000.0 / 64.0).abs() < 1e-6);
        assert_eq!(player.host.tries, 0);
        assert_eq!(player.acknowledged(), [(1, Cancelled)]);
    }
}

#[test]
fn with_no_room_the_body_stays_and_there_is_no_retry() {
    let mut player = Player::standing();
    let before = player.host.body;
    player.host.no_room = true;
    player.send(Forced, 50.0);
    player.host.no_room = false;
    player.settle();
    assert_eq!((player.host.body, player.host.tries), (before, 1));
    assert_eq!(player.acknowledged(), [(1, NoRoom)]);
    assert_eq!(player.host.reports[0].pose, before);
    assert_eq!(player.host.presented, []);
}

#[test]
fn a_forced_position_in_the_tick_that_completes_another_is_not_lost() {
    for x in [FAR + 1.0, FARTHER] {
        for (ticks_first, first) in [(0, Cancelled), (1, Placed)] {
            let mut player = Player::waiting();
            player.stream();
            player.ticks(ticks_first);
            player.send(Forced, x);
            player.settle();
            assert_eq!(player.x(), x);
            assert_eq!(player.acknowledged(), [(1, first), (2, Placed)]);
        }
    }
}

#[test]
fn a_forced_position_during_login_moves_the_window_and_entry_completes_there() {
    let mut player = Player::logging_in();
    player.host.held = true;
    player.send(Ordinary, FARTHER);
    player.send(Forced, FAR);
    player.stream();
    player.ticks(5);
    assert_eq!((player.host.body, player.host.window), (None, cell(FAR)));
    player.host.held = false;
    player.settle();
    assert_eq!(player.host.presented, [Pose::at(along(FAR))]);
    assert_eq!(player.acknowledged(), [(1, Placed)]);
}

#[test]
fn ordinary_positions_during_login_do_not_leave_the_player_without_a_body() {
    let mut player = Player::logging_in();
    player.send(Forced, FAR);
    player.send(Ordinary, FAR + 1.0);
    player.settle();
    assert_eq!(player.x(), FAR + 1.0);
    assert_eq!(player.acknowledged(), [(0, Cancelled)]);
    assert_eq!(player.host.reports[0].pose, None);
}

#[test]
fn the_focus_leaves_the_cell_of_a_refused_placement() {
    let mut player = Player::waiting();
    player.host.no_room = true;
    player.stream();
    assert_eq!(player.host.window, cell(FAR));
    player.ticks(1);
    assert_eq!(player.placer.focus(), None);
    player.settle();
    assert_eq!((player.host.window, player.x()), (0, 0.0));
    assert_eq!(player.acknowledged(), [(1, NoRoom)]);
}

#[test]
fn cancel_renewal_and_reset_leave_nothing_pending_at_any_step() {
    let stops: [fn(&mut Placer, &mut Mock); 3] = [Placer::cancel, Placer::renew, Placer::reset];
    let steps: [fn(&mut Player); 5] = [
        |player| player.send(Forced, FAR),
        |player| player.host.held = false,
        |player| player.ticks(1),
        Player::stream,
        |player| player.ticks(1),
    ];
    for (stop, declining) in stops
        .into_iter()
        .flat_map(|stop| [(stop, false), (stop, true)])
    {
        for count in 1..=steps.len() {
            let mut player = Player::standing();
            (player.host.held, player.host.declining) = (true, declining);
            for step in &steps[..count] {
                step(&mut player);
            }
            stop(&mut player.placer, &mut player.host);
            assert!(player.placer.is_idle() && player.placer.focus().is_none());
            let (x, outcome) = if count == steps.len() {
                (FAR, Placed)
            } else {
                (0.0, Cancelled)
            };
            assert_eq!(player.acknowledged(), [(1, outcome)]);
            player.host.held = false;
            player.settle();
            assert_eq!((player.x(), player.acknowledged().len()), (x, 1));
            // From the third step on it was withdrawn, and must have been shown again.
            assert_eq!(
                player.host.presented.last().copied(),
                player.host.body.filter(|_| count >= 3)
            );
        }
    }
}

#[test]
fn a_placement_ends_when_its_collision_will_never_come() {
    for (failed_cell, no_source) in [(Some(cell(FAR)), false), (None, true)] {
        let mut player = Player::standing();
        (player.host.failed_cell, player.host.no_source) = (failed_cell, no_source);
        player.send(Forced, FAR);
        player.settle();
        assert_eq!(
            (player.x(), player.host.tries, player.host.window),
            (0.0, 0, 0)
        );
        assert_eq!(player.acknowledged(), [(1, NoCollision)]);
    }
}

#[test]
fn a_forced_position_is_kept_while_something_else_holds_the_body() {
    for x in [50.0, FAR] {
        let mut player = Player::standing();
        player.host.held = true;
        player.send(Forced, x);
        player.ticks(50);
        assert_eq!((player.host.tries, player.placer.focus()), (0, None));
        assert_eq!(player.acknowledged(), []);
        player.host.held = false;
        player.settle();
        assert_eq!(player.x(), x);
        assert_eq!(player.acknowledged(), [(1, Placed)]);
    }
}

#[test]
fn a_player_picked_up_or_created_anew_while_it_waits_is_not_placed() {
    let events: [fn(&mut Placer, &mut Mock); 2] =
        [|placer, _| placer.advance_version(), Placer::renew];
    for event in events {
        let mut player = Player::waiting();
        player.stream();
        let version = player.placer.version();
        event(&mut player.placer, &mut player.host);
        assert!(player.placer.version().is_after(version) && player.placer.focus().is_none());
        player.ticks(1);
        player.settle();
        assert_eq!((player.x(), player.host.tries), (0.0, 0));
        assert_eq!(player.acknowledged(), [(1, Cancelled)]);
    }
}

#[test]
fn a_teleport_waits_as_a_forced_position_does_but_turns_the_body() {
    let mut player = Player::standing();
    player.send(Teleport, FAR);
    assert_eq!(player.x(), 0.0);
    player.settle();
    assert_eq!(player.host.body, Some(Pose::at(along(FAR))));
    assert_eq!(player.acknowledged(), [(1, Placed)]);
}

#[test]
fn old_and_repeated_positions_are_ignored_across_the_wrap_until_a_reset() {
    let mut player = Player::logging_in();
    let give = |player: &mut Player, sequence| {
        let position = ServerPosition::new(Counter32(sequence), Forced, Pose::IDENTITY);
        player.placer.receive(position, &mut player.host).unwrap()
    };
    assert_eq!(give(&mut player, u32::MAX), Received::Accepted);
    assert_eq!(give(&mut player, 1), Received::Accepted);
    player.placer.renew(&mut player.host);
    let before = player.clone();
    for sequence in [u32::MAX, 0, 1] {
        assert_eq!(give(&mut player, sequence), Received::Stale);
    }
    assert_eq!(player, before);
    player.placer.reset(&mut player.host);
    assert_eq!(give(&mut player, 0), Received::Accepted);
}

#[test]
fn an_airborne_body_does_not_acknowledge_unless_the_rule_is_off() {
    for always in [false, true] {
        let mut player = Player::with(PlacerSettings::default().with_acknowledge_airborne(always));
        player.host.airborne = true;
        player.ticks(1);
        player.send(Forced, 50.0);
        player.host.airborne = false;
        player.settle();
        assert_eq!(
            (player.x(), player.acknowledged().len()),
            (50.0, usize::from(always))
        );
        let follows = |index: usize| player.host.reports[index].follows(Counter32(1));
        assert!(!follows(0) && follows(1));
    }
}

#[test]
fn reports_keep_to_their_rate_and_acknowledgements_skip_it() {
    let mut player = Player::standing();
    // Just under ten seconds, with a report at the start of each tenth.
    player.ticks(638);
    assert_eq!(player.host.reports.len(), 100);
    player.send(Forced, 1.0);
    player.send(Forced, 2.0);
    player.ticks(6);
    assert_eq!(player.host.reports.len(), 102);
}
