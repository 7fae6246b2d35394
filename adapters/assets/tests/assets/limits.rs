use serde_json::json;
use sinew_assets::{Cause, Limits, MAX_FACE_CORNERS, MAX_LIST_LENGTH, load_level, load_rays};

use crate::{gltf, loader};

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((1 << 30) + 1).unwrap();
    let spent = allocation_counter::measure(|| {
        let message = load_level(file.path()).unwrap_err().to_string();
        assert!(message.ends_with(": more than the limit of 1073741824 bytes"));
    });
    assert!(spent.bytes_max < 10_000);
}

#[test]
fn too_many_instances_are_refused_before_any_is_made() {
    // 5,000 nodes place 5,000 primitives each.
    let mut document = gltf::document();
    let primitive = document["meshes"][0]["primitives"][0].clone();
    document["meshes"][0]["primitives"] = vec![primitive; 5000].into();
    document["nodes"] = vec![json!({"mesh": 0}); 5000].into();
    document["scenes"][0]["nodes"] = (0..5000).collect();
    let text = document.to_string();
    let spent = allocation_counter::measure(|| {
        let error = loader(&[]).level_from_bytes("a.gltf", text.as_bytes());
        let expected = "a.gltf: nodes[3355]: more than the limit of 16777216 triangles";
        assert_eq!(error.unwrap_err().to_string(), expected);
    });
    assert!(spent.bytes_max < 10_000_000, "{}", spent.bytes_max);
}

#[test]
fn a_deep_chain_of_nodes_needs_no_stack() {
    let mut document = gltf::document();
    let links = (1..100_000).map(|child| json!({"children": [child], "translation": [1, 0, 0]}));
    document["nodes"] = links.chain([json!({"mesh": 0})]).collect();
    let level = loader(&[]).level_from_bytes("a.gltf", document.to_string().as_bytes());
    assert_eq!(crate::corners(&level.unwrap())[0][0], [99_999.0, 0.0, 0.0]);
}

#[test]
fn limits_count_all_the_files_of_a_scene_and_each_file_once() {
    let quad = b"v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n";
    let body = json!({"kind": "static", "colliders": [{"shape": {"mesh": {"path": "b.obj"}}}]});
    let scene = json!({"level": "a.obj", "bodies": [body, body]}).to_string();
    let files = [
        ("a.obj", &quad[..]),
        ("b.obj", quad),
        ("s.json", scene.as_bytes()),
    ];
    let load = |limits| loader(&files).with_limits(limits).scene("s.json");
    let enough = (Limits::default().with_triangles(4)).with_bytes(scene.len() + 2 * quad.len());
    assert!(load(enough).is_ok());
    assert_eq!(
        load(enough.with_triangles(3)).unwrap_err().to_string(),
        "s.json: level: a.obj: line 5: more than the limit of 3 triangles"
    );
    let error = load(enough.with_bytes(scene.len() + 2 * quad.len() - 1)).unwrap_err();
    assert!(error.to_string().ends_with(" bytes"));
}

#[test]
fn a_face_and_a_list_end_at_their_limits() {
    let face = |corners| format!("v 0 0 0\nf{}", " 1".repeat(corners));
    let read = |corners| loader(&[]).level_from_bytes("a.obj", face(corners).as_bytes());
    assert!(read(MAX_FACE_CORNERS).is_ok());
    let error = read(MAX_FACE_CORNERS + 1).unwrap_err();
    assert!(matches!(
        error.cause(),
        Cause::OverLimit { limit: 4096, .. }
    ));

    let scene = format!("{{\"bodies\": [{}{{}}]}}", "{},".repeat(MAX_LIST_LENGTH));
    let error = loader(&[]).scene_from_bytes("a.json", scene.as_bytes());
    let message = error.unwrap_err().to_string();
    assert!(message.ends_with("at bodies: more than the limit of 1048576 entries in a list"));
}

#[test]
fn a_folder_is_not_read_as_a_file() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(
        load_rays(folder.path()).unwrap_err().cause(),
        Cause::Io(_)
    ));
    let scene = folder.path().join("scene.json");
    std::fs::write(&scene, r#"{"level": "."}"#).unwrap();
    let message = sinew_assets::load_scene(scene).unwrap_err().to_string();
    assert!(message.ends_with("it is not a regular file"), "{message}");
}
