//! Emitters, judged by the samples that come out.

use sinew_audio::{Bank, Clip, Config, Engine, Event, Sound, Track};

use crate::game::*;

/// A mixer with an endless `hum`, and a `beep` of a tenth of a second.
pub fn mixer() -> Audio {
    let tone: Vec<_> = (0..4_800_u16)
        .map(|it| 0.2 * (f32::from(it) * std::f32::consts::TAU / 48.0).sin())
        .collect();
    let mut audio = Audio::new(Engine::new(Config::default()).unwrap(), |_| {});
    let bank = Bank::new()
        .with_event(Event::sample("beep"))
        .with_event(Event::new("hum", Clip::looped("beep", 0, None)));
    audio
        .controller()
        .load_sound("beep", Sound::new(48_000, 1, &tone).unwrap())
        .unwrap();
    audio.controller().set_bank(&bank).unwrap();
    audio
}

pub fn audio(game: &mut Game) -> &mut Audio {
    game.world().resource_mut::<Audio>().into_inner()
}

/// The peaks on the left and on the right, in the last of some frames of 50 ms.
pub fn peaks(game: &mut Game, frames: u32) -> [f32; 2] {
    let mut samples = vec![0.0; 4_800];
    for _ in 0..frames {
        game.run(1);
        audio(game).output::<Engine>().unwrap().render(&mut samples);
    }
    [0, 1].map(|side| {
        samples[side..]
            .iter()
            .step_by(2)
            .fold(0.0, |peak, it| it.abs().max(peak))
    })
}

fn sounding() -> (Game, Entity) {
    let mut game = Game::new();
    game.0.insert_resource(mixer());
    let listener = game.spawn(Listener);
    (game, listener)
}

#[test]
fn an_emitter_is_heard_on_its_side_of_the_listener_until_it_is_despawned() {
    let (mut game, listener) = sounding();
    let parent = game.spawn(at(2.0, 0.0, 0.0));
    game.spawn((Emitter::new("hum"), ChildOf(parent)));
    let [left, right] = peaks(&mut game, 3);
    assert!(right > 0.05 && left < 0.1 * right);
    game.edit::<Transform>(listener)
        .rotate_y(std::f32::consts::PI);
    let [left, right] = peaks(&mut game, 3);
    assert!(left > 0.05 && right < 0.1 * left);

    game.world().despawn(parent);
    assert_eq!(peaks(&mut game, 3), [0.0; 2]);
    assert_eq!(audio(&mut game).controller().voice_count(), 0);
    assert!(audio(&mut game).emitters().is_empty());
}

#[test]
fn a_track_changes_volume_on_the_same_voice_and_stops_and_starts() {
    let (mut game, _) = sounding();
    let entity = game.spawn((Emitter::new("hum"), at(1.0, 0.0, 0.0)));
    let full = peaks(&mut game, 3)[1];
    let voice = |game: &mut Game| audio(game).emitters().voices().next().map(|it| it.3);
    let first = voice(&mut game);
    for (playing, volume) in [(true, 0.5), (true, 1.0), (false, 1.0), (true, 0.25)] {
        let track = game.edit::<Emitter>(entity).track_mut("hum").unwrap();
        (track.playing, track.volume) = (playing, volume);
        let expected = if playing { volume * full } else { 0.0 };
        assert!((peaks(&mut game, 3)[1] - expected).abs() < 0.02 * full);
        assert_eq!(voice(&mut game) == first, playing && volume > 0.25);
    }
}

#[test]
fn a_one_shot_ends_once_and_can_be_played_again() {
    let (mut game, _) = sounding();
    game.listen::<TrackEnded>();
    let entity = game.spawn((Emitter::new("beep"), at(1.0, 0.0, 0.0)));
    for _ in 0..2 {
        assert!(peaks(&mut game, 1)[1] > 0.05);
        assert_eq!(peaks(&mut game, 5), [0.0; 2]);
        assert!(
            game.heard::<TrackEnded>()
                .iter()
                .map(|it| (it.entity, &*it.track))
                .eq([(entity, "beep")])
        );
        let playing = &mut game.edit::<Emitter>(entity).tracks[0].playing;
        assert!(!std::mem::replace(playing, true));
    }
}

#[test]
fn emitters_wait_for_a_mixer_and_move_to_a_new_one() {
    let mut game = Game::new();
    game.spawn((Emitter::new("hum"), at(1.0, 0.0, 0.0)));
    game.run(3);
    for _ in 0..2 {
        game.0.insert_resource(mixer());
        assert!(peaks(&mut game, 2)[1] > 0.05);
    }
}

#[test]
fn bad_emitters_and_listeners_are_reported_and_the_sound_goes_on() {
    let (mut game, listener) = sounding();
    let entity = game.spawn((Emitter::new("hum"), at(1.0, 0.0, 0.0)));
    let full = peaks(&mut game, 3)[1];
    let bad = [
        Emitter::new("hum").with_track(Track::new("hum")),
        Emitter::new("hum").with_fade(f32::NAN),
        Emitter::default().with_track(Track::new("hum").with_position(f64::NAN)),
    ];
    for emitter in bad {
        game.entity(entity).insert(emitter);
        game.run(1);
        assert_eq!(game.faults(), [(Some(entity), "Emitter")]);
    }
    let lost = game.spawn((Emitter::new("hum"), at(f32::NAN, 0.0, 0.0)));
    game.spawn(Emitter::new("unknown"));
    game.edit::<Transform>(listener).translation.x = f32::NAN;
    game.run(1);
    assert_eq!(
        game.faults(),
        [
            (Some(lost), "Emitter"),
            (Some(listener), "Listener"),
            (None, "Emitter")
        ]
    );
    assert!((peaks(&mut game, 3)[1] - full).abs() < 0.01 * full);
    game.faults();
}

#[test]
fn an_emitter_that_has_stopped_has_no_doppler_shift() {
    let (mut game, _) = sounding();
    let lift = game.spawn(RigidBody::kinematic());
    game.spawn((Emitter::new("hum"), ChildOf(lift)));
    let speed = |game: &mut Game| audio(game).emitters().voices().next().unwrap().1.velocity.x;
    for _ in 0..4 {
        game.edit::<Transform>(lift).translation.x += 0.25;
        game.run(1);
    }
    assert!((speed(&mut game) - 16.0).abs() < 1e-3);
    game.run(3);
    assert_eq!(speed(&mut game), 0.0);
}

#[test]
fn a_despawned_emitter_stops_while_another_waits_for_a_place() {
    let (mut game, _) = sounding();
    let entity = game.spawn((Emitter::new("hum"), at(1.0, 0.0, 0.0)));
    let lost = game.spawn((Emitter::new("hum"), at(f32::NAN, 0.0, 0.0)));
    assert!(peaks(&mut game, 3)[1] > 0.05);
    game.world().despawn(entity);
    assert_eq!(peaks(&mut game, 3), [0.0; 2]);
    assert_eq!(game.faults(), [(Some(lost), "Emitter")]);
}
