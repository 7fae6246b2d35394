use serde_json::json;

use crate::{FLOOR, Folder, assert_near};

#[test]
fn rays_hit_both_faces_at_distances_in_metres() {
    let rays = json!([
        {"origin": [-5, 3, 5], "direction": [0, -10, 0]},
        {"origin": [1, -4, -5], "direction": [3, 4, 0]},
        {"origin": [0, 1, 0], "direction": [0, 1, 0]},
    ]);
    let folder = Folder::with(&[("floor.obj", FLOOR), ("rays.json", &rays.to_string())]);
    let report = folder.json("trace floor.obj --rays rays.json");
    let hits = &report["hits"];
    assert_eq!(report["triangles"], 2);
    assert_eq!([&hits[0]["triangle"], &hits[1]["triangle"]], [0, 1]);
    assert_near(&hits[0]["distance"], 3.0, 1e-6);
    assert_near(&hits[1]["distance"], 5.0, 1e-6);
    assert_near(&hits[1]["point"][0], 4.0, 1e-6);
    assert_eq!(hits[1]["normal"], json!([0.0, -1.0, 0.0]));
    assert_eq!(hits.get(2), Some(&json!(null)));

    let summary = folder.output("trace floor.obj --rays rays.json");
    assert!(
        summary.contains("2 of 3 hit") && summary.contains("SAH cost"),
        "{summary}"
    );
    assert_eq!(folder.json("trace floor.obj")["hits"], json!([]));
}

#[test]
fn far_from_the_origin_a_ray_tells_millimetres_apart() {
    let level = "v 1000000.001 0 0\nv 1000000.001 1 0\nv 1000000.001 0 1\nf 1 1 1\nf 1 2 3\n";
    let rays = json!([{"origin": [999_999.999, 0.2, 0.2], "direction": [1, 0, 0]}]);
    let folder = Folder::with(&[("far.obj", level), ("rays.json", &rays.to_string())]);
    let hit = &folder.json("trace far.obj --rays rays.json")["hits"][0];
    assert_near(&hit["distance"], 0.002, 1e-6);
    assert_eq!(hit["triangle"], 1);
}
