//! The mixer, which the caller renders or an audio worklet does.

use serde::Deserialize;
use serde_json::json;
use sinew_audio::{
    Config, Controller, Ending, Engine, Layout, Listener, Notice, Place, Play, Propagation, Reverb,
    Sound, VoiceId,
};
use sinew_math::{DVec3, Vec3};
use sinew_wasm_physics::{Numbers, Result, parse, parse_verbatim, whole};
use sinew_web::{Output, OutputState};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

use crate::ids::{from_number, to_number};

#[derive(Deserialize)]
enum LayoutName {
    #[serde(rename = "stereo")]
    Stereo,
    #[serde(rename = "binaural")]
    Binaural,
    #[serde(rename = "5.1")]
    Surround51,
    #[serde(rename = "7.1")]
    Surround71,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    rate: Option<u32>,
    layout: Option<LayoutName>,
    voices: Option<usize>,
    real_voices: Option<usize>,
    seed: Option<u64>,
}

fn config(settings: &str) -> Result<Config> {
    let (it, mut config): (Settings, _) = (parse(settings)?, Config::default());
    config.rate = it.rate.unwrap_or(config.rate);
    config.layout = match it.layout {
        None | Some(LayoutName::Stereo) => Layout::Stereo,
        Some(LayoutName::Binaural) => Layout::Binaural,
        Some(LayoutName::Surround51) => Layout::Surround51,
        Some(LayoutName::Surround71) => Layout::Surround71,
    };
    config.voices = it.voices.unwrap_or(config.voices);
    config.real_voices = it.real_voices.unwrap_or(config.real_voices);
    Ok(config.with_seed(it.seed.unwrap_or(0)))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlayOptions {
    volume: Option<f32>,
    pitch: Option<f32>,
    pan: f32,
    position: Option<DVec3>,
    velocity: Vec3,
    propagation: Option<Propagation>,
    fade_in: Option<f32>,
    offset: f64,
    frame: Option<u64>,
}

#[derive(Debug)]
enum Mix {
    Rendered(Box<Engine>),
    Played(Box<Output>),
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawAudio(Mix);

impl RawAudio {
    pub(crate) fn controller(&mut self) -> &mut Controller {
        match &mut self.0 {
            Mix::Rendered(engine) => engine,
            Mix::Played(output) => output,
        }
    }
}

fn voice(id: f64) -> Result<VoiceId> {
    from_number(id)
}

#[wasm_bindgen]
impl RawAudio {
    pub fn create(settings: &str) -> Result<Self> {
        Ok(Self(Mix::Rendered(Engine::new(config(settings)?)?.into())))
    }

    pub fn open(settings: &str) -> Result<Self> {
        Ok(Self(Mix::Played(Output::open(config(settings)?)?.into())))
    }

    pub fn render(&mut self, output: &mut [f32]) {
        if let Mix::Rendered(engine) = &mut self.0 {
            engine.render(output);
        }
    }

    /// Gives its place in `SpeakerState`, in the TypeScript.
    pub fn update(&mut self) -> Result<u8> {
        let Mix::Played(output) = &mut self.0 else {
            return Ok(0);
        };
        output.update();
        match output.state() {
            OutputState::Failed(cause) => Err(JsError::new(&cause)),
            OutputState::Playing => Ok(2),
            OutputState::Blocked => Ok(1),
            _ => Ok(0),
        }
    }

    pub fn node(&self) -> JsValue {
        match &self.0 {
            Mix::Played(output) => output.node(),
            Mix::Rendered(_) => JsValue::UNDEFINED,
        }
    }

    pub fn frame(&mut self) -> f64 {
        self.controller().frame() as f64
    }

    pub fn load_sound(&mut self, name: &str, samples: &[f32], rate: f64, channels: f64) -> Result {
        let sound = Sound::new(whole(rate)?, whole(channels)?, samples)?;
        Ok(self.controller().load_sound(name, sound)?)
    }

    pub fn unload_sound(&mut self, name: &str) -> Result {
        Ok(self.controller().unload_sound(name)?)
    }

    pub fn set_bank(&mut self, bank: &str) -> Result {
        Ok(self.controller().set_bank(&parse_verbatim(bank)?)?)
    }

    pub fn play(&mut self, event: &str, options: &str) -> Result<f64> {
        let it: PlayOptions = parse(options)?;
        let mut play = Play::new(event)
            .with_volume(it.volume.unwrap_or(1.0))
            .with_pitch(it.pitch.unwrap_or(1.0))
            .with_pan(it.pan)
            .starting_from(it.offset);
        if let Some(position) = it.position {
            play = play.with_place(Place::at(position).with_velocity(it.velocity));
        }
        if let Some(propagation) = it.propagation {
            play = play.with_propagation(propagation);
        }
        if let Some(seconds) = it.fade_in {
            play = play.fading_in(seconds);
        }
        Ok(to_number(match it.frame {
            Some(frame) => self.controller().at(frame).play(play)?,
            None => self.controller().play(play)?,
        }))
    }

    pub fn is_alive(&mut self, id: f64) -> Result<bool> {
        Ok(self.controller().is_alive(voice(id)?))
    }

    pub fn stop(&mut self, id: f64, seconds: f32) -> Result {
        Ok(self.controller().stop(voice(id)?, seconds)?)
    }

    pub fn stop_all(&mut self, seconds: f32) -> Result {
        Ok(self.controller().stop_all(seconds)?)
    }

    pub fn pause(&mut self, id: f64, seconds: f32) -> Result {
        Ok(self.controller().pause(voice(id)?, seconds)?)
    }

    pub fn resume(&mut self, id: f64, seconds: f32) -> Result {
        Ok(self.controller().resume(voice(id)?, seconds)?)
    }

    pub fn set_volume(&mut self, id: f64, volume: f32, seconds: f32) -> Result {
        Ok(self.controller().set_volume(voice(id)?, volume, seconds)?)
    }

    pub fn set_pitch(&mut self, id: f64, pitch: f32, seconds: f32) -> Result {
        Ok(self.controller().set_pitch(voice(id)?, pitch, seconds)?)
    }

    pub fn set_place(&mut self, id: f64, numbers: &[f64]) -> Result {
        let mut it = Numbers(numbers);
        let place = Place::at(it.position()).with_velocity(it.vector());
        Ok(self.controller().set_place(voice(id)?, place)?)
    }

    pub fn set_propagation(&mut self, id: f64, propagation: &str) -> Result {
        Ok(self
            .controller()
            .set_propagation(voice(id)?, parse(propagation)?)?)
    }

    pub fn set_listener(&mut self, numbers: &[f64]) -> Result {
        let mut it = Numbers(numbers);
        let listener = Listener::at(it.position()).with_rotation(it.rotation());
        Ok(self
            .controller()
            .set_listener(listener.with_velocity(it.vector()))?)
    }

    pub fn set_parameter(
        &mut self,
        name: &str,
        value: f32,
        seconds: f32,
        id: Option<f64>,
    ) -> Result {
        Ok(match id {
            Some(id) => self
                .controller()
                .set_voice_parameter(voice(id)?, name, value, seconds),
            None => self.controller().set_parameter(name, value, seconds),
        }?)
    }

    pub fn set_bus_volume(&mut self, bus: &str, volume: f32, seconds: f32) -> Result {
        Ok(self.controller().set_bus_volume(bus, volume, seconds)?)
    }

    pub fn set_snapshot(&mut self, name: &str, weight: f32, seconds: f32) -> Result {
        Ok(self.controller().set_snapshot(name, weight, seconds)?)
    }

    pub fn set_reverb(&mut self, bus: &str, index: f64, reverb: &str) -> Result {
        Ok(self
            .controller()
            .set_effect(bus, whole(index)?, parse::<Reverb>(reverb)?)?)
    }

    pub fn next_notice(&mut self) -> Option<String> {
        let notice =
            std::iter::from_fn(|| self.controller().next_notice()).find_map(|it| match it {
                Notice::Ended { voice, ending, .. } => {
                    let ending = match ending {
                        Ending::Finished => "finished",
                        Ending::Stolen(_) => "stolen",
                        Ending::Refused(_) => "refused",
                        _ => "stopped",
                    };
                    Some(json!({ "type": "ended", "voice": to_number(voice), "ending": ending }))
                }
                Notice::MissingSound(sound) => {
                    Some(json!({ "type": "missingSound", "sound": sound }))
                }
                _ => None,
            });
        notice.map(|it| it.to_string())
    }
}
