//! Finds where a new entry adds least to the tree's cost, by branch and bound.

use sinew_math::Aabb;
use sinew_math::simd::{Simd, f32x8, prelude::*};

use super::node::{MAX_LEVELS, Node, costs};
use super::store::Store;
use crate::native;
use crate::query::{LaneSet, Rows, WIDTH, lanes_of};

/// How many nodes a search may open. Only a heap of boxes on one spot needs more, and there one
/// place is as good as another. The first way down always ends within it.
const BUDGET: usize = 2 * MAX_LEVELS;

/// What it costs to join a node, as a share of that node's cost. It keeps small boxes out of the
/// nodes of large ones, which they would not enlarge.
const RENT: f32 = 0.125;

/// The node of `level` that should take `bounds`.
#[inline(always)]
pub fn best_node<S: Simd>(simd: S, store: &Store, root: u32, bounds: &Aabb, level: u8) -> u32 {
    let (mut least, mut best) = (f32::INFINITY, root);
    // Each has the growth that it takes to get to a node, the node, and its level.
    let mut stack = heapless::Vec::<(f32, u32, u8), { MAX_LEVELS * WIDTH }>::new();
    let mut next = (0.0, root, store.note(root).level);
    for _ in 0..BUDGET {
        let (so_far, node, node_level) = next;
        if node_level == level {
            break;
        }
        let node = &store.nodes[node as usize];
        let (before, after) = costs_with(simd, node, bounds);
        // An unused lane costs infinity before, and is given the same growth.
        let growth = (after - before).abs() + so_far;
        if node_level == level + 1 {
            let total = growth + after * RENT;
            let cheapest = total.reduce_min();
            if cheapest < least
                && let Some(lane) = LaneSet(lanes_of::<S>(total.simd_eq(cheapest))).pop()
            {
                (least, best) = (cheapest, node.values[lane]);
            }
        } else {
            // Among those that already hold the box, the smallest is tried first.
            let promise = growth + after * (RENT * RENT);
            let mut open = lanes_of::<S>(growth.simd_lt(least));
            let first = open & lanes_of::<S>(promise.simd_eq(promise.reduce_min()));
            open &= !first;
            for mut lanes in [LaneSet(open), LaneSet(first)] {
                while let Some(lane) = lanes.pop() {
                    let _ = stack.push((growth[lane], node.values[lane], node_level - 1));
                }
            }
        }
        next = loop {
            match stack.pop() {
                Some(entry) if entry.0 < least => break entry,
                Some(_) => {}
                None => return best,
            }
        };
    }
    best
}

/// The cost of each child, without `bounds` and with it.
#[inline(always)]
fn costs_with<S: Simd>(simd: S, node: &Node, bounds: &Aabb) -> (f32x8<S>, f32x8<S>) {
    let mut before = [f32x8::splat(simd, 0.0); 3];
    let mut after = before;
    for axis in 0..3 {
        let (low, high) = (node.row(simd, axis), node.row(simd, axis + 3));
        before[axis] = high - low;
        after[axis] = native::max(high, f32x8::splat(simd, bounds.max[axis]))
            - native::min(low, f32x8::splat(simd, bounds.min[axis]));
    }
    (costs(before), costs(after))
}
