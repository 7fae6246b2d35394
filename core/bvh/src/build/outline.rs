//! Grows a binary tree from the top, by whichever method splits.

use alloc::vec;
use alloc::vec::Vec;

use bytemuck::Zeroable;
use sinew_jobs::{Crew, Jobs, Team};
use sinew_math::{Aabb, dispatch};

use super::item::Item;
use super::{BuildMethod, BuildSettings, Input, insertion, morton, sah};
use crate::packs::Packs;
use crate::query::Link;
use crate::{BuildError, MAX_DEPTH, MAX_PRIMITIVES, Primitive};

/// A subtree of at most this many primitives is one task. The tree's layout follows this number,
/// and not the number of threads.
const GRAIN: usize = 4096;

/// A node of a binary tree. It comes before its children.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub bounds: [Aabb; 2],
    pub links: [Link; 2],
}

impl Fork {
    const UNSET: Self = Self {
        bounds: [Aabb::EMPTY; 2],
        links: [Link::EMPTY; 2],
    };
}

/// A binary tree, without its primitives.
#[derive(Clone, Debug)]
pub struct Outline {
    pub forks: Vec<Fork>,
    pub root: Link,
    pub bounds: Aabb,
    pub count: usize,
}

/// The index of the primitive at each position in the leaves.
pub struct Order(Vec<Item>);

/// Items that wait to become a subtree.
struct Branch<'a> {
    items: &'a mut [Item],
    first: usize,
    depth: usize,
    /// The fork and the side that it hangs from.
    parent: (usize, usize),
}

impl Outline {
    pub fn build<P: Primitive>(
        input: &impl Input<P>,
        settings: &BuildSettings,
        jobs: &dyn Jobs,
    ) -> Result<(Self, Order), BuildError> {
        let (count, limit) = (input.count(), MAX_PRIMITIVES);
        if count > limit {
            return Err(BuildError::TooMany { count, limit });
        }
        input.check()?;
        let mut crew = Crew::new();
        let mut items = vec![Item::zeroed(); count];
        (crew.team(jobs)).for_each_chunk(&mut items, GRAIN, |start, chunk| {
            for (item, index) in chunk.iter_mut().zip(start..) {
                *item = Item::new(index as u32, &input.get(index).enclosure());
            }
        });
        match settings.method {
            BuildMethod::BinnedSah => {}
            BuildMethod::Morton => morton::prepare(&mut items),
            BuildMethod::Insertion => insertion::arrange(&mut items, settings.simd_level)?,
        }
        let outline = Self::grow(&mut items, settings, &mut crew.team(jobs));
        Ok((outline, Order(items)))
    }

    /// Writes the primitives into the bytes of their [`Packs`].
    pub fn pack<P: Primitive>(&self, order: &Order, input: &impl Input<P>, bytes: &mut [u8]) {
        let links = self.forks.iter().flat_map(|fork| fork.links);
        for leaf in links.chain([self.root]).filter(|link| link.is_leaf()) {
            Packs::write(bytes, self.count, leaf, |position| {
                let index = order.0[position].index();
                (index, input.get(index as usize))
            });
        }
    }

    fn grow(items: &mut [Item], settings: &BuildSettings, team: &mut Team<'_>) -> Self {
        let count = items.len();
        if count <= GRAIN {
            let mut forks = Vec::new();
            let (root, bounds) = grow_subtree(items, 0, 0, settings, &mut forks);
            return Self {
                forks,
                root,
                bounds,
                count,
            };
        }

        let (mut forks, branches) = grow_top(items, settings, team);
        let top = forks.len();
        let mut subtrees: Vec<_> = (branches.into_iter())
            .map(|branch| (branch, Vec::new(), (Link::EMPTY, Aabb::EMPTY)))
            .collect();
        team.for_each_mut(&mut subtrees, |_, (branch, forks, root)| {
            *root = grow_subtree(branch.items, branch.first, branch.depth, settings, forks);
        });

        forks.reserve_exact(subtrees.iter().map(|(_, forks, _)| forks.len()).sum());
        for (branch, subtree, (root, bounds)) in subtrees {
            let base = forks.len() as u32;
            let moved = |link: Link| Link(link.0 + if link.is_leaf() { 0 } else { base });
            let (parent, side) = branch.parent;
            (forks[parent].links[side], forks[parent].bounds[side]) = (moved(root), bounds);
            forks.extend(subtree.into_iter().map(|fork| Fork {
                links: fork.links.map(moved),
                ..fork
            }));
        }
        let whole = |fork: &Fork| fork.bounds[0].union(&fork.bounds[1]);
        for (parent, side) in (0..top).rev().flat_map(|fork| [(fork, 0), (fork, 1)]) {
            let child = forks[parent].links[side].0 as usize;
            if child < top {
                forks[parent].bounds[side] = whole(&forks[child]);
            }
        }
        Self {
            bounds: whole(&forks[0]),
            forks,
            root: Link(0),
            count,
        }
    }
}

/// Splits a level at a time until every branch is small. The forks' bounds are left unset.
fn grow_top<'a>(
    items: &'a mut [Item],
    settings: &BuildSettings,
    team: &mut Team<'_>,
) -> (Vec<Fork>, Vec<Branch<'a>>) {
    let (mut forks, mut small) = (Vec::<Fork>::new(), Vec::new());
    let whole = Branch {
        items,
        first: 0,
        depth: 0,
        parent: (0, 0),
    };
    let mut large = vec![(whole, 0)];
    while !large.is_empty() {
        team.for_each_mut(&mut large, |_, (branch, middle)| {
            *middle = split(branch.items, branch.depth, settings);
        });
        for (branch, middle) in core::mem::take(&mut large) {
            let fork = forks.len();
            if let Some(parent) = forks.get_mut(branch.parent.0) {
                parent.links[branch.parent.1] = Link(fork as u32);
            }
            forks.push(Fork::UNSET);
            let halves: [_; 2] = branch.items.split_at_mut(middle).into();
            for (side, items) in halves.into_iter().enumerate() {
                let child = Branch {
                    items,
                    first: branch.first + side * middle,
                    depth: branch.depth + 1,
                    parent: (fork, side),
                };
                if child.items.len() > GRAIN {
                    large.push((child, 0));
                } else {
                    small.push(child);
                }
            }
        }
    }
    (forks, small)
}

fn grow_subtree(
    items: &mut [Item],
    first: usize,
    depth: usize,
    settings: &BuildSettings,
    forks: &mut Vec<Fork>,
) -> (Link, Aabb) {
    if items.len() <= settings.leaf_size {
        let bounds = (items.iter()).fold(Aabb::EMPTY, |bounds, item| bounds.union(&item.bounds()));
        return (Link::leaf(first, items.len()), bounds);
    }
    let middle = split(items, depth, settings);
    let fork = forks.len();
    forks.push(Fork::UNSET);
    let (before, after) = items.split_at_mut(middle);
    let a = grow_subtree(before, first, depth + 1, settings, forks);
    let b = grow_subtree(after, first + middle, depth + 1, settings, forks);
    forks[fork] = Fork {
        bounds: [a.1, b.1],
        links: [a.0, b.0],
    };
    (Link(fork as u32), a.1.union(&b.1))
}

/// Orders two or more items, and says how many go to the first child: at least one, and not all.
fn split(items: &mut [Item], depth: usize, settings: &BuildSettings) -> usize {
    let count = items.len();
    // Halving from here on must still be able to end within the depth limit.
    let has_room = depth + 2 + (count.ilog2() as usize) <= MAX_DEPTH;
    let middle = match settings.method {
        _ if !has_room => None,
        BuildMethod::BinnedSah => {
            dispatch!(settings.simd_level, simd => sah::split(simd, items, settings.leaf_size))
        }
        BuildMethod::Morton => dispatch!(settings.simd_level, simd => morton::split(simd, items)),
        BuildMethod::Insertion => {
            dispatch!(settings.simd_level, simd => insertion::split(simd, items))
        }
    };
    middle
        .filter(|middle| (1..count).contains(middle))
        .unwrap_or(count / 2)
}
