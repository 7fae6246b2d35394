//! Walks the node hierarchy, and finds where each mesh is placed.

use sinew_math::glam::DAffine3;

use super::document::{Document, entry};
use crate::{Cause, Error};

/// One placing of a mesh. Both indices are in range.
pub(super) struct Instance {
    pub(super) node: usize,
    pub(super) mesh: usize,
    pub(super) transform: DAffine3,
}

/// The instances of the default scene, depth first, parents before their children.
pub(super) fn instances(document: &Document) -> Result<Vec<Instance>, Error> {
    let nodes = &document.nodes;
    let mut stack: Vec<_> = (roots(document)?.into_iter().rev())
        .map(|root| (root, DAffine3::IDENTITY))
        .collect();
    let mut reached = vec![false; nodes.len()];
    let mut instances = Vec::new();
    while let Some((index, parent)) = stack.pop() {
        let here = |cause: Cause| cause.at_element(format!("nodes[{index}]"));
        // With each node reached once, there are no cycles, and no more instances than nodes.
        if std::mem::replace(&mut reached[index], true) {
            return Err(here(Cause::malformed(
                "it is reached twice: it has two parents, or is its own ancestor",
            )));
        }
        let node = &nodes[index];
        let transform = parent * node.transform().map_err(here)?;
        if let Some(mesh) = node.mesh {
            entry(&document.meshes, "mesh", mesh).map_err(here)?;
            instances.push(Instance {
                node: index,
                mesh,
                // A skinned mesh follows its joints, not its node. We leave it in its bind pose.
                transform: node.skin.map_or(transform, |_| DAffine3::IDENTITY),
            });
        }
        for &child in node.children.iter().rev() {
            entry(nodes, "node", child).map_err(here)?;
            stack.push((child, transform));
        }
    }
    Ok(instances)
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
