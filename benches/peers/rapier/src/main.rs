//! Steps the scenes that it is sent in Rapier, with Rapier's default parameters.

use rapier3d::prelude::*;
use sinew_peer_protocol::physics::{Body, Outcome, Request, Shape};
use sinew_peer_protocol::{Timed, serve};

fn add(world: &mut PhysicsWorld, body: &Body, friction: f32) -> RigidBodyHandle {
    let builder = if body.dynamic {
        RigidBodyBuilder::dynamic()
    } else {
        RigidBodyBuilder::fixed()
    };
    let pose = Pose::from_parts(body.position.into(), Rotation::from_array(body.rotation));
    let collider = match body.shape {
        Shape::Sphere(radius) => ColliderBuilder::ball(radius),
        Shape::Capsule(radius, half_height) => ColliderBuilder::capsule_y(half_height, radius),
        Shape::Cuboid([x, y, z]) => ColliderBuilder::cuboid(x, y, z),
    };
    world
        .insert(
            builder.pose(pose).can_sleep(false),
            collider.density(1_000.0).friction(friction),
        )
        .0
}

fn main() -> std::io::Result<()> {
    serve(|request: Request| {
        let mut world = PhysicsWorld::new();
        let handles: Vec<_> = request
            .bodies
            .iter()
            .map(|body| add(&mut world, body, request.friction))
            .collect();
        Timed::run(|| (0..request.steps).for_each(|_| world.step())).map(|()| {
            let bodies = handles.iter().map(|&handle| &world.bodies[handle]);
            Outcome {
                positions: bodies
                    .clone()
                    .map(|body| body.translation().to_array())
                    .collect(),
                speeds: bodies.map(|body| body.linvel().length()).collect(),
            }
        })
    })
}
