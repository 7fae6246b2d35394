//! One-way colliders, and the host's say in a step.

use std::sync::Mutex;

use sinew_physics::{
    BodyDef, ColliderDef, ColliderView, ContactEdit, Hooks, Response, Serial, Shape, Stage, Vec3,
    World,
};

use crate::scenes::{STEP, assert_near, body, cube, terrain, world_of};

fn run_with(world: &mut World, steps: u32, hooks: &dyn Hooks) {
    for _ in 0..steps {
        world.step_with_hooks(STEP, &Serial, hooks).unwrap();
    }
}

fn hooked_floor() -> BodyDef {
    BodyDef::fixed()
        .with_position([0.0, -0.1, 0.0])
        .with_collider(ColliderDef::new(Shape::cuboid([50.0, 0.1, 50.0])).with_hooked(true))
}

struct Edit<F>(F);

impl<F: Fn(&mut ContactEdit<'_>) + Sync> Hooks for Edit<F> {
    fn edit_contact(&self, contact: &mut ContactEdit<'_>) {
        self.0(contact);
    }
}

#[test]
fn a_one_way_platform_lets_a_body_up_through_it_and_then_holds_it() {
    for (shape, top) in [
        (Shape::cuboid([5.0, 0.1, 5.0]), 0.1),
        (terrain(2, 5.0, |_, _| 0.0), 0.0),
    ] {
        let platform =
            BodyDef::fixed().with_collider(ColliderDef::new(shape).with_response(Response::OneWay));
        let thrown =
            |x, speed| body([x, -1.0, 0.3], Shape::sphere(0.25)).with_velocity([0.0, speed, 0.0]);
        let (mut world, ids) = world_of(&[
            platform,
            thrown(-2.0, 7.0),
            thrown(0.0, 18.0),
            thrown(2.0, 4.7),
        ]);
        run_with(&mut world, 300, &());
        for id in &ids[1..3] {
            assert_near(world.body(*id).unwrap().position().y, top + 0.25, 0.002);
        }
        // It got its centre through, and no more.
        assert!(world.body(ids[3]).unwrap().position().y < -9.0);
    }
}

#[test]
fn a_pair_filter_drops_the_pairs_that_it_refuses_however_fast_they_meet() {
    struct OnlyEven;
    impl Hooks for OnlyEven {
        fn filter_pair(&self, floor: ColliderView<'_>, other: ColliderView<'_>) -> bool {
            assert!(floor.body().mass().is_none());
            other.body().user_data().is_multiple_of(2)
        }
    }
    let mut bodies = vec![hooked_floor()];
    bodies.extend((0..4_u8).map(|index| {
        let speed = if index < 2 { 0.0 } else { -300.0 };
        cube([2.0 * f64::from(index), 1.0, 0.0])
            .with_user_data(index.into())
            .with_velocity([0.0, speed, 0.0])
    }));
    let (mut world, ids) = world_of(&bodies);
    run_with(&mut world, 60, &OnlyEven);
    let heights: Vec<_> = ids[1..]
        .iter()
        .map(|&id| world.body(id).unwrap().position().y)
        .collect();
    assert!(
        heights[0] > 0.49 && heights[1] < -3.0 && heights[2] > 0.49 && heights[3] < -303.0,
        "{heights:?}"
    );
}

#[test]
fn a_contact_can_be_altered_or_dropped() {
    let after = |edit: fn(&mut ContactEdit<'_>)| {
        let (mut world, ids) = world_of(&[
            hooked_floor(),
            cube([0.0, 0.5, 0.0]).with_velocity([1.0, -2.0, 0.0]),
        ]);
        run_with(&mut world, 20, &Edit(edit));
        *world.body(ids[1]).unwrap()
    };
    assert_near(after(|_| {}).velocity().length(), 0.0, 1e-3);
    assert_near(
        after(|contact| contact.set_friction(0.0).unwrap())
            .velocity()
            .x,
        1.0,
        1e-4,
    );
    assert_near(
        after(|contact| contact.set_surface_velocity([0.0, 0.0, 0.5]).unwrap())
            .velocity()
            .z,
        0.5,
        1e-3,
    );
    assert_near(
        after(|contact| contact.sink(0.1).unwrap()).position().y,
        0.4,
        1e-3,
    );
    assert!(
        after(|contact| contact.set_restitution(1.0).unwrap())
            .position()
            .y
            > 0.55
    );
    assert!(
        after(|contact| contact.set_normal([0.0, 1.0, 2.0]).unwrap())
            .position()
            .z
            > 0.1
    );
    assert!(
        after(|contact| {
            assert!(contact.normal().y.abs() > 0.99);
            contact.discard();
        })
        .velocity()
        .y < -5.0
    );
    assert_near(
        after(|contact| {
            assert!(
                contact.set_friction(f32::NAN).is_err() && contact.set_normal(Vec3::ZERO).is_err()
            );
        })
        .position()
        .y,
        0.5,
        1e-3,
    );
    // Asked once, while the cube is still on top.
    let through = after(|contact| {
        assert!(contact.points().all(|point| point.separation > -0.001));
        contact.pass_through();
    });
    assert!(through.velocity().y < -5.0);
}

#[test]
fn the_host_is_told_of_each_stage_in_order() {
    struct Log(Mutex<Vec<Stage>>);
    impl Hooks for Log {
        fn begin_stage(&self, stage: Stage) {
            self.0.lock().unwrap().push(stage);
        }
    }
    let log = Log(Mutex::default());
    run_with(&mut World::new(), 1, &log);
    assert_eq!(log.0.into_inner().unwrap(), Stage::ALL);
}

#[test]
fn a_fast_body_goes_on_through_what_lets_it_pass() {
    for for_good in [false, true] {
        let edit = |contact: &mut ContactEdit<'_>| {
            if for_good {
                contact.pass_through();
            } else {
                contact.discard();
            }
        };
        let (mut world, ids) =
            world_of(&[hooked_floor(), body([0.0, 3.0, 0.0], Shape::sphere(0.1))]);
        run_with(&mut world, 90, &Edit(edit));
        assert!(world.body(ids[1]).unwrap().position().y < -6.0);
    }
    let one_way = ColliderDef::new(Shape::cuboid([1.0; 3])).with_response(Response::OneWay);
    let thrown = body([2.0, 0.6, 0.0], Shape::sphere(0.1)).with_velocity([-5.0, 0.0, 0.0]);
    let (mut world, ids) = world_of(&[BodyDef::fixed().with_collider(one_way), thrown]);
    run_with(&mut world, 60, &());
    assert!(world.body(ids[1]).unwrap().position().x < -2.7);
}
