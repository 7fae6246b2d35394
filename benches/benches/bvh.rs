//! Builds, rays and dynamic updates.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use sinew_benches::{level::Level, rays::Rays, swarm::Swarm};
use sinew_bvh::{BuildMethod, BuildSettings, DynamicTree, LeafId, NodeFormat, Tree, WideTree};
use sinew_jobs::Serial;
use sinew_math::Aabb;
use sinew_rayon::Rayon;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for level in Level::all()? {
        builds(&mut criterion, &level);
        rays(&mut criterion, &level, &Rays::new(&level)?);
    }
    moves(&mut criterion, "5000 boxes, all moving", 5000, 1);
    moves(&mut criterion, "100000 boxes, a tenth moving", 100_000, 10);
    moves(&mut criterion, "100000 boxes, 100 moving", 100_000, 1000);
    criterion.final_summary();
    Ok(())
}

fn build(level: &Level, options: BuildSettings) -> WideTree {
    WideTree::from_indexed(&level.vertices, &level.triangles, &options, &Serial).unwrap()
}

fn builds(criterion: &mut Criterion, level: &Level) {
    let mut group = criterion.benchmark_group(format!("{} build", level.name));
    group.throughput(Throughput::Elements(level.triangles.len() as u64));
    for method in [
        BuildMethod::BinnedSah,
        BuildMethod::Morton,
        BuildMethod::Insertion,
    ] {
        let options = BuildSettings::default().with_method(method);
        group.bench_function(format!("{method:?}"), |timer| {
            timer.iter(|| build(level, options));
        });
    }
    let (options, pool) = (BuildSettings::default(), Rayon::new(2).unwrap());
    group.bench_function("BinnedSah, two threads", |timer| {
        timer.iter(|| WideTree::from_indexed(&level.vertices, &level.triangles, &options, &pool));
    });
    let tree = build(level, options);
    group.bench_function("from bytes", |timer| {
        timer.iter(|| <WideTree<sinew_bvh::Triangle, _>>::from_bytes(tree.as_bytes()));
    });
}

fn rays(criterion: &mut Criterion, level: &Level, rays: &Rays) {
    for format in [NodeFormat::Float, NodeFormat::Quantized] {
        let tree = build(level, BuildSettings::default().with_node_format(format));
        let mut group = criterion.benchmark_group(format!("{} rays, {format:?}", level.name));
        for (name, rays) in [("camera", &rays.camera), ("diffuse", &rays.diffuse)] {
            let mut rays = rays.iter().cycle();
            group.bench_function(name, |timer| {
                timer.iter(|| rays.next().map(|ray| tree.cast_ray(ray)));
            });
        }
        let mut rays = rays.short.iter().cycle();
        group.bench_function("any hit", |timer| {
            timer.iter(|| rays.next().map(|ray| tree.any_hit(ray)));
        });
    }
}

fn moves(criterion: &mut Criterion, name: &str, count: usize, stride: usize) {
    let (mut swarm, mut tree) = (Swarm::new(count), DynamicTree::new());
    let insert = |(&bounds, value)| tree.insert(bounds, value).unwrap();
    let leaves: Vec<_> = swarm.boxes.iter().zip(0..).map(insert).collect();
    let mut step = || -> Vec<(LeafId, Aabb)> {
        let named = |(index, bounds)| (leaves[index as usize], bounds);
        swarm.step(stride).into_iter().map(named).collect()
    };

    let mut group = criterion.benchmark_group(name);
    group.bench_function("update", |timer| timer.iter(|| tree.set_bounds(&step())));
    let moved = step();
    tree.set_bounds(&moved).unwrap();
    group.bench_function("query each moved", |timer| {
        timer.iter(|| {
            for (_, bounds) in &moved {
                tree.query(bounds, |value, _| _ = black_box(value));
            }
        });
    });
    group.bench_function("all pairs", |timer| {
        timer.iter(|| tree.pairs(|a, b| _ = black_box((a, b))));
    });
    let mut snapshot = tree.clone();
    group.bench_function("snapshot", |timer| {
        timer.iter(|| snapshot.clone_from(&tree));
    });
}
