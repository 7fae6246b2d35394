//! What a game's author gives a server.

use std::fmt;

use sinew_link::LinkConfig;
use sinew_replicate::ServerConfig;

pub(crate) type Saver<S> = Box<dyn FnMut(&S) -> Result<Vec<u8>, String> + Send>;

/// A simulation, with its level and its settings.
pub struct Game<S> {
    pub(crate) name: String,
    pub(crate) version: u64,
    pub(crate) simulation: S,
    pub(crate) level: Vec<u8>,
    pub(crate) level_name: String,
    pub(crate) replication: ServerConfig,
    pub(crate) link: LinkConfig,
    pub(crate) saver: Option<Saver<S>>,
}

impl<S> Game<S> {
    /// Tokens and saves are good only for a game of the same `name`. The `level` is what
    /// [`Simulation::load`](sinew_replicate::Simulation::load) is given, here and on each client.
    pub fn new(name: impl Into<String>, simulation: S, level: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            version: 0,
            simulation,
            level: level.into(),
            level_name: String::new(),
            replication: ServerConfig::default(),
            link: LinkConfig::default(),
            saver: None,
        }
    }

    /// Names the level, for clients and logs. A save is restored only in a level of the same name.
    #[must_use]
    pub fn with_level_name(mut self, name: impl Into<String>) -> Self {
        self.level_name = name.into();
        self
    }

    /// Sets the version that a client's link must have. It is 0 by default.
    #[must_use]
    pub const fn with_version(mut self, version: u64) -> Self {
        self.version = version;
        self
    }

    /// Sets the tick rate, the budgets and the scope. Whether it records is the operator's choice.
    #[must_use]
    pub const fn with_replication(mut self, config: ServerConfig) -> Self {
        self.replication = config;
        self
    }

    /// Sets the channels, which a client's link must share.
    #[must_use]
    pub fn with_link(mut self, config: LinkConfig) -> Self {
        self.link = config;
        self
    }

    /// Lets the world be saved, as the bytes that
    /// [`Simulation::resume`](sinew_replicate::Simulation::resume) takes. It is called between ticks.
    #[must_use]
    pub fn with_saving<E: fmt::Display>(
        mut self,
        mut save: impl FnMut(&S) -> Result<Vec<u8>, E> + Send + 'static,
    ) -> Self {
        let saver = move |simulation: &S| save(simulation).map_err(|error| error.to_string());
        self.saver = Some(Box::new(saver));
        self
    }
}

impl<S> fmt::Debug for Game<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Game"))
            .field("name", &self.name)
            .field("level_name", &self.level_name)
            .finish_non_exhaustive()
    }
}
