//! How distance, facing and speed change a sound.

use core::f32::consts::TAU;

use serde::{Deserialize, Serialize};
use sinew_math::{Vec3, clamp, max, sqrt};
use sinew_state::setters;

use crate::error::ranged;
use crate::limits::{GAINS, SHARES};
use crate::units::lerp;
use crate::{Curve, Error, Gain, Listener, Place, Propagation};

/// Nearer than this many metres, a source moves into the middle of the head.
const INSIDE: f32 = 0.05;

/// How an event is heard from a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Spatial {
    /// Within this many metres it is at full level: 1 by default.
    pub near: f32,
    /// From this many metres on it is silent: 50 by default.
    pub range: f32,
    /// Its level between the two.
    pub falloff: Falloff,
    /// Makes it louder ahead than behind.
    pub cone: Option<Cone>,
    /// A factor of the speeds in the Doppler effect: 1 by default.
    pub doppler: f32,
    /// From 0, where it comes from a point, to 1, where it comes from all round.
    pub spread: f32,
}

/// A level by distance `d`, where `t` goes from 0 at `near` to 1 at `range`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Falloff {
    /// `near / d * (1 - t²)²`: as in nature nearby, and gently to zero at the range.
    #[default]
    Smooth,
    /// `1 - t`.
    Linear,
    /// `near / d`, cut off at the range.
    Inverse,
    /// A curve of `t`, cut off at the range.
    Custom(Curve),
}

/// Two cones about a source's forward direction. Between them, the level goes evenly by angle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Cone {
    /// The whole angle within which it is at full level, in radians.
    pub inner: f32,
    /// The whole angle outside which it is at `outer_gain`.
    pub outer: f32,
    /// Its level there.
    pub outer_gain: f32,
}

impl Default for Spatial {
    fn default() -> Self {
        Self {
            near: 1.0,
            range: 50.0,
            falloff: Falloff::default(),
            cone: None,
            doppler: 1.0,
            spread: 0.0,
        }
    }
}

/// A source as the listener has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hearing {
    pub gain: f32,
    pub distance: f32,
    /// From the listener to the source, in the world. It is shorter than 1 inside the head.
    towards: Vec3,
}

impl Spatial {
    setters! {
        with_near => near: f32,
        with_range => range: f32,
        with_falloff => falloff: Falloff,
        with_doppler => doppler: f32,
        with_spread => spread: f32,
    }

    /// Sets `cone`.
    #[must_use]
    pub fn with_cone(mut self, inner: f32, outer: f32, outer_gain: impl Into<Gain>) -> Self {
        self.cone = Some(Cone {
            inner,
            outer,
            outer_gain: outer_gain.into().0,
        });
        self
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        ranged("near", self.near, 0.001..=1e6)?;
        ranged("range", self.range, self.near..=1e6)?;
        ranged("doppler", self.doppler, 0.0..=10.0)?;
        ranged("spread", self.spread, SHARES)?;
        if let Some(cone) = self.cone {
            ranged("a cone's inner angle", cone.inner, 0.0..=TAU)?;
            ranged("a cone's outer angle", cone.outer, cone.inner..=TAU)?;
            ranged("a cone's outer_gain", cone.outer_gain, SHARES)?;
        }
        match &self.falloff {
            Falloff::Custom(curve) => curve.check(&GAINS),
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn hear(&self, place: &Place, path: Option<f32>, listener: &Listener) -> Hearing {
        let offset = (place.position - listener.position).as_vec3();
        let straight = sqrt(offset.length_squared());
        let towards = offset * (1.0 / max(straight, INSIDE));
        let distance = path.unwrap_or(straight);
        let mut gain = self.gain_at(distance);
        if let Some(cone) = self.cone {
            let facing = -place.forward.normalize_or_zero().dot(towards);
            let angle = 2.0 * libm::acosf(clamp(facing, -1.0, 1.0));
            let outside = (angle - cone.inner) / max(cone.outer - cone.inner, 1e-6);
            gain *= lerp(1.0, cone.outer_gain, clamp(outside, 0.0, 1.0));
        }
        Hearing {
            gain,
            distance,
            towards,
        }
    }

    #[inline]
    fn gain_at(&self, distance: f32) -> f32 {
        if distance >= self.range {
            return 0.0;
        }
        let distance = max(distance, self.near);
        let t = (distance - self.near) / max(self.range - self.near, 1e-6);
        match &self.falloff {
            Falloff::Smooth => self.near / distance * (1.0 - t * t) * (1.0 - t * t),
            Falloff::Linear => 1.0 - t,
            Falloff::Inverse => self.near / distance,
            Falloff::Custom(curve) => curve.at(t),
        }
    }

    /// The factor of the pitch. Each speed counts up to half of that of sound.
    #[inline]
    pub(crate) fn shift(&self, heard: &Hearing, [source, listener]: [Vec3; 2], sound: f32) -> f32 {
        // Two `f64` fill a register. As `f32`, the compiler leaves stray integers in the spare lanes,
        // and multiplying those denormals takes a tenth of a fast voice's time.
        let (sound, towards) = (f64::from(sound), heard.towards.as_dvec3());
        let (half, factor) = (0.5 * sound, f64::from(self.doppler));
        let along = |it: Vec3| clamp(it.as_dvec3().dot(towards) * factor, -half, half);
        ((sound + along(listener)) / (sound + along(source))) as f32
    }

    /// Where it is heard from, in the listener's frame. The shorter this is, the more it is spread.
    #[inline]
    pub(crate) fn bearing(&self, heard: &Hearing, way: &Propagation, listener: &Listener) -> Vec3 {
        let towards = way.direction.map_or(heard.towards, Vec3::normalize_or_zero);
        listener.rotation.inverse() * towards * (1.0 - self.spread)
    }
}
