//! Rays.

use sinew_math::simd::{Simd, f32x8};
use sinew_math::{Aabb, Ray, Vec3};

use super::walk::{Probe, shorten, walk};
use super::{Hierarchy, Pack, Rows, Slabs, Task};

use crate::{MAX_COORDINATE, Primitive, QueryError};

/// A primitive that a ray or a swept box meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<P> {
    /// How far along it is met, in lengths of the ray's direction or of the box's travel.
    pub distance: f32,
    /// Its index in what the tree was built from, or the value of a dynamic tree's leaf.
    pub index: u32,
    /// The primitive, as it was given.
    pub primitive: P,
}

impl<P> Hit<P> {
    /// Keeps the nearer of this and `best`, or of two as near, the one with the lower index.
    /// This one must be no further.
    #[inline(always)]
    pub(super) fn offer(self, best: &mut Option<Self>) {
        match best {
            Some(best) if best.distance == self.distance && best.index <= self.index => {}
            _ => *best = Some(self),
        }
    }
}

/// Shows each hit of a ray to a visitor, which gives the new length of the ray.
pub struct Cast<'a, V, const ORDERED: bool> {
    ray: &'a Ray,
    visit: V,
}

impl<'a, V, const ORDERED: bool> Cast<'a, V, ORDERED> {
    #[inline(always)]
    pub fn new(ray: &'a Ray, visit: V) -> Result<Self, QueryError> {
        // Sizes compare as their bits do, and a NaN has the greatest bits of all.
        let size = |vector: Vec3| {
            let [x, y, z] = vector.abs().to_array();
            x.to_bits().max(y.to_bits()).max(z.to_bits())
        };
        let (least, most) = ((1.0 / MAX_COORDINATE).to_bits(), MAX_COORDINATE.to_bits());
        if size(ray.origin) > most {
            Err(QueryError::Position)
        } else if !(least..=most).contains(&size(ray.direction)) {
            Err(QueryError::Direction)
        } else if ray.max_distance >= 0.0 {
            Ok(Self { ray, visit })
        } else {
            Err(QueryError::Distance)
        }
    }
}

impl<P: Primitive, V: FnMut(Hit<P>) -> f32, const ORDERED: bool> Task<P> for Cast<'_, V, ORDERED> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, H: Hierarchy<Primitive = P>>(self, simd: S, tree: H) {
        let Self { ray, visit } = self;
        let start = Aabb::new(ray.origin, ray.origin);
        let mut probe = RayProbe::<S, P, V, ORDERED> {
            slabs: Slabs::new(simd, &start, ray.direction, &tree.bounds()),
            aim: P::aim(ray),
            visit,
        };
        walk(simd, tree, &mut probe, ray.max_distance);
    }
}

struct RayProbe<S: Simd, P: Primitive, V, const ORDERED: bool> {
    slabs: Slabs<S>,
    aim: P::Aim,
    visit: V,
}

impl<S: Simd, P: Primitive, V: FnMut(Hit<P>) -> f32, const ORDERED: bool> Probe<S>
    for RayProbe<S, P, V, ORDERED>
{
    const ORDERED: bool = ORDERED;

    #[inline(always)]
    fn enter(&self, simd: S, boxes: impl Rows, limit: f32) -> (u32, f32x8<S>) {
        self.slabs.enter(simd, boxes, limit)
    }

    #[inline(always)]
    fn visit(&mut self, simd: S, pack: impl Pack, mut limit: f32) -> f32 {
        P::meet_ray(
            simd,
            &self.aim,
            &self.slabs,
            pack,
            limit,
            #[inline(always)]
            |lane, distance| {
                if distance <= limit {
                    let hit = Hit {
                        distance,
                        index: pack.index(lane),
                        primitive: pack.primitive(lane),
                    };
                    limit = shorten(limit, (self.visit)(hit));
                }
            },
        );
        limit
    }
}
