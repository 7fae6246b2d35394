//! Convex hulls.

mod merge;
mod quickhull;
mod table;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use sinew_math::{Aabb, DVec3, Mat3, Ray, Vec3, max, min, sqrt};
use sinew_state::StateHasher;

pub(crate) use quickhull::quickhull;

use super::mass::Moments;
use super::scale::check_scale;
use super::{MAX_SIZE, Mass, ShapeError};
use table::{Block, LANES, Table};

/// The most points that a hull is made from.
pub const MAX_HULL_POINTS: usize = 1 << 20;
/// The most vertices that a hull has. Contacts cost in proportion; a few dozen suit a prop.
pub const MAX_HULL_VERTICES: usize = 4096;

/// The smallest convex solid that holds some points. Its clones and scaled copies share its data.
///
/// ```
/// use sinew_collide::ConvexHull;
/// use sinew_math::{Aabb, Vec3};
///
/// let mut points = Aabb::from_center(Vec3::ZERO, Vec3::ONE).corners().to_vec();
/// points.extend([Vec3::ZERO, Vec3::X]);
/// let cube = ConvexHull::new(&points)?;
/// assert_eq!((cube.vertices().len(), cube.faces().len()), (8, 6));
/// # Ok::<(), sinew_collide::ShapeError>(())
/// ```
#[derive(Clone)]
pub struct ConvexHull {
    table: Arc<Table>,
    scale: Vec3,
    centroid: Vec3,
    inner_radius: f32,
    outer_radius: f32,
}

/// One flat face of a [`ConvexHull`].
#[derive(Clone, Copy, Debug)]
pub struct HullFace<'a> {
    hull: &'a ConvexHull,
    face: &'a table::Face,
}

impl ConvexHull {
    /// The hull of `points`, in any order and with any repeats. Triangles that are in one plane, to
    /// a hundred-thousandth of its length, become one face.
    ///
    /// # Errors
    ///
    /// If the points are in one plane but for rounding, one is NaN or beyond [`MAX_SIZE`], there
    /// are more than [`MAX_HULL_POINTS`], or the hull has more than [`MAX_HULL_VERTICES`].
    pub fn new<P: Into<Vec3> + Copy>(points: &[P]) -> Result<Self, ShapeError> {
        let (source, complete) = outermost(points, MAX_HULL_VERTICES)?;
        if !complete {
            return Err(ShapeError::HullVertices);
        }
        Self::from_source(source, Vec3::ONE)
    }

    /// The hull of at most `max_vertices` of the points, each in turn the furthest out. It lies
    /// inside their true hull. The budget is held between 4 and [`MAX_HULL_VERTICES`].
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), but that there are never too many vertices.
    pub fn simplified<P: Into<Vec3> + Copy>(
        points: &[P],
        max_vertices: usize,
    ) -> Result<Self, ShapeError> {
        let (source, _) = outermost(points, max_vertices.clamp(4, MAX_HULL_VERTICES))?;
        Self::from_source(source, Vec3::ONE)
    }

    pub(super) fn from_source(source: Vec<Vec3>, scale: Vec3) -> Result<Self, ShapeError> {
        check_points(&source)?;
        Self::from_table(Arc::new(Table::new(source)?), scale)
    }

    fn from_table(table: Arc<Table>, scale: Vec3) -> Result<Self, ShapeError> {
        check_scale(scale)?;
        let mut hull = Self {
            centroid: table.centroid * scale,
            table,
            scale,
            inner_radius: 0.0,
            outer_radius: 0.0,
        };
        let reach = hull
            .vertices()
            .fold(0.0, |most, vertex| max(vertex.abs().max_element(), most));
        if reach > MAX_SIZE {
            return Err(ShapeError::Reach(reach));
        }
        hull.outer_radius = hull
            .vertices()
            .fold(0.0, |most, vertex| max(vertex.length(), most));
        let depths = hull.table.faces.iter().map(|face| {
            (face.offset - face.normal.dot(hull.table.centroid)) / (face.normal / scale).length()
        });
        hull.inner_radius = max(depths.fold(f32::MAX, min), 0.0);
        Ok(hull)
    }

    /// The same hull, stretched by `scale` in all.
    pub(super) fn with_scale(&self, scale: Vec3) -> Result<Self, ShapeError> {
        Self::from_table(self.table.clone(), scale)
    }

    /// Its corners.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        self.table.vertices.iter().map(|vertex| vertex * self.scale)
    }

    /// Its faces. Two that are all but in one plane may overlap.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = HullFace<'_>> {
        self.table
            .faces
            .iter()
            .map(|face| HullFace { hull: self, face })
    }

    /// Its surface as a closed mesh, each triangle anticlockwise from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        self.table.triangles.iter().map(|&[a, b, c]| {
            let corners = if self.is_mirrored() {
                [a, c, b]
            } else {
                [a, b, c]
            };
            corners.map(|corner| self.table.source[corner as usize] * self.scale)
        })
    }

    /// A hash of its points and its scale, which is the same on every target.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write(self.table.hash);
        hasher.write_f32s(&self.scale.to_array());
        hasher.finish()
    }

    pub(super) fn source(&self) -> &[Vec3] {
        &self.table.source
    }

    pub(super) fn scale(&self) -> Vec3 {
        self.scale
    }

    #[inline]
    pub(crate) fn centroid(&self) -> Vec3 {
        self.centroid
    }

    #[inline]
    pub(crate) fn inner_radius(&self) -> f32 {
        self.inner_radius
    }

    #[inline]
    pub(super) fn outer_radius(&self) -> f32 {
        self.outer_radius
    }

    pub(super) fn mass(&self, density: f32) -> Option<Mass> {
        Moments::of_solid(self.centroid, self.triangles()).mass(DVec3::ZERO, density.into())
    }

    #[inline]
    pub(crate) fn vertex(&self, index: usize) -> Vec3 {
        self.table.vertices[index] * self.scale
    }

    /// The index of the furthest vertex along `direction`.
    #[inline]
    pub(crate) fn furthest(&self, direction: Vec3) -> usize {
        let direction = direction * self.scale;
        let (mut most, mut blocks) = ([f32::NEG_INFINITY; LANES], [0_u32; LANES]);
        for (index, block) in (0..).zip(&self.table.blocks) {
            let heights = heights(block, direction);
            for lane in 0..LANES {
                blocks[lane] = if heights[lane] > most[lane] {
                    index
                } else {
                    blocks[lane]
                };
                most[lane] = max(heights[lane], most[lane]);
            }
        }
        // The first of equals wins, so the lanes that fill up the last block never do.
        let lane = (1..LANES).fold(
            0,
            |best, lane| if most[lane] > most[best] { lane } else { best },
        );
        blocks[lane] as usize * LANES + lane
    }

    /// Shows `visit` each vertex whose dot product with `up` is at most `most`.
    #[inline]
    pub(crate) fn for_each_below(&self, up: Vec3, most: f32, mut visit: impl FnMut(Vec3)) {
        let up = up * self.scale;
        for vertex in self
            .table
            .vertices
            .iter()
            .filter(|vertex| vertex.dot(up) <= most)
        {
            visit(vertex * self.scale);
        }
    }

    /// The box round it, when it is turned to `axes`.
    #[inline]
    pub(crate) fn turned_bounds(&self, axes: &Mat3) -> Aabb {
        let ranges = [0, 1, 2].map(|axis| {
            let (mut least, mut most) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
            for block in &self.table.blocks {
                let heights = heights(block, axes.row(axis) * self.scale);
                for lane in 0..LANES {
                    (least[lane], most[lane]) = (
                        min(least[lane], heights[lane]),
                        max(most[lane], heights[lane]),
                    );
                }
            }
            (
                least.into_iter().fold(least[0], min),
                most.into_iter().fold(most[0], max),
            )
        });
        Aabb::new(ranges.map(|range| range.0), ranges.map(|range| range.1))
    }

    /// Of the faces at the furthest vertex along `direction`, the one that looks most nearly that
    /// way. Shows `visit` up to `most` of its corners, that vertex among them, and gives its normal.
    #[inline]
    pub(crate) fn face_along(
        &self,
        direction: Vec3,
        most: usize,
        mut visit: impl FnMut(Vec3),
    ) -> Vec3 {
        let (table, vertex, unscale) = (&*self.table, self.furthest(direction), self.scale.recip());
        let fan =
            &table.fans[table.fan_starts[vertex] as usize..table.fan_starts[vertex + 1] as usize];
        let (mut best, mut highest) = (fan[0], f32::NEG_INFINITY);
        for &entry in fan {
            let normal = table.faces[usize::from(entry.0)].normal * unscale;
            let along = normal.dot(direction);
            let signed_square = along * along.abs() / normal.length_squared();
            best = if signed_square > highest { entry } else { best };
            highest = max(signed_square, highest);
        }
        let face = &table.faces[usize::from(best.0)];
        let (corners, first) = (table.corners_of(face), usize::from(best.1));
        let count = corners.len();
        let kept = count.min(most);
        for index in 0..kept {
            let index = if self.is_mirrored() {
                kept - 1 - index
            } else {
                index
            };
            let place = if count == kept {
                index
            } else if index == first * kept / count {
                first
            } else {
                (index * count).div_ceil(kept)
            };
            visit(self.vertex(corners[place].into()));
        }
        let normal = face.normal * unscale;
        normal / sqrt(normal.length_squared())
    }

    /// The distance and the normal at which a ray enters it.
    pub(crate) fn cast_local_ray(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        let (origin, direction) = (ray.origin / self.scale, ray.direction / self.scale);
        let (mut enter, mut leave, mut normal) = (f32::NEG_INFINITY, f32::INFINITY, Vec3::ZERO);
        for face in &self.table.faces {
            let (depth, speed) = (
                face.offset - face.normal.dot(origin),
                face.normal.dot(direction),
            );
            if speed > 0.0 {
                leave = min(depth / speed, leave);
            } else if speed < 0.0 {
                if depth / speed > enter {
                    (enter, normal) = (depth / speed, face.normal);
                }
            } else if depth < 0.0 {
                return None;
            }
        }
        (0.0 <= enter && enter <= leave).then(|| (enter.abs(), (normal / self.scale).normalize()))
    }

    #[inline]
    fn is_mirrored(&self) -> bool {
        self.scale.element_product() < 0.0
    }
}

impl HullFace<'_> {
    /// The unit vector out of the hull.
    pub fn normal(&self) -> Vec3 {
        (self.face.normal / self.hull.scale).normalize()
    }

    /// Its corners, anticlockwise from outside.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        (0..self.face.corners.len()).map(|place| self.corner(place))
    }

    fn corner(&self, place: usize) -> Vec3 {
        let corners = self.hull.table.corners_of(self.face);
        let place = if self.hull.is_mirrored() {
            corners.len() - 1 - place
        } else {
            place
        };
        self.hull.vertex(corners[place].into())
    }
}

#[inline(always)]
fn heights([x, y, z]: &Block, up: Vec3) -> [f32; LANES] {
    core::array::from_fn(|lane| x[lane] * up.x + y[lane] * up.y + z[lane] * up.z)
}

fn check_points(points: &[Vec3]) -> Result<(), ShapeError> {
    if points.len() > MAX_HULL_POINTS {
        return Err(ShapeError::HullPoints(points.len()));
    }
    let bad = points
        .iter()
        .position(|point| !point.abs().cmple(Vec3::splat(MAX_SIZE)).all());
    bad.map_or(Ok(()), |index| Err(ShapeError::Point(index)))
}

/// Up to `budget` vertices of the points' hull, in a set order, and whether those are all.
fn outermost<P: Into<Vec3> + Copy>(
    points: &[P],
    budget: usize,
) -> Result<(Vec<Vec3>, bool), ShapeError> {
    // Adding zero makes the two zeros one.
    let mut points: Vec<_> = points.iter().map(|&point| point.into() + 0.0).collect();
    check_points(&points)?;
    // In this order, the last of several points that are as far out is a corner.
    points.sort_unstable_by(|a, b| {
        a.x.total_cmp(&b.x)
            .then(a.y.total_cmp(&b.y))
            .then(a.z.total_cmp(&b.z))
    });
    points.dedup();
    let (facets, complete) = quickhull(&points, budget).ok_or(ShapeError::Flat)?;
    let mut used: Vec<_> = facets.iter().flat_map(|facet| facet.corners).collect();
    used.sort_unstable();
    used.dedup();
    Ok((
        used.into_iter()
            .map(|index| points[index as usize])
            .collect(),
        complete,
    ))
}

impl fmt::Debug for ConvexHull {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ConvexHull")
            .field("vertices", &self.table.vertices.len())
            .field("faces", &self.table.faces.len())
            .field("scale", &self.scale)
            .finish_non_exhaustive()
    }
}
