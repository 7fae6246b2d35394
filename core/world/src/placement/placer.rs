//! The state machine: versions, the one placement, and its acknowledgement.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, max};
use sinew_state::Counter32;

use super::error::checked;
use super::host::body;
use super::notices::Notices;
use super::settings::is_in_range;
use super::tether::Tether;
use super::{
    Acknowledgement, Collision, Host, MAX_TICK, Notice, Outcome, PlacementError, PlacerSettings,
    PositionKind, Report, ServerPosition,
};

/// What became of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Received {
    /// It advanced the version.
    Accepted,
    /// It is no newer than the last accepted one, and changed nothing.
    Stale,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Placement {
    /// Ordinary only for the entry of a player with no body, which is not acknowledged.
    position: ServerPosition,
    /// The version that began it.
    stamp: u32,
    /// Whether something else holds the body, and so still needs the cells round it.
    deferred: bool,
}

/// One player's server positions. See the [module](super) for the rule and an example.
///
/// A copy is a snapshot. Call [`validate`](Self::validate) on one that was loaded from a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placer {
    settings: PlacerSettings,
    /// Of the last accepted position.
    sequence: Option<u32>,
    version: u32,
    placement: Option<Placement>,
    tether: Tether,
    notices: Notices,
    /// Seconds until the rate limit allows a report.
    report_in: f32,
}

impl Placer {
    /// A placer that has had no position yet.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(settings: PlacerSettings) -> Result<Self, PlacementError> {
        settings.validate()?;
        Ok(Self {
            settings,
            ..Self::default()
        })
    }

    /// Takes a position from the server. A placement that can land does so within this call.
    ///
    /// # Errors
    /// If the position's pose or the body's is not finite, or is outside the world.
    pub fn receive(
        &mut self,
        mut position: ServerPosition,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Received, PlacementError> {
        position.pose = checked(position.pose)?;
        let pose = checked_body(host)?;
        if self
            .sequence
            .is_some_and(|last| !position.sequence.is_after(Counter32(last)))
        {
            return Ok(Received::Stale);
        }
        self.version = self.version.wrapping_add(1);
        self.check_stamp(host);
        self.sequence = Some(position.sequence.0);
        self.tether.easing = None;
        if self.tether.left_at.is_none() {
            self.tether.mark(host);
        }
        if position.kind == PositionKind::Ordinary {
            self.tether.anchor = Some(position.pose.position);
        }
        match (position.kind, pose) {
            (PositionKind::Ordinary, Some(pose)) => {
                self.tether
                    .ease(pose.position, position.pose.position, &self.settings);
            }
            _ => {
                self.placement = Some(Placement {
                    position,
                    stamp: self.version,
                    deferred: false,
                });
            }
        }
        self.go_on(host);
        self.notices.offer(host);
        Ok(Received::Accepted)
    }

    /// Goes on with the placement and the notices, eases, holds the leash, and reports if it is
    /// time. Call it after the player's own move. While a placement waits, the body is neither
    /// moved nor reported.
    ///
    /// # Errors
    /// If `seconds` is not from 0 to [`MAX_TICK`], or the body's pose is not finite or is outside
    /// the world.
    pub fn step(
        &mut self,
        seconds: f32,
        host: &mut (impl Host + ?Sized),
    ) -> Result<(), PlacementError> {
        if !(0.0..=MAX_TICK).contains(&seconds) {
            return Err(PlacementError::Seconds);
        }
        checked_body(host)?;
        self.report_in -= seconds;
        self.check_stamp(host);
        self.go_on(host);
        if let (None, Some(pose)) = (self.placement, body(host)) {
            if host.is_held() {
                self.tether.easing = None;
            } else {
                self.tether
                    .pull(pose.position, seconds, &self.settings, host);
            }
            self.report_if_due(host);
        }
        self.tether.mark(host);
        // After the leash, so that the pose presented is the one that the tick ends with.
        self.notices.offer(host);
        self.report_in = max(self.report_in, 0.0);
        Ok(())
    }

    /// Says that something else has taken the body, as when the player is picked up.
    ///
    /// A placement that waits will never land. It needs no host, so it can be called from anywhere:
    /// the next call that has one ends the placement and acknowledges it.
    pub fn advance_version(&mut self) {
        self.version = self.version.wrapping_add(1);
        self.tether.easing = None;
        self.tether.left_at = None;
    }

    /// Advances the version, ends any placement now with its acknowledgement, and leaves the placer
    /// [idle](Self::is_idle).
    ///
    /// It cannot wait for the host. So if the body was withdrawn or notices were in line, they give
    /// way to one offer of [`Notice::Placed`], and the pose is presented whatever the answer.
    pub fn cancel(&mut self, host: &mut (impl Host + ?Sized)) {
        self.advance_version();
        self.check_stamp(host);
        self.notices.flush(host);
    }

    /// Says that the player was replaced, or created anew: [cancels](Self::cancel), and lets go of
    /// the leash. Positions that were stale stay stale.
    pub fn renew(&mut self, host: &mut (impl Host + ?Sized)) {
        self.cancel(host);
        self.tether = Tether::default();
    }

    /// For a new connection, or before the placer is dropped: [renews](Self::renew), and forgets
    /// the sequence number, so that any position is new.
    pub fn reset(&mut self, host: &mut (impl Host + ?Sized)) {
        self.renew(host);
        self.sequence = None;
        self.report_in = 0.0;
    }

    /// Where streaming must be centred for the placement to land. With `None`, follow the body.
    pub fn focus(&self) -> Option<DVec3> {
        self.placement
            .filter(|placement| placement.stamp == self.version && !placement.deferred)
            .map(|placement| placement.position.pose.position)
    }

    /// The position whose placement has not ended yet.
    pub fn pending(&self) -> Option<ServerPosition> {
        self.placement.map(|placement| placement.position)
    }

    /// The notices that the host has yet to take, oldest first.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.notices.waiting()
    }

    /// Whether there is neither a placement nor a notice in line. Easing does not count.
    pub fn is_idle(&self) -> bool {
        self.placement.is_none() && self.notices().next().is_none()
    }

    /// The sequence number that follows the last accepted one, for a host that makes positions.
    pub fn next_sequence(&self) -> Counter32 {
        self.sequence
            .map_or(Counter32(0), |last| Counter32(last).plus(1))
    }

    /// The authority version.
    pub fn version(&self) -> Counter32 {
        Counter32(self.version)
    }

    /// Where the leash is anchored, if it is yet.
    pub fn anchor(&self) -> Option<DVec3> {
        self.tether.anchor
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &PlacerSettings {
        &self.settings
    }

    /// Checks a placer that was loaded from a file.
    ///
    /// # Errors
    /// Names the setting that is out of range, or the part that is damaged.
    pub fn validate(&self) -> Result<(), PlacementError> {
        self.settings.validate()?;
        let placement = self.placement.is_none_or(
            |Placement {
                 position, stamp, ..
             }| {
                let is_unit = |pose: Pose| {
                    let squares: f32 = pose
                        .rotation
                        .to_array()
                        .iter()
                        .map(|part| part * part)
                        .sum();
                    (squares - 1.0).abs() < 1e-3
                };
                checked(position.pose).is_ok()
                    && is_unit(position.pose)
                    && self.sequence == Some(position.sequence.0)
                    && !Counter32(stamp).is_after(self.version())
            },
        );
        let parts = [
            ("placement", placement),
            ("leash or easing", self.tether.is_sound()),
            ("line of notices", self.notices.is_sound()),
            ("report timer", is_in_range(self.report_in)),
        ];
        match parts.into_iter().find(|(_, sound)| !sound) {
            Some((part, _)) => Err(PlacementError::Damaged(part)),
            None => Ok(()),
        }
    }

    /// Ends a placement that the version has left behind. Every try at landing follows this within
    /// one call, and a host cannot call back, so the stamp still holds as the placement lands.
    fn check_stamp(&mut self, host: &mut (impl Host + ?Sized)) {
        if self
            .placement
            .is_some_and(|placement| placement.stamp != self.version)
        {
            self.end(Outcome::Cancelled, host);
        }
    }

    /// Takes the placement as far as it can go, and lines up the notices that follow from that.
    fn go_on(&mut self, host: &mut (impl Host + ?Sized)) {
        if let Some(outcome) = self.try_landing(host) {
            self.end(outcome, host);
        }
        if self.placement.is_none() && self.notices.is_withdrawn() {
            self.notices.push(Notice::Placed);
        }
    }

    /// How the placement ends, if there is one and it ends now.
    fn try_landing(&mut self, host: &mut (impl Host + ?Sized)) -> Option<Outcome> {
        let placement = self.placement.as_mut()?;
        let ServerPosition { kind, mut pose, .. } = placement.position;
        let (before, held) = (body(host), host.is_held());
        if kind == PositionKind::Ordinary && before.is_some() {
            // The host has made the body by itself, and an ordinary position never makes one jump.
            return Some(Outcome::Cancelled);
        }
        placement.deferred = held && before.is_some();
        if held {
            return None;
        }
        match host.collision(pose.position) {
            Collision::Ready => {}
            Collision::Never => return Some(Outcome::NoCollision),
            Collision::Coming => {
                if before.is_some() && !self.notices.is_withdrawn() {
                    self.notices.push(Notice::Withdrawn);
                }
                return None;
            }
        }
        if let (PositionKind::Forced, Some(before)) = (kind, before) {
            pose.rotation = before.rotation;
        }
        if !host.place(pose) {
            return Some(Outcome::NoRoom);
        }
        let first = before.is_none() || self.tether.anchor.is_none();
        if first || kind == PositionKind::Teleport {
            self.tether.anchor = Some(pose.position);
        }
        self.tether.mark(host);
        self.notices.push(Notice::Placed);
        Some(Outcome::Placed)
    }

    /// The only way out for a placement, which is why each is acknowledged exactly once.
    fn end(&mut self, outcome: Outcome, host: &mut (impl Host + ?Sized)) {
        let Some(Placement { position, .. }) = self.placement.take() else {
            return;
        };
        let pose = body(host);
        let silent = pose.is_some() && !self.settings.acknowledge_airborne && host.is_airborne();
        if position.kind == PositionKind::Ordinary || silent {
            return;
        }
        let acknowledgement = Some(Acknowledgement {
            sequence: position.sequence,
            outcome,
        });
        host.report(Report {
            pose,
            acknowledgement,
            settled: self.sequence,
        });
        self.report_in = self.settings.report_interval;
    }

    fn report_if_due(&mut self, host: &mut (impl Host + ?Sized)) {
        if self.report_in <= 0.0
            && let pose @ Some(_) = body(host)
        {
            host.report(Report {
                pose,
                acknowledgement: None,
                settled: self.sequence,
            });
            // The overshoot is carried, so that the rate does not depend on the length of a tick.
            self.report_in += self.settings.report_interval;
        }
    }
}

fn checked_body(host: &(impl Host + ?Sized)) -> Result<Option<Pose>, PlacementError> {
    match host.pose() {
        Some(pose) if checked(pose).is_err() => Err(PlacementError::Body),
        pose => Ok(pose),
    }
}
