//! Splits along a Morton curve (Lauterbach and others, 2009).

use alloc::vec::Vec;

use sinew_math::simd::fearless_simd::i32x4;
use sinew_math::simd::{Simd, prelude::*};

use super::item::{Item, center_range};

const BITS: usize = 10;

/// Gives all the items one code.
pub fn prepare(items: &mut [Item]) {
    for item in items {
        item.set_key(0);
    }
}

/// Says how many items go to the first child. Gives `None` if they all have one centre.
///
/// Items that share one code, as all do at the start, are given new codes on a grid of their own.
/// So a detailed prop in a vast level is split as well as the level is.
#[inline(always)]
pub fn split<S: Simd>(simd: S, items: &mut [Item]) -> Option<usize> {
    let differing = |items: &[Item]| items[0].key() ^ items[items.len() - 1].key();
    if differing(items) == 0 {
        encode(simd, items);
        sort(items);
    }
    let bit = differing(items).checked_ilog2()?;
    Some(items.partition_point(|item| item.key() >> bit & 1 == 0))
}

#[inline(always)]
fn encode<S: Simd>(simd: S, items: &mut [Item]) {
    let (low, high) = center_range(simd, items);
    let [x, y, z, _] = (high - low).to_array();
    // Cubic cells, so that a flat level is not cut into layers.
    let scale = ((1 << BITS) - 1) as f32 / (sinew_math::max(sinew_math::max(x, y), z) + 1e-30);
    for item in items {
        let mut cell: i32x4<S> = ((item.load(simd).center() - low) * scale).to_int();
        // Puts two zeros between each two bits.
        cell = (cell | cell << 16) & 0x0300_00ff;
        cell = (cell | cell << 8) & 0x0300_f00f;
        cell = (cell | cell << 4) & 0x030c_30c3;
        cell = (cell | cell << 2) & 0x0924_9249;
        item.set_key((cell[0] << 2 | cell[2] << 1 | cell[1]) as u32);
    }
}

/// A stable sort by key.
fn sort(items: &mut [Item]) {
    if items.len() < 1 << BITS {
        return items.sort_by_key(Item::key);
    }
    let digit = |key: u32, pass: usize| (key as usize >> (pass * BITS)) % (1 << BITS);
    let mut keys: Vec<(u32, u32)> = items.iter().map(Item::key).zip(0..).collect();
    let mut sorted = keys.clone();
    for pass in 0..3 {
        let mut starts = [0_u32; 1 << BITS];
        for &(key, _) in &keys {
            starts[digit(key, pass)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            (*start, total) = (total, total + *start);
        }
        for &entry in &keys {
            let start = &mut starts[digit(entry.0, pass)];
            sorted[*start as usize] = entry;
            *start += 1;
        }
        core::mem::swap(&mut keys, &mut sorted);
    }
    let unsorted = items.to_vec();
    for (item, (_, from)) in items.iter_mut().zip(keys) {
        *item = unsorted[from as usize];
    }
}
