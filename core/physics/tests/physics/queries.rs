//! Queries, against testing every collider.

use std::collections::BTreeSet;

use sinew_physics::math::Random;
use sinew_physics::{
    BodyDef, BodyId, ColliderDef, ColliderId, ColliderView, DVec3, Error, Filter, Material, Pose,
    Query, Response, Shape, Vec3,
};

use crate::scenes::{any_collider, body, cube, ground, jumble, run, terrain, world_of};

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
                    each.id(),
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
    let inner_hits = std::cell::Cell::new(0);
    let query = world.query().with_filter(|collider| {
        assert!(
            world
                .query()
                .overlaps_any(&Shape::sphere(0.1), &Pose::at([6.0, 0.5, 0.0]))
                .unwrap()
        );
        let inner = world
            .cast_ray([20.0, 0.25, 0.0], Vec3::NEG_Y, 100.0)
            .unwrap()
            .unwrap();
        assert_eq!(
            (inner.body, inner.distance, inner.normal),
            (ids[0], 0.25, Vec3::Y)
        );
        inner_hits.set(inner_hits.get() + 1);
        collider.body_id() != ids[1]
    });
    let hit = query
        .cast_ray([0.0, 0.5, 0.0], Vec3::X, 100.0)
        .unwrap()
        .unwrap();
    assert_eq!(
        (hit.body, hit.distance, hit.normal),
        (ids[2], 3.5, Vec3::NEG_X)
    );
    assert_eq!(hit.position, DVec3::new(3.5, 0.5, 0.0));
    assert!(inner_hits.get() >= 2);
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

#[test]
fn casts_overlaps_contacts_and_nearest_points_find_what_testing_every_collider_finds() {
    let (mut world, _) = world_of(&jumble(150));
    run(&mut world, 60);
    let all: Vec<_> = world
        .bodies()
        .flat_map(|body| world.colliders(body.id()).unwrap())
        .collect();
    let (mut random, mut found) = (Random::new(8), [0; 4]);
    let nearest =
        |hits: Vec<(f32, ColliderId)>| hits.into_iter().min_by(|a, b| a.partial_cmp(b).unwrap());
    for _ in 0..400 {
        let pose = Pose::new(
            random.in_cube(6.0).as_dvec3() + DVec3::Y * 4.0,
            random.rotation(),
        );
        let (shape, travel) = (any_collider(&mut random).shape, random.in_cube(5.0));

        let casts = all.iter().filter_map(|each| {
            Some((
                each.shape()
                    .cast_shape(&each.pose(), shape.view(), &pose, travel)?
                    .share
                    * travel.length(),
                each.id(),
            ))
        });
        let hit = world.query().cast_shape(&shape, &pose, travel).unwrap();
        assert_eq!(
            hit.map(|hit| (hit.distance, hit.collider)),
            nearest(casts.collect())
        );

        let points = all.iter().filter_map(|each| {
            Some((
                each.shape()
                    .nearest_point(&each.pose(), pose.position, 2.0)?
                    .distance,
                each.id(),
            ))
        });
        let near = world.query().nearest_point(pose.position, 2.0).unwrap();
        assert_eq!(
            near.map(|hit| (hit.distance, hit.collider)),
            nearest(points.collect())
        );

        let within = |margin: f32| -> Vec<_> {
            let near = all.iter().filter(|each| {
                each.shape()
                    .separation(&each.pose(), shape.view(), &pose, margin)
                    .is_some()
            });
            near.map(ColliderView::id).collect()
        };
        let earlier = ColliderId::new(BodyId::new(999, 0), 0);
        let (mut overlapping, mut contacts) = (vec![earlier], Vec::new());
        world
            .query()
            .overlap(&shape, &pose, &mut overlapping)
            .unwrap();
        assert_eq!(
            (overlapping[0], &overlapping[1..]),
            (earlier, &within(0.0)[..])
        );
        world
            .query()
            .contacts(&shape, &pose, 0.5, &mut contacts)
            .unwrap();
        assert!(contacts.is_sorted_by_key(|hit| hit.distance));
        let touched: BTreeSet<_> = contacts.iter().map(|hit| hit.collider).collect();
        assert!(touched.into_iter().eq(within(0.5)));

        for (count, any) in found.iter_mut().zip([
            hit.is_some(),
            near.is_some(),
            overlapping.len() > 1,
            !contacts.is_empty(),
        ]) {
            *count += u32::from(any);
        }
    }
    assert!(
        found.iter().all(|count| (30..390).contains(count)),
        "{found:?}"
    );
}

#[test]
fn masks_sensors_and_exclusions_pick_what_a_query_sees() {
    let ball = || ColliderDef::new(Shape::sphere(0.5));
    let (world, ids) = world_of(&[
        body([2.0, 0.0, 0.0], ball().with_response(Response::Sensor)),
        body([4.0, 0.0, 0.0], ball()),
        body([6.0, 0.0, 0.0], ball().with_filter(Filter::new(1 << 31, 0))),
        BodyDef::fixed()
            .with_position([8.0, 0.0, 0.0])
            .with_collider(ball().with_material(Material::default().with_tag(7))),
    ]);
    let first = |query: Query<'_>| query.cast_ray(DVec3::ZERO, Vec3::X, 99.0).unwrap().unwrap();
    assert_eq!(first(world.query()).body, ids[1]);
    assert_eq!(first(world.query().with_sensors()).body, ids[0]);
    assert_eq!(first(world.query().with_mask(1 << 31)).body, ids[2]);
    assert_eq!(first(world.query().without(ids[1])).body, ids[2]);
    assert_eq!(first(world.query().fixed_only()).material.tag, 7);
    let mut hits = Vec::new();
    world
        .query()
        .cast_ray_all(DVec3::ZERO, Vec3::X, 99.0, &mut hits)
        .unwrap();
    assert_eq!(
        hits.iter().map(|hit| hit.distance).collect::<Vec<_>>(),
        [3.5, 5.5, 7.5]
    );
    let concave = world
        .query()
        .cast_shape(&terrain(1, 1.0, |_, _| 0.0), &Pose::IDENTITY, Vec3::X);
    assert_eq!(concave, Err(Error::ConcaveCast));
}

#[test]
fn an_endless_ray_over_a_plane_stays_thin_and_finds_far_things_once() {
    let ball = |position: [f64; 3]| {
        BodyDef::fixed()
            .with_position(position)
            .with_collider(Shape::sphere(0.4))
    };
    let mut bodies = vec![BodyDef::fixed().with_collider(Shape::plane())];
    bodies.extend((-9..9).map(|x| ball([x.into(), 1.0, 0.0])));
    bodies.extend([4_096.0, 4_096.4, 9_000.0, 300_000.0].map(|y| ball([0.0, y, 0.0])));
    let (world, _) = world_of(&bodies);
    let (asked, mut hits) = (std::cell::Cell::new(0), Vec::new());
    let query = world
        .query()
        .with_filter(|_| asked.replace(asked.get() + 1) < u32::MAX);
    query
        .cast_ray_all([0.0, 0.1, 0.0], Vec3::Y, f32::INFINITY, &mut hits)
        .unwrap();
    assert_eq!(hits.len(), 5);
    assert!(asked.get() <= 8, "{asked:?}");
}
