//! A box, at the origin and along the axes, against a sphere or a capsule.

use sinew_math::{Vec3, clamp, sqrt};

use super::ManifoldPoint;
use super::patch::{FACE_TOLERANCE, Gap, NO_DISTANCE, PARALLEL, Patch, box_edge, sign};
use super::round_round::{self, Round};
use crate::segment::{Segment, Span};

/// The cosine within which a normal may be taken for a face's.
const NEAR_FACE: f32 = 0.999;

#[inline]
pub(super) fn collide(half_extents: Vec3, round: &Round, patch: &mut Patch) -> Gap {
    let core = &round.core;
    let on_core = if core.is_point() {
        core.center
    } else {
        nearest_to_box(core, half_extents)
    };
    let away = beyond(on_core, half_extents);
    let square = away.length_squared();
    if square <= NO_DISTANCE {
        return collide_deep(half_extents, round, patch);
    }
    let length = sqrt(square);
    let gap = Gap {
        distance: length - round.radius,
        normal: away / length,
    };
    if gap.distance > patch.margin {
        return gap;
    }
    if core.is_point() {
        patch.add(ManifoldPoint::on_first(
            on_core - away,
            gap.normal,
            gap.distance,
        ));
        return gap;
    }

    let axis = gap.normal.abs().max_position();
    if gap.normal[axis].abs() > NEAR_FACE {
        let normal = Vec3::AXES[axis] * sign(gap.normal[axis]);
        add_over_face(half_extents, round, axis, normal, patch);
        if (patch.least_separation() - gap.distance).abs() <= FACE_TOLERANCE {
            return Gap { normal, ..gap };
        }
        patch.points.clear();
    }
    let edge = box_edge(half_extents, core.half.abs().max_position(), gap.normal);
    round_round::add_points(
        &Round {
            core: edge,
            radius: 0.0,
        },
        round,
        on_core,
        gap,
        patch,
    );
    gap
}

/// From the box's nearest point to `point`.
#[inline]
fn beyond(point: Vec3, half_extents: Vec3) -> Vec3 {
    point - point.min(half_extents).max(-half_extents)
}

/// The point of a segment that is nearest to the box.
///
/// The slope of the squared distance rises along the segment, and is straight between the places
/// where the segment crosses the planes of the faces. Its zero is bracketed by two of those.
#[inline]
fn nearest_to_box(core: &Segment, half_extents: Vec3) -> Vec3 {
    let slope = |t: f32| beyond(core.at(t), half_extents).dot(core.half);
    let (mut low, mut high) = ((-1.0, slope(-1.0)), (1.0, slope(1.0)));
    if low.1 >= 0.0 {
        return core.at(-1.0);
    }
    if high.1 <= 0.0 {
        return core.at(1.0);
    }
    for planes in [half_extents, -half_extents] {
        for t in ((planes - core.center) / core.half).to_array() {
            if low.0 < t && t < high.0 {
                let found = (t, slope(t));
                *(if found.1 < 0.0 { &mut low } else { &mut high }) = found;
            }
        }
    }
    core.at(low.0 + (high.0 - low.0) * clamp(low.1 / (low.1 - high.1), 0.0, 1.0))
}

/// The core is inside the box, so the way out is across a face, or at right angles to an edge.
fn collide_deep(half_extents: Vec3, round: &Round, patch: &mut Patch) -> Gap {
    let core = &round.core;
    let distances = core.center.abs() - core.half.abs() - half_extents;
    let face = distances.max_position();
    let face_gap = Gap {
        distance: distances[face] - round.radius,
        normal: Vec3::AXES[face] * sign(core.center[face]),
    };

    let (mut gap, mut edge) = (
        Gap {
            distance: face_gap.distance + FACE_TOLERANCE,
            ..face_gap
        },
        None,
    );
    for axis in 0..3 {
        let across = Vec3::AXES[axis].cross(core.half);
        if across.length_squared() > PARALLEL * core.half.length_squared() {
            let normal = across * (sign(across.dot(core.center)) / across.length());
            if gap.widen(
                normal.dot(core.center) - normal.abs().dot(half_extents) - round.radius,
                normal,
            ) {
                edge = Some(axis);
            }
        }
    }
    if let Some(axis) = edge {
        let (on_box, _) = box_edge(half_extents, axis, gap.normal).nearest_pair(core);
        patch.add(ManifoldPoint::on_first(on_box, gap.normal, gap.distance));
        return gap;
    }
    add_over_face(half_extents, round, face, face_gap.normal, patch);
    if patch.points.is_empty() {
        // The core only grazes an edge, and rounding has clipped it away.
        let on_core = nearest_to_box(core, half_extents);
        patch.add(ManifoldPoint::on_first(
            on_core,
            face_gap.normal,
            -round.radius,
        ));
    }
    face_gap
}

/// Adds the ends of the part of the core that lies over a face.
#[inline]
fn add_over_face(half_extents: Vec3, round: &Round, axis: usize, normal: Vec3, patch: &mut Patch) {
    let (core, mut span) = (&round.core, Span::WHOLE);
    for side in [(axis + 1) % 3, (axis + 2) % 3] {
        span.keep_within(core.center[side], core.half[side], half_extents[side]);
    }
    for end in span.ends(core).into_iter().flatten() {
        let separation = end.dot(normal) - half_extents[axis] - round.radius;
        patch.add(ManifoldPoint::on_second(
            end - normal * round.radius,
            normal,
            separation,
        ));
    }
}
