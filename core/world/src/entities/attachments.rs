//! Children that follow their parents' sockets.

use serde::{Deserialize, Serialize};
use sinew_math::Transform;

use super::error::checked_offset;
use super::{DropReason, Entity, Error, Label, MAX_DEPTH, MAX_WAITING, Notice, Reference, World};

/// What became of an attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attachment {
    /// The child follows the parent.
    Bound,
    /// An end has not come yet. A [`Notice`] will say how it ends.
    Waiting,
}

/// How a child is attached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bond {
    /// To whom.
    pub parent: Entity,
    /// At which socket. The empty name is the parent's origin.
    pub socket: Label,
    /// From there.
    pub offset: Transform,
}

/// An attachment as it was asked for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Relation {
    pub child: Reference,
    pub parent: Reference,
    pub socket: Label,
    pub offset: Transform,
}

impl Relation {
    fn new(
        child: Reference,
        parent: Reference,
        socket: &str,
        offset: Transform,
    ) -> Result<Self, Error> {
        Ok(Self {
            child,
            parent,
            socket: Label::new(socket)?,
            offset: checked_offset(offset)?,
        })
    }
}

impl World {
    /// Adds a socket to an entity, or moves one, as an animation does. Its children follow.
    ///
    /// # Errors
    ///
    /// If the entity is not there, the name is too long, or the offset is out of range.
    pub fn set_socket(
        &mut self,
        entity: Entity,
        name: &str,
        offset: Transform,
    ) -> Result<(), Error> {
        self.record(entity)?;
        self.state
            .ledger
            .sockets
            .set(entity.id, Label::new(name)?, checked_offset(offset)?);
        self.for_each_child(entity, Self::refresh);
        Ok(())
    }

    /// Where a socket is on an entity. Every entity has the one with the empty name.
    pub fn socket(&self, entity: Entity, name: &str) -> Option<Transform> {
        self.record(entity).ok()?;
        let found = self
            .state
            .ledger
            .sockets
            .get(entity.id, Label::new(name).ok()?);
        found.or(name.is_empty().then_some(Transform::IDENTITY))
    }

    /// Has a child follow a parent's socket, at an offset from it, and releases it from any other. If an
    /// end has not come yet, the attachment waits for it.
    ///
    /// # Errors
    ///
    /// If an end names an incarnation that is older than the live one, the parent lacks the socket, the
    /// offset is out of range, or the family would have a cycle or be too deep.
    pub fn attach(
        &mut self,
        child: impl Into<Reference>,
        parent: impl Into<Reference>,
        socket: &str,
        offset: Transform,
    ) -> Result<Attachment, Error> {
        let relation = Relation::new(child.into(), parent.into(), socket, offset)?;
        let ends = self.judge(&relation)?;
        Ok(self.relate(relation, ends))
    }

    /// Replaces a parent's children, bound and waiting, by these: each with its socket and its offset.
    ///
    /// # Errors
    ///
    /// If [`attach`](Self::attach) would refuse any of them.
    pub fn set_children(
        &mut self,
        parent: impl Into<Reference>,
        children: &[(Reference, &str, Transform)],
    ) -> Result<(), Error> {
        let parent = parent.into();
        let holder = self.resolve(parent)?;
        let relations = children
            .iter()
            .map(|&(child, socket, offset)| Relation::new(child, parent, socket, offset));
        let relations = relations.collect::<Result<alloc::vec::Vec<_>, _>>()?;
        relations
            .iter()
            .try_for_each(|it| self.judge(it).map(drop))?;
        let kept: alloc::collections::BTreeSet<_> = relations
            .iter()
            .filter_map(|it| self.resolve(it.child).ok()?)
            .collect();
        // Those that wait for another incarnation are that one's list, not this one's.
        let is_same = |it: Reference| {
            it == parent
                || it == Reference::Id(parent.id())
                || Some(it) == holder.map(Reference::Exact)
        };
        self.state.ledger.waiting.retain(|it| !is_same(it.parent));
        if let Some(holder) = holder {
            self.visit(
                |world, list| list.extend(world.children(holder).filter(|it| !kept.contains(it))),
                Self::release,
            );
        }
        for relation in relations {
            let ends = self.judge(&relation)?;
            self.relate(relation, ends);
        }
        Ok(())
    }

    /// Ends a child's attachment, bound or waiting. It goes on from where it is, as fast as its root was
    /// going there.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn detach(&mut self, child: Entity) -> Result<(), Error> {
        self.record(child)?;
        self.state
            .ledger
            .waiting
            .retain(|it| it.child != child.into() && it.child != Reference::Id(child.id));
        self.release(child);
        Ok(())
    }

    /// How an entity is attached, if it is.
    pub fn bond(&self, child: Entity) -> Option<&Bond> {
        self.state
            .ledger
            .bonds
            .get(child.id)
            .filter(|_| self.contains(child))
    }

    /// An entity's children, by id.
    pub fn children(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        let ids = self.state.ledger.children.of(parent.id);
        ids.filter_map(move |(id, ())| self.holder(id).filter(|_| self.contains(parent)))
    }

    /// An entity's furthest ancestor, or itself if it is not attached.
    pub fn root(&self, entity: Entity) -> Entity {
        self.line(entity).last().unwrap_or(entity)
    }

    /// The child and the parent of each attachment that waits, oldest first.
    pub fn waiting_attachments(&self) -> impl ExactSizeIterator<Item = (Reference, Reference)> {
        self.state
            .ledger
            .waiting
            .iter()
            .map(|it| (it.child, it.parent))
    }

    /// An entity and its ancestors. It ends even in a damaged file's cycle.
    pub(super) fn line(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        core::iter::successors(Some(entity), |&it| Some(self.bond(it)?.parent)).take(MAX_DEPTH + 2)
    }

    /// From a parent's origin to its child's.
    pub(super) fn reach(&self, bond: &Bond) -> Transform {
        self.state
            .ledger
            .sockets
            .get(bond.parent.id, bond.socket)
            .map_or(bond.offset, |it| it * bond.offset)
    }

    /// `visit` must leave the children attached.
    pub(super) fn for_each_child(&mut self, parent: Entity, visit: fn(&mut Self, Entity)) {
        let mut place = 0;
        while let Some(id) = self.state.ledger.children.nth(parent.id, place) {
            if let Some(child) = self.holder(id) {
                visit(self, child);
            }
            place += 1;
        }
    }

    fn resolve(&self, reference: Reference) -> Result<Option<Entity>, Error> {
        if reference.id() >= super::MAX_ENTITIES {
            return Err(sinew_state::HandleError::OutOfRange(reference.id()).into());
        }
        match (reference, self.holder(reference.id())) {
            (Reference::Exact(named), Some(live)) if live.outdates(named.incarnation) => {
                Err(Error::Outdated(live))
            }
            (Reference::Exact(named), live) => Ok(live.filter(|&it| it == named)),
            (Reference::Id(_), live) => Ok(live),
        }
    }

    /// The child and the parent, as far as they are there.
    fn judge(&self, relation: &Relation) -> Result<[Option<Entity>; 2], Error> {
        let ends = [
            self.resolve(relation.child)?,
            self.resolve(relation.parent)?,
        ];
        let socket = relation.socket.as_str();
        match ends {
            _ if relation.child.id() == relation.parent.id() => Err(Error::Cycle),
            [_, Some(parent)] if self.socket(parent, socket).is_none() => {
                Err(Error::unknown("socket", socket))
            }
            [Some(child), Some(parent)] if self.line(parent).any(|it| it == child) => {
                Err(Error::Cycle)
            }
            [Some(child), Some(parent)]
                if self.line(parent).count() + self.height(child) > MAX_DEPTH =>
            {
                Err(Error::over("ancestors of an entity", MAX_DEPTH))
            }
            _ => Ok(ends),
        }
    }

    /// How many generations descend from an entity.
    fn height(&self, entity: Entity) -> usize {
        self.children(entity)
            .map(|child| 1 + self.height(child))
            .max()
            .unwrap_or(0)
    }

    fn relate(&mut self, relation: Relation, ends: [Option<Entity>; 2]) -> Attachment {
        let is_same = |it: Reference| {
            it == relation.child
                || it == Reference::Id(relation.child.id())
                || Some(it) == ends[0].map(Reference::Exact)
        };
        self.state.ledger.waiting.retain(|it| !is_same(it.child));
        if let [Some(child), Some(parent)] = ends {
            self.bind(
                child,
                Bond {
                    parent,
                    socket: relation.socket,
                    offset: relation.offset,
                },
            );
            return Attachment::Bound;
        }
        if let Some(child) = ends[0] {
            self.release(child);
        }
        if self.state.ledger.waiting.len() >= MAX_WAITING {
            let oldest = self.state.ledger.waiting.remove(0);
            self.notify(Notice::Dropped(oldest.child, DropReason::Crowded));
        }
        self.state.ledger.waiting.push(relation);
        Attachment::Waiting
    }

    fn bind(&mut self, child: Entity, bond: Bond) {
        let ledger = &mut self.state.ledger;
        let old = ledger.bonds.remove(child.id);
        if let Some(old) = old {
            ledger.children.remove(old.parent.id, child.id);
        }
        if let Some(placer) = ledger
            .placers
            .get_mut(child.id)
            .filter(|_| old.is_none_or(|it| it.parent != bond.parent))
        {
            placer.advance_version();
        }
        ledger.bonds.set(child.id, bond);
        ledger.children.set(bond.parent.id, child.id, ());
        self.refresh(child);
    }

    pub(super) fn release(&mut self, child: Entity) {
        if let Some(&bond) = self.bond(child) {
            self.inherit_velocity(child);
            self.state.ledger.bonds.remove(child.id);
            self.state.ledger.children.remove(bond.parent.id, child.id);
            self.refresh(child);
        }
    }

    /// Goes through the attachments that wait for an entity that has just come.
    pub(super) fn greet(&mut self, entity: Entity) {
        let mut place = 0;
        while let Some(&relation) = self.state.ledger.waiting.get(place) {
            let is_named = relation.child.id() == entity.id || relation.parent.id() == entity.id;
            let notice = match is_named.then(|| self.judge(&relation)) {
                Some(Ok([Some(child), Some(parent)])) => {
                    self.bind(
                        child,
                        Bond {
                            parent,
                            socket: relation.socket,
                            offset: relation.offset,
                        },
                    );
                    Notice::Attached(child)
                }
                Some(Err(error)) => Notice::Dropped(relation.child, DropReason::Refused(error)),
                _ => {
                    place += 1;
                    continue;
                }
            };
            self.state.ledger.waiting.remove(place);
            self.notify(notice);
        }
    }

    /// Ends all the attachments of an entity that is going, but those that wait for its id alone.
    pub(super) fn dismiss(&mut self, entity: Entity) {
        let list =
            |world: &Self, list: &mut alloc::vec::Vec<_>| list.extend(world.children(entity));
        self.visit(list, |world, child| {
            world.release(child);
            world.notify(Notice::Orphaned(child));
        });
        let ledger = &mut self.state.ledger;
        if let Some(bond) = ledger.bonds.remove(entity.id) {
            ledger.children.remove(bond.parent.id, entity.id);
        }
        ledger.sockets.clear(entity.id);
        let mut waiting = core::mem::take(&mut ledger.waiting);
        for gone in waiting.extract_if(.., |it| [it.child, it.parent].contains(&entity.into())) {
            self.notify(Notice::Dropped(gone.child, DropReason::Despawned(entity)));
        }
        self.state.ledger.waiting = waiting;
    }
}
