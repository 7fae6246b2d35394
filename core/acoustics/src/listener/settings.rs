//! How much work a listener does, and how quickly it follows.

use serde::{Deserialize, Serialize};

use crate::error::check_range;
use crate::{Error, MAX_SOURCE_RAYS};

/// How much work a [`Listener`](crate::Listener) does, and how quickly it follows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ListenerSettings {
    /// The most rays in an update: 4,096 by default, and at least 1,024.
    pub rays: u32,
    /// The seconds in which a source goes 63% of the way to a new result: 0.08 by default.
    pub smoothing: f32,
    /// The same for the room: 0.4 by default.
    pub room_smoothing: f32,
    /// The longest way along the probes that is followed: 100 m by default.
    pub range: f32,
    /// How much a corner takes away: 1, the default, is as measured behind a screen. Less is clearer.
    pub diffraction: f32,
}

sinew_state::setters!(ListenerSettings {
    with_rays => rays: u32,
    with_smoothing => smoothing: f32,
    with_room_smoothing => room_smoothing: f32,
    with_range => range: f32,
    with_diffraction => diffraction: f32,
});

impl Default for ListenerSettings {
    fn default() -> Self {
        Self {
            rays: 4096,
            smoothing: 0.08,
            room_smoothing: 0.4,
            range: 100.0,
            diffraction: 1.0,
        }
    }
}

impl ListenerSettings {
    pub(super) fn validate(&self) -> Result<(), Error> {
        check_range(
            "the budget of rays",
            self.rays as f32,
            2.0 * MAX_SOURCE_RAYS as f32,
            u32::MAX as f32,
        )?;
        check_range("the smoothing", self.smoothing, 0.0, 60.0)?;
        check_range("the room's smoothing", self.room_smoothing, 0.0, 60.0)?;
        check_range("the range", self.range, 0.0, f32::INFINITY)?;
        check_range("the diffraction", self.diffraction, 0.0, 100.0)
    }
}
