//! How a ragdoll is to be built from a skeleton.

use alloc::collections::BTreeMap;
use alloc::string::String;

use serde::{Deserialize, Serialize};
use sinew_math::Vec3;
use sinew_state::setters;

use crate::{ColliderDef, Filter, Material};

/// How far a bone may turn on its parent, in radians from its rest. Axes are the model's, at rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum BoneLimit {
    /// As a hip or a shoulder.
    SwingTwist {
        /// The half-angles of its cone: forward and back, and then sideways.
        swing: [f32; 2],
        /// How far forward of its rest the middle of that cone is.
        #[serde(default)]
        lean: f32,
        /// The least and the most that it twists about its own length.
        twist: [f32; 2],
    },
    /// As a knee or an elbow.
    Hinge {
        /// What it turns about, by the right-hand rule.
        axis: Vec3,
        /// The least and the greatest angle.
        range: [f32; 2],
    },
    /// It does not turn.
    Fixed,
}

/// What to use for one bone in place of the guess. What is `None` is guessed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BoneDef {
    /// Whether it gets a body. One that does not moves with its parent.
    pub simulated: Option<bool>,
    /// Its capsule's radius.
    pub radius: Option<f32>,
    /// What replaces its capsule, in the bone's frame.
    pub collider: Option<ColliderDef>,
    /// Kilograms. The other bones' masses do not change for it.
    pub mass: Option<f32>,
    /// How far it turns on its parent.
    pub limit: Option<BoneLimit>,
}

impl BoneDef {
    setters! {
        with_simulated => simulated: bool,
        with_radius => radius: f32,
        with_collider => collider: ColliderDef,
        with_mass => mass: f32,
        with_limit => limit: BoneLimit,
    }
}

/// How to build a [`Ragdoll`](crate::Ragdoll). The defaults suit a person.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RagdollDef {
    /// Shared among the bones by volume: 70 kg.
    pub mass: f32,
    /// Where the model faces, which says how knees and elbows bend: +Z, as in glTF.
    pub forward: Vec3,
    /// The friction in each joint, as a share of the torque that holds its limb out level: 0.03.
    pub joint_friction: f32,
    /// Which colliders its capsules meet.
    pub filter: Filter,
    /// Their surface.
    pub material: Material,
    /// What to use in place of the guesses, by the bone's name.
    pub bones: BTreeMap<String, BoneDef>,
    /// The host's own, which each body gets.
    pub user_data: u64,
}

impl Default for RagdollDef {
    fn default() -> Self {
        Self {
            mass: 70.0,
            forward: Vec3::Z,
            joint_friction: 0.03,
            filter: Filter::default(),
            material: Material::default(),
            bones: BTreeMap::new(),
            user_data: 0,
        }
    }
}

impl RagdollDef {
    setters! {
        with_mass => mass: f32,
        with_forward => forward: impl Into<Vec3>,
        with_joint_friction => joint_friction: f32,
        with_filter => filter: Filter,
        with_material => material: Material,
        with_user_data => user_data: u64,
    }

    /// Adds to [`bones`](Self::bones).
    #[must_use]
    pub fn with_bone(mut self, name: impl Into<String>, bone: BoneDef) -> Self {
        self.bones.insert(name.into(), bone);
        self
    }
}
