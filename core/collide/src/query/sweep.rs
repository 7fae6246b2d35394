//! How far a shape can move in a straight line, for continuous collision. It is quicker and
//! rougher than a cast, and gives no normal.

use sinew_math::{Pose, Transform, Vec3, max, min};

use crate::contact::{self, Form, Gap, Patch, Solid, Triangle, TurnedBox};
use crate::convex::{Convex, proximity};
use crate::shape::{Level, Surface, SurfaceView};
use crate::{ShapeView, TriangleMesh};

/// A sweep ends with a gap between nothing and this share of the moving shape's inner radius.
const TOLERANCE: f32 = 0.01;
/// Enough for every separating axis of two boxes, and for a graze past a round shape.
const MAX_ADVANCES: u32 = 24;
/// Metres that a moving mesh may sink in at the least, unless it is thin, so that it is not
/// stopped by what it slides on.
const MESH_SKIN: f32 = 0.005;

/// A path, and how deep the moving shape may get along it.
#[derive(Clone, Copy)]
struct Sweep {
    travel: Vec3,
    tolerance: f32,
    skin: f32,
}

impl ShapeView<'_> {
    /// The share of `travel` that `moving` can go from `start`, without turning, before it touches
    /// this shape at `pose`; or `None` if it can go all the way.
    ///
    /// It stops short by at most a hundredth of its inner radius. A solid or a triangle that it
    /// overlaps at the start does not stop it.
    pub fn sweep(
        &self,
        pose: &Pose,
        moving: ShapeView<'_>,
        start: &Pose,
        travel: Vec3,
    ) -> Option<f32> {
        self.sweep_inside(pose, moving, start, travel, 0.0)
    }

    /// As [`sweep`](Self::sweep), but `moving` may sink in by `skin`, so that what it slides on does
    /// not stop it. The skin of a convex shape is at most its inner radius.
    ///
    /// A moving mesh is stood in for by 14 of its outermost vertices, with some skin of its own.
    /// A plane or a heightfield cannot move, and is never stopped.
    pub fn sweep_inside(
        &self,
        pose: &Pose,
        moving: ShapeView<'_>,
        start: &Pose,
        travel: Vec3,
        skin: f32,
    ) -> Option<f32> {
        if let ShapeView::Mesh(mesh) = moving {
            return self.sweep_mesh(
                pose,
                mesh,
                start,
                travel,
                max(
                    skin,
                    min(MESH_SKIN, 0.25 * mesh.local_bounds().size().min_element()),
                ),
            );
        }
        let skin = min(max(skin, 0.0), moving.inner_radius());
        let tolerance = max(TOLERANCE * (moving.inner_radius() - skin), 1e-6);
        // A simple shape is made smaller. Any other keeps its size, and may overlap.
        let (moving, skin) = match moving {
            ShapeView::Primitive(shape) if Form::is_simple(&shape) => {
                (ShapeView::Primitive(shape.shrunk(skin)), 0.0)
            }
            _ => (moving, skin),
        };
        let sweep = Sweep {
            travel,
            tolerance,
            skin,
        };

        if let Some(surface) = self.surface() {
            let view = surface.seen_from(pose, start);
            let sweep = Sweep {
                travel: pose.rotation.inverse() * travel,
                ..sweep
            };
            return match Form::of(moving, view.rotation) {
                Some(Form::Round(round)) => sweep.over_surface(&view, &round),
                Some(Form::Box(half_extents)) => sweep.over_surface(
                    &view,
                    &TurnedBox {
                        axes: view.rotation.to_matrix(),
                        half_extents,
                    },
                ),
                None => {
                    let shape = Convex::centered(moving, view.rotation)?;
                    sweep.over_surface(&view.centered_on(-shape.origin), &shape)
                }
            };
        }
        let place = pose.relative_to(start.position);
        if let (Self::Primitive(still), ShapeView::Primitive(moving)) = (self, &moving)
            && Form::is_simple(still)
            && Form::is_simple(moving)
        {
            return sweep.advance(0.0, 1.0, |moved| {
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
            });
        }
        let shape = Convex::new(moving, Vec3::ZERO, start.rotation)?;
        if let Some(still) = Convex::new(*self, place.translation, place.rotation) {
            return sweep.advance(0.0, 1.0, |moved| {
                let still = still.moved(-moved);
                Some(
                    proximity(
                        &still,
                        &shape,
                        shape.middle() - still.middle(),
                        f32::INFINITY,
                    )
                    .gap(),
                )
            });
        }
        let level = Level::new(pose, start.position);
        sweep.advance(0.0, 1.0, |moved| {
            Some(level.proximity(&shape.moved(moved)).gap())
        })
    }

    fn sweep_mesh(
        &self,
        pose: &Pose,
        mesh: &TriangleMesh,
        start: &Pose,
        travel: Vec3,
        skin: f32,
    ) -> Option<f32> {
        let (frame, length) = (Surface::Mesh(mesh).frame(start), travel.length());
        let direction = travel.try_normalize()?;
        let shares = mesh.extremes().filter_map(|vertex| {
            let hit = self.cast_ray(pose, frame.to_world(vertex), direction, length)?;
            // A vertex that has sunk through a triangle is on its way out.
            let inward =
                frame.rotation * (mesh.local_centroid() - vertex) - direction * hit.distance;
            let share = (hit.distance + skin / -hit.normal.dot(direction)) / length;
            (inward.dot(hit.normal) > 0.0 && (0.0..1.0).contains(&share)).then_some(share)
        });
        shares.reduce(min)
    }
}

impl Sweep {
    fn over_surface(&self, view: &SurfaceView<'_>, solid: &impl Solid) -> Option<f32> {
        let mut first = None;
        // The least share is the same in whatever order the triangles come.
        view.for_each_along(
            &solid.bounds().grown(self.tolerance),
            self.travel,
            |_, corners, from| {
                let hit = self.advance(from, first.unwrap_or(1.0), |moved| {
                    let triangle = Triangle::new(corners.map(|corner| corner - moved))?;
                    let plane = solid.plane_gap(&triangle);
                    Some(if plane.distance + self.skin > self.tolerance {
                        plane
                    } else {
                        solid.gap_to(&triangle, self.tolerance)
                    })
                });
                first = hit.or(first);
                first.unwrap_or(1.0)
            },
        );
        first
    }

    /// Conservative advancement: nothing is touched before a gap along any direction has closed.
    #[inline]
    fn advance(
        &self,
        from: f32,
        limit: f32,
        gap_after: impl Fn(Vec3) -> Option<Gap>,
    ) -> Option<f32> {
        let mut share = from;
        for _ in 0..MAX_ADVANCES {
            let gap = gap_after(self.travel * share).filter(|_| share < limit)?;
            let (distance, closing) = (gap.distance + self.skin, -gap.normal.dot(self.travel));
            if distance <= 0.0 {
                return (share > 0.0).then_some(share);
            }
            if closing * (1.0 - share) <= distance {
                return None;
            }
            if distance <= self.tolerance {
                break;
            }
            share += (distance - 0.5 * self.tolerance) / closing;
        }
        (share < limit).then_some(share)
    }
}
