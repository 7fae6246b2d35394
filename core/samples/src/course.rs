//! Characters, each in a lane with something to get past.

use sinew_math::{Pose, Rotation, Vec3};
use sinew_physics::{
    Ball, BodyDef, CharacterDef, CharacterInput, ColliderDef, Error, JointDef, Serial, Shape,
    TriangleMesh, World,
};

use crate::masonry::Masonry;

/// Metres a second. After ten seconds each is in the thick of its lane.
const STROLL: f32 = 0.8;
const START: f64 = -7.0;

pub(crate) fn world() -> Result<World, Error> {
    let mut world = World::new();
    let level = world.add_body(&level()?)?;
    let walk = CharacterInput::walk([STROLL, 0.0, 0.0]);
    let mut add = |def: CharacterDef, z: f64, input| {
        world.add_character(&def.with_position([START, 0.1, z]).with_input(input))
    };

    // Stairs, a ramp, a slope that is too steep, a tunnel, hurdles, crates and a seesaw.
    for (z, input) in [
        (-6.0, walk),
        (-4.0, walk),
        (-2.0, walk),
        (0.0, walk.with_crouch(true)),
        (2.0, walk.with_jump(4.5)),
        (6.0, walk),
    ] {
        add(CharacterDef::default(), z, input)?;
    }
    let snowman =
        [(0.45, 0.45), (1.1, 0.35), (1.6, 0.25)].map(|(y, radius)| Ball::new(Vec3::Y * y, radius));
    add(CharacterDef::spheres(snowman), 4.0, walk)?;

    for (x, y) in [(-4.5, 0.4), (-3.0, 0.4), (-3.0, 1.2)] {
        let crate_ = BodyDef::dynamic()
            .with_collider(Shape::cuboid([0.4; 3]))
            .with_mass(15.0);
        world.add_body(&crate_.with_position([x, y, 4.0]))?;
    }
    let pivot = Pose::new([-0.5, 0.5, 6.0], Rotation::from_axis_angle(Vec3::Z, 0.15));
    let plank = BodyDef::dynamic()
        .with_collider(Shape::cuboid([3.0, 0.05, 0.7]))
        .with_mass(40.0);
    let plank = world.add_body(&plank.with_pose(pivot))?;
    let hinge = JointDef::hinge([pivot.position.as_vec3(), Vec3::ZERO], [Vec3::Z; 2]);
    world.add_joint([level, plank], &hinge.with_collide_connected(true))?;

    // Three more stand still: on a turntable, a lift and a conveyor.
    let table = BodyDef::kinematic().with_collider(Shape::cylinder(1.6, 0.1));
    world.add_body(
        &table
            .with_position([6.0, 0.1, 4.5])
            .with_angular_velocity(Vec3::Y * 0.8),
    )?;
    let lift = BodyDef::kinematic().with_collider(Shape::cuboid([0.9, 0.1, 0.9]));
    world.add_body(
        &lift
            .with_position([6.0, 0.1, -5.5])
            .with_velocity(Vec3::Y * 0.2),
    )?;
    let belt =
        ColliderDef::new(Shape::cuboid([0.6, 0.1, 2.6])).with_surface_velocity([0.0, 0.0, 0.35]);
    world.add_body(
        &BodyDef::fixed()
            .with_position([6.0, 0.1, -0.8])
            .with_collider(belt),
    )?;
    for position in [[7.0, 0.3, 4.5], [6.0, 0.3, -5.5], [6.0, 0.3, -3.0]] {
        world.add_character(&CharacterDef::default().with_position(position))?;
    }
    Ok(world)
}

fn level() -> Result<BodyDef, Error> {
    let (mut level, across) = (Masonry::default(), Vec3::Z * 1.6);
    level.block([-8.5, 8.5], [-0.5, 0.0], [-7.5, 7.5]);
    level.stairs(
        Vec3::new(-2.0, 0.0, -6.8),
        Vec3::new(4.0, 2.4, 0.0),
        across,
        12,
    );
    level.ramp(Vec3::new(-2.0, 0.0, -4.8), Vec3::new(4.0, 1.6, 0.0), across);
    level.block([2.0, 3.5], [0.0, 2.4], [-6.8, -5.2]);
    level.block([2.0, 3.5], [0.0, 1.6], [-4.8, -3.2]);
    level.ramp(Vec3::new(-3.0, 0.0, -2.8), Vec3::new(0.8, 1.4, 0.0), across);
    level.block([-2.0, 0.0], [1.3, 1.45], [-0.8, 0.8]);
    for z in [-0.8, 0.65] {
        level.block([-2.0, 0.0], [0.0, 1.3], [z, z + 0.15]);
    }
    for x in [-4.5, -2.0] {
        level.block([x, x + 0.2], [0.0, 0.6], [1.2, 2.8]);
    }
    level.block([3.5, 3.8], [0.0, 1.5], [-0.8, 6.8]);
    let mesh = TriangleMesh::new([0.0; 3], &level.vertices, &level.triangles, &Serial)?;
    Ok(BodyDef::fixed().with_collider(mesh))
}
