//! Walks the node hierarchy, and finds where each node is placed.

use sinew_math::glam::{DAffine3, DMat3};
use sinew_math::{DVec3, Pose, Rotation};

use super::document::{Document, entry};
use crate::level::check_point;
use crate::{Cause, Error};

/// A node in the world. Its indices are in range.
pub(crate) struct Placed {
    pub(crate) node: usize,
    /// An earlier one among those that are placed.
    pub(crate) parent: Option<usize>,
    pub(crate) mesh: Option<usize>,
    pub(crate) transform: DAffine3,
}

/// The nodes of the default scene, depth first, parents before their children.
pub(super) fn place(document: &Document) -> Result<Vec<Placed>, Error> {
    let nodes = &document.nodes;
    let mut stack: Vec<_> = (roots(document)?.into_iter().rev())
        .map(|root| (root, None, DAffine3::IDENTITY))
        .collect();
    let mut reached = vec![false; nodes.len()];
    let mut placed = Vec::new();
    while let Some((index, parent, above)) = stack.pop() {
        let here = |cause: Cause| cause.at_element(format!("nodes[{index}]"));
        // With each node reached once, there are no cycles, and no more instances than nodes.
        if std::mem::replace(&mut reached[index], true) {
            return Err(here(Cause::malformed(
                "it is reached twice: it has two parents, or is its own ancestor",
            )));
        }
        let node = &nodes[index];
        let transform = above * node.transform().map_err(here)?;
        if let Some(mesh) = node.mesh {
            entry(&document.meshes, "mesh", mesh).map_err(here)?;
        }
        placed.push(Placed {
            node: index,
            parent,
            mesh: node.mesh,
            // A skinned mesh follows its joints, not its node. We leave it in its bind pose.
            transform: node.skin.map_or(transform, |_| DAffine3::IDENTITY),
        });
        for &child in node.children.iter().rev() {
            entry(nodes, "node", child).map_err(here)?;
            stack.push((child, Some(placed.len() - 1), transform));
        }
    }
    Ok(placed)
}

/// The nodes of the default or first scene. With no scene, those that have no parent.
fn roots(document: &Document) -> Result<Vec<usize>, Error> {
    let nodes = &document.nodes;
    if document.scenes.is_empty() {
        let mut is_root = vec![true; nodes.len()];
        for &child in nodes.iter().flat_map(|node| &node.children) {
            if let Some(is_root) = is_root.get_mut(child) {
                *is_root = false;
            }
        }
        return Ok((0..nodes.len()).filter(|&node| is_root[node]).collect());
    }
    let index = document.scene.unwrap_or(0);
    let scene =
        entry(&document.scenes, "scene", index).map_err(|cause| cause.at_element("scene"))?;
    for &root in &scene.nodes {
        entry(nodes, "node", root).map_err(|cause| cause.at_element(format!("scenes[{index}]")))?;
    }
    Ok(scene.nodes.clone())
}

/// A pose, and what is left over. Y and Z keep their directions, so a mirror is along X.
pub(crate) fn split_transform(transform: &DAffine3) -> Result<(Pose, DMat3), Cause> {
    let position = check_point(transform.translation, || "its position".to_owned())?;
    let matrix = transform.matrix3;
    if !matrix.is_finite() {
        return Err(Cause::NotFinite("its scale".to_owned()));
    }
    let y = matrix.y_axis.try_normalize();
    let x = y.and_then(|y| y.cross(matrix.z_axis).try_normalize());
    // A plane may have been scaled to nothing along its normal.
    let flattened = || {
        let y = matrix.z_axis.cross(matrix.x_axis).try_normalize()?;
        Some((matrix.x_axis.try_normalize()?, y))
    };
    let (x, y) = (x.zip(y).or_else(flattened)).unwrap_or((DVec3::X, DVec3::Y));
    let axes = DMat3::from_cols(x, y, x.cross(y));
    let rotation = Rotation::from_matrix(&axes.as_mat3());
    Ok((Pose::new(position, rotation), axes.transpose() * matrix))
}
