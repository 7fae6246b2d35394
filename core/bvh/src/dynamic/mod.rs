//! The tree of boxes that come, go and move.
//!
//! It is eight wide and balanced, as an R-tree is (Guttman, 1984): every leaf lies at one depth, and
//! every node but the root has three children or more. So no order of insertion can make it deep.

mod edit;
mod node;
mod pairs;
mod place;
mod regroup;
mod split;
mod store;
mod update;
mod view;

use sinew_math::{Aabb, Draw, Lines, Pose, SimdLevel};
use sinew_state::Handle;

use crate::limits::box_in_range;
use crate::{Flaw, LeafError, Quality, Tree, inspect};
use node::{Entry, Place};
use store::Store;

/// Names a leaf of a [`DynamicTree`], and goes stale when that is removed.
///
/// The default is one that never names a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LeafId(Handle<Place>);

sinew_state::id_methods!(LeafId);

impl Default for LeafId {
    fn default() -> Self {
        Self(Handle::new(u32::MAX, 0))
    }
}

/// A tree of boxes that come, go and move. Each carries a `u32` of yours, its value, by which the
/// queries of [`Tree`] report it. Give each leaf its own, as ties are broken by it.
///
/// It holds up to [`MAX_HANDLES`](sinew_state::MAX_HANDLES) leaves, and allocates only when it has
/// more than ever before. [`Clone::clone_from`] is a snapshot, into memory that is already there.
///
/// ```
/// use sinew_bvh::DynamicTree;
/// use sinew_math::Aabb;
///
/// let crate_at = |x| Aabb::from_center([x, 0.0, 0.0], [0.5; 3]);
/// let mut tree = DynamicTree::new();
/// tree.insert(crate_at(0.0), 7)?;
/// let pushed = tree.insert(crate_at(5.0), 9)?;
/// tree.set_bounds(&[(pushed, crate_at(0.8))])?;
///
/// let mut touching = Vec::new();
/// tree.pairs(|a, b| touching.push((a, b)));
/// assert_eq!(touching, [(7, 9)]);
/// # Ok::<(), sinew_bvh::LeafError>(())
/// ```
#[derive(Debug, Default)]
pub struct DynamicTree {
    store: Store,
}

sinew_state::reusing_clone!(DynamicTree { store });

impl DynamicTree {
    /// An empty tree.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a leaf with exactly this box.
    ///
    /// # Errors
    ///
    /// If the box is NaN, inside out or out of range, or the tree is full.
    pub fn insert(&mut self, bounds: Aabb, value: u32) -> Result<LeafId, LeafError> {
        let bounds = checked(&bounds)?;
        let (handle, slot) = self.store.new_leaf()?;
        let entry = Entry {
            bounds,
            link: slot,
            value,
        };
        self.store.insert(entry, 0);
        self.store.tend(self.store.leaves[slot].node());
        Ok(LeafId(handle))
    }

    /// Removes a leaf, and gives back its value.
    ///
    /// # Errors
    ///
    /// If the leaf is stale.
    pub fn remove(&mut self, leaf: LeafId) -> Result<u32, LeafError> {
        let place = self.store.leaves.remove(leaf.0)?;
        Ok(self.store.remove(place).value)
    }

    /// A leaf's box.
    ///
    /// # Errors
    ///
    /// If the leaf is stale.
    #[inline]
    pub fn bounds(&self, leaf: LeafId) -> Result<Aabb, LeafError> {
        Ok(self.store.entry(*self.store.leaves.get(leaf.0)?).bounds)
    }

    /// A leaf's value.
    ///
    /// # Errors
    ///
    /// If the leaf is stale.
    #[inline]
    pub fn value(&self, leaf: LeafId) -> Result<u32, LeafError> {
        Ok(self.store.entry(*self.store.leaves.get(leaf.0)?).value)
    }

    /// Gives leaves exactly these boxes, and keeps the tree good. If a leaf is named twice, the
    /// last box holds.
    ///
    /// A leaf that stays near its neighbours is refitted, and one that leaves them is reinserted.
    /// So the cost follows the number moved, whether that is a few or all.
    ///
    /// # Errors
    ///
    /// If any leaf is stale, or any box is NaN, inside out or out of range. Then none moves.
    pub fn set_bounds(&mut self, moves: &[(LeafId, Aabb)]) -> Result<(), LeafError> {
        self.update(moves, true)
    }

    /// As [`set_bounds`](Self::set_bounds), but only fits the boxes above the leaves, and keeps the
    /// tree's shape. That is enough for things that stay together, such as a character's bones.
    ///
    /// # Errors
    ///
    /// As [`set_bounds`](Self::set_bounds).
    pub fn refit(&mut self, moves: &[(LeafId, Aabb)]) -> Result<(), LeafError> {
        self.update(moves, false)
    }

    /// Keeps a fat box around a moving object, and says whether that had to change.
    ///
    /// Nothing happens while `tight` stays inside the leaf's box, and that is nowhere more than
    /// four margins larger. Otherwise the leaf gets `tight`, grown by `margin`.
    ///
    /// # Errors
    ///
    /// If the leaf is stale, the margin is NaN or negative, or the box is NaN, inside out or out of
    /// range.
    pub fn move_leaf(&mut self, leaf: LeafId, tight: Aabb, margin: f32) -> Result<bool, LeafError> {
        let (fat, tight) = (self.bounds(leaf)?, checked(&tight)?);
        if margin.is_nan() || margin < 0.0 {
            return Err(LeafError::Margin);
        }
        let still_fits = fat.contains(&tight) && tight.grown(4.0 * margin).contains(&fat);
        if !still_fits {
            self.set_bounds(&[(leaf, tight.grown(margin))])?;
        }
        Ok(!still_fits)
    }

    /// Shows `visit` the values of each two leaves that overlap, once, the lower value first.
    pub fn pairs(&self, mut visit: impl FnMut(u32, u32)) {
        pairs::within(&self.store, |a, b| visit(a.min(b), a.max(b)));
    }

    /// Shows `visit` the values of each leaf of this tree and each of `other` that overlap.
    pub fn pairs_with(&self, other: &Self, visit: impl FnMut(u32, u32)) {
        pairs::between(&self.store, &other.store, visit);
    }

    /// How many leaves it has.
    pub fn len(&self) -> usize {
        self.store.leaves.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The box around all of them.
    pub fn total_bounds(&self) -> Aabb {
        self.store.bounds
    }

    /// Sets the instruction set of its updates and queries. No result changes.
    pub fn set_simd_level(&mut self, simd_level: SimdLevel) {
        self.store.simd_level = simd_level;
    }

    /// The instruction set in use.
    pub fn simd_level(&self) -> SimdLevel {
        self.store.simd_level
    }

    /// Checks that each leaf is in exactly one place, and that every box above it is tight.
    ///
    /// # Errors
    ///
    /// The first flaw found. There should never be one.
    pub fn validate(&self) -> Result<(), Flaw> {
        inspect::validate(self, self.len(), |_, leaf, rank| {
            let place = Place::new(leaf.first() as u32, rank);
            self.store.leaves[self.store.entry(place).link] == place
        })?;
        self.store.check_bookkeeping()
    }

    /// Measures it.
    pub fn quality(&self) -> Quality {
        inspect::quality(self, self.store.bytes())
    }

    /// Shows each leaf's value and box, neighbours together, with the level of the lowest node that
    /// holds both it and the one before.
    pub(crate) fn in_order(&self, visit: &mut impl FnMut(u32, Aabb, u32)) {
        if let Some(root) = self.store.root {
            self.store.in_order(root, 0, visit);
        }
    }

    fn update(&mut self, moves: &[(LeafId, Aabb)], reshape: bool) -> Result<(), LeafError> {
        for (leaf, bounds) in moves {
            self.store.leaves.slot(leaf.0)?;
            checked(bounds)?;
        }
        self.store.update(moves, reshape);
        Ok(())
    }
}

/// A box that is fit to be stored.
#[inline]
fn checked(bounds: &Aabb) -> Result<Aabb, LeafError> {
    box_in_range(bounds)
        .then(|| without_negative_zeros(bounds))
        .ok_or(LeafError::Bounds)
}

/// With only one kind of zero, `min` and `max` give the same bits on every target.
#[inline(always)]
fn without_negative_zeros(bounds: &Aabb) -> Aabb {
    Aabb::new(bounds.min + 0.0, bounds.max + 0.0)
}

impl Tree<Aabb> for DynamicTree {}

impl Draw for DynamicTree {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        inspect::draw(self, true, pose, lines);
    }
}
