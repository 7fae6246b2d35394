//! The flat part of a convex shape that looks a given way.

use core::f32::consts::FRAC_1_SQRT_2;

use sinew_math::Vec3;

use super::{Convex, Core, Frustum, radial};
use crate::contact::{LEVEL, sign};

/// A hull's face with more corners than this is stood in for by this many.
const MAX_CORNERS: usize = 32;
/// The cosine and sine of 14 degrees. A coin's lowest point runs round its rim as it rocks, and
/// corners this far to each side keep it from sinking in during a step, to be pushed out faster.
const ROLL: [f32; 2] = [0.970_296, 0.241_922];

/// The share of a cap's radius that its eight corners cover in every direction.
const INSIDE_OCTAGON: f32 = 0.92;
/// The share beyond which a point is on its rim, as those of an equal cap are.
const INSIDE_RIM: f32 = 0.999;
/// The squared tangent below which a polygon's corner is the tip of a sliver.
const SLIVER: f32 = 1e-4;

/// A convex polygon, a segment or a point. Clipping one face by another at most doubles it.
pub(super) type Outline = heapless::Vec<Vec3, { 2 * MAX_CORNERS }>;

/// Points of a shape's surface that span a face, an edge or a corner.
#[derive(Debug, Default)]
pub(crate) struct Face {
    /// Anticlockwise about the normal.
    pub corners: Outline,
    /// Outward. Zero unless there are three corners or more.
    pub normal: Vec3,
}

impl Convex<'_> {
    /// Fills an empty face with the one that looks most nearly along a unit vector. It has the
    /// furthest point that way, to a tenth of a millimetre.
    #[inline]
    pub fn face(&self, direction: Vec3, face: &mut Face) {
        let local = self.axes.transpose_mul_vec3(direction);
        match self.core {
            Core::Point => face.add([Vec3::ZERO]),
            Core::Segment(half) => face.add([Vec3::Y * half, Vec3::Y * -half]),
            Core::Box(half_extents) => {
                let axis = local.abs().max_position();
                face.normal = Vec3::AXES[axis] * sign(local[axis]);
                let middle = face.normal * half_extents;
                let u = Vec3::AXES[(axis + 1) % 3] * half_extents * sign(local[axis]);
                let v = Vec3::AXES[(axis + 2) % 3] * half_extents;
                face.add([
                    middle + u + v,
                    middle - u + v,
                    middle - u - v,
                    middle + u - v,
                ]);
            }
            Core::Frustum(frustum) => face.of_frustum(&frustum, local),
            Core::Hull(hull) => {
                face.normal =
                    hull.face_along(local, MAX_CORNERS, |corner| _ = face.corners.push(corner));
            }
            Core::Triangle(&[a, b, c]) => {
                let normal = (b - a).cross(c - a).normalize_or_zero();
                face.normal = normal * sign(normal.dot(local));
                face.add(if normal.dot(local) < 0.0 {
                    [a, c, b]
                } else {
                    [a, b, c]
                });
            }
        }
        face.normal = self.axes * face.normal;
        let origin = self.origin + direction * self.radius;
        for corner in &mut face.corners {
            *corner = self.axes * *corner + origin;
        }
    }

    /// Gives a round cap more corners on its rim, to reach under those of `other` that are over it.
    /// Its own eight leave out a tenth of it, which on a wide disc is room for a crate.
    #[inline]
    pub fn widen_cap(&self, cap: &mut Face, other: &Face) {
        let (Core::Frustum(_), Some(&some)) = (self.core, cap.corners.get(2)) else {
            return;
        };
        let up = cap.normal;
        let middle = self.origin + up * up.dot(some - self.origin);
        let radius = some.distance(middle);
        for &corner in &other.corners {
            let outward = (corner - middle).reject_from_normalized(up);
            let (reach, count) = (outward.length(), cap.corners.len());
            let is_beyond = |&to: &usize| {
                let from = cap.corners[(to + count - 1) % count];
                (cap.corners[to] - from).cross(up).dot(corner - from) > 0.0
            };
            if (INSIDE_OCTAGON * radius..INSIDE_RIM * radius).contains(&reach)
                && count < MAX_CORNERS
                && let Some(place) = (0..count).find(is_beyond)
            {
                let _ = cap
                    .corners
                    .insert(place, middle + outward * (radius / reach));
            }
        }
    }
}

impl Face {
    #[inline]
    fn add<const N: usize>(&mut self, corners: [Vec3; N]) {
        let _ = self.corners.extend_from_slice(&corners);
    }

    fn of_frustum(&mut self, frustum: &Frustum, direction: Vec3) {
        let (outward, tilt) = radial(direction);
        let (out, up) = frustum.side_normal();
        let end = sign(direction.y);
        let radius = if end > 0.0 {
            frustum.top
        } else {
            frustum.bottom
        };
        let half = Vec3::Y * frustum.half_height;
        if radius == 0.0 || out * tilt + up * direction.y > direction.y.abs() {
            return self.add([
                outward * frustum.top + half,
                outward * frustum.bottom - half,
            ]);
        }
        // A level cap keeps its corners where they are on the shape, so that it can stand still. A
        // tilted one has a corner at the rim's furthest point, so that it can roll.
        let is_tilted = 2.0 * tilt * radius > LEVEL;
        let u = if is_tilted { outward } else { Vec3::X } * radius;
        self.normal = Vec3::Y * end;
        let v = self.normal.cross(u);
        let (p, q) = ((u + v) * FRAC_1_SQRT_2, (v - u) * FRAC_1_SQRT_2);
        let middle = half * end;
        self.add([
            middle + p,
            middle + v,
            middle + q,
            middle - u,
            middle - p,
            middle - v,
            middle - q,
        ]);
        if is_tilted {
            let (near, aside) = (middle + u * ROLL[0], v * ROLL[1]);
            self.add([near - aside, middle + u, near + aside]);
        } else {
            self.add([middle + u]);
        }
    }

    /// Keeps the part that lies over or under a polygon, as seen along `direction`, about which the
    /// polygon runs anticlockwise.
    #[inline]
    pub fn clip_to(&mut self, polygon: &[Vec3], direction: Vec3) {
        let &[.., before, mut from] = polygon else {
            return;
        };
        let mut last = (from - before).cross(direction);
        for &to in polygon {
            let outward = (to - from).cross(direction);
            self.clip_leniently(from, outward);
            // The room that a sliver's two long edges leave would reach far beyond its tip.
            let along = last.dot(outward);
            if along < 0.0 && last.cross(outward).length_squared() < SLIVER * along * along {
                self.clip_leniently(from, outward.cross(direction));
            }
            (from, last) = (to, outward);
        }
    }

    /// Keeps the part behind a plane, and a little more: right over an edge, rounding must not
    /// leave both of its faces without a point.
    #[inline]
    fn clip_leniently(&mut self, on: Vec3, outward: Vec3) {
        let rounding =
            (2e-6 + 2.0 * f32::EPSILON * on.abs().element_sum()) * outward.abs().element_sum();
        let height = |corner: Vec3| outward.dot(corner - on) - rounding;
        if self.corners.iter().any(|&corner| height(corner) > 0.0) {
            self.clip(height);
        }
    }

    /// Keeps the part where `height` is at most zero (Sutherland and Hodgman, 1974).
    #[inline]
    pub fn clip(&mut self, height: impl Fn(Vec3) -> f32) {
        let mut old = Outline::new();
        let _ = old.extend_from_slice(&self.corners);
        self.corners.clear();
        let Some(mut from) = old.last().map(|&last| (last, height(last))) else {
            return;
        };
        for (index, &corner) in old.iter().enumerate() {
            let to = (corner, height(corner));
            // A segment has one edge, not two.
            if (from.1 > 0.0) != (to.1 > 0.0) && (index > 0 || old.len() > 2) {
                let _ = self
                    .corners
                    .push(from.0 + (to.0 - from.0) * (from.1 / (from.1 - to.1)));
            }
            if to.1 <= 0.0 {
                let _ = self.corners.push(corner);
            }
            from = to;
        }
    }
}
