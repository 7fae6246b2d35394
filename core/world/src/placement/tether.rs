//! What keeps a body near the server's pose between placements: easing and the leash.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, max, min, sqrt_f64};

use super::error::is_within;
use super::host::body;
use super::settings::is_in_range;
use super::{Collision, Host, MAX_COORDINATE, PlacerSettings};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tether {
    pub anchor: Option<DVec3>,
    /// Where the body was last left. The leash gives as far as there, so it stops a body from
    /// straying but never drags one: neither back from a forced position nor to a far ordinary one.
    pub left_at: Option<DVec3>,
    pub easing: Option<Easing>,
}

/// An offset and not a goal, so that the player's own steps are kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Easing {
    offset: DVec3,
    seconds_left: f32,
}

impl Tether {
    pub fn is_sound(&self) -> bool {
        let mut points = [self.anchor, self.left_at].into_iter().flatten();
        points.all(|point| is_within(point, MAX_COORDINATE))
            && self.easing.is_none_or(|easing| {
                is_within(easing.offset, 2.0 * MAX_COORDINATE) && is_in_range(easing.seconds_left)
            })
    }

    /// Starts to close the gap between the body and an ordinary position.
    pub fn ease(&mut self, from: DVec3, to: DVec3, settings: &PlacerSettings) {
        let offset = to - from;
        let wanted =
            settings.easing_speed > 0.0 && length(offset) > f64::from(settings.easing_tolerance);
        self.easing = wanted.then_some(Easing {
            offset,
            seconds_left: settings.easing_time,
        });
    }

    /// Eases a free body at `position`, and holds it to the leash, in one move.
    pub fn pull(
        &mut self,
        position: DVec3,
        seconds: f32,
        settings: &PlacerSettings,
        host: &mut (impl Host + ?Sized),
    ) {
        let mut offset = DVec3::ZERO;
        if let Some(easing) = self.easing {
            let (step, rest) = easing.step(seconds, settings.easing_speed);
            if host.collision(position + step) != Collision::Coming {
                (offset, self.easing) = (step, rest);
            }
        }
        if let (Some(anchor), Some(left_at), Some(leash)) =
            (self.anchor, self.left_at, settings.leash_length)
        {
            let reach = max(f64::from(leash), length(left_at - anchor));
            let stray = position + offset - anchor;
            offset += shortened(stray, reach) - stray;
        }
        if offset != DVec3::ZERO {
            host.shift(offset);
        }
    }

    /// Remembers where the body is.
    pub fn mark(&mut self, host: &(impl Host + ?Sized)) {
        self.left_at = body(host).map(|pose| pose.position);
    }
}

impl Easing {
    /// This tick's share of the offset, and what is left.
    fn step(self, seconds: f32, speed: f32) -> (DVec3, Option<Self>) {
        let share = if seconds < self.seconds_left {
            seconds / self.seconds_left
        } else {
            1.0
        };
        let step = shortened(self.offset * f64::from(share), f64::from(speed * seconds));
        let rest = Self {
            offset: self.offset - step,
            seconds_left: self.seconds_left - min(seconds, self.seconds_left),
        };
        (step, (rest.offset != DVec3::ZERO).then_some(rest))
    }
}

fn length(vector: DVec3) -> f64 {
    sqrt_f64(vector.length_squared())
}

fn shortened(vector: DVec3, limit: f64) -> DVec3 {
    let length = length(vector);
    if length > limit {
        vector * (limit / length)
    } else {
        vector
    }
}
