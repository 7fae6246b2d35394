//! How static trees store primitives: as little-endian bytes, at any alignment.
//!
//! A leaf is a run of packs. A pack of `n` primitives has a row of `n` floats for each coordinate,
//! then a row of `n` indices. Rows are not padded to eight: a load takes in the start of the next
//! row, and those lanes are ignored. So a primitive costs the same however full its leaf is.
//!
//! After the packs come 320 zero bytes, for the last loads to run into, and then one word for each
//! primitive, in the order of their indices, that says where it is.

use core::marker::PhantomData;

use sinew_math::simd::{Simd, f32x8, prelude::*};
use sinew_state::BitSet;

use crate::Primitive;
use crate::query::{Link, Pack, Rows, WIDTH};

/// The size of the largest pack.
const WINDOW: usize = 10 * WIDTH * 4;

/// The word at a byte offset.
#[inline(always)]
pub fn read_word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le(bytemuck::pod_read_unaligned(&bytes[at..at + 4]))
}

/// The eight floats at a byte offset.
#[inline(always)]
pub fn read_row<S: Simd>(simd: S, bytes: &[u8], at: usize) -> f32x8<S> {
    let mut words: [u32; WIDTH] = bytemuck::pod_read_unaligned(&bytes[at..at + 4 * WIDTH]);
    if cfg!(target_endian = "big") {
        words = words.map(u32::from_le);
    }
    f32x8::load_array(simd, bytemuck::cast(words))
}

#[inline(always)]
pub fn write_word(bytes: &mut [u8], at: usize, word: u32) {
    bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
}

/// The primitives of a static tree.
#[derive(Clone, Copy, Debug)]
pub struct Packs<'a, P> {
    bytes: &'a [u8],
    count: usize,
    primitive: PhantomData<P>,
}

impl<'a, P: Primitive> Packs<'a, P> {
    /// The bytes that one primitive and its index take.
    const STRIDE: usize = (P::ROWS + 1) * 4;

    /// How many bytes `count` primitives take.
    pub fn size(count: usize) -> usize {
        count * (Self::STRIDE + 4) + WINDOW
    }

    #[inline(always)]
    pub fn new(bytes: &'a [u8], count: usize) -> Self {
        Self {
            bytes,
            count,
            primitive: PhantomData,
        }
    }

    /// Writes one leaf into the bytes of `count` primitives. `get` gives the index and the
    /// primitive that go at a position.
    pub fn write(bytes: &mut [u8], count: usize, mut leaf: Link, get: impl Fn(usize) -> (u32, P)) {
        let (packs, places) = bytes.split_at_mut(Self::size(count) - 4 * count);
        while leaf != Link::EMPTY {
            let (first, length, rest) = cut(leaf);
            let pack = &mut packs[first * Self::STRIDE..][..WINDOW];
            for lane in 0..length {
                let (index, primitive) = get(first + lane);
                for row in 0..P::ROWS {
                    write_word(
                        pack,
                        (row * length + lane) * 4,
                        primitive.row(row).to_bits(),
                    );
                }
                write_word(pack, (P::ROWS * length + lane) * 4, index);
                write_word(places, index as usize * 4, place(first, length, lane));
            }
            leaf = rest;
        }
    }

    #[inline(always)]
    pub fn pack(self, leaf: Link) -> (Packed<'a, P>, Link) {
        let (first, length, rest) = cut(leaf);
        (self.pack_at(first, length), rest)
    }

    #[inline(always)]
    pub fn address(self, leaf: Link) -> *const u8 {
        self.bytes
            .as_ptr()
            .wrapping_add(leaf.first() * Self::STRIDE)
    }

    pub fn holds(self, leaf: Link) -> bool {
        leaf.count() > 0 && leaf.first() + leaf.count() <= self.count
    }

    /// The primitive with this index.
    #[inline]
    pub fn get(self, index: u32) -> Option<P> {
        let place = self.place_of(index)? as usize;
        let pack = self.pack_at(place >> 6, (place >> 3) % WIDTH + 1);
        Some(pack.primitive(place % WIDTH))
    }

    /// Says whether the table puts an index at a rank in a leaf, and that index is new to it. One
    /// that came twice would make up the count for another whose place was never checked.
    pub fn place_checker(self) -> impl FnMut(u32, Link, usize) -> bool {
        let mut seen = BitSet::new();
        move |index, leaf, rank| {
            let skipped = rank - rank % WIDTH;
            let length = (leaf.count() - skipped).min(WIDTH);
            let expected = place(leaf.first() + skipped, length, rank % WIDTH);
            if self.place_of(index) != Some(expected) || seen.contains(index) {
                return false;
            }
            seen.set(index, true);
            true
        }
    }

    #[inline]
    fn place_of(self, index: u32) -> Option<u32> {
        let table = Self::size(self.count) - 4 * self.count;
        ((index as usize) < self.count).then(|| read_word(self.bytes, table + 4 * index as usize))
    }

    #[inline(always)]
    fn pack_at(self, first: usize, length: usize) -> Packed<'a, P> {
        let start = first * Self::STRIDE;
        Packed {
            window: bytemuck::from_bytes(&self.bytes[start..start + WINDOW]),
            length,
            primitive: PhantomData,
        }
    }
}

/// Where a leaf's first pack starts, how long it is, and the rest of the leaf.
#[inline(always)]
fn cut(leaf: Link) -> (usize, usize, Link) {
    let (first, count) = (leaf.first(), leaf.count());
    if count <= WIDTH {
        (first, count, Link::EMPTY)
    } else {
        core::hint::cold_path();
        (first, WIDTH, Link::leaf(first + WIDTH, count - WIDTH))
    }
}

fn place(first: usize, length: usize, lane: usize) -> u32 {
    (first << 6 | (length - 1) << 3 | lane) as u32
}

/// One pack. Its window has a fixed size, so that no load from it needs a bounds check.
#[derive(Clone, Copy, Debug)]
pub struct Packed<'a, P> {
    window: &'a [u8; WINDOW],
    length: usize,
    primitive: PhantomData<P>,
}

impl<P: Primitive> Rows for Packed<'_, P> {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, row: usize) -> f32x8<S> {
        read_row(simd, self.window, row * self.length * 4)
    }
}

impl<P: Primitive> Pack for Packed<'_, P> {
    #[inline(always)]
    fn filled<S: Simd>(self, _: S) -> u32 {
        (1 << self.length) - 1
    }

    #[inline(always)]
    fn value(self, row: usize, lane: usize) -> f32 {
        f32::from_bits(read_word(self.window, (row * self.length + lane) * 4))
    }

    #[inline(always)]
    fn index(self, lane: usize) -> u32 {
        read_word(self.window, (P::ROWS * self.length + lane) * 4)
    }
}
