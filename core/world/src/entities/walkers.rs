//! Entities on the navmesh, and on the grid.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, Rotation, Vec3};
use sinew_nav::{Agent, AgentDef, AgentEvent, AgentId, Crowd, DVec2, GridFrame, NavMesh};
use sinew_nav::{Occupant, OccupantDef, OccupantId, Occupants};

use super::state::{Record, State};
use super::{Entity, Error, Parts, Presence, World};
use crate::navigation::{steer, turn_toward};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Walker {
    pub def: AgentDef,
    /// What it was told, until it arrives. It outlasts the agent.
    goal: Option<DVec3>,
    /// `None` while the entity is not simulated, and until it has first been near the navmesh.
    pub agent: Option<AgentId>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stander {
    pub def: OccupantDef,
    /// `None` while the entity is attached or hidden.
    pub occupant: Option<OccupantId>,
}

impl World {
    /// The navmesh, with the tiles of the cells that are loaded.
    pub const fn navmesh(&self) -> &NavMesh {
        &self.state.navmesh
    }

    /// The same, to give it links, or tiles if the world is not streamed.
    pub const fn navmesh_mut(&mut self) -> &mut NavMesh {
        &mut self.state.navmesh
    }

    /// Has an entity walk the navmesh, or cease to. A character is steered, and any other entity is moved.
    /// The description's `is_moved` and `user_data` are the world's to set.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or a value is out of range.
    pub fn set_agent(&mut self, entity: Entity, def: Option<&AgentDef>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::NAVIGATION)? {
            return Ok(());
        }
        def.map(AgentDef::validate).transpose()?;
        let old = self.state.ledger.walkers.remove(entity.id);
        if let Some(agent) = old.and_then(|it| it.agent) {
            self.state.crowd.remove(agent)?;
        }
        if let Some(&def) = def {
            self.state.ledger.walkers.set(
                entity.id,
                Walker {
                    def,
                    goal: old.and_then(|it| it.goal),
                    agent: None,
                },
            );
            self.refresh(entity);
        } else if let Some(motion) = self
            .motion(entity)
            .filter(|_| old.is_some() && self.is_character(entity))
        {
            self.set_character_input(
                entity,
                motion.input.with_velocity(Vec3::ZERO).with_turn(0.0),
            )?;
        }
        Ok(())
    }

    /// An entity's agent, while that is simulated and has found the navmesh.
    pub fn agent(&self, entity: Entity) -> Option<&Agent> {
        let walker = self
            .state
            .ledger
            .walkers
            .get(entity.id)
            .filter(|_| self.contains(entity))?;
        self.state.crowd.agent(walker.agent?).ok()
    }

    /// Sends an entity's agent toward a point, or stops it. It may be called in every step.
    ///
    /// # Errors
    ///
    /// If the entity has no agent, or the point is out of range.
    pub fn set_goal(&mut self, entity: Entity, goal: Option<DVec3>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::NAVIGATION)? {
            return Ok(());
        }
        goal.map(|it| super::error::checked_pose(Pose::at(it)))
            .transpose()?;
        let State { ledger, crowd, .. } = &mut self.state;
        let walker = ledger
            .walkers
            .get_mut(entity.id)
            .ok_or(Error::Lacks(entity, "agent"))?;
        match (walker.agent, goal) {
            (Some(agent), Some(goal)) => crowd.set_goal(agent, goal)?,
            (Some(agent), None) => crowd.stop(agent)?,
            (None, _) => {}
        }
        walker.goal = goal;
        Ok(())
    }

    /// Where an entity's agent was told to go, until it arrives.
    pub fn goal(&self, entity: Entity) -> Option<DVec3> {
        self.state
            .ledger
            .walkers
            .get(entity.id)
            .filter(|_| self.contains(entity))?
            .goal
    }

    /// The crowd that the agents are in. An agent's user data is its entity.
    pub const fn crowd(&self) -> &Crowd {
        &self.state.crowd
    }

    pub(super) fn refresh_walker(&mut self, entity: Entity, record: &Record) {
        let State {
            ledger,
            crowd,
            navmesh,
            ..
        } = &mut self.state;
        let Some(walker) = ledger.walkers.get_mut(entity.id) else {
            return;
        };
        match (walker.agent, record.presence) {
            (Some(_), Presence::Simulated) => {}
            (None, Presence::Simulated) => {
                let def = walker.def.with_user_data(entity.to_bits());
                // With no navmesh near, it tries again in each step.
                walker.agent = crowd.add(navmesh, &def, record.pose.position).ok();
                if let Some((agent, goal)) = walker.agent.zip(walker.goal) {
                    let sent = crowd.set_goal(agent, goal);
                    self.note(entity, sent);
                }
            }
            (agent, _) => {
                walker.agent = None;
                let removed = agent.map(|agent| crowd.remove(agent)).transpose();
                self.note(entity, removed);
            }
        }
    }

    pub(super) fn teleport_walker(&mut self, entity: Entity, position: DVec3) {
        let State {
            ledger,
            crowd,
            navmesh,
            ..
        } = &mut self.state;
        if let Some(agent) = ledger.walkers.get(entity.id).and_then(|it| it.agent) {
            let moved = crowd.teleport(navmesh, agent, position);
            self.note(entity, moved);
        }
    }

    pub(super) fn walk(&mut self, seconds: f32) -> Result<(), Error> {
        self.visit_column(
            |ledger| &ledger.walkers,
            |world, entity| {
                let told = world.tell_crowd(entity);
                world.note(entity, told);
            },
        );
        self.state.crowd.step(&self.state.navmesh, seconds)?;
        for place in 0..self.state.crowd.events().len() {
            let (agent, name) = match self.state.crowd.events()[place] {
                AgentEvent::Arrived(agent) => (agent, "arrived"),
                AgentEvent::Blocked(agent) => (agent, "blocked"),
                AgentEvent::Stuck(agent) => (agent, "stuck"),
                _ => continue,
            };
            self.tell(
                None,
                Entity::from_bits(self.state.crowd.agent(agent)?.def().user_data),
                name,
            );
        }
        self.visit_column(
            |ledger| &ledger.walkers,
            |world, entity| {
                let followed = world.follow_crowd(entity, seconds);
                world.note(entity, followed);
            },
        );
        Ok(())
    }

    fn character_of(&self, entity: Entity) -> Option<sinew_physics::BodyId> {
        self.body(entity)
            .filter(|&body| self.physics.character(body).is_ok())
    }

    fn tell_crowd(&mut self, entity: Entity) -> Result<(), Error> {
        let (record, is_moved) = (*self.record(entity)?, self.character_of(entity).is_none());
        self.refresh_walker(entity, &record);
        let State {
            ledger,
            crowd,
            navmesh,
            ..
        } = &mut self.state;
        let Some(id) = ledger.walkers.get(entity.id).and_then(|it| it.agent) else {
            return Ok(());
        };
        let agent = *crowd.agent(id)?;
        if agent.def().is_moved != is_moved {
            crowd.set_def(id, &agent.def().with_moved(is_moved))?;
        }
        if agent.position() != record.pose.position {
            crowd.set_position(navmesh, id, record.pose.position)?;
        }
        Ok(())
    }

    fn follow_crowd(&mut self, entity: Entity, seconds: f32) -> Result<(), Error> {
        let Some(&agent) = self.agent(entity) else {
            return Ok(());
        };
        if let Some(walker) = self.state.ledger.walkers.get_mut(entity.id) {
            walker.goal = agent.goal();
        }
        if let Some(body) = self.character_of(entity) {
            return Ok(steer(&mut self.physics, body, &agent, seconds)?);
        }
        let pose = self.pose(entity)?;
        if pose.position == agent.position() {
            return Ok(());
        }
        let turn = turn_toward(pose.rotation.inverse() * agent.velocity(), seconds) * seconds;
        self.move_to(
            entity,
            Pose::new(
                agent.position(),
                pose.rotation * Rotation::from_axis_angle(Vec3::Y, turn),
            ),
        )
    }

    /// Says where the grid lies. By default its cells are a metre wide, from the origin.
    ///
    /// # Errors
    ///
    /// If any entity is on the grid, or the frame is out of range.
    pub fn set_grid(&mut self, frame: GridFrame) -> Result<(), Error> {
        if self.state.ledger.standers.len() > 0 {
            return Err(Error::Mismatch(
                "the grid cannot be moved while entities are on it",
            ));
        }
        self.state.occupants = Occupants::new(frame)?;
        Ok(())
    }

    /// Puts an entity on the grid where it is now, or takes it off. Its two positions are then kept in step,
    /// whichever is set. The description's `user_data` is the world's to set.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or a value is out of range.
    pub fn set_occupant(&mut self, entity: Entity, def: Option<OccupantDef>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::NAVIGATION)? {
            return Ok(());
        }
        let (
            position,
            State {
                ledger, occupants, ..
            },
        ) = (self.pose(entity)?.position, &mut self.state);
        let new = def
            .map(|def| occupants.add_in_world(def.with_user_data(entity.to_bits()), position))
            .transpose()?;
        if let Some(old) = ledger.standers.remove(entity.id).and_then(|it| it.occupant) {
            occupants.remove(old)?;
        }
        if let Some(def) = def {
            ledger
                .standers
                .set(entity.id, Stander { def, occupant: new });
            self.refresh(entity);
        }
        Ok(())
    }

    /// An entity's place on the grid, unless it is attached or hidden.
    pub fn occupant(&self, entity: Entity) -> Option<&Occupant> {
        self.state.occupants.get(self.occupant_id(entity)?).ok()
    }

    fn occupant_id(&self, entity: Entity) -> Option<OccupantId> {
        self.state
            .ledger
            .standers
            .get(entity.id)
            .filter(|_| self.contains(entity))?
            .occupant
    }

    /// Moves an entity on the grid, in cells. It follows in the world as by [`move_to`](Self::move_to).
    ///
    /// # Errors
    ///
    /// If the entity is not on the grid, or the position is out of range.
    pub fn set_grid_position(
        &mut self,
        entity: Entity,
        position: impl Into<DVec2>,
    ) -> Result<(), Error> {
        let id = self
            .occupant_id(entity)
            .ok_or(Error::Lacks(entity, "place on the grid"))?;
        let position = self
            .state
            .occupants
            .set_grid_position(id, position)?
            .world_position;
        self.move_to(entity, Pose::new(position, self.pose(entity)?.rotation))
    }

    /// The entities that stand on a cell of the grid.
    pub fn entities_at(&self, cell: impl Into<sinew_nav::Cell>) -> impl Iterator<Item = Entity> {
        let occupants = &self.state.occupants;
        occupants
            .at(cell)
            .filter_map(|id| Some(Entity::from_bits(occupants.get(id).ok()?.def.user_data)))
    }

    pub(super) fn refresh_stander(&mut self, entity: Entity, record: &Record) {
        let (
            State {
                ledger, occupants, ..
            },
            position,
        ) = (&mut self.state, record.pose.position);
        let Some(stander) = ledger.standers.get_mut(entity.id) else {
            return;
        };
        let is_alone = matches!(record.presence, Presence::Simulated | Presence::Waiting);
        let result = match stander.occupant {
            Some(id) if !is_alone => occupants.remove(id).map(|_| stander.occupant = None),
            Some(id)
                if occupants
                    .get(id)
                    .is_ok_and(|it| it.world_position != position) =>
            {
                occupants.set_world_position(id, position).map(drop)
            }
            None if is_alone => occupants
                .add_in_world(stander.def.with_user_data(entity.to_bits()), position)
                .map(|id| stander.occupant = Some(id)),
            _ => Ok(()),
        };
        self.note(entity, result);
    }
}
