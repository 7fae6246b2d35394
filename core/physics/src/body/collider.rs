//! Colliders, as they are stored and as they are shown.

use sinew_bvh::LeafId;
use sinew_collide::{Primitive, Shape, ShapeView};
use sinew_math::{Aabb, Pose, Transform, Vec3};
use sinew_state::SharedTable;

use super::{Body, BodyId, BodyKind, ColliderDef};
use crate::state::{Slot, State};

/// A shape as plain data.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StoredShape {
    Primitive(Primitive),
    /// A slot in the table of shapes that are not plain data.
    Shared(u32),
}

impl StoredShape {
    #[inline]
    pub fn view(self, shapes: &SharedTable<Shape>) -> ShapeView<'_> {
        match self {
            Self::Primitive(primitive) => ShapeView::Primitive(primitive),
            Self::Shared(slot) => shapes[slot].view(),
        }
    }
}

/// It holds all that the narrowphase needs, so that no pair has to look at its bodies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider {
    pub pose: Pose,
    pub shape: StoredShape,
    /// From the body's centre of mass to the collider's origin, along the world's axes.
    pub arm: Vec3,
    pub friction: f32,
    pub restitution: f32,
    /// The box of its leaf in the broadphase.
    pub fat_bounds: Aabb,
    pub body: u32,
    pub kind: BodyKind,
    /// The body's index, then the collider's own on the body: the order that breaks every tie.
    pub key: (u32, u32),
    pub leaf: LeafId,
    pub next: Slot,
    pub offset: Transform,
    pub user_data: u64,
}

impl Collider {
    /// A collider that is not yet in the broadphase.
    pub fn new(
        def: &ColliderDef,
        index: u32,
        body: &Body,
        body_slot: u32,
        shapes: &mut SharedTable<Shape>,
    ) -> Self {
        let mut collider = Self {
            pose: Pose::IDENTITY,
            shape: match &def.shape {
                Shape::Primitive(primitive) => StoredShape::Primitive(*primitive),
                shared => StoredShape::Shared(shapes.insert(shared.clone())),
            },
            arm: Vec3::ZERO,
            friction: def.friction,
            restitution: def.restitution,
            fat_bounds: Aabb::EMPTY,
            body: body_slot,
            kind: body.kind,
            key: (body.id.index(), index),
            leaf: LeafId::default(),
            next: body.first_collider,
            offset: def.unit_offset(),
            user_data: def.user_data,
        };
        collider.follow(body);
        collider
    }

    /// Moves to where the body now has it.
    #[inline]
    pub fn follow(&mut self, body: &Body) {
        (self.pose, self.arm) = self.placed_on(&body.pose, body.mass.center);
    }

    /// Its pose and arm, on a body at `pose` whose centre of mass is at `center` in its own frame.
    #[inline]
    pub fn placed_on(&self, pose: &Pose, center: Vec3) -> (Pose, Vec3) {
        if self.offset == Transform::IDENTITY && center == Vec3::ZERO {
            return (*pose, Vec3::ZERO);
        }
        (
            *pose * self.offset,
            pose.rotation * (self.offset.translation - center),
        )
    }
}

/// A collider in a world, to read.
#[derive(Clone, Copy)]
pub struct ColliderView<'a> {
    pub(crate) state: &'a State,
    pub(crate) collider: &'a Collider,
}

impl<'a> ColliderView<'a> {
    /// The body that it is on.
    pub fn body(&self) -> &'a Body {
        &self.state.bodies[self.collider.body]
    }

    /// That body's id.
    pub fn body_id(&self) -> BodyId {
        self.body().id
    }

    /// Its place among the [`colliders`](super::BodyDef::colliders) that the body was made with.
    pub fn index(&self) -> u32 {
        self.collider.key.1
    }

    /// Its shape.
    pub fn shape(&self) -> ShapeView<'a> {
        self.collider.shape.view(&self.state.shapes)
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

    /// See [`ColliderDef::friction`].
    pub fn friction(&self) -> f32 {
        self.collider.friction
    }

    /// See [`ColliderDef::restitution`].
    pub fn restitution(&self) -> f32 {
        self.collider.restitution
    }

    /// The host's own.
    pub fn user_data(&self) -> u64 {
        self.collider.user_data
    }
}

impl core::fmt::Debug for ColliderView<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("ColliderView")
            .field("body", &self.body_id())
            .field("index", &self.index())
            .field("shape", &self.shape())
            .finish_non_exhaustive()
    }
}
