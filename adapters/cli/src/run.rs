//! `sinew run`: steps a world, and reports and draws how it ends.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;
use sinew_assets::Printable;
use sinew_jobs::Jobs;

use crate::arguments::Run;
use crate::destination::Destination;
use crate::report::{milliseconds, progress};
use crate::survey::Survey;
use crate::{picture, source};

const STEP: f32 = 1.0 / 60.0;

/// With no more bodies than this, the summary lists them.
const LISTED: usize = 10;

#[derive(Debug, Serialize)]
pub struct Report {
    scene: String,
    tick: u64,
    /// In hexadecimal, as JSON's numbers lose bits in many readers.
    hash: String,
    simd: &'static str,
    threads: usize,
    mean_step_ms: f64,
    slowest_step_ms: f64,
    triangles: usize,
    /// How many bodies have fallen below all that could carry them.
    fallen: usize,
    picture: Option<String>,
    bodies: Vec<BodyReport>,
}

#[derive(Debug, Serialize)]
struct BodyReport {
    name: Option<String>,
    position: [f64; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
    asleep: bool,
}

pub fn run(arguments: &Run) -> anyhow::Result<Report> {
    let jobs = arguments.threads.start()?;
    let source = source::open(arguments, &jobs)?;
    let destination = arguments.picture.destination(&source.inputs)?;
    let mut world = source.world;

    let (mut total, mut slowest) = (Duration::ZERO, Duration::ZERO);
    for _ in progress("stepping", arguments.ticks.into()).wrap_iter(0..arguments.ticks) {
        let start = Instant::now();
        world.step_with(STEP, &jobs)?;
        let time = start.elapsed();
        (total, slowest) = (total + time, slowest.max(time));
    }

    let survey = Survey::new(&world);
    if let Some(destination) = &destination {
        let (figures, subjects) = (survey.figures(), survey.subjects());
        destination.write(&picture::draw(
            &figures,
            &subjects,
            &arguments.picture,
            &jobs,
        )?)?;
    }
    let report = |(id, name)| {
        let body = world.body(id)?;
        anyhow::Ok(BodyReport {
            name,
            position: body.position().into(),
            rotation: body.rotation().into(),
            velocity: body.velocity().into(),
            angular_velocity: body.angular_velocity().into(),
            asleep: body.is_asleep(),
        })
    };
    Ok(Report {
        scene: source.name,
        tick: world.tick(),
        hash: format!("{:016x}", world.hash()),
        simd: world.simd_level().name(),
        threads: jobs.threads(),
        mean_step_ms: milliseconds(total / arguments.ticks.max(1)),
        slowest_step_ms: milliseconds(slowest),
        triangles: survey.triangles(),
        fallen: survey.fallen(),
        picture: destination.as_ref().map(Destination::name),
        bodies: source
            .bodies
            .into_iter()
            .map(report)
            .collect::<Result<_, _>>()?,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "scene    {}", Printable(&self.scene))?;
        if self.triangles > 0 {
            write!(out, ", {} triangles", self.triangles)?;
        }
        let asleep = self.bodies.iter().filter(|body| body.asleep).count();
        write!(out, "\nbodies   {}, {asleep} asleep", self.bodies.len())?;
        if self.fallen > 0 {
            write!(out, ", {} fallen out of the level", self.fallen)?;
        }
        writeln!(out)?;
        if self.bodies.len() <= LISTED {
            for (index, body) in self.bodies.iter().enumerate() {
                let name = Printable(body.name.as_deref().unwrap_or("(no name)"));
                writeln!(out, "{index:>7}  {name} at {:.3?}", body.position)?;
            }
        }
        writeln!(out, "tick     {}", self.tick)?;
        let plural = if self.threads == 1 { "" } else { "s" };
        writeln!(
            out,
            "step     {:.3} ms on average, {:.3} ms at most ({}, {} thread{plural})",
            self.mean_step_ms, self.slowest_step_ms, self.simd, self.threads
        )?;
        writeln!(out, "hash     {}", self.hash)?;
        (self.picture.iter()).try_for_each(|name| writeln!(out, "picture  {}", Printable(name)))
    }
}
