//! The description of a collider, from which any number can be made.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_collide::Shape;
use sinew_math::{Transform, Vec3};

use super::Material;
use crate::limits::{
    MAX_MASS, MAX_SIZE, MAX_SPEED, MAX_TRIANGLE_MATERIALS, check_length, check_range, unit_rotation,
};
use crate::{BodyKind, Error};

/// Which colliders meet: two do if each is on a layer that the other's mask has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// A bit for each of the 32 layers that it is on. By default the first alone.
    pub layers: u32,
    /// A bit for each layer that it meets. By default all.
    pub mask: u32,
}

impl Default for Filter {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

impl Filter {
    /// A filter from its parts.
    pub const fn new(layers: u32, mask: u32) -> Self {
        Self { layers, mask }
    }

    /// Whether each is on a layer that the other meets.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }
}

/// What a collider does to those that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Response {
    /// It stops them.
    #[default]
    Solid,
    /// It holds up what comes down on it, against its own Y axis, and lets all else pass through.
    OneWay,
    /// It tells when colliders that are not sensors enter and leave. It has no mass.
    Sensor,
}

/// A shape and its material, on a body.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ColliderDef {
    /// Its shape.
    pub shape: Shape,
    /// Where it is on the body.
    #[serde(default)]
    pub offset: Transform,
    /// In kg/m³: 1,000 by default. It may be zero, if something else gives the body mass.
    #[serde(default = "water")]
    pub density: f32,
    /// Its surface.
    #[serde(default)]
    pub material: Material,
    /// By the material index of a mesh's triangle or a heightfield's cell. Where there is none for
    /// an index, [`material`](Self::material) is used.
    #[serde(default)]
    pub triangle_materials: Vec<Material>,
    /// Which colliders it meets.
    #[serde(default)]
    pub filter: Filter,
    /// What it does to them.
    #[serde(default)]
    pub response: Response,
    /// Whether [`Hooks`](crate::Hooks) are asked about its pairs.
    #[serde(default)]
    pub hooked: bool,
    /// How its surface slides, as a conveyor's does, along its own axes.
    #[serde(default)]
    pub surface_velocity: Vec3,
    /// The host's own.
    #[serde(default)]
    pub user_data: u64,
}

fn water() -> f32 {
    1_000.0
}

impl ColliderDef {
    /// A solid collider at the body's origin, with the default material.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self {
            shape: shape.into(),
            offset: Transform::IDENTITY,
            density: water(),
            material: Material::default(),
            triangle_materials: Vec::new(),
            filter: Filter::default(),
            response: Response::Solid,
            hooked: false,
            surface_velocity: Vec3::ZERO,
            user_data: 0,
        }
    }

    /// A [`Response::Sensor`].
    pub fn sensor(shape: impl Into<Shape>) -> Self {
        Self::new(shape).with_response(Response::Sensor)
    }

    /// Sets [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }

    /// Sets [`density`](Self::density).
    #[must_use]
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Sets the material's [`friction`](Material::friction).
    #[must_use]
    pub fn with_friction(mut self, friction: f32) -> Self {
        self.material.friction = friction;
        self
    }

    /// Sets the material's [`restitution`](Material::restitution).
    #[must_use]
    pub fn with_restitution(mut self, restitution: f32) -> Self {
        self.material.restitution = restitution;
        self
    }

    /// Sets [`triangle_materials`](Self::triangle_materials).
    #[must_use]
    pub fn with_triangle_materials(self, materials: impl Into<Vec<Material>>) -> Self {
        Self {
            triangle_materials: materials.into(),
            ..self
        }
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`response`](Self::response).
    #[must_use]
    pub fn with_response(self, response: Response) -> Self {
        Self { response, ..self }
    }

    /// Sets [`hooked`](Self::hooked).
    #[must_use]
    pub fn with_hooked(self, hooked: bool) -> Self {
        Self { hooked, ..self }
    }

    /// Sets [`surface_velocity`](Self::surface_velocity).
    #[must_use]
    pub fn with_surface_velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self {
            surface_velocity: velocity.into(),
            ..self
        }
    }

    /// Sets [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The offset, with its rotation at unit length.
    pub(crate) fn unit_offset(&self) -> Transform {
        Transform::new(
            self.offset.translation,
            self.offset.rotation.try_normalize().unwrap_or_default(),
        )
    }

    pub(crate) fn validate(&self, kind: BodyKind) -> Result<(), Error> {
        self.shape.validate()?;
        kind.check_shape(&self.shape.view())?;
        check_length("a collider's offset", self.offset.translation, MAX_SIZE)?;
        unit_rotation(self.offset.rotation)?;
        check_range("density", self.density, 0.0, MAX_MASS)?;
        check_length("a surface's speed", self.surface_velocity, MAX_SPEED)?;
        let count = self.triangle_materials.len() as f64;
        check_range(
            "the number of triangle materials",
            count,
            0.0,
            MAX_TRIANGLE_MATERIALS,
        )?;
        self.triangle_materials
            .iter()
            .chain([&self.material])
            .try_for_each(Material::validate)
    }
}

impl<T: Into<Shape>> From<T> for ColliderDef {
    fn from(shape: T) -> Self {
        Self::new(shape)
    }
}
