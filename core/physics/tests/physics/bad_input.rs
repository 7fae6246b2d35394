//! Bad values are refused and change nothing; extreme ones that are allowed make no NaN.

use sinew_physics::math::Random;
use sinew_physics::{
    BodyDef, BodyId, BodyKind, ColliderDef, DVec3, Error, HandleError, MassOverride, Pose,
    Settings, Shape, SolverSettings, Transform, Vec3, World,
};
use sinew_physics::{MAX_ANGULAR_SPEED, MAX_COORDINATE, MAX_GRAVITY, MAX_SPEED};

use crate::scenes::{body, cube, hashes, jumble, run, terrain, world_of};

const NAN: f32 = f32::NAN;

/// Makes `calls` on one of two equal worlds, and checks that they go on alike.
fn leaves_no_trace(calls: impl FnOnce(&mut World, &[BodyId])) {
    let [(mut world, ids), (mut untouched, _)] = [(); 2].map(|()| {
        let (mut world, ids) = world_of(&jumble(30));
        run(&mut world, 60);
        world.remove_body(ids[80]).unwrap();
        (world, ids)
    });
    calls(&mut world, &ids);
    world.validate().unwrap();
    assert_eq!(world.counts(), untouched.counts());
    assert_eq!(
        world.add_body(&cube([0.0; 3])),
        untouched.add_body(&cube([0.0; 3]))
    );
    assert_eq!(hashes(&mut world, 20), hashes(&mut untouched, 20));
}

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(
        message.contains(cause),
        "\"{message}\" does not name {cause}"
    );
}

#[test]
fn a_bad_body_is_refused_with_the_cause_named() {
    let (good, ball) = (|| cube([0.0; 3]), || ColliderDef::new(Shape::sphere(0.5)));
    let cases = [
        (good().with_position([0.0, f64::NAN, 0.0]), "position"),
        (good().with_position([2e7, 0.0, 0.0]), "position"),
        (good().with_rotation([NAN; 4]), "rotation"),
        (good().with_rotation([0.0; 4]), "rotation"),
        (good().with_velocity([f32::INFINITY, 0.0, 0.0]), "the speed"),
        (good().with_angular_velocity([NAN; 3]), "angular speed"),
        (good().with_linear_damping(-1.0), "linear damping"),
        (good().with_angular_damping(NAN), "angular damping"),
        (good().with_collider(Shape::sphere(0.0)), "sphere's radius"),
        (
            good().with_collider(Shape::capsule(0.5, -1.0)),
            "half height",
        ),
        (
            good().with_collider(Shape::cuboid([1.0, NAN, 1.0])),
            "half extent",
        ),
        (good().with_collider(Shape::plane()), "plane"),
        (good().with_gravity_scale(f32::NAN), "gravity scale"),
        (good().with_mass(0.0), "mass"),
        (
            good().with_mass(MassOverride::default().with_moments([1.0, -1.0, 1.0])),
            "inertia",
        ),
        (
            good().with_collider(
                ColliderDef::new(Shape::sphere(1.0)).with_surface_velocity(Vec3::NAN),
            ),
            "surface",
        ),
        (good().with_collider(ball().with_density(-1.0)), "density"),
        (good().with_collider(ball().with_friction(NAN)), "friction"),
        (
            good().with_collider(ball().with_restitution(1.5)),
            "restitution",
        ),
        (
            good().with_collider(ball().with_offset(Transform::at([NAN; 3]))),
            "offset",
        ),
        (
            good().with_collider(ball().with_offset(Transform::new([0.0; 3], [0.0; 4]))),
            "rotation",
        ),
        (body([0.0; 3], ball().with_density(0.0)), "mass"),
        (body([0.0; 3], Shape::cuboid([1e5; 3])), "mass"),
        (BodyDef::fixed().with_velocity([1.0, 0.0, 0.0]), "static"),
    ];
    leaves_no_trace(|world, _| {
        for (def, cause) in cases {
            assert_names(world.add_body(&def), cause);
        }
    });
}

#[test]
fn a_bad_change_or_query_is_refused_with_the_cause_named() {
    leaves_no_trace(|world, ids| {
        assert_names(world.set_pose(ids[69], Pose::at([f64::NAN; 3])), "position");
        assert_names(
            world.set_pose(ids[69], Pose::new([0.0; 3], [NAN; 4])),
            "rotation",
        );
        assert_names(world.set_velocity(ids[69], [NAN; 3]), "speed");
        assert_names(
            world.set_angular_velocity(ids[69], [1e9; 3]),
            "angular speed",
        );
        assert_names(world.set_velocity(ids[0], Vec3::X), "static");
        assert_names(world.set_gravity([NAN; 3]), "gravity");
        let no_substeps = Settings::default()
            .with_gravity([0.0; 3])
            .with_solver(SolverSettings::default().with_substeps(0));
        assert_names(world.set_settings(no_substeps), "substeps");
        for seconds in [NAN, -0.1, 1e-9, f32::INFINITY] {
            assert_names(world.step(seconds), "step's length");
        }
        assert_names(world.cast_ray([f64::NAN; 3], Vec3::X, 1.0), "origin");
        assert_names(world.cast_ray([0.0; 3], Vec3::ZERO, 1.0), "direction");
        assert_names(world.cast_ray([0.0; 3], Vec3::X, NAN), "length");
    });
}

#[test]
fn a_step_of_zero_does_nothing() {
    leaves_no_trace(|world, _| assert_eq!(world.step(0.0), Ok(())));
}

#[test]
fn a_stale_or_unusable_id_is_refused() {
    leaves_no_trace(|world, ids| {
        for id in [
            ids[80],
            BodyId::new(ids[5].index(), 9),
            BodyId::from_bits(u64::MAX),
        ] {
            assert_names(world.body(id), "stale");
            assert_names(world.colliders(id).map(Iterator::count), "stale");
            assert_names(world.remove_body(id), "stale");
            assert_names(world.set_pose(id, Pose::IDENTITY), "stale");
            assert_names(world.set_velocity(id, Vec3::X), "stale");
            assert_names(world.wake(id), "stale");
        }
        let def = cube([0.0; 3]);
        assert_eq!(
            world.add_body_with_id(BodyId::new(5, 9), &def),
            Err(HandleError::InUse(5).into())
        );
        assert_names(
            world.add_body_with_id(BodyId::new(u32::MAX, 0), &def),
            "limit",
        );
    });
}

#[test]
fn a_removed_id_stays_stale_when_its_index_is_used_again() {
    let (mut world, ids) = world_of(&[cube([0.0; 3])]);
    world.remove_body(ids[0]).unwrap();
    let heir = world.add_body(&cube([0.0; 3])).unwrap();
    assert_eq!(heir.index(), ids[0].index());
    assert_names(world.body(ids[0]), "stale");
}

fn one_of<T: Copy>(random: &mut Random, values: &[T]) -> T {
    values[random.below(values.len() as u32) as usize]
}

fn extreme_body(random: &mut Random, around: DVec3) -> BodyDef {
    let kind = one_of(
        random,
        &[
            BodyKind::Dynamic,
            BodyKind::Dynamic,
            BodyKind::Kinematic,
            BodyKind::Static,
        ],
    );
    let mut def = BodyDef::new(kind)
        .with_position(around + random.in_cube(1.0).as_dvec3())
        .with_rotation(random.rotation());
    if kind != BodyKind::Static {
        def.velocity = random.direction() * one_of(random, &[0.0, 1e-30, 1.0, MAX_SPEED]);
        def.angular_velocity = random.direction() * one_of(random, &[0.0, 1.0, MAX_ANGULAR_SPEED]);
        def.linear_damping = one_of(random, &[0.0, 1e6]);
    }
    for _ in 0..random.below(3) {
        let [x, y, z] = [(); 3].map(|()| one_of(random, &[0.001, 1.0, 100.0, 1e5]));
        let shapes = [
            Shape::sphere(x),
            Shape::capsule(x, y),
            Shape::cuboid([x, y, z]),
            terrain(2, x, |_, _| 0.0),
        ];
        let collider = ColliderDef::new(shapes[random.below(4) as usize].clone())
            .with_density(one_of(random, &[1e-9, 1e-3, 1e3, 1e12]))
            .with_friction(one_of(random, &[0.0, 1.0, 100.0]))
            .with_restitution(one_of(random, &[0.0, 1.0]));
        def = def.with_collider(collider.with_offset(Transform::at(
            random.direction() * one_of(random, &[0.0, 1.0, 9e4]),
        )));
    }
    def
}

#[test]
fn values_at_the_limits_never_make_a_nan() {
    let mut contacts = 0;
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let mut world = World::new();
        let solver = SolverSettings::default()
            .with_substeps(one_of(random, &[1, 4, 64]))
            .with_max_push_speed(one_of(random, &[0.0, 1e3]));
        let gravity = random.direction() * one_of(random, &[0.0, 10.0, MAX_GRAVITY]);
        world
            .set_settings(
                Settings::default()
                    .with_gravity(gravity)
                    .with_solver(solver),
            )
            .unwrap();
        let around = DVec3::splat(one_of(random, &[0.0, MAX_COORDINATE - 1.0]));
        while world.counts().bodies < 12 {
            let _ = world.add_body(&extreme_body(random, around));
        }
        for _ in 0..25 {
            world
                .step(one_of(random, &[1e-6, 1.0 / 60.0, 1.0]))
                .unwrap();
            assert_eq!(world.validate(), Ok(()), "seed {seed}");
            contacts += world.counts().contacts;
        }
        // Whatever a step leaves can be given back.
        for body in world.bodies().copied().collect::<Vec<_>>() {
            world.set_pose(body.id(), body.pose()).unwrap();
            assert!(
                body.kind() == BodyKind::Static
                    || world.set_velocity(body.id(), body.velocity()).is_ok()
            );
        }
    }
    assert!(contacts > 10_000);
}

#[test]
fn a_heightfield_whose_origin_is_beyond_the_world_is_refused() {
    let field = |x: f64| {
        let field = sinew_physics::Heightfield::new([x, 0.0, 0.0], [2, 2], [1.0, 1.0], &[0.0; 4]);
        BodyDef::fixed().with_collider(Shape::from(field.unwrap()))
    };
    let mut world = World::new();
    world.add_body(&field(MAX_COORDINATE)).unwrap();
    let before = world.hash();
    for x in [-1e86, 3.0 * MAX_COORDINATE] {
        let message = world.add_body(&field(x)).unwrap_err().to_string();
        assert!(message.contains("a shape's reach"), "{message}");
    }
    assert_eq!(world.hash(), before);
}
