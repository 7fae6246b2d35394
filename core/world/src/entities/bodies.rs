//! Entities' bodies, characters and vehicles.

use sinew_math::{Pose, Vec3};
use sinew_physics::{BodyId, BodyKind, CharacterInput, Filter, Material, Movement};
use sinew_physics::{MAX_SPEED, MIN_STEP};

use super::resting::Rest;
use super::{Entity, Error, Parts, Physique, World};

/// Cells' bodies have the odd indices.
pub(crate) const fn body_id(entity: Entity) -> BodyId {
    BodyId::new(entity.id.saturating_mul(2), entity.incarnation)
}

/// Adds a body whose velocities are along the world's axes.
pub(super) fn add(
    physics: &mut sinew_physics::World,
    id: BodyId,
    body: &Physique,
    pose: Pose,
) -> Result<(), sinew_physics::Error> {
    match body {
        Physique::Character(def) => {
            let mut def = def.clone();
            def.pose = pose;
            physics.add_character_with_id(id, &def)
        }
        Physique::Rigid(def) => physics.add_body_with_id(id, &def.clone().with_pose(pose)),
        Physique::Vehicle(def, wheels) => {
            physics.add_body_with_id(id, &def.clone().with_pose(pose))?;
            physics
                .set_vehicle(id, wheels)
                .or_else(|error| physics.remove_body(id).and(Err(error)))
        }
    }
}

impl World {
    /// The physics, to query and to read.
    pub const fn physics(&self) -> &sinew_physics::World {
        &self.physics
    }

    /// The physics, to push, steer and alter bodies in. Add, remove and teleport them as entities.
    pub const fn physics_mut(&mut self) -> &mut sinew_physics::World {
        &mut self.physics
    }

    /// An entity's body, while that is in physics. It is not while the entity is attached or hidden, nor
    /// while a character waits. The id is the same whenever it comes back.
    pub fn body(&self, entity: Entity) -> Option<BodyId> {
        self.physics
            .body(body_id(entity))
            .ok()
            .map(sinew_physics::Body::id)
    }

    /// The entity that a body is, unless it is a cell's.
    pub fn entity_of_body(&self, body: BodyId) -> Option<Entity> {
        let entity = Entity::new(body.index() / 2, body.generation());
        (body_id(entity) == body && self.contains(entity)).then_some(entity)
    }

    /// Gives an entity a body in place of any that it has, or takes that away. Its joints and its
    /// children's colliders go over to the new one.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or physics refuses the body.
    pub fn set_body(&mut self, entity: Entity, body: Option<&Physique>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::PHYSICS)? {
            return Ok(());
        }
        let (id, pose) = (body_id(entity), self.pose(entity)?);
        if let Some(body) = body.filter(|_| {
            self.body(entity).is_some() || self.state.defs.bodies.get(entity.id).is_some()
        }) {
            add(
                &mut sinew_physics::World::new(),
                BodyId::new(0, 0),
                body,
                pose,
            )?;
        }
        self.remove_body(entity);
        self.state.defs.bodies.remove(entity.id);
        self.state.ledger.rests.remove(entity.id);
        if let Some(body) = body {
            add(&mut self.physics, id, body, pose)?;
            if matches!(body, Physique::Character(_)) {
                self.state.defs.bodies.set(entity.id, body.clone());
            }
            self.make_joints_of(entity);
        }
        self.refresh(entity);
        Ok(())
    }

    /// Replaces what an entity's character is asked to do, whether or not that is in physics now.
    ///
    /// # Errors
    ///
    /// If the entity is no character, or physics refuses the input.
    pub fn set_character_input(
        &mut self,
        entity: Entity,
        input: CharacterInput,
    ) -> Result<(), Error> {
        self.record(entity)?;
        if let Some(body) = self.body(entity) {
            return Ok(self.physics.set_character_input(body, input)?);
        }
        let is_character = self.is_character(entity);
        let rest = self
            .state
            .ledger
            .rests
            .get_mut(entity.id)
            .filter(|_| is_character);
        let rest = rest.ok_or(Error::Lacks(entity, "character"))?;
        input.validate()?;
        rest.input = input;
        Ok(())
    }

    pub(super) fn is_character(&self, entity: Entity) -> bool {
        matches!(
            self.state.defs.bodies.get(entity.id),
            Some(Physique::Character(_))
        )
    }

    /// Sets how fast an entity's body is going, or will be once it is simulated again.
    ///
    /// # Errors
    ///
    /// If the entity has no body that moves, or the velocity is out of range.
    pub fn set_velocity(&mut self, entity: Entity, velocity: impl Into<Vec3>) -> Result<(), Error> {
        let (velocity, id) = (velocity.into(), body_id(entity));
        self.motion(entity).ok_or(Error::Lacks(entity, "body"))?;
        CharacterInput::walk(velocity).validate()?;
        match (
            self.is_character(entity),
            self.state.ledger.rests.get_mut(entity.id),
        ) {
            (_, Some(rest)) => rest.velocity = velocity,
            (true, None) => self.physics.set_character_velocity(id, velocity)?,
            (false, None) => self.physics.set_velocity(id, velocity)?,
        }
        Ok(())
    }

    /// How fast an entity is going, or will be once it no longer waits. A child goes with its root, and one
    /// with no body as it moved in the last step.
    pub fn velocity(&self, entity: Entity) -> Vec3 {
        let (root, stride) = (self.root(entity), self.state.ledger.stride);
        let (Ok(own), Ok(origin)) = (self.record(entity), self.pose(root)) else {
            return Vec3::ZERO;
        };
        let velocity = match self.motion(root) {
            Some(it) => {
                it.velocity
                    + it.spin
                        .cross((own.pose.position - origin.position).as_vec3())
            }
            None if own.moved_in == self.tick() && stride >= MIN_STEP => {
                (own.pose.position - own.before.position).as_vec3() / stride
            }
            None => Vec3::ZERO,
        };
        velocity.clamp_length_max(0.999 * MAX_SPEED)
    }

    /// `None` if it has no body.
    pub(super) fn motion(&self, entity: Entity) -> Option<Rest> {
        self.record(entity).ok()?;
        if let Some(&rest) = self.state.ledger.rests.get(entity.id) {
            return Some(rest);
        }
        let body = self.physics.body(body_id(entity)).ok()?;
        Some(match self.physics.character(body.id()) {
            Ok(it) => Rest {
                velocity: it.velocity(),
                spin: Vec3::ZERO,
                input: it.input(),
            },
            Err(_) => Rest {
                velocity: body.velocity(),
                spin: body.angular_velocity(),
                ..Rest::default()
            },
        })
    }

    /// Whether it has a body that could fall.
    pub(super) fn is_mobile(&self, entity: Entity) -> bool {
        match self.physics.body(body_id(entity)) {
            Ok(body) => {
                body.kind() == BodyKind::Dynamic
                    || self.state.ledger.rests.get(entity.id).is_some()
                    || self.physics.character(body.id()).is_ok()
            }
            Err(_) => self
                .state
                .defs
                .bodies
                .get(entity.id)
                .is_some_and(|body| match body {
                    Physique::Rigid(def) | Physique::Vehicle(def, _) => {
                        def.kind == BodyKind::Dynamic
                    }
                    Physique::Character(_) => true,
                }),
        }
    }

    /// A body as it is now, without its children's colliders.
    pub(super) fn physique(&self, entity: Entity) -> Option<Physique> {
        let (id, kept) = (body_id(entity), self.state.defs.bodies.get(entity.id));
        let mut physique = match (kept, self.physics.body_def(id)) {
            (Some(kept), _) => kept.clone(),
            (None, Ok(mut def)) => {
                let mut own = self
                    .physics
                    .colliders(id)
                    .ok()?
                    .map(|it| self.mounted(it.id(), it.user_data()).is_none());
                def.colliders.retain(|_| own.next() == Some(true));
                if self.state.ledger.rests.get(entity.id).is_some() {
                    def.kind = BodyKind::Dynamic;
                }
                match self.physics.vehicle(id) {
                    Ok(vehicle) => {
                        Physique::Vehicle(def, vehicle.def().clone().with_input(vehicle.input()))
                    }
                    Err(_) => Physique::Rigid(def),
                }
            }
            (None, Err(_)) => return None,
        };
        let motion = self.motion(entity)?;
        match &mut physique {
            Physique::Rigid(def) | Physique::Vehicle(def, _) if def.kind == BodyKind::Static => {}
            Physique::Rigid(def) | Physique::Vehicle(def, _) => {
                (def.velocity, def.angular_velocity) = (motion.velocity, motion.spin);
            }
            Physique::Character(def) => {
                def.input = motion.input;
                if let Some(fit) = self.fit(entity) {
                    (def.movement, def.filter, def.material) = fit;
                }
            }
        }
        Some(physique)
    }

    /// Before a child is released.
    pub(super) fn inherit_velocity(&mut self, child: Entity) {
        let (velocity, motion) = (self.velocity(child), self.motion(self.root(child)));
        if let Some(rest) = self.state.ledger.rests.get_mut(child.id) {
            (rest.velocity, rest.spin) = (velocity, motion.unwrap_or_default().spin);
        }
    }

    /// What the host can change in a character through physics.
    pub(super) fn fit(&self, entity: Entity) -> Option<(Movement, Filter, Material)> {
        let (id, physics) = (body_id(entity), &self.physics);
        let collider = physics.colliders(id).ok()?.next()?;
        Some((
            physics.character(id).ok()?.movement(),
            collider.filter(),
            collider.material(),
        ))
    }

    /// Takes a body out of physics, with what depends on it.
    pub(super) fn remove_body(&mut self, entity: Entity) {
        if let Some(body) = self.body(entity) {
            self.keep_joints_of(entity);
            self.unmount_family(entity);
            let removed = self.physics.remove_body(body);
            self.note(entity, removed);
        }
    }
}
