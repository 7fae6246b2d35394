use serde_json::{Value, json};
use sinew_assets::Error;
use sinew_math::{DVec3, Transform, Vec3};
use sinew_physics::{BodyDef, BodyId, ColliderDef, Serial, Shape, World};

use crate::loader;

const FLOOR: &[u8] = b"v 5000 0 0\nv 5000 0 8\nv 5008 0 8\nv 5008 0 0\nf 1 2 3 4\n";

fn build(scene: &Value) -> Result<(World, Vec<BodyId>), Error> {
    let text = scene.to_string();
    let loaded = loader(&[("floor.obj", FLOOR)]).scene_from_bytes("s.json", text.as_bytes())?;
    loaded.to_world(&Serial)
}

#[test]
fn every_key_reaches_the_world_and_omitted_ones_are_the_physics_defaults() {
    let scene = json!({"gravity": [1, -2, 3], "bodies": [
        {
            "position": [100_000.001, 2, 3], "rotation": [0, 2, 0, 0],
            "velocity": [4, 5, 6], "angular_velocity": [7, 8, 9],
            "linear_damping": 0.25, "angular_damping": 0.5, "bullet": false,
            "colliders": [{
                "shape": {"capsule": {"radius": 0.5, "half_height": 2}},
                "position": [0, 1, 0], "rotation": [1, 0, 0, 0],
                "density": 7, "friction": 0.125, "restitution": 0.75,
            }],
        },
        {"colliders": [{"shape": {"box": {"half_extents": [1, 2, 3]}}}]},
        {"kind": "kinematic", "colliders": [{"shape": {"sphere": {"radius": 2}}}]},
        {"kind": "static"},
    ]});
    let capsule = ColliderDef::new(Shape::capsule(0.5, 2.0))
        .with_offset(Transform::new(Vec3::Y, [1.0, 0.0, 0.0, 0.0]))
        .with_density(7.0)
        .with_friction(0.125)
        .with_restitution(0.75);
    let bodies = [
        BodyDef::dynamic()
            .with_position([100_000.001, 2.0, 3.0])
            .with_rotation([0.0, 1.0, 0.0, 0.0])
            .with_velocity([4.0, 5.0, 6.0])
            .with_angular_velocity([7.0, 8.0, 9.0])
            .with_linear_damping(0.25)
            .with_angular_damping(0.5)
            .with_collider(capsule),
        BodyDef::dynamic().with_collider(Shape::cuboid([1.0, 2.0, 3.0])),
        BodyDef::kinematic().with_collider(Shape::sphere(2.0)),
        BodyDef::fixed(),
    ];
    let mut expected = World::new();
    expected.set_gravity([1.0, -2.0, 3.0]).unwrap();
    let expected_ids = bodies.map(|body| expected.add_body(&body).unwrap());
    let (world, ids) = build(&scene).unwrap();
    assert_eq!(
        (world.hash(), &ids[..]),
        (expected.hash(), &expected_ids[..])
    );
    assert_eq!(build(&json!({})).unwrap().0.hash(), World::new().hash());
}

#[test]
fn a_level_and_a_static_mesh_carry_bodies() {
    let ball =
        |x| json!({"position": [x, 5, 4], "colliders": [{"shape": {"sphere": {"radius": 0.5}}}]});
    let mesh = json!([{"shape": {"mesh": {"path": "floor.obj"}}}]);
    let shelf = json!({"kind": "static", "position": [-5000, 2, 0], "colliders": mesh});
    let scene = json!({"level": "floor.obj", "bodies": [ball(5003), ball(3), shelf]});
    let (mut world, ids) = build(&scene).unwrap();
    for _ in 0..180 {
        world.step(1.0 / 60.0).unwrap();
    }
    for (id, rest) in ids.into_iter().zip([[5003.0, 0.5, 4.0], [3.0, 2.5, 4.0]]) {
        let position = world.body(id).unwrap().position();
        assert!(position.distance(DVec3::from(rest)) < 0.01, "{position}");
    }
}

#[test]
fn a_value_that_the_physics_refuses_is_named_with_its_body() {
    let ball = |radius| json!({"shape": {"sphere": {"radius": radius}}});
    let rough = json!({"shape": {"sphere": {"radius": 1}}, "friction": -1});
    for (body, place, field) in [
        (
            json!({"colliders": [ball(1), ball(0)]}),
            "bodies[1].colliders[1].shape: ",
            "radius",
        ),
        (
            json!({"name": "a", "colliders": [rough]}),
            "bodies[1] (\"a\"): ",
            "friction",
        ),
        (json!({"velocity": [1e30, 0, 0]}), "bodies[1]: ", "speed"),
        (
            json!({"position": [1e300, 0, 0]}),
            "bodies[1]: ",
            "position",
        ),
        (json!({"rotation": [0, 0, 0, 0]}), "bodies[1]: ", "rotation"),
    ] {
        let message = build(&json!({"bodies": [{}, body]}))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!("s.json: {place}")),
            "{message}"
        );
        assert!(message.contains(field), "{message}");
    }
}
