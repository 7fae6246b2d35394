//! What the test of one pair of convex pieces works with, and gives back.

use sinew_math::{Mat3, Vec3};

use super::{Manifold, ManifoldPoint};
use crate::segment::Segment;

/// A face's contact is kept unless an edge's is shallower by more than this, in metres: it has
/// more points, and does not flicker.
pub(super) const FACE_TOLERANCE: f32 = 0.001;
/// Squared metres below which a distance has no direction that can be trusted.
pub(super) const NO_DISTANCE: f32 = 1e-10;
/// The squared sine below which two edges are too near parallel to give an axis.
pub(super) const PARALLEL: f32 = 1e-6;

/// A direction along which two pieces are apart by `distance`, or overlap by minus that.
///
/// The true distance is no less.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub distance: f32,
    /// From the first piece toward the second.
    pub normal: Vec3,
}

impl Gap {
    /// Takes another direction if the pieces are further apart along it, and says whether it did.
    #[inline]
    pub fn widen(&mut self, distance: f32, normal: Vec3) -> bool {
        let wider = distance > self.distance;
        if wider {
            *self = Self { distance, normal };
        }
        wider
    }
}

/// Collects the points of one pair that lie within a margin.
#[derive(Clone, Debug)]
pub(crate) struct Patch<const N: usize = 8> {
    pub margin: f32,
    pub points: heapless::Vec<ManifoldPoint, N>,
}

/// A patch with room for the rim of a hull or a cylinder.
pub(super) type WidePatch = Patch<64>;

impl Patch {
    #[inline]
    pub fn new(margin: f32) -> Self {
        Self::with_margin(margin)
    }

    /// Takes the points that `fill` finds, or the best four if they are too many. `fill` gives
    /// their gap.
    #[inline]
    pub(super) fn fill(&mut self, fill: impl FnOnce(&mut WidePatch) -> Gap) -> Gap {
        let mut wide = WidePatch::with_margin(self.margin);
        let gap = fill(&mut wide);
        if wide.points.len() > self.points.capacity() {
            wide.thin(gap.normal);
        }
        let _ = self.points.extend_from_slice(&wide.points);
        gap
    }
}

impl<const N: usize> Patch<N> {
    #[inline]
    pub fn with_margin(margin: f32) -> Self {
        Self {
            margin,
            points: heapless::Vec::new(),
        }
    }

    #[inline]
    pub fn add(&mut self, point: ManifoldPoint) {
        if point.separation <= self.margin {
            // No clipped polygon has more corners than there is room for.
            let _ = self.points.push(point);
        }
    }

    /// Adds a point, and first makes room if there is none, by keeping the best four.
    #[inline]
    pub fn add_thinning(&mut self, point: ManifoldPoint, normal: Vec3) {
        if self.points.is_full() && point.separation <= self.margin {
            self.thin(normal);
        }
        self.add(point);
    }

    fn thin(&mut self, normal: Vec3) {
        let best = Manifold::reduce_rim(normal, &self.points);
        self.points.clear();
        self.points
            .extend(best.iter().flat_map(Manifold::points).copied());
    }

    #[inline]
    pub fn least_separation(&self) -> f32 {
        super::manifold::least_separation(&self.points)
    }
}

/// A convex polygon that is being clipped. Four planes can give a quadrilateral eight corners.
#[derive(Clone, Copy, Debug)]
pub(super) struct Polygon {
    /// Room to spare, and a power of two, so that no index needs a check.
    corners: [Vec3; 16],
    count: usize,
}

impl Polygon {
    #[inline]
    pub fn new<const N: usize>(corners: [Vec3; N]) -> Self {
        let mut polygon = Self {
            corners: [Vec3::ZERO; 16],
            count: N,
        };
        polygon.corners[..N].copy_from_slice(&corners);
        polygon
    }

    /// The face of a box that looks most nearly against `direction`.
    #[inline]
    pub fn box_face_against(
        direction: Vec3,
        center: Vec3,
        axes: &Mat3,
        half_extents: Vec3,
    ) -> Self {
        let local = axes.transpose_mul_vec3(direction);
        let axis = local.abs().max_position();
        let edge = |axis: usize| axes.col(axis % 3) * half_extents[axis % 3];
        let middle = center - edge(axis) * sign(local[axis]);
        let (u, v) = (edge(axis + 1), edge(axis + 2));
        Self::new([
            middle + u + v,
            middle - u + v,
            middle - u - v,
            middle + u - v,
        ])
    }

    #[inline]
    pub fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    /// Keeps the part where `height` is at most zero (Sutherland and Hodgman, 1974).
    #[inline]
    pub fn clip(&mut self, height: impl Fn(Vec3) -> f32) {
        let mut heights = [0.0; 8];
        let mut cut = false;
        for (slot, &corner) in heights.iter_mut().zip(self.corners()) {
            *slot = height(corner);
            cut |= *slot > 0.0;
        }
        if !cut {
            return;
        }
        let old: [Vec3; 8] = core::array::from_fn(|index| self.corners[index]);
        let (mut from, mut kept) = ((self.count - 1) % 8, 0);
        for to in 0..self.count.min(8) {
            if (heights[from] > 0.0) != (heights[to] > 0.0) {
                let share = heights[from] / (heights[from] - heights[to]);
                self.corners[kept % 16] = old[from] + (old[to] - old[from]) * share;
                kept += 1;
            }
            self.corners[kept % 16] = old[to];
            kept += usize::from(heights[to] <= 0.0);
            from = to;
        }
        self.count = kept.min(8);
    }

    /// Keeps the part that lies over a box's two faces across `axis`. The box is at the origin.
    #[inline]
    pub fn clip_to_box(&mut self, axis: usize, half_extents: Vec3) {
        for side in [(axis + 1) % 3, (axis + 2) % 3] {
            let (along, half) = (Vec3::AXES[side], half_extents[side]);
            self.clip(|corner| corner.dot(along) - half);
            self.clip(|corner| -corner.dot(along) - half);
        }
    }
}

/// 1 or -1. Zeros of both signs give 1.
#[inline]
pub(crate) fn sign(value: f32) -> f32 {
    if value < 0.0 { -1.0 } else { 1.0 }
}

/// The edge along `axis` that a box at the origin has furthest in `direction`.
#[inline]
pub(super) fn box_edge(half_extents: Vec3, axis: usize, direction: Vec3) -> Segment {
    let along = Vec3::AXES[axis];
    Segment {
        center: half_extents * direction.map(sign) * (Vec3::ONE - along),
        half: along * half_extents,
    }
}
