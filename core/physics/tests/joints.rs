//! Joints, mass ratios and tumbling against formulas, on bodies that are made of shapes.

use core::f32::consts::{FRAC_PI_2, TAU};

use sinew_physics::{
    Axis, BodyDef, BodyId, ColliderDef, Drive, JointDef, Pose, Rotation, Settings, Shape,
    SolverSettings, Transform, Vec3, World,
};

const STEP: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.81;

/// A world that never sleeps, and a static body at its origin.
fn world_with(substeps: u32) -> (World, BodyId) {
    let mut settings = Settings::default().with_sleep(false);
    settings.solver = SolverSettings::default().with_substeps(substeps);
    let mut world = World::new();
    world.set_settings(settings).unwrap();
    let ground = world.add_body(&BodyDef::fixed()).unwrap();
    (world, ground)
}

fn run(world: &mut World, steps: u32) {
    (0..steps).for_each(|_| world.step(STEP).unwrap());
}

fn add(
    world: &mut World,
    position: impl Into<Vec3>,
    shape: impl Into<ColliderDef>,
    mass: f32,
) -> BodyId {
    let body = BodyDef::dynamic()
        .with_position(position.into())
        .with_collider(shape);
    world.add_body(&body.with_mass(mass)).unwrap()
}

/// The times at which `value` changes sign.
fn crossings(world: &mut World, steps: u32, mut value: impl FnMut(&World) -> f32) -> Vec<f32> {
    let (mut times, mut before) = (Vec::new(), value(world));
    for step in 0..steps {
        run(world, 1);
        let after = value(world);
        if (before < 0.0) != (after < 0.0) {
            times.push((step as f32 + before / (before - after)) * STEP);
        }
        before = after;
    }
    times
}

#[test]
fn a_tonne_stands_on_a_box_of_ten_kilograms() {
    for (substeps, sinking) in [(8, 0.04), (16, 0.01)] {
        let (mut world, ground) = world_with(substeps);
        let floor = ColliderDef::new(Shape::cuboid([9.0, 0.5, 9.0]))
            .with_offset(Transform::at([0.0, -0.5, 0.0]));
        world.add_collider(ground, &floor).unwrap();
        add(&mut world, [0.0, 0.5, 0.0], Shape::cuboid([0.5; 3]), 10.0);
        let top = add(
            &mut world,
            [0.1, 1.5, 0.05],
            Shape::cuboid([0.5; 3]),
            1_000.0,
        );
        run(&mut world, 900);
        let top = world.body(top).unwrap();
        let moved = top.position().as_vec3() - Vec3::new(0.1, 1.5, 0.05);
        assert!(
            moved.y.abs() < sinking && moved.length() < 3.0 * sinking,
            "{substeps}: {moved}"
        );
        assert!(
            top.velocity().length() < 0.01,
            "{substeps}: {}",
            top.velocity()
        );
    }
}

#[test]
fn a_chain_of_twenty_links_stretches_under_two_percent_with_a_hundred_links_of_load() {
    for substeps in [8, 16] {
        let (mut world, mut above) = world_with(substeps);
        let end = Vec3::Y * 0.25;
        for link in 0..=20 {
            let center = end * -(2 * link + 1) as f32;
            let below = if link < 20 {
                add(&mut world, center, Shape::capsule(0.05, 0.2), 1.0)
            } else {
                add(&mut world, center, Shape::sphere(0.25), 100.0)
            };
            let anchor = if link == 0 { Vec3::ZERO } else { -end };
            world
                .add_joint([above, below], &JointDef::ball([anchor, end]))
                .unwrap();
            above = below;
        }
        world.set_velocity(above, [0.05, 0.0, 0.02]).unwrap();
        run(&mut world, 300);
        for _ in 0..300 {
            run(&mut world, 1);
            let length = world.body(above).unwrap().position().length() - 0.25;
            assert!((10.0..10.2).contains(&length), "{substeps}: {length} m");
        }
    }
}

#[test]
fn a_spinning_t_handle_flips_at_even_intervals_and_gains_no_energy() {
    let (mut world, _) = world_with(4);
    world.set_gravity(Vec3::ZERO).unwrap();
    let stem = ColliderDef::new(Shape::cuboid([0.05, 0.25, 0.05]))
        .with_offset(Transform::at([0.0, -0.3, 0.0]));
    let def = BodyDef::dynamic()
        .with_collider(Shape::cuboid([0.5, 0.05, 0.05]))
        .with_collider(stem);
    let handle = world
        .add_body(&def.with_angular_velocity([0.1, 10.0, 0.1]))
        .unwrap();
    let energy = |world: &World| {
        let body = world.body(handle).unwrap();
        let local = body.rotation().inverse() * body.angular_velocity();
        0.5 * local.dot(body.inertia().unwrap() * local)
    };
    let before = energy(&world);
    let flips = crossings(&mut world, 1_800, |world| {
        assert!((energy(world) / before - 1.0).abs() < 1e-3);
        (world.body(handle).unwrap().rotation() * Vec3::Y).y
    });
    assert!(flips.len() > 8, "{flips:?}");
    let period = flips[2] - flips[0];
    assert!(
        flips
            .windows(3)
            .all(|three| ((three[2] - three[0]) / period - 1.0).abs() < 0.05),
        "{flips:?}"
    );
}

#[test]
fn a_rod_whose_origin_is_its_end_swings_with_the_textbook_period_far_from_the_origin() {
    let (mut world, _) = world_with(4);
    let (place, turned) = ([1e5, 50.0, -1e5], Rotation::from_axis_angle(Vec3::Y, 1.0));
    let post = Pose::new(place, turned);
    let start = Pose::new(place, Rotation::from_axis_angle(Vec3::Z, 0.05));
    let rod =
        ColliderDef::new(Shape::cuboid([0.01, 1.0, 0.01])).with_offset(Transform::at(-Vec3::Y));
    let bodies = [
        BodyDef::fixed().with_pose(post),
        BodyDef::dynamic().with_pose(start).with_collider(rod),
    ];
    let [post, rod] = bodies.map(|body| world.add_body(&body).unwrap());
    let hinge = JointDef::hinge([Vec3::ZERO; 2], [turned.inverse() * Vec3::Z, Vec3::Z]);
    world.add_joint([post, rod], &hinge).unwrap();
    let times = crossings(&mut world, 600, |world| {
        (world.body(rod).unwrap().rotation() * Vec3::Y).x
    });
    let expected = TAU * libm::sqrtf(2.0 * 2.0 / (3.0 * GRAVITY));
    assert!(
        ((times[6] - times[0]) / 3.0 / expected - 1.0).abs() < 1e-3,
        "{times:?}"
    );
}

#[test]
fn a_cart_on_sprung_wheels_drives_at_its_motors_speed_and_its_joints_bear_its_weight() {
    let (mut world, ground) = world_with(4);
    let floor = ColliderDef::new(Shape::cuboid([500.0, 0.5, 500.0]))
        .with_offset(Transform::at([0.0, -0.5, 0.0]));
    world.add_collider(ground, &floor).unwrap();
    let chassis = add(
        &mut world,
        [0.0, 0.6, 0.0],
        Shape::cuboid([0.7, 0.1, 1.5]),
        400.0,
    );
    let joints = [[-1.0, -1.3], [-1.0, 1.3], [1.0, -1.3], [1.0, 1.3]].map(|[x, z]| {
        let wheel = add(&mut world, [x, 0.4, z], Shape::sphere(0.4), 20.0);
        let suspension = Axis::limited(-0.2, 0.2).with_spring(0.0, 8.0, 1.0);
        let def = JointDef::hinge([Vec3::new(x, -0.2, z), Vec3::ZERO], [Vec3::X; 2])
            .with_motor(50.0, 100.0)
            .with_linear([Axis::LOCKED, suspension, Axis::LOCKED]);
        world.add_joint([chassis, wheel], &def).unwrap()
    });
    run(&mut world, 900);
    let velocity = world.body(chassis).unwrap().velocity();
    assert!(
        velocity.abs_diff_eq(Vec3::Z * 50.0 * 0.4, 0.1),
        "{velocity}"
    );
    let load: f32 = joints
        .map(|joint| world.joint(joint).unwrap().force().y)
        .iter()
        .sum();
    assert!((load / (400.0 * GRAVITY) + 1.0).abs() < 0.01, "{load}");
}

#[test]
fn a_drive_follows_a_target_that_changes_on_every_tick() {
    let (mut world, ground) = world_with(4);
    let limb = add(
        &mut world,
        [0.0, -0.3, 0.0],
        Shape::capsule(0.05, 0.25),
        2.0,
    );
    let ball = JointDef::ball([Vec3::ZERO, Vec3::Y * 0.3]);
    let joint = world.add_joint([ground, limb], &ball).unwrap();
    for tick in 0..240 {
        let target =
            Rotation::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), FRAC_PI_2 * tick as f32 / 120.0);
        world
            .set_joint(
                joint,
                &ball.with_drive(Drive::new(target, 10.0, 1.0, 100.0)),
            )
            .unwrap();
        run(&mut world, 1);
        // It lags by twice the speed over the angular frequency, 0.025, and gravity adds 0.006.
        let behind = world.joint(joint).unwrap().coordinates().rotation * target.inverse();
        assert!(behind.to_scaled_axis().length() < 0.035, "tick {tick}");
    }
}
