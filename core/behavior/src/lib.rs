//! Behavior trees, blackboards and state graphs that can be saved and rewound in mid-action.
//!
//! A [`Registry`] holds your leaves by name. A [`Tree`] is built from it and from [`nodes`] or a
//! file, and never changes. [`Agents`] holds all that does: where each agent is in its tree, the
//! blackboards, and who waits for which event.
//!
//! ```
//! use sinew_behavior::nodes::{action, condition, delay, selector, sequence};
//! use sinew_behavior::{Agents, Host, Registry, Status, Tree};
//!
//! struct Guard { ammo: u32 }
//! impl Host for Guard { type Context<'a> = Guard; }
//!
//! let mut leaves = Registry::<Guard>::new();
//! leaves.condition("armed", |guard, _| guard.ammo > 0);
//! leaves.action("fire", |guard, _| { guard.ammo -= 1; Status::Success });
//! leaves.action("reload", |guard, _| { guard.ammo = 6; Status::Success });
//! let tree = Tree::new(selector([
//!     sequence([condition("armed"), action("fire")]),
//!     sequence([delay(1.0), action("reload")]),
//! ]), &leaves)?;
//!
//! let (mut agents, mut guard) = (Agents::new(), Guard { ammo: 0 });
//! let agent = agents.add(&tree, 1)?;
//! assert_eq!(agents.tick(agent, &mut guard, 0.5)?, Status::Running);
//!
//! let mut loaded = Agents::load(&agents.save()?, &leaves)?;
//! assert_eq!(loaded.tick(agent, &mut guard, 0.5)?, Status::Success);
//! assert_eq!(guard.ammo, 6);
//! # Ok::<(), sinew_behavior::Error>(())
//! ```
//!
//! Every node that is entered is exited exactly once, children before parents. docs/behavior.md
//! has each node's rules, the file formats and the limits.

#![no_std]

extern crate alloc;

mod agents;
mod boards;
mod definition;
mod error;
mod key;
mod limits;
mod listeners;
mod registry;
mod run;
mod script;
mod spans;
mod status;
mod trace;
mod tree;
mod value;

pub use agents::{AgentId, Agents, Event, Snapshot};
pub use boards::{Board, BoardId, BoardMut, BoardRef, Change};
pub use definition::{Definition, Kind, Node, Param, nodes};
pub use error::{Error, Problem};
pub use key::Key;
pub use limits::*;
pub use registry::{Composite, Host, Leaf, Registry};
pub use run::{Call, Child, Children};
pub use sinew_math as math;
pub use sinew_state::{FileError, HandleError, LimitError, RangeError};
pub use status::{Outcome, Status};
pub use trace::{Happening, Reason, TraceEntry};
pub use tree::Tree;
pub use value::{FromValue, Value};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/behavior.md")]
struct Manual;
