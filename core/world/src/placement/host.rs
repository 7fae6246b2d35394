//! What a placer asks of the program that owns the body.

use sinew_math::{DVec3, Pose};

use super::error::checked;
use super::{Notice, Report};

/// Whether there is collision to place a body against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collision {
    /// It is loaded.
    Ready,
    /// It is loading, or would load if streaming were centred there.
    Coming,
    /// It failed to load, it does not exist, or the host has no source of collision.
    Never,
}

/// One player's body, the world round it, and the way to the server.
///
/// A host without a screen writes the first five methods.
pub trait Host {
    /// The body's pose, or `None` while the player has no body.
    fn pose(&self) -> Option<Pose>;

    /// Whether there is collision at `point`.
    fn collision(&self, point: DVec3) -> Collision;

    /// Puts the body at `pose`, sliding it out of overlap, and makes it if there is none yet.
    ///
    /// Where there is no room, it changes nothing and returns `false`.
    fn place(&mut self, pose: Pose) -> bool;

    /// Moves the body by `offset`, or as far as it can go. Easing and the leash act through this.
    fn shift(&mut self, offset: DVec3);

    /// Sends a report to the server. An acknowledgement is given once, so send it reliably.
    fn report(&mut self, report: Report);

    /// Whether the body is off the ground. As a placement lands, this is asked after
    /// [`place`](Self::place), and should be true of the new pose.
    fn is_airborne(&self) -> bool {
        false
    }

    /// Whether something else decides where the body is, or the body cannot be made yet.
    ///
    /// A placement is kept until that is over, and neither easing nor the leash acts.
    fn is_held(&self) -> bool {
        false
    }

    /// Takes a notice, or returns `false` to be offered it again later, ahead of any other.
    fn take_notice(&mut self, _notice: Notice) -> bool {
        true
    }

    /// Shows the body at `pose`, with no interpolation from where it was shown before.
    fn present(&mut self, _pose: Pose) {}
}

/// The body's pose, if it has one that is safe to pass on.
pub(super) fn body(host: &(impl Host + ?Sized)) -> Option<Pose> {
    host.pose().filter(|&pose| checked(pose).is_ok())
}
