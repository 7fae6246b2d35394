//! One player's view of a server's game.

use sinew_replicate::{Client, ClientConfig, Predicts};

use super::events::{Inbox, SinewGameEvent};
use super::fields::SinewNetId;
use super::simulation::{Callbacks, SinewSimulationDef};
use super::state::SinewRole;
use super::tick::client_to_c;
use super::types::SinewTypeUse::{Action, Component, Input, Message as MessageUse};
use super::types::{Message, Small, give_found};
use crate::link::client::SinewLinkClient;
use crate::link::session::time;
use crate::prelude::*;

/// One player's view of a server's game. In each frame: set inputs, update, read events, and draw what is shown.
pub struct SinewGameClient(ClientSide);
objects!(SinewGameClient: ClientSide);

pub(crate) struct ClientSide {
    game: Client<Callbacks>,
    inbox: Inbox,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewPredicts {
    /// Its own entities, and their surroundings.
    Own,
    Nothing,
    /// Every other player's in its scope too.
    Players,
}
choices!(SinewPredicts: Predicts { Own, Nothing, Players });

#[repr(C)]
pub struct SinewGameClientConfig {
    pub predicts: MaybeUninit<SinewPredicts>,
    /// How many ticks it can rewind, and runs past the last state: 32 and 60.
    pub history: u32,
    pub max_lead: u32,
    /// The seconds in which half of a correction fades from what is shown: 0.08.
    pub half_life: f64,
    pub reserved: [u64; 8],
}
mirror!(SinewGameClientConfig: ClientConfig { predicts, history, max_lead, half_life });

#[repr(C)]
pub struct SinewGameClientInfo {
    /// `SINEW_NO_CLIENT`, until the server has said.
    pub id: u64,
    /// The last that it has predicted.
    pub tick: u64,
    /// The time, in ticks, at which interpolated entities are shown.
    pub shown_time: f64,
    /// How many ticks it is ahead of the newest state, and shows others behind it.
    pub lead: u64,
    pub delay: f64,
    /// Rewinds, and the ticks that they stepped again.
    pub corrections: u64,
    pub replayed_ticks: u64,
    pub state_bytes: u64,
    pub reserved: [u32; 16],
}

#[repr(C)]
pub struct SinewEntityInfo {
    pub entity: SinewNetId,
    /// As the server says, or `SINEW_NO_CLIENT`.
    pub owner: u64,
    pub role: MaybeUninit<SinewRole>,
    pub reserved: [u32; 3],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_game_client_config() -> SinewGameClientConfig {
    ClientConfig::default().to_c()
}

/// The simulation's context must outlive it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_create(
    config: *const SinewGameClientConfig,
    simulation: *const SinewSimulationDef,
    client: *mut *mut SinewGameClient,
) -> SinewStatus {
    create(client, || {
        Callbacks::start(simulation, |simulation| {
            let inbox = Inbox::new(simulation.schema);
            let game = Client::new(get(config)?.to_rust()?, simulation)?;
            Ok(ClientSide { game, inbox })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_destroy(client: *mut SinewGameClient) -> SinewStatus {
    destroy(client)
}

/// Polls the link and takes all of its events, corrects the prediction, steps, and flushes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_update(
    client: *mut SinewGameClient,
    link: *mut SinewLinkClient,
    now: u64,
) -> SinewStatus {
    run(|| {
        write(client)?.game.update(&mut *write(link)?, time(now));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_next_event(
    client: *mut SinewGameClient,
    event: *mut SinewGameEvent,
) -> SinewStatus {
    give(event, || {
        let ClientSide { game, inbox } = &mut *write(client)?;
        Ok(inbox.next(|| game.next_event(), Inbox::of_client))
    })
}

/// The value of the last event.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_event_value(
    client: *const SinewGameClient,
    value: *mut c_void,
    size: usize,
) -> SinewStatus {
    run(|| read(client)?.inbox.value(value, size))
}

/// From the next tick, until it is replaced.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_set_input(
    client: *mut SinewGameClient,
    entity: SinewNetId,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let ClientSide { game, inbox } = &mut *write(client)?;
        let declared = inbox.schema.get(type_index, size, &[Input])?;
        Ok(declared.send(value, |input: &Small| game.set_input(entity.id(), input))??)
    })
}

/// Has an entity act in the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_act(
    client: *mut SinewGameClient,
    entity: SinewNetId,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let ClientSide { game, inbox } = &mut *write(client)?;
        let declared = inbox.schema.get(type_index, size, &[Action])?;
        Ok(declared.send(value, |action: &Small| game.act(entity.id(), action))??)
    })
}

/// Sends the server a message, reliably and in order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_send(
    client: *mut SinewGameClient,
    link: *mut SinewLinkClient,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let (ClientSide { game, inbox }, link) = (&mut *write(client)?, &mut *write(link)?);
        let declared = inbox.schema.get(type_index, size, &[MessageUse])?;
        Ok(declared.send(value, |message: &Message| game.send(link, message))??)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_info(
    client: *const SinewGameClient,
    info: *mut SinewGameClientInfo,
) -> SinewStatus {
    give(info, || {
        let game = &read(client)?.game;
        let stats = game.stats();
        Ok(SinewGameClientInfo {
            id: client_to_c(game.id()),
            tick: game.tick(),
            shown_time: game.shown_time(),
            lead: stats.lead,
            delay: stats.delay,
            corrections: stats.corrections,
            replayed_ticks: stats.replayed_ticks,
            state_bytes: stats.state_bytes,
            reserved: Reserved::NEW,
        })
    })
}

/// Every entity that it has, and then its predicted spawns.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_entities(
    client: *const SinewGameClient,
    entities: *mut SinewEntityInfo,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((entities, capacity, count), |list| {
        let game = &read(client)?.game;
        for entity in game.entities() {
            let role = game
                .role(entity)
                .unwrap_or(sinew_replicate::Role::Predicted);
            list.push(SinewEntityInfo {
                entity: entity.to_c(),
                owner: client_to_c(game.owner(entity)),
                role: role.to_c(),
                reserved: Reserved::NEW,
            });
        }
        Ok(())
    })
}

/// A component as it should be drawn now: between ticks, and with corrections fading. If `found` is NULL, it must be there.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_shown(
    client: *const SinewGameClient,
    entity: SinewNetId,
    type_index: u32,
    value: *mut c_void,
    size: usize,
    found: *mut bool,
) -> SinewStatus {
    give_found(found, || {
        let ClientSide { game, inbox } = &*read(client)?;
        inbox
            .schema
            .get(type_index, size, &[Component])?
            .fetch(value, || game.shown::<Small>(entity.id()))
    })
}

/// A component or an input, as the server last sent it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_client_latest(
    client: *const SinewGameClient,
    entity: SinewNetId,
    type_index: u32,
    value: *mut c_void,
    size: usize,
    found: *mut bool,
) -> SinewStatus {
    give_found(found, || {
        let ClientSide { game, inbox } = &*read(client)?;
        inbox
            .schema
            .get(type_index, size, &[Component, Input])?
            .fetch(value, || game.latest::<Small>(entity.id()))
    })
}
