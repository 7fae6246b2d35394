//! A walk through a house, heard through acoustics and the mixer.
//!
//! A radio plays in a carpeted parlour. The walker comes to it along a corridor, leaves, and shuts its
//! door. Then they go on into a stone hall, where a bell rings.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::f32::consts::FRAC_PI_2;

use sinew_acoustics::{
    BakeSettings, Lining, Listener, Material, Mesh, Occluder, ProbeField, Scene, Serial, Source,
};
use sinew_audio::{Bank, Bus, Config, Engine, Event, Layout, Play, Reverb, Sound};
use sinew_math::{DVec3, Pose, Rotation, Vec3, clamp};
use sinew_world::sound::{propagation, reverb};

use crate::masonry::Masonry;
use crate::sounds;

/// Where the radio stands.
pub const RADIO: DVec3 = DVec3::new(-6.0, 1.2, 9.0);
/// Where the bell hangs.
pub const BELL: DVec3 = DVec3::new(12.0, 3.0, -12.0);
/// Where the walk begins.
pub const START: DVec3 = DVec3::new(1.0, 1.7, 11.0);

/// The frames a second of [`walk`].
pub const RATE: u32 = 48_000;
/// Its length.
pub const SECONDS: u8 = 28;
/// When the parlour's door begins to shut, and when it is shut.
pub const SHUTTING: [f32; 2] = [13.0, 14.0];

/// Where the walker is when: seconds, X and Z.
const ROUTE: [[f32; 3]; 10] = [
    [0.0, 1.0, 11.0],
    [5.0, 1.0, 3.5],
    [8.0, -3.0, 3.5],
    [9.5, -3.0, 3.5],
    [12.5, 1.0, 3.5],
    [15.0, 1.0, 3.5],
    [19.0, 1.0, -3.0],
    [24.0, 7.0, -9.0],
    [27.0, 7.0, -9.0],
    [28.0, 7.0, -9.0],
];

const TICKS_A_SECOND: u16 = 60;

/// The walls, floors and ceilings.
///
/// # Errors
///
/// None are known.
pub fn mesh() -> Result<Mesh, sinew_acoustics::Error> {
    let materials = [
        Material::CARPET,
        Material::PLASTER,
        Material::STONE.with_absorption([0.05, 0.07, 0.1]),
        Material::WOOD,
    ];
    let [carpet, plaster, stone, wood] = [0, 1, 2, 3];
    let (mut masonry, mut by_triangle) = (Masonry::default(), Vec::new());
    for (material, x, y, z) in [
        // The parlour, and the corridor to its east.
        (carpet, [-8.0, 0.0], [-0.2, 0.0], [0.0, 12.0]),
        (wood, [0.0, 2.0], [-0.2, 0.0], [0.0, 12.0]),
        (plaster, [-8.2, 2.2], [3.0, 3.2], [0.0, 12.2]),
        (plaster, [-8.2, -8.0], [-0.2, 3.0], [0.0, 12.0]),
        (plaster, [2.0, 2.2], [-0.2, 3.0], [0.0, 12.0]),
        (plaster, [-8.2, 2.2], [-0.2, 3.0], [12.0, 12.2]),
        (plaster, [-0.1, 0.1], [0.0, 3.0], [0.0, 3.0]),
        (plaster, [-0.1, 0.1], [0.0, 3.0], [4.0, 12.0]),
        (plaster, [-0.1, 0.1], [2.1, 3.0], [3.0, 4.0]),
        // The hall, to their north.
        (stone, [-8.4, 0.4], [-0.2, 8.0], [-0.4, 0.0]),
        (stone, [1.6, 16.4], [-0.2, 8.0], [-0.4, 0.0]),
        (stone, [0.4, 1.6], [2.2, 8.0], [-0.4, 0.0]),
        (stone, [-8.0, 16.0], [-0.2, 0.0], [-16.0, 0.0]),
        (stone, [-8.4, 16.4], [8.0, 8.2], [-16.4, 0.0]),
        (stone, [-8.4, -8.0], [-0.2, 8.0], [-16.0, -0.4]),
        (stone, [16.0, 16.4], [-0.2, 8.0], [-16.0, -0.4]),
        (stone, [-8.4, 16.4], [-0.2, 8.0], [-16.4, -16.0]),
    ] {
        masonry.block(x, y, z);
        by_triangle.resize(masonry.triangles.len(), material);
    }
    Mesh::new(
        &masonry.vertices,
        &masonry.triangles,
        Lining::new(materials, by_triangle),
        &Serial,
    )
}

/// What the walker hears, in stereo for headphones, interleaved.
///
/// # Errors
///
/// None are known.
pub fn walk() -> Result<Vec<f32>, Box<dyn core::error::Error + Send + Sync>> {
    let mut scene = Scene::new();
    scene.add(&Occluder::mesh(mesh()?))?;
    let door = scene.add(&Occluder::cuboid([0.03, 1.1, 0.55], Material::WOOD).with_moving(true))?;
    let indoors = BakeSettings::default().with_region([-8.0, 0.0, -16.0], [16.0, 8.0, 12.0]);
    scene.add_field(&ProbeField::bake(&scene, &indoors, &Serial)?)?;

    let mut audio = Engine::new(Config::default().with_layout(Layout::Binaural))?;
    let mut bank = Bank::new().with_bus(Bus::new("room").with_effect(Reverb::default()));
    for (name, synthesise) in sounds::ALL {
        audio.load_sound(name, Sound::new(sounds::RATE, 1, &synthesise())?)?;
        bank = bank.with_event(
            Event::sample(name)
                .with_looping(*name == "tune")
                .with_send("room", 1.0),
        );
    }
    audio.set_bank(&bank)?;

    let (mut ears, mut voices) = (Listener::default(), Vec::new());
    let radio = ears.add_source(Source::at(RADIO).with_radius(0.3))?;
    let bell = ears.add_source(Source::at(BELL).with_radius(0.5))?;
    let mut samples = vec![0.0; 2 * usize::from(SECONDS) * RATE as usize];
    let (mut position, mut turn) = (START, Rotation::IDENTITY);
    for (tick, output) in
        (0_u16..).zip(samples.chunks_mut(2 * RATE as usize / usize::from(TICKS_A_SECOND)))
    {
        let time = f32::from(tick) / f32::from(TICKS_A_SECOND);
        let stride = place_at(time) - position;
        position += stride;
        if let Some(ahead) = stride.as_vec3().try_normalize() {
            let facing = (turn * Vec3::NEG_Z).lerp(ahead, 0.08) + turn * Vec3::X * 1e-3;
            turn = Rotation::from_axis_angle(Vec3::Y, libm::atan2f(-facing.x, -facing.z));
        }
        scene.set_pose(door, door_at(time))?;
        ears.update(&scene, position, 1.0 / f32::from(TICKS_A_SECOND))?;

        audio.set_listener(sinew_audio::Listener::at(position).with_rotation(turn))?;
        audio.set_effect("room", 0, reverb(&ears.room()))?;
        for (name, source, volume, is_due) in [
            ("tune", radio, 2.0, tick == 0),
            ("bell", bell, 3.0, tick % 300 == 60 && time > 15.0),
        ] {
            if is_due {
                let play = Play::new(name)
                    .with_place(ears.source(source)?.position)
                    .with_volume(volume);
                voices.push((
                    audio.play(play.with_propagation(propagation(ears.heard(source)?)))?,
                    source,
                ));
            }
        }
        if tick % 36 == 0 && stride.length() > 1e-4 {
            audio.play(
                Play::new("step")
                    .with_place(position.with_y(0.0))
                    .with_volume(0.3),
            )?;
        }
        voices.retain(|it| audio.is_alive(it.0));
        for &(voice, source) in &voices {
            audio.set_propagation(voice, propagation(ears.heard(source)?))?;
        }
        audio.render(output);
        while audio.next_notice().is_some() {}
    }
    Ok(samples)
}

fn place_at(time: f32) -> DVec3 {
    let leg = ROUTE[1..ROUTE.len() - 1].partition_point(|it| it[0] < time);
    let [from, to] = [ROUTE[leg], ROUTE[leg + 1]].map(Vec3::from);
    let [_, x, z] = from
        .lerp(to, (time - from.x) / (to.x - from.x))
        .as_dvec3()
        .into();
    DVec3::new(x, START.y, z)
}

/// It swings into the parlour, about the doorway's north side.
fn door_at(time: f32) -> Pose {
    let open = clamp((SHUTTING[1] - time) / (SHUTTING[1] - SHUTTING[0]), 0.0, 1.0);
    let turn = Rotation::from_axis_angle(Vec3::Y, -FRAC_PI_2 * open);
    Pose::new(
        Pose::new([0.0, 1.05, 3.0], turn).to_world(Vec3::Z * 0.5),
        turn,
    )
}
