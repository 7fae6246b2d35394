//! The questions that are asked of shapes. None allocates, and any number can run at once.

mod cast;
mod faces;
mod ray;
mod separation;
mod sweep;

pub use cast::CastHit;
pub use ray::ShapeHit;
pub use separation::{NearestPoint, Separation};
