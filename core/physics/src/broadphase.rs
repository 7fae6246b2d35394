//! The two trees of fat boxes, and which colliders have yet to look for new neighbours.

use alloc::vec::Vec;

use sinew_bvh::{DynamicTree, LeafId};
use sinew_math::{Aabb, SimdLevel, Vec3, clamp};
use sinew_state::{BitSet, reusing_clone};

use crate::BodyKind;
use crate::body::Collider;
use crate::contacts::CONTACT_MARGIN;

/// A fat box's margin, as a share of the collider's longest side, and its bounds in metres.
const MARGIN: (f32, f32, f32) = (0.06, 0.01, 0.25);
/// How many steps' travel a fat box reaches ahead.
const STEPS_AHEAD: f32 = 4.0;
/// A fat box is made anew when it is longer than a new one by this share of the collider's size.
const TOO_FAT: f32 = 0.75;

/// Boxes are in range because positions and sizes are, and each collider has one live leaf.
const LEAVES_ARE_SOUND: &str = "a collider's leaf is live and its box is in range";

#[derive(Debug, Default)]
pub(crate) struct Broadphase {
    /// The colliders of static bodies. A leaf's value is the collider's slot.
    pub fixed: DynamicTree,
    /// Those of dynamic and kinematic bodies, asleep or not.
    pub moving: DynamicTree,
    /// The slots of colliders whose fat box changed since pairs were last looked for.
    pub changed: BitSet,
}

reusing_clone!(Broadphase {
    fixed,
    moving,
    changed
});

impl Broadphase {
    pub fn tree(&self, kind: BodyKind) -> &DynamicTree {
        if kind == BodyKind::Static {
            &self.fixed
        } else {
            &self.moving
        }
    }

    fn tree_mut(&mut self, kind: BodyKind) -> &mut DynamicTree {
        if kind == BodyKind::Static {
            &mut self.fixed
        } else {
            &mut self.moving
        }
    }

    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.fixed.set_simd_level(level);
        self.moving.set_simd_level(level);
    }

    pub fn insert(&mut self, slot: u32, collider: &mut Collider, bounds: &Aabb) {
        collider.fat_bounds = fatten(collider.kind, &needed(bounds), Vec3::ZERO);
        collider.leaf = self
            .tree_mut(collider.kind)
            .insert(collider.fat_bounds, slot)
            .expect(LEAVES_ARE_SOUND);
        self.changed.set(slot, true);
    }

    pub fn remove(&mut self, slot: u32, collider: &Collider) {
        self.tree_mut(collider.kind)
            .remove(collider.leaf)
            .expect(LEAVES_ARE_SOUND);
        self.changed.set(slot, false);
    }

    /// Gives a collider a new fat box if `bounds` call for one, and notes that in `moves`.
    #[inline]
    pub fn follow(
        &mut self,
        slot: u32,
        collider: &mut Collider,
        bounds: &Aabb,
        travel: Vec3,
        moves: &mut Vec<(LeafId, Aabb)>,
    ) {
        let needed = needed(bounds);
        let fresh = fatten(collider.kind, &needed, travel);
        let excess = (collider.fat_bounds.size() - fresh.size()).max_element();
        if !collider.fat_bounds.contains(&needed) || excess > TOO_FAT * needed.size().max_element()
        {
            collider.fat_bounds = fresh;
            moves.push((collider.leaf, fresh));
            self.changed.set(slot, true);
        }
    }

    /// Carries out, and forgets, moves that [`follow`](Self::follow) noted for one tree.
    pub fn commit(&mut self, kind: BodyKind, moves: &mut Vec<(LeafId, Aabb)>) {
        self.tree_mut(kind)
            .set_bounds(moves)
            .expect(LEAVES_ARE_SOUND);
        moves.clear();
    }
}

/// Two such boxes overlap whenever their shapes are within the contact margin.
#[inline]
pub(crate) fn needed(bounds: &Aabb) -> Aabb {
    let half = f64::from(0.5 * CONTACT_MARGIN);
    Aabb::enclosing(bounds.min.as_dvec3() - half, bounds.max.as_dvec3() + half)
}

#[inline]
fn fatten(kind: BodyKind, needed: &Aabb, travel: Vec3) -> Aabb {
    if kind == BodyKind::Static {
        return *needed;
    }
    let margin = clamp(MARGIN.0 * needed.size().max_element(), MARGIN.1, MARGIN.2);
    needed.grown(margin).swept(travel * STEPS_AHEAD)
}
