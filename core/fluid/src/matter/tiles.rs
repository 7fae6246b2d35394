//! A home's 8³ nodes, and how they get to and from the blocks under them.
//!
//! A *row* is four nodes along X, which is a cache line. Only rows that a particle touched are ever
//! moved, and a task writes its homes' rows end to end, so that thin water and spray cost little memory.

use bytemuck::{Pod, Zeroable};
use sinew_math::simd::{Simd, prefetch};

use super::blocks::{Block, Home, Node};

/// Four nodes along X.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [Node; 4]);

/// Room for all that one home can scatter.
pub type Rows = [Row; 128];

/// For each half of a tile along X, 16 bits for each of its four blocks: one for each row.
pub type Marks = [u64; 2];

/// What a home has scattered. It hands its upper half on to the next along X, if one task has both,
/// which halves the traffic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scattered {
    /// The rows that its own particles reach.
    pub touched: Marks,
    /// The rows that it has written out, and the index of the first of each half.
    pub written: Marks,
    pub starts: [u32; 2],
}

impl Scattered {
    /// The marks of the rows in one of its blocks, and the index of the first.
    #[inline(always)]
    pub fn octant(&self, octant: usize) -> (u16, usize) {
        let (written, shift) = (self.written[octant % 2], 16 * (octant / 2 % 4));
        let before = (written & !(u64::MAX << shift)).count_ones();
        (
            (written >> shift) as u16,
            (self.starts[octant % 2] + before) as usize,
        )
    }
}

/// For each mark, its Y plus eight times its Z.
const LINES: [u8; 64] = {
    let (mut lines, mut mark) = ([0; 64], 0);
    while mark < 64 {
        lines[mark as usize] = (mark & 0x23) | (mark >> 2 & 4) | (mark << 1 & 0x18);
        mark += 1;
    }
    lines
};

/// For the index of a particle's first node, the marks of the rows that it reaches.
static REACHED: [Marks; 512] = {
    let (mut reached, mut pair) = ([[0; 2]; 512], 0);
    while pair < 512 * 64 {
        let (first, mark) = (pair / 64, pair % 64);
        let bit = (0x07_0707_u64 << (first / 8) >> LINES[mark] & 1) << mark;
        reached[first][0] |= if first % 8 < 4 { bit } else { 0 };
        reached[first][1] |= if first % 8 > 1 { bit } else { 0 };
        pair += 1;
    }
    reached
};

/// Marks the rows of a particle whose first node has this index.
#[inline(always)]
pub fn mark(marks: &mut Marks, first: usize) {
    marks[0] |= REACHED[first][0];
    marks[1] |= REACHED[first][1];
}

/// The indices of the bits that are set.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        index
    })
}

/// 8³ nodes, with X changing fastest. A thread works on one of its own, which stays in its cache.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Tile {
    pub nodes: [Node; 512],
}

impl Tile {
    pub const EMPTY: Self = Self {
        nodes: [[0.0; 4]; 512],
    };

    #[inline(always)]
    fn row(&mut self, half: usize, mark: usize) -> &mut [Node; 4] {
        &mut self.nodes.as_chunks_mut().0[2 * usize::from(LINES[mark] % 64) + half]
    }

    /// Moves these rows of one half to the start of `out`, and says how many they are.
    #[inline(always)]
    pub fn drain(&mut self, half: usize, marks: u64, out: &mut [Row]) -> usize {
        for (mark, out) in bits(marks).zip(out) {
            out.0 = core::mem::take(self.row(half, mark));
        }
        marks.count_ones() as usize
    }

    /// Moves these rows of the upper half down, to where the next home along X has them.
    #[inline(always)]
    pub fn slide(&mut self, marks: u64) {
        for mark in bits(marks) {
            *self.row(0, mark) = core::mem::take(self.row(1, mark));
        }
    }

    /// Copies these rows from the blocks under a home.
    #[inline(always)]
    pub fn fetch(&mut self, marks: Marks, home: &Home, blocks: &[Block]) {
        let blocks = home.blocks.map(|block| &blocks[block as usize].nodes);
        for (half, marks) in marks.into_iter().enumerate() {
            for mark in bits(marks) {
                *self.row(half, mark) = blocks[mark / 16 * 2 + half].as_chunks().0[mark % 16];
            }
        }
    }

    /// Asks for the upper half of what [`fetch`](Self::fetch) will read. The home before has often read the lower.
    #[inline(always)]
    pub fn expect<S: Simd>(simd: S, marks: Marks, home: &Home, blocks: &[Block]) {
        for mark in bits(marks[1]) {
            let block = &blocks[home.blocks[mark / 16 * 2 + 1] as usize];
            prefetch(simd, &raw const block.nodes[mark % 16 * 4], 64);
        }
    }
}
