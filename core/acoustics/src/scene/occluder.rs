//! What stands in the way of sound.

use serde::{Deserialize, Serialize};
use sinew_bvh::LeafId;
use sinew_math::{Aabb, DVec3, Pose, Rotation, Vec3};

use super::{Mesh, Print, hash_of};
use crate::Material;
use crate::material::Finish;

/// A wall, a door, or a whole level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Occluder {
    /// Its shape, with its materials.
    pub shape: Shape,
    /// Where it is.
    #[serde(default)]
    pub pose: Pose,
    /// Whether bakes leave it out. It then shuts the baked ways that it stands in, wherever it goes.
    #[serde(default)]
    pub is_moving: bool,
}

/// The shape of an occluder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// A box. To pass through it, into it or out of it counts as one surface. It gets no probes inside.
    Cuboid {
        /// Half of its size.
        half_extents: Vec3,
        /// What it is made of.
        #[serde(default)]
        material: Material,
    },
    /// Triangles, of which each that is crossed counts.
    Mesh(Mesh),
}

impl Occluder {
    /// A static box round the origin.
    pub fn cuboid(half_extents: impl Into<Vec3>, material: Material) -> Self {
        Shape::Cuboid {
            half_extents: half_extents.into(),
            material,
        }
        .into()
    }

    /// A static mesh, whose vertices are measured from the origin.
    pub fn mesh(mesh: Mesh) -> Self {
        Shape::Mesh(mesh).into()
    }

    /// Sets [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// Sets the position of its pose.
    #[must_use]
    pub fn with_position(mut self, position: impl Into<DVec3>) -> Self {
        self.pose.position = position.into();
        self
    }

    /// Sets the rotation of its pose.
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Rotation>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets [`is_moving`](Self::is_moving).
    #[must_use]
    pub fn with_moving(self, is_moving: bool) -> Self {
        Self { is_moving, ..self }
    }
}

impl From<Shape> for Occluder {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            pose: Pose::IDENTITY,
            is_moving: false,
        }
    }
}

/// An occluder in a scene.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub pose: Pose,
    pub is_turned: bool,
    pub is_moving: bool,
    pub form: Form,
    /// Round it, in its own frame.
    pub extent: Aabb,
    /// Of its shape alone.
    pub print: Print,
    pub leaf: LeafId,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Cuboid(Material, Finish),
    /// A slot in the scene's table.
    Mesh(u32),
}

impl Placed {
    pub fn bounds(&self) -> Aabb {
        super::world_bounds(&self.extent, &self.pose)
    }

    /// Of its shape, where it is.
    pub fn placed_print(&self) -> Print {
        let place = (
            self.pose.position + 0.0,
            self.pose.rotation.to_array().map(|it| it + 0.0),
        );
        let place = hash_of(&place);
        Print {
            shape: hash_of(&(self.print.shape, place)),
            lining: hash_of(&(self.print.lining, place)),
        }
    }

    /// A point and a vector of the world, in its frame.
    #[inline]
    pub fn localize(&self, point: DVec3, vector: Vec3) -> (Vec3, Vec3) {
        let offset = (point - self.pose.position).as_vec3();
        if !self.is_turned {
            return (offset, vector);
        }
        let back = self.pose.rotation.inverse();
        (back * offset, back * vector)
    }
}
