//! Why a call was refused.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use sinew_state::{FileError, HandleError, LimitError, RangeError};

/// Why a call was refused. It has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A tree cannot be built, because of one of its nodes.
    #[error("node {path}: {problem}")]
    #[non_exhaustive]
    Node {
        /// The way to it, with each node's place among its siblings: `selector/sequence[1]/fire[0]`.
        path: String,
        /// Its line, if a loader noted one.
        line: Option<u32>,
        /// What is wrong with it.
        problem: Box<Problem>,
    },
    /// An agent or a blackboard is not there.
    #[error(transparent)]
    Handle(#[from] HandleError),
    /// A saved file was refused.
    #[error(transparent)]
    File(#[from] FileError),
    /// The saved state of the tree with this root does not fit the nodes that are registered now.
    #[error("a node of the tree `{0}` has another kind or size of state than when it was saved")]
    StateChanged(String),
    /// A number is NaN, or out of its range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A value is NaN or infinite.
    #[error("a value is not finite")]
    NotFinite,
    /// What was to be incremented is no number, or the sum overflows.
    #[error("the key does not hold a number that this can be added to")]
    NotANumber,
    /// What was to be copied is not set, or a parameter to be written names no key.
    #[error("there is no such key")]
    NoSuchKey,
    /// Two different texts have the same 64-bit hash.
    #[error("`{0}` has the same hash as another key or text: rename one")]
    Collision(String),
    /// A blackboard would lie under itself.
    #[error("a blackboard cannot lie under itself")]
    LayerCycle,
    /// An agent's own blackboard goes only with the agent.
    #[error("the blackboard belongs to an agent")]
    OwnedBoard,
    /// A count is above its limit.
    #[error(transparent)]
    OverLimit(#[from] LimitError),
}

/// What is wrong with a node.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// It names something that is not there.
    #[error("there is no {what} `{name}`")]
    Unknown {
        /// What it should name: a registered node, a scorer, a subtree, a state or a parameter.
        what: &'static str,
        /// What it says.
        name: String,
        /// What there is.
        known: Vec<String>,
    },
    /// It has too few children, or too many.
    #[error("it has {found} children, and takes {}", counts(*.least, *.most))]
    Children {
        /// How many it has.
        found: usize,
        /// The fewest that it takes.
        least: usize,
        /// The most that it takes.
        most: usize,
    },
    /// A parameter is missing, or has a wrong value.
    #[error("`{name}` must be {expected}")]
    Parameter {
        /// The parameter.
        name: String,
        /// What it may be.
        expected: &'static str,
    },
    /// A script cannot be read.
    #[error("at character {at} of the script in `{name}`: expected {expected}")]
    Script {
        /// The parameter that holds it.
        name: String,
        /// The place in it, from 1.
        at: usize,
        /// What should be there.
        expected: &'static str,
    },
    /// It uses the named subtree, of which it is a part.
    #[error("the subtree `{0}` contains itself: that is a cycle")]
    Cycle(String),
    /// It breaks this rule of where nodes go.
    #[error("{0}")]
    Structure(&'static str),
    /// It takes the tree over a limit, or holds a text or a number that cannot be stored.
    #[error(transparent)]
    Refused(#[from] Error),
}

fn counts(least: usize, most: usize) -> String {
    match (least, most) {
        (0, 0) => "none".into(),
        (_, usize::MAX) => alloc::format!("at least {least}"),
        _ if least == most => alloc::format!("exactly {least}"),
        _ => alloc::format!("{least} to {most}"),
    }
}

/// Refuses a `count` of `what` that is above its `limit`.
pub(crate) fn within(count: usize, limit: usize, what: &'static str) -> Result<(), Error> {
    Ok(LimitError::check(what, count, limit)?)
}
