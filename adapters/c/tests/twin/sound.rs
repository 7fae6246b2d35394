//! The twins of `audio.c` and `acoustics.c`. These have the same bits on one machine, and not between targets.

use sinew_acoustics::{
    Directivity, Lining, Material, Medium, Mesh, Occluder, Room, Scene, Serial, Source, Vec3, Zone,
};
use sinew_audio::{
    Bank, Bus, Config, Engine, Event, Listener, Place, Play, Propagation, Reverb, Sound, Tween,
};

use crate::{CUBE, Result, STEP, fold};

pub fn audio() -> Result<u64> {
    let mut audio = Engine::new(Config::default())?;
    let room = Bus::new("room").with_effect(Reverb::default());
    audio.set_bank(
        &Bank::new()
            .with_bus(room)
            .with_event(Event::sample("saw").with_send("room", 1.0)),
    )?;
    let saw: Vec<_> = (0..2000).map(|frame| (frame % 64) as f32 / 128.0).collect();
    audio.load_sound("saw", Sound::new(44_100, 1, &saw)?)?;
    let mut reverb = Reverb::default();
    (reverb.decay, reverb.pre_delay) = ([0.5, 0.25, 0.125], 0.0);
    (reverb.wet, reverb.dry) = (0.5, 0.25);
    audio.set_effect("room", 0, reverb)?;
    audio.set_listener(Listener::at([1.0, 0.0, 0.0]).with_velocity([0.0, 0.0, 2.0]))?;

    let way = Propagation::default()
        .with_bands([1.0, 1.0, 0.25])
        .with_distance(3.0)
        .with_direction(Vec3::X)
        .with_send(0.5);
    let play = Play::new("saw")
        .with_volume(0.5)
        .with_pitch(1.5)
        .starting_from(0.007_812_5)
        .fading_in(Tween::smooth(0.015_625))
        .with_place(Place::at([3.0, 0.0, -1.0]).with_velocity([-9.0, 0.0, 0.0]))
        .with_propagation(way);
    audio.at(100).play(play)?;
    let mut output = [0.0; 2048];
    audio.render(&mut output);
    Ok(fold(0, &output))
}

pub fn acoustics() -> Result<u64> {
    let mut scene = Scene::new();
    scene.set_medium(Medium::air(10.0, 0.25)?)?;
    scene.add(&Occluder::cuboid([0.0625, 1.0, 1.0], Material::WOOD).with_moving(true))?;
    let lining = Lining::new(
        [Material::WOOD, Material::CARPET],
        [0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0],
    );
    scene.add(&Occluder::mesh(Mesh::new(
        &CUBE.0, &CUBE.1, lining, &Serial,
    )?))?;
    let cave = Zone::cuboid([0.0; 3], [2.0, 3.0, 4.0]).with_priority(2);
    scene.add_zone(cave.with_room(Room::new(2.0, 0.5).with_pre_delay(0.125)))?;

    let mut listener = sinew_acoustics::Listener::default();
    let radio = Source::at([-0.5, 0.0, 0.0]).with_forward([1.0, 0.0, 1.0]);
    let radio = listener.add_source(radio.with_directivity(Directivity::VOICE))?;
    listener.update(&scene, [0.5, 0.0, 0.0], STEP)?;
    Ok(fold(scene.hash(), &listener.heard(radio)?.gain.0))
}
