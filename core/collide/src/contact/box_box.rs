//! Two boxes, by separating axes and clipping. The first is at the origin and along the axes.

use sinew_math::glam::Vec3Swizzles;
use sinew_math::{Mat3, Transform, Vec3, max, sqrt};

use super::ManifoldPoint;
use super::patch::{FACE_TOLERANCE, Gap, PARALLEL, Patch, Polygon, box_edge, sign};
use crate::segment::Segment;

/// The first box's face is the reference unless the second's is better by this, in metres.
const FIRST_FACE_BIAS: f32 = 1e-4;
/// The cosine within which an edge pair's normal may give way to a face's.
const NEAR_FACE: f32 = 0.999;

pub(super) fn collide(half_a: Vec3, half_b: Vec3, b_in_a: &Transform, patch: &mut Patch) -> Gap {
    let (axes, center) = (b_in_a.rotation.to_matrix(), b_in_a.translation);
    let spread = axes.abs();

    let over_a = center.abs() - half_a - spread * half_b;
    let axis_a = over_a.max_position();
    let mut face = Gap {
        distance: over_a[axis_a],
        normal: Vec3::AXES[axis_a] * sign(center[axis_a]),
    };
    let center_in_b = axes.transpose_mul_vec3(center);
    let over_b = center_in_b.abs() - half_b - spread.transpose_mul_vec3(half_a);
    let axis_b = over_b.max_position();
    let b_is_reference = over_b[axis_b] > face.distance + FIRST_FACE_BIAS;
    if b_is_reference {
        face = Gap {
            distance: over_b[axis_b],
            normal: axes.col(axis_b) * sign(center_in_b[axis_b]),
        };
    }
    if face.distance > patch.margin {
        return face;
    }

    let (edge_distance, edge_a, edge_b) = widest_edge_pair(half_a, half_b, &axes, center);
    let edge = (edge_distance > face.distance + FACE_TOLERANCE).then(|| {
        let across = Vec3::AXES[edge_a].cross(axes.col(edge_b));
        Gap {
            distance: edge_distance,
            normal: across * (sign(across.dot(center)) / across.length()),
        }
    });
    if let Some(edge) = edge.filter(|edge| edge.distance > patch.margin) {
        return edge;
    }

    if edge.is_none_or(|edge| edge.normal.dot(face.normal) > NEAR_FACE) {
        if b_is_reference {
            let outward = Vec3::AXES[axis_b] * -sign(center_in_b[axis_b]);
            let incident =
                Polygon::box_face_against(outward, -center_in_b, &axes.transpose(), half_a);
            add_over_face(incident, half_b, axis_b, outward, patch);
            for point in &mut patch.points {
                point.position = axes * point.position + center;
            }
        } else {
            let incident = Polygon::box_face_against(face.normal, center, &axes, half_b);
            add_over_face(incident, half_a, axis_a, face.normal, patch);
        }
        // Faces that are nearly parallel keep all their points, if those tell the same depth.
        if edge
            .is_none_or(|edge| (patch.least_separation() - edge.distance).abs() <= FACE_TOLERANCE)
        {
            return Gap {
                distance: max(face.distance, edge_distance),
                ..face
            };
        }
        patch.points.clear();
    }

    let gap = edge.unwrap_or(face);
    let local = box_edge(half_b, edge_b, axes.transpose_mul_vec3(-gap.normal));
    let of_b = Segment {
        center: axes * local.center + center,
        half: axes * local.half,
    };
    let (on_a, _) = box_edge(half_a, edge_a, gap.normal).nearest_pair(&of_b);
    patch.add(ManifoldPoint::on_first(on_a, gap.normal, gap.distance));
    gap
}

/// The greatest distance across a pair of edges, and the axes of that pair.
#[inline]
fn widest_edge_pair(half_a: Vec3, half_b: Vec3, axes: &Mat3, center: Vec3) -> (f32, usize, usize) {
    let rows = [axes.row(0), axes.row(1), axes.row(2)];
    // Distances are compared as signed squares, so that only the winner needs a root.
    let (mut widest, mut pair) = (f32::NEG_INFINITY, 0);
    for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        let apart = (rows[j] * center[k] - rows[k] * center[j]).abs();
        let reach_a = rows[k].abs() * half_a[j] + rows[j].abs() * half_a[k];
        let reach_b = half_b.yzx() * rows[i].abs().zxy() + half_b.zxy() * rows[i].abs().yzx();
        let scaled = apart - reach_a - reach_b;
        let squares = rows[j] * rows[j] + rows[k] * rows[k];
        let signed_squares = scaled * scaled.abs() / squares;
        for edge in 0..3 {
            let wider = squares[edge] > PARALLEL && signed_squares[edge] > widest;
            (widest, pair) = if wider {
                (signed_squares[edge], 3 * i + edge)
            } else {
                (widest, pair)
            };
        }
    }
    (sqrt(widest.abs()) * sign(widest), pair / 3, pair % 3)
}

/// Adds the corners of the part of `incident` that lies over the face of a box at the origin.
#[inline]
pub(super) fn add_over_face(
    mut incident: Polygon,
    half_extents: Vec3,
    axis: usize,
    outward: Vec3,
    patch: &mut Patch,
) {
    incident.clip_to_box(axis, half_extents);
    for &corner in incident.corners() {
        patch.add(ManifoldPoint::on_second(
            corner,
            outward,
            corner.dot(outward) - half_extents[axis],
        ));
    }
}
