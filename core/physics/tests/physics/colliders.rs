//! Colliders that come, go and change on live bodies; filters; materials.

use sinew_physics::{
    BodyDef, BodyKind, ColliderDef, ColliderId, Combine, DVec3, Error, Filter, Material, Serial,
    Shape, Transform, TriangleMesh, Vec3, World,
};

use crate::scenes::{GRAVITY, assert_near, body, cube, ground, run, world_of};

fn shelf() -> ColliderDef {
    ColliderDef::new(Shape::cuboid([1.0, 0.5, 1.0])).with_offset(Transform::at([1.5, 0.0, 0.0]))
}

#[test]
fn a_collider_leaves_no_trace_whatever_became_of_its_owner() {
    type Fate = fn(&mut World, ColliderId) -> Option<ColliderId>;
    let fates: [Fate; 4] = [
        |_, id| Some(id),
        |world, id| {
            let heir = world
                .add_body(&BodyDef::fixed().with_position([1.5, 0.5, 0.0]))
                .unwrap();
            let moved = world.move_collider(id, heir, Transform::IDENTITY).unwrap();
            assert_eq!(world.remove_collider(id), Err(Error::Collider(id)));
            Some(moved)
        },
        |world, id| {
            world
                .set_kind(id.body(), BodyKind::Static)
                .map(|()| id)
                .ok()
        },
        |world, id| {
            world.remove_body(id.body()).unwrap();
            world
                .add_body(&cube([-9.0, 0.5, 0.0]).with_collider(shelf()))
                .unwrap();
            assert_eq!(world.remove_collider(id), Err(Error::Collider(id)));
            None
        },
    ];
    for fate in fates {
        let (mut world, ids) =
            world_of(&[ground(0.6), cube([-0.1, 0.5, 0.0]), cube([1.7, 1.5, 0.0])]);
        let id = world.add_collider(ids[1], &shelf()).unwrap();
        run(&mut world, 60);
        assert_near(world.body(ids[2]).unwrap().position().y, 1.5, 0.005);
        if let Some(id) = fate(&mut world, id) {
            run(&mut world, 60);
            assert_near(world.body(ids[2]).unwrap().position().y, 1.5, 0.005);
            world.remove_collider(id).unwrap();
        }
        world.validate().unwrap();
        let under = world.cast_ray([1.0, 5.0, 0.8], Vec3::NEG_Y, 9.0).unwrap();
        assert_eq!(under.unwrap().body, ids[0]);
        run(&mut world, 60);
        assert_near(world.body(ids[2]).unwrap().position().y, 0.5, 0.005);
        world.validate().unwrap();
    }
}

#[test]
fn the_mass_follows_the_colliders_and_no_index_is_used_twice() {
    let (mut world, ids) = world_of(&[cube(DVec3::ZERO)]);
    let weigh = |world: &World| {
        world
            .body(ids[0])
            .map(|body| (body.mass().unwrap().round(), body.center_of_mass().x as f32))
            .unwrap()
    };
    let added = world.add_collider(ids[0], &shelf()).unwrap();
    world
        .add_collider(ids[0], &ColliderDef::sensor(Shape::sphere(9.0)))
        .unwrap();
    assert_eq!(weigh(&world), (5_000.0, 1.2));
    world
        .set_collider(added, &shelf().with_density(250.0))
        .unwrap();
    assert_eq!(weigh(&world), (2_000.0, 0.75));
    world.remove_collider(ColliderId::new(ids[0], 0)).unwrap();
    assert_eq!(weigh(&world), (1_000.0, 1.5));
    world.remove_collider(added).unwrap();
    assert_eq!(weigh(&world), (1.0, 0.0));
    assert_eq!(world.add_collider(ids[0], &shelf()).unwrap().index(), 3);
}

#[test]
fn each_of_the_32_layers_is_saved_and_filters_as_set() {
    let floor = |mask| {
        ColliderDef::new(Shape::cuboid([99.0, 1.0, 1.0])).with_filter(Filter::new(u32::MAX, mask))
    };
    let mut bodies = vec![
        BodyDef::fixed()
            .with_position([0.0, -1.0, 0.0])
            .with_collider(floor(0xaaaa_aaaa)),
    ];
    bodies.extend((0..32_u8).map(|layer| {
        let ball =
            ColliderDef::new(Shape::sphere(0.5)).with_filter(Filter::new(1 << layer, u32::MAX));
        body([2.0 * f64::from(layer), 0.5, 0.0], ball)
    }));
    let (world, ids) = world_of(&bodies);
    let mut world = World::load(&world.save().unwrap()).unwrap();
    run(&mut world, 60);
    for (layer, &id) in ids[1..].iter().enumerate() {
        assert_eq!(
            world.collider(ColliderId::new(id, 0)).unwrap().filter(),
            Filter::new(1 << layer, u32::MAX)
        );
        assert_eq!(
            world.body(id).unwrap().position().y > 0.0,
            layer % 2 == 1,
            "layer {layer}"
        );
    }
    // Each side must want the other, and a sleeper hears of a change.
    world
        .set_filter(ColliderId::new(ids[32], 0), Filter::new(1 << 31, 0))
        .unwrap();
    run(&mut world, 60);
    assert!(world.body(ids[32]).unwrap().position().y < -1.0);
}

#[test]
fn materials_combine_by_the_later_rule_whichever_comes_first() {
    let cases = [
        (Combine::Usual, Combine::Usual, 0.4, 0.8),
        (Combine::Usual, Combine::GeometricMean, 0.4, 0.4),
        (Combine::Mean, Combine::GeometricMean, 0.5, 0.5),
        (Combine::Mean, Combine::Min, 0.2, 0.2),
        (Combine::Product, Combine::Min, 0.16, 0.16),
        (Combine::Product, Combine::Max, 0.8, 0.8),
    ];
    for (first_rule, second_rule, friction, restitution) in cases {
        let material = |value, rule| {
            Material::new(value, value)
                .with_friction_rule(rule)
                .with_restitution_rule(rule)
        };
        let (first, second) = (material(0.2, first_rule), material(0.8, second_rule));
        for (floor, item) in [(first, second), (second, first)] {
            let of = |shape| ColliderDef::new(shape).with_material(item);
            let (mut world, ids) = world_of(&[
                ground(0.0),
                body([0.0, 0.1, 0.0], of(Shape::cuboid([0.5, 0.1, 0.5])))
                    .with_velocity([9.0, 0.0, 0.0]),
                body([0.0, 0.5, 5.0], of(Shape::sphere(0.5)))
                    .with_velocity([0.0, -5.0, 0.0])
                    .with_gravity_scale(0.0),
            ]);
            world
                .set_material(ColliderId::new(ids[0], 0), floor)
                .unwrap();
            run(&mut world, 30);
            assert_near(
                world.body(ids[1]).unwrap().velocity().x,
                9.0 - 0.5 * friction * GRAVITY,
                0.02,
            );
            assert_near(
                world.body(ids[2]).unwrap().velocity().y,
                5.0 * restitution,
                0.02,
            );
        }
    }
}

#[test]
fn each_triangle_has_its_own_material_and_those_without_have_the_colliders() {
    let vertices = [
        [-50.0, 0.0, 0.0],
        [50.0, 0.0, 0.0],
        [0.0, 0.0, 50.0],
        [0.0, 0.0, -50.0],
    ];
    let mesh = TriangleMesh::new(DVec3::ZERO, &vertices, &[[0, 2, 1], [0, 1, 3]], &Serial).unwrap();
    let ice = Material::new(0.0, 0.0).with_tag(5);
    let floor =
        ColliderDef::new(mesh.with_materials(&[0, 9]).unwrap()).with_triangle_materials([ice]);
    let slider = |z| cube([0.0, 0.6, z]).with_velocity([2.0, -2.0, 0.0]);
    let (mut world, ids) = world_of(&[
        BodyDef::fixed().with_collider(floor),
        slider(5.0),
        slider(-5.0),
    ]);
    let mut tags = Vec::new();
    for _ in 0..60 {
        run(&mut world, 1);
        tags.extend(
            world
                .events()
                .begun()
                .iter()
                .map(|event| event.materials[0].tag),
        );
    }
    assert_eq!(tags, [5, 0]);
    assert_near(world.body(ids[1]).unwrap().velocity().x, 2.0, 1e-3);
    assert_near(world.body(ids[2]).unwrap().velocity().x, 0.0, 1e-3);
    assert_eq!(
        world
            .cast_ray([-9.0, 1.0, 5.0], Vec3::NEG_Y, 2.0)
            .unwrap()
            .unwrap()
            .material,
        ice
    );
}
