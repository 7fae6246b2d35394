//! A small scene for each feature of the physics, and the pieces from which they are all built.

pub(crate) mod bodies;
pub(crate) mod contacts;
pub(crate) mod joints;
pub(crate) mod scripted;
pub(crate) mod shapes;

use sinew_math::{DVec3, Transform, Vec3};
use sinew_physics::{BodyDef, BodyId, ColliderDef, Error, Shape, World};

/// A world with a plane at a height of zero, and that plane's body.
pub(crate) fn on_ground() -> Result<(World, BodyId), Error> {
    let mut world = World::new();
    let ground = world.add_body(&BodyDef::fixed().with_collider(Shape::plane()))?;
    Ok((world, ground))
}

/// A dynamic body of one collider.
pub(crate) fn loose(collider: impl Into<ColliderDef>, position: impl Into<DVec3>) -> BodyDef {
    BodyDef::dynamic()
        .with_position(position)
        .with_collider(collider)
}

/// A static body of one collider.
pub(crate) fn fixed(collider: impl Into<ColliderDef>, position: impl Into<DVec3>) -> BodyDef {
    BodyDef::fixed()
        .with_position(position)
        .with_collider(collider)
}

/// A collider away from its body's origin.
pub(crate) fn part(shape: Shape, position: impl Into<Vec3>) -> ColliderDef {
    ColliderDef::new(shape).with_offset(Transform::at(position))
}

pub(crate) fn block(half_extents: [f32; 3]) -> ColliderDef {
    Shape::cuboid(half_extents).into()
}

pub(crate) fn cube(half_extent: f32) -> ColliderDef {
    block([half_extent; 3])
}

pub(crate) fn ball(radius: f32) -> ColliderDef {
    Shape::sphere(radius).into()
}

/// `count` places that are `gap` apart, around zero.
pub(crate) fn row(count: u8, gap: f64) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |index| (f64::from(index) - 0.5 * f64::from(count - 1)) * gap)
}
