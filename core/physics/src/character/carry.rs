//! Being carried and being pushed: the motion that other bodies give a character in a step.
//!
//! Each body that moves is swept against in its own frame, so none can pass through the character.

use sinew_math::{DVec3, Vec3, min};

use super::mover::{LEAST_MOTION, Mover, Touch};
use super::planes::{MAX_PLANES, Plane, Planes};
use crate::Body;

/// When there is no room, the lowest rank gives way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Light,
    Heavy,
    Driven,
    Fixed,
}

/// A character's motion with its ground, or in the air with what it kept of that.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drift {
    pub position: DVec3,
    pub travel: Vec3,
    /// The ground's body.
    pub ground: Option<u32>,
    pub seconds: f32,
}

impl Mover<'_> {
    /// How far a collider moves near the character. `None` for another character: those that are
    /// pushed together part afterward.
    fn travel_of(&self, slot: u32, drift: &Drift) -> Option<Vec3> {
        let body = self.body_of(slot);
        if drift.ground == Some(self.state.colliders[slot].body) {
            Some(drift.travel)
        } else if self.state.character(body).is_some() {
            None
        } else {
            Some(body.displacement_at(drift.position + self.foot.center.as_dvec3(), drift.seconds))
        }
    }

    /// Whether a dynamic body comes with more momentum than the character can brace against. One
    /// that does not, bounces off as from a wall.
    fn overpowers(&self, body: &Body, touch: &Touch, drift: &Drift) -> bool {
        let speed =
            (body.velocity_at(touch.position) - drift.travel / drift.seconds).dot(touch.normal);
        let braced = self.movement.mass * self.movement.acceleration * drift.seconds;
        f64::from(speed) > f64::from(braced) * body.response(touch.position, touch.normal)
    }

    /// The first dynamic body that will knock it along in this step.
    pub fn blow(&self, drift: &Drift) -> Option<Touch> {
        let blows = self.near.iter().filter_map(|&slot| {
            let body = self.body_of(slot);
            if !(body.awake && body.is_dynamic()) {
                return None;
            }
            let touch = self.cast_at(
                slot,
                drift.position,
                drift.travel - self.travel_of(slot, drift)?,
            )?;
            self.overpowers(body, &touch, drift).then_some(touch)
        });
        blows.reduce(|first, touch| {
            if touch.share < first.share {
                touch
            } else {
                first
            }
        })
    }

    /// The motion nearest to the drift that keeps it clear of everything as that moves, and whether
    /// a kinematic body left it no room.
    pub fn carry(&self, drift: &Drift) -> (Vec3, bool) {
        let mut found = heapless::Vec::<(Plane, Rank), MAX_PLANES>::new();
        let (mut way, mut least_rank) = (drift.travel, Rank::Light);
        for _ in 0..4 {
            let known = found.len();
            for &slot in self.near {
                if let Some(plane) = self
                    .plane_of(slot, drift, way)
                    .filter(|&(_, rank)| rank >= least_rank)
                {
                    let _ = found.push(plane);
                }
            }
            if found.len() == known {
                break;
            }
            let ranks = [Rank::Light, Rank::Heavy, Rank::Driven, Rank::Fixed];
            (way, least_rank) = ranks
                .into_iter()
                .filter(|&rank| rank >= least_rank)
                .find_map(|rank| {
                    let kept = found.iter().filter(|(_, own)| *own >= rank);
                    let way =
                        Planes(kept.map(|(plane, _)| *plane).collect()).nearest(drift.travel)?;
                    Some((way, rank))
                })
                .unwrap_or((Vec3::ZERO, Rank::Fixed));
        }
        if !found.is_empty() {
            // The planes may have run out, and nothing may take it through what stands still.
            let still = self
                .near
                .iter()
                .filter(|&&slot| matches!(self.plane_of(slot, drift, way), Some((_, Rank::Fixed))));
            let touches = still.filter_map(|&slot| self.cast_at(slot, drift.position, way));
            let share = touches.fold(1.0, |share, touch| min(touch.share, share));
            way *= share;
        }
        (way, least_rank == Rank::Fixed)
    }

    /// The plane of a collider that a motion by `way` would go into.
    fn plane_of(&self, slot: u32, drift: &Drift, way: Vec3) -> Option<(Plane, Rank)> {
        let (body, theirs) = (self.body_of(slot), self.travel_of(slot, drift)?);
        let touch = self.cast_at(slot, drift.position, way - theirs)?;
        let (normal, underfoot) = (
            touch.normal,
            drift.ground == Some(self.state.colliders[slot].body),
        );
        let mut coming = theirs.dot(normal);
        let rank = if underfoot || !body.is_dynamic() {
            if theirs == Vec3::ZERO {
                Rank::Fixed
            } else {
                Rank::Driven
            }
        } else if self.overpowers(body, &touch, drift) {
            Rank::Heavy
        } else {
            coming = min(coming, sinew_math::max(drift.travel.dot(normal), 0.0));
            if self.movement.mass * body.mass.inverse > 1.0 {
                Rank::Light
            } else {
                Rank::Heavy
            }
        };
        let least = coming + touch.share * (way - theirs).dot(normal);
        (way.dot(normal) < least - LEAST_MOTION).then_some((Plane { normal, least }, rank))
    }
}
