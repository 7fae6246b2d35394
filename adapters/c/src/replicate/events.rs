//! What has happened to a game, at either end.

use sinew_replicate::{Cause, ClientEvent, Effect, Fault, NetId, Payload, ServerEvent};

use super::fields::SinewNetId;
use super::types::SinewTypeUse::{Action, Effect as EffectUse, Message as MessageUse};
use super::types::{Message, Schema, Small};
use crate::link::session::{SINEW_NO_CLIENT, SinewReason};
use crate::prelude::*;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewGameEventKind {
    /// There are no more.
    None,
    /// On a server: `client` has loaded the level.
    Joined,
    /// The session, or on a server that of `client`, is over for a `reason`.
    Disconnected,
    /// This end is dropping the other, or on a server `client`, for a `fault`.
    Dropped,
    /// It has a value. On a server, it is from `client`.
    Message,
    /// `entity` gives one off in `tick`. It has a value, and a `serial`.
    Effect,
    /// The effect with that `serial` did not happen after all.
    Withdrawn,
    /// On a client, as are all that follow: a level is loaded, and has no entities yet.
    Level,
    /// A full state has arrived.
    Synced,
    Spawned,
    Despawned,
    /// `entity` has gone out of scope.
    Hidden,
    /// The spawn that was `predicted` goes on as `entity`.
    Merged,
    OwnerChanged,
    /// The server has carried out another's action for `entity` in `tick`. It has a value.
    Action,
    /// It has rewound to `tick`, for `entity` and perhaps a `type_index`, which moved something by `distance`.
    Corrected,
    /// The server has not declared `type_index` in the same way, or has more types.
    Mismatch,
    Suspended,
    Resumed,
}

/// Why one end dropped the other.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewFault {
    None,
    /// They have declared different types.
    Registry,
    Malformed,
    Forbidden,
    Flooding,
    /// It did not read its reliable messages.
    Overwhelmed,
    /// The client's simulation refused the level.
    Level,
}

impl SinewFault {
    fn new(fault: Option<Fault>) -> Self {
        match fault {
            Some(Fault::Registry) => Self::Registry,
            Some(Fault::Malformed) => Self::Malformed,
            Some(Fault::Forbidden) => Self::Forbidden,
            Some(Fault::Flooding) => Self::Flooding,
            Some(Fault::Overwhelmed) => Self::Overwhelmed,
            Some(Fault::Level) => Self::Level,
            _ => Self::None,
        }
    }
}

#[repr(C)]
pub struct SinewGameEvent {
    pub kind: SinewGameEventKind,
    /// Of its value, or `SINEW_NO_INDEX`.
    pub type_index: u32,
    pub client: u64,
    pub entity: SinewNetId,
    pub predicted: SinewNetId,
    pub tick: u64,
    pub serial: u64,
    pub distance: f64,
    pub reason: SinewReason,
    pub fault: SinewFault,
    pub code: u64,
    pub reserved: [u32; 8],
}

/// Turns events into C's, and keeps the value of the last.
pub(super) struct Inbox {
    pub(super) schema: Schema,
    payload: Option<Payload>,
}

impl SinewGameEvent {
    pub(super) const fn new(kind: SinewGameEventKind) -> Self {
        Self {
            kind,
            type_index: SINEW_NO_INDEX,
            client: SINEW_NO_CLIENT,
            entity: SinewNetId { bits: 0 },
            predicted: SinewNetId { bits: 0 },
            tick: 0,
            serial: 0,
            distance: 0.0,
            reason: SinewReason::None,
            fault: SinewFault::None,
            code: 0,
            reserved: Reserved::NEW,
        }
    }

    fn about(kind: SinewGameEventKind, entity: NetId) -> Self {
        Self {
            entity: entity.to_c(),
            ..Self::new(kind)
        }
    }

    fn effect(kind: SinewGameEventKind, effect: Effect) -> Self {
        Self {
            tick: effect.tick,
            serial: effect.serial,
            ..Self::about(kind, effect.entity)
        }
    }

    fn dropped(fault: Fault) -> Self {
        Self {
            fault: SinewFault::new(Some(fault)),
            ..Self::new(SinewGameEventKind::Dropped)
        }
    }

    fn disconnected(reason: sinew_link::Reason) -> Self {
        let (reason, code) = SinewReason::new(reason);
        let fault = SinewFault::new(u32::try_from(code).ok().and_then(Fault::from_code));
        Self {
            reason,
            fault,
            code,
            ..Self::new(SinewGameEventKind::Disconnected)
        }
    }
}

impl Inbox {
    pub(super) fn new(schema: Schema) -> Self {
        Self {
            schema,
            payload: None,
        }
    }

    /// The first event that C knows, or none.
    pub(super) fn next<E>(
        &mut self,
        mut events: impl FnMut() -> Option<E>,
        convert: fn(&mut Self, &E) -> Option<SinewGameEvent>,
    ) -> SinewGameEvent {
        self.payload = None;
        let found = std::iter::from_fn(&mut events).find_map(|event| convert(self, &event));
        found.unwrap_or(SinewGameEvent::new(SinewGameEventKind::None))
    }

    fn with_value(&mut self, payload: &Payload, mut event: SinewGameEvent) -> SinewGameEvent {
        event.type_index = self.schema.index_of(payload.name());
        self.payload = Some(*payload);
        event
    }

    pub(super) fn of_server(&mut self, event: &ServerEvent) -> Option<SinewGameEvent> {
        use {SinewGameEvent as Out, SinewGameEventKind as Kind};
        Some(match *event {
            ServerEvent::Joined(client) => Out {
                client,
                ..Out::new(Kind::Joined)
            },
            ServerEvent::Left(client, reason) => Out {
                client,
                ..Out::disconnected(reason)
            },
            ServerEvent::Dropped(client, fault) => Out {
                client,
                ..Out::dropped(fault)
            },
            ServerEvent::Message(client, ref value) => self.with_value(
                value,
                Out {
                    client,
                    ..Out::new(Kind::Message)
                },
            ),
            ServerEvent::Effect(effect, ref value) => {
                self.with_value(value, Out::effect(Kind::Effect, effect))
            }
            ServerEvent::Withdrawn(effect) => Out::effect(Kind::Withdrawn, effect),
            _ => return None,
        })
    }

    pub(super) fn of_client(&mut self, event: &ClientEvent) -> Option<SinewGameEvent> {
        use {SinewGameEvent as Out, SinewGameEventKind as Kind};
        let schema = self.schema;
        let index_of =
            |name: Option<&str>| name.map_or(SINEW_NO_INDEX, |name| schema.index_of(name));
        Some(match *event {
            ClientEvent::Level => Out::new(Kind::Level),
            ClientEvent::Synced => Out::new(Kind::Synced),
            ClientEvent::Spawned(entity) => Out::about(Kind::Spawned, entity),
            ClientEvent::Despawned(entity) => Out::about(Kind::Despawned, entity),
            ClientEvent::Hidden(entity) => Out::about(Kind::Hidden, entity),
            ClientEvent::Merged { predicted, entity } => Out {
                predicted: predicted.to_c(),
                ..Out::about(Kind::Merged, entity)
            },
            ClientEvent::OwnerChanged(entity) => Out::about(Kind::OwnerChanged, entity),
            ClientEvent::Message(ref value) => self.with_value(value, Out::new(Kind::Message)),
            ClientEvent::Action(entity, tick, ref value) => self.with_value(
                value,
                Out {
                    tick,
                    ..Out::about(Kind::Action, entity)
                },
            ),
            ClientEvent::Effect(effect, ref value) => {
                self.with_value(value, Out::effect(Kind::Effect, effect))
            }
            ClientEvent::Withdrawn(effect) => Out::effect(Kind::Withdrawn, effect),
            ClientEvent::Corrected(correction) => Out {
                type_index: index_of(match correction.cause {
                    Cause::Field { component, .. } => Some(component),
                    _ => None,
                }),
                tick: correction.tick,
                distance: correction.distance,
                ..Out::about(Kind::Corrected, correction.entity)
            },
            ClientEvent::Mismatch(name) => Out {
                type_index: index_of(name),
                ..Out::new(Kind::Mismatch)
            },
            ClientEvent::Dropped(fault) => Out::dropped(fault),
            ClientEvent::Suspended => Out::new(Kind::Suspended),
            ClientEvent::Resumed => Out::new(Kind::Resumed),
            ClientEvent::Disconnected(reason) => Out::disconnected(reason),
            _ => return None,
        })
    }

    pub(super) fn value(&self, value: *mut c_void, size: usize) -> Result {
        let payload = self
            .payload
            .as_ref()
            .ok_or_else(|| invalid("the last event has no value"))?;
        let declared = self.schema.get(
            self.schema.index_of(payload.name()),
            size,
            &[Action, EffectUse, MessageUse],
        )?;
        if declared.is(MessageUse) {
            declared
                .fetch(value, || payload.read::<Message>())
                .map(drop)
        } else {
            declared.fetch(value, || payload.read::<Small>()).map(drop)
        }
    }
}
