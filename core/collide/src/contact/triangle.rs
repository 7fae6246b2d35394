//! One triangle against a convex shape whose centroid is at the origin.

use sinew_math::{Aabb, Mat3, Vec3, min, sqrt};

use super::patch::{FACE_TOLERANCE, Gap, NO_DISTANCE, PARALLEL, Patch, Polygon, box_edge, sign};
use super::round_round::{self, Round};
use super::{ManifoldPoint, box_box};
use crate::segment::{Segment, Span};

/// A triangle whose front is toward the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    /// Anticlockwise about the normal.
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    /// Of the origin, above the plane.
    pub height: f32,
}

impl Triangle {
    /// `None` if it has no area to speak of.
    #[inline]
    pub fn new([a, b, c]: [Vec3; 3]) -> Option<Self> {
        let across = (b - a).cross(c - a);
        let square = across.length_squared();
        if square <= 1e-12 * (b - a).length_squared() * (c - a).length_squared() || square < 1e-24 {
            return None;
        }
        let normal = across / sqrt(square);
        let height = -normal.dot(a);
        Some(if height < 0.0 {
            Self {
                corners: [a, c, b],
                normal: -normal,
                height: -height,
            }
        } else {
            Self {
                corners: [a, b, c],
                normal,
                height,
            }
        })
    }

    /// How far a point is above the plane.
    #[inline]
    pub fn height_of(&self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.height
    }

    /// Each edge's start and end, and the corner across from it.
    #[inline]
    pub fn edges(&self) -> [[Vec3; 3]; 3] {
        let [a, b, c] = self.corners;
        [[a, b, c], [b, c, a], [c, a, b]]
    }

    /// The part of a segment that lies over or under the triangle.
    #[inline]
    fn shadow(&self, segment: &Segment) -> Option<[Vec3; 2]> {
        let mut span = Span::WHOLE;
        for [from, to, _] in self.edges() {
            let outward = (to - from).cross(self.normal);
            // Right over an edge or a vertex, rounding must not leave every triangle without it.
            let rounding = 1e-5 + 4.0 * f32::EPSILON * from.abs().element_sum();
            span.keep_below(
                outward.dot(segment.center - from) - rounding * outward.abs().element_sum(),
                outward.dot(segment.half),
            );
        }
        span.ends(segment)
    }
}

/// A convex shape at the origin, as triangles meet it. Normals point from the triangle to it.
pub(crate) trait Solid {
    /// Whether a face of it can have many corners.
    const HAS_RIMS: bool = false;

    /// How far it reaches along a unit vector.
    fn reach(&self, direction: Vec3) -> f32;

    /// The box round it.
    #[inline]
    fn bounds(&self) -> Aabb {
        let reach = Vec3::from_array(Vec3::AXES.map(|axis| self.reach(axis)));
        Aabb::new(-reach, reach)
    }

    /// Adds its points that lie over the triangle, measured along the triangle's normal.
    fn add_over_face(&self, triangle: &Triangle, patch: &mut Patch);

    /// The gap to the triangle. Adds the points of contact, unless the face is what is nearest.
    fn meet(&self, triangle: &Triangle, patch: &mut Patch) -> Gap;

    /// The gap to the triangle, or some gap that is wider than `margin`.
    #[inline]
    fn gap_to(&self, triangle: &Triangle, margin: f32) -> Gap {
        self.meet(triangle, &mut Patch::new(margin))
    }

    /// A quick test that finds most of the triangles which are further than `margin` although their
    /// planes are not. It tries the direction from the edge that the centroid is most beyond.
    #[inline]
    fn is_beside(&self, triangle: &Triangle, margin: f32) -> bool {
        let [a, b, c] = triangle.corners;
        let beyond = |from: Vec3, to: Vec3| from.cross(to - from).dot(triangle.normal);
        let areas = Vec3::new(beyond(a, b), beyond(b, c), beyond(c, a));
        if areas.min_element() >= 0.0 {
            return false;
        }
        let [from, to, _] = triangle.edges()[areas.min_position()];
        let toward = Segment::between(from, to)
            .nearest(Vec3::ZERO)
            .normalize_or(triangle.normal);
        min(min(toward.dot(a), toward.dot(b)), toward.dot(c)) - self.reach(toward) > margin
    }

    /// The gap to the triangle's plane.
    #[inline]
    fn plane_gap(&self, triangle: &Triangle) -> Gap {
        Gap {
            distance: triangle.height - self.reach(-triangle.normal),
            normal: triangle.normal,
        }
    }
}

impl Solid for Round {
    #[inline]
    fn reach(&self, direction: Vec3) -> f32 {
        self.core.half.dot(direction).abs() + self.radius
    }

    #[inline]
    fn add_over_face(&self, triangle: &Triangle, patch: &mut Patch) {
        let normal = triangle.normal;
        let ends = triangle.shadow(&self.core).into_iter().flatten();
        for end in ends.take(if self.core.is_point() { 1 } else { 2 }) {
            let separation = triangle.height_of(end) - self.radius;
            patch.add(ManifoldPoint::on_second(
                end - normal * self.radius,
                normal,
                separation,
            ));
        }
    }

    fn meet(&self, triangle: &Triangle, patch: &mut Patch) -> Gap {
        let edges = triangle
            .edges()
            .map(|[from, to, _]| Segment::between(from, to));
        let (mut square, mut nearest) = (f32::INFINITY, (0, Vec3::ZERO, Vec3::ZERO));
        for (index, edge) in edges.iter().enumerate() {
            let (on_edge, on_core) = edge.nearest_pair(&self.core);
            if on_edge.distance_squared(on_core) < square {
                (square, nearest) = (on_edge.distance_squared(on_core), (index, on_edge, on_core));
            }
        }
        let (index, on_edge, on_core) = nearest;
        let length = sqrt(square);

        let heights = triangle
            .shadow(&self.core)
            .map(|ends| ends.map(|end| triangle.height_of(end)));
        if square <= NO_DISTANCE || heights.is_some_and(|[p, q]| (p > 0.0) != (q > 0.0)) {
            return meet_pierced(self, triangle, patch);
        }
        // The face is nearer than every edge only if the core's lowest end is over it.
        let plane = self.plane_gap(triangle);
        let end_is_nearer = heights.is_some_and(|[p, q]| p < length || q < length);
        if end_is_nearer && plane.distance + self.radius > 0.0 {
            return plane;
        }

        let gap = Gap {
            distance: length - self.radius,
            normal: (on_core - on_edge) / length,
        };
        if gap.distance <= patch.margin {
            round_round::add_points(
                &Round {
                    core: edges[index],
                    radius: 0.0,
                },
                self,
                on_core,
                gap,
                patch,
            );
        }
        gap
    }
}

/// The core passes through the triangle. It leaves by the face, or at right angles to an edge.
fn meet_pierced(round: &Round, triangle: &Triangle, patch: &mut Patch) -> Gap {
    let (mut gap, mut exit) = (round.plane_gap(triangle), None);
    for edge in triangle.edges() {
        if let Some(normal) = out_across(edge, round.core.half)
            && gap.widen(-normal.dot(edge[0]) - round.radius, normal)
        {
            exit = Some(Segment::between(edge[0], edge[1]));
        }
    }
    if let Some(edge) = exit {
        patch.add(ManifoldPoint::on_first(
            edge.nearest_pair(&round.core).0,
            gap.normal,
            gap.distance,
        ));
    }
    gap
}

/// The unit vector out of a triangle that is at right angles to an edge and to `direction`.
#[inline]
fn out_across([from, to, opposite]: [Vec3; 3], direction: Vec3) -> Option<Vec3> {
    let across = (to - from).cross(direction);
    let square = across.length_squared();
    (square > PARALLEL * from.distance_squared(to) * direction.length_squared())
        .then(|| across * (sign(across.dot(from - opposite)) / sqrt(square)))
}

/// A box at the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TurnedBox {
    pub axes: Mat3,
    pub half_extents: Vec3,
}

impl Solid for TurnedBox {
    #[inline]
    fn reach(&self, direction: Vec3) -> f32 {
        self.axes
            .transpose_mul_vec3(direction)
            .abs()
            .dot(self.half_extents)
    }

    fn add_over_face(&self, triangle: &Triangle, patch: &mut Patch) {
        let normal = triangle.normal;
        let mut incident =
            Polygon::box_face_against(normal, Vec3::ZERO, &self.axes, self.half_extents);
        for [from, to, _] in triangle.edges() {
            let outward = (to - from).cross(normal);
            incident.clip(|corner| outward.dot(corner - from));
        }
        for &corner in incident.corners() {
            patch.add(ManifoldPoint::on_second(
                corner,
                normal,
                triangle.height_of(corner),
            ));
        }
    }

    fn meet(&self, triangle: &Triangle, patch: &mut Patch) -> Gap {
        let (plane, half_extents) = (self.plane_gap(triangle), self.half_extents);
        let [a, b, c] = triangle
            .corners
            .map(|corner| self.axes.transpose_mul_vec3(corner));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let over_faces = low.max(-high) - half_extents;
        let axis = over_faces.max_position();
        let outward = Vec3::AXES[axis] * sign(low[axis] + high[axis]);
        let face = Gap {
            distance: over_faces[axis],
            normal: -outward,
        };
        if face.distance > patch.margin {
            return Gap {
                normal: self.axes * face.normal,
                ..face
            };
        }

        let (mut gap, mut edges) = (
            Gap {
                distance: face.distance + FACE_TOLERANCE,
                ..face
            },
            None,
        );
        for edge in [[a, b, c], [b, c, a], [c, a, b]] {
            for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
                if let Some(normal) = out_across(edge, direction)
                    && gap.widen(
                        -normal.dot(edge[0]) - normal.abs().dot(half_extents),
                        normal,
                    )
                {
                    edges = Some((Segment::between(edge[0], edge[1]), axis));
                }
            }
        }
        let gap = if edges.is_some() { gap } else { face };
        if plane.distance > gap.distance + FACE_TOLERANCE {
            return plane;
        }

        if let Some((edge, axis)) = edges {
            let (on_edge, _) = edge.nearest_pair(&box_edge(half_extents, axis, -gap.normal));
            patch.add(ManifoldPoint::on_first(on_edge, gap.normal, gap.distance));
        } else {
            box_box::add_over_face(Polygon::new([a, b, c]), half_extents, axis, outward, patch);
        }
        for point in &mut patch.points {
            point.position = self.axes * point.position;
        }
        Gap {
            normal: self.axes * gap.normal,
            ..gap
        }
    }
}
