//! The world of entities, alone and as the sample game.

mod attachments;
mod bodies;
mod calls;
mod cells;
mod game;
mod minds;
mod navigation;
mod network;
mod players;
mod rewinding;
mod sound;

use sinew_physics::{BodyDef, CharacterDef, Shape};
use sinew_world::{DVec3, Entity, EntityDef, Transform, World};

const STEP: f32 = 1.0 / 60.0;
const HERE: Transform = Transform::IDENTITY;

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step(STEP).unwrap());
    world.validate().unwrap();
}

fn floored() -> World {
    let mut world = World::default();
    world
        .spawn(&EntityDef::default().with_body(BodyDef::fixed().with_collider(Shape::plane())))
        .unwrap();
    world
}

/// A cube of 1 m.
fn cube(position: impl Into<DVec3>) -> EntityDef {
    EntityDef::at(position).with_body(BodyDef::dynamic().with_collider(Shape::cuboid([0.5; 3])))
}

fn person(position: impl Into<DVec3>) -> EntityDef {
    EntityDef::at(position).with_body(CharacterDef::capsule(0.3, 1.8))
}

fn at(world: &World, entity: Entity) -> DVec3 {
    world.pose(entity).unwrap().position
}

fn parent(world: &World, child: Entity) -> Option<Entity> {
    world.bond(child).map(|it| it.parent)
}

#[track_caller]
fn assert_near(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
