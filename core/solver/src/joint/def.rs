//! The description of a joint, and the plain kinds that are made from it.

use serde::{Deserialize, Serialize};
use sinew_math::{Pose, Rotation, Transform, Vec3};

use super::{Axis, Drive, Freedom, Motor, Spring};

/// How two bodies are joined. Every kind of joint is a setting of this one.
///
/// Each body carries a frame. The joint's [`Coordinates`](crate::Coordinates) say where the second
/// frame is as the first sees it: three offsets, a *twist* about X, and a *swing* of that X toward
/// Y or Z. Each may be free, locked or limited, and have a spring and a motor. The default leaves
/// all of them free.
///
/// ```
/// use sinew_math::Vec3;
/// use sinew_solver::{Axis, JointDef};
///
/// // A door that is hung by its edge, opens a quarter turn, and closes itself.
/// let door = JointDef::hinge([Vec3::ZERO, Vec3::new(-0.5, 0.0, 0.0)], [Vec3::Y; 2])
///     .with_limits(0.0, 1.57)
///     .with_spring(0.0, 0.5, 1.0);
/// door.validate()?;
///
/// // A driven wheel on a suspension.
/// let wheel = JointDef::hinge([Vec3::new(0.9, -0.3, 1.4), Vec3::ZERO], [Vec3::X; 2])
///     .with_motor(30.0, 400.0)
///     .with_linear([
///         Axis::LOCKED,
///         Axis::limited(-0.2, 0.2).with_spring(0.0, 8.0, 0.7),
///         Axis::LOCKED,
///     ]);
/// wheel.validate()?;
/// # Ok::<(), sinew_solver::SolveError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct JointDef {
    /// The anchor and basis on each body, from the body's origin.
    pub frames: [Transform; 2],
    /// The offsets along the first frame's X, Y and Z.
    pub linear: [Axis; 3],
    /// The twist about X, and the swing about Y and about Z.
    ///
    /// The twist, or any axis when the other two are locked, can turn without end, and its limits
    /// may be several turns apart. A swing stays short of half a turn.
    pub angular: [Axis; 3],
    /// The distance between the anchors. It cannot be locked: limit it to one length.
    pub distance: Axis,
    /// Keeps the swing in an elliptic cone, with these half-angles about Y and about Z.
    pub swing_cone: Option<[f32; 2]>,
    /// Turns the joint toward a rotation.
    pub drive: Option<Drive>,
    /// The force, in newtons, above which the joint's owner should break it.
    pub break_force: Option<f32>,
    /// Likewise the torque, in newton metres.
    pub break_torque: Option<f32>,
    /// Whether the two bodies collide with each other.
    pub collide_connected: bool,
    /// The host's.
    pub user_data: u64,
}

/// Anchors are on the first body and on the second, each from its own origin and along its own
/// axes. So are the axes of a hinge or slider.
impl JointDef {
    /// Holds the anchors together, and the bodies' axes alike.
    pub fn fixed(anchors: [impl Into<Vec3>; 2]) -> Self {
        Self::ball(anchors).with_angular([Axis::LOCKED; 3])
    }

    /// Holds the anchors together, and lets the bodies turn.
    pub fn ball(anchors: [impl Into<Vec3>; 2]) -> Self {
        Self::free(anchors).with_linear([Axis::LOCKED; 3])
    }

    /// Holds the anchors together, and lets the bodies turn about one axis, which becomes each
    /// frame's X. Where the two axes are given alike, the angle is zero when the bodies are turned
    /// alike.
    pub fn hinge(anchors: [impl Into<Vec3>; 2], axes: [impl Into<Vec3>; 2]) -> Self {
        Self::ball(anchors)
            .with_axes(axes)
            .with_angular([Axis::FREE, Axis::LOCKED, Axis::LOCKED])
    }

    /// Lets the second anchor move along one axis, which becomes each frame's X. Nothing turns.
    pub fn slider(anchors: [impl Into<Vec3>; 2], axes: [impl Into<Vec3>; 2]) -> Self {
        Self::fixed(anchors)
            .with_axes(axes)
            .with_linear([Axis::FREE, Axis::LOCKED, Axis::LOCKED])
    }

    /// A rod: holds the anchors `length` apart.
    pub fn distance(anchors: [impl Into<Vec3>; 2], length: f32) -> Self {
        Self::free(anchors).with_distance(Axis::limited(length, length))
    }

    /// Holds the anchors at most `length` apart.
    pub fn rope(anchors: [impl Into<Vec3>; 2], length: f32) -> Self {
        Self::free(anchors).with_distance(Axis::limited(0.0, length))
    }

    /// Pulls or pushes the anchors toward `length` apart. See [`Spring`].
    pub fn spring(
        anchors: [impl Into<Vec3>; 2],
        length: f32,
        hertz: f32,
        damping_ratio: f32,
    ) -> Self {
        Self::free(anchors).with_distance(Axis::FREE.with_spring(length, hertz, damping_ratio))
    }

    fn free(anchors: [impl Into<Vec3>; 2]) -> Self {
        Self::default().with_frames(anchors.map(Transform::at))
    }

    /// Sets [`frames`](Self::frames).
    #[must_use]
    pub fn with_frames(self, frames: [Transform; 2]) -> Self {
        Self { frames, ..self }
    }

    /// Puts both frames at one place in the world, for bodies at these poses. Every coordinate is
    /// then zero.
    #[must_use]
    pub fn with_world_frame(self, frame: &Pose, bodies: [&Pose; 2]) -> Self {
        self.with_frames(bodies.map(|body| body.inverse_mul(frame)))
    }

    /// Turns each frame, the shortest way, from its body's X to an axis of any length. One of no
    /// length does not [`validate`](Self::validate).
    #[must_use]
    pub fn with_axes(mut self, axes: [impl Into<Vec3>; 2]) -> Self {
        for (frame, axis) in self.frames.iter_mut().zip(axes) {
            frame.rotation = match axis.into().try_normalize() {
                Some(axis) => Rotation::from_arc(Vec3::X, axis),
                None => [0.0; 4].into(),
            };
        }
        self
    }

    /// Sets [`linear`](Self::linear).
    #[must_use]
    pub fn with_linear(self, linear: [Axis; 3]) -> Self {
        Self { linear, ..self }
    }

    /// Sets [`angular`](Self::angular).
    #[must_use]
    pub fn with_angular(self, angular: [Axis; 3]) -> Self {
        Self { angular, ..self }
    }

    /// Sets [`distance`](#structfield.distance).
    #[must_use]
    pub fn with_distance(self, distance: Axis) -> Self {
        Self { distance, ..self }
    }

    /// The axis that a plain kind is about: the distance of a rod, rope or spring, the offset of a
    /// slider, and the twist of a hinge or ball. In general it is the distance if that is in use,
    /// or else the first angular axis that is not locked, or else the first such linear one.
    pub fn main_axis_mut(&mut self) -> &mut Axis {
        let mut axes = self.angular.iter_mut().chain(&mut self.linear);
        match axes.find(|axis| !axis.is_locked()) {
            Some(axis) if self.distance == Axis::FREE => axis,
            _ => &mut self.distance,
        }
    }

    /// Limits the [main axis](Self::main_axis_mut).
    #[must_use]
    pub fn with_limits(mut self, min: f32, max: f32) -> Self {
        self.main_axis_mut().freedom = Freedom::Limited { min, max };
        self
    }

    /// Puts a [`Spring`] on the [main axis](Self::main_axis_mut).
    #[must_use]
    pub fn with_spring(mut self, target: f32, hertz: f32, damping_ratio: f32) -> Self {
        self.main_axis_mut().spring = Some(Spring::new(target, hertz, damping_ratio));
        self
    }

    /// Puts a [`Motor`] on the [main axis](Self::main_axis_mut).
    #[must_use]
    pub fn with_motor(mut self, speed: f32, max_force: f32) -> Self {
        self.main_axis_mut().motor = Some(Motor::new(speed, max_force));
        self
    }

    /// Resists turning, about each axis that is not locked, with up to `max_torque`. It takes the
    /// place of those axes' motors. For friction in a slider, give it a motor with no speed.
    #[must_use]
    pub fn with_friction(mut self, max_torque: f32) -> Self {
        for axis in self.angular.iter_mut().filter(|axis| !axis.is_locked()) {
            axis.motor = Some(Motor::new(0.0, max_torque));
        }
        self
    }

    /// Limits the twist about X.
    #[must_use]
    pub fn with_twist_limits(mut self, min: f32, max: f32) -> Self {
        self.angular[0].freedom = Freedom::Limited { min, max };
        self
    }

    /// Sets [`swing_cone`](Self::swing_cone).
    #[must_use]
    pub fn with_swing_cone(self, about_y: f32, about_z: f32) -> Self {
        Self {
            swing_cone: Some([about_y, about_z]),
            ..self
        }
    }

    /// Sets [`drive`](Self::drive).
    #[must_use]
    pub fn with_drive(self, drive: Drive) -> Self {
        Self {
            drive: Some(drive),
            ..self
        }
    }

    /// Sets [`break_force`](Self::break_force).
    #[must_use]
    pub fn with_break_force(self, newtons: f32) -> Self {
        Self {
            break_force: Some(newtons),
            ..self
        }
    }

    /// Sets [`break_torque`](Self::break_torque).
    #[must_use]
    pub fn with_break_torque(self, newton_metres: f32) -> Self {
        Self {
            break_torque: Some(newton_metres),
            ..self
        }
    }

    /// Sets [`collide_connected`](Self::collide_connected).
    #[must_use]
    pub fn with_collide_connected(self, collide_connected: bool) -> Self {
        Self {
            collide_connected,
            ..self
        }
    }

    /// Sets [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
