//! Works out the hashes that every target, SIMD level, profile and thread count must agree on.

mod behavior;
mod fluid;
mod game;
mod link;
mod nav;
mod physics;
mod planning;
mod replicate;

use std::error::Error;

use sinew_bvh::{BuildMethod, BuildSettings, Sphere, Tree, Triangle, WideTree};
use sinew_jobs::Jobs;
use sinew_math::{Aabb, Random, Ray, SimdLevel};
use sinew_physics::World;
use sinew_samples::{STEP, Sample, benchmark};
use sinew_state::StateHasher;

use physics::play;

/// The name and hash of each check: every sample, small forms of the benchmarks that are not
/// samples, the trees, and then the other parts.
///
/// # Errors
///
/// If anything is refused, which nothing should be.
pub fn hashes(
    level: SimdLevel,
    jobs: &dyn Jobs,
) -> Result<Vec<(&'static str, u64)>, Box<dyn Error>> {
    let samples = Sample::ALL.iter().map(|sample| {
        let step = |world: &mut World| sample.step(world, jobs);
        Ok((sample.name(), play(sample.build()?, step, level)?))
    });
    let benchmarks = [
        ("small net", benchmark::net(12)),
        ("few ragdolls", benchmark::ragdolls(20)),
        ("few mixed", benchmark::mixed(150)),
    ];
    let benchmarks = benchmarks.iter().map(|(name, scene)| {
        let step = |world: &mut World| world.step_with(STEP, jobs);
        Ok((*name, play(benchmark::world(scene)?, step, level)?))
    });
    samples
        .chain(benchmarks)
        .chain([trees(level, jobs).map(|hash| ("trees", hash))])
        .chain([behavior::hash()
            .map(|hash| ("behavior", hash))
            .map_err(Into::into)])
        .chain([link::hash().map(|hash| ("link", hash))])
        .chain([fluid::smoke(level, jobs).map(|hash| ("smoke", hash))])
        .chain([fluid::matter(level, jobs).map(|hash| ("matter", hash))])
        .chain([nav::hash(jobs)
            .map(|hash| ("nav", hash))
            .map_err(Into::into)])
        .chain([replicate::hash().map(|hash| ("replicate", hash))])
        .chain([game::hash(jobs).map(|hash| ("game", hash))])
        .chain([planning::hash()
            .map(|hash| ("planning", hash))
            .map_err(Into::into)])
        .collect()
}

/// Builds a soup of triangles by each method, and puts each kind of query to it.
fn trees(level: SimdLevel, jobs: &dyn Jobs) -> Result<u64, Box<dyn Error>> {
    let (mut hasher, mut random) = (StateHasher::new(), Random::new(2));
    let triangle = |_| {
        let center = random.in_cube(30.0);
        Triangle {
            vertices: [(); 3].map(|()| center + random.in_cube(2.0)),
        }
    };
    let soup: Vec<_> = (0..20_000).map(triangle).collect();
    for method in [
        BuildMethod::Morton,
        BuildMethod::BinnedSah,
        BuildMethod::Insertion,
    ] {
        let tree = WideTree::build(
            &soup,
            &BuildSettings::default()
                .with_method(method)
                .with_simd_level(level),
            jobs,
        )?;
        tree.as_bytes().iter().for_each(|&byte| hasher.write(byte));
        for _ in 0..2_000 {
            let (point, direction) = (random.in_cube(35.0), random.direction());
            let ray = tree.cast_ray(&Ray::new(point, direction))?;
            let sweep = tree.cast_box(&Aabb::from_center(point, [0.2; 3]), direction * 5.0)?;
            let nearest = tree
                .nearest_point(point, 9.0)?
                .map(|near| (near.index, near.distance));
            for (index, distance) in [ray, sweep]
                .into_iter()
                .flatten()
                .map(|hit| (hit.index, hit.distance))
                .chain(nearest)
            {
                hasher.write(index);
                hasher.write_f32s(&[distance]);
            }
            let mut near = Vec::new();
            tree.collect(&Sphere::new(point, 2.0)?, &mut near);
            for index in near {
                hasher.write(index);
            }
        }
    }
    Ok(hasher.finish())
}

/// The hash with this index, or zero past the last: all that a bare wasm module can hand over.
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "the export's name is this module's only one")]
#[unsafe(no_mangle)]
extern "C" fn same_bits_hash(index: usize) -> u64 {
    static HASHES: std::sync::LazyLock<Vec<(&str, u64)>> =
        std::sync::LazyLock::new(|| hashes(SimdLevel::best(), &sinew_jobs::Serial).unwrap());
    HASHES.get(index).map_or(0, |&(_, hash)| hash)
}
