//! The kinds of shape.

mod draw;
mod error;
mod heightfield;
mod hull;
mod mass;
mod mesh;
mod plane;
mod primitive;
mod saved;
mod scale;
mod surface;
mod view;

use alloc::sync::Arc;

use sinew_math::Vec3;
use sinew_state::StateHasher;

pub use error::ShapeError;
use error::{check_count, check_place, check_size};
pub use heightfield::{Heightfield, MAX_HEIGHTFIELD_SIDE};
pub(crate) use hull::quickhull;
pub use hull::{ConvexHull, HullFace, MAX_HULL_POINTS, MAX_HULL_VERTICES};
pub use mass::{Mass, SHELL_THICKNESS};
pub use mesh::TriangleMesh;
pub(crate) use plane::Level;
pub use plane::PLANE_REACH;
pub use primitive::Primitive;
pub use scale::{MAX_SCALE, MIN_SCALE};
pub(crate) use surface::{Surface, SurfaceView};
pub use view::ShapeView;

/// The least radius or half extent, in metres.
pub const MIN_SIZE: f32 = 0.001;
/// The greatest radius, half height or half extent, in metres.
pub const MAX_SIZE: f32 = 100_000.0;

/// Any shape. A clone shares its data.
///
/// It is saved through `serde` as what it was made from. Loading checks that, and gives a shape
/// with the same hash that behaves the same to the bit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A sphere, capsule, box, cylinder or cone.
    Primitive(Primitive),
    /// All that is below Y = 0.
    Plane,
    /// A convex solid with flat faces.
    Hull(ConvexHull),
    /// Triangles.
    Mesh(Arc<TriangleMesh>),
    /// Heights on a grid.
    Heightfield(Arc<Heightfield>),
}

impl Shape {
    /// A [`Primitive::Sphere`].
    pub fn sphere(radius: f32) -> Self {
        Primitive::Sphere { radius }.into()
    }

    /// A [`Primitive::Capsule`].
    pub fn capsule(radius: f32, half_height: f32) -> Self {
        Primitive::Capsule {
            radius,
            half_height,
        }
        .into()
    }

    /// A [`Primitive::Cuboid`].
    pub fn cuboid(half_extents: impl Into<Vec3>) -> Self {
        Primitive::Cuboid {
            half_extents: half_extents.into(),
        }
        .into()
    }

    /// A [`Primitive::Cylinder`].
    pub fn cylinder(radius: f32, half_height: f32) -> Self {
        Primitive::Cylinder {
            radius,
            half_height,
        }
        .into()
    }

    /// A [`Primitive::Cone`].
    pub fn cone(radius: f32, half_height: f32) -> Self {
        Primitive::Cone {
            radius,
            half_height,
        }
        .into()
    }

    /// The solid below Y = 0 of its pose.
    pub fn plane() -> Self {
        Self::Plane
    }

    /// The borrowed form, which queries take.
    #[inline]
    pub fn view(&self) -> ShapeView<'_> {
        match self {
            Self::Primitive(primitive) => ShapeView::Primitive(*primitive),
            Self::Plane => ShapeView::Plane,
            Self::Hull(hull) => ShapeView::Hull(hull),
            Self::Mesh(mesh) => ShapeView::Mesh(mesh),
            Self::Heightfield(field) => ShapeView::Heightfield(field),
        }
    }

    /// Checks a primitive's lengths. Any other shape was checked when it was made.
    ///
    /// # Errors
    ///
    /// If a length is out of range.
    pub fn validate(&self) -> Result<(), ShapeError> {
        match self {
            Self::Primitive(primitive) => primitive.validate(),
            _ => Ok(()),
        }
    }
}

impl From<Primitive> for Shape {
    fn from(primitive: Primitive) -> Self {
        Self::Primitive(primitive)
    }
}

impl From<ConvexHull> for Shape {
    fn from(hull: ConvexHull) -> Self {
        Self::Hull(hull)
    }
}

impl From<Arc<TriangleMesh>> for Shape {
    fn from(mesh: Arc<TriangleMesh>) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<TriangleMesh> for Shape {
    fn from(mesh: TriangleMesh) -> Self {
        Self::Mesh(Arc::new(mesh))
    }
}

impl From<Arc<Heightfield>> for Shape {
    fn from(field: Arc<Heightfield>) -> Self {
        Self::Heightfield(field)
    }
}

impl From<Heightfield> for Shape {
    fn from(field: Heightfield) -> Self {
        Self::Heightfield(Arc::new(field))
    }
}

/// A hash of materials or flags.
fn hash_labels(labels: &[impl Into<u64> + Copy]) -> u64 {
    let mut hasher = StateHasher::new();
    for &label in labels {
        hasher.write(label);
    }
    hasher.finish()
}
