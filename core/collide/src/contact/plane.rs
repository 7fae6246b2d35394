//! The solid under a plane, against any other shape.

use sinew_math::Vec3;

use super::ManifoldPoint;
use super::convex::add_other_corners;
use super::patch::{Gap, WidePatch};
use crate::convex::{Convex, Face};
use crate::shape::{Level, SurfaceView};

pub(super) fn collide(level: &Level, shape: &Convex<'_>, patch: &mut WidePatch) -> Gap {
    let gap = level.proximity(shape).gap();
    if gap.distance <= patch.margin {
        let mut incident = Face::default();
        shape.face(-level.up, &mut incident);
        for &corner in &incident.corners {
            add(level, corner, patch);
        }
        add_other_corners(shape, &incident, level.up, level.height, &[], patch);
    }
    gap
}

/// Gives the triangle of the deepest point. `found` is working memory.
pub(super) fn collide_surface(
    level: &Level,
    view: &SurfaceView<'_>,
    found: &mut alloc::vec::Vec<ManifoldPoint>,
    margin: f32,
) -> Option<u32> {
    let mut deepest = None;
    found.clear();
    view.for_each_under(level, margin, |index, corners| {
        for corner in corners {
            let separation = level.height_of(corner);
            if separation <= margin {
                found.push(ManifoldPoint::on_second(corner, level.up, separation));
                if deepest.is_none_or(|least| (separation, index) < least) {
                    deepest = Some((separation, index));
                }
            }
        }
    });
    // The order in which triangles come follows the processor.
    found.sort_unstable_by_key(|point| {
        (
            point.position.to_array().map(f32::to_bits),
            point.separation.to_bits(),
        )
    });
    found.dedup();
    deepest.map(|(_, index)| index)
}

#[inline]
fn add(level: &Level, corner: Vec3, patch: &mut WidePatch) {
    patch.add_thinning(
        ManifoldPoint::on_second(corner, level.up, level.height_of(corner)),
        level.up,
    );
}
