//! `sinew fluid`: steps a fluid sample, and draws how it ends or how it goes.

use std::fmt;
use std::time::{Duration, Instant};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use serde::Serialize;
use sinew_assets::Printable;
use sinew_fluid::{Axis, Draw};
use sinew_jobs::Jobs;
use sinew_math::Line;
use sinew_samples::fluids::{FluidSample, FluidScene};

use crate::arguments::{Picture, Threads};
use crate::destination::Destination;
use crate::picture;
use crate::report::{milliseconds, progress};

#[derive(Debug, Args)]
pub struct Arguments {
    /// The scene to run
    #[arg(value_parser = sample(), default_value = "smoke")]
    sample: FluidSample,
    /// How many steps to take, at 60 Hz [default: the sample's own number]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    ticks: Option<u32>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    picture: Picture,
    /// Also draw the start and every Nth tick, into F-0000.png, F-0001.png and so on
    #[arg(long, value_name = "N", requires = "picture", value_parser = value_parser!(u32).range(1..))]
    every: Option<u32>,
    /// Draw debug lines over the picture: the grid, the shapes, and a slice of smoke's velocity
    #[arg(long, requires = "picture")]
    lines: bool,
}

fn sample() -> impl TypedValueParser<Value = FluidSample> {
    let value = |it: &FluidSample| PossibleValue::new(it.name()).help(it.description());
    PossibleValuesParser::new(FluidSample::ALL.iter().map(value))
        .try_map(|name| FluidSample::named(&name).ok_or("there is no such sample"))
}

#[derive(Debug, Serialize)]
pub struct Report {
    sample: &'static str,
    tick: u32,
    /// In hexadecimal, as JSON's numbers lose bits in many readers.
    hash: String,
    threads: usize,
    cells: [u32; 3],
    particles: Option<usize>,
    mean_step_ms: f64,
    substeps: u64,
    pressure_iterations: Option<u64>,
    /// Where the rigid bodies are.
    bodies: Vec<[f64; 3]>,
    picture: Option<String>,
    frames: Vec<String>,
}

impl Arguments {
    fn draw(
        &self,
        scene: &FluidScene,
        to: &Destination,
        jobs: &dyn Jobs,
    ) -> anyhow::Result<String> {
        let mut lines: Vec<Line> = Vec::new();
        match scene {
            FluidScene::Smoke(smoke) if self.lines => {
                smoke.draw(&mut lines);
                let middle = smoke.settings().cells[2] / 2;
                smoke.slice(None, Axis::Z, middle)?.draw(&mut lines);
            }
            FluidScene::Matter(matter, _) if self.lines => matter.draw(&mut lines),
            _ => {}
        }
        to.write(&picture::fluid::draw(scene, &lines, &self.picture, jobs)?)?;
        Ok(to.name())
    }

    /// Where this tick's frame goes, if it has one.
    fn frame(&self, tick: u32) -> anyhow::Result<Option<Destination>> {
        let every = self.every.filter(|&every| tick.is_multiple_of(every));
        let Some((path, every)) = self.picture.path.as_ref().zip(every) else {
            return Ok(None);
        };
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{:04}.png", tick / every));
        Destination::new(&path.with_file_name(name), &[]).map(Some)
    }
}

pub fn fluid(arguments: &Arguments) -> anyhow::Result<Report> {
    let jobs = arguments.threads.start()?;
    let picture = arguments.picture.destination(&[])?;
    let mut scene = arguments.sample.build()?;
    let ticks = arguments.ticks.unwrap_or(arguments.sample.ticks());
    let (mut total, mut substeps, mut iterations, mut frames) = (Duration::ZERO, 0, 0, Vec::new());
    for tick in progress("stepping", u64::from(ticks) + 1).wrap_iter(0..=ticks) {
        if tick > 0 {
            let start = Instant::now();
            scene.step(&jobs)?;
            total += start.elapsed();
        }
        match &scene {
            FluidScene::Smoke(smoke) => {
                substeps += u64::from(smoke.counters().substeps);
                iterations += u64::from(smoke.counters().iterations);
            }
            FluidScene::Matter(matter, _) => substeps += u64::from(matter.counters().substeps),
        }
        if let Some(frame) = arguments.frame(tick)? {
            frames.push(arguments.draw(&scene, &frame, &jobs)?);
        }
    }
    let (cells, particles, crates) = match &scene {
        FluidScene::Smoke(smoke) => (smoke.settings().cells, None, None),
        FluidScene::Matter(matter, crates) => (
            matter.settings().cells,
            Some(matter.particles().len()),
            crates.as_ref(),
        ),
    };
    let bodies = crates
        .iter()
        .flat_map(|it| it.boxes().filter_map(|id| it.world().body(id).ok()));
    Ok(Report {
        sample: arguments.sample.name(),
        tick: ticks,
        hash: format!("{:016x}", scene.hash()),
        threads: jobs.threads(),
        cells,
        particles,
        mean_step_ms: milliseconds(total / ticks.max(1)),
        substeps,
        pressure_iterations: particles.is_none().then_some(iterations),
        bodies: bodies.map(|body| body.position().into()).collect(),
        picture: picture
            .map(|it| arguments.draw(&scene, &it, &jobs))
            .transpose()?,
        frames,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.cells;
        write!(out, "sample   {}, {x} x {y} x {z} cells", self.sample)?;
        (self.particles.iter()).try_for_each(|count| write!(out, ", {count} particles"))?;
        write!(
            out,
            "\ntick     {}, in {} sub-steps",
            self.tick, self.substeps
        )?;
        (self.pressure_iterations.iter())
            .try_for_each(|it| write!(out, " and {it} iterations of pressure"))?;
        let plural = if self.threads == 1 { "" } else { "s" };
        let (time, threads) = (self.mean_step_ms, self.threads);
        writeln!(
            out,
            "\nstep     {time:.3} ms on average ({threads} thread{plural})"
        )?;
        (self.bodies.iter()).try_for_each(|at| writeln!(out, "body     at {at:.3?}"))?;
        writeln!(out, "hash     {}", self.hash)?;
        if let Some((first, last)) = self.frames.first().zip(self.frames.last()) {
            writeln!(out, "frames   {} to {}", Printable(first), Printable(last))?;
        }
        (self.picture.iter()).try_for_each(|name| writeln!(out, "picture  {}", Printable(name)))
    }
}
