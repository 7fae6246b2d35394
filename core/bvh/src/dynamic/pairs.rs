//! Finds the leaves that overlap, by going down two subtrees at once.

use sinew_math::dispatch;
use sinew_math::simd::Simd;

use super::node::{MAX_LEVELS, Node};
use super::store::Store;
use crate::query::{Boxes, LaneSet, WIDTH};

/// Two nodes of one level whose boxes overlap.
#[derive(Clone, Copy)]
struct Meeting {
    a: u32,
    b: u32,
    level: u8,
}

type Stack = heapless::Vec<Meeting, { MAX_LEVELS * WIDTH * WIDTH }>;

/// Two leaves meet below the lowest node that holds both, so each node's entries are paired.
pub fn within(store: &Store, mut visit: impl FnMut(u32, u32)) {
    let Some(root) = store.root else { return };
    dispatch!(store.simd_level, simd => {
        let mut nodes = heapless::Vec::<u32, { MAX_LEVELS * WIDTH }>::new();
        let mut stack = Stack::new();
        let _ = nodes.push(root);
        while let Some(node) = nodes.pop() {
            let (note, node) = (store.note(node), &store.nodes[node as usize]);
            let (boxes, count) = (Boxes::load(simd, node), usize::from(note.count).min(WIDTH));
            let mut found = 0;
            for lane in 0..WIDTH - 1 {
                let later = boxes.overlapping(&node.bounds(lane)) & (!1 << lane);
                found |= u64::from(later) << (lane * WIDTH);
            }
            follow(found, node, node, note.level, &mut stack, &mut visit);
            drain(simd, store, store, &mut stack, &mut visit);
            if note.level > 0 {
                let _ = nodes.extend_from_slice(&node.values[..count]);
            }
        }
    });
}

pub fn between(first: &Store, second: &Store, mut visit: impl FnMut(u32, u32)) {
    let (Some(a), Some(b)) = (first.root, second.root) else {
        return;
    };
    let is_swapped = first.note(a).level < second.note(b).level;
    let ((tall, a), (short, b)) = if is_swapped {
        ((second, b), (first, a))
    } else {
        ((first, a), (second, b))
    };
    let mut visit = |a, b| if is_swapped { visit(b, a) } else { visit(a, b) };
    let level = short.note(b).level;
    dispatch!(first.simd_level, simd => {
        // The taller tree is searched alone down to the other's height.
        let mut nodes = heapless::Vec::<u32, { MAX_LEVELS * WIDTH }>::new();
        let mut stack = Stack::new();
        let _ = nodes.push(a);
        while let Some(a) = nodes.pop() {
            if tall.note(a).level == level {
                let _ = stack.push(Meeting { a, b, level });
                drain(simd, tall, short, &mut stack, &mut visit);
                continue;
            }
            let node = &tall.nodes[a as usize];
            let mut lanes = LaneSet(Boxes::load(simd, node).overlapping(&short.bounds));
            while let Some(lane) = lanes.pop() {
                let _ = nodes.push(node.values[lane]);
            }
        }
    });
}

#[inline(always)]
fn drain<S: Simd>(
    simd: S,
    first: &Store,
    second: &Store,
    stack: &mut Stack,
    visit: &mut impl FnMut(u32, u32),
) {
    while let Some(Meeting { a, b, level }) = stack.pop() {
        let (a, b) = (&first.nodes[a as usize], &second.nodes[b as usize]);
        let boxes = Boxes::load(simd, b);
        // All 64 tests without a branch cost less than guessing which of them are needed.
        let mut found = 0;
        for lane in 0..WIDTH {
            found |= u64::from(boxes.overlapping(&a.bounds(lane))) << (lane * WIDTH);
        }
        follow(found, a, b, level, stack, visit);
    }
}

/// `found` has a byte for each lane of `a`, with a bit for each lane of `b` that overlaps it.
#[inline(always)]
fn follow(
    mut found: u64,
    a: &Node,
    b: &Node,
    level: u8,
    stack: &mut Stack,
    visit: &mut impl FnMut(u32, u32),
) {
    while found != 0 {
        let bit = found.trailing_zeros() as usize;
        found &= found - 1;
        let (a, b) = (a.values[bit / WIDTH], b.values[bit % WIDTH]);
        match level.checked_sub(1) {
            Some(level) => drop(stack.push(Meeting { a, b, level })),
            None => visit(a, b),
        }
    }
}
