//! Characters, vehicles, ragdolls and saved templates in scenes.

use serde_json::{Value, json};
use sinew_assets::{Contents, Error};
use sinew_math::{DVec3, Pose, Vec3};
use sinew_physics::{
    AntiRollBar, Ball, CharacterDef, Filter, Material, Serial, Template, VehicleDef, WheelDef,
    World,
};

use crate::loader;

/// A post, and an arm that sticks out from its top along X.
fn figure() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "pelvis", "translation": [0, 1, 0], "children": [1]},
            {"name": "upperarm", "translation": [0, 0.5, 0], "children": [2]},
            {"name": "lowerarm", "translation": [0.4, 0, 0], "children": [3]},
            {"name": "hand", "translation": [0.4, 0, 0]},
        ],
        "skins": [{"joints": [0, 1, 2, 3]}],
    })
}

fn build(scene: &Value) -> Result<(World, Contents), Error> {
    let (figure, car) = (
        figure().to_string(),
        Template::car(VehicleDef::default()).save().unwrap(),
    );
    let files = [("figure.gltf", figure.as_bytes()), ("car.bin", &car)];
    loader(&files)
        .scene_from_bytes("s.json", scene.to_string().as_bytes())?
        .to_world(&Serial)
}

/// The physics' own description, from the keys that a scene shares with it.
fn described<T: serde::de::DeserializeOwned>(keys: &Value) -> T {
    serde_json::from_value(keys.clone()).unwrap()
}

fn merged(mut keys: Value, more: &Value) -> Value {
    keys.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    keys
}

#[test]
fn every_key_of_a_character_reaches_the_world() {
    let movement = json!({
        "mass": 50, "skin": 0.02, "step_height": 0.2, "max_slope": 0.5, "snap_distance": 0.1,
        "acceleration": 20, "air_acceleration": 3, "gravity_scale": 2, "max_fall_speed": 30,
        "push_force": 100,
    });
    let input = json!({"velocity": [1, 0, 2], "turn": 0.5, "jump": 4, "crouch": true});
    let hero = json!({
        "name": "hero", "position": [1, 2, 3], "rotation": [0, 1, 0, 0], "velocity": [0, 3, 0],
        "radius": 0.4, "height": 2, "crouch_depth": 0.5, "input": input, "material": "cloth",
        "layers": ["people"], "ignores": ["people"], "hooked": true, "user_data": 4,
    });
    let dog = json!({"spheres": [{"radius": 0.2}, {"center": [0, 0.1, 0.3], "radius": 0.2}]});
    let scene = json!({"materials": {"cloth": {"friction": 1}}, "characters": [merged(hero, &movement), dog, {}]});

    let mut hero = CharacterDef::capsule(0.4, 2.0).with_hooked(true);
    (hero.pose, hero.crouch_depth) = (Pose::new([1.0, 2.0, 3.0], [0.0, 1.0, 0.0, 0.0]), 0.5);
    (hero.movement, hero.input, hero.user_data) = (described(&movement), described(&input), 4);
    (hero.filter, hero.material) = (Filter::new(2, !2), Material::new(1.0, 0.0));
    let dog = CharacterDef::spheres([Ball::new(Vec3::ZERO, 0.2), Ball::new([0.0, 0.1, 0.3], 0.2)]);
    let mut expected = World::new();
    let ids = [hero, dog, CharacterDef::default()].map(|def| expected.add_character(&def).unwrap());
    expected
        .set_character_velocity(ids[0], Vec3::Y * 3.0)
        .unwrap();

    let (world, contents) = build(&scene).unwrap();
    assert_eq!(
        (world.save(), contents.body("hero")),
        (expected.save(), Some(ids[0]))
    );
}

#[test]
fn every_key_of_a_vehicle_reaches_the_world() {
    let wheel = json!({
        "position": [1, 2, 3], "radius": 0.5, "width": 0.4, "inertia": 2, "travel": 0.2, "hertz": 2.5,
        "damping_ratio": 0.7, "friction": 1.1, "peak_slip": 0.15, "rolling_resistance": 0.02,
        "steering": 0.3, "drive": 3, "brake": 900, "handbrake": 800,
    });
    let full = json!({
        "wheels": [wheel, {}], "anti_roll_bars": [{"wheels": [0, 1], "stiffness": 2}],
        "engine": {
            "torque": [[1000, 100], [5000, 300]], "idle_rpm": 800, "max_rpm": 7000, "braking": 30,
            "gears": [3, 1], "reverse": 2, "final_drive": 4, "shift_up_rpm": 6000,
            "shift_down_rpm": 2000, "shift_time": 0.1,
        },
        "ackermann": 0.5, "steering_speed": 2, "drag": 1,
        "input": {"throttle": 0.1, "brake": 0.2, "handbrake": 0.3, "steering": 0.4, "gear": 2},
    });
    let mut truck = VehicleDef::car(2.0, 4.0);
    for wheel in &mut truck.wheels {
        (wheel.radius, wheel.position.y) = (0.5, -0.25);
    }
    let cart = VehicleDef::new([
        WheelDef::default().with_drive(1.0),
        WheelDef::default().with_drive(2.0),
    ]);
    for (vehicle, expected) in [
        (json!({}), VehicleDef::default()),
        (full.clone(), described(&full)),
        (
            json!({"track": 2, "wheelbase": 4, "every_wheel": {"radius": 0.5, "position": [0, -0.25, 0]}}),
            truck,
        ),
        (
            json!({"wheels": [{}, {"drive": 2}], "every_wheel": {"drive": 1}, "anti_roll_bars": [{"wheels": [1, 0], "stiffness": 1}]}),
            cart.with_anti_roll_bars([AntiRollBar::new([1, 0], 1.0)]),
        ),
    ] {
        let (world, _) = build(&json!({"bodies": [{"vehicle": vehicle}]})).unwrap();
        assert_eq!(
            *world.vehicles().next().unwrap().def(),
            expected,
            "{vehicle}"
        );
    }
}

#[test]
fn a_saved_template_is_spawned_at_each_instance() {
    let instance =
        json!({"template": "car", "name": "taxi", "position": [5, 1, 0], "velocity": [0, 0, 9]});
    let scene = json!({"templates": {"car": {"path": "car.bin"}}, "instances": [{"template": "car"}, instance]});
    let (world, contents) = build(&scene).unwrap();
    let taxi = world.vehicle(contents.body("taxi/0").unwrap()).unwrap();
    assert_eq!(
        (taxi.body().position(), taxi.speed()),
        (DVec3::new(5.0, 1.0, 0.0), 9.0)
    );
    assert_eq!(world.vehicles().count(), 2);
}

#[test]
fn a_pinned_ragdoll_holds_its_pose_if_it_is_strong_and_hangs_if_it_is_limp() {
    let (sine, cosine) = 0.25_f64.sin_cos();
    let bones = json!({"upperarm": {
        "rotation": [0, 0, sine, cosine], "mass": 3,
        "limit": {"hinge": {"axis": [0, 0, 1], "range": [-1, 1]}},
    }});
    for (strength, angle) in [(2, 0.5_f64), (0, -1.0)] {
        let doll = json!({"skeleton": "figure.gltf", "position": [9, 0, 0], "pinned": true, "strength": strength, "bones": bones});
        let (mut world, contents) = build(&json!({"ragdolls": [doll]})).unwrap();
        (0..240).for_each(|_| world.step(1.0 / 60.0).unwrap());
        let body = |name| world.body(contents.body(name).unwrap()).unwrap();
        let expected = DVec3::new(9.0 + 0.4 * angle.cos(), 1.5 + 0.4 * angle.sin(), 0.0);
        let elbow = body("ragdoll/lowerarm").position();
        assert!(elbow.distance(expected) < 0.05, "{strength}: {elbow}");
        assert!((body("ragdoll/upperarm").mass().unwrap() - 3.0).abs() < 1e-3);
        assert!(contents.joint("ragdoll/upperarm").is_some() && contents.ragdolls.len() == 1);
    }
}

#[test]
fn a_wrong_character_vehicle_ragdoll_or_template_is_refused_at_its_place() {
    for (scene, expected) in [
        (
            json!({"characters": [{"name": "a", "radius": -1}]}),
            "characters[0] (\"a\"): ",
        ),
        (
            json!({"characters": [{"height": 1, "spheres": [{"radius": 1}]}]}),
            "characters[0].spheres: give",
        ),
        (
            json!({"bodies": [{"vehicle": {"wheels": []}}]}),
            "bodies[0].vehicle: the number of wheels",
        ),
        (
            json!({"ragdolls": [{}]}),
            "ragdolls[0]: missing field `skeleton`",
        ),
        (
            json!({"ragdolls": [{"skeleton": "figure.gltf", "skin": 1}]}),
            "ragdolls[0].skeleton: figure.gltf: skins: skin 1 is out",
        ),
        (
            json!({"ragdolls": [{"skeleton": "figure.gltf", "bones": {"Hand": {}}}]}),
            "ragdolls[0].bones.Hand: unknown name `Hand`; the nearest known one is `hand`",
        ),
        (
            json!({"templates": {"a": {"path": "figure.gltf"}}}),
            "templates.a.path: figure.gltf: this is not a saved",
        ),
    ] {
        let message = build(&scene).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("s.json: {expected}")),
            "{message}"
        );
    }
}
