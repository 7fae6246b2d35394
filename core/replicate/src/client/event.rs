//! What a client tells its host, and what it counts.

use sinew_link::Reason;

use crate::simulation::Command;
use crate::{Fault, NetId, Payload};

/// One firing of an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// A number that no other has had at this end, by which to stop it if it is withdrawn.
    pub serial: u64,
    /// When it happens.
    pub tick: u64,
    /// What gave it off.
    pub entity: NetId,
}

impl Effect {
    pub(crate) const fn new(serial: u64, command: &Command) -> Self {
        Self {
            serial,
            tick: command.tick,
            entity: command.entity,
        }
    }
}

/// Why a client rewound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// A field was beyond its tolerance.
    #[non_exhaustive]
    Field {
        /// Its component's or input's name.
        component: &'static str,
        /// Its own.
        field: &'static str,
        /// By how much it was off, in its units.
        error: f64,
    },
    /// The entity has come to be predicted.
    Entered,
    /// The server does not have it.
    Removed,
    /// It has another owner or role, or other components.
    Changed,
    /// Another's input or action for it has come.
    Relayed,
}

/// One rewind and replay.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Correction {
    /// The tick that it went back to.
    pub tick: u64,
    /// How many ticks it stepped again.
    pub depth: u32,
    /// The first entity that called for it.
    pub entity: NetId,
    /// What was wrong with that.
    pub cause: Cause,
    /// The furthest that it [moved](crate::Field::locates) any predicted entity in the present, in metres.
    pub distance: f64,
}

/// Something that has happened on a client.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent<P = Payload> {
    /// A level is loaded, and has no entities yet.
    Level,
    /// A full state has arrived whole.
    Synced,
    /// An entity has come into being or into scope, or is a predicted spawn.
    Spawned(NetId),
    /// An entity is no more, or a predicted spawn is withdrawn.
    Despawned(NetId),
    /// An entity has gone out of scope.
    Hidden(NetId),
    /// A predicted spawn goes on under the server's id.
    Merged {
        /// The id that it had.
        predicted: NetId,
        /// The id that it has now.
        entity: NetId,
    },
    /// An entity has another owner.
    OwnerChanged(NetId),
    /// The server has sent a message.
    Message(P),
    /// The server has carried out its own action, or another client's, for an entity in a tick.
    Action(NetId, u64, P),
    /// An effect is to be shown.
    Effect(Effect, P),
    /// An effect did not happen after all.
    Withdrawn(Effect),
    /// It has rewound.
    Corrected(Correction),
    /// The server has not registered this type in the same way and place. With `None`, it has more.
    Mismatch(Option<&'static str>),
    /// It is leaving the server, and why.
    Dropped(Fault),
    /// The connection has dropped. Its entities stay.
    Suspended,
    /// It goes on, and catches up.
    Resumed,
    /// The session is over. See [`Fault::from_code`].
    Disconnected(Reason),
}

impl ClientEvent<()> {
    pub(super) fn with(self, payload: Option<&Payload>) -> Option<ClientEvent> {
        Some(match self {
            Self::Level => ClientEvent::Level,
            Self::Synced => ClientEvent::Synced,
            Self::Spawned(id) => ClientEvent::Spawned(id),
            Self::Despawned(id) => ClientEvent::Despawned(id),
            Self::Hidden(id) => ClientEvent::Hidden(id),
            Self::Merged { predicted, entity } => ClientEvent::Merged { predicted, entity },
            Self::OwnerChanged(id) => ClientEvent::OwnerChanged(id),
            Self::Message(()) => ClientEvent::Message(*payload?),
            Self::Action(id, tick, ()) => ClientEvent::Action(id, tick, *payload?),
            Self::Effect(effect, ()) => ClientEvent::Effect(effect, *payload?),
            Self::Withdrawn(effect) => ClientEvent::Withdrawn(effect),
            Self::Corrected(correction) => ClientEvent::Corrected(correction),
            Self::Mismatch(name) => ClientEvent::Mismatch(name),
            Self::Dropped(fault) => ClientEvent::Dropped(fault),
            Self::Suspended => ClientEvent::Suspended,
            Self::Resumed => ClientEvent::Resumed,
            Self::Disconnected(reason) => ClientEvent::Disconnected(reason),
        })
    }
}

/// What a client has counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Ticks stepped for the first time.
    pub ticks: u64,
    /// Rewinds.
    pub corrections: u64,
    /// Their rate, over about the last second.
    pub corrections_per_second: f64,
    /// Ticks stepped again.
    pub replayed_ticks: u64,
    /// The most in one rewind.
    pub deepest_replay: u32,
    /// The greatest [`Correction::distance`].
    pub largest_correction: f64,
    /// How many ticks it is ahead of the newest state.
    pub lead: u64,
    /// How many ticks interpolated entities are shown behind the newest state.
    pub delay: f64,
    /// Bytes of state taken.
    pub state_bytes: u64,
    /// Messages of state that a later one had overtaken.
    pub overtaken: u64,
    /// Full states asked for.
    pub full_requests: u64,
    /// Messages that could not be read.
    pub malformed: u64,
}
