//! Agents that follow corridors over a navmesh, and avoid each other.

mod agent;
mod avoidance;
mod corridors;
mod neighbors;
mod right_of_way;
mod saved;
mod step;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Draw, Lines, Pose, Vec3};
use sinew_state::{Arena, setters};

pub use self::agent::{Agent, AgentDef, AgentEvent, AgentId, AgentState};
use self::corridors::Leg;
use self::step::Scratch;
use crate::error::{check_count, check_position, check_range};
use crate::mesh::line_at;
use crate::plan::flat;
use crate::{Error, MAX_AGENTS, NavMesh};

/// How a crowd plans and looks ahead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CrowdSettings {
    /// How far ahead agents avoid collisions, from 0.01 to 100 s. Default: 1.
    pub horizon: f32,
    /// The widest gap across which they notice each other, up to 1,000 m. Each heeds its ten nearest.
    /// Default: 3.
    pub sight: f32,
    /// How near to its goal an agent has arrived, from 0.01 to 100 m. Default: 0.1.
    pub arrival: f32,
    /// After so many nodes of search in one step, further agents wait for the next. Default: 10,000.
    pub budget: u32,
    /// How long a walking agent may stay within its own width before it is stuck, from 0.1 to 3,600 s.
    /// Default: 5.
    pub patience: f32,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self {
            horizon: 1.0,
            sight: 3.0,
            arrival: 0.1,
            budget: 10_000,
            patience: 5.0,
        }
    }
}

setters!(CrowdSettings {
    with_horizon => horizon: f32,
    with_sight => sight: f32,
    with_arrival => arrival: f32,
    with_budget => budget: u32,
    with_patience => patience: f32,
});

/// Agents on one navmesh. The mesh is lent to each call, and may change between them.
///
/// A snapshot is a clone, and [`Clone::clone_from`] reuses memory.
///
/// ```
/// # use sinew_nav::*;
/// # let corners = [[-9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, -9.0]];
/// # let mesh = NavMesh::from_polygons(&corners, &[[0, 1, 2, 3]], &[])?;
/// let mut crowd = Crowd::default();
/// let guard = crowd.add(&mesh, &AgentDef::default(), [-5.0, 0.0, 0.0])?;
/// crowd.set_goal(guard, [5.0, 0.0, 0.0])?;
/// while !crowd.events().contains(&AgentEvent::Arrived(guard)) {
///     crowd.step(&mesh, 1.0 / 60.0)?;
/// }
/// assert!(crowd.agent(guard)?.position().x > 4.8);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Crowd {
    settings: CrowdSettings,
    agents: Arena<Agent>,
    /// Every agent's corridor, with gaps.
    legs: Vec<Leg>,
    counters: Counters,
    events: Vec<AgentEvent>,
    scratch: Scratch,
}

sinew_state::reusing_clone!(Crowd {
    settings,
    agents,
    legs,
    counters,
    events,
    scratch
});

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Counters {
    /// The hash of the mesh at the last step.
    mesh: u64,
    /// How many errands have been begun.
    errands: u64,
    /// The index of the agent whose turn it is to plan.
    turn: u32,
}

impl Crowd {
    /// A crowd with no agents.
    ///
    /// # Errors
    ///
    /// If a setting is out of its range.
    pub fn new(settings: CrowdSettings) -> Result<Self, Error> {
        check_range("the horizon", settings.horizon, 0.01, 100.0)?;
        check_range("the patience", settings.patience, 0.1, crate::MAX_STEP)?;
        check_range("the sight", settings.sight, 0.0, 1e3)?;
        check_range("the arrival distance", settings.arrival, 0.01, 100.0)?;
        Ok(Self {
            settings,
            ..Self::default()
        })
    }

    /// Adds an agent on the mesh near a point.
    ///
    /// # Errors
    ///
    /// If a field is out of its range, there are too many agents, or no mesh is within the agent's
    /// height and width of the point.
    pub fn add(
        &mut self,
        mesh: &NavMesh,
        def: &AgentDef,
        point: impl Into<DVec3>,
    ) -> Result<AgentId, Error> {
        def.validate()?;
        check_count(self.agents.len() + 1, MAX_AGENTS, "agents")?;
        let place = mesh.nearest(point, def.reach(), &def.areas)?;
        Ok(AgentId(self.agents.insert(Agent {
            def: *def,
            position: place.position(),
            place: Some(place),
            ..Agent::default()
        })?))
    }

    /// Removes an agent.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove(&mut self, id: AgentId) -> Result<Agent, Error> {
        Ok(self.agents.remove(id.0)?)
    }

    /// An agent.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn agent(&self, id: AgentId) -> Result<&Agent, Error> {
        Ok(self.agents.get(id.0)?)
    }

    /// Every agent, in the order of their ids.
    pub fn agents(&self) -> impl Iterator<Item = (AgentId, &Agent)> {
        self.agents.iter().map(|(id, it)| (AgentId(id), it))
    }

    /// What happened in the last step, in the order of its stages and then of ids.
    pub fn events(&self) -> &[AgentEvent] {
        &self.events
    }

    /// Sends an agent to the mesh near a point, or as near to that as it can get. It may be called in
    /// every step, to chase something.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the point is not finite or is beyond the world.
    pub fn set_goal(&mut self, id: AgentId, point: impl Into<DVec3>) -> Result<(), Error> {
        let (goal, agent) = (check_position(point)?, self.agents.get_mut(id.0)?);
        if agent.goal.is_none() {
            agent.manners.errand = self.counters.errands;
            self.counters.errands = self.counters.errands.wrapping_add(1);
        }
        if agent.goal.replace(goal) != Some(goal) {
            agent.set_out();
        }
        Ok(())
    }

    /// Takes away an agent's goal. One that is on a link crosses it first.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn stop(&mut self, id: AgentId) -> Result<(), Error> {
        let agent = self.agents.get_mut(id.0)?;
        (agent.goal, agent.corridor) = Default::default();
        if agent.place.is_some() {
            agent.state = AgentState::Idle;
        }
        Ok(())
    }

    /// Changes what an agent is like.
    ///
    /// # Errors
    ///
    /// If the id is stale, or a field is out of its range.
    pub fn set_def(&mut self, id: AgentId, def: &AgentDef) -> Result<(), Error> {
        def.validate()?;
        let agent = self.agents.get_mut(id.0)?;
        if core::mem::replace(&mut agent.def, *def).areas != def.areas {
            agent.set_out();
        }
        Ok(())
    }

    /// Tells the crowd where an agent's feet now are: a step from where they were, or anywhere else.
    /// On a link it is taken to be still crossing, until it is near the far end or is
    /// [teleported](Self::teleport).
    ///
    /// # Errors
    ///
    /// If the id is stale, or the point is not finite or is beyond the world.
    pub fn set_position(
        &mut self,
        mesh: &NavMesh,
        id: AgentId,
        point: impl Into<DVec3>,
    ) -> Result<(), Error> {
        let (point, agent) = (check_position(point)?, self.agents.get_mut(id.0)?);
        agent.position = point;
        if matches!(agent.state, AgentState::OnLink(_)) {
            return Ok(());
        }
        let def = &agent.def;
        let slid = (agent.place).and_then(|it| mesh.move_along(it, point, &def.areas).ok());
        let is_near = |offset: DVec3| {
            flat(offset).length_squared() <= f64::from(4.0 * def.radius * def.radius)
                && offset.y.abs() <= f64::from(0.5 * def.height)
        };
        match slid.filter(|it| is_near(it.position() - point)) {
            Some(place) => agent.place = Some(place),
            None => agent.find_footing(mesh),
        }
        Ok(())
    }

    /// Puts an agent at rest on the mesh near a point, from a link too. It keeps its goal.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the point is not finite or is beyond the world.
    pub fn teleport(
        &mut self,
        mesh: &NavMesh,
        id: AgentId,
        point: impl Into<DVec3>,
    ) -> Result<(), Error> {
        let (point, agent) = (check_position(point)?, self.agents.get_mut(id.0)?);
        (agent.position, agent.velocity, agent.urge) = (point, Vec3::ZERO, crate::DVec2::ZERO);
        agent.find_footing(mesh);
        Ok(())
    }
}

/// Draws each agent as a ring, with its velocity.
impl Draw for Crowd {
    fn draw_at(&self, pose: &Pose, lines: &mut dyn Lines) {
        for (_, agent) in self.agents() {
            let at = |offset: Vec3| agent.position + offset.as_dvec3();
            let rim = |count: u8| {
                let (sine, cosine) =
                    libm::sincosf(f32::from(count) * core::f32::consts::TAU / 12.0);
                at(Vec3::new(cosine, 0.0, sine) * agent.def.radius)
            };
            for count in 0..12 {
                line_at(pose, lines, [rim(count), rim(count + 1)], [250, 200, 40]);
            }
            line_at(
                pose,
                lines,
                [agent.position, at(0.25 * agent.velocity)],
                [255, 60, 30],
            );
        }
    }
}
