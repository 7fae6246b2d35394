//! Colliders: shapes with materials, on bodies.

mod def;
mod material;
mod view;

use alloc::sync::Arc;
use core::fmt;

use serde::{Deserialize, Serialize};
use sinew_bvh::LeafId;
use sinew_collide::{Primitive, Shape, ShapeView};
use sinew_math::{Aabb, Pose, Transform, Vec3, max, min};
use sinew_state::SharedTable;

pub use def::{ColliderDef, Filter, Response};
pub use material::{Combine, Material};
pub use view::ColliderView;

use crate::state::Slot;
use crate::{Body, BodyId, BodyKind};

/// Names a collider: its body, and its index on that body. It goes stale when either is removed.
///
/// The colliders that a body is made with count from zero. Each that is added later gets the next
/// index, and none is used twice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ColliderId(BodyId, u32);

impl ColliderId {
    /// The id with these parts.
    pub const fn new(body: BodyId, index: u32) -> Self {
        Self(body, index)
    }

    /// The body that it is on.
    pub const fn body(self) -> BodyId {
        self.0
    }

    /// Its index on that body.
    pub const fn index(self) -> u32 {
        self.1
    }
}

impl fmt::Debug for ColliderId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}/{}", self.0, self.1)
    }
}

/// The parts of a collider that are not plain data.
#[derive(Clone, Debug)]
pub(crate) struct Shared {
    pub shape: Shape,
    pub materials: Arc<[Material]>,
}

/// A shape as plain data.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StoredShape {
    Primitive(Primitive),
    /// A slot in the table of [`Shared`] parts.
    Shared(u32),
}

/// It holds all that the narrowphase needs, so that no pair has to look at its bodies.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Collider {
    pub pose: Pose,
    /// The box of its leaf in the broadphase.
    pub fat_bounds: Aabb,
    pub shape: StoredShape,
    /// From the body's centre of mass to the collider's origin, along the world's axes.
    pub arm: Vec3,
    pub body: u32,
    pub material: Material,
    pub kind: BodyKind,
    pub response: Response,
    pub hooked: bool,
    pub traits: Traits,
    /// The body's index, then the collider's own on the body: the order that breaks every tie.
    pub key: (u32, u32),
    pub filter: Filter,
    /// The head of its list of pairs.
    pub first_edge: Slot,
    pub leaf: LeafId,
    pub previous: Slot,
    pub next: Slot,
    pub offset: Transform,
    pub surface_velocity: Vec3,
    pub density: f32,
    pub user_data: u64,
}

/// What follows from a collider's other fields and from its body, kept where hot loops look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(u8);

impl Traits {
    /// Its body has other colliders.
    pub const IN_COMPOUND: Self = Self(1);
    /// It has a surface velocity.
    pub const SLIDES: Self = Self(2);
    /// It is at its body's origin, and so is the centre of mass.
    pub const CENTERED: Self = Self(4);

    #[inline]
    pub fn has(self, which: Self) -> bool {
        self.0 & which.0 != 0
    }

    fn when(self, holds: bool) -> u8 {
        if holds { self.0 } else { 0 }
    }
}

impl Collider {
    /// A collider that is in no list yet, and has yet to [`settle`](Self::settle).
    pub fn new(
        def: &ColliderDef,
        index: u32,
        body: &Body,
        body_slot: u32,
        table: &mut SharedTable<Shared>,
    ) -> Self {
        Self {
            pose: Pose::IDENTITY,
            fat_bounds: Aabb::EMPTY,
            shape: match &def.shape {
                Shape::Primitive(primitive) => StoredShape::Primitive(*primitive),
                shape => StoredShape::Shared(table.insert(Shared {
                    shape: shape.clone(),
                    materials: if def.triangle_materials.is_empty() {
                        Arc::default()
                    } else {
                        def.triangle_materials[..].into()
                    },
                })),
            },
            arm: Vec3::ZERO,
            body: body_slot,
            material: def.material,
            kind: body.kind,
            response: def.response,
            hooked: def.hooked,
            traits: Traits::default(),
            key: (body.id.index(), index),
            filter: def.filter,
            first_edge: Slot::NONE,
            leaf: LeafId::default(),
            previous: Slot::NONE,
            next: Slot::NONE,
            offset: def.unit_offset(),
            surface_velocity: def.surface_velocity,
            density: def.density,
            user_data: def.user_data,
        }
    }

    /// Works out what follows from its fields and from its body, after either was edited.
    pub fn settle(&mut self, body: &Body) {
        self.traits = Traits(
            Traits::IN_COMPOUND.when((self.previous, self.next) != (Slot::NONE, Slot::NONE))
                | Traits::SLIDES.when(self.surface_velocity != Vec3::ZERO)
                | Traits::CENTERED
                    .when(self.offset == Transform::IDENTITY && body.mass.center == Vec3::ZERO),
        );
        self.follow(body);
    }

    /// Moves to where the body now has it.
    #[inline]
    pub fn follow(&mut self, body: &Body) {
        (self.pose, self.arm) = self.placed_on(&body.pose, body.mass.center);
    }

    /// Its pose and arm, on a body at `pose` whose centre of mass is at `center` in its own frame.
    #[inline]
    pub fn placed_on(&self, pose: &Pose, center: Vec3) -> (Pose, Vec3) {
        if self.traits.has(Traits::CENTERED) {
            return (*pose, Vec3::ZERO);
        }
        (
            *pose * self.offset,
            pose.rotation * (self.offset.translation - center),
        )
    }

    #[inline]
    pub fn view<'a>(&self, table: &'a SharedTable<Shared>) -> ShapeView<'a> {
        match self.shape {
            StoredShape::Primitive(primitive) => ShapeView::Primitive(primitive),
            StoredShape::Shared(slot) => table[slot].shape.view(),
        }
    }

    #[inline]
    pub fn triangle_materials<'a>(&self, table: &'a SharedTable<Shared>) -> &'a [Material] {
        match self.shape {
            StoredShape::Primitive(_) => &[],
            StoredShape::Shared(slot) => &table[slot].materials,
        }
    }

    /// The index of a triangle's own material, or [`NO_MATERIAL`].
    #[inline]
    pub fn material_index(&self, table: &SharedTable<Shared>, triangle: Option<u32>) -> u16 {
        triangle
            .and_then(|triangle| self.view(table).material(triangle))
            .unwrap_or(NO_MATERIAL)
    }

    #[inline]
    pub fn material_at<'a>(&'a self, table: &'a SharedTable<Shared>, index: u16) -> &'a Material {
        self.triangle_materials(table)
            .get(usize::from(index))
            .unwrap_or(&self.material)
    }

    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.response == Response::Sensor
    }

    /// Whether it is solid from every side, whatever the host says.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.response == Response::Solid && !self.hooked
    }

    /// Whether a one-way collider holds up what it pushes along `normal`.
    #[inline]
    pub fn holds_up(&self, normal: Vec3) -> bool {
        (self.pose.rotation * Vec3::Y).dot(normal) > ONE_WAY_COSINE
    }
}

/// An index past every list of triangle materials.
pub(crate) const NO_MATERIAL: u16 = u16::MAX;
/// A one-way collider pushes within 60 degrees of its Y axis.
const ONE_WAY_COSINE: f32 = 0.5;

/// How far a shape can sink into another before that matters, in metres.
#[inline]
pub(crate) fn thickness(shape: &ShapeView<'_>) -> f32 {
    if shape.is_convex() {
        shape.inner_radius()
    } else {
        // A mesh has no inner radius. A door is as thick as it looks, and a sheet counts as a centimetre.
        let size = shape.bounds(&Pose::IDENTITY).size();
        min(
            0.1 * size.max_element(),
            max(0.5 * size.min_element(), 0.005),
        )
    }
}
