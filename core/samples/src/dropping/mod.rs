//! Drops mixed bodies into any level, so that they land on its floors.

mod floors;
mod scatter;

use alloc::sync::Arc;

use sinew_math::{Random, Vec3};
use sinew_physics::{BodyDef, ColliderDef, Error, Shape, TriangleMesh, World};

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
    let places = scatter(&level, count);
    let mut world = World::new();
    world.add_body(&BodyDef::fixed().with_collider(Shape::Mesh(level)))?;

    let mut random = Random::new(2);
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
        world.add_body(&body)?;
    }
    Ok(world)
}
