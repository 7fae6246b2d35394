use serde_json::{Value, json};
use sinew_assets::{Contents, Error};
use sinew_math::{DVec3, Mat3, Transform, Vec3};
use sinew_physics::{
    BodyDef, BodyId, ColliderDef, Combine, ConvexHull, Filter, Heightfield, Locks, MassOverride,
    Material, Response, Serial, Settings, Shape, SolverSettings, World,
};

use crate::loader;

const FLOOR: &[u8] = b"v 5000 0 0\nv 5000 0 8\nv 5008 0 8\nv 5008 0 0\nf 1 2 3 4\n";

/// Three strips along Z, each a metre wide.
const STRIPS: &[u8] = b"v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nv 2 0 0\nv 2 0 1\nv 3 0 0\nv 3 0 1\n\
    usemtl ice.001\nf 1 2 4 3\nusemtl paint\nf 3 4 6 5\nusemtl mud\nf 5 6 8 7\n";

/// A floor and a wall, each a metre square.
const BRACKET: &[u8] =
    b"v 0 0 0\nv 0 0 1\nv 1 0 0\nv 1 0 1\nv 0 1 0\nv 0 1 1\nf 1 2 4 3\nf 1 5 6 2\n";

pub(crate) fn build_named(scene: &Value) -> Result<(World, Contents), Error> {
    let files = [
        ("floor.obj", FLOOR),
        ("strips.obj", STRIPS),
        ("bracket.obj", BRACKET),
    ];
    let loaded = loader(&files).scene_from_bytes("s.json", scene.to_string().as_bytes())?;
    loaded.to_world(&Serial)
}

fn build(scene: &Value) -> Result<(World, Vec<BodyId>), Error> {
    let (world, contents) = build_named(scene)?;
    Ok((world, contents.bodies.iter().map(|it| it.id).collect()))
}

pub(crate) fn refusal(scene: &Value) -> String {
    build(scene).unwrap_err().to_string()
}

fn holding(collider: &Value) -> Value {
    json!({"bodies": [{"kind": "static", "colliders": [collider]}]})
}

fn material_under(world: &World, x: f64) -> Material {
    let hit = world
        .cast_ray([x, 5.0, 0.3], Vec3::NEG_Y, 10.0)
        .unwrap()
        .unwrap();
    world
        .collider(hit.collider)
        .unwrap()
        .material_at(hit.triangle)
}

#[test]
fn every_key_reaches_the_world_and_omitted_ones_are_the_physics_defaults() {
    let scene = json!({"gravity": [1, -2, 3], "bodies": [
        {
            "position": [100_000.001, 2, 3], "rotation": [0, 2, 0, 0],
            "velocity": [4, 5, 6], "angular_velocity": [7, 8, 9],
            "linear_damping": 0.25, "angular_damping": 0.5, "bullet": false,
            "colliders": [{
                "shape": {"capsule": {"radius": 0.5, "half_height": 2}},
                "position": [0, 1, 0], "rotation": [1, 0, 0, 0],
                "density": 7, "friction": 0.125, "restitution": 0.75,
            }],
        },
        {"colliders": [{"shape": {"box": {"half_extents": [1, 2, 3]}}}]},
        {"kind": "kinematic", "colliders": [{"shape": {"sphere": {"radius": 2}}}]},
        {"kind": "static"},
    ]});
    let capsule = ColliderDef::new(Shape::capsule(0.5, 2.0))
        .with_offset(Transform::new(Vec3::Y, [1.0, 0.0, 0.0, 0.0]))
        .with_density(7.0)
        .with_friction(0.125)
        .with_restitution(0.75);
    let bodies = [
        BodyDef::dynamic()
            .with_position([100_000.001, 2.0, 3.0])
            .with_rotation([0.0, 1.0, 0.0, 0.0])
            .with_velocity([4.0, 5.0, 6.0])
            .with_angular_velocity([7.0, 8.0, 9.0])
            .with_linear_damping(0.25)
            .with_angular_damping(0.5)
            .with_collider(capsule),
        BodyDef::dynamic().with_collider(Shape::cuboid([1.0, 2.0, 3.0])),
        BodyDef::kinematic().with_collider(Shape::sphere(2.0)),
        BodyDef::fixed(),
    ];
    let mut expected = World::new();
    expected.set_gravity([1.0, -2.0, 3.0]).unwrap();
    let expected_ids = bodies.map(|body| expected.add_body(&body).unwrap());
    let (world, ids) = build(&scene).unwrap();
    assert_eq!(
        (world.hash(), &ids[..]),
        (expected.hash(), &expected_ids[..])
    );
    assert_eq!(build(&json!({})).unwrap().0.hash(), World::new().hash());
}

#[test]
fn a_level_and_a_static_mesh_carry_bodies() {
    let ball =
        |x| json!({"position": [x, 5, 4], "colliders": [{"shape": {"sphere": {"radius": 0.5}}}]});
    let mesh = json!([{"shape": {"mesh": {"path": "floor.obj"}}}]);
    let shelf = json!({"kind": "static", "position": [-5000, 2, 0], "colliders": mesh});
    let scene = json!({"level": "floor.obj", "bodies": [ball(5003), ball(3), shelf]});
    let (mut world, ids) = build(&scene).unwrap();
    for _ in 0..180 {
        world.step(1.0 / 60.0).unwrap();
    }
    for (id, rest) in ids.into_iter().zip([[5003.0, 0.5, 4.0], [3.0, 2.5, 4.0]]) {
        let position = world.body(id).unwrap().position();
        assert!(position.distance(DVec3::from(rest)) < 0.01, "{position}");
    }
}

#[test]
fn a_value_that_the_physics_refuses_is_named_with_its_body() {
    let ball = |radius| json!({"shape": {"sphere": {"radius": radius}}});
    let rough = json!({"shape": {"sphere": {"radius": 1}}, "friction": -1});
    for (body, place, field) in [
        (
            json!({"colliders": [ball(1), ball(0)]}),
            "bodies[1].colliders[1].shape: ",
            "radius",
        ),
        (
            json!({"name": "a", "colliders": [rough]}),
            "bodies[1].colliders[0] (\"a\"): ",
            "friction",
        ),
        (json!({"velocity": [1e30, 0, 0]}), "bodies[1]: ", "speed"),
        (
            json!({"position": [1e300, 0, 0]}),
            "bodies[1]: ",
            "position",
        ),
        (json!({"rotation": [0, 0, 0, 0]}), "bodies[1]: ", "rotation"),
    ] {
        let message = build(&json!({"bodies": [{}, body]}))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!("s.json: {place}")),
            "{message}"
        );
        assert!(message.contains(field), "{message}");
    }
}

#[test]
fn the_other_keys_of_bodies_colliders_and_settings_reach_the_world() {
    let ball = json!({"sphere": {"radius": 1}});
    let scene = json!({
        "settings": {
            "sleep": false, "sleep_speed": 1, "sleep_delay": 2, "hit_speed": 3, "substeps": 8,
            "contact_hertz": 50, "contact_damping_ratio": 4, "max_push_speed": 5,
            "bounce_threshold": 6,
        },
        "materials": {"ice": {"friction": 0.02, "restitution": 0.5, "friction_rule": "min", "tag": 3}},
        "layers": ["ghosts"],
        "bodies": [{
            "name": "a", "properties": {"health": 5},
            "gravity_scale": 0.5, "lock_position": "z", "lock_rotation": "x, Y", "bullet": true,
            "gyroscopic": false, "can_sleep": false, "mass": 2, "center_of_mass": [0, 1, 0],
            "inertia": [2, 3, 4], "user_data": 9,
            "colliders": [
                {
                    "shape": ball, "scale": 2, "material": "ice", "restitution": 0.25,
                    "restitution_rule": "product", "layers": ["debris", "default"],
                    "ignores": ["ghosts"], "one_way": true, "surface_velocity": [1, 0, 0],
                    "hooked": true, "user_data": 7,
                },
                {"shape": ball, "name": "ear", "sensor": true, "mask": ["debris", "ghosts"]},
            ],
        }],
    });
    let ice = Material::new(0.02, 0.25)
        .with_tag(3)
        .with_friction_rule(Combine::Min);
    let solid = ColliderDef::new(Shape::sphere(2.0))
        .with_material(ice.with_restitution_rule(Combine::Product))
        .with_filter(Filter::new(0b101, !0b10))
        .with_response(Response::OneWay)
        .with_surface_velocity(Vec3::X)
        .with_hooked(true)
        .with_user_data(7);
    let mass = MassOverride::from(2.0).with_center(Vec3::Y);
    let body = BodyDef::dynamic()
        .with_gravity_scale(0.5)
        .with_locks(Locks::PLANE_XY)
        .with_bullet(true)
        .with_gyroscopic(false)
        .with_can_sleep(false)
        .with_mass(mass.with_inertia(Mat3::from_diagonal(Vec3::new(2.0, 3.0, 4.0))))
        .with_user_data(9)
        .with_collider(solid)
        .with_collider(ColliderDef::sensor(Shape::sphere(1.0)).with_filter(Filter::new(1, 0b110)));
    let solver = SolverSettings::default()
        .with_substeps(8)
        .with_contact_spring(50.0, 4.0);
    let settings = Settings::default()
        .with_sleep(false)
        .with_sleep_threshold(1.0, 2.0)
        .with_hit_speed(3.0)
        .with_solver(solver.with_max_push_speed(5.0).with_bounce_threshold(6.0));
    let mut expected = World::new();
    expected.set_settings(settings).unwrap();
    let id = expected.add_body(&body).unwrap();

    let (world, contents) = build_named(&scene).unwrap();
    assert_eq!(world.save(), expected.save());
    assert_eq!(
        (contents.body("a"), contents.layer("debris")),
        (Some(id), Some(4))
    );
    assert_eq!(contents.bodies[0].properties["health"], 5);
    let ear = world.collider(contents.collider("ear").unwrap()).unwrap();
    assert_eq!(ear.response(), Response::Sensor);
}

#[test]
fn every_shape_is_the_one_that_the_physics_makes() {
    let points = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.]];
    let heights = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0];
    let field = Heightfield::new([-2.0, 0.0, -1.5], [3, 2], [2.0, 3.0], &heights).unwrap();
    for (collider, expected) in [
        (
            json!({"shape": {"cylinder": {"radius": 1, "half_height": 2}}}),
            Shape::cylinder(1.0, 2.0),
        ),
        (
            json!({"shape": {"cone": {"radius": 1, "half_height": 2}}}),
            Shape::cone(1.0, 2.0),
        ),
        (json!({"shape": {"plane": {}}}), Shape::plane()),
        (
            json!({"shape": {"hull": {"points": points}}}),
            ConvexHull::new(&points).unwrap().into(),
        ),
        (
            json!({"shape": {"box": {"half_extents": [1, 1, 1]}}, "scale": [1, -2, 3]}),
            Shape::cuboid([1.0, 2.0, 3.0]),
        ),
        (
            json!({"shape": {"heightfield": {
                "heights": [[0, 1, 2], [3, 4, 5]], "spacing": [2, 3], "holes": [[1, 0]],
            }}}),
            field.with_holes(&[false, true]).unwrap().into(),
        ),
    ] {
        let (world, ids) = build(&holding(&collider)).unwrap();
        let made = world.colliders(ids[0]).unwrap().next().unwrap().shape();
        assert_eq!(made.hash(), expected.view().hash(), "{collider}");
    }
}

#[test]
fn a_mesh_or_its_decomposition_keeps_the_hollow_that_its_hull_fills() {
    for (shape, height) in [("mesh", 0.0), ("decomposition", 0.0), ("hull", 1.0)] {
        let collider = json!({"shape": {shape: {"path": "bracket.obj"}}, "scale": 2});
        let (world, ids) = build(&json!({"bodies": [{"colliders": [collider]}]})).unwrap();
        let hit = world
            .cast_ray([1.0, 5.0, 1.0], Vec3::NEG_Y, 10.0)
            .unwrap()
            .unwrap();
        assert!((hit.position.y - height).abs() < 0.05, "{shape}: {hit:?}");
        assert!(world.body(ids[0]).unwrap().mass().unwrap() > 1.0);
    }
}

#[test]
fn triangles_and_cells_get_the_material_of_their_name() {
    let materials =
        json!({"ice": {"friction": 0.02}, "mud": {"friction": 2}, "tin": {"friction": 0.3}});
    let mesh = json!({"mesh": {"path": "strips.obj"}});
    let field = json!({"heightfield": {
        "heights": [[0, 0, 0, 0], [0, 0, 0, 0]], "materials": [["mud", "", "ice"]],
    }});
    for (mut scene, expected) in [
        (json!({"level": "strips.obj"}), [0.02, 0.6, 2.0]),
        (
            holding(&json!({"shape": mesh, "material": "tin"})),
            [0.02, 0.3, 2.0],
        ),
        (holding(&json!({"shape": mesh, "friction": 1})), [1.0; 3]),
        (
            holding(&json!({"shape": field, "position": [1.5, 0, 0]})),
            [2.0, 0.6, 0.02],
        ),
    ] {
        scene["materials"] = materials.clone();
        let (world, _) = build(&scene).unwrap();
        assert_eq!(
            [0.5, 1.5, 2.5].map(|x| material_under(&world, x).friction),
            expected
        );
    }
}

#[test]
fn a_name_that_stands_for_nothing_or_a_bad_shape_is_refused_at_its_place() {
    let ball = json!({"sphere": {"radius": 1}});
    let field = |keys: Value| json!({"shape": {"heightfield": keys}});
    for (collider, expected) in [
        (
            json!({"shape": ball, "material": "ise"}),
            ".material: unknown name `ise`; the nearest known one is `ice`",
        ),
        (
            json!({"shape": ball, "mask": ["debri"]}),
            ".mask: unknown name `debri`; the nearest known one is `debris`",
        ),
        (
            json!({"shape": ball, "sensor": true, "one_way": true}),
            ".one_way: a sensor cannot",
        ),
        (json!({"shape": ball, "scale": 0}), ".scale: each factor"),
        (
            json!({"shape": {"hull": {"points": [[0, 0, 0]]}}}),
            ".shape: a hull needs four points",
        ),
        (
            json!({"shape": {"hull": {"path": "no.obj"}}}),
            ".shape: no.obj: cannot read it",
        ),
        (
            field(json!({"heights": [[0, 0], [0]]})),
            ".shape: `heights` has 1 entries in row 1, and needs 2",
        ),
        (
            field(json!({"heights": []})),
            ".shape: a heightfield has from 2",
        ),
        (
            field(json!({"heights": [[0, 0], [0, 0]], "holes": [[0, 1]]})),
            ".shape: a hole's row 1 is out",
        ),
        (
            field(json!({"heights": [[0, 0], [0, 0]], "materials": [["ace"]]})),
            ".shape: unknown name `ace`",
        ),
    ] {
        let mut scene = holding(&collider);
        (scene["materials"], scene["layers"]) = (json!({"ice": {}}), json!(["debris"]));
        let message = refusal(&scene);
        assert!(
            message.starts_with(&format!("s.json: bodies[0].colliders[0]{expected}")),
            "{message}"
        );
    }
    let layers: Vec<_> = (0..32).map(|layer| layer.to_string()).collect();
    for (scene, expected) in [
        (
            json!({"materials": {"ice": {"friction": -1}}}),
            "materials.ice: friction is -1, and must be",
        ),
        (json!({"settings": {"substeps": 0}}), "settings: "),
        (
            json!({"layers": layers}),
            "more than the limit of 32 layers",
        ),
        (
            json!({"bodies": [{"inertia": [1]}]}),
            "bodies[0].inertia: expected 3 or 9",
        ),
        (
            json!({"instances": [{"template": "a"}]}),
            "instances[0].template: there is no template `a`",
        ),
    ] {
        let message = refusal(&scene);
        assert!(
            message.starts_with(&format!("s.json: {expected}")),
            "{message}"
        );
    }
}

#[test]
fn instances_cannot_make_more_than_the_limit_of_parts() {
    let body = json!({"properties": {"text": "x".repeat(1 << 16)}});
    let instances = vec![json!({"template": "a"}); 5000];
    let message = refusal(&json!({"templates": {"a": {"bodies": [body]}}, "instances": instances}));
    assert!(
        message.ends_with("more than the limit of 4194304 parts in a world"),
        "{message}"
    );
}
