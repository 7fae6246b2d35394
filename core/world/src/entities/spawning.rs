//! Makes entities, and ends them.

use alloc::vec::Vec;

use sinew_math::{DVec3, Pose};
use sinew_state::HandleError;

use super::error::checked_pose;
use super::state::Record;
use super::{Entity, EntityDef, Error, Kind, MAX_ENTITIES, Physique, Template, World};

/// Entities to make together.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub parts: &'a [EntityDef],
    /// What the parts' poses are measured from, if not the world.
    pub frame: Option<Pose>,
    /// That of the first part.
    pub kind: Option<u16>,
    /// Whether the parts get their parents and joints.
    pub is_linked: bool,
}

impl<'a> Batch<'a> {
    const fn new(parts: &'a [EntityDef], frame: Option<Pose>, kind: Option<u16>) -> Self {
        Self {
            parts,
            frame,
            kind,
            is_linked: true,
        }
    }
}

impl World {
    /// Makes an entity, under the lowest free id.
    ///
    /// # Errors
    ///
    /// If a component is refused, or the world is full.
    pub fn spawn(&mut self, def: &EntityDef) -> Result<Entity, Error> {
        let entity = Entity::of(self.own_names()?.next_handle());
        self.spawn_as(entity, def).map(|()| entity)
    }

    /// Makes an entity under an id and an incarnation of the caller's, such as a server's. It replaces an
    /// older holder of the id.
    ///
    /// # Errors
    ///
    /// If a component is refused, the id is out of range, or its holder is no older.
    pub fn spawn_as(&mut self, entity: Entity, def: &EntityDef) -> Result<(), Error> {
        let made = self.create(
            Batch::new(core::slice::from_ref(def), None, None),
            &[entity],
        );
        made.map_err(|error| {
            if let Error::Part { cause, .. } = error {
                *cause
            } else {
                error
            }
        })
    }

    /// Makes a copy of a template with its frame at `pose`, and gives the entities in its order.
    ///
    /// # Errors
    ///
    /// If a part is refused, or the world is full.
    pub fn spawn_template(
        &mut self,
        template: &Template,
        pose: Pose,
    ) -> Result<Vec<Entity>, Error> {
        let entities = self.free_entities(template.parts.len())?;
        self.create(Batch::new(&template.parts, Some(pose), None), &entities)
            .map(|()| entities)
    }

    /// As [`spawn_template`](Self::spawn_template), for one of the catalog. Its entities have a
    /// [kind](Self::kind).
    ///
    /// # Errors
    ///
    /// If the catalog lacks it, the pose is out of range, or the world is full.
    pub fn spawn_named(&mut self, template: &str, pose: Pose) -> Result<Vec<Entity>, Error> {
        let entities = self.free_entities(self.catalog().find(template)?.1.parts.len())?;
        self.spawn_named_as(&entities, template, pose)
            .map(|()| entities)
    }

    /// As [`spawn_named`](Self::spawn_named), with one entity of the caller's for each part.
    ///
    /// # Errors
    ///
    /// As that, and as [`spawn_as`](Self::spawn_as).
    pub fn spawn_named_as(
        &mut self,
        entities: &[Entity],
        template: &str,
        pose: Pose,
    ) -> Result<(), Error> {
        let catalog = self.state.catalog.clone();
        let (kind, template) = catalog.find(template)?;
        self.create(
            Batch::new(&template.parts, Some(pose), Some(kind)),
            entities,
        )
    }

    fn own_names(&self) -> Result<&sinew_state::Arena<()>, Error> {
        let refusal =
            Error::Mismatch("a networked world's ids are the server's: use `network::spawn`");
        self.state
            .ledger
            .level
            .map_or(Ok(&self.state.names), |_| Err(refusal))
    }

    fn free_entities(&self, count: usize) -> Result<Vec<Entity>, Error> {
        Ok(self
            .own_names()?
            .free_handles()
            .take(count)
            .map(Entity::of)
            .collect())
    }

    /// Makes all of them or none.
    pub(crate) fn create(&mut self, batch: Batch<'_>, entities: &[Entity]) -> Result<(), Error> {
        if entities.len() != batch.parts.len() {
            return Err(Error::Mismatch("a template needs one entity for each part"));
        }
        let mut replaces = false;
        for entity in entities {
            match self.holder(entity.id) {
                _ if entity.id >= MAX_ENTITIES => {
                    return Err(HandleError::OutOfRange(entity.id).into());
                }
                Some(holder) if !entity.outdates(holder.incarnation) => {
                    return Err(Error::Outdated(holder));
                }
                holder => replaces |= holder.is_some(),
            }
        }
        if replaces {
            // What is replaced cannot be brought back, so the batch is tried first.
            Self::new(self.settings()).create(batch, entities)?;
            entities
                .iter()
                .try_for_each(|it| self.holder(it.id).map_or(Ok(()), |old| self.despawn(old)))?;
        }
        // Those that wait must not hear of entities that may yet be refused.
        let waiting = core::mem::take(&mut self.state.ledger.waiting);
        let (mut count, notices) = (0, self.news.fresh.len());
        let result = self.assemble(batch, entities, &mut count);
        if result.is_err() {
            entities[..count]
                .iter()
                .try_for_each(|&entity| self.erase(entity))?;
            self.news.fresh.truncate(notices);
        }
        self.state.ledger.waiting = waiting;
        result?;
        for &entity in entities {
            self.state.names.insert_at(entity.handle(), ())?;
            self.greet(entity);
        }
        Ok(())
    }

    fn assemble(
        &mut self,
        batch: Batch<'_>,
        entities: &[Entity],
        count: &mut usize,
    ) -> Result<(), Error> {
        let frame = batch.frame.map(checked_pose).transpose()?;
        for (index, (&entity, def)) in entities.iter().zip(batch.parts).enumerate() {
            let own = checked_pose(def.pose).map_err(|error| error.in_part(index))?;
            let place = |frame: Pose| {
                Pose::new(
                    frame.position + frame.rotation.rotate_f64(own.position),
                    frame.rotation * own.rotation,
                )
            };
            let pose = if batch.is_linked {
                frame.map_or(own, place)
            } else {
                frame.unwrap_or(own)
            };
            let (pose, kind) = (
                checked_pose(pose)?,
                batch.kind.map(|first| Kind(first + index as u16)),
            );
            if self.holder(entity.id).is_some() {
                return Err(HandleError::InUse(entity.id).into());
            }
            let record = Record {
                incarnation: entity.incarnation,
                pose,
                before: pose,
                kind,
                ..Record::default()
            };
            self.state.ledger.records.set(entity.id, record);
            *count += 1;
            self.furnish(entity, def, frame.unwrap_or_default())
                .map_err(|error| error.in_part(index))?;
        }
        for (index, (&entity, def)) in entities
            .iter()
            .zip(batch.parts)
            .enumerate()
            .filter(|_| batch.is_linked)
        {
            self.link(entity, def, entities)
                .map_err(|error| error.in_part(index))?;
        }
        Ok(())
    }

    fn furnish(&mut self, entity: Entity, def: &EntityDef, frame: Pose) -> Result<(), Error> {
        let EntityDef {
            pose: _,
            parent: _,
            joint: _,
            sockets,
            body,
            collider,
            behavior,
            agent,
            occupant,
            emitter,
            occluder,
            obstacle,
            placer,
            focus,
            hidden,
            components,
        } = def;
        for (name, bytes) in components {
            self.state.stores.named(name)?.decode(entity.id, bytes)?;
        }
        sockets
            .iter()
            .try_for_each(|(name, &offset)| self.set_socket(entity, name, offset))?;
        let mut body = body.clone();
        if let Some(Physique::Rigid(body) | Physique::Vehicle(body, _)) = &mut body {
            (body.velocity, body.angular_velocity) = (
                frame.rotation * body.velocity,
                frame.rotation * body.angular_velocity,
            );
        }
        self.set_body(entity, body.as_ref())?;
        self.set_collider(entity, collider.as_ref())?;
        self.set_agent(entity, agent.as_ref())?;
        self.set_occupant(entity, *occupant)?;
        self.set_emitter(entity, emitter.as_ref())?;
        self.set_occluder(entity, occluder.as_ref())?;
        self.set_obstacle(entity, obstacle.as_ref())?;
        self.set_placer(entity, *placer)?;
        self.set_behavior(entity, behavior.as_deref())?;
        self.set_focus(entity, *focus)?;
        self.set_hidden(entity, *hidden)
    }

    fn link(&mut self, entity: Entity, def: &EntityDef, entities: &[Entity]) -> Result<(), Error> {
        let part = |index: u32| {
            entities
                .get(index as usize)
                .copied()
                .ok_or(Error::Mismatch("it names a part that its template lacks"))
        };
        if let Some((parent, socket)) = &def.parent {
            self.attach(
                entity,
                part(*parent)?,
                socket,
                def.pose.relative_to(DVec3::ZERO),
            )?;
        }
        if let Some(([first, second], joint)) = &def.joint {
            self.set_joint(entity, Some(([part(*first)?, part(*second)?], joint)))?;
        }
        Ok(())
    }

    /// Ends an entity, with all its components and the joints of which it is an end. Its children go on
    /// alone.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        // Its tree's exits still see all of it, and may themselves despawn it or give it another tree.
        self.set_behavior(entity, None)?;
        if !self.contains(entity) {
            return Ok(());
        }
        self.erase(entity)?;
        Ok(self.state.names.remove(entity.handle())?)
    }

    /// All of a despawn, but that the id's next incarnation stays as it was.
    fn erase(&mut self, entity: Entity) -> Result<(), Error> {
        self.set_behavior(entity, None)?;
        self.set_placer(entity, None)?;
        self.visit(
            |world, list| list.extend(world.joints_of(entity).chain([entity])),
            Self::untie,
        );
        self.set_collider(entity, None)?;
        self.set_agent(entity, None)?;
        self.set_occupant(entity, None)?;
        self.set_emitter(entity, None)?;
        self.set_occluder(entity, None)?;
        self.set_obstacle(entity, None)?;
        self.set_focus(entity, false)?;
        self.dismiss(entity);
        self.set_body(entity, None)?;
        self.state
            .stores
            .0
            .iter_mut()
            .for_each(|store| store.discard(entity.id));

        self.state.ledger.records.remove(entity.id);
        Ok(())
    }

    /// Ends an entity and all its descendants.
    ///
    /// # Errors
    ///
    /// If it is not there.
    pub fn despawn_family(&mut self, entity: Entity) -> Result<(), Error> {
        self.visit(
            |world, list| list.extend(world.children(entity)),
            |world, child| {
                let ended = world.despawn_family(child);
                world.note(child, ended);
            },
        );
        self.despawn(entity)
    }
}
