//! Ragdolls.

use sinew_physics::math::Random;
use sinew_physics::{
    BodyKind, Bone, BoneDef, BoneLimit, Error, Pose, Ragdoll, RagdollDef, Rotation, Skeleton,
    Spawned, Transform, Vec3, World,
};

use crate::scenes::{assert_near, run, world_of};
use crate::stage::floor;

/// A person in a T, named as a common rig is. Its bones' own axes point anywhere.
pub fn person() -> Skeleton {
    let mut rows = Vec::from(
        [
            ("Hips", "", [0.0, 1.0, 0.0]),
            ("Spine", "Hips", [0.0, 1.1, 0.0]),
            ("Spine1", "Spine", [0.0, 1.2, 0.0]),
            ("Spine2", "Spine1", [0.0, 1.32, 0.0]),
            ("Neck", "Spine2", [0.0, 1.5, 0.0]),
            ("Head", "Neck", [0.0, 1.58, 0.0]),
            ("HeadTop_End", "Head", [0.0, 1.8, 0.0]),
        ]
        .map(|(name, parent, at)| (name.to_owned(), parent.to_owned(), Vec3::from(at))),
    );
    for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
        let arm = [
            ("Shoulder", [0.06, 1.44, 0.0]),
            ("Arm", [0.2, 1.44, 0.0]),
            ("ForeArm", [0.47, 1.44, 0.0]),
            ("Hand", [0.73, 1.44, 0.0]),
            ("HandIndex1", [0.85, 1.44, 0.0]),
        ];
        let leg = [
            ("UpLeg", [0.1, 0.94, 0.0]),
            ("Leg", [0.1, 0.52, 0.0]),
            ("Foot", [0.1, 0.1, 0.0]),
            ("ToeBase", [0.1, 0.02, 0.11]),
        ];
        for (root, chain) in [("Spine2", &arm[..]), ("Hips", &leg[..])] {
            let mut parent = root.to_owned();
            for (name, [x, y, z]) in chain {
                rows.push((format!("{side}{name}"), parent, Vec3::new(x * sign, *y, *z)));
                parent = format!("{side}{name}");
            }
        }
    }
    rows.reverse();
    let mut random = Random::new(3);
    let places: Vec<_> = rows
        .iter()
        .map(|row| Transform::new(row.2, random.rotation()))
        .collect();
    let bones = rows.iter().zip(&places).map(|((name, parent, _), place)| {
        let parent = rows.iter().position(|row| row.0 == *parent);
        Bone::new(
            format!("rig:{name}"),
            parent.map(|parent| parent as u32),
            parent.map_or(*place, |parent| places[parent].inverse_mul(place)),
        )
    });
    Skeleton::new(bones.collect::<Vec<_>>())
}

fn in_model(skeleton: &Skeleton, pose: &[Transform], bone: usize) -> Transform {
    skeleton.bones[bone].parent.map_or(pose[bone], |parent| {
        in_model(skeleton, pose, parent as usize) * pose[bone]
    })
}

/// Turns a bone of a pose about an axis of the model.
fn bend(skeleton: &Skeleton, pose: &mut [Transform], name: &str, axis: Vec3, angle: f32) {
    let bone = skeleton.find(&format!("rig:{name}")).unwrap();
    let own = in_model(skeleton, pose, bone).rotation.inverse() * axis;
    pose[bone].rotation = pose[bone].rotation * Rotation::from_axis_angle(own, angle);
}

fn hung(def: &RagdollDef) -> (World, Ragdoll, Spawned) {
    let (mut world, ragdoll) = (World::new(), Ragdoll::new(&person(), def).unwrap());
    let ids = world.spawn(ragdoll.template(), Pose::IDENTITY).unwrap();
    world.set_kind(ids.bodies[0], BodyKind::Kinematic).unwrap();
    (world, ragdoll, ids)
}

fn place_of(world: &World, ragdoll: &Ragdoll, ids: &Spawned, name: &str) -> Vec3 {
    let body = ragdoll
        .body_of(person().find(&format!("rig:{name}")).unwrap())
        .unwrap();
    world.body(ids.bodies[body]).unwrap().position().as_vec3()
}

#[test]
fn helpers_are_left_out_and_the_mass_is_shared_as_in_a_person() {
    let (skeleton, mut world) = (person(), World::new());
    let ragdoll = Ragdoll::new(&skeleton, &RagdollDef::default()).unwrap();
    let left_out: Vec<_> = (0..skeleton.bones.len())
        .filter(|&bone| ragdoll.body_of(bone).is_none())
        .map(|bone| &skeleton.bones[bone].name[4..])
        .collect();
    assert_eq!(
        left_out,
        [
            "RightToeBase",
            "RightHandIndex1",
            "RightShoulder",
            "LeftToeBase",
            "LeftHandIndex1",
            "LeftShoulder",
            "HeadTop_End",
            "Neck"
        ]
    );

    world.set_gravity([0.0; 3]).unwrap();
    let ids = world.spawn(ragdoll.template(), Pose::IDENTITY).unwrap();
    let mass = |part: &str| -> f32 {
        let bodies = ids.bodies.iter().enumerate().filter(|(body, _)| {
            skeleton.bones[ragdoll.bone_of(*body).unwrap()]
                .name
                .contains(part)
        });
        bodies
            .map(|(_, &id)| world.body(id).unwrap().mass().unwrap())
            .sum()
    };
    assert_near(mass(""), 70.0, 1e-3);
    // Dempster's shares: the head 8%, both arms 10%, both legs 32%.
    assert_near(mass("Head") / 70.0, 0.08, 0.03);
    assert_near((mass("Arm") + mass("Hand")) / 70.0, 0.1, 0.04);
    assert_near((mass("Leg") + mass("Foot")) / 70.0, 0.32, 0.07);

    // At rest nothing overlaps, and no limit is passed.
    run(&mut world, 30);
    for (def, &id) in ragdoll.template().bodies.iter().zip(&ids.bodies) {
        assert!(
            world
                .body(id)
                .unwrap()
                .position()
                .distance(def.pose.position)
                < 1e-4
        );
    }
}

#[test]
fn limp_it_falls_in_one_piece_within_its_limits_and_sleeps() {
    let ragdoll = Ragdoll::new(&person(), &RagdollDef::default()).unwrap();
    for seed in 0..6 {
        let (mut world, _) = world_of(&[floor()]);
        let ids = world
            .spawn(
                ragdoll.template(),
                Pose::new([0.0, 3.0, 0.0], Random::new(seed).rotation()),
            )
            .unwrap();
        run(&mut world, 600);
        assert_eq!(world.counts().awake_bodies, 0, "{seed}");
        assert!(
            ids.bodies
                .iter()
                .all(|&id| (0.0..0.9).contains(&world.body(id).unwrap().center_of_mass().y))
        );
        for joint in world
            .joints()
            .filter(|joint| joint.def().linear[0].is_locked())
        {
            let sinew_physics::Freedom::Limited { min, max } = joint.def().angular[0].freedom
            else {
                panic!()
            };
            assert!(
                joint.coordinates().distance < 0.005
                    && (min - 0.05..max + 0.05).contains(&joint.coordinates().twist)
            );
        }
    }
}

#[test]
fn driven_it_takes_a_pose_against_gravity_and_limp_again_it_drops_it() {
    let (skeleton, (mut world, ragdoll, ids)) = (person(), hung(&RagdollDef::default()));
    let mut pose = skeleton.rest_pose();
    bend(&skeleton, &mut pose, "LeftUpLeg", Vec3::X, -1.2);
    bend(&skeleton, &mut pose, "LeftLeg", Vec3::X, 0.9);
    bend(&skeleton, &mut pose, "RightForeArm", Vec3::Y, 1.3);
    bend(&skeleton, &mut pose, "Spine1", Vec3::X, 0.3);
    let miss = |world: &World| {
        let misses = ids.bodies.iter().enumerate().map(|(body, &id)| {
            in_model(&skeleton, &pose, ragdoll.bone_of(body).unwrap())
                .translation
                .distance(world.body(id).unwrap().position().as_vec3())
        });
        misses.fold(0.0, sinew_physics::math::max)
    };
    let mut misses = Vec::new();
    for strength in [1.0, 0.1, 0.0] {
        for _ in 0..300 {
            ragdoll.drive(&mut world, &ids, &pose, strength).unwrap();
            run(&mut world, 1);
        }
        misses.push(miss(&world));
        assert!(
            strength < 1.0 || world.counts().awake_bodies == 0,
            "{misses:?}"
        );
    }
    assert!(
        misses[0] < 0.05 && misses[1] > 2.0 * misses[0] && misses[2] > 0.4,
        "{misses:?}"
    );
}

#[test]
fn knees_and_elbows_do_not_bend_the_wrong_way_unless_told_to() {
    let skeleton = person();
    let mut pose = skeleton.rest_pose();
    bend(&skeleton, &mut pose, "LeftLeg", Vec3::X, -1.0);
    bend(&skeleton, &mut pose, "LeftForeArm", Vec3::Y, 1.0);
    let bird = BoneDef::default().with_limit(BoneLimit::Hinge {
        axis: Vec3::NEG_X,
        range: [0.0, 2.0],
    });
    for (def, reach) in [
        (RagdollDef::default(), 0.0),
        (
            RagdollDef::default().with_bone("rig:LeftLeg", bird),
            0.42 * libm::sin(1.0),
        ),
    ] {
        let (mut world, ragdoll, ids) = hung(&def);
        ragdoll.drive(&mut world, &ids, &pose, 1.0).unwrap();
        run(&mut world, 120);
        assert_near(place_of(&world, &ragdoll, &ids, "LeftFoot").z, reach, 0.04);
        assert_near(place_of(&world, &ragdoll, &ids, "LeftHand").z, 0.0, 0.04);
    }
}

#[test]
fn a_pose_that_is_set_reads_back_far_from_the_origin() {
    let (skeleton, (mut world, ragdoll, ids)) = (person(), hung(&RagdollDef::default()));
    let (mut pose, frame) = (
        skeleton.rest_pose(),
        Pose::new([1e5, 3.0, 0.0], Rotation::from_axis_angle(Vec3::Y, 1.0)),
    );
    bend(&skeleton, &mut pose, "RightArm", Vec3::Z, 1.0);
    bend(&skeleton, &mut pose, "Hips", Vec3::X, 0.4);
    run(&mut world, 20);
    ragdoll.set_pose(&mut world, &ids, frame, &pose).unwrap();
    assert!(world.bodies().all(|body| body.velocity() == Vec3::ZERO));
    assert!(
        world
            .joints()
            .all(|joint| !joint.def().linear[0].is_locked() || joint.coordinates().distance < 1e-5)
    );

    let mut read = skeleton.rest_pose();
    ragdoll.read_pose(&world, &ids, frame, &mut read).unwrap();
    for (read, set) in read.iter().zip(&pose) {
        assert!((*read * Vec3::ONE).distance(*set * Vec3::ONE) < 1e-4);
    }
}

#[test]
fn each_guess_can_be_replaced_and_bones_without_known_names_still_get_bodies() {
    let skeleton = person();
    let def = RagdollDef::default()
        .with_bone(
            "rig:Neck",
            BoneDef::default()
                .with_simulated(true)
                .with_mass(2.5)
                .with_radius(0.05)
                .with_limit(BoneLimit::Fixed),
        )
        .with_bone("rig:LeftHand", BoneDef::default().with_simulated(false));
    let ragdoll = Ragdoll::new(&skeleton, &def).unwrap();
    let body = |name| ragdoll.body_of(skeleton.find(name).unwrap());
    let neck = &ragdoll.template().bodies[body("rig:Neck").unwrap()];
    assert_eq!(
        (
            body("rig:LeftHand"),
            neck.mass.mass,
            neck.colliders[0].shape.view().inner_radius()
        ),
        (None, Some(2.5), 0.05)
    );

    let tail = (0..8_u32)
        .map(|index| Bone::new("b", index.checked_sub(1), Transform::at([0.3, 0.0, 0.0])));
    let tail = Ragdoll::new(
        &Skeleton::new(tail.collect::<Vec<_>>()),
        &RagdollDef::default(),
    )
    .unwrap();
    assert_eq!(
        (tail.template().bodies.len(), tail.template().joints.len()),
        (7, 6)
    );
}

#[test]
fn bad_skeletons_and_poses_are_refused_by_name_and_change_nothing() {
    let fault = |edit: fn(&mut Skeleton)| {
        let mut skeleton = person();
        edit(&mut skeleton);
        Ragdoll::new(&skeleton, &RagdollDef::default())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        fault(|skeleton| skeleton.bones[24].parent = Some(0)),
        "a bone is its own ancestor"
    );
    assert_eq!(
        fault(|skeleton| skeleton.bones[3].parent = Some(25)),
        "bone 3: its parent's index is 25, and must be from 0 to 24"
    );
    assert!(
        fault(|skeleton| skeleton.bones[5].rest.translation.x = f32::NAN).starts_with("bone 5: ")
    );
    assert!(fault(|skeleton| skeleton.bones.clear()).contains("number of bones"));
    let typo = RagdollDef::default().with_bone("Nekc", BoneDef::default());
    assert_eq!(
        Ragdoll::new(&person(), &typo).unwrap_err(),
        Error::UnknownBone("Nekc".into())
    );

    let (mut world, ragdoll, ids) = hung(&RagdollDef::default());
    let (mut pose, away) = (person().rest_pose(), Pose::at([1.0; 3]));
    let before = world.hash();
    assert!(
        ragdoll.drive(&mut world, &ids, &pose[1..], 1.0).is_err()
            && ragdoll.drive(&mut world, &ids, &pose, f32::NAN).is_err()
    );
    assert!(
        ragdoll
            .set_pose(&mut world, &ids, Pose::at([1e7, 0.0, 0.0]), &pose)
            .is_err()
    );
    pose[0].rotation = [0.0; 4].into();
    assert!(ragdoll.set_pose(&mut world, &ids, away, &pose).is_err());
    assert_eq!(world.hash(), before);
    world.remove_body(ids.bodies[9]).unwrap();
    let before = world.hash();
    assert!(
        ragdoll
            .set_pose(&mut world, &ids, away, &person().rest_pose())
            .is_err()
            && world.hash() == before
    );
}

#[test]
fn limbs_that_hang_from_a_helper_beside_the_trunk_are_joined_to_it() {
    // As in rigs for inverse kinematics, the feet and the thighs are the root's children.
    let mut skeleton = person();
    let (rest, root) = (skeleton.rest_pose(), skeleton.bones.len() as u32);
    let places: Vec<_> = (0..rest.len())
        .map(|bone| in_model(&skeleton, &rest, bone))
        .collect();
    for (bone, place) in skeleton.bones.iter_mut().zip(places) {
        if ["Hips", "UpLeg", "Foot"]
            .iter()
            .any(|end| bone.name.ends_with(end))
        {
            (bone.parent, bone.rest) = (Some(root), place);
        }
    }
    (skeleton.bones).push(Bone::new("Root", None, Transform::IDENTITY));
    let ragdoll = Ragdoll::new(&skeleton, &RagdollDef::default()).unwrap();
    assert_eq!(ragdoll.bone_of(0), skeleton.find("rig:Hips"));
    let body = |name| ragdoll.body_of(skeleton.find(name).unwrap()).unwrap() as u32;
    let limbs = &ragdoll.template().joints[..ragdoll.template().bodies.len() - 1];
    for pair in [
        ["rig:Hips", "rig:LeftUpLeg"],
        ["rig:RightLeg", "rig:RightFoot"],
    ] {
        assert!(
            limbs.iter().any(|it| it.bodies == pair.map(body)),
            "{pair:?}"
        );
    }

    let mut world = World::new();
    let ids = world.spawn(ragdoll.template(), Pose::IDENTITY).unwrap();
    world.set_kind(ids.bodies[0], BodyKind::Kinematic).unwrap();
    let (rest, mut read) = (skeleton.rest_pose(), skeleton.rest_pose());
    ragdoll.drive(&mut world, &ids, &rest, 1.0).unwrap();
    run(&mut world, 60);
    (ragdoll.read_pose(&world, &ids, Pose::IDENTITY, &mut read)).unwrap();
    for name in ["rig:LeftFoot", "rig:RightToeBase"] {
        let bone = skeleton.find(name).unwrap();
        let [was, is] = [&rest, &read].map(|pose| in_model(&skeleton, pose, bone).translation);
        assert!(was.distance(is) < 0.02, "{name}: {is}");
    }
}

#[test]
fn the_armatures_name_before_each_bones_changes_nothing() {
    let mut skeleton = person();
    let count = |skeleton: &Skeleton| {
        let ragdoll = Ragdoll::new(skeleton, &RagdollDef::default()).unwrap();
        ragdoll.template().bodies.len()
    };
    let plain = count(&skeleton);
    for bone in &mut skeleton.bones {
        bone.name = bone.name.replace("rig:", "Armature_");
    }
    assert_eq!(count(&skeleton), plain);
}
