//! The pyramid and the pile.

use alloc::vec;

use sinew_math::{Pose, Random, Vec3};
use sinew_physics::{BodyKind, Primitive};

use super::{Piece, SHAPES, Scene};

/// The layers of the benchmark's pyramid, which has 1,240 cubes.
pub const PYRAMID_LAYERS: u32 = 15;
/// The bodies in the benchmark's pile.
pub const PILE_BODIES: u32 = 5_000;

fn block(kind: BodyKind, center: [f32; 3], half_extents: [f32; 3]) -> Piece {
    let shape = Primitive::Cuboid {
        half_extents: half_extents.into(),
    };
    Piece {
        kind,
        shape,
        pose: Pose::at(Vec3::from(center)),
    }
}

/// Its top is at height zero.
fn ground() -> Piece {
    block(BodyKind::Static, [0.0, -1.0, 0.0], [50.0, 1.0, 50.0])
}

/// A square pyramid of 2 m cubes that touch side to side, each layer half a metre above the last.
///
/// The top cube comes last. At rest its centre should be at `2 * layers - 1` metres.
pub fn pyramid(layers: u32) -> Scene {
    let mut pieces = vec![ground()];
    for layer in 0..layers {
        let side = layers - layer;
        let along = |index: u32| 2.0 * index as f32 - (side - 1) as f32;
        for index in 0..side * side {
            let center = [
                along(index % side),
                1.0 + 2.5 * layer as f32,
                along(index / side),
            ];
            pieces.push(block(BodyKind::Dynamic, center, [1.0; 3]));
        }
    }
    Scene {
        pieces,
        ..Scene::default()
    }
}

/// Boxes, spheres and capsules of about a metre, turned at random, in a column over a 26 m bin.
pub fn pile(bodies: u32) -> Scene {
    const SIDE: u32 = 14;
    const SPACING: f32 = 1.8;

    let wall = 0.5 * SPACING * (bodies / (SIDE * SIDE) + 2) as f32;
    let mut pieces = vec![ground()];
    for side in [-14.0, 14.0] {
        pieces.push(block(
            BodyKind::Static,
            [side, wall, 0.0],
            [1.0, wall, 15.0],
        ));
        pieces.push(block(
            BodyKind::Static,
            [0.0, wall, side],
            [15.0, wall, 1.0],
        ));
    }
    let mut random = Random::new(1);
    for index in 0..bodies {
        let cell = Vec3::new(
            (index % SIDE) as f32,
            (index / (SIDE * SIDE)) as f32,
            (index / SIDE % SIDE) as f32,
        );
        let center = (cell - Vec3::new(6.5, -0.6, 6.5)) * SPACING + random.in_cube(0.03);
        let shape = SHAPES[index as usize % SHAPES.len()];
        pieces.push(Piece {
            kind: BodyKind::Dynamic,
            shape,
            pose: Pose::new(center, random.rotation()),
        });
    }
    Scene {
        pieces,
        ..Scene::default()
    }
}
