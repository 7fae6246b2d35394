use sinew_assets::{
    BodyKind, Opened, Scene, SceneBody, SceneCollider, SceneJoint, SceneMaterial, SceneSettings,
    SceneShape,
};
use sinew_math::{DVec3, Vec3};
use sinew_state::laws;

use crate::{gltf, loader, utf16};

const TRIANGLE: &[u8] = b"v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n";

/// Every key of the first format, with no value at its default.
const FULL: &str = r#"{
  "gravity": [1, -2, 3],
  "level": "..\\floor.obj",
  "bodies": [{
    "name": "crate", "kind": "kinematic",
    "position": [100000.001, 2, 3], "rotation": [0, 1, 0, 0],
    "velocity": [4, 5, 6], "angular_velocity": [7, 8, 9],
    "linear_damping": 0.25, "angular_damping": 0.5, "bullet": false,
    "colliders": [{
      "shape": {"capsule": {"radius": 0.5, "half_height": 2}},
      "position": [0, 1, 0], "rotation": [1, 0, 0, 0],
      "density": 7, "friction": 0.125, "restitution": 0.75
    }]
  }]
}"#;

fn full() -> Scene {
    let mut collider = SceneCollider::new(SceneShape::Capsule {
        radius: 0.5,
        half_height: 2.0,
    });
    (collider.position, collider.rotation) = ([0.0, 1.0, 0.0], [1.0, 0.0, 0.0, 0.0]);
    (collider.density, collider.friction, collider.restitution) = (7.0, Some(0.125), Some(0.75));
    let mut body = SceneBody::default();
    (body.name, body.kind) = (Some("crate".to_owned()), BodyKind::Kinematic);
    (body.position, body.rotation) = ([100_000.001, 2.0, 3.0], [0.0, 1.0, 0.0, 0.0]);
    (body.velocity, body.angular_velocity) = ([4.0, 5.0, 6.0], [7.0, 8.0, 9.0]);
    (body.linear_damping, body.angular_damping) = (0.25, 0.5);
    body.colliders.push(collider);
    let mut scene = Scene::default();
    (scene.gravity, scene.level) = ([1.0, -2.0, 3.0], Some("..\\floor.obj".to_owned()));
    scene.bodies.push(body);
    scene
}

fn refusal(text: &str) -> String {
    let result = loader(&[("a.obj", TRIANGLE)]).scene_from_bytes("s.json", text.as_bytes());
    result.unwrap_err().to_string()
}

#[test]
fn every_key_is_read_however_the_file_was_saved() {
    let windows = format!("\u{feff}{}", FULL.replace('\n', "\r\n"));
    let files = [("scenes/../floor.obj", TRIANGLE)];
    for bytes in [
        FULL.as_bytes(),
        windows.as_bytes(),
        &utf16(FULL, u16::to_le_bytes),
    ] {
        let loaded = loader(&files)
            .scene_from_bytes("scenes/a.json", bytes)
            .unwrap();
        assert_eq!(*loaded.scene(), full());
        let level = loaded.layout().unwrap().fixed().unwrap();
        assert_eq!(level.triangles().len(), 1);
    }
}

#[test]
fn scenes_keep_the_laws_of_saved_types() {
    let scene: Scene = serde_json::from_str(include_str!("kept/scene_v1.json")).unwrap();
    laws::check_round_trips(&[scene.clone(), full(), Scene::default()]);

    let kinds = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static];
    laws::check_round_trips(&kinds);
    laws::check_hashes(&kinds);

    laws::check_omitted_keys(&scene, &Scene::default(), &[]);
    laws::check_omitted_keys(&scene.settings, &SceneSettings::default(), &[]);
    laws::check_omitted_keys(&scene.materials["ice"], &SceneMaterial::default(), &[]);
    laws::check_omitted_keys(&scene.joints[0], &SceneJoint::default(), &[]);
    laws::check_omitted_keys(&scene.bodies[0], &SceneBody::default(), &[]);
    let collider = &scene.bodies[0].colliders[0];
    let bare = SceneCollider::new(collider.shape.clone());
    laws::check_omitted_keys(collider, &bare, &["shape"]);
    laws::check_kept_text(FULL, &full());
}

#[test]
fn an_unknown_key_suggests_the_nearest_known_one() {
    assert_eq!(
        refusal("{\"bodies\": [{},\n  {\"postion\": [0, 0, 0]}]}"),
        "s.json: line 2, column 12, at bodies[1].postion: \
         unknown name `postion`; the nearest known one is `position`"
    );
    let collider = |text| format!(r#"{{"bodies": [{{"colliders": [{text}]}}]}}"#);
    for (text, nearest) in [
        (r#"{"GRAVITY": 1}"#.to_owned(), "gravity"),
        (r#"{"bodies": [{"pos": 1}]}"#.to_owned(), "position"),
        (
            r#"{"bodies": [{"angularVelocity": 1}]}"#.to_owned(),
            "angular_velocity",
        ),
        (r#"{"bodies": [{"kind": "Static"}]}"#.to_owned(), "static"),
        (r#"{"level`, expected `x": 1}"#.to_owned(), "level"),
        (collider(r#"{"fricton": 1}"#), "friction"),
        (collider(r#"{"shape": {"spere": {}}}"#), "sphere"),
        (collider(r#"{"shape": {"sphere": {"r": 1}}}"#), "radius"),
        (
            collider(r#"{"shape": {"capsule": {"height": 1}}}"#),
            "half_height",
        ),
    ] {
        let message = refusal(&text);
        assert!(
            message.ends_with(&format!("nearest known one is `{nearest}`")),
            "{message}"
        );
    }
}

#[test]
fn a_malformed_scene_is_refused_at_its_place() {
    for (text, expected) in [
        ("", "line 1, column 1: invalid JSON: the file is empty"),
        ("```json\n{}\n```", "remove the Markdown fence"),
        ("[]", "a scene is an object"),
        (
            "{\r\n\"bodies\": [],\r\n}",
            "line 3, column 1: invalid JSON: trailing comma",
        ),
        (
            r#"{"gravity": [0, NaN, 0]}"#,
            "column 17, at gravity[1]: invalid JSON: a number must be finite",
        ),
        (r#"{"gravity": [-Infinity]}"#, "a number must be finite"),
        (r#"{"gravity": ["0"]}"#, "expected a number"),
        (r#"{"materials": {"a": {}, "a": {}}}"#, "duplicate name `a`"),
        (
            r#"{"bodies": [{"lock_rotation": "xw"}]}"#,
            "at bodies[0].lock_rotation: expected axes such as",
        ),
        (
            r#"{"bodies": [{"colliders": [{"shape": "plane"}]}]}"#,
            "a shape is an object, such as",
        ),
        (
            r#"{"joints": [{"linear": ["lock"]}]}"#,
            "the nearest known one is `locked`",
        ),
        (
            r#"{"joints": [{"linear": [{"limit": 1}]}]}"#,
            "the nearest known one is `limits`",
        ),
        (
            "{\n  // crates\n}",
            "line 2, column 3: invalid JSON: comments are not allowed",
        ),
        (
            r#"{"gravity": [0, 1, 2, 3]}"#,
            "at gravity: expected 3 numbers, found 4",
        ),
        (
            r#"{"level": "a.obj", "level": "a.obj"}"#,
            "duplicate field `level`",
        ),
        (
            r#"{"bodies": [{"colliders": [{}]}]}"#,
            "bodies[0].colliders[0]: missing field `shape`",
        ),
        (
            r#"{"level": "b.obj"}"#,
            "s.json: level: b.obj: cannot read it",
        ),
    ] {
        let message = refusal(text);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_scene_and_a_level_are_told_apart() {
    let gltf = gltf::document().to_string();
    let files = [("a", TRIANGLE), ("b.json", gltf.as_bytes()), ("c", b" {}")];
    let is_scene = |name| matches!(loader(&files).open(name).unwrap(), Opened::Scene(_));
    assert_eq!(["a", "b.json", "c"].map(is_scene), [false, false, true]);
}

#[test]
fn rays_get_unit_directions_and_one_with_none_is_named() {
    let read = |direction: &str| {
        let text = format!(r#"[{{"origin": [1, 2, 3], "direction": {direction}}}]"#);
        loader(&[("r.json", text.as_bytes())]).rays("r.json")
    };
    for direction in ["[0, -2, 0]", "[0, -1e300, 0]", "[0, -1e-300, 0]"] {
        let ray = read(direction).unwrap()[0];
        assert_eq!(
            (ray.origin, ray.direction),
            (DVec3::new(1.0, 2.0, 3.0), Vec3::NEG_Y)
        );
    }
    let message = read("[0, 0, 0]").unwrap_err().to_string();
    assert_eq!(message, "r.json: [0].direction: a direction cannot be zero");
}

#[test]
fn kept_rays_load_whole() {
    let files: [(_, &[u8]); 1] = [("rays.json", include_bytes!("kept/rays_v1.json"))];
    let rays = crate::loader(&files).rays("rays.json").unwrap();
    let rays: Vec<_> = (rays.iter())
        .map(|it| (it.origin.to_array(), it.direction.to_array()))
        .collect();
    assert_eq!(rays, [([100_000.25, 1.0, 0.0], [0.0, -1.0, 0.0])]);
}
