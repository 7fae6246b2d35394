//! Builds by inserting into a dynamic tree, and then splits where that tree does.

use alloc::vec::Vec;

use sinew_math::simd::Simd;
use sinew_math::{Aabb, SimdLevel};
use sinew_state::MAX_HANDLES;

use super::item::{Extent, Item};
use crate::{BuildError, DynamicTree};

/// Puts the items in the order of a dynamic tree's leaves. Each one's key becomes the level of the
/// lowest node that holds both it and the one before.
pub fn arrange(items: &mut [Item], simd_level: SimdLevel) -> Result<(), BuildError> {
    let too_many = BuildError::TooMany {
        count: items.len(),
        limit: MAX_HANDLES as usize,
    };
    if items.len() > MAX_HANDLES as usize {
        return Err(too_many);
    }
    let mut tree = DynamicTree::new();
    tree.set_simd_level(simd_level);
    for item in &*items {
        tree.insert(item.bounds(), item.index()).or(Err(too_many))?;
    }
    let mut slots = items.iter_mut();
    tree.in_order(&mut |index, bounds: Aabb, level| {
        if let Some(slot) = slots.next() {
            *slot = Item::new(index, &bounds);
            slot.set_key(level);
        }
    });
    Ok(())
}

/// Of the boundaries between the children of the highest node, picks the one of least cost.
#[inline(always)]
pub fn split<S: Simd>(simd: S, items: &[Item]) -> Option<usize> {
    let level = items[1..].iter().map(Item::key).max()?;
    let mut after = Vec::new();
    let mut extent = Extent::empty(simd);
    for (at, item) in items.iter().enumerate().skip(1).rev() {
        extent = extent.union(item.load(simd));
        if item.key() == level {
            after.push((at, extent.half_area() * (items.len() - at) as f32));
        }
    }
    let (mut extent, mut from) = (Extent::empty(simd), 0);
    let (mut least, mut best) = (f32::INFINITY, None);
    for (at, cost) in after.into_iter().rev() {
        for item in &items[from..at] {
            extent = extent.union(item.load(simd));
        }
        from = at;
        // Among boxes that are all alike every cut costs the same, and the most even one should win.
        let imbalance = (2 * at).abs_diff(items.len()) as f32 / items.len() as f32;
        let cost = (cost + extent.half_area() * at as f32 + 1e-30) * (1.0 + imbalance / 64.0);
        if cost < least {
            (least, best) = (cost, Some(at));
        }
    }
    best
}
