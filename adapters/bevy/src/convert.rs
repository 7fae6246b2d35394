//! Bevy's vectors and Sinew's are of different versions of glam, so they cross as arrays.

use bevy_ecs::entity::Entity;
use bevy_math::{Quat, Vec3};
use sinew_math::{self as math, Rotation};

pub(crate) fn to_vector(vector: Vec3) -> math::Vec3 {
    vector.to_array().into()
}

pub(crate) fn to_position(position: Vec3) -> math::DVec3 {
    to_vector(position).as_dvec3()
}

/// One that is zero or NaN stays so, for whatever it is given to to refuse.
pub(crate) fn to_rotation(rotation: Quat) -> Rotation {
    let rotation = Rotation::from(rotation.to_array());
    rotation.try_normalize().unwrap_or(rotation)
}

pub(crate) fn from_vector(vector: math::Vec3) -> Vec3 {
    vector.to_array().into()
}

pub(crate) fn from_position(position: math::DVec3) -> Vec3 {
    from_vector(position.as_vec3())
}

pub(crate) fn from_rotation(rotation: Rotation) -> Quat {
    Quat::from_array(rotation.to_array())
}

/// The entity that some user data names. What the host added by itself has none.
pub(crate) fn to_entity(user_data: u64) -> Entity {
    Entity::try_from_bits(user_data).unwrap_or(Entity::PLACEHOLDER)
}
