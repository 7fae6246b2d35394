//! `sinew play` and `sinew soak`.

use serde_json::json;

use crate::{FLOOR, Folder};

#[test]
fn with_no_arguments_bots_play_agree_and_leave_a_picture_and_a_sound() {
    let folder = Folder::with(&[]);
    let summary = folder.output("");
    assert!(summary.contains("all agree with the server"), "{summary}");
    assert_eq!(folder.names(), ["sinew.png", "sinew.wav"]);
    let samples: Vec<f32> = hound::WavReader::open(folder.path("sinew.wav"))
        .unwrap()
        .into_samples()
        .map(Result::unwrap)
        .collect();
    assert_eq!(samples.len(), 12 * 2 * 48_000);
    let is_heard = |second: &[f32]| second.iter().any(|it| it.abs() > 0.003);
    assert!(
        samples.chunks(2 * 48_000).skip(1).all(is_heard)
            && samples.iter().all(|it| it.abs() <= 1.0)
    );
}

#[test]
fn a_soak_with_hangs_drops_and_teleports_ends_in_agreement_and_in_one_hash() {
    let folder = Folder::with(&[]);
    let [first, second] = [(); 2].map(|()| folder.json("soak --bots 6 --seconds 30 --loss 0.1"));
    assert_eq!(first["hash"], second["hash"]);
    assert!(
        ["hangs", "drops", "placements"]
            .iter()
            .all(|it| first[it].as_u64() > Some(0)),
        "{first}"
    );
}

#[test]
fn bots_with_slow_frames_and_little_prediction_end_in_agreement_too() {
    let folder = Folder::with(&[]);
    let [quick, slow] = [1, 6].map(|it| {
        folder.json(&format!(
            "soak --bots 3 --seconds 8 --max-predicted 2 --frame-ticks {it}"
        ))
    });
    assert_ne!(quick["hash"], slow["hash"]);
}

#[test]
fn a_level_from_blender_has_what_is_marked_in_it() {
    // One mesh serves all: a cube that reaches 1 m each way.
    let corners =
        (0..8_u8).flat_map(|it| [1, 2, 4].map(|bit| if it & bit == 0 { -1.0_f32 } else { 1.0 }));
    let faces = [
        [0_u8, 2, 3, 1],
        [4, 5, 7, 6],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
    ];
    let buffer: Vec<u8> = corners
        .flat_map(f32::to_le_bytes)
        .chain(
            faces
                .into_iter()
                .flat_map(|[a, b, c, d]| [a, b, c, a, c, d]),
        )
        .collect();
    let level = |marks: &[&str]| {
        let mut nodes = vec![
            json!({"name": "floor", "mesh": 0, "translation": [0, -1, 0], "scale": [20, 1, 20]}),
            json!({"name": "box-rigid", "mesh": 0, "translation": [2, 0.3, 0], "scale": [0.25, 0.25, 0.25]}),
            json!({"name": "gate-rigid", "mesh": 0, "translation": [-4, 1.1, 0], "scale": [0.5, 1, 0.05], "extras": {"joint": "hinge"}}),
        ];
        nodes.extend(
            marks
                .iter()
                .zip(1..)
                .map(|(name, place)| json!({"name": name, "translation": [0, 0, 2 * place]})),
        );
        json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": (0..nodes.len()).collect::<Vec<_>>()}], "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "buffers": [{"uri": "cube.bin", "byteLength": 132}],
            "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 36}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-1, -1, -1], "max": [1, 1, 1]},
                {"bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR"},
            ],
        }).to_string()
    };
    let marks = [
        "PlayerSpawn",
        "guard.001",
        "portal",
        "radio",
        "fire",
        "crate.002",
        "Door",
    ];
    let folder = Folder::with(&[
        ("few.gltf", &level(&marks[..5])),
        ("more.gltf", &level(&marks)),
    ]);
    std::fs::write(folder.path("cube.bin"), buffer).unwrap();
    // The box, the gate with its post and its joint, four marks, five on the island, and a player.
    assert_eq!(
        folder.json("play few.gltf --bots 1 --seconds 2")["entities"],
        14
    );
    assert_eq!(
        folder.json("play more.gltf --bots 1 --seconds 2")["entities"],
        17
    );
}

#[test]
fn a_level_with_no_floor_and_a_recording_of_another_level_are_refused() {
    let folder = Folder::with(&[
        ("wall.obj", "v 0 0 0\nv 5 0 0\nv 0 5 0\nf 1 2 3\n"),
        ("floor.obj", FLOOR),
    ]);
    assert_eq!(
        folder.error("play wall.obj", 1),
        "error: wall.obj: the level has no floor that a person can walk on\n"
    );
    let recorded = folder.output("record --out a.rec --ticks 60 --level floor.obj");
    assert_eq!(folder.output("replay a.rec --level floor.obj"), recorded);
    assert_eq!(
        folder.error("replay a.rec", 1),
        "error: a.rec: it was played on another level: name that with --level\n"
    );
}

#[test]
#[ignore = "needs the folder that SINEW_DATA names"]
fn many_bots_soak_in_a_real_dungeon() {
    let level = std::path::Path::new(&std::env::var_os("SINEW_DATA").expect("SINEW_DATA is set"))
        .join("levels/dungeon.obj");
    let output = Folder::with(&[])
        .command("soak --bots 24 --seconds 40")
        .arg(level)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
