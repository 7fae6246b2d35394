//! Up to four points of the difference of two shapes, and their nearest point to zero.
//!
//! The shapes' points are `f32`. Their differences and all that follows are `f64`, which is as fast
//! in scalar code, and keeps a pebble on a wide floor exact.

use sinew_math::{DVec3, Vec3, clamp};

use super::Convex;

/// A point of each core.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corner {
    /// The second's point, less the first's.
    pub between: DVec3,
    pub on_first: Vec3,
}

impl Corner {
    /// The points that decide the gap along a unit vector from `a` to `b`.
    #[inline]
    pub fn facing(a: &Convex<'_>, b: &Convex<'_>, direction: DVec3) -> Self {
        let direction = direction.as_vec3();
        let on_first = a.support(direction);
        Self {
            between: b.support(-direction).as_dvec3() - on_first.as_dvec3(),
            on_first,
        }
    }

    /// How far rounding can have moved it.
    #[inline]
    pub fn rounding(&self) -> f64 {
        5e-7 + 1.5e-7 * self.between.abs().element_sum()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Simplex {
    pub corners: [Corner; 4],
    pub count: usize,
    weights: [f64; 3],
}

/// A point of a triangle, and the weight of each corner in it.
pub(super) type Blend = (DVec3, [f64; 3]);

impl Simplex {
    /// Adds a corner, and keeps those that the nearest point to zero needs. Gives that point, which
    /// is zero if four corners surround it.
    #[inline]
    pub fn add(&mut self, corner: Corner) -> DVec3 {
        let [a, b, c, _] = self.corners;
        let new = corner.between;
        let (kept, (nearest, weights)) = match self.count {
            0 => ([corner; 3], (new, [1.0, 0.0, 0.0])),
            1 => {
                let (point, share) = on_segment(new, a.between);
                ([corner, a, a], (point, [1.0 - share, share, 0.0]))
            }
            2 => ([corner, a, b], on_triangle(new, a.between, b.between)),
            _ => {
                // Only a face with the new corner can be nearer than the old triangle.
                let (mut best, mut least) = (None, f64::INFINITY);
                for [p, q, inner] in [[a, b, c], [b, c, a], [c, a, b]] {
                    let normal = (p.between - new).cross(q.between - new);
                    if normal.dot(new) * normal.dot(inner.between - new) >= 0.0 {
                        let blend = on_triangle(new, p.between, q.between);
                        if blend.0.length_squared() < least {
                            (best, least) =
                                (Some(([corner, p, q], blend)), blend.0.length_squared());
                        }
                    }
                }
                let Some(best) = best else {
                    (self.corners[3], self.count) = (corner, 4);
                    return DVec3::ZERO;
                };
                best
            }
        };
        self.count = 0;
        for (corner, weight) in kept.into_iter().zip(weights) {
            (self.corners[self.count % 4], self.weights[self.count % 3]) = (corner, weight);
            self.count += usize::from(weight > 0.0);
        }
        nearest
    }

    /// The first core's part of the last nearest point.
    #[inline]
    pub fn on_first(&self) -> Vec3 {
        blend(&self.corners[..self.count.min(3)], self.weights)
    }
}

#[inline]
pub(super) fn blend(corners: &[Corner], weights: [f64; 3]) -> Vec3 {
    let parts = corners.iter().zip(weights);
    parts
        .fold(DVec3::ZERO, |sum, (corner, weight)| {
            sum + corner.on_first.as_dvec3() * weight
        })
        .as_vec3()
}

#[inline]
fn on_segment(from: DVec3, to: DVec3) -> (DVec3, f64) {
    let along = to - from;
    // No length gives NaN, which `clamp` turns into the start.
    let share = clamp(-from.dot(along) / along.length_squared(), 0.0, 1.0);
    (from + along * share, share)
}

#[inline]
pub(super) fn on_triangle(a: DVec3, b: DVec3, c: DVec3) -> Blend {
    let normal = (b - a).cross(c - a);
    let areas = [
        b.cross(c - b).dot(normal),
        c.cross(a - c).dot(normal),
        a.cross(b - a).dot(normal),
    ];
    let square = normal.length_squared();
    let is_sliver = square <= 1e-20 * (b - a).length_squared() * (c - a).length_squared();
    if !is_sliver && areas.iter().all(|&area| area > 0.0) {
        let scale = 1.0 / square;
        return (
            normal * (normal.dot(a) * scale),
            (DVec3::from(areas) * scale).into(),
        );
    }
    let (mut best, mut least) = ((a, [1.0, 0.0, 0.0]), f64::INFINITY);
    for (across, from, to) in [(2, a, b), (1, c, a), (0, b, c)] {
        if is_sliver || areas[across] <= 0.0 {
            let (point, share) = on_segment(from, to);
            if point.length_squared() < least {
                let mut weights = [0.0; 3];
                (weights[(across + 1) % 3], weights[(across + 2) % 3]) = (1.0 - share, share);
                (best, least) = ((point, weights), point.length_squared());
            }
        }
    }
    best
}
