//! Water and smoke beside the same methods in Taichi, and beside themselves on more cells and threads.

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};
use sinew_benches::fluid::{
    BUOYANCY, CONFINEMENT, DISSIPATION, RADIUS, RATE, SIDE, SOURCE, TICK, block, plume,
};
use sinew_fluid::{DVec3, Material, Serial, SmokeSettings};
use sinew_jobs::Jobs;
use sinew_peer_protocol::Timed;
use sinew_rayon::Rayon;

use crate::report::{Report, Unit};
use crate::rounds::{Contender, best_of};
use crate::{Options, Result, python};

/// How many metres apart the two centres of mass may end: a cell.
const TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy)]
enum Scene {
    Water,
    /// On so many cells a side.
    Smoke(u32),
}

#[derive(Deserialize)]
struct Outcome {
    /// Water's sub-steps, or the iterations of smoke's pressure.
    work: u32,
    /// The centre of mass at the end.
    middle: [f64; 3],
    /// The highest that a projection left.
    residual: f32,
}

impl Scene {
    fn ticks(self) -> u32 {
        match self {
            Self::Water => 60,
            Self::Smoke(_) => 90,
        }
    }

    /// Times the steps by the CPU's clock, and then gives their time by the wall's too.
    fn run(self, jobs: &dyn Jobs) -> Result<(Timed<Outcome>, f64)> {
        let (mut work, mut residual) = (0, 0.0_f32);
        let time = |step: &mut dyn FnMut() -> Result<()>| -> Result<_> {
            let start = Instant::now();
            let timed = Timed::run(|| (0..self.ticks()).try_for_each(|_| step()));
            timed.outcome?;
            Ok((timed.seconds, start.elapsed().as_secs_f64()))
        };
        let ((seconds, wall), middle) = match self {
            Self::Water => {
                let mut water = block(Material::WATER)?;
                let times = time(&mut || {
                    water.step_with(TICK, jobs)?;
                    work += water.counters().substeps;
                    Ok(())
                })?;
                let places = water.particles().iter().map(|it| it.position().as_dvec3());
                (
                    times,
                    places.sum::<DVec3>() / water.particles().len() as f64,
                )
            }
            Self::Smoke(cells) => {
                let mut smoke = plume(cells)?;
                let times = time(&mut || {
                    smoke.step_with(TICK, jobs)?;
                    work += smoke.counters().iterations;
                    residual = residual.max(smoke.counters().residual);
                    Ok(())
                })?;
                let density = smoke.fields().next().ok_or("it has no field")?.0;
                let (mut sum, mut moment) = (0.0, DVec3::ZERO);
                for (index, &value) in (0..).zip(smoke.cells(density)?.rows().flatten()) {
                    let cell = [index % cells, index / cells % cells, index / cells / cells];
                    sum += f64::from(value);
                    moment += (DVec3::from(cell.map(f64::from)) + 0.5) * f64::from(value);
                }
                (times, moment / sum * f64::from(SIDE) / f64::from(cells))
            }
        };
        let outcome = Outcome {
            work,
            middle: middle.into(),
            residual,
        };
        Ok((Timed { seconds, outcome }, wall))
    }

    fn request(self) -> Result<Value> {
        Ok(match self {
            Self::Water => {
                let water = block(Material::WATER)?;
                let positions: Vec<_> = water
                    .particles()
                    .iter()
                    .map(|it| it.position().to_array())
                    .collect();
                json!({"side": 64, "cell": SIDE / 64.0, "tick": TICK, "ticks": self.ticks(), "positions": positions})
            }
            Self::Smoke(cells) => json!({
                "side": cells, "cell": SIDE / cells as f32, "tick": TICK, "ticks": self.ticks(),
                "source": SOURCE, "radius": RADIUS, "rate": RATE,
                "buoyancy": BUOYANCY, "dissipation": DISSIPATION, "confinement": CONFINEMENT,
                "tolerance": SmokeSettings::default().tolerance,
            }),
        })
    }
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let has_peer = options.wants("taichi") && python::has("taichi", report);
    for (name, scene) in [("water", Scene::Water), ("smoke", Scene::Smoke(64))] {
        if options.wants_scene(name) && has_peer {
            beside_taichi(options, (name, scene), report)?;
        }
        if options.wants_scene(name) && options.wants("one thread") {
            let (pair, mut best) = (Rayon::new(2)?, [f64::INFINITY; 2]);
            for _ in 0..options.rounds {
                for (best, jobs) in best.iter_mut().zip([&pair as &dyn Jobs, &Serial]) {
                    *best = best.min(scene.run(jobs)?.1 * 1000.0 / f64::from(scene.ticks()));
                }
            }
            let work = format!("{name} on two threads");
            report.add(
                &work,
                "one thread",
                Unit::Less("ms a step"),
                best[0],
                best[1],
            );
        }
    }
    if options.wants_scene("smoke") && options.wants("32 cells") {
        let pair = Rayon::new(2)?;
        let iterations = |cells: u32| -> Result<f64> {
            let mut smoke = plume(cells)?;
            let (mut iterations, mut substeps) = (0, 0);
            for _ in 0..Scene::Smoke(cells).ticks() {
                smoke.step_with(TICK, &pair)?;
                iterations += smoke.counters().iterations;
                substeps += smoke.counters().substeps;
            }
            Ok(f64::from(iterations) / f64::from(substeps))
        };
        let (unit, peer) = (Unit::Less("iterations"), "32 cells a side");
        report.add(
            "pressure on 128 cells a side",
            peer,
            unit,
            iterations(128)?,
            iterations(32)?,
        );
    }
    Ok(())
}

fn beside_taichi(
    options: &Options,
    (name, scene): (&str, Scene),
    report: &mut Report,
) -> Result<()> {
    let mut contenders: [Box<dyn Contender<_, _>>; 2] = [Box::new(Ours), Box::new(Taichi)];
    let replies = best_of(options.rounds, &mut contenders, &scene)?;
    let [ours, theirs] = [0, 1].map(|side| DVec3::from(replies[side].outcome.middle));
    if ours.distance(theirs) > TOLERANCE || theirs.is_nan() {
        return Err(format!("{name}: ours ends about {ours}, and Taichi's about {theirs}").into());
    }
    if (replies.iter()).any(|it| it.outcome.residual > SmokeSettings::default().tolerance) {
        return Err(format!("{name}: a projection did not reach the tolerance").into());
    }
    let mut add = |unit, figure: &dyn Fn(f64, f64) -> f64| {
        let [ours, theirs] =
            [0, 1].map(|side| figure(replies[side].seconds, replies[side].outcome.work.into()));
        report.add(name, "Taichi", unit, ours, theirs);
    };
    let ticks = f64::from(scene.ticks());
    add(Unit::Less("ms a step"), &|seconds, _| {
        seconds * 1000.0 / ticks
    });
    match scene {
        Scene::Water => add(Unit::More("M particle-steps/s"), &|seconds, work| {
            0.064 * work / seconds
        }),
        Scene::Smoke(_) => add(Unit::Less("iterations"), &|_, work| work / ticks),
    }
    Ok(())
}

struct Ours;

impl Contender<Scene, Outcome> for Ours {
    fn name(&self) -> &'static str {
        "Sinew"
    }

    fn ask(&mut self, scene: &Scene) -> Result<Timed<Outcome>> {
        Ok(scene.run(&Serial)?.0)
    }
}

struct Taichi;

impl Contender<Scene, Outcome> for Taichi {
    fn name(&self) -> &'static str {
        "Taichi"
    }

    fn ask(&mut self, scene: &Scene) -> Result<Timed<Outcome>> {
        python::ask("taichi/run.py", &scene.request()?.to_string())
    }
}
