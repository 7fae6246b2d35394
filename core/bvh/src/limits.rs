//! The limits on what trees hold and on what they are asked.

use sinew_math::{Aabb, Vec3};

/// No coordinate of a primitive, a ray or a sweep may be further from zero.
///
/// Within it, no intermediate value overflows, so no query makes a NaN.
pub const MAX_COORDINATE: f32 = 1e12;

/// The most primitives in a static tree.
pub const MAX_PRIMITIVES: usize = 1 << 25;

/// The most primitives in one leaf of a static tree.
pub const MAX_LEAF_SIZE: usize = 63;

/// The most nodes on the way from the root to any leaf, whatever the input.
pub const MAX_DEPTH: usize = 64;

/// The most planes in a [`ConvexVolume`](crate::ConvexVolume).
pub const MAX_PLANES: usize = 32;

/// Whether no coordinate is NaN or beyond the limit.
#[inline(always)]
pub fn point_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

/// Whether both corners are in range, and in order.
#[inline(always)]
pub fn box_in_range(bounds: &Aabb) -> bool {
    let limit = Vec3::splat(MAX_COORDINATE);
    (bounds.min.cmpge(-limit) & bounds.min.cmple(bounds.max) & bounds.max.cmple(limit)).all()
}
