//! What a simulation is given in one tick, and what it can do in it.

use super::machine::Stage;
use super::{Command, Entity, Entry, LAG_UNIT, Origin};
use crate::authority::Table;
use crate::limits::PREDICTED_SPAWNS;
use crate::schema::{Registry, Use, load};
use crate::{NetId, Replicated, Role};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Side<'a> {
    /// With what clients have been shown.
    Server(&'a Table),
    Client(u64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'a> {
    pub tick: u64,
    pub is_first: bool,
    pub is_replay: bool,
    pub side: Side<'a>,
}

/// Something that an entity is to do in this tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action<T> {
    /// Which entity.
    pub entity: NetId,
    /// Who asked, unless it was the server.
    pub client: Option<u64>,
    /// What.
    pub value: T,
    lag: u16,
}

/// One tick of a [`Simulation`](crate::Simulation). Its lists can be gone through while it is changed.
/// A type that is not registered for its use gives nothing, and does nothing.
#[derive(Debug)]
pub struct Step<'a> {
    pub(super) moment: Moment<'a>,
    pub(super) seconds: f32,
    pub(super) registry: &'a Registry,
    pub(super) due: &'a [Entry],
    pub(super) held: &'a [Command],
    pub(super) stage: &'a mut Stage,
}

impl<'a> Step<'a> {
    /// Its number.
    pub const fn tick(&self) -> u64 {
        self.moment.tick
    }

    /// Its length.
    pub const fn seconds(&self) -> f32 {
        self.seconds
    }

    /// Whether this is the server, or a recording of it.
    pub const fn is_server(&self) -> bool {
        matches!(self.moment.side, Side::Server(_))
    }

    /// Whether it is a level's first, which only the server takes: the time to spawn what is in it.
    pub const fn is_first(&self) -> bool {
        self.moment.is_first
    }

    /// On the server, the clients that have just loaded this level.
    pub fn joined(&self) -> impl Iterator<Item = u64> + use<'a> {
        self.due.iter().filter_map(|entry| match entry {
            Entry::Joined(client) => Some(*client),
            _ => None,
        })
    }

    /// On the server, the clients whose sessions have ended. Their entities stay until despawned.
    pub fn left(&self) -> impl Iterator<Item = u64> + use<'a> {
        self.due.iter().filter_map(|entry| match entry {
            Entry::Left(client) => Some(*client),
            _ => None,
        })
    }

    /// Both of those in the order that they happened, each with whether it joined. One client can do both in
    /// one tick, either way round.
    pub fn sessions(&self) -> impl Iterator<Item = (u64, bool)> + use<'a> {
        self.due.iter().filter_map(|entry| match *entry {
            Entry::Joined(client) => Some((client, true)),
            Entry::Left(client) => Some((client, false)),
            _ => None,
        })
    }

    /// Each entity that has ever been given such an input, with the one that it holds, by id.
    pub fn inputs<T: Replicated>(&self) -> impl Iterator<Item = (NetId, T)> + use<'a, T> {
        let found = self.registry.find::<T>(Use::Input).ok();
        self.held.iter().filter_map(move |input| {
            let (_, layout) = found.filter(|it| it.0 == input.kind)?;
            Some((input.entity, layout.unpack(&input.words)))
        })
    }

    /// This tick's actions of one type, by entity.
    pub fn actions<T: Replicated>(&self) -> impl Iterator<Item = Action<T>> + use<'a, T> {
        let found = self.registry.find::<T>(Use::Action).ok();
        self.due
            .iter()
            .filter_map(move |entry| match (entry, found?) {
                (Entry::Command(command), (kind, layout)) if command.kind == kind => Some(Action {
                    entity: command.entity,
                    client: command.author,
                    value: layout.unpack(&command.words),
                    lag: command.lag,
                }),
                _ => None,
            })
    }

    /// On the server, what its host has [announced](crate::Server::announce) for this tick, of one type,
    /// in the order given.
    pub fn announcements<T: Replicated>(&self) -> impl Iterator<Item = T> + use<'a, T> {
        let found = self.registry.find::<T>(Use::Action).ok();
        self.due
            .iter()
            .filter_map(move |entry| match (entry, found?) {
                (Entry::Announced(it, words), (kind, layout)) if *it == kind => {
                    Some(layout.unpack(words))
                }
                _ => None,
            })
    }

    /// On the server, a component as an action's sender was shown it, no further back than the server's
    /// `max_lag`. It is `None` where the present should be used: on a client, for the server's own
    /// actions, and for an entity that the sender predicted.
    pub fn seen<T: Replicated>(&self, action: &Action<impl Sized>, entity: NetId) -> Option<T> {
        let Side::Server(table) = self.moment.side else {
            return None;
        };
        if self.due.contains(&Entry::Foresaw(action.client?, entity)) {
            return None;
        }
        let time = self.tick() as f64 - sinew_math::max(f64::from(action.lag) / LAG_UNIT, 1.0);
        let (kind, _) = self.registry.state::<T>()?;
        let numbers = table
            .row(entity)?
            .timeline
            .blend(self.registry, kind, time)?;
        Some(load(&numbers))
    }

    /// Every entity, by id.
    pub fn entities(&self) -> impl Iterator<Item = NetId> {
        self.stage.roster.entities.iter().map(|(id, _)| id)
    }

    /// The client that owns an entity.
    pub fn owner(&self, entity: NetId) -> Option<u64> {
        self.stage.roster.entities.get(entity).ok()?.owner
    }

    /// Makes an entity, and gives the id to keep it under. It is `None` on a client, and where there is
    /// no id left.
    pub fn spawn(&mut self, owner: Option<u64>) -> Option<NetId> {
        self.is_server().then(|| self.make(None, owner))?
    }

    /// Makes an entity that comes of another, and has its owner: a projectile, say. That client predicts
    /// the spawn, and later merges it with the server's or withdraws it. On others it is `None`.
    pub fn spawn_from(&mut self, cause: NetId) -> Option<NetId> {
        let owner = self.owner(cause);
        match self.moment.side {
            Side::Client(own) if owner != Some(own) || cause.index() < PREDICTED_SPAWNS => None,
            _ => self.make(Some(cause), owner),
        }
    }

    /// On the server, in a level's first tick, makes an entity under the id that a
    /// [saved state](crate::Simulation::resume) has for it. Adopt before spawning: it is false if the
    /// index is in use, or is not from [`PREDICTED_SPAWNS`] up to
    /// [`MAX_ENTITIES`](crate::limits::MAX_ENTITIES).
    pub fn adopt(&mut self, id: NetId, owner: Option<u64>) -> bool {
        let entity = Entity {
            owner,
            role: Role::Predicted,
            ..Entity::default()
        };
        let is_adopted = self.is_server()
            && self.is_first()
            && !self.stage.despawned.contains(&id)
            && self.stage.names.adopt(id)
            && self.stage.roster.entities.insert_at(id, entity).is_ok();
        self.stage.touched.extend(is_adopted.then_some(id));
        is_adopted
    }

    fn make(&mut self, cause: Option<NetId>, owner: Option<u64>) -> Option<NetId> {
        let (tick, stage) = (self.tick(), &mut *self.stage);
        let found = stage.causes.binary_search_by_key(&cause, |it| it.0);
        let place = found.unwrap_or_else(|place| {
            stage.causes.insert(place, (cause, 0));
            place
        });
        stage.causes[place].1 += 1;
        let origin = Origin {
            tick,
            cause,
            ordinal: stage.causes[place].1 - 1,
        };
        let entity = Entity {
            owner,
            last_owner: None,
            origin: cause.map(|_| origin),
            role: Role::Predicted,
        };
        let id = stage.names.name(origin)?;
        stage.roster.entities.insert_at(id, entity).ok()?;
        stage.touched.push(id);
        Some(id)
    }

    /// Ends an entity. After this step, the simulation is told to [remove](crate::Simulation::remove) it.
    pub fn despawn(&mut self, entity: NetId) {
        if self.stage.roster.remove(entity) {
            self.stage.despawned.push(entity);
            self.stage.touched.push(entity);
        }
    }

    /// Gives an entity to a client, or to none. Its inputs go back to their defaults.
    pub fn set_owner(&mut self, entity: NetId, owner: Option<u64>) {
        let roster = &mut self.stage.roster;
        if let Ok(it) = roster.entities.get_mut(entity)
            && it.owner != owner
        {
            (it.last_owner, it.owner) = (it.owner.or(it.last_owner), owner);
            for input in roster.inputs_of_mut(entity) {
                self.registry.reset(input);
            }
            self.touch(entity);
        }
    }

    /// Says that an entity's components may have changed. See [`TOUCHES`](crate::Simulation::TOUCHES).
    pub fn touch(&mut self, entity: NetId) {
        self.stage.touched.push(entity);
    }

    /// Gives off a sound or a flash. Each client that has the entity gets it once: at once if it
    /// predicts it, and otherwise from the server. One that holds a NaN is dropped.
    pub fn effect<T: Replicated>(&mut self, entity: NetId, effect: &T) {
        if let Ok(effect) = self
            .registry
            .command(Use::Effect, self.tick(), entity, effect)
        {
            self.stage.effects.emit(effect, self.moment.is_replay);
        }
    }
}
