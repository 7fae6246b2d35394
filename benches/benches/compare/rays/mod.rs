//! Static builds and single rays beside Embree, obvhs and parry, and the dynamic tree beside parry.

mod embree;
mod ours;

use sinew_benches::{level::Level, rays::Rays, swarm::Swarm};
use sinew_math::{Aabb, Ray};
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::rays::{Kind, Outcome, Request};

use crate::child::Program;
use crate::report::{Report, Unit};
use crate::rounds::{Contender, best_of};
use crate::{Options, Result};

/// Sinew first, then its peers.
type Field = Vec<Box<dyn Contender<Request, Outcome>>>;

/// The share of rays on which a peer may differ. Those that graze an edge can go either way.
const GRAZING: f64 = 2e-4;

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let program = Program::build("sinew-peer-rays", &[])?;
    let start = |peers: &[(&str, &str)]| -> Result<Field> {
        let mut field: Field = vec![Box::new(ours::Ours::default())];
        for (name, argument) in peers.iter().filter(|(name, _)| options.wants(name)) {
            field.push(Box::new(program.start(name, &[argument])?));
        }
        Ok(field)
    };

    let mut field = start(&[("obvhs, CWBVH", "obvhs"), ("parry3d", "parry")])?;
    for (name, is_robust) in [("Embree, not watertight", false), ("Embree, robust", true)] {
        match options
            .wants(name)
            .then(|| embree::Embree::load(name, is_robust))
        {
            Some(Ok(embree)) => field.insert(1, Box::new(embree)),
            Some(Err(error)) => report.missing(name, &format!("{} ({error})", embree::INSTALL)),
            None => {}
        }
    }
    if field.len() > 1 {
        for level in Level::all()? {
            trace(&level, &mut field, options.rounds, report)?;
        }
    }

    let mut field = start(&[
        ("parry3d, refitting", "parry"),
        ("parry3d, refitting and optimizing", "parry-optimizing"),
        ("parry3d, reinserting", "parry-reinserting"),
    ])?;
    if field.len() > 1 {
        swarm(&mut field, options.rounds, report)?;
    }
    Ok(())
}

fn trace(level: &Level, field: &mut Field, rounds: u32, report: &mut Report) -> Result<()> {
    let count = level.triangles.len() as f64;
    let build = Request::Build {
        vertices: level.vertices.clone(),
        triangles: level.triangles.clone(),
    };
    let builds = best_of(2 * rounds, field, &build)?;
    let work = format!("{}: build", level.name);
    add(report, &work, field, &builds, Unit::Less("ms"), |reply| {
        reply.seconds * 1e3
    });
    let work = format!("{}: memory", level.name);
    let unit = Unit::Less("bytes/triangle");
    add(report, &work, field, &builds, unit, |reply| {
        match reply.outcome {
            Outcome::Bytes(bytes) => bytes as f64 / count,
            _ => f64::NAN,
        }
    });

    let rays = Rays::new(level)?;
    let tolerance = level.bounds().size().length() * 1e-4;
    for (name, kind, rays) in [
        ("camera", Kind::Camera, &rays.camera),
        ("diffuse", Kind::Diffuse, &rays.diffuse),
        ("any-hit", Kind::AnyHit, &rays.short),
    ] {
        let flat = |ray: &Ray| (ray.origin.into(), ray.direction.into(), ray.max_distance);
        best_of(1, field, &Request::Aim(rays.iter().map(flat).collect()))?;
        let replies = best_of(rounds, field, &Request::Cast(kind))?;
        let work = format!("{}: {name} rays", level.name);
        for (peer, reply) in field.iter().zip(&replies) {
            let share = differing(&replies[0].outcome, &reply.outcome, tolerance);
            if share > GRAZING {
                let (peer, percent) = (peer.name(), share * 100.0);
                return Err(format!("{work}: {peer} differs on {percent:.3}% of them").into());
            }
        }
        let rate = |reply: &Timed<_>| rays.len() as f64 / reply.seconds / 1e6;
        add(report, &work, field, &replies, Unit::More("Mrays/s"), rate);
    }
    Ok(())
}

fn differing(ours: &Outcome, theirs: &Outcome, tolerance: f32) -> f64 {
    match (ours, theirs) {
        (Outcome::Distances(ours), Outcome::Distances(theirs)) if ours.len() == theirs.len() => {
            let agrees = |(a, b): &(&f32, &f32)| a == b || (*a - *b).abs() <= tolerance;
            1.0 - ours.iter().zip(theirs).filter(agrees).count() as f64 / ours.len() as f64
        }
        _ => 1.0,
    }
}

fn swarm(field: &mut Field, rounds: u32, report: &mut Report) -> Result<()> {
    const STEPS: u32 = 60;
    let mut swarm = Swarm::new(100_000);
    let flat = |bounds: &Aabb| [bounds.min.to_array(), bounds.max.to_array()];
    let boxes = swarm.boxes.iter().map(flat).collect();
    let step = |_| (swarm.step(10).iter().map(|(index, to)| (*index, flat(to)))).collect();
    let steps = (0..STEPS).map(step).collect();

    let replies = best_of(rounds, field, &Request::Swarm { boxes, steps })?;
    for (peer, reply) in field.iter().zip(&replies) {
        if reply.outcome != replies[0].outcome {
            return Err(format!("{} finds other pairs", peer.name()).into());
        }
    }
    let work = "100k boxes: move a tenth, all pairs";
    let each = |reply: &Timed<_>| reply.seconds * 1e3 / f64::from(STEPS);
    add(report, work, field, &replies, Unit::Less("ms/step"), each);
    Ok(())
}

fn add(
    report: &mut Report,
    work: &str,
    field: &Field,
    replies: &[Timed<Outcome>],
    unit: Unit,
    figure: impl Fn(&Timed<Outcome>) -> f64,
) {
    for (peer, reply) in field.iter().zip(replies).skip(1) {
        report.add(work, peer.name(), unit, figure(&replies[0]), figure(reply));
    }
}
