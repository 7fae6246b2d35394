//! Shapes, and the questions that are asked of one or two: mass, bounds, rays, casts, distances and
//! contacts.
//!
//! A [`Shape`] is a [`Primitive`], a plane, a [`ConvexHull`], a [`TriangleMesh`] or a
//! [`Heightfield`]. Its [`ShapeView`] answers the queries, and [`Contacts`] finds where two touch.
//! [`decompose`] turns a concave mesh into hulls.
//!
//! Shapes are placed by `f64` [`Pose`](sinew_math::Pose)s and compared near one another, so an
//! answer is as exact 100 km out as at the origin. It has the same bits on every target.
//!
//! ```
//! use sinew_collide::{Contacts, Shape};
//! use sinew_math::{Pose, Vec3};
//!
//! let (floor, barrel) = (Shape::plane(), Shape::cylinder(0.3, 0.5));
//! let (floor, barrel) = (floor.view(), barrel.view());
//!
//! let fall = floor.cast_shape(&Pose::IDENTITY, barrel, &Pose::at([0.0, 2.5, 0.0]), Vec3::Y * -4.0);
//! assert!(fall.is_some_and(|hit| (hit.share - 0.5).abs() < 1e-4));
//!
//! let mut contacts = Contacts::new();
//! contacts.find(floor, &Pose::IDENTITY, barrel, &Pose::at([0.0, 0.49, 0.0]), 0.02);
//! let [manifold] = contacts.manifolds() else { panic!() };
//! assert_eq!(manifold.normal(), Vec3::Y);
//! assert_eq!(manifold.points().len(), 4);
//! assert!((manifold.points()[0].separation + 0.01).abs() < 1e-6);
//! ```
//!
//! Constructors check their input. Queries take shapes and poses on trust: a NaN cannot make one
//! panic or hang, but its answer means nothing.

#![no_std]

extern crate alloc;

mod contact;
mod convex;
mod decompose;
mod query;
mod segment;
mod shape;

pub use contact::{Contacts, MAX_MANIFOLDS, Manifold, ManifoldPoint};
pub use decompose::{DecomposeSettings, decompose};
pub use query::{CastHit, NearestPoint, Separation, ShapeHit};
pub use shape::{
    ConvexHull, Heightfield, HullFace, MAX_HEIGHTFIELD_SIDE, MAX_HULL_POINTS, MAX_HULL_VERTICES,
    MAX_SCALE, MAX_SIZE, MIN_SCALE, MIN_SIZE, Mass, PLANE_REACH, Primitive, SHELL_THICKNESS, Shape,
    ShapeError, ShapeView, TriangleMesh,
};
pub use sinew_bvh as bvh;
pub use sinew_jobs::{Helper, Jobs, Serial};
pub use sinew_math as math;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/shapes.md")]
struct Manual;
