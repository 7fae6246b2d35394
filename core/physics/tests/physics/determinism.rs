//! The same bits, however the world came to be and however it is stepped.

use sinew_physics::math::{Random, SimdLevel};
use sinew_physics::{BodyDef, BodyId, BodyKind, ColliderDef, Pose, Shape, Snapshot, World};
use sinew_rayon::Rayon;

use crate::scenes::{STEP, any_collider, body, cube, hashes, jumble, run, terrain, world_of};

#[test]
fn any_number_of_threads_gives_the_same_hash_at_every_tick() {
    let scene = jumble(1_200);
    let expected = hashes(&mut world_of(&scene).0, 200);
    for threads in [2, 5] {
        let (jobs, (mut world, _)) = (Rayon::new(threads).unwrap(), world_of(&scene));
        for (tick, &hash) in expected.iter().enumerate() {
            world.step_with(STEP, &jobs).unwrap();
            assert_eq!(world.hash(), hash, "tick {tick} on {threads} threads");
        }
    }
}

#[test]
fn every_simd_level_gives_the_same_hash_at_every_tick() {
    let expected = hashes(&mut world_of(&jumble(150)).0, 200);
    for level in SimdLevel::available() {
        let (mut world, _) = world_of(&jumble(150));
        world.set_simd_level(level);
        assert!(hashes(&mut world, 200) == expected, "{}", level.name());
    }
}

#[test]
fn the_same_bodies_under_the_same_ids_agree_in_any_order_of_creation() {
    let scene = jumble(200);
    let mut order: Vec<u32> = (0..scene.len() as u32).collect();
    let mut random = Random::new(16);
    let runs = [false, true, true].map(|shuffle| {
        let mut world = World::new();
        if shuffle {
            for index in 1..order.len() {
                order.swap(index, random.below(index as u32 + 1) as usize);
            }
        }
        for &index in &order {
            world
                .add_body_with_id(
                    BodyId::new(3 * index + 1, index % 5),
                    &scene[index as usize],
                )
                .unwrap();
        }
        let mut seen = hashes(&mut world, 200);
        seen.push(world.add_body(&cube([0.0, 9.0, 0.0])).unwrap().to_bits());
        seen.extend(world.events().moved().iter().map(|id| id.to_bits()));
        seen.extend(hashes(&mut world, 100));
        seen
    });
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);
}

/// One of the host's edits, picked by the tick, and then a step. Gives all that the host saw.
fn edit_and_step(world: &mut World) -> (u64, Option<BodyId>) {
    let mut random = Random::new(world.tick());
    let ids: Vec<_> = world.bodies().map(sinew_physics::Body::id).collect();
    let id = ids[ids.len() - 1 - random.below(90) as usize];
    let place = Pose::new(
        random.in_cube(3.0).as_dvec3().with_y(3.0),
        random.rotation(),
    );
    let mut added = None;
    match random.below(16) {
        0 | 1 => world.remove_body(id).unwrap(),
        2 | 3 => {
            added = world
                .add_body(&body(place.position, any_collider(&mut random)))
                .ok();
        }
        4 => {
            added = world
                .add_body(
                    &BodyDef::fixed()
                        .with_position(place.position)
                        .with_collider(terrain(1, 1.0, |x, _| x)),
                )
                .ok();
        }
        5 => {
            added = world
                .add_body(
                    &BodyDef::kinematic()
                        .with_position(place.position)
                        .with_collider(any_collider(&mut random)),
                )
                .ok();
        }
        6 => world.set_pose(id, place).unwrap(),
        7 | 8 if world.body(id).unwrap().kind() != BodyKind::Static => {
            world
                .set_velocity(id, random.in_cube(2.0) * random.below(2) as f32)
                .unwrap();
        }
        _ => {}
    }
    run(world, 1);
    world.validate().unwrap();
    (world.hash(), added)
}

#[test]
fn a_snapshot_of_a_falling_pile_goes_on_in_another_world_as_the_run_that_never_stopped() {
    let (mut world, _) = world_of(&jumble(200));
    for _ in 0..80 {
        edit_and_step(&mut world);
    }
    let dynamic = || {
        world
            .bodies()
            .filter(|body| body.kind() == BodyKind::Dynamic)
    };
    assert!(
        dynamic().any(sinew_physics::Body::is_asleep)
            && dynamic().any(|body| body.velocity().y < -5.0)
    );

    let snapshot = world.snapshot();
    let straight: Vec<_> = (0..250).map(|_| edit_and_step(&mut world)).collect();
    assert!(
        straight
            .iter()
            .any(|(_, added)| added.is_some_and(|id| id.generation() > 0))
    );
    drop(world);

    let (mut other, _) = world_of(&jumble(20));
    run(&mut other, 30);
    other.restore(&snapshot);
    assert!((0..250).map(|_| edit_and_step(&mut other)).eq(straight));
}

#[test]
fn rewinding_and_replaying_again_and_again_gives_the_straight_run() {
    let (mut world, _) = world_of(&jumble(120));
    let straight: Vec<_> = (0..200).map(|_| edit_and_step(&mut world)).collect();

    let (mut world, _) = world_of(&jumble(120));
    let (mut ring, mut random) = (vec![Snapshot::default(); 8], Random::new(17));
    let mut furthest = 0;
    while world.tick() < 200 {
        let tick = world.tick() as usize;
        world.snapshot_into(&mut ring[tick % 8]);
        assert_eq!(edit_and_step(&mut world), straight[tick], "tick {tick}");
        if tick > furthest.max(8) && random.below(3) == 0 {
            furthest = tick;
            world.restore(&ring[(tick - random.below(8) as usize) % 8]);
        }
    }
}

#[test]
fn the_hash_tells_apart_worlds_that_differ_in_any_one_thing() {
    let ball = || ColliderDef::new(Shape::sphere(0.5));
    let base = || body([0.0; 3], ball());
    let variants = [
        base(),
        base().with_position([1e-300, 0.0, 0.0]),
        base().with_rotation([0.0, 1.0, 0.0, 0.0]),
        base().with_velocity([0.0, 0.0, 1e-30]),
        base().with_angular_velocity([0.0, 0.0, 1e-30]),
        base().with_linear_damping(0.1),
        base().with_angular_damping(0.1),
        base().with_user_data(1),
        base().with_collider(ball().with_density(0.0)),
        body([0.0; 3], ball().with_friction(0.5)),
        body([0.0; 3], ball().with_restitution(0.5)),
        body([0.0; 3], ball().with_density(5.0)),
        body([0.0; 3], Shape::capsule(0.5, 0.0)),
        BodyDef::kinematic().with_collider(ball()),
        BodyDef::fixed().with_collider(ball()),
        BodyDef::fixed().with_collider(terrain(2, 1.0, |_, _| 0.0)),
        BodyDef::fixed().with_collider(terrain(2, 1.0, |x, _| x)),
    ];
    let distinct: std::collections::BTreeSet<_> = variants
        .iter()
        .map(|def| world_of(std::slice::from_ref(def)).0.hash())
        .collect();
    assert_eq!(distinct.len(), variants.len());

    // What has come and gone is no part of it.
    let (mut world, _) = world_of(&[base()]);
    let before = world.hash();
    let passing = world.add_body(&cube([0.0; 3])).unwrap();
    world.remove_body(passing).unwrap();
    assert_eq!(world.hash(), before);
}
