//! Why a call was refused.

use sinew_collide::ShapeError;
use sinew_solver::SolveError;
use sinew_state::HandleError;

use crate::limits::MAX_BODIES;

/// Why a call was refused. The world is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A body's id is stale, or a chosen one cannot be used.
    #[error("body {0}")]
    Body(#[from] HandleError),
    /// A number is NaN, or outside the [`limits`](crate::limits).
    #[error("{name} must be from {} to {}, not {}", *least as f32, *most as f32, *value as f32)]
    OutOfRange {
        /// What the number is.
        name: &'static str,
        /// What was given.
        value: f64,
        /// The least that it may be.
        least: f64,
        /// The most that it may be.
        most: f64,
    },
    /// A rotation is zero or not finite.
    #[error("a rotation must be a finite quaternion that is not zero")]
    Rotation,
    /// A ray's direction is zero or not finite.
    #[error("a ray's direction must be finite and not zero")]
    Direction,
    /// A shape is not usable.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A solver setting is out of range.
    #[error(transparent)]
    Solver(#[from] SolveError),
    /// A mesh was put on a dynamic body.
    #[error("a mesh can be on a static or kinematic body, but not on a dynamic one")]
    DynamicMesh,
    /// A static body was given a velocity.
    #[error("a static body cannot have a velocity; make it kinematic")]
    StaticVelocity,
    /// A body's colliders give it no usable inertia about some axis.
    #[error("the body is too thin for its length to have a usable inertia")]
    Inertia,
    /// The world is full.
    #[error("a world holds at most {MAX_BODIES} colliders")]
    TooManyColliders,
    /// [`World::validate`](crate::World::validate) found a fault, which is a bug in this crate.
    #[error("the world is inconsistent: {0}")]
    Inconsistent(&'static str),
}
