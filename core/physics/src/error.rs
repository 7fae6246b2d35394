//! Why a call was refused.

use alloc::boxed::Box;
use alloc::string::String;

use sinew_collide::ShapeError;
use sinew_solver::SolveError;
use sinew_state::{FileError, HandleError, LimitError, RangeError};

use crate::limits::MAX_BODIES;
use crate::{BodyId, ColliderId};

/// Why a call was refused. The world is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A body's id is stale, or a chosen one cannot be used.
    #[error("body {0}")]
    Body(#[from] HandleError),
    /// A collider's id is stale.
    #[error("collider {0:?} is stale: it or its body was removed, or never existed")]
    Collider(ColliderId),
    /// A joint's id is stale, or a chosen one cannot be used.
    #[error("joint {0}")]
    Joint(HandleError),
    /// A joint was given the same body twice.
    #[error("a joint cannot join a body to itself")]
    SelfJoint,
    /// A number is NaN, or out of its range.
    #[error(transparent)]
    Range(#[from] RangeError),
    /// A rotation is zero or not finite.
    #[error("a rotation must be a finite quaternion that is not zero")]
    Rotation,
    /// A ray's direction is zero or not finite.
    #[error("a ray's direction must be finite and not zero")]
    Direction,
    /// A shape is not usable.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A solver setting, or a value of a joint, is out of range.
    #[error(transparent)]
    Solver(#[from] SolveError),
    /// A plane or a heightfield was put on a dynamic body.
    #[error(
        "a plane or a heightfield can be on a static or kinematic body, but not on a dynamic one"
    )]
    ImmovableShape,
    /// A shape that is not convex was given to be cast.
    #[error("only a convex shape that can move can be cast")]
    ConcaveCast,
    /// A body that is not kinematic was given a target.
    #[error("only a kinematic body can have a target")]
    NotKinematic,
    /// A static body was given a velocity.
    #[error("a static body cannot have a velocity; make it kinematic")]
    StaticVelocity,
    /// A body has no usable inertia about some axis.
    #[error(
        "the body has no usable inertia: it is too thin for its length, or its given tensor is not positive definite"
    )]
    Inertia,
    /// A body is not a character.
    #[error("body {0:?} is not a character")]
    NotCharacter(BodyId),
    /// A body is not a vehicle.
    #[error("body {0:?} is not a vehicle")]
    NotVehicle(BodyId),
    /// A character's body was to be given a kind, a velocity, a target, wheels or other solid shapes.
    #[error("the body is a character, which alone decides its shape and how it moves")]
    CharacterBody,
    /// A ragdoll's description names a bone that the skeleton does not have.
    #[error("the skeleton has no bone named {0:?}")]
    UnknownBone(String),
    /// Values that must go together do not.
    #[error("{0}")]
    Mismatch(&'static str),
    /// One part of a template or a skeleton is wrong.
    #[error("{kind} {index}: {cause}")]
    Part {
        /// `body`, `joint`, `vehicle` or `bone`.
        kind: &'static str,
        /// Its place among those, from zero.
        index: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A count is above its limit.
    #[error(transparent)]
    OverLimit(#[from] LimitError),
    /// A saved file is not whole, or not of this kind.
    #[error(transparent)]
    File(#[from] FileError),
    /// [`World::validate`](crate::World::validate) found a fault: in a saved file, or else a bug
    /// in this crate.
    #[error("the world is inconsistent: {0}")]
    Inconsistent(&'static str),
}

impl Error {
    pub(crate) const TOO_MANY_COLLIDERS: Self =
        Self::OverLimit(LimitError::new("colliders", MAX_BODIES as usize));

    pub(crate) fn in_part(self, kind: &'static str, index: usize) -> Self {
        Self::Part {
            kind,
            index,
            cause: Box::new(self),
        }
    }
}
