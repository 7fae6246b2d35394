//! Who backs off when agents block each other.
//!
//! Avoidance alone lets a crowd come to rest in a doorway. So an agent that has been held up presses on
//! those ahead of it. One whose errand is younger gives way, and presses on those behind it with the
//! same claim. The oldest errand thus always gets through. Priority inheritance is from Okumura,
//! Machida, Défago and Tamura (2019), who have it on grids.

use serde::{Deserialize, Serialize};
use sinew_math::glam::DVec2;
use sinew_math::{clamp, max};

use super::neighbors::{Body, Neighbor};
use crate::Error;
use crate::error::check_range;
use crate::plan::length;

/// An agent is held up while it makes less than this share of the speed that it wants.
const HELD_UP: f64 = 0.3;

/// After so many seconds of that it presses, and it remembers at most so many.
const PATIENCE: f32 = 0.3;
const MEMORY: f32 = 1.5;

/// How many agents a claim passes through.
const MAX_HOPS: u8 = 24;

/// A claim is felt across this share of the two radii.
const TOUCH: f64 = 0.5;

/// An agent that meets another, or is held up, bears right, by this tangent. So files form.
const KEEP_RIGHT: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manners {
    /// The number of its errand. Lower is older.
    pub errand: u64,
    /// How long it has been held up, in seconds.
    pub delay: f32,
    /// The errand for which it presses, and how many agents that has passed through.
    claim: Option<(u64, u8)>,
    /// The unit vector along which it tries to go, or zero.
    pub heading: DVec2,
}

impl Manners {
    pub fn validate(&self) -> Result<(), Error> {
        check_range("the delay", self.delay, 0.0, MEMORY)
    }

    /// Turns a wish into what the agent should try, among these neighbours.
    pub fn defer(
        &mut self,
        wish: Option<DVec2>,
        speed: f64,
        own: &Body,
        others: (&[Neighbor], &[Body]),
    ) -> DVec2 {
        let (neighbors, bodies) = others;
        let rank = wish.map_or(u64::MAX, |_| self.errand);
        let mut wish = wish.unwrap_or_default();
        let heading = unit(wish);
        let pressers = neighbors.iter().filter_map(|&(gap, other)| {
            let other = &bodies[other as usize];
            let ((errand, hops), away) = (other.manners.claim?, unit(own.point - other.point));
            let is_pressed =
                gap < TOUCH * (own.radius + other.radius) && away.dot(other.manners.heading) > 0.1;
            (is_pressed && errand < rank && hops < MAX_HOPS).then_some((
                (errand, hops.saturating_add(1)),
                away,
                other,
            ))
        });
        if let Some((claim, away, other)) = pressers.min_by_key(|it| it.0) {
            self.claim = Some(claim);
            if heading.dot(away) < 0.3 {
                // Aside as well as back, so that it ends up out of the way.
                let ahead = other.manners.heading;
                let side = if ahead.perp_dot(away) > 0.0 {
                    1.0
                } else {
                    -1.0
                };
                wish = unit(away + ahead.perp() * (0.5 * side)) * speed;
            }
        } else {
            self.claim = (self.delay > PATIENCE && rank != u64::MAX).then_some((rank, 0));
            let is_oncoming = |&(_, other): &Neighbor| {
                let other = &bodies[other as usize];
                let offset = other.point - own.point;
                offset.dot(heading) > 0.0
                    && other.manners.heading.dot(heading) < -0.5
                    && heading.perp_dot(offset).abs() < own.radius + other.radius
            };
            if self.delay > 0.0 || neighbors.iter().any(is_oncoming) {
                wish += wish.perp() * KEEP_RIGHT;
            }
        }
        self.heading = unit(wish);
        wish
    }

    /// Notes how much of its wish it got in a step.
    pub fn note_progress(&mut self, wish: DVec2, velocity: DVec2, seconds: f32) {
        let is_held_up = velocity.dot(wish) < HELD_UP * wish.length_squared();
        self.delay = clamp(
            self.delay + if is_held_up { seconds } else { -seconds },
            0.0,
            MEMORY,
        );
    }
}

fn unit(vector: DVec2) -> DVec2 {
    vector / max(length(vector), 1e-9)
}
