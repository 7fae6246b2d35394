//! The faces that a convex shape lies on. As for contacts, each hides what is on or behind its
//! plane, so that a query never reports an inner edge.

use sinew_math::{Vec3, min};

use crate::contact::{NEARLY_LEVEL, Patch, SAME_DEPTH, SUNK_RATIO, Solid, Triangle};
use crate::convex::{Convex, proximity};
use crate::shape::SurfaceView;

/// Metres from a plane within which a point is on it.
const ON_PLANE: f32 = 2e-4;
/// A shape that overlaps a triangle, and is through its face by no more than this share of its
/// inner radius, lies on that face.
const SHALLOW: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub index: u32,
    pub triangle: Triangle,
    pub distance: f32,
    /// On the triangle, under the shape's lowest point.
    pub foot: Vec3,
}

impl Face {
    /// `None` unless the shape, whose centroid is at zero, is over the face and within `reach`.
    pub fn under(
        shape: &Convex<'_>,
        inner_radius: f32,
        index: u32,
        triangle: &Triangle,
        reach: f32,
    ) -> Option<Self> {
        let distance = shape.plane_gap(triangle).distance;
        if distance > reach {
            return None;
        }
        let mut patch = Patch::new(distance + SAME_DEPTH);
        shape.add_over_face(triangle, &mut patch);
        let lowest = patch.points.first()?;
        if distance < -SAME_DEPTH {
            let overlap = proximity(
                &Convex::triangle(&triangle.corners),
                shape,
                triangle.normal,
                0.0,
            )
            .distance;
            if overlap > SAME_DEPTH || distance < min(SUNK_RATIO * overlap, -SHALLOW * inner_radius)
            {
                return None;
            }
        }
        Some(Self {
            index,
            triangle: *triangle,
            distance,
            foot: lowest.position - triangle.normal * (0.5 * lowest.separation),
        })
    }

    #[inline]
    pub fn covers(&self, point: Vec3) -> bool {
        self.triangle.height_of(point) <= ON_PLANE + 4.0 * f32::EPSILON * point.abs().element_sum()
    }

    #[inline]
    pub fn covers_all(&self, corners: &[Vec3; 3]) -> bool {
        corners.iter().all(|&corner| self.covers(corner))
    }

    fn buries(&self, other: &Triangle) -> bool {
        self.triangle.normal.dot(other.normal) < NEARLY_LEVEL && self.covers_all(&other.corners)
    }

    /// Of the faces that a shape has sunk through, the nearest is the way out.
    fn rank(&self) -> (u32, u32) {
        (self.distance.abs().to_bits(), self.index)
    }

    /// Its plane, roughly. Sameness by a tolerance would depend on the order in which faces come.
    fn plane(&self) -> [i32; 4] {
        let Vec3 { x, y, z } = self.triangle.normal * 256.0;
        [x, y, z, self.triangle.height / ON_PLANE].map(|part| (part + 512.5) as i32)
    }
}

/// The nearest planes, nearest first, less those that another buries.
pub(super) struct Faces(pub heapless::Vec<Face, 16>);

impl Faces {
    pub fn under(
        view: &SurfaceView<'_>,
        shape: &Convex<'_>,
        inner_radius: f32,
        reach: f32,
    ) -> Self {
        let region = shape.enclosure().grown(reach);
        let for_each = |visit: &mut dyn FnMut(Face)| {
            view.for_each_near(&region, |index, corners| {
                if let Some(face) = Triangle::new(corners)
                    .and_then(|triangle| Face::under(shape, inner_radius, index, &triangle, reach))
                {
                    visit(face);
                }
            });
        };
        let mut faces = Self(heapless::Vec::new());
        for_each(&mut |face| faces.offer(face));

        // A plane is buried only if all of its faces are. Of two that bury each other, as at the
        // edge of a block, the further goes.
        let buries = |cover: &Face, face: &Face| {
            let mut buried = cover.buries(&face.triangle);
            if buried {
                for_each(&mut |other| {
                    buried &=
                        other.plane() != face.plane() || cover.covers_all(&other.triangle.corners);
                });
            }
            buried
        };
        for index in (0..faces.0.len()).rev() {
            if faces.0.iter().any(|cover| buries(cover, &faces.0[index])) {
                faces.0.remove(index);
            }
        }
        faces
    }

    /// Whether one of them buries a face whose own plane is not among them.
    pub fn bury(&self, face: &Face) -> bool {
        self.0.iter().any(|cover| cover.buries(&face.triangle))
            && self.0.iter().all(|other| other.plane() != face.plane())
    }

    fn offer(&mut self, face: Face) {
        let same = self
            .0
            .iter()
            .position(|other| other.plane() == face.plane());
        if let Some(rival) = same.or(self.0.is_full().then(|| self.0.len() - 1)) {
            if self.0[rival].rank() < face.rank() {
                return;
            }
            self.0.remove(rival);
        }
        let place = self.0.partition_point(|other| other.rank() < face.rank());
        let _ = self.0.insert(place, face);
    }
}
