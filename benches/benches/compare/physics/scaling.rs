//! Sinew beside itself: more threads, more bodies, sleeping bodies, and rewinding.
//!
//! Times are by the wall clock, which threads need.

use std::time::Instant;

use sinew_peer_protocol::physics::STEP;
use sinew_physics::{BodyDef, Jobs, Serial, Shape, World};
use sinew_rayon::Rayon;
use sinew_samples::benchmark;

use super::{STEPS, Workload};
use crate::Result;
use crate::report::{Report, Unit};

/// What `--peer` picks these rows by.
pub const NAME: &str = "sinew";
const STRETCH_STEPS: u32 = 20;
const SLEEPERS: u32 = 50_000;

pub fn run(work: &Workload, rounds: u32, report: &mut Report) -> Result<()> {
    let mut add = |what: &str, beside: &str, [ours, theirs]: [f64; 2]| {
        report.add(
            &format!("{}: {what}", work.name),
            &format!("{NAME}, {beside}"),
            Unit::Less("ms"),
            ours,
            theirs,
        );
    };
    let plain = || Ok(benchmark::world(&work.scene)?);

    let pair = Rayon::new(2)?;
    let threads = race(rounds, [(&plain, &pair), (&plain, &Serial)])?;
    add("step on two threads", "one thread", threads);
    add(
        "snapshot and restore",
        "one step",
        [rewind(&mut plain()?, rounds)?, threads[1]],
    );

    let tenfold = || Ok(benchmark::world(&work.scene.repeated(10))?);
    let [ten, one] = race(rounds, [(&tenfold, &Serial), (&plain, &Serial)])?;
    add("step of ten copies", "ten steps of one", [ten, 10.0 * one]);
    if work.top.is_some() {
        let (crowded, alone) = (
            || with_sleepers(&plain()?, SLEEPERS),
            || with_sleepers(&plain()?, 0),
        );
        let times = race(rounds, [(&crowded, &Serial), (&alone, &Serial)])?;
        add("step beside 50,000 sleepers", "alone", times);
    }
    Ok(())
}

type Runner<'a> = (&'a dyn Fn() -> Result<World>, &'a dyn Jobs);

/// The mean milliseconds of each one's steps. Every round takes the same steps, so each stretch of
/// them counts at its best.
fn race(rounds: u32, runners: [Runner<'_>; 2]) -> Result<[f64; 2]> {
    let mut best = vec![[f64::INFINITY; 2]; (STEPS / STRETCH_STEPS) as usize];
    for _ in 0..rounds {
        for (runner, (build, jobs)) in runners.into_iter().enumerate() {
            let mut world = build()?;
            for stretch in &mut best {
                let start = Instant::now();
                (0..STRETCH_STEPS).try_for_each(|_| world.step_with(STEP, jobs))?;
                stretch[runner] = stretch[runner].min(start.elapsed().as_secs_f64());
            }
        }
    }
    Ok([0, 1].map(|runner| {
        1e3 * best.iter().map(|stretch| stretch[runner]).sum::<f64>() / f64::from(STEPS)
    }))
}

/// The mean milliseconds to take a snapshot and, a step later, to restore it, halfway through the run.
fn rewind(world: &mut World, rounds: u32) -> Result<f64> {
    (0..STEPS / 2).try_for_each(|_| world.step(STEP))?;
    let (mut snapshot, mut best) = (world.snapshot(), f64::INFINITY);
    for _ in 0..rounds {
        let mut seconds = 0.0;
        for _ in 0..STRETCH_STEPS {
            world.step(STEP)?;
            let start = Instant::now();
            world.snapshot_into(&mut snapshot);
            seconds += start.elapsed().as_secs_f64();
            world.step(STEP)?;
            let start = Instant::now();
            world.restore(&snapshot);
            seconds += start.elapsed().as_secs_f64();
        }
        best = best.min(seconds);
    }
    Ok(1e3 * best / f64::from(STRETCH_STEPS))
}

/// A world of cubes that have fallen asleep on a floor far away, and then the bodies of `scene`,
/// which never sleep.
fn with_sleepers(scene: &World, count: u32) -> Result<World> {
    let mut world = World::new();
    let floor = BodyDef::fixed().with_position([1_000.0, -0.5, 0.0]);
    world.add_body(&floor.with_collider(Shape::cuboid([300.0, 0.5, 300.0])))?;
    for index in 0..count {
        let [x, z] = [index % 250, index / 250].map(|steps| 2.0 * f64::from(steps) - 250.0);
        let cube = BodyDef::dynamic().with_position([1_000.0 + x, 0.5, z]);
        world.add_body(&cube.with_collider(Shape::cuboid([0.5; 3])))?;
    }
    (0..120).try_for_each(|_| world.step(STEP))?;
    if world.counts().awake_bodies > 0 {
        return Err("the sleepers are awake".into());
    }
    for body in scene.bodies() {
        world.add_body(&scene.body_def(body.id())?.with_can_sleep(false))?;
    }
    Ok(world)
}
