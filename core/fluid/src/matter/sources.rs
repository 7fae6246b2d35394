//! How particles come and go: by the host's calls, from emitters, and into sinks.

use serde::{Deserialize, Serialize};
use sinew_math::{DVec3, Pose, Vec3};
use sinew_state::{id, setters};

use super::colliders::Collider;
use super::particle::Deformation;
use super::{MaterialId, Matter, Particle, State};
use crate::error::{check_count, check_pose, check_position, check_range, check_vector};
use crate::shape::Placed;
use crate::{Error, MAX_SPEED, Shape};

/// How many places an emitter tries for a particle, before it gives up for this step.
const TRIES: u32 = 16_384;

id!(
    /// Names an [`Emitter`].
    EmitterId,
    Source
);

id!(
    /// Names a sink, which removes the particles that are in it at the end of a step.
    SinkId,
    Pose
);

/// Adds particles at random places in its shape, at the start of each step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Emitter {
    /// What it gives.
    pub material: MaterialId,
    /// From 0 to 10⁹ cubic metres a second. Keep it within the shape's cross-section times the speed:
    /// particles that start on top of each other stay that dense.
    pub flow: f32,
    /// Where its shape is.
    #[serde(default)]
    pub pose: Pose,
    /// That of new particles, in metres a second along the world's axes.
    #[serde(default)]
    pub velocity: Vec3,
    /// The host's own.
    #[serde(default)]
    pub user_data: u64,
}

setters!(Emitter {
    with_flow => flow: f32,
    with_pose => pose: Pose,
    with_velocity => velocity: impl Into<Vec3>,
    with_user_data => user_data: u64,
});

impl Emitter {
    /// One at `position` that gives `flow` cubic metres a second, at rest.
    pub fn new(material: MaterialId, flow: f32, position: impl Into<DVec3>) -> Self {
        Self {
            material,
            flow,
            pose: Pose::at(position),
            velocity: Vec3::ZERO,
            user_data: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Source {
    pub emitter: Emitter,
    /// The part of a particle that is still to be given.
    pub owed: f32,
}

impl State {
    pub(super) fn check_emitter(&self, emitter: &Emitter) -> Result<(), Error> {
        self.law(emitter.material)?;
        check_range("an emitter's flow", emitter.flow, 0.0, 1e9)?;
        check_vector("an emitter's velocity", emitter.velocity, MAX_SPEED)?;
        check_pose(&emitter.pose)
    }

    fn add(&mut self, material: MaterialId, position: Vec3, velocity: Vec3) {
        self.particles.push(Particle {
            position,
            material: material.0,
            velocity,
            id: self.next_id,
        });
        self.deformations.push(Deformation::default());
        self.next_id = self.next_id.wrapping_add(1);
    }

    fn check_room(&self) -> Result<(), Error> {
        let limit = self.settings.max_particles as usize;
        let count = self.particles.len() as u64 + 1;
        check_count(count, limit, "particles (max_particles)")
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&Particle) -> bool) {
        let mut kept = 0;
        for index in 0..self.particles.len() {
            if keep(&self.particles[index]) {
                self.particles[kept] = self.particles[index];
                self.deformations[kept] = self.deformations[index];
                kept += 1;
            }
        }
        self.particles.truncate(kept);
        self.deformations.truncate(kept);
    }

    /// Gives how many particles were added.
    pub(super) fn emit(&mut self, seconds: f32, colliders: &[Collider]) -> u32 {
        let (settings, before) = (self.settings, self.particles.len());
        let volume = settings.cell_size * settings.cell_size * settings.cell_size / 8.0;
        let due = |source: &Source| source.owed + source.emitter.flow * seconds / volume;
        let mut emitters = core::mem::replace(&mut self.emitters, crate::roster::Roster::new());
        for (_, shape, source) in emitters.iter() {
            let emitter = &source.emitter;
            let placed = Placed::new(shape, &emitter.pose, settings.origin);
            let grid = sinew_math::Aabb::new(Vec3::ZERO, settings.size());
            let Some(region) = placed.bounds.intersection(&grid) else {
                continue;
            };
            for _ in 0..due(source) as u32 {
                let mut random = || Vec3::from([(); 3].map(|()| self.random.unit()));
                // Adding zero hides which sign a zero corner has.
                let mut tries = (0..TRIES).map(|_| region.min + region.size() * random() + 0.0);
                let found = tries.find(|&it| placed.distance(it) <= 0.0 && settings.holds(it));
                let Some(position) = found.filter(|_| self.check_room().is_ok()) else {
                    break;
                };
                // As if each had come at its own moment of the last step, so that a jet has no gaps.
                // It stops short of any solid.
                let travel = emitter.velocity * (seconds * self.random.unit());
                let strides = libm::ceilf(2.0 * travel.abs().max_element() / settings.cell_size);
                let way = (1..=strides as u32).map(|it| position + travel * (it as f32 / strides));
                let is_free = |&point: &Vec3| {
                    settings.holds(point)
                        && colliders.iter().all(|it| it.placed.distance(point) > 0.0)
                };
                let position = way.take_while(is_free).last().unwrap_or(position);
                self.add(emitter.material, position, emitter.velocity);
            }
        }
        for source in emitters.slots_mut() {
            source.owed = due(source) - libm::floorf(due(source));
        }
        self.emitters = emitters;
        (self.particles.len() - before) as u32
    }
}

impl Matter {
    /// Adds one particle.
    ///
    /// # Errors
    ///
    /// If the material is unknown, the position is outside the grid, the velocity is NaN or too high,
    /// or there are `max_particles` already.
    pub fn add_particle(
        &mut self,
        material: MaterialId,
        position: impl Into<DVec3>,
        velocity: impl Into<Vec3>,
    ) -> Result<(), Error> {
        let (state, position, velocity) =
            (&mut self.state, check_position(position)?, velocity.into());
        state.law(material)?;
        check_vector("a particle's velocity", velocity, MAX_SPEED)?;
        state.check_room()?;
        let local = (position - state.settings.origin).as_vec3();
        if !state.settings.holds(local) {
            return Err(Error::Outside(position));
        }
        state.add(material, local, velocity);
        Ok(())
    }

    /// Fills the part of a shape that is in the grid and in no solid, with eight particles to a cell.
    /// Gives how many that took. It does not look for particles that are there already.
    ///
    /// # Errors
    ///
    /// If the material is unknown, a number is NaN or out of range, or it would pass `max_particles`.
    pub fn fill(
        &mut self,
        material: MaterialId,
        shape: &Shape,
        pose: Pose,
        velocity: impl Into<Vec3>,
    ) -> Result<usize, Error> {
        let (state, velocity) = (&mut self.state, velocity.into());
        state.law(material)?;
        shape.validate()?;
        check_pose(&pose)?;
        check_vector("a particle's velocity", velocity, MAX_SPEED)?;
        let (origin, spacing) = (state.settings.origin, state.settings.cell_size / 2.0);
        let placed = Placed::new(shape, &pose, origin);
        let solids =
            (state.solids.iter()).map(|(_, shape, it)| Placed::new(shape, &it.pose, origin));
        let solids: alloc::vec::Vec<_> =
            solids.filter(|it| it.nears(&placed.bounds, 0.0)).collect();
        let (before, next_id) = (state.particles.len(), state.next_id);
        let [xs, ys, zs] = placed.span(spacing, state.settings.cells.map(|it| 2 * it as usize));
        for (y, z) in zs.flat_map(|z| ys.clone().map(move |y| (y, z))) {
            let mut x = xs.start;
            while x < xs.end {
                let point = (Vec3::new(x as f32, y as f32, z as f32) + 0.5) * spacing;
                let gaps = solids.iter().map(|solid| solid.stride(point, spacing));
                let blocked = gaps.filter(|it| it.0).map(|it| it.1).max();
                let (inside, stride) = placed.stride(point, spacing);
                let skip = blocked.or((!inside).then_some(stride));
                if skip.is_none() {
                    if let Err(error) = state.check_room() {
                        state.particles.truncate(before);
                        state.deformations.truncate(before);
                        state.next_id = next_id;
                        return Err(error);
                    }
                    state.add(material, point, velocity);
                }
                x += skip.unwrap_or(1);
            }
        }
        Ok(state.particles.len() - before)
    }

    /// Removes the particles for which `keep` is false.
    pub fn retain(&mut self, keep: impl FnMut(&Particle) -> bool) {
        self.state.retain(keep);
    }

    /// Gives each particle the velocity that `edit` returns: for wind, blasts and forces of your own.
    ///
    /// # Errors
    ///
    /// If one is NaN or too high.
    pub fn edit_velocities(&mut self, edit: impl FnMut(&Particle) -> Vec3) -> Result<(), Error> {
        let (particles, staged) = (&mut self.state.particles, &mut self.scratch.velocities);
        staged.clear();
        staged.extend(particles.iter().map(edit));
        (staged.iter()).try_for_each(|&it| check_vector("a particle's velocity", it, MAX_SPEED))?;
        for (particle, &velocity) in particles.iter_mut().zip(staged.iter()) {
            particle.velocity = velocity;
        }
        Ok(())
    }

    /// Adds an emitter.
    ///
    /// # Errors
    ///
    /// If the material is unknown, a number is NaN or out of range, or there are too many.
    pub fn add_emitter(&mut self, shape: &Shape, emitter: Emitter) -> Result<EmitterId, Error> {
        self.state.check_emitter(&emitter)?;
        let source = Source { emitter, owed: 0.0 };
        (self.state.emitters.add(shape, source, "emitters")).map(EmitterId)
    }

    /// An emitter.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn emitter(&self, id: EmitterId) -> Result<Emitter, Error> {
        Ok(self.state.emitters.get(id.0)?.emitter)
    }

    /// Moves or changes an emitter.
    ///
    /// # Errors
    ///
    /// If the id is stale, the material is unknown, or a number is NaN or out of range.
    pub fn set_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<(), Error> {
        self.state.check_emitter(&emitter)?;
        self.state.emitters.get_mut(id.0)?.emitter = emitter;
        Ok(())
    }

    /// Removes an emitter.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<(), Error> {
        self.state.emitters.remove(id.0).map(drop)
    }

    /// The emitters, in the order of their ids.
    pub fn emitters(&self) -> impl Iterator<Item = (EmitterId, &Shape, &Emitter)> {
        (self.state.emitters.iter()).map(|(id, shape, it)| (EmitterId(id), shape, &it.emitter))
    }

    /// Adds a sink.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range, or there are too many.
    pub fn add_sink(&mut self, shape: &Shape, pose: Pose) -> Result<SinkId, Error> {
        check_pose(&pose)?;
        self.state.sinks.add(shape, pose, "sinks").map(SinkId)
    }

    /// Moves a sink.
    ///
    /// # Errors
    ///
    /// If the id is stale, or the pose is NaN or out of range.
    pub fn move_sink(&mut self, id: SinkId, pose: Pose) -> Result<(), Error> {
        check_pose(&pose)?;
        *self.state.sinks.get_mut(id.0)? = pose;
        Ok(())
    }

    /// Removes a sink.
    ///
    /// # Errors
    ///
    /// If the id is stale.
    pub fn remove_sink(&mut self, id: SinkId) -> Result<(), Error> {
        self.state.sinks.remove(id.0).map(drop)
    }

    /// The sinks, in the order of their ids.
    pub fn sinks(&self) -> impl Iterator<Item = (SinkId, &Shape, &Pose)> {
        (self.state.sinks.iter()).map(|(id, shape, pose)| (SinkId(id), shape, pose))
    }
}
