//! The one depth-first walk that every query makes.

use sinew_math::simd::{Simd, f32x8};

use super::{Hierarchy, LaneSet, Link, Node, Pack, Rows, WIDTH};
use crate::MAX_DEPTH;

/// A limit that ends the walk.
pub const STOP: f32 = -1.0;

/// Steers a walk. Each child has a key, such as its distance, which is never negative. Whatever
/// has a key above the walk's limit is passed over.
pub trait Probe<S: Simd> {
    /// Whether to enter the children with the least keys first. That pays if the limit shrinks.
    const ORDERED: bool;

    /// The lanes to enter, and their keys.
    fn enter(&self, simd: S, boxes: impl Rows, limit: f32) -> (u32, f32x8<S>);

    /// Tests some primitives, and gives the new limit.
    fn visit(&mut self, simd: S, pack: impl Pack, limit: f32) -> f32;
}

/// A child that is put off: its key in the upper half, so that entries sort as numbers.
type Entry = u64;

/// Each node on the way down puts off all of its children but one.
type Stack = heapless::Vec<Entry, { MAX_DEPTH * WIDTH }>;

#[inline(always)]
pub fn walk<S: Simd, H: Hierarchy, P: Probe<S>>(simd: S, tree: H, probe: &mut P, mut limit: f32) {
    let mut stack = Stack::new();
    let mut link = tree.root();
    loop {
        if link.is_leaf() {
            while link != Link::EMPTY {
                let (pack, rest) = tree.pack(link);
                limit = probe.visit(simd, pack, limit);
                if limit < 0.0 {
                    return;
                }
                link = rest;
            }
        } else {
            let node = tree.node(link);
            let (lanes, keys) = probe.enter(simd, node, limit);
            if let Some(next) = descend::<S, P>(node, LaneSet(lanes), keys, &mut stack) {
                link = next;
                continue;
            }
        }
        link = loop {
            let Some(entry) = stack.pop() else { return };
            if !P::ORDERED || f32::from_bits((entry >> 32) as u32) <= limit {
                break Link(entry as u32);
            }
        };
    }
}

/// Picks the child to enter now, and puts off the others.
#[inline(always)]
fn descend<S: Simd, P: Probe<S>>(
    node: impl Node,
    mut lanes: LaneSet,
    keys: f32x8<S>,
    stack: &mut Stack,
) -> Option<Link> {
    let first = lanes.pop()?;
    if lanes.0 == 0 {
        return Some(node.link(first));
    }
    if !P::ORDERED {
        let mut next = node.link(first);
        while let Some(lane) = lanes.pop() {
            let _ = stack.push(u64::from(next.0));
            next = node.link(lane);
        }
        return Some(next);
    }
    let entry = |lane: usize| u64::from(keys[lane].to_bits()) << 32 | u64::from(node.link(lane).0);
    let base = stack.len();
    let mut nearest = entry(first);
    while let Some(lane) = lanes.pop() {
        let other = entry(lane);
        let mut carried = nearest.max(other);
        nearest = nearest.min(other);
        for earlier in &mut stack[base..] {
            (*earlier, carried) = (carried.max(*earlier), carried.min(*earlier));
        }
        let _ = stack.push(carried);
    }
    Some(Link(nearest as u32))
}

/// The limit after a visitor has asked for `wanted`. It never grows, and NaN leaves it alone.
#[inline(always)]
pub fn shorten(limit: f32, wanted: f32) -> f32 {
    sinew_math::min(wanted, limit)
}
