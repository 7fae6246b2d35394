//! The line of notices that keeps what is shown in step with the body.

use serde::{Deserialize, Serialize};

use super::Host;
use super::host::body;

/// How many notices can wait. In a full line a new one replaces the last, so the first stays
/// first, and the last still tells how things stand.
pub const MAX_NOTICES: usize = 8;

/// A change in whether, and where, the body should be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Notice {
    /// The body is out of the scene while a placement waits for collision.
    Withdrawn,
    /// The body is in the scene: newly placed, or back after a wait that came to nothing.
    /// Once this is taken, [`Host::present`] is given the body's pose.
    Placed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Notices {
    /// Oldest first, with the empty places last.
    line: [Option<Notice>; MAX_NOTICES],
    /// Whether the newest notice, taken or not, was `Withdrawn`.
    withdrawn: bool,
}

impl Notices {
    pub fn waiting(&self) -> impl Iterator<Item = Notice> {
        self.line.into_iter().flatten()
    }

    pub fn is_sound(&self) -> bool {
        let last = self.waiting().last();
        self.line.is_sorted_by_key(Option::is_none)
            && last.is_none_or(|last| (last == Notice::Withdrawn) == self.withdrawn)
    }

    pub fn is_withdrawn(&self) -> bool {
        self.withdrawn
    }

    pub fn push(&mut self, notice: Notice) {
        let free = self.line.iter().position(Option::is_none);
        self.line[free.unwrap_or(MAX_NOTICES - 1)] = Some(notice);
        self.withdrawn = notice == Notice::Withdrawn;
    }

    /// Offers the notices in order, until one is declined.
    pub fn offer(&mut self, host: &mut (impl Host + ?Sized)) {
        while let Some(notice) = self.line[0]
            && host.take_notice(notice)
        {
            self.line[0] = None;
            self.line.rotate_left(1);
            if notice == Notice::Placed {
                present(host);
            }
        }
    }

    /// Empties the line without waiting for the host, and leaves no body hidden or shown elsewhere.
    pub fn flush(&mut self, host: &mut (impl Host + ?Sized)) {
        if self.withdrawn || self.line[0].is_some() {
            host.take_notice(Notice::Placed);
            present(host);
        }
        *self = Self::default();
    }
}

/// The pose is read now, since the body may have walked on while its notice waited.
fn present(host: &mut (impl Host + ?Sized)) {
    if let Some(pose) = body(host) {
        host.present(pose);
    }
}
