//! Meshes and heightfields alike, and how one looks from a shape that is near it.

use sinew_bvh::{Region, Tree, Triangle};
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
                    .query(&Near(self.unscaled(mesh, region)), |index, triangle| {
                        visit(index, place(triangle));
                    });
            }
            Surface::Field(field) => field.for_each_near(self.center, region, &mut visit),
        }
    }

    /// As [`for_each_near`](Self::for_each_near), but it may leave out those that have no point
    /// between two heights above a plane.
    pub fn for_each_in_slab(
        &self,
        region: &Aabb,
        level: &Level,
        [low, high]: [f32; 2],
        mut visit: impl FnMut(u32, [Vec3; 3]),
    ) {
        let Surface::Mesh(mesh) = self.surface else {
            return self.for_each_near(region, visit);
        };
        let zero = level.up.as_dvec3().dot(self.center) as f32 - level.height;
        let rounding = 1e-5 * (1.0 + self.surface.reach());
        let slab = Slab {
            bounds: self.unscaled(mesh, region),
            up: level.up * mesh.scale(),
            least: zero + low - rounding,
            most: zero + high + rounding,
        };
        let place = self.placer(mesh);
        mesh.tree().query(&slab, |index, triangle| {
            visit(index, place(triangle));
        });
    }

    /// Shows `visit` at least each triangle that has a corner within `margin` of the solid under a
    /// plane.
    pub fn for_each_under(&self, level: &Level, margin: f32, visit: impl FnMut(u32, [Vec3; 3])) {
        self.for_each_in_slab(&self.bounds(), level, [f32::NEG_INFINITY, margin], visit);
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
                    |hit| visit(hit.index, place(&hit.primitive), hit.distance),
                );
            }
            Surface::Field(field) => field.for_each_along(self.center, moving, travel, &mut visit),
        }
    }

    /// From a triangle in the mesh's tree to this view.
    #[inline]
    fn placer(&self, mesh: &TriangleMesh) -> impl Fn(&Triangle) -> [Vec3; 3] + use<> {
        // The centre as the sum of two floats, so that near corners lose nothing.
        let (scale, coarse) = (mesh.scale(), self.center.as_vec3());
        let fine = (self.center - coarse.as_dvec3()).as_vec3();
        move |&Triangle {
                  vertices: [a, b, c],
              }| {
            [
                a * scale - coarse - fine,
                b * scale - coarse - fine,
                c * scale - coarse - fine,
            ]
        }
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

/// A box that finds each triangle whose own box it touches. The exact test costs more than it saves.
struct Near(Aabb);

impl Region for Near {
    #[inline(always)]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        self.0.overlaps(bounds)
    }
}

/// The points of a box whose dot product with `up` is from `least` to `most`.
struct Slab {
    bounds: Aabb,
    up: Vec3,
    least: f32,
    most: f32,
}

impl Region for Slab {
    #[inline]
    fn may_touch(&self, bounds: &Aabb) -> bool {
        let (a, b) = (self.up * bounds.min, self.up * bounds.max);
        self.bounds.overlaps(bounds)
            && a.min(b).element_sum() <= self.most
            && a.max(b).element_sum() >= self.least
    }

    #[inline]
    fn touches_triangle(&self, triangle: &Triangle) -> bool {
        let heights = triangle.vertices.map(|vertex| vertex.dot(self.up));
        heights.iter().any(|&height| height <= self.most)
            && heights.iter().any(|&height| height >= self.least)
    }
}
