//! Steps the scenes that it is sent in Rapier, with Rapier's default parameters. With the argument
//! `warm`, joints are warm-started, which its docs advise for stiff assemblies.

use rapier3d::prelude::*;
use sinew_peer_protocol::physics::{Body, Frame, Joint, Request, Shape, Turning};
use sinew_peer_protocol::serve;

fn pose((position, rotation): Frame) -> Pose {
    Pose::from_parts(position.into(), Rotation::from_array(rotation))
}

fn add(world: &mut PhysicsWorld, body: &Body, friction: f32) -> RigidBodyHandle {
    let builder = if body.dynamic {
        RigidBodyBuilder::dynamic()
    } else {
        RigidBodyBuilder::fixed()
    };
    let collider = match body.shape {
        Shape::Sphere(radius) => ColliderBuilder::ball(radius),
        Shape::Capsule(radius, half_height) => ColliderBuilder::capsule_y(half_height, radius),
        Shape::Cuboid([x, y, z]) => ColliderBuilder::cuboid(x, y, z),
        // The other engines, too, keep bodies from catching on inner edges.
        Shape::Mesh(ref vertices, ref triangles) => ColliderBuilder::trimesh_with_flags(
            vertices.iter().map(|&vertex| vertex.into()).collect(),
            triangles.clone(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        )
        .expect("the mesh has triangles"),
    };
    world
        .insert(
            builder.pose(pose(body.frame)).can_sleep(false),
            collider.density(1_000.0).friction(friction),
        )
        .0
}

fn describe(joint: &Joint) -> GenericJointBuilder {
    let ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
    match joint.turning {
        Turning::Ball => ball,
        Turning::Hinge(min, max) => GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
            .limits(JointAxis::AngX, [min, max]),
        Turning::Socket(swing, twist) => ball
            .limits(JointAxis::AngX, [-twist, twist])
            .limits(JointAxis::AngY, [0.0, swing])
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z),
    }
    .local_frame1(pose(joint.frames[0]))
    .local_frame2(pose(joint.frames[1]))
    .contacts_enabled(false)
}

fn main() -> std::io::Result<()> {
    let warm = std::env::args().any(|argument| argument == "warm");
    serve(|request: Request| {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.warmstart_joints = warm;
        let handles: Vec<_> = request
            .bodies
            .iter()
            .map(|body| add(&mut world, body, request.friction))
            .collect();
        for joint in &request.joints {
            let [a, b] = joint.bodies.map(|body| handles[body]);
            world.insert_impulse_joint(a, b, describe(joint));
        }
        request.run(&mut world, PhysicsWorld::step, |world| {
            let sample = |body: &RigidBody| {
                let frame = (body.translation().to_array(), body.rotation().to_array());
                (frame, body.linvel().length())
            };
            handles
                .iter()
                .map(|&handle| sample(&world.bodies[handle]))
                .collect()
        })
    })
}
