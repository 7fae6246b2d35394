//! Bad input, and the ends of every range.

use sinew_fluid::{
    Axis, Boundary, DistanceField, Effect, Effector, Emitter, Error, Field, MAX_ACCELERATION,
    MAX_CELL_SIZE, MAX_OBJECTS, MAX_SPEED, MAX_VALUE, MIN_CELL_SIZE, Mass, Material, Matter,
    MatterSettings, Pose, Shape, Smoke, SmokeSettings, Solid, Vec3, Wall,
};
use sinew_math::Random;

use crate::particles::MATERIALS;
use crate::saved::{busy_matter, busy_smoke};

const BAD: [f32; 3] = [f32::NAN, f32::INFINITY, -1e30];

#[test]
fn a_grid_beyond_the_limits_is_refused() {
    for cells in [[0, 1, 1], [1, 1025, 1], [u32::MAX; 3]] {
        assert!(matches!(
            Smoke::new(SmokeSettings::new(cells, 0.1)),
            Err(Error::Range(_))
        ));
        assert!(matches!(
            Matter::new(MatterSettings::new(cells, 0.1)),
            Err(Error::Range(_))
        ));
    }
    let error = Smoke::new(SmokeSettings::new([257, 256, 256], 0.1)).unwrap_err();
    assert_eq!(error.to_string(), "more than the limit of 16777216 cells");
    assert!(DistanceField::new([0.0; 3], 0.1, [2; 3], vec![0.0; 7]).is_err());
}

#[test]
fn smoke_refuses_bad_numbers_and_changes_nothing() {
    let mut smoke = busy_smoke([7, 6, 5]);
    let (hash, settings, ball) = (smoke.hash(), smoke.settings(), Shape::sphere(1.0));
    let (field, solid) = (
        smoke.fields().next().unwrap().0,
        smoke.solids().next().unwrap().0,
    );
    for bad in BAD {
        let (vector, all, here) = (Vec3::new(0.0, bad, 0.0), &Shape::Everywhere, Pose::IDENTITY);
        let effects = [
            Effect::Emitter { field, rate: bad },
            Effect::Wind {
                velocity: vector,
                grip: 1.0,
            },
            Effect::Wind {
                velocity: Vec3::X,
                grip: bad,
            },
            Effect::Impulse { velocity: vector },
            Effect::Vortex { acceleration: bad },
            Effect::Attractor {
                field,
                acceleration: bad,
            },
        ];
        for effect in effects {
            assert!(
                smoke
                    .add_effector(&ball, Effector::new(effect, [0.0; 3]))
                    .is_err()
            );
        }
        for settings in [
            settings.with_wind(vector),
            settings.with_walls([Wall::Moving(vector); 6]),
            settings.with_viscosity(bad),
            settings.with_dissipation(bad),
            settings.with_vorticity_confinement(bad),
            settings.with_tolerance(bad),
            settings.with_max_travel(bad),
            settings.with_max_speed(bad),
            settings.with_max_iterations(0),
            settings.with_origin([0.0; 3]),
        ] {
            assert!(smoke.set_settings(settings).is_err(), "{settings:?}");
        }
        let results = [
            smoke.step(bad),
            smoke.set_field(field, Field::default().with_buoyancy(vector)),
            smoke
                .add_field(Field::default().with_dissipation(bad))
                .map(drop),
            smoke
                .add_solid(&Shape::cuboid(vector), Solid::default())
                .map(drop),
            smoke.set_solid(solid, Solid::at(vector.as_dvec3())),
            smoke.set_solid(
                solid,
                Solid::default().with_pose(Pose::new([0.0; 3], [bad; 4])),
            ),
            smoke.set_solid(solid, Solid::default().with_angular_velocity(vector)),
            smoke.edit_field(field, all, here, |at, _| if at.z > 0.4 { bad } else { 1.0 }),
            smoke.edit_velocity(all, here, |_, _| vector + 1.0),
            smoke.velocity_at(vector.as_dvec3()).map(drop),
            smoke.follow(vector.as_dvec3()).map(drop),
            smoke.scroll([i32::MIN; 3]),
            smoke.slice(None, Axis::Z, 5).map(drop),
        ];
        assert!(results.iter().all(Result::is_err), "{results:?}");
    }
    assert_eq!(smoke.hash(), hash);
}

#[test]
fn matter_refuses_bad_numbers_and_changes_nothing() {
    let mut matter = busy_matter(0.04);
    (matter.set_settings(matter.settings().with_max_particles(500))).unwrap();
    let (hash, settings, ball) = (matter.hash(), matter.settings(), Shape::sphere(0.1));
    let (water, inside) = (matter.materials().next().unwrap().0, settings.origin + 0.3);
    for bad in BAD {
        let (vector, it) = (Vec3::new(0.0, bad, 0.0), Material::WATER);
        for material in [
            it.with_density(bad),
            it.with_stiffness(bad),
            it.with_poisson_ratio(bad),
            it.with_viscosity(bad),
            it.with_friction_angle(bad),
            it.with_critical_compression(bad),
            it.with_critical_stretch(bad),
            it.with_hardening(bad),
        ] {
            assert!(matter.add_material(material).is_err(), "{material:?}");
        }
        let results = [
            matter.step(bad),
            matter.set_settings(settings.with_gravity(vector)),
            matter.set_settings(settings.with_boundaries([Boundary::Wall { friction: bad }; 6])),
            matter.add_particle(water, inside, vector),
            matter.add_particle(water, inside + 9.0, Vec3::ZERO),
            matter
                .fill(water, &ball, Pose::at(inside), vector)
                .map(drop),
            matter
                .fill(water, &Shape::Everywhere, Pose::IDENTITY, Vec3::ZERO)
                .map(drop),
            matter
                .add_emitter(&ball, Emitter::new(water, bad, inside))
                .map(drop),
            matter
                .add_sink(&ball, Pose::at(vector.as_dvec3()))
                .map(drop),
            matter
                .add_solid(&ball, Solid::default().with_mass(Mass::new(1.0, vector)))
                .map(drop),
            matter.edit_velocities(|it| if it.id() == 9 { vector } else { Vec3::X }),
        ];
        assert!(results.iter().all(Result::is_err), "{results:?}");
    }
    assert_eq!(matter.hash(), hash);
}

#[test]
fn a_step_that_is_too_long_is_refused_with_the_longest_that_is_not() {
    let mut smoke = Smoke::new(SmokeSettings::new([4; 3], 0.01).with_viscosity(10.0)).unwrap();
    let mut matter = Matter::new(MatterSettings::new([4; 3], 0.01)).unwrap();
    matter
        .add_material(Material::JELLY.with_stiffness(1e9))
        .unwrap();
    let (step, [air, jelly]) = (0.1, [smoke.longest_step(), matter.longest_step()]);
    assert_eq!(
        smoke.step(step),
        Err(Error::StepTooLong { step, longest: air })
    );
    assert_eq!(
        matter.step(step),
        Err(Error::StepTooLong {
            step,
            longest: jelly
        })
    );
    assert_eq!((smoke.step(air), matter.step(jelly)), (Ok(()), Ok(())));
}

#[test]
fn ids_that_are_stale_or_foreign_and_too_many_things_are_refused() {
    let mut smoke = Smoke::new(SmokeSettings::new([4; 3], 0.1)).unwrap();
    let before = smoke.snapshot();
    let field = smoke.add_field(Field::default()).unwrap();
    smoke.restore(&before);
    assert!(matches!(
        smoke.value_at(field, [0.0; 3]),
        Err(Error::Unknown { .. })
    ));
    let emitter = Effector::new(Effect::Emitter { field, rate: 1.0 }, [0.0; 3]);
    assert!(smoke.add_effector(&Shape::Everywhere, emitter).is_err());

    let add = |smoke: &mut Smoke| smoke.add_solid(&Shape::HalfSpace, Solid::default());
    let gone = add(&mut smoke).unwrap();
    smoke.remove_solid(gone).unwrap();
    let mut smoke = Smoke::load(&smoke.save().unwrap()).unwrap();
    assert!((0..MAX_OBJECTS).all(|_| add(&mut smoke).is_ok()));
    assert!(matches!(add(&mut smoke), Err(Error::OverLimit(_))));
    assert!(matches!(smoke.solid(gone), Err(Error::Handle(_))));
}

/// Loading refuses a NaN and anything out of range, so a file that loads again holds none.
#[test]
fn at_the_ends_of_every_range_nothing_overflows() {
    let mut random = Random::new(13);
    for round in 0..200 {
        let mut end = |low: f32, high: f32| if random.below(2) == 0 { low } else { high };
        let cell = end(MIN_CELL_SIZE, MAX_CELL_SIZE);
        let [fast, spin, wind] =
            [(); 3].map(|()| Vec3::new(end(0.0, MAX_SPEED), end(-MAX_SPEED, 0.0), 0.0));
        let (pull, ball) = (
            Vec3::splat(end(0.0, MAX_ACCELERATION)),
            Shape::sphere(1.5 * cell),
        );
        let mass = Mass::new(end(1e-9, 1e12), [end(1e-12, 1e18), end(1e-12, 1e18), 1.0]);
        let solid = (Solid::at([f64::from(2.0 * cell); 3])
            .with_velocity(fast)
            .with_angular_velocity(spin))
        .with_friction(end(0.0, 100.0))
        .with_mass((round % 3 > 0).then_some(mass));

        let settings = (SmokeSettings::new([5, 4, 3], cell).with_max_speed(end(1e-3, MAX_SPEED)))
            .with_walls([
                Wall::Moving(wind),
                [Wall::Open, Wall::NoSlip][round % 2],
                Wall::NoSlip,
                Wall::FreeSlip,
                Wall::FreeSlip,
                Wall::FreeSlip,
            ])
            .with_viscosity(end(0.0, 1e6))
            .with_vorticity_confinement(end(0.0, 1e3))
            .with_tolerance(end(1e-6, 1.0));
        let mut smoke = Smoke::new(settings).unwrap();
        let field = smoke
            .add_field(Field::default().with_buoyancy(pull))
            .unwrap();
        let emitter = Effector::new(
            Effect::Emitter {
                field,
                rate: MAX_VALUE,
            },
            [0.0; 3],
        );
        smoke.add_effector(&ball, emitter).unwrap();
        smoke.add_solid(&ball, solid).unwrap();

        let settings = MatterSettings::new([5, 4, 3], cell).with_gravity(pull);
        let mut matter = Matter::new(settings.with_max_speed(end(1e-3, MAX_SPEED))).unwrap();
        for material in [MATERIALS[round % 4], MATERIALS[round / 4 % 4]] {
            let material = (material
                .with_density(end(1.0, 1e5))
                .with_stiffness(end(1.0, 1e9)))
            .with_poisson_ratio(end(0.0, 0.49))
            .with_viscosity(end(0.0, 1e6))
            .with_friction_angle(end(0.0, 0.75))
            .with_critical_compression(end(0.0, 1.0))
            .with_hardening(end(0.0, 100.0));
            let material = matter.add_material(material).unwrap();
            matter.fill(material, &ball, Pose::IDENTITY, wind).unwrap();
        }
        matter.add_solid(&ball, solid).unwrap();
        for _ in 0..3 {
            smoke.step(smoke.longest_step() / 1000.0).unwrap();
            matter.step(matter.longest_step() / 1000.0).unwrap();
            assert!(
                matter.impulses()[0].linear.is_finite() && matter.impulses()[0].angular.is_finite()
            );
        }
        assert_eq!(
            Smoke::load(&smoke.save().unwrap()).map(drop),
            Ok(()),
            "{smoke:?}"
        );
        assert_eq!(
            Matter::load(&matter.save().unwrap()).map(drop),
            Ok(()),
            "{matter:?}"
        );
    }
}
