//! Where a convex shape that moves in a straight line first touches another, and how.

use sinew_math::{DVec3, Pose, Vec3, max, min};

use super::faces::Faces;
use crate::ShapeView;
use crate::contact::{Solid, Triangle};
use crate::convex::{Convex, Proximity, proximity};
use crate::shape::{Level, SurfaceView};

/// A cast ends with a gap of at most this many metres, or this share of the inner radius.
const TOLERANCE: f32 = 1e-4;
const TOLERANCE_SHARE: f32 = 0.01;
/// The sine within which a path runs along a surface but for rounding.
const ALONG: f32 = 4e-6;
/// A graze past a round shape quarters its gap with each.
const MAX_ADVANCES: u32 = 32;

/// Where a moving shape meets a still one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// How much of the travel is free, from 0 to 1.
    pub share: f32,
    /// Where they touch, on the still shape.
    pub position: DVec3,
    /// The still shape's unit normal there, toward the moving one.
    pub normal: Vec3,
    /// For a mesh or a heightfield, the triangle's index.
    pub triangle: Option<u32>,
    /// Whether they overlapped at the start.
    pub overlapped: bool,
}

/// A shape with its centroid at zero, and its path.
struct Cast<'a> {
    shape: Convex<'a>,
    inner_radius: f32,
    travel: Vec3,
    tolerance: f32,
    rounding: f32,
}

/// The proximity is measured from where the moving shape then is.
#[derive(Clone, Copy)]
struct Touch {
    share: f32,
    near: Proximity,
    triangle: Option<u32>,
}

impl ShapeView<'_> {
    /// Where `moving`, going by `travel` from `start` without turning, first touches this shape at
    /// `pose`. `None` if it can go all the way, or is not convex.
    ///
    /// It stops short by at most 0.1 mm, or a hundredth of its inner radius if that is less. What it
    /// touches or overlaps at the start is hit, at a share of zero, only if it moves further in: it
    /// can slide along and away. The normal is never that of an edge inside a flat run of triangles.
    pub fn cast_shape(
        &self,
        pose: &Pose,
        moving: ShapeView<'_>,
        start: &Pose,
        travel: Vec3,
    ) -> Option<CastHit> {
        let center = Pose::new(start.to_world(moving.centroid()), start.rotation);
        let (touch, normal, offset) = if let Some(surface) = self.surface() {
            let view = surface.seen_from(pose, &center);
            let shape = Convex::centered(moving, view.rotation)?;
            let touch =
                Cast::new(shape, moving, pose.rotation.inverse() * travel)?.over_surface(&view)?;
            (
                touch,
                pose.rotation * touch.near.normal,
                pose.rotation * touch.near.on_first,
            )
        } else {
            let cast = Cast::new(Convex::centered(moving, start.rotation)?, moving, travel)?;
            let place = pose.relative_to(center.position);
            let touch = if let Some(still) = Convex::new(*self, place.translation, place.rotation) {
                cast.toward(&still, None, 0.0, 1.0)
            } else {
                let level = Level::new(pose, center.position);
                cast.advance(0.0, 1.0, |moved, _| {
                    Level {
                        height: level.height_of(moved),
                        ..level
                    }
                    .proximity(&cast.shape)
                })
            }?;
            (touch, touch.near.normal, touch.near.on_first)
        };
        Some(CastHit {
            share: touch.share,
            position: center.position
                + travel.as_dvec3() * f64::from(touch.share)
                + offset.as_dvec3(),
            normal,
            triangle: touch.triangle,
            overlapped: touch.share == 0.0 && touch.near.distance < 0.0,
        })
    }
}

impl<'a> Cast<'a> {
    fn new(shape: Convex<'a>, moving: ShapeView<'_>, travel: Vec3) -> Option<Self> {
        let inner_radius = moving.inner_radius();
        (travel.is_finite() && travel != Vec3::ZERO).then(|| Self {
            shape,
            inner_radius,
            travel,
            tolerance: min(max(TOLERANCE_SHARE * inner_radius, 2e-6), TOLERANCE),
            rounding: ALONG * travel.length(),
        })
    }

    /// Whether the rest of the path closes a gap, and goes on.
    #[inline]
    fn closes(&self, distance: f32, normal: Vec3, share: f32) -> bool {
        (-normal.dot(self.travel) - self.rounding) * (1.0 - share) > max(distance, 0.0)
    }

    fn toward(
        &self,
        still: &Convex<'_>,
        normal: Option<Vec3>,
        from: f32,
        limit: f32,
    ) -> Option<Touch> {
        self.advance(from, limit, |moved, last| {
            let still = still.moved(-moved);
            let guess = last.or(normal).unwrap_or_else(|| -still.middle());
            proximity(&still, &self.shape, guess, f32::INFINITY)
        })
    }

    /// Conservative advancement: nothing is touched before the gap along the normal has closed.
    #[inline]
    fn advance(
        &self,
        from: f32,
        limit: f32,
        near_after: impl Fn(Vec3, Option<Vec3>) -> Proximity,
    ) -> Option<Touch> {
        let (mut share, mut touch) = (from, None::<Touch>);
        for _ in 0..MAX_ADVANCES {
            if share > limit {
                return None;
            }
            let near = near_after(self.travel * share, touch.map(|last| last.near.normal));
            if !self.closes(near.distance, near.normal, share) {
                return None;
            }
            touch = Some(Touch {
                share,
                near,
                triangle: None,
            });
            let next =
                share + (near.distance - 0.5 * self.tolerance) / -near.normal.dot(self.travel);
            if near.distance <= self.tolerance || next <= share {
                break;
            }
            share = next;
        }
        touch
    }

    fn faces(&self, view: &SurfaceView<'_>) -> Faces {
        Faces::under(view, &self.shape, self.inner_radius, 2.0 * self.tolerance)
    }

    fn over_surface(&self, view: &SurfaceView<'_>) -> Option<Touch> {
        let (mut first, mut floors) = (None::<Touch>, None);
        let bounds = self
            .shape
            .enclosure()
            .grown(2.0 * self.tolerance + self.rounding);
        view.for_each_along(&bounds, self.travel, |index, corners, from| {
            let limit = first.map_or(1.0, |first| first.share);
            let touch = Triangle::new(corners).and_then(|triangle| {
                self.toward_triangle(view, &triangle, &mut floors, from, limit)
            });
            if let Some(touch) = touch
                && first
                    .is_none_or(|first| (touch.share, Some(index)) < (first.share, first.triangle))
            {
                first = Some(Touch {
                    triangle: Some(index),
                    ..touch
                });
            }
            first.map_or(1.0, |first| first.share)
        });

        // An edge may be met as soon as the face beside it.
        let mut touch = first?;
        let faces = self.faces(&view.centered_on(self.travel * touch.share));
        if let Some(face) = faces.0.iter().find(|face| {
            self.closes(0.0, face.triangle.normal, 0.0) && face.covers(touch.near.on_first)
        }) {
            touch.triangle = Some(face.index);
            touch.near = Proximity {
                distance: face.distance,
                normal: face.triangle.normal,
                on_first: face.foot,
            };
        }
        Some(touch)
    }

    /// `floors` are the faces that it slides on from the start. They are found when first needed.
    fn toward_triangle(
        &self,
        view: &SurfaceView<'_>,
        triangle: &Triangle,
        floors: &mut Option<Faces>,
        from: f32,
        limit: f32,
    ) -> Option<Touch> {
        let plane = self.shape.plane_gap(triangle);
        let closes = self.closes(plane.distance, plane.normal, 0.0);
        if plane.distance >= -self.tolerance && !closes {
            return None;
        }
        let closing = -plane.normal.dot(self.travel);
        let from = if plane.distance > self.tolerance {
            max((plane.distance - 0.5 * self.tolerance) / closing, from)
        } else {
            from
        };
        let mut touch = self.toward(
            &Convex::triangle(&triangle.corners),
            Some(plane.normal),
            from,
            limit,
        )?;

        let (floors, point) = (
            floors.get_or_insert_with(|| self.faces(view)),
            touch.near.on_first + self.travel * touch.share,
        );
        for floor in floors
            .0
            .iter()
            .filter(|floor| !self.closes(0.0, floor.triangle.normal, 0.0))
        {
            if floor.covers_all(&triangle.corners) {
                return None;
            }
            // Sunk in the floor, it meets the foot of a ramp edge on.
            let depth = closing * touch.share - plane.distance;
            if closes && floor.covers(point) && depth <= 2.0 * self.tolerance - floor.distance {
                touch.near.normal = plane.normal;
            }
        }
        Some(touch)
    }
}
