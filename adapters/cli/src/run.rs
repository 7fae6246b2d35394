//! `sinew run`: steps a world, and reports, draws and saves how it ends.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;
use sinew_assets::{Layout, Marker, Printable, Properties};
use sinew_jobs::Jobs;
use sinew_physics::Hooks;
use sinew_samples::{STEP, Sample};

use crate::arguments::Run;
use crate::destination::Destination;
use crate::picture;
use crate::profile::{self, Profiler};
use crate::report::{milliseconds, progress};
use crate::source::{self, Source};
use crate::survey::Survey;

/// With no more bodies than this, the summary lists them. It lists as many markers.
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
    profile: Option<profile::Report>,
    triangles: usize,
    joints: usize,
    /// How many bodies have fallen below all that could carry them.
    fallen: usize,
    picture: Option<String>,
    saved: Option<String>,
    warnings: Vec<String>,
    markers: Vec<MarkerReport>,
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

#[derive(Debug, Serialize)]
struct MarkerReport {
    name: Option<String>,
    position: [f64; 3],
    rotation: [f32; 4],
    properties: Properties,
}

pub fn run(arguments: &Run) -> anyhow::Result<Report> {
    let jobs = arguments.threads.start()?;
    let Source {
        name,
        mut run,
        sample,
        ticks,
        layout,
        inputs,
    } = source::open(arguments, &jobs)?;
    let picture = arguments.picture.destination(&inputs)?;
    let saved = arguments.save_destination(&inputs, picture.as_ref())?;

    let hooks = sample.as_ref().map_or(&() as &dyn Hooks, Sample::hooks);
    let profiler = arguments.profile.then(|| Profiler::new(hooks));
    let hooks = profiler.as_ref().map_or(hooks, |profiler| profiler);
    let ticks = arguments.ticks.unwrap_or(ticks);
    let (mut total, mut slowest) = (Duration::ZERO, Duration::ZERO);
    for _ in progress("stepping", ticks.into()).wrap_iter(0..ticks) {
        if let Some(sample) = &sample {
            sample.prepare(&mut run.world)?;
        }
        let start = Instant::now();
        run.world.step_with_hooks(STEP, &jobs, hooks)?;
        let time = start.elapsed();
        if let Some(profiler) = &profiler {
            profiler.end_step(&run.world.counters());
        }
        (total, slowest) = (total + time, slowest.max(time));
    }
    if sample.is_some() {
        run.bodies = source::of_sample(&run.world);
    }
    // Before the picture, which takes longer and matters less.
    if let Some(saved) = &saved {
        saved.write(&run.save()?)?;
    }

    let (world, survey) = (&run.world, Survey::new(&run.world));
    if let Some(picture) = &picture {
        let scene = survey.scene(sample.and_then(|sample| sample.stage()), arguments.lines);
        picture.write(&picture::draw(&scene, &arguments.picture, &jobs)?)?;
    }
    let report_body = |(id, name)| {
        // A character's body knows nothing of its walking.
        let (body, character) = (world.body(id).ok()?, world.character(id).ok());
        Some(BodyReport {
            name,
            position: body.position().into(),
            rotation: body.rotation().into(),
            velocity: character.map_or(body.velocity(), |it| it.velocity()).into(),
            angular_velocity: body.angular_velocity().into(),
            asleep: character.map_or(body.is_asleep(), |it| it.is_resting()),
        })
    };
    let report_marker = |marker: &Marker| MarkerReport {
        name: marker.name.clone(),
        position: marker.pose.position.into(),
        rotation: marker.pose.rotation.into(),
        properties: marker.properties.clone(),
    };
    Ok(Report {
        scene: name,
        tick: world.tick(),
        hash: format!("{:016x}", world.hash()),
        simd: world.simd_level().name(),
        threads: jobs.threads(),
        mean_step_ms: milliseconds(total / ticks.max(1)),
        slowest_step_ms: milliseconds(slowest),
        profile: profiler.as_ref().map(Profiler::report),
        triangles: survey.triangles(),
        joints: world.counts().joints,
        fallen: survey.fallen(),
        picture: picture.as_ref().map(Destination::name),
        saved: saved.as_ref().map(Destination::name),
        warnings: layout.iter().flat_map(Layout::warnings).cloned().collect(),
        markers: layout
            .iter()
            .flat_map(Layout::markers)
            .map(report_marker)
            .collect(),
        bodies: run.bodies.into_iter().filter_map(report_body).collect(),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |out: &mut fmt::Formatter<'_>, index: usize, name: Option<&str>, at: [f64; 3]| {
                let name = Printable(name.unwrap_or("(no name)"));
                writeln!(out, "{index:>7}  {name} at {at:.3?}")
            };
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
                list(out, index, body.name.as_deref(), body.position)?;
            }
        }
        for (label, count) in [("joints", self.joints), ("markers", self.markers.len())] {
            if count > 0 {
                writeln!(out, "{label:<9}{count}")?;
            }
        }
        if self.markers.len() <= LISTED {
            for (index, marker) in self.markers.iter().enumerate() {
                list(out, index, marker.name.as_deref(), marker.position)?;
            }
        }
        for warning in &self.warnings {
            writeln!(out, "warning  {}", Printable(warning))?;
        }
        writeln!(out, "tick     {}", self.tick)?;
        let plural = if self.threads == 1 { "" } else { "s" };
        writeln!(
            out,
            "step     {:.3} ms on average, {:.3} ms at most ({}, {} thread{plural})",
            self.mean_step_ms, self.slowest_step_ms, self.simd, self.threads
        )?;
        (self.profile.iter()).try_for_each(|profile| write!(out, "{profile}"))?;
        writeln!(out, "hash     {}", self.hash)?;
        (self.saved.iter()).try_for_each(|name| writeln!(out, "saved    {}", Printable(name)))?;
        (self.picture.iter()).try_for_each(|name| writeln!(out, "picture  {}", Printable(name)))
    }
}
