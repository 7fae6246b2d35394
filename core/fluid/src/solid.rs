//! Solids: the obstacles of smoke, and the colliders of matter.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, Rotation, Vec3, clamp};
use sinew_state::{id, setters};

use crate::error::{check_pose, check_range, check_vector};
use crate::{Error, MAX_COORDINATE, MAX_SPEED};

id!(
    /// Names a [`Solid`].
    SolidId,
    Solid
);

/// Something that a fluid cannot enter. Each step moves it on by its velocities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Solid {
    /// Where its shape is. It turns about this position.
    pub pose: Pose,
    /// In metres a second.
    pub velocity: Vec3,
    /// In radians a second, about the world's axes.
    pub angular_velocity: Vec3,
    /// Coulomb's coefficient against matter, from 0 to 100. The default is 0.5. Smoke ignores it.
    pub friction: f32,
    /// With a mass, it falls and gives way to matter within a step. Smoke ignores it.
    pub mass: Option<Mass>,
    /// The host's own.
    pub user_data: u64,
}

/// How hard a [`Solid`] is to move. Its centre of mass is its position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mass {
    /// From 10⁻⁹ to 10¹².
    pub kilograms: f32,
    /// The moments of inertia about its own axes, from 10⁻¹² to 10¹⁸ kg m².
    pub moments: Vec3,
}

impl Mass {
    /// A mass from its parts.
    pub fn new(kilograms: f32, moments: impl Into<Vec3>) -> Self {
        let moments = moments.into();
        Self { kilograms, moments }
    }
}

impl Default for Solid {
    fn default() -> Self {
        Self {
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            friction: 0.5,
            mass: None,
            user_data: 0,
        }
    }
}

setters!(Solid {
    with_pose => pose: Pose,
    with_velocity => velocity: impl Into<Vec3>,
    with_angular_velocity => angular_velocity: impl Into<Vec3>,
    with_friction => friction: f32,
    with_mass => mass: impl Into<Option<Mass>>,
    with_user_data => user_data: u64,
});

impl Solid {
    /// One that stands still at `position`.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self::default().with_pose(Pose::at(position))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_pose(&self.pose)?;
        check_vector("a solid's velocity", self.velocity, MAX_SPEED)?;
        let spin = self.angular_velocity;
        check_vector("a solid's angular velocity", spin, MAX_SPEED)?;
        if let Some(mass) = self.mass {
            check_range("a solid's mass", mass.kilograms, 1e-9, 1e12)?;
            for moment in mass.moments.to_array() {
                check_range("a solid's moment of inertia", moment, 1e-12, 1e18)?;
            }
        }
        check_friction(self.friction)
    }

    pub(crate) fn moves(&self) -> bool {
        self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO
    }

    /// The velocity of its point that is `arm` from its position.
    #[inline]
    pub(crate) fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(arm)
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        let position = self.pose.position + (self.velocity * seconds).as_dvec3();
        self.pose.position = position.map(|it| clamp(it, -MAX_COORDINATE, MAX_COORDINATE));
        if self.angular_velocity != Vec3::ZERO {
            let turn = Rotation::from_scaled_axis(self.angular_velocity * seconds);
            self.pose.rotation = (turn * self.pose.rotation).normalize();
        }
    }
}

pub(crate) fn check_friction(friction: f32) -> Result<(), Error> {
    check_range("the friction", friction, 0.0, 100.0)
}

/// `vector`, with each component held within `most` of zero.
#[inline(always)]
pub(crate) fn limited(vector: Vec3, most: f32) -> Vec3 {
    vector.map(|it| clamp(it, -most, most))
}

/// The calls for the solids of a simulation that keeps them in `state.solids`.
macro_rules! solid_methods {
    ($name:ident) => {
        impl $name {
            /// Adds a solid. One that is thinner than a cell may let the fluid through.
            ///
            /// # Errors
            ///
            /// If a number is NaN or out of range, or there are too many.
            pub fn add_solid(
                &mut self,
                shape: &$crate::Shape,
                solid: Solid,
            ) -> Result<$crate::SolidId, Error> {
                solid.validate()?;
                (self.state.solids.add(shape, solid, "solids")).map($crate::SolidId)
            }

            /// A solid, where the steps have taken it.
            ///
            /// # Errors
            ///
            /// If the id is stale.
            pub fn solid(&self, id: $crate::SolidId) -> Result<Solid, Error> {
                self.state.solids.get(id.0).copied()
            }

            /// Moves or changes a solid. Only its velocities push the fluid, not a jump in its pose.
            ///
            /// # Errors
            ///
            /// If the id is stale, or a number is NaN or out of range.
            pub fn set_solid(&mut self, id: $crate::SolidId, solid: Solid) -> Result<(), Error> {
                solid.validate()?;
                *self.state.solids.get_mut(id.0)? = solid;
                Ok(())
            }

            /// Removes a solid.
            ///
            /// # Errors
            ///
            /// If the id is stale.
            pub fn remove_solid(&mut self, id: $crate::SolidId) -> Result<(), Error> {
                self.state.solids.remove(id.0).map(drop)
            }

            /// The solids, in the order of their ids.
            pub fn solids(
                &self,
            ) -> impl Iterator<Item = ($crate::SolidId, &$crate::Shape, &Solid)> {
                (self.state.solids.iter()).map(|(id, shape, it)| ($crate::SolidId(id), shape, it))
            }
        }
    };
}
pub(crate) use solid_methods;
