//! What the solver refuses.

use sinew_state::RangeError;

/// Why a step or a value was refused. The contacts and joints are as they were.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A setting, or the length of the step, is out of range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A link breaks a rule of [`Link`](crate::Link).
    #[error("link {index} is wrong: {fault}")]
    Link {
        /// Its place among the links.
        index: usize,
        /// The rule.
        fault: &'static str,
    },
    /// A link breaks a rule of [`JointLink`](crate::JointLink).
    #[error("joint link {index} is wrong: {fault}")]
    JointLink {
        /// Its place among the joint links.
        index: usize,
        /// The rule.
        fault: &'static str,
    },
    /// A number in a joint is out of range.
    #[error("in a joint's {part}, {name} must be from {least:?} to {most:?}, not {value:?}")]
    Joint {
        /// The axis, or other part, that holds it.
        part: &'static str,
        /// Which.
        name: &'static str,
        /// What it was.
        value: f32,
        /// The least that it may be.
        least: f32,
        /// The most that it may be.
        most: f32,
    },
    /// A part of a joint makes no sense.
    #[error("a joint's {part} {fault}")]
    JointRule {
        /// Which.
        part: &'static str,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// Six numbers are not those of an [`Inertia`](crate::Inertia).
    #[error("an inertia must be finite and positive")]
    Inertia,
}
