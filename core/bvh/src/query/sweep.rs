//! Boxes that move in a straight line.

use core::marker::PhantomData;

use sinew_math::simd::{Simd, f32x8};
use sinew_math::{Aabb, Vec3};

use super::walk::{Probe, shorten, walk};
use super::{Boxes, Hierarchy, Hit, LaneSet, Pack, Rows, Slabs, Task};
use crate::limits::{box_in_range, point_in_range};
use crate::{Primitive, QueryError};

/// Shows each hit of a moving box to a visitor, which gives the new length of the sweep.
pub struct Sweep<V> {
    moving: Aabb,
    travel: Vec3,
    visit: V,
}

impl<V> Sweep<V> {
    #[inline]
    pub fn new(moving: Aabb, travel: Vec3, visit: V) -> Result<Self, QueryError> {
        if !box_in_range(&moving) || !point_in_range(travel) {
            return Err(QueryError::Sweep);
        }
        Ok(Self {
            moving,
            travel,
            visit,
        })
    }
}

impl<P: Primitive, V: FnMut(Hit<P>) -> f32> Task<P> for Sweep<V> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, H: Hierarchy<Primitive = P>>(self, simd: S, tree: H) {
        let mut probe = SweepProbe {
            slabs: Slabs::new(simd, &self.moving, self.travel, &tree.bounds()),
            sweep: self,
            primitive: PhantomData,
        };
        walk(simd, tree, &mut probe, 1.0);
    }
}

struct SweepProbe<S: Simd, P, V> {
    slabs: Slabs<S>,
    sweep: Sweep<V>,
    primitive: PhantomData<P>,
}

impl<S: Simd, P: Primitive, V: FnMut(Hit<P>) -> f32> Probe<S> for SweepProbe<S, P, V> {
    const ORDERED: bool = true;

    #[inline(always)]
    fn enter(&self, simd: S, boxes: impl Rows, limit: f32) -> (u32, f32x8<S>) {
        self.slabs.enter(simd, boxes, limit)
    }

    #[inline(always)]
    fn visit(&mut self, simd: S, pack: impl Pack, mut limit: f32) -> f32 {
        let (candidates, _) = self.slabs.enter(simd, &P::enclosures(simd, pack), limit);
        let mut lanes = LaneSet(candidates & pack.filled(simd));
        while let Some(lane) = lanes.pop() {
            let primitive: P = pack.primitive(lane);
            if let Some(distance) = primitive.sweep_fraction(&self.sweep.moving, self.sweep.travel)
                && distance <= limit
            {
                let hit = Hit {
                    distance,
                    index: pack.index(lane),
                    primitive,
                };
                limit = shorten(limit, (self.sweep.visit)(hit));
            }
        }
        limit
    }
}

impl<T: Simd> Rows for &Boxes<T> {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        use sinew_math::simd::prelude::*;
        f32x8::load_array(simd, self.0[row].to_array())
    }
}
