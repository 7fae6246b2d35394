//! How a value goes from one level to another.

use core::f32::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use crate::error::ranged;
use crate::limits::SECONDS;
use crate::units::lerp;
use crate::{BLOCK, Error};

/// The length and shape of a change. A number of seconds does for a linear one.
///
/// No change takes less than a [`BLOCK`], so that of zero seconds is quick and makes no click.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tween {
    seconds: f32,
    shape: Shape,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Shape {
    #[default]
    Linear,
    Smooth,
    EqualPower,
}

impl Tween {
    /// At an even rate.
    pub const fn linear(seconds: f32) -> Self {
        let shape = Shape::Linear;
        Self { seconds, shape }
    }

    /// Slow at both ends.
    pub const fn smooth(seconds: f32) -> Self {
        let shape = Shape::Smooth;
        Self { seconds, shape }
    }

    /// Along a quarter of a sine, so that a crossfade between unrelated sounds keeps its power.
    pub const fn equal_power(seconds: f32) -> Self {
        let shape = Shape::EqualPower;
        Self { seconds, shape }
    }

    pub(crate) fn at_rate(self, rate: u32) -> Result<Glide, Error> {
        let seconds = ranged("a tween's length", self.seconds, SECONDS)?;
        Ok(Glide {
            frames: (f64::from(seconds) * f64::from(rate) + 0.5) as u32,
            shape: self.shape,
        })
    }
}

impl From<f32> for Tween {
    fn from(seconds: f32) -> Self {
        Self::linear(seconds)
    }
}

/// A checked tween, in frames.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Glide {
    pub frames: u32,
    shape: Shape,
}

/// A value as a function of the mixer's frame.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ramp {
    from: f32,
    pub target: f32,
    /// The frame at which it reaches its target.
    pub end: u64,
    glide: Glide,
}

impl Ramp {
    pub fn steady(value: f32) -> Self {
        Self {
            from: value,
            target: value,
            ..Self::default()
        }
    }

    /// Sets off from wherever it is at frame `now`.
    pub fn go(&mut self, now: u64, target: f32, mut glide: Glide) {
        glide.frames = glide.frames.max(BLOCK as u32);
        *self = Self {
            from: self.at(now),
            target,
            end: now + u64::from(glide.frames),
            glide,
        };
    }

    #[inline]
    pub fn at(&self, frame: u64) -> f32 {
        if frame >= self.end {
            self.target
        } else {
            self.on_the_way(frame)
        }
    }

    /// As [`at`](Self::at), for a voice that started at `since`. The shortest ramp is only against
    /// clicks, so one that was under way by then is over for it.
    #[inline]
    pub fn heard_since(&self, since: u64, frame: u64) -> f32 {
        if self.glide.frames as usize == BLOCK && self.end <= since + BLOCK as u64 {
            self.target
        } else {
            self.at(frame)
        }
    }

    /// The most that it will be from `frame` on.
    #[inline]
    pub fn highest(&self, frame: u64) -> f32 {
        sinew_math::max(self.at(frame), self.target)
    }

    fn on_the_way(&self, frame: u64) -> f32 {
        let left = sinew_math::min((self.end - frame) as f32 / self.glide.frames as f32, 1.0);
        let done = 1.0 - left;
        let share = match self.glide.shape {
            Shape::Linear => done,
            Shape::Smooth => done * done * (3.0 - 2.0 * done),
            Shape::EqualPower if self.target > self.from => libm::sinf(done * FRAC_PI_2),
            Shape::EqualPower => 1.0 - libm::sinf(left * FRAC_PI_2),
        };
        lerp(self.from, self.target, share)
    }
}
