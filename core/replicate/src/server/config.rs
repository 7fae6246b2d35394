//! How a server behaves.

use core::time::Duration;

use sinew_link::ConfigError;

use crate::Error;

/// A scope in space, round a client's own entities or its [focus](crate::Server::set_focus). What has
/// no [position](crate::Field::locates) is in it everywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    pub(super) enter: f64,
    pub(super) leave: f64,
}

impl Sight {
    /// An entity comes into scope within `enter` metres, and stays until it is beyond `leave`.
    pub const fn new(enter: f64, leave: f64) -> Self {
        Self { enter, leave }
    }
}

/// How a server behaves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServerConfig {
    /// Ticks a second: 60 by default, and at most 1,000. Clients are told it.
    pub tick_rate: u32,
    /// Bytes of state a second for each client: 128,000 by default, and from 1,000 to 2,000,000. What
    /// it predicts is sent whatever that takes, and the rest gets at least a quarter.
    pub budget: u32,
    /// The same, until a full state has arrived, if that is more: 512,000 by default.
    pub sync_budget: u32,
    /// The least time between two full states for one client: 2 s by default.
    pub sync_interval: Duration,
    /// The spatial scope. By default there is none, and a client has every entity.
    pub sight: Option<Sight>,
    /// How many entities one client predicts: 96 by default, and at most 1,024.
    pub max_predicted: u32,
    /// How many ticks the server goes back to take a late command in its own tick: none by default,
    /// and at most 30. One that is later is taken in the next tick.
    pub rewind_window: u32,
    /// How many ticks back a shot is tested: 24 by default, and at most 60.
    pub max_lag: u32,
    /// How long a silent client's inputs are repeated, and how late an action may be: 1 s by default.
    pub input_patience: Duration,
    /// Changes of input a second from one client: 1,000 by default. It may save up two seconds' worth,
    /// as with the next two.
    pub input_rate: u32,
    /// Actions a second from one client: 60 by default.
    pub action_rate: u32,
    /// Messages a second from one client: 60 by default.
    pub message_rate: u32,
    /// A client is dropped at this many strikes: 64 by default. What is malformed counts eight, and
    /// what is forbidden or too fast counts one. Two are forgiven each second.
    pub max_strikes: u32,
    /// Whether each level is [recorded](crate::Server::recording). It is off by default.
    pub records: bool,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            tick_rate: 60,
            budget: 128_000,
            sync_budget: 512_000,
            sync_interval: Duration::from_secs(2),
            sight: None,
            max_predicted: 96,
            rewind_window: 0,
            max_lag: 24,
            input_patience: Duration::from_secs(1),
            input_rate: 1_000,
            action_rate: 60,
            message_rate: 60,
            max_strikes: 64,
            records: false,
        }
    }
}

impl ServerConfig {
    sinew_state::setters! {
        with_tick_rate => tick_rate: u32,
        with_budget => budget: u32,
        with_sync_budget => sync_budget: u32,
        with_sync_interval => sync_interval: Duration,
        with_sight => sight: Option<Sight>,
        with_max_predicted => max_predicted: u32,
        with_rewind_window => rewind_window: u32,
        with_max_lag => max_lag: u32,
        with_input_patience => input_patience: Duration,
        with_input_rate => input_rate: u32,
        with_action_rate => action_rate: u32,
        with_message_rate => message_rate: u32,
        with_max_strikes => max_strikes: u32,
        with_records => records: bool,
    }

    pub(super) fn ticks(&self, time: Duration) -> u64 {
        (time.as_secs_f64() * f64::from(self.tick_rate)) as u64
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        Error::check("`budget`", self.budget, 1_000..=2_000_000)?;
        Error::check("`sync_budget`", self.sync_budget, 0..=2_000_000)?;
        Error::check("`max_predicted`", self.max_predicted, 1..=1_024)?;
        Error::check("`max_lag`", self.max_lag, 0..=60)?;
        Error::check("`max_strikes`", self.max_strikes, 1..=1 << 20)?;
        match self.sight {
            Some(Sight { enter, leave }) if !(enter > 0.0 && leave >= enter) => {
                Err(ConfigError::new("a sight's `enter`, in metres,", 0..=leave as u64).into())
            }
            _ => Ok(()),
        }
    }
}
