//! A net of balls.

use sinew_math::{DVec3, Pose};
use sinew_physics::{BodyKind, Primitive};

use super::{Piece, Scene, Turning};

/// The balls along each side of the benchmark's net, which has 19,701 joints.
pub const NET_SIDE: u32 = 100;

/// A level square of balls a metre apart, each joined halfway to its neighbours by ball joints. One
/// edge is static, and the rest swings down from it.
pub fn net(side: u32) -> Scene {
    let mut scene = Scene::default();
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let (index, center) = (
            scene.pieces.len(),
            DVec3::new(column.into(), 0.0, row.into()),
        );
        scene.pieces.push(Piece {
            kind: if row == 0 {
                BodyKind::Static
            } else {
                BodyKind::Dynamic
            },
            shape: Primitive::Sphere { radius: 0.4 },
            pose: Pose::at(center),
        });
        if row > 0 {
            scene.tie(
                [index - side as usize, index],
                &Pose::at(center - 0.5 * DVec3::Z),
                Turning::Ball,
            );
            if column > 0 {
                scene.tie(
                    [index - 1, index],
                    &Pose::at(center - 0.5 * DVec3::X),
                    Turning::Ball,
                );
            }
        }
    }
    scene
}
