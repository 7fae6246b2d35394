//! The skeleton of a skin.

use sinew_math::Pose;
use sinew_physics::{Bone, Skeleton};

use super::document::{Document, entry};
use super::nodes::{self, split_transform};
use crate::{Cause, Error, MAX_NAME_LENGTH, Place};

/// A bone for each of the skin's joints, in its order, resting as the nodes do.
pub(crate) fn skeleton(bytes: &[u8], skin: usize) -> Result<Skeleton, Error> {
    let (document, _) = Document::parse(bytes)?;
    if document.skins.is_empty() {
        let cause = Cause::malformed("it has no skin; export the armature with its mesh");
        return Err(cause.at(Place::File));
    }
    let joints = &entry(&document.skins, "skin", skin)
        .map_err(|cause| cause.at_element("skins"))?
        .joints;
    let at_joint = |bone, cause: Cause| cause.at_element(format!("skins[{skin}].joints[{bone}]"));
    let mut bone_of = vec![None; document.nodes.len()];
    for (bone, &node) in joints.iter().enumerate() {
        entry(&bone_of, "node", node).map_err(|cause| at_joint(bone, cause))?;
        if bone_of[node].replace(bone).is_some() {
            return Err(at_joint(bone, Cause::malformed("it is listed twice")));
        }
    }

    // For each node, the bone that it is or else the nearest above it, and that bone's pose.
    let mut nearest: Vec<Option<(u32, Pose)>> = Vec::new();
    let mut bones = vec![None; joints.len()];
    for placed in nodes::place(&document)? {
        let parent = placed.parent.and_then(|parent| nearest[parent]);
        let Some(bone) = bone_of[placed.node] else {
            nearest.push(parent);
            continue;
        };
        let (pose, _) = split_transform(&placed.transform).map_err(|it| at_joint(bone, it))?;
        let name = document.nodes[placed.node].label().name.unwrap_or("");
        if name.len() > MAX_NAME_LENGTH {
            return Err(at_joint(
                bone,
                Cause::over_limit("bytes in a name", MAX_NAME_LENGTH),
            ));
        }
        let rest = parent.map_or(Pose::IDENTITY, |it| it.1).inverse_mul(&pose);
        bones[bone] = Some(Bone::new(name, parent.map(|it| it.0), rest));
        nearest.push(Some((bone as u32, pose)));
    }
    let placed = bones.into_iter().enumerate().map(|(index, bone)| {
        bone.ok_or_else(|| at_joint(index, Cause::malformed("its node is not in the scene")))
    });
    Ok(Skeleton::new(placed.collect::<Result<Vec<_>, _>>()?))
}
