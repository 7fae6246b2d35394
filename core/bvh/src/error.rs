//! Why a call was refused. A refused call changes nothing.

use sinew_state::HandleError;

use crate::{MAX_COORDINATE, MAX_DEPTH, MAX_PLANES};

/// Why a static tree could not be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The vertex with this index, which a triangle uses, is NaN or out of range.
    #[error("vertex {0} has a coordinate that is NaN or beyond ±{MAX_COORDINATE:e}")]
    Vertex(u32),
    /// The triangle or box with this index is NaN or out of range, or the box is inside out.
    #[error("primitive {0} is NaN, inside out or beyond ±{MAX_COORDINATE:e}")]
    Primitive(u32),
    /// A triangle names a vertex that is not there.
    #[error("triangle {triangle} names vertex {vertex}, but there are only {vertices}")]
    Index {
        /// The triangle's index.
        triangle: u32,
        /// The index that it gives.
        vertex: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// There are too many primitives.
    #[error("{count} primitives are more than the limit of {limit}")]
    TooMany {
        /// How many were given.
        count: usize,
        /// How many the build method takes.
        limit: usize,
    },
}

/// Why a [`DynamicTree`](crate::DynamicTree) refused a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LeafError {
    /// The leaf was removed, or the tree is full.
    #[error(transparent)]
    Handle(#[from] HandleError),
    /// The box is NaN, inside out or out of range.
    #[error("a leaf's box is NaN, inside out or beyond ±{MAX_COORDINATE:e}")]
    Bounds,
    /// The margin is NaN or negative.
    #[error("a leaf's margin is NaN or negative")]
    Margin,
}

/// Why a query makes no sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// A ray's origin, a centre or a point is NaN or out of range.
    #[error("the query's position is NaN or beyond ±{MAX_COORDINATE:e}")]
    Position,
    /// A ray's direction is NaN, zero, or absurdly short or long.
    #[error("the ray's direction is NaN, or its length is not between 1e-12 and 1e12")]
    Direction,
    /// A greatest distance or a radius is NaN or negative.
    #[error("the query's distance or radius is NaN or negative")]
    Distance,
    /// A swept box or its travel is NaN or out of range, or the box is inside out.
    #[error("the swept box or its travel is NaN, inside out or beyond ±{MAX_COORDINATE:e}")]
    Sweep,
    /// The plane with this index is NaN or out of range, or has no normal.
    #[error("plane {0} is NaN, out of range or without a normal")]
    Plane(usize),
    /// A convex volume has too many planes.
    #[error("a convex volume has at most {MAX_PLANES} planes")]
    TooManyPlanes,
    /// A frustum's angle, aspect or depths enclose nothing.
    #[error("a frustum needs an angle between 0 and π, a positive aspect, and 0 ≤ near < far")]
    Frustum,
}

/// What a validator found wrong with a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// A link leads outside the tree.
    #[error("link {0:#x} leads outside the tree")]
    Dangling(u32),
    /// The node with this index has two parents, or is its own ancestor.
    #[error("node {0} is reached twice")]
    Shared(u32),
    /// The tree is deeper than [`MAX_DEPTH`].
    #[error("the tree is deeper than the limit of {MAX_DEPTH}")]
    TooDeep,
    /// The box around the whole tree is NaN, inside out or out of range.
    #[error("the tree's bounds are NaN, inside out or out of range")]
    Bounds,
    /// The primitive with this index is NaN, or sticks out of a box above it.
    #[error("primitive {0} is NaN, or not inside every box above it")]
    NotContained(u32),
    /// The primitive with this index is in two leaves, or not where the tree's table says.
    #[error("primitive {0} is not in exactly the one place that is recorded for it")]
    Misplaced(u32),
    /// The leaves do not hold as many primitives as the tree has.
    #[error("the leaves hold {found} primitives, not {expected}")]
    Count {
        /// How many the leaves hold.
        found: usize,
        /// How many the tree has.
        expected: usize,
    },
    /// The dynamic tree's node with this index has a wrong parent, level, fill or box.
    #[error("node {0} has a wrong parent, level, fill or box")]
    Bookkeeping(u32),
}

/// Why bytes are not a saved tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They do not begin as a saved tree does.
    #[error("these bytes are not a saved tree")]
    NotATree,
    /// They were saved in a version that this release does not know.
    #[error("the tree was saved in format version {0}, which this release does not know")]
    Version(u32),
    /// They hold boxes and triangles were asked for, or the reverse.
    #[error("the saved tree holds another kind of primitive")]
    Primitive,
    /// The header names an unknown node format, or counts beyond the limits.
    #[error("the saved tree's header is corrupt")]
    Header,
    /// They are cut short, or go on after the tree.
    #[error("the saved tree should be {expected} bytes long, but is {found}")]
    Length {
        /// How many bytes were given.
        found: u64,
        /// How many the header calls for.
        expected: u64,
    },
    /// The tree in them is not sound.
    #[error("the saved tree is corrupt: {0}")]
    Corrupt(#[from] Flaw),
}
