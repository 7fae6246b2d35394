//! Triangle meshes, and how one looks from a shape that is near it.

use core::fmt;

use sinew_bvh::{BuildOptions, Tree, WideTree};
use sinew_jobs::Jobs;
use sinew_math::{Aabb, DVec3, Pose, Ray, Rotation, Vec3};
use sinew_state::StateHasher;

use super::{MAX_SIZE, ShapeError};
use crate::ShapeHit;

/// Triangles with two faces each, in a tree. It never changes, so worlds and snapshots share it.
///
/// It need not be closed, welded or consistently wound. Triangles of no area are ignored.
pub struct TriangleMesh {
    origin: DVec3,
    tree: WideTree,
    bounds: Aabb,
    triangle_count: usize,
    hash: u64,
}

impl TriangleMesh {
    /// A mesh whose `vertices` are measured from `origin`.
    ///
    /// # Errors
    ///
    /// If an index is out of range, or a vertex that is used is not finite or lies further than
    /// [`MAX_SIZE`] from the origin.
    pub fn new<V: Into<Vec3> + Copy + Sync>(
        origin: impl Into<DVec3>,
        vertices: &[V],
        triangles: &[[u32; 3]],
        jobs: &dyn Jobs,
    ) -> Result<Self, ShapeError> {
        let origin = origin.into();
        if !origin.is_finite() {
            return Err(ShapeError::Origin);
        }
        let tree = WideTree::from_indexed(vertices, triangles, &BuildOptions::default(), jobs)?;

        let (mut bounds, mut hasher) = (Aabb::EMPTY, StateHasher::new());
        hasher.write_f64s(&origin.to_array());
        for &index in triangles.as_flattened() {
            let vertex = vertices[index as usize].into();
            bounds = bounds.with_point(vertex);
            hasher.write_f32s(&vertex.to_array());
        }
        if triangles.is_empty() {
            bounds = Aabb::new(Vec3::ZERO, Vec3::ZERO);
        }
        let reach = bounds.max.max(-bounds.min).max_element();
        if reach > MAX_SIZE {
            return Err(ShapeError::Reach(reach));
        }
        Ok(Self {
            origin,
            tree,
            bounds,
            triangle_count: triangles.len(),
            hash: hasher.finish(),
        })
    }

    /// What the vertices are measured from.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The tree of its triangles, measured from the origin.
    pub fn tree(&self) -> &WideTree {
        &self.tree
    }

    /// The box round its triangles, measured from the origin.
    pub fn local_bounds(&self) -> Aabb {
        self.bounds
    }

    /// How many triangles it was made from.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// A hash of its origin and triangles, which is the same on every target.
    pub fn content_hash(&self) -> u64 {
        self.hash
    }

    /// No vertex is further than this from the origin.
    pub fn reach(&self) -> f32 {
        self.bounds.max.max(-self.bounds.min).length()
    }

    /// The frame that the vertices are given in, when the mesh is at `pose`.
    #[inline]
    pub(crate) fn frame(&self, pose: &Pose) -> Pose {
        Pose::new(
            pose.position + pose.rotation.rotate_f64(self.origin),
            pose.rotation,
        )
    }

    pub(crate) fn bounds_at(&self, pose: &Pose) -> Aabb {
        let frame = self.frame(pose);
        let corners = self.bounds.corners().map(|corner| frame.rotation * corner);
        Aabb::from_points(corners)
            .grown(4.0 * f32::EPSILON * self.reach())
            .placed_at(frame.position)
    }

    /// The mesh at `pose`, from the origin of a shape at `other`.
    #[inline]
    pub(crate) fn seen_from(&self, pose: &Pose, other: &Pose) -> MeshView<'_> {
        let inverse = pose.rotation.inverse();
        MeshView {
            mesh: self,
            center: inverse.rotate_f64(other.position - pose.position) - self.origin,
            rotation: inverse * other.rotation,
        }
    }

    pub(crate) fn cast_local_ray(&self, ray: &Ray) -> Option<ShapeHit> {
        let hit = self.tree.cast_ray(ray).ok()??;
        let normal = hit.primitive.normal().normalize_or(-ray.direction);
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

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("TriangleMesh")
            .field("origin", &self.origin)
            .field("triangle_count", &self.triangle_count)
            .finish_non_exhaustive()
    }
}

/// A mesh along its own axes, with another shape's origin as zero.
pub(crate) struct MeshView<'a> {
    mesh: &'a TriangleMesh,
    center: DVec3,
    /// How the other shape is turned.
    pub rotation: Rotation,
}

impl MeshView<'_> {
    /// Shows `visit` the index and the corners of each triangle that touches `region`.
    #[inline]
    pub fn for_each_near(&self, region: &Aabb, mut visit: impl FnMut(u32, [Vec3; 3])) {
        // The centre as the sum of two floats, so that near corners lose nothing.
        let coarse = self.center.as_vec3();
        let fine = (self.center - coarse.as_dvec3()).as_vec3();
        self.mesh
            .tree
            .query(&region.placed_at(self.center), |index, triangle| {
                visit(
                    index,
                    triangle.vertices.map(|vertex| vertex - coarse - fine),
                );
            });
    }
}
