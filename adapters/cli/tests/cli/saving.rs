use serde_json::json;
use sinew_samples::Sample;

use crate::{FLOOR, Folder, ball};

#[track_caller]
fn assert_goes_on_bit_for_bit(folder: &Folder, scene: &str, [first, then]: [u32; 2]) {
    let straight = folder.json(&format!("run {scene} --ticks {} --threads 1", first + then));
    folder.output(&format!("run {scene} --ticks {first} --save state"));
    let resumed = folder.json(&format!("run ./state --ticks {then} --threads 2"));
    for key in ["tick", "hash", "bodies"] {
        assert_eq!(resumed[key], straight[key], "{scene}: {key}");
    }
}

#[test]
fn a_saved_scene_goes_on_in_a_new_process_as_if_it_had_never_stopped() {
    let mut bodies: Vec<_> = (0..8)
        .map(|n| ball([0.1 * f64::from(n), 1.0 + f64::from(n), 0.0]))
        .collect();
    bodies[5]["name"] = json!("tied");
    bodies.insert(2, json!({"name": "post", "kind": "static"}));
    let rope = json!({"kind": "rope", "bodies": ["tied"], "anchor": [0, 8, 0], "length": 5});
    let scene = json!({"level": "floor.obj", "bodies": bodies, "joints": [rope]});
    let folder = Folder::with(&[("floor.obj", FLOOR), ("a.json", &scene.to_string())]);
    assert_goes_on_bit_for_bit(&folder, "floor.obj --bodies 30", [40, 60]);
    assert_goes_on_bit_for_bit(&folder, "a.json", [70, 90]);

    // It needs no other file.
    std::fs::remove_file(folder.path("floor.obj")).unwrap();
    assert_eq!(
        folder.json("run ./state --ticks 1")["bodies"][2]["name"],
        "post"
    );
}

#[test]
fn a_saved_sample_goes_on_with_its_script_and_its_hooks() {
    let folder = Folder::with(&[]);
    for sample in Sample::ALL.iter().filter(|it| it.stage().is_some()) {
        assert_goes_on_bit_for_bit(&folder, sample.name(), [45, 55]);
    }
}

#[test]
fn saving_overwrites_no_input_level_or_picture_and_leaves_nothing_when_it_fails() {
    let folder = Folder::with(&[("floor.obj", FLOOR), ("bad.json", "{")]);
    for _ in 0..2 {
        folder.output("run layers --ticks 1 --save state.json");
    }
    let state = std::fs::read(folder.path("state.json")).unwrap();
    for (words, why) in [
        ("run state.json --save state.json", "it is an input"),
        ("run --save floor.obj", "may be a level"),
        ("run layers --save x.png --picture ./x.png", "the same file"),
        ("run layers --save a.png --picture a.png", "the same file"),
        ("run layers --save no/state", "cannot write it"),
        ("run bad.json --save state.json", "invalid JSON"),
        ("run state.json --bodies 3", "for a bare level"),
    ] {
        let message = folder.error(words, 1);
        assert!(message.contains(why), "{message}");
    }
    assert_eq!(folder.names(), ["bad.json", "floor.obj", "state.json"]);
    assert_eq!(std::fs::read(folder.path("state.json")).unwrap(), state);
    assert_eq!(
        std::fs::read_to_string(folder.path("floor.obj")).unwrap(),
        FLOOR
    );
}
