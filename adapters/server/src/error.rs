//! Why a server did not start or stop well, or could not be reached.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::Protocol;

/// What went wrong. It displays as one sentence.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or does not hold what it should.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The place in it, if there is one, and what is wrong.
        cause: String,
    },
    /// A setting is outside its limits, or at odds with another.
    #[error("{0}")]
    Setting(String),
    /// This build has only UDP.
    #[error("{0} is not in this build: build it with `--features tls`")]
    NotBuilt(Protocol),
    /// A port could not be opened.
    #[error("cannot listen for {what}: {cause}")]
    #[non_exhaustive]
    Listen {
        /// A transport's name, or `http`.
        what: &'static str,
        /// The address, and what the system said.
        cause: String,
    },
    /// A server did not answer, or refused.
    #[error("{url}: {cause}")]
    #[non_exhaustive]
    Remote {
        /// Its URL.
        url: String,
        /// What it said, or what went wrong.
        cause: String,
    },
    /// The game's settings, types or level were refused.
    #[error(transparent)]
    Game(#[from] sinew_replicate::Error),
    /// The system gave no thread, entropy or signal handler.
    #[error("the system refused: {0}")]
    System(io::Error),
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        let (path, cause) = (path.to_owned(), cause.to_string());
        Self::File { path, cause }
    }

    pub(crate) fn reading(path: &Path, cause: impl Display) -> Self {
        Self::file(path, format_args!("cannot read it: {cause}"))
    }

    pub(crate) fn writing(path: &Path, cause: impl Display) -> Self {
        Self::file(path, format_args!("cannot write it: {cause}"))
    }

    pub(crate) fn setting(cause: impl Display) -> Self {
        Self::Setting(cause.to_string())
    }

    pub(crate) fn listen(what: &'static str, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self::Listen { what, cause }
    }
}
