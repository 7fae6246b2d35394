//! Joins a hull's triangles into flat faces.

use alloc::vec::Vec;

use sinew_math::glam::DVec2;
use sinew_math::{DVec3, Vec3, clamp, max};

use super::quickhull::Facet;

/// A flat face.
pub(super) struct Polygon {
    pub normal: Vec3,
    /// From zero to the plane, along the normal.
    pub offset: f32,
    /// Indices of points, anticlockwise from outside.
    pub corners: Vec<u32>,
}

/// Grows each face from the largest triangle that is left, over those within `tolerance` of its
/// plane. Points that are within that of a face or an edge are not among its corners.
pub(super) fn merge(points: &[Vec3], facets: &[Facet], tolerance: f64) -> Vec<Polygon> {
    let point = |index: u32| points[index as usize].as_dvec3();
    let area = |facet: usize| DVec3::from_array(facets[facet].normal.map(|part| part as f64));
    let mut order: Vec<_> = (0..facets.len()).collect();
    order.sort_by(|&a, &b| {
        area(b)
            .length_squared()
            .total_cmp(&area(a).length_squared())
    });

    let (mut taken, mut polygons) = (alloc::vec![false; facets.len()], Vec::new());
    let (mut open, mut members) = (Vec::new(), Vec::new());
    for seed in order {
        if core::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let (up, base) = (area(seed).normalize(), point(facets[seed].corners[0]));
        let mut sum = DVec3::ZERO;
        members.clear();
        open.push(seed);
        while let Some(facet) = open.pop() {
            sum += area(facet);
            members.extend(facets[facet].corners);
            for next in facets[facet].neighbours.map(|next| next as usize) {
                let is_on = |&corner: &u32| up.dot(base - point(corner)) <= tolerance;
                if !taken[next]
                    && area(next).dot(up) > 0.0
                    && facets[next].corners.iter().all(is_on)
                {
                    taken[next] = true;
                    open.push(next);
                }
            }
        }
        members.sort_unstable();
        members.dedup();
        let top = |normal: DVec3| {
            let heights = members.iter().map(|&member| normal.dot(point(member)));
            heights.fold(f64::NEG_INFINITY, max)
        };
        // The mean normal evens out rounding. But long, steep slivers can tilt it off the members.
        let mean = sum.normalize_or(up);
        let is_level = top(mean) + top(-mean) <= tolerance;
        let normal = if is_level { mean } else { up }.as_vec3() + 0.0;
        let (u, v) = up.any_orthonormal_pair();
        let v = if u.cross(v).dot(up) < 0.0 { -v } else { v };
        let flat = |member| DVec2::new(u.dot(point(member) - base), v.dot(point(member) - base));
        polygons.push(Polygon {
            normal,
            offset: top(normal.as_dvec3()) as f32,
            corners: outline(
                members
                    .iter()
                    .map(|&member| (flat(member), member))
                    .collect(),
                tolerance,
            ),
        });
    }
    polygons.retain(|polygon| polygon.corners.len() >= 3);
    polygons
}

/// The corners of the hull of points in a plane, anticlockwise (Andrew, 1979).
fn outline(mut points: Vec<(DVec2, u32)>, tolerance: f64) -> Vec<u32> {
    points.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut ring = Vec::<(DVec2, u32)>::new();
    for _ in 0..2 {
        let start = ring.len();
        for &point in &points {
            while let [.., (a, _), (b, _)] = ring[start..]
                && (b - a).perp_dot(point.0 - a) <= 0.0
            {
                ring.pop();
            }
            ring.push(point);
        }
        ring.pop();
        points.reverse();
    }

    // Each edge runs on for as long as it stays near all the corners that it skips.
    let at = |index: usize| ring[index % ring.len()].0;
    let skips = |from: usize, to: usize| {
        let along = at(to) - at(from);
        (from + 1..to).all(|skipped| {
            let share = clamp(
                (at(skipped) - at(from)).dot(along) / along.length_squared(),
                0.0,
                1.0,
            );
            at(skipped).distance(at(from) + along * share) <= tolerance
        })
    };
    let count = ring.len();
    let first = (0..count)
        .find(|&index| !skips(index + count - 1, index + count + 1))
        .unwrap_or(0);
    let (mut corners, mut from) = (Vec::new(), first);
    while from < first + count {
        corners.push(ring[from % count].1);
        from = (from + 1..first + count)
            .find(|&to| !skips(from, to + 1))
            .unwrap_or(first + count);
    }
    if corners.len() < 3 {
        ring.iter().map(|&(_, index)| index).collect()
    } else {
        corners
    }
}
