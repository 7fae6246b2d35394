//! Ragdolls, and loose bodies, that fall on a mesh.

use core::f32::consts::{FRAC_PI_2, TAU};

use sinew_math::{Pose, Random, Rotation, Transform, Vec3};
use sinew_physics::{BodyKind, Primitive};

use super::{Level, Piece, SHAPES, Scene, Turning};

/// The ragdolls in the benchmark.
pub const RAGDOLLS: u32 = 160;
/// The bodies in the benchmark of mixed shapes.
pub const MIXED_BODIES: u32 = 2_000;

/// Cells of a metre along each side of the level: 12,800 triangles.
const CELLS: u32 = 80;

/// Low hills, in a bowl that nothing rolls out of.
fn height(x: f32, z: f32) -> f32 {
    let square = (x * x + z * z) / 1_600.0;
    0.6 * libm::sinf(0.55 * x) * libm::cosf(0.45 * z) + 12.0 * square * square
}

fn hills() -> Scene {
    let mut level = Level::default();
    for index in 0..(CELLS + 1) * (CELLS + 1) {
        let cell = [index % (CELLS + 1), index / (CELLS + 1)];
        let [x, z] = cell.map(|steps| steps as f32 - 0.5 * CELLS as f32);
        level.vertices.push(Vec3::new(x, height(x, z), z));
        if cell[0] < CELLS && cell[1] < CELLS {
            let next = index + CELLS + 1;
            level
                .triangles
                .extend([[index, next, index + 1], [index + 1, next, next + 1]]);
        }
    }
    Scene {
        level: Some(level),
        ..Scene::default()
    }
}

/// Boxes, spheres and capsules of about a metre, turned at random, in layers of 400 over hills.
pub fn mixed(bodies: u32) -> Scene {
    let (mut scene, mut random) = (hills(), Random::new(2));
    for index in 0..bodies {
        let [x, z] = [index % 20, index / 20 % 20].map(|steps| 2.2 * (steps as f32 - 9.5));
        let center = Vec3::new(x, 6.0 + 2.2 * (index / 400) as f32, z) + random.in_cube(0.2);
        scene.pieces.push(Piece {
            kind: BodyKind::Dynamic,
            shape: SHAPES[index as usize % SHAPES.len()],
            pose: Pose::new(center, random.rotation()),
        });
    }
    scene
}

/// Ragdolls of eleven capsules and ten limited joints, lying in sixteen columns over hills.
pub fn ragdolls(count: u32) -> Scene {
    let (mut scene, mut random) = (hills(), Random::new(3));
    for index in 0..count {
        let [x, z] = [index % 4, index / 4 % 4].map(|steps| 6.0 * (steps as f32 - 1.5));
        let center = Vec3::new(x, 1.5 + 0.7 * (index / 16) as f32, z) + random.in_cube(0.1);
        let facing = Rotation::from_axis_angle(Vec3::Y, random.range(0.0, TAU));
        let lying = facing * Rotation::from_axis_angle(Vec3::X, FRAC_PI_2);
        add_ragdoll(&mut scene, &Pose::new(center, lying));
    }
    scene
}

/// Adds one that stands along the Y of `pose`, faces its Z, and has its arms out.
fn add_ragdoll(scene: &mut Scene, pose: &Pose) {
    // A capsule that reaches from `start` to `end`, joined to its parent at `start`.
    let mut bone =
        |[start, end]: [[f32; 2]; 2], radius: f32, parent: Option<(usize, Turning, Vec3)>| {
            let [start, end] = [start, end].map(|[x, y]| Vec3::new(x, y, 0.0));
            let (index, length) = (scene.pieces.len(), start.distance(end));
            let along = Rotation::from_arc(Vec3::Y, (end - start) / length);
            scene.pieces.push(Piece {
                kind: BodyKind::Dynamic,
                shape: Primitive::Capsule {
                    radius,
                    half_height: 0.5 * length - radius,
                },
                pose: *pose * Transform::new(0.5 * (start + end), along),
            });
            if let Some((parent, turning, axis)) = parent {
                let frame = Transform::new(start, Rotation::from_arc(Vec3::X, axis));
                scene.tie([parent, index], &(*pose * frame), turning);
            }
            index
        };
    let pelvis = bone([[-0.18, 0.0], [0.18, 0.0]], 0.12, None);
    let chest = bone(
        [[0.0, 0.1], [0.0, 0.58]],
        0.15,
        Some((pelvis, Turning::Socket(0.6, 0.5), Vec3::Y)),
    );
    bone(
        [[0.0, 0.58], [0.0, 0.85]],
        0.1,
        Some((chest, Turning::Socket(0.7, 0.9), Vec3::Y)),
    );
    for side in [-1.0, 1.0] {
        let [shoulder, elbow, hand] = [0.17, 0.48, 0.85].map(|x| [side * x, 0.48]);
        let arm = bone(
            [shoulder, elbow],
            0.06,
            Some((chest, Turning::Socket(1.4, 0.8), Vec3::X * side)),
        );
        bone(
            [elbow, hand],
            0.05,
            Some((arm, Turning::Hinge(0.0, 2.4), Vec3::Y * -side)),
        );
        let [hip, knee, foot] = [-0.06, -0.5, -0.97].map(|y| [side * 0.11, y]);
        let thigh = bone(
            [hip, knee],
            0.08,
            Some((pelvis, Turning::Socket(1.1, 0.5), -Vec3::Y)),
        );
        bone(
            [knee, foot],
            0.06,
            Some((thigh, Turning::Hinge(0.0, 2.4), Vec3::X)),
        );
    }
}
