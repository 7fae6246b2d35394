//! The handle on the page's thread to a mixer in an audio worklet.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use sinew_audio::{Config, Controller};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen(module = "/src/speaker.js")]
extern "C" {
    #[derive(Debug)]
    type Speaker;

    #[wasm_bindgen(constructor, catch)]
    fn new(module: JsValue, rate: u32, channels: usize) -> Result<Speaker, JsValue>;
    #[wasm_bindgen(method)]
    fn send(this: &Speaker, bytes: Vec<u8>);
    #[wasm_bindgen(method)]
    fn receive(this: &Speaker) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = keepTime)]
    fn keep_time(this: &Speaker);
    #[wasm_bindgen(method, getter)]
    fn failure(this: &Speaker) -> Option<String>;
    #[wasm_bindgen(method, setter)]
    fn set_failure(this: &Speaker, cause: &str);
    #[wasm_bindgen(method, getter = isLoaded)]
    fn is_loaded(this: &Speaker) -> bool;
    #[wasm_bindgen(method, getter = isRunning)]
    fn is_running(this: &Speaker) -> bool;
    #[wasm_bindgen(method, getter)]
    fn latency(this: &Speaker) -> f64;
    #[wasm_bindgen(method, getter)]
    fn node(this: &Speaker) -> JsValue;
    #[wasm_bindgen(method)]
    fn close(this: &Speaker);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn text(value: JsValue) -> String;
}

/// Why an [`Output`] could not be opened.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error(transparent)]
    Audio(#[from] sinew_audio::Error),
    /// The browser refused, in these words.
    #[error("sound cannot be opened: {0}")]
    Browser(String),
}

/// Whether an [`Output`] is heard.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputState {
    /// The worklet is loading. Calls wait for it.
    Loading,
    /// The browser holds sound back, as it does until the player clicks or presses a key. The mix
    /// goes on unheard.
    Blocked,
    /// Sound plays.
    Playing,
    /// The worklet did not load or has stopped, for this reason. Open another.
    Failed(String),
}

/// A [`Controller`], whose methods it has, with its mixer playing in an audio worklet.
///
/// The worklet runs a second instance of the game's own module, and shares no memory with the page,
/// so the page needs no special headers. Custom effects and measured heads cannot cross to it.
/// Dropping this stops the sound.
#[derive(Debug)]
pub struct Output {
    controller: Controller,
    speaker: Speaker,
}

impl Output {
    /// Opens an `AudioContext` at the mixer's rate.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the page has no audio worklets or does not take that rate.
    pub fn open(config: Config) -> Result<Self, Error> {
        let (rate, channels) = (config.rate, config.layout.channels());
        let (controller, setup) = Controller::remote(config)?;
        let speaker = Speaker::new(wasm_bindgen::module(), rate, channels);
        let speaker = speaker.map_err(|error| Error::Browser(text(error)))?;
        speaker.send(setup);
        Ok(Self {
            controller,
            speaker,
        })
    }

    /// Sends the mixer all calls since the last update, to take effect together, and takes its notices
    /// and its clock. Call it in each frame: it never waits.
    pub fn update(&mut self) {
        if let Err(error) = self.exchange() {
            self.speaker.set_failure(&error.to_string());
        }
        self.speaker.keep_time();
    }

    /// Whether it is heard.
    pub fn state(&self) -> OutputState {
        match self.speaker.failure() {
            Some(cause) => OutputState::Failed(cause),
            None if !self.speaker.is_loaded() => OutputState::Loading,
            None if self.speaker.is_running() => OutputState::Playing,
            None => OutputState::Blocked,
        }
    }

    /// How long a rendered frame has until it is heard, by the browser's estimate. The mixer's own
    /// [`LATENCY`](sinew_audio::LATENCY) comes on top.
    pub fn latency(&self) -> Duration {
        Duration::try_from_secs_f64(self.speaker.latency()).unwrap_or_default()
    }

    /// The `AudioNode` that the mix comes out of. It is connected to its context's destination.
    pub fn node(&self) -> JsValue {
        self.speaker.node()
    }

    fn exchange(&mut self) -> Result<(), sinew_audio::Error> {
        if let Some(commands) = self.controller.poll_remote_commands()? {
            self.speaker.send(commands);
        }
        while let Some(reports) = self.speaker.receive() {
            self.controller.handle_remote_reports(&reports)?;
        }
        Ok(())
    }
}

impl Deref for Output {
    type Target = Controller;

    fn deref(&self) -> &Controller {
        &self.controller
    }
}

impl DerefMut for Output {
    fn deref_mut(&mut self) -> &mut Controller {
        &mut self.controller
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.speaker.close();
    }
}
