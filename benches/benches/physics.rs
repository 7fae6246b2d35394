//! Steps, rewinds, hashes and rays in the benchmark scenes.

#![expect(missing_docs, reason = "criterion's macros make public items")]

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use sinew_math::{Random, Vec3};
use sinew_physics::World;
use sinew_rayon::Rayon;
use sinew_samples::benchmark::{
    self, MIXED_BODIES, NET_SIDE, PILE_BODIES, PYRAMID_LAYERS, RAGDOLLS,
};

const STEP: f32 = 1.0 / 60.0;

fn after(steps: u32, mut world: World) -> World {
    (0..steps).for_each(|_| world.step(STEP).unwrap());
    world
}

fn scene(criterion: &mut Criterion, name: &str, mut world: World) {
    let mut group = criterion.benchmark_group(name);
    let mut snapshot = world.snapshot();
    for threads in [1, 2] {
        let jobs = Rayon::new(threads).unwrap();
        group.bench_function(format!("step, threads: {threads}"), |bencher| {
            // Always the same ten steps, however many are asked for.
            bencher.iter_custom(|steps| {
                let time = |step| {
                    if step % 10 == 0 {
                        world.restore(&snapshot);
                    }
                    let start = Instant::now();
                    world.step_with(STEP, &jobs).unwrap();
                    start.elapsed()
                };
                (0..steps).map(time).sum::<Duration>()
            });
        });
    }
    group.bench_function("snapshot and restore", |bencher| {
        bencher.iter(|| {
            world.snapshot_into(&mut snapshot);
            world.restore(&snapshot);
        });
    });
    group.bench_function("hash", |bencher| bencher.iter(|| black_box(&world).hash()));
    let mut random = Random::new(1);
    group.bench_function("ray", |bencher| {
        bencher.iter(|| world.cast_ray(random.in_cube(12.0).with_y(60.0), Vec3::NEG_Y, 100.0));
    });
}

fn physics(criterion: &mut Criterion) {
    let pyramid = benchmark::world(&benchmark::pyramid(PYRAMID_LAYERS)).unwrap();
    let pile = || benchmark::world(&benchmark::pile(PILE_BODIES)).unwrap();
    scene(criterion, "pyramid, at rest", after(200, pyramid));
    scene(criterion, "pile, pouring", after(130, pile()));
    scene(criterion, "pile, at rest", after(400, pile()));
    for (name, steps, pieces) in [
        ("net, swinging", 200, benchmark::net(NET_SIDE)),
        ("ragdolls, landing", 70, benchmark::ragdolls(RAGDOLLS)),
        ("mixed, rolling", 200, benchmark::mixed(MIXED_BODIES)),
    ] {
        scene(
            criterion,
            name,
            after(steps, benchmark::world(&pieces).unwrap()),
        );
    }
}

criterion_group!(benches, physics);
criterion_main!(benches);
