//! Materials, media and rooms. Each array of eight has the octaves from 63 Hz to 8 kHz.

use sinew_acoustics::{Bands, Material, Medium, Room};

use crate::audio::mix::SinewReverb;
use crate::prelude::*;

impl ToRust<Bands> for [f32; 8] {
    fn to_rust(&self) -> Result<Bands> {
        Ok(Bands(*self))
    }
}

impl ToC<[f32; 8]> for Bands {
    fn to_c(&self) -> [f32; 8] {
        self.0
    }
}

/// Shares of energy at one surface. Like all of acoustics' arrays, they are for the octaves from 63 Hz to 8 kHz.
#[repr(C)]
pub struct SinewAcousticMaterial {
    pub absorption: [f32; 8],
    pub scattering: [f32; 8],
    pub transmission: [f32; 8],
    pub reserved: [u32; 8],
}
mirror!(SinewAcousticMaterial: Material { absorption, scattering, transmission });

/// What sound travels through.
#[repr(C)]
pub struct SinewMedium {
    pub speed: f32,
    /// Decibels a metre.
    pub absorption: [f32; 8],
    pub reserved: [u32; 3],
}
mirror!(SinewMedium: Medium { speed, absorption });

/// How a place reverberates.
#[repr(C)]
pub struct SinewRoom {
    /// The seconds in which each band falls by 60 dB.
    pub decay: [f32; 8],
    /// Where the direct sound at 1 m has 1.
    pub gain: f32,
    pub pre_delay: f32,
    pub reserved: [u32; 6],
}
mirror!(SinewRoom: Room { decay, gain, pre_delay });

/// One of `generic`, `brick`, `carpet`, `concrete`, `curtain`, `foliage`, `glass`, `grass`, `gravel`, `metal`,
/// `plaster`, `snow`, `stone`, `tile`, `water` and `wood`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_acoustic_preset(
    name: *const c_char,
    material: *mut SinewAcousticMaterial,
) -> SinewStatus {
    give(material, || {
        let name = text(name)?;
        let found = Material::PRESETS.iter().find(|preset| preset.0 == name);
        Ok(found
            .ok_or_else(|| invalid(format_args!("no acoustic material is named {name:?}")))?
            .1
            .to_c())
    })
}

/// Air at sea level, with a relative humidity from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_air(celsius: f32, humidity: f32, medium: *mut SinewMedium) -> SinewStatus {
    give(medium, || Ok(Medium::air(celsius, humidity)?.to_c()))
}

/// For `sinew_audio_set_reverb`, on a bus that voices are sent to.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_room_reverb(
    room: *const SinewRoom,
    reverb: *mut SinewReverb,
) -> SinewStatus {
    give(reverb, || {
        Ok(sinew_world::sound::reverb(&get(room)?.to_rust()?).to_c())
    })
}
