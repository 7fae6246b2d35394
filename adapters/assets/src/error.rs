//! Errors that name a file, a place in it and a cause.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::text::{Printable, quote};

/// Why a file could not be loaded. It displays as one line: `file: place: cause`.
#[derive(Debug)]
pub struct Error(Box<Parts>);

#[derive(Debug)]
struct Parts {
    file: PathBuf,
    place: Place,
    cause: Cause,
}

/// Where in a file a fault is. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A line of a text file.
    Line(usize),
    /// A path into a JSON document, such as `bodies[2].position`.
    Element(String),
    /// A point in a JSON document.
    #[non_exhaustive]
    Json {
        /// The line.
        line: usize,
        /// The byte within the line.
        column: usize,
        /// The path to the value there. It is empty at the top level.
        element: String,
    },
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be read.
    #[error("cannot read it: {0}")]
    Io(io::Error),
    /// A file to which it refers could not be loaded.
    #[error("{0}")]
    Referenced(Error),
    /// It breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// The named value is NaN or infinite.
    #[error("{0} is not finite")]
    NotFinite(String),
    /// An index points at nothing.
    #[error("{kind} {index} is out of range: there are {count}")]
    OutOfRange {
        /// What the index should point at.
        kind: &'static str,
        /// The index, as the file has it.
        index: i64,
        /// How many there are to point at.
        count: usize,
    },
    /// A size is above its limit.
    #[error("more than the limit of {limit} {what}")]
    OverLimit {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// A key, or a name from a fixed list, is unknown.
    #[error("unknown name `{name}`; the nearest known one is `{nearest}`")]
    UnknownName {
        /// What the file says.
        name: String,
        /// What it may have meant.
        nearest: String,
    },
    /// The named feature cannot be read, or simulated.
    #[error("{0} is not supported in this version")]
    Unsupported(String),
    /// The physics refuses one of its values.
    #[cfg(feature = "physics")]
    #[error("{0}")]
    Physics(sinew_physics::Error),
    /// A behavior tree cannot be built.
    #[cfg(feature = "behavior")]
    #[error("{}", crate::trees::describe(.0))]
    Behavior(sinew_behavior::Error),
    /// The audio engine refuses one of its values.
    #[cfg(feature = "audio")]
    #[error("{}", crate::text::excerpt(&_0.to_string(), 300))]
    Audio(sinew_audio::Error),
    /// A grid or a navmesh cannot be made of it.
    #[cfg(feature = "nav")]
    #[error("{0}")]
    Nav(sinew_nav::Error),
    /// A level has nothing to collide with.
    #[error("it holds no triangles")]
    NoTriangles,
}

impl Error {
    /// The file, as it was named to the loader.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// The place in the file.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        file.clone_into(&mut self.0.file);
        self
    }
}

impl Cause {
    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::Malformed(message.into())
    }

    pub(crate) fn out_of_range(kind: &'static str, index: usize, count: usize) -> Self {
        let index = i64::try_from(index).unwrap_or(i64::MAX);
        Self::OutOfRange { kind, index, count }
    }

    pub(crate) fn over_limit(what: &'static str, limit: usize) -> Self {
        let limit = limit as u64;
        Self::OverLimit { what, limit }
    }

    /// An error that still lacks its file, which the loader adds.
    pub(crate) fn at(self, place: Place) -> Error {
        Error(Box::new(Parts {
            file: PathBuf::new(),
            place,
            cause: self,
        }))
    }

    pub(crate) fn at_element(self, element: impl Into<String>) -> Error {
        self.at(Place::Element(element.into()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { file, place, cause } = &*self.0;
        let place = match place {
            Place::File => String::new(),
            Place::Line(line) => format!("line {line}: "),
            Place::Element(element) => format!("{element}: "),
            Place::Json {
                line,
                column,
                element,
            } => {
                let gap = if element.is_empty() { "" } else { ", at " };
                format!("line {line}, column {column}{gap}{element}: ")
            }
        };
        let message = format!("{}: {place}{cause}", file.display());
        Printable(&message).fmt(formatter)
    }
}

impl std::error::Error for Error {}

/// An entry of a list in a file, at which errors also give its name.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    list: &'a str,
    index: usize,
    name: Option<&'a str>,
    /// A glTF node's keys are not those of the body that it becomes.
    has_keys: bool,
}

impl<'a> Site<'a> {
    pub(crate) fn entry(list: &'a str, index: usize, name: Option<&'a str>) -> Self {
        Self {
            list,
            index,
            name,
            has_keys: true,
        }
    }

    pub(crate) fn node(index: usize, name: Option<&'a str>) -> Self {
        Self {
            has_keys: false,
            ..Self::entry("nodes", index, name)
        }
    }

    /// `key` is empty, or starts with a dot.
    pub(crate) fn at(&self, key: &str, cause: impl Into<Cause>) -> Error {
        cause.into().at_element(self.element(key))
    }

    pub(crate) fn element(&self, key: &str) -> String {
        let name = self.name.map(|name| format!(" (\"{}\")", quote(name)));
        let key = if self.has_keys { key } else { "" };
        format!(
            "{}[{}]{key}{}",
            self.list,
            self.index,
            name.unwrap_or_default()
        )
    }
}

#[cfg(feature = "physics")]
impl From<sinew_physics::Error> for Cause {
    fn from(error: sinew_physics::Error) -> Self {
        Self::Physics(error)
    }
}

#[cfg(feature = "physics")]
impl From<sinew_physics::ShapeError> for Cause {
    fn from(error: sinew_physics::ShapeError) -> Self {
        Self::Physics(error.into())
    }
}

#[cfg(feature = "audio")]
impl From<sinew_audio::Error> for Cause {
    fn from(error: sinew_audio::Error) -> Self {
        Self::Audio(error)
    }
}
