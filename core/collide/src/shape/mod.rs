//! The kinds of shape.

mod draw;
mod mesh;
mod primitive;

use alloc::sync::Arc;

use sinew_math::{Aabb, Pose, Vec3};
use sinew_state::StateHasher;

pub(crate) use mesh::MeshView;
pub use mesh::TriangleMesh;
pub use primitive::{Mass, Primitive};

/// The least radius or half extent, in metres.
pub const MIN_SIZE: f32 = 0.001;
/// The greatest radius, half height or half extent, in metres.
pub const MAX_SIZE: f32 = 100_000.0;

/// Why a shape was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A length is out of range, or NaN.
    #[error("{name} must be from {least} to {MAX_SIZE} m, not {value}")]
    Size {
        /// Which length.
        name: &'static str,
        /// What it was.
        value: f32,
        /// The least that it may be.
        least: f32,
    },
    /// A mesh's origin is not finite.
    #[error("the mesh's origin is not finite")]
    Origin,
    /// A mesh's vertices lie too far from its origin.
    #[error("the mesh reaches {0} m from its origin, and the limit is {MAX_SIZE} m")]
    Reach(f32),
    /// A mesh's triangles are not usable.
    #[error(transparent)]
    Triangles(#[from] sinew_bvh::BuildError),
}

/// Any shape. A clone shares its mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A sphere, capsule or box.
    Primitive(Primitive),
    /// Triangles.
    Mesh(Arc<TriangleMesh>),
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

    /// The borrowed form, which queries take.
    pub fn view(&self) -> ShapeView<'_> {
        match self {
            Self::Primitive(primitive) => ShapeView::Primitive(*primitive),
            Self::Mesh(mesh) => ShapeView::Mesh(mesh),
        }
    }

    /// Checks its lengths. A mesh was checked when it was made.
    ///
    /// # Errors
    ///
    /// If a length is out of range.
    pub fn validate(&self) -> Result<(), ShapeError> {
        match self {
            Self::Primitive(primitive) => primitive.validate(),
            Self::Mesh(_) => Ok(()),
        }
    }
}

impl From<Primitive> for Shape {
    fn from(primitive: Primitive) -> Self {
        Self::Primitive(primitive)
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

/// A borrowed [`Shape`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ShapeView<'a> {
    /// A sphere, capsule or box.
    Primitive(Primitive),
    /// Triangles.
    Mesh(&'a TriangleMesh),
}

impl ShapeView<'_> {
    /// A hash of its kind and its numbers, which is the same on every target.
    pub fn content_hash(&self) -> u64 {
        let (kind, lengths) = match *self {
            Self::Mesh(mesh) => return mesh.content_hash(),
            Self::Primitive(Primitive::Sphere { radius }) => (0_u8, [radius, 0.0, 0.0]),
            Self::Primitive(Primitive::Capsule {
                radius,
                half_height,
            }) => (1, [radius, half_height, 0.0]),
            Self::Primitive(Primitive::Cuboid { half_extents }) => (2, half_extents.to_array()),
        };
        let mut hasher = StateHasher::new();
        hasher.write(kind);
        hasher.write_f32s(&lengths);
        hasher.finish()
    }

    /// No point of it is further than this from where it is placed.
    pub fn outer_radius(&self) -> f32 {
        match self {
            Self::Primitive(primitive) => primitive.outer_radius(),
            Self::Mesh(mesh) => mesh.origin().length() as f32 + mesh.reach(),
        }
    }

    /// A box round the shape at `pose`, in world coordinates and rounded outward.
    #[inline]
    pub fn bounds(&self, pose: &Pose) -> Aabb {
        match self {
            Self::Primitive(primitive) => {
                let reach = primitive.half_extents(pose.rotation);
                Aabb::new(-reach, reach).placed_at(pose.position)
            }
            Self::Mesh(mesh) => mesh.bounds_at(pose),
        }
    }
}
