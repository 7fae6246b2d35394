//! What the game says of a source, of the listener, and of the way between them.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Rotation, Vec3};
use sinew_state::setters;

use crate::error::ranged;
use crate::limits::{GAINS, VALUES};
use crate::{Error, Gain};

/// Where a source is. A position does wherever a place is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Place {
    /// In the world.
    pub position: DVec3,
    /// In metres a second, for the Doppler effect alone.
    pub velocity: Vec3,
    /// Where its cone points: along -Z by default.
    pub forward: Vec3,
}

impl Place {
    /// At rest at a position.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self {
            position: position.into(),
            velocity: Vec3::ZERO,
            forward: Vec3::NEG_Z,
        }
    }

    setters! {
        with_velocity => velocity: impl Into<Vec3>,
        with_forward => forward: impl Into<Vec3>,
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_vector("a position", self.position.as_vec3())?;
        check_vector("a velocity", self.velocity)?;
        check_vector("a direction", self.forward)
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::at(DVec3::ZERO)
    }
}

impl From<DVec3> for Place {
    fn from(position: DVec3) -> Self {
        Self::at(position)
    }
}

impl From<[f64; 3]> for Place {
    fn from(position: [f64; 3]) -> Self {
        Self::at(position)
    }
}

/// Who hears. Unturned, it faces -Z, with +X to its right and +Y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Listener {
    /// In the world.
    pub position: DVec3,
    /// How its head is turned.
    pub rotation: Rotation,
    /// In metres a second, for the Doppler effect alone.
    pub velocity: Vec3,
}

impl Listener {
    /// At rest at a position.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self {
            position: position.into(),
            ..Self::default()
        }
    }

    setters! {
        with_rotation => rotation: impl Into<Rotation>,
        with_velocity => velocity: impl Into<Vec3>,
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        check_vector("a position", self.position.as_vec3())?;
        check_vector("a velocity", self.velocity)?;
        let rotation = self.rotation.try_normalize();
        Ok(self.with_rotation(rotation.ok_or(Error::Invalid("a rotation is NaN or zero"))?))
    }
}

/// What the level does to a voice on its way to the listener. By default, that is nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Propagation {
    /// The gain of each of the [bands](crate::BAND_EDGES), low to high.
    pub bands: [f32; 3],
    /// The seconds by which it is late, 10 at most. A change bends the pitch, by up to a tenth,
    /// until it is made up.
    pub delay: f32,
    /// From the listener towards where it is heard, in the world, if not towards the source.
    pub direction: Option<Vec3>,
    /// The length of its path, for the falloff, if not the distance to the source.
    pub distance: Option<f32>,
    /// A factor of its event's send, on which `bands` have no effect.
    pub send: f32,
}

impl Default for Propagation {
    fn default() -> Self {
        Self {
            bands: [1.0; 3],
            delay: 0.0,
            direction: None,
            distance: None,
            send: 1.0,
        }
    }
}

impl Propagation {
    setters! {
        with_delay => delay: f32,
        with_distance => distance: f32,
        with_send => send: impl Into<Gain> as number,
    }

    /// Sets `bands`.
    #[must_use]
    pub fn with_bands(mut self, bands: [impl Into<Gain>; 3]) -> Self {
        self.bands = bands.map(|gain| gain.into().0);
        self
    }

    /// Sets `direction`.
    #[must_use]
    pub fn with_direction(mut self, direction: impl Into<Vec3>) -> Self {
        self.direction = Some(direction.into());
        self
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        for gain in self.bands {
            ranged("a band's gain", gain, GAINS)?;
        }
        ranged("a delay", self.delay, 0.0..=10.0)?;
        ranged("a distance", self.distance.unwrap_or(0.0), 0.0..=1e9)?;
        ranged("a send", self.send, GAINS)?;
        check_vector("a direction", self.direction.unwrap_or_default())
    }
}

#[inline]
pub(super) fn check_vector(what: &'static str, vector: Vec3) -> Result<(), Error> {
    for value in vector.to_array() {
        ranged(what, value, VALUES)?;
    }
    Ok(())
}
