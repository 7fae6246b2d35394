//! Traced reverberation.

use sinew_acoustics::{ImpulseSettings, Response, TraceSettings, Tracer};

use super::listener::SinewSourceDef;
use super::scene::SinewAcousticScene;
use super::values::SinewRoom;
use crate::prelude::*;

/// All that comes from a source to a listener, over time.
pub struct SinewImpulseResponse(Response);
objects!(SinewImpulseResponse: Response);

#[repr(C)]
pub struct SinewTraceSettings {
    /// 8,192.
    pub rays: u32,
    /// The most seconds: 10.
    pub duration: f32,
    /// The decibels that a ray loses before it ends: 70.
    pub depth: f32,
    /// Up to how many reflections are found exactly: 2.
    pub early_order: u8,
    pub seed: u64,
    pub reserved: [u64; 8],
}
mirror!(SinewTraceSettings: TraceSettings { rays, duration, depth, early_order, seed });

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_trace_settings() -> SinewTraceSettings {
    TraceSettings::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_impulse_response_trace(
    scene: *const SinewAcousticScene,
    source: *const SinewSourceDef,
    listener: SinewDVec3,
    settings: *const SinewTraceSettings,
    jobs: *const SinewJobs,
    response: *mut *mut SinewImpulseResponse,
) -> SinewStatus {
    create(response, || {
        let (scene, source, jobs) = (read(scene)?, get(source)?.to_rust()?, host_jobs(jobs)?);
        let mut tracer = Tracer::new(get(settings)?.to_rust()?)?;
        Ok(tracer.trace(&scene, &source, listener, &jobs)?.clone())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_impulse_response_destroy(
    response: *mut SinewImpulseResponse,
) -> SinewStatus {
    destroy(response)
}

/// The numbers for a reverb that would sound about the same.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_impulse_response_room(
    response: *const SinewImpulseResponse,
    room: *mut SinewRoom,
) -> SinewStatus {
    give(room, || Ok(read(response)?.room().to_c()))
}

/// Samples for a convolution: mono, or with a listener's rotation interleaved stereo. A bus that voices are
/// sent to wants no direct sound.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_impulse_response_samples(
    response: *const SinewImpulseResponse,
    rate: u32,
    stereo: *const SinewRotation,
    has_direct: bool,
    samples: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((samples, capacity, count), |list| {
        let mut settings = ImpulseSettings::default()
            .with_rate(rate)
            .with_direct(has_direct);
        settings.stereo = optional(stereo)?.map(|it| (*it).into());
        list.copy(&read(response)?.impulse(&settings)?);
        Ok(())
    })
}
