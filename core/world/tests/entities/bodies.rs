//! Bodies, colliders on children, joints, fluids' obstacles and templates.

use sinew_fluid::{Material, Matter, MatterSettings, Smoke, SmokeSettings};
use sinew_physics::{
    Axis, BodyDef, BodyKind, ColliderDef, JointDef, Shape, VehicleDef, VehicleInput,
};
use sinew_world::{
    Entity, EntityDef, Error, Notice, Pose, Rotation, Template, Transform, Vec3, World,
};

use crate::{HERE, assert_near, at, cube, floored, person, run};

#[test]
fn a_childs_collider_is_part_of_its_roots_body_and_follows_its_socket() {
    let mut world = floored();
    let table = world
        .spawn(&cube([0.0, 3.0, 0.0]).with_socket("under", Transform::at([0.0, -1.0, 0.0])))
        .unwrap();
    let leg = world
        .spawn(&EntityDef::default().with_collider(Shape::cuboid([0.5; 3])))
        .unwrap();
    world.attach(leg, table, "under", HERE).unwrap();
    run(&mut world, 120);
    assert_near(at(&world, table), [0.0, 1.5, 0.0], 0.01);
    let hit = world
        .physics()
        .cast_ray([5.0, 0.5, 0.0], Vec3::NEG_X, 9.0)
        .unwrap()
        .unwrap();
    assert_eq!(
        (
            world.entity_of(hit.collider),
            world.entity_of_body(hit.body)
        ),
        (Some(leg), Some(table))
    );

    world.set_socket(table, "under", HERE).unwrap();
    run(&mut world, 120);
    assert_near(at(&world, table), [0.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_collider_leaves_nothing_after_its_owner_is_reparented_made_static_or_removed_first() {
    type Change = fn(&mut World, [Entity; 3]);
    let changes: [Change; 4] = [
        |world, [_, other, child]| {
            world
                .attach(child, other, "", Transform::at([-20.0, 2.0, 0.0]))
                .unwrap();
        },
        |world, [root, ..]| {
            let body = world.body(root).unwrap();
            world
                .physics_mut()
                .set_kind(body, BodyKind::Static)
                .unwrap();
        },
        |world, [root, ..]| world.despawn(root).unwrap(),
        |world, [root, ..]| {
            world
                .set_body(root, Some(&BodyDef::kinematic().into()))
                .unwrap();
        },
    ];
    for (change, despawns) in changes.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut world = floored();
        let root = world
            .spawn(
                &EntityDef::at([0.0; 3])
                    .with_body(BodyDef::dynamic().with_gravity_scale(0.0).with_mass(1e9)),
            )
            .unwrap();
        let other = world
            .spawn(&EntityDef::at([20.0, 0.0, 0.0]).with_body(BodyDef::fixed()))
            .unwrap();
        let shelf = world
            .spawn(&EntityDef::default().with_collider(Shape::cuboid([2.0, 0.1, 2.0])))
            .unwrap();
        world
            .attach(shelf, root, "", Transform::at(Vec3::Y * 2.0))
            .unwrap();
        let load = world.spawn(&cube([0.0, 2.6, 0.0])).unwrap();
        run(&mut world, 60);
        assert_near(at(&world, load), [0.0, 2.6, 0.0], 0.01);

        change(&mut world, [root, other, shelf]);
        if despawns {
            world.despawn(shelf)
        } else {
            world.set_collider(shelf, None)
        }
        .unwrap();
        run(&mut world, 120);
        assert_near(at(&world, load), [0.0, 0.5, 0.0], 0.02);
        assert_eq!(
            (
                world.physics().counts().colliders,
                world.physics().counts().pairs
            ),
            (2, 1)
        );
    }
}

#[test]
fn a_solid_collider_on_a_character_is_reported_once() {
    let mut world = floored();
    let [walker, shield] = [
        person([0.0; 3]),
        EntityDef::default().with_collider(Shape::sphere(0.3)),
    ]
    .map(|it| world.spawn(&it).unwrap());
    world.attach(shield, walker, "", HERE).unwrap();
    run(&mut world, 1);
    assert_eq!(
        world.notices(),
        [Notice::Refused(
            shield,
            sinew_physics::Error::CharacterBody.into()
        )]
    );
    run(&mut world, 1);
    assert_eq!(world.notices(), []);
}

#[test]
fn a_template_that_was_saved_spawns_twice_each_joined_to_its_own_bodies() {
    let axis = |size: f32| {
        Axis::limited(-size, size)
            .with_spring(0.1 * size, 2.0 + size, 0.5)
            .with_motor(0.0, 3.0 * size)
    };
    let frames = [
        Transform::new([0.0, -1.0, 0.0], Rotation::from_axis_angle(Vec3::Z, 0.2)),
        Transform::new([0.0, 1.0, 0.0], Rotation::from_axis_angle(Vec3::Z, 0.2)),
    ];
    let six = JointDef::default()
        .with_frames(frames)
        .with_linear([axis(0.1), axis(0.2), axis(0.3)])
        .with_angular([axis(0.4), axis(0.5), axis(0.6)]);
    let limb = JointDef::ball([Vec3::NEG_Y, Vec3::Y])
        .with_swing_cone(0.5, 0.7)
        .with_twist_limits(-0.2, 0.3);
    let link = |height: f64| {
        BodyDef::dynamic()
            .with_position([0.0, height, 6.0])
            .with_collider(Shape::sphere(0.2))
    };
    let machine = sinew_physics::Template::car(
        VehicleDef::default().with_input(VehicleInput::drive(-1.0, 0.0)),
    )
    .with_body(BodyDef::fixed().with_position([0.0, 8.0, 6.0]))
    .with_body(link(6.0))
    .with_body(link(4.0))
    .with_joint([1, 2], six)
    .with_joint([2, 3], limb);
    let mut first = floored();
    let entities = first
        .spawn_template(&machine.into(), Pose::at([0.0, 0.6, 0.0]))
        .unwrap();
    let file = first
        .template_of(&entities, Pose::IDENTITY)
        .unwrap()
        .save()
        .unwrap();
    let json = serde_json::to_string(&Template::load(&file).unwrap()).unwrap();
    let template: Template = serde_json::from_str(&json).unwrap();

    let mut world = floored();
    let copies = [-30.0, 30.0].map(|x| {
        (
            x,
            world
                .spawn_template(&template, Pose::at([x, 0.0, 0.0]))
                .unwrap(),
        )
    });
    run(&mut world, 120);
    for (x, parts) in copies {
        for (joint, ends, def) in [(4, [1, 2], six), (5, [2, 3], limb)] {
            let view = world
                .physics()
                .joint(world.joint(parts[joint]).unwrap())
                .unwrap();
            assert_eq!(
                view.bodies().map(|it| world.entity_of_body(it).unwrap()),
                ends.map(|it| parts[it])
            );
            assert_eq!(view.def(), &def);
        }
        assert_near(at(&world, parts[3]), [x, 4.6, 6.0], 0.6);
        assert!(at(&world, parts[0]).z < -2.0 && (at(&world, parts[0]).x - x).abs() < 0.1);
    }
}

#[test]
fn a_template_that_is_refused_changes_nothing_and_names_its_part() {
    let mut world = floored();
    let late = world.spawn(&cube([0.0; 3])).unwrap();
    world
        .attach(late, sinew_world::Reference::Id(2), "", HERE)
        .unwrap();
    let (hash, good) = (world.hash(), Template::from(cube([1.0; 3])));
    for bad in [
        EntityDef::default().with_collider(Shape::sphere(-1.0)),
        EntityDef::default().with_parent(7, ""),
        EntityDef::default().with_behavior("none"),
    ] {
        let refused = world.spawn_template(&good.clone().with_part(bad.clone()), Pose::IDENTITY);
        assert!(
            matches!(refused, Err(Error::Part { index: 1, .. })),
            "{refused:?}"
        );
        assert!(
            [1, 2]
                .iter()
                .all(|&id| world.spawn_as(Entity::new(id, 5), &bad).is_err())
        );
        assert_eq!(world.hash(), hash);
    }
    assert_eq!(
        world.spawn_template(&good, Pose::IDENTITY),
        Ok(vec![Entity::new(2, 0)])
    );
}

#[test]
fn a_joint_rests_while_an_end_is_carried_and_goes_when_it_breaks() {
    let mut world = World::default();
    let [hook, lamp, hand] = [
        EntityDef::at([0.0, 5.0, 0.0]).with_body(BodyDef::fixed()),
        cube([0.0, 3.0, 0.0]),
        EntityDef::at([0.0, 4.0, 0.0]),
    ]
    .map(|it| world.spawn(&it).unwrap());
    world
        .set_joint(
            lamp,
            Some(([hook, lamp], &JointDef::rope([Vec3::ZERO; 2], 2.0))),
        )
        .unwrap();
    let (id, longer) = (
        world.joint(lamp).unwrap(),
        JointDef::rope([Vec3::ZERO; 2], 3.0).with_break_force(1e6),
    );
    world.physics_mut().set_joint(id, &longer).unwrap();
    world.attach(lamp, hand, "", HERE).unwrap();
    assert_eq!(world.joint(lamp), None);
    world.detach(lamp).unwrap();
    world.physics_mut().set_gravity([0.0, -1.0, 0.0]).unwrap();
    run(&mut world, 300);
    assert_near(at(&world, lamp), [0.0, 2.0, 0.0], 0.05);

    world
        .physics_mut()
        .set_gravity([0.0, -5_000.0, 0.0])
        .unwrap();
    run(&mut world, 1);
    assert!(
        world
            .events()
            .iter()
            .any(|it| it.to == lamp && it.name == "broke")
    );
    assert_eq!(world.joint_ends(lamp), None);
}

#[test]
fn a_sensor_on_a_child_hears_who_enters_and_leaves() {
    let mut world = World::default();
    let gate = Template::from(EntityDef::default().with_body(BodyDef::fixed())).with_part(
        EntityDef::default()
            .with_parent(0, "")
            .with_collider(ColliderDef::sensor(Shape::sphere(1.0))),
    );
    let (sensor, stone) = (
        world.spawn_template(&gate, Pose::IDENTITY).unwrap()[1],
        world.spawn(&cube([0.0, 2.0, 0.0])).unwrap(),
    );
    let mut heard = Vec::new();
    for _ in 0..90 {
        run(&mut world, 1);
        heard.extend(
            world
                .events()
                .iter()
                .map(|it| (it.from, it.to, it.name.as_str().to_owned())),
        );
    }
    assert_eq!(
        heard,
        ["entered", "left"].map(|name| (Some(stone), sensor, name.to_owned()))
    );
}

#[test]
fn matter_floats_a_light_obstacle_and_lets_it_fall_once_that_is_removed() {
    let (mut world, mut tank) = (
        floored(),
        Matter::new(MatterSettings::new([12, 14, 12], 0.1)).unwrap(),
    );
    let water = tank.add_material(Material::WATER).unwrap();
    tank.fill(
        water,
        &sinew_fluid::Shape::HalfSpace,
        Pose::at([0.0, 0.6, 0.0]),
        Vec3::ZERO,
    )
    .unwrap();
    let body =
        BodyDef::dynamic().with_collider(ColliderDef::new(Shape::sphere(0.2)).with_density(400.0));
    let float = world
        .spawn(
            &EntityDef::at([0.6, 0.9, 0.6])
                .with_body(body)
                .with_obstacle(sinew_fluid::Shape::sphere(0.2)),
        )
        .unwrap();
    world.set_matter(Some(tank));
    run(&mut world, 90);
    assert!(at(&world, float).y > 0.5, "{}", at(&world, float));
    world.set_obstacle(float, None).unwrap();
    run(&mut world, 60);
    assert!(at(&world, float).y < 0.25 && world.matter().unwrap().solids().count() == 0);
}

#[test]
fn an_obstacle_that_is_moved_stirs_the_smoke() {
    let mut world = World::default();
    world.set_smoke(Some(Smoke::new(SmokeSettings::new([16; 3], 0.2)).unwrap()));
    let paddle = world
        .spawn(&EntityDef::at([1.0, 1.6, 1.6]).with_obstacle(sinew_fluid::Shape::sphere(0.5)))
        .unwrap();
    world.move_to(paddle, Pose::at([1.05, 1.6, 1.6])).unwrap();
    run(&mut world, 1);
    let wind = world.smoke().unwrap().velocity_at([1.7, 1.6, 1.6]).unwrap();
    assert!((0.5..3.0).contains(&wind.x), "{wind}");
}
