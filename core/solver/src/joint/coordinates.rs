//! Where a joint stands.

use sinew_math::{Pose, Rotation, Transform, Vec3, sqrt};

use super::JointDef;

/// A joint's second frame, as its first sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coordinates {
    /// From the first anchor to the second, along the first frame's axes.
    pub offset: Vec3,
    /// The length of that.
    pub distance: f32,
    /// Radians about X, within half a turn of zero. It is a hinge's angle.
    pub twist: f32,
    /// The turn that takes the first X to the second, as radians about Y and about Z.
    pub swing: [f32; 2],
    /// The twist, and then the swing. It is what a [`Drive`](crate::Drive) aims.
    pub rotation: Rotation,
}

impl JointDef {
    /// Where the joint stands when its bodies are at these poses.
    pub fn coordinates(&self, first: &Pose, second: &Pose) -> Coordinates {
        let [a, b] = self.unit_frames();
        let relative = (*first * a).inverse_mul(&(*second * b));
        let [x, y, z, w] = relative.rotation.to_array();
        // With the second X pointing straight back, every twist is as good as another.
        let twist = if x * x + w * w > 1e-12 {
            Rotation::from([x, 0.0, 0.0, w]).normalize()
        } else {
            Rotation::IDENTITY
        };
        let swing = (Rotation::from([x, y, z, w]) * twist.inverse()).to_scaled_axis();
        Coordinates {
            offset: relative.translation,
            distance: sqrt(relative.translation.length_squared()),
            twist: twist.to_scaled_axis().x,
            swing: [swing.y, swing.z],
            rotation: relative.rotation,
        }
    }

    pub(super) fn unit_frames(&self) -> [Transform; 2] {
        self.frames.map(|frame| {
            Transform::new(
                frame.translation,
                frame.rotation.try_normalize().unwrap_or_default(),
            )
        })
    }
}
