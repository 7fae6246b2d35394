//! One agent of a crowd.

use serde::{Deserialize, Serialize};
use sinew_math::glam::DVec2;
use sinew_math::{DVec3, Vec3};
use sinew_state::{id, setters};

use super::corridors::Corridor;
use super::right_of_way::Manners;
use crate::error::{check_position, check_range};
use crate::{Areas, Error, LinkId, MAX_SPEED, Place};

id! {
    /// Names an agent of a [`Crowd`](super::Crowd).
    AgentId, Agent
}

/// What an agent is like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AgentDef {
    /// How far it keeps other agents off, from 0.01 to 100 m. Walls are kept off by the radius that the
    /// mesh was baked for. Default: 0.6.
    pub radius: f32,
    /// It ignores agents that are wholly above or below it. Default: 2 m.
    pub height: f32,
    /// In metres a second. Default: 3.5.
    pub max_speed: f32,
    /// How fast it sets off, turns and stops, in m/s². To avoid another, it does more. Default: 20.
    pub acceleration: f32,
    /// What it may enter, and at what cost.
    pub areas: Areas,
    /// Whether the crowd moves it. If not, the host moves it by its [`velocity`](Agent::velocity), and
    /// calls [`set_position`](super::Crowd::set_position). Default: `true`.
    pub is_moved: bool,
    /// The host's own.
    pub user_data: u64,
}

impl Default for AgentDef {
    fn default() -> Self {
        Self {
            radius: 0.6,
            height: 2.0,
            max_speed: 3.5,
            acceleration: 20.0,
            areas: Areas::ALL,
            is_moved: true,
            user_data: 0,
        }
    }
}

setters!(AgentDef {
    with_radius => radius: f32,
    with_height => height: f32,
    with_max_speed => max_speed: f32,
    with_acceleration => acceleration: f32,
    with_areas => areas: Areas,
    with_moved => is_moved: bool,
    with_user_data => user_data: u64,
});

impl AgentDef {
    /// Checks it, as a crowd does.
    ///
    /// # Errors
    ///
    /// If a value is NaN or out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check_range("the agent's radius", self.radius, 0.01, 100.0)?;
        check_range("the agent's height", self.height, 0.01, 1e3)?;
        check_range("the agent's speed", self.max_speed, 0.0, MAX_SPEED)?;
        check_range("the agent's acceleration", self.acceleration, 0.01, 1e6)
    }

    /// How far from a point the mesh is looked for.
    pub(super) fn reach(&self) -> f32 {
        self.height + 2.0 * self.radius
    }
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no goal, or has reached it. It still makes way for others.
    #[default]
    Idle,
    /// It is on its way, or waits for its turn to plan.
    Walking,
    /// It is crossing this link.
    OnLink(LinkId),
    /// It is as near to its goal as it can get. It tries again when the mesh changes.
    Blocked,
    /// There is no mesh near it. It looks again when the mesh changes, or it is moved.
    OffMesh,
}

/// What happened to an agent in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AgentEvent {
    /// It reached its goal.
    Arrived(AgentId),
    /// It came as near to its goal as it can.
    Blocked(AgentId),
    /// It set out over a link, to this point.
    EnteredLink(AgentId, LinkId, DVec3),
    /// It reached the far end.
    LeftLink(AgentId, LinkId),
    /// There is no longer any mesh near it.
    OffMesh(AgentId),
    /// It has got nowhere for the crowd's [`patience`](super::CrowdSettings::patience). It plans again,
    /// and goes on trying. What holds it is not on the mesh, so only the host can know another way.
    Stuck(AgentId),
}

/// An agent, as of the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub(super) def: AgentDef,
    pub(super) state: AgentState,
    pub(super) position: DVec3,
    /// It has none on a link, or off the mesh.
    pub(super) place: Option<Place>,
    pub(super) velocity: Vec3,
    /// The velocity that it would have with nobody in its way.
    pub(super) urge: DVec2,
    pub(super) goal: Option<DVec3>,
    /// Where it is heading just now: a bend, or an end of a link.
    pub(super) aim: DVec3,
    pub(super) corridor: Corridor,
    pub(super) manners: Manners,
    /// Where it was when it last got anywhere, and the seconds since.
    pub(super) progress: (DVec3, f32),
    /// Whether the host has been told that it is off the mesh.
    pub(super) is_reported: bool,
}

impl Agent {
    /// What it is like.
    pub fn def(&self) -> &AgentDef {
        &self.def
    }

    /// What it is doing.
    pub fn state(&self) -> AgentState {
        self.state
    }

    /// Where its feet are.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// Where it is on the mesh, unless it is on a link or off the mesh.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// The velocity that it wants. It is level, except on a link.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Where it was told to go, until it arrives.
    pub fn goal(&self) -> Option<DVec3> {
        self.goal
    }

    /// Passes one that a step can work on.
    pub(super) fn validate(&self) -> Result<(), Error> {
        self.def.validate()?;
        let places = [self.place, self.corridor.end].into_iter().flatten();
        let vectors = [self.urge, self.manners.heading].map(|it| it.extend(0.0));
        let mut points = [
            self.position,
            self.aim,
            self.progress.0,
            self.velocity.into(),
        ]
        .into_iter()
        .chain(self.goal)
        .chain(places.map(|it| it.position()))
        .chain(vectors);
        points.try_for_each(|it| check_position(0.99 * it).map(drop))?;
        check_range("the time without progress", self.progress.1, 0.0, 1e4)?;
        self.manners.validate()
    }
}
