//! Static builds. Each method gives a binary [`Outline`], from which either kind of tree is made.

mod input;
mod insertion;
mod item;
mod morton;
mod options;
mod outline;
mod sah;

pub use input::{Indexed, Input};
pub use item::{Extent, Item};
pub use options::{BuildMethod, BuildSettings};
pub use outline::{Fork, Outline};
