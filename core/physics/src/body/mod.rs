//! Bodies and their colliders.

mod collider;
mod def;
mod mass;

use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_solver::ColorSet;
use sinew_state::Handle;

pub use collider::ColliderView;
pub(crate) use collider::{Collider, StoredShape};
pub use def::{BodyDef, ColliderDef};
use mass::{Mass, Size};

use crate::Error;
use crate::limits::unit_rotation;
use crate::state::Slot;

/// Names a body. It goes stale when the body is removed.
pub type BodyId = Handle<Body>;

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BodyKind {
    /// Gravity and contacts.
    #[default]
    Dynamic,
    /// The velocity that it is given, and nothing else. It pushes dynamic bodies aside.
    Kinematic,
    /// Nothing.
    Static,
}

/// A body in a world, to read. Change it through the [`World`](crate::World).
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub(crate) pose: Pose,
    pub(crate) velocity: Vec3,
    pub(crate) angular_velocity: Vec3,
    pub(crate) mass: Mass,
    pub(crate) size: Size,
    pub(crate) linear_damping: f32,
    pub(crate) angular_damping: f32,
    /// Seconds for which it has been at rest.
    pub(crate) rest: f32,
    pub(crate) kind: BodyKind,
    pub(crate) awake: bool,
    pub(crate) first_collider: Slot,
    /// The head of its list of pairs.
    pub(crate) first_edge: Slot,
    pub(crate) colors: ColorSet,
    pub(crate) id: BodyId,
    pub(crate) user_data: u64,
}

impl Body {
    /// Checks a description, and makes of it a body that is asleep and has no collider yet.
    pub(crate) fn new(id: BodyId, def: &BodyDef) -> Result<Self, Error> {
        def.validate()?;
        let dynamic = def.kind == BodyKind::Dynamic;
        let mass = if dynamic {
            Mass::of(&def.colliders)?
        } else {
            Mass::IMMOVABLE
        };
        Ok(Self {
            pose: Pose::new(def.pose.position, unit_rotation(def.pose.rotation)?),
            velocity: def.velocity,
            angular_velocity: def.angular_velocity,
            mass,
            size: Size::of(&def.colliders, mass.center),
            linear_damping: if dynamic { def.linear_damping } else { 0.0 },
            angular_damping: if dynamic { def.angular_damping } else { 0.0 },
            rest: 0.0,
            kind: def.kind,
            awake: false,
            first_collider: Slot::NONE,
            first_edge: Slot::NONE,
            colors: ColorSet::EMPTY,
            id,
            user_data: def.user_data,
        })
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

    /// Kilograms, if it is dynamic.
    pub fn mass(&self) -> Option<f32> {
        self.is_dynamic().then(|| 1.0 / self.mass.inverse)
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

    #[inline]
    pub(crate) fn has_velocity(&self) -> bool {
        self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO
    }
}
