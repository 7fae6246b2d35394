//! The benchmark scenes beside Rapier and `Box3D`, and how Sinew's own costs scale.

mod request;
mod scaling;
mod summary;

use sinew_peer_protocol::physics::{Outcome, Request};
use sinew_samples::benchmark::{
    self, MIXED_BODIES, NET_SIDE, PILE_BODIES, PYRAMID_LAYERS, RAGDOLLS, Scene,
};

use crate::child::Program;
use crate::report::{Report, Unit};
use crate::rounds::{Contender, best_of};
use crate::{Options, Result};
use request::Ours;
use summary::Summary;

const STEPS: u32 = 500;

struct Peer {
    name: &'static str,
    package: &'static str,
    features: &'static [&'static str],
    /// It differs from another only in how it solves joints.
    warm_joints: bool,
}

const fn rapier(name: &'static str, features: &'static [&'static str], warm_joints: bool) -> Peer {
    Peer {
        name,
        package: "sinew-peer-rapier",
        features,
        warm_joints,
    }
}

const PEERS: [Peer; 5] = [
    rapier("rapier, default", &[], false),
    rapier("rapier, simd8", &["simd8"], false),
    rapier(
        "rapier, enhanced-determinism",
        &["enhanced-determinism"],
        false,
    ),
    rapier("rapier, simd8, warm joints", &["simd8"], true),
    Peer {
        name: "box3d",
        package: "sinew-peer-box3d",
        features: &[],
        warm_joints: false,
    },
];

struct Workload {
    name: &'static str,
    scene: Scene,
    /// Metres by which the mean heights of two engines' bodies may differ, over the whole run.
    agreement: f64,
    /// Where the last body's centre would rest, were contacts rigid.
    top: Option<f64>,
}

fn workloads() -> [Workload; 5] {
    let work = |name, scene, agreement| Workload {
        name,
        scene,
        agreement,
        top: None,
    };
    [
        Workload {
            top: Some(f64::from(2 * PYRAMID_LAYERS - 1)),
            ..work("pyramid", benchmark::pyramid(PYRAMID_LAYERS), 0.05)
        },
        work("pile", benchmark::pile(PILE_BODIES), 0.2),
        // It falls 100 m, and stretches as far as each engine lets it.
        work("net", benchmark::net(NET_SIDE), 5.0),
        work("ragdolls", benchmark::ragdolls(RAGDOLLS), 0.1),
        work("mixed", benchmark::mixed(MIXED_BODIES), 0.1),
    ]
}

pub fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut programs = Vec::new();
    for peer in PEERS.iter().filter(|peer| options.wants(peer.name)) {
        programs.push((peer, Program::build(peer.package, peer.features)?));
    }
    for work in workloads()
        .iter()
        .filter(|work| options.wants_scene(work.name))
    {
        let jointed = !work.scene.ties.is_empty();
        let peers: Vec<_> = programs
            .iter()
            .filter(|(peer, _)| jointed || !peer.warm_joints)
            .collect();
        if !peers.is_empty() {
            compare(work, &peers, options.rounds, report)?;
        }
        if options.wants(scaling::NAME) {
            scaling::run(work, options.rounds, report)?;
        }
    }
    Ok(())
}

fn compare(
    work: &Workload,
    peers: &[&(&Peer, Program)],
    rounds: u32,
    report: &mut Report,
) -> Result<()> {
    let request = request::describe(&work.scene, STEPS)?;
    let mut contenders: Vec<Box<dyn Contender<Request, Outcome>>> =
        vec![Box::new(Ours(work.scene.clone()))];
    for (peer, program) in peers {
        let arguments: &[_] = if peer.warm_joints { &["warm"] } else { &[] };
        contenders.push(Box::new(program.start(peer.name, arguments)?));
    }
    let results = best_of(rounds, &mut contenders, &request)?;

    let ours = Summary::new(&work.scene, STEPS, &results[0]);
    for ((peer, _), result) in peers.iter().zip(&results[1..]) {
        let theirs = Summary::new(&work.scene, STEPS, result);
        if !(..=work.agreement).contains(&(ours.mean_height - theirs.mean_height).abs()) {
            let heights = format!("{:.3} m and {:.3} m", ours.mean_height, theirs.mean_height);
            return Err(format!(
                "{} goes unlike in {}: mean heights of {heights}",
                work.name, peer.name
            )
            .into());
        }
        let mut add = |what: &str, unit, figure: &dyn Fn(&Summary) -> f64| {
            report.add(
                &format!("{}: {what}", work.name),
                peer.name,
                Unit::Less(unit),
                figure(&ours),
                figure(&theirs),
            );
        };
        add("step", "ms", &|summary| summary.step_ms);
        if let Some(top) = work.top {
            add("top sinks", "mm", &|summary| {
                1e3 * (top - summary.last_height)
            });
        } else if work.scene.ties.is_empty() {
            add("mean speed at the end", "mm/s", &|summary| {
                1e3 * summary.mean_speed
            });
        } else {
            add("mean gap in a joint", "mm", &|summary| {
                1e3 * summary.mean_gap
            });
            add("widest gap in a joint", "mm", &|summary| {
                1e3 * summary.widest_gap
            });
            if ours.mean_excess + theirs.mean_excess > 0.0 {
                add("mean angle past a limit", "mrad", &|summary| {
                    1e3 * summary.mean_excess
                });
            }
        }
    }
    Ok(())
}
