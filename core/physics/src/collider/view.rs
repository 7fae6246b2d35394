//! Colliders as the host reads them.

use core::fmt;

use sinew_collide::ShapeView;
use sinew_math::{Aabb, Pose, Transform, Vec3};

use super::{Collider, ColliderDef, ColliderId, Filter, Material, Response, StoredShape};
use crate::state::State;
use crate::{Body, BodyId};

/// A collider in a world, to read. Change it through the [`World`](crate::World).
#[derive(Clone, Copy)]
pub struct ColliderView<'a> {
    pub(crate) state: &'a State,
    pub(crate) collider: &'a Collider,
}

impl<'a> ColliderView<'a> {
    /// Its id.
    pub fn id(&self) -> ColliderId {
        ColliderId::new(self.body_id(), self.collider.key.1)
    }

    /// The body that it is on.
    pub fn body(&self) -> &'a Body {
        &self.state.bodies[self.collider.body]
    }

    /// That body's id.
    pub fn body_id(&self) -> BodyId {
        self.body().id
    }

    /// Its shape.
    pub fn shape(&self) -> ShapeView<'a> {
        self.collider.view(&self.state.shared)
    }

    /// Where it is in the world.
    pub fn pose(&self) -> Pose {
        self.collider.pose
    }

    /// Where it is on the body.
    pub fn offset(&self) -> Transform {
        self.collider.offset
    }

    /// The box round it, in world coordinates and rounded outward.
    pub fn bounds(&self) -> Aabb {
        self.shape().bounds(&self.collider.pose)
    }

    /// See [`ColliderDef::material`].
    pub fn material(&self) -> Material {
        self.collider.material
    }

    /// The material of a triangle, or with `None` the collider's own.
    pub fn material_at(&self, triangle: Option<u32>) -> Material {
        let (collider, table) = (self.collider, &self.state.shared);
        *collider.material_at(table, collider.material_index(table, triangle))
    }

    /// Which colliders it meets.
    pub fn filter(&self) -> Filter {
        self.collider.filter
    }

    /// What it does to them.
    pub fn response(&self) -> Response {
        self.collider.response
    }

    /// How its surface slides, along its own axes.
    pub fn surface_velocity(&self) -> Vec3 {
        self.collider.surface_velocity
    }

    /// The host's own.
    pub fn user_data(&self) -> u64 {
        self.collider.user_data
    }

    /// A description of it as it is now.
    pub fn to_def(&self) -> ColliderDef {
        let (collider, table) = (self.collider, &self.state.shared);
        ColliderDef {
            shape: match collider.shape {
                StoredShape::Primitive(primitive) => primitive.into(),
                StoredShape::Shared(slot) => table[slot].shape.clone(),
            },
            offset: collider.offset,
            density: collider.density,
            material: collider.material,
            triangle_materials: collider.triangle_materials(table).into(),
            filter: collider.filter,
            response: collider.response,
            hooked: collider.hooked,
            surface_velocity: collider.surface_velocity,
            user_data: collider.user_data,
        }
    }
}

impl fmt::Debug for ColliderView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ColliderView")
            .field("id", &self.id())
            .field("shape", &self.shape())
            .finish_non_exhaustive()
    }
}
