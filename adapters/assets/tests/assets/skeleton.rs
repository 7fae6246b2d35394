use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};
use sinew_assets::Error;
use sinew_math::Vec3;
use sinew_physics::Skeleton;

use crate::loader;

/// An armature in centimetres with Z up, whose knee hangs from its hip by a node that is no joint.
fn read(joints: &Value) -> Result<Skeleton, Error> {
    let upright = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "armature", "scale": [0.01, 0.01, 0.01], "rotation": upright, "children": [1]},
            {"name": "hip", "translation": [0, 0, 100], "children": [2]},
            {"name": "helper", "translation": [10, 0, 0], "children": [3]},
            {"name": "knee", "translation": [0, 0, -50]},
            {"name": "stray"},
        ],
        "skins": [{"joints": joints}],
    });
    loader(&[("a.gltf", document.to_string().as_bytes())]).skeleton("a.gltf", 0)
}

#[test]
fn bones_keep_the_skins_order_and_have_the_armatures_scale_baked_in() {
    let skeleton = read(&json!([3, 1])).unwrap();
    let [knee, hip] = &skeleton.bones[..] else {
        panic!()
    };
    assert_eq!(
        (&*knee.name, knee.parent, &*hip.name, hip.parent),
        ("knee", Some(1), "hip", None)
    );
    assert!(hip.rest.translation.abs_diff_eq(Vec3::Y, 1e-5));
    assert!(
        (hip.rest * knee.rest)
            .translation
            .abs_diff_eq(Vec3::new(0.1, 0.5, 0.0), 1e-5)
    );
}

#[test]
fn a_bad_joint_is_named() {
    for (joints, expected) in [
        (json!([1, 9]), "node 9 is out of range: there are 5"),
        (json!([1, 1]), "it is listed twice"),
        (json!([1, 4]), "its node is not in the scene"),
    ] {
        let message = read(&joints).unwrap_err().to_string();
        assert_eq!(message, format!("a.gltf: skins[0].joints[1]: {expected}"));
    }
}
