//! Why a shape is refused, and the checks that several kinds share.

use sinew_math::Vec3;

use super::{
    MAX_HEIGHTFIELD_SIDE, MAX_HULL_POINTS, MAX_HULL_VERTICES, MAX_SCALE, MAX_SIZE, MIN_SCALE,
    Surface,
};

/// Why a shape was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A length is out of range, or NaN.
    #[error("{name} must be from {least} to {MAX_SIZE} m, not {value}")]
    Size {
        /// Which length.
        name: &'static str,
        /// What it was.
        value: f32,
        /// The least that it may be.
        least: f32,
    },
    /// The origin of a mesh or a heightfield is not finite.
    #[error("the shape's origin is not finite")]
    Origin,
    /// Vertices lie too far from the shape's origin.
    #[error("the shape reaches {0} m from its origin, and the limit is {MAX_SIZE} m")]
    Reach(f32),
    /// A mesh's triangles are not usable.
    #[error(transparent)]
    Triangles(#[from] sinew_bvh::BuildError),
    /// The point of a hull, or the height of a field, with this index is NaN or out of range.
    #[error("point {0} has a coordinate that is NaN or beyond ±{MAX_SIZE} m")]
    Point(usize),
    /// A hull's points hold no volume.
    #[error("a hull needs four points that are not in one plane")]
    Flat,
    /// A hull was given this many points, which is too many.
    #[error("a hull is made from at most {MAX_HULL_POINTS} points, not {0}")]
    HullPoints(usize),
    /// A hull would have too many vertices.
    #[error("the hull has more than {MAX_HULL_VERTICES} vertices: use `ConvexHull::simplified`")]
    HullVertices,
    /// A heightfield has too few or too many columns or rows.
    #[error("a heightfield has from 2 to {MAX_HEIGHTFIELD_SIDE} samples a side, not {0:?}")]
    Grid([u32; 2]),
    /// A list is too long or too short.
    #[error("{found} {what} were given, and {expected} are needed")]
    Count {
        /// What it lists.
        what: &'static str,
        /// How long it is.
        found: usize,
        /// How long it must be.
        expected: usize,
    },
    /// A factor is zero, NaN or out of range, alone or with those before it.
    #[error("each factor of a scale must be from ±{MIN_SCALE} to ±{MAX_SCALE}, not {0}")]
    Scale(Vec3),
    /// A plane was mirrored along Y.
    #[error("a plane cannot be mirrored along Y: turn it over instead")]
    MirroredPlane,
}

pub(super) fn check_size(name: &'static str, value: f32, least: f32) -> Result<(), ShapeError> {
    if (least..=MAX_SIZE).contains(&value) {
        Ok(())
    } else {
        Err(ShapeError::Size { name, value, least })
    }
}

pub(super) fn check_count(
    name: &'static str,
    given: usize,
    needed: usize,
) -> Result<(), ShapeError> {
    if given == needed {
        Ok(())
    } else {
        Err(ShapeError::Count {
            what: name,
            found: given,
            expected: needed,
        })
    }
}

pub(super) fn check_place(surface: Surface<'_>) -> Result<(), ShapeError> {
    let bounds = surface.local_bounds();
    let reach = bounds.max.max(-bounds.min).max_element();
    if !surface.origin().is_finite() {
        Err(ShapeError::Origin)
    } else if reach > MAX_SIZE {
        Err(ShapeError::Reach(reach))
    } else {
        Ok(())
    }
}
