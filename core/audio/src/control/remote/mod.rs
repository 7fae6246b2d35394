//! A mixer that shares no memory with its controller, as in a browser's audio worklet.
//!
//! Plain commands and reports cross as they are. Those that own memory cannot, so the call that made
//! one crosses in its place, and a twin of the controller beside the mixer makes it again.

mod mixer;
mod wire;

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use sinew_state::FileFormat;

use super::Controller;
use crate::error::require;
use crate::message::{News, Order};
use crate::mixer::Survey;
use crate::{Config, Error, Report};

pub use mixer::RemoteMixer;
pub(super) use wire::Call;

use wire::{ANSWERS, Answer, CALLS, SETUP, Setup};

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
                Answer::Survey(readings) => {
                    let asked = self.remote.as_mut().and_then(|it| it.surveys.pop_front());
                    let Some(Survey { program, .. }) = asked else {
                        continue;
                    };
                    let survey = Survey { program, readings };
                    require(
                        survey.fits_its_program(),
                        "a status is not of the bank that was asked about",
                    )?;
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
                Order::Recall(voice, it) => {
                    Call::Recall(voice, it.seed, it.pass, it.pass_start, it.choices.into())
                }
                Order::Samples(slot, page, samples) => Call::Samples(slot, page, samples),
                Order::Survey(survey) => {
                    let voices = survey.readings.voices.capacity();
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
