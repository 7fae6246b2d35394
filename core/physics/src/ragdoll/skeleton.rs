//! Skeletons, as plain data.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::Transform;

/// One bone of a [`Skeleton`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bone {
    /// Its name, from which a ragdoll guesses what part of the body it is.
    pub name: String,
    /// Its parent's index in the skeleton, which may be before or after its own.
    pub parent: Option<u32>,
    /// Where it rests, in metres: in its parent's frame, or with no parent in the model's.
    pub rest: Transform,
}

impl Bone {
    /// A bone from its parts.
    pub fn new(name: impl Into<String>, parent: Option<u32>, rest: Transform) -> Self {
        Self {
            name: name.into(),
            parent,
            rest,
        }
    }
}

/// The bones of a model at rest, standing with +Y up. Scale must be baked into their translations.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Skeleton {
    /// The bones. A pose has one transform for each, in this order.
    pub bones: Vec<Bone>,
}

impl Skeleton {
    /// A skeleton of these bones. It is checked when a ragdoll is built from it.
    pub fn new(bones: impl Into<Vec<Bone>>) -> Self {
        Self {
            bones: bones.into(),
        }
    }

    /// The index of the first bone with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    /// Each bone's [`rest`](Bone::rest): a pose to start from.
    pub fn rest_pose(&self) -> Vec<Transform> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }
}
