//! A mixer that shares no memory with its controller, as in a browser's audio worklet.
//!
//! Plain commands and reports cross as they are. Those that own memory cannot, so the call that made
//! one crosses in its place, and a twin of the controller beside the mixer makes it again.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_state::FileFormat;

use super::Controller;
use crate::error::require;
use crate::message::{Change, Creation, News, Order};
use crate::mixer::{Meter, Survey, Timeline, Voice};
use crate::sound::Packed;
use crate::{
    Bank, Config, Effect, Ending, Error, Layout, Listener, Mixer, Report, Resampling, Sound, Steal,
    VoiceId, VoiceState,
};

const SETUP: FileFormat = FileFormat::new("remote mixer's setup", *b"SINEWRMS", 1);
const CALLS: FileFormat = FileFormat::new("batch of commands", *b"SINEWRMC", 1);
const ANSWERS: FileFormat = FileFormat::new("batch of reports", *b"SINEWRMR", 1);

/// A [`Config`]'s rate, layout, resampling, way to steal, counts, ceiling, and speed of sound.
type Setup = (u32, Layout, Resampling, Steal, [usize; 4], f32, f32);

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Call {
    Now(Change),
    At(u64, Change),
    Create(Creation),
    Recall(VoiceId, Box<Timeline>),
    Samples(usize, usize, Vec<f32>),
    Survey(usize),
    Bank(Bank),
    Effect(String, usize, Effect),
    Load(String, Packed),
    Expect(String),
    Unload(String),
}

impl Call {
    pub fn load(name: &str, sound: &Sound) -> Self {
        Self::Load(name.into(), Packed::new(sound))
    }
}

#[derive(Serialize, Deserialize)]
enum Answer {
    Clock(u64),
    Ended(VoiceId, u64, Ending),
    PageWanted(usize, usize),
    Survey {
        frame: u64,
        listener: Listener,
        voices: Vec<(Voice, VoiceState)>,
        buses: Vec<(Meter, f32, bool)>,
        parameters: Vec<f32>,
        snapshots: Vec<f32>,
    },
}

#[derive(Default)]
pub(super) struct Pending {
    calls: Vec<Call>,
    /// Those that were asked for, which the answers fill in turn.
    surveys: VecDeque<Survey>,
}

impl Controller {
    /// A controller for a [`RemoteMixer`], and the bytes that make that mixer.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or there is a measured head, which cannot cross.
    pub fn remote(config: Config) -> Result<(Self, Vec<u8>), Error> {
        require(
            config.hrtf.is_none(),
            "a remote mixer has only the built-in head",
        )?;
        let setup: Setup = (
            config.rate,
            config.layout,
            config.resampling,
            config.steal,
            [
                config.voices,
                config.real_voices,
                config.scheduled,
                config.sounds,
            ],
            config.ceiling,
            config.speed_of_sound,
        );
        let (mut controller, _) = Self::new(config)?;
        controller.remote = Some(Pending::default());
        Ok((controller, SETUP.write(&setup)?))
    }

    /// All calls since the last time, for [`RemoteMixer::handle_commands`], if there are any.
    ///
    /// # Errors
    ///
    /// If it was not made by [`remote`](Self::remote).
    pub fn poll_remote_commands(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let pending = self.pending().ok_or(NOT_REMOTE)?;
        let bytes = (!pending.calls.is_empty()).then(|| CALLS.write(&pending.calls));
        pending.calls.clear();
        Ok(bytes.transpose()?)
    }

    /// Takes what [`RemoteMixer::poll_reports`] gave.
    ///
    /// # Errors
    ///
    /// If it was not made by [`remote`](Self::remote), or the bytes are something else or damaged.
    pub fn handle_remote_reports(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.remote.as_ref().ok_or(NOT_REMOTE)?;
        for answer in FileFormat::decode::<Vec<Answer>>(ANSWERS.open(bytes)?.1)? {
            let news = match answer {
                Answer::Clock(frame) => News::Clock(frame),
                Answer::Ended(voice, frame, ending) => News::Ended(voice, frame, ending),
                Answer::PageWanted(slot, page) => News::PageWanted(slot, page),
                Answer::Survey {
                    frame,
                    listener,
                    voices,
                    buses,
                    parameters,
                    snapshots,
                } => {
                    let asked = self.remote.as_mut().and_then(|it| it.surveys.pop_front());
                    let Some(Survey { program, .. }) = asked else {
                        continue;
                    };
                    let survey = Survey {
                        program,
                        frame,
                        listener,
                        voices,
                        buses,
                        parameters,
                        snapshots,
                    };
                    News::Survey(survey.into())
                }
            };
            self.handle_report(Report(news));
        }
        Ok(())
    }

    /// Notes a call that has succeeded, if the mixer is remote.
    pub(super) fn tell(&mut self, call: impl FnOnce() -> Call) {
        if let Some(pending) = self.pending() {
            pending.calls.push(call());
        }
    }

    /// With every command so far moved into it.
    fn pending(&mut self) -> Option<&mut Pending> {
        let pending = self.remote.as_mut()?;
        for command in self.commands.drain(..) {
            pending.calls.push(match command.0 {
                Order::Now(change) => Call::Now(change),
                Order::At(frame, change) => Call::At(frame, change),
                Order::Create(creation) => Call::Create(creation),
                Order::Recall(voice, timeline) => Call::Recall(voice, timeline),
                Order::Samples(slot, page, samples) => Call::Samples(slot, page, samples),
                Order::Survey(survey) => {
                    let voices = survey.voices.capacity();
                    pending.surveys.push_back(*survey);
                    Call::Survey(voices)
                }
                Order::Bank(_) | Order::Sound(..) | Order::Tune(..) | Order::Replace(..) => {
                    continue;
                }
            });
        }
        Some(pending)
    }
}

const NOT_REMOTE: Error = Error::Invalid("the controller's mixer is not a remote one");

/// A mixer whose [`Controller`] is in another memory, and speaks to it in bytes.
///
/// The bytes are for a channel within one program: they are checked for damage, and are otherwise
/// taken on trust. Unlike a [`Mixer`], it allocates and frees while it takes commands.
///
/// ```
/// use sinew_audio::{Bank, Config, Controller, Event, RemoteMixer, Sound};
///
/// let (mut game, setup) = Controller::remote(Config::default())?;
/// let mut mixer = RemoteMixer::new(&setup)?;
/// game.load_sound("click", Sound::new(48_000, 1, &[0.5; 100])?)?;
/// game.set_bank(&Bank::new().with_event(Event::sample("click")))?;
/// let click = game.play("click")?;
///
/// if let Some(commands) = game.poll_remote_commands()? {
///     mixer.handle_commands(&commands)?;
/// }
/// mixer.render(&mut [0.0; 4096]);
/// if let Some(reports) = mixer.poll_reports()? {
///     game.handle_remote_reports(&reports)?;
/// }
/// assert!(!game.is_alive(click));
/// # Ok::<(), sinew_audio::Error>(())
/// ```
#[derive(Debug)]
pub struct RemoteMixer {
    twin: Controller,
    mixer: Mixer,
}

impl RemoteMixer {
    /// Makes it from the bytes that [`Controller::remote`] gave.
    ///
    /// # Errors
    ///
    /// If they are something else, or damaged.
    pub fn new(setup: &[u8]) -> Result<Self, Error> {
        let (rate, layout, resampling, steal, counts, ceiling, speed_of_sound): Setup =
            FileFormat::decode(SETUP.open(setup)?.1)?;
        let [voices, real_voices, scheduled, sounds] = counts;
        let (twin, mixer) = Controller::new(Config {
            rate,
            layout,
            resampling,
            voices,
            steal,
            real_voices,
            scheduled,
            sounds,
            ceiling,
            speed_of_sound,
            ..Config::default()
        })?;
        Ok(Self { twin, mixer })
    }

    /// Takes what [`Controller::poll_remote_commands`] gave. Give it every batch, in order.
    ///
    /// # Errors
    ///
    /// If the bytes are something else or damaged, or if an earlier batch was left out.
    pub fn handle_commands(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let twin = &mut self.twin;
        for call in FileFormat::decode::<Vec<Call>>(CALLS.open(bytes)?.1)? {
            match call {
                Call::Now(change) => twin.push(Order::Now(change)),
                Call::At(frame, change) => twin.push(Order::At(frame, change)),
                Call::Create(creation) => twin.push(Order::Create(creation)),
                Call::Recall(voice, timeline) => twin.push(Order::Recall(voice, timeline)),
                Call::Samples(slot, page, samples) => {
                    twin.push(Order::Samples(slot, page, samples));
                }
                Call::Survey(voices) => {
                    twin.push(Order::Survey(
                        Survey::new(twin.program.clone(), voices).into(),
                    ));
                }
                Call::Bank(bank) => twin.set_bank(&bank)?,
                Call::Effect(bus, index, effect) => twin.set_effect(&bus, index, effect)?,
                Call::Load(name, sound) => twin.load_sound(&name, sound.unpack()?)?,
                Call::Expect(name) => twin.expect_sound(&name)?,
                Call::Unload(name) => twin.unload_sound(&name)?,
            }
        }
        // The controller has given the same notices.
        twin.notices.clear();
        self.offer();
        Ok(())
    }

    /// As [`Mixer::render`].
    pub fn render(&mut self, output: &mut [f32]) {
        self.offer();
        self.mixer.render(output);
    }

    /// All reports since the last time, for [`Controller::handle_remote_reports`], if there are any.
    ///
    /// # Errors
    ///
    /// None is known.
    pub fn poll_reports(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let mut answers = Vec::new();
        while let Some(Report(news)) = self.mixer.poll_report() {
            answers.push(match news {
                News::Clock(frame) => Answer::Clock(frame),
                News::Ended(voice, frame, ending) => Answer::Ended(voice, frame, ending),
                News::PageWanted(slot, page) => Answer::PageWanted(slot, page),
                News::Survey(survey) => {
                    let Survey {
                        frame,
                        listener,
                        voices,
                        buses,
                        parameters,
                        snapshots,
                        ..
                    } = *survey;
                    Answer::Survey {
                        frame,
                        listener,
                        voices,
                        buses,
                        parameters,
                        snapshots,
                    }
                }
                News::Garbage(_) => continue,
            });
        }
        Ok((!answers.is_empty())
            .then(|| ANSWERS.write(&answers))
            .transpose()?)
    }

    /// How many samples a frame has.
    pub fn channels(&self) -> usize {
        self.mixer.channels()
    }

    /// Hands over what the mixer has room for. The rest waits until its reports have been taken.
    fn offer(&mut self) {
        while let Some(command) = self.twin.commands.pop_front() {
            if let Err(refused) = self.mixer.handle_command(command) {
                return self.twin.commands.push_front(refused);
            }
        }
    }
}
