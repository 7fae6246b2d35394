//! Notices wait in line until the host takes them.

use sinew_world::placement::MAX_NOTICES;
use sinew_world::placement::Notice::{Placed, Withdrawn};
use sinew_world::placement::PositionKind::{Forced, Ordinary};

use crate::mock::{FAR, FARTHER, Player};

#[test]
fn a_declined_notice_stays_first_until_taken_and_the_presented_pose_follows() {
    let mut player = Player::standing();
    player.host.declining = true;
    player.send(Forced, FAR);
    player.stream();
    player.ticks(9);
    assert_eq!((player.x(), player.acknowledged().len()), (FAR, 1));
    assert_eq!(player.host.offered, [Withdrawn; 10]);
    assert!(player.host.presented.is_empty() && !player.placer.is_idle());
    player.host.declining = false;
    player.settle();
    assert_eq!(player.host.taken, [Withdrawn, Placed]);
    assert_eq!(player.host.presented, [player.host.body.unwrap()]);

    player.host.declining = true;
    player.send(Forced, FAR + 5.0);
    player.ticks(3);
    assert_eq!(player.host.offered[12..], [Placed; 4]);
    player.host.declining = false;
    player.host.body.as_mut().unwrap().position.x += 1.0;
    player.settle();
    assert_eq!(player.host.presented[1..], [player.host.body.unwrap()]);
}

#[test]
fn a_withdrawn_body_is_shown_again_when_its_wait_comes_to_nothing() {
    let mut player = Player::waiting();
    player.send(Forced, FARTHER);
    assert_eq!(player.host.taken, [Withdrawn]);
    player.send(Ordinary, 0.0);
    assert_eq!(player.host.taken, [Withdrawn, Placed]);
    assert_eq!(player.host.presented, [player.host.body.unwrap()]);
}

#[test]
fn a_full_line_keeps_its_first_notice_and_ends_with_the_newest() {
    let mut player = Player::standing();
    player.host.declining = true;
    for x in 0..30 {
        player.send(Forced, f64::from(x));
    }
    player.send(Forced, FAR);
    let mut expected = [Placed; MAX_NOTICES];
    expected[MAX_NOTICES - 1] = Withdrawn;
    assert!(player.placer.notices().eq(expected));
    player.stream();
    player.ticks(1);
    player.host.declining = false;
    player.settle();
    assert_eq!(player.host.taken, [Placed; MAX_NOTICES]);
    assert_eq!((player.x(), player.acknowledged().len()), (FAR, 31));
}
