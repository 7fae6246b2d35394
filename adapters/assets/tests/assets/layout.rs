//! Levels as Blender exports them.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use sinew_assets::{BodyKind, Contents, Error, Layout, LoadedScene, SceneShape};
use sinew_math::{Aabb, DVec3, Vec3};
use sinew_physics::{Freedom, Locks, Response, Serial, World};

use crate::loader;

/// These nodes. Mesh 0 is a cube 2 m wide, of `stone` but for a top of `ice.001`.
fn document(nodes: &Value) -> Value {
    let corners = Aabb::from_center(Vec3::ZERO, Vec3::ONE).corners();
    let mut bytes: Vec<u8> = corners
        .iter()
        .flat_map(Vec3::to_array)
        .flat_map(f32::to_le_bytes)
        .collect();
    let faces = [
        [2, 6, 7, 3],
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    bytes.extend(
        faces
            .into_iter()
            .flat_map(|[a, b, c, d]| [a, b, c, a, c, d]),
    );
    let indices = |offset, count| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5121, "count": count, "type": "SCALAR"});
    let primitive = |indices, material| json!({"attributes": {"POSITION": 0}, "indices": indices, "material": material});
    json!({
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [primitive(1, 0), primitive(2, 1)]}],
        "materials": [
            {"name": "ice.001", "extras": {"friction": 0.05, "sound": "crack"}},
            {"name": "stone", "extras": {"friction": 0.9}},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3"},
            indices(96, 6),
            indices(102, 30),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 132}],
        "buffers": [{"byteLength": 132, "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(bytes))}],
    })
}

fn read(nodes: &Value) -> Result<Layout, Error> {
    loader(&[]).layout_from_bytes("a.gltf", document(nodes).to_string().as_bytes())
}

fn build(nodes: &Value) -> Result<(World, Contents), Error> {
    LoadedScene::from(read(nodes)?).to_world(&Serial)
}

fn kind_of(shape: &SceneShape) -> String {
    let shape = serde_json::to_value(shape).unwrap();
    shape.as_object().unwrap().keys().next().unwrap().clone()
}

#[test]
fn a_level_with_no_marks_is_all_its_triangles_with_their_materials() {
    let nodes = json!([
        {"name": "door_hinge", "mesh": 0, "scale": [1, 2, -3], "children": [1]},
        {"name": "heat_sensor.001", "mesh": 0, "translation": [4, 0, 0], "extras": "text"},
        {"name": "gate-hinge", "mesh": 0},
    ]);
    let layout = read(&nodes).unwrap();
    let level = loader(&[])
        .level_from_bytes("a.gltf", document(&nodes).to_string().as_bytes())
        .unwrap();
    assert_eq!(layout.fixed(), Some(&level));
    assert_eq!(
        (layout.bodies(), layout.markers(), layout.warnings()),
        (&[][..], &[][..], &[][..])
    );
    let names = [0, 1, 2, 11, 12].map(|triangle| level.material(triangle).unwrap());
    assert_eq!(names, ["ice.001", "ice.001", "stone", "stone", "ice.001"]);
}

#[test]
fn suffixes_are_found_in_any_case_on_either_side_of_a_copy_number() {
    use BodyKind::{Dynamic, Kinematic, Static};
    for (name, bare, kind, shape) in [
        ("crate-rigid", "crate", Dynamic, "hull"),
        ("crate-rigid.001", "crate.001", Dynamic, "hull"),
        ("crate.012_RIGID ", "crate.012", Dynamic, "hull"),
        (
            "old-crate$rigid-boxcol.002",
            "old-crate.002",
            Dynamic,
            "box",
        ),
        ("bowl-col-rigid", "bowl", Dynamic, "mesh"),
        ("chair-rigid-decompcol", "chair", Dynamic, "decomposition"),
        ("lift-kinematic", "lift", Kinematic, "mesh"),
        ("rock-convcol", "rock", Static, "hull"),
        ("goal-trigger", "goal", Static, "hull"),
        ("ledge-oneway", "ledge", Static, "mesh"),
        ("post-cylindercol", "post", Static, "cylinder"),
    ] {
        let layout = read(&json!([{"name": name, "mesh": 0}])).unwrap();
        let body = &layout.bodies()[0].body;
        let found = (
            body.name.as_deref(),
            body.kind,
            kind_of(&body.colliders[0].shape),
        );
        assert_eq!(found, (Some(bare), kind, shape.to_owned()), "{name}");
        assert!(layout.fixed().is_none());
        LoadedScene::from(layout).to_world(&Serial).unwrap();
    }
}

#[test]
fn what_is_left_out_or_stood_in_for_does_not_collide() {
    let layout = read(&json!([
        {"name": "rig-noimp", "mesh": 0, "children": [1]},
        {"name": "crate-rigid", "mesh": 0},
        {"name": "bush-nocol", "mesh": 0},
        {"name": "statue", "mesh": 0, "children": [4]},
        {"name": "statue-colonly", "mesh": 0, "scale": [3, 3, 3]},
        {"name": "cart-rigid", "mesh": 0, "children": [6, 7]},
        {"name": "lamp", "mesh": 0},
        {"name": "cart-spherecolonly"},
    ]))
    .unwrap();
    let level = layout.fixed().unwrap();
    assert_eq!(
        (level.triangles().len(), level.bounds().max),
        (12, Vec3::splat(3.0))
    );
    let [cart] = layout.bodies() else { panic!() };
    let shapes: Vec<_> = cart.body.colliders.iter().map(|it| &it.shape).collect();
    assert_eq!(
        (cart.node, shapes),
        (5, vec![&SceneShape::Sphere { radius: 1.0 }])
    );
}

#[test]
fn every_shape_lies_where_the_mesh_does_under_scale_mirror_and_shear() {
    let eighth = [0.0, 0.382_683_4, 0.0, 0.923_879_5];
    for (parent, is_sheared) in [
        ([2.0, 2.0, 2.0], false),
        ([-2.0, 1.0, 2.0], false),
        ([3.0, 1.0, -1.0], true),
    ] {
        for suffix in ["col", "convcol", "decompcol", "boxcol"] {
            let nodes = json!([
                {"name": "a-rigid", "translation": [1e5, 2, 3], "rotation": [0.5, 0.5, 0.5, 0.5], "scale": parent, "children": [1]},
                {"name": format!("b-{suffix}"), "mesh": 0, "translation": [1, 2, 0], "rotation": eighth, "scale": [1, 0.5, 2]},
            ]);
            let text = document(&nodes).to_string();
            let level = loader(&[])
                .level_from_bytes("a.gltf", text.as_bytes())
                .unwrap();
            let (world, _) = build(&nodes).unwrap();
            // A box can only hold a sheared cube.
            let least = if is_sheared && suffix == "boxcol" {
                f32::MIN
            } else {
                -0.02
            };
            for vertex in level.vertices() {
                let corner = level.origin() + vertex.as_dvec3();
                let gap = world
                    .query()
                    .nearest_point(corner, 9.0)
                    .unwrap()
                    .unwrap()
                    .distance;
                assert!((least..0.02).contains(&gap), "{parent:?} {suffix}: {gap}");
            }
        }
    }
}

#[test]
fn properties_are_read_as_blender_writes_them_and_the_rest_reach_the_host() {
    let nodes = json!([
        {"name": "barrel", "children": [1, 2], "extras": {
            "body": "Dynamic", "mass": "40", "velocity": [1, 2, 3], "lock_rotation": "xy",
            "bullet": 1, "friction": 0.25, "layers": "props, loud", "health": 30,
        }},
        {"name": "lid", "mesh": 0, "extras": {"shape": "cylinder", "restitution": 0.5, "weak": true}},
        {"name": "fuse", "translation": [0, 2, 0], "extras": {"delay": 3}},
        {"name": "belt", "mesh": 0, "extras": {"surface_velocity": [0, 2, 0]}},
        {"name": "exit-sensor", "scale": [2, 3, 4], "extras": {"next": "cave"}},
        {"name": "wall", "mesh": 0},
        {"name": "sign", "mesh": 0, "extras": {"text": "Keep out", "mass": 3, "fricton": 1}},
        {"name": "spawn.001", "translation": [7, 8, 9]},
        {"name": "box-rigd", "mesh": 0},
    ]);
    let layout = read(&nodes).unwrap();
    let (world, contents) = build(&nodes).unwrap();
    let barrel = world.body(contents.body("barrel").unwrap()).unwrap();
    assert_eq!(
        (barrel.mass(), barrel.velocity()),
        (Some(40.0), Vec3::new(1.0, 3.0, -2.0))
    );
    assert!(barrel.is_bullet() && barrel.locks() == Locks::UPRIGHT);
    assert_eq!(json!(contents.bodies[0].properties), json!({"health": 30}));
    assert_eq!(
        json!(contents.colliders[0].properties),
        json!({"weak": true})
    );

    let collider = |name| world.collider(contents.collider(name).unwrap()).unwrap();
    let lid = collider("lid");
    assert_eq!(
        (
            lid.material().friction,
            lid.material().restitution,
            lid.filter().layers
        ),
        (0.25, 0.5, 6)
    );
    assert_eq!(collider("belt").surface_velocity(), Vec3::NEG_Z * 2.0);
    assert_eq!(collider("exit").response(), Response::Sensor);
    assert!(
        collider("exit")
            .bounds()
            .max
            .abs_diff_eq(Vec3::new(2.0, 3.0, 4.0), 1e-3)
    );
    assert_eq!(contents.bodies[2].properties["next"], "cave");

    let [fuse, sign, spawn] = layout.markers() else {
        panic!("{:?}", layout.markers())
    };
    assert_eq!((fuse.body, &fuse.properties["delay"]), (Some(0), &json!(3)));
    assert_eq!((sign.triangles.clone(), sign.properties.len()), (12..24, 3));
    assert_eq!(
        (spawn.name.as_deref(), spawn.pose.position),
        (Some("spawn.001"), DVec3::new(7.0, 8.0, 9.0))
    );
    assert_eq!(
        layout.warnings(),
        [
            "nodes[6] (\"sign\"): the property `fricton` is left to the host; was `friction` meant?",
            "nodes[6] (\"sign\"): the property `mass` does nothing here",
            "nodes[8] (\"box-rigd\"): `-rigd` is no suffix; was `-rigid` meant?",
        ]
    );
}

#[test]
fn a_materials_properties_give_friction_unless_the_scene_knows_better() {
    let nodes = json!([{"mesh": 0}, {"name": "crate-rigid", "mesh": 0, "translation": [5, 0, 0]}]);
    let text = document(&nodes).to_string();
    for (materials, expected) in [
        (json!({}), [0.05, 0.9]),
        (json!({"ice": {"friction": 0.2}}), [0.2, 0.9]),
    ] {
        let scene = json!({"level": "a.gltf", "materials": materials}).to_string();
        let loaded = loader(&[("a.gltf", text.as_bytes())])
            .scene_from_bytes("s.json", scene.as_bytes())
            .unwrap();
        assert_eq!(
            loaded.layout().unwrap().materials()["ice.001"].properties["sound"],
            "crack"
        );
        let (world, _) = loaded.to_world(&Serial).unwrap();
        // The crate's hull has the material that covers most of it.
        let found = [0.0, 5.0].map(|x| {
            let hit = world
                .cast_ray([x, 5.0, 0.3], Vec3::NEG_Y, 9.0)
                .unwrap()
                .unwrap();
            world
                .collider(hit.collider)
                .unwrap()
                .material_at(hit.triangle)
                .friction
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn a_hinge_turns_about_its_arrow_whether_it_is_the_doors_child_or_its_parent() {
    let motor = json!({"min": 0, "max": 90, "motor_speed": 180, "motor_force": 1e6});
    let unlimited = json!({"min": 0, "max": 90, "motor_speed": 180});
    let door = |x, children: Value| json!({"name": "door-rigid", "mesh": 0, "translation": [x, 0, 0], "children": children});
    for nodes in [
        json!([door(1, json!([1])), {"name": "pin-hinge", "translation": [-1, 0, 0], "extras": motor}]),
        json!([{"name": "pin-hinge.001", "children": [1], "extras": motor}, door(1, json!([]))]),
        json!([{"name": "pin-hinge", "children": [1], "extras": unlimited}, door(1, json!([]))]),
    ] {
        let (mut world, contents) = build(&nodes).unwrap();
        (0..90).for_each(|_| world.step(1.0 / 60.0).unwrap());
        let door = world.body(contents.body("door").unwrap()).unwrap();
        assert!(
            door.position().distance(DVec3::NEG_Z) < 0.02,
            "{}",
            door.position()
        );
        assert!((door.rotation().to_array()[1] - FRAC_1_SQRT_2).abs() < 0.01);
        let limits = world.joints().next().unwrap().def().angular[0].freedom;
        assert_eq!(
            limits,
            Freedom::Limited {
                min: 0.0,
                max: FRAC_PI_2
            }
        );
    }
}

#[test]
fn a_rope_reaches_the_node_that_it_names() {
    let nodes = json!([
        {"name": "lamp-rigid", "mesh": 0, "children": [1]},
        {"name": "cord-rope", "translation": [0, 1, 0], "extras": {"to": {"name": "hook", "type": "Object"}}},
        {"name": "hook", "translation": [0, 5, 0]},
        {"name": "weight-rigid", "mesh": 0, "translation": [9, 0, 0]},
        {"name": "tie", "translation": [9, 2, 0], "extras": {"joint": "rope", "to": "weight", "length": 3}},
    ]);
    let (mut world, contents) = build(&nodes).unwrap();
    (0..90).for_each(|_| world.step(1.0 / 60.0).unwrap());
    for (name, height) in [("lamp", 0.0), ("weight", -1.0)] {
        let position = world.body(contents.body(name).unwrap()).unwrap().position();
        assert!((position.y - height).abs() < 0.02, "{name}: {position}");
    }
}

#[test]
fn a_wrong_mark_is_refused_by_its_node_and_its_property() {
    for (extras, expected) in [
        (
            json!({"mass": "heavy"}),
            "the property `mass` must be a number, not \"heavy\"",
        ),
        (
            json!({"velocity": [1, 2]}),
            "the property `velocity` must be an array of 3",
        ),
        (
            json!({"friction": -1}),
            "friction is -1, and must be from 0",
        ),
        (
            json!({"joint": "hinge", "to": "flor"}),
            "the nearest known one is `floor`",
        ),
        (
            json!({"joint": "hinge", "min": 0}),
            "need both `min` and `max`",
        ),
        (json!({"joint": "rope"}), "it needs a property `to`"),
    ] {
        let nodes = json!([{"name": "floor", "mesh": 0}, {"name": "crate-rigid", "mesh": 0, "extras": extras}]);
        let message = build(&nodes).unwrap_err().to_string();
        assert!(
            message.starts_with("a.gltf: nodes[1] (\"crate") && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn a_body_that_is_also_a_joint_keeps_its_shape() {
    let (world, contents) =
        build(&json!([{"name": "fan-rigid", "mesh": 0, "extras": {"joint": "hinge"}}])).unwrap();
    assert_eq!((world.counts().colliders, contents.joints.len()), (1, 1));
}

#[test]
fn properties_that_a_game_uses_for_something_else_reach_it_with_a_warning() {
    let plain = read(&json!([{"mesh": 0}])).unwrap();
    for extras in [
        json!({"material": "oak"}),
        json!({"material": 7}),
        json!({"shape": "L"}),
        json!({"layers": [true, false]}),
        json!({"layers": []}),
        json!({"mask": "wall_mask.png"}),
        json!({"ignores": "rain"}),
        json!({"body": "Dear reader"}),
        json!({"joint": "dovetail"}),
        json!({"marker": "B"}),
        json!({"sensor": {"range": 5}}),
        json!({"user_data": {"id": 1}}),
        json!({"friction": "high"}),
        json!({"restitution": 50}),
        json!({"density": -1}),
    ] {
        let key = extras.as_object().unwrap().keys().next().unwrap();
        let nodes = json!([{"name": "wall", "mesh": 0, "extras": extras}]);
        let layout = read(&nodes).unwrap();
        assert_eq!(layout.fixed(), plain.fixed(), "{extras}");
        assert_eq!(json!(layout.markers()[0].properties), extras);
        let start = format!("nodes[0] (\"wall\"): the property `{key}` is left to the host: ");
        assert!(
            matches!(layout.warnings(), [only] if only.starts_with(&start)),
            "{:?}",
            layout.warnings()
        );
        build(&nodes).unwrap();
    }

    let mut tagged = document(&json!([{"mesh": 0}]));
    tagged["materials"][1]["extras"] = json!({"tag": "rock", "friction": -1});
    let layout = loader(&[]).layout_from_bytes("a.gltf", tagged.to_string().as_bytes());
    let layout = layout.unwrap();
    assert_eq!(layout.materials()["stone"].properties["tag"], "rock");
    LoadedScene::from(layout).to_world(&Serial).unwrap();

    let sheets = (0..40).map(|n| json!({"mesh": 0, "extras": {"layers": format!("sheet {n}")}}));
    assert_eq!(read(&sheets.clone().collect()).unwrap().warnings().len(), 9);
    build(&sheets.collect()).unwrap();
}

#[test]
fn a_slip_in_a_bodys_shape_or_material_is_warned_of_with_the_nearest_name() {
    let extras = json!({"shape": "bocks", "material": "stome"});
    let nodes = json!([{"name": "crate-rigid", "mesh": 0, "extras": extras}]);
    assert_eq!(
        read(&nodes).unwrap().warnings(),
        [("material", "stome", "stone"), ("shape", "bocks", "box")].map(|(key, name, nearest)| format!(
            "nodes[0] (\"crate-rigid\"): the property `{key}` is left to the host: unknown name \
             `{name}`; the nearest known one is `{nearest}`"
        ))
    );
    assert_eq!(json!(build(&nodes).unwrap().1.bodies[0].properties), extras);
}

#[test]
fn a_level_may_name_the_materials_and_layers_of_its_scene_and_of_its_later_nodes() {
    let text = document(&json!([
        {"name": "crate-rigid", "mesh": 0, "extras": {"material": "oak", "ignores": "player, debris"}},
        {"name": "chip-rigid", "mesh": 0, "extras": {"layers": "debris"}},
    ]))
    .to_string();
    let scene = json!({
        "level": "a.gltf",
        "materials": {"oak": {"friction": 0.3}},
        "characters": [{"layers": ["player"]}],
    });
    let loaded = loader(&[("a.gltf", text.as_bytes())])
        .scene_from_bytes("s.json", scene.to_string().as_bytes())
        .unwrap();
    let (world, contents) = loaded.to_world(&Serial).unwrap();
    let collider = world.collider(contents.collider("crate").unwrap()).unwrap();
    let ignored = contents.layer("player").unwrap() | contents.layer("debris").unwrap();
    assert_eq!(
        (collider.material().friction, collider.filter().mask),
        (0.3, !ignored)
    );
}

#[test]
fn a_flat_mesh_can_be_a_sensor_or_a_body() {
    for name in [
        "gate-trigger",
        "card-rigid",
        "pane-convcol",
        "leaf-rigid-decompcol",
    ] {
        let mut flat = document(&json!([{"name": name, "mesh": 0}]));
        flat["meshes"][0]["primitives"]
            .as_array_mut()
            .unwrap()
            .pop();
        let layout = loader(&[]).layout_from_bytes("a.gltf", flat.to_string().as_bytes());
        let (world, contents) = LoadedScene::from(layout.unwrap())
            .to_world(&Serial)
            .unwrap();
        let bounds = world.collider(contents.colliders[0].id).unwrap().bounds();
        assert!(
            bounds.min.abs_diff_eq(Vec3::new(-1.0, 1.0, -1.0), 0.03)
                && bounds.max.abs_diff_eq(Vec3::ONE, 0.03),
            "{name}: {bounds:?}"
        );
    }
}
