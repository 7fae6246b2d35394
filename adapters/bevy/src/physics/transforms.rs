//! Writes bodies' transforms: exactly for the fixed schedules, and interpolated for the rest of the frame.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use sinew_math::Pose;

use super::bodies::Record;
use super::frame::{Frame, Lineage, Parents, climb};
use super::scene::All;
use super::{NoInterpolation, Physics};
use crate::convert::{from_rotation, to_rotation};

#[derive(SystemParam)]
pub(crate) struct Transforms<'w, 's> {
    all: All<'w, 's, &'static mut Transform>,
    parents: Parents<'w, 's>,
    lineage: Local<'s, Lineage>,
}

impl Transforms<'_, '_> {
    /// Puts an entity at a pose in the world, and gives its `Transform` before and after.
    fn write(&mut self, entity: Entity, parent: &Frame, pose: &Pose) -> Option<[Transform; 2]> {
        let mut transform = self.all.get_mut(entity).ok()?;
        let (old, new) = (*transform, parent.placed(&transform, pose)?);
        transform.set_if_neq(new);
        Some([old, new])
    }

    fn parent_of(&mut self, entity: Entity) -> Option<Frame> {
        let transform_of = |it| self.all.get(it).ok().copied();
        climb(entity, &self.parents, transform_of, &mut self.lineage).ok()?;
        Some(Frame::IDENTITY.down(self.lineage.get(1..)?))
    }

    pub(super) fn write_step(&mut self, entity: Entity, record: &mut Record) {
        if let Some([_, new]) = self.write(entity, &record.parent, &record.current) {
            (record.local.translation, record.local.rotation) = (new.translation, new.rotation);
        }
    }

    /// Keeps a body where it is in the world, though a step has moved its parent.
    pub(super) fn follow_parent(&mut self, entity: Entity, record: &mut Record) {
        if let Some(parent) = self.parent_of(entity).filter(|it| *it != record.parent) {
            record.parent = parent;
            self.write_step(entity, record);
        }
    }
}

/// The transforms that are interpolated just now: each as it is exactly, and as it is shown.
#[derive(Resource, Default)]
pub(crate) struct Shown(Vec<(Entity, [Transform; 2])>);

/// Undoes [`interpolate`], but for what the game has written since.
pub(crate) fn restore(mut shown: ResMut<Shown>, mut transforms: All<&mut Transform>) {
    for (entity, [exact, shown]) in shown.0.drain(..) {
        let Ok(mut transform) = transforms.get_mut(entity) else {
            continue;
        };
        let mut restored = *transform;
        if restored.translation == shown.translation {
            restored.translation = exact.translation;
        }
        if restored.rotation == shown.rotation {
            restored.rotation = exact.rotation;
        }
        transform.set_if_neq(restored);
    }
}

pub(crate) fn interpolate(
    physics: Res<Physics>,
    time: Res<Time<Fixed>>,
    mut shown: ResMut<Shown>,
    mut transforms: Transforms,
    exempt: Query<(), With<NoInterpolation>>,
) {
    let share = time.overstep_fraction().min(1.0);
    let nested = physics.nested.iter().map(|it| (it.1, true));
    for (entity, is_nested) in physics.moving.iter().map(|&it| (it, false)).chain(nested) {
        let record = physics.bodies.get(&entity);
        let Some(record) = record.filter(|it| it.nesting.is_some() == is_nested) else {
            continue;
        };
        let parent = is_nested.then(|| transforms.parent_of(entity)).flatten();
        let parent = parent.unwrap_or(record.parent);
        let pose = if record.previous != record.current && !exempt.contains(entity) {
            between(&record.previous, &record.current, share)
        } else if parent != record.parent {
            record.current
        } else {
            continue;
        };
        let written = transforms.write(entity, &parent, &pose);
        shown.0.extend(written.map(|it| (entity, it)));
    }
}

fn between(from: &Pose, to: &Pose, share: f32) -> Pose {
    let rotation = from_rotation(from.rotation).slerp(from_rotation(to.rotation), share);
    let position = from.position.lerp(to.position, share.into());
    Pose::new(position, to_rotation(rotation))
}
