//! Picks the forks of a binary tree that become wide nodes, so that their areas sum to the least.
//!
//! The method is the dynamic programme of Ylitie, Karras and Laine (2017).

use alloc::vec;
use alloc::vec::Vec;

use sinew_math::Aabb;

use crate::build::Outline;
use crate::query::{Link, WIDTH};

/// The children of a wide node. Unused lanes come last, and are empty.
#[derive(Clone, Copy, Debug)]
pub struct Children {
    pub bounds: [Aabb; WIDTH],
    pub links: [Link; WIDTH],
}

/// The best use of lanes for a subtree. Entry `i` is for `i + 1` lanes.
#[derive(Clone, Copy, Default)]
struct Plan {
    /// The summed area of its wide nodes.
    costs: [f32; WIDTH],
    /// How many of the lanes go to its first child.
    shares: [u8; WIDTH],
}

/// The wide nodes, the root first. It is none at all if the whole tree is one leaf.
pub fn collapse(outline: &Outline) -> Vec<Children> {
    let mut plans = vec![Plan::default(); outline.forks.len()];
    for (index, fork) in outline.forks.iter().enumerate().rev() {
        let [a, b] = fork.links.map(|link| {
            (plans.get(link.0 as usize)).map_or([0.0; WIDTH], |plan: &Plan| plan.costs)
        });
        let plan = &mut plans[index];
        for lanes in 2..=WIDTH {
            let (mut least, mut best) = (f32::INFINITY, 1);
            for share in 1..lanes {
                let cost = a[share - 1] + b[lanes - share - 1];
                // Among equals the most even split wins, which fills nodes of no area too.
                if cost < least || (cost == least && 2 * share <= lanes) {
                    (least, best) = (cost, share as u8);
                }
            }
            (plan.costs[lanes - 1], plan.shares[lanes - 1]) = (least, best);
        }
        // In one lane, the fork has to be a node of its own.
        plan.costs[0] = plan.costs[WIDTH - 1] + fork.bounds[0].union(&fork.bounds[1]).half_area();
    }

    let mut nodes = Vec::new();
    if !outline.root.is_leaf() {
        emit(outline, &plans, outline.root, &mut nodes);
    }
    nodes
}

/// Makes a fork into a node, followed by the nodes below it.
fn emit(outline: &Outline, plans: &[Plan], fork: Link, nodes: &mut Vec<Children>) -> Link {
    let mut children = Children {
        bounds: [Aabb::EMPTY; WIDTH],
        links: [Link::EMPTY; WIDTH],
    };
    let mut subtrees = heapless::Vec::<_, WIDTH>::new();
    spread(outline, plans, fork, WIDTH, &mut |link, bounds| {
        _ = subtrees.push((link, bounds));
    });
    // A search for any hit takes the lanes in order, and small children are the quickest to end it.
    subtrees.sort_by_key(|(link, bounds)| (!link.is_leaf(), bounds.half_area().to_bits()));
    for (lane, subtree) in subtrees.into_iter().enumerate() {
        (children.links[lane], children.bounds[lane]) = subtree;
    }
    let index = nodes.len();
    nodes.push(children);
    nodes[index].links = children.links.map(|link| {
        if link.is_leaf() {
            link
        } else {
            emit(outline, plans, link, nodes)
        }
    });
    Link(index as u32)
}

/// Hands out the subtrees of a fork that are to fill two or more lanes.
fn spread(
    outline: &Outline,
    plans: &[Plan],
    fork: Link,
    lanes: usize,
    place: &mut impl FnMut(Link, Aabb),
) {
    let share = usize::from(plans[fork.0 as usize].shares[lanes - 1]);
    let fork = &outline.forks[fork.0 as usize];
    for (side, lanes) in [share, lanes - share].into_iter().enumerate() {
        if lanes == 1 || fork.links[side].is_leaf() {
            place(fork.links[side], fork.bounds[side]);
        } else {
            spread(outline, plans, fork.links[side], lanes, place);
        }
    }
}
