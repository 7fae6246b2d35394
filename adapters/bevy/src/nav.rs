//! Agents that walk a navmesh, and steer their entities' bodies.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use sinew_math::{self as math, Pose, Rotation};
use sinew_nav::{Agent, AgentDef, AgentEvent, AgentId, Crowd, CrowdSettings, LinkId, NavMesh};
use sinew_physics::{BodyId, BodyKind};
use sinew_world::navigation::turn_toward;

use crate::convert::{from_position, to_entity, to_position, to_vector};
use crate::{CharacterControl, Error, Fault, Physics, Velocity};

/// A kinematic body follows its agent to within rounding. Metres more than this are the game's doing.
const STRAY: f64 = 1e-3;

/// Has an entity walk the navmesh and avoid other agents. Its origin is at its feet.
///
/// It steers a [`Character`](crate::Character), and sets the level velocity of a dynamic body. Any other
/// entity is moved as a kinematic body. Until it is near the navmesh, it waits.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Velocity)]
#[non_exhaustive]
pub struct NavAgent {
    /// What it is like. Its `is_moved` and `user_data` are the plugin's to set.
    pub def: AgentDef,
    /// Where it is going. The plugin clears it on arrival. To chase something, set it in every step.
    pub goal: Option<Vec3>,
    /// Its own direction that is turned the way it goes: -Z by default. With zero, it is not turned.
    pub forward: Vec3,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self::new(AgentDef::default())
    }
}

impl NavAgent {
    /// An agent with no goal.
    pub const fn new(def: AgentDef) -> Self {
        let (goal, forward) = (None, Vec3::NEG_Z);
        Self { def, goal, forward }
    }

    /// Sets [`goal`](Self::goal).
    #[must_use]
    pub const fn with_goal(mut self, goal: Vec3) -> Self {
        self.goal = Some(goal);
        self
    }

    setters! {
        with_forward => forward: Vec3,
    }
}

/// Something happened to a [`NavAgent`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavMessage {
    /// To whom.
    pub entity: Entity,
    /// What.
    pub event: NavEvent,
}

/// What can happen to a [`NavAgent`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NavEvent {
    /// It reached its goal.
    Arrived,
    /// It came as near to its goal as it can.
    Blocked,
    /// It set out over a link, to this point.
    EnteredLink(LinkId, Vec3),
    /// It reached the far end.
    LeftLink(LinkId),
    /// There is no longer any navmesh near it.
    OffMesh,
    /// It has got nowhere for the crowd's patience. It goes on trying.
    Stuck,
}

/// The navmesh, and the crowd on it. It may be replaced at any time. If it is removed, the next step
/// puts an empty one in its place.
#[derive(Resource, Debug, Default)]
pub struct Navigation {
    /// Where agents can walk. It may change between steps.
    pub mesh: NavMesh,
    crowd: Crowd,
    walkers: EntityHashMap<Walker>,
}

#[derive(Debug, Default)]
struct Walker {
    /// `None` until it has been near the navmesh.
    id: Option<AgentId>,
    /// So that a fault is reported once while it lasts.
    is_faulty: bool,
}

impl Navigation {
    /// A navmesh, with a crowd of the default settings.
    pub fn new(mesh: NavMesh) -> Self {
        Self {
            mesh,
            ..Self::default()
        }
    }

    /// The same, with other settings.
    ///
    /// # Errors
    ///
    /// If one is out of its range.
    pub fn with_settings(mesh: NavMesh, settings: CrowdSettings) -> Result<Self, Error> {
        let crowd = Crowd::new(settings)?;
        Ok(Self {
            crowd,
            ..Self::new(mesh)
        })
    }

    /// The crowd. An agent's user data is its entity's bits.
    pub const fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// An entity's agent, once that has found the navmesh.
    pub fn agent(&self, entity: Entity) -> Option<&Agent> {
        self.crowd.agent(self.walkers.get(&entity)?.id?).ok()
    }

    /// Tells the crowd where an entity is and what it wants. Each good value is taken, whatever the others are.
    fn tell(
        &mut self,
        entity: Entity,
        wanted: &NavAgent,
        physics: &mut Physics,
    ) -> Result<(), Error> {
        let (mesh, crowd) = (&self.mesh, &mut self.crowd);
        let walker = self.walkers.entry(entity).or_default();
        let id = physics.take_over(entity).ok();
        let body = id.and_then(|id| physics.world().body(id).ok());
        let Some(body) = body.filter(|body| body.kind() != BodyKind::Static) else {
            walker.id.take().map(|id| crowd.remove(id)).transpose()?;
            return Err(Error::Lacks(entity, "body that can move"));
        };
        let is_character = physics.world().character(body.id()).is_ok();
        let is_moved = body.kind() == BodyKind::Kinematic && !is_character;
        let def = wanted
            .def
            .with_moved(is_moved)
            .with_user_data(entity.to_bits());
        let id = match walker.id {
            Some(id) => id,
            None => match crowd.add(mesh, &def, body.position()) {
                Err(sinew_nav::Error::OffMesh { .. }) => return Ok(()),
                added => *walker.id.insert(added?),
            },
        };
        let agent = *crowd.agent(id)?;
        let strayed = agent.position().distance(body.position());
        if is_moved && strayed > STRAY {
            crowd.teleport(mesh, id, body.position())?;
        } else if !is_moved && strayed > 0.0 {
            crowd.set_position(mesh, id, body.position())?;
        }
        let sent = match wanted.goal.map(to_position) {
            goal if goal == agent.goal() => Ok(()),
            Some(goal) => crowd.set_goal(id, goal),
            None => crowd.stop(id),
        };
        Ok(crowd.set_def(id, &def).and(sent)?)
    }

    fn message(&self, event: AgentEvent) -> Option<NavMessage> {
        let (id, event) = match event {
            AgentEvent::Arrived(id) => (id, NavEvent::Arrived),
            AgentEvent::Blocked(id) => (id, NavEvent::Blocked),
            AgentEvent::EnteredLink(id, link, to) => {
                (id, NavEvent::EnteredLink(link, from_position(to)))
            }
            AgentEvent::LeftLink(id, link) => (id, NavEvent::LeftLink(link)),
            AgentEvent::OffMesh(id) => (id, NavEvent::OffMesh),
            AgentEvent::Stuck(id) => (id, NavEvent::Stuck),
            _ => return None,
        };
        let entity = to_entity(self.crowd.agent(id).ok()?.def().user_data);
        Some(NavMessage { entity, event })
    }
}

pub(crate) fn provide(world: &mut World) {
    world.init_resource::<Navigation>();
}

pub(crate) fn walk(
    mut navigation: ResMut<Navigation>,
    mut physics: ResMut<Physics>,
    time: Res<Time<Fixed>>,
    (mut agents, controls): (Query<(Entity, &mut NavAgent)>, Query<&CharacterControl>),
    mut messages: MessageWriter<NavMessage>,
    mut faults: MessageWriter<Fault>,
    mut order: Local<Vec<(Entity, NavAgent)>>,
) {
    let (navigation, seconds) = (&mut *navigation, time.delta_secs());
    navigation.walkers.retain(|&entity, walker| {
        let stays = agents.contains(entity);
        if let Some(id) = walker.id.filter(|_| !stays) {
            // Nothing else removes agents, so it is there.
            let _ = navigation.crowd.remove(id);
        }
        stays
    });
    order.clear();
    order.extend(agents.iter().map(|(entity, agent)| (entity, *agent)));
    order.sort_unstable_by_key(|it| it.0.index_u32());
    for (entity, wanted) in &*order {
        let fault = Fault::of(
            *entity,
            "NavAgent",
            navigation.tell(*entity, wanted, &mut physics),
        );
        let walker = navigation.walkers.entry(*entity).or_default();
        if !std::mem::replace(&mut walker.is_faulty, fault.is_some()) {
            faults.write_batch(fault);
        }
    }
    // A step of a bad length is reported by physics.
    if navigation.crowd.step(&navigation.mesh, seconds).is_err() {
        return;
    }
    let events = navigation.crowd.events().iter();
    for message in events.filter_map(|&event| navigation.message(event)) {
        if let (NavEvent::Arrived, Ok((_, mut agent))) =
            (message.event, agents.get_mut(message.entity))
        {
            agent.goal = None;
        }
        messages.write(message);
    }
    for (entity, wanted) in &*order {
        let Ok(id) = physics.body_id(*entity) else {
            continue;
        };
        if let Some(agent) = navigation.agent(*entity) {
            let steered = steer(physics.world_mut(), id, agent, wanted.forward, seconds);
            faults.write_batch(Fault::of(*entity, "NavAgent", steered));
        } else if physics.world().character(id).is_ok() {
            // It must not go on as it was last steered. A bad control has been reported.
            let control = controls.get(*entity).copied().unwrap_or_default();
            let _ = (physics.world_mut()).set_character_input(id, control.to_input());
        }
    }
}

/// Has a body go as its agent does. One that stands still is left alone, so that it can sleep.
fn steer(
    world: &mut sinew_physics::World,
    id: BodyId,
    agent: &Agent,
    forward: Vec3,
    seconds: f32,
) -> Result<(), sinew_physics::Error> {
    let (body, velocity) = (*world.body(id)?, agent.velocity());
    let turn = to_vector(forward)
        .with_y(0.0)
        .try_normalize()
        .map(|forward| {
            // As it would be if forward were +Z.
            let local = body.rotation().inverse() * velocity;
            let aside = local.x * forward.z - local.z * forward.x;
            turn_toward(math::Vec3::new(aside, 0.0, local.dot(forward)), seconds)
        });
    if let Ok(character) = world.character(id) {
        let input = character.input().with_velocity(velocity);
        return world.set_character_input(id, input.with_turn(turn.unwrap_or(input.turn)));
    }
    if body.kind() == BodyKind::Dynamic {
        let velocity = velocity.with_y(body.velocity().y);
        if velocity.abs_diff_eq(body.velocity(), 0.01) && agent.goal().is_none() {
            return Ok(());
        }
        let spin = body.angular_velocity();
        world.set_angular_velocity(id, spin.with_y(turn.unwrap_or(spin.y)))?;
        return world.set_velocity(id, velocity);
    }
    if agent.position().distance(body.position()) <= 0.1 * STRAY {
        return Ok(());
    }
    let turn = Rotation::from_axis_angle(math::Vec3::Y, turn.unwrap_or(0.0) * seconds);
    world.set_target(id, Pose::new(agent.position(), body.rotation() * turn))
}
