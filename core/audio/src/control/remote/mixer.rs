//! The mixer's end.

use alloc::vec::Vec;

use sinew_state::FileFormat;

use super::wire::{ANSWERS, Answer, CALLS, Call, SETUP, Setup};
use crate::control::MAX_BACKLOG;
use crate::error::counted;
use crate::message::{News, Order};
use crate::mixer::{Survey, Timeline};
use crate::{Config, Controller, Error, Mixer, Report};

/// A mixer whose [`Controller`] is in another memory, and speaks to it in bytes.
///
/// The bytes are for a channel within one program, and are not to be stored. Unlike a [`Mixer`], it
/// allocates and frees while it takes commands and gives reports, though not while it renders.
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
    /// If the bytes are something else or damaged, or too many commands wait: then nothing has changed.
    /// If an earlier batch was left out, a call may fail after others were made, and the mixer and its
    /// controller must be replaced.
    pub fn handle_commands(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let twin = &mut self.twin;
        let calls: Vec<Call> = FileFormat::decode(CALLS.open(bytes)?.1)?;
        let waiting = twin.commands.len() + calls.len();
        counted(
            "commands that the mixer has not taken",
            waiting,
            MAX_BACKLOG,
        )?;
        calls.iter().try_for_each(|call| call.check(twin))?;
        for call in calls {
            match call {
                Call::Now(change) => twin.push(Order::Now(change)),
                Call::At(frame, change) => twin.push(Order::At(frame, change)),
                Call::Create(creation) => twin.push(Order::Create(creation)),
                Call::Recall(voice, seed, pass, pass_start, choices) => {
                    let timeline = Timeline::recalled(seed, pass, pass_start, &choices);
                    twin.push(Order::Recall(voice, timeline.into()));
                }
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
                News::Survey(survey) => Answer::Survey(survey.readings),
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
