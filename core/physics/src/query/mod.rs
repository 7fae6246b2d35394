//! Questions about a world: what a ray or a shape meets, and what is near.

mod cast;
mod near;

use core::fmt;

use sinew_bvh::DynamicTree;
use sinew_math::{DVec3, Vec3};

use crate::collider::Collider;
use crate::state::State;
use crate::{BodyId, BodyKind, ColliderId, ColliderView, Material};

/// What a query found on a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body.
    pub body: BodyId,
    /// The collider.
    pub collider: ColliderId,
    /// For a mesh or a heightfield, the triangle's index.
    pub triangle: Option<u32>,
    /// Metres that a cast went; or else the gap, which is negative inside the collider.
    pub distance: f32,
    /// The point on the collider.
    pub position: DVec3,
    /// The collider's unit normal there, toward what was asked about.
    pub normal: Vec3,
    /// The collider's material there.
    pub material: Material,
}

impl Hit {
    fn new(
        view: ColliderView<'_>,
        triangle: Option<u32>,
        distance: f32,
        position: DVec3,
        normal: Vec3,
    ) -> Self {
        Self {
            body: view.body_id(),
            collider: view.id(),
            triangle,
            distance,
            position,
            normal,
            material: view.material_at(triangle),
        }
    }

    /// Nearest first, with ties broken by ids: the order of every list that a query gives.
    pub fn order(&self, other: &Self) -> core::cmp::Ordering {
        // Adding zero makes the two zeros one.
        (self.distance + 0.0)
            .total_cmp(&(other.distance + 0.0))
            .then((self.collider, self.triangle).cmp(&(other.collider, other.triangle)))
    }

    fn offer(self, best: &mut Option<Self>) {
        if best.is_none_or(|best| self.order(&best).is_lt()) {
            *best = Some(self);
        }
    }
}

/// Which colliders to ask about, and the questions. [`World::query`](crate::World::query) starts one.
///
/// A query allocates nothing, and only reads: many may run at once, on any threads, and a filter
/// may start another. Results are the same on every target. Sensors are left out unless asked for.
///
/// ```
/// # use sinew_physics::{BodyDef, Shape, Vec3, World};
/// # let mut world = World::new();
/// # world.add_body(&BodyDef::fixed().with_collider(Shape::cuboid([9.0, 1.0, 9.0])))?;
/// # let me = world.add_body(&BodyDef::dynamic().with_position([0.0, 3.0, 0.0]))?;
/// let ground = world.query().with_mask(0b1).without(me).cast_ray([0.0, 3.0, 0.0], Vec3::NEG_Y, 10.0)?;
/// assert_eq!(ground.map(|hit| hit.distance), Some(2.0));
/// # Ok::<(), sinew_physics::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Query<'a, F = fn(ColliderView<'_>) -> bool> {
    state: &'a State,
    mask: u32,
    sensors: bool,
    fixed_only: bool,
    without: Option<BodyId>,
    filter: F,
}

impl<'a> Query<'a> {
    pub(crate) fn new(state: &'a State) -> Self {
        Self {
            state,
            mask: u32::MAX,
            sensors: false,
            fixed_only: false,
            without: None,
            filter: |_| true,
        }
    }

    /// Only the colliders that `filter` accepts. Which it is asked about, how often and in what
    /// order, is not part of the state.
    pub fn with_filter<F: Fn(ColliderView<'_>) -> bool>(self, filter: F) -> Query<'a, F> {
        let Self {
            state,
            mask,
            sensors,
            fixed_only,
            without,
            ..
        } = self;
        Query {
            state,
            mask,
            sensors,
            fixed_only,
            without,
            filter,
        }
    }
}

impl<'a, F: Fn(ColliderView<'_>) -> bool> Query<'a, F> {
    /// Only the colliders that are on one of these layers.
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Sensors too.
    pub fn with_sensors(self) -> Self {
        Self {
            sensors: true,
            ..self
        }
    }

    /// Only the colliders of static bodies.
    pub fn fixed_only(self) -> Self {
        Self {
            fixed_only: true,
            ..self
        }
    }

    /// Not this body's colliders.
    pub fn without(self, body: BodyId) -> Self {
        Self {
            without: Some(body),
            ..self
        }
    }

    fn trees(&self) -> impl Iterator<Item = &'a DynamicTree> + use<'a, F> {
        let broadphase = &self.state.broadphase;
        let kinds = &[BodyKind::Static, BodyKind::Dynamic][..if self.fixed_only { 1 } else { 2 }];
        kinds
            .iter()
            .map(|&kind| broadphase.tree(kind))
            .filter(|tree| !tree.is_empty())
    }

    /// The collider in a slot, if it is to be asked about.
    #[inline]
    fn admit(&self, slot: u32) -> Option<ColliderView<'a>> {
        let collider: &'a Collider = &self.state.colliders[slot];
        let view = self.state.view(collider);
        // A collider on no layer is still found by a query that names none.
        let admitted = (self.mask == u32::MAX || collider.filter.layers & self.mask != 0)
            && (self.sensors || !collider.is_sensor())
            && self.without.is_none_or(|body| body != view.body_id())
            && (self.filter)(view);
        admitted.then_some(view)
    }
}

impl<F> fmt::Debug for Query<'_, F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Query")
            .field("mask", &self.mask)
            .field("without", &self.without)
            .finish_non_exhaustive()
    }
}
