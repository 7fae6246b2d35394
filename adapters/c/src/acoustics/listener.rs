//! What one listener hears of many sources.

use sinew_acoustics::{Directivity, Heard, Listener, ListenerSettings, Source, SourceId};

use super::scene::SinewAcousticScene;
use super::values::SinewRoom;
use crate::audio::voices::SinewPropagation;
use crate::prelude::*;

/// Follows what one listener hears of many sources, and of its room.
pub struct SinewListener(Listener);
objects!(SinewListener: Listener);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewSourceId {
    pub bits: u64,
}
ids!(SinewSourceId: SourceId);

#[repr(C)]
pub struct SinewListenerSettings {
    /// The most in an update: 4,096.
    pub rays: u32,
    /// The seconds over which a source and the room follow a change: 0.08 and 0.4.
    pub smoothing: f32,
    pub room_smoothing: f32,
    /// The longest way along the probes: 100 m.
    pub range: f32,
    /// How much a corner takes away: 1.
    pub diffraction: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewListenerSettings: ListenerSettings { rays, smoothing, room_smoothing, range, diffraction });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewDirectivityKind {
    Omni,
    Cardioid,
    /// Full within `inner` radians of its axis, and fading to the gains `bands` at `outer`.
    Cone,
    /// `bands` has a pattern for each: 0 is omni, 0.5 a cardioid, and 1 a figure of eight.
    ByBand,
    /// About that of a person who speaks.
    Voice,
}
choices!(SinewDirectivityKind {
    Omni,
    Cardioid,
    Cone,
    ByBand,
    Voice
});

#[repr(C)]
pub struct SinewDirectivity {
    pub kind: MaybeUninit<SinewDirectivityKind>,
    pub inner: f32,
    pub outer: f32,
    pub bands: [f32; 8],
}

impl ToRust<Directivity> for SinewDirectivity {
    fn to_rust(&self) -> Result<Directivity> {
        Ok(match SinewDirectivityKind::check(self.kind)? {
            SinewDirectivityKind::Omni => Directivity::Omni,
            SinewDirectivityKind::Cardioid => Directivity::Cardioid,
            SinewDirectivityKind::Cone => Directivity::Cone {
                inner: self.inner,
                outer: self.outer,
                outside: self.bands.into(),
            },
            SinewDirectivityKind::ByBand => Directivity::ByBand(self.bands.into()),
            SinewDirectivityKind::Voice => Directivity::VOICE,
        })
    }
}

#[repr(C)]
pub struct SinewSourceDef {
    pub position: SinewDVec3,
    /// -Z.
    pub forward: SinewVec3,
    /// An edge hides it by degrees: 0.05 m.
    pub radius: f32,
    pub directivity: SinewDirectivity,
    /// How often it is looked at when rays are short: 1.
    pub priority: f32,
    pub reserved: [u64; 8],
}

impl ToRust<Source> for SinewSourceDef {
    fn to_rust(&self) -> Result<Source> {
        self.reserved.check::<Self>()?;
        Ok(Source::at(self.position)
            .with_forward(self.forward)
            .with_radius(self.radius)
            .with_directivity(self.directivity.to_rust()?)
            .with_priority(self.priority))
    }
}

/// What reaches a listener from a source, as numbers for any mixer.
#[repr(C)]
pub struct SinewHeard {
    /// Amplitudes, after all but the falloff with `distance`.
    pub gain: [f32; 8],
    pub distance: f32,
    /// The seconds on the way, and the part of them that is spent going round things.
    pub delay: f32,
    pub extra_delay: f32,
    /// From the listener, or zero.
    pub direction: SinewVec3,
    /// The share of the source that is out of sight.
    pub occlusion: f32,
    /// How much it feeds the listener's room.
    pub send: f32,
    pub reserved: [u32; 8],
}
mirror!(SinewHeard: Heard { gain, distance, delay, extra_delay, direction, occlusion, send });

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_listener_settings() -> SinewListenerSettings {
    ListenerSettings::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_source_def() -> SinewSourceDef {
    let source = Source::default();
    SinewSourceDef {
        position: source.position.into(),
        forward: source.forward.into(),
        radius: source.radius,
        directivity: SinewDirectivity {
            kind: MaybeUninit::new(SinewDirectivityKind::Omni),
            inner: 0.0,
            outer: 0.0,
            bands: [0.0; 8],
        },
        priority: source.priority,
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_listener_create(
    settings: *const SinewListenerSettings,
    listener: *mut *mut SinewListener,
) -> SinewStatus {
    create(listener, || Ok(Listener::new(get(settings)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_listener_destroy(listener: *mut SinewListener) -> SinewStatus {
    destroy(listener)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_listener_draw(
    listener: *const SinewListener,
    lines: *mut SinewLine,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    draw(listener, (lines, capacity, count))
}

/// Listens from a position, some seconds after the last update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_listener_update(
    listener: *mut SinewListener,
    scene: *const SinewAcousticScene,
    position: SinewDVec3,
    seconds: f32,
) -> SinewStatus {
    run(|| {
        Ok(write(listener)?
            .update(&*read(scene)?, position, seconds)
            .map(drop)?)
    })
}

/// Forgets what it has heard, so that nothing fades from before a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_listener_reset(listener: *mut SinewListener) -> SinewStatus {
    run(|| {
        write(listener)?.reset();
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_listener_room(
    listener: *const SinewListener,
    room: *mut SinewRoom,
) -> SinewStatus {
    give(room, || Ok(read(listener)?.room().to_c()))
}

/// It is silent until the next update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_source_add(
    listener: *mut SinewListener,
    def: *const SinewSourceDef,
    source: *mut SinewSourceId,
) -> SinewStatus {
    give_id(source, || {
        Ok(write(listener)?.add_source(get(def)?.to_rust()?)?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_source_set_def(
    listener: *mut SinewListener,
    source: SinewSourceId,
    def: *const SinewSourceDef,
) -> SinewStatus {
    run(|| Ok(write(listener)?.set_source(source.id(), get(def)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_source_set_position(
    listener: *mut SinewListener,
    source: SinewSourceId,
    position: SinewDVec3,
) -> SinewStatus {
    run(|| Ok(write(listener)?.move_source(source.id(), position)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_source_remove(
    listener: *mut SinewListener,
    source: SinewSourceId,
) -> SinewStatus {
    run(|| Ok(write(listener)?.remove_source(source.id()).map(drop)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_source_heard(
    listener: *const SinewListener,
    source: SinewSourceId,
    heard: *mut SinewHeard,
) -> SinewStatus {
    give(heard, || Ok(read(listener)?.heard(source.id())?.to_c()))
}

/// For `sinew_voice_set_propagation`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_heard_propagation(
    heard: *const SinewHeard,
    propagation: *mut SinewPropagation,
) -> SinewStatus {
    give(propagation, || {
        Ok(sinew_world::sound::propagation(&get(heard)?.to_rust()?).to_c())
    })
}
