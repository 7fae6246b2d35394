//! A level's triangles, placed so that `f32` holds them well.

use sinew_math::{Aabb, DVec3, Vec3};

use crate::{Cause, Error, MAX_COORDINATE, Place};

/// The triangles of a level file, in the file's order and with its winding.
///
/// There is at least one, every index is in range, and every vertex is finite. Triangles of no area
/// are kept, so that numbers match the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    origin: DVec3,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Level {
    /// The world position to which the vertices are relative.
    ///
    /// It is zero, unless the level lies farther from zero than it is wide. Then it is the level's
    /// middle, in whole metres.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The vertices, relative to [`origin`](Self::origin).
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Each triangle's indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The box around the triangles, relative to [`origin`](Self::origin).
    pub fn bounds(&self) -> Aabb {
        let corners = self.triangles.as_flattened().iter();
        Aabb::from_points(corners.map(|&index| self.vertices[index as usize]))
    }

    /// Takes points that [`check_point`] has passed, and indices that are in range.
    pub(crate) fn new(points: &[DVec3], triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        if triangles.is_empty() {
            return Err(Cause::NoTriangles.at(Place::File));
        }
        let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for &index in triangles.as_flattened() {
            low = low.min(points[index as usize]);
            high = high.max(points[index as usize]);
        }
        let middle = (low + high) * 0.5;
        let far_out = middle.abs().max_element() > (high - low).max_element();
        // Adding zero turns -0 into 0, whichever of them `min` and `max` chose on this target.
        let origin = if far_out {
            middle.round() + 0.0
        } else {
            DVec3::ZERO
        };
        let vertices = points.iter().map(|&point| (point - origin).as_vec3());
        Ok(Self {
            origin,
            vertices: vertices.collect(),
            triangles,
        })
    }
}

/// Passes a world position that is finite and within reach.
pub(crate) fn check_point(point: DVec3, name: impl Fn() -> String) -> Result<DVec3, Cause> {
    if !point.is_finite() {
        Err(Cause::NotFinite(name()))
    } else if point.abs().max_element() > MAX_COORDINATE {
        Err(Cause::Malformed(format!(
            "{} lies beyond the limit of {MAX_COORDINATE:e} m from the origin",
            name()
        )))
    } else {
        Ok(point)
    }
}
