//! Spheres and capsules against each other.

use sinew_math::{Vec3, sqrt};

use super::ManifoldPoint;
use super::patch::{Gap, NO_DISTANCE, Patch};
use crate::segment::{Segment, Span};

/// The squared sine of the angle within which two cores lie along each other, and get two points.
const ALONGSIDE: f32 = 0.01;

/// All points within `radius` of a core: a capsule, or a sphere if the core is a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Round {
    pub core: Segment,
    pub radius: f32,
}

#[inline]
pub(super) fn collide(a: &Round, b: &Round, patch: &mut Patch) -> Gap {
    let (on_a, on_b) = if a.core.is_point() {
        (a.core.center, b.core.nearest(a.core.center))
    } else {
        a.core.nearest_pair(&b.core)
    };
    let square = on_a.distance_squared(on_b);
    let length = sqrt(square);
    let normal = if square > NO_DISTANCE {
        (on_b - on_a) / length
    } else {
        across(&a.core, &b.core)
    };
    let gap = Gap {
        distance: length - a.radius - b.radius,
        normal,
    };
    if gap.distance <= patch.margin {
        add_points(a, b, on_b, gap, patch);
    }
    gap
}

/// Adds the nearest point, and where the cores lie alongside, the ends of the stretch they share.
#[inline]
pub(super) fn add_points(a: &Round, b: &Round, on_b: Vec3, gap: Gap, patch: &mut Patch) {
    let normal = gap.normal;
    let (square_a, square_b) = (a.core.half.length_squared(), b.core.half.length_squared());
    let slant = normal.dot(a.core.half);
    if a.core.half.cross(b.core.half).length_squared() < ALONGSIDE * square_a * square_b
        && slant * slant < ALONGSIDE * square_a
    {
        let mut span = Span::WHOLE;
        span.keep_within(
            (b.core.center - a.core.center).dot(a.core.half),
            b.core.half.dot(a.core.half),
            square_a,
        );
        if let Some(ends) = span.ends(&b.core) {
            for end in ends {
                let between = end - a.core.nearest(end);
                let separation = between.length() - a.radius - b.radius;
                let way = between.normalize_or(normal);
                patch.add(ManifoldPoint::on_second(
                    end - way * b.radius,
                    way,
                    separation,
                ));
            }
            // Cores that cross at a small angle are nearest between the ends.
            if patch.least_separation() <= gap.distance + 1e-4 {
                return;
            }
        }
    }
    patch.add(ManifoldPoint::on_second(
        on_b - normal * b.radius,
        normal,
        gap.distance,
    ));
}

/// A way to part two cores that meet.
#[cold]
fn across(a: &Segment, b: &Segment) -> Vec3 {
    let along = if a.is_point() { b.half } else { a.half };
    let ways = [
        a.half.cross(b.half),
        along.cross(Vec3::Y.cross(along)),
        along.cross(Vec3::Z),
    ];
    ways.into_iter()
        .find(|way| way.length_squared() > 1e-24)
        .and_then(Vec3::try_normalize)
        .unwrap_or(Vec3::Y)
}
