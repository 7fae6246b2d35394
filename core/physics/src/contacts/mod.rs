//! Pairs of colliders that are near, and the contacts of those that touch.

mod graph;
mod pair_set;
mod view;

pub(crate) use graph::{Graph, STALE, put};
pub use view::{ContactPoint, ContactView};

/// Metres within which shapes get a contact, so that the solver sees them coming.
pub(crate) const CONTACT_MARGIN: f32 = 0.02;
