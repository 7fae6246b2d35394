//! Many characters and vehicles at once, on any number of threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use allocation_counter::measure;
use sinew_jobs::{Helper, Jobs};
use sinew_physics::math::Random;
use sinew_physics::{
    BodyDef, BodyId, BodyKind, ColliderView, DVec3, Hooks, Movement, Pose, Serial, Shape, Spawned,
    Stage, Template, VehicleDef, VehicleInput, World,
};
use sinew_rayon::Rayon;

use crate::scenes::{STEP, assert_near, body, run, terrain, world_of};
use crate::stage::{RADIUS, SKIN, floor, ride_height, walker};

const WALKERS: u32 = 64;

/// Characters close in on one point, over a loose raft and among crates, and cars run into them.
fn fair(reversed: bool) -> World {
    let mut world = World::new();
    let mut indices: Vec<u32> = (0..WALKERS + 26).collect();
    if reversed {
        indices.reverse();
    }
    for index in indices {
        let (id, mut random) = (BodyId::new(index, 0), Random::new(index.into()));
        let cell = DVec3::new(f64::from(index % 8) - 3.5, 0.5, f64::from(index / 8) - 3.5);
        match index.checked_sub(WALKERS) {
            None => {
                let movement = Movement::default().with_push_force(random.range(200.0, 900.0));
                let wish = cell.as_vec3() * -random.range(0.2, 1.0);
                let def = walker(wish.into()).with_movement(movement);
                world.add_character_with_id(id, &def.with_position(cell))
            }
            Some(0) => {
                let ground = terrain(40, 1.0, |x, z| 0.03 * libm::sinf(x + z));
                world.add_body_with_id(id, &BodyDef::fixed().with_collider(ground))
            }
            Some(1) => {
                let raft = body([0.0, 0.15, 2.5], Shape::cuboid([4.0, 0.1, 2.0]));
                world.add_body_with_id(id, &raft.with_mass(900.0))
            }
            Some(n @ 2..=13) => {
                let at = [f64::from(n) - 7.5, 3.0, -1.0];
                world.add_body_with_id(id, &body(at, Shape::cuboid([0.25; 3])).with_mass(30.0))
            }
            Some(n) => {
                let input = VehicleInput::drive(1.0, random.range(-0.3, 0.3));
                let car = Template::car(VehicleDef::default().with_input(input));
                let at = Pose::at([2.5 * (f64::from(n) - 19.5), 0.6, -7.0]);
                world.spawn_with_ids(&car, at, &Spawned::new([id], []))
            }
        }
        .unwrap();
    }
    world
}

#[test]
fn any_number_of_threads_and_any_order_of_creation_give_the_same_bits_and_events() {
    let play = |mut world: World, jobs: &dyn Jobs| {
        let step = |_| {
            world.step_with(STEP, jobs).unwrap();
            let events = world.events();
            assert!(events.bumps().is_sorted_by_key(|bump| bump.character));
            assert!(events.moved().is_sorted());
            (world.hash(), events.bumps().to_vec())
        };
        let steps: Vec<_> = (0..120).map(step).collect();
        world.validate().unwrap();
        steps
    };
    let alone = play(fair(false), &Serial);
    assert!(alone.iter().map(|step| step.1.len()).sum::<usize>() > 1_000);
    for (threads, reversed) in [(2, false), (5, true)] {
        let shared = play(fair(reversed), &Rayon::new(threads).unwrap());
        assert!(shared == alone, "{threads} threads");
    }
}

/// Notes the threads that ask about pairs while characters and vehicles move. The first to ask waits
/// for another, which a busy machine may be slow to start.
#[derive(Default)]
struct Askers {
    in_control: AtomicBool,
    first: OnceLock<ThreadId>,
    are_two: AtomicBool,
}

impl Hooks for Askers {
    fn begin_stage(&self, stage: Stage) {
        (self.in_control).store(stage == Stage::Control, Ordering::SeqCst);
    }

    fn filter_pair(&self, _: ColliderView<'_>, _: ColliderView<'_>) -> bool {
        let (start, id) = (Instant::now(), std::thread::current().id());
        if self.in_control.load(Ordering::SeqCst) {
            let is_first = self.first.set(id).is_ok();
            self.are_two
                .fetch_or(self.first.get() != Some(&id), Ordering::SeqCst);
            while is_first
                && !self.are_two.load(Ordering::SeqCst)
                && start.elapsed() < Duration::from_secs(5)
            {
                std::thread::yield_now();
            }
        }
        true
    }
}

#[test]
fn lent_threads_take_their_share_of_characters_and_of_vehicles() {
    for cars in [false, true] {
        let mut ground = floor();
        ground.colliders[0].hooked = true;
        let (mut world, _) = world_of(&[ground]);
        for index in 0..20 {
            let at = DVec3::new(5.0 * f64::from(index) - 50.0, SKIN, 0.0);
            if cars {
                let car = Template::car(VehicleDef::default());
                world.spawn(&car, Pose::at(at + 0.5 * DVec3::Y)).unwrap();
            } else {
                (world.add_character(&walker([1.0, 0.0, 0.0]).with_position(at))).unwrap();
            }
        }
        let (askers, jobs) = (Askers::default(), Rayon::new(2).unwrap());
        let are_shared = (0..20).any(|_| {
            world.step_with_hooks(STEP, &jobs, &askers).unwrap();
            askers.are_two.load(Ordering::SeqCst)
        });
        assert!(are_shared, "cars: {cars}");
    }
}

#[test]
fn sharing_them_out_allocates_nothing_once_warm() {
    /// Has each thread's share made ready, and then done by the caller, which is the one counted.
    struct Busy;

    impl Jobs for Busy {
        fn threads(&self) -> usize {
            3
        }

        fn lend(&self, _: Helper) {}
    }

    let mut world = fair(false);
    let start = world.snapshot();
    let mut play = || {
        world.restore(&start);
        (0..90).for_each(|_| world.step_with(STEP, &Busy).unwrap());
    };
    play();
    assert_eq!(measure(play).count_total, 0);
}

#[test]
fn in_a_crush_at_any_speed_no_two_characters_overlap() {
    for (fastest, spacing) in [(3.0, 0.7), (60.0, 3.0)] {
        let (mut world, _) = world_of(&[floor()]);
        let mut random = Random::new(5);
        for index in 0..100 {
            let [x, z] = [index % 10, index / 10].map(|steps| f64::from(steps) - 4.5);
            let at = DVec3::new(x * spacing, SKIN, z * spacing);
            let wish = -at.as_vec3().normalize() * random.range(0.0, fastest);
            let def = walker(wish.into()).with_movement(Movement::default().with_acceleration(1e4));
            world.add_character(&def.with_position(at)).unwrap();
        }
        for _ in 0..60 {
            run(&mut world, 1);
            let places: Vec<_> = world.characters().map(|it| it.position()).collect();
            for (index, a) in places.iter().enumerate() {
                let gaps = places[..index].iter().map(|b| a.distance(*b));
                let least = gaps.reduce(sinew_physics::math::min).unwrap_or(1.0);
                assert!(least > 2.0 * RADIUS, "{fastest} m/s: {least}");
            }
        }
    }
}

#[test]
fn more_characters_in_one_place_than_can_be_sorted_out_all_move() {
    struct OnlyTheFloor;

    impl Hooks for OnlyTheFloor {
        fn filter_pair(&self, first: ColliderView<'_>, _: ColliderView<'_>) -> bool {
            first.body().kind() == BodyKind::Static
        }
    }

    let (mut world, _) = world_of(&[floor()]);
    for _ in 0..150 {
        (world.add_character(&walker([1.0, 0.0, 0.0]).with_hooked(true))).unwrap();
    }
    (0..30).for_each(|_| world.step_with_hooks(STEP, &Serial, &OnlyTheFloor).unwrap());
    for character in world.characters() {
        // It begins in the air, where its first step gains a sixth of its wish.
        assert_near(character.position().x, (29.0 + 1.0 / 6.0) / 60.0, 1e-4);
    }
}

#[test]
fn a_car_weighs_on_the_lorry_that_carries_it_whichever_has_the_lower_id() {
    let brakes = VehicleInput::default().with_brake(1.0);
    let lorry = Template::default()
        .with_body(body([0.0; 3], Shape::cuboid([1.5, 0.1, 3.0])).with_mass(4_800.0))
        .with_vehicle(0, VehicleDef::car(2.8, 5.0).with_input(brakes));
    let car = Template::car(VehicleDef::default().with_input(brakes));
    for order in [[0, 1], [1, 0]] {
        let (mut world, _) = world_of(&[floor()]);
        let mut ids = [BodyId::new(0, 0); 2];
        for which in order {
            let (template, height) = [(&lorry, 0.52), (&car, 1.15)][which];
            let spawned = world.spawn(template, Pose::at([0.0, height, 0.0]));
            ids[which] = spawned.unwrap().bodies[0];
        }
        run(&mut world, 240);
        // A quarter more weight squeezes its springs by a quarter more.
        let height = ride_height() - 0.25 * (0.63 - ride_height());
        assert_near(world.body(ids[0]).unwrap().position().y, height, 5e-3);
    }
}
