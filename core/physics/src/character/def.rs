//! The description of a character, and what the host asks of one.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_state::setters;

use crate::limits::{
    MAX_ACCELERATION, MAX_ANGULAR_SPEED, MAX_FORCE, MAX_MASS, MAX_SPEED, check_gravity_scale,
    check_length, check_range,
};
use crate::{Error, Filter, Material};

/// One sphere of a character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ball {
    /// From the character's origin, along its own axes.
    pub center: Vec3,
    /// Metres.
    pub radius: f32,
}

impl Ball {
    /// A sphere from its parts.
    pub fn new(center: impl Into<Vec3>, radius: f32) -> Self {
        Self {
            center: center.into(),
            radius,
        }
    }
}

/// What a character is shaped like while it stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum CharacterShape {
    /// An upright capsule, whose lowest point is the character's origin.
    Capsule {
        /// Metres.
        radius: f32,
        /// From end to end: at least twice the radius.
        height: f32,
    },
    /// From one to [`MAX_CHARACTER_SPHERES`](crate::limits::MAX_CHARACTER_SPHERES) spheres. The
    /// lowest is its foot.
    Spheres(Vec<Ball>),
}

/// How a character moves. The defaults suit a person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Movement {
    /// What it weighs on the ground and what resists a blow: 80 kg.
    pub mass: f32,
    /// The gap that it keeps from everything, the ground included: 0.01 m.
    pub skin: f32,
    /// The highest step that it walks up: 0.35 m.
    pub step_height: f32,
    /// The steepest slope that it stands on: 0.8 radians, which is about 46 degrees.
    pub max_slope: f32,
    /// The deepest drop that it follows without leaving the ground: 0.35 m.
    pub snap_distance: f32,
    /// How fast it takes on the wished velocity on the ground, and so brakes too: 50 m/s².
    pub acceleration: f32,
    /// The same in the air: 10 m/s².
    pub air_acceleration: f32,
    /// How much of the world's gravity it feels: 1.
    pub gravity_scale: f32,
    /// The speed at which it falls no faster: 55 m/s.
    pub max_fall_speed: f32,
    /// The most force with which it pushes a body: 500 N. It also shoves characters that have less.
    pub push_force: f32,
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            mass: 80.0,
            skin: 0.01,
            step_height: 0.35,
            max_slope: 0.8,
            snap_distance: 0.35,
            acceleration: 50.0,
            air_acceleration: 10.0,
            gravity_scale: 1.0,
            max_fall_speed: 55.0,
            push_force: 500.0,
        }
    }
}

impl Movement {
    setters! {
        with_mass => mass: f32,
        with_skin => skin: f32,
        with_step_height => step_height: f32,
        with_max_slope => max_slope: f32,
        with_snap_distance => snap_distance: f32,
        with_acceleration => acceleration: f32,
        with_air_acceleration => air_acceleration: f32,
        with_gravity_scale => gravity_scale: f32,
        with_max_fall_speed => max_fall_speed: f32,
        with_push_force => push_force: f32,
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_gravity_scale(self.gravity_scale)?;
        [
            ("a character's mass", self.mass, 1e-3, MAX_MASS),
            ("skin", self.skin, 1e-3, 1.0),
            ("step_height", self.step_height, 0.0, 100.0),
            ("max_slope", self.max_slope, 0.01, 1.5),
            ("snap_distance", self.snap_distance, 0.0, 100.0),
            ("acceleration", self.acceleration, 0.0, MAX_ACCELERATION),
            (
                "air_acceleration",
                self.air_acceleration,
                0.0,
                MAX_ACCELERATION,
            ),
            ("max_fall_speed", self.max_fall_speed, 0.0, MAX_SPEED),
            ("push_force", self.push_force, 0.0, MAX_FORCE),
        ]
        .into_iter()
        .try_for_each(|(name, value, least, most)| check_range(name, value, least, most))
    }
}

/// What the host wants a character to do. It holds until it is replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CharacterInput {
    /// Over the ground, along the world's axes. The part along the character's up is ignored.
    pub velocity: Vec3,
    /// Radians a second about its up. Positive is to the left.
    pub turn: f32,
    /// Unless this is zero, it leaves the ground at this speed in any step that it begins there.
    pub jump: f32,
    /// Whether to crouch. It stands again only where there is headroom.
    pub crouch: bool,
}

impl CharacterInput {
    /// The wish to go at this velocity, and nothing else.
    pub fn walk(velocity: impl Into<Vec3>) -> Self {
        Self::default().with_velocity(velocity)
    }

    setters! {
        with_velocity => velocity: impl Into<Vec3>,
        with_turn => turn: f32,
        with_jump => jump: f32,
        with_crouch => crouch: bool,
    }

    /// Checks it, as a world does.
    ///
    /// # Errors
    ///
    /// If a value is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check_length("a character's speed", self.velocity, MAX_SPEED)?;
        check_range(
            "a character's turn",
            self.turn,
            -MAX_ANGULAR_SPEED,
            MAX_ANGULAR_SPEED,
        )?;
        check_range("the speed of a jump", self.jump, 0.0, MAX_SPEED)
    }
}

/// A character to add. It is checked when it is added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CharacterDef {
    /// Where its origin is. Its own Y axis is its up.
    pub pose: Pose,
    /// By default a capsule of radius 0.3 m and height 1.8 m.
    pub shape: CharacterShape,
    /// How far its top comes down when it crouches, as far as its shape allows: 0.6 m.
    pub crouch_depth: f32,
    /// How it moves.
    pub movement: Movement,
    /// What it is first asked to do.
    pub input: CharacterInput,
    /// Which colliders it meets.
    pub filter: Filter,
    /// Its surface, for what strikes it.
    pub material: Material,
    /// Whether [`Hooks::filter_pair`](crate::Hooks::filter_pair) is asked about all that it meets.
    pub hooked: bool,
    /// The host's own, which its body gets.
    pub user_data: u64,
}

impl Default for CharacterDef {
    fn default() -> Self {
        Self::capsule(0.3, 1.8)
    }
}

impl CharacterDef {
    /// A character of this shape, at the origin.
    pub fn new(shape: CharacterShape) -> Self {
        Self {
            pose: Pose::IDENTITY,
            shape,
            crouch_depth: 0.6,
            movement: Movement::default(),
            input: CharacterInput::default(),
            filter: Filter::default(),
            material: Material::default(),
            hooked: false,
            user_data: 0,
        }
    }

    /// A [`CharacterShape::Capsule`].
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(CharacterShape::Capsule { radius, height })
    }

    /// A [`CharacterShape::Spheres`].
    pub fn spheres(spheres: impl Into<Vec<Ball>>) -> Self {
        Self::new(CharacterShape::Spheres(spheres.into()))
    }

    /// Sets the position of [`pose`](Self::pose).
    #[must_use]
    pub fn with_position(mut self, position: impl Into<DVec3>) -> Self {
        self.pose.position = position.into();
        self
    }

    /// Sets the rotation of [`pose`](Self::pose).
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Rotation>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    setters! {
        with_pose => pose: Pose,
        with_crouch_depth => crouch_depth: f32,
        with_movement => movement: Movement,
        with_input => input: CharacterInput,
        with_filter => filter: Filter,
        with_material => material: Material,
        with_user_data => user_data: u64,
    }

    /// Sets [`hooked`](Self::hooked).
    #[must_use]
    pub fn with_hooked(self, hooked: bool) -> Self {
        Self { hooked, ..self }
    }
}
