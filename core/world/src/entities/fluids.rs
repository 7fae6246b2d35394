//! A world's smoke and matter, and the entities that are in their way.

use serde::{Deserialize, Serialize};
use sinew_fluid::{Matter, Shape, Smoke, Solid, SolidId};
use sinew_physics::Jobs;

use super::state::Record;
use super::{Entity, Error, Parts, Presence, World};
use crate::fluid::{push, twin};

/// An obstacle's solid in each fluid.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Twins {
    pub smoke: Option<SolidId>,
    pub matter: Option<SolidId>,
}

/// Adds a solid to a fluid or removes it, as it is wanted.
macro_rules! keep {
    ($fluid:expr, $id:expr, $wanted:expr) => {
        match ($fluid.as_mut(), $id, $wanted) {
            (Some(fluid), None, Some((shape, solid))) => {
                fluid.add_solid(shape, solid).map(|id| $id = Some(id))
            }
            (Some(fluid), Some(id), None) => fluid.remove_solid(id).map(|()| $id = None),
            _ => Ok(()),
        }
    };
}

impl World {
    /// Its smoke, if it has any.
    pub const fn smoke(&self) -> Option<&Smoke> {
        self.smoke.as_ref()
    }

    /// The same, to scroll it and to give it fields and effectors.
    pub const fn smoke_mut(&mut self) -> Option<&mut Smoke> {
        self.smoke.as_mut()
    }

    /// Its water, sand, snow and jelly, if it has any.
    pub const fn matter(&self) -> Option<&Matter> {
        self.matter.as_ref()
    }

    /// The same, to fill it and to give it emitters.
    pub const fn matter_mut(&mut self) -> Option<&mut Matter> {
        self.matter.as_mut()
    }

    /// Replaces its smoke, which is stepped with it and gets every obstacle.
    pub fn set_smoke(&mut self, smoke: Option<Smoke>) {
        self.smoke = smoke.filter(|_| self.runs(Parts::FLUID));
        self.forget_twins(|twins| twins.smoke = None);
    }

    /// Replaces its matter, which is stepped with it, gets every obstacle, and pushes their bodies.
    pub fn set_matter(&mut self, matter: Option<Matter>) {
        self.matter = matter.filter(|_| self.runs(Parts::FLUID));
        self.forget_twins(|twins| twins.matter = None);
    }

    fn forget_twins(&mut self, forget: fn(&mut Twins)) {
        self.visit_column(
            |ledger| &ledger.twins,
            |world, entity| {
                world.state.ledger.twins.get_mut(entity.id).map(forget);
                world.refresh(entity);
            },
        );
    }

    /// Puts an entity in the fluids' way, with a shape in its own frame, or takes it out.
    ///
    /// # Errors
    ///
    /// If the entity is not there, or the shape is refused.
    pub fn set_obstacle(&mut self, entity: Entity, shape: Option<&Shape>) -> Result<(), Error> {
        if !self.keeps(entity, Parts::FLUID)? {
            return Ok(());
        }
        shape.map(Shape::validate).transpose()?;
        self.state.defs.obstacles.remove(entity.id);
        self.refresh(entity);
        self.state.ledger.twins.remove(entity.id);
        if let Some(shape) = shape {
            self.state.defs.obstacles.set(entity.id, shape.clone());
            self.state.ledger.twins.set(entity.id, Twins::default());
            self.refresh(entity);
        }
        Ok(())
    }

    pub(super) fn refresh_obstacle(&mut self, entity: Entity, record: &Record) {
        let Some(twins) = self.state.ledger.twins.get_mut(entity.id) else {
            return;
        };
        let shape = self
            .state
            .defs
            .obstacles
            .get(entity.id)
            .filter(|_| record.presence != Presence::Hidden);
        let mut solid = Solid::default().with_pose(record.pose);
        solid.user_data = entity.to_bits();
        let wanted = shape.map(|shape| (shape, solid));
        let result =
            keep!(self.smoke, twins.smoke, wanted).and(keep!(self.matter, twins.matter, wanted));
        self.note(entity, result);
    }

    /// One with no body of its own goes at the velocity of its last move.
    fn solid(&self, entity: Entity, seconds: f32) -> Result<Solid, Error> {
        let record = self.record(entity)?;
        let mut solid = match self.body(entity) {
            Some(body) => twin(&self.physics, body)?,
            None if self.motion(self.root(entity)).is_some() => {
                Solid::default().with_velocity(self.velocity(entity))
            }
            None if record.moved_in > self.tick() => {
                let velocity = (record.pose.position - record.before.position).as_vec3() / seconds;
                Solid::default().with_velocity(velocity.clamp_length_max(100.0))
            }
            None => Solid::default(),
        };
        (solid.pose, solid.user_data) = (record.pose, entity.to_bits());
        Ok(solid)
    }

    fn move_twins(&mut self, entity: Entity, seconds: f32) -> Result<(), Error> {
        let (solid, twins) = (
            self.solid(entity, seconds)?,
            self.state
                .ledger
                .twins
                .get(entity.id)
                .copied()
                .unwrap_or_default(),
        );
        if let Some((smoke, id)) = self.smoke.as_mut().zip(twins.smoke) {
            smoke.set_solid(id, solid)?;
        }
        if let Some((matter, id)) = self.matter.as_mut().zip(twins.matter) {
            matter.set_solid(id, solid)?;
        }
        Ok(())
    }

    pub(super) fn flow(&mut self, seconds: f32, jobs: &dyn Jobs) -> Result<(), Error> {
        if self.smoke.is_none() && self.matter.is_none() {
            return Ok(());
        }
        self.visit_column(
            |ledger| &ledger.twins,
            |world, entity| {
                let moved = world.move_twins(entity, seconds);
                world.note(entity, moved);
            },
        );
        if let Some(smoke) = &mut self.smoke {
            smoke.step_with(seconds, jobs)?;
        }
        if let Some(matter) = &mut self.matter {
            matter.step_with(seconds, jobs)?;
        }
        let mut place = 0;
        while let Some(&impulse) = self.matter.as_ref().and_then(|it| it.impulses().get(place)) {
            let entity = Entity::from_bits(impulse.user_data);
            let is_own = self
                .state
                .ledger
                .twins
                .get(entity.id)
                .is_some_and(|it| it.matter == Some(impulse.solid));
            if let Some(body) = self
                .body(entity)
                .filter(|_| is_own && impulse.linear != sinew_math::Vec3::ZERO)
            {
                let pushed = push(&mut self.physics, body, &impulse, seconds);
                self.note(entity, pushed);
            }
            place += 1;
        }
        Ok(())
    }
}
