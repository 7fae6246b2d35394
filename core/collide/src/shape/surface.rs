//! Meshes and heightfields alike, and how one looks from a shape that is near it.

use sinew_bvh::{Region, Tree};
use sinew_math::{Aabb, DVec3, Pose, Rotation, Vec3};

use super::{Heightfield, Level, TriangleMesh};

/// A shape of triangles.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Surface<'a> {
    Mesh(&'a TriangleMesh),
    Field(&'a Heightfield),
}

impl<'a> Surface<'a> {
    #[inline]
    pub fn origin(self) -> DVec3 {
        match self {
            Self::Mesh(mesh) => mesh.origin(),
            Self::Field(field) => field.origin(),
        }
    }

    /// Measured from the origin.
    #[inline]
    pub fn local_bounds(self) -> Aabb {
        match self {
            Self::Mesh(mesh) => mesh.local_bounds(),
            Self::Field(field) => field.local_bounds(),
        }
    }

    #[inline]
    pub fn material(self, triangle: u32) -> Option<u16> {
        match self {
            Self::Mesh(mesh) => mesh.material(triangle),
            Self::Field(field) => field.material(triangle),
        }
    }

    /// No vertex is further than this from the origin.
    pub fn reach(self) -> f32 {
        let bounds = self.local_bounds();
        bounds.max.max(-bounds.min).length()
    }

    /// The frame that the vertices are given in, when the shape is at `pose`.
    #[inline]
    pub fn frame(self, pose: &Pose) -> Pose {
        Pose::new(
            pose.position + pose.rotation.rotate_f64(self.origin()),
            pose.rotation,
        )
    }

    pub fn bounds(self, pose: &Pose) -> Aabb {
        let (frame, local) = (self.frame(pose), self.local_bounds());
        let half_extents = frame.rotation.to_matrix().abs() * (0.5 * local.size());
        Aabb::from_center(frame.rotation * local.center(), half_extents)
            .grown(8.0 * f32::EPSILON * self.reach())
            .placed_at(frame.position)
    }

    /// The shape at `pose`, from the origin of another at `other`.
    #[inline]
    pub fn seen_from(self, pose: &Pose, other: &Pose) -> SurfaceView<'a> {
        let inverse = pose.rotation.inverse();
        SurfaceView {
            surface: self,
            center: inverse.rotate_f64(other.position - pose.position) - self.origin(),
            rotation: inverse * other.rotation,
        }
    }
}

/// A surface along its own axes, with some point of another shape as zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfaceView<'a> {
    pub surface: Surface<'a>,
    center: DVec3,
    /// How the other shape is turned.
    pub rotation: Rotation,
}

impl SurfaceView<'_> {
    /// The same, with `point` as zero.
    #[inline]
    pub fn centered_on(&self, point: Vec3) -> Self {
        Self {
            center: self.center + point.as_dvec3(),
            ..*self
        }
    }

    /// The box round all of it.
    pub fn bounds(&self) -> Aabb {
        self.surface.local_bounds().placed_at(-self.center)
    }

    /// Shows `visit` the index and the corners of each triangle whose box touches `region`.
    #[inline]
    pub fn for_each_near(&self, region: &Aabb, mut visit: impl FnMut(u32, [Vec3; 3])) {
        match self.surface {
            Surface::Mesh(mesh) => {
                let place = self.placer(mesh);
                mesh.tree()
                    .query(&self.unscaled(mesh, region), |index, triangle| {
                        visit(index, triangle.vertices.map(&place));
                    });
            }
            Surface::Field(field) => field.for_each_near(self.center, region, &mut visit),
        }
    }

    /// Shows `visit` at least each triangle that has a corner within `margin` of the solid under a
    /// plane.
    pub fn for_each_under(
        &self,
        level: &Level,
        margin: f32,
        mut visit: impl FnMut(u32, [Vec3; 3]),
    ) {
        match self.surface {
            Surface::Mesh(mesh) => {
                let place = self.placer(mesh);
                let region = Under {
                    up: level.up * mesh.scale(),
                    most: margin - level.height
                        + level.up.as_dvec3().dot(self.center) as f32
                        + 1e-5 * (1.0 + self.surface.reach()),
                };
                mesh.tree().query(&region, |index, triangle| {
                    visit(index, triangle.vertices.map(&place));
                });
            }
            Surface::Field(field) => field.for_each_near(self.center, &self.bounds(), &mut visit),
        }
    }

    /// Shows `visit` each triangle that a box may touch as it moves by `travel`, roughly earliest
    /// first, with a share of the travel before which it does not. `visit` gives the share beyond
    /// which it wants no more.
    #[inline]
    pub fn for_each_along(
        &self,
        moving: &Aabb,
        travel: Vec3,
        mut visit: impl FnMut(u32, [Vec3; 3], f32) -> f32,
    ) {
        match self.surface {
            Surface::Mesh(mesh) => {
                let place = self.placer(mesh);
                // A path that is NaN or out of range meets nothing.
                let _ = mesh.tree().visit_sweep(
                    &self.unscaled(mesh, moving),
                    travel / mesh.scale(),
                    |hit| visit(hit.index, hit.primitive.vertices.map(&place), hit.distance),
                );
            }
            Surface::Field(field) => field.for_each_along(self.center, moving, travel, &mut visit),
        }
    }

    /// From a vertex in the mesh's tree to this view.
    #[inline]
    fn placer(&self, mesh: &TriangleMesh) -> impl Fn(Vec3) -> Vec3 + use<> {
        // The centre as the sum of two floats, so that near corners lose nothing.
        let (scale, coarse) = (mesh.scale(), self.center.as_vec3());
        let fine = (self.center - coarse.as_dvec3()).as_vec3();
        move |vertex| vertex * scale - coarse - fine
    }

    /// From a box in this view to the mesh's tree.
    #[inline]
    fn unscaled(&self, mesh: &TriangleMesh, region: &Aabb) -> Aabb {
        if mesh.scale() == Vec3::ONE {
            return region.placed_at(self.center);
        }
        let [a, b] = [region.min, region.max]
            .map(|corner| (self.center + corner.as_dvec3()) / mesh.scale().as_dvec3());
        Aabb::enclosing(a.min(b), a.max(b))
    }
}

/// The points whose dot product with `up` is at most `most`.
struct Under {
    up: Vec3,
    most: f32,
}

impl Region for Under {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        (self.up * bounds.min)
            .min(self.up * bounds.max)
            .element_sum()
            <= self.most
    }

    #[inline]
    fn touches_triangle(&self, triangle: &sinew_bvh::Triangle) -> bool {
        triangle
            .vertices
            .iter()
            .any(|vertex| vertex.dot(self.up) <= self.most)
    }
}
