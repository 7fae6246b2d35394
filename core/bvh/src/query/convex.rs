//! Convex volumes, frustums among them.

use sinew_math::simd::{Simd, prelude::*};
use sinew_math::{Aabb, Rotation, Vec3};

use super::clip::{self, HalfSpace};
use super::{Boxes, lanes_of};
use crate::limits::{box_in_range, point_in_range};
use crate::primitive::Exact;
use crate::{MAX_PLANES, QueryError, Region, Triangle};

/// The boundary of the half-space `normal.dot(point) <= offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Points out of the volume. It need not be a unit vector.
    pub normal: Vec3,
    /// The dot product of the normal and any point on the plane.
    pub offset: f32,
}

impl Plane {
    /// The plane with this outward normal and offset.
    pub fn new(normal: impl Into<Vec3>, offset: f32) -> Self {
        Self {
            normal: normal.into(),
            offset,
        }
    }

    /// The plane through `point` with this outward normal.
    pub fn through(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        let normal = normal.into();
        Self::new(normal, normal.dot(point.into()))
    }

    /// The rows of the corner of a box that lies deepest inside.
    #[inline(always)]
    fn deepest_corner(&self) -> [usize; 3] {
        let Vec3 { x, y, z } = self.normal;
        let row = |axis: usize, lean: f32| axis + 3 * usize::from(lean < 0.0);
        [row(0, x), row(1, y), row(2, z)]
    }
}

/// What lies inside all of up to [`MAX_PLANES`] planes. It need not be bounded.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexVolume {
    planes: heapless::Vec<Plane, MAX_PLANES>,
}

impl ConvexVolume {
    /// The volume inside these planes.
    ///
    /// # Errors
    ///
    /// If there are too many, or one is NaN, out of range or without a normal.
    pub fn new(planes: &[Plane]) -> Result<Self, QueryError> {
        let is_sound = |plane: &Plane| {
            point_in_range(plane.normal) && plane.normal != Vec3::ZERO && plane.offset.is_finite()
        };
        if let Some(index) = planes.iter().position(|plane| !is_sound(plane)) {
            return Err(QueryError::Plane(index));
        }
        let planes = heapless::Vec::from_slice(planes).map_err(|_| QueryError::TooManyPlanes)?;
        Ok(Self { planes })
    }

    /// What a camera sees that looks along its own -Z, with +Y up.
    ///
    /// `vertical_angle` is the whole field of view, and `aspect` is width over height. `far` may
    /// be infinite. The planes are left, right, bottom, top, near and, if there is one, far.
    ///
    /// # Errors
    ///
    /// If a value is NaN or out of range, or they enclose nothing.
    pub fn frustum(
        eye: impl Into<Vec3>,
        rotation: Rotation,
        vertical_angle: f32,
        aspect: f32,
        near: f32,
        far: f32,
    ) -> Result<Self, QueryError> {
        let eye = eye.into();
        if !point_in_range(eye) {
            return Err(QueryError::Position);
        }
        let has_angle = vertical_angle > 0.0 && vertical_angle < core::f32::consts::PI;
        if !(has_angle && aspect > 0.0 && near >= 0.0 && near < far) {
            return Err(QueryError::Frustum);
        }
        let height = libm::tanf(vertical_angle * 0.5);
        let width = height * aspect;
        let planes = [
            ([-1.0, 0.0, width], 0.0),
            ([1.0, 0.0, width], 0.0),
            ([0.0, -1.0, height], 0.0),
            ([0.0, 1.0, height], 0.0),
            ([0.0, 0.0, 1.0], -near),
            ([0.0, 0.0, -1.0], far),
        ]
        .map(|(normal, offset)| {
            let normal = rotation * Vec3::from(normal);
            Plane::new(normal, normal.dot(eye) + offset)
        });
        Self::new(&planes[..5 + usize::from(far.is_finite())])
    }

    /// The frustum of a view-projection matrix, given by columns, whose depth runs from 0 to 1 or
    /// from 1 to 0. A far plane at infinity is left out.
    ///
    /// # Errors
    ///
    /// If the matrix is NaN or out of range, or flattens space.
    pub fn from_view_projection(columns: &[[f32; 4]; 4]) -> Result<Self, QueryError> {
        let plane = |row: usize, sign: f32, w: f32| {
            let [x, y, z, offset] = columns.map(|column| sign * column[row] + w * column[3]);
            Plane::new([-x, -y, -z], offset)
        };
        let sides = [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)];
        let sides = sides.map(|(row, sign)| plane(row, sign, 1.0));
        let ends = [plane(2, 1.0, 0.0), plane(2, -1.0, 1.0)];
        let is_finite = |end: &Plane| !(end.normal == Vec3::ZERO && end.offset > 0.0);
        let ends = ends.into_iter().filter(is_finite);
        Self::new(
            &sides
                .into_iter()
                .chain(ends)
                .collect::<heapless::Vec<_, 6>>(),
        )
    }

    /// The planes, in the order in which a mask picks them.
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The tight bounds of the part of a box that is inside the planes whose bits are set in
    /// `mask`. It is `None` if no part is, or if the box is NaN or out of range.
    pub fn clip_box(&self, bounds: &Aabb, mask: u32) -> Option<Aabb> {
        box_in_range(bounds).then(|| clip::solid(bounds, &self.picked(mask)))?
    }

    /// As [`clip_box`](Self::clip_box), for a triangle.
    pub fn clip_triangle(&self, triangle: &Triangle, mask: u32) -> Option<Aabb> {
        triangle
            .in_range()
            .then(|| clip::triangle(triangle, &self.picked(mask)))?
    }

    fn picked(&self, mask: u32) -> heapless::Vec<HalfSpace, MAX_PLANES> {
        let planes = self.planes.iter().enumerate();
        planes
            .filter(|(index, _)| mask >> index & 1 != 0)
            .map(|(_, plane)| HalfSpace::from(plane))
            .collect()
    }

    fn holds(&self, point: Vec3) -> bool {
        let is_inside = |plane| HalfSpace::from(plane).height(point.as_dvec3()) <= 0.0;
        self.planes.iter().all(is_inside)
    }
}

impl Region for ConvexVolume {
    fn may_touch(&self, bounds: &Aabb) -> bool {
        self.planes.iter().all(|plane| {
            let corner = plane.deepest_corner().map(|row| bounds.row(row));
            Vec3::from(corner).dot(plane.normal) <= plane.offset
        })
    }

    fn touches_box(&self, bounds: &Aabb) -> bool {
        self.holds(bounds.center()) || bounds.clipped(self).is_some()
    }

    fn touches_triangle(&self, triangle: &Triangle) -> bool {
        self.holds(triangle.vertices[0]) || triangle.clipped(self).is_some()
    }

    #[inline(always)]
    fn may_touch_lanes<S: Simd>(&self, _: S, boxes: &Boxes<S>, mut lanes: u32) -> u32 {
        for plane in &self.planes {
            let ([x, y, z], normal) = (plane.deepest_corner(), plane.normal);
            let depth = boxes.0[x] * normal.x + boxes.0[y] * normal.y + boxes.0[z] * normal.z;
            lanes &= lanes_of::<S>(depth.simd_le(plane.offset));
        }
        lanes
    }
}
