//! Static builds. Each method gives a binary [`Outline`], from which either kind of tree is made.

mod input;
mod insertion;
mod item;
mod morton;
mod outline;
mod sah;
mod settings;

pub use input::{Indexed, Input};
pub use item::{Extent, Item};
pub use outline::{Fork, Outline};
pub use settings::{BuildMethod, BuildSettings};
