//! Playing events, and changing them while they play.

use sinew_audio::{Place, Play, Propagation, VoiceId};

use super::engine::{SinewAudio, control};
use super::mix::{SinewTween, sinew_over};
use crate::prelude::*;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewVoiceId {
    pub bits: u64,
}
ids!(SinewVoiceId: VoiceId);

/// Where a voice is.
#[repr(C)]
pub struct SinewSoundPlace {
    pub position: SinewDVec3,
    /// For the Doppler effect alone.
    pub velocity: SinewVec3,
    /// Where its cone points. Zero is -Z.
    pub forward: SinewVec3,
    pub reserved: [u32; 4],
}

impl ToRust<Place> for SinewSoundPlace {
    fn to_rust(&self) -> Result<Place> {
        self.reserved.check::<Self>()?;
        let (mut place, forward): (_, Option<_>) =
            (Place::at(self.position), self.forward.to_rust()?);
        place.velocity = self.velocity.into();
        place.forward = forward.unwrap_or(place.forward);
        Ok(place)
    }
}

/// What the level does to a voice. `sinew_heard_propagation` makes one.
#[repr(C)]
pub struct SinewPropagation {
    /// The gains below 500 Hz, up to 4 kHz, and above: 1.
    pub bands: [f32; 3],
    /// The seconds by which it is late.
    pub delay: f32,
    /// Toward where it is heard, or zero for toward the source.
    pub direction: SinewVec3,
    /// The length of its path, or `INFINITY` for the distance to the source.
    pub distance: f32,
    /// A factor of its event's send: 1.
    pub send: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewPropagation: Propagation { bands, delay, direction, distance, send });

#[repr(C)]
pub struct SinewParameter {
    pub name: *const c_char,
    pub value: f32,
}

/// How to play an event. Wherever one is asked for, NULL is the default.
#[repr(C)]
pub struct SinewPlayDef {
    /// Factors: 1.
    pub volume: f32,
    pub pitch: f32,
    /// From -1 to 1, for a voice with no place.
    pub pan: f32,
    pub paused: bool,
    /// With a place, it is 3D.
    pub place: *const SinewSoundPlace,
    pub propagation: *const SinewPropagation,
    /// Up to 8 values of its own.
    pub parameters: *const SinewParameter,
    pub parameter_count: usize,
    /// The seconds into the event at which it starts.
    pub from: f64,
    pub fade: SinewTween,
    /// A voice to stop when this one starts, with its fade: a crossfade.
    pub replacing: SinewVoiceId,
    /// A voice whose next beat, or next bar, it waits for.
    pub on_beat_of: SinewVoiceId,
    pub on_bar_of: SinewVoiceId,
    /// Whether `seed` seeds its random choices.
    pub has_seed: bool,
    pub seed: u64,
    /// Its notice has this.
    pub user_data: u64,
    pub reserved: [u64; 8],
}

impl SinewPlayDef {
    fn play<'a>(&self, event: &'a str) -> Result<Play<'a>> {
        self.reserved.check::<Self>()?;
        let mut play = Play::new(event)
            .with_volume(self.volume)
            .with_pitch(self.pitch)
            .with_pan(self.pan)
            .with_paused(self.paused)
            .with_user_data(self.user_data)
            .starting_from(self.from);
        let fade = self.fade.tween()?;
        if self.fade.seconds != 0.0 {
            play = play.fading_in(fade);
        }
        if let Some(place) = optional(self.place)? {
            play = play.with_place(place.to_rust()?);
        }
        if let Some(propagation) = optional(self.propagation)? {
            play = play.with_propagation(propagation.to_rust()?);
        }
        for parameter in slice(self.parameters, self.parameter_count)? {
            play = play.with_parameter(text(parameter.name)?, parameter.value);
        }
        if self.replacing.bits != 0 {
            play = play.replacing(self.replacing.id());
        }
        if self.on_beat_of.bits != 0 {
            play = play.on_beat_of(self.on_beat_of.id());
        }
        if self.on_bar_of.bits != 0 {
            play = play.on_bar_of(self.on_bar_of.id());
        }
        Ok(if self.has_seed {
            play.with_seed(self.seed)
        } else {
            play
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_propagation() -> SinewPropagation {
    Propagation::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_play_def() -> SinewPlayDef {
    SinewPlayDef {
        volume: 1.0,
        pitch: 1.0,
        pan: 0.0,
        paused: false,
        place: std::ptr::null(),
        propagation: std::ptr::null(),
        parameters: std::ptr::null(),
        parameter_count: 0,
        from: 0.0,
        fade: sinew_over(0.0),
        replacing: SinewVoiceId::default(),
        on_beat_of: SinewVoiceId::default(),
        on_bar_of: SinewVoiceId::default(),
        has_seed: false,
        seed: 0,
        user_data: 0,
        reserved: FRESH,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_play(
    audio: *mut SinewAudio,
    event: *const c_char,
    def: *const SinewPlayDef,
    voice: *mut SinewVoiceId,
) -> SinewStatus {
    give_id(voice, || {
        let play = optional(def)?
            .unwrap_or(&sinew_default_play_def())
            .play(text(event)?)?;
        Ok(control(audio, |audio| audio.play(play))?.to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_audio_stop_all(audio: *mut SinewAudio, fade: SinewTween) -> SinewStatus {
    run(|| {
        let fade = fade.tween()?;
        control(audio, |audio| audio.stop_all(fade))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_stop(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    fade: SinewTween,
) -> SinewStatus {
    run(|| {
        let fade = fade.tween()?;
        control(audio, |audio| audio.stop(voice.id(), fade))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_pause(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    fade: SinewTween,
) -> SinewStatus {
    run(|| {
        let fade = fade.tween()?;
        control(audio, |audio| audio.pause(voice.id(), fade))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_resume(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    fade: SinewTween,
) -> SinewStatus {
    run(|| {
        let fade = fade.tween()?;
        control(audio, |audio| audio.resume(voice.id(), fade))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_seek(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    seconds: f64,
) -> SinewStatus {
    run(|| control(audio, |audio| audio.seek(voice.id(), seconds)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_set_volume(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    volume: f32,
    tween: SinewTween,
) -> SinewStatus {
    run(|| {
        let tween = tween.tween()?;
        control(audio, |audio| audio.set_volume(voice.id(), volume, tween))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_set_pitch(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    pitch: f32,
    tween: SinewTween,
) -> SinewStatus {
    run(|| {
        let tween = tween.tween()?;
        control(audio, |audio| audio.set_pitch(voice.id(), pitch, tween))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_set_pan(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    pan: f32,
    tween: SinewTween,
) -> SinewStatus {
    run(|| {
        let tween = tween.tween()?;
        control(audio, |audio| audio.set_pan(voice.id(), pan, tween))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_set_parameter(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    parameter: *const c_char,
    value: f32,
    tween: SinewTween,
) -> SinewStatus {
    run(|| {
        let (parameter, tween) = (text(parameter)?, tween.tween()?);
        control(audio, |audio| {
            audio.set_voice_parameter(voice.id(), parameter, value, tween)
        })
    })
}

/// Moves a voice, and makes it 3D if it was not.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_set_place(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    place: *const SinewSoundPlace,
) -> SinewStatus {
    run(|| {
        let place = get(place)?.to_rust()?;
        control(audio, |audio| audio.set_place(voice.id(), place))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_voice_set_propagation(
    audio: *mut SinewAudio,
    voice: SinewVoiceId,
    propagation: *const SinewPropagation,
) -> SinewStatus {
    run(|| {
        let propagation = get(propagation)?.to_rust()?;
        control(audio, |audio| {
            audio.set_propagation(voice.id(), propagation)
        })
    })
}
