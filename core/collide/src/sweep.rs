//! When a shape that moves in a straight line first touches another.

use sinew_math::{Aabb, Pose, Transform, Vec3};

use crate::contact::{self, Form, Gap, Patch, Solid, Triangle, TurnedBox};
use crate::shape::MeshView;
use crate::{Primitive, ShapeView};

/// A sweep ends with a gap between nothing and this share of the moving shape's inner radius.
const TOLERANCE: f32 = 0.01;
/// Enough for every separating axis of two boxes, and for a graze past a round shape.
const MAX_ADVANCES: u32 = 24;

impl ShapeView<'_> {
    /// The share of `travel` that `moving` can go from `start`, without turning, before it touches
    /// this shape at `pose`; or `None` if it can go all the way.
    ///
    /// It stops short by at most a hundredth of its inner radius. A primitive or a triangle that it
    /// overlaps at the start does not stop it.
    pub fn sweep(
        &self,
        pose: &Pose,
        moving: &Primitive,
        start: &Pose,
        travel: Vec3,
    ) -> Option<f32> {
        let tolerance = TOLERANCE * moving.inner_radius();
        match self {
            Self::Primitive(still) => {
                let place = pose.relative_to(start.position);
                advance(travel, 1.0, tolerance, |moved| {
                    let place = Transform::new(place.translation - moved, place.rotation);
                    let (gap, frame) = contact::collide(
                        still,
                        &place,
                        moving,
                        start.rotation,
                        &mut Patch::new(tolerance),
                    );
                    Some(Gap {
                        normal: frame.normal(gap),
                        ..gap
                    })
                })
            }
            Self::Mesh(mesh) => {
                let view = mesh.seen_from(pose, start);
                let travel = pose.rotation.inverse() * travel;
                match Form::new(moving, Vec3::ZERO, view.rotation) {
                    Form::Round(round) => sweep_mesh(&view, &round, travel, tolerance),
                    Form::Box(half_extents) => sweep_mesh(
                        &view,
                        &TurnedBox {
                            axes: view.rotation.to_matrix(),
                            half_extents,
                        },
                        travel,
                        tolerance,
                    ),
                }
            }
        }
    }
}

fn sweep_mesh(
    view: &MeshView<'_>,
    solid: &impl Solid,
    travel: Vec3,
    tolerance: f32,
) -> Option<f32> {
    let reach = Vec3::from_array(Vec3::AXES.map(|axis| solid.reach(axis) + tolerance));
    let mut first = None;
    // The least share is the same in whatever order the triangles come.
    view.for_each_near(&Aabb::new(-reach, reach).swept(travel), |_, corners| {
        let hit = advance(travel, first.unwrap_or(1.0), tolerance, |moved| {
            let triangle = Triangle::new(corners.map(|corner| corner - moved))?;
            let plane = solid.plane_gap(&triangle);
            Some(if plane.distance > tolerance {
                plane
            } else {
                solid.meet(&triangle, &mut Patch::new(tolerance))
            })
        });
        first = hit.or(first);
    });
    first
}

/// Conservative advancement: nothing is touched before a gap along any direction has closed.
#[inline]
fn advance(
    travel: Vec3,
    limit: f32,
    tolerance: f32,
    gap_after: impl Fn(Vec3) -> Option<Gap>,
) -> Option<f32> {
    let mut share = 0.0;
    for round in 0..MAX_ADVANCES {
        let gap = gap_after(travel * share)?;
        let closing = -gap.normal.dot(travel);
        if gap.distance <= 0.0 {
            return (round > 0).then_some(share);
        }
        if closing * (1.0 - share) <= gap.distance {
            return None;
        }
        if gap.distance <= tolerance {
            break;
        }
        share += (gap.distance - 0.5 * tolerance) / closing;
        if share >= limit {
            return None;
        }
    }
    Some(share)
}
