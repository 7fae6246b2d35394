//! Emitters, occluders and touches, by the samples that they render.

use sinew_acoustics::{Material as Lining, Occluder};
use sinew_audio::{
    Bank, Config, Emitter, Emitters, Engine, Event, Material, Rule, Sound, Surface, Surfaces, Track,
};
use sinew_physics::{BodyDef, ColliderDef, Shape};
use sinew_world::sound::Hearing;
use sinew_world::{Catalog, DVec3, Ears, Entity, EntityDef, Pose, World};

use crate::{STEP, cube, run};

const RATE: u32 = 12_000;

struct Listener {
    audio: Engine,
    ears: Ears,
}

impl Listener {
    /// Its `ramp` is a loop of three minutes whose level is its time over 360 s. `hum` and `thud` are level.
    fn new() -> Self {
        let mut audio = Engine::new(Config::default().with_rate(RATE)).unwrap();
        let ramp: Vec<_> = (0..180 * RATE)
            .map(|frame| frame as f32 / (360 * RATE) as f32)
            .collect();
        let mut bank = Bank::new();
        for (name, samples) in [
            ("ramp", &ramp[..]),
            ("hum", &[0.25; 1_200]),
            ("thud", &[0.25; 1_200]),
        ] {
            audio
                .load_sound(name, Sound::new(RATE, 1, samples).unwrap())
                .unwrap();
            bank = bank.with_event(Event::sample(name).with_looping(name != "thud"));
        }
        audio.set_bank(&bank).unwrap();
        let surfaces = Surfaces::default().with_surface(
            "wood",
            Surface::default().with_impact(Material::single("thud")),
        );
        Self {
            audio,
            ears: Ears::new(Hearing::new(Emitters::new(4), surfaces).with_tag(7, "wood")),
        }
    }

    /// The left channel's last sample in each of some ticks.
    fn listen(&mut self, world: &mut World, ticks: usize) -> Vec<f32> {
        let tick = |_| {
            let mut output = vec![0.0; 2 * RATE as usize / 60];
            self.ears
                .update(world, &mut self.audio, Pose::IDENTITY, STEP)
                .unwrap();
            self.audio.render(&mut output);
            world.step(STEP).unwrap();
            self.ears.take_touches(world).unwrap();
            output[output.len() - 2]
        };
        (0..ticks).map(tick).collect()
    }

    fn level(&mut self, world: &mut World) -> f32 {
        self.listen(world, 30)[29]
    }
}

fn radio(world: &mut World, track: Track) -> Entity {
    world
        .spawn(
            &EntityDef::at([0.0, 0.0, -1.0])
                .with_emitter(Emitter::at(DVec3::ZERO).with_track(track)),
        )
        .unwrap()
}

fn reloaded(world: &World) -> World {
    World::load(&world.save().unwrap(), Catalog::new()).unwrap()
}

#[test]
fn tracks_that_were_faded_out_or_stopped_are_still_there_saved_and_playable() {
    for fade in [0.0, 0.3] {
        let (mut world, mut listener) = (World::default(), Listener::new());
        let radio = radio(&mut world, Track::new("hum"));
        let full = listener.level(&mut world);
        world.stop_track(radio, "hum", fade).unwrap();
        let levels = listener.listen(&mut world, 30);
        assert!(
            full > 0.1 && levels[29].abs() < 1e-4 && (levels[5] > 0.01) == (fade > 0.0),
            "{levels:?}"
        );

        let mut loaded = (reloaded(&world), Listener::new());
        for (world, listener) in [(&mut loaded.0, &mut loaded.1), (&mut world, &mut listener)] {
            assert!(listener.level(world).abs() < 1e-4);
            world.start_track(radio, "hum", 0.0).unwrap();
            assert!((listener.level(world) - full).abs() < 1e-3);
        }
    }
}

#[test]
fn a_long_loop_goes_on_from_where_it_was_saved_heard_or_not() {
    let mut world = World::default();
    radio(&mut world, Track::new("hum"));
    let gain = Listener::new().level(&mut world) / 0.25;

    let mut world = World::default();
    let radio = radio(&mut world, Track::new("ramp"));
    (0..952).for_each(|_| world.step(0.1).unwrap());
    let (mut world, mut listener) = (reloaded(&world), Listener::new());
    assert!((listener.level(&mut world) / gain * 360.0 - 95.7).abs() < 0.05);

    world.set_pose(radio, Pose::at([900.0, 0.0, 0.0])).unwrap();
    assert!(listener.listen(&mut world, 120)[119].abs() < 1e-4);
    world.set_pose(radio, Pose::at([0.0, 0.0, -1.0])).unwrap();
    let time = listener.listen(&mut world, 120)[119] / gain * 360.0;
    assert!((time - 99.7).abs() < 0.05, "{time}");
}

#[test]
fn a_rule_for_an_emitter_that_is_gone_does_nothing_and_the_others_run() {
    let (mut world, mut listener) = (World::default(), Listener::new());
    let [gone, mute, kept] =
        [(); 3].map(|()| radio(&mut world, Track::new("ramp").with_playing(false)));
    for entity in [gone, mute] {
        world
            .add_sound_rule(Rule::start("alarm", Track::new("hum")).with_entity(entity.to_bits()))
            .unwrap();
        world
            .add_sound_rule(Rule::stop("alarm", "ramp").with_entity(entity.to_bits()))
            .unwrap();
    }
    world
        .add_sound_rule(Rule::start("alarm", Track::new("hum")))
        .unwrap();
    world.despawn(gone).unwrap();
    world.set_emitter(mute, None).unwrap();
    // It has the id of the one that is gone.
    radio(&mut world, Track::new("hum").with_playing(false));
    world.send(None, kept, "alarm").unwrap();

    let mut alone = World::default();
    radio(&mut alone, Track::new("hum"));
    assert!((listener.level(&mut world) - Listener::new().level(&mut alone)).abs() < 1e-3);
    world.despawn(kept).unwrap();
    assert!(
        listener.level(&mut world).abs() < 1e-4 && listener.ears.hearing().emitters().len() == 1
    );
}

#[test]
fn an_occluder_muffles_while_it_is_in_the_way() {
    let (mut world, mut listener) = (World::default(), Listener::new());
    let radio = radio(&mut world, Track::new("hum"));
    world.set_pose(radio, Pose::at([0.0, 0.0, -4.0])).unwrap();
    let open = listener.level(&mut world);
    let wall = world
        .spawn(
            &EntityDef::at([0.0, 0.0, -2.0])
                .with_occluder(Occluder::cuboid([9.0, 9.0, 0.1], Lining::STONE)),
        )
        .unwrap();
    let mut share = |world: &mut World| listener.listen(world, 90)[89] / open;
    assert!(share(&mut world) < 0.2);
    world.set_hidden(wall, true).unwrap();
    assert!(share(&mut world) > 0.95);
    world.set_hidden(wall, false).unwrap();
    assert!(share(&mut world) < 0.2);
    world.move_to(wall, Pose::at([0.0, 0.0, 2.0])).unwrap();
    assert!(share(&mut world) > 0.95);
}

#[test]
fn a_falling_box_sounds_the_surface_that_it_lands_on_when_it_lands() {
    for (tag, is_heard) in [(7, true), (8, false)] {
        let (mut world, mut listener) = (World::default(), Listener::new());
        let floor = ColliderDef::new(Shape::plane())
            .with_material(sinew_physics::Material::default().with_tag(tag));
        world
            .spawn(
                &EntityDef::at([0.0, -1.0, 0.0]).with_body(BodyDef::fixed().with_collider(floor)),
            )
            .unwrap();
        world.spawn(&cube([0.0, 0.726, -1.0])).unwrap();
        let first = listener
            .listen(&mut world, 60)
            .iter()
            .position(|it| it.abs() > 0.01);
        // It falls 1.226 m, in half a second.
        assert_eq!(
            first.map(|tick| (29..=33).contains(&tick)),
            is_heard.then_some(true),
            "{first:?}"
        );
        run(&mut world, 1);
    }
}
