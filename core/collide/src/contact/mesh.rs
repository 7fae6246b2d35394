//! A convex shape against the triangles near it: which contacts are real, and how they group.
//!
//! Taken alone, a triangle's edge stands in the way of what slides toward it, even in the middle of
//! a flat floor. But a shape that lies on one triangle's face is wholly in front of that plane, so
//! nothing on or behind the plane can be what it meets. Faces are therefore taken first, and each
//! plane hides what it covers. This needs no adjacency: it also holds across T-junctions, vertices
//! that are not welded, and walls that end under a floor.

use alloc::vec::Vec;
use core::ops::Range;

use sinew_math::Vec3;

use super::patch::{FACE_TOLERANCE, Gap, Patch};
use super::triangle::{Solid, Triangle};
use super::{MAX_MANIFOLDS, Manifold, ManifoldPoint};

/// Metres from a plane within which a point is on it.
const ON_PLANE: f32 = 0.001;
/// The cosine within which two normals are the same: a quarter of a degree.
const SAME_NORMAL: f32 = 0.999_99;
/// The cosine within which contacts share a manifold: 2.6 degrees.
const SAME_MANIFOLD: f32 = 0.999;
/// A corner that has sunk through a face may be this many times further from the face than from
/// the way out past an edge, and still leave by the face.
const SUNK_RATIO: f32 = 3.0;
/// How many planes can hide things. Further faces still give their contacts.
const MAX_PLANES: usize = 16;

/// What of a triangle is touched, most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Face,
    SunkFace,
    Rim,
}

#[derive(Clone, Debug)]
struct Candidate {
    index: u32,
    triangle: Triangle,
    feature: Feature,
    gap: Gap,
    points: Range<usize>,
}

/// Working memory for one shape against one mesh.
#[derive(Debug, Default)]
pub(super) struct MeshContacts {
    candidates: Vec<Candidate>,
    points: Vec<ManifoldPoint>,
    /// The points that count, and the manifold of each.
    kept: Vec<(usize, ManifoldPoint)>,
}

impl MeshContacts {
    pub fn clear(&mut self) {
        self.candidates.clear();
        self.points.clear();
        self.kept.clear();
    }

    /// How many triangles it has room for.
    pub fn capacity(&self) -> usize {
        self.candidates.capacity()
    }

    pub fn reserve(&mut self, triangles: usize) {
        self.candidates
            .reserve_exact(triangles.saturating_sub(self.candidates.len()));
        self.points
            .reserve_exact((8 * triangles).saturating_sub(self.points.len()));
        self.kept
            .reserve_exact((8 * triangles).saturating_sub(self.kept.len()));
    }

    /// Notes how a triangle touches the solid, if it does.
    #[inline]
    pub fn consider(&mut self, solid: &impl Solid, index: u32, corners: [Vec3; 3], margin: f32) {
        let Some(triangle) = Triangle::new(corners) else {
            return;
        };
        let plane = solid.plane_gap(&triangle);
        if plane.distance > margin {
            return;
        }
        let (mut over_face, mut at_rim) = (Patch::new(margin), Patch::new(margin));
        solid.add_over_face(&triangle, &mut over_face);
        let holds_lowest = over_face.least_separation() <= plane.distance + FACE_TOLERANCE;

        let (feature, gap, patch) = if holds_lowest && plane.distance >= -FACE_TOLERANCE {
            (Feature::Face, plane, &over_face)
        } else {
            let gap = solid.meet(&triangle, &mut at_rim);
            let as_near = plane.distance >= gap.distance - FACE_TOLERANCE;
            if gap.distance > margin {
                return;
            } else if as_near
                && !over_face.points.is_empty()
                && (holds_lowest || at_rim.points.is_empty())
            {
                (Feature::Face, plane, &over_face)
            } else if as_near
                && !at_rim.points.is_empty()
                && gap.normal.dot(plane.normal) > SAME_NORMAL
            {
                // Right over an edge or a vertex, rounding can leave no triangle holding the point.
                (Feature::Face, plane, &at_rim)
            } else if holds_lowest && plane.distance >= SUNK_RATIO * gap.distance {
                (Feature::SunkFace, plane, &over_face)
            } else {
                (Feature::Rim, gap, &at_rim)
            }
        };

        if self.candidates.len() == self.capacity() {
            self.reserve((2 * self.capacity()).max(64));
        }
        let start = self.points.len();
        self.points.extend_from_slice(&patch.points);
        self.candidates.push(Candidate {
            index,
            triangle,
            feature,
            gap,
            points: start..self.points.len(),
        });
    }

    /// Drops what is hidden, and groups the rest by normal.
    pub fn finish(
        &mut self,
        solid: &impl Solid,
        margin: f32,
        manifolds: &mut heapless::Vec<Manifold, MAX_MANIFOLDS>,
    ) {
        self.candidates.sort_unstable_by(|a, b| {
            a.feature
                .cmp(&b.feature)
                .then(a.gap.distance.total_cmp(&b.gap.distance))
                .then(a.index.cmp(&b.index))
        });
        let mut planes = heapless::Vec::<&Triangle, MAX_PLANES>::new();
        let mut normals = heapless::Vec::<Vec3, MAX_MANIFOLDS>::new();
        for Candidate {
            triangle,
            feature,
            gap,
            points,
            ..
        } in &self.candidates
        {
            let (mut normal, mut points) = (gap.normal, &self.points[points.clone()]);
            let mut over_face = Patch::new(margin);
            if let Some(plane) = planes.iter().find(|plane| lies_in(triangle, plane)) {
                if *feature == Feature::Rim {
                    solid.add_over_face(triangle, &mut over_face);
                    points = &over_face.points;
                }
                normal = plane.normal;
            } else if planes
                .iter()
                .any(|plane| hides(plane, triangle, *feature, normal, points))
            {
                continue;
            } else if *feature != Feature::Rim {
                let _ = planes.push(triangle);
            }
            if !points.is_empty()
                && let Some(group) = group_for(&mut normals, normal)
            {
                self.kept.extend(points.iter().map(|&point| (group, point)));
            }
        }

        for (group, &normal) in normals.iter().enumerate() {
            self.points.clear();
            self.points.extend(
                self.kept
                    .iter()
                    .filter(|kept| kept.0 == group)
                    .map(|kept| kept.1),
            );
            manifolds.extend(Manifold::reduce(normal, &self.points));
        }
    }
}

fn lies_in(triangle: &Triangle, plane: &Triangle) -> bool {
    triangle.normal.dot(plane.normal) > SAME_NORMAL
        && (triangle.height - plane.height).abs() <= ON_PLANE
}

fn hides(
    plane: &Triangle,
    triangle: &Triangle,
    feature: Feature,
    normal: Vec3,
    points: &[ManifoldPoint],
) -> bool {
    let covered = |point: Vec3| plane.height_of(point) <= ON_PLANE;
    // A wall's face counts even where it is touched only at floor level.
    triangle.corners.into_iter().all(covered)
        || feature == Feature::Rim
            && points
                .iter()
                .all(|point| covered(point.position - normal * (0.5 * point.separation)))
}

/// The manifold for a contact. When all are taken, one within 60 degrees will do.
fn group_for(normals: &mut heapless::Vec<Vec3, MAX_MANIFOLDS>, normal: Vec3) -> Option<usize> {
    let (mut nearest, mut cosine) = (None, 0.5);
    for (group, other) in normals.iter().enumerate() {
        if other.dot(normal) > cosine {
            (nearest, cosine) = (Some(group), other.dot(normal));
        }
    }
    if cosine < SAME_MANIFOLD && normals.push(normal).is_ok() {
        Some(normals.len() - 1)
    } else {
        nearest
    }
}
