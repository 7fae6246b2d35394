//! Finds the entities whose components have changed, and brings physics into line with them.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::SystemParam;
use bevy_transform::components::Transform;

use super::colliders::MeshShapes;
use super::frame::Lineage;
#[cfg(feature = "mesh")]
use super::meshes::Meshes;
use super::scene::{All, Node, Scene};
use super::{Character, CharacterControl, Collider, Joint, Physics, RigidBody, Velocity};
use crate::Fault;

/// Holds [`sync`], which is run from several places and must see each change once.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reconcile;

/// Entities that observers have seen change in ways that no query finds.
#[derive(Resource, Default)]
pub(crate) struct Touched(Vec<Entity>);

pub(crate) fn note_removal<C: Component>(on: On<Remove<C>>, touched: Option<ResMut<Touched>>) {
    if let Some(mut touched) = touched {
        touched.0.push(on.entity);
    }
}

pub(crate) fn note_insertion<C: Component>(on: On<Insert<C>>, touched: Option<ResMut<Touched>>) {
    if let Some(mut touched) = touched {
        touched.0.push(on.entity);
    }
}

pub(crate) fn before_step(world: &mut World) {
    world.resource_mut::<Physics>().is_stepping = true;
    world.run_schedule(Reconcile);
}

pub(crate) fn between_steps(world: &mut World) {
    world.resource_mut::<Physics>().is_stepping = false;
    world.run_schedule(Reconcile);
}

#[derive(SystemParam)]
pub(crate) struct Changes<'w, 's> {
    touched: ResMut<'w, Touched>,
    all: Query<'w, 's, Entity, Or<(With<Transform>, With<Joint>)>>,
    parts: All<'w, 's, Entity, Or<(Changed<Collider>, Changed<Joint>)>>,
    bodies: Query<
        'w,
        's,
        Entity,
        (
            Or<(Changed<RigidBody>, Changed<Character>)>,
            Allow<Disabled>,
        ),
    >,
    transforms: All<'w, 's, (Entity, Ref<'static, Transform>), Changed<Transform>>,
    controls: Query<'w, 's, Entity, Changed<CharacterControl>>,
    velocities: ParamSet<
        'w,
        's,
        (
            Query<'static, 'static, Entity, Changed<Velocity>>,
            Query<'static, 'static, &'static mut Velocity>,
        ),
    >,
}

impl Changes<'_, '_> {
    /// Appends the entities that have changed themselves. Our own writes to transforms do not count.
    fn gather(&mut self, physics: &mut Physics, changed: &mut Vec<Entity>) {
        if !std::mem::replace(&mut physics.has_synced, true) {
            changed.extend(&self.all);
        }
        changed.append(&mut self.touched.0);
        changed.extend(self.parts.iter().chain(&self.bodies));
        for (entity, transform) in &self.transforms {
            let matters = match physics.bodies.get(&entity) {
                Some(record) => record.local != *transform,
                None => transform.is_added() || physics.watched.contains(&entity),
            };
            changed.extend(matters.then_some(entity));
        }
    }
}

/// Memory that is kept from one sync to the next. It holds nothing between them.
#[derive(Default)]
pub(crate) struct Scratch {
    entities: Vec<Entity>,
    seen: EntityHashSet,
    lineage: Lineage,
}

/// Puts entities in an order that does not follow Bevy's archetypes.
fn put_in_order(entities: &mut Vec<Entity>) {
    entities.sort_unstable_by_key(|entity| (entity.index_u32(), entity.to_bits()));
    entities.dedup();
}

pub(crate) fn sync(
    mut physics: ResMut<Physics>,
    scene: Scene,
    mut changes: Changes,
    #[cfg(feature = "mesh")] mut meshes: Meshes,
    mut scratch: Local<Scratch>,
    mut faults: MessageWriter<Fault>,
) {
    let (physics, scratch) = (&mut *physics, &mut *scratch);
    changes.gather(physics, &mut scratch.entities);
    #[cfg(feature = "mesh")]
    meshes.gather(&mut scratch.entities);
    scratch.add_descendants(&scene);

    let mut nodes = Vec::new();
    for &entity in &scratch.entities {
        if !scene.transforms.contains(entity) {
            physics.watched.remove(&entity);
        }
        let matters = physics.has_parts(entity)
            || scene.colliders.contains(entity)
            || scene.role(entity).is_some();
        #[cfg(feature = "mesh")]
        let matters = matters || meshes.concerns(entity);
        if !matters {
            continue;
        }
        let climbed = scene.climb(entity, &mut scratch.lineage);
        if climbed.is_err() {
            scratch.lineage.clear();
        }
        #[cfg(feature = "mesh")]
        let mesh = meshes.shapes(entity, &scratch.lineage, &mut physics.faults);
        #[cfg(not(feature = "mesh"))]
        let mesh = None;
        let has_shape = mesh.is_some() || scene.colliders.contains(entity);
        if has_shape || scene.role(entity).is_some() {
            physics.note(entity, "ChildOf", climbed);
            (physics.watched).extend(scratch.lineage.iter().map(|it| it.0));
        }
        let node = scene.node(&scratch.lineage, has_shape);
        if node.is_some() || physics.has_parts(entity) {
            nodes.push((entity, node, mesh));
        }
    }
    let bodies = physics.sync_parts(&scene, &nodes);
    physics.sync_joints(&scene, &scratch.entities, bodies.are_new);

    let entities = &mut scratch.entities;
    entities.clear();
    entities.extend(bodies.entities);
    entities.extend(changes.controls.iter());
    for entity in &changes.velocities.p0() {
        entities.push(entity);
    }
    let mut velocities = changes.velocities.p1();
    // Most are as the last step wrote them, and are not worth sorting.
    entities.retain(|&it| physics.needs_motion(it, velocities.get(it).ok()));
    put_in_order(entities);
    for entity in entities.drain(..) {
        physics.sync_control(entity, scene.controls.get(entity).ok());
        if let Ok(velocity) = velocities.get_mut(entity) {
            physics.sync_velocity(entity, velocity);
        }
    }
    physics.teleports.clear();
    faults.write_batch(physics.faults.drain(..));
}

impl Scratch {
    /// A change may move, or give another owner to, all that is under it.
    fn add_descendants(&mut self, scene: &Scene) {
        let Self { entities, seen, .. } = self;
        entities.retain(|&entity| seen.insert(entity));
        let mut next = 0;
        while let Some(&entity) = entities.get(next) {
            let children = scene.children.get(entity).into_iter().flatten();
            entities.extend(children.filter(|&&child| seen.insert(child)));
            next += 1;
        }
        // Clearing costs as much as it has ever held.
        if !seen.is_empty() {
            seen.clear();
        }
        put_in_order(entities);
    }
}

/// The bodies that a sync has changed, or changed the colliders of.
struct Synced {
    entities: Vec<Entity>,
    are_new: bool,
}

impl Physics {
    fn has_parts(&self, entity: Entity) -> bool {
        self.bodies.contains_key(&entity) || self.colliders.contains_key(&entity)
    }

    /// A new body is static until it has its colliders, so it is weighed once, and all of it together.
    fn sync_parts(
        &mut self,
        scene: &Scene,
        nodes: &[(Entity, Option<Node<'_>>, Option<MeshShapes>)],
    ) -> Synced {
        let (mut entities, mut are_new) = (Vec::new(), false);
        for (entity, node, _) in nodes {
            are_new |= self.sync_body(*entity, node.as_ref());
            entities.push(*entity);
        }
        if std::mem::take(&mut self.has_lost_moving) {
            let is_moving = |it: &Entity| self.bodies.get(it).is_some_and(|it| it.is_moving);
            self.moving.retain(is_moving);
        }
        for (entity, node, mesh) in nodes {
            let collider = scene.colliders.get(*entity).ok();
            let owners = self.sync_colliders(*entity, node.as_ref(), collider, mesh.as_ref());
            entities.extend(owners.into_iter().flatten());
        }
        put_in_order(&mut entities);
        for &entity in &entities {
            self.finish_body(entity, scene.role(entity));
        }
        Synced { entities, are_new }
    }
}
