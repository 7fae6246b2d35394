//! Bounding volume hierarchies over triangles and boxes.
//!
//! | tree | use it for |
//! |---|---|
//! | [`WideTree`] | What never moves. The fastest to query, and usable straight from saved bytes. |
//! | [`DynamicTree`] | Boxes that come, go and move, and the pairs among them. |
//! | [`BinaryTree`] | What never moves, with two children to a node. |
//!
//! All answer the same queries, through the [`Tree`] trait. What a query finds depends on the
//! primitives alone: not on the kind of tree, its shape, the target or the SIMD level. No query
//! allocates, and any number can run at once.
//!
//! ```
//! use sinew_bvh::{BuildSettings, Sphere, Tree, WideTree};
//! use sinew_jobs::Serial;
//! use sinew_math::{Ray, Vec3};
//!
//! let corners = [[-9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, -9.0]];
//! let triangles = [[0, 1, 2], [0, 2, 3]];
//! let floor = WideTree::from_indexed(&corners, &triangles, &BuildSettings::default(), &Serial)?;
//!
//! let hit = floor.cast_ray(&Ray::new([5.0, 2.0, 1.0], Vec3::NEG_Y))?.expect("it points down");
//! assert_eq!((hit.index, hit.distance, hit.primitive.normal()), (1, 2.0, Vec3::Y));
//!
//! let mut near = Vec::new();
//! floor.collect(&Sphere::new([-5.0, 0.5, 5.0], 1.0)?, &mut near);
//! assert_eq!(near, [0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]

extern crate alloc;

mod binary;
mod build;
mod dynamic;
mod error;
mod inspect;
mod limits;
mod native;
mod packs;
mod primitive;
mod query;
mod wide;

pub use binary::BinaryTree;
pub use build::{BuildMethod, BuildSettings};
pub use dynamic::{DynamicTree, LeafId};
pub use error::{BuildError, Flaw, LeafError, LoadError, QueryError};
pub use inspect::Quality;
pub use limits::{MAX_COORDINATE, MAX_DEPTH, MAX_LEAF_SIZE, MAX_PLANES, MAX_PRIMITIVES};
pub use primitive::{Primitive, Triangle};
pub use query::{And, ConvexVolume, Hit, Nearest, Or, Plane, Predicate, Region, Sphere, Tree};
pub use sinew_jobs::{Helper, Jobs, Serial};
pub use sinew_math as math;
pub use sinew_state::HandleError;
pub use wide::{AlignedBytes, NodeFormat, WideTree};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bvh.md")]
struct Manual;
