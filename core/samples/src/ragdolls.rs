//! Ragdolls: limp ones tumble down stairs, and three hold a pose with less and less strength.

use alloc::format;
use alloc::vec::Vec;

use sinew_math::{Pose, Random, Rotation, Transform, Vec3};
use sinew_physics::{
    BodyDef, BodyKind, Bone, Error, Ragdoll, RagdollDef, Serial, Skeleton, TriangleMesh, World,
};

use crate::masonry::Masonry;

pub(crate) fn world() -> Result<World, Error> {
    let (mut world, mut level, mut random) = (World::new(), Masonry::default(), Random::new(5));
    level.block([-5.0, 5.0], [-0.3, 0.0], [-4.0, 4.5]);
    level.stairs(
        Vec3::new(-4.5, 0.0, -0.5),
        Vec3::new(0.0, 2.4, -3.0),
        Vec3::X * 5.0,
        10,
    );
    let mesh = TriangleMesh::new([0.0; 3], &level.vertices, &level.triangles, &Serial)?;
    world.add_body(&BodyDef::fixed().with_collider(mesh))?;

    let skeleton = person();
    let ragdoll = Ragdoll::new(&skeleton, &RagdollDef::default())?;
    for index in 0..8_u8 {
        let hips = Vec3::new(
            -3.2 + 2.2 * f32::from(index % 2),
            3.2 + 2.0 * f32::from(index / 2),
            -2.0,
        );
        let turn = random.rotation();
        let ids = world.spawn(ragdoll.template(), Pose::new(hips - turn * Vec3::Y, turn))?;
        for &id in &ids.bodies {
            world.set_velocity(id, [0.0, 0.0, 0.8])?;
        }
    }

    let mut pose = skeleton.rest_pose();
    for (name, turn) in [
        ("upperarm.l", [0.0, 0.0, 0.9]),
        ("forearm.r", [0.0, 1.3, 0.0]),
        ("thigh.l", [-1.3, 0.0, 0.0]),
        ("shin.l", [1.1, 0.0, 0.0]),
    ] {
        if let Some(bone) = skeleton.find(name) {
            pose[bone].rotation = Rotation::from_scaled_axis(turn.into());
        }
    }
    for (z, strength) in [(-2.5, 1.0), (0.0, 0.1), (2.5, 0.02)] {
        let ids = world.spawn(ragdoll.template(), Pose::at([3.0, 0.05, z]))?;
        world.set_kind(ids.bodies[0], BodyKind::Kinematic)?;
        ragdoll.drive(&mut world, &ids, &pose, strength)?;
    }
    Ok(world)
}

/// 1.8 m tall, with its arms out.
fn person() -> Skeleton {
    let mut bones = Vec::new();
    let mut chain =
        |mut parent: Option<u32>, (suffix, side): (&str, f32), links: &[(&str, [f32; 3])]| {
            for &(name, [x, y, z]) in links {
                bones.push(Bone::new(
                    format!("{name}{suffix}"),
                    parent,
                    Transform::at([x * side, y, z]),
                ));
                parent = Some(bones.len() as u32 - 1);
            }
        };
    let trunk = [
        ("pelvis", 0.98),
        ("spine", 0.13),
        ("chest", 0.18),
        ("head", 0.28),
        ("head_end", 0.23),
    ];
    chain(
        None,
        ("", 0.0),
        &trunk.map(|(name, y)| (name, [0.0, y, 0.0])),
    );
    for side in [(".l", 1.0), (".r", -1.0)] {
        let arm = [
            ("upperarm", [0.2, 0.17, 0.0]),
            ("forearm", [0.28, 0.0, 0.0]),
            ("hand", [0.25, 0.0, 0.0]),
        ];
        chain(Some(2), side, &arm);
        let leg = [
            ("thigh", [0.1, -0.05, 0.0]),
            ("shin", [0.0, -0.42, 0.0]),
            ("foot", [0.0, -0.42, 0.0]),
            ("toes", [0.0, -0.07, 0.12]),
        ];
        chain(Some(0), side, &leg);
    }
    Skeleton::new(bones)
}
