//! Where a chain of `Transform`s puts an entity.
//!
//! `GlobalTransform` will not do: it is a frame old, it is interpolated, and its bits differ between targets.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use sinew_math::{Mat3, Pose, Rotation, Vec3};

use crate::convert::{from_position, from_rotation, to_rotation, to_vector};
use crate::{Error, MAX_DEPTH};

pub(super) type Parents<'w, 's> = Query<'w, 's, &'static ChildOf, Allow<Disabled>>;

/// An entity, then its parent, and so on.
pub(super) type Lineage = Vec<(Entity, Transform)>;

/// Overwrites `lineage`. It ends before the first entity that has no `Transform`.
pub(super) fn climb(
    entity: Entity,
    parents: &Parents,
    transform_of: impl Fn(Entity) -> Option<Transform>,
    lineage: &mut Lineage,
) -> Result<(), Error> {
    let parent_of = |&child: &Entity| parents.get(child).ok().map(ChildOf::parent);
    let entities = std::iter::successors(Some(entity), parent_of).take(MAX_DEPTH + 2);
    lineage.clear();
    lineage.extend(entities.map_while(|it| Some((it, transform_of(it)?))));
    if lineage.len() > MAX_DEPTH + 1 {
        return Err(Error::Hierarchy);
    }
    Ok(())
}

/// A pose and a scale. Bad numbers pass through it, for physics to refuse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame {
    pub pose: Pose,
    pub scale: Vec3,
}

impl Frame {
    pub const IDENTITY: Self = Self::scaled(Vec3::ONE);

    pub const fn scaled(scale: Vec3) -> Self {
        let pose = Pose::IDENTITY;
        Self { pose, scale }
    }

    /// The frame of the first of a lineage, if this is that of the last one's parent.
    pub fn down(self, lineage: &[(Entity, Transform)]) -> Self {
        (lineage.iter().rev()).fold(self, |frame, (_, local)| frame.child(local))
    }

    pub fn child(&self, local: &Transform) -> Self {
        let (translation, scale) = (to_vector(local.translation), to_vector(local.scale));
        self.inner(translation, to_rotation(local.rotation), scale)
    }

    pub fn inner(&self, translation: Vec3, rotation: Rotation, scale: Vec3) -> Self {
        let Pose { position, .. } = self.pose;
        let offset = translation.as_dvec3() * self.scale.as_dvec3();
        let (rotation, stretch) = stretched(rotation, self.scale);
        Self {
            pose: Pose::new(
                position + self.pose.rotation.rotate_f64(offset),
                self.pose.rotation * rotation,
            ),
            scale: stretch * scale,
        }
    }

    /// `local`, moved so that it is at `pose` as a child of this frame. A frame of no size has no such place.
    pub fn placed(&self, local: &Transform, pose: &Pose) -> Option<Transform> {
        let back = self.pose.rotation.inverse();
        let offset = back.rotate_f64(pose.position - self.pose.position) / self.scale.as_dvec3();
        let (rotation, _) = stretched(back * pose.rotation, self.scale.recip());
        let (translation, rotation) = (from_position(offset), from_rotation(rotation));
        (translation.is_finite() && rotation.is_finite()).then_some(Transform {
            translation,
            rotation,
            scale: local.scale,
        })
    }
}

/// What a parent's scale makes of a child's axes: their rotation and their lengths. Shear is dropped.
fn stretched(rotation: Rotation, scale: Vec3) -> (Rotation, Vec3) {
    let is_even = scale.x == scale.y && scale.y == scale.z;
    if is_even || rotation == Rotation::IDENTITY || rotation.try_normalize().is_none() {
        return (rotation, scale);
    }
    let axes = Vec3::AXES.map(|axis| scale * (rotation * axis));
    let lengths = Vec3::from(axes.map(Vec3::length)) * scale.signum();
    let [x, y, z] = [0, 1, 2].map(|index| axes[index] / lengths[index]);
    let turned = Rotation::from_matrix(&Mat3::from_cols(x, y, z));
    (turned.try_normalize().unwrap_or(rotation), lengths)
}
