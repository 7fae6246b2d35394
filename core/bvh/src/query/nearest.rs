//! The nearest point.

use sinew_math::simd::{Simd, f32x8, prelude::*};
use sinew_math::{Vec3, sqrt};

use super::walk::{Probe, walk};
use super::{Boxes, Hierarchy, LaneSet, Pack, Rows, Task, lanes_of};
use crate::limits::point_in_range;
use crate::{Primitive, QueryError};

/// The point in a tree that is nearest to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest<P> {
    /// The point, on the triangle or in the box.
    pub point: Vec3,
    /// How far away it is.
    pub distance: f32,
    /// The primitive's index in what the tree was built from, or the value of a dynamic leaf.
    pub index: u32,
    /// The primitive, as it was given.
    pub primitive: P,
}

/// Its keys, and the distance of its best find, are squared distances.
pub struct Search<P, F> {
    point: Vec3,
    max_distance: f32,
    filter: F,
    best: Option<Nearest<P>>,
}

impl<P, F> Search<P, F> {
    #[inline]
    pub fn new(point: Vec3, max_distance: f32, filter: F) -> Result<Self, QueryError> {
        if !point_in_range(point) {
            return Err(QueryError::Position);
        }
        let search = Self {
            point,
            max_distance,
            filter,
            best: None,
        };
        (max_distance >= 0.0)
            .then_some(search)
            .ok_or(QueryError::Distance)
    }
}

impl<P: Primitive, F: FnMut(u32, &P) -> bool> Task<P> for Search<P, F> {
    type Output = Option<Nearest<P>>;

    #[inline(always)]
    fn run<S: Simd, H: Hierarchy<Primitive = P>>(mut self, simd: S, tree: H) -> Self::Output {
        // A little more, so that a point whose distance rounds to the greatest is still found.
        let reach = self.max_distance * (1.0 + 2.0 * f32::EPSILON);
        walk(simd, tree, &mut self, reach * reach);
        let mut best = self.best?;
        best.distance = sqrt(best.distance);
        (best.distance <= self.max_distance).then_some(best)
    }
}

impl<S: Simd, P: Primitive, F: FnMut(u32, &P) -> bool> Probe<S> for Search<P, F> {
    const ORDERED: bool = true;

    #[inline(always)]
    fn enter(&self, simd: S, boxes: impl Rows, limit: f32) -> (u32, f32x8<S>) {
        let keys = Boxes::load(simd, boxes).distances_squared(simd, self.point);
        (lanes_of::<S>(keys.simd_le(limit)), keys)
    }

    #[inline(always)]
    fn visit(&mut self, simd: S, pack: impl Pack, mut limit: f32) -> f32 {
        let keys = P::enclosures(simd, pack).distances_squared(simd, self.point);
        let mut lanes = LaneSet(pack.filled(simd));
        while let Some(lane) = lanes.pop() {
            if keys[lane] > limit {
                continue;
            }
            let (index, primitive): (_, P) = (pack.index(lane), pack.primitive(lane));
            let point = primitive.closest_to(self.point);
            let distance = point.distance_squared(self.point);
            let wins_tie = self.best.is_none_or(|best| index < best.index);
            if (distance < limit || (distance == limit && wins_tie))
                && (self.filter)(index, &primitive)
            {
                limit = distance;
                self.best = Some(Nearest {
                    point,
                    distance,
                    index,
                    primitive,
                });
            }
        }
        limit
    }
}
