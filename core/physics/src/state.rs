//! Everything that changes, as flat arrays. A snapshot is a copy of it.
//!
//! Records link to one another by storage slot. Slots follow the world's history, so no result may
//! depend on them: whatever must happen in an order is sorted by [`Collider::key`].

use alloc::vec::Vec;

use sinew_collide::Shape;
use sinew_state::{Arena, BitSet, Pool, SharedTable, reusing_clone};

use crate::body::Collider;
use crate::broadphase::Broadphase;
use crate::contacts::Graph;
use crate::{Body, Settings};

/// An optional slot in four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(u32);

impl Slot {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn some(slot: u32) -> Self {
        Self(slot)
    }

    #[inline]
    pub fn get(self) -> Option<u32> {
        (self != Self::NONE).then_some(self.0)
    }
}

#[derive(Debug, Default)]
pub(crate) struct State {
    pub settings: Settings,
    pub tick: u64,
    pub bodies: Arena<Body>,
    /// The slots of the bodies whose `awake` is set.
    pub awake: BitSet,
    /// By body slot: the furthest that any of its surface moved in the last step.
    pub travel: Vec<f32>,
    pub colliders: Pool<Collider>,
    pub shapes: SharedTable<Shape>,
    pub broadphase: Broadphase,
    pub graph: Graph,
}

reusing_clone!(State {
    settings,
    tick,
    bodies,
    awake,
    travel,
    colliders,
    shapes,
    broadphase,
    graph
});

impl State {
    /// A body's colliders, in the order that they were given.
    #[inline]
    pub fn colliders_of(&self, body: &Body) -> impl Iterator<Item = &Collider> + use<'_> {
        let at = |slot: Slot| slot.get().map(|slot| &self.colliders[slot]);
        core::iter::successors(at(body.first_collider), move |collider| at(collider.next))
    }
}

/// A world at one moment: its bodies, contacts, warm starts, sleep timers, ids and settings.
///
/// It shares meshes with the world, and lives in memory only. It can be restored any number of
/// times, into any world. The default is an empty world.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub(crate) state: State,
}

reusing_clone!(Snapshot { state });

impl Snapshot {
    /// How many steps the world had taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }
}
