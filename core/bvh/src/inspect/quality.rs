//! How good a tree is.

use super::survey::{Sight, survey};
use crate::Primitive;
use crate::query::Source;

/// The measurements of a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Quality {
    /// How many triangles or boxes it holds.
    pub primitives: usize,
    /// How many nodes it has, leaves not counted.
    pub nodes: usize,
    /// How many leaves it has. In a dynamic tree, these are the groups of up to eight boxes.
    pub leaves: usize,
    /// The most nodes on the way to a leaf.
    pub depth: usize,
    /// The share of the nodes' places for children that are in use, from 0 to 1.
    pub node_fill: f32,
    /// The mean number of primitives in a leaf.
    pub mean_leaf_size: f32,
    /// The surface area heuristic: how many nodes and primitives a random line through the tree's
    /// bounds can expect to be tested against. Less is better.
    pub sah_cost: f32,
    /// The memory in use, the primitives included.
    pub bytes: usize,
}

pub fn quality<P: Primitive>(tree: &impl Source<P>, bytes: usize) -> Quality {
    let mut quality = Quality {
        bytes,
        ..Quality::default()
    };
    let (mut used, mut places, mut area, mut root_area) = (0, 0, 0.0, None);
    // A tree that users can hold has no flaw to end the survey.
    let _ = survey(tree, &mut |sight| {
        let tested = match sight {
            Sight::Node {
                stop,
                children,
                arity,
            } => {
                quality.nodes += 1;
                (used, places) = (used + children, places + arity);
                stop
            }
            Sight::Leaf(stop) => {
                quality.leaves += 1;
                quality.depth = quality.depth.max(stop.depth);
                return Ok(());
            }
            Sight::Primitive { leaf, .. } => {
                quality.primitives += 1;
                leaf
            }
        };
        let tested = f64::from(tested.bounds.half_area());
        root_area.get_or_insert(tested);
        area += tested;
        Ok(())
    });
    let ratio = |part: f64, whole: f64| {
        if whole > 0.0 {
            (part / whole) as f32
        } else {
            0.0
        }
    };
    Quality {
        node_fill: ratio(used as f64, places as f64),
        mean_leaf_size: ratio(quality.primitives as f64, quality.leaves as f64),
        sah_cost: ratio(area, root_area.unwrap_or(0.0)),
        ..quality
    }
}
