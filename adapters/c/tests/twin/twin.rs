//! Makes the calls of `../c` and `../cpp` through the Rust API, and prints the hashes that those must.

mod agents;
mod fluids;
mod network;
mod physics;
mod sound;

use sinew_bvh::{BuildMethod, BuildSettings, NodeFormat, Tree, WideTree};
use sinew_jobs::Serial;
use sinew_math::Ray;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const STEP: f32 = 1.0 / 60.0;
#[rustfmt::skip]
const CUBE: ([[f32; 3]; 8], [[u32; 3]; 12]) = (
    [
        [-1.0, -1.0, -1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [1.0, 1.0, -1.0],
        [-1.0, -1.0, 1.0], [1.0, -1.0, 1.0], [-1.0, 1.0, 1.0], [1.0, 1.0, 1.0],
    ],
    [
        [0, 2, 1], [1, 2, 3], [4, 5, 6], [5, 7, 6], [0, 1, 4], [1, 5, 4],
        [2, 6, 3], [3, 6, 7], [0, 4, 2], [2, 4, 6], [1, 3, 5], [3, 7, 5],
    ],
);
#[rustfmt::skip]
const GROUND: ([[f32; 3]; 4], [[u32; 3]; 2]) = (
    [[-10.0, 0.0, -10.0], [-10.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, -10.0]],
    [[0, 1, 2], [0, 2, 3]],
);

/// FNV-1a, from `hash`.
fn fold<T: bytemuck::Pod>(hash: u64, values: &[T]) -> u64 {
    let add = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytemuck::cast_slice(values).iter().fold(hash, add)
}

fn rays() -> Result<u64> {
    let settings = BuildSettings::default()
        .with_method(BuildMethod::Morton)
        .with_leaf_size(2)
        .with_node_format(NodeFormat::Quantized);
    let tree = WideTree::from_indexed(&CUBE.0, &CUBE.1, &settings, &Serial)?;
    let mut hash = fold(0, tree.as_bytes());
    for place in 0..16 {
        let ray = Ray::new([0.25, 5.0, 0.125], [place as f32 / 32.0, -1.0, 0.0625]);
        let hit = tree.cast_ray(&ray.with_max_distance(9.0))?;
        hash = fold(
            hash,
            &hit.map_or([0; 2], |it| [it.index, it.distance.to_bits()]),
        );
    }
    Ok(hash)
}

fn main() -> Result {
    for (name, hash) in [
        ("rays", rays()?),
        ("physics", physics::scene()?),
        ("behavior", agents::behavior()?),
        ("navmesh", agents::navmesh()?),
        ("crowd", agents::crowd()?),
        ("grid", agents::grid()?),
        ("smoke", fluids::smoke()?),
        ("matter", fluids::matter()?),
        ("audio", sound::audio()?),
        ("acoustics", sound::acoustics()?),
        ("link", network::link()?),
        ("replication", network::replication()?),
        ("pile", physics::pile()?),
    ] {
        println!("{name} {hash:016x}");
    }
    Ok(())
}
