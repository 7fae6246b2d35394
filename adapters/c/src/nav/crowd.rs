//! Agents that find their ways over a navmesh, and round each other.

use sinew_nav::{AgentDef, AgentEvent, AgentId, AgentState, Crowd, CrowdSettings};

use super::mesh::{SinewAreas, SinewNavLinkId, SinewNavMesh};
use crate::boundary::objects::copy;
use crate::prelude::*;

/// Agents on one navmesh, which is lent to each call and may change between them.
pub struct SinewCrowd(Crowd);
objects!(SinewCrowd: Crowd);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SinewCrowdAgentId {
    pub bits: u64,
}
ids!(SinewCrowdAgentId: AgentId);

#[repr(C)]
pub struct SinewCrowdSettings {
    /// How far ahead agents avoid collisions: 1 s.
    pub horizon: f32,
    /// The widest gap across which they notice each other: 3 m.
    pub sight: f32,
    /// How near to its goal one has arrived: 0.1 m.
    pub arrival: f32,
    /// The nodes of search in a step, after which agents wait for the next: 10,000.
    pub budget: u32,
    /// How long one may get nowhere before it is stuck: 5 s.
    pub patience: f32,
    pub reserved: [u64; 8],
}
mirror!(SinewCrowdSettings: CrowdSettings { horizon, sight, arrival, budget, patience });

#[repr(C)]
pub struct SinewCrowdAgentDef {
    /// 0.6 m, 2 m, 3.5 m/s and 20 m/s².
    pub radius: f32,
    pub height: f32,
    pub max_speed: f32,
    pub acceleration: f32,
    pub areas: SinewAreas,
    /// Whether the crowd moves it: true. If not, move it by its velocity, and call `sinew_crowd_set_position`.
    pub is_moved: bool,
    pub user_data: u64,
    pub reserved: [u64; 8],
}
mirror!(SinewCrowdAgentDef: AgentDef { radius, height, max_speed, acceleration, areas, is_moved, user_data });

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewCrowdAgentState {
    Idle,
    Walking,
    OnLink,
    /// It is as near to its goal as it can get.
    Blocked,
    OffMesh,
}

#[repr(C)]
pub struct SinewCrowdAgentInfo {
    pub agent: SinewCrowdAgentId,
    pub state: SinewCrowdAgentState,
    /// The one that it is on, or zero.
    pub link: SinewNavLinkId,
    /// Of its feet.
    pub position: SinewDVec3,
    /// What it wants.
    pub velocity: SinewVec3,
    pub user_data: u64,
    pub reserved: [u32; 8],
}

impl SinewCrowdAgentInfo {
    fn new(id: AgentId, agent: &sinew_nav::Agent) -> Self {
        let (state, link) = match agent.state() {
            AgentState::Walking => (SinewCrowdAgentState::Walking, None),
            AgentState::OnLink(link) => (SinewCrowdAgentState::OnLink, Some(link)),
            AgentState::Blocked => (SinewCrowdAgentState::Blocked, None),
            AgentState::OffMesh => (SinewCrowdAgentState::OffMesh, None),
            _ => (SinewCrowdAgentState::Idle, None),
        };
        Self {
            agent: id.to_c(),
            state,
            link: link.to_c(),
            position: agent.position().into(),
            velocity: agent.velocity().into(),
            user_data: agent.def().user_data,
            reserved: Reserved::NEW,
        }
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum SinewCrowdEventKind {
    Arrived,
    Blocked,
    /// It set out over `link`, to `position`.
    EnteredLink,
    LeftLink,
    OffMesh,
    /// It has got nowhere for the crowd's `patience`, and goes on trying.
    Stuck,
}

#[repr(C)]
pub struct SinewCrowdEvent {
    pub kind: SinewCrowdEventKind,
    pub agent: SinewCrowdAgentId,
    pub link: SinewNavLinkId,
    pub position: SinewDVec3,
    pub reserved: [u32; 4],
}

impl SinewCrowdEvent {
    fn new(event: &AgentEvent) -> Option<Self> {
        use SinewCrowdEventKind as Kind;
        let (kind, agent, link, position) = match *event {
            AgentEvent::Arrived(agent) => (Kind::Arrived, agent, None, None),
            AgentEvent::Blocked(agent) => (Kind::Blocked, agent, None, None),
            AgentEvent::EnteredLink(agent, link, end) => {
                (Kind::EnteredLink, agent, Some(link), Some(end))
            }
            AgentEvent::LeftLink(agent, link) => (Kind::LeftLink, agent, Some(link), None),
            AgentEvent::OffMesh(agent) => (Kind::OffMesh, agent, None, None),
            AgentEvent::Stuck(agent) => (Kind::Stuck, agent, None, None),
            _ => return None,
        };
        Some(Self {
            kind,
            agent: agent.to_c(),
            link: link.to_c(),
            position: position.unwrap_or_default().into(),
            reserved: Reserved::NEW,
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_crowd_settings() -> SinewCrowdSettings {
    CrowdSettings::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_crowd_agent_def() -> SinewCrowdAgentDef {
    AgentDef::default().to_c()
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_create(
    settings: *const SinewCrowdSettings,
    crowd: *mut *mut SinewCrowd,
) -> SinewStatus {
    create(crowd, || Ok(Crowd::new(get(settings)?.to_rust()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_destroy(crowd: *mut SinewCrowd) -> SinewStatus {
    destroy(crowd)
}

/// Overwrites `*target`, or makes it if it is NULL. That takes and restores snapshots.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_copy(
    crowd: *const SinewCrowd,
    target: *mut *mut SinewCrowd,
) -> SinewStatus {
    copy(crowd, target)
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_hash(crowd: *const SinewCrowd, hash: *mut u64) -> SinewStatus {
    give(hash, || Ok(read(crowd)?.hash()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_save(
    crowd: *const SinewCrowd,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    save((bytes, capacity, count), || Ok(read(crowd)?.save()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_load(
    bytes: *const u8,
    size: usize,
    crowd: *mut *mut SinewCrowd,
) -> SinewStatus {
    create(crowd, || Ok(Crowd::load(slice(bytes, size)?)?))
}

/// Plans, steers and moves every agent.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_step(
    crowd: *mut SinewCrowd,
    mesh: *const SinewNavMesh,
    seconds: f32,
) -> SinewStatus {
    run(|| Ok(write(crowd)?.step(&*read(mesh)?, seconds)?))
}

/// What happened in the last step.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_events(
    crowd: *const SinewCrowd,
    events: *mut SinewCrowdEvent,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((events, capacity, count), |list| {
        list.extend(
            read(crowd)?
                .events()
                .iter()
                .filter_map(SinewCrowdEvent::new),
        );
        Ok(())
    })
}

/// Adds an agent on the mesh near a point.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_add(
    crowd: *mut SinewCrowd,
    mesh: *const SinewNavMesh,
    def: *const SinewCrowdAgentDef,
    point: SinewDVec3,
    agent: *mut SinewCrowdAgentId,
) -> SinewStatus {
    give_id(agent, || {
        Ok(write(crowd)?
            .add(&*read(mesh)?, &get(def)?.to_rust()?, point)?
            .to_c())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_remove(
    crowd: *mut SinewCrowd,
    agent: SinewCrowdAgentId,
) -> SinewStatus {
    run(|| Ok(write(crowd)?.remove(agent.id()).map(drop)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_agent(
    crowd: *const SinewCrowd,
    agent: SinewCrowdAgentId,
    info: *mut SinewCrowdAgentInfo,
) -> SinewStatus {
    give(info, || {
        Ok(SinewCrowdAgentInfo::new(
            agent.id(),
            read(crowd)?.agent(agent.id())?,
        ))
    })
}

/// Every agent, in the order of their indices.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_agents(
    crowd: *const SinewCrowd,
    agents: *mut SinewCrowdAgentInfo,
    capacity: usize,
    count: *mut usize,
) -> SinewStatus {
    list((agents, capacity, count), |list| {
        list.extend(
            read(crowd)?
                .agents()
                .map(|(id, agent)| SinewCrowdAgentInfo::new(id, agent)),
        );
        Ok(())
    })
}

/// Sends an agent as near to a point as it can get. It may be called in every step, to chase something.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_set_goal(
    crowd: *mut SinewCrowd,
    agent: SinewCrowdAgentId,
    point: SinewDVec3,
) -> SinewStatus {
    run(|| Ok(write(crowd)?.set_goal(agent.id(), point)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_stop(
    crowd: *mut SinewCrowd,
    agent: SinewCrowdAgentId,
) -> SinewStatus {
    run(|| Ok(write(crowd)?.stop(agent.id())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_set_def(
    crowd: *mut SinewCrowd,
    agent: SinewCrowdAgentId,
    def: *const SinewCrowdAgentDef,
) -> SinewStatus {
    run(|| Ok(write(crowd)?.set_def(agent.id(), &get(def)?.to_rust()?)?))
}

/// Says where an agent's feet now are.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_set_position(
    crowd: *mut SinewCrowd,
    mesh: *const SinewNavMesh,
    agent: SinewCrowdAgentId,
    point: SinewDVec3,
) -> SinewStatus {
    run(|| Ok(write(crowd)?.set_position(&*read(mesh)?, agent.id(), point)?))
}

/// Puts an agent at rest near a point, from a link too. It keeps its goal.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_teleport(
    crowd: *mut SinewCrowd,
    mesh: *const SinewNavMesh,
    agent: SinewCrowdAgentId,
    point: SinewDVec3,
) -> SinewStatus {
    run(|| Ok(write(crowd)?.teleport(&*read(mesh)?, agent.id(), point)?))
}
