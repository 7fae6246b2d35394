//! Agents on trees: their ticks, events, snapshots and files.

use sinew_behavior::{AgentId, Agents, Snapshot};

use super::registry::{Foreign, SinewBehaviorTree, SinewNodeStatus, SinewRegistry};
use crate::prelude::*;

/// Agents on any trees, with their blackboards. It is busy during its leaves, which use their `SinewCall`.
/// Destroying it runs no exits.
pub struct SinewAgents(Agents<Foreign>);

pub struct SinewAgentsSnapshot(Snapshot<Foreign>);
objects!(SinewAgents: Agents<Foreign>, SinewAgentsSnapshot: Snapshot<Foreign>);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewAgentId {
    pub bits: u64,
}
ids!(SinewAgentId: AgentId);

/// An event that a tree has sent.
#[repr(C)]
pub struct SinewSentEvent {
    pub sender: SinewAgentId,
    pub entity: u64,
    /// It holds until the agents next change.
    pub name: SinewText,
    pub reserved: [u32; 4],
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_create(agents: *mut *mut SinewAgents) -> SinewStatus {
    create(agents, || Ok(Agents::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_destroy(agents: *mut SinewAgents) -> SinewStatus {
    destroy(agents)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_hash(agents: *const SinewAgents, hash: *mut u64) -> SinewStatus {
    give(hash, || Ok(read(agents)?.hash()))
}

/// Overwrites `*snapshot`, or makes it if it is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_snapshot(
    agents: *const SinewAgents,
    snapshot: *mut *mut SinewAgentsSnapshot,
) -> SinewStatus {
    renew((agents, snapshot), Agents::snapshot, Agents::snapshot_into)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_restore(
    agents: *mut SinewAgents,
    snapshot: *const SinewAgentsSnapshot,
) -> SinewStatus {
    run(|| {
        write(agents)?.restore(&*read(snapshot)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_snapshot_destroy(snapshot: *mut SinewAgentsSnapshot) -> SinewStatus {
    destroy(snapshot)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_save(
    agents: *const SinewAgents,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(agents)?.save()?))
}

/// The registry must have the leaves that the saved trees use.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_load(
    bytes: *const u8,
    size: usize,
    registry: *const SinewRegistry,
    agents: *mut *mut SinewAgents,
) -> SinewStatus {
    create(agents, || {
        Ok(Agents::load(slice(bytes, size)?, &*read(registry)?)?)
    })
}

/// Ticks every agent, in the order of their ids. Leaves are given `context`.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_tick_all(
    agents: *mut SinewAgents,
    seconds: f32,
    mut context: *mut c_void,
) -> SinewStatus {
    run(|| Ok(write(agents)?.tick_all(&mut context, seconds)?))
}

/// Sends an event to an entity. `heard`, which may be NULL, counts the nodes that wait for it.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_send(
    agents: *mut SinewAgents,
    entity: u64,
    event: *const c_char,
    heard: *mut usize,
) -> SinewStatus {
    give_id(heard, || Ok(write(agents)?.send(entity, text(event)?)))
}

/// What trees sent in the last call that ran any.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agents_sent(
    agents: *const SinewAgents,
    events: *mut SinewSentEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((events, capacity, count), |list| {
        for event in read(agents)?.sent() {
            list.push(SinewSentEvent {
                sender: event.sender.to_c(),
                entity: event.entity,
                name: event.name.into(),
                reserved: Reserved::NEW,
            });
        }
        Ok(())
    })
}

/// `entity` is your number for it, to which events are sent. It also seeds its generator.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agent_add(
    agents: *mut SinewAgents,
    tree: *const SinewBehaviorTree,
    entity: u64,
    agent: *mut SinewAgentId,
) -> SinewStatus {
    give_id(agent, || {
        Ok(write(agents)?.add(&*read(tree)?, entity)?.to_c())
    })
}

/// Aborts what it is running, and removes it with its blackboard.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agent_remove(
    agents: *mut SinewAgents,
    agent: SinewAgentId,
    mut context: *mut c_void,
) -> SinewStatus {
    run(|| Ok(write(agents)?.remove(agent.id(), &mut context)?))
}

/// Ticks one agent. `status` may be NULL. A tree that has ended starts again.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agent_tick(
    agents: *mut SinewAgents,
    agent: SinewAgentId,
    seconds: f32,
    mut context: *mut c_void,
    status: *mut MaybeUninit<SinewNodeStatus>,
) -> SinewStatus {
    give_id(status, || {
        Ok(write(agents)?
            .tick(agent.id(), &mut context, seconds)?
            .to_c())
    })
}

/// Aborts what it is running. Its next tick starts the tree again.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agent_abort(
    agents: *mut SinewAgents,
    agent: SinewAgentId,
    mut context: *mut c_void,
) -> SinewStatus {
    run(|| Ok(write(agents)?.abort(agent.id(), &mut context)?))
}

/// Aborts what it is running, and puts it on another tree. It keeps its blackboard.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_agent_set_tree(
    agents: *mut SinewAgents,
    agent: SinewAgentId,
    tree: *const SinewBehaviorTree,
    mut context: *mut c_void,
) -> SinewStatus {
    run(|| Ok(write(agents)?.set_tree(agent.id(), &*read(tree)?, &mut context)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_agent_set_seed(
    agents: *mut SinewAgents,
    agent: SinewAgentId,
    seed: u64,
) -> SinewStatus {
    run(|| Ok(write(agents)?.set_seed(agent.id(), seed)?))
}
