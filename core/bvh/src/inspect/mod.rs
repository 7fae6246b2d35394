//! Looks over a whole tree: to validate it, to measure it, or to draw it.

mod draw;
mod quality;
mod survey;
mod validate;

pub use draw::draw;
pub use quality::{Quality, quality};
pub use validate::validate;
