//! Moves a pose along a curve.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, min};
use sinew_state::{FileFormat, StateHasher, setters};

use super::heading::turn_toward;
use super::{Axes, Curve};
use crate::error::{check_range, check_saved};
use crate::saved::read;
use crate::{Error, MAX_SPEED, MAX_STEP};

const FORMAT: FileFormat = FileFormat::new("follower", *b"SINEWFOL", 1);

/// How a [`Follower`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FollowerSettings {
    /// In metres a second. Default: 1.
    pub speed: f32,
    /// How fast it turns its front, +Z, along the curve, in radians a second. Default: no limit.
    pub turn_rate: Option<f32>,
    /// The furthest that it moves in one call, so that a long frame makes no jump. Default: no limit.
    pub largest_step: Option<f32>,
    /// The parts of the position that it writes. Default: all.
    pub position_axes: Axes,
    /// The angles of the rotation that it writes. Default: all.
    pub rotation_axes: Axes,
    /// Whether it starts again at the end, and so never ends. Default: `false`.
    pub loops: bool,
}

impl Default for FollowerSettings {
    fn default() -> Self {
        Self {
            speed: 1.0,
            turn_rate: None,
            largest_step: None,
            position_axes: Axes::ALL,
            rotation_axes: Axes::ALL,
            loops: false,
        }
    }
}

setters!(FollowerSettings {
    with_speed => speed: f32,
    with_turn_rate => turn_rate: Option<f32>,
    with_largest_step => largest_step: Option<f32>,
    with_position_axes => position_axes: Axes,
    with_rotation_axes => rotation_axes: Axes,
    with_loops => loops: bool,
});

impl FollowerSettings {
    fn validate(&self) -> Result<(), Error> {
        check_range("the speed", self.speed, 0.0, MAX_SPEED)?;
        check_range("the turn rate", self.turn_rate.unwrap_or(0.0), 0.0, 1e6)?;
        check_range(
            "the largest step",
            self.largest_step.unwrap_or(0.0),
            0.0,
            1e9,
        )
    }
}

/// Moves a pose of the host's along a curve. A snapshot is a clone, which allocates nothing.
///
/// ```
/// use sinew_nav::{Curve, CurveKind, Follower, FollowerSettings, Pose};
///
/// let rail = Curve::new(CurveKind::CatmullRom, [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 0.0, 4.0]])?;
/// let mut cart = Follower::new(rail, FollowerSettings::default().with_speed(2.0))?;
/// let mut pose = Pose::IDENTITY;
/// while !cart.advance(1.0 / 60.0, &mut pose)? {}
/// assert_eq!(pose.position.to_array(), [4.0, 0.0, 4.0]);
/// # Ok::<(), sinew_nav::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Follower {
    curve: Curve,
    settings: FollowerSettings,
    distance: f64,
    is_finished: bool,
}

impl Follower {
    /// A follower at the start of a curve.
    ///
    /// # Errors
    ///
    /// If a setting is NaN, negative or too high.
    pub fn new(curve: Curve, settings: FollowerSettings) -> Result<Self, Error> {
        settings.validate().map(|()| Self {
            curve,
            settings,
            distance: 0.0,
            is_finished: false,
        })
    }

    /// Moves on for some seconds, and writes its axes of the pose. It gives `true` once: in the call
    /// that reaches the end. After that it leaves the pose alone.
    ///
    /// # Errors
    ///
    /// If the time is NaN, negative or over an hour.
    pub fn advance(&mut self, seconds: f32, pose: &mut Pose) -> Result<bool, Error> {
        check_range("the time step", seconds, 0.0, MAX_STEP)?;
        if self.is_finished {
            return Ok(false);
        }
        let (settings, length) = (&self.settings, self.curve.length());
        let step = f64::from(settings.speed) * f64::from(seconds);
        self.distance += settings
            .largest_step
            .map_or(step, |it| min(step, it.into()));
        if self.distance >= length {
            self.is_finished = !settings.loops;
            self.distance = if settings.loops && length > 0.0 {
                libm::fmod(self.distance, length)
            } else {
                length
            };
        }
        let on = self.curve.at(self.distance);
        let axes = settings.position_axes.to_array().into();
        pose.position = DVec3::select(axes, on.position, pose.position);
        if settings.rotation_axes != Axes::NONE {
            let limit = settings.turn_rate.map_or(f32::INFINITY, |it| it * seconds);
            let rotation = pose.rotation.try_normalize().unwrap_or_default();
            pose.rotation = turn_toward(rotation, on.direction, settings.rotation_axes, limit);
        }
        Ok(self.is_finished)
    }

    /// Goes back to the start. It will tell of the end again.
    pub fn restart(&mut self) {
        self.seek(0.0);
    }

    /// Goes to a distance along the curve, such as that of [`Curve::nearest`]. It will tell of the end again.
    pub fn seek(&mut self, distance: f64) {
        self.distance = sinew_math::clamp(distance, 0.0, self.curve.length()) + 0.0;
        self.is_finished = false;
    }

    /// Takes another curve, from its start.
    pub fn set_curve(&mut self, curve: Curve) {
        self.curve = curve;
        self.restart();
    }

    /// Changes how it moves, and not where it is.
    ///
    /// # Errors
    ///
    /// If a setting is NaN, negative or too high.
    pub fn set_settings(&mut self, settings: FollowerSettings) -> Result<(), Error> {
        settings.validate().map(|()| self.settings = settings)
    }

    /// Its curve.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    /// How it moves.
    pub fn settings(&self) -> &FollowerSettings {
        &self.settings
    }

    /// How far along the curve it is, in metres.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// Whether it has told of the end.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// A hash of its curve, its settings and its place.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        hasher.write_serialized(&(
            self.curve.hash(),
            self.settings,
            self.distance,
            self.is_finished,
        ));
        hasher.finish()
    }

    /// It and its curve, as a portable, versioned file.
    ///
    /// # Errors
    ///
    /// None is known: a follower can always be saved.
    pub fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(FORMAT.write(&(&self.curve, self.settings, self.distance, self.is_finished))?)
    }

    /// The follower that [`save`](Self::save) wrote, which goes on as that did.
    ///
    /// # Errors
    ///
    /// If the bytes are not a whole and valid follower.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let (curve, settings, distance, is_finished): (Curve, _, _, _) = read(&FORMAT, bytes)?;
        check_saved((0.0..=curve.length()).contains(&distance))?;
        Ok(Self {
            distance,
            is_finished,
            ..Self::new(curve, settings)?
        })
    }
}
