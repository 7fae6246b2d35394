//! Where Sinew's parts meet. They do not depend on each other, so each join between two is here.
//!
//! `World` is all of them behind entities, for those who bring no engine of their own. docs/world.md is
//! its manual. The modules below need no `World`, and those with a feature of their name build only the
//! parts that they join.
//!
//! | module | joins |
//! |---|---|
//! | `replication` | Physics to replication: bodies, characters, vehicles and joints that clients predict |
//! | `sound` | Contacts to surface sounds, and acoustics to the mixer |
//! | `navigation` | A crowd's agents to characters |
//! | `fluid` | Bodies to a fluid's solids |
//! | [`streaming`] | Cells of any content to the places where they are needed |
//! | [`placement`] | A server's positions to a player that moves itself |

#![no_std]

extern crate alloc;

#[cfg(feature = "entities")]
mod entities;
#[cfg(feature = "fluid")]
pub mod fluid;
#[cfg(feature = "navigation")]
pub mod navigation;
#[cfg(feature = "entities")]
pub mod network;
pub mod placement;
#[cfg(feature = "replication")]
pub mod replication;
#[cfg(feature = "sound")]
pub mod sound;
pub mod streaming;

#[cfg(feature = "entities")]
pub use entities::*;
pub use sinew_math::{self as math, DVec3, Pose, Rotation, Transform, Vec3};
pub use sinew_state::{FileError, HandleError, LimitError, RangeError};

#[cfg(all(doctest, feature = "entities"))]
#[doc = include_str!("../../../docs/multiplayer.md")]
#[doc = include_str!("../../../docs/world.md")]
struct Manual;
