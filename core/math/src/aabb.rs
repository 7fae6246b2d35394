//! Axis-aligned boxes.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::{DVec3, Vec3};

/// An axis-aligned box. Its faces belong to it, so boxes that touch overlap.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing. Its union with any box is that box.
    pub const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    /// The box between two corners.
    #[inline]
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self {
            min: min.into(),
            max: max.into(),
        }
    }

    /// The box that reaches `half_extents` each way from `center`.
    #[inline]
    pub fn from_center(center: impl Into<Vec3>, half_extents: impl Into<Vec3>) -> Self {
        let (center, half_extents) = (center.into(), half_extents.into());
        Self::new(center - half_extents, center + half_extents)
    }

    /// The smallest box that holds all the points.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |bounds, point| bounds.with_point(point.into()))
    }

    /// A box that holds everything between two world positions: it is rounded outward.
    #[inline]
    pub fn enclosing(min: DVec3, max: DVec3) -> Self {
        // Narrowing errs by at most half a unit in the last place; this moves by at least one.
        let step = |corner: Vec3| corner.abs() * f32::EPSILON + f32::MIN_POSITIVE;
        let (min, max) = (min.as_vec3(), max.as_vec3());
        Self::new(min - step(min), max + step(max))
    }

    /// This box, taken as relative to `origin`, in world coordinates and rounded outward.
    #[inline]
    #[must_use]
    pub fn placed_at(&self, origin: DVec3) -> Self {
        Self::enclosing(origin + self.min.as_dvec3(), origin + self.max.as_dvec3())
    }

    /// Whether the corners are finite and in order. A flat box is valid.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.min.is_finite() && self.max.is_finite() && self.min.cmple(self.max).all()
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The length along each axis.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Half the surface area: the measure of the surface area heuristic.
    #[inline]
    pub fn half_area(&self) -> f32 {
        let size = self.size();
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// What lies in both, or `None` if they are apart.
    #[inline]
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.overlaps(other)
            .then(|| Self::new(self.min.max(other.min), self.max.min(other.max)))
    }

    /// The smallest box that holds this one and `point`.
    #[inline]
    #[must_use]
    pub fn with_point(&self, point: Vec3) -> Self {
        Self::new(self.min.min(point), self.max.max(point))
    }

    /// This box with every face moved out by `margin`.
    #[inline]
    #[must_use]
    pub fn grown(&self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The box that this one covers while it moves by `travel`.
    #[inline]
    #[must_use]
    pub fn swept(&self, travel: Vec3) -> Self {
        Self::new(
            self.min + travel.min(Vec3::ZERO),
            self.max + travel.max(Vec3::ZERO),
        )
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether all of `other` lies in this box.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// The point of the box that is nearest to `point`.
    #[inline]
    pub fn nearest_point(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    /// The eight corners. Bits 0, 1 and 2 of the index pick the upper face on X, Y and Z.
    pub fn corners(&self) -> [Vec3; 8] {
        core::array::from_fn(|index| {
            let upper = glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            Vec3::select(upper, self.max, self.min)
        })
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}
