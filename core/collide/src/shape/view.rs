//! A borrowed shape, and its measures.

use sinew_math::{Aabb, Pose, Vec3};
use sinew_state::StateHasher;

use super::{ConvexHull, Heightfield, Mass, PLANE_REACH, Primitive, Surface, TriangleMesh, plane};

/// A borrowed [`Shape`](super::Shape).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ShapeView<'a> {
    /// A sphere, capsule, box, cylinder or cone.
    Primitive(Primitive),
    /// All that is below Y = 0.
    Plane,
    /// A convex solid with flat faces.
    Hull(&'a ConvexHull),
    /// Triangles.
    Mesh(&'a TriangleMesh),
    /// Heights on a grid.
    Heightfield(&'a Heightfield),
}

impl<'a> ShapeView<'a> {
    /// A hash of its kind and its numbers, which is the same on every target.
    pub fn hash(&self) -> u64 {
        let (kind, lengths) = match *self {
            Self::Hull(hull) => return hull.hash(),
            Self::Mesh(mesh) => return mesh.hash(),
            Self::Heightfield(field) => return field.hash(),
            Self::Primitive(primitive) => match primitive {
                Primitive::Sphere { radius } => (0_u8, [radius, 0.0, 0.0]),
                Primitive::Capsule {
                    radius,
                    half_height,
                } => (1, [radius, half_height, 0.0]),
                Primitive::Cuboid { half_extents } => (2, half_extents.to_array()),
                Primitive::Cylinder {
                    radius,
                    half_height,
                } => (3, [radius, half_height, 0.0]),
                Primitive::Cone {
                    radius,
                    half_height,
                } => (4, [radius, half_height, 0.0]),
            },
            Self::Plane => (5, [0.0; 3]),
        };
        let mut hasher = StateHasher::new();
        hasher.write(kind);
        hasher.write_f32s(&lengths);
        hasher.finish()
    }

    /// Whether it is a primitive or a hull. A plane has no end, and does not count.
    #[inline]
    pub fn is_convex(&self) -> bool {
        matches!(self, Self::Primitive(_) | Self::Hull(_))
    }

    /// Whether it can be on a dynamic body. Planes and heightfields cannot.
    #[inline]
    pub fn can_move(&self) -> bool {
        !matches!(self, Self::Plane | Self::Heightfield(_))
    }

    /// Its middle, in its own frame: the centre of mass, if it has one.
    #[inline]
    pub fn centroid(&self) -> Vec3 {
        match self {
            Self::Primitive(primitive) => primitive.centroid(),
            Self::Plane => Vec3::ZERO,
            Self::Hull(hull) => hull.centroid(),
            Self::Mesh(mesh) => mesh.origin().as_vec3() + mesh.local_centroid(),
            Self::Heightfield(field) => field.origin().as_vec3() + field.local_bounds().center(),
        }
    }

    /// The radius of a ball that it holds about its centroid. Zero unless it is convex.
    #[inline]
    pub fn inner_radius(&self) -> f32 {
        match self {
            Self::Primitive(primitive) => primitive.inner_radius(),
            Self::Hull(hull) => hull.inner_radius(),
            _ => 0.0,
        }
    }

    /// No point of it is further than this from where it is placed. A plane gives [`PLANE_REACH`].
    #[inline]
    pub fn outer_radius(&self) -> f32 {
        match (self, self.surface()) {
            (Self::Primitive(primitive), _) => primitive.outer_radius(),
            (Self::Hull(hull), _) => hull.outer_radius(),
            (_, Some(surface)) => surface.origin().length() as f32 + surface.reach(),
            (_, None) => PLANE_REACH,
        }
    }

    /// The most that its surface moves for each radian that it turns about where it is placed.
    #[inline]
    #[doc(hidden)]
    pub fn turning_radius(&self) -> f32 {
        match self {
            Self::Primitive(primitive) => primitive.turning_radius(),
            _ => self.outer_radius(),
        }
    }

    /// A box round the shape at `pose`, in world coordinates and rounded outward. A plane's ends
    /// [`PLANE_REACH`] from its position.
    #[inline]
    pub fn bounds(&self, pose: &Pose) -> Aabb {
        match self {
            Self::Primitive(primitive) => primitive
                .turned_bounds(pose.rotation)
                .placed_at(pose.position),
            _ => self.bounds_of_other(pose),
        }
    }

    fn bounds_of_other(&self, pose: &Pose) -> Aabb {
        match (self, self.surface()) {
            (Self::Hull(hull), _) => hull
                .turned_bounds(&pose.rotation.to_matrix())
                .placed_at(pose.position),
            (_, Some(surface)) => surface.bounds(pose),
            (_, None) => plane::bounds(pose),
        }
    }

    /// Its mass at `density`, in kg/m³. A [closed](TriangleMesh::is_closed) mesh is solid, and any
    /// other is a shell of [`SHELL_THICKNESS`](crate::SHELL_THICKNESS).
    ///
    /// `None` if it cannot move, or is a mesh with no area.
    pub fn mass(&self, density: f32) -> Option<Mass> {
        match self {
            Self::Primitive(primitive) => Some(primitive.mass(density)),
            Self::Hull(hull) => hull.mass(density),
            Self::Mesh(mesh) => mesh.mass(density),
            Self::Plane | Self::Heightfield(_) => None,
        }
    }

    /// The material of a triangle, if the shape has that triangle and was given materials.
    #[inline]
    pub fn material(&self, triangle: u32) -> Option<u16> {
        self.surface()?.material(triangle)
    }

    #[inline]
    pub(crate) fn surface(&self) -> Option<Surface<'a>> {
        match *self {
            Self::Mesh(mesh) => Some(Surface::Mesh(mesh)),
            Self::Heightfield(field) => Some(Surface::Field(field)),
            _ => None,
        }
    }
}

impl From<Primitive> for ShapeView<'_> {
    #[inline]
    fn from(primitive: Primitive) -> Self {
        Self::Primitive(primitive)
    }
}
