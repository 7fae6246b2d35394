//! Drops mixed bodies into any level, so that they land on its floors.

mod floors;
mod scatter;

use alloc::sync::Arc;
use alloc::vec::Vec;

use sinew_math::{Pose, Random, Vec3};
use sinew_physics::{
    BodyDef, BodyId, ColliderDef, ColliderView, Error, Shape, ShapeView, TriangleMesh, World,
};

pub use self::scatter::{Place, scatter};

/// How many bodies are dropped into a level, unless someone says otherwise.
pub const DROPPED_BODIES: usize = 1000;

/// A world of a level, which is its first body, and up to `count` boxes, balls and capsules.
///
/// They start at rest in the places that [`scatter`] finds, so there are fewer only when the
/// level's floors have no room for more.
///
/// # Errors
///
/// If the level lies farther out than a world reaches, or `count` is more than one holds.
pub fn drop_into(level: impl Into<Arc<TriangleMesh>>, count: usize) -> Result<World, Error> {
    let level = level.into();
    let mut world = World::new();
    world.add_body(&BodyDef::fixed().with_collider(Shape::Mesh(level.clone())))?;
    drop_over(&mut world, &level, count)?;
    Ok(world)
}

/// As [`drop_into`], for a world that already has the level. Places that its other bodies take are
/// left out.
///
/// # Errors
///
/// As that.
pub fn drop_over(
    world: &mut World,
    level: &TriangleMesh,
    count: usize,
) -> Result<Vec<BodyId>, Error> {
    let is_other = |collider: ColliderView<'_>| !matches!(collider.shape(), ShapeView::Mesh(mesh) if mesh.hash() == level.hash());
    let mut places = Vec::new();
    for place in scatter(level, count) {
        let (room, pose) = (Shape::sphere(place.radius), Pose::at(place.center));
        if !world
            .query()
            .with_filter(is_other)
            .overlaps_any(&room, &pose)?
        {
            places.push(place);
        }
    }

    let (mut random, mut bodies) = (Random::new(2), Vec::new());
    for place in places {
        // However it is turned, each shape stays within its place.
        let reach = place.radius * random.range(0.8, 0.99);
        // Damping stands in for rolling resistance, without which round things never stop.
        let (shape, angular_damping) = match random.below(5) {
            0 | 1 => (Shape::sphere(0.72 * reach), 3.0),
            2 => (Shape::capsule(0.44 * reach, 0.56 * reach), 2.0),
            _ => {
                let proportions = (Vec3::ONE + random.in_cube(0.25)).normalize();
                (Shape::cuboid(proportions * reach), 0.1)
            }
        };
        let body = BodyDef::dynamic()
            .with_position(place.center)
            .with_rotation(random.rotation())
            .with_angular_damping(angular_damping)
            .with_collider(ColliderDef::new(shape).with_restitution(0.15));
        bodies.push(world.add_body(&body)?);
    }
    Ok(bodies)
}
