//! Ray casts.

use sinew_physics::math::Random;
use sinew_physics::{BodyDef, DVec3, Shape, Vec3};

use crate::scenes::{body, cube, ground, jumble, run, world_of};

#[test]
fn a_ray_finds_what_testing_every_collider_finds() {
    let (mut world, _) = world_of(&jumble(100));
    run(&mut world, 60);
    let (mut random, mut hit_bodies) = (Random::new(15), std::collections::BTreeSet::new());
    for round in 0..2_000 {
        let toward = random.direction() * 3.0;
        let direction = toward.as_dvec3().normalize().as_vec3();
        let back = [0.0, 10.0, 1e6][round % 3];
        let origin = random.in_cube(6.0).as_dvec3() - direction.as_dvec3() * back;
        let length = if round % 2 == 0 {
            f32::INFINITY
        } else {
            back as f32 + 3.0
        };
        let colliders = world
            .bodies()
            .flat_map(|body| world.colliders(body.id()).unwrap());
        let expected = colliders
            .filter_map(|each| {
                let hit = each
                    .shape()
                    .cast_ray(&each.pose(), origin, direction, length)?;
                Some((
                    hit.distance,
                    each.body_id(),
                    each.index(),
                    hit.normal,
                    hit.triangle,
                ))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let hit = world.cast_ray(origin, toward, length).unwrap();
        assert_eq!(
            hit.map(|hit| (
                hit.distance,
                hit.body,
                hit.collider,
                hit.normal,
                hit.triangle
            )),
            expected,
            "round {round}"
        );
        hit_bodies.extend(hit.map(|hit| hit.body));
    }
    assert!(hit_bodies.len() > 60);
}

#[test]
fn a_filter_that_casts_its_own_rays_leaves_the_outer_cast_alone() {
    let (world, ids) = world_of(&[
        ground(0.6),
        cube([2.0, 0.5, 0.0]),
        cube([4.0, 0.5, 0.0]),
        cube([6.0, 0.5, 0.0]),
    ]);
    let mut inner_hits = 0;
    let hit = world.cast_ray_where([0.0, 0.5, 0.0], Vec3::X, 100.0, |collider| {
        let inner = world
            .cast_ray([20.0, 0.25, 0.0], Vec3::NEG_Y, 100.0)
            .unwrap()
            .unwrap();
        assert_eq!(
            (inner.body, inner.distance, inner.normal),
            (ids[0], 0.25, Vec3::Y)
        );
        inner_hits += 1;
        collider.body_id() != ids[1]
    });
    let hit = hit.unwrap().unwrap();
    assert_eq!(
        (hit.body, hit.distance, hit.normal),
        (ids[2], 3.5, Vec3::NEG_X)
    );
    assert_eq!(hit.position, DVec3::new(3.5, 0.5, 0.0));
    assert!(inner_hits >= 2);
}

#[test]
fn of_two_hits_as_near_the_lower_id_wins_whichever_tree_it_is_in() {
    let still = BodyDef::fixed().with_collider(Shape::cuboid([0.5; 3]));
    for bodies in [[still.clone(), cube([0.0; 3])], [cube([0.0; 3]), still]] {
        let (world, ids) = world_of(&bodies);
        assert_eq!(
            world
                .cast_ray([0.0, 3.0, 0.0], Vec3::NEG_Y, 9.0)
                .unwrap()
                .unwrap()
                .body,
            ids[0]
        );
    }
}

#[test]
fn a_ray_tells_a_millimetre_apart_at_the_edge_of_the_world() {
    let far = DVec3::new(9_999_990.3, -9_999_990.3, 9_999_990.3);
    let (world, _) = world_of(&[body(far, Shape::sphere(0.01))]);
    let cast = |aside| {
        world
            .cast_ray(far + DVec3::new(aside, 1.0, 0.0), Vec3::NEG_Y, 2.0)
            .unwrap()
    };
    assert!((cast(0.0).unwrap().distance - 0.99).abs() < 1e-6);
    assert!(cast(0.0095).is_some() && cast(0.0105).is_none());
}
