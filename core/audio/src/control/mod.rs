//! The game thread's half: checks calls, turns them into commands, and makes and frees memory.

mod mix;
mod play;
mod remote;
mod saving;
mod sounds;
mod status;
mod voices;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BinaryHeap, VecDeque};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::fmt;
use core::ops::{Deref, DerefMut};

use sinew_math::Random;
use sinew_state::Arena;

use crate::dsp::Kernels;
use crate::effects::Format;
use crate::error::counted;
use crate::message::{Change, News, Order};
use crate::mixer::Rig;
use crate::program::{Name, Program};
use crate::tween::Glide;
use crate::{
    Bank, Command, Config, Custom, Effect, Ending, Error, Listener, MAX_VOICE_PARAMETERS, Mixer,
    Notice, Processor, Report, Tween, VoiceId,
};

pub use play::Play;
pub use remote::RemoteMixer;
pub use saving::Loaded;
pub use status::{BusStatus, Casualty, Status, VoiceState, VoiceStatus};

use sounds::Library;

/// The most commands that wait for the mixer to take them, and notices that wait for the game.
const MAX_BACKLOG: usize = 1 << 18;

/// How many stolen and refused voices are remembered.
const CASUALTIES: usize = 64;

type Factory = Box<dyn Fn(&Custom, u32, usize) -> Box<dyn Processor> + Send>;

/// What the controller knows of a voice.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ticket {
    event: Name,
    user_data: u64,
    /// Whether an emitter saves it.
    is_track: bool,
    parameters: [Option<Name>; MAX_VOICE_PARAMETERS],
}

/// Plays events and sets the mix. A call is checked here and then queued for the [`Mixer`], where
/// it takes effect at the next block, or on the frame that is given to [`at`](Self::at).
///
/// Besides the errors that each lists, any call fails with [`Error::OverLimit`] while 262,144 commands
/// wait for the mixer, and a timed one does while [`Config::scheduled`] wait for their frames.
pub struct Controller {
    config: Config,
    format: Format,
    pub(crate) program: Arc<Program>,
    /// Each bus's effects as they are now.
    effects: Vec<Vec<Effect>>,
    /// Whether a convolution was made since missing responses were last reported.
    has_new_responses: bool,
    /// Each with the number of its registration.
    factories: BTreeMap<String, (u64, Factory)>,
    registrations: u64,
    library: Library,
    tickets: Arena<Ticket>,
    /// How many voices it has made.
    launches: u64,
    pub(crate) listener: Listener,
    random: Random,
    commands: VecDeque<Command>,
    /// The frame of the calls that are being made, and those of commands that are not due yet.
    when: Option<u64>,
    timed: BinaryHeap<Reverse<u64>>,
    clock: u64,
    notices: VecDeque<Notice>,
    casualties: VecDeque<(VoiceId, Name, u64, Ending)>,
    status: Option<Status>,
    /// What waits for a [`RemoteMixer`], if that is what it drives.
    remote: Option<remote::Pending>,
}

impl Controller {
    pub(crate) fn new(config: Config) -> Result<(Self, Mixer), Error> {
        config.validate()?;
        let format = Format {
            rate: config.rate,
            channels: config.layout.channels(),
            kernels: Kernels(config.simd_level),
        };
        let program = Arc::new(Program::new(&Bank::new(), &|_| 0)?);
        let rig = Rig::new(program.clone(), format, alloc::vec![Vec::new()]);
        let mixer = Mixer::new(&config, Box::new(rig))?;
        let controller = Self {
            format,
            program,
            effects: alloc::vec![Vec::new()],
            has_new_responses: false,
            factories: BTreeMap::new(),
            registrations: 0,
            library: Library::new(config.sounds),
            tickets: Arena::new(),
            launches: 0,
            listener: Listener::default(),
            random: Random::new(config.seed),
            commands: VecDeque::new(),
            when: None,
            timed: BinaryHeap::new(),
            clock: 0,
            notices: VecDeque::new(),
            casualties: VecDeque::with_capacity(CASUALTIES),
            status: None,
            remote: None,
            config,
        };
        Ok((controller, mixer))
    }

    /// What it was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The first frame that the mixer had not rendered when it last reported. Frame 0 is the first
    /// of the output.
    pub fn frame(&self) -> u64 {
        self.clock
    }

    /// Makes calls take effect on a frame: `audio.at(48_000).play("bell")`. If that is rendered
    /// before they reach the mixer, they take effect at once.
    ///
    /// Banks, sounds, effects and requests for the status are never timed.
    pub fn at(&mut self, frame: u64) -> At<'_> {
        let before = self.when.replace(frame);
        At(self, before)
    }

    /// The next notice for the game. When 262,144 wait, the oldest are lost.
    pub fn next_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// The next command for the mixer.
    #[inline]
    pub fn poll_command(&mut self) -> Option<Command> {
        self.commands.pop_front()
    }

    /// Takes the mixer's next report, and frees what memory is in it.
    pub fn handle_report(&mut self, report: Report) {
        match report.0 {
            News::Clock(frame) => {
                self.clock = frame;
                while self.timed.peek().is_some_and(|due| due.0 < frame) {
                    self.timed.pop();
                }
            }
            News::Ended(voice, frame, ending) => self.ended(voice, frame, ending),
            News::PageWanted(slot, page) => self.want_page(slot, page),
            News::Survey(survey) => {
                self.status = Some(Status::new(*survey, self));
                self.notify(Notice::Status);
            }
            News::Garbage(garbage) => drop(garbage),
        }
    }

    /// Gives a mixer on the same thread all commands, and takes all of its reports.
    pub fn exchange(&mut self, mixer: &mut Mixer) {
        loop {
            let mut refused = None;
            while refused.is_none()
                && let Some(command) = self.commands.pop_front()
            {
                refused = mixer.handle_command(command).err();
            }
            let mut has_room = false;
            while let Some(report) = mixer.poll_report() {
                self.handle_report(report);
                has_room = true;
            }
            let Some(command) = refused else { return };
            self.commands.push_front(command);
            if !has_room {
                return;
            }
        }
    }

    fn ended(&mut self, voice: VoiceId, frame: u64, ending: Ending) {
        let Ok(Ticket {
            event, user_data, ..
        }) = self.tickets.remove(voice.0)
        else {
            return;
        };
        if let Ending::Stolen(_) | Ending::Refused(_) = ending {
            self.casualties.truncate(CASUALTIES - 1);
            self.casualties.push_front((voice, event, frame, ending));
        }
        self.notify(Notice::Ended {
            voice,
            user_data,
            frame,
            ending,
        });
    }

    fn notify(&mut self, notice: Notice) {
        if self.notices.len() == MAX_BACKLOG {
            self.notices.pop_front();
        }
        self.notices.push_back(notice);
    }

    fn glide(&self, tween: impl Into<Tween>) -> Result<Glide, Error> {
        tween.into().at_rate(self.config.rate)
    }

    /// Checks that the mixer is taking commands.
    #[inline]
    fn check_backlog(&self) -> Result<(), Error> {
        let what = "commands that the mixer has not taken";
        counted(what, self.commands.len() + 1, MAX_BACKLOG)
    }

    /// Checks that a change can be sent.
    #[inline]
    fn check_room(&self) -> Result<(), Error> {
        if self.due().is_some() {
            let what = "timed commands (Config::scheduled)";
            counted(what, self.timed.len() + 1, self.config.scheduled)?;
        }
        self.check_backlog()
    }

    #[inline]
    fn due(&self) -> Option<u64> {
        self.when.filter(|&frame| frame >= self.clock)
    }

    #[inline]
    fn send(&mut self, change: Change) -> Result<(), Error> {
        self.check_room()?;
        self.push_change(change);
        Ok(())
    }

    #[inline]
    fn push_change(&mut self, change: Change) {
        if let Some(frame) = self.due() {
            self.timed.push(Reverse(frame));
            self.push(Order::At(frame, change));
        } else {
            self.push(Order::Now(change));
        }
    }

    #[inline]
    fn push(&mut self, order: Order) {
        self.commands.push_back(Command(order));
    }
}

impl fmt::Debug for Controller {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Controller");
        fields.field("frame", &self.clock);
        fields
            .field("voices", &self.tickets.len())
            .finish_non_exhaustive()
    }
}

/// A [`Controller`] whose calls take effect on one frame.
#[derive(Debug)]
pub struct At<'a>(&'a mut Controller, Option<u64>);

impl Deref for At<'_> {
    type Target = Controller;

    fn deref(&self) -> &Controller {
        self.0
    }
}

impl DerefMut for At<'_> {
    fn deref_mut(&mut self) -> &mut Controller {
        self.0
    }
}

impl Drop for At<'_> {
    fn drop(&mut self) {
        self.0.when = self.1;
    }
}
