//! The queries, written once for every kind of tree.
//!
//! A tree shows itself as a [`Hierarchy`]: nodes of up to eight boxes, over packs of up to eight
//! primitives. One walk serves every query, and a probe tells it where to go.

mod clip;
mod convex;
mod hierarchy;
mod nearest;
mod ray;
mod region;
mod slabs;
mod stack;
mod sweep;
mod tree;
mod walk;

pub use convex::{ConvexVolume, Plane};
pub use hierarchy::{
    Axis, Boxes, Hierarchy, LaneSet, Link, Node, Pack, Rows, Source, Task, WIDTH, lanes_of,
};
pub use nearest::Nearest;
pub use ray::Hit;
pub use region::{And, Or, Predicate, Region, Sphere};
pub use slabs::Slabs;
pub use tree::Tree;
