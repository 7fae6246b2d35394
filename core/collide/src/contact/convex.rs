//! Any two convex shapes: the nearest points give the normal, and the faces there give the points.

use sinew_math::{Aabb, Vec3, max};

use super::manifold::SAME_DEPTH;
use super::patch::{FACE_TOLERANCE, Gap, Patch, WidePatch};
use super::triangle::{Solid, Triangle};
use super::{ManifoldPoint, NEARLY_LEVEL};
use crate::convex::{Convex, Core, Face, Proximity, proximity};
use crate::segment::{Segment, Span};

/// The cosine within which a normal gives way to a face's.
const NEAR_FACE: f32 = 0.999;
/// The least cosine at which heights over a face are measured along another normal.
const OVER_FACE: f32 = 0.3;
/// The squared sine within which two straight sides lie along each other, and get two points.
const ALONGSIDE: f32 = 0.01;

pub(super) fn collide(a: &Convex<'_>, b: &Convex<'_>, patch: &mut WidePatch) -> Gap {
    collide_from(a, b, b.middle() - a.middle(), patch)
}

#[inline]
fn collide_from(a: &Convex<'_>, b: &Convex<'_>, guess: Vec3, patch: &mut WidePatch) -> Gap {
    let near = proximity(a, b, guess, patch.margin);
    if near.distance <= patch.margin {
        return add_points(a, b, &near, patch);
    }
    near.gap()
}

fn add_points(a: &Convex<'_>, b: &Convex<'_>, near: &Proximity, patch: &mut WidePatch) -> Gap {
    let mut gap = near.gap();
    if !matches!(a.core, Core::Point) && !matches!(b.core, Core::Point) {
        let (mut of_a, mut of_b) = (Face::default(), Face::default());
        a.face(gap.normal, &mut of_a);
        b.face(-gap.normal, &mut of_b);
        let (level_a, level_b) = (of_a.normal.dot(gap.normal), -of_b.normal.dot(gap.normal));
        if max(level_a, level_b) < OVER_FACE {
            add_alongside(a, [&of_a, &of_b], gap.normal, patch);
        } else if level_a + 1e-6 >= level_b {
            gap.normal = add_over((a, &mut of_a), (b, &mut of_b), gap, patch);
        } else if level_a > NEARLY_LEVEL && gap_over(&of_a, b) >= gap.distance - SAME_DEPTH {
            // Right over a seam, a blunt corner would be sent along its own faces by both tiles.
            gap.normal = of_a.normal;
            gap.normal = add_over((a, &mut of_a), (b, &mut of_b), gap, patch);
        } else {
            let back = Gap {
                normal: -gap.normal,
                ..gap
            };
            gap.normal = -add_over((b, &mut of_b), (a, &mut of_a), back, patch);
        }
    }
    if patch.least_separation() > near.distance + SAME_DEPTH {
        patch.add_thinning(
            ManifoldPoint::on_first(near.on_first, near.normal, near.distance),
            gap.normal,
        );
    }
    gap
}

/// The gap from the plane of a face to a shape.
#[inline]
fn gap_over(face: &Face, shape: &Convex<'_>) -> f32 {
    -shape.extent(-face.normal) - face.normal.dot(face.corners[0])
}

/// Adds the part of `incident`, a face of `other`, that lies over `reference`. Gives the normal.
fn add_over(
    (own, reference): (&Convex<'_>, &mut Face),
    (other, incident): (&Convex<'_>, &mut Face),
    gap: Gap,
    patch: &mut WidePatch,
) -> Vec3 {
    let (up, base) = (reference.normal, reference.corners[0]);
    let mut normal = gap.normal;
    if up.dot(normal) > NEAR_FACE && gap_over(reference, other) >= gap.distance - FACE_TOLERANCE {
        normal = up;
        if matches!(other.core, Core::Frustum(_)) {
            // Where a round side touches follows the normal, which is only now exact.
            *incident = Face::default();
            other.face(-up, incident);
        }
    }
    own.widen_cap(reference, incident);
    other.widen_cap(incident, reference);
    incident.clip_to(&reference.corners, normal);
    let slant = 1.0 / up.dot(normal);
    for &corner in &incident.corners {
        patch.add_thinning(
            ManifoldPoint::on_second(corner, normal, up.dot(corner - base) * slant),
            normal,
        );
    }
    if normal == up {
        add_other_corners(
            other,
            incident,
            up,
            -up.dot(base),
            &reference.corners,
            patch,
        );
    }
    normal
}

/// Adds the corners of a hull that are near a plane and over `polygon`, and not in `incident`. One
/// of many small faces would otherwise rock from face to face.
#[inline]
pub(super) fn add_other_corners(
    shape: &Convex<'_>,
    incident: &Face,
    up: Vec3,
    height: f32,
    polygon: &[Vec3],
    patch: &mut WidePatch,
) {
    let Core::Hull(hull) = shape.core else { return };
    let most = patch.margin - height - up.dot(shape.origin);
    hull.for_each_below(shape.axes.transpose_mul_vec3(up), most, |vertex| {
        let corner = shape.place(vertex);
        let mut edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        if !incident.corners.contains(&corner)
            && edges.all(|(from, to)| (to - from).cross(up).dot(corner - from) <= 0.0)
        {
            patch.add_thinning(
                ManifoldPoint::on_second(corner, up, up.dot(corner) + height),
                up,
            );
        }
    });
}

/// Adds the ends of the stretch that two straight sides share. The first is a side of `own`.
fn add_alongside(own: &Convex<'_>, [of_a, of_b]: [&Face; 2], normal: Vec3, patch: &mut WidePatch) {
    let (Some(a), Some(b)) = (furthest_edge(of_a, normal), furthest_edge(of_b, -normal)) else {
        return;
    };
    let square = a.half.length_squared();
    if a.half.cross(b.half).length_squared() < ALONGSIDE * square * b.half.length_squared() {
        let mut span = Span::WHOLE;
        span.keep_within(
            (b.center - a.center).dot(a.half),
            b.half.dot(a.half),
            square,
        );
        for end in span.ends(&b).into_iter().flatten() {
            let between = end - a.nearest(end);
            // Sides that cross drift apart sideways, which the gap along the normal does not show.
            let (aside, gap) = (between.cross(normal).length_squared(), between.dot(normal));
            // A little matters only where the side is thin or sharp.
            let is_near = || {
                let speck = Convex::point(end);
                proximity(own, &speck, normal, f32::INFINITY).distance
                    <= max(gap, 0.0) + FACE_TOLERANCE
            };
            if aside <= FACE_TOLERANCE * FACE_TOLERANCE || (aside <= 1e-4 && is_near()) {
                patch.add(ManifoldPoint::on_second(end, normal, gap));
            }
        }
    }
}

fn furthest_edge(face: &Face, direction: Vec3) -> Option<Segment> {
    let corners = &face.corners;
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges
        .map(|(&from, &to)| Segment::between(from, to))
        .reduce(|best, edge| {
            if (edge.center - best.center).dot(direction) > 0.0 {
                edge
            } else {
                best
            }
        })
}

impl Solid for Convex<'_> {
    const HAS_RIMS: bool = true;

    #[inline]
    fn reach(&self, direction: Vec3) -> f32 {
        self.extent(direction)
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        self.enclosure()
    }

    fn add_over_face(&self, triangle: &Triangle, patch: &mut Patch) {
        let (up, mut incident) = (triangle.normal, Face::default());
        self.face(-up, &mut incident);
        incident.clip_to(&triangle.corners, up);
        patch.fill(|patch| {
            for &corner in &incident.corners {
                patch.add_thinning(
                    ManifoldPoint::on_second(corner, up, triangle.height_of(corner)),
                    up,
                );
            }
            add_other_corners(
                self,
                &incident,
                up,
                triangle.height,
                &triangle.corners,
                patch,
            );
            Gap {
                distance: 0.0,
                normal: up,
            }
        });
    }

    fn gap_to(&self, triangle: &Triangle, _: f32) -> Gap {
        proximity(
            &Convex::triangle(&triangle.corners),
            self,
            triangle.normal,
            f32::INFINITY,
        )
        .gap()
    }

    fn meet(&self, triangle: &Triangle, patch: &mut Patch) -> Gap {
        patch.fill(|patch| {
            collide_from(
                &Convex::triangle(&triangle.corners),
                self,
                triangle.normal,
                patch,
            )
        })
    }
}
