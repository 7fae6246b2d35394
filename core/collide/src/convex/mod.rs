//! Any convex shape, as its furthest point in each direction; and the distance between two.

mod epa;
mod face;
mod gjk;
mod simplex;

use sinew_math::{Aabb, Mat3, Rotation, Vec3, sqrt};

pub(crate) use face::Face;
pub(crate) use gjk::{Proximity, proximity};

use crate::contact::sign;
use crate::{ConvexHull, Primitive, ShapeView};

/// What is left of a shape without its rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Core<'a> {
    Point,
    /// Along Y, with its half length.
    Segment(f32),
    Box(Vec3),
    Frustum(Frustum),
    Hull(&'a ConvexHull),
    Triangle(&'a [Vec3; 3]),
}

/// A cylinder or a cone along Y, by the radii of its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    pub bottom: f32,
    pub top: f32,
    pub half_height: f32,
}

/// All points within `radius` of a placed core.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a> {
    pub core: Core<'a>,
    pub radius: f32,
    pub origin: Vec3,
    pub axes: Mat3,
}

impl<'a> Convex<'a> {
    /// `None` if the shape is not convex.
    #[inline]
    pub fn new(shape: ShapeView<'a>, origin: Vec3, rotation: Rotation) -> Option<Self> {
        let frustum = |bottom, top, half_height| {
            Core::Frustum(Frustum {
                bottom,
                top,
                half_height,
            })
        };
        let (core, radius) = match shape {
            ShapeView::Primitive(primitive) => match primitive {
                Primitive::Sphere { radius } => (Core::Point, radius),
                Primitive::Capsule {
                    radius,
                    half_height,
                } => (Core::Segment(half_height), radius),
                Primitive::Cuboid { half_extents } => (Core::Box(half_extents), 0.0),
                Primitive::Cylinder {
                    radius,
                    half_height,
                } => (frustum(radius, radius, half_height), 0.0),
                Primitive::Cone {
                    radius,
                    half_height,
                } => (frustum(radius, 0.0, half_height), 0.0),
            },
            ShapeView::Hull(hull) => (Core::Hull(hull), 0.0),
            _ => return None,
        };
        Some(Self {
            core,
            radius,
            origin,
            axes: rotation.to_matrix(),
        })
    }

    /// A shape with its centroid at zero, as triangles meet it.
    #[inline]
    pub fn centered(shape: ShapeView<'a>, rotation: Rotation) -> Option<Self> {
        Self::new(shape, -(rotation * shape.centroid()), rotation)
    }

    #[inline]
    pub fn triangle(corners: &'a [Vec3; 3]) -> Self {
        Self {
            core: Core::Triangle(corners),
            radius: 0.0,
            origin: Vec3::ZERO,
            axes: Mat3::IDENTITY,
        }
    }

    #[inline]
    pub fn point(origin: Vec3) -> Self {
        Self {
            core: Core::Point,
            radius: 0.0,
            origin,
            axes: Mat3::IDENTITY,
        }
    }

    #[inline]
    pub fn moved(&self, by: Vec3) -> Self {
        Self {
            origin: self.origin + by,
            ..*self
        }
    }

    /// Some point inside it.
    #[inline]
    pub fn middle(&self) -> Vec3 {
        match self.core {
            Core::Hull(hull) => self.place(hull.centroid()),
            Core::Triangle([a, b, c]) => self.origin + (a + b + c) / 3.0,
            _ => self.origin,
        }
    }

    #[inline]
    pub fn place(&self, local: Vec3) -> Vec3 {
        self.axes * local + self.origin
    }

    /// The core's furthest point along a unit vector.
    #[inline]
    pub fn support(&self, direction: Vec3) -> Vec3 {
        let local = || self.axes.transpose_mul_vec3(direction);
        match self.core {
            Core::Point => self.origin,
            Core::Segment(half) => {
                self.origin + self.axes.y_axis * (half * sign(self.axes.y_axis.dot(direction)))
            }
            Core::Box(half_extents) => self.place(half_extents * local().map(sign)),
            Core::Frustum(frustum) => self.place(frustum.support(local())),
            Core::Hull(hull) => self.place(hull.vertex(hull.furthest(local()))),
            Core::Triangle(&[a, b, c]) => {
                let further = |p: Vec3, q: Vec3| if (q - p).dot(direction) > 0.0 { q } else { p };
                self.origin + further(further(a, b), c)
            }
        }
    }

    /// How far it reaches from zero along a unit vector.
    #[inline]
    pub fn extent(&self, direction: Vec3) -> f32 {
        self.support(direction).dot(direction) + self.radius
    }

    #[inline]
    pub fn enclosure(&self) -> Aabb {
        if let Core::Hull(hull) = self.core {
            let turned = hull.turned_bounds(&self.axes);
            return Aabb::new(turned.min + self.origin, turned.max + self.origin);
        }
        Aabb::new(
            Vec3::AXES.map(|axis| -self.extent(-axis)),
            Vec3::AXES.map(|axis| self.extent(axis)),
        )
    }
}

impl Frustum {
    #[inline]
    fn support(&self, direction: Vec3) -> Vec3 {
        let (outward, length) = radial(direction);
        if (self.top - self.bottom) * length + 2.0 * self.half_height * direction.y > 0.0 {
            outward * self.top + Vec3::Y * self.half_height
        } else {
            outward * self.bottom - Vec3::Y * self.half_height
        }
    }

    /// The parts of the side's unit normal: away from the axis, and along it.
    #[inline]
    pub fn side_normal(&self) -> (f32, f32) {
        let (out, up) = (2.0 * self.half_height, self.bottom - self.top);
        let length = sqrt(out * out + up * up);
        (out / length, up / length)
    }
}

/// The unit vector from the Y axis toward a point, and how far from the axis that is.
#[inline]
pub(crate) fn radial(point: Vec3) -> (Vec3, f32) {
    let length = sqrt(point.x * point.x + point.z * point.z);
    if length > 1e-15 {
        (Vec3::new(point.x / length, 0.0, point.z / length), length)
    } else {
        (Vec3::X, 0.0)
    }
}
