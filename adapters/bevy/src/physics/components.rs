//! The components that describe bodies, colliders, joints and characters.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use sinew_physics::{BodyKind, CharacterDef, CharacterInput, ColliderDef, JointDef};
use sinew_physics::{Locks, MassOverride};

use crate::convert::to_vector;

/// A body. Its shapes are the [`Collider`]s of this entity and of its descendants.
///
/// Writing its `Transform` puts it there. A kinematic one goes there in the next step, and pushes and
/// carries what it touches, unless it is [teleported](crate::Physics::teleport) or that is out of a step's
/// reach. It then stops, whatever its [`Velocity`] was. One that is teleported keeps that.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Velocity)]
#[non_exhaustive]
pub struct RigidBody {
    /// What moves it.
    pub kind: BodyKind,
    /// The rate at which its velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which its angular velocity decays, per second.
    pub angular_damping: f32,
    /// How much of the world's gravity it feels: 1 by default.
    pub gravity_scale: f32,
    /// The world's axes along and about which it cannot move.
    pub locks: Locks,
    /// Whether it tumbles as a free body that is not round does. By default it does.
    pub gyroscopic: bool,
    /// Whether it is swept against dynamic bodies, and not only against the others.
    pub bullet: bool,
    /// Whether it may fall asleep. By default it may.
    pub can_sleep: bool,
    /// What to use in place of the mass that its colliders give it.
    pub mass: MassOverride,
}

impl Default for RigidBody {
    fn default() -> Self {
        Self::dynamic()
    }
}

impl RigidBody {
    /// A body of this kind.
    pub fn new(kind: BodyKind) -> Self {
        let def = sinew_physics::BodyDef::new(kind);
        Self {
            kind,
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            gravity_scale: def.gravity_scale,
            locks: def.locks,
            gyroscopic: def.gyroscopic,
            bullet: def.bullet,
            can_sleep: def.can_sleep,
            mass: def.mass,
        }
    }

    /// One that gravity, forces, contacts and joints move.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// One that its `Transform` or its [`Velocity`] moves, and that nothing stops.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// One that nothing moves. A collider with no body needs none, but a joint does.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    setters! {
        with_linear_damping => linear_damping: f32,
        with_angular_damping => angular_damping: f32,
        with_gravity_scale => gravity_scale: f32,
        with_locks => locks: Locks,
        with_gyroscopic => gyroscopic: bool,
        with_bullet => bullet: bool,
        with_can_sleep => can_sleep: bool,
    }

    /// Sets [`mass`](Self::mass), from a [`MassOverride`] or from kilograms.
    #[must_use]
    pub fn with_mass(mut self, mass: impl Into<MassOverride>) -> Self {
        self.mass = mass.into();
        self
    }
}

/// How fast a body or a character goes, along the world's axes. Each step writes it, and so may you.
/// A static body takes no notice of it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// That of its centre of mass.
    pub linear: Vec3,
    /// Radians a second. A character turns by its [`CharacterControl`] instead.
    pub angular: Vec3,
}

impl Velocity {
    /// A velocity with no turning.
    pub const fn linear(linear: Vec3) -> Self {
        let angular = Vec3::ZERO;
        Self { linear, angular }
    }
}

/// A shape on the body of this entity, or else on that of its nearest ancestor that has one. With no
/// such body it is static. It follows its `Transform`, scale included.
///
/// The description's `user_data` is the plugin's to set.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Collider(pub ColliderDef);

impl Collider {
    /// A collider from a description, or from a bare [`Shape`](sinew_physics::Shape).
    pub fn new(def: impl Into<ColliderDef>) -> Self {
        Self(def.into())
    }
}

/// A joint, on any entity. It acts while both of its ends have bodies, and is removed if it breaks.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The entities whose bodies it joins.
    #[entities]
    pub bodies: [Entity; 2],
    /// How it joins them. Its anchors are in metres, whatever the entities' scales, and its `user_data`
    /// is the plugin's to set.
    pub def: JointDef,
}

impl Joint {
    /// A joint from its parts.
    pub const fn new(bodies: [Entity; 2], def: JointDef) -> Self {
        Self { bodies, def }
    }
}

/// A character, which walks as its [`CharacterControl`] says. It takes the place of any [`RigidBody`].
/// It is not scaled, and the only colliders that it can have are sensors.
///
/// The description's `pose`, `input` and `user_data` are the plugin's to set. A change to anything but its
/// `movement` makes the character anew.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, Velocity, CharacterControl, CharacterStatus)]
pub struct Character(pub CharacterDef);

/// What a [`Character`] is to do. It holds until it is changed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterControl {
    /// Over the ground, along the world's axes.
    pub velocity: Vec3,
    /// Radians a second about its up. Positive is to the left.
    pub turn: f32,
    /// Unless this is zero, it leaves the ground at this speed in any step that it begins there.
    pub jump: f32,
    /// Whether to crouch. It stands again only where there is headroom.
    pub crouch: bool,
}

impl CharacterControl {
    /// The wish to go at this velocity, and nothing else.
    pub fn walk(velocity: Vec3) -> Self {
        Self::default().with_velocity(velocity)
    }

    setters! {
        with_velocity => velocity: Vec3,
        with_turn => turn: f32,
        with_jump => jump: f32,
        with_crouch => crouch: bool,
    }

    pub(crate) fn to_input(self) -> CharacterInput {
        CharacterInput::walk(to_vector(self.velocity))
            .with_turn(self.turn)
            .with_jump(self.jump)
            .with_crouch(self.crouch)
    }
}

/// How the last step left a [`Character`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterStatus {
    /// What it stands on. A slope that is too steep is no ground.
    pub ground: Option<Ground>,
    /// Its velocity over its ground: what a walk is animated by.
    pub own_velocity: Vec3,
    /// Seconds since it last stood on ground.
    pub air_time: f32,
    /// Whether it is crouched, by its wish or for lack of headroom.
    pub is_crouched: bool,
    /// Whether it was left no room, as between a piston and a wall.
    pub is_crushed: bool,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The collider and its body.
    pub party: crate::Party,
    /// The unit vector out of it.
    pub normal: Vec3,
    /// Its material there.
    pub material: sinew_physics::Material,
}

/// Has a body's `Transform` show its last step, and not a pose between its last two.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoInterpolation;
