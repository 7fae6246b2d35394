//! The pyramid and the pile, beside Rapier in each of its builds.

use sinew_math::{Pose, Vec3};
use sinew_peer_protocol::Timed;
use sinew_peer_protocol::physics::{Body, Outcome, Request, Shape};
use sinew_physics::{BodyKind, Primitive};
use sinew_samples::benchmark::{self, FRICTION, PILE_BODIES, PYRAMID_LAYERS, Piece};

use crate::child::Program;
use crate::report::{Report, Unit};
use crate::rounds::{Contender, best_of};
use crate::{Options, Result};

const STEPS: u32 = 500;
/// The mean heights of two engines' bodies may differ by this share.
const AGREEMENT: f64 = 0.02;

const RAPIER_BUILDS: [(&str, &[&str]); 3] = [
    ("rapier", &[]),
    ("rapier, simd8", &["simd8"]),
    ("rapier, enhanced-determinism", &["enhanced-determinism"]),
];

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut programs = Vec::new();
    for (name, features) in RAPIER_BUILDS
        .into_iter()
        .filter(|build| options.wants(build.0))
    {
        programs.push((name, Program::build("sinew-peer-rapier", features)?));
    }

    let top = f64::from(2 * PYRAMID_LAYERS - 1);
    let scenes = [
        ("pyramid", benchmark::pyramid(PYRAMID_LAYERS), Some(top)),
        ("pile", benchmark::pile(PILE_BODIES), None),
    ];
    for (scene, pieces, top) in scenes {
        let request = Request {
            bodies: pieces.iter().map(describe).collect::<Result<_>>()?,
            friction: FRICTION,
            steps: STEPS,
        };
        let mut contenders: Vec<Box<dyn Contender<Request, Outcome>>> =
            vec![Box::new(Ours(pieces))];
        for (name, program) in &programs {
            contenders.push(Box::new(program.start(name, &[])?));
        }
        let results = best_of(options.rounds, &mut contenders, &request)?;

        let ours = Summary::new(&request, &results[0]);
        for ((peer, _), result) in programs.iter().zip(&results[1..]) {
            let theirs = Summary::new(&request, result);
            if !(1.0 - AGREEMENT..=1.0 + AGREEMENT)
                .contains(&(ours.mean_height / theirs.mean_height))
            {
                let heights = format!("{:.3} m and {:.3} m", ours.mean_height, theirs.mean_height);
                return Err(format!(
                    "the {scene} ends unlike in {peer}: mean heights of {heights}"
                )
                .into());
            }
            let mut add = |what: &str, unit, figure: &dyn Fn(&Summary) -> f64| {
                report.add(
                    &format!("{scene}: {what}"),
                    peer,
                    Unit::Less(unit),
                    figure(&ours),
                    figure(&theirs),
                );
            };
            add("step", "ms", &|summary| summary.step_ms);
            match top {
                Some(top) => add("top sinks", "mm", &|summary| {
                    1e3 * (top - summary.last_height)
                }),
                None => add("mean speed at the end", "mm/s", &|summary| {
                    1e3 * summary.mean_speed
                }),
            }
        }
    }
    Ok(())
}

fn describe(piece: &Piece) -> Result<Body> {
    let shape = match piece.shape {
        Primitive::Sphere { radius } => Shape::Sphere(radius),
        Primitive::Capsule {
            radius,
            half_height,
        } => Shape::Capsule(radius, half_height),
        Primitive::Cuboid { half_extents } => Shape::Cuboid(half_extents.into()),
        other => return Err(format!("peers are not told of {other:?}").into()),
    };
    let Pose { position, rotation } = piece.pose;
    let dynamic = piece.kind == BodyKind::Dynamic;
    Ok(Body {
        dynamic,
        shape,
        position: position.as_vec3().into(),
        rotation: rotation.into(),
    })
}

/// The means are over dynamic bodies.
struct Summary {
    step_ms: f64,
    mean_height: f64,
    last_height: f64,
    mean_speed: f64,
}

impl Summary {
    fn new(request: &Request, Timed { seconds, outcome }: &Timed<Outcome>) -> Self {
        let dynamic: Vec<_> = (0..request.bodies.len())
            .filter(|&index| request.bodies[index].dynamic)
            .collect();
        let mean = |value: &dyn Fn(usize) -> f32| {
            dynamic
                .iter()
                .map(|&index| f64::from(value(index)))
                .sum::<f64>()
                / dynamic.len() as f64
        };
        Self {
            step_ms: 1e3 * seconds / f64::from(request.steps),
            mean_height: mean(&|index| outcome.positions[index][1]),
            last_height: outcome
                .positions
                .last()
                .map_or(0.0, |position| position[1].into()),
            mean_speed: mean(&|index| outcome.speeds[index]),
        }
    }
}

/// Sinew, on the pieces that the request was made from.
struct Ours(Vec<Piece>);

impl Contender<Request, Outcome> for Ours {
    fn name(&self) -> &'static str {
        "sinew"
    }

    fn ask(&mut self, request: &Request) -> Result<Timed<Outcome>> {
        let mut world = benchmark::world(&self.0)?;
        let Timed { seconds, outcome } =
            Timed::run(|| (0..request.steps).try_for_each(|_| world.step(1.0 / 60.0)));
        outcome?;
        let outcome = Outcome {
            positions: world
                .bodies()
                .map(|body| body.position().as_vec3().into())
                .collect(),
            speeds: world
                .bodies()
                .map(sinew_physics::Body::velocity)
                .map(Vec3::length)
                .collect(),
        };
        Ok(Timed { seconds, outcome })
    }
}
