//! Splits by the surface area heuristic, over bins (Wald, 2007).

use sinew_math::simd::fearless_simd::i32x4;
use sinew_math::simd::{Simd, f32x4, prelude::*};

use super::item::{DOUBLING, Extent, Item, center_range};

/// Puts the items of one child first, and says how many they are. Gives `None` if they are all alike.
///
/// Beside cuts across the three axes, it tries those that part the large from the small, which
/// keeps a level's walls out of the boxes of its props. The cost of a child is its area times the
/// half leaves that it fills.
#[inline(always)]
pub fn split<S: Simd>(simd: S, items: &mut [Item], leaf_size: usize) -> Option<usize> {
    match items.len() {
        ..48 => split_over::<S, 8>(simd, items, leaf_size),
        48..512 => split_over::<S, 16>(simd, items, leaf_size),
        _ => split_over::<S, 32>(simd, items, leaf_size),
    }
}

#[inline(always)]
fn split_over<S: Simd, const BINS: usize>(
    simd: S,
    items: &mut [Item],
    leaf_size: usize,
) -> Option<usize> {
    let (low, high) = center_range(simd, items);
    // The small term keeps the scale finite along an axis on which all the centres agree.
    let scale = f32x4::splat(simd, BINS as f32 * 0.999) / (high - low + 1e-30);

    let mut extents = [[Extent::empty(simd); BINS]; 4];
    let mut counts = [[0_u32; BINS]; 4];
    for item in &*items {
        let extent = item.load(simd);
        let bins: i32x4<S> = ((extent.center() - low) * scale).to_int();
        for axis in 0..4 {
            let bin = bins[axis] as usize % BINS;
            extents[axis][bin] = extents[axis][bin].union(extent);
            counts[axis][bin] += 1;
        }
    }

    let per_half = 1.0 / leaf_size.div_ceil(2) as f32;
    let halves = |count: u32| (((count as f32 - 0.5) * per_half) as i32 + 1) as f32;
    let (mut least, mut best) = (f32::INFINITY, None);
    let ways = if high[3] - low[3] > DOUBLING { 4 } else { 3 };
    for axis in 0..ways {
        let mut after = [0.0; BINS];
        let (mut extent, mut count) = (Extent::empty(simd), 0);
        for bin in (1..BINS).rev() {
            extent = extent.union(extents[axis][bin]);
            count += counts[axis][bin];
            after[bin] = extent.half_area() * halves(count);
        }
        // An empty side has an infinite area, so it never wins.
        let (mut extent, mut count) = (Extent::empty(simd), 0);
        for bin in 1..BINS {
            extent = extent.union(extents[axis][bin - 1]);
            count += counts[axis][bin - 1];
            let cost = extent.half_area() * halves(count) + after[bin];
            if cost < least {
                (least, best) = (cost, Some((axis, bin)));
            }
        }
    }

    let (axis, bin) = best?;
    // With no area at all, as of points on a line, every split is free. Take the middle one.
    let bin = if least == 0.0 { BINS / 2 } else { bin };
    let (low, scale) = (low[axis], scale[axis]);
    let mut middle = 0;
    for at in 0..items.len() {
        // Swapping every item costs less than guessing wrong about half of them.
        let is_first = (items[at].center(axis) - low) * scale < bin as f32;
        items.swap(at, middle);
        middle += usize::from(is_first);
    }
    Some(middle)
}
