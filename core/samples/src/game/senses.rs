//! What one player sees and hears: the shown world, with its smoke and its sounds.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::error::Error;
use core::f32::consts::{PI, TAU};

use libm::{expf, sinf};
use sinew_audio::{Bank, Controller, Emitters, Event, Material, Sound, Surface, Surfaces};
use sinew_fluid::{Effect, Effector, Field, FieldId, Shape, Side, Smoke, SmokeSettings, Wall};
use sinew_math::{DVec3, Pose, Random, Rotation, Vec3, min};
use sinew_replicate::{Client, ClientEvent};
use sinew_world::network::{Noise, View};
use sinew_world::sound::Hearing;
use sinew_world::{Ears, Entity, World};

use super::{Match, Stuff, Thing};
use crate::sounds::{self, RATE};

/// A ring at a pitch that dies at a rate, with noise of some brightness.
fn strike([hertz, decay, ring, brightness]: [f32; 4]) -> Vec<f32> {
    let (mut random, mut noise) = (Random::new(3), 0.0);
    sounds::one_shot(0.35, |time| {
        noise += brightness * (random.range(-1.0, 1.0) - noise);
        let tone = sinf(TAU * hertz * time) + 0.5 * sinf(TAU * 2.76 * hertz * time);
        0.4 * ring * tone * expf(-decay * time) + 0.6 * (1.0 - ring) * noise * expf(-30.0 * time)
    })
}

/// One player's view of the game.
#[derive(Debug)]
pub struct Senses {
    view: View,
    ears: Ears,
    /// The fire that smokes, and the field that it fills.
    fire: Option<(Entity, FieldId)>,
    head: Pose,
}

impl Senses {
    /// Gives a mixer the game's sounds and its bank.
    ///
    /// # Errors
    ///
    /// If the mixer refuses them.
    pub fn new(audio: &mut Controller) -> Result<Self, sinew_audio::Error> {
        let (mut bank, mut surfaces) = (Bank::new(), Surfaces::default());
        for (name, samples) in [("tune", sounds::tune()), ("engine", sounds::engine())] {
            audio.load_sound(name, Sound::new(RATE, 1, &samples)?)?;
            bank = bank.with_event(Event::sample(name).with_looping(true).with_gain(2.0));
        }
        let voices = [
            [110.0, 50.0, 0.3, 0.5],
            [70.0, 60.0, 0.1, 0.12],
            [190.0, 28.0, 0.75, 0.3],
            [520.0, 11.0, 0.85, 0.8],
        ];
        for ((_, name), voice) in Stuff::ALL.iter().zip(voices) {
            audio.load_sound(name, Sound::new(RATE, 1, &strike(voice))?)?;
            let [step, impact, scrape] = [
                ("step", 1.0, 0.7),
                ("impact", 0.7, 1.5),
                ("scrape", 1.6, 0.4),
            ]
            .map(|(verb, pitch, gain)| {
                let event = format!("{name} {verb}");
                let sound = Event::new(&event, sinew_audio::Clip::sample(name))
                    .with_pitch(pitch)
                    .with_gain(gain);
                bank = core::mem::take(&mut bank).with_event(sound);
                Material::single(&event)
            });
            surfaces = surfaces.with_surface(
                name,
                Surface::default()
                    .with_step(step)
                    .with_impact(impact)
                    .with_scrape(scrape),
            );
        }
        audio.set_bank(&bank)?;
        let hearing = Stuff::ALL.iter().fold(
            Hearing::new(Emitters::new(8), surfaces),
            |it, &(stuff, name)| it.with_tag(stuff as u32, name),
        );
        Ok(Self {
            view: View::default(),
            ears: Ears::new(hearing),
            fire: None,
            head: Pose::IDENTITY,
        })
    }

    /// Every entity that the client has, where it should be drawn.
    pub const fn world(&self) -> &World {
        self.view.world()
    }

    /// The smoke of the nearest fire, and its field.
    pub fn smoke(&self) -> Option<(&Smoke, FieldId)> {
        self.world().smoke().zip(self.fire.map(|it| it.1))
    }

    /// Takes one of the client's events.
    pub fn take(&mut self, event: &ClientEvent) {
        if let ClientEvent::Effect(_, payload) = event
            && let Some(Noise(touch)) = payload.read()
        {
            // What is sent is always in the world.
            let _ = self.ears.hearing_mut().touch(touch);
        }
    }

    /// Follows the client by a frame of some seconds.
    ///
    /// # Errors
    ///
    /// What the world or the mixer refused.
    pub fn update(
        &mut self,
        client: &Client<Match>,
        audio: &mut Controller,
        seconds: f32,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        if client.id().is_none() {
            return Ok(());
        }
        self.view.update(client)?;
        if let Some(pose) = client
            .owned()
            .find_map(|it| self.world().pose(it.into()).ok())
        {
            // A character faces +Z, and a listener -Z.
            self.head = Pose::new(
                pose.to_world(Vec3::Y * 1.6),
                pose.rotation * Rotation::from_axis_angle(Vec3::Y, PI),
            );
        }
        self.tend_fire()?;
        if seconds > 0.001 {
            self.view.world_mut().step(min(seconds, 0.05))?;
        }
        Ok(self
            .ears
            .update(self.view.world(), audio, self.head, seconds)?)
    }

    fn tend_fire(&mut self) -> Result<(), sinew_world::Error> {
        let world = self.view.world_mut();
        let fires = world
            .all::<Thing>()
            .filter(|it| *it.1 == Thing::Fire)
            .filter_map(|it| Some((it.0, world.pose(it.0).ok()?.position)));
        let nearest = fires.min_by_key(|it| it.1.distance(self.head.position).to_bits());
        if nearest.map(|it| it.0) == self.fire.map(|it| it.0)
            && world.smoke().is_some() == nearest.is_some()
        {
            return Ok(());
        }
        self.fire = None;
        world.set_smoke(None);
        let Some((fire, position)) = nearest else {
            return Ok(());
        };
        let air =
            SmokeSettings::new([32, 28, 20], 0.2).with_origin(position - DVec3::new(1.8, 0.0, 2.0));
        let air = air
            .with_walls([Wall::Open; 6])
            .with_wall(Side::Bottom, Wall::FreeSlip)
            .with_wind([0.5, 0.0, 0.0]);
        let mut smoke = Smoke::new(
            air.with_dissipation(0.3)
                .with_vorticity_confinement(3.0)
                .with_tolerance(0.01),
        )?;
        let field = smoke.add_field(
            Field::default()
                .with_buoyancy([0.0, 3.0, 0.0])
                .with_dissipation(0.25),
        )?;
        smoke.add_effector(
            &Shape::sphere(0.4),
            Effector::new(
                Effect::Emitter { field, rate: 3.0 },
                position + DVec3::Y * 0.3,
            ),
        )?;
        world.set_smoke(Some(smoke));
        self.fire = Some((fire, field));
        Ok(())
    }
}
