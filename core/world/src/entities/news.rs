//! Events between entities, and notices for the host.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Entity, Error, Label, MAX_EVENTS, Reference, World};
use crate::placement::Report;
use crate::sound::Touch;
use crate::streaming::{CellFault, CellKey};

/// Something that has happened to an entity. Its tree and the emitters' rules hear it by its name.
///
/// The world itself sends `entered` and `left` to a sensor's entity, from the visitor's. It sends `arrived`,
/// `blocked` and `stuck` to an agent's, and `broke` to a joint's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Who sent it, if an entity did. It may be gone.
    pub from: Option<Entity>,
    /// Whom it is for.
    pub to: Entity,
    /// What happened.
    pub name: Label,
}

/// Why an attachment that waited was given up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum DropReason {
    /// Both ends came, and it was refused, or an end came that is newer than the one named.
    Refused(Error),
    /// The incarnation that it named was despawned.
    Despawned(Entity),
    /// It was the oldest of [`MAX_WAITING`](super::MAX_WAITING).
    Crowded,
}

/// Something that the host should know, and that no call of its own returned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// This child's attachment had waited, and is now bound.
    Attached(Entity),
    /// This child's attachment had waited, and never will be bound.
    Dropped(Reference, DropReason),
    /// This child's parent was despawned, and it goes on alone.
    Orphaned(Entity),
    /// A cell will not come.
    CellFailed(CellKey, CellFault),
    /// A player's placer has this for the server.
    Report(Entity, Report),
    /// A part refused something that the world asked of it for an entity, such as a solid collider on a
    /// character.
    Refused(Entity, Error),
}

/// What the last step leaves to be read. It is no part of the state.
#[derive(Debug, Default)]
pub(super) struct News {
    pub events: Vec<Event>,
    pub touches: Vec<(Option<Entity>, Touch)>,
    pub notices: Vec<Notice>,
    /// Since the last step ended.
    pub fresh: Vec<Notice>,
}

impl News {
    pub fn clear(&mut self) {
        self.events.clear();
        self.touches.clear();
        self.notices.clear();
        self.fresh.clear();
    }
}

impl World {
    /// Sends an event, which is delivered at the end of this step or the next.
    ///
    /// # Errors
    ///
    /// If `to` is not there, the name is too long, or too many events wait.
    pub fn send(&mut self, from: Option<Entity>, to: Entity, name: &str) -> Result<(), Error> {
        self.record(to)?;
        self.post(from, to, name, false)
    }

    pub(super) fn post(
        &mut self,
        from: Option<Entity>,
        to: Entity,
        name: &str,
        is_heard: bool,
    ) -> Result<(), Error> {
        let mail = &mut self.state.ledger.mail;
        if mail.len() >= MAX_EVENTS {
            return Err(Error::over("events in a tick", MAX_EVENTS));
        }
        mail.push((
            Event {
                from,
                to,
                name: Label::new(name)?,
            },
            is_heard,
        ));
        Ok(())
    }

    /// The events that the last step delivered, in the order sent.
    pub fn events(&self) -> &[Event] {
        &self.news.events
    }

    /// The notices of the last step, and of the calls before it.
    pub fn notices(&self) -> &[Notice] {
        &self.news.notices
    }

    /// The impacts, scrapes and footsteps of the last step, each with the entity that made it.
    pub fn touches(&self) -> &[(Option<Entity>, Touch)] {
        &self.news.touches
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        if self.news.fresh.len() < MAX_EVENTS {
            self.news.fresh.push(notice);
        }
    }

    /// Turns an error that no caller waits for into a notice.
    pub(super) fn note<T>(
        &mut self,
        entity: Entity,
        result: Result<T, impl Into<Error>>,
    ) -> Option<T> {
        result
            .map_err(|error| self.notify(Notice::Refused(entity, error.into())))
            .ok()
    }

    /// Sends an event of the world's own.
    pub(super) fn tell(&mut self, from: Option<Entity>, to: Entity, name: &str) {
        if self.contains(to) {
            let sent = self.send(from, to, name);
            self.note(to, sent);
        }
    }

    pub(super) fn deliver(&mut self) {
        let mut mail = core::mem::take(&mut self.state.ledger.mail);
        for (event, is_heard) in mail.drain(..) {
            if self.contains(event.to) {
                if let Some(agents) = self.agents.as_mut().filter(|_| !is_heard) {
                    agents.send(event.to.to_bits(), event.name.as_str());
                }
                self.follow_rules(&event);
                self.news.events.push(event);
            }
        }
        self.state.ledger.mail = mail;
    }

    pub(super) fn publish(&mut self) {
        let (news, reports) = (&mut self.news, self.state.ledger.reports.drain(..));
        news.notices.clear();
        news.notices.append(&mut news.fresh);
        news.notices
            .extend(reports.map(|(entity, report)| Notice::Report(entity, report)));
    }
}
