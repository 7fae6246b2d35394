//! Shapes, and the questions that are asked of one or two: mass, bounds, rays, sweeps, contacts.
//!
//! Shapes are placed by `f64` [`Pose`](sinew_math::Pose)s and compared in `f32` near one another,
//! so an answer is as exact 100 km out as at the origin. It has the same bits on every target.
//!
//! ```
//! use sinew_collide::{Contacts, Primitive, Shape};
//! use sinew_math::{Pose, Vec3};
//!
//! let floor = Shape::cuboid([10.0, 0.5, 10.0]);
//! let crate_ = Primitive::Cuboid { half_extents: Vec3::splat(0.5) };
//!
//! let mut contacts = Contacts::new();
//! contacts.find(floor.view(), &Pose::IDENTITY, &crate_, &Pose::at([0.0, 0.99, 0.0]), 0.02);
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
pub use decompose::{DecomposeOptions, decompose};
pub use query::{CastHit, NearestPoint, Separation, ShapeHit};
pub use shape::{
    ConvexHull, Heightfield, HullFace, MAX_HEIGHTFIELD_SIDE, MAX_HULL_POINTS, MAX_HULL_VERTICES,
    MAX_SCALE, MAX_SIZE, MIN_SCALE, MIN_SIZE, Mass, PLANE_REACH, Primitive, SHELL_THICKNESS, Shape,
    ShapeError, ShapeView, TriangleMesh,
};
