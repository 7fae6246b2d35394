//! What the tests build their worlds from.

use sinew_physics::math::Random;
use sinew_physics::{
    BodyDef, BodyId, ColliderDef, DVec3, Serial, Settings, Shape, Transform, TriangleMesh, Vec3,
    World,
};

pub const STEP: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 9.81;

pub fn run(world: &mut World, steps: u32) {
    for _ in 0..steps {
        world.step(STEP).unwrap();
    }
}

/// The hash after each step.
pub fn hashes(world: &mut World, steps: u32) -> Vec<u64> {
    let step = |_| {
        run(world, 1);
        world.hash()
    };
    (0..steps).map(step).collect()
}

pub fn world_with(settings: Settings, bodies: &[BodyDef]) -> (World, Vec<BodyId>) {
    let mut world = World::new();
    world.set_settings(settings).unwrap();
    let ids = bodies
        .iter()
        .map(|body| world.add_body(body).unwrap())
        .collect();
    (world, ids)
}

pub fn world_of(bodies: &[BodyDef]) -> (World, Vec<BodyId>) {
    world_with(Settings::default(), bodies)
}

pub fn sleepless() -> Settings {
    Settings::default().with_sleep(false)
}

/// A static slab whose top is at height zero.
pub fn ground(friction: f32) -> BodyDef {
    let slab = ColliderDef::new(Shape::cuboid([200.0, 1.0, 200.0])).with_friction(friction);
    BodyDef::fixed()
        .with_position([0.0, -1.0, 0.0])
        .with_collider(slab)
}

pub fn body(position: impl Into<DVec3>, collider: impl Into<ColliderDef>) -> BodyDef {
    BodyDef::dynamic()
        .with_position(position)
        .with_collider(collider)
}

/// A metre across, and 1,000 kg.
pub fn cube(position: impl Into<DVec3>) -> BodyDef {
    body(position, Shape::cuboid([0.5; 3]))
}

/// A square of `cells` by `cells`, centred on the origin, with a height for each vertex.
pub fn terrain(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Shape {
    let along = |index: u32| (index as f32 - 0.5 * cells as f32) * cell;
    let vertex = |index: u32| {
        let (x, z) = (along(index % (cells + 1)), along(index / (cells + 1)));
        Vec3::new(x, height(x, z), z)
    };
    let vertices: Vec<_> = (0..(cells + 1) * (cells + 1)).map(vertex).collect();
    let triangles: Vec<_> = (0..cells * cells)
        .map(|index| index + index / cells)
        .flat_map(|a| {
            [
                [a, a + cells + 1, a + 1],
                [a + 1, a + cells + 1, a + cells + 2],
            ]
        })
        .collect();
    TriangleMesh::new(DVec3::ZERO, &vertices, &triangles, &Serial)
        .unwrap()
        .into()
}

pub fn any_collider(random: &mut Random) -> ColliderDef {
    let kind = random.below(3);
    let mut length = || random.range(0.25, 0.45);
    let shape = match kind {
        0 => Shape::sphere(length()),
        1 => Shape::capsule(0.7 * length(), length()),
        _ => Shape::cuboid([length(), length(), length()]),
    };
    ColliderDef::new(shape).with_restitution(if random.below(4) == 0 { 0.5 } else { 0.0 })
}

/// One of everything: a mesh bowl, a turning paddle, a tray with more contacts than there are
/// colours, a stack apart that soon sleeps, and `loose` bodies of which some are compounds.
pub fn jumble(loose: u32) -> Vec<BodyDef> {
    let mut bodies = vec![
        BodyDef::fixed().with_collider(terrain(24, 1.0, |x, z| 0.03 * (x * x + z * z))),
        BodyDef::kinematic()
            .with_position([0.0, 0.6, 0.0])
            .with_angular_velocity([0.0, 1.0, 0.0])
            .with_collider(Shape::cuboid([2.0, 0.5, 0.2])),
        ground(0.6).with_position([0.0, -2.0, 0.0]),
        body([30.0, -0.8, 0.0], Shape::cuboid([4.5, 0.2, 4.5])),
    ];
    bodies.extend((0..64).map(|index| {
        let ball = ColliderDef::new(Shape::sphere(0.3));
        body(
            [
                26.5 + f64::from(index % 8),
                -0.2,
                f64::from(index / 8) - 3.5,
            ],
            ball,
        )
    }));
    bodies.extend((0..3).map(|level| cube([-30.0, f64::from(level) - 0.5, 0.0])));
    let mut random = Random::new(11);
    for index in 0..loose {
        let cell = DVec3::new(
            f64::from(index % 6) - 2.5,
            f64::from(index / 36) + 2.0,
            f64::from(index / 6 % 6) - 2.5,
        );
        let mut def = body(cell * 1.7, any_collider(&mut random)).with_rotation(random.rotation());
        if index % 7 == 0 {
            def = def.with_collider(
                any_collider(&mut random)
                    .with_offset(Transform::new([0.4, 0.0, 0.0], random.rotation())),
            );
        }
        bodies.push(def);
    }
    bodies
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
