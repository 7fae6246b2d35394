//! What a simulation can do in its step.

use sinew_replicate::{NetId, Step};

use super::fields::SinewNetId;
use super::types::SinewTypeUse::{Action, Component, Effect, Input};
use super::types::{Schema, SinewTypeUse, Small};
use crate::boundary::results::Buffer;
use crate::link::session::SINEW_NO_CLIENT;
use crate::prelude::*;

/// One tick of a simulation. It is good only during `step`. Its calls pass over an entity that is gone, as one
/// may be in a replay.
pub struct SinewTick<'a, 'b>((&'a mut Step<'b>, Schema));
objects!(SinewTick<'a, 'b>: (&'a mut Step<'b>, Schema));

#[repr(C)]
pub struct SinewTickInfo {
    pub tick: u64,
    pub seconds: f32,
    pub is_server: bool,
    /// Whether it is a level's first, which only the server takes: the time to spawn what is in it.
    pub is_first: bool,
    pub reserved: [u32; 8],
}

#[repr(C)]
pub struct SinewSessionChange {
    pub client: u64,
    /// Whether it has loaded this level. If not, it has left, and its entities stay until they are despawned.
    pub joined: bool,
    pub reserved: [u32; 5],
}

/// Whom an input or an action is for.
#[repr(C)]
pub struct SinewCommand {
    pub entity: SinewNetId,
    /// Who asked for an action, or who owns the entity of an input. It may be `SINEW_NO_CLIENT`.
    pub client: u64,
    pub reserved: [u32; 4],
}

pub(super) fn client_to_c(client: Option<u64>) -> u64 {
    client.unwrap_or(SINEW_NO_CLIENT)
}

fn client_to_rust(client: u64) -> Option<u64> {
    (client != SINEW_NO_CLIENT).then_some(client)
}

type Visit<'a> = &'a mut dyn FnMut(Option<NetId>, Option<u64>, &Small);

/// Fills two lists side by side: the commands, and the host's structs.
fn commands(
    tick: *const SinewTick,
    (index, purpose): (u32, SinewTypeUse),
    (values, size): (*mut c_void, usize),
    buffer: Buffer<SinewCommand>,
    each: impl FnOnce(&Step<'_>, Visit<'_>),
) -> SinewStatus {
    list(buffer, |list| {
        let (step, schema) = &*read(tick)?;
        let declared = schema.get(index, size, &[purpose])?;
        let (values, mut count) = (declared.output(values, buffer.1)?, 0);
        declared.stand_in(|| {
            each(step, &mut |entity, client, value| {
                list.push(SinewCommand {
                    entity: entity.to_c(),
                    client: client_to_c(client),
                    reserved: Reserved::NEW,
                });
                values.set(count, value);
                count += 1;
            });
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_info(tick: *const SinewTick, info: *mut SinewTickInfo) -> SinewStatus {
    give(info, || {
        let (step, _) = &*read(tick)?;
        Ok(SinewTickInfo {
            tick: step.tick(),
            seconds: step.seconds(),
            is_server: step.is_server(),
            is_first: step.is_first(),
            reserved: Reserved::NEW,
        })
    })
}

/// On the server, the clients that have just joined or left, in order.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_sessions(
    tick: *const SinewTick,
    changes: *mut SinewSessionChange,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((changes, capacity, count), |list| {
        list.extend(
            read(tick)?
                .0
                .sessions()
                .map(|(client, joined)| SinewSessionChange {
                    client,
                    joined,
                    reserved: Reserved::NEW,
                }),
        );
        Ok(())
    })
}

/// Each entity that has been given such an input, and the one that it holds. `values` has room for `capacity`
/// structs of `size` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_inputs(
    tick: *const SinewTick,
    type_index: u32,
    values: *mut c_void,
    size: usize,
    items: *mut SinewCommand,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    commands(
        tick,
        (type_index, Input),
        (values, size),
        (items, capacity, count),
        |step, visit| {
            for (entity, value) in step.inputs() {
                visit(Some(entity), step.owner(entity), &value);
            }
        },
    )
}

/// This tick's actions of one type, likewise.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_actions(
    tick: *const SinewTick,
    type_index: u32,
    values: *mut c_void,
    size: usize,
    items: *mut SinewCommand,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    commands(
        tick,
        (type_index, Action),
        (values, size),
        (items, capacity, count),
        |step, visit| {
            for action in step.actions() {
                visit(Some(action.entity), action.client, &action.value);
            }
        },
    )
}

/// On the server, what `sinew_game_server_announce` gave for this tick, likewise.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_announcements(
    tick: *const SinewTick,
    type_index: u32,
    values: *mut c_void,
    size: usize,
    items: *mut SinewCommand,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    commands(
        tick,
        (type_index, Action),
        (values, size),
        (items, capacity, count),
        |step, visit| {
            for value in step.announcements() {
                visit(None, None, &value);
            }
        },
    )
}

/// A component as the sender of an action was shown it, for testing a shot. The action is named by its place in
/// `sinew_tick_actions`. Where nothing is `found`, use the present.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_seen(
    tick: *const SinewTick,
    action_type: u32,
    action_index: usize,
    entity: SinewNetId,
    type_index: u32,
    value: *mut c_void,
    size: usize,
    found: *mut bool,
) -> SinewStatus {
    give(found, || {
        let (step, schema) = &*read(tick)?;
        let action = schema
            .at(action_type, &[Action])?
            .stand_in(|| step.actions::<Small>().nth(action_index));
        let action =
            action.ok_or_else(|| invalid(format_args!("there is no action {action_index}")))?;
        schema
            .get(type_index, size, &[Component])?
            .fetch(value, || step.seen::<Small>(&action, entity.id()))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_entities(
    tick: *const SinewTick,
    entities: *mut SinewNetId,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((entities, capacity, count), |list| {
        list.extend(read(tick)?.0.entities().map(|it| it.to_c()));
        Ok(())
    })
}

/// Makes an entity, for a client or for `SINEW_NO_CLIENT`. The id is zero on a client, and where none is left.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_spawn(
    tick: *mut SinewTick,
    owner: u64,
    entity: *mut SinewNetId,
) -> SinewStatus {
    give(entity, || {
        Ok(write(tick)?.0.spawn(client_to_rust(owner)).to_c())
    })
}

/// Makes an entity that comes of another, such as a projectile. Its owner predicts that; others get zero.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_spawn_from(
    tick: *mut SinewTick,
    cause: SinewNetId,
    entity: *mut SinewNetId,
) -> SinewStatus {
    give(entity, || Ok(write(tick)?.0.spawn_from(cause.id()).to_c()))
}

/// In the server's first tick, before any spawn, makes an entity under the id that a saved state has for it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_adopt(
    tick: *mut SinewTick,
    entity: SinewNetId,
    owner: u64,
) -> SinewStatus {
    run(|| {
        let adopted = write(tick)?.0.adopt(entity.id(), client_to_rust(owner));
        adopted
            .then_some(())
            .ok_or_else(|| invalid("the id cannot be adopted, or not now"))
    })
}

/// Ends an entity, if it is there. After the step, the simulation is told to `remove` it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_despawn(tick: *mut SinewTick, entity: SinewNetId) -> SinewStatus {
    run(|| {
        write(tick)?.0.despawn(entity.id());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_owner(
    tick: *const SinewTick,
    entity: SinewNetId,
    owner: *mut u64,
) -> SinewStatus {
    give(owner, || Ok(client_to_c(read(tick)?.0.owner(entity.id()))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_set_owner(
    tick: *mut SinewTick,
    entity: SinewNetId,
    owner: u64,
) -> SinewStatus {
    run(|| {
        write(tick)?.0.set_owner(entity.id(), client_to_rust(owner));
        Ok(())
    })
}

/// Gives off a sound or a flash. Each client that has the entity is told once, however often it replays.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_tick_effect(
    tick: *mut SinewTick,
    entity: SinewNetId,
    type_index: u32,
    value: *const c_void,
    size: usize,
) -> SinewStatus {
    run(|| {
        let (step, schema) = &mut *write(tick)?;
        schema
            .get(type_index, size, &[Effect])?
            .send(value, |effect: &Small| step.effect(entity.id(), effect))
    })
}
