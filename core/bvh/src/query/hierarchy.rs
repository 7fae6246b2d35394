//! What a query sees of a tree.

use sinew_math::simd::{Simd, f32x8, mask32x8, prelude::*};
use sinew_math::{Aabb, Vec3};

use crate::native;
use crate::primitive::Exact;
use crate::{MAX_LEAF_SIZE, Primitive};

/// How many boxes or primitives are tested at once.
pub const WIDTH: usize = 8;

/// An index that the compiler knows to be below three, so that it needs no bounds check.
#[derive(Clone, Copy, Debug)]
#[repr(usize)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// The way to a child. A node is its index. A leaf has the top bit set, then 25 bits for where its
/// primitives start, and 6 for how many they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(pub u32);

impl Link {
    /// A leaf of no primitives: what an unused lane holds. Following it does no harm.
    pub const EMPTY: Self = Self::leaf(0, 0);

    #[inline(always)]
    pub const fn leaf(first: usize, count: usize) -> Self {
        Self(1 << 31 | (first as u32) << 6 | count as u32)
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 >> 31 != 0
    }

    #[inline(always)]
    pub fn first(self) -> usize {
        (self.0 << 1 >> 7) as usize
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0 as usize & MAX_LEAF_SIZE
    }
}

/// Floats in rows of eight lanes. A box is six rows: least X, Y and Z, then greatest.
pub trait Rows: Copy {
    fn row<S: Simd>(self, simd: S, row: usize) -> f32x8<S>;
}

/// The boxes of a node's children, and the ways to them.
pub trait Node: Rows {
    fn link(self, lane: usize) -> Link;

    #[inline(always)]
    fn links(self) -> [u32; WIDTH] {
        let mut links = [0; WIDTH];
        for (lane, link) in links.iter_mut().enumerate() {
            *link = self.link(lane).0;
        }
        links
    }
}

/// Up to eight primitives. Lanes that are not filled hold anything.
pub trait Pack: Rows {
    /// A bit for each lane that is filled.
    fn filled<S: Simd>(self, simd: S) -> u32;

    fn value(self, row: usize, lane: usize) -> f32;

    /// The number by which the user knows the primitive.
    fn index(self, lane: usize) -> u32;

    #[inline(always)]
    fn primitive<P: Exact>(self, lane: usize) -> P {
        P::from_rows(
            #[inline(always)]
            |row| self.value(row, lane),
        )
    }
}

/// A borrowed tree.
pub trait Hierarchy: Copy {
    type Primitive: Primitive;
    type Node: Node;
    type Pack: Pack;

    /// How many children a node can have.
    const ARITY: usize;

    fn root(self) -> Link;

    fn bounds(self) -> Aabb;

    fn node(self, link: Link) -> Self::Node;

    /// The first pack of a leaf that is not empty, and the rest of the leaf.
    fn pack(self, link: Link) -> (Self::Pack, Link);

    /// Where the child's bytes start, for a prefetch.
    fn address(self, link: Link) -> *const u8;

    /// Whether `link` can be followed. Only a validator needs to ask.
    fn holds(self, link: Link) -> bool;
}

/// Work on a tree, which is compiled for each kind of node and each SIMD level.
pub trait Task<P> {
    type Output;

    fn run<S: Simd, H: Hierarchy<Primitive = P>>(self, simd: S, tree: H) -> Self::Output;
}

/// A tree that can run a task.
pub trait Source<P> {
    fn perform<T: Task<P>>(&self, task: T) -> T::Output;
}

/// Eight boxes in registers.
#[derive(Clone, Copy, Debug)]
pub struct Boxes<S: Simd>(pub [f32x8<S>; 6]);

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    pub fn load(simd: S, rows: impl Rows) -> Self {
        Self([
            rows.row(simd, 0),
            rows.row(simd, 1),
            rows.row(simd, 2),
            rows.row(simd, 3),
            rows.row(simd, 4),
            rows.row(simd, 5),
        ])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        Aabb::from_rows(
            #[inline(always)]
            |row| self.0[row][lane],
        )
    }

    /// The lanes that share a point with `other`.
    #[inline(always)]
    pub fn overlapping(&self, other: &Aabb) -> u32 {
        let [min_x, min_y, min_z, max_x, max_y, max_z] = self.0;
        let x = min_x.simd_le(other.max.x) & max_x.simd_ge(other.min.x);
        let y = min_y.simd_le(other.max.y) & max_y.simd_ge(other.min.y);
        let z = min_z.simd_le(other.max.z) & max_z.simd_ge(other.min.z);
        lanes_of::<S>(x & y & z)
    }

    /// The square of each one's distance from `point`.
    ///
    /// Rounding keeps order, so a box never gets more than a box or a point inside it does.
    #[inline(always)]
    pub fn distances_squared(&self, simd: S, point: Vec3) -> f32x8<S> {
        let mut sum = f32x8::splat(simd, 0.0);
        for axis in 0..3 {
            let at = f32x8::splat(simd, point[axis]);
            let gap = native::min(native::max(at, self.0[axis]), self.0[axis + 3]) - at;
            sum += gap * gap;
        }
        sum
    }
}

/// A bit for each lane that is set.
#[inline(always)]
pub fn lanes_of<S: Simd>(mask: mask32x8<S>) -> u32 {
    mask.to_bitmask() as u32
}

/// Goes through the lanes whose bits are set, lowest first.
#[derive(Clone, Copy, Debug)]
pub struct LaneSet(pub u32);

impl LaneSet {
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize % WIDTH;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}
