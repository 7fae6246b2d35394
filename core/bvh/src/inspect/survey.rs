//! Goes over every node and leaf of a tree that need not be sound.

use alloc::vec;

use sinew_math::Aabb;
use sinew_math::simd::Simd;
use sinew_state::BitSet;

use crate::query::{Boxes, Hierarchy, LaneSet, Link, Node, Pack, Source, Task};
use crate::{Flaw, MAX_DEPTH, Primitive};

/// A node or a leaf, as it is met.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub link: Link,
    /// Its box, as its parent holds it.
    pub bounds: Aabb,
    /// What lies in that box and in all those above it.
    pub within: Aabb,
    /// How many nodes lie above it.
    pub depth: usize,
}

/// What a survey meets.
#[derive(Clone, Copy, Debug)]
pub enum Sight<P> {
    Node {
        stop: Stop,
        children: usize,
        arity: usize,
    },
    Leaf(Stop),
    Primitive {
        leaf: Stop,
        /// How many come before it in the leaf.
        rank: usize,
        index: u32,
        primitive: P,
    },
}

/// Shows `see` everything in the tree. It ends at the first flaw, so it ends on any input.
pub fn survey<P: Primitive>(
    tree: &impl Source<P>,
    see: &mut dyn FnMut(Sight<P>) -> Result<(), Flaw>,
) -> Result<(), Flaw> {
    tree.perform(Survey(see))
}

struct Survey<'a, P>(&'a mut dyn FnMut(Sight<P>) -> Result<(), Flaw>);

impl<P: Primitive> Task<P> for Survey<'_, P> {
    type Output = Result<(), Flaw>;

    #[inline(always)]
    fn run<S: Simd, H: Hierarchy<Primitive = P>>(self, simd: S, tree: H) -> Self::Output {
        let see = self.0;
        let mut seen = BitSet::new();
        let mut stops = vec![Stop {
            link: tree.root(),
            bounds: tree.bounds(),
            within: tree.bounds(),
            depth: 0,
        }];
        while let Some(stop) = stops.pop() {
            let mut link = stop.link;
            if link == Link::EMPTY {
                continue;
            }
            if !tree.holds(link) {
                return Err(Flaw::Dangling(link.0));
            }
            if link.is_leaf() {
                see(Sight::Leaf(stop))?;
                let mut rank = 0;
                while link != Link::EMPTY {
                    let (pack, rest) = tree.pack(link);
                    let mut lanes = LaneSet(pack.filled(simd));
                    while let Some(lane) = lanes.pop() {
                        see(Sight::Primitive {
                            leaf: stop,
                            rank,
                            index: pack.index(lane),
                            primitive: pack.primitive(lane),
                        })?;
                        rank += 1;
                    }
                    link = rest;
                }
                continue;
            }
            if seen.contains(link.0) {
                return Err(Flaw::Shared(link.0));
            }
            if stop.depth >= MAX_DEPTH {
                return Err(Flaw::TooDeep);
            }
            seen.set(link.0, true);
            let (node, before) = (tree.node(link), stops.len());
            let boxes = Boxes::load(simd, node);
            for lane in (0..H::ARITY).filter(|&lane| node.link(lane) != Link::EMPTY) {
                let bounds = boxes.get(lane);
                stops.push(Stop {
                    link: node.link(lane),
                    bounds,
                    within: (bounds.intersection(&stop.within))
                        .filter(|_| bounds.is_valid())
                        .unwrap_or(Aabb::EMPTY),
                    depth: stop.depth + 1,
                });
            }
            see(Sight::Node {
                stop,
                children: stops.len() - before,
                arity: H::ARITY,
            })?;
        }
        Ok(())
    }
}
