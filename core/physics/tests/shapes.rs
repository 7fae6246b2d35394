//! Each kind of shape in a world: it comes to rest, stacks, rolls and slides as it should.

use core::f32::consts::{FRAC_PI_2, TAU};

use sinew_collide::{ConvexHull, Heightfield};
use sinew_physics::math::{Aabb, Random};
use sinew_physics::{
    BodyDef, BodyId, ColliderDef, DVec3, Pose, Rotation, Serial, Shape, TriangleMesh, Vec3, World,
};

fn run(world: &mut World, seconds: u32) {
    for _ in 0..60 * seconds {
        world.step(1.0 / 60.0).unwrap();
    }
}

fn mesh(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Shape {
    let corners: Vec<_> = triangles.into_iter().flatten().collect();
    let indices: Vec<_> = (0..corners.len() as u32 / 3)
        .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
        .collect();
    TriangleMesh::new(DVec3::ZERO, &corners, &indices, &Serial)
        .unwrap()
        .into()
}

fn boxes(parts: &[Aabb]) -> Shape {
    mesh(parts.iter().flat_map(|part| {
        ConvexHull::new(&part.corners())
            .unwrap()
            .triangles()
            .collect::<Vec<_>>()
    }))
}

fn cube_mesh() -> Shape {
    boxes(&[Aabb::from_center(Vec3::ZERO, Vec3::splat(0.3))])
}

/// Turns a line of radii and heights about the Y axis.
fn lathe(profile: &[[f32; 2]]) -> Shape {
    let at = |[radius, y]: [f32; 2], step: u8| {
        Rotation::from_axis_angle(Vec3::Y, TAU * f32::from(step % 8) / 8.0)
            * Vec3::new(radius, y, 0.0)
    };
    let band = |ends: &[[f32; 2]], step| {
        [
            [at(ends[0], step), at(ends[1], step + 1), at(ends[1], step)],
            [
                at(ends[0], step),
                at(ends[0], step + 1),
                at(ends[1], step + 1),
            ],
        ]
    };
    mesh(
        profile
            .windows(2)
            .flat_map(|ends| (0..8).flat_map(move |step| band(ends, step))),
    )
}

fn table() -> Shape {
    let legs = [[-0.4, -0.3], [0.4, -0.3], [0.4, 0.3], [-0.4, 0.3]]
        .map(|[x, z]| Aabb::from_center([x, -0.02, z], [0.03, 0.28, 0.03]));
    boxes(
        &[
            &legs[..],
            &[Aabb::from_center([0.0, 0.28, 0.0], [0.5, 0.02, 0.4])],
        ]
        .concat(),
    )
}

fn props() -> Vec<(&'static str, Shape)> {
    let mut random = Random::new(1);
    let rock: Vec<_> = (0..30)
        .map(|_| random.direction() * Vec3::new(0.4, 0.25, 0.3))
        .collect();
    let mug = [
        [0.0, -0.2],
        [0.2, -0.2],
        [0.2, 0.2],
        [0.18, 0.2],
        [0.18, -0.18],
        [0.0, -0.18],
    ];
    vec![
        ("sphere", Shape::sphere(0.3)),
        ("capsule", Shape::capsule(0.2, 0.3)),
        ("box", Shape::cuboid([0.3, 0.2, 0.4])),
        ("cylinder", Shape::cylinder(0.3, 0.4)),
        ("coin", Shape::cylinder(0.3, 0.03)),
        ("cone", Shape::cone(0.3, 0.4)),
        ("rock", ConvexHull::new(&rock).unwrap().into()),
        ("egg", Shape::sphere(0.3).scaled([1.0, 0.5, -1.4]).unwrap()),
        ("cube mesh", cube_mesh()),
        ("table", table()),
        ("mug", lathe(&mug)),
        ("open cup", lathe(&mug[..3])),
    ]
}

fn field(height: impl Fn(u32) -> f32) -> Heightfield {
    let heights: Vec<_> = (0..81 * 81).map(height).collect();
    Heightfield::new([-20.0, 0.0, -20.0], [81, 81], [0.5, 0.5], &heights).unwrap()
}

/// Each has its top at height zero.
fn floors() -> [(&'static str, BodyDef); 4] {
    let flat = field(|_| 0.0);
    let tiles = mesh((0..).map_while(|index| flat.triangle(index)));
    let at = |position: [f64; 3], shape: Shape| {
        BodyDef::fixed()
            .with_position(position)
            .with_collider(shape)
    };
    [
        (
            "box",
            at([0.0, -1.0, 0.0], Shape::cuboid([30.0, 1.0, 30.0])),
        ),
        ("plane", at([0.0; 3], Shape::plane())),
        ("mesh", at([-20.0, 0.0, -20.0], tiles)),
        ("heightfield", at([0.0; 3], flat.into())),
    ]
}

fn world_on(floor: &BodyDef) -> World {
    let mut world = World::new();
    world.add_body(floor).unwrap();
    world
}

fn at(position: impl Into<DVec3>, shape: &Shape) -> BodyDef {
    BodyDef::dynamic()
        .with_position(position)
        .with_collider(shape.clone())
}

/// The height of a body's lowest point.
fn lowest(world: &World, id: BodyId, shape: &Shape) -> f32 {
    let pose = world.body(id).unwrap().pose();
    Shape::plane()
        .view()
        .separation(&Pose::IDENTITY, shape.view(), &pose, f32::INFINITY)
        .unwrap()
        .distance
}

#[test]
fn every_shape_that_is_dropped_on_every_floor_comes_to_rest_on_it_and_sleeps() {
    let (mut random, mut failures) = (Random::new(2), Vec::new());
    for (floor_name, floor) in floors() {
        for (name, shape) in props() {
            for height in [1.0, 2.0, 6.0] {
                let mut world = world_on(&floor);
                // Nothing else stops what is round from rolling.
                let body = at(random.in_cube(1.0).with_y(height), &shape)
                    .with_rotation(random.rotation())
                    .with_angular_damping(1.5);
                let id = world.add_body(&body).unwrap();
                run(&mut world, 15);
                let (gap, body) = (lowest(&world, id, &shape), world.body(id).unwrap());
                if !body.is_asleep() || gap.abs() > 0.003 {
                    failures.push(format!(
                        "{name} on {floor_name} from {height}: gap {gap}, {}, {}",
                        body.velocity(),
                        body.angular_velocity()
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn rough_ground() -> Shape {
    field(|index| 0.15 * Random::new(index.into()).unit()).into()
}

#[test]
fn on_rough_ground_every_shape_sleeps_or_at_most_rocks_in_place() {
    let (floor, mut random) = (
        BodyDef::fixed().with_collider(rough_ground()),
        Random::new(6),
    );
    for (name, shape) in props() {
        let mut world = world_on(&floor);
        for index in 0..25_u8 {
            let place = Vec3::new(
                f32::from(index % 5) * 6.0 - 12.0,
                1.0,
                f32::from(index / 5) * 6.0 - 12.0,
            );
            let body = at(place + random.in_cube(0.2), &shape).with_rotation(random.rotation());
            world.add_body(&body.with_angular_damping(1.5)).unwrap();
        }
        run(&mut world, 25);
        // What is round may rock on in a hollow, too fast to sleep.
        let most = if ["capsule", "coin", "cone", "egg"].contains(&name) {
            0.1
        } else {
            0.0
        };
        for body in world.bodies() {
            assert!(
                body.velocity().length() <= most,
                "{name}: {}",
                body.velocity()
            );
        }
    }
}

#[test]
fn a_heap_of_every_shape_stays_on_top_of_rough_ground() {
    let ground = rough_ground();
    let (mut world, mut random) = (
        world_on(&BodyDef::fixed().with_collider(ground.clone())),
        Random::new(3),
    );
    let mut bodies = Vec::new();
    for (index, (name, shape)) in (0_u8..60).zip(props().into_iter().cycle()) {
        let place = Vec3::new(
            f32::from(index % 2),
            1.0 + 1.4 * f32::from(index / 4),
            f32::from(index / 2 % 2),
        ) * Vec3::new(1.4, 1.0, 1.4);
        let body = at(place + random.in_cube(0.03), &shape)
            .with_rotation(random.rotation())
            .with_angular_damping(1.0);
        bodies.push((world.add_body(&body).unwrap(), name, shape));
    }
    run(&mut world, 12);
    for (id, name, shape) in &bodies {
        let body = world.body(*id).unwrap();
        let depth = ground
            .view()
            .separation(&Pose::IDENTITY, shape.view(), &body.pose(), 0.0)
            .map_or(0.0, |found| -found.distance);
        assert!(
            body.position().y > 0.0 && depth < 0.01,
            "{name}: {depth}, {}",
            body.position()
        );
        assert!(
            body.position().y < 3.0 && body.velocity().length() < 1.0,
            "{name}: {}",
            body.velocity()
        );
    }
}

#[test]
fn hulls_cylinders_and_meshes_stack() {
    let prism = Shape::cylinder(0.4, 0.3).scaled([1.0, 1.0, 1.2]).unwrap();
    let block = Shape::from(
        ConvexHull::new(&Aabb::from_center(Vec3::ZERO, Vec3::splat(0.3)).corners()).unwrap(),
    );
    let (drum, box_) = (Shape::cylinder(0.4, 0.3), Shape::cuboid([0.3; 3]));
    let stacks = [
        vec![block.clone()],
        vec![prism.clone()],
        vec![drum.clone()],
        vec![cube_mesh()],
        vec![table()],
        vec![prism, cube_mesh(), drum, block, cube_mesh(), box_],
    ];
    let (mut random, mut failures) = (Random::new(4), Vec::new());
    for (floor_name, floor) in floors() {
        for (index, shapes) in stacks.iter().enumerate() {
            for untidy in [0.0, 0.03] {
                let mut world = world_on(&floor);
                let mut top = None;
                for (level, shape) in (0_u8..6).zip(shapes.iter().cycle()) {
                    let place = random
                        .in_cube(untidy)
                        .with_y(0.31 + 0.61 * f32::from(level));
                    let turn =
                        Rotation::from_axis_angle(Vec3::Y, random.range(-untidy, untidy) * 3.0);
                    top = Some((
                        world
                            .add_body(&at(place, shape).with_rotation(turn))
                            .unwrap(),
                        place.with_y(3.3),
                    ));
                }
                run(&mut world, 5);
                let (id, place) = top.unwrap();
                let body = world.body(id).unwrap();
                if !body.is_asleep() || body.position().as_vec3().distance(place) > 0.015 {
                    failures.push(format!(
                        "stack {index} on {floor_name}, {untidy}: {} {}",
                        body.position().as_vec3() - place,
                        body.is_asleep()
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_cylinder_rolls_straight_and_level_and_keeps_its_speed() {
    for (name, floor) in floors() {
        let mut world = world_on(&floor);
        let rolling = at([-9.0, 0.4, 0.1], &Shape::cylinder(0.4, 0.3))
            .with_rotation(Rotation::from_axis_angle(Vec3::X, FRAC_PI_2))
            .with_velocity([3.0, 0.0, 0.0])
            .with_angular_velocity([0.0, 0.0, -7.5]);
        let id = world.add_body(&rolling).unwrap();
        for _ in 0..300 {
            world.step(1.0 / 60.0).unwrap();
            let body = world.body(id).unwrap();
            let (position, velocity) = (body.position(), body.velocity());
            assert!(
                (position.y - 0.4).abs() < 0.001 && (position.z - 0.1).abs() < 0.01,
                "{name}: {position}"
            );
            assert!(
                velocity.distance(Vec3::X * 3.0) < 0.05,
                "{name}: {velocity}"
            );
        }
    }
}

#[test]
fn every_shape_slides_over_inner_edges_without_a_bump() {
    for (floor_name, floor) in floors() {
        for (name, shape) in props() {
            let mut world = world_on(&floor);
            let slippery = ColliderDef::new(shape.clone()).with_friction(0.0);
            let id = world
                .add_body(
                    &BodyDef::dynamic()
                        .with_position([-9.0, 0.6, -3.0])
                        .with_collider(slippery)
                        .with_angular_damping(2.0),
                )
                .unwrap();
            run(&mut world, 5);
            let velocity = Vec3::new(8.0, 0.0, 3.0);
            world.set_velocity(id, velocity).unwrap();
            for _ in 0..120 {
                world.step(1.0 / 60.0).unwrap();
                let found = world.body(id).unwrap().velocity();
                assert!(
                    found.distance(velocity) < 0.05 && lowest(&world, id, &shape).abs() < 0.003,
                    "{name} on {floor_name}: {found}"
                );
            }
        }
    }
}

#[test]
fn no_shape_passes_through_a_floor_at_speed() {
    let mut random = Random::new(5);
    for (floor_name, floor) in floors() {
        for (name, shape) in props() {
            let mut world = world_on(&floor);
            let id = world
                .add_body(
                    &at([0.1, 9.0, 0.2], &shape)
                        .with_rotation(random.rotation())
                        .with_velocity([0.0, -80.0, 0.0]),
                )
                .unwrap();
            for _ in 0..30 {
                world.step(1.0 / 60.0).unwrap();
            }
            assert!(
                world.body(id).unwrap().position().y > 0.0,
                "{name} on {floor_name}"
            );
        }
    }
}
