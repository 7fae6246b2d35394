//! The bounds of what is left of a triangle or a box inside some planes.

use sinew_math::{Aabb, DVec3, Vec3};

use crate::{MAX_PLANES, Plane, Triangle};

/// A convex polygon gains at most one corner from each plane. The rest is room for rounding.
type Polygon = heapless::Vec<DVec3, { 2 * MAX_PLANES }>;

/// The inside of a plane, in `f64`.
#[derive(Clone, Copy, Debug)]
pub struct HalfSpace {
    normal: DVec3,
    offset: f64,
}

impl From<&Plane> for HalfSpace {
    fn from(plane: &Plane) -> Self {
        Self {
            normal: plane.normal.as_dvec3(),
            offset: f64::from(plane.offset),
        }
    }
}

impl HalfSpace {
    /// Positive outside.
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// One step of Sutherland and Hodgman's clipping.
    fn cut(&self, polygon: &mut Polygon) {
        if polygon.iter().all(|&corner| self.height(corner) <= 0.0) {
            return;
        }
        let whole = core::mem::take(polygon);
        let mut from = whole[whole.len() - 1];
        for &to in &whole {
            let (before, after) = (self.height(from), self.height(to));
            if (before < 0.0 && after > 0.0) || (before > 0.0 && after < 0.0) {
                let _ = polygon.push(from + (to - from) * (before / (before - after)));
            }
            if after <= 0.0 {
                let _ = polygon.push(to);
            }
            from = to;
        }
    }
}

pub fn triangle(triangle: &Triangle, planes: &[HalfSpace]) -> Option<Aabb> {
    let corners = triangle.vertices.map(Vec3::as_dvec3);
    settle(&remains(&corners, planes), &triangle.bounds())
}

/// Every corner of the clipped solid lies on a face of the box or on one of the planes, so it is
/// enough to clip each of those by all the others.
pub fn solid(bounds: &Aabb, planes: &[HalfSpace]) -> Option<Aabb> {
    let corners = bounds.corners().map(Vec3::as_dvec3);
    let cuts = |plane: &&HalfSpace| corners.iter().any(|&corner| plane.height(corner) > 0.0);
    let planes: heapless::Vec<_, MAX_PLANES> = planes.iter().filter(cuts).copied().collect();
    let (low, high) = (corners[0], corners[7]);
    let face = |axis: usize, side: usize| {
        let (u, v) = (1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3));
        [0, u, u | v, v].map(|corner| corners[corner | side << axis])
    };

    let mut found = Aabb::EMPTY;
    for axis in 0..3 {
        for side in 0..2 {
            found = found.union(&remains(&face(axis, side), &planes));
        }
    }
    for (index, plane) in planes.iter().enumerate() {
        // The plane's part over the face that it is most nearly parallel to.
        let axis = plane.normal.abs().max_position();
        let along = DVec3::AXES[axis];
        let section = face(axis, 0)
            .map(|corner| corner - along * (plane.height(corner) / plane.normal[axis]));
        let ends = [(-along, -low[axis]), (along, high[axis])];
        let ends = ends.map(|(normal, offset)| HalfSpace { normal, offset });
        let others = planes[..index].iter().chain(&planes[index + 1..]);
        found = found.union(&remains(&section, ends.iter().chain(others)));
    }
    settle(&found, bounds)
}

fn remains<'a>(corners: &[DVec3], planes: impl IntoIterator<Item = &'a HalfSpace>) -> Aabb {
    let mut polygon: Polygon = corners.iter().copied().collect();
    for plane in planes {
        plane.cut(&mut polygon);
    }
    Aabb::from_points(polygon.into_iter().map(DVec3::as_vec3))
}

/// Keeps rounding from taking the part outside the whole, and settles the signs of zeros.
fn settle(part: &Aabb, whole: &Aabb) -> Option<Aabb> {
    let hold = |corner| whole.nearest_point(corner) + 0.0;
    part.is_valid()
        .then(|| Aabb::new(hold(part.min), hold(part.max)))
}
