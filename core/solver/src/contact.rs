//! Contacts, as the caller keeps them from step to step.

use bytemuck::{Pod, Zeroable};
use sinew_math::Vec3;

use crate::Color;

/// The most points in one contact.
pub const MAX_POINTS: usize = 4;

/// One point of a [`Contact`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ContactPoint {
    /// From the second body's centre of mass to the point.
    pub anchor: Vec3,
    /// The gap along the normal: negative where the bodies overlap.
    pub separation: f32,
}

/// Up to four points with one normal, between two bodies. Vectors are along the world's axes.
///
/// A step brings the separations up to date, and leaves in the forces what the next step should
/// start from. So a contact can be used again for as long as its bodies have barely moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
// Eight rows of four floats on two cache lines: eight contacts transpose into registers.
#[repr(C, align(64))]
#[non_exhaustive]
pub struct Contact {
    /// The unit vector from the first body toward the second.
    pub normal: Vec3,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// The force of friction on the second body, in newtons.
    pub friction_force: Vec3,
    /// The torque of friction about the normal, on the second body.
    pub twist_torque: f32,
    /// The push at each point, in newtons.
    pub normal_forces: [f32; MAX_POINTS],
    /// From the first body's centre of mass to the second's.
    pub offset: Vec3,
    /// The speed of parting over the speed of approach.
    pub restitution: f32,
    /// The points. [`Link::points`] says how many count.
    pub points: [ContactPoint; MAX_POINTS],
}

sinew_state::setters!(Contact {
    with_normal => normal: Vec3,
    with_friction => friction: f32,
    with_friction_force => friction_force: Vec3,
    with_twist_torque => twist_torque: f32,
    with_normal_forces => normal_forces: [f32; MAX_POINTS],
    with_offset => offset: Vec3,
    with_restitution => restitution: f32,
    with_points => points: [ContactPoint; MAX_POINTS],
});

impl Contact {
    pub(crate) const NORMAL_ROW: usize = 0;
    pub(crate) const FRICTION_ROW: usize = 1;
    pub(crate) const FORCES_ROW: usize = 2;
    pub(crate) const OFFSET_ROW: usize = 3;
    pub(crate) const FIRST_POINT_ROW: usize = 4;
}

/// Puts a contact to work in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The contact's index.
    pub contact: u32,
    /// The bodies' indices. The second is dynamic; so is the first, unless the colour is anchored.
    pub bodies: [u32; 2],
    /// How many of the contact's points count: 1 to [`MAX_POINTS`].
    pub points: u8,
    /// The contact's colour.
    pub color: Color,
    /// How fast the first body's surface runs over that body, less the same for the second, along
    /// the world's axes. Friction aims to make it the second body's velocity less the first's: a
    /// belt as the first body carries the second this way. It is zero for most contacts.
    pub surface_velocity: Vec3,
}

impl Link {
    /// A link between surfaces that do not run like a belt.
    #[inline]
    pub const fn new(contact: u32, bodies: [u32; 2], points: u8, color: Color) -> Self {
        Self {
            contact,
            bodies,
            points,
            color,
            surface_velocity: Vec3::ZERO,
        }
    }
}

sinew_state::setters!(Link {
    with_contact => contact: u32,
    with_bodies => bodies: [u32; 2],
    with_points => points: u8,
    with_color => color: Color,
    with_surface_velocity => surface_velocity: Vec3,
});
