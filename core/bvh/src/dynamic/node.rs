//! A node of the dynamic tree.

use sinew_math::simd::{Lanes, Simd, f32x8, prelude::*};
use sinew_math::{Aabb, Vec3};

use crate::primitive::Exact;
use crate::query::{self, Link, Pack, Rows, WIDTH, lanes_of};

/// The fewest children of a node that is not the root.
pub const MIN_FILL: usize = 3;

/// More levels than `MAX_HANDLES` leaves can make, at [`MIN_FILL`] to a node.
pub const MAX_LEVELS: usize = 16;

/// A lane of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place(u32);

impl Place {
    #[inline(always)]
    pub fn new(node: u32, lane: usize) -> Self {
        Self(node * WIDTH as u32 + lane as u32)
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 / WIDTH as u32
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

/// What a lane holds: a leaf at level 0, and a node above it.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub bounds: Aabb,
    /// The leaf's slot, or the [`Link`] that queries follow to the node.
    pub link: u32,
    /// The leaf's value, or the node's index.
    pub value: u32,
}

impl Entry {
    pub const NONE: Self = Self {
        bounds: Aabb::EMPTY,
        link: Link::EMPTY.0,
        value: 0,
    };
}

/// What queries read of a node. Entries fill the first lanes.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Node {
    rows: [Lanes; 6],
    links: [u32; WIDTH],
    pub values: [u32; WIDTH],
}

impl Node {
    pub const EMPTY: Self = {
        let (low, high) = (
            Lanes([f32::INFINITY; WIDTH]),
            Lanes([f32::NEG_INFINITY; WIDTH]),
        );
        Self {
            rows: [low, low, low, high, high, high],
            links: [Link::EMPTY.0; WIDTH],
            values: [0; WIDTH],
        }
    };

    #[inline(always)]
    pub fn bounds(&self, lane: usize) -> Aabb {
        self.primitive(lane)
    }

    #[inline(always)]
    pub fn set_bounds(&mut self, lane: usize, bounds: &Aabb) {
        for row in 0..6 {
            self.rows[row].0[lane] = bounds.row(row);
        }
    }

    #[inline(always)]
    pub fn entry(&self, lane: usize) -> Entry {
        Entry {
            bounds: self.bounds(lane),
            link: self.links[lane],
            value: self.values[lane],
        }
    }

    #[inline(always)]
    pub fn set_entry(&mut self, lane: usize, entry: &Entry) {
        self.set_bounds(lane, &entry.bounds);
        (self.links[lane], self.values[lane]) = (entry.link, entry.value);
    }

    /// The box around all its entries.
    #[inline(always)]
    pub fn whole<S: Simd>(&self, simd: S) -> Aabb {
        // No stored box has a NaN or a negative zero, so every target agrees on these.
        let min = Vec3::new(
            self.row(simd, 0).reduce_min(),
            self.row(simd, 1).reduce_min(),
            self.row(simd, 2).reduce_min(),
        );
        let max = Vec3::new(
            self.row(simd, 3).reduce_max(),
            self.row(simd, 4).reduce_max(),
            self.row(simd, 5).reduce_max(),
        );
        Aabb::new(min, max)
    }
}

/// What only updates read of a node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Note {
    /// Where its parent holds it. Of the root and of a free node, this means nothing.
    pub place: Place,
    /// Its least [`cost`] since its entries were last chosen.
    pub settled_cost: f32,
    /// How often its children have changed since they were last regrouped.
    pub churn: u8,
    /// Zero if it holds leaves.
    pub level: u8,
    /// How many entries it has. Zero if it is free.
    pub count: u8,
    /// Whether it is on the list of nodes to refit.
    pub is_queued: bool,
}

/// What a box costs the tree: its area, and a little for its length, so that points along a line
/// are still grouped with their neighbours.
#[inline(always)]
pub fn cost(bounds: &Aabb) -> f32 {
    cost_of_size(bounds.size().to_array())
}

/// [`cost`], from a box's size or its negation.
#[inline(always)]
pub fn cost_of_size([x, y, z]: [f32; 3]) -> f32 {
    let length = x + y + z;
    x * y + z * (x + y) + length * length * LENGTH_WEIGHT
}

/// [`cost`] in each lane, from the boxes' sizes.
#[inline(always)]
pub fn costs<S: Simd>([x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
    let length = x + y + z;
    x * y + z * (x + y) + length * length * LENGTH_WEIGHT
}

const LENGTH_WEIGHT: f32 = 1.0 / 16.0;

impl Rows for &Node {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        self.rows[row].load(simd)
    }
}

impl query::Node for &Node {
    #[inline(always)]
    fn link(self, lane: usize) -> Link {
        Link(self.links[lane])
    }
}

impl Pack for &Node {
    #[inline(always)]
    fn filled<S: Simd>(self, simd: S) -> u32 {
        lanes_of::<S>(self.row(simd, 0).simd_lt(f32::INFINITY))
    }

    #[inline(always)]
    fn value(self, row: usize, lane: usize) -> f32 {
        self.rows[row].0[lane]
    }

    #[inline(always)]
    fn index(self, lane: usize) -> u32 {
        self.values[lane]
    }
}
