//! Bodies.

mod def;
mod mass;

use serde::{Deserialize, Serialize};
use sinew_collide::ShapeView;
use sinew_math::glam::DMat3;
use sinew_math::{DVec3, Mat3, Pose, Rotation, Vec3};
use sinew_solver::{ColorSet, Locks};
use sinew_state::Handle;

pub use def::BodyDef;
pub use mass::MassOverride;
pub(crate) use mass::{Mass, Part, Size};

use crate::Error;
use crate::limits::{MAX_COORDINATE, MAX_SIZE, check_range};
use crate::state::Slot;

/// Names a body. It goes stale when the body is removed.
pub type BodyId = Handle<Body>;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyKind {
    /// Gravity, forces, contacts and joints.
    #[default]
    Dynamic,
    /// The velocity or target that it is given, and nothing else. It pushes dynamic bodies aside.
    Kinematic,
    /// Nothing.
    Static,
}

impl BodyKind {
    /// Whether a body of this kind can carry a shape.
    pub(crate) fn check_shape(self, shape: &ShapeView<'_>) -> Result<(), Error> {
        let dynamic = self == Self::Dynamic;
        if dynamic && !shape.can_move() {
            return Err(Error::ImmovableShape);
        }
        // A mesh or a heightfield may carry a far origin, but a body's inertia cannot.
        let most = if dynamic {
            4.0 * f64::from(MAX_SIZE)
        } else {
            2.0 * MAX_COORDINATE
        };
        check_range(
            "a shape's reach from its collider's origin",
            shape.outer_radius(),
            0.0,
            most,
        )
    }
}

/// A body in a world, to read. Change it through the [`World`](crate::World).
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Body {
    pub(crate) pose: Pose,
    pub(crate) velocity: Vec3,
    pub(crate) angular_velocity: Vec3,
    pub(crate) mass: Mass,
    pub(crate) size: Size,
    pub(crate) linear_damping: f32,
    pub(crate) angular_damping: f32,
    pub(crate) gravity_scale: f32,
    /// What the host has applied since the last step, at and about the centre of mass.
    pub(crate) force: Vec3,
    pub(crate) torque: Vec3,
    /// Seconds for which it has been at rest.
    pub(crate) rest: f32,
    pub(crate) kind: BodyKind,
    pub(crate) awake: bool,
    pub(crate) gyroscopic: bool,
    pub(crate) bullet: bool,
    pub(crate) can_sleep: bool,
    pub(crate) locks: Locks,
    pub(crate) id: BodyId,
    /// Its place among the state's targets.
    pub(crate) target: Slot,
    pub(crate) first_collider: Slot,
    pub(crate) last_collider: Slot,
    /// The index that its next collider will get.
    pub(crate) next_collider: u32,
    /// The head of its list of joints.
    pub(crate) first_joint: Slot,
    pub(crate) mass_override: Slot,
    pub(crate) colors: ColorSet,
    pub(crate) joint_colors: ColorSet,
    pub(crate) user_data: u64,
}

impl Body {
    /// From a checked description: a body that is asleep, and has no collider yet.
    pub(crate) fn new(id: BodyId, def: &BodyDef, mass: Mass) -> Self {
        let parts = def.colliders.iter().map(Part::of_def);
        let mut body = Self {
            pose: Pose::new(
                def.pose.position,
                def.pose.rotation.try_normalize().unwrap_or_default(),
            ),
            velocity: def.velocity,
            angular_velocity: def.angular_velocity,
            mass,
            size: if def.kind == BodyKind::Static {
                Size::NONE
            } else {
                Size::of(parts, mass.center)
            },
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            gravity_scale: def.gravity_scale,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            rest: 0.0,
            kind: def.kind,
            awake: false,
            gyroscopic: def.gyroscopic,
            bullet: def.bullet,
            can_sleep: def.can_sleep,
            locks: def.locks,
            id,
            target: Slot::NONE,
            first_collider: Slot::NONE,
            last_collider: Slot::NONE,
            next_collider: def.colliders.len() as u32,
            first_joint: Slot::NONE,
            mass_override: Slot::NONE,
            colors: ColorSet::EMPTY,
            joint_colors: ColorSet::EMPTY,
            user_data: def.user_data,
        };
        body.obey_locks();
        body
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.kind
    }

    /// Where its origin is, and how it is turned.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Where its origin is.
    pub fn position(&self) -> DVec3 {
        self.pose.position
    }

    /// How it is turned.
    pub fn rotation(&self) -> Rotation {
        self.pose.rotation
    }

    /// Where its centre of mass is. For a static or kinematic body, that is its origin.
    pub fn center_of_mass(&self) -> DVec3 {
        self.pose.to_world(self.mass.center)
    }

    /// The velocity of its centre of mass.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Radians a second, about the world's axes.
    pub fn angular_velocity(&self) -> Vec3 {
        self.angular_velocity
    }

    /// The velocity of its point that is at `position`.
    pub fn velocity_at(&self, position: impl Into<DVec3>) -> Vec3 {
        self.velocity
            + self
                .angular_velocity
                .cross((position.into() - self.center_of_mass()).as_vec3())
    }

    /// Kilograms, if it is dynamic.
    pub fn mass(&self) -> Option<f32> {
        self.is_dynamic().then(|| 1.0 / self.mass.inverse)
    }

    /// Its inertia about its centre of mass, along its own axes, if it is dynamic.
    pub fn inertia(&self) -> Option<Mat3> {
        self.is_dynamic()
            .then(|| self.mass.inertia.tensor().as_mat3())
    }

    /// The rate at which its velocity decays, per second.
    pub fn linear_damping(&self) -> f32 {
        self.linear_damping
    }

    /// The rate at which its angular velocity decays, per second.
    pub fn angular_damping(&self) -> f32 {
        self.angular_damping
    }

    /// How much of the world's gravity it feels.
    pub fn gravity_scale(&self) -> f32 {
        self.gravity_scale
    }

    /// The world's axes along and about which it cannot move.
    pub fn locks(&self) -> Locks {
        self.locks
    }

    /// Whether it is swept against moving bodies too.
    pub fn is_bullet(&self) -> bool {
        self.bullet
    }

    /// Whether steps pass it by. So they do a static body, and a kinematic one with no velocity.
    pub fn is_asleep(&self) -> bool {
        !self.awake
    }

    /// The host's own.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    /// The angular velocity that each unit of angular impulse gives it, along the world's axes.
    pub(crate) fn inverse_inertia(&self) -> DMat3 {
        if !self.is_dynamic() {
            return DMat3::ZERO;
        }
        let mut inverse = self
            .mass
            .inertia
            .inverse_tensor(self.pose.rotation)
            .as_dmat3();
        // A lock answers with whatever torque keeps its axis still.
        for axis in (0..3).filter(|&axis| self.locks.angular[axis]) {
            let column = inverse.col(axis);
            if column[axis] > 0.0 {
                let share = column / column[axis];
                inverse -= DMat3::from_cols(column * share.x, column * share.y, column * share.z);
            }
        }
        inverse
    }

    /// Takes from a dynamic body the velocity that its locks forbid.
    pub(crate) fn obey_locks(&mut self) {
        if self.is_dynamic() {
            self.velocity = Vec3::select(self.locks.linear.into(), Vec3::ZERO, self.velocity);
            self.angular_velocity =
                Vec3::select(self.locks.angular.into(), Vec3::ZERO, self.angular_velocity);
        }
    }

    #[inline]
    pub(crate) fn has_velocity(&self) -> bool {
        self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO
    }
}
