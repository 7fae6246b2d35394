//! Templates.

use sinew_physics::{
    Axis, BodyDef, BodyId, DVec3, Drive, Error, HandleError, JointDef, JointId, Pose, Ragdoll,
    RagdollDef, Rotation, Shape, Spawned, Template, Transform, Vec3, VehicleDef, VehicleInput,
    World,
};
use sinew_state::FileFormat;

use crate::ragdolls::person;
use crate::scenes::{body, hashes, run, world_of};
use crate::stage::floor;

/// Every field differs from its default, and from the other axes'.
pub fn elaborate() -> JointDef {
    let axis = |n: f32| {
        Axis::limited(-0.1 * n, 0.2 * n)
            .with_spring(0.01 * n, n, 0.1 * n)
            .with_motor(0.3 * n, 10.0 * n)
    };
    let frames = [1.0, -1.0].map(|side| {
        Transform::new(
            [0.1, 0.2, 0.3 * side],
            Rotation::from_axis_angle(Vec3::Y, side),
        )
    });
    JointDef::default()
        .with_frames(frames)
        .with_linear([axis(1.0), Axis::LOCKED, axis(2.0)])
        .with_angular([axis(3.0), axis(4.0), Axis::FREE.with_motor(1.0, 2.0)])
        .with_distance(Axis::limited(0.0, 3.0))
        .with_swing_cone(0.9, 1.1)
        .with_drive(Drive::new(
            Rotation::from_axis_angle(Vec3::X, 0.2),
            2.0,
            0.7,
            50.0,
        ))
        .with_break_force(1e9)
        .with_user_data(77)
}

/// A car that drives off with something dangling over its roof.
fn float() -> Template {
    let mut template =
        Template::car(VehicleDef::default().with_input(VehicleInput::drive(0.3, 0.1)));
    template.bodies[0].pose.position.y = 0.55;
    let mut joint = elaborate();
    joint.frames[0].translation.y = 2.0;
    template
        .with_body(body([0.0, 2.4, 0.0], Shape::sphere(0.15)))
        .with_joint([0, 1], joint)
}

#[test]
fn saved_loaded_and_spawned_twice_each_copy_works_on_its_own_bodies() {
    let ragdoll = Ragdoll::new(&person(), &RagdollDef::default()).unwrap();
    for original in [&float(), ragdoll.template()] {
        let json = serde_json::to_string(original).unwrap();
        let copies = [
            original.clone(),
            Template::load(&original.save().unwrap()).unwrap(),
            serde_json::from_str(&json).unwrap(),
        ];
        let runs = copies.map(|template| {
            assert_eq!(
                (&template.joints, &template.vehicles),
                (&original.joints, &original.vehicles)
            );
            let (mut world, _) = world_of(&[floor()]);
            let spawned =
                [-20.0, 20.0].map(|x| world.spawn(&template, Pose::at([x, 0.1, 0.0])).unwrap());
            for ids in &spawned {
                for (&id, part) in ids.joints.iter().zip(&original.joints) {
                    let joint = world.joint(id).unwrap();
                    assert_eq!(
                        (joint.bodies(), joint.def()),
                        (
                            part.bodies.map(|body| ids.bodies[body as usize]),
                            &part.joint
                        )
                    );
                }
            }
            let hashes = hashes(&mut world, 120);
            for (ids, x) in spawned.iter().zip([-20.0, 20.0]) {
                let places: Vec<_> = ids
                    .bodies
                    .iter()
                    .map(|&id| world.body(id).unwrap().position())
                    .collect();
                assert!(
                    places
                        .iter()
                        .all(|place| place.distance(places[0]) < 3.0 && (place.x - x).abs() < 3.0)
                );
                assert!(places[0].distance(original.bodies[0].pose.position + DVec3::X * x) > 0.5);
            }
            hashes
        });
        assert!(runs[0] == runs[1] && runs[0] == runs[2]);
    }
}

#[test]
fn a_short_json_template_gets_the_defaults_and_a_misspelt_one_is_refused() {
    let json = r#"{"bodies": [{"colliders": [{"shape": {"sphere": {"radius": 0.5}}}]}], "vehicles": [{"vehicle": {"drag": 1}}]}"#;
    let template: Template = serde_json::from_str(json).unwrap();
    assert_eq!(
        template.vehicles[0].vehicle,
        VehicleDef::default().with_drag(1.0)
    );
    assert!(serde_json::from_str::<Template>(&json.replace("drag", "darg")).is_err());
}

#[test]
fn a_pose_moves_and_turns_places_and_velocities_and_capture_undoes_it() {
    let mut template = float();
    template.bodies[1].pose.position = DVec3::X;
    template.bodies[1].velocity = Vec3::X;
    let (mut world, pose) = (
        World::new(),
        Pose::new([1e5, 0.0, 0.0], Rotation::from_arc(Vec3::X, Vec3::Z)),
    );
    let ids = world.spawn(&template, pose).unwrap();
    let ball = world.body(ids.bodies[1]).unwrap();
    assert!(
        ball.position().distance(DVec3::new(1e5, 0.0, 1.0)) < 1e-6
            && ball.velocity().distance(Vec3::Z) < 1e-6
    );

    let captured = world.template_of(&ids.bodies, pose).unwrap();
    assert_eq!(
        (&captured.joints, &captured.vehicles),
        (&template.joints, &template.vehicles)
    );
    assert!(
        captured.bodies[1].pose.position.distance(DVec3::X) < 1e-6
            && captured.bodies[1].velocity.distance(Vec3::X) < 1e-6
    );
    world.despawn(&ids);
    assert_eq!(world.counts(), World::new().counts());
}

#[test]
fn fresh_ids_fill_gaps_and_chosen_ones_agree_in_any_order() {
    let (mut world, old) = world_of(&[BodyDef::fixed(), BodyDef::fixed()]);
    world.remove_body(old[0]).unwrap();
    assert_eq!(
        world.spawn(&float(), Pose::IDENTITY).unwrap().bodies,
        [BodyId::new(0, 1), BodyId::new(2, 0)]
    );

    let [forward, backward] = [[1, 2], [2, 1]].map(|order| {
        let (mut world, _) = world_of(&[floor()]);
        for n in order {
            let ids = Spawned::new(
                [BodyId::new(10 * n, 4), BodyId::new(n, 0)],
                [JointId::new(5 * n, 1)],
            );
            world
                .spawn_with_ids(&float(), Pose::at([0.0, 0.0, 4.2 * f64::from(n)]), &ids)
                .unwrap();
        }
        hashes(&mut world, 90)
    });
    assert_eq!(forward, backward);
}

#[test]
fn a_spawn_that_fails_names_the_part_and_leaves_no_trace() {
    let (mut world, _) = world_of(&[floor()]);
    let before = world.save().unwrap();
    let mut fault = |edit: fn(&mut Template)| {
        let mut template = float();
        edit(&mut template);
        world
            .spawn(&template, Pose::at([9e6, 0.0, 0.0]))
            .unwrap_err()
            .to_string()
    };
    assert!(fault(|template| template.bodies[1].pose.position.x = 2e6).starts_with("body 1: "));
    assert!(
        fault(|template| template.bodies[1].colliders[0].density = 0.0).starts_with("body 1: ")
    );
    assert_eq!(
        fault(|template| template.joints[0].bodies[1] = 2),
        "joint 0: a body's index is 2, and must be from 0 to 1"
    );
    assert!(
        fault(|template| template.vehicles[0].vehicle.wheels[3].radius = 0.0)
            .starts_with("vehicle 0: a wheel's radius")
    );
    assert!(
        fault(|template| template.vehicles.push(template.vehicles[0].clone()))
            .starts_with("vehicle 1: ")
    );

    let mut chosen = |second| {
        world.spawn_with_ids(
            &float(),
            Pose::IDENTITY,
            &Spawned::new([BodyId::new(5, 0), second], [JointId::new(0, 0)]),
        )
    };
    assert_eq!(
        chosen(BodyId::new(0, 9)),
        Err(Error::Body(HandleError::InUse(0)))
    );
    assert_eq!(
        chosen(BodyId::new(5, 1)),
        Err(Error::Body(HandleError::InUse(5)))
    );
    assert!(
        world
            .spawn_with_ids(&float(), Pose::IDENTITY, &Spawned::default())
            .is_err()
    );
    assert_eq!(world.save().unwrap(), before);
}

#[test]
fn a_file_that_lies_is_refused_or_runs() {
    let (bytes, format) = (
        float().save().unwrap(),
        FileFormat::new("", *b"SINEWTPL", 1),
    );
    assert!(Template::recognizes(&bytes) && World::load(&bytes).is_err());
    let (payload, mut refused) = (format.open(&bytes).unwrap().1, 0);
    for (index, flip) in (0..payload.len()).flat_map(|index| [(index, 0x10), (index, 0x7f)]) {
        let mut payload = payload.to_vec();
        payload[index] ^= flip;
        let (mut world, _) = world_of(&[floor()]);
        if Template::load(&format.wrap(&payload))
            .and_then(|template| world.spawn(&template, Pose::IDENTITY))
            .is_ok()
        {
            run(&mut world, 5);
            world
                .validate()
                .unwrap_or_else(|error| panic!("byte {index}: {error}"));
        } else {
            refused += 1;
        }
    }
    assert!(refused > payload.len() / 4);
}
