//! Triangle meshes.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use sinew_bvh::{BuildSettings, Tree, WideTree};
use sinew_jobs::Jobs;
use sinew_math::{Aabb, DVec3, Ray, Vec3};
use sinew_state::StateHasher;

use super::mass::Moments;
use super::scale::check_scale;
use super::{Mass, SHELL_THICKNESS, ShapeError, Surface, check_count, check_place, hash_labels};
use crate::ShapeHit;

/// Metres of mean thickness below which a closed mesh is a sheet with its back modelled.
const SHEET: f64 = 1e-4;
/// How many triangles of a closed mesh are looked at from outside, to check their winding.
const SIGHTINGS: usize = 256;
/// The directions in which a mesh's furthest vertices are kept, with their opposites.
const OUTWARD: [[f32; 3]; 7] = [
    [1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, 0.0, 1.0],
    [1.0, 1.0, 1.0],
    [1.0, 1.0, -1.0],
    [1.0, -1.0, 1.0],
    [-1.0, 1.0, 1.0],
];

/// Triangles with two faces each, in a tree. It never changes, so worlds and snapshots share it,
/// and so do its clones and scaled copies.
///
/// It need not be closed, welded or consistently wound. Triangles of no area are ignored.
#[derive(Clone)]
pub struct TriangleMesh {
    origin: DVec3,
    scale: Vec3,
    geometry: Arc<Geometry>,
    materials: Option<Arc<[u16]>>,
    materials_hash: u64,
}

/// What scaled copies share.
struct Geometry {
    tree: WideTree,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: Aabb,
    centroid: Vec3,
    /// Negative if it is wound inside out, and zero if it is not closed.
    volume: f64,
    extremes: [[Vec3; 2]; OUTWARD.len()],
    hash: u64,
}

impl TriangleMesh {
    /// A mesh whose `vertices` are measured from `origin`.
    ///
    /// # Errors
    ///
    /// If an index is out of range, or a vertex that is used is not finite or lies further than
    /// [`MAX_SIZE`](crate::MAX_SIZE) from the origin.
    pub fn new<V: Into<Vec3> + Copy + Sync>(
        origin: impl Into<DVec3>,
        vertices: &[V],
        triangles: &[[u32; 3]],
        jobs: &dyn Jobs,
    ) -> Result<Self, ShapeError> {
        let tree = WideTree::from_indexed(vertices, triangles, &BuildSettings::default(), jobs)?;
        let vertices = vertices.iter().map(|&vertex| vertex.into());
        // One that no triangle uses may be anything, and JSON has no NaN.
        let vertices = vertices.map(|vertex: Vec3| {
            if vertex.is_finite() {
                vertex
            } else {
                Vec3::ZERO
            }
        });
        let mesh = Self {
            origin: origin.into(),
            scale: Vec3::ONE,
            geometry: Arc::new(Geometry::new(tree, vertices.collect(), triangles.to_vec())),
            materials: None,
            materials_hash: 0,
        };
        check_place(Surface::Mesh(&mesh))?;
        Ok(mesh)
    }

    /// The same mesh with a material for each triangle. The numbers are the host's own.
    ///
    /// # Errors
    ///
    /// If there is not one for each triangle.
    pub fn with_materials(self, materials: &[u16]) -> Result<Self, ShapeError> {
        check_count("materials", materials.len(), self.triangle_count())?;
        Ok(Self {
            materials: Some(materials.into()),
            materials_hash: hash_labels(materials),
            ..self
        })
    }

    /// The same triangles, stretched by `scale` in all and measured from `origin`.
    pub(super) fn placed(&self, origin: DVec3, scale: Vec3) -> Result<Self, ShapeError> {
        check_scale(scale)?;
        let mesh = Self {
            origin,
            scale,
            ..self.clone()
        };
        check_place(Surface::Mesh(&mesh))?;
        Ok(mesh)
    }

    /// What the vertices are measured from.
    #[inline]
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// What the [`vertices`](Self::vertices) and the [`tree`](Self::tree) are multiplied by. It is
    /// one unless the mesh came from [`Shape::scaled`](crate::Shape::scaled).
    #[inline]
    pub fn scale(&self) -> Vec3 {
        self.scale
    }

    /// The vertices as they were given. Any that is unused and was not finite is zero.
    pub fn vertices(&self) -> &[Vec3] {
        &self.geometry.vertices
    }

    /// The triangles as they were given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.geometry.triangles
    }

    /// The material of each triangle, if it was given any.
    pub fn materials(&self) -> Option<&[u16]> {
        self.materials.as_deref()
    }

    /// A triangle's corners, scaled and measured from the origin.
    pub fn triangle(&self, index: u32) -> Option<[Vec3; 3]> {
        let corners = self.triangles().get(index as usize)?;
        Some(corners.map(|corner| self.vertices()[corner as usize] * self.scale))
    }

    /// The tree of its triangles, measured from the origin and not scaled.
    #[inline]
    pub fn tree(&self) -> &WideTree {
        &self.geometry.tree
    }

    /// The box round its triangles, scaled and measured from the origin.
    #[inline]
    pub fn local_bounds(&self) -> Aabb {
        let Aabb { min, max } = self.geometry.bounds;
        Aabb::from_points([min * self.scale, max * self.scale])
    }

    /// How many triangles it was made from.
    pub fn triangle_count(&self) -> usize {
        self.triangles().len()
    }

    /// Whether it holds a volume: each edge is run along as often one way as the other. Vertices
    /// count as one if they are at the same place. No part may be inside out, but as a cavity.
    pub fn is_closed(&self) -> bool {
        self.geometry.volume != 0.0
    }

    /// A hash of its origin, scale, triangles and materials, which is the same on every target.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write_f64s(&self.origin.to_array());
        hasher.write_f32s(&self.scale.to_array());
        hasher.write(self.geometry.hash);
        hasher.write(self.materials_hash);
        hasher.finish()
    }

    /// No vertex is further than this from the origin.
    pub fn reach(&self) -> f32 {
        Surface::Mesh(self).reach()
    }

    #[inline]
    pub(crate) fn material(&self, triangle: u32) -> Option<u16> {
        self.materials()?.get(triangle as usize).copied()
    }

    /// Measured from the origin.
    #[inline]
    pub(crate) fn local_centroid(&self) -> Vec3 {
        self.geometry.centroid * self.scale
    }

    /// 1 if it is closed and its triangles run anticlockwise from outside, -1 if they run the other
    /// way, and zero if it is not closed.
    #[inline]
    pub(crate) fn winding(&self) -> f32 {
        let volume = self.geometry.volume * f64::from(self.scale.element_product());
        f32::from(i8::from(volume > 0.0) - i8::from(volume < 0.0))
    }

    /// Some vertices that lie far out, measured from the origin.
    pub(crate) fn extremes(&self) -> impl Iterator<Item = Vec3> {
        self.geometry
            .extremes
            .as_flattened()
            .iter()
            .map(|vertex| vertex * self.scale)
    }

    pub(super) fn mass(&self, density: f32) -> Option<Mass> {
        let triangles = (0..).map_while(|index| self.triangle(index));
        let about = self.local_centroid();
        if self.is_closed() {
            Moments::of_solid(about, triangles).mass(self.origin, density.into())
        } else {
            Moments::of_shell(about, triangles)
                .mass(self.origin, (density * SHELL_THICKNESS).into())
        }
    }

    /// The ray is measured from the origin.
    pub(crate) fn cast_local_ray(&self, ray: &Ray) -> Option<ShapeHit> {
        let unscaled = Ray {
            origin: ray.origin / self.scale,
            direction: ray.direction / self.scale,
            ..*ray
        };
        let hit = self.tree().cast_ray(&unscaled).ok()??;
        let normal = (hit.primitive.normal() / self.scale).normalize_or(-ray.direction);
        let normal = if normal.dot(ray.direction) > 0.0 {
            -normal
        } else {
            normal
        };
        Some(ShapeHit {
            distance: hit.distance,
            normal,
            triangle: Some(hit.index),
        })
    }
}

impl Geometry {
    fn new(tree: WideTree, vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let corners = || {
            triangles
                .iter()
                .map(|corners| corners.map(|index| vertices[index as usize]))
        };
        let first = corners().next().map_or(Vec3::ZERO, |[first, ..]| first);
        let (mut bounds, mut hasher) = (Aabb::new(first, first), StateHasher::new());
        let mut used = alloc::vec![false; vertices.len()];
        for &index in triangles.as_flattened() {
            hasher.write_f32s(&vertices[index as usize].to_array());
            used[index as usize] = true;
        }
        let mut extremes = [[first; 2]; OUTWARD.len()];
        for (&vertex, _) in vertices.iter().zip(used).filter(|&(_, used)| used) {
            bounds = bounds.with_point(vertex);
            for ([least, most], outward) in extremes.iter_mut().zip(OUTWARD.map(Vec3::from)) {
                if (vertex - *least).dot(outward) < 0.0 {
                    *least = vertex;
                } else if (vertex - *most).dot(outward) > 0.0 {
                    *most = vertex;
                }
            }
        }

        let shell = Moments::of_shell(bounds.center(), corners());
        let solid = edges_cancel(corners())
            .then(|| Moments::of_solid(bounds.center(), corners()))
            .filter(|solid| solid.amount.abs() > 0.5 * SHEET * shell.amount)
            .filter(|solid| !shows_its_back(&tree, &bounds, corners(), solid.amount < 0.0));
        Self {
            tree,
            bounds,
            centroid: bounds.nearest_point(solid.unwrap_or(shell).center().as_vec3()),
            volume: solid.map_or(0.0, |solid| solid.amount),
            extremes,
            hash: hasher.finish(),
            vertices,
            triangles,
        }
    }
}

/// Whether the inside of a closed surface is seen from outside, by rays at some of its triangles.
/// A mirrored part is often wound against the rest, and would count as a volume of less than nothing.
fn shows_its_back(
    tree: &WideTree,
    bounds: &Aabb,
    triangles: impl ExactSizeIterator<Item = [Vec3; 3]>,
    is_inside_out: bool,
) -> bool {
    let (stride, length) = (triangles.len().div_ceil(SIGHTINGS), bounds.size().length());
    let rounding = 1e-4 * (length + bounds.center().length());
    triangles.step_by(stride.max(1)).any(|[a, b, c]| {
        let across = (b - a).cross(c - a).normalize_or_zero();
        let inward = if is_inside_out { across } else { -across };
        // From behind it, and off the lines on which the edges of other triangles tend to lie.
        let ray = Ray::new(
            a * 0.29 + b * 0.33 + c * 0.38 + inward * (2.0 * length),
            -inward,
        );
        let first = |is_back: bool| {
            let faces_away = |normal: Vec3| (normal.dot(ray.direction) > 0.0) != is_inside_out;
            let hit =
                tree.cast_ray_where(&ray, |hit| faces_away(hit.primitive.normal()) == is_back);
            hit.ok().flatten().map_or(f32::INFINITY, |hit| hit.distance)
        };
        first(true) + rounding < first(false)
    })
}

/// Whether each edge is run along as often one way as the other. Each adds a hash that changes sign
/// with its direction, so this needs no table of edges.
fn edges_cancel(triangles: impl Iterator<Item = [Vec3; 3]>) -> bool {
    let mut sum = 0_u64;
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| {
            let mut hasher = StateHasher::new();
            // Adding zero makes the two zeros one.
            hasher.write_f32s(&(corner + 0.0).to_array());
            hasher.finish()
        });
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let along = |from: u64, to: u64| from.wrapping_mul(to.rotate_left(29));
            sum = sum
                .wrapping_add(along(from, to))
                .wrapping_sub(along(to, from));
        }
    }
    sum == 0
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TriangleMesh")
            .field("origin", &self.origin)
            .field("scale", &self.scale)
            .field("triangle_count", &self.triangle_count())
            .finish_non_exhaustive()
    }
}
