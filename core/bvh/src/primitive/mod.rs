//! What a tree holds, and the exact tests on one of them.
//!
//! These tests alone decide what a query finds. They use no fused or approximate operation, so
//! they give the same bits everywhere.

mod boxes;
mod separation;
mod triangle;
mod watertight;

use core::fmt::Debug;

use sinew_math::simd::Simd;
use sinew_math::{Aabb, Ray, Vec3};

pub use triangle::Triangle;

use crate::query::{Boxes, Pack, Rows, Slabs};
use crate::{ConvexVolume, Region};

/// What a tree can hold: a [`Triangle`] or an [`Aabb`]. It cannot be implemented elsewhere.
///
/// For shapes of your own, put their boxes in the tree and test the shapes in the visitor.
pub trait Primitive: Exact + Copy + Debug + PartialEq + Send + Sync + 'static {}

/// The storage of a primitive, and its tests.
pub trait Exact: Sized {
    /// How many floats it is made of. A pack has a row for each.
    const ROWS: usize;

    /// What is worked out once for each ray.
    type Aim;

    fn from_rows(value: impl Fn(usize) -> f32) -> Self;

    fn row(&self, row: usize) -> f32;

    fn enclosure(&self) -> Aabb;

    /// The [`enclosure`](Self::enclosure) of each primitive in a pack.
    fn enclosures<S: Simd>(simd: S, pack: impl Rows) -> Boxes<S>;

    fn in_range(&self) -> bool;

    fn aim(ray: &Ray) -> Self::Aim;

    /// Shows `hit` the lane and the distance of each primitive that the ray meets. Those beyond
    /// `limit` may be left out.
    fn meet_ray<S: Simd>(
        simd: S,
        aim: &Self::Aim,
        slabs: &Slabs<S>,
        pack: impl Pack,
        limit: f32,
        hit: impl FnMut(usize, f32),
    );

    /// The share of `travel` after which `moving` first touches it.
    fn sweep_fraction(&self, moving: &Aabb, travel: Vec3) -> Option<f32>;

    fn closest_to(&self, point: Vec3) -> Vec3;

    fn is_in(&self, region: &impl Region) -> bool;

    /// The bounds of the part of it that lies in `volume`.
    fn clipped(&self, volume: &ConvexVolume) -> Option<Aabb>;
}
