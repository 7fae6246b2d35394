//! The host's say in a step.

use core::fmt;

use sinew_math::{DVec3, Vec3};
use sinew_solver::Contact;

use crate::contacts::Details;
use crate::limits::{MAX_FRICTION, MAX_SIZE, MAX_SPEED, check_length, check_range};
use crate::{ColliderView, ContactPoint, Error, Stage};

/// Lets the host drop pairs and alter contacts, in [`World::step_with_hooks`](crate::World).
///
/// It is asked in every step about each awake pair that is near enough to touch, if either collider
/// is [`hooked`](crate::ColliderDef::hooked): from any thread, and in any order. For the same bits
/// everywhere, an answer must follow from its arguments and from what the host rewinds. When an
/// answer changes for bodies that sleep, wake them.
pub trait Hooks: Sync {
    /// Whether two colliders may touch, or the first, if it is a sensor, may sense the second.
    /// Continuous collision asks too.
    fn filter_pair(&self, first: ColliderView<'_>, second: ColliderView<'_>) -> bool {
        let _ = (first, second);
        true
    }

    /// Alters or drops a contact, before it is solved.
    fn edit_contact(&self, contact: &mut ContactEdit<'_>) {
        let _ = contact;
    }

    /// Told on the calling thread as each stage begins, so that the host can time them.
    fn begin_stage(&self, stage: Stage) {
        let _ = stage;
    }
}

/// No hooks.
impl Hooks for () {}

/// What becomes of a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Kept,
    Dropped,
    Passing,
}

/// A contact that is about to be solved. Changes last for one step.
pub struct ContactEdit<'a> {
    pub(crate) colliders: [ColliderView<'a>; 2],
    pub(crate) contact: &'a mut Contact,
    pub(crate) details: &'a mut Details,
    pub(crate) fate: Fate,
}

impl<'a> ContactEdit<'a> {
    /// The colliders. A static or kinematic body's is first; otherwise the lower id's is.
    pub fn colliders(&self) -> [ColliderView<'a>; 2] {
        self.colliders
    }

    /// The unit vector from the first collider toward the second.
    pub fn normal(&self) -> Vec3 {
        self.contact.normal
    }

    /// The points. Their forces are zero.
    pub fn points(&self) -> impl ExactSizeIterator<Item = ContactPoint> {
        let center: DVec3 = self.colliders[1].body().center_of_mass();
        self.contact.points[..usize::from(self.details.points)]
            .iter()
            .map(move |point| ContactPoint {
                position: center + point.anchor.as_dvec3(),
                separation: point.separation,
                force: 0.0,
            })
    }

    /// The friction that the two materials make.
    pub fn friction(&self) -> f32 {
        self.contact.friction
    }

    /// The restitution that the two materials make.
    pub fn restitution(&self) -> f32 {
        self.contact.restitution
    }

    /// Pushes along another direction, of any length.
    ///
    /// # Errors
    ///
    /// If it is zero or not finite.
    pub fn set_normal(&mut self, normal: impl Into<Vec3>) -> Result<(), Error> {
        self.contact.normal = normal
            .into()
            .as_dvec3()
            .try_normalize()
            .ok_or(Error::Direction)?
            .as_vec3();
        Ok(())
    }

    /// Widens every point's gap, so that the shapes sink in by `depth`, as into snow.
    ///
    /// # Errors
    ///
    /// If it is NaN or out of range.
    pub fn sink(&mut self, depth: f32) -> Result<(), Error> {
        check_range("the depth to sink", depth, 0.0, MAX_SIZE)?;
        for point in &mut self.contact.points[..usize::from(self.details.points)] {
            point.separation = sinew_math::min(point.separation + depth, MAX_SIZE);
        }
        Ok(())
    }

    /// Replaces the friction.
    ///
    /// # Errors
    ///
    /// If it is NaN or out of range.
    pub fn set_friction(&mut self, friction: f32) -> Result<(), Error> {
        check_range("friction", friction, 0.0, MAX_FRICTION)
            .map(|()| self.contact.friction = friction)
    }

    /// Replaces the restitution.
    ///
    /// # Errors
    ///
    /// If it is not from 0 to 1.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<(), Error> {
        check_range("restitution", restitution, 0.0, 1.0)
            .map(|()| self.contact.restitution = restitution)
    }

    /// Replaces how the first surface slides past the second, along the world's axes.
    ///
    /// # Errors
    ///
    /// If it is NaN or too fast.
    pub fn set_surface_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<(), Error> {
        let velocity = velocity.into();
        check_length("a surface's speed", velocity, MAX_SPEED)
            .map(|()| self.details.surface_velocity = velocity)
    }

    /// Drops it for this step.
    pub fn discard(&mut self) {
        self.fate = Fate::Dropped;
    }

    /// Lets the two colliders pass through one another until they have parted. Until then, the
    /// hooks are not asked about their contacts.
    pub fn pass_through(&mut self) {
        self.fate = Fate::Passing;
    }
}

impl fmt::Debug for ContactEdit<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ContactEdit")
            .field("colliders", &self.colliders)
            .field("normal", &self.normal())
            .finish_non_exhaustive()
    }
}
