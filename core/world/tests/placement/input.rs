//! Bad input, snapshots and saved placers.

use sinew_math::{Pose, Random};
use sinew_world::placement::PositionKind::{Forced, Ordinary, Teleport};
use sinew_world::placement::{PlacementError, Placer, PlacerSettings, Report, ServerPosition};

use crate::mock::{FAR, Player, TICK, along};

#[test]
fn bad_poses_and_times_are_refused_and_change_nothing() {
    let mut player = Player::waiting();
    let before = player.clone();
    let outside = [f64::NAN, f64::INFINITY, -1e300, 1.1e7]
        .map(|x| (Pose::at(along(x)), PlacementError::Position));
    let twisted =
        [0.0, f32::NAN].map(|part| (Pose::new(along(0.0), [part; 4]), PlacementError::Rotation));
    for (pose, error) in outside.into_iter().chain(twisted) {
        for kind in [Ordinary, Teleport, Forced] {
            let position = ServerPosition::new(player.placer.next_sequence(), kind, pose);
            assert_eq!(
                player.placer.receive(position, &mut player.host),
                Err(error)
            );
        }
        player.host.body = Some(pose);
        assert_eq!(
            player.placer.step(TICK, &mut player.host),
            Err(PlacementError::Body)
        );
        player.host.body = before.host.body;
    }
    for seconds in [f32::NAN, -1.0, f32::MAX] {
        assert_eq!(
            player.placer.step(seconds, &mut player.host),
            Err(PlacementError::Seconds)
        );
    }
    assert_eq!(player, before);
}

#[test]
fn a_setting_out_of_range_is_named() {
    let settings = PlacerSettings::default();
    for bad in [f32::NAN, -1.0, f32::INFINITY] {
        for (settings, name) in [
            (settings.with_report_interval(bad), "report_interval"),
            (settings.with_easing_time(bad), "easing_time"),
            (settings.with_easing_speed(bad), "easing_speed"),
            (settings.with_easing_tolerance(bad), "easing_tolerance"),
            (settings.with_leash_length(Some(bad)), "leash_length"),
        ] {
            assert_eq!(Placer::new(settings), Err(PlacementError::Setting(name)));
        }
    }
}

#[test]
fn a_copy_and_a_saved_placer_go_on_alike_from_mid_placement() {
    let mut player = Player::standing();
    player.host.declining = true;
    player.send(Teleport, FAR);
    player.ticks(2);
    let loaded: Placer =
        postcard::from_bytes(&postcard::to_allocvec(&player.placer).unwrap()).unwrap();
    assert_eq!(loaded.validate(), Ok(()));
    let [copied, loaded] = [player.placer, loaded].map(|placer| Player {
        placer,
        host: player.host.clone(),
    });
    let [original, copied, loaded] = [player, copied, loaded].map(|mut player| {
        player.host.declining = false;
        player.settle();
        player.send(Ordinary, FAR + 3.0);
        player.ticks(5);
        player
    });
    assert!(original.x() > FAR && original.acknowledged().len() == 1);
    assert_eq!((&copied, &loaded), (&original, &original));
}

#[test]
fn positions_and_reports_survive_the_wire() {
    let mut player = Player::waiting();
    let position = player.placer.pending().unwrap();
    assert_eq!(
        postcard::from_bytes(&postcard::to_allocvec(&position).unwrap()),
        Ok(position)
    );
    player.settle();
    let bytes = postcard::to_allocvec(&player.host.reports).unwrap();
    assert_eq!(
        postcard::from_bytes::<Vec<Report>>(&bytes),
        Ok(player.host.reports)
    );
}

#[test]
fn a_damaged_placer_fails_its_check_or_stays_sound() {
    let mut easing = Player::standing();
    easing.send(Ordinary, 3.0);
    let mut random = Random::new(1);
    let (mut refused, mut passed) = (0, 0);
    for player in [Player::waiting(), easing] {
        for _ in 0..5_000 {
            let mut bytes = postcard::to_allocvec(&player.placer).unwrap();
            for _ in 0..3 {
                let index = random.below(bytes.len() as u32) as usize;
                bytes[index] = [0, 1, 0x7f, 0xff][random.below(4) as usize];
            }
            let Ok(mut placer) = postcard::from_bytes::<Placer>(&bytes) else {
                continue;
            };
            if placer.validate().is_err() {
                refused += 1;
                continue;
            }
            passed += 1;
            let mut host = player.host.clone();
            placer.step(TICK, &mut host).unwrap();
            assert!(host.body.unwrap().position.is_finite());
            assert_eq!(placer.validate(), Ok(()));
        }
    }
    assert!(refused > 100 && passed > 100);
}
