//! Buses, parameters, snapshots and the listener.

use sinew_audio::{Listener, Reverb, Tween};

use super::engine::{SinewAudio, control};
use crate::prelude::*;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewEasing {
    Linear,
    /// Slow at both ends.
    Smooth,
    /// For a crossfade between unrelated sounds.
    EqualPower,
}
choices!(SinewEasing {
    Linear,
    Smooth,
    EqualPower
});

/// The length and the shape of a change. All zeros is as quick as makes no click.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SinewTween {
    pub seconds: f32,
    pub easing: MaybeUninit<SinewEasing>,
}

impl SinewTween {
    pub(super) fn tween(self) -> Result<Tween> {
        Ok(match SinewEasing::check(self.easing)? {
            SinewEasing::Linear => Tween::linear(self.seconds),
            SinewEasing::Smooth => Tween::smooth(self.seconds),
            SinewEasing::EqualPower => Tween::equal_power(self.seconds),
        })
    }
}

#[repr(C)]
pub struct SinewReverb {
    /// The seconds in which the low, the middle and the high band fall by 60 dB.
    pub decay: [f32; 3],
    pub pre_delay: f32,
    pub wet: f32,
    pub dry: f32,
    pub reserved: [u32; 6],
}
mirror!(SinewReverb: Reverb { decay, pre_delay, wet, dry });

/// A linear tween.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_over(seconds: f32) -> SinewTween {
    SinewTween {
        seconds,
        easing: MaybeUninit::new(SinewEasing::Linear),
    }
}

/// Unturned, it faces -Z, with +X to its right. The velocity is for the Doppler effect alone.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_set_listener(
    audio: *mut SinewAudio,
    pose: SinewPose,
    velocity: SinewVec3,
) -> SinewStatus {
    run(|| {
        let mut listener = Listener::at(pose.position);
        listener.rotation = pose.rotation.into();
        listener.velocity = velocity.into();
        control(audio, |audio| audio.set_listener(listener))
    })
}

/// The player's factor of a bus's level. There is always a bus named `master`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_set_bus_volume(
    audio: *mut SinewAudio,
    bus: *const c_char,
    volume: f32,
    tween: SinewTween,
) -> SinewStatus {
    run(|| {
        let (bus, tween) = (text(bus)?, tween.tween()?);
        control(audio, |audio| audio.set_bus_volume(bus, volume, tween))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_set_muted(
    audio: *mut SinewAudio,
    bus: *const c_char,
    muted: bool,
) -> SinewStatus {
    run(|| {
        let bus = text(bus)?;
        control(audio, |audio| audio.set_muted(bus, muted))
    })
}

/// Blends one of the bank's snapshots in or out, to a weight from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_set_snapshot(
    audio: *mut SinewAudio,
    snapshot: *const c_char,
    weight: f32,
    tween: SinewTween,
) -> SinewStatus {
    run(|| {
        let (snapshot, tween) = (text(snapshot)?, tween.tween()?);
        control(audio, |audio| audio.set_snapshot(snapshot, weight, tween))
    })
}

/// For all voices that have no value of their own.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_set_parameter(
    audio: *mut SinewAudio,
    parameter: *const c_char,
    value: f32,
    tween: SinewTween,
) -> SinewStatus {
    run(|| {
        let (parameter, tween) = (text(parameter)?, tween.tween()?);
        control(audio, |audio| audio.set_parameter(parameter, value, tween))
    })
}

/// Makes the effect at an index on a bus this reverb. One that was a reverb keeps its tail.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_set_reverb(
    audio: *mut SinewAudio,
    bus: *const c_char,
    index: usize,
    reverb: *const SinewReverb,
) -> SinewStatus {
    run(|| {
        let (bus, reverb) = (text(bus)?, get(reverb)?.to_rust()?);
        control(audio, |audio| audio.set_effect(bus, index, reverb))
    })
}
