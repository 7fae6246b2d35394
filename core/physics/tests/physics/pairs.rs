//! Which colliders get contacts.

use sinew_physics::math::{Draw, Line, Random};
use sinew_physics::{BodyDef, BodyId, ColliderDef, Shape, Transform, World};

use crate::scenes::{
    assert_near, body, cube, ground, jumble, run, sleepless, world_of, world_with,
};

fn touching(world: &World) -> Vec<[BodyId; 2]> {
    let mut pairs: Vec<_> = world
        .contacts()
        .map(|contact| contact.colliders().map(|side| side.body_id()))
        .collect();
    pairs.sort_unstable();
    pairs
}

#[test]
fn more_pairs_in_one_step_than_ever_before_are_each_found_once() {
    let (mut world, _) = world_with(sleepless().with_gravity([0.0; 3]), &[]);
    let (mut random, jobs) = (Random::new(14), sinew_rayon::Rayon::new(3).unwrap());
    for crowd in [2, 30, 1_000] {
        for _ in 0..crowd {
            world
                .add_body(&body(random.in_cube(2.0), Shape::sphere(0.5)))
                .unwrap();
        }
        // Setting each pose has its pairs tested anew, as brute force does.
        let bodies: Vec<_> = world.bodies().copied().collect();
        let mut expected = Vec::new();
        for (index, a) in bodies.iter().enumerate() {
            world.set_pose(a.id(), a.pose()).unwrap();
            let near = bodies[index + 1..]
                .iter()
                .filter(|b| a.position().distance(b.position()) <= 1.02);
            expected.extend(near.map(|b| [a.id(), b.id()]));
        }
        world.step_with(1e-4, &jobs).unwrap();
        assert!(
            touching(&world) == expected,
            "{} of {}",
            world.counts().contacts,
            expected.len()
        );
        world.validate().unwrap();
    }
    assert!(world.counts().contacts > 20_000);
}

#[test]
fn pairs_go_when_their_bodies_part() {
    let ball =
        |x: f64| body([x, 0.0, 0.0], Shape::sphere(0.5)).with_velocity([4.0 * x as f32, 0.0, 0.0]);
    let (mut world, _) = world_with(sleepless().with_gravity([0.0; 3]), &[ball(-0.5), ball(0.5)]);
    run(&mut world, 1);
    assert_eq!((world.counts().pairs, world.counts().contacts), (1, 1));
    run(&mut world, 60);
    assert_eq!((world.counts().pairs, world.counts().contacts), (0, 0));
}

#[test]
fn only_colliders_of_two_bodies_of_which_one_is_dynamic_touch() {
    let ball = || ColliderDef::new(Shape::sphere(0.5));
    let spinning = BodyDef::kinematic()
        .with_angular_velocity([0.0, 1.0, 0.0])
        .with_collider(ball());
    let compound = body([9.0, 0.0, 0.0], ball())
        .with_collider(ball().with_offset(Transform::at([0.1, 0.0, 0.0])));
    let still = BodyDef::fixed().with_collider(ball());
    let (mut world, _) = world_of(&[still.clone(), still, spinning.clone(), spinning, compound]);
    run(&mut world, 2);
    assert_eq!(world.counts().pairs, 0);
}

#[test]
fn a_body_with_more_contacts_than_there_are_colours_is_held_by_them_all() {
    // A table with 100 legs on the ground, and 100 cubes on it.
    let spot = |index: u32, y: f32| {
        [
            (index % 10) as f32 * 1.2 - 5.4,
            y,
            (index / 10) as f32 * 1.2 - 5.4,
        ]
    };
    let leg =
        |index| ColliderDef::new(Shape::sphere(0.25)).with_offset(Transform::at(spot(index, -0.5)));
    let table = (0..100).map(leg).fold(
        body([0.0, 0.75, 0.0], Shape::cuboid([6.0, 0.25, 6.0])),
        BodyDef::with_collider,
    );
    let mut bodies = vec![ground(0.6), table];
    bodies.extend((0..100).map(|index| cube(spot(index, 1.5).map(f64::from))));
    let (mut world, ids) = world_with(sleepless(), &bodies);
    run(&mut world, 120);
    assert_eq!(world.counts().contacts, 200);
    for &id in &ids[2..] {
        assert_near(world.body(id).unwrap().position().y, 1.5, 0.002);
    }
}

#[test]
fn a_world_draws_its_shapes_and_contacts() {
    let (mut world, _) = world_of(&[ground(0.6), cube([0.0, 0.5, 0.0])]);
    run(&mut world, 1);
    let mut lines = Vec::<Line>::new();
    world.draw(&mut lines);
    assert_eq!(lines.len(), 12 + 12 + 4);
    assert!(
        lines[24..]
            .iter()
            .all(|line| (line.from.x.abs() - 0.5).abs() < 1e-3 && line.to.y > 0.19)
    );
}

#[test]
fn a_world_stays_consistent_while_a_jumble_settles() {
    let (mut world, _) = world_of(&jumble(100));
    for _ in 0..60 {
        run(&mut world, 5);
        world.validate().unwrap();
    }
    assert!(world.counts().contacts > 200);
}
