//! Bodies are bright and all else is grey, so what a picture shows can be counted.

use std::fmt::Write;
use std::io::Cursor;
use std::path::Path;

use serde_json::json;

use crate::{FLOOR, Folder, ball};

const SMALL: &str = "--picture out.png --size 320x180 --quality 2";

/// The shares of the picture that show bodies, and lit scenery.
fn shares(folder: &Folder) -> (f64, f64) {
    let bytes = std::fs::read(folder.path("out.png")).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    assert_eq!(reader.info().size(), (320, 180));
    let mut pixels = vec![[0_u8; 3]; 320 * 180];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    let share = |counts: fn(u8, u8) -> bool| {
        let found = pixels
            .iter()
            .filter(|&&[r, g, b]| counts(r.min(g).min(b), r.max(g).max(b)));
        found.count() as f64 / pixels.len() as f64
    };
    (
        share(|low, high| high - low > 60),
        share(|low, high| high - low < 40 && low > 100),
    )
}

/// A closed box that reaches `half` each way from the Y axis, and faces in or out.
fn shell(half: f32, bottom: f32, top: f32, faces_in: bool) -> String {
    let mut text = String::new();
    for corner in sinew_math::Aabb::new([-half, bottom, -half], [half, top, half]).corners() {
        writeln!(text, "v {} {} {}", corner.x, corner.y, corner.z).unwrap();
    }
    for face in [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ] {
        let [a, b, c, d] = face.map(|corner: i32| corner - 8);
        let (b, d) = if faces_in { (d, b) } else { (b, d) };
        writeln!(text, "f {a} {b} {c} {d}").unwrap();
    }
    text
}

#[test]
fn bodies_are_seen_under_any_kind_of_roof() {
    let room = shell(20.0, 0.0, 8.0, true);
    for (kind, level) in [
        ("one-sided", room.clone()),
        ("thick", room + &shell(21.0, -1.0, 9.0, false)),
        ("inside out", shell(20.0, 0.0, 8.0, false)),
        ("a shaft", shell(20.0, 0.0, 300.0, true)),
    ] {
        let folder = Folder::with(&[("a.obj", &level)]);
        folder.output(&format!("run a.obj --ticks 150 {SMALL}"));
        let (bodies, scenery) = shares(&folder);
        assert!(bodies > 0.06 && scenery > 0.1, "{kind}: {bodies} {scenery}");
    }
}

#[test]
fn one_body_is_seen_in_a_vast_level_far_out_though_another_has_fallen_off() {
    let level = "v 99000 0 -1000\nv 99000 0 1000\nv 101000 0 1000\nv 101000 0 -1000\nf 1 2 3 4";
    let scene = json!({"level": "a.obj", "bodies": [ball([0.0; 3]), ball([100_500.0, 1.0, 0.0])]});
    let folder = Folder::with(&[("a.obj", level), ("a.json", &scene.to_string())]);
    folder.output(&format!("run a.json --ticks 100 {SMALL}"));
    let (bodies, scenery) = shares(&folder);
    assert!(bodies > 0.01 && scenery > 0.8, "{bodies} {scenery}");
}

#[test]
fn a_body_is_seen_in_a_closed_room_of_static_boxes() {
    let slabs = (0..6).map(|side| {
        let (mut position, mut half_extents) = ([0.0; 3], [2.0; 3]);
        position[side / 2] = if side % 2 == 0 { -2.0 } else { 2.0 };
        half_extents[side / 2] = 0.2;
        json!({"position": position, "shape": {"box": {"half_extents": half_extents}}})
    });
    let room = json!({"kind": "static", "colliders": slabs.collect::<Vec<_>>()});
    let folder = Folder::with(&[(
        "a.json",
        &json!({"bodies": [room, ball([0.0; 3])]}).to_string(),
    )]);
    folder.output(&format!("run a.json --ticks 100 {SMALL}"));
    let (bodies, scenery) = shares(&folder);
    assert!(bodies > 0.005 && scenery > 0.05, "{bodies} {scenery}");
}

#[test]
fn a_prop_fills_the_picture() {
    let folder = Folder::with(&[("a.obj", &shell(0.01, 0.0, 0.02, false))]);
    folder.output(&format!("trace a.obj {SMALL}"));
    assert!(shares(&folder).1 > 0.1, "{:?}", shares(&folder));
}

#[test]
fn trace_draws_the_level_and_its_rays() {
    let rays = json!([{"origin": [0, 5, 0], "direction": [1, -1, 0]}]).to_string();
    let folder = Folder::with(&[("a.obj", FLOOR), ("rays.json", &rays)]);
    folder.output(&format!("trace a.obj {SMALL}"));
    let (rays, scenery) = shares(&folder);
    assert!(rays == 0.0 && scenery > 0.3, "{rays} {scenery}");
    folder.output(&format!("trace a.obj --rays rays.json {SMALL}"));
    assert!(shares(&folder).0 > 0.0);
}

#[test]
fn nothing_or_next_to_nothing_still_makes_a_picture() {
    let folder = Folder::with(&[("empty.json", "{}"), ("point.obj", "v 1 1 1\nf 1 1 1")]);
    for words in [
        "run empty.json",
        "trace point.obj",
        "run point.obj --bodies 0",
    ] {
        folder.output(&format!("{words} {SMALL}"));
        assert_eq!(shares(&folder), (0.0, 0.0));
    }
}

#[test]
fn the_picture_is_the_same_with_any_number_of_threads() {
    let folder = Folder::with(&[]);
    let [one, three] = [1, 3].map(|threads| {
        folder.output(&format!(
            "run courtyard --ticks 5 --threads {threads} {SMALL}"
        ));
        std::fs::read(folder.path("out.png")).unwrap()
    });
    assert!(one == three);
    assert_eq!(folder.names(), ["out.png"]);
}

#[test]
#[ignore = "needs SINEW_DATA"]
fn bodies_are_seen_in_every_real_level() {
    let data = std::env::var_os("SINEW_DATA").expect("SINEW_DATA names the outside data");
    let levels = Path::new(&data).join("levels").canonicalize().unwrap();
    for name in [
        "pandora.obj",
        "dungeon.obj",
        "nav_test.obj",
        "undulating.obj",
        "truck_town/town_model.gltf",
    ] {
        let folder = Folder::with(&[]);
        let mut command = folder.command(&format!("run --ticks 300 {SMALL}"));
        assert!(
            command
                .arg(levels.join(name))
                .output()
                .unwrap()
                .status
                .success()
        );
        let (bodies, scenery) = shares(&folder);
        assert!(
            bodies > 0.015 && scenery > 0.1,
            "{name}: {bodies} {scenery}"
        );
    }
}

#[test]
fn every_shape_is_drawn_in_colour_when_it_moves() {
    for collider in [
        json!({"shape": {"cylinder": {"radius": 1, "half_height": 1}}}),
        json!({"shape": {"cone": {"radius": 1, "half_height": 1}}}),
        json!({"shape": {"hull": {"path": "a.obj"}}}),
        json!({"shape": {"mesh": {"path": "a.obj"}}, "scale": [1, 2, -1]}),
    ] {
        let ground = json!({"kind": "static", "colliders": [{"shape": {"plane": {}}}]});
        let scene = json!({"bodies": [ground, {"position": [0, 1, 0], "colliders": [collider]}]});
        let folder = Folder::with(&[
            ("a.obj", &shell(1.0, 0.0, 1.0, false)),
            ("a.json", &scene.to_string()),
        ]);
        folder.output(&format!("run a.json --ticks 1 {SMALL}"));
        let (bodies, scenery) = shares(&folder);
        assert!(
            bodies > 0.003 && scenery > 0.8,
            "{collider}: {bodies} {scenery}"
        );
    }
}

#[test]
fn sensors_joints_lines_and_the_view_each_change_the_picture_and_hide_no_body() {
    let mut tied = ball([0.0, 1.0, 0.0]);
    tied["name"] = json!("tied");
    let plain = json!({"level": "a.obj", "bodies": [tied]});
    let (mut sensed, mut joined) = (plain.clone(), plain.clone());
    let sensor = json!({"shape": {"box": {"half_extents": [2, 2, 2]}}, "sensor": true});
    sensed["bodies"] = json!([tied, {"kind": "static", "colliders": [sensor]}]);
    joined["joints"] = json!([{"kind": "spring", "bodies": ["tied"], "anchor": [0, 3, 0]}]);
    let cases = [
        (&plain, ""),
        (&sensed, ""),
        (&joined, ""),
        (&plain, "--lines"),
        (&plain, "--view -40,70"),
    ];
    let mut pictures = Vec::new();
    for (scene, options) in cases {
        let folder = Folder::with(&[("a.obj", FLOOR), ("a.json", &scene.to_string())]);
        folder.output(&format!("run a.json --ticks 0 {SMALL} {options}"));
        let picture = std::fs::read(folder.path("out.png")).unwrap();
        assert!(
            shares(&folder).0 > 0.01 && !pictures.contains(&picture),
            "{scene} {options}"
        );
        pictures.push(picture);
    }
}
