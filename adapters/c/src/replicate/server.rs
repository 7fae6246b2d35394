//! The authoritative server, and its recordings.

use sinew_replicate::{Recording, Server, ServerConfig, Sight};

use super::events::{Inbox, SinewGameEvent};
use super::fields::SinewNetId;
use super::simulation::{Callbacks, SinewSimulationDef};
use super::types::SinewTypeUse::{Action, Component, Input, Message as MessageUse};
use super::types::{Message, Small, give_found};
use crate::link::server::SinewLinkServer;
use crate::link::session::time;
use crate::prelude::*;

/// Runs a simulation, and keeps its clients in step. It takes all the events of the link that it is given, and
/// needs that link's default channels.
pub struct SinewGameServer(ServerSide);
objects!(SinewGameServer: ServerSide);

pub(crate) struct ServerSide {
    game: Server<Callbacks>,
    inbox: Inbox,
}

#[repr(C)]
pub struct SinewGameServerConfig {
    /// What every simulation's `load` is given: a name, a seed or a file, of up to 256 KiB.
    pub level: *const c_void,
    pub level_size: usize,
    /// NULL, or what the server's `resume` is given. Clients never get it.
    pub saved: *const c_void,
    pub saved_size: usize,
    /// 60.
    pub tick_rate: u32,
    /// Bytes of state a second for each client, and the same while it joins: 128,000 and 512,000.
    pub budget: u32,
    pub sync_budget: u32,
    /// The least seconds between two full states for one client: 2.
    pub sync_interval: f64,
    /// Unless they are zero, an entity comes into a client's scope within one distance, and leaves beyond the other.
    pub sight_enter: f64,
    pub sight_leave: f64,
    /// How many entities one client predicts: 96.
    pub max_predicted: u32,
    /// How many ticks it goes back to take a late command in its own: none.
    pub rewind_window: u32,
    /// How many ticks back a shot is tested: 24.
    pub max_lag: u32,
    /// The seconds for which a silent client's inputs are repeated: 1.
    pub input_patience: f64,
    /// The most a second from one client: 1,000, 60 and 60.
    pub input_rate: u32,
    pub action_rate: u32,
    pub message_rate: u32,
    /// A client that keeps misbehaving is dropped at this many: 64.
    pub max_strikes: u32,
    /// Whether each level is recorded.
    pub records: bool,
    pub reserved: [u64; 8],
}

impl ToRust<ServerConfig> for SinewGameServerConfig {
    fn to_rust(&self) -> Result<ServerConfig> {
        self.reserved.check::<Self>()?;
        let mut config = ServerConfig::default();
        config.tick_rate = self.tick_rate;
        config.budget = self.budget;
        config.sync_budget = self.sync_budget;
        config.sync_interval = self.sync_interval.to_rust()?;
        config.sight = ([self.sight_enter, self.sight_leave] != [0.0; 2])
            .then(|| Sight::new(self.sight_enter, self.sight_leave));
        config.max_predicted = self.max_predicted;
        config.rewind_window = self.rewind_window;
        config.max_lag = self.max_lag;
        config.input_patience = self.input_patience.to_rust()?;
        config.input_rate = self.input_rate;
        config.action_rate = self.action_rate;
        config.message_rate = self.message_rate;
        config.max_strikes = self.max_strikes;
        config.records = self.records;
        Ok(config)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_game_server_config() -> SinewGameServerConfig {
    let config = ServerConfig::default();
    SinewGameServerConfig {
        level: std::ptr::null(),
        level_size: 0,
        saved: std::ptr::null(),
        saved_size: 0,
        tick_rate: config.tick_rate,
        budget: config.budget,
        sync_budget: config.sync_budget,
        sync_interval: config.sync_interval.to_c(),
        sight_enter: 0.0,
        sight_leave: 0.0,
        max_predicted: config.max_predicted,
        rewind_window: config.rewind_window,
        max_lag: config.max_lag,
        input_patience: config.input_patience.to_c(),
        input_rate: config.input_rate,
        action_rate: config.action_rate,
        message_rate: config.message_rate,
        max_strikes: config.max_strikes,
        records: config.records,
        reserved: FRESH,
    }
}

/// The simulation's context must outlive it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_create(
    config: *const SinewGameServerConfig,
    simulation: *const SinewSimulationDef,
    server: *mut *mut SinewGameServer,
) -> SinewStatus {
    create(server, || {
        let given = get(config)?;
        let (config, level) = (
            given.to_rust()?,
            slice(given.level.cast(), given.level_size)?,
        );
        Callbacks::start(simulation, |simulation| {
            let (def, inbox) = (simulation.def, Inbox::new(simulation.schema));
            if config.rewind_window > 0 {
                needed(def.snapshot, "the `snapshot` of a server that rewinds")?;
            }
            let mut game = if given.saved.is_null() {
                Server::new(config, simulation, level)?
            } else {
                Server::resume(
                    config,
                    simulation,
                    level,
                    slice(given.saved.cast(), given.saved_size)?,
                )?
            };
            if let Some(weight) = def.weight {
                game.set_filter(move |simulation, client, entity| {
                    weight(simulation.def.context, client, entity.to_c())
                });
            }
            Ok(ServerSide { game, inbox })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_destroy(server: *mut SinewGameServer) -> SinewStatus {
    destroy(server)
}

/// Polls the link, steps the ticks that are due, and flushes. Call it at least as often as it ticks.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_update(
    server: *mut SinewGameServer,
    link: *mut SinewLinkServer,
    now: u64,
) -> SinewStatus {
    run(|| {
        write(server)?.game.update(&mut *write(link)?, time(now));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_next_event(
    server: *mut SinewGameServer,
    event: *mut SinewGameEvent,
) -> SinewStatus {
    give(event, || {
        let ServerSide { game, inbox } = &mut *write(server)?;
        Ok(inbox.next(|| game.next_event(), Inbox::of_server))
    })
}

/// The value of the last event.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_event_value(
    server: *const SinewGameServer,
    value: *mut c_void,
    size: usize,
) -> SinewStatus {
    run(|| read(server)?.inbox.value(value, size))
}

/// Changes the level, for every client too.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_load_level(
    server: *mut SinewGameServer,
    level: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| Ok(write(server)?.game.load_level(slice(level.cast(), size)?)?))
}

/// Gives an entity an input from the next tick on, as for a bot.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_set_input(
    server: *mut SinewGameServer,
    entity: SinewNetId,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let ServerSide { game, inbox } = &mut *write(server)?;
        let declared = inbox.schema.get(type_index, size, &[Input])?;
        Ok(declared.send(value, |input: &Small| game.set_input(entity.id(), input))??)
    })
}

/// Has an entity act in the next tick, whoever owns it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_act(
    server: *mut SinewGameServer,
    entity: SinewNetId,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let ServerSide { game, inbox } = &mut *write(server)?;
        let declared = inbox.schema.get(type_index, size, &[Action])?;
        Ok(declared.send(value, |action: &Small| game.act(entity.id(), action))??)
    })
}

/// Gives the next tick an action that concerns no entity. It is recorded, and no client gets it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_announce(
    server: *mut SinewGameServer,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let ServerSide { game, inbox } = &mut *write(server)?;
        let declared = inbox.schema.get(type_index, size, &[Action])?;
        Ok(declared.send(value, |action: &Small| game.announce(action))??)
    })
}

/// Sends a client a message, reliably and in order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_send(
    server: *mut SinewGameServer,
    link: *mut SinewLinkServer,
    client: u64,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let (ServerSide { game, inbox }, link) = (&mut *write(server)?, &mut *write(link)?);
        let declared = inbox.schema.get(type_index, size, &[MessageUse])?;
        Ok(declared.send(value, |message: &Message| game.send(link, client, message))??)
    })
}

/// Where a client sees from. With NULL, that is its own entities.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_set_focus(
    server: *mut SinewGameServer,
    client: u64,
    focus: *const SinewDVec3,
) -> SinewStatus {
    run(|| {
        let game = &mut write(server)?.game;
        game.stats(client).ok_or(sinew_link::SendError::NoSession)?;
        game.set_focus(client, optional(focus)?.map(|it| (*it).into()));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_entities(
    server: *const SinewGameServer,
    entities: *mut SinewNetId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((entities, capacity, count), |list| {
        list.extend(read(server)?.game.entities().map(|it| it.to_c()));
        Ok(())
    })
}

/// A component or an input, as the last tick left it. If `found` is NULL, it must be there.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_get(
    server: *const SinewGameServer,
    entity: SinewNetId,
    type_index: u32,
    value: *mut c_void,
    size: usize,
    found: *mut bool,
) -> SinewStatus {
    give_found(found, || {
        let ServerSide { game, inbox } = &*read(server)?;
        inbox
            .schema
            .get(type_index, size, &[Component, Input])?
            .fetch(value, || game.get::<Small>(entity.id()))
    })
}

/// The last that was stepped.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_tick(
    server: *const SinewGameServer,
    tick: *mut u64,
) -> SinewStatus {
    give(tick, || Ok(read(server)?.game.tick()))
}

/// Of every entity and of the simulation, which a replay ends in too.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_hash(
    server: *const SinewGameServer,
    hash: *mut u64,
) -> SinewStatus {
    give(hash, || Ok(read(server)?.game.hash()))
}

/// The present level so far, as a file.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_game_server_save_recording(
    server: *const SinewGameServer,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || {
        let side = read(server)?;
        Ok(side
            .game
            .recording()
            .ok_or_else(|| invalid("the server was not made to record"))?
            .save()?)
    })
}

/// Plays a recording on a simulation, and checks every tick. An error names the first that differs.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_recording_replay(
    bytes: *const u8,
    size: usize,
    simulation: *const SinewSimulationDef,
    hash: *mut u64,
) -> SinewStatus {
    give(hash, || {
        let recording = Recording::load(slice(bytes, size)?)?;
        Callbacks::start(simulation, |simulation| {
            Ok(recording.replay(simulation, |_, _| {})?.hash)
        })
    })
}
