//! Where a sound is made.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Vec3};

use crate::error::{check_position, check_range};
use crate::{Bands, Directivity, Error};

/// Where a sound is made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Source {
    /// Where it is.
    pub position: DVec3,
    /// Where it faces: -Z by default. It need not be a unit vector.
    pub forward: Vec3,
    /// How large it is, so that an edge hides it by degrees: 0.05 m by default, and 100 at most.
    pub radius: f32,
    /// How loud it is in each direction.
    pub directivity: Directivity,
    /// How often it is looked at when rays are short, beside others: 1 by default, and from 0.001 to 1,000.
    pub priority: f32,
    /// The host's own.
    pub user_data: u64,
}

impl Source {
    /// A small source that is the same every way.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self {
            position: position.into(),
            ..Self::default()
        }
    }

    /// Sets [`forward`](Self::forward).
    #[must_use]
    pub fn with_forward(self, forward: impl Into<Vec3>) -> Self {
        Self {
            forward: forward.into(),
            ..self
        }
    }

    /// The share of its energy that it sends along a unit vector.
    #[inline]
    pub(crate) fn emission(&self, direction: Vec3) -> Bands {
        if self.directivity == Directivity::Omni || direction == Vec3::ZERO {
            return Bands::ONE;
        }
        let gain = self
            .directivity
            .gain(self.forward.dot(direction) / self.forward.length());
        gain * gain
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_position(self.position)?;
        if !self.forward.length_squared().is_normal() {
            return Err(Error::Orientation);
        }
        check_range("a source's radius", self.radius, 0.0, 100.0)?;
        check_range("a source's priority", self.priority, 0.001, 1000.0)?;
        self.directivity.validate()
    }
}

sinew_state::setters!(Source {
    with_radius => radius: f32,
    with_directivity => directivity: Directivity,
    with_priority => priority: f32,
    with_user_data => user_data: u64,
});

impl Default for Source {
    fn default() -> Self {
        Self {
            position: DVec3::ZERO,
            forward: Vec3::NEG_Z,
            radius: 0.05,
            directivity: Directivity::Omni,
            priority: 1.0,
            user_data: 0,
        }
    }
}
