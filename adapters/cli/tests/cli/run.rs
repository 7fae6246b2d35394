use serde_json::json;
use sinew_samples::Sample;

use crate::{FLOOR, Folder, assert_near, ball};

#[test]
fn with_no_scene_it_runs_and_draws_the_default_sample() {
    let folder = Folder::with(&[]);
    let summary = folder.output("run --picture sinew.png --size 320x180");
    let simd = sinew_math::SimdLevel::best().name();
    for part in [
        "courtyard",
        "bodies   1000,",
        "tick     600",
        " ms on average",
        simd,
        "hash     ",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
    assert_eq!(folder.names(), ["sinew.png"]);
}

#[test]
fn a_scene_reports_its_bodies_in_order_as_mechanics_has_them() {
    let mut resting = ball([3.0, 0.5, 1.0]);
    resting["name"] = json!("resting");
    let mut thrown = ball([0.0, 100.0, 0.0]);
    thrown["velocity"] = json!([2, 0, 0]);
    let lift = json!({"name": "lift", "kind": "kinematic", "angular_velocity": [0, 1, 0]});
    let scene =
        json!({"gravity": [0, -10, 0], "level": "../floor.obj", "bodies": [resting, thrown, lift]});
    let folder = Folder::with(&[("floor.obj", FLOOR), ("scenes/a.json", &scene.to_string())]);

    let report = folder.json("run scenes/a.json --ticks 120");
    assert_eq!(
        (&report["tick"], &report["triangles"]),
        (&json!(120), &json!(2))
    );
    let [resting, thrown, lift] = &report["bodies"].as_array().unwrap()[..] else {
        panic!("{report}")
    };
    assert_eq!(
        [&resting["name"], &thrown["name"], &lift["name"]],
        [&json!("resting"), &json!(null), &json!("lift")]
    );
    assert_eq!([&resting["asleep"], &thrown["asleep"]], [true, false]);
    assert_near(&resting["position"][1], 0.5, 0.005);
    assert_near(&thrown["position"][0], 4.0, 0.001);
    assert_near(&thrown["position"][1], 80.0, 0.1);
    assert_near(&thrown["velocity"][1], -20.0, 0.001);
    assert_near(&lift["rotation"][1], 1_f64.sin(), 0.001);
    assert_eq!(lift["angular_velocity"], json!([0.0, 1.0, 0.0]));
}

#[test]
fn the_hash_is_the_librarys_with_any_number_of_threads() {
    let mut world = Sample::DEFAULT.build().unwrap();
    (0..90).for_each(|_| world.step(1.0 / 60.0).unwrap());
    for threads in [1, 3] {
        let report =
            Folder::with(&[]).json(&format!("run courtyard --ticks 90 --threads {threads}"));
        assert_eq!(report["hash"], format!("{:016x}", world.hash()));
        assert_eq!(report["threads"], threads);
    }
}

#[test]
fn a_bare_level_gets_a_thousand_bodies_or_as_many_as_are_asked_for() {
    let folder = Folder::with(&[
        ("FLOOR.OBJ", FLOOR),
        ("wall.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3"),
    ]);
    assert_eq!(
        folder.json("run FLOOR.OBJ --ticks 0")["bodies"]
            .as_array()
            .unwrap()
            .len(),
        1000
    );
    let report = folder.json("run FLOOR.OBJ --ticks 200 --bodies 20");
    let bodies = report["bodies"].as_array().unwrap();
    assert_eq!(bodies.len(), 20);
    for body in bodies {
        assert_near(&body["position"][1], 0.25, 0.2);
    }
    assert!(
        folder
            .error("run wall.obj", 1)
            .contains("wall.obj: it has no floor")
    );
}

#[test]
fn a_body_that_misses_the_level_is_counted() {
    let scene =
        json!({"level": "floor.obj", "bodies": [ball([0.0, 1.0, 0.0]), ball([20.0, 1.0, 0.0])]});
    let folder = Folder::with(&[("floor.obj", FLOOR), ("a.json", &scene.to_string())]);
    assert!(
        folder
            .output("run a.json --ticks 120")
            .contains("2, 1 asleep, 1 fallen")
    );
}

#[test]
fn every_listed_sample_runs_and_an_unknown_name_lists_them() {
    let folder = Folder::with(&[]);
    let (list, message) = (folder.json("samples"), folder.error("run pyramids", 1));
    assert_eq!(list["samples"].as_array().unwrap().len(), Sample::ALL.len());
    for sample in list["samples"].as_array().unwrap() {
        let name = sample["name"].as_str().unwrap();
        assert_eq!(folder.json(&format!("run {name} --ticks 1"))["tick"], 1);
        assert!(message.contains(name));
    }
}

#[test]
fn a_profile_accounts_for_the_steps_time_and_changes_no_result() {
    let folder = Folder::with(&[]);
    let (plain, report) = (folder.json("run hooks"), folder.json("run hooks --profile"));
    assert_eq!(
        (&report["hash"], &plain["profile"]),
        (&plain["hash"], &json!(null))
    );
    let stages = report["profile"]["stages"].as_array().unwrap();
    let times = stages
        .iter()
        .map(|stage| stage["mean_ms"].as_f64().unwrap());
    assert!(times.clone().all(|time| time > 0.0) && stages[3]["name"] == "solve");
    assert_eq!(
        folder.json("run hooks --ticks 2 --profile")["profile"]["counters"]["solved_bodies"],
        8.0
    );
    assert!(folder.output("run hooks --profile").contains("narrowphase"));
}

#[test]
fn a_marked_level_runs_its_own_bodies_and_reports_its_markers_and_slips() {
    let level = json!({"asset": {"version": "2.0"}, "nodes": [
        {"name": "floor-boxcol", "scale": [9, 1, 9]},
        {"name": "ball-rigid-spherecol.001", "translation": [0, 5, 0], "extras": {"Mass": 1}},
        {"name": "spawn", "translation": [1, 2, 3], "extras": {"team": "red"}},
    ]});
    let folder = Folder::with(&[("a.gltf", &level.to_string())]);
    let report = folder.json("run a.gltf");
    assert_eq!(report["bodies"][0]["name"], "ball.001");
    assert_near(&report["bodies"][0]["position"][1], 2.0, 0.01);
    assert_eq!(report["markers"][0]["properties"], json!({"team": "red"}));
    assert!(folder.output("run a.gltf").contains("was `mass` meant?"));
}

#[test]
fn a_character_is_reported_with_its_walk_and_is_asleep_only_at_rest() {
    let walker = json!({"input": {"velocity": [1, 0, 0]}});
    let scene = json!({"level": "floor.obj", "characters": [walker, {"position": [0, 0, 3]}]});
    let folder = Folder::with(&[("floor.obj", FLOOR), ("a.json", &scene.to_string())]);
    let bodies = &folder.json("run a.json --ticks 30")["bodies"];
    assert_near(&bodies[0]["velocity"][0], 1.0, 1e-4);
    assert_eq!([&bodies[0]["asleep"], &bodies[1]["asleep"]], [false, true]);
}
