//! The checks of structure and containment that hold for every tree.

use super::survey::{Sight, survey};
use crate::limits::box_in_range;
use crate::query::{Link, Source};
use crate::{Flaw, Primitive};

/// Checks that the links form a tree, and that it holds `expected` primitives, each inside every
/// box above it. `is_placed` is asked whether an index belongs at a rank in a leaf.
pub fn validate<P: Primitive>(
    tree: &impl Source<P>,
    expected: usize,
    mut is_placed: impl FnMut(u32, Link, usize) -> bool,
) -> Result<(), Flaw> {
    let mut found = 0;
    survey(tree, &mut |sight| match sight {
        Sight::Node { stop, .. } | Sight::Leaf(stop) => {
            let is_sound = stop.depth > 0 || box_in_range(&stop.bounds);
            is_sound.then_some(()).ok_or(Flaw::Bounds)
        }
        Sight::Primitive {
            leaf,
            rank,
            index,
            primitive,
        } => {
            found += 1;
            if !primitive.in_range() || !leaf.within.contains(&primitive.enclosure()) {
                Err(Flaw::NotContained(index))
            } else if !is_placed(index, leaf.link, rank) {
                Err(Flaw::Misplaced(index))
            } else {
                Ok(())
            }
        }
    })?;
    (found == expected)
        .then_some(())
        .ok_or(Flaw::Count { found, expected })
}
