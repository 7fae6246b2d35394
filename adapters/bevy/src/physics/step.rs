//! Steps the world, and writes what came of that to components.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use sinew_physics::{CharacterView, Hooks, MAX_SPEED};

use super::jobs::ComputePool;
use super::messages::Writers;
use super::transforms::Transforms;
use super::{CharacterStatus, Ground, Joint, Party, Physics, Velocity};
use crate::Fault;
use crate::convert::{from_vector, to_entity};

/// Should the step be left out, bodies are shown standing still.
pub(crate) fn begin(mut physics: ResMut<Physics>) {
    let Physics { moving, bodies, .. } = &mut *physics;
    for entity in moving {
        if let Some(record) = bodies.get_mut(entity) {
            record.previous = record.current;
        }
    }
}

pub(crate) fn step(
    mut physics: ResMut<Physics>,
    time: Res<Time<Fixed>>,
    mut transforms: Transforms,
    (mut velocities, mut statuses): (Query<&mut Velocity>, Query<&mut CharacterStatus>),
    mut messages: Writers,
    mut faults: MessageWriter<Fault>,
    mut commands: Commands,
) {
    let physics = &mut *physics;
    physics.land_far_targets(time.delta_secs());
    let hooks: &dyn Hooks = physics.hooks.as_deref().unwrap_or(&());
    let stepped = (physics.world).step_with_hooks(time.delta_secs(), &ComputePool, hooks);
    if let Some(fault) = Fault::of(None, "Time<Fixed>", stepped) {
        faults.write(fault);
        return;
    }
    physics.follow_bodies(&mut transforms, &mut velocities);
    for character in physics.world.characters() {
        let body = physics.world.body(character.id());
        let entity = to_entity(body.map_or(0, sinew_physics::Body::user_data));
        if let Ok(mut status) = statuses.get_mut(entity) {
            status.set_if_neq(physics.status_of(&character));
        }
    }
    for broken in physics.world.events().broken() {
        let entity = to_entity(broken.user_data);
        if physics.joints.remove(&entity).is_some() {
            commands.entity(entity).try_remove::<Joint>();
        }
    }
    messages.write(physics);
}

impl Physics {
    /// A kinematic body that cannot sweep to its target in one step jumps there.
    fn land_far_targets(&mut self, seconds: f32) {
        for &entity in &self.moving {
            if let Some(record) = self.bodies.get_mut(&entity)
                && let Some(target) = record.target
                && target.position.distance(record.simulated.position)
                    > (MAX_SPEED * seconds).into()
            {
                let landed = record.land(&mut self.world);
                self.faults.extend(Fault::of(entity, "Transform", landed));
            }
        }
    }

    /// Writes the bodies that moved in this step, and those that did in the last and so have now stopped.
    fn follow_bodies(
        &mut self,
        transforms: &mut Transforms,
        velocities: &mut Query<&mut Velocity>,
    ) {
        let Self {
            world,
            bodies,
            moving,
            ..
        } = self;
        for body in world.events().moved().iter().flat_map(|&id| world.body(id)) {
            let entity = to_entity(body.user_data());
            if let Some(record) = bodies.get_mut(&entity)
                && !std::mem::replace(&mut record.is_moving, true)
            {
                moving.push(entity);
            }
        }
        moving.retain(|&entity| {
            let Some((body, record)) = (bodies.get_mut(&entity))
                .and_then(|record| Some((world.body(record.id).ok()?, record)))
            else {
                return false;
            };
            let has_moved = std::mem::replace(&mut record.simulated, body.pose()) != body.pose();
            // A `Transform` that has sent a body somewhere is left as it is, so that rounding never adds up.
            if let Some(target) = record.target.take() {
                record.current = target;
            } else if has_moved {
                record.current = body.pose();
                transforms.write_step(entity, record);
            }
            let character = world.character(record.id);
            record.velocity = Velocity {
                linear: from_vector(character.map_or(body.velocity(), |it| it.velocity())),
                angular: from_vector(body.angular_velocity()),
            };
            if let Ok(mut velocity) = velocities.get_mut(entity) {
                velocity.set_if_neq(record.velocity);
            }
            record.is_moving = has_moved || record.previous != record.current;
            record.is_moving
        });
        for &(_, entity) in &self.nested {
            if let Some(record) = self.bodies.get_mut(&entity) {
                transforms.follow_parent(entity, record);
            }
        }
    }

    fn status_of(&self, character: &CharacterView<'_>) -> CharacterStatus {
        let ground = character.ground().and_then(|ground| {
            Some(Ground {
                party: Party::of(self.world.collider(ground.collider).ok()?),
                normal: from_vector(ground.normal),
                material: ground.material,
            })
        });
        CharacterStatus {
            ground,
            own_velocity: from_vector(character.own_velocity()),
            air_time: character.air_time(),
            is_crouched: character.is_crouched(),
            is_crushed: character.is_crushed(),
        }
    }
}
