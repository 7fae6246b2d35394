//! A tree's boxes as debug lines.

use sinew_math::{Color, Lines, Pose};

use super::survey::{Sight, survey};
use crate::Primitive;
use crate::query::Source;

/// The colours of nodes, by depth.
const NODE_COLORS: [Color; 4] = [
    [230, 80, 70],
    [240, 170, 60],
    [80, 150, 240],
    [180, 110, 230],
];
const LEAF_COLOR: Color = [90, 200, 110];
const PRIMITIVE_COLOR: Color = [220, 220, 220];

/// Draws the box of every node and leaf, and if asked, of every primitive.
pub fn draw<P: Primitive>(
    tree: &impl Source<P>,
    with_primitives: bool,
    pose: &Pose,
    lines: &mut dyn Lines,
) {
    // A tree that users can hold has no flaw to end the survey.
    let _ = survey(tree, &mut |sight| {
        match sight {
            Sight::Node { stop, .. } => {
                let color = NODE_COLORS[stop.depth % NODE_COLORS.len()];
                lines.aabb(pose, &stop.bounds, color);
            }
            Sight::Leaf(stop) => lines.aabb(pose, &stop.bounds, LEAF_COLOR),
            Sight::Primitive { primitive, .. } if with_primitives => {
                lines.aabb(pose, &primitive.enclosure(), PRIMITIVE_COLOR);
            }
            Sight::Primitive { .. } => {}
        }
        Ok(())
    });
}
